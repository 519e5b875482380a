import os

import pytest

from jbpe.course.catalog import lesson_names, load_lesson


def prepare(lesson):
    """Fetch what a lesson needs, or skip where the network is not there to fetch it from."""
    try:
        if lesson in lesson_names():
            load_lesson(lesson).prepare()
    except OSError as error:
        if os.environ.get("JBPE_REQUIRE_HUB"):
            raise
        pytest.skip(f"{lesson} needs files that could not be fetched: {error}")
