"""Rows of different lengths in one flat array: how the engine holds chunks and tokens."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, pairwise

import numpy as np


@dataclass(frozen=True, eq=False)
class Ragged:
    """Row `i` is `values[edges[i] : edges[i + 1]]`. No row is empty.

    >>> rows = Ragged.from_bytes([b"to", b" be"])
    >>> rows.edges.tolist(), rows.take(np.array([1, 0, 1])).values.tobytes()
    ([0, 2, 5], b' beto be')
    """

    values: np.ndarray
    edges: np.ndarray

    @classmethod
    def from_lengths(cls, values: np.ndarray, lengths: np.ndarray) -> "Ragged":
        """`values`, cut into rows of the given lengths."""
        return cls(values, _edges(lengths))

    @classmethod
    def from_bytes(cls, rows: Sequence[bytes]) -> "Ragged":
        """A uint8 row for each byte string."""
        lengths = np.fromiter(map(len, rows), np.intp, len(rows))
        return cls.from_lengths(np.frombuffer(b"".join(rows), np.uint8), lengths)

    @classmethod
    def from_ids(cls, rows: Sequence[Sequence[int]]) -> "Ragged":
        """A uint32 row for each list of ids."""
        lengths = np.fromiter(map(len, rows), np.intp, len(rows))
        return cls.from_lengths(np.fromiter(chain.from_iterable(rows), np.uint32), lengths)

    @classmethod
    def concatenate(cls, parts: Sequence["Ragged"]) -> "Ragged":
        """The rows of all `parts`, in order."""
        lengths = np.concatenate([part.lengths for part in parts])
        return cls.from_lengths(np.concatenate([part.values for part in parts]), lengths)

    def __len__(self) -> int:
        return len(self.edges) - 1

    @cached_property
    def lengths(self) -> np.ndarray:
        """The length of each row."""
        return np.diff(self.edges)

    def rows(self) -> list[bytes]:
        """The bytes of each uint8 row."""
        data = self.values.tobytes()
        return [data[start:end] for start, end in pairwise(self.edges.tolist())]

    def groups(self, size: int) -> Iterator["Ragged"]:
        """The rows in groups of at most `size` values. A longer row is a group by itself."""
        first = 0
        while first < len(self):
            fits = np.searchsorted(self.edges, self.edges[first] + size, side="right") - 1
            end = max(int(fits), first + 1)
            edges = self.edges[first : end + 1]
            yield Ragged(self.values[edges[0] : edges[-1]], edges - edges[0])
            first = end

    def take(self, rows: np.ndarray) -> "Ragged":
        """The given rows, in the given order and with any repeats."""
        starts, lengths = self.edges.take(rows), self.lengths.take(rows)
        edges = _edges(lengths)
        if edges[-1] > 256 * len(rows):  # Long rows are quicker to copy whole.
            copies = [self.values[at : at + n] for at, n in zip(starts, lengths, strict=True)]
            return Ragged(np.concatenate(copies), edges)
        # The place to read from moves on by 1 within a row, and jumps where a row begins.
        # For rows 1 and 0 of `to be`, the moves 2 1 1 -4 1 add up to the places 2 3 4 0 1.
        moves = np.ones(edges[-1], np.intp)
        moves[:1] = starts[:1]
        moves[edges[1:-1]] = np.diff(starts) - lengths[:-1] + 1
        return Ragged(self.values.take(np.cumsum(moves, out=moves)), edges)


def _edges(lengths: np.ndarray) -> np.ndarray:
    edges = np.zeros(len(lengths) + 1, np.intp)
    np.cumsum(lengths, out=edges[1:])
    return edges
