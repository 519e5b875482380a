import json

import pytest

from jbpe.course.config import Config
from jbpe.course.notebooks import parsed
from jbpe.handout.stamps import stamp_for, stamp_in
from jbpe_classroom.handout.contents import Contents
from tests.grading.handins import LESSON, lay_out

WORDS = "03_training_on_words"


@pytest.mark.parametrize(
    ("text", "stamp"),
    [
        ("", ""),
        (f"lessons = [3]\n[{LESSON}.merge]\npoints = 9", ""),
        (f"[{WORDS}.merge]\npoints = 2.0 # as it was", ""),
        (f"[{WORDS}.train_and_encode]\nthreshold = 0.6", ""),
        (f"[{WORDS}.why_held_out]\nrubric = ['Mine.']", ""),
        (
            f"[{WORDS}.train]\npoints = 1\n[{WORDS}.merge]\npoints = 0",
            "merge: 0 points; train: 1 point",
        ),
        (f"[{WORDS}.train_and_encode]\nthreshold = 0.55", "train_and_encode: threshold 0.55"),
        (f"[{WORDS}.why]\nquestion = 'Why?'\npoints = 2.5", "why: added, 2.5 points"),
    ],
)
def test_a_stamp_has_only_what_changes_the_lessons_grade(text, stamp, tmp_path):
    (tmp_path / "course.toml").write_text(text)
    config = Config.read(tmp_path / "course.toml")
    assert stamp_for(config, WORDS) == stamp
    notebook = Contents([WORDS], config).notebooks[f"exercises/{WORDS}.ipynb"]
    assert stamp_in(notebook | {"metadata": {}}) == stamp_in(notebook | {"cells": []}) == stamp


def test_the_students_settings_give_the_instructors_stamp(settings, tmp_path):
    config = Config.read(settings)
    students = lay_out(tmp_path / "students", Contents([LESSON], config).settings)
    assert stamp_for(Config.read(students / "course.toml"), LESSON) == stamp_for(config, LESSON)
    assert "first_token: added, 4 points" in stamp_for(config, LESSON)


@pytest.mark.parametrize(
    "odd", [[], {"cells": 1}, {"cells": [1], "metadata": {"jbpe_settings": 1}}]
)
def test_odd_json_is_no_notebook_to_look_for_a_stamp_in(odd):
    with pytest.raises(ValueError, match="list of cells"):
        parsed(json.dumps(odd).encode())


@pytest.mark.parametrize("odd", [None, 1, [], {"jbpe_settings": 1}])
def test_odd_metadata_has_no_stamp(odd):
    notebook = {"cells": [{"metadata": odd}], "metadata": odd}
    assert stamp_in(parsed(json.dumps(notebook).encode())) is None
