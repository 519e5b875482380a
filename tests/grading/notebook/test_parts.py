"""Several lessons in one notebook."""

from itertools import pairwise

import pytest

from jbpe.course.catalog import lesson_names
from jbpe_classroom.grading.notebook.cells import read_cells
from jbpe_classroom.grading.notebook.recognise import by_lesson
from tests.grading.handins import (
    LESSON,
    cells_of,
    code,
    lay_out,
    notebook,
    solved,
    source_of,
    statuses,
)

NEXT = "03_training_on_words"


@pytest.mark.parametrize("lessons", list(pairwise(lesson_names())))
@pytest.mark.parametrize("kinds", [{"code", "markdown"}, {"code"}])
def test_each_lesson_gets_its_own_cells(lessons, kinds):
    first, second = (
        read_cells(notebook([c for c in cells_of("solutions", name) if c["cell_type"] in kinds]))
        for name in lessons
    )
    parts = by_lesson(first + second)
    assert tuple(parts) == lessons
    assert [[cell for cell in parts[name] if cell.is_own] for name in lessons] == [first, second]


def test_a_set_up_cell_pasted_by_mistake_divides_nothing():
    mistaken = cells_of("exercises", NEXT)[1]
    cells = read_cells(notebook([mistaken, *solved()[:5], mistaken, *solved()[5:]]))
    assert by_lesson(cells) == {LESSON: cells}


@pytest.mark.slow
def test_both_lessons_are_graded_and_the_second_may_call_the_first(run, tmp_path):
    calls_back = """
        def pair_counts(words):
            each = [count_pairs(word) for word, n in words.items() for _ in range(n)]
            return sum(map(Counter, each), Counter())
    """
    second = [
        code(calls_back) if source_of(cell).startswith("def pair_counts") else cell
        for cell in cells_of("exercises", NEXT)
    ]
    both = [*solved("from collections import Counter"), *second]
    lay_out(tmp_path, {"ada.ipynb": notebook(both)})
    run("grade", "ada.ipynb", "--out", "out")
    assert statuses(tmp_path / "out", "ada").split() == ["right"] * 5 + ["blank"] * 5
    shown = run("check", "ada.ipynb")
    assert "all 4 right" in shown and "✓ pair_counts" in shown
