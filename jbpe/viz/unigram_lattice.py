"""`UnigramLattice`: every way to cut a word, and how Viterbi finds the cheapest."""

import math
from collections.abc import Callable, Mapping
from itertools import accumulate, pairwise
from numbers import Real
from reprlib import repr as brief
from typing import Any

from jbpe._support.wording import counted
from jbpe.subwords import unigram
from jbpe.viz.chips import GREY, MONO, TINTS, label
from jbpe.viz.direction import escaped
from jbpe.viz.lattice_check import compare
from jbpe.viz.student import check_callable
from jbpe.viz.widget import Scene, Text, Widget, aside, heading, limit

MOST_CHARACTERS = 20
MOST_CUTS = 60

Arrow = tuple[int, int, float]


class UnigramLattice(Widget, web="unigram_lattice"):
    """Draw each piece of `word` as an arrow, and find the cheapest path, a position at a time.

    `costs` is a dict from piece to cost. `viterbi(word, costs)` is your own function, if any.

    >>> UnigramLattice({"a": 1, "b": 4, "c": 4, "ab": 2, "bc": 2}, "abc")
    UnigramLattice: abc -> a | bc, at cost 3, the cheapest of 3 cuts
    """

    word = Text().tag(sync=True)

    def __init__(
        self, costs: Mapping[str, float], word: str, viterbi: Callable[..., Any] | None = None
    ) -> None:
        check_callable(viterbi=viterbi)
        if not isinstance(costs, Mapping):
            raise TypeError(f"costs must be a dict from piece to cost, not {brief(costs)}")
        for piece, cost in costs.items():
            if not (isinstance(piece, str) and isinstance(cost, Real) and 0 <= cost < math.inf):
                raise ValueError(
                    "costs must give each string a finite number of 0 or more, but it has "
                    f"{brief(piece)}: {brief(cost)}"
                )
        self._costs = {piece: float(cost) for piece, cost in costs.items()}
        self._is_marked = any(piece.startswith(unigram.SPACE) for piece in costs)
        self._viterbi = viterbi
        super().__init__(word=word)

    def _build(self) -> Scene:
        whole = "".join(unigram.split(self.word)) if self._is_marked else self.word
        word, costs = whole[:MOST_CHARACTERS], self._costs
        arrows = list(unigram.arrows(word, costs))
        index = {(start, end): i for i, (start, end, _) in enumerate(arrows)}
        best, lanes = unigram.cheapest_ways(word, costs), _lanes(arrows)

        def path(pieces: list[str]) -> list[int]:
            return [index[span] for span in pairwise([0, *accumulate(map(len, pieces))])]

        note, yours = compare(self._viterbi, word, costs) if self._viterbi else (None, None)
        count, cuts = _cuts(arrows, len(word))
        winner = path(unigram.viterbi(word, costs))
        cuts = [(best[-1][0], winner), *(cut for cut in cuts if cut[1] != winner)][:MOST_CUTS]
        return {
            "word": label(word),
            "arrows": [
                {
                    "start": start,
                    "end": end,
                    "lane": lanes[start, end],
                    "label": label(word[start:end]),
                    "known": word[start:end] in costs,
                    "cost": _rounded(cost),
                    "sum": _rounded(best[start][0] + cost),
                    "wins": best[end][1] == start,
                    "ties": best[end][1] != start and best[start][0] + cost == best[end][0],
                }
                for start, end, cost in arrows
            ],
            "best": [_rounded(cost) for cost, _ in best],
            "count": count,
            "cuts": [{"cost": _rounded(cost), "path": cut} for cost, cut in cuts],
            "yours": path(yours) if yours else [],
            "notes": [note] if note else [],
            "limit": limit(MOST_CHARACTERS, whole),
        }

    def _summary(self) -> str:
        scene = self._scene
        if not scene["arrows"]:
            return "no word"
        pieces = " | ".join(scene["arrows"][i]["label"] for i in scene["cuts"][0]["path"])
        among = f"the cheapest of {counted(scene['count'], 'cut')}"
        return f"{scene['word']} -> {pieces}, at cost {scene['best'][-1]}, {among}"

    def _picture(self) -> str:
        arrows, best = self._scene["arrows"], self._scene["best"]
        winner, share = self._scene["cuts"][0]["path"], 100 / max(1, len(best) - 1) - 0.01
        rows: dict[int, list[str]] = {}
        reached: dict[int, int] = {}
        for i, arrow in enumerate(arrows):
            start, end, lane = arrow["start"], arrow["end"], arrow["lane"]
            look = f"rgba({TINTS[0]},0.4);font-weight:bold" if i in winner else f"rgba({GREY},0.16)"
            tick = " ✓" if i in winner else ""
            text = f"{escaped(arrow['label'])} <small>{arrow['cost']}{tick}</small>"
            bar = f'<div style="margin:1px;border-radius:4px;background:{look}">{text}</div>'
            gap = _box(share * (start - reached.get(lane, 0)), "")
            rows.setdefault(lane, []).append(gap + _box(share * (end - start), bar))
            reached[lane] = end
        lines = ["".join(rows[lane]) for lane in sorted(rows, reverse=True)]
        lines.append("".join(_box(share, f"<b>{cost}</b>", "right") for cost in best[1:]))
        return "".join(
            [
                heading("Unigram's lattice", self._summary()),
                *(f'<div dir="ltr" style="{MONO}">{line}</div>' for line in lines),
                aside("Each piece has its cost. ✓ the winning path. Below: the best cost so far."),
            ]
        )


def _cuts(arrows: list[Arrow], length: int) -> tuple[int, list[tuple[float, list[int]]]]:
    """How many paths there are, and the cheapest few, each as a cost and a list of arrows."""
    counts = [1, *[0] * length]
    paths: list[list[tuple[float, list[int]]]] = [[(0, [])], *[[]] * length]
    for i, (start, end, cost) in enumerate(arrows):
        counts[end] += counts[start]
        longer = [(so_far + cost, [*path, i]) for so_far, path in paths[start]]
        paths[end] = sorted(paths[end] + longer)[:MOST_CUTS]
    return counts[-1], paths[-1]


def _lanes(arrows: list[Arrow]) -> dict[tuple[int, int], int]:
    """A height for each arrow, so that none overlap. The characters are at 0."""
    lanes: dict[tuple[int, int], int] = {}
    for start, end, _ in sorted(arrows, key=lambda arrow: arrow[1] - arrow[0]):
        taken = {lane for (a, b), lane in lanes.items() if a < end and start < b}
        lanes[start, end] = min(set(range(len(taken) + 1)) - taken)
    return lanes


def _rounded(cost: float) -> str:
    return f"{round(cost, 1):g}"


def _box(width: float, inside: str, align: str = "center") -> str:
    css = f"display:inline-block;vertical-align:top;width:{width:.2f}%;text-align:{align}"
    return f'<div style="{css}">{inside}</div>' if width else ""
