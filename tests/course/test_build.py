"""From `lessons/` to the notebooks, and to what students may have of that source."""

import subprocess
import sys
from itertools import count

import pytest

from jbpe._support.paths import LESSONS, MATERIAL
from jbpe.course import catalog
from jbpe.course.catalog import lesson_names, load_lesson
from jbpe.course.checker import grade
from jbpe.course.config import Config
from jbpe.course.notebooks import about, code, needs_of, notebook_of
from jbpe.course.source import IN_A_WHEEL, checks_text, shipped
from jbpe_classroom.build import cells
from jbpe_classroom.build.__main__ import built
from jbpe_classroom.build.running import executed, has_same_code
from jbpe_classroom.handout.tailoring import with_numbers
from tests.course.needs import read

LESSON = """\
# %% checker
from jbpe.course import Prediction

TITLE = "Twice"

# %% predict [markdown]
# # 99. {{title 99}}

# %% checker
FOUR = Prediction(name="four", answer=4, why="", wrong={})

# %%
a = 2 + 2

# %% fold [markdown]
# So.

# %%
b = 1

# %% fold [markdown]
# And so.

# %%
c = 1
"""
EXERCISES = """\
# %% setup
import math

# %% given
def two():
    return 2

# %% statement [markdown]
# ## `twice`
#
# Double it.

# %% reference
def twice(x):
    ### BEGIN SOLUTION
    return two() * x
    ### END SOLUTION

# %% checker
from jbpe.course import Exercise, Mistake, Written

TWICE = Exercise(
    name="twice",
    points=1,
    reference=twice,
    examples=[(3,)],
    why="",
    hints=[],
    mistakes=[Mistake("thrice", "", edit=("return 2", "return 3"))],
)

# %% statement [markdown]
# ## Explain: `why`

# %% solution
### BEGIN SOLUTION
why = "A model answer."
### END SOLUTION

# %% checker
WHY = Written(name="why", points=2, question="Why?", rubric=["Because."])
"""
NAMES = (f"99_trial_{n}" for n in count())


@pytest.fixture
def trial(tmp_path, monkeypatch):
    """Makes a lesson, under a name that has not been loaded before."""
    monkeypatch.setattr(catalog, "LESSONS", tmp_path)
    monkeypatch.setattr(cells, "LESSONS", tmp_path)

    def write(exercises=EXERCISES):
        (folder := tmp_path / f"l{next(NAMES)}").mkdir()
        (folder / "lesson.py").write_text(LESSON)
        (folder / "exercises.py").write_text(exercises)
        return folder.name[1:]

    return write


def text(notebook):
    return [cell["source"] for cell in notebook["cells"]]


@pytest.mark.parametrize("name", lesson_names())
def test_the_notebooks_are_not_stale(name):
    advice = f"Build again: python -m jbpe_classroom.build {name[:2]}"
    for path, content in built([name], run=lambda notebook: pytest.fail(advice)):
        if path.read_bytes().replace(b"\r\n", b"\n") != content:
            pytest.fail(f"{path.relative_to(MATERIAL)} is stale. {advice}")


def test_one_file_gives_an_exercise_its_cells_and_its_check(trial):
    made = cells.notebooks_of(name := trial())
    assert text(made["exercises"]) == [
        "import math\n\n\ndef two():\n    return 2",
        "## 1. `twice` (1 point)\n\nDouble it.",
        "def twice(x):\n    # YOUR CODE HERE\n    raise NotImplementedError",
        'check("twice")',
        "## 2. Explain: `why` (2 points)\n\nWhy?",
        'why = r"""\n\n"""',
        'check("why")',
    ]
    assert "return two() * x" in text(made["solutions"])[2]
    assert grade(load_lesson(name).exercise("twice"), lambda x: 3 * x).mistake.name == "thrice"


def test_a_prediction_becomes_a_guess_and_what_answers_it_is_marked(trial):
    lesson = cells.notebooks_of(trial())["notebooks"]
    assert text(lesson)[:2] == ["# 99. Twice", 'guess("four", ...)  # a number']
    roles = [about(cell).get("role") for cell in lesson["cells"]]
    assert roles == ["predict", "guess", "reveal", "fold", "reveal", "fold", None]


def test_only_new_code_has_to_be_run(trial):
    before, prose, answer = (
        cells.notebooks_of(trial(EXERCISES.replace(*change)))["solutions"]
        for change in [("", ""), ("Double it", "Make it twofold"), ("two() * x", "x * two()")]
    )
    assert has_same_code(before, prose) and not has_same_code(before, answer)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("# %% solution", "# %% answer", "no cell has the role 'answer'"),
        ("# %% solution", "# %%", "before `why` is declared there must be"),
        ("    ### END SOLUTION", "", "before `twice` is declared there must be"),
        ("WHY = Written(", "WHY = dict(", "follows the last statement"),
        ("WHY = ", "TWICE = ", "has no exercise 'twice'"),
        ("Double it.", "{{threshold twice}}", "there is no {{threshold twice}}"),
        ("Double it.", "{{title 98}}", "there is no {{title 98}}"),
        ("import math", "### BEGIN SOLUTION", "a solution is in no exercise"),
    ],
)
def test_a_slip_in_the_source_is_named(trial, old, new, cause):
    with pytest.raises(ValueError) as error:
        cells.notebooks_of(trial(EXERCISES.replace(old, new)))
    assert cause in str(error.value)


def test_what_ships_has_no_prose_no_model_answer_and_no_secret_rubric(trial, tmp_path):
    path = f"jbpe/course/lessons/l{trial()}/exercises.py"
    whole = shipped(tmp_path)[path]
    assert b"Because." in whole and b"two() * x" in whole
    assert b"model answer" not in whole and b"Double it" not in whole
    assert b"Because." not in shipped(tmp_path, lambda lesson, name, points: points > 0)[path]


@pytest.fixture(scope="module")
def as_in_a_wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    for name, content in shipped(LESSONS).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return folder / IN_A_WHEEL


def test_what_verdicts_depend_on_is_the_same_in_a_wheel_and_holds_no_prose(as_in_a_wheel):
    for name in lesson_names():
        assert checks_text(as_in_a_wheel, name) == checks_text(LESSONS, name)
    pairs = checks_text(LESSONS, "02_counting_pairs")
    assert "def require_true_run" in pairs and "def count_pairs" in pairs
    assert "[markdown]" not in pairs and "Prediction" not in pairs and "class Traced" not in pairs
    unseen = (LESSONS / "l12_your_own_tokenizer/unseen.txt").read_text("utf-8")
    assert unseen.splitlines()[0] in checks_text(LESSONS, "12_your_own_tokenizer")


def test_the_checkers_cells_need_no_other_cell(as_in_a_wheel):
    lint = ["ruff", "check", "--isolated", "--no-cache", "--select=F811,F821", as_in_a_wheel]
    done = subprocess.run([sys.executable, "-m", *lint], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.parametrize("name", lesson_names())
def test_every_exercise_follows_an_instructors_numbers(name):
    def prose(folder, lesson):
        numbered = (with_numbers(cell, lesson) for cell in read(folder, name).cells)
        return "\n".join(cell["source"] for cell in numbered)

    released = load_lesson(name)
    changes = {
        e.name: {"points": 20.5 + i} | ({"threshold": 0.4321} if e.target else {})
        for i, e in enumerate(released.exercises)
    }
    lesson = Config(changes={name: changes}).lesson(name)
    exercises = prose("exercises", lesson)
    for exercise in lesson.exercises:
        assert exercises.count(f"`{exercise.name}` ({exercise.points} points)\n") == 1
    if limits := {str(e.target.limit) for e in released.exercises if e.target}:
        assert "0.4321" in exercises
        words = (exercises + prose("notebooks", lesson)).translate(str.maketrans("<>=", "   "))
        assert not limits & {word.strip('*,.)"') for word in words.split()}


@pytest.mark.slow
def test_a_run_records_what_each_cell_needs():
    wanted = {
        "from jbpe import plain\nimport numpy": set(),
        "from jbpe.split import split": {"regex"},
        "a = i = split('a b', 'gpt2')": {"regex"},
        "import jbpe.split": {"regex"},
        "def f(): return a": {"regex"},
        "a = 1\nprint(a)": set(),
        "for i in range(3): print(i)": set(),
        "tagged = 1": {"download"},
        "def g(tagged): return tagged": set(),
        "tagged += 1": {"download"},
    }
    notebook = notebook_of(list(map(code, wanted)), kind="lesson")
    notebook["cells"][7]["metadata"]["tags"] = ["needs-download"]
    ran = executed(notebook)["cells"]
    assert dict(zip(wanted, map(needs_of, ran), strict=True)) == wanted
    assert [output["text"] for output in ran[6]["outputs"]] == ["0\n1\n2\n"]
