"""`--update`. Lessons 02 and 03 have 9 and 14 points."""

import shutil
import time
from pathlib import Path

import pytest

from jbpe_classroom.grading.classroom.folder import RECORD, RECORD_FOLDER
from tests.grading.classroom.conftest import by_their_word
from tests.grading.classroom.made_up import (
    ADA,
    BO,
    OUT,
    PAIRS,
    WORDS,
    blank,
    canvas,
    earning,
    gradebook,
    page,
    snapshot,
    uploaded,
)
from tests.grading.handins import lay_out, read_csv
from tests.released import SAMPLES

CLASS = {
    "okaforada_41_901_a.ipynb": earning(9),
    "okaforada_41_902_b.ipynb": earning(14, WORDS),
    "libo_42_903_a.ipynb": earning(3),
    "libo_42_904_b.ipynb": earning(7, WORDS, "review"),
}
IMPORTED = canvas(most="23", _41="23.00", _42="10.00")
AGAIN = "libo_LATE_42_950_a.ipynb"


@pytest.fixture
def update(grade):
    grade(CLASS, export=canvas(most="23"))
    return lambda files, *options, **more: grade(files, "--update", *options, **more)


def test_only_the_student_and_lesson_graded_now_are_replaced(update):
    lay_out(
        OUT,
        {
            "feedback/Okafor_Ada.html": (
                edited := page("feedback/Okafor_Ada.html") + "Good!"
            ).encode()
        },
    )
    said = update({AGAIN: earning(6), "mullercy_43_951_a.ipynb": earning(2)}, export=IMPORTED)
    assert gradebook() == {"Li, Bo": "13", "Müller, Cy": "2", "Okafor, Ada": "23"}
    assert uploaded() == {42: 13, 43: 2} and f"Li, Bo, {PAIRS}: from 3 to 6" in said
    assert page("feedback/Okafor_Ada.html") == edited
    assert f"{AGAIN} earns 6" in page("feedback/Li_Bo.html")
    assert "b.ipynb earns 7" in page("feedback/Li_Bo.html")
    assert "a.ipynb earns 3" not in page("feedback/Li_Bo.html")
    assert "a.ipynb earns 3" in next(OUT.glob("earlier-*/feedback/Li_Bo.html")).read_text("utf-8")


def test_a_notebook_stays_listed_for_review_until_it_is_graded_again(update):
    said = update({AGAIN: earning(6)})
    assert f"Li, Bo, {WORDS}: It imports <pandas>." in said
    assert f"review {WORDS}: It imports <pandas>." in gradebook("notes")["Li, Bo"]
    assert all("&lt;pandas&gt;" in page(name) for name in ("report.html", "feedback/Li_Bo.html"))
    assert "pandas" not in page("feedback/Okafor_Ada.html")
    said = update({"libo_42_904_b.ipynb": earning(14, WORDS)})
    assert "pandas" not in said + page("report.html") + page("gradebook.csv")


@pytest.mark.parametrize(
    ("name", "content", "status", "cause"),
    [
        (AGAIN, earning(9, says="interrupt"), 130, "the earlier grade stands"),
        (AGAIN, earning(0, says="fail"), 1, "the earlier grade stands"),
        (AGAIN, earning(9)[:500], 0, "Any earlier grade stands"),
        ("libo_42_903_a.ipynb", b"", 0, "Any earlier grade stands"),
        (AGAIN, blank(), 0, "libo_42_903_a.ipynb counts instead"),
        ("libo_42_800_a.ipynb", earning(9), 0, "libo_42_903_a.ipynb counts instead"),
    ],
    ids=["interrupted", "failed", "damaged", "emptied", "blank", "older"],
)
def test_a_grade_gives_way_only_to_a_finished_one(name, content, status, cause, update):
    said = update({name: content}, export=IMPORTED, status=status)
    assert gradebook() == {"Li, Bo": "10", "Okafor, Ada": "23"} and uploaded() == {}
    assert all(cause in text for text in (said, page("grades.csv"), page("feedback/Li_Bo.html")))
    assert "a.ipynb earns 3" in page("feedback/Li_Bo.html")
    update({"libo_42_960_a.ipynb": earning(9)}, export=IMPORTED)
    assert uploaded() == {42: 16} and "INCOMPLETE" not in page("gradebook.csv")


def test_an_older_file_does_not_end_the_wait_for_a_newer_one(update):
    update({AGAIN: earning(9, says="interrupt")}, status=130)
    older = {"libo_42_903_a.ipynb": CLASS["libo_42_903_a.ipynb"]}
    assert "INCOMPLETE" in update(older) and f"waiting: {AGAIN}" in gradebook("notes")["Li, Bo"]


def test_the_folder_holds_the_earlier_grade_at_every_moment(update, monkeypatch):
    seen = []

    def watching(notebooks, *_):
        seen.append((gradebook(), uploaded()))
        yield from ()

    monkeypatch.setattr("jbpe_classroom.grading.classroom.run.grade", watching)
    update({AGAIN: earning(9)}, export=IMPORTED, status=1)
    assert seen == [({"Li, Bo": "10", "Okafor, Ada": "23"}, None)]


def test_a_result_is_saved_while_the_next_notebook_still_runs(grade, monkeypatch):
    seen = []

    def slow_after_one(notebooks, config, seed, sandbox, jobs, while_waiting):
        results = by_their_word(notebooks, config)
        yield next(results)
        deadline = time.monotonic() + 60
        while not any(gradebook().values()) and time.monotonic() < deadline:
            time.sleep(0.05)
            while_waiting()
        seen.append(gradebook())
        yield from results

    monkeypatch.setattr("jbpe_classroom.grading.classroom.run.grade", slow_after_one)
    grade({"ada.ipynb": earning(9), "bo.ipynb": earning(9)})
    assert seen == [{"ada": "9", "bo": ""}]


def test_an_update_finishes_an_interrupted_run(grade):
    grade(CLASS | {"libo_42_904_b.ipynb": earning(7, WORDS, "interrupt")}, status=130)
    assert gradebook() == {"libo": "", "okaforada": ""}
    grade(CLASS, "--update")
    assert gradebook() == {"libo": "10", "okaforada": "23"}
    assert "INCOMPLETE" not in page("grades.csv")


def test_a_regrade_of_one_lesson_is_not_uploaded_as_the_whole_grade(update):
    said = update({AGAIN: earning(9)}, "--lesson", 2, export=IMPORTED)
    assert uploaded() is None and f"last filled with {WORDS}" in said
    update({AGAIN: earning(9)}, export=IMPORTED)
    assert uploaded() == {42: 16}


def test_a_new_week_must_say_what_was_set(grade):
    grade({"u41.ipynb": earning(9)}, export=canvas())
    export = canvas().replace(b"Lab 1 (77)", b"Lab 2 (78)")
    grade({"u41.ipynb": earning(7, WORDS)}, "--update", export=export)
    assert uploaded() is None
    grade({"u41.ipynb": earning(7, WORDS)}, "--update", "--lesson", 3, export=export)
    assert uploaded() == {41: 4.5} and gradebook() == {"Okafor, Ada": "16"}


def test_a_damaged_file_holds_a_total_back_until_it_is_made_good(grade):
    grade({"u41/a.ipynb": b"", "u42/a.ipynb": earning(9)})
    options = "--update", "--lesson", 2, "--lesson", 3
    grade({"u41/b.ipynb": earning(14, WORDS)}, *options, export=canvas(most="23"))
    assert uploaded() == {42: 9}
    grade({"u41/c.ipynb": blank()}, *options, export=canvas(most="23"))
    assert uploaded() == {42: 9}
    grade(None, *options, "--choose", "c.ipynb", export=canvas(most="23"))
    assert uploaded() == {41: 14, 42: 9}


def test_a_namesake_takes_nobodys_page(update):
    update({"libo_44_950_a.ipynb": earning(6)}, export=canvas(ADA, BO, (44, "Li, Bo")))
    assert gradebook() == {"Li, Bo (42)": "10", "Li, Bo (44)": "6", "Okafor, Ada": "23"}
    assert sorted(path.name for path in OUT.glob("feedback/Li*")) == [
        "Li_Bo_42.html",
        "Li_Bo_44.html",
    ]
    assert "earns 7" in page("feedback/Li_Bo_42.html")


@pytest.mark.parametrize(
    "setting",
    [
        f"[{PAIRS}.merge]\npoints = 5",
        f"[{WORDS}.train_and_encode]\nthreshold = 0.5",
        "follow_through = true",
    ],
)
def test_other_points_need_the_whole_class(setting, update):
    Path("new.toml").write_text(setting)
    before = snapshot()
    with pytest.raises(ValueError, match="was graded by other settings"):
        update({AGAIN: earning(9)}, "--config", "new.toml")
    assert snapshot() == before
    update(CLASS, "--config", "new.toml")
    assert "copy of new.toml" in update(CLASS)


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"notes.txt": b""}, "holds no grades.csv"),
        ({"grades.csv": b"mine", "gradebook.csv": b"mine"}, "not written by jbpe"),
        ({RECORD: b'{"version": 1'}, "is damaged"),
        ({RECORD: b'{"version": 3}'}, "reads up to version 2"),
    ],
)
def test_a_folder_that_cannot_be_updated_is_untouched(files, cause, grade):
    before = snapshot(lay_out(OUT, files))
    with pytest.raises(ValueError, match=cause):
        grade(CLASS, "--update")
    assert snapshot() == before


def test_a_lost_record_is_made_again_from_the_tables_and_pages(update):
    shutil.rmtree(OUT / RECORD_FOLDER)
    update({AGAIN: earning(6)}, export=IMPORTED)
    assert uploaded() == {42: 13} and "b.ipynb earns 7" in page("feedback/Li_Bo.html")


def test_a_folder_that_the_release_wrote(grade):
    released = SAMPLES / "grades"
    shutil.copytree(released, OUT)
    export = (SAMPLES / "export.csv").read_bytes().replace(b"b2,A,", b"b2,A,86.96")
    export = export.replace(b"a1,A,", b"a1,A,95.00")
    late = {"beta_42_950_words.ipynb": earning(7, WORDS), "gamma_43_951_hw.ipynb": earning(9)}
    said = grade(late, "--update", export=export)
    assert gradebook() == {"Alpha, A": "23", "Beta, B": "13", "Gamma, C": "9"}
    assert uploaded() == {42: 56.52, 43: 39.13} and "Alpha, A: 95.00, and ours is 100" in said
    assert snapshot(next(OUT.glob("earlier-*"))) == snapshot(released)
    old = (released / "feedback/beta.html").read_text("utf-8").partition("<h2>3. ")[0]
    notes = [line.strip() for line in old.splitlines() if 'class="jbpe-feedback"' in line]
    assert len(notes) == 4 and all(note in page("feedback/Beta_B.html") for note in notes)
    assert "beta_LATE_42_903_hw.ipynb</bdi> · late" in page("feedback/Beta_B.html")
    then, now = ([r | {"student": ""} for r in read_csv(f / "grades.csv")] for f in (released, OUT))
    assert now[:14] == then[:14] and "no early stop”" in page("report.html")
