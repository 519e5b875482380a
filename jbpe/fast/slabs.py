"""From text to distinct chunks, a slab at a time, so that the working arrays stay small.

The input is a series of parts: stretches of text that hold no special token. A GAP follows each.
"""

from collections.abc import Iterable, Iterator

from jbpe.fast.array_split import RULES, cut_safely, split_bytes
from jbpe.fast.distinct import Distinct, distinct
from jbpe.fast.markers import GAP
from jbpe.fast.ragged import Ragged
from jbpe.fast.threads import thread_map
from jbpe.split import iter_chunks
from jbpe.text import to_bytes

SLAB_BYTES = 2**19


def distinct_by_slab(parts: Iterable[str], pattern: str | None) -> Iterator[Distinct]:
    """Split each slab of the input, and find its distinct chunks."""
    if pattern is None or pattern not in RULES:
        chunks = chunks_by_regex(parts, pattern)
        return (distinct(Ragged.from_bytes(slab)) for slab in _slabs(chunks))
    slabs = _slabs(_safe_pieces(parts))
    return thread_map(lambda slab: distinct(split_bytes(b"".join(slab), pattern)), slabs)


def chunks_by_regex(parts: Iterable[str], pattern: str | None) -> Iterator[bytes]:
    r"""Every chunk in turn, by the `regex` module.

    >>> list(chunks_by_regex(["to be"], "gpt2"))
    [b'to', b' be', b'\xff']
    """
    for part in parts:
        yield from map(str.encode, iter_chunks(to_bytes(part).decode(), pattern))
        yield bytes([GAP])


def _safe_pieces(parts: Iterable[str]) -> Iterator[bytes]:
    for part in parts:
        yield from map(to_bytes, cut_safely(part, SLAB_BYTES))
        yield bytes([GAP])


def _slabs(pieces: Iterable[bytes]) -> Iterator[list[bytes]]:
    slab: list[bytes] = []
    size = 0
    for piece in pieces:
        if size >= SLAB_BYTES:
            yield slab
            slab, size = [], 0
        slab.append(piece)
        size += len(piece)
    if slab:
        yield slab
