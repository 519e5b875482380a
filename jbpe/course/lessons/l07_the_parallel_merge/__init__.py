"""The exercises of lesson 7: the skip mask by a parallel scan, then the whole merge."""

from jbpe.course.exercise import Lesson
from jbpe.course.lessons.l07_the_parallel_merge.merging import APPLY_MERGE, COMPACT
from jbpe.course.lessons.l07_the_parallel_merge.skipping import (
    BREAKING_TEXT,
    COMBINE,
    RESOLVE_SKIP_MASK,
)

LESSON = Lesson(
    "07_the_parallel_merge",
    "The parallel merge",
    [BREAKING_TEXT, COMBINE, RESOLVE_SKIP_MASK, COMPACT, APPLY_MERGE],
)
