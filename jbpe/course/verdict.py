"""Judge the outcomes of an attempt. No student code runs here."""

import re
from ast import literal_eval
from collections.abc import Iterator, Sequence
from copy import deepcopy
from dataclasses import dataclass, replace
from functools import cache, cached_property, lru_cache, partial
from itertools import combinations
from typing import Any, Literal

from jbpe._support.student.calls import SECONDS, observe
from jbpe._support.student.values import plain, same
from jbpe.course.attempt import FINAL, Outcome, outcome_of
from jbpe.course.claims import is_borne_out
from jbpe.course.differences import is_shaped_like
from jbpe.course.edits import with_both
from jbpe.course.exercise import Exercise, Flaw, Inputs, Mistake, Rule, Untraced, is_long
from jbpe.course.program import UNREAD, Look, Program

Status = Literal["right", "blank", "wrong", "raised", "borrowed", "timeout"]
Known = tuple[Mistake, Any]
"""A mistake, and an answer that makes it."""

AGREEMENT = 0.8
"""The share of wrong outputs that an answer must have in common with a mistake to be named."""
RULE_SECONDS = 2
MISSHAPEN = "The result does not have the form that the exercise asks for."


@dataclass(frozen=True)
class Verdict:
    """How an answer did. Unless it is right, `inputs` is the smallest input that shows it."""

    exercise: Exercise
    status: Status
    inputs: Inputs = ()
    outcome: Outcome = Outcome("blank")
    message: str = ""
    mistake: Mistake | None = None
    program: Program = UNREAD
    """The source of the answer, as far as it is known."""
    look: Look | None = None

    @property
    def points(self) -> float:
        return self.exercise.points if self.status == "right" else 0

    @property
    def is_wrong(self) -> bool:
        """Whether there is a fault to find, in an answer that is the student's own."""
        return self.status in ("wrong", "raised", "timeout")

    @property
    def is_on_target(self) -> bool:
        """Whether `inputs` is the target's, which is whole files that the task names."""
        return self.exercise.target is not None and self.inputs == self.exercise.target.inputs()

    @property
    def passes(self) -> bool:
        """Whether its check lets the notebook run on."""
        return self.status == "right" or self.status == "blank" and self.exercise.is_practice

    @cached_property
    def broken(self) -> tuple[Rule, str] | None:
        """The first rule that the result breaks, and how. One that crashes is passed over."""
        if not (self.is_wrong and self.exercise.rules and self.outcome.kind == "returned"):
            return None
        if not rules_apply(self.exercise, self.inputs, self.outcome):
            return None

        def breach(rule: Rule, value: Any) -> str:
            told = observe(partial(rule.breach, value, *deepcopy(self.inputs)), RULE_SECONDS)
            return told.message if told.kind == "flawed" else told.value or ""

        right = expected(self.exercise, self.inputs)
        for rule in self.exercise.rules:
            if (how := breach(rule, self.outcome.value)) and not breach(rule, right):
                return rule, str(how)
        return None


def verdict(
    exercise: Exercise,
    all_inputs: Sequence[Inputs],
    outcomes: Sequence[Outcome],
    program: Program = UNREAD,
) -> Verdict:
    """Judge `outcomes`, which `attempt` recorded for `all_inputs`. `program` is their source."""
    result = replace(judged(exercise, all_inputs, outcomes), program=program)
    return with_mistake(result, all_inputs, outcomes)


def judged(
    exercise: Exercise, all_inputs: Sequence[Inputs], outcomes: Sequence[Outcome]
) -> Verdict:
    """The half of `verdict` that decides the grade."""
    calls = list(zip(all_inputs, outcomes, strict=False))
    for inputs, outcome in calls:
        # An answer that is wrong on a short input is told of that, and not that it is slow.
        if outcome.kind in FINAL and not (outcome.kind == "timeout" and is_long(inputs)):
            return Verdict(exercise, outcome.kind, inputs, outcome)  # type: ignore[arg-type]
    for inputs, outcome in calls:
        if failed := failure(exercise, inputs, outcome):
            return failed
    if len(outcomes) != len(all_inputs):
        return Verdict(exercise, "wrong", message="The check did not reach every input.")
    return _against_target(exercise, *calls[-1])


def failure(exercise: Exercise, inputs: Inputs, outcome: Outcome) -> Verdict | None:
    """The verdict on one call, if it is not right."""
    if not (flaw := flaw_in(exercise, inputs, outcome)):
        return None
    status: Any = "wrong" if outcome.kind in ("returned", "flawed") else outcome.kind
    return Verdict(exercise, status, inputs, outcome, flaw.message, _named(exercise, flaw))


def with_mistake(
    result: Verdict,
    all_inputs: Sequence[Inputs],
    outcomes: Sequence[Outcome],
) -> Verdict:
    """The other half: name the known mistake that behaves most like the answer, if one is close."""
    exercise = result.exercise
    is_seen = result.mistake and result.outcome.kind == "flawed"
    if is_seen or result.status not in ("wrong", "raised") or not outcomes:
        return result
    calls = list(zip(all_inputs, outcomes, strict=False))
    flaws = [flaw_in(exercise, *call) for call in calls]
    # A judge sees one result. If most others are wrong in another way, it saw only a side effect.
    names = [flaw.mistake for flaw in flaws if flaw]
    if result.mistake and names.count(result.mistake.name) >= AGREEMENT * len(names):
        return result
    if not any(flaws):  # It missed the target.
        flaws[-1] = Flaw(result.message)
    possible = [m for m in exercise.mistakes if is_borne_out(exercise, m, result.program)]
    singles = [(mistake, answer) for mistake in possible for answer in mistake.answers]
    # Many slips raise the same error, so an error must match on every input.
    needed = 1 if result.status == "raised" else AGREEMENT
    for known in (singles, _doubles(exercise, singles, result.inputs)):
        scores = [(_agreement(exercise, answer, calls, flaws), m) for m, answer in known]
        score, best = max(scores, key=lambda scored: scored[0], default=(0, None))
        if score >= needed:
            return replace(result, mistake=best)
    return replace(result, mistake=None)


def is_exposed(result: Verdict, inputs: Inputs) -> bool:
    """Whether `inputs` show the mistake that is named, where it costs no compile to tell."""
    exercise = result.exercise
    if not result.mistake or not result.mistake.answers or exercise.jit:
        return True
    outcomes = (_known_outcome(exercise, answer, inputs) for answer in result.mistake.answers)
    return any(flaw_in(exercise, inputs, outcome) for outcome in outcomes)


def _doubles(exercise: Exercise, singles: Sequence[Known], shown: Inputs) -> Iterator[Known]:
    """Answers that make two mistakes, each under the name of one that `shown` exposes."""
    is_slow = is_long(shown) or exercise.seconds > SECONDS  # There are many to try.
    if exercise.is_value or is_slow:
        return
    for pair in combinations(singles, 2):
        (one, first), (other, second) = pair
        if one is other or not (both := _with_both(first, second, exercise.jit)):
            continue
        alone = [(m, _known_outcome(exercise, answer, shown)) for m, answer in pair]
        exposed = [m for m, outcome in alone if flaw_in(exercise, shown, outcome)]
        if exposed:
            yield exposed[0], both


@cache
def _with_both(first: Any, second: Any, is_jitted: bool) -> Any:
    """None where it would cost a compile."""
    if isinstance(first, Untraced) and isinstance(second, Untraced):
        both = with_both(first.function, second.function)
        return both and Untraced(both)
    return None if is_jitted else with_both(first, second)


def rules_apply(exercise: Exercise, inputs: Inputs, outcome: Outcome) -> bool:
    """Whether it is the kind of result that was asked for. If not, feedback says just that."""
    flaw = flaw_in(exercise, inputs, outcome)
    if outcome.kind != "returned" or not flaw or flaw.message == MISSHAPEN:
        return False
    if outcome.value is None:
        return any(expected(exercise, example) is None for example in exercise.examples)
    if not is_shaped_like(expected(exercise, inputs), outcome.value):
        return False
    return not exercise.parts or len(outcome.value) == len(exercise.parts)


def expected(exercise: Exercise, inputs: Inputs) -> Any:
    """The reference's output, as a plain value."""
    return plain(reference_output(exercise, inputs))


def reference_output(exercise: Exercise, inputs: Inputs) -> Any:
    return exercise.reference if exercise.is_value else exercise.reference(*deepcopy(inputs))


def flaw_in(exercise: Exercise, inputs: Inputs, outcome: Outcome) -> Flaw | None:
    if outcome.kind == "flawed":
        return Flaw(outcome.message, outcome.name)
    if outcome.kind != "returned":
        return Flaw("")
    if exercise.judge is None:
        return None if same(outcome.value, expected(exercise, inputs)) else Flaw("")
    try:
        exercise.judge(outcome.value, *deepcopy(inputs))
    except Flaw as flaw:
        return flaw
    except (TypeError, ValueError, LookupError, AttributeError, ArithmeticError):
        return Flaw(MISSHAPEN)
    return None


def _against_target(exercise: Exercise, inputs: Inputs, outcome: Outcome) -> Verdict:
    right = Verdict(exercise, "right", inputs, outcome)
    if (target := exercise.target) is None:
        return right
    measured = target.measure(outcome.value, *inputs)
    message = f"{measured:.3f} {target.label}; the target is {target.limit:g} or less."
    if target.remark:
        message += " " + target.remark(outcome.value, *inputs)
    return replace(right, status="right" if measured <= target.limit else "wrong", message=message)


def _named(exercise: Exercise, flaw: Flaw) -> Mistake | None:
    if not flaw.mistake:
        return None
    declared = {mistake.name: mistake for mistake in exercise.mistakes}
    return declared.get(flaw.mistake, Mistake(flaw.mistake, ""))


def _agreement(
    exercise: Exercise,
    answer: Any,
    calls: list[tuple[Inputs, Outcome]],
    flaws: Sequence[Flaw | None],
) -> float:
    """The share of wrong outputs that the student has in common with a known wrong `answer`."""

    def compare(call: tuple[Inputs, Outcome], flaw: Flaw | None) -> bool | None:
        """Whether the two are wrong in the same way, or None if both are right."""
        inputs, outcome = call
        known = _known_outcome(exercise, answer, inputs)
        if not flaw:
            return False if flaw_in(exercise, inputs, known) else None
        return _manner(known) == _manner(outcome) and same(known.value, outcome.value)

    first = next(i for i, flaw in enumerate(flaws) if flaw)
    # A long input is slow to try, and most mistakes give themselves away on a shorter one.
    if is_long(calls[first][0]) and any(compare(call, None) is False for call in calls[:first]):
        return 0
    if not compare(calls[first], flaws[first]):
        return 0
    telling = [alike for alike in map(compare, calls, flaws) if alike is not None]
    return sum(telling) / len(telling)


def _manner(outcome: Outcome) -> tuple[str, ...]:
    """A `TypeError` and its like can mean anything, so the words of their messages count too."""
    is_vague = outcome.name in ("TypeError", "ValueError", "AttributeError", "KeyError")
    words = re.findall(r"[^\W\d]+", outcome.message)[:12] if is_vague else []
    return outcome.kind, outcome.name, *words


def _known_outcome(exercise: Exercise, answer: Any, inputs: Inputs) -> Outcome:
    if exercise.is_value:  # Nothing is run, and a list could not be a cache's key.
        return outcome_of(exercise, answer, inputs)
    return _remembered_outcome(exercise, answer, repr(inputs))


@lru_cache(maxsize=20_000)
def _remembered_outcome(exercise: Exercise, answer: Any, inputs: str) -> Outcome:
    """A whole class is compared with the same mistakes on the same inputs."""
    return outcome_of(exercise, answer, literal_eval(inputs))
