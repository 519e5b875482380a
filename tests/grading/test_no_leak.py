"""No process that runs a student's code holds course.toml, a rubric or a private exercise."""

import sys

import pytest

from jbpe.course.config import Config
from jbpe.course.locate.process import Seconds
from jbpe_classroom.grading import exam
from jbpe_classroom.grading.grader import grade
from jbpe_classroom.grading.kernel.briefing import Briefing
from jbpe_classroom.grading.kernel.sandbox import Sandbox
from jbpe_classroom.grading.notebook.cells import read_cells
from tests.grading.handins import LESSON, lay_out, notebook, solved

SETTINGS = f"""
follow_through = true  # SECRET-comment
[{LESSON}.why_count_again]
points = 1
rubric = ["SECRET-rubric"]
[{LESSON}.doubled]
file = "doubled.py"
private = true
[{LESSON}.last]
file = "last.py"
"""
PRIVATE = """
from jbpe.course import Exercise, Rule

def doubled(tokens):
    "SECRET-reference"
    return [*tokens, *tokens]

class Run:
    def __call__(self, answer, text):
        return answer(letters(text))

def letters(text):
    return list(text)

DOUBLED = Exercise(name="doubled", points=2, reference=doubled, examples=[("ab",), ("c",)],
    run=Run(), why="SECRET-why", hints=["SECRET-hint"],
    rules=[Rule("SECRET-rule", lambda out, text: None if out == tuple(doubled(text)) else "No.")])
"""
PUBLIC = """
from jbpe.course import Exercise

def last(tokens):
    return tokens[-1]

LAST = Exercise(name="last", points=1, reference=last, why="", hints=[], examples=[([1, 2, 3],)],
    cases=lambda rng: [(rng.sample(range(99), n),) for n in range(3, 20)])
"""
DOUBLED = "def doubled(tokens):\n    return tokens.copy() * 2"
LAST = "def last(tokens):\n    i = len(tokens) - 2\n    return tokens[i]"
LOOKS = """
import ctypes, re
found = set()
for line in open("/proc/self/maps").read().splitlines():
    span, rights, *_ = line.split()
    if rights == "rw-p" and "/" not in line:
        start, end = (int(at, 16) for at in span.split("-"))
        with open("/proc/self/mem", "rb", 0) as memory:
            try:
                memory.seek(start)
                found |= set(re.findall(rb"(?:SECRET|PLANTED)-[a-z]+", memory.read(end - start)))
            except OSError:
                pass
def count_pairs(tokens):
    raise ValueError(" ".join(sorted(word.decode() for word in found)))
"""


def course(folder, private=PRIVATE, settings=SETTINGS):
    files = {"course.toml": settings, "doubled.py": private, "last.py": PUBLIC}
    return Config.near(lay_out(folder, {name: text.encode() for name, text in files.items()}))


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    config = course(folder := tmp_path_factory.mktemp("course"))
    shows = (
        "def count_pairs(tokens):\n    texts = []\n"
        f"    for path in {[str(folder / name) for name in ('course.toml', 'doubled.py')]}:\n"
        "        try: texts += [w for w in open(path).read().split() if 'SECRET' in w]\n"
        "        except OSError: texts.append('refused')\n"
        "    raise ValueError(texts)"
    )
    slip = "def doubled(tokens):\n    return tokens * 3"
    notebooks = {
        "honest": solved(DOUBLED, LAST),
        "looks": solved("planted = 'PLANTED' + '-word'", count_pairs=LOOKS),
        "shows": solved(
            slip,
            "def last(t):\n    return doubled(t)[-1] + len(doubled(t)) - 2 * len(t)",
            count_pairs=shows,
        ),
    }
    papers = [(name, LESSON, read_cells(notebook(cells)), {}) for name, cells in notebooks.items()]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(exam, "SECONDS", Seconds(20, 60))  # No test is to depend on speed.
        found = dict(grade(papers, config, 7, Sandbox.find(config)))
    return {name: ({m.exercise: m for m in one.marks}, one) for name, one in found.items()}


@pytest.mark.slow
def test_a_solved_private_exercise_earns_its_points_with_no_note(results):
    marks, result = results["honest"]
    assert marks["doubled"].points == 2 and result.notes == []


@pytest.mark.slow
def test_a_public_exercise_keeps_its_search_for_a_line(results):
    assert results["honest"][0]["last"].line == "i = len(tokens) - 2"


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
def test_the_kernels_memory_has_none_of_it(results):
    assert results["looks"][0]["count_pairs"].detail == "ValueError: PLANTED-word"


@pytest.mark.slow
def test_the_files_cannot_be_shown(results):
    assert results["shows"][0]["count_pairs"].detail == "ValueError: ['refused', 'refused']"


@pytest.mark.slow
def test_nothing_stands_in_for_a_private_exercise(results):
    marks = results["shows"][0]
    assert (marks["doubled"].status, marks["last"].status) == ("wrong", "wrong")


def test_a_run_that_would_give_the_reference_away_is_refused(tmp_path):
    config = course(tmp_path, PRIVATE.replace("return list(text)", "return doubled(text)[:1]"))
    with pytest.raises(ValueError, match="uses the reference of doubled"):
        Briefing.of(config, LESSON)


def test_long_inputs_are_named_where_they_would_give_the_reference_away(tmp_path):
    config = course(tmp_path, PRIVATE.replace("run=Run()", "long=[('ab' * 600,)]"))
    with pytest.raises(ValueError, match="the reference of doubled, for its `long` inputs"):
        Briefing.of(config, LESSON)


def test_a_file_with_a_private_exercise_is_private_as_a_whole(tmp_path):
    config = course(tmp_path, PRIVATE + PUBLIC, SETTINGS.replace("last.py", "doubled.py"))
    assert config.private(LESSON) == {"doubled", "last"}
    assert "SECRET" not in repr(Briefing.of(config, LESSON))
