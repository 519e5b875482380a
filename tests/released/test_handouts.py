"""What students got from commit 8a4daf4 can be brought up to date.

That commit made `handouts/lesson_2.zip`, which is never edited or made again. It has lesson 2's
files from a `work` folder with its record, from the hand-out for Colab, and from a site.
"""

import json
import zipfile
from pathlib import Path

import nbformat
import pytest

from jbpe.course.config import Config
from jbpe.course.notebooks import parsed, written
from jbpe.handout.refreshing import for_the_page
from jbpe.handout.stamps import stamp_in
from jbpe_classroom.cli import main
from jbpe_classroom.handout import browser
from jbpe_classroom.handout.contents import Contents
from tests.grading.handins import LESSON, answer, lay_out

NAME = f"{LESSON}.ipynb"
with zipfile.ZipFile(Path(__file__).parent / "handouts/lesson_2.zip") as archive:
    FILES = {name: archive.read(name) for name in archive.namelist()}


def answered(name):
    notebook = parsed(FILES[name])
    for cell in notebook["cells"]:
        if cell["source"].startswith("def merge("):
            cell["source"] = answer("merge")
    return written(notebook)


def sources(content):
    return [cell["source"] for cell in parsed(content)["cells"]]


def test_a_work_folder_becomes_todays_with_its_answer(tmp_path):
    name = f"work/exercises/{NAME}"
    lay_out(tmp_path, FILES | {name: answered(name)})
    assert main(["update", str(tmp_path / "work")]) == 0
    assert main(["start", str(tmp_path / "new"), "--no-launch"]) == 0
    for folder, own in ("exercises", [answer("merge")]), ("notebooks", []):
        now, new = (sources((tmp_path / f / folder / NAME).read_bytes()) for f in ("work", "new"))
        assert [source for source in now if source not in new] == own and len(now) == len(new)


@pytest.mark.parametrize("is_touched", [False, True])
def test_a_copy_in_a_browser_is_refreshed(is_touched, tmp_path):
    (tmp_path / "course.toml").write_text(f"[{LESSON}.why_count_again]\npoints = 3")
    contents = Contents([LESSON], Config.read(tmp_path / "course.toml"))
    today = browser._pages(contents)[f"exercises/{NAME}"]
    copy = answered(f"site/{NAME}") if is_touched else FILES[f"site/{NAME}"]
    result = json.loads(for_the_page(json.dumps([json.loads(copy), json.loads(today)])))
    assert result["isTouched"] == is_touched
    assert "why_count_again is now: 3 points (it was: practice)." in result["changes"]
    nbformat.validate(result["notebook"])
    now = sources(json.dumps(result["notebook"]).encode())
    assert [s for s in now if s not in sources(today)] == ([answer("merge")] if is_touched else [])
    assert stamp_in(result["notebook"]) == "why_count_again: 3 points"


def test_a_notebook_for_colab_still_finds_its_wheel_and_starts(tmp_path, capsys, monkeypatch):
    first = sources(FILES[f"colab/{NAME}"])[0]
    old_wheel = "jbpe_course-1.0.0-py3-none-any.whl"
    assert old_wheel in first
    for version in "1.0.0", "2.0.0":
        monkeypatch.setattr(
            "jbpe_classroom.handout.contents.metadata.version", lambda _, v=version: v
        )
        assert main(["handout", "2", "--for", "colab", "--out", str(tmp_path)]) == 0
    new_wheel = old_wheel.replace("1.0.0", "2.0.0")
    assert (tmp_path / old_wheel).read_bytes() == (tmp_path / new_wheel).read_bytes()
    exec(first, {})
    assert capsys.readouterr().out.endswith("Ready.\n")
