"""A student's counting and merging, run beside the reference until they part."""

from collections.abc import Callable
from functools import partial
from reprlib import repr as brief
from typing import Any

from jbpe._support.student.calls import call
from jbpe._support.student.values import first_difference, same
from jbpe._support.wording import counted
from jbpe.viz.chips import label
from jbpe.viz.merge_modes import Mode, Moment, awkward_moments
from jbpe.viz.student import Failure, result_of

CONTEXT = 5
"""How many tokens are shown on each side of the first difference."""


class Comparison:
    """Follows one function through training. Each step starts from the reference's tokens."""

    def __init__(self, mode: Mode, function: Callable[..., Any], merges: bool) -> None:
        self.mode, self.function, self.merges = mode, function, merges
        self.name = "merge" if merges else mode.count.__name__
        self.agreed = 0
        self.parting: dict[str, Any] | None = None

    def follow(self, step: int, moment: Moment) -> None:
        """Compare at one moment, unless the two have parted already."""
        if self.parting or (self.merges and moment.pair is None):
            return
        if parting := self._parting_at(moment):
            self.parting = parting | {"step": step} if parting["kind"] == "wrong" else parting
        self.agreed += 1

    def note(self) -> dict[str, Any]:
        """Where and how they parted: on the text, or else on awkward tokens that it lacks."""
        if self.parting:
            return self.parting
        awkward = {", ".join(map(repr, self._inputs(m))): m for m in awkward_moments(self.mode)}
        for given, moment in awkward.items():
            if parting := self._parting_at(moment):
                text = f"This text does not show it, but try {self.name}({given})."
                return parting | {"text": f"{text} {parting['text']}"}
        steps = counted(self.agreed, "merge" if self.merges else "count")
        return {"kind": "right", "text": f"Your {self.name} matches the reference ({steps})."}

    def _inputs(self, moment: Moment) -> tuple[Any, ...]:
        extra = self.mode.merge_arguments(moment.pair, moment.new) if self.merges else ()
        return moment.state, *extra

    def _parting_at(self, moment: Moment) -> dict[str, Any] | None:
        expected = moment.after if self.merges else moment.counts
        expected = tuple(expected) if isinstance(expected, list) else expected
        try:
            got = result_of(self.name, partial(call, self.function, *self._inputs(moment)))
        except Failure as failure:
            return dict(failure.note)
        if same(expected, got):
            return None
        text, more = _difference(expected, got)
        return {"kind": "wrong", "text": f"Your {self.name} {text}.", **more}


def _difference(expected: Any, got: Any) -> tuple[str, dict[str, Any]]:
    """How they differ, in words. For two lists, also the tokens around that place."""
    if type(got) is not type(expected):
        wanted = "dict" if isinstance(expected, dict) else "list"
        return f"should return a {wanted}, but returned {brief(got)}", {}
    at = first_difference(expected, got)
    if isinstance(expected, tuple):
        start = max(0, at - CONTEXT)
        rows = {"reference": expected, "yours": got}
        near = {name: [*map(label, row[start : at + CONTEXT + 1])] for name, row in rows.items()}
        sizes = f"it returns {counted(len(got), 'token')}, and the reference {len(expected):,}"
        return f"differs at index {at:,}: {sizes}", {"rows": near, "at": at - start}
    if at not in expected:
        return f"has an entry for {brief(at)}, which should not be there", {}
    if at in got:
        return f"gives {at!r} the count {brief(got[at])}, and the reference {expected[at]:,}", {}
    text = f"has no entry for {at!r}, whose count is {expected[at]:,}"
    if extra := [key for key in got if key not in expected]:
        text += f". It has {brief(extra[0])}, which should not be there"
    return text, {}
