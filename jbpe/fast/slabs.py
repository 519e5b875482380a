"""From text to distinct chunks, a slab at a time, so that the working arrays stay small.

The input is a series of parts: stretches of text that hold no special token. A GAP follows each.
"""

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain

import numpy as np

from jbpe._support.text import to_bytes, well_formed
from jbpe.fast.array_split import split_bytes
from jbpe.fast.cuts import Cuts
from jbpe.fast.distinct import Distinct, distinct
from jbpe.fast.markers import GAP
from jbpe.fast.ragged import Ragged
from jbpe.fast.seams import cut_at_seams
from jbpe.fast.split_rules import RULES
from jbpe.fast.threads import thread_map
from jbpe.model import Model
from jbpe.pipeline import Digits, Split, Step
from jbpe.split import iter_chunks

SLAB_BYTES = 2**20

MAX_CHUNK_BYTES = 2**27 - 1
"""The longest chunk. Merging it can take 16 bytes a position, which is 2 GB."""


def share_out(model: Model, allowed: Collection[str]) -> tuple[list[Step], list[Step]]:
    """The steps before merging: those that run as they are, and the splits that the slabs do."""
    steps = model.text_steps(allowed)
    if model.pattern is None:
        return steps, []
    if model.pattern in RULES and steps[-1:] == [Digits()]:
        return steps[:-1], [Digits(), Split(model.pattern)]
    return steps, [Split(model.pattern)]


def distinct_by_slab(
    parts: Iterable[str], splits: Sequence[Step], seams: np.ndarray | None = None
) -> Iterator[Distinct]:
    """Split each slab of the input, cut it further at any `seams`, and find its distinct chunks."""
    pattern = next((step.pattern for step in splits if isinstance(step, Split)), None)

    def work(chunks: Ragged) -> list[Distinct]:
        if seams is not None:
            chunks = cut_at_seams(chunks, seams)
        # One huge chunk makes a huge slab, and may just have been cut into very many.
        return [distinct(group) for group in chunks.groups(4 * SLAB_BYTES)]

    def by_arrays(slab: list[str]) -> list[Distinct]:
        text = max(slab, key=len)
        if 4 * len(text) > MAX_CHUNK_BYTES:  # The arrays would take 15 bytes for each of these.
            _check_length(to_bytes(max(iter_chunks(text, pattern), key=_size)), pattern)
        return work(split_bytes(_joined(slab), pattern or "", digits=Digits() in splits))

    if pattern in RULES:
        return chain.from_iterable(thread_map(by_arrays, _slabs(parts, Cuts(splits))))
    return chain.from_iterable(thread_map(work, _slabs_by_regex(parts, pattern)))


def _slabs(parts: Iterable[str], cuts: Cuts) -> Iterator[list[str]]:
    """Lists of texts, with a GAP to go between each two. A long part runs on into the next list."""
    slab: list[str] = []
    size = 0
    for part in parts:
        if len(part) > SLAB_BYTES:
            start = 0
            for place in cuts.places(part, SLAB_BYTES):
                yield [*slab, part[start:place]]
                slab, size, start = [], 0, place
            part = part[start:]
        slab.append(part)
        size += len(part) + 1
        if size >= SLAB_BYTES:
            yield [*slab, ""]
            slab, size = [], 0
    if slab:
        yield [*slab, ""]


def _size(text: str) -> int:
    return len(text) if text.isascii() else len(to_bytes(text))


def _check_length(chunk: bytes, pattern: str | None) -> None:
    if len(chunk) <= MAX_CHUNK_BYTES:
        return
    size = f"{len(chunk):,} bytes, which passes the limit of {MAX_CHUNK_BYTES:,}"
    if pattern is None:
        raise ValueError(
            f"without a pattern the text is one chunk of {size}: encode it in pieces, or use a "
            'pattern such as "gpt2"'
        )
    start = chunk[:20].decode(errors="ignore")
    raise ValueError(
        f"the text holds one word or run of {size}. It starts with {start!r}, and the pattern "
        "does not cut it: break it up, or leave it out"
    )


def _joined(slab: list[str]) -> bytes:
    try:
        return bytes([GAP]).join(map(str.encode, slab))
    except UnicodeEncodeError:
        return bytes([GAP]).join(map(to_bytes, slab))


def _slabs_by_regex(parts: Iterable[str], pattern: str | None) -> Iterator[Ragged]:
    slab: list[bytes] = []
    size = 0
    for part in parts:
        for chunk in chain(
            map(str.encode, iter_chunks(well_formed(part), pattern)), [bytes([GAP])]
        ):
            slab.append(chunk)
            size += len(chunk)
            if size >= SLAB_BYTES:
                _check_length(chunk, pattern)
                yield Ragged.from_bytes(slab)
                slab, size = [], 0
    if slab:
        yield Ragged.from_bytes(slab)
