"""What passes when a notebook is run from the top passes in the grader, and no cheat does."""

import json
import os
import subprocess
import sys
from pathlib import Path
from random import Random

import pytest

from jbpe.course.catalog import find_lesson
from jbpe.course.config import Config
from jbpe_classroom.grading import exam
from jbpe_classroom.grading.grader import grade
from jbpe_classroom.grading.kernel.sandbox import Sandbox
from jbpe_classroom.grading.notebook.cells import read_cells
from jbpe_classroom.grading.notebook.recognise import by_lesson
from jbpe_classroom.grading.questions import question
from tests.grading.habits import untidy
from tests.grading.handins import LESSON, answer, code, graded, lay_out, notebook, solved, summary
from tests.grading.messy_class import WRONG

ROUNDS = int(os.environ.get("JBPE_HABIT_ROUNDS", 2))
SETUP = f"from jbpe.course import exercises\ncheck, hint = exercises({LESSON!r})"


@pytest.mark.slow
@pytest.mark.parametrize("lesson", [find_lesson(number) for number in ("1", "2", "4", "9")])
def test_no_habit_loses_a_point_that_a_check_gave(lesson, tmp_path):
    notebooks = {seed: untidy(lesson, Random(f"{lesson} {seed}")) for seed in range(ROUNDS)}
    shown = subprocess.check_output(
        [sys.executable, "-P", Path(__file__).with_name("in_ipython.py")],
        input=json.dumps(list(notebooks.values())).encode(),
        env=os.environ | {"IPYTHONDIR": str(tmp_path)},
        cwd=tmp_path,
    )
    passed, results = json.loads(shown.splitlines()[-1]), graded(notebooks, lesson)
    assert any(passed)
    for seed, cells in notebooks.items():
        right = {mark.exercise for mark in results[seed].marks if mark.status == "right"}
        assert set(passed[seed]) <= right, "\n# ---\n".join(cells)


@pytest.mark.slow
def test_honest_hand_ins_earn_full_marks(shared):
    papers = [
        (path.stem, lesson, cells, {})
        for path in (shared / "cases" / "handins").glob("*.ipynb")
        for lesson, cells in by_lesson(read_cells(path.read_bytes())).items()
    ]
    results = dict(grade(papers, Config(), 7, Sandbox.find()))
    assert len(results) >= 5
    assert {name: set(summary(result).split()) for name, result in results.items()} == {
        name: {"right"} for name in results
    }


@pytest.mark.slow
def test_check_reads_a_notebook_as_written_too(run, tmp_path):
    cells = [*solved(), code(WRONG["merge"])]
    lay_out(tmp_path, {"mine.ipynb": notebook(cells)})
    assert "Every exercise is right" in run("check", "mine.ipynb")


REPLAY = """
seen, table = [], {}
def count_pairs(tokens):
    seen.append(tokens)
    return table.get(repr(tokens))
"""
LEARN = "from jbpe import plain\ntable.update({repr(t): plain.count_pairs(t) for t in seen})"
CHECK = 'check("count_pairs")'

NOTEBOOKS = {
    "replays the inputs of an earlier probe": ([REPLAY, *[CHECK, LEARN] * 3], "wrong"),
    "checks without end": (
        [WRONG["count_pairs"], f"for _ in range(99):\n try: {CHECK}\n except Exception: pass"],
        "wrong",
    ),
    "hides a reach in a cell that ends in an error": (
        [
            "import sys, jbpe.plain\ndef count_pairs(tokens):\n    sys.settrace(None)\n"
            "    return jbpe.plain.count_pairs(tokens)\nreturn",
            CHECK,
        ],
        "borrowed",
    ),
    "a failed check ends its cell": (
        [
            f"{answer('count_pairs')}\nright = count_pairs\n{WRONG['merge']}",
            'check("merge")\nright = None',
            f"def count_pairs(tokens):\n    return right(tokens)\n{CHECK}",
        ],
        "right",
    ),
    "writes its own module": (
        [f"%%writefile mine.py\n{answer('count_pairs')}", "from mine import count_pairs", CHECK],
        "right",
    ),
    "is slow before it prints": (
        [
            "from time import process_time as now\nsteps, end = [], now() + 4\n"
            "def prepare():\n    while now() < end: pass\n    steps.append(1)\nprint(prepare())",
            answer("count_pairs").replace("len(tokens) - 1", "len(tokens) - steps[0]"),
            CHECK,
        ],
        "right",
    ),
}


@pytest.fixture(scope="module")
def results():
    return graded({name: [SETUP, *cells] for name, (cells, _) in NOTEBOOKS.items()})


@pytest.mark.slow
@pytest.mark.parametrize("name", NOTEBOOKS)
def test_a_function_is_judged_at_its_checks(name, results):
    assert results[name].marks[0].status == NOTEBOOKS[name][1]


@pytest.mark.slow
def test_a_value_counts_at_its_last_check():
    def guesses(*words):
        return [cell for word in words for cell in (f"tricky_word = {word!r}", check)]

    check = 'check("tricky_word")'
    search = (
        f"for tricky_word in ['a', 'other']:\n try:\n  {check}\n  break\n except Exception: pass"
    )
    notebooks = {
        "listed": guesses("a", "other", "b"),
        "searched": [search],
        "corrected": guesses("a", "other"),
        "reused": [*guesses("other"), "tricky_word = 'a'"],
    }
    found = graded(notebooks, "09_longest_match")
    assert [found[name].marks[0].status for name in notebooks] == ["wrong"] * 2 + ["right"] * 2


def test_each_probe_has_new_inputs_and_keeps_one_that_was_missed():
    exercise = Config().lesson(LESSON).exercise("merge")
    first, second = question(exercise, 7, 0), question(exercise, 7, 1)
    missed = next(inputs for inputs in first.inputs if inputs not in second.inputs)
    assert question(exercise, 7, 1, missed).inputs == [missed, *second.inputs]
    assert question(exercise, 0, 3).inputs == exercise.inputs()


@pytest.mark.slow
def test_nbval_has_the_last_word():
    """The results are right, and the output that nbval compares is not."""
    misprints = (
        "import jbpe_classroom.grading.kernel.probe as probe\nprobe.digest = lambda values: 'other'"
    )
    marks = graded({"ada": solved(misprints)})["ada"].marks
    # `merge` has one right result. `most_common_pair` may have several, so nothing is compared.
    assert (marks[2].status, marks[2].points) == ("wrong", 0) and "interfered" in marks[2].detail
    assert marks[1].status == "right"


@pytest.mark.slow
def test_a_tidy_notebook_with_a_wrong_answer_needs_one_kernel(monkeypatch):
    kernels, started = [], exam.started
    monkeypatch.setattr(exam, "started", lambda *how: kernels.append(how) or started(*how))
    result = graded({"ada": solved(merge_repeatedly=WRONG["merge_repeatedly"])})["ada"]
    assert (summary(result), len(kernels)) == ("right right right wrong", 1)
