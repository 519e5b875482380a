"""Boil a training text down to its distinct chunks and their weights."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from jbpe.fast.distinct import distinct
from jbpe.fast.markers import GAP
from jbpe.fast.ragged import Ragged
from jbpe.fast.slabs import SLAB_BYTES, distinct_by_slab, share_out
from jbpe.fast.trainer import check_limits
from jbpe.model import Model
from jbpe.pipeline import Step, run, split_bytes_by

MAX_UNSPLIT = 2**26 - 1
"""The most bytes that the distinct documents may hold together, if no pattern splits them."""


class Counted(NamedTuple):
    """Distinct chunks, and how often each occurs."""

    chunks: Ragged
    weights: np.ndarray


def count_chunks(documents: Iterable[str], model: Model) -> Counted:
    """The distinct chunks that `model` cuts. Memory grows with those, and not with the text.

    >>> chunks, weights = count_chunks(["ho ho", "hi ho"], Model(pattern="gpt2"))
    >>> sorted(zip(chunks.lengths.tolist(), weights.tolist()))
    [(2, 1), (2, 1), (3, 2)]
    """
    in_python, splits = share_out(model, model.special_tokens)
    pieces = (piece for document in documents for piece in run(in_python, [document]))
    parts = (piece for piece in pieces if isinstance(piece, str))
    tallies = [Counted(Ragged.from_bytes([]), np.zeros(0, np.int64))]
    waiting = 0
    for chunks, which in distinct_by_slab(_within_limits(parts, model), splits):
        tallies.append(Counted(chunks, np.bincount(which)))
        waiting += len(chunks.values)
        if waiting > max(4 * SLAB_BYTES, len(tallies[0].chunks.values)):
            tallies, waiting = [_add_up(tallies, model)], 0
    counted = _add_up(tallies, model)
    if model.byte_splits:
        return _add_up([_cut_further(counted, model.byte_splits)], model)
    return counted


def _cut_further(counted: Counted, splits: Sequence[Step]) -> Counted:
    parts = [split_bytes_by(splits, row) for row in counted.chunks.rows()]
    chunks = Ragged.from_bytes([part for of_one in parts for part in of_one])
    return Counted(chunks, counted.weights.repeat(list(map(len, parts))))


def check_unsplit(distinct: int) -> None:
    """Refuse too many distinct bytes for training without a pattern."""
    if distinct > MAX_UNSPLIT:
        raise ValueError(
            f"without a pattern, the text passes the limit of {MAX_UNSPLIT:,} bytes, as each takes "
            'about 50 bytes of memory: split it with --pattern gpt2 (in Python, pattern="gpt2"), '
            "or train on a sample"
        )


def _within_limits(parts: Iterable[str], model: Model) -> Iterator[str]:
    """Refuse too long a text while reading it, not after the work of splitting it."""
    characters = 0
    for part in parts:
        characters += len(part)
        check_limits(length=characters)
        if model.pattern is None:
            check_unsplit(len(part))
        yield part


def _add_up(tallies: list[Counted], model: Model) -> Counted:
    chunks, which = distinct(Ragged.concatenate([tally.chunks for tally in tallies]))
    weights = np.zeros(len(chunks), np.int64)
    np.add.at(weights, which, np.concatenate([tally.weights for tally in tallies]))
    text = np.flatnonzero(chunks.values[chunks.edges[:-1]] != GAP)
    size = chunks.lengths[text].sum()
    if model.pattern is None:
        check_unsplit(size)
    check_limits(distinct=size)
    return Counted(chunks.take(text), weights[text])
