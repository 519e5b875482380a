"""A student's counting and merging, run beside the reference until they part."""

from collections.abc import Callable, Mapping, Sequence
from itertools import zip_longest
from numbers import Integral
from reprlib import repr as brief
from typing import Any

from jbpe.viz.chips import label
from jbpe.viz.merge_modes import Characters, Moment
from jbpe.viz.student import Failure, call
from jbpe.viz.widget import counted

CONTEXT = 5
"""How many tokens are shown on each side of the first difference."""


class Comparison:
    """Follows one function through training. Each step starts from the reference's tokens."""

    def __init__(self, mode: Characters, function: Callable[..., Any], merges: bool) -> None:
        self.mode, self.function, self.merges = mode, function, merges
        self.name = "merge" if merges else mode.counter
        self.agreed = 0
        self.parting: dict[str, Any] | None = None

    def follow(self, step: int, moment: Moment) -> None:
        """Compare at one moment, unless the two have parted already."""
        if self.parting or (self.merges and moment.pair is None):
            return
        given = moment.state.copy()
        extra = self.mode.merge_arguments(moment.pair, moment.new) if self.merges else ()
        expected = moment.after if self.merges else moment.counts
        try:
            difference = _difference(expected, call(self.name, self.function, given, *extra))
        except Failure as failure:
            self.parting = {**failure.note, "step": step}
            return
        except (TypeError, ValueError) as error:
            difference = {"text": f"returned something that cannot be compared: {error}"}
        if not difference and given != moment.state:
            difference = {"text": "gives the right result, but changes its input."}
        if difference:
            text = f"Your {self.name} {difference['text']}"
            self.parting = {**difference, "kind": "wrong", "text": text, "step": step}
        self.agreed += 1

    def note(self) -> dict[str, Any]:
        """Where and how they parted, or that they did not."""
        if self.parting:
            return self.parting
        if not self.agreed:
            return {"kind": "blank", "text": "Your merge was not run: there is nothing to merge."}
        steps = counted(self.agreed, "merge" if self.merges else "count")
        return {"kind": "right", "text": f"Your {self.name} matches the reference ({steps})."}


def _difference(expected: Any, got: Any) -> dict[str, Any] | None:
    if isinstance(expected, dict):
        if not isinstance(got, Mapping):
            return {"text": f"should return a dict, but returned {brief(got)}."}
        return _dict_difference(expected, got)
    got = got.tolist() if hasattr(got, "tolist") else got
    if not isinstance(got, list | tuple):
        return {"text": f"should return a list, but returned {brief(got)}."}
    if list(got) == expected:
        return None
    pairs = enumerate(zip_longest(expected, got, fillvalue=object()))
    at = next(i for i, (ours, theirs) in pairs if ours != theirs)
    sizes = f"it returns {counted(len(got), 'token')}, and the reference {len(expected):,}"
    return {"text": f"differs at index {at:,}: {sizes}.", **_excerpts(expected, got, at)}


def _dict_difference(expected: dict, got: Mapping) -> dict[str, Any] | None:
    for key, count in expected.items():
        if key not in got:
            extra = next((other for other in got if other not in expected), None)
            instead = "" if extra is None else f" It has {brief(extra)}, which should not be there."
            return {"text": f"has no entry for {key!r}, whose count is {count:,}.{instead}"}
        if got[key] != count:
            theirs = int(got[key]) if isinstance(got[key], Integral) else brief(got[key])
            return {"text": f"gives {key!r} the count {theirs}, and the reference {count:,}."}
    for key, count in got.items():
        if key not in expected and count != 0:
            return {"text": f"has an entry for {brief(key)}, which should not be there."}
    return None


def _excerpts(expected: Sequence[Any], got: Sequence[Any], at: int) -> dict[str, Any]:
    start = max(0, at - CONTEXT)
    around = slice(start, at + CONTEXT + 1)
    rows = {"reference": expected[around], "yours": got[around]}
    return {"rows": {name: list(map(label, row)) for name, row in rows.items()}, "at": at - start}
