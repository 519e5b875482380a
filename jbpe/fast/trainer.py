"""The fast trainer: the merges of `jbpe.plain.train`, many to a round, touching only what changes.

`rounds` chooses the pairs, `records` knows where they occur and keeps the counts, and `linked`
merges them in jitted JAX.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from jbpe.constants import BASE_VOCAB
from jbpe.fast.linked import BUCKETS, LinkedText, Occurrences
from jbpe.fast.records import Records
from jbpe.fast.rounds import MAX_VOCAB, Pool

MAX_TOKENS = BUCKETS[-1] - 1
"""The most tokens that the distinct chunks may hold together."""

MAX_LENGTH = 2**31 - 1
"""The most tokens in a text, repeated chunks included. No count can then overflow an int32."""

SORT_SIZE = 2**21
"""About how many pairs the first count sorts at a time, to save memory and to heed Ctrl-C."""


class Learned(NamedTuple):
    """What training found."""

    merges: np.ndarray
    """uint32[k, 2]: the left and right token of each merge, in order."""
    counts: np.ndarray
    """int32[k]: the count that each pair had when it won."""
    final_length: int
    """How many tokens are left, repeated chunks included."""


def learn_merges(
    tokens: np.ndarray,
    lengths: np.ndarray,
    weights: np.ndarray,
    num_merges: int,
    base_vocab: int = BASE_VOCAB,
    on_progress: Callable[[int], object] | None = None,
) -> Learned:
    """Learn up to `num_merges` merges from chunks that are laid end to end in `tokens`.

    Chunk `i` has `lengths[i]` tokens and occurs `weights[i]` times. After each round,
    `on_progress` is called with the number of merges so far.

    >>> learned = learn_merges(np.array(list(b"aaabdaaabac")), np.array([11]), np.array([1]), 5)
    >>> learned.merges.tolist(), learned.counts.tolist(), learned.final_length
    ([[97, 97], [97, 98], [256, 257]], [4, 2, 2], 5)
    """
    tokens, lengths, weights = np.asarray(tokens), np.asarray(lengths, int), np.asarray(weights)
    num_merges, base_vocab = min(int(num_merges), len(tokens)), int(base_vocab)
    length = int((lengths * weights.astype(float)).sum())  # floats cannot wrap around
    check_limits(length, len(tokens))
    if base_vocab + num_merges > MAX_VOCAB:
        raise ValueError(
            f"the vocabulary could reach {base_vocab + num_merges:,} tokens, and training makes at "
            f"most {MAX_VOCAB:,}. Ask for fewer merges or a smaller base_vocab."
        )

    text = LinkedText(tokens, lengths)
    weight_at = np.append(0, weights).astype(np.int32).repeat(np.append(1, lengths))
    records = Records(weight_at, radix=base_vocab + num_merges)
    for pairs in _first_pairs(tokens, lengths):
        records.add(pairs)
    pool = Pool(records)

    winners: list[int] = []
    counts: list[int] = []
    while len(chosen := pool.next_round(num_merges - len(winners))):
        sites, which = records.sites(chosen)
        left, right = divmod(int(records.pair[chosen[-1]]), records.radix)
        if left == right:  # the only kind of pair in a round whose occurrences can overlap
            merges = ~text.skipped(sites)
            sites, which = sites[merges], which[merges]
        new_ids = base_vocab + len(winners) + which
        winners += chosen.tolist()
        counts += records.count[chosen].tolist()
        length -= int(records.weight[sites].sum())
        lost, made = text.merge(sites, new_ids)
        records.remove(lost)
        records.add(made)
        if on_progress:
            on_progress(len(winners))

    table = np.stack(np.divmod(records.pair[winners], records.radix), axis=1)
    return Learned(table.astype(np.uint32), np.array(counts, np.int32), length)


def check_limits(length: int = 0, distinct: int = 0) -> None:
    """Refuse a text of too many bytes in all, or of too many in its distinct chunks."""
    if distinct > MAX_TOKENS:
        raise ValueError(
            f"the distinct chunks of the text pass the limit of {MAX_TOKENS:,} bytes: "
            "train on a sample, or on a text that the pattern cuts into shorter chunks"
        )
    if length > MAX_LENGTH:
        raise ValueError(f"the text passes the limit of {MAX_LENGTH:,} bytes: train on a sample")


def _first_pairs(tokens: np.ndarray, lengths: np.ndarray) -> Iterator[Occurrences]:
    """The pairs of the text before any merge, in groups that keep equal pairs together."""
    groups = min(len(tokens) // SORT_SIZE + 1, 255)
    left, right = tokens[:-1], tokens[1:]
    group = (31 * left.astype(np.uint8) + right.astype(np.uint8)) % groups  # a one-byte hash
    ends = lengths.cumsum()
    group[ends[(ends > 0) & (ends < len(tokens))] - 1] = groups  # no pair crosses a chunk's end
    for number in range(groups):
        at = (group == number).nonzero()[0]
        yield Occurrences(at + 1, left[at].astype(np.int64), right[at].astype(np.int64))
