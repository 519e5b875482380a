"""`--adjust`. Lessons 02 and 03 have 9 and 14 points, and `merge` in 02 has 3 of them."""

import shutil
from pathlib import Path

import pytest

from jbpe_classroom.grading.classroom.folder import RECORD_FOLDER
from tests.grading.classroom.made_up import (
    ADA,
    BO,
    OUT,
    PAIRS,
    WORDS,
    canvas,
    earning,
    gradebook,
    moodle,
    page,
    saved,
    snapshot,
    table,
    uploaded,
)
from tests.grading.handins import read_csv
from tests.released import SAMPLES

CLASS = {"okaforada_41_901_a.ipynb": earning(9), "libo_42_903_a.ipynb": earning(3)}
ROWS = "41,2,,-2,Two days <late>", f"Bo Li,{PAIRS},merge,1.5,Nearly"


@pytest.fixture
def adjust(grade):
    grade(CLASS, export=canvas())

    def adjust(*rows, export=canvas()):  # noqa: B008
        return grade(None, "--update", "--adjust", table(*rows), export=export)

    return adjust


def test_points_replace_or_are_added_and_show_with_their_comment(adjust):
    said = adjust(*ROWS)
    assert uploaded() == {41: 7, 42: 4.5} and f"Li, Bo, {PAIRS}: from 3 to 4.5" in said
    assert gradebook() == {"Li, Bo": "4.5", "Okafor, Ada": "7"}
    rows = read_csv(OUT / "grades.csv")
    for student, total, comment in (("Li, Bo", 4.5, "Nearly"), ("Okafor, Ada", 7, "Two days")):
        assert sum(float(row["points"]) for row in rows if row["student"] == student) == total
        assert comment in page("grades.csv") and comment in gradebook("notes")[student]
        assert comment in page(f"feedback/{student.replace(', ', '_')}.html")
    assert "&lt;late&gt;" in page("feedback/Okafor_Ada.html")
    assert "Two days" not in page("feedback/Li_Bo.html")


def test_they_are_kept_until_a_later_row_replaces_them(adjust, grade):
    adjust(*ROWS)
    before = page("grades.csv")
    assert "0 changed now" in adjust(*ROWS) and page("grades.csv") == before
    late = {"okaforada_41_950_a.ipynb": earning(6), "libo_44_951_a.ipynb": earning(1)}
    export = canvas(ADA, BO, (44, "Li, Bo"))
    assert f"Okafor, Ada, {PAIRS}: from 7 to 4" in grade(late, "--update", export=export)
    assert gradebook() == {"Li, Bo (42)": "4.5", "Li, Bo (44)": "1", "Okafor, Ada": "4"}
    adjust("okaforada,counting_pairs,,-1,Two days <late>", "libo (42),02,merge,remove,")
    assert gradebook() == {"Li, Bo (42)": "3", "Li, Bo (44)": "1", "Okafor, Ada": "5"}
    totals = gradebook()
    grade(CLASS)
    assert gradebook() == totals
    shutil.rmtree(OUT / RECORD_FOLDER)
    grade(CLASS, "--update")
    assert gradebook() == totals


def test_a_total_stays_above_zero_and_moodles_below_its_maximum(grade):
    files = {
        f"{n}_{i}_assignsubmission_file/a.ipynb": earning(p)
        for i, n, p in ((1, "A", 3), (2, "B", 9))
    }
    export = moodle((1, "A", "x"), (2, "B", "x"))
    said = grade(files, "--adjust", table("A,2,,-5,", "Participant 2,2,,+1,"), export=export)
    assert gradebook() == {"A": "0", "B": "10"} and uploaded() == {1: 0, 2: 9}
    assert "B: 10 of 9" in said


def test_each_bad_row_is_named_and_nothing_changes(adjust, grade):
    before = snapshot()
    faults = {
        "Li Boo,2,merge,1,": "no student 'Li Boo'. Did you mean Li, Bo",
        "43,2,merge,1,": "Müller, Cy has no notebook",
        "41,3,merge,1,": f"has no notebook that counts for {WORDS}",
        "41,2,merg,1,": "no exercise 'merg'. Did you mean merge",
        "41,22,merge,1,": "no lesson '22'",
        "41,2,merge,4,": "from 0 to 3",
        "41,2,merge,-1,": "leave the exercise empty",
        "41,2,,-10,": "from -9 to 9",
        "41,2,merge,nan,": "the points are 'nan'",
        "41,2,merge,1,5,decimal comma": "more cells than there are titles",
    }
    with pytest.raises(ValueError) as refused:
        adjust("42,2,merge,1,fine", "", *faults)
    for number, (line, cause) in enumerate(
        zip(str(refused.value).split("\n")[1:], faults.values(), strict=False), 4
    ):
        assert line.startswith(f"marks.csv, row {number}: ") and cause in line
    one, other = table("42,2,merge,1,"), table("41,2,,1,", "libo,2,merge,2,", name="b.csv")
    with pytest.raises(ValueError, match="b.csv, row 3: it disagrees with marks.csv, row 2"):
        grade(CLASS, "--adjust", one, "--adjust", other)
    with pytest.raises(ValueError, match="could be Li, Bo .42. or Li, Bo .44."):
        adjust("Bo Li,2,merge,1,", export=canvas(ADA, BO, (44, "Li, Bo")))
    assert snapshot() == before


@pytest.mark.parametrize(
    "how", [{"encoding": "utf-16", "delimiter": "\t"}, {"encoding": "cp1252", "delimiter": ";"}]
)
def test_any_spreadsheet_may_have_saved_it(how, grade):
    rows = [["Week 1"], [], ["", "Points", "Student", "Exercise", "Lesson", "Comment"]]
    rows += [
        ["", "-1,50", "41.0", "", "2", "'- très tard"],
        ["", "2", "Li, Bo", "Merge", "2", "a\nb"],
    ]
    Path("marks.csv").write_bytes(saved(rows, **how))
    grade(CLASS, "--adjust", "marks.csv")
    assert gradebook() == {"libo": "5", "okaforada": "7.5"}
    assert ">- très tard<" in page("feedback/okaforada.html")


def test_an_adjustment_goes_to_the_week_that_it_names(adjust, grade):
    second = canvas(most="14").replace(b"Lab 1 (77)", b"Lab 2 (78)")
    grade({"libo_42_960_b.ipynb": earning(7, WORDS)}, "--update", "--lesson", 3, export=second)
    adjust("42,3,,1,", export=second)
    assert uploaded() == {42: 8} and gradebook()["Li, Bo"] == "11"


def test_older_folders_take_them(grade):
    shutil.copytree(SAMPLES / "grades", OUT)
    grade(None, "--update", "--adjust", table("alpha,3,,-3,"))
    assert gradebook()["alpha"] == "20"
    grade(None, "--update", "--adjust", table("alpha,2,merge,1,"))
    assert gradebook()["alpha"] == "18"
