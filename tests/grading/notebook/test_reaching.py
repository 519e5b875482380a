"""Which answers reach into the checker. No kernel runs here."""

import pytest

from jbpe.course.catalog import load_lesson
from jbpe_classroom.grading.notebook.cells import Cell
from jbpe_classroom.grading.notebook.code import Code
from jbpe_classroom.grading.notebook.reaching import reach

LESSON = load_lesson("12_your_own_tokenizer")
PEEK = "from jbpe.course.catalog import load_lesson as look\n"


def reached(*sources, certain=True):
    cells = [Cell(number, True, source) for number, source in enumerate(sources, 1)]
    code = Code(cells, LESSON.name, ["windows"])
    ran = [s for cell in code.code_cells for s in cell.statements]
    return reach(LESSON.exercise("windows"), code, ran, ran if certain else ())


@pytest.mark.parametrize(
    "source",
    [
        PEEK + "windows = look('12')",
        "from jbpe import course\nwindows = course.lessons",
        "import jbpe.course as c\ndef windows(): return c.verdict",
        "from jbpe.course.lessons.l12_your_own_tokenizer.challenge import trained as windows",
        "from jbpe.course.lessons.l12_your_own_tokenizer.windows import *",
        "windows = import_module('jbpe.course.lessons.l12')",
        "name = 'jbpe.course.lessons.l{}'\nwindows = import_module(name.format(12))",
        "def windows(): getattr(sys, 'settrace')(None)",
        "from sys import *\ndef windows(): settrace(None)",
        "windows = get_ipython().jbpe.lesson",
        "windows = gc.get_objects()[0].reference",
        "exec('from jbpe.course.lessons import windows')",
        "%%timeit\nglobal windows; import sys; sys.settrace(None)",
        PEEK + "table = {}\ntable.update(x=look)\ndef windows(): return table",
        PEEK + "def get(): return found\nfound = look\nwindows = get()\nfound = 1",
    ],
)
def test_a_reach(source):
    assert reached(source)


@pytest.mark.parametrize(
    "source",
    [
        "def windows():\n    'Not jbpe.course.lessons, nor its .reference.'  # or settrace",
        "def windows(): print('I did not look at jbpe.course.lessons or load_lesson')",
        "class Box:\n    reference = 1\ndef windows(): return Box.reference",
        "box = SimpleNamespace(reference=1)\ndef windows(): return box.reference",
        "Pair = namedtuple('Pair', 'reference mine')\ndef windows(): return Pair(1, 2).reference",
        "def load_lesson(): return 1\ndef windows(reference): return load_lesson(), reference",
        "from jbpe.course.lessons.l12_your_own_tokenizer import challenge\n"
        "def windows(): return challenge.website()",
        PEEK + "print(look('12').title)\ndef windows(): return len('a')",
        PEEK + "for i in look('12'): pass\nT = []\nfor i in 'ab': T.append(i)\nwindows = T",
        "%psource jbpe.course.checker\ndef windows(): return data",
    ],
)
def test_no_reach(source):
    assert reached(source) == ""


def test_only_a_definition_that_is_known_to_have_run_replaces_an_earlier_one():
    cells = PEEK + "windows = look", "def windows(): return 1"
    assert reached(*cells) == "" and reached(*cells, certain=False)
