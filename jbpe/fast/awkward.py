"""The few chunks of a published model that levels would get wrong. Plain Python merges those.

    A chunk that                            With Llama 3, SmolLM2 or Falcon
    is a token that no merge makes          " Việt" is one id, though merging gives three
    holds the bytes of a late token         " rahatsız" holds " rahat"; see `Model.late_tokens`
    holds a byte that has no token          0x04, which is an error that names the character
    is cut by `Model.byte_splits`           " 12345" is " ", "123" and "45"

Any other chunk cannot come to a late merge, so merging it by levels is exact.
"""

import re
from collections.abc import Callable

import numpy as np

from jbpe.fast.markers import GAP, NOT_IN_UTF8
from jbpe.fast.ragged import Ragged
from jbpe.model import Model
from jbpe.pipeline import split_bytes_by


class Awkward:
    """It is false for a model that has no such chunks, as every trained one is."""

    def __init__(self, model: Model) -> None:
        self._model = model
        inside = [*model.late_tokens, *(bytes([byte]) for byte in model.missing_bytes)]
        self._inside = b"|".join(map(re.escape, filter(NOT_IN_UTF8.isdisjoint, inside)))
        self._whole = set(filter(NOT_IN_UTF8.isdisjoint, model.unmerged_ids))

    def __bool__(self) -> bool:
        return bool(self._inside or self._whole or self._model.byte_splits)

    def merge(self, chunks: Ragged, by_levels: Callable[[Ragged], Ragged]) -> Ragged:
        """The public ids of each chunk, by `by_levels` for all but the awkward ones."""
        is_awkward = self._find(chunks)
        usual, awkward = np.flatnonzero(~is_awkward), np.flatnonzero(is_awkward)
        texts = [row.decode() for row in chunks.take(awkward).rows()]
        merged = [Ragged.from_ids([self._model.merge_step.apply(text) for text in texts])]
        merged += map(by_levels, chunks.take(usual).groups(2**22))
        return Ragged.concatenate(merged).take(np.argsort(np.append(awkward, usual), kind="stable"))

    def _find(self, chunks: Ragged) -> np.ndarray:
        rows = chunks.rows()
        found = np.fromiter(map(self._whole.__contains__, rows), bool, len(rows))
        if splits := self._model.byte_splits:
            found |= np.array([len(split_bytes_by(splits, row)) > 1 for row in rows], bool)
        if self._inside:
            starts = chunks.edges + np.arange(len(rows) + 1)  # With a GAP after each row.
            places = [match.start() for match in re.finditer(self._inside, bytes([GAP]).join(rows))]
            found[np.searchsorted(starts, places, side="right") - 1] = True
        return found
