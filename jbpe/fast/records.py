"""A record for each distinct pair: its count, and an index of where it occurs.

A merge only ever makes pairs that hold its new token. So all the occurrences of a pair appear in
one round, and from then on they can only vanish. That is why a record's positions fit one slice
of the index for good, and why a new pair never has to be looked up among the old ones.
"""

import numpy as np

from jbpe.fast.linked import NO_TOKEN, Changes

RADIX = 2**26
"""A pair is folded into the int64 `left * RADIX + right`, so ids must stay below this."""

NO_RECORD = 0
"""The record of a position where no pair starts. Its count is never above 0."""


class Records:
    """Pair counts that follow the text as it changes, without recounting it.

    >>> records = Records(weight=np.array([0, 5, 5, 5, 5]))  # "abab", five times
    >>> records.update(Changes(*np.array([[1, 2, 3], [97, 98, 97], [98, 97, 98]])))
    >>> records.count[1 : records.size].tolist()
    [10, 5]
    >>> records.sites(np.array([1]))[0].tolist()
    [1, 3]
    """

    def __init__(self, weight: np.ndarray) -> None:
        # A text of n tokens starts with fewer than n pairs, and each of its fewer than n sites
        # makes two more. Memory that is never written to costs nothing.
        room = 3 * len(weight)
        self.weight = weight
        """For each position, how often its chunk occurs."""
        self.record_at = np.zeros(len(weight), np.int32)
        """For each position, the record of the pair that starts there."""
        self.size = NO_RECORD + 1
        self.pair = np.zeros(room, np.int64)
        self.count = np.zeros(room, np.int32)
        self.start = np.zeros(room, np.int32)
        self.index = np.zeros(room, np.int32)
        """Record `r` was made at the positions `index[start[r] : start[r + 1]]`."""

    def update(self, changes: Changes) -> None:
        """Subtract the pairs that were at these positions, and record the ones there now."""
        position = changes.position.astype(np.intp)
        np.subtract.at(self.count, self.record_at[position], self.weight[position])
        self.record_at[position] = self.count[NO_RECORD] = NO_RECORD
        made = (changes.right != NO_TOKEN).nonzero()[0]
        if len(made):
            self._add(position[made], changes.left[made] * np.int64(RADIX) + changes.right[made])

    def sites(self, records: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Where these records' pairs still occur, ascending, and which of them is at each site."""
        ends = self.start[records + 1]
        sizes = ends - self.start[records]
        which = np.arange(len(records)).repeat(sizes)
        listed = self.index[np.arange(len(which)) + (ends - sizes.cumsum())[which]]
        still_there = self.record_at.take(listed) == records[which]
        folded = (listed.astype(np.int64) << 32 | which)[still_there]
        folded.sort()
        return folded >> 32, folded & 0xFFFFFFFF

    def _add(self, position: np.ndarray, pair: np.ndarray) -> None:
        """Sort new occurrences by pair, and make a record of each run of equal pairs."""
        order = pair.argsort()
        position, pair = position[order], pair[order]
        is_bound = np.ones(len(pair) + 1, bool)
        is_bound[1:-1] = pair[1:] != pair[:-1]
        bounds = is_bound.nonzero()[0]
        first, end, used = self.size, self.size + len(bounds) - 1, self.start[self.size]
        self.pair[first:end] = pair[bounds[:-1]]
        self.count[first:end] = np.add.reduceat(self.weight[position], bounds[:-1])
        self.start[first : end + 1] = used + bounds
        self.index[used : used + len(position)] = position
        self.record_at[position] = np.arange(first, end).repeat(bounds[1:] - bounds[:-1])
        self.size = end
