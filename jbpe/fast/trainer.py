"""Learn merges from distinct chunks and their weights."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from jbpe.constants import BASE_VOCAB
from jbpe.plain import check_sizes


class Learned(NamedTuple):
    """What training found."""

    merges: np.ndarray
    counts: np.ndarray
    final_length: int


def learn_merges(
    tokens: np.ndarray,
    lengths: np.ndarray,
    weights: np.ndarray,
    num_merges: int,
    base_vocab: int = BASE_VOCAB,
    on_progress: Callable[[int], object] | None = None,
) -> Learned:
    """Learn up to `num_merges` merges from chunks laid end to end in `tokens`."""
    check_sizes(num_merges, base_vocab)
    tokens = np.array(tokens, np.int64)
    lengths, weights = np.asarray(lengths, np.int64), np.asarray(weights, np.int64)
    if lengths @ weights.astype(float) >= 2**31:
        raise ValueError("the text has 2^31 tokens or more, which would overflow the counts")
    chunk = np.repeat(np.arange(len(lengths)), lengths)
    merges: list[tuple[int, int]] = []
    counts: list[int] = []
    while len(merges) < num_merges:
        at = np.flatnonzero(chunk[:-1] == chunk[1:])
        keys, record = np.unique(tokens[at] << 32 | tokens[at + 1], return_inverse=True)
        totals = np.bincount(record, weights[chunk[at]]).astype(np.int64)
        new_id = np.zeros(len(keys), np.int64)
        lefts, rights = set(), set()
        for best in np.argsort(-totals, kind="stable")[: num_merges - len(merges)]:
            left, right = divmod(int(keys[best]), 2**32)
            if totals[best] < 2 or left in rights or right in lefts:
                break
            new_id[best] = base_vocab + len(merges)
            merges.append((left, right))
            counts.append(totals[best])
            lefts.add(left)
            rights.add(right)
            if left == right:
                break
        if not lefts:
            break
        sites, ids = at[new_id[record] > 0], new_id[record][new_id[record] > 0]
        run_start = np.maximum.accumulate(np.where(np.diff(sites, prepend=-2) > 1, sites, 0))
        free = (sites - run_start) % 2 == 0
        tokens[sites[free]] = ids[free]
        tokens, chunk = np.delete(tokens, sites[free] + 1), np.delete(chunk, sites[free] + 1)
        if on_progress:
            on_progress(len(merges))
    return Learned(
        np.array(merges, np.uint32).reshape(-1, 2),
        np.array(counts, np.int32),
        int(weights[chunk].sum()),
    )
