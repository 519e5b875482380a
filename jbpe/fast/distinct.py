"""Find the distinct chunks, so that a word is merged once however often it occurs."""

from functools import reduce
from typing import NamedTuple

import numpy as np

from jbpe.fast.ragged import Ragged

LONG = 40
"""Chunks of this many bytes are few, and a dict compares them sooner than arrays do."""

_PADDING = np.array([2**64 - 256**length for length in range(9)], np.uint64)
"""Sets the bytes of a word beyond a given length to 0xFF, which no text holds."""

_MIX = 0x9E3779B97F4A7C15
"""Multiplying by this odd number stirs every bit of a word into the top bits."""


class Distinct(NamedTuple):
    """Chunk `i` of the text is row `which[i]` of `chunks`."""

    chunks: Ragged
    which: np.ndarray


def distinct(chunks: Ragged) -> Distinct:
    """Each different chunk once, in no particular order.

    >>> found = distinct(Ragged.from_bytes([b"to", b"be", b"to"]))
    >>> len(found.chunks), found.chunks.take(found.which).values.tobytes()
    (2, b'tobeto')
    """
    leader = _chunk_leaders(chunks)
    leaders = np.flatnonzero(leader == np.arange(len(chunks)))
    row = np.empty(len(chunks), np.int32)
    row[leaders] = np.arange(len(leaders))
    kept = chunks if len(leaders) == len(chunks) else chunks.take(leaders)
    return Distinct(kept, row.take(leader))


def _chunk_leaders(chunks: Ragged) -> np.ndarray:
    """For each chunk, the index of the one that stands for all chunks equal to it.

    Group the chunks by their first 8 bytes, then divide the groups by the next 8, and so on.
    Eight bytes are read as one uint64, so `teapot` is compared in one step, as `teapot` FF FF.
    Of `teapot`, `tokenize` and `tokenizer`, the last two share a group until the second pass.
    """
    data = chunks.values.tobytes() + bytes(8)
    starts, lengths = chunks.edges[:-1], chunks.lengths
    eight_bytes_at = np.ndarray(len(data) - 7, "<u8", data, strides=(1,))

    def word(at: np.ndarray, length: np.ndarray) -> np.ndarray:
        return eight_bytes_at[at] | _PADDING.take(length, mode="clip")

    leader = _key_leaders([word(starts, lengths)])
    left = np.flatnonzero(lengths >= 8)
    for offset in range(8, LONG, 8):
        remaining = lengths[left] - offset
        keys = [leader[left].astype(np.uint64), word(starts[left] + offset, remaining)]
        leader[left] = left[_key_leaders(keys)]
        left = left[remaining >= 8]
    seen: dict[bytes, int] = {}
    spans = zip(left.tolist(), starts[left].tolist(), lengths[left].tolist(), strict=True)
    leader[left] = [seen.setdefault(data[at : at + length], i) for i, at, length in spans]
    return leader


def _key_leaders(keys: list[np.ndarray], attempt: int = 1) -> np.ndarray:
    """For each row of the uint64 columns `keys`, the index of one row that equals it.

    Every row writes its index into a hash table, and reads back the one index that stayed in its
    slot. A row that differs from that one has only collided with it, and tries again.

        key        9  4  7  7    Say that the 9 and the 7s hash to the same slot.
        read back  3  1  3  3    Row 3's index stayed there. Row 0 holds no 7, so it tries again.
    """
    mix = np.uint64(pow(_MIX, attempt, 2**64))
    hashed = keys[0] * mix
    for column in keys[1:]:
        hashed = (hashed ^ column) * mix
    bits = len(hashed).bit_length() + 1
    slot = (hashed >> (64 - bits)).view(np.int64)
    table = np.empty(2**bits, np.int32)
    table[slot] = np.arange(len(slot), dtype=np.int32)
    leader = table.take(slot).astype(np.intp)
    differs = reduce(np.logical_or, [column.take(leader) != column for column in keys])
    lost = np.flatnonzero(differs)
    if len(lost):
        leader[lost] = lost[_key_leaders([column[lost] for column in keys], attempt + 1)]
    return leader
