"""Two weeks and a regrade, with real kernels. Each number was worked out beforehand.

Lesson 02 has 11 points here, 3 of them for `merge_repeatedly`. Lesson 03 has 14, 1 for `decode`.
"""

from pathlib import Path

import pytest

from tests.grading.classroom.made_up import (
    ADA,
    BO,
    CY,
    PAIRS,
    WORDS,
    blank,
    canvas,
    moodle,
    uploaded,
)
from tests.grading.handins import cells_of, code, lay_out, notebook, source_of, zipped

COURSE = f"[{PAIRS}.merge]\npoints = 5\n".encode()
OPTIONS = "--out", "out", "--config", "course.toml", "--gradebook", "export.csv"


def answers(lesson, wrong=""):
    start = f"def {wrong}("
    cells = cells_of("solutions", lesson)
    return notebook([code(f"{start}*_): return 0") if start in source_of(c) else c for c in cells])


def week(run, files, export, *options):
    lay_out(Path(), {"course.toml": COURSE, "export.csv": export})
    run("grade", zipped("download.zip", files), *OPTIONS, *options)
    return uploaded()


@pytest.mark.slow
def test_a_canvas_class(run):
    people = (1, "Admin, An"), ADA, BO, CY, (44, "Diaz, Di")
    first = {
        "team_1_41_901_hw.ipynb": answers(PAIRS, wrong="merge_repeatedly"),
        "libo_LATE_42_902_2026_hw.ipynb": blank(),
        "müllercy_43_903_hw.ipynb": blank(),
        "diazdi_44_link.html": b"<html>",
    }
    assert week(run, first, canvas(*people, most="50", _43="EX")) == {41: 36.36, 42: 0}
    again = {"team_1_41_950_hw.ipynb": answers(PAIRS), "libo_LATE_42_951_hw.ipynb": b""}
    export = canvas(*people, most="50", _41="36.36", _42="5.00", _43="EX")
    assert week(run, again, export, "--update") == {41: 50}
    second = {"okaforada_41_970_hw.ipynb": answers(WORDS, wrong="decode")}
    export = canvas(*people, most="10").replace(b"Lab 1 (77)", b"Lab 2 (78)")
    assert week(run, second, export, "--update", "--lesson", 3) == {41: 9.29}


@pytest.mark.slow
def test_a_moodle_class_with_groups(run):
    def worksheet(first):
        rows = enumerate([("Ada", "Team Red"), ("Bo", "Team Red"), ("Cy", "Team Blue")], first)
        return moodle(*((n, *row) for n, row in rows), titles=("Full name", "Group"), most="100")

    red = "Team Red_3_assignsubmission_file/hw.ipynb"
    assert week(run, {red: blank()}, worksheet(1)) == {1: 0, 2: 0}
    assert week(run, {red: answers(WORDS)}, worksheet(4), "--update", "--lesson", 3) == {
        4: 100,
        5: 100,
    }
    export = worksheet(1).replace(b"Ada,Team Red,", b"Ada,Team Red,0.00")
    export = export.replace(b"Bo,Team Red,", b"Bo,Team Red,10.00")
    again = {red: answers(PAIRS, wrong="merge_repeatedly")}
    assert week(run, again, export, "--update") == {1: 72.73}
