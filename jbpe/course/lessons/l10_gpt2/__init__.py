"""The exercises of lesson 10: an encoder that gives GPT-2's ids, and two uses of it."""

from jbpe.course.exercise import Lesson
from jbpe.course.lessons.l10_gpt2 import files
from jbpe.course.lessons.l10_gpt2.encoder import ENCODE, MERGE_BY_RANK, READ_MERGES
from jbpe.course.lessons.l10_gpt2.prompts import ENCODE_SPECIAL, FIT_PROMPT

LESSON = Lesson(
    "10_gpt2",
    "GPT-2",
    [READ_MERGES, MERGE_BY_RANK, ENCODE, ENCODE_SPECIAL, FIT_PROMPT],
    prepare=files.texts,
)
