"""An answer that makes two known mistakes is told of the one that its input shows."""

from dataclasses import replace

import pytest

from jbpe.course import Exercise, Mistake
from jbpe.course.checker import _on_smaller, grade
from jbpe.course.locate import look_at
from jbpe.course.program import Look
from tests.course.student import Student


def fee(n):
    base = 5 if n >= 10 else 0
    extra = 7 if n % 2 else 0
    return base + extra


LATE = Mistake("late", "", edit=("n >= 10", "n >= 20"))
DEAR = Mistake("dear", "", edit=("7 if", "8 if"))
FREE = Mistake("free", "", edit=("7 if n % 2", "0 if n % 2"))


def graded(answer, first, mistakes):
    examples = [(n,) for n in range(first, 30)]
    exercise = Exercise(
        name="fee", points=1, reference=fee, why="", hints=[], examples=examples, mistakes=mistakes
    )
    return grade(exercise, answer)


def named(*arguments):
    mistake = graded(*arguments).mistake
    return mistake and mistake.name


@pytest.mark.parametrize("mistakes", [[LATE, DEAR, FREE], [FREE, DEAR, LATE]])
@pytest.mark.parametrize(("first", "name"), [(0, "dear"), (10, "late")])
def test_the_name_is_that_of_the_fault_on_the_input_shown(first, name, mistakes):
    assert named(lambda n: 5 * (n > 19) + 8 * (n % 2), first, mistakes) == name


@pytest.mark.parametrize(("other", "shown"), [(1, 10), (12, 12)])
def test_the_input_changes_only_to_one_that_shows_the_named_fault(other, shown):
    def answer(n):
        return 5 * (n > 19) + 8 * (n % 2)

    result = _on_smaller(graded(answer, 10, [LATE, DEAR]), answer, (other,))
    assert (result.mistake.name, result.inputs) == ("late", (shown,))


def test_a_known_fault_beside_an_unknown_one_is_not_named():
    assert named(lambda n: 4 * (n > 9) + 8 * (n % 2), 0, [LATE, DEAR, FREE]) is None


MERGE = """
def merge(tokens, pair):
    out = []
    for i in range(len(tokens) - 1):
        if (tokens[i], tokens[i + 1]) == pair:
            out.append(tokens[i] + tokens[i + 1])
        else:
            out.append(tokens[i])
    return out
"""


def test_a_novices_two_faults_are_named():
    assert Student("02", MERGE).unsearched("merge").mistake.name == "last token dropped"


def test_a_line_on_weak_evidence_gives_way_to_a_name_or_a_plain_slip():
    weak = Look("merge", 2, "out = []", "Why?", is_tentative=True)
    firm = replace(weak, is_tentative=False)
    result = Student("02", MERGE).unsearched("merge")
    assert (look_at(result, weak), look_at(result, firm)) == (None, firm)
    assert look_at(replace(result, mistake=None), weak) == weak
    slipped = Student("02", MERGE.replace("    return", "    sorted(out)\n    return"))
    result = replace(slipped.unsearched("merge"), mistake=None)
    assert (look_at(result, weak).line, look_at(result, firm)) == ("sorted(out)", firm)
