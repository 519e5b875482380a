"""A word that longest match and BPE cut differently, although they know the same tokens."""

import re
from typing import Any

from jbpe import plain
from jbpe.course.exercise import Exercise, Flaw, Mistake

MERGES = [("t", "h"), ("i", "n"), ("e", "r"), ("in", "g"), ("th", "e"), ("a", "n"), ("an", "d")]


def by_merges(word: str) -> list[str]:
    tokens = list(word)
    for left, right in MERGES:
        tokens = plain.merge(tokens, (left, right), left + right)
    return tokens


def by_longest_match(word: str) -> list[str]:
    longest_first = sorted((left + right for left, right in MERGES), key=len, reverse=True)
    return re.findall("|".join([*longest_first, "."]), word)


def judge_word(word: Any) -> None:
    if not isinstance(word, str) or not re.fullmatch("[a-z]+", word):
        raise Flaw("The answer should be one string of the letters `a` to `z`.")
    if (tokens := by_merges(word)) == by_longest_match(word):
        cause = "one token" if len(tokens) == 1 else "no contest for a letter"
        raise Flaw(f"Both encoders give `{' '.join(tokens)}`.", cause)


TRICKY_WORD = Exercise(
    name="tricky_word",
    points=1,
    reference="other",
    judge=judge_word,
    why="In `ther`, the tokens `the` and `er` both want the `e`. Longest match gives it to the one "
    "that starts first, and BPE to the one that was learned first.",
    hints=[
        "In the lesson, `tea` and `ap` both wanted the `a` of `teapots`. Which two tokens here "
        "could want the same letter?",
        "Look for a token that ends in the letter with which an earlier merge begins.",
        "`e r` is merged before `th e`. Think of a word in which `the` is followed by `r`.",
    ],
    mistakes=[
        Mistake(
            "one token",
            "Both encoders find each of these tokens when it stands alone. Let two overlap.",
            "the",
            "and",
        ),
        Mistake(
            "no contest for a letter",
            "The encoders can part only where two tokens overlap, so that both want one letter.",
            "thing",
            "teapots",
        ),
    ],
)
