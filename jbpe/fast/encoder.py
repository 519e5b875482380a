"""From text to ids: merge each distinct chunk once, then copy its tokens to where it occurs."""

from collections.abc import Collection, Iterable
from itertools import zip_longest

import numpy as np
import regex

from jbpe.constants import PAD_ID
from jbpe.fast.distinct import distinct
from jbpe.fast.lookup import build_table
from jbpe.fast.markers import GAP
from jbpe.fast.merge_long import merge_long
from jbpe.fast.merge_short import WINDOW, merge_short
from jbpe.fast.ragged import Ragged
from jbpe.fast.seams import cut_at_seams, find_seams
from jbpe.fast.slabs import chunks_by_regex, distinct_by_slab
from jbpe.fast.threads import thread_map
from jbpe.model import Model
from jbpe.split import cut_at_special_tokens

SHORT = 4096
"""Up to this many characters, finding the distinct chunks costs more time than it saves."""

MAX_CHUNK_BYTES = 2**27 - 1
"""The longest chunk. Merging it can take 16 bytes a position, which is 2 GB."""

_TRAILING_SPACE = regex.compile(r"(?r)\s+\Z")  # (?r) searches from the end.


class Encoder:
    """The tables that encoding with one model needs.

    >>> encoder = Encoder(Model(np.array([[104, 105]]), special_tokens=("<end>",)))
    >>> [ids.tolist() for ids in encoder.encode(["hi<end>", "oh"], allowed={"<end>"})]
    [[256, 257], [111, 104]]
    """

    def __init__(self, model: Model) -> None:
        self._model = model
        self._table = build_table(model.merges, model.base_vocab)
        self._seams = find_seams(model)
        self._to_public = model.to_public.copy()
        self._to_public[GAP] = PAD_ID

    def encode(self, documents: Iterable[str], allowed: Collection[str]) -> list[np.ndarray]:
        """The public ids of each document, where the `allowed` special tokens get their own."""
        parts: list[str] = []
        following: list[int | np.uint32] = []  # After each part: a special id, or a document's end.
        for document in documents:
            pieces = cut_at_special_tokens(document, allowed)
            for part, special in zip_longest(pieces[::2], pieces[1::2]):
                swallows = special in self._model.lstrip_tokens
                parts.append(_TRAILING_SPACE.sub("", part) if swallows else part)
                following.append(self._model.special_ids.get(special, PAD_ID))
        if not parts:
            return []
        ids = self._encode_parts(parts)
        gaps = np.flatnonzero(ids == PAD_ID)
        ids[gaps] = following
        ends = gaps[ids[gaps] == PAD_ID].tolist()
        return [ids[before + 1 : end] for before, end in zip([-1, *ends], ends, strict=False)]

    def _encode_parts(self, parts: list[str]) -> np.ndarray:
        """The ids of all `parts`, with PAD_ID after each."""
        if sum(map(len, parts)) + len(parts) <= SHORT:
            chunks = list(chunks_by_regex(parts, self._model.pattern))
            if max(map(len, chunks)) < WINDOW:
                return self._to_public[merge_short(self._table, chunks)]
        return self._encode_distinct(parts)

    def _encode_distinct(self, parts: list[str]) -> np.ndarray:
        slabs = list(distinct_by_slab(parts, self._model.pattern, self._refine))
        chunks, which = distinct(Ragged.concatenate([slab.chunks for slab in slabs]))
        by_length = np.argsort(chunks.lengths.clip(max=255).astype(np.uint8), kind="stable")
        merged = merge_long(self._table, chunks.take(by_length))
        tokens = Ragged(self._to_public.take(merged.values), merged.edges)

        # For each slab, the row of `tokens` that each of its distinct chunks became.
        row = np.empty_like(by_length)
        row[by_length] = np.arange(len(row))
        slab_rows = np.split(row[which], np.cumsum([len(slab.chunks) for slab in slabs]))

        def spell_out(i: int) -> np.ndarray:
            return tokens.take(slab_rows[i]).take(slabs[i].which).values

        return np.concatenate(list(thread_map(spell_out, range(len(slabs)))))

    def _refine(self, chunks: Ragged) -> Ragged:
        if len(chunks.values) > MAX_CHUNK_BYTES and chunks.lengths.max() > MAX_CHUNK_BYTES:
            raise ValueError(
                f"an unsplit stretch of {chunks.lengths.max():,} bytes passes the limit of "
                f'{MAX_CHUNK_BYTES:,}: encode it in pieces, or use a pattern such as "gpt2"'
            )
        return cut_at_seams(chunks, self._seams)
