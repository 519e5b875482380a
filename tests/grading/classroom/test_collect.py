"""From what instructors have to submissions. No kernel runs here."""

import io
import json
import os
import re
import zipfile
from contextlib import ExitStack

import pytest

from jbpe.course.config import Config
from jbpe_classroom.grading.classroom import files
from jbpe_classroom.grading.classroom.collect import collect
from jbpe_classroom.grading.classroom.folder import page_names
from jbpe_classroom.grading.classroom.students import Student
from jbpe_classroom.grading.notebook.cells import read_cells
from tests.grading.handins import (
    BLANK,
    SOLUTION,
    cells_of,
    code,
    lay_out,
    notebook,
    read_csv,
    source_of,
    zipped,
)

OWN_ANSWERS = SOLUTION.replace(b"### BEGIN SOLUTION", b"")


def collected(path, **options):
    with ExitStack() as stack:
        return collect(path, Config(), stack, path.parent / "out", **options)[0]


def test_the_latest_resubmission_with_answers_counts(tmp_path):
    canvas = {"li_4_99_b.ipynb": SOLUTION, "li_4_100_a.ipynb": SOLUTION, "li_4_101_c.ipynb": BLANK}
    folder = lay_out(tmp_path / "in", canvas | {"bo/a.ipynb": SOLUTION, "bo/b.ipynb": SOLUTION})
    os.utime(folder / "bo" / "b.ipynb", (10**9, 10**9))
    found = collected(folder)
    assert [s.path for s in found if s.counts] == ["bo/a.ipynb", "li_4_100_a.ipynb"]
    assert [s.status for s in found if not s.counts] == ["superseded"] * 3


@pytest.mark.slow
def test_the_solution_that_comes_with_the_project_displaces_nothing(run, tmp_path):
    project = {"ada/work/exercises/hw.ipynb": BLANK, "ada/solutions/hw.ipynb": SOLUTION}
    own_folder = {"bo/exercises/hw.ipynb": BLANK, "bo/solutions/hw.ipynb": OWN_ANSWERS}
    folder = lay_out(tmp_path / "in", project | own_folder | {"cy/solutions/hw.ipynb": SOLUTION})
    assert [s.path for s in collected(folder) if s.counts] == [
        "ada/work/exercises/hw.ipynb",
        "bo/solutions/hw.ipynb",
        "cy/solutions/hw.ipynb",
    ]
    run("grade", "in", "--out", "out")
    assert [(r["total"], r["notes"]) for r in read_csv(tmp_path / "out" / "gradebook.csv")] == [
        ("0", "superseded: ada/solutions/hw.ipynb"),
        ("9", "superseded: bo/exercises/hw.ipynb"),
        ("9", "solution markers"),
    ]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"[1]", "does not hold"),
        (b'{"cells": [7]}', "does not hold"),
        (b"[" * 10**5, "nested too deeply"),
        (b"%PDF-1.7", "PDF"),
        (b"<!doctype html>", "web page"),
        (b'{"cells": [\n<<<<<<< HEAD\n', "conflict markers"),
        (notebook([code("x" * 10**6)]), "characters of code"),
        (notebook([code("def train(model):\n    model.fit()")]), "neither the text nor"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_graded_has_a_cause(content, cause, tmp_path):
    [found] = collected(lay_out(tmp_path / "in", {"ada.ipynb": content}))
    assert not found.counts and cause in found.detail


def test_other_editors_save_the_same_cells():
    cells = cells_of("solutions")
    bare = [{"cell_type": c["cell_type"], "source": source_of(c)} for c in cells]
    windows = [c | {"source": c["source"].replace("\n", "\r\n")} for c in bare]
    colab = {"colab": {"provenance": []}, "kernelspec": {"name": "conda-env-py"}}
    old = [{"cell_type": c["cell_type"], "input": c["source"]} for c in bare]
    for saved in (
        json.dumps({"cells": bare}).encode(),
        b"\xef\xbb\xbf" + notebook(windows),
        SOLUTION.decode().encode("utf-16"),
        notebook([c | {"metadata": {"id": "x"}} for c in cells], metadata=colab, nbformat_minor=0),
        json.dumps({"nbformat": 3, "worksheets": [{"cells": old}]}).encode(),
    ):
        assert read_cells(saved) == read_cells(SOLUTION)


@pytest.mark.parametrize("name", ["../x.ipynb", "/x.ipynb", "a/../../x", "..\\x", "C:\\x.ipynb"])
def test_a_zip_with_a_path_that_escapes_is_refused(name, tmp_path):
    with pytest.raises(ValueError, match="leads out of the zip"):
        collected(zipped(tmp_path / "in.zip", {"ada.ipynb": SOLUTION, name: SOLUTION}))


@pytest.mark.parametrize("limit", ["LARGEST_UNPACKED", "MOST_ENTRIES"])
def test_a_zip_past_a_limit_is_refused_unread(limit, tmp_path, monkeypatch):
    path = zipped(tmp_path / "in.zip", {"ada.ipynb": SOLUTION, "bo.ipynb": SOLUTION})
    monkeypatch.setattr(files, limit, 1)
    monkeypatch.delattr(zipfile.ZipFile, "open")
    with pytest.raises(ValueError, match="the limit is"):
        collected(path)


def test_one_bad_member_costs_nobody_else(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "LARGEST_NOTEBOOK", 2 * len(SOLUTION))
    escaping = zipped(io.BytesIO(), {"../x.ipynb": SOLUTION}).getvalue()
    members = {"ada.ipynb": SOLUTION, "big.ipynb": SOLUTION * 3, "cy.zip": escaping, "di/": b""}
    found = collected(zipped(tmp_path / "in.zip", members))
    assert [s.status for s in found] == ["pending", "unreadable", "unreadable", "empty"]


def test_two_files_of_one_name_are_both_listed(tmp_path):
    twins = {"Zo\u00eb.ipynb": SOLUTION, "Zoe\u0308.ipynb": BLANK}
    found = collected(zipped(tmp_path / "in.zip", twins))
    assert [s.status for s in found] == ["pending", "superseded"]


def test_zips_inside_a_zip_share_its_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "LARGEST_INNER_ZIP", len(SOLUTION))
    one = zipped(io.BytesIO(), {"hw.ipynb": b" " * len(SOLUTION)}).getvalue()
    three = zipped(io.BytesIO(), {f"{n}.zip": one for n in range(3)}).getvalue()
    [found] = collected(lay_out(tmp_path / "in", {"ada.zip": three}))
    assert found.status == "unreadable" and "more than the limit" in found.detail


def test_a_link_to_another_students_work_is_not_followed(tmp_path):
    folder = lay_out(tmp_path / "in", {"ada.ipynb": SOLUTION})
    try:
        (folder / "bo.ipynb").symlink_to(folder / "ada.ipynb")
    except OSError:
        pytest.skip("this system makes no links")
    assert [s.status for s in collected(folder)] == ["pending", "unreadable"]


def test_other_lessons_can_be_left_out(tmp_path):
    [found] = collected(lay_out(tmp_path / "in", {"ada.ipynb": SOLUTION}), lessons=["04_bytes"])
    assert found.status == "skipped"


def test_page_names_are_safe_and_distinct():
    names = page_names([Student(name) for name in ("Ada", "ada", "../..", "NUL", "a/b", "a b")])
    assert len({name.casefold() for name in names.values()}) == 6
    assert all(re.fullmatch(r"feedback/(?!NUL\.)[\w-]+\.html", name) for name in names.values())


def test_a_page_name_fits_the_systems_encoding(monkeypatch):
    monkeypatch.setattr("sys.getfilesystemencoding", lambda: "ascii")
    assert list(page_names([Student("Müller")]).values()) == ["feedback/M_ller.html"]


def test_a_damaged_notebook_is_not_lost_among_other_files(run, tmp_path):
    others = {f"ada/{number}.py": b"" for number in range(30)}
    lay_out(tmp_path / "in", others | {"ada/hw.ipynb": BLANK, "zoe/hw.ipynb": BLANK[:90]})
    assert "Not graded (31):\n  zoe/hw.ipynb" in run("grade", "in", "--out", "out")


def test_a_name_stays_text_in_the_pages(run, tmp_path):
    zipped(tmp_path / "in.zip", {"<img src=x>/<i>.ipynb": BLANK, "bo/<u>.pdf": b""})
    run("grade", "in.zip", "--out", "out")
    for page in (tmp_path / "out").rglob("*.html"):
        assert not any(tag in page.read_text(encoding="utf-8") for tag in ("<img", "<i>", "<u>"))
    assert "&lt;img src=x&gt;" in (tmp_path / "out" / "report.html").read_text(encoding="utf-8")
