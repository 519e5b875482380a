"""`ScanExplorer`: one parallel merge, stage by stage."""

from collections.abc import Callable, Sequence
from html import escape
from itertools import pairwise
from typing import Any

import traitlets

from jbpe import plain
from jbpe._support.wording import counted
from jbpe.viz import scan_stages
from jbpe.viz.chips import GREY, MONO, TINTS, chip, label
from jbpe.viz.direction import apart
from jbpe.viz.scan_check import examine
from jbpe.viz.scan_stages import COMPOSITION
from jbpe.viz.student import check_callable
from jbpe.viz.widget import Scene, Text, Widget, aside, heading, limit

MOST_TOKENS = 33


class ScanExplorer(Widget, web="scan_explorer"):
    """Follow one merge from candidates, through the scan tree, to the compacted tokens.

    Each character of `text` is a token. `pair` is two of them, by default the commonest pair.
    A new text that lacks the pair goes back to that default.
    `naive=True` merges at every candidate, with no skip mask. `combine(first, then)` is your own
    function for the tree: each argument, and the result, is two boolean arrays: the flags out
    if False comes in, and if True comes in.

    >>> ScanExplorer("aaaaa")
    ScanExplorer: a a a a a -> aa aa a, by 4 combines in 3 rounds
    >>> ScanExplorer("aaaaa", naive=True)
    ScanExplorer: a a a a a -> aa, by the naive mask. It should be aa aa a
    """

    text = Text().tag(sync=True)
    pair = traitlets.Any().tag(sync=True)
    naive = traitlets.CBool().tag(sync=True)

    def __init__(
        self,
        text: str = "aaaaabaaa",
        pair: Sequence[str] | None = None,
        combine: Callable[..., Any] | None = None,
        naive: bool = False,
    ) -> None:
        check_callable(combine=combine)
        self._table, self._notes = (COMPOSITION, []) if combine is None else examine(combine)
        super().__init__(text=text, pair=pair, naive=naive)

    @traitlets.validate("pair")
    def _check_pair(self, proposal: Any) -> tuple[str, str] | None:
        pair = proposal.value
        if pair is None:
            return None
        sides = list(pair) if isinstance(pair, str | Sequence) else []
        if len(sides) != 2 or not all(isinstance(side, str) and len(side) == 1 for side in sides):
            raise ValueError(f'pair must be two characters, such as ("a", "b"), not {pair!r}')
        return sides[0], sides[1]

    @traitlets.observe("text")
    def _drop_a_missing_pair(self, _change: object) -> None:
        if self._scene and self.pair not in pairwise(self.text[:MOST_TOKENS]):
            self.pair = None

    def _build(self) -> Scene:
        tokens = self.text[:MOST_TOKENS]
        counts = plain.count_pairs(tokens)
        pair = self.pair or max(counts, key=counts.__getitem__, default=None)
        candidates = [int(neighbours == pair) for neighbours in pairwise(tokens)]
        levels = scan_stages.scan(candidates, self._table)
        right_levels = scan_stages.scan(candidates, COMPOSITION)

        def outcome(skip: list[int]) -> dict[str, Any]:
            stages = scan_stages.finish(tokens, candidates, skip)
            return stages | {name: list(map(label, stages[name])) for name in ("written", "result")}

        choices = counts | ({pair: counts.get(pair, 0)} if pair else {})
        return {
            "tokens": list(map(label, tokens)),
            "pairs": [[both, label("".join(both)), count] for both, count in choices.items()],
            "pair": pair,
            "candidates": candidates,
            "rounds": scan_stages.scan_rounds(len(candidates)),
            "roundsForAMillion": scan_stages.depth(1_000_000),
            "levels": levels,
            "rightLevels": right_levels,
            "scan": outcome(scan_stages.skip_mask(levels[-1])),
            "right": outcome(scan_stages.skip_mask(right_levels[-1])),
            "naive": outcome([0] * len(candidates)),
            "notes": self._notes,
            "limit": limit(MOST_TOKENS, self.text),
        }

    def _outcome(self) -> dict[str, Any]:
        return self._scene["naive" if self.naive else "scan"]

    def _method(self) -> str:
        rounds = self._scene["rounds"]
        if self.naive:
            return "by the naive mask"
        return f"by {counted(sum(map(len, rounds)), 'combine')} in {counted(len(rounds), 'round')}"

    def _correction(self) -> str:
        right = self._scene["right"]["result"]
        return "" if self._outcome()["result"] == right else f". It should be {_spaced(right)}"

    def _summary(self) -> str:
        change = f"{_spaced(self._scene['tokens'])} -> {_spaced(self._outcome()['result'])}"
        return f"{change}, {self._method()}{self._correction()}"

    def _picture(self) -> str:
        scene, outcome = self._scene, self._outcome()

        def bits(values: list[int]) -> list[str]:
            return [chip("1", TINTS[0]) if value else "0" for value in values]

        rows = {"tokens": [chip(token) for token in scene["tokens"]]}
        rows["candidates"] = bits(scene["candidates"])
        if not self.naive:
            rows["tables"] = [f"{low}{high}" for low, high in scene["levels"][0]]
            for number, combines in enumerate(scene["rounds"], 1):
                cells = rows[f"round {number}"] = ["·"] * len(scene["candidates"])
                for _, later in combines:
                    cells[later] = chip("{}{}".format(*scene["levels"][number][later]), TINTS[4])
            rows["skip"] = bits(outcome["skip"])
        rows["merge"], rows["keep"] = bits(outcome["merges"]), bits(outcome["keep"])
        places = zip(outcome["destinations"], outcome["keep"], strict=True)
        rows["destination"] = [str(place) if kept else "·" for place, kept in places]
        rows["result"] = [
            chip(t, GREY if t in scene["tokens"] else TINTS[2]) for t in outcome["result"]
        ]
        columns = "110px" + " 36px" * len(scene["tokens"])
        grid = "".join(
            f'<div style="display:grid;grid-template-columns:{columns}">'
            f'<span style="text-align:left;opacity:0.75">{escape(name)}</span>'
            + "".join(f"<span>{cell}</span>" for cell in cells)
            + "</div>"
            for name, cells in rows.items()
        )
        key = "A table is two flags: what goes out if 0 comes in, and what goes out if 1 comes in."
        return "".join(
            [
                heading("One parallel merge", self._method() + self._correction()),
                f'<div style="{MONO};text-align:center;line-height:1.7;overflow:auto">{grid}</div>',
                "" if self.naive else aside(key),
            ]
        )


def _spaced(labels: list[str]) -> str:
    """In the order of their places in the array, whatever their script."""
    return " ".join(map(apart, labels))
