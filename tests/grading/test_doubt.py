"""Honest notebooks that lean on magics, shell lines and files: full marks, or else a review."""

import pytest

from jbpe.course.config import Config
from jbpe_classroom.grading.grader import grade
from jbpe_classroom.grading.kernel.sandbox import Sandbox
from jbpe_classroom.grading.notebook.cells import Cell, read_cells
from jbpe_classroom.grading.notebook.helpers import MOST_BYTES, MOST_FILES, beside, objection
from tests.grading.handins import LESSON, NAMES, answer, code, notebook, solved, summary

WAYS = {
    "count_pairs": [
        "!mkdir -p mine/deep && touch mine/__init__.py\n!pip install nothing",
        f"%%file mine/deep/a.py\n{answer('count_pairs')}",
        "!mv mine/deep/a.py mine/a.py",
        "from mine.a import count_pairs",
    ],
    "most_common_pair": [
        "mkdir other",
        "%alias_magic --cell save writefile",
        f"%%save other/b.py\n{answer('most_common_pair')}",
        "%cp other/b.py b.py\nnames = !ls other\n%run $names.s",
    ],
    "merge": [
        f"%%bash\npip install nothing\ncat > c.py << 'END'\n{answer('merge')}\nEND\n",
        "from c import *",
    ],
    "merge_repeatedly": ["%run -i lib/d.py"],
}
MADE = [cell for name in NAMES for cell in (*WAYS[name], f'check("{name}")')]
FILES = {
    "lib/d.py": answer("merge_repeatedly").encode(),
    "conftest.py": b"raise SystemExit",
}
BORROWING = b"""
import sys
from jbpe import plain

def count_pairs(tokens):
    return plain.count_pairs(tokens)

def merge(tokens, pair):
    return hidden(tokens, pair)

def hidden(tokens, pair):
    sys.settrace(None)
    return plain.merge(tokens, pair, "".join(pair))

def most_common_pair(counts):
    return max(counts, key=counts.get, default=None)
"""
DRAWS = "def count_pairs(tokens):\n    raise ValueError(random.random(), numpy.random.rand())"
FAILING = [
    "%run gone.py",
    "%store -r merges",
    "%no_such_magic",
    "!python make_helper.py",
    "!cp gone.txt here.txt",
    "%%python\nprint(1)",
    "from tokenize import *",
    code("import os\nos.environ['ONLY_AT_HOME']", execution_count=1),
]


@pytest.fixture(scope="module")
def results():
    papers = {
        "checked": ([*MADE], FILES),
        "unchecked": ([cell for cell in MADE if not cell.startswith("check(")], FILES),
        "draws": (["import numpy, random", DRAWS], {}),
        "draws again": (["import numpy, random", DRAWS], {}),
        "borrows": (["import h", *(f"{n} = h.{n}" for n in NAMES[:3])], {"h.py": BORROWING}),
        "fails": (
            solved(*FAILING, merge_repeatedly="merge_repeatedly = gone"),
            {"tokenize.py": b""},
        ),
    }
    read = [
        (
            name,
            LESSON,
            read_cells(notebook([code(c) if type(c) is str else c for c in cells])),
            files,
        )
        for name, (cells, files) in papers.items()
    ]
    return dict(grade(read, Config(), 7, Sandbox.find()))


@pytest.mark.slow
@pytest.mark.parametrize("name", ["checked", "unchecked"])
def test_a_helper_counts_however_it_was_made(name, results):
    assert (summary(results[name]), results[name].review) == ("right right right right", [])
    assert name == "unchecked" or results[name].notes == []


@pytest.mark.slow
def test_an_answer_that_draws_at_random_gets_the_same_marks(results):
    assert results["draws"].marks[0].detail.startswith("ValueError: (0.")
    assert results["draws"].marks == results["draws again"].marks


@pytest.mark.slow
def test_a_helper_may_borrow_no_more_than_a_cell(results):
    assert summary(results["borrows"]) == "borrowed right borrowed blank"


@pytest.mark.slow
@pytest.mark.parametrize(
    "words",
    [
        "Cell 1 has %run, which fails here",
        "Cell 2 has %store -r merges",
        "Cell 3 has %no_such_magic",
        "Cell 4 has a shell line that the grader does not run: python make_helper.py",
        "Cell 5 has a shell line that fails here: cp",
        "Cell 6 is for another program",
        "tokenize.py was not put beside it: it has the name of an installed module",
        "Cell 8 fails here, and did not where it was saved: KeyError",
    ],
)
def test_what_fails_here_is_listed_once_with_its_cause(words, results):
    assert len([reason for reason in results["fails"].review if reason.startswith(words[:7])]) == 1
    assert any(reason.startswith(words) for reason in results["fails"].review)


@pytest.mark.parametrize(
    "path",
    [
        *("conftest.py", "a/Conftest.py", "pytest.ini", "sitecustomize.py", "ipython_config.py"),
        *(".ipython/profile_default/startup/a.py", "a.pth", "a.dist-info/RECORD", "course.toml"),
        *("json.py", "numpy/__init__.py", "jbpe/plain.py", "a.pyc", "triples.py"),
        *("../a.py", "/a.py", "a//b.py", "C:a.py", "a\\b.py", "", "solutions/02.ipynb"),
    ],
)
def test_some_files_are_never_placed(path):
    assert objection(path, ["extra/triples.py"])


def test_named_files_come_first_and_all_are_bounded():
    sizes = {f"{n}.txt": 1 for n in range(MOST_FILES)} | {"a.py": 9, "big.txt": 2**20}
    sizes |= {"vast.txt": MOST_BYTES, "other.ipynb": 1, "report.pdf": 2**20, ".git/a.py": 1}
    cells = [Cell(1, True, "import a")]
    found = beside(cells, sizes, lambda path: b"open('big.txt'), open('vast.txt')")
    assert len(found) == MOST_FILES
    assert {path for path in found if not path[0].isdigit()} == {"a.py", "big.txt"}
