"""The repairs, for answers that were not right when the notebook ran as written.

A check may be missing, cells may be out of order, or one may have killed the kernel. So each
statement runs alone, and an answer is probed once all that it needs is defined: at its next check
or, without one, before a later cell reuses one of its names.
"""

import builtins
from dataclasses import dataclass, field
from itertools import chain

from jbpe.course.exercise import Exercise
from jbpe_classroom.grading.notebook.code import Code
from jbpe_classroom.grading.notebook.statements import Statement, linked

SHOWING = {"print", "display", "help", "input", "check", "hint", "trace"}

Step = Statement | Exercise
"""A statement to run, or an exercise to probe."""


@dataclass
class Plan:
    steps: list[Step] = field(default_factory=list)
    needs: dict[Exercise, list[Statement]] = field(default_factory=dict)
    """The statements before its probe that each answer is seen to depend on."""
    needed: set[Statement] = field(default_factory=set)

    def is_experiment(self, step: Step) -> bool:
        return isinstance(step, Statement) and step not in self.needed and not step.declares

    def changes_nothing(self, exercise: Exercise, code: Code, ran: list[Statement]) -> bool:
        """Whether `exercise` is probed after just the statements that `ran` before a check."""
        names = [name for s in ran for name in s.binds]
        may_rebind = len(names) > len(set(names)) or any(s.is_opaque for s in ran)
        if may_rebind or exercise not in self.steps:
            return False
        # The answers to practice come after every other check, and bear on no other answer.
        apart = {s for s in code.written if s.binds & code.practice} - {*self.needs[exercise]}
        written = {s for s in code.written if s.called != "check"} - apart
        before = self.steps[: self.steps.index(exercise)]
        return [s for s in before if s in written] == [s for s in ran if s in written]


def plan(code: Code, exercises: list[Exercise]) -> Plan:
    """Steps for those of `exercises` that the student has written something for."""
    given = {*vars(builtins), *(name for s in code.setup.values() for name in s.binds)}
    ours = {s for s in code.written if s.shape in code.given}
    provided = given | {name for s in code.written if s not in ours for name in s.binds}
    # The names in a cell that we handed out must not replace the student's.
    written = [s for s in code.written if s not in ours or s.binds - provided]
    result = Plan()
    probes: dict[int, list[Exercise]] = {}
    for exercise in exercises:
        needs = _needs(exercise.name, written)
        if ready := _ready(exercise.name, needs, given):
            place = _place(exercise.name, ready, needs, written)
            probes.setdefault(place, []).append(exercise)
            result.needs[exercise] = [s for s in needs if written.index(s) <= place]
            result.needed.update(result.needs[exercise])

    result.steps = [*code.blanks]  # First, so that any real definition replaces them.
    for position, s in enumerate(written):
        if s in result.needed or not (s in ours or s.shows or s.called in SHOWING | code.answers):
            result.steps.append(s)
        result.steps += probes.get(position, [])
    return result


def _needs(answer: str, written: list[Statement]) -> list[Statement]:
    """The statements that bind `answer`, or a name that it uses, and so on. In their order."""
    unseen = {s for s in written if s.imports_everything or s.is_opaque and answer in s.words}
    first = {answer}.union(*(s.uses for s in unseen))
    names = linked(first, [(s.binds, s.uses) for s in written])
    return [s for s in written if s in unseen or s.binds & names]


def _ready(answer: str, needs: list[Statement], given: set[str]) -> Statement | None:
    """The last of `needs` that the answer must wait for: a definition, or a name's first value.

    An import of a name that is already defined is there to compare with, and is not waited for.
    """
    lacking = {answer}.union(*(s.uses for s in needs)).difference(given, *(s.binds for s in needs))
    bound, ready = set(given), None
    for s in needs:
        defines = not s.imports and (s.declares or answer in s.binds)
        if defines or s.binds - bound or s.is_opaque and lacking:
            ready = s
        bound |= s.binds
    return ready


def _place(answer: str, ready: Statement, needs: list[Statement], written: list[Statement]) -> int:
    """The index of the statement after which `answer` is probed."""
    later = list(enumerate(written))[written.index(ready) :]
    checks = (index for index, s in later if s.called == "check" and answer in s.words)
    reuses = (written.index(s) - 1 for s in needs if s.cell > ready.cell)
    return next(chain(checks, reuses), len(written) - 1)
