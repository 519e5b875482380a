"""`MergeExplorer`: BPE training, one merge at a time."""

from collections.abc import Callable, Iterable
from typing import Any

import traitlets

from jbpe._support.wording import counted
from jbpe.viz.chips import GREY, TINTS, chip, label, row, tint_of
from jbpe.viz.direction import flow
from jbpe.viz.merge_check import Comparison
from jbpe.viz.merge_modes import MODES, Moment, moments
from jbpe.viz.student import check_callable
from jbpe.viz.widget import MOST_CHARACTERS, Scene, Text, Widget, heading, limit

MOST_MERGES = 1_000
WINDOW = 2_400
"""How many characters or bytes are drawn."""
LONGEST_LABEL = 120
TOP_PAIRS = 6


class MergeExplorer(Widget, web="merge_explorer"):
    """Step, scrub or play through the merges that BPE learns from `text`.

    `held_out` is a second text, measured but not trained on. `count_pairs` and `merge` are your own
    functions: they run beside the reference, and the widget opens where the two first part.
    The chart has a line at `target` tokens per character.

    mode    tokens                          your functions
    "char"  a list of str                   count_pairs(tokens), merge(tokens, pair)
    "word"  {symbols ending in </w>: count} pair_counts(words), merge(words, pair)
    "byte"  a list of ids                   count_pairs(ids), merge(ids, pair, new_id)

    >>> MergeExplorer("banana")
    MergeExplorer: 1 merge in char mode, 6 -> 4 tokens, 0.667 tokens per character
    """

    text = Text().tag(sync=True)
    held_out = Text().tag(sync=True)
    mode = traitlets.Unicode("char").tag(sync=True)
    n_merges = traitlets.Any(50).tag(sync=True)

    def __init__(
        self,
        text: str,
        held_out: str | None = None,
        mode: str = "char",
        n_merges: int = 50,
        count_pairs: Callable[..., Any] | None = None,
        merge: Callable[..., Any] | None = None,
        target: float = 0.6,
    ) -> None:
        check_callable(count_pairs=count_pairs, merge=merge)
        self._functions, self._functions_mode = (count_pairs, merge), mode
        self._target = float(target)
        held_out = "" if held_out is None else held_out
        super().__init__(text=text, held_out=held_out, mode=mode, n_merges=n_merges)

    @traitlets.validate("mode")
    def _check_mode(self, proposal: Any) -> str:
        if proposal.value not in MODES:
            raise ValueError(f'mode must be "char", "word" or "byte", not {proposal.value!r}')
        return proposal.value

    @traitlets.validate("n_merges")
    def _check_n_merges(self, proposal: Any) -> int:
        if proposal.value not in range(MOST_MERGES + 1):
            wanted = f"a whole number from 0 to {MOST_MERGES:,}"
            raise ValueError(f"n_merges must be {wanted}, not {proposal.value!r}")
        return int(proposal.value)

    def _build(self) -> Scene:
        mode = MODES[self.mode]
        text, held_text = self.text[:MOST_CHARACTERS], self.held_out[:MOST_CHARACTERS]
        held = mode.start(held_text)
        comparisons = [
            Comparison(mode, function, merges)
            for function, merges in zip(self._functions, (False, True), strict=True)
            if function and self.mode == self._functions_mode
        ]
        drawing = _Drawing(list(mode.in_order(mode.start(text), text)))
        steps = []
        for step, moment in enumerate(moments(mode, text, self.n_merges)):
            drawing.see(step, mode.in_order(moment.state, text))
            sizes = {"tokens": mode.size(moment.state), "held": mode.size(held)}
            steps.append({**sizes, **drawing.choice(moment)})
            for comparison in comparisons:
                comparison.follow(step, moment)
            if moment.pair:
                held = mode.merge(held, *mode.merge_arguments(moment.pair, moment.new))
        drawing.trim()
        notes = [comparison.note() for comparison in comparisons]
        if any(self._functions) and not comparisons:
            only = f"Your functions are for {self._functions_mode} mode, so they rest here."
            notes = [{"kind": "blank", "text": only}]
        return {
            "mode": self.mode,
            "characters": len(text),
            "heldCharacters": len(held_text),
            "labels": drawing.labels,
            "tints": [tint_of(name) for name in drawing.labels],
            "symbols": drawing.symbols,
            "joined": drawing.joined,
            "bytes": list(text.encode()[:WINDOW]) if self.mode == "byte" else None,
            "steps": steps,
            "tieRule": "the smallest ids win" if mode.has_ids else "the first one met wins",
            "asked": self.n_merges,
            "target": self._target,
            "notes": notes,
            "start": min((note["step"] for note in notes if "step" in note), default=0),
            "limit": limit(MOST_CHARACTERS, self.text, self.held_out),
        }

    def _ratios(self) -> str:
        scene, last = self._scene, self._scene["steps"][-1]
        ratios = "nothing to measure"
        if last["tokens"]:
            ratios = f"{last['tokens'] / scene['characters']:.3f} tokens per character"
        if last["held"]:
            ratios += f" ({last['held'] / scene['heldCharacters']:.3f} held out)"
        return ratios

    def _summary(self) -> str:
        steps = self._scene["steps"]
        return (
            f"{counted(len(steps) - 1, 'merge')} in {self.mode} mode, "
            f"{steps[0]['tokens']:,} -> {counted(steps[-1]['tokens'], 'token')}, {self._ratios()}"
        )

    def _picture(self) -> str:
        scene, steps = self._scene, self._scene["steps"]

        def draw(token: int) -> str:
            tint = TINTS[scene["tints"][token]] if token in made else GREY
            return chip(scene["labels"][token], tint)

        made = {step["new"] for step in steps[:-1]}
        merges = [
            f'<span style="display:inline-block;margin-right:18px">'
            f"{'+'.join(map(draw, step['top'][0][:2]))}→{draw(step['new'])}"
            f"<small> ×{step['top'][0][2]:,}</small></span>"
            for step in steps[:-1][:8]
        ]
        tokens = tokens_at(scene, len(steps) - 1)
        text = flow([(scene["labels"][token], draw(token)) for token in tokens[:70]])
        sizes = f"{steps[0]['tokens']:,} → {counted(steps[-1]['tokens'], 'token')}"
        return "".join(
            [
                heading("The first merges", "with the count of each pair") if merges else "",
                row(merges),
                heading(f"After {counted(len(steps) - 1, 'merge')}", f"{sizes}, {self._ratios()}"),
                row([text, " …" if steps[-1]["tokens"] > 70 else ""]),
            ]
        )


def tokens_at(scene: Scene, step: int) -> list[int]:
    """The drawn tokens after `step` merges. Each is what the latest merge inside it made."""
    tokens, latest = [], 0
    for symbol, joined in zip(scene["symbols"], scene["joined"], strict=True):
        if not 0 < joined <= step:
            tokens.append(symbol)
            latest = 0
        elif joined > latest:
            tokens[-1], latest = scene["steps"][joined - 1]["new"], joined
    return tokens


class _Drawing:
    """The start of the text at every step, told by the merge that joins each symbol to its left.

    Tokens are numbered as they turn up, and `labels` has what each number shows.
    """

    def __init__(self, symbols: list[Any]) -> None:
        self.labels: list[str] = []
        self._numbers: dict[Any, int] = {}
        self._parts: dict[Any, list[Any]] = {}
        self.symbols = [self._number(symbol) for symbol in symbols[: WINDOW + 1]]
        self.joined = [0] * len(self.symbols)

    def see(self, step: int, tokens: Iterable[Any]) -> None:
        """Note the joins that `tokens` have, and that no earlier step had."""
        start = 0
        for token in tokens:
            end = min(start + len(self._symbols_of(token)), len(self.joined))
            for inside in range(start + 1, end):
                self.joined[inside] = self.joined[inside] or step
            if (start := end) == len(self.joined):
                return

    def trim(self) -> None:
        """End a window where a token ends at every step, so that none is drawn in part."""
        if len(self.joined) > WINDOW:
            end = next((i for i in range(WINDOW, 0, -1) if not self.joined[i]), WINDOW)
            del self.symbols[end:], self.joined[end:]

    def choice(self, moment: Moment) -> dict[str, Any]:
        """The leading pairs with their counts, how many tie for the lead, and the token made."""
        counts = moment.counts
        top = [[*map(self._number, pair), counts[pair]] for pair in moment.ranked[:TOP_PAIRS]]
        choice = {"top": top, "tied": list(counts.values()).count(top[0][2]) if top else 0}
        if moment.pair:
            left, right = map(self._symbols_of, moment.pair)
            self._parts[moment.new] = left + right
            choice["new"] = self._number(moment.new)
        return choice

    def _symbols_of(self, token: Any) -> list[Any]:
        return self._parts.get(token) or [token]

    def _number(self, token: Any) -> int:
        if token not in self._numbers:
            self._numbers[token] = len(self.labels)
            spelled = token if isinstance(token, str) else bytes(self._symbols_of(token))
            start = label(spelled[:LONGEST_LABEL])
            self.labels.append(f"{start}…" if len(spelled) > LONGEST_LABEL else start)
        return self._numbers[token]
