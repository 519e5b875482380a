"""`jbpe start` and `jbpe update`, on a folder of today's and on one of the first release's."""

import json
import shutil

import nbformat
import pytest

from jbpe._support.paths import MATERIAL
from jbpe.course import config
from jbpe.course.notebooks import code, digest, markdown, parsed, with_cells, written
from jbpe.handout.carrying import BETWEEN_CODE, carried
from jbpe.handout.refreshing import terms
from jbpe_classroom.cli import main
from jbpe_classroom.handout import shipping, workspace
from tests.course.needs import code_cells, read
from tests.grading.handins import LESSON, answer, lay_out
from tests.released import FILES, RELEASES, SAMPLES

EXERCISES = f"exercises/{LESSON}.ipynb"


@pytest.fixture
def course(tmp_path, monkeypatch):
    """The instructor's copy of lesson 2, which a test may change, with the student beside it."""
    folder = tmp_path / "course"
    names = EXERCISES, f"notebooks/{LESSON}.ipynb", "data/names.txt"
    lay_out(folder, {name: (MATERIAL / name).read_bytes() for name in names})
    for module in (config, shipping, workspace):
        monkeypatch.setattr(module, "MATERIAL", folder)
    monkeypatch.chdir(folder)
    return folder


@pytest.fixture
def said(capsys):
    def run(*arguments, status=0):
        options = ["--no-launch"] if arguments[0] == "start" else []
        assert main([*arguments, *options]) == status
        return "".join(capsys.readouterr())

    return run


def sources(path):
    return [cell["source"] for cell in parsed(path.read_bytes())["cells"]]


def edit(path, change):
    notebook = parsed(path.read_bytes())
    path.write_bytes(written(notebook | {"cells": change(notebook["cells"])}))


def test_start_lays_out_the_course_and_never_overwrites(tmp_path):
    folder = tmp_path / "mon cours é"
    assert main(["start", str(folder), "--no-launch"]) == 0
    assert sorted(path.name for path in folder.iterdir()) == ["data", "exercises", "notebooks"]
    mine, lost = sorted((folder / "exercises").iterdir())[:2]
    mine.write_bytes(b"my work")
    lost.unlink()
    assert main(["start", str(folder), "--no-launch"]) == 0
    assert mine.read_bytes() == b"my work"
    assert lost.read_bytes() == (MATERIAL / "exercises" / lost.name).read_bytes()
    for path in (folder / "notebooks").iterdir():
        copy, ours = nbformat.read(path, as_version=4), read("notebooks", path.stem)
        assert [cell.source for cell in copy.cells] == [cell.source for cell in ours.cells]
        assert not any(cell.outputs or cell.execution_count for cell in code_cells(copy))


@pytest.mark.parametrize(("place", "cause"), [(".", "own files"), ("LICENSE", "is a file")])
def test_start_refuses_a_wrong_place(place, cause, capsys):
    assert main(["start", str(MATERIAL / place), "--no-launch"]) == 1
    assert cause in capsys.readouterr().err


@pytest.mark.parametrize("release", RELEASES, ids=lambda release: release.commit)
def test_a_folder_of_a_release_becomes_todays(release, tmp_path, said):
    files = {
        n: data for n, data in release.files.items() if n.startswith(("notebooks", "exercises"))
    }
    work = lay_out(tmp_path, files)
    assert "Out of date: exercises/" in said("start", str(work))
    said("update", str(work))
    for name in files:
        assert sources(work / name) == sources(MATERIAL / name), name
        nbformat.validate(json.loads((work / name).read_bytes()))
    assert "Out of date" not in said("start", str(work))


def test_answers_to_the_first_release_are_carried_in_their_order(course, said):
    old = parsed((SAMPLES / "filled_in.ipynb").read_bytes())
    note, helper = markdown("My notes"), code("def helper(): pass")
    old["cells"][3:3] = [note | {"id": "mine"}, helper | {"id": "mine too"}]
    blank = sources(course / EXERCISES) + [c["source"] for c in parsed(FILES[EXERCISES])["cells"]]
    theirs = [cell["source"] for cell in old["cells"] if cell["source"] not in blank]
    work = lay_out(course / "work", {EXERCISES: written(old)})
    assert f"Updated {EXERCISES}, with {len(theirs)} of your cells" in said("update")
    now = sources(work / EXERCISES)
    assert [source for source in now if source not in sources(course / EXERCISES)] == theirs
    assert now[now.index("My notes") - 1].startswith("## 1. `count_pairs`")
    assert 'check("laugh_tokens")' in now and "NotImplementedError\n" not in "\n".join(now)
    (kept,) = work.glob(f"earlier/*/{EXERCISES}")
    assert kept.read_bytes() == written(old)
    assert said("update") == "Everything is up to date.\n"


def test_an_instructors_changes_arrive_and_are_withdrawn(course, said, monkeypatch):
    said("start")
    work, solved = course / "work", answer("merge")
    edit(
        work / EXERCISES,
        lambda cells: [c | {"source": solved} if "def merge(" in c["source"] else c for c in cells],
    )
    assert "Out of date" not in said("start")
    for name in ("course.toml", "triples.py"):
        shutil.copy(SAMPLES / name, course / "exercises")
    assert f"Out of date: {EXERCISES}." in said("start")
    monkeypatch.chdir(work / "exercises")  # As in JupyterLab's terminal.
    said("update")
    now = sources(work / EXERCISES)
    assert solved in now and 'check("count_triples")' in now
    assert now[now.index(solved) - 1].startswith("## 3. `merge` (5 points)")

    for name in ("course.toml", "triples.py"):
        (course / "exercises" / name).unlink()
    assert "Withdrew exercises/course.toml" in said("update")
    assert len(sources(work / EXERCISES)) == len(sources(course / EXERCISES))
    assert len(list((work / "earlier").iterdir())) == 2


def test_what_a_student_deletes_or_edits_is_not_out_of_date_but_new_text_is(course, said):
    said("start")
    edit(course / "work" / EXERCISES, lambda cells: cells[:-1])
    (course / "work/data/names.txt").write_text("mine")
    assert "Out of date" not in said("start")
    edit(course / EXERCISES, lambda cells: [*cells, markdown("A correction")])
    assert f"Out of date: {EXERCISES}." in said("start")


def test_a_damaged_notebook_is_left_and_the_rest_is_updated(course, said):
    lesson = f"notebooks/{LESSON}.ipynb"
    work = lay_out(course / "work", {EXERCISES: b'{"cells": [', lesson: FILES[lesson]})
    assert "was left as it is: it is damaged" in said("update", status=1)
    assert (work / EXERCISES).read_bytes() == b'{"cells": ['
    assert sources(work / lesson) == sources(course / lesson)


def test_update_needs_a_copy(course, said):
    assert "no copy of the course" in said("update", status=1)


NEW = ["# new", "a = ...", 'check("a")', "b = ...", 'check("b")', 'guess("g", ...)  # new']


@pytest.mark.parametrize(
    ("before", "after"),
    [
        # One cell with both answers gets no blank after it.
        (["a = 1\nb = 2"], ["# new", "a = 1\nb = 2", *NEW[2::2], NEW[5]]),
        # An answer below its untouched blank, and a second check.
        ([*NEW[:2], "a = 1", NEW[2], NEW[2]], [*NEW[:2], "a = 1", NEW[2], *NEW[2:]]),
        ([*NEW[:5], 'guess("g", 3)  # old'], [*NEW[:5], 'guess("g", 3)  # old']),
        (["# old", "mine", *NEW[1:]], ["# new", "mine", *NEW[1:]]),
    ],
)
def test_cells_that_have_lost_their_ids(before, after):
    copy, new = {"cells": list(map(code, before))}, with_cells({}, map(code, NEW))
    result = carried(copy, new, [digest("# old")]).notebook
    assert [cell["source"] for cell in result["cells"]] == after
    twice = carried(parsed(written(result)), new).notebook
    assert [cell["source"] for cell in twice["cells"]] == after


def test_without_jax_its_lessons_say_so_and_the_others_are_as_ever(tmp_path, said, monkeypatch):
    monkeypatch.setattr(workspace, "find_spec", lambda name: None)
    said("start", str(tmp_path))
    assert sources(tmp_path / EXERCISES) == sources(MATERIAL / EXERCISES)
    for folder in ("notebooks", "exercises"):
        note = sources(tmp_path / folder / "05_arrays.ipynb")[1]
        assert "needs JAX, which this computer does not have" in note and "Colab" in note
    assert "cannot be checked without JAX" in said(
        "check", str(tmp_path / "exercises/05_arrays.ipynb"), status=1
    )
    monkeypatch.undo()
    said("update", str(tmp_path))
    for name in ("notebooks/05_arrays.ipynb", "exercises/05_arrays.ipynb"):
        assert sources(tmp_path / name) == sources(MATERIAL / name)


def refreshed_cells(old, edits, new):
    """The sources after a student edits `old`, by index, and it is carried into `new`."""
    copy = with_cells({}, map(code, old))
    cells = [c | {"source": edits.get(at, c["source"])} for at, c in enumerate(copy["cells"])]
    record = [digest(cell["source"]) for cell in copy["cells"]]
    result = carried({"cells": cells}, with_cells({}, map(code, new)), record).notebook
    return parsed(written(result))


def test_an_edited_cell_is_labelled_and_runs_after_its_new_version():
    def texts(notebook):
        return [cell["source"] for cell in notebook["cells"]]

    first = refreshed_cells(
        ["top", "n = 1", "end"], {1: "n = mine()"}, ["top", "# 2", "n = 2", "end"]
    )
    assert texts(first) == ["top", "# 2", "n = 2", BETWEEN_CODE, "n = mine()", "end"]
    for new in "n = 2", "n = 3":
        again = carried(first, with_cells({}, map(code, ["top", "# 2", new, "end"]))).notebook
        assert texts(again) == ["top", "# 2", new, BETWEEN_CODE, "n = mine()", "end"]


@pytest.mark.parametrize(
    "own",
    ["x, a = 0, 1", "if True:\n    a = 1", "# Try it\na = 1", "from operator import add as a"],
)
def test_no_new_blank_overrides_an_answer(own):
    result = refreshed_cells(["top", "end"], {0: own}, ["top", "end", "a = ...", 'check("a")'])
    names = {"top": 0, "end": 0, "check": str}
    for cell in result["cells"]:
        exec(cell["source"], names)
    assert names["a"] is not ...


def test_what_has_points_does_not_stand_under_practice(course, said):
    said("start")
    assert any(source.startswith("## Practice") for source in sources(course / "work" / EXERCISES))
    (course / "exercises/course.toml").write_text(f"[{LESSON}.why_count_again]\npoints = 3")
    assert "why_count_again is now: 3 points (it was: practice)." in said("update")
    assert "## Practice" not in "".join(sources(course / "work" / EXERCISES))


def test_a_copy_without_metadata_gives_the_same_terms():
    notebooks = [parsed(path.read_bytes()) for path in MATERIAL.glob("exercises/*.ipynb")]
    for notebook in notebooks:
        bare = {"cells": [cell | {"metadata": {}} for cell in notebook["cells"]]}
        assert terms(bare) == terms(notebook) != {}
    assert any("threshold" in said for notebook in notebooks for said in terms(notebook).values())


def test_a_notebook_in_format_3_is_left(course, said):
    old = b'{"worksheets": [{"cells": [{"cell_type": "code", "input": "x = 1"}]}]}'
    work = lay_out(course / "work", {EXERCISES: old})
    assert "old format 3" in said("update", status=1)
    assert (work / EXERCISES).read_bytes() == old
