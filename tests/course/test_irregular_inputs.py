"""Wrong answers that are right on tidy inputs, and too rare to be named as known mistakes."""

import pytest

from jbpe.course.attempt import outcome_of
from jbpe.course.catalog import find_lesson, load_lesson
from jbpe.course.edits import edited
from jbpe.course.verdict import flaw_in
from tests.course.needs import prepare

UP_TO_THE_BEST = "[size, *(s for s in curve if size < s < min(curve, key=curve.get))]"
EDITS = {
    "no score is above 1": ("12", "choose_size", ("min(curve", "min(1, *curve")),
    "no size is above 10,000": ("12", "choose_size", ("min([", "min([10_000] + [")),
    "a curve falls all the way to its best": (
        "12",
        "choose_size",
        ("curve[size] <=", f"max(map(curve.get, {UP_TO_THE_BEST})) <="),
    ),
    "no text has a tab": (
        "13",
        "t5_ids",
        ("text.split()", 'filter(None, text.replace("\\n", " ").split(" "))'),
    ),
    "no score is below -999": (
        "14",
        "pieces_by_score",
        ("token in scores", "scores.get(token, -999) > -999"),
    ),
    "a score that has risen never falls again": (
        "15",
        "best_size",
        {
            "in sizes": "in sorted(sizes)",
            "\n    best =": "\n        if scores[size] > min(scores.values()): break\n    best =",
        },
    ),
}


@pytest.mark.parametrize("assumption", EDITS)
def test_an_example_fails_an_answer_that_assumes(assumption):
    number, name, edit = EDITS[assumption]
    prepare(lesson := find_lesson(number))
    exercise = load_lesson(lesson).exercise(name)
    (answer,) = edited(exercise.solution or exercise.reference, edit)
    flaws = [flaw_in(exercise, one, outcome_of(exercise, answer, one)) for one in exercise.examples]
    assert any(flaws)
    assert not all(flaws), "the edit has a slip"
