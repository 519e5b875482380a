"""The three kinds of BPE that `MergeExplorer` shows, each run by the package's plain definition."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import product
from typing import Any, NamedTuple

from jbpe import plain, words
from jbpe.constants import BASE_VOCAB
from jbpe.words import END

Pair = tuple[Any, Any]


@dataclass(frozen=True)
class Mode:
    """The tokens of lesson 2, 3 or 4. `count` and `merge` take the same arguments as there."""

    start: Callable[[str], Any]
    count: Callable[[Any], dict[Pair, int]]
    merge: Callable[..., Any]
    awkward: list[Any]
    """Tokens that a student's function must also get right, whether or not the text has them."""
    size: Callable[[Any], int] = len
    in_order: Callable[[Any, str], Iterable[Any]] = lambda state, text: state
    """The tokens as they stand in the text."""
    has_ids: bool = False
    """Then `merge` takes the new id too, and a tie goes to the smallest pair, not the first."""

    def merge_arguments(self, pair: Pair, new: Any) -> tuple[Any, ...]:
        """What `merge` takes after the tokens."""
        return (pair, new) if self.has_ids else (pair,)


def _words_in_order(state: Any, text: str) -> Iterable[Any]:
    spelling = dict(zip(dict.fromkeys(text.split()), state, strict=True))
    return (token for word in text.split() for token in spelling[word])


MODES = {
    "char": Mode(
        start=list,
        count=plain.count_pairs,
        merge=lambda tokens, pair: plain.merge(tokens, pair, pair[0] + pair[1]),
        awkward=[[], ["a"], [*"abc"], [*"aaaaa"], [*"banana"], ["ab", "c", "a", "bc"]],
    ),
    "word": Mode(
        start=words.words_from,
        count=words.pair_counts,
        merge=words.merge,
        awkward=[
            {},
            {(f"a{END}",): 2},
            words.words_from("abc aaaaa aaaaa banana"),
            {("ab", "c", END): 2, ("a", "bc", "a", END): 3},
        ],
        size=lambda state: sum(len(word) * count for word, count in state.items()),
        in_order=_words_in_order,
    ),
    "byte": Mode(
        start=lambda text: list(text.encode()),
        count=plain.count_pairs,
        merge=plain.merge,
        awkward=[list(text) for text in (b"", b"a", b"abc", b"aaaaa", b"banana")],
        has_ids=True,
    ),
}


class Moment(NamedTuple):
    """Training after some merges. `pair`, `new` and `after` are None when no merge follows."""

    state: Any
    counts: dict[Pair, int]
    ranked: list[Pair]
    """The pairs from the winner down."""
    pair: Any = None
    new: Any = None
    after: Any = None


def awkward_moments(mode: Mode) -> Iterator[Moment]:
    """Each awkward state, about to merge each pair that any of them holds."""
    pairs = {pair: None for state in mode.awkward for pair in mode.count(state)}
    for state, pair in product(mode.awkward, pairs):
        after = mode.merge(state, *mode.merge_arguments(pair, BASE_VOCAB))
        yield Moment(state, mode.count(state), [], pair, BASE_VOCAB, after)


def moments(mode: Mode, text: str, n_merges: int) -> Iterator[Moment]:
    """Training on `text`: before any merge, and then after each.

    >>> [moment.state for moment in moments(MODES["char"], "banana", 5)]
    [['b', 'a', 'n', 'a', 'n', 'a'], ['b', 'an', 'an', 'a']]
    """
    state = mode.start(text)
    for step in range(n_merges + 1):
        counts = mode.count(state)
        in_tie_order = sorted(counts) if mode.has_ids else counts
        ranked = sorted(in_tie_order, key=counts.__getitem__, reverse=True)
        if step == n_merges or not ranked or counts[ranked[0]] < 2:
            yield Moment(state, counts, ranked)
            return
        pair = ranked[0]
        new = BASE_VOCAB + step if mode.has_ids else pair[0] + pair[1]
        after = mode.merge(state, *mode.merge_arguments(pair, new))
        yield Moment(state, counts, ranked, pair, new, after)
        state = after
