"""The exercises of lesson 12: judging a tokenizer, feeding a model, and the challenge."""

from jbpe.course.exercise import Lesson
from jbpe.course.lessons.l12_your_own_tokenizer.challenge import BUILD_TOKENIZER
from jbpe.course.lessons.l12_your_own_tokenizer.evaluation import CHOOSE_SIZE, EVALUATE, HOLD_OUT
from jbpe.course.lessons.l12_your_own_tokenizer.windows import WINDOWS

LESSON = Lesson(
    "12_your_own_tokenizer",
    "Your own tokenizer",
    [HOLD_OUT, EVALUATE, CHOOSE_SIZE, WINDOWS, BUILD_TOKENIZER],
)
