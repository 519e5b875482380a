"""Try edits until one repairs an answer. Only `worker` does this, in a disposable process."""

import ast
import math
import time
from collections.abc import Iterator, Sequence
from contextlib import nullcontext, suppress
from copy import deepcopy
from dataclasses import replace
from functools import lru_cache
from itertools import islice, tee
from operator import eq
from types import FrameType
from typing import Any, NamedTuple

from jbpe._support.student.calls import Flaw, Outcome
from jbpe._support.student.guards import Clock, OurFault, OutOfTime, is_project, tracing
from jbpe._support.student.loops import stopping_loops
from jbpe._support.student.syntax import compiled, parsed
from jbpe._support.student.values import builtin, plain, same
from jbpe.course.exercise import Exercise, Inputs, is_long
from jbpe.course.program import Function, Look
from jbpe.course.verdict import expected, flaw_in
from jbpe_classroom.locate import costs
from jbpe_classroom.locate.pieces import Pieces
from jbpe_classroom.locate.variants import Editor

Sources = tuple[str, ...]
"""One for each function that may be edited."""

RIGHT = "right"

MOST_PARTIAL, MOST_JITTED = 24, 12
"""So many edits that help on the failing input are tried on the others: under jit, on so many."""
MENDED, CLOSER, FURTHER, SPOILED = 1, 0.25, -0.5, -math.inf
"""What an edit gains on one input."""
PLAIN_GAIN, LEAST_GAIN = 0.9, 3.9
"""The plainest edits are so few that they seldom help by chance, and so need gain less."""
OTHER_INPUTS, LIKELIEST = 4, 600
"""On so many other inputs, so many edits are tried."""
FIRST_SHARE = 0.7
"""Of the time that is left, for trying edits before those that repair a part are weighed."""
MOST_WORSE = 1.2
"""How many times the reference's score, on a target's measure, a repaired answer may have."""
MOST_ITEMS = 1000
"""A larger table that the student's functions name is taken to be only read."""

_compiled = lru_cache(maxsize=16)(compiled)


class Edit(NamedTuple):
    look: Look
    sources: Sources
    least_gain: float = LEAST_GAIN


class Result(NamedTuple):
    manner: str
    """`RIGHT`, the kind of the outcome that was not, or the name of an error."""
    progress: float
    """How many inputs were passed, and then how close the next one came."""


class StrictClock(Clock):
    """It stops our own code too, and on processor time: a busy machine must fail no right edit."""

    def __init__(self, seconds: float, most_lines: float) -> None:
        super().__init__(math.inf, most_lines)
        self.earliest, self.spent = time.perf_counter() + seconds, time.process_time() + seconds

    def __call__(self, frame: FrameType, event: str, argument: object) -> Any:
        if time.perf_counter() > self.earliest and time.process_time() > self.spent:
            self.deadline = 0
            if is_project(frame):
                raise OutOfTime
        return super().__call__(frame, event, argument)


class Search:
    """`functions` fail on the input `failing`. `names` holds all else that they need."""

    def __init__(
        self,
        exercise: Exercise,
        functions: Sequence[Function],
        names: dict[str, Any],
        failing: Inputs,
    ) -> None:
        self.exercise, self.functions, self.names = exercise, functions, names
        self.unedited: Sources = tuple(function.source for function in functions)
        self.pieces = Pieces.of(exercise, [*names, *(function.name for function in functions)])
        self.failing, self.cases = failing, self.drawn(0)
        self.run = getattr(exercise.run, "just_call", exercise.run)
        used = {name for function in functions for name in function.names.uses}
        tables = [name for name in used if isinstance(names.get(name), list | dict | set)]
        self.changeable = [name for name in tables if len(names[name]) <= MOST_ITEMS]
        self.expected: dict[str, Any] = {}
        self.mending: list[tuple[float, Edit]] = []
        self.spare_lines, self.patience = 100_000, math.inf
        self.clock = Clock(0)
        self.latest: Any = None

    def drawn(self, seed: int | str) -> list[Inputs]:
        """The inputs of a check, without the target's and the long examples, which are slow."""
        drawn = self.exercise.inputs(seed)[: -1 if self.exercise.target else None]
        fixed = [*self.exercise.examples, *self.exercise.long]
        return [one for one in drawn if not (is_long(one) and one in fixed)]

    def fails_as(self, manner: str) -> bool:
        """Whether the unedited answer fails here in the `manner` that it did in its check.

        If it does not, as when it keeps something between calls, any edit would seem to repair it.
        """
        if not self.exercise.jit:  # Whatever the exercise loads on first use is not to be timed.
            expected(self.exercise, self.failing)
        for run in (self.run, self.exercise.run):
            self.run, started = run, time.process_time()
            if self.now(self.failing).manner == manner:
                took = time.process_time() - started
                self.spare_lines = 1000 if manner == "timeout" else 1000 + 5 * self.clock.lines
                self.patience = math.inf if self.exercise.jit else 0.05 + 20 * took
                return True
        return False

    def repair(self, deadline: float, suspect: Look | None, roams: bool = False) -> Edit | None:
        """The likeliest edit that makes the answer right, or else mends what `failing` shows.

        If it `roams`, `failing` may become another input, which shows a fault that can be found.
        """
        edits, *again = tee(self._edits(suspect), 1 + OTHER_INPUTS)
        for _ in range(2):  # If nothing comes of the likeliest, the time left goes to the next.
            if found := self._first_right(edits, deadline) or self._best_partial(deadline):
                return found
        first, cases = self.failing, sorted(self.cases if roams else [], key=lambda c: len(repr(c)))
        others = [c for c in cases if c != first and self.now(c).manner == "returned"]
        for inputs, edits in zip(others[:: len(others) // OTHER_INPUTS or 1], again, strict=False):
            self.failing, likeliest = inputs, islice(edits, LIKELIEST)
            if found := self._first_right(likeliest, deadline) or self._best_partial(deadline):
                return found
        self.failing = first
        return None

    def now(self, inputs: Inputs) -> Result:
        return self.result(self.unedited, [inputs])

    def result(self, sources: Sources, all_inputs: Sequence[Inputs], run: Any = None) -> Result:
        """How these functions do, up to the first input on which they fail."""
        done = 0
        try:
            names = self.names | {name: deepcopy(self.names[name]) for name in self.changeable}
            with tracing(StrictClock(self.patience, self.spare_lines)):  # A default is code too.
                for source in reversed(sources):
                    exec(_compiled(source), names)
            for inputs in all_inputs:
                if (closeness := self._try(run or self.run, names[self.exercise.name], inputs)) < 1:
                    return Result("returned", done + closeness)
                done += 1
        except Flaw:
            return Result("flawed", done)
        except OutOfTime:
            return Result("timeout", done)
        except OurFault:
            raise
        except BaseException as error:  # The edited answer's.
            return Result(type(error).__name__, done)
        return Result(RIGHT, done)

    def _try(self, run: Any, answer: Any, inputs: Inputs) -> float:
        """How close the answer comes on one input: 1 if it is right."""
        spelled = repr(inputs)
        self.clock = StrictClock(self.patience, self.spare_lines + 3 * len(spelled) ** 1.5)
        loops = nullcontext() if self.exercise.jit else stopping_loops(self.patience)
        with loops, tracing(self.clock):
            self.latest = value = plain(builtin(run(answer, *deepcopy(inputs))))
        if self.exercise.judge and not flaw_in(self.exercise, inputs, Outcome("returned", value)):
            return 1
        if spelled not in self.expected:
            self.expected[spelled] = expected(self.exercise, inputs)
        return _closeness(value, self.expected[spelled])

    def _best_partial(self, deadline: float) -> Edit | None:
        """The edit that helps most on other inputs. Almost any can pass a small one by chance."""
        edits = [edit for _, edit in sorted(self.mending, key=lambda one: -one[0])][:MOST_PARTIAL]
        self.mending = []
        cases = self.cases[: MOST_JITTED if self.exercise.jit else None]
        was = [(self.now(one).progress, one) for one in cases if edits]
        was.sort(key=lambda one: -one[0])
        best, most = None, 0.0
        for edit in edits:
            gain = 0.0
            for before, inputs in was:
                gain += _gain(before, self.result(edit.sources, [inputs]).progress)
                if gain == SPOILED or time.process_time() > deadline:
                    break
            if gain > max(most, edit.least_gain):
                best, most = edit, gain
        return best and best._replace(look=replace(best.look, is_tentative=True))

    def _first_right(self, edits: Iterator[Edit], deadline: float) -> Edit | None:
        until = time.process_time() + FIRST_SHARE * (deadline - time.process_time())
        before = self.now(self.failing).progress
        while time.process_time() < until and (edit := next(edits, None)):
            result = self.result(edit.sources, [self.failing, *self.cases])
            if result.manner == RIGHT and self._holds(edit):
                return edit
            if result.manner != RIGHT and _gain(before, min(result.progress, 1)) > 0:
                self.mending.append((result.progress, edit))
        return None

    def _holds(self, edit: Edit) -> bool:
        """As a check would try it: with the whole of its `run`, on inputs that chose no edit.

        The longest stands in for a target's, or an edit could keep the rules by learning nothing.
        """
        fresh = sorted(self.drawn("anew"), key=lambda inputs: len(repr(inputs)))
        if self.result(edit.sources, fresh, self.exercise.run).manner != RIGHT:
            return False
        if not (fresh and (target := self.exercise.target)):
            return True
        right = expected(self.exercise, fresh[-1])
        return same(self.latest, right) or (
            target.measure(self.latest, *fresh[-1])
            <= MOST_WORSE * target.measure(right, *fresh[-1])
        )

    def _edits(self, suspect: Look | None) -> Iterator[Edit]:
        """The likeliest first: those in the answer itself, and on a line under suspicion."""
        suspected = suspect and (suspect.function, suspect.line)
        sources, ranked, seen = self.unedited, [], set()
        for index, source in enumerate(sources):
            function = self.functions[index]
            editor, lines = Editor(source, self.pieces), source.split("\n")
            for variant in editor.variants():
                cost = variant.cost if index == 0 else variant.cost + costs.IN_A_HELPER
                if (function.name, lines[variant.row - 1].strip()) == suspected:
                    cost -= costs.FOR_A_CLUE
                # Where a missing step would fit on several lines, the earlier ones are right.
                place = -variant.row if editor.wraps(variant) else 0
                ranked.append(((cost, place), index, function, editor, variant))
        for _, index, function, editor, variant in sorted(ranked, key=lambda one: one[0]):
            source = editor.applied(variant)
            if self.exercise.jit:  # A try is so slow that it pays to spell equal edits alike.
                with suppress(SyntaxError):
                    source = ast.unparse(parsed(source))
            edited = (*sources[:index], source, *sources[index + 1 :])
            if edited not in seen:
                seen.add(edited)
                least = PLAIN_GAIN if variant.cost <= costs.REORDERED else LEAST_GAIN
                yield Edit(function.look(variant.row, editor.question(variant)), edited, least)


def _gain(before: float, now: float) -> float:
    """Any result is better than an error, so there it takes the right one to count."""
    if now < before:
        return SPOILED if before == 1 else FURTHER
    if before < now == 1:
        return MENDED
    return CLOSER if 0 < before < now else 0


def _closeness(value: Any, right: Any) -> float:
    """From 0 to 1, for two plain values.

    >>> [round(_closeness(value, (1, 2)), 2) for value in [None, (), (1, 3), (1, 2)]]
    [0, 0.1, 0.54, 1]
    """
    if same(value, right):
        return 1
    if type(value) is not type(right):
        return 0
    if isinstance(right, dict):
        pairs = [(value[key], right[key]) for key in right if key in value]
    elif isinstance(right, tuple):
        pairs = list(zip(value, right, strict=False))
    elif isinstance(right, str | bytes):
        return 0.1 + 0.8 * sum(map(eq, value, right)) / max(len(value), len(right))
    else:
        return 0.1
    return 0.1 + 0.8 * sum(_closeness(*pair) for pair in pairs) / max(len(value), len(right))
