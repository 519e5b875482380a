"""The exercises of lesson 11: the four speed-ups, each held to the plain definition."""

from jbpe.course.exercise import Lesson
from jbpe.course.lessons.l11_going_fast.counting import COUNT_DISTINCT, UPDATE_COUNTS
from jbpe.course.lessons.l11_going_fast.levels import LEVELS
from jbpe.course.lessons.l11_going_fast.rounds import MERGE_ROUND, SAFE_PREFIX

LESSON = Lesson(
    "11_going_fast",
    "Going fast",
    [COUNT_DISTINCT, UPDATE_COUNTS, SAFE_PREFIX, MERGE_ROUND, LEVELS],
)
