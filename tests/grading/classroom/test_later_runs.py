"""What a later run must not do to the grades. Lesson 02 has 9 points, 3 of them for `merge`."""

import json
import re
import shutil
import zipfile
from pathlib import Path

import pytest

from jbpe_classroom.grading.classroom import settings
from jbpe_classroom.grading.classroom.folder import RECORD, RECORD_FOLDER
from tests.course.needs import prepare
from tests.grading.classroom.conftest import by_their_word
from tests.grading.classroom.made_up import (
    OUT,
    PAIRS,
    WHY,
    WORDS,
    blank,
    canvas,
    dated,
    earning,
    gradebook,
    moodle,
    page,
    snapshot,
    table,
    uploaded,
)
from tests.released import SAMPLES, SECOND

ADA, BO, LATE = "okaforada_41_901_hw.ipynb", "libo_42_902_hw.ipynb", "libo_LATE_42_950_hw.ipynb"
CLASS = {ADA: earning(9), BO: earning(3)}
WITH_DIGEST = "student,lesson,exercise,points,comment,digest"


def config(text):
    Path("course.toml").write_text(text)
    return "--config", "course.toml"


def refused(grade, cause, *arguments, **more):
    before = snapshot()
    with pytest.raises(ValueError, match=cause) as error:
        grade(*arguments, **more)
    assert snapshot() == before
    return str(error.value)


@pytest.fixture
def graded(grade, monkeypatch):
    """The path, seed and helper files of each notebook that reaches the grader."""
    seen = []

    def watching(notebooks, config, seed, *_):
        notebooks = list(notebooks)
        seen.extend((s.path, seed, files) for s, _, _, files in notebooks)
        yield from by_their_word(notebooks, config)

    monkeypatch.setattr("jbpe_classroom.grading.classroom.run.grade", watching)
    return seen


def test_the_folder_keeps_its_lessons_and_settings(grade):
    options = config(f"lessons = [2, 3]\n[{PAIRS}.merge]\npoints = 5")
    files, export = {ADA: earning(11), BO: earning(3)}, canvas(most="11")
    grade(files, *options, "--lesson", 2, export=export)
    for path, *more in (
        (None, "--update", *options),
        (files, "--update"),
        (files, *options),
        (files,),
    ):
        grade(path, *more, export=export)
        assert uploaded() == {41: 11, 42: 3}
    Path("course.toml").unlink()
    grade({LATE: earning(10), "libo_42_951_b.ipynb": earning(7, WORDS)}, "--update", export=export)
    assert uploaded() == {41: 11, 42: 10}


def test_a_terms_longer_list_of_lessons_leaves_an_earlier_week_alone(grade):
    grade(CLASS, *config("lessons = [2]"))
    grade(CLASS, "--update", *config("lessons = [2, 3]"), export=canvas())
    assert uploaded() == {41: 9, 42: 3}


@pytest.mark.parametrize("lesson", ["07_the_parallel_merge", "10_gpt2", "12_your_own_tokenizer"])
def test_late_work_is_refused_where_an_old_release_passed_wrong_approaches(
    lesson, grade, monkeypatch
):
    prepare(lesson)
    with monkeypatch.context() as patch:
        patch.setattr(settings, "checks_of", lambda lesson: "")  # 1.0.0 kept no digest.
        grade({ADA: earning(3, lesson)})
    refused(grade, "whose checks differ", {LATE: earning(3, lesson)}, "--update")


def test_other_lessons_need_the_whole_class(grade):
    files = CLASS | {"libo_42_903_b.ipynb": earning(7, WORDS)}
    both = "--update", "--lesson", 2, "--lesson", 3
    grade(files, "--lesson", 2)
    refused(grade, "whole class", {LATE: earning(9)}, *both)
    refused(grade, "libo_42_903_b.ipynb, which was skipped", CLASS, *both)
    grade(files, *both, export=canvas(most="23"))
    assert uploaded() == {41: 9, 42: 10}
    grade(files, "--lesson", 2, export=canvas())
    assert uploaded() == {41: 9, 42: 3} and gradebook() == {"Li, Bo": "3", "Okafor, Ada": "9"}


def test_another_weeks_files_or_column_get_no_upload(grade):
    grade(CLASS, export=canvas())
    other = canvas().replace(b"Lab 1 (77)", b"Lab 2 (78)")
    refused(grade, 'went to "Lab 1 .77."', None, "--update", export=other)
    said = grade({ADA: earning(14, WORDS), BO: earning(7, WORDS)}, export=canvas())
    assert uploaded() is None and f"no notebook is for {PAIRS}" in said


@pytest.mark.parametrize("sign", ["stamp", "heading"])
def test_notebooks_built_with_settings_need_them(sign, grade):
    notebook = json.loads(earning(9))
    if sign == "stamp":
        notebook["metadata"]["jbpe_settings"] = "merge: 5 points"
    content = json.dumps(notebook)
    if sign == "heading":
        content = content.replace("`merge` (3 points)", "`merge` (5 points)")
    files = {ADA: content.encode(), BO: earning(3)}
    assert "merge: 5 points" in grade(files, export=canvas()) and uploaded() is None
    grade(None, "--update", export=canvas())
    assert uploaded() is None
    said = grade(files, *config(f"[{PAIRS}.merge]\npoints = 5"), export=canvas(most="11"))
    assert uploaded() == {41: 9, 42: 3} and "WARNING" not in said


@pytest.mark.parametrize("name", ["Bo_2_assignsubmission_file/hw.ipynb", "Bo/hw.ipynb"])
def test_older_work_never_replaces_newer(name, grade):
    export = moodle((2, "Bo", "x"))
    grade(download := dated({name: earning(3)}, 1))
    grade(dated({name: earning(8)}, 5), "--update")
    for path, *options in (download, "--update"), (download,), (dated({name: earning(1)}, 3),):
        grade(path, *options, export=export)
        assert uploaded() == {2: 8}
    said = grade(dated({name: earning(3)}, 9), export=export)
    assert uploaded() == {2: 8}
    grade(None, "--update", "--choose", re.search(r"--choose (file-\w+)", said)[1], export=export)
    assert uploaded() == {2: 3}


def test_one_late_file_needs_update(grade):
    grade(CLASS)
    refused(grade, "such as okaforada. Add --update", {LATE: earning(9)})
    grade({"mullercy_43_951_hw.ipynb": earning(6)}, "--update")
    grade(CLASS)
    assert gradebook() == {"libo": "3", "mullercy": "6", "okaforada": "9"}


@pytest.mark.parametrize("is_first", [True, False])
def test_a_mailed_file_is_the_same_students_and_their_total_waits(is_first, grade):
    runs = [CLASS, {"Bo Li.ipynb": earning(8), "Ada Okafor.ipynb": earning(9)}]
    first, second = reversed(runs) if is_first else runs
    grade(first)
    said = grade(second, "--update", export=canvas())
    assert gradebook() == {"Li, Bo": "", "Okafor, Ada": "9"} and uploaded() == {41: 9}
    for text in said, page("report.html"):
        assert all(word in text for word in ("--choose", BO, "Bo Li.ipynb"))
    grade(None, "--update", "--choose", "Bo Li.ipynb")
    grade(CLASS, "--update", export=canvas())
    assert uploaded() == {41: 9, 42: 8} and "Okafor, Ada" in page("feedback/Okafor_Ada.html")
    grade({LATE: earning(5)}, "--update", export=canvas())
    assert uploaded() == {41: 9}
    for name, grades in ("Bo Li.ipynb", {}), (LATE, {42: 5}), ("Bo Li.ipynb", {42: 5}):
        grade(None, "--update", "--choose", name, export=canvas())
        assert uploaded() == {41: 9} | grades


@pytest.mark.parametrize(("who", "lesson"), [("Bo", PAIRS), ("Ada", WORDS)])
def test_a_name_that_has_chosen_once_is_not_passed_over_for_other_work(who, lesson, grade):
    files = {"Ada/best.ipynb": earning(9), "Ada/last.ipynb": earning(2), "Bo/a.ipynb": blank()}
    grade(dated(files, 1), "--lesson", 2, "--lesson", 3, "--choose", "best.ipynb")
    late = {f"{who}/best.ipynb": earning(8, lesson), f"{who}/last.ipynb": earning(1, lesson)}
    grade(dated(late, 2), "--update")
    message = refused(grade, "could be", None, "--update", "--choose", "best.ipynb")
    _, label = re.findall(r"file-\w+", message)
    grade(None, "--update", "--choose", label)
    assert gradebook(PAIRS)["Ada"] == "9" and gradebook(lesson)[who] == "8"


def test_a_groups_total_waits_for_a_mailed_file_too(grade):
    groups = table("Red,41", "Red,42", name="groups.csv", header="group,student")
    grade({ADA: earning(9), "Bo Li.ipynb": earning(8)}, "--groups", groups, export=canvas())
    assert uploaded() == {}
    grade(None, "--update", "--choose", "Bo Li.ipynb", export=canvas())
    assert uploaded() == {41: 8, 42: 8}


def test_unchanged_work_is_graded_once_and_all_with_one_seed(grade, graded):
    doubtful = {"mullercy_43_903_hw.ipynb": earning(6, says="review")}
    grade(CLASS | doubtful)
    saved_again = earning(3).replace(b'"execution_count": null', b'"execution_count": 7')
    grade(CLASS | doubtful | {LATE: saved_again})
    grade({"okaforada_41_960_hw.ipynb": earning(8)}, "--update")
    assert [path for path, _, _ in graded[3:]] == [*doubtful, "okaforada_41_960_hw.ipynb"]
    assert len({seed for _, seed, _ in graded}) == 1 and gradebook()["libo"] == "3"


def test_a_helper_file_is_part_of_the_work(grade, graded):
    grade(
        {ADA: earning(9), "okaforada_41_902_helper.py": b"N = 1", "libo_42_903_hw.ipynb": blank()}
    )
    grade(
        {"okaforada_41_950_hw-1.ipynb": earning(9), "okaforada_41_951_helper-1.py": b"N = 2"},
        "--update",
    )
    assert [files.get("helper.py") for _, _, files in graded] == [None, b"N = 1", b"N = 2"]


@pytest.mark.parametrize("change", ["file", "seed", "checks"])
def test_other_rules_take_effect_for_the_whole_class_or_not_at_all(
    change, grade, graded, monkeypatch
):
    source = Path(shutil.copy(SAMPLES / "triples.py", "."))
    options = config(f'[{PAIRS}.count_triples]\nfile = "triples.py"\nprivate = true')
    grade(CLASS, *options, "--seed", 1)
    grade({"mullercy_43_951_hw.ipynb": earning(6)}, "--update")
    if change == "file":
        source.write_text(source.read_text().replace("range(3, 25)", "range(3, 30)"))
    elif change == "seed":
        options = "--seed", 2
    else:
        monkeypatch.setattr(settings, "checks_of", lambda lesson: "another")
        grade(None, "--update", "--adjust", table("41,2,,-1,Late"))
    refused(grade, "whole class", {LATE: earning(9)}, "--update", *options)
    graded.clear()
    grade(CLASS, *options)
    assert len(graded) == 3 and gradebook()["mullercy"] == "6"
    grade({LATE: earning(9)}, "--update")
    assert gradebook()["libo"] == "9"


def test_a_regrade_that_is_cut_short_uploads_no_mixture(grade, monkeypatch):
    grade(CLASS, "--seed", 1)

    def one_only(notebooks, config, *_):
        yield next(by_their_word(notebooks, config))
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr("jbpe_classroom.grading.classroom.run.grade", one_only)
        grade(CLASS, "--seed", 2, export=canvas(), status=130)
    assert uploaded() == {42: 3}
    grade(CLASS, export=canvas())
    assert uploaded() == {41: 9, 42: 3}


def test_a_mark_counts_only_for_its_answer(grade):
    marks = table("42,2,merge,0,Copied", "42,2,count_pairs,1,Nearly", "42,2,,-1,Late")
    grade(CLASS, "--adjust", marks)
    said = grade({LATE: earning(9, merge=1)}, "--update", "--adjust", marks, export=canvas())
    assert uploaded() == {41: 9} and "merge has changed since it was given 0 (Copied)" in said
    assert "count_pairs has changed" not in said and "Copied" in page("report.html")
    row = re.search(r"confirm that with (.*) under", said)[1]
    grade(None, "--update", "--adjust", table(row, header=WITH_DIGEST), export=canvas())
    assert uploaded() == {41: 9, 42: 4}
    grade({"libo_42_960_hw.ipynb": earning(9, merge=2)}, "--update")
    grade(None, "--update", "--adjust", table("42,2,merge,remove,"), export=canvas())
    assert uploaded() == {41: 9, 42: 7}


def test_an_answer_that_was_erased_after_marking_goes_to_the_marker(grade):
    options = *config(f"[{PAIRS}.{WHY}]\npoints = 3"), "--adjust", table(f"42,2,{WHY},3,Good")
    grade({BO: earning(3, words="Pairs change.")}, *options)
    grade({LATE: earning(9, words="")}, "--update", export=canvas(most="12"))
    assert uploaded() == {} and "Good" in page(f"marking/{PAIRS}-{WHY}.html")
    assert "Good" not in page("feedback/Li_Bo.html")
    said = grade(None, "--update", "--adjust", table(f"42,2,{WHY},0,"), export=canvas(most="12"))
    assert uploaded() == {42: 9} and "has no digest" in said


def test_an_old_file_does_not_undo_an_appeal(grade):
    marks, appeal = table("42,2,merge,1,"), table("42,2,merge,2,Appeal", name="appeal.csv")
    grade(CLASS, "--adjust", marks)
    grade(None, "--update", "--adjust", marks, "--adjust", appeal)
    said = grade(None, "--update", "--adjust", marks)
    assert gradebook()["libo"] == "5" and "marks.csv, row 2: libo, merge, 1" in said


def test_an_old_file_of_groups_changes_nothing(grade):
    old = "--groups", table("Red,41", "Red,42", name="old.csv", header="group,student")
    new = "--groups", table("Red,41", "Red,43", name="new.csv", header="group,student")
    for options in old, new, old:
        grade(CLASS, *options, export=canvas())
    assert uploaded() == {41: 9, 42: 3, 43: 9}


def test_a_groups_mark_outlasts_a_change_of_sender(grade):
    groups = table("Red,41", "Red,42", name="groups.csv", header="group,student")
    marks = "--adjust", table("Red,2,merge,0,Copied")
    grade({ADA: earning(9)}, "--groups", groups, *marks, export=canvas())
    grade({LATE: earning(9, merge=1)}, "--update", *marks, export=canvas())
    assert uploaded() == {}


@pytest.mark.parametrize(("meaning", "total"), [("To add to it", 8), ("To correct it", 10)])
def test_a_second_reason_is_refused_with_the_rows_for_each_meaning(meaning, total, grade):
    late, bonus = table("41,2,,-2,Late", name="late.csv"), table("41,2,,1,Bonus", name="bonus.csv")
    grade(CLASS)
    refused(grade, "could add", None, "--update", "--adjust", late, "--adjust", bonus)
    grade(None, "--update", "--adjust", late)
    message = refused(grade, "could add to that or correct it", None, "--update", "--adjust", bonus)
    rows = [row.strip() for row in message.partition(meaning)[2].splitlines()[1:3]]
    for file in table(*rows), late, bonus:
        grade(None, "--update", "--adjust", file)
        assert gradebook()["okaforada"] == str(total)


@pytest.mark.parametrize("options", [(), ("--update",)])
@pytest.mark.parametrize(
    "content", [b'{"version": 2, "submiss', b"", b"[]", b'{"version": 2}', None]
)
def test_a_damaged_record_is_refused_and_names_a_sound_copy(content, options, grade):
    grade(CLASS, "--adjust", table("42,2,merge,1,"))
    grade(None, "--update")
    (OUT / RECORD).unlink()
    if content is not None:
        (OUT / RECORD).write_bytes(content)
    sound = re.search(r"sound copy is (\S+),", refused(grade, "damaged", CLASS, *options))[1]
    shutil.copytree(Path(sound).parent, OUT / RECORD_FOLDER, dirs_exist_ok=True)
    grade(CLASS, *options)
    assert gradebook()["libo"] == "4"


def test_a_record_that_is_remade_keeps_the_mark_of_a_notebook_with_no_grade(grade):
    files = CLASS | {BO: earning(3, says="fail")}
    grade(files, "--adjust", table("42,2,merge,0,Copied"), status=1)
    shutil.rmtree(OUT / RECORD_FOLDER)
    said = grade(CLASS, "--update", export=canvas())
    assert uploaded() == {41: 9} and "since it was given 0 (Copied)" in said


def test_a_folder_of_the_second_release_opens_with_all_its_marks(grade):
    with zipfile.ZipFile(SECOND.samples / "grades.zip") as archive:
        archive.extractall(OUT)
    export, totals = (SECOND.samples / "export.csv").read_bytes(), {41: 16, 42: 8, 43: 13, 44: 12}
    refused(grade, "course.toml.*--config once", None, "--update", export=export)
    grade(None, "--update", "--config", SECOND.samples / "course.toml", export=export)
    assert uploaded() == totals and "Which counts?" in page("feedback/Beta_B.html")
    late = {"epsilone_45_950_hw.ipynb": earning(13, words="")}
    grade(late, "--update", "--adjust", SECOND.samples / "marks.csv", export=export)
    assert uploaded() == totals | {45: 13}
    grade({"alphaa_41_951_hw.ipynb": earning(13, words="No idea.")}, "--update", export=export)
    assert 41 not in uploaded()


def test_last_weeks_column_is_not_filled_unasked(grade):
    last_week = canvas(_41="7.00", _42="8.00")
    said = grade(CLASS | {"mullercy_43_903_hw.ipynb": earning(6)}, export=last_week)
    assert uploaded() is None and "may be another assignment's" in said
    grade(None, "--update", export=canvas().replace(b"Lab 1 (77)", b"Lab 2 (78)"))
    assert uploaded() == {41: 9, 42: 3, 43: 6} and "Lab 2" in page("upload.csv")


def test_moodles_numbers_tell_a_new_name_from_another_weeks_worksheet(grade):
    def sheet(first, *names):
        return moodle(*((number, name, "x") for number, name in enumerate(names, first)))

    def download(*names):
        return {
            f"{n}_{i}_assignsubmission_file/a.ipynb": earning(i) for i, n in enumerate(names, 1)
        }

    names = "Ada A", "Bo B", "Cy Old"
    grade(download(*names) | {"Di D.ipynb": earning(9)}, "--adjust", table("Cy Old,2,,-1,Late"))
    refused(grade, "another assignment's", None, "--update", export=sheet(11, *names, "Di D"))
    names = "Ada A", "Bo B", "Cy New"
    for files in None, download(*names):
        grade(files, "--update", export=sheet(1, *names, "Di D"))
        assert uploaded() == {1: 1, 2: 2, 3: 2, 4: 9} and len(gradebook()) == 4


def test_a_file_under_a_wrong_name_can_be_put_right(grade):
    export = canvas((41, "Okafor, Ada"), (42, "Li, Bo"), (44, "Li, Bo"))
    grade(CLASS)
    assert "Li, Bo (44)" in grade({"Bo Li.ipynb": earning(6)}, "--update", export=export)
    for _ in range(2):
        grade({"Bo Li (44).ipynb": earning(6)}, "--update", "--forget", "Bo Li", export=export)
        assert uploaded() == {41: 9, 42: 3, 44: 6} and len(gradebook()) == 3
