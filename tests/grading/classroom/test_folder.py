"""Nothing in the output folder is lost."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from jbpe_classroom.grading.classroom.folder import LOCK
from jbpe_classroom.grading.exam import JUDGING
from tests.grading.classroom.made_up import (
    OUT,
    canvas,
    earning,
    gradebook,
    page,
    snapshot,
    uploaded,
)
from tests.grading.handins import lay_out

CLASS = {"u41.ipynb": earning(9), "Cy Müller.ipynb": earning(6)}


@pytest.mark.parametrize("out", ["in", "in/ada"])
def test_results_are_not_written_among_submissions(out, run):
    lay_out(Path("in"), {"ada/hw.ipynb": earning(9)})
    with pytest.raises(ValueError, match="holds submissions"):
        run("grade", "in", "--out", out)


def test_an_input_is_not_replaced(grade):
    lay_out(OUT, {"gradebook.csv": canvas()})
    with pytest.raises(ValueError, match="would replace out.gradebook.csv"):
        grade(CLASS, "--gradebook", OUT / "gradebook.csv")


def test_an_earlier_run_is_copied_whole_to_a_dated_folder(grade):
    grade(CLASS, export=canvas())
    first = snapshot()
    said = grade({"bo.ipynb": earning(3)}, "--update")
    [earlier] = OUT.glob("earlier-20??-??-??-*")
    assert snapshot(earlier) | {Path(LOCK): None} == first | {Path(LOCK): None}
    assert str(earlier) in said and gradebook()["bo"] == "3" and uploaded() is None
    grade(CLASS)
    assert len(list(OUT.glob("earlier-*"))) == 2


def test_the_instructors_own_files_are_kept(grade):
    in_the_way = {"grades.csv": b"mine", "gradebook.csv": b"\xff", "feedback/u41.html": b"<p>Good"}
    others = {"notes.txt": b"x", "feedback/mine.html": b"<p>notes"}
    lay_out(OUT, in_the_way | others)
    grade(CLASS)
    [earlier] = OUT.glob("earlier-*")
    assert {name: (earlier / name).read_bytes() for name in in_the_way} == in_the_way
    assert {name: (OUT / name).read_bytes() for name in others} == others


def test_a_second_run_is_refused_until_the_first_is_gone(grade):
    grade(CLASS)
    holding = (
        "import filelock, sys\nwith filelock.FileLock(sys.argv[1]):\n print(flush=True); input()"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", holding, OUT / LOCK], **pipes) as first:
        first.stdout.readline()
        before = snapshot()
        with pytest.raises(ValueError, match="another run"):
            grade(CLASS)
        first.kill()
    assert snapshot() == before
    grade(CLASS)


@pytest.mark.parametrize("moment", ["run.tqdm", "plan.collect"])
def test_two_runs_never_mix(moment, grade, monkeypatch):
    """The other starts while this one grades, or comes and goes while this one gets ready."""
    module, name = f"jbpe_classroom.grading.classroom.{moment}".rsplit(".", 1)
    original = getattr(sys.modules[module], name)

    def with_another_run(*arguments, **options):
        monkeypatch.setattr(sys.modules[module], name, original)
        grade({"bo.ipynb": earning(3)}, "--update")
        return original(*arguments, **options)

    grade(CLASS)
    monkeypatch.setattr(sys.modules[module], name, with_another_run)
    with pytest.raises(ValueError, match="another run"):
        grade({"di.ipynb": earning(3)}, "--update")
    assert ("bo" in gradebook()) == (name == "collect") and "di" not in gradebook()


@pytest.mark.parametrize("name", ["grades.csv", "gradebook_excel.csv", "upload.csv"])
def test_a_file_that_excel_has_open_holds_up_no_other(name, grade, monkeypatch):
    def as_on_windows(function):
        def refusing(*paths, **options):
            if Path(paths[-1]).resolve() == (OUT / name).resolve():
                raise PermissionError(13, "Access is denied")
            return function(*paths, **options)

        return refusing

    grade(CLASS, export=canvas())
    before = snapshot()
    monkeypatch.setattr("jbpe._support.atomic.put_in_place", as_on_windows(os.replace))
    monkeypatch.setattr(Path, "unlink", as_on_windows(Path.unlink))
    said = grade({"u42.ipynb": earning(3)}, "--update", export=canvas(), status=1)
    assert f"{OUT / name} is NOT up to date (Access is denied)" in said
    for table in OUT.glob("*.csv"):
        assert (table.read_bytes() == before[Path(table.name)]) == (table.name == name)


def test_excel_gets_copies_with_a_byte_order_mark(grade):
    grade(CLASS)
    for name in ("grades", "gradebook"):
        assert page(f"{name}.csv").startswith("student,") and "Müller" in page(f"{name}.csv")
        assert page(f"{name}_excel.csv") == "\ufeff" + page(f"{name}.csv")


def test_code_is_not_parsed_while_another_thread_may_be_judging(grade, monkeypatch):
    monkeypatch.setattr(
        "jbpe_classroom.grading.classroom.run.own_code", lambda *_: f"# {JUDGING.locked()}"
    )
    grade(CLASS)
    assert {path.read_text() for path in OUT.glob("answers/*/*.py")} == {"# True"}
