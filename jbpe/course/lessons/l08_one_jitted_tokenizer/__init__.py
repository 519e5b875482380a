"""The exercises of lesson 8: a trainer and an encoder that each compile to one program."""

from jbpe.course.exercise import Lesson
from jbpe.course.lessons.l08_one_jitted_tokenizer.encoding import BPE_ENCODE_RAW, TOKEN_LENGTHS
from jbpe.course.lessons.l08_one_jitted_tokenizer.threshold import TOKENIZE
from jbpe.course.lessons.l08_one_jitted_tokenizer.training import TRAIN_BPE, TRAIN_STEP

LESSON = Lesson(
    "08_one_jitted_tokenizer",
    "One jitted tokenizer",
    [TOKEN_LENGTHS, TRAIN_STEP, TRAIN_BPE, BPE_ENCODE_RAW, TOKENIZE],
)
