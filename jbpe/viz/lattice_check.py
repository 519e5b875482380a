"""A student's `viterbi`, run beside the reference."""

import math
from collections.abc import Callable
from functools import partial
from reprlib import repr as brief
from typing import Any

from jbpe._support.student.calls import call
from jbpe.subwords import unigram
from jbpe.viz.chips import label
from jbpe.viz.student import Failure, Note, result_of

AWKWARD: list[tuple[str, dict[str, float]]] = [
    ("", {"a": 1}),
    ("a", {"a": 1}),
    ("x", {"a": 1}),
    ("ab", {"a": 1, "b": 1}),
    ("ab", {"a": 2, "b": 2, "ab": 3}),
    ("ab", {"a": 1, "b": 1, "ab": 3}),
    ("ab", {"a": 1, "b": 1, "ab": 2}),
    ("ab", {"a": 1, "b": 1, "ab": 0}),
    ("ab", {"a": 1.25, "b": 1.5, "ab": 2.875}),
    ("aaa", {"a": 2, "aa": 3}),
    ("axxa", {"a": 1}),
    ("xa", {"a": 1, "xa": 99.5}),
    ("xa", {"a": 1, "xa": 100.5}),
    ("Aa a", {"a": 1, "aa": 1, "Aa": 3, " a": 2}),
    ("abc", {"a": 1, "b": 4, "c": 4, "ab": 2, "bc": 2}),
    ("abc", {"a": 4, "b": 4, "c": 1, "ab": 2, "bc": 2}),
    ("abc", {"ab": 1, "bc": 5}),
    ("abcd", {"a": 1, "b": 1, "c": 9, "d": 1, "abc": 3, "cd": 2}),
    ("x" * 12, {"a": 1}),
    ("ab" * 9, {"a": 1, "b": 1, "ab" * 9: 5}),
    ("a" * 61, {"a": 2, "aa": 3}),
]
"""The inputs that the widget and the exercise's check both try. Their sums are exact."""


def compare(
    function: Callable[..., Any], word: str, costs: unigram.Costs
) -> tuple[Note, list[str] | None]:
    """A note on `function`, and the pieces that it cuts `word` into, if they are a cut at all."""
    yours, elsewhere = None, ""
    try:
        yours = _cut(function, word, costs)
        cheapest = unigram.cost_of(unigram.viterbi(word, costs), costs)
        # Rounding may decide a tie here, so the tie rule is left to the awkward inputs.
        if not math.isclose(unigram.cost_of(yours, costs), cheapest):
            raise Failure(_difference(yours, word, costs))
        for other, table in AWKWARD:
            elsewhere = f"This word does not show it, but try viterbi({other!r}, {table}). "
            if (cut := _cut(function, other, table)) != unigram.viterbi(other, table):
                raise Failure(_difference(cut, other, table))
    except Failure as failure:
        return Note(kind=failure.note["kind"], text=f"{elsewhere}{failure}"), yours
    text = f"Your viterbi finds a cheapest cut, here and on {len(AWKWARD)} awkward words."
    return Note(kind="right", text=text), yours


def _cut(function: Callable[..., Any], word: str, costs: unigram.Costs) -> list[str]:
    got = result_of("viterbi", partial(call, function, word, costs))
    if not isinstance(got, tuple) or not all(isinstance(piece, str) for piece in got):
        raise Failure(f"Your viterbi should return a list of pieces, but returned {brief(got)}.")
    if "".join(got) != word:
        raise Failure(f"Your viterbi returns {brief(list(got))}, which does not spell the word.")
    if strangers := [piece for piece in got if piece not in costs and len(piece) != 1]:
        raise Failure(f"Your viterbi uses {strangers[0]!r}, which is not a piece.")
    return list(got)


def _difference(yours: list[str], word: str, costs: unigram.Costs) -> str:
    cuts = yours, unigram.viterbi(word, costs)
    mine, right = map(_spelled, cuts)
    paid, least = (unigram.cost_of(cut, costs) for cut in cuts)
    if paid == least:
        return f"Your viterbi gives {mine}, but a tie goes to the longer last piece: {right}."
    return f"Your viterbi gives {mine}, which costs {paid:g}. But {right} costs {least:g}."


def _spelled(cut: list[str]) -> str:
    start = " | ".join(map(label, cut[:12]))
    return f"{start} …" if len(cut) > 12 else start
