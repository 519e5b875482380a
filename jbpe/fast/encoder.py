"""From text to ids: merge each distinct chunk once, then copy its tokens to where it occurs."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, lru_cache

import numpy as np

from jbpe._support.interrupts import heeding_ctrl_c
from jbpe._support.text import well_formed
from jbpe.fast.awkward import Awkward
from jbpe.fast.cuts import Cuts
from jbpe.fast.distinct import distinct
from jbpe.fast.heap import release_free_memory
from jbpe.fast.markers import GAP
from jbpe.fast.ragged import Ragged
from jbpe.fast.seams import cut_at_seams, find_seams
from jbpe.fast.short import PlainMerger, ShortEncoder
from jbpe.fast.slabs import distinct_by_slab, share_out
from jbpe.fast.threads import thread_map
from jbpe.model import MAX_IDS, Model
from jbpe.pipeline import Piece, Split, Step, run

SHORT = 4096
"""Up to this many characters, plain Python is done sooner than arrays are."""

RELEASE_EVERY = 2**23
"""After this many characters, a stream gives the memory that it has freed back."""

AFTER_PIECE, AFTER_DOCUMENT = MAX_IDS + 1, MAX_IDS + 2
"""Marks among the ids, which no token has."""

Packed = tuple[np.ndarray, np.ndarray]
"""uint32 ids and int64 edges: document `i` is `ids[edges[i] : edges[i + 1]]`."""


class Encoder:
    """The tables that encoding with one model needs. Each is made when it is first used.

    If it is `short_lived`, it does without JAX for as long as that is quicker than starting it.

    >>> encoder = Encoder(Model(np.array([[104, 105]]), special_tokens=("<end>",)))
    >>> ids, edges = encoder.encode(["hi<end>", "oh"], allowed=frozenset({"<end>"}))
    >>> ids.tolist(), edges.tolist()
    ([256, 257, 111, 104], [0, 2, 4])
    """

    def __init__(self, model: Model, short_lived: bool = False) -> None:
        self._model = model
        self._plain = PlainMerger(model) if short_lived else None
        self._text_steps = lru_cache(16)(model.text_steps)

    def encode(self, documents: Sequence[str], allowed: frozenset[str]) -> Packed:
        """The public ids of the documents, where the `allowed` special tokens get their own."""
        if sum(map(len, documents)) + len(documents) > SHORT:
            return self._encode_long(documents, allowed)
        ids = [self.encode_one(document, allowed) for document in documents]
        return np.concatenate([np.zeros(0, np.uint32), *ids]), np.cumsum([0, *map(len, ids)])

    def encode_one(self, text: str, allowed: frozenset[str]) -> np.ndarray:
        """The public ids of one text."""
        if len(text) >= SHORT:
            return self._encode_long([text], allowed)[0]
        return self._short.encode(well_formed(text), self._text_steps(allowed))

    def stream(
        self, pieces: Iterable[str], allowed: frozenset[str], size: int
    ) -> Iterator[np.ndarray]:
        """The ids of the text that `pieces` make up, in blocks of up to `size` characters or so."""
        since_release = 0
        for block in self.cuts(allowed).blocks(pieces, size):
            yield self.encode_one(block, allowed)
            since_release += len(block)
            if since_release > RELEASE_EVERY:
                release_free_memory()
                since_release = 0

    def cuts(self, allowed: frozenset[str]) -> Cuts:
        """Where a text can be cut. Some models must see each chunk whole."""
        seams = None if self._model.ignore_merges or self._model.byte_splits else self._seams
        split = [] if self._model.pattern is None else [Split(self._model.pattern)]
        return Cuts([*self._text_steps(allowed), *split], seams)

    @heeding_ctrl_c()
    def _encode_long(self, documents: Sequence[str], allowed: frozenset[str]) -> Packed:
        """Each text leaves a mark after its ids, and the marks show where the finished ids go.

        pieces   "hi"      7     (the document's end)
        ids      256 mark                               ->   256 7, and an edge at 2
        """
        in_python, splits = share_out(self._model, allowed)
        parts = documents
        if in_python:
            pieces: list[Piece] = [AFTER_DOCUMENT] * (2 * len(documents))
            pieces[::2] = map(well_formed, documents)
            pieces = run(in_python, pieces)
            is_text = np.array([isinstance(piece, str) for piece in pieces])
            mixed = np.array(pieces, object)
            parts, finished = mixed[is_text].tolist() or [""], mixed[~is_text].astype(np.uint32)
        ids = self._encode_parts(parts, splits)
        marks = np.flatnonzero(ids == AFTER_PIECE)
        ids, edges = np.delete(ids, marks), np.append(0, marks - np.arange(len(marks)))
        if in_python:
            is_id = finished != AFTER_DOCUMENT
            places = edges[np.cumsum(is_text)[~is_text]]
            ids = np.insert(ids, places[is_id], finished[is_id])
            edges = np.append(0, (places + np.cumsum(is_id))[~is_id])
        return ids, edges

    def _encode_parts(self, parts: Sequence[str], splits: Sequence[Step]) -> np.ndarray:
        """The ids of all `parts`, with AFTER_PIECE after each."""
        # An awkward chunk is only recognised while it is whole, so then the seams must wait.
        slabs = list(distinct_by_slab(parts, splits, None if self._awkward else self._seams))
        chunks, which = distinct(Ragged.concatenate([slab.chunks for slab in slabs]))
        if self._awkward:
            tokens = self._awkward.merge(chunks, self._cut_and_merge)
        else:
            tokens = self._merge(chunks)
        slab_rows = np.split(which, np.cumsum([len(slab.chunks) for slab in slabs]))

        def spell_out(i: int) -> np.ndarray:
            return tokens.take(slab_rows[i]).take(slabs[i].which).values

        return np.concatenate(list(thread_map(spell_out, range(len(slabs)))))

    def _cut_and_merge(self, chunks: Ragged) -> Ragged:
        cut = cut_at_seams(chunks, self._seams)
        if cut is chunks:
            return self._merge(chunks)
        pieces, which = distinct(cut)
        tokens = self._merge(pieces).take(which)
        return Ragged(tokens.values, tokens.edges[np.searchsorted(cut.edges, chunks.edges)])

    def _merge(self, chunks: Ragged) -> Ragged:
        """The public ids of each chunk."""
        merged = self._plain.merge(chunks) if self._plain else None
        if merged is None:
            merged = self._merge_long(chunks)
        return Ragged(self._to_public.take(merged.values), merged.edges)

    @cached_property
    def _short(self) -> ShortEncoder:
        return ShortEncoder(self._model)

    @cached_property
    def _awkward(self) -> Awkward:
        return Awkward(self._model)

    @cached_property
    def _merge_long(self) -> Callable[[Ragged], Ragged]:
        from jbpe.fast.merge_long import merger  # It imports JAX.

        return merger(self._model.merges, self._model.base_vocab)

    @cached_property
    def _seams(self) -> np.ndarray:
        return find_seams(self._model)

    @cached_property
    def _to_public(self) -> np.ndarray:
        to_public = self._model.to_public.copy()
        to_public[GAP] = AFTER_PIECE
        return to_public
