"""A short text in plain Python, which compiles nothing and is done before arrays would be set up.

It gives the ids of `jbpe.pipeline`. Most words have come before, so the ids of each are kept as
the bytes of a uint32 array, and a text costs one split, a look-up for each chunk and one join.
"""

import re
from collections.abc import Callable, Sequence
from functools import partial
from itertools import pairwise

import numpy as np

from jbpe.fast.ragged import Ragged
from jbpe.fast.split_rules import RULES
from jbpe.model import Model
from jbpe.pipeline import Piece, Step, run
from jbpe.split import PATTERNS, split

CACHED_CHUNKS = 2**16
LONGEST_CACHED = 100

LONGEST_SCANNED = 256
"""Up to this many bytes, looking at all pairs after each merge is quicker than keeping a heap."""

PLAIN_BYTES = 800_000
"""Merging this much in plain Python takes less time than importing JAX and compiling."""


class ShortEncoder:
    """The last split and the merges of one model.

    >>> ShortEncoder(Model(np.array([[104, 105]]), pattern="gpt2")).encode("hi hi", []).tolist()
    [256, 32, 256]
    """

    def __init__(self, model: Model) -> None:
        self._split = partial(split, pattern=model.pattern)
        self._split_ascii = for_ascii(model.pattern) if model.pattern in RULES else self._split
        self._ids_of = _Chunks(model).__getitem__

    def encode(self, text: str, steps: Sequence[Step]) -> np.ndarray:
        """The public ids of `text`, which goes through `steps` before the last split."""
        ids = b"".join(map(self._encode, run(steps, [text]))) if steps else self._encode(text)
        return np.frombuffer(ids, np.uint32)

    def _encode(self, piece: Piece) -> bytes:
        if not isinstance(piece, str):
            return np.uint32(piece).tobytes()
        chunks = self._split_ascii(piece) if piece.isascii() else self._split(piece)
        return b"".join(map(self._ids_of, chunks))


def for_ascii(pattern: str) -> Callable[[str], list[str]]:
    """The split by a pattern of `RULES`, for ASCII alone. There Python's own `re` is quicker."""
    source = PATTERNS.get(pattern, pattern).replace(r"\p{L}\p{N}", r"A-Za-z\d")  # Inside a class.
    return re.compile(source.replace(r"\p{L}", "[A-Za-z]").replace(r"\p{N}", r"\d"), re.A).findall


class _Chunks(dict[str, bytes]):
    """The ids of each chunk. One that is missing is merged, and then kept."""

    def __init__(self, model: Model) -> None:
        self._model = model
        self._public: list[bytes] = model.to_public.view("V4").tolist()
        self._missing = frozenset(model.missing_bytes)
        self._whole = model.unmerged_ids
        self._merge = _scanner(model)

    def __missing__(self, chunk: str) -> bytes:
        data = chunk.encode()
        unusual = self._model.byte_splits or not self._missing.isdisjoint(data)
        if unusual or len(data) > LONGEST_SCANNED:
            ids = np.array(self._model.merge_step.apply(chunk), np.uint32).tobytes()
        elif data in self._whole:
            ids = np.uint32(self._whole[data]).tobytes()
        else:
            ids = b"".join([self._public[i] for i in self._merge(data)])
        if len(chunk) <= LONGEST_CACHED:
            if len(self) >= CACHED_CHUNKS:
                self.clear()
            self[chunk] = ids
        return ids


class PlainMerger:
    """Stands in for `merge_long` until the new chunks have used up `PLAIN_BYTES`."""

    def __init__(self, model: Model) -> None:
        self._merge = _scanner(model)
        self._known: dict[bytes, list[int]] = {}
        self._spent = 0

    def merge(self, chunks: Ragged) -> Ragged | None:
        """The internal ids of each chunk, or None if JAX should take over."""
        if self._spent > PLAIN_BYTES or len(chunks.values) > PLAIN_BYTES:
            return None
        rows = chunks.rows()
        new = [row for row in rows if row not in self._known]
        self._spent += sum(n + n * n // LONGEST_SCANNED for n in map(len, new))
        if self._spent > PLAIN_BYTES:
            return None
        self._known.update({row: self._merge(row) for row in new})
        return Ragged.from_ids([self._known[row] for row in rows])


def _scanner(model: Model) -> Callable[[bytes], list[int]]:
    """Internal ids rise with the rank, so the pair that would make the lowest id goes first."""
    none, radix = model.internal_size, model.internal_size + 1
    # A pair is folded into one number. Backwards, so that the first of its merges stays.
    pairs = model.merges[::-1] @ np.array([radix, 1])
    new_ids = reversed(range(model.base_vocab, model.first_special))
    get = dict(zip(pairs.tolist(), new_ids, strict=True)).get

    def merge(data: bytes) -> list[int]:
        tokens = [none, *data, none]
        makes = [get(left * radix + right, none) for left, right in pairwise(tokens)]
        while (new := min(makes)) != none:
            at = makes.index(new)
            del tokens[at], makes[at]
            tokens[at] = new
            makes[at - 1] = get(tokens[at - 1] * radix + new, none)
            makes[at] = get(new * radix + tokens[at + 1], none)
        return tokens[1:-1]

    return merge
