"""Rules: what holds of every right result, and what a student is told of one that breaks it."""

from contextlib import suppress
from copy import deepcopy
from dataclasses import replace
from importlib import import_module
from textwrap import dedent

import pytest
from jupyter_client.manager import run_kernel

from jbpe._support.student.calls import Outcome
from jbpe.course import Exercise, Flaw, Rule
from jbpe.course.attempt import outcome_of
from jbpe.course.catalog import lesson_names, load_lesson
from jbpe.course.checker import grade
from jbpe.course.exercise import Untraced, is_long
from jbpe.course.feedback import feedback
from jbpe.course.lessons import rules
from jbpe.course.verdict import expected, rules_apply
from jbpe_classroom.grading.marks import mark
from tests.course.needs import prepare
from tests.course.student import Student

FUNCTIONS = [
    pytest.param(name, exercise, id=f"{name}-{exercise.name}")
    for name in lesson_names()
    for exercise in load_lesson(name).exercises
    if not exercise.is_value
]


def breach(rule, value, inputs):
    """A crash is not caught here."""
    try:
        return rule.breach(value, *deepcopy(inputs))
    except Flaw as flaw:
        return flaw.message


def spoiled(value):
    """Results of the same kind as `value`, each with one thing changed."""
    if isinstance(value, int | float):
        yield from (value + 1, value - 1, 0)
    elif isinstance(value, dict):
        yield dict(list(value.items())[1:])
        yield dict(zip(value, reversed(value.values()), strict=True))
        for key in list(value)[:2]:
            yield from (value | {key: item} for item in spoiled(value[key]))
            yield from (value | {new: value[key]} for new in spoiled(key))
    elif value is not None:
        yield from (value[1:], value[:-1], value[::-1], value + value[-1:], value[:1] + value)
        if isinstance(value, tuple):
            for i in {0, len(value) - 1} if value else ():
                yield from ((*value[:i], item, *value[i + 1 :]) for item in spoiled(value[i]))


def wrong_results(exercise, rights):
    """Spoiled right ones, and those of the known mistakes that cost no compile."""
    known = [] if exercise.target else [a for m in exercise.mistakes for a in m.answers]
    for inputs, right in rights:
        outcomes = [Outcome("returned", value) for value in spoiled(right)]
        for answer in known:
            if not exercise.jit or isinstance(answer, Untraced):
                outcomes.append(outcome_of(exercise, answer, inputs))
        yield from ((o.value, inputs) for o in outcomes if rules_apply(exercise, inputs, o))


@pytest.mark.parametrize(("lesson", "exercise"), FUNCTIONS)
def test_each_rule_holds_for_right_results_and_is_broken_by_a_wrong_one(lesson, exercise):
    prepare(lesson)
    assert exercise.rules
    drawn = exercise.inputs("rules")[: -1 if exercise.target else None]
    short = [inputs for inputs in drawn if not is_long(inputs)][:25] or drawn[:1]
    rights = [(inputs, expected(exercise, inputs)) for inputs in short]
    for inputs, right in rights:
        assert not any(breach(rule, right, inputs) for rule in exercise.rules), inputs

    if exercise.judge and not exercise.target:  # Elsewhere all right answers give one result.
        for answer in import_module(f"tests.course.other_answers.l{lesson}").ANSWERS[exercise.name]:
            for inputs in short:
                value = outcome_of(exercise, answer, inputs).value
                assert not any(breach(rule, value, inputs) for rule in exercise.rules), inputs

    unbroken = set(exercise.rules)
    for number, (value, inputs) in enumerate(wrong_results(exercise, rights)):
        first = next((rule for rule in exercise.rules if breach(rule, value, inputs)), None)
        for rule in list(unbroken):
            with suppress(Exception):  # A later rule may count on those before it.
                if first and breach(rule, value, inputs):
                    unbroken.remove(rule)
        if not unbroken and number > 30:
            break
    assert not [rule.claim for rule in unbroken]


LOSES_A_TOKEN = """
def merge(tokens, pair):
    new, i = list(tokens), 0
    while i < len(new) - 1:
        if (new[i], new[i + 1]) == pair:
            new[i] = pair[0] + pair[1]
            new.remove(pair[1])
        i += 1
    return new
"""


def test_the_first_broken_rule_is_shown_in_the_students_own_values():
    student = Student("02", LOSES_A_TOKEN)
    result = student.unsearched("merge")
    spelled = "".join(student.names["merge"](*result.inputs))
    said = f"Joined up, the pieces must spell the same text. Yours spell `{spelled!r}`"
    assert f"\nRule: {said}" in feedback(result).text()
    assert ">Rule</span>" in feedback(result).html()
    assert mark(result.exercise, result).rule == "Joined up, the pieces must spell the same text."


def test_a_pair_that_was_left_unmerged_is_shown():
    left, _ = rules.merging(lambda *given: [given])
    said = left.breach([9, 3, 1, 2, 4], [1, 2, 3, 1, 2, 4], {(1, 2): 9})
    assert "the pair `(1, 2)` unmerged where the rest of the input is `[1, 2, 4]`" in said


DOUBLE = Exercise(
    name="double", points=1, reference=lambda n: 2 * n, why="", hints=[], examples=[(3,)]
)
EVEN = Rule("A double is even.", lambda out, n: f"<b>{out}</b> is odd." if out % 2 else None)


@pytest.mark.parametrize(
    "faulty", [Rule("Crashes.", lambda out, n: out[0]), Rule("Untrue.", lambda out, n: "Broken.")]
)
def test_a_faulty_rule_is_passed_over_and_changes_no_verdict(faulty):
    exercise = replace(DOUBLE, rules=[faulty, EVEN])
    assert grade(exercise, lambda n: n + n).status == "right"
    note = feedback(grade(exercise, lambda n: 7))
    assert note.text().endswith("Rule: A double is even. <b>7</b> is odd.")
    assert "<b>7" not in note.html()


@pytest.mark.parametrize("result", [None, "7", [7], 8])
def test_no_rule_is_shown_for_another_kind_of_result_or_one_that_keeps_them(result):
    assert "Rule" not in feedback(grade(replace(DOUBLE, rules=[EVEN]), lambda n: result)).text()


@pytest.mark.slow
def test_a_failing_check_shows_its_result_first_and_then_the_line_in_that_place():
    code = """
    from jbpe.course import checker, exercises
    checker.SILENCE, checker.SECONDS = 300, checker.Seconds(20, 20)
    check, hint = exercises("01")
    def tokens_per_char(tokens, text):
        return len(tokens) / (len(text) + 1)
    check("tokens_per_char")
    """
    said = []
    with run_kernel() as kernel:
        kernel.execute_interactive(dedent(code), output_hook=said.append, timeout=300)
    first, last = (message["content"] for message in said if "data" in message["content"])
    early, late = first["data"]["text/plain"], last["data"]["text/plain"]
    assert "Input: " in early and "Rule: " in early and "Look at" not in early
    assert "Look at: return len" in late and "Looking" not in late
    assert first["transient"] == last["transient"]
