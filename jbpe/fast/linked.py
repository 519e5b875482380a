"""The text in training: a linked list of tokens that jitted JAX merges in place.

A token never moves. A merge writes the new id over its left token and links past its right one,
so its cost does not depend on the length of the text. A *site* is the position of that left token.

    position  1 2 3 4                             1 2 3 4
    token     3 7 7 7    merge (7, 7) at site 2   3 9 7 7    No link leads to position 3 any more,
    after     2 3 4 0    into the new id 9:       2 4 4 0    so the text reads 3 9 7.
"""

import math
from functools import partial
from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array, lax

from jbpe.fast.handover import cpu
from jbpe.fast.lookup import read

EDGE = 0
"""The position beyond both ends of every chunk. The text itself starts at position 1."""

NO_TOKEN = -1
"""The token at `EDGE`."""

BLOCK = 1024
"""Sites per jitted call. One fixed size means one compiled program."""

BUCKETS = (2**17, 2**19, 2**21, 2**23, 2**25, 2**26, 2**27)
"""The lengths that the list is padded to. JAX compiles once for each."""


class Links(NamedTuple):
    """At each position, the token and the positions of its neighbours: int32[bucket] each."""

    token: Array
    before: Array
    after: Array


class Occurrences(NamedTuple):
    """Pairs of tokens, and the position where each starts: int[m] each."""

    position: np.ndarray
    left: np.ndarray
    right: np.ndarray


class LinkedText:
    """Chunks of tokens, laid end to end, in which no link crosses from one chunk to the next.

    >>> text = LinkedText(np.array([3, 7, 7, 7]), lengths=np.array([4]))
    >>> text.skipped(np.array([2, 3])).tolist()
    [False, True]
    >>> lost, made = text.merge(np.array([2]), new_ids=np.array([9]))
    >>> lost.tolist(), np.transpose(made).tolist()
    ([1, 2, 3], [[1, 3, 9], [2, 9, 7]])
    """

    def __init__(self, tokens: np.ndarray, lengths: np.ndarray) -> None:
        n = len(tokens)
        token, before, after = np.zeros((3, min(size for size in BUCKETS if size > n)), np.int32)
        token[EDGE], token[1 : n + 1] = NO_TOKEN, tokens
        before[1 : n + 1] = np.arange(n, dtype=np.int32)
        np.add(before[1 : n + 1], 2, out=after[1 : n + 1])
        last = np.cumsum(lengths)
        after[last] = before[last[last < n] + 1] = EDGE
        self.links = Links(*jax.device_put((token, before, after), cpu()))

    def skipped(self, sites: np.ndarray) -> np.ndarray:
        """Which of the ascending sites overlap a merge before them: int[m] -> bool[m]."""
        takes_next = np.append(np.asarray(self.links.after)[sites[:-1]] == sites[1:], False)
        if not takes_next.any():
            return takes_next
        skip, masks = np.False_, []
        with jax.default_device(cpu()):
            for block in _blocks(takes_next, False):
                skip, mask = skip_scan(skip, block)
                masks.append(mask)
        return np.concatenate(masks)[: len(sites)]

    def merge(self, sites: np.ndarray, new_ids: np.ndarray) -> tuple[np.ndarray, Occurrences]:
        """Merge at ascending sites that do not overlap: int[m], int[m].

        Returns the positions that have lost the pair they had, each once but for `EDGE`, and the
        pairs that are new.
        """
        reports = []
        for block in zip(_blocks(sites, EDGE), _blocks(new_ids, NO_TOKEN), strict=True):
            self.links, report = _merge_block(self.links, *block)
            reports.append(report)
        previous, taken, on_left, on_right = np.concatenate(reports, axis=1)[:, : len(sites)]
        # Each site changes the pairs on both sides of it. The pair between two sites is left to
        # the second, which saw both new tokens even if the two fell in different blocks.
        position = np.concatenate([previous, sites])
        repeated = (previous[1:] == sites[:-1]).nonzero()[0]
        position[len(sites) + repeated], on_right[repeated] = EDGE, NO_TOKEN
        left, right = np.concatenate([on_left, new_ids]), np.concatenate([new_ids, on_right])
        real = np.minimum(left, right) != NO_TOKEN
        made = Occurrences(position[real], left[real], right[real])
        return np.concatenate([position, taken]), made


@partial(jax.jit, donate_argnums=0)
def _merge_block(links: Links, sites: Array, new_ids: Array) -> tuple[Links, Array]:
    """Merge at `sites` (int32[BLOCK]), and report on their surroundings: int32[4, BLOCK].

    Donating `links` lets JAX update the arrays in place, where it would otherwise copy them.
    """
    taken = read(links.after, sites)
    beyond = read(links.after, taken)
    token = _write(links.token, sites, new_ids)
    after = _write(links.after, sites, beyond)
    before = _write(links.before, beyond, sites)
    previous = read(before, sites)
    report = jnp.stack([previous, taken, read(token, previous), read(token, beyond)])
    return Links(token, before, after), report


@jax.jit
def skip_scan(skip: Array, is_cand: Array) -> tuple[Array, Array]:
    """The skip flag after these positions, and lesson 7's skip mask, given the flag before them.

    It is that lesson's first scan, which on a CPU is the quickest to compile and run.

    >>> skip_scan(False, jnp.array([1, 1, 1, 0, 1]))[1].astype(int).tolist()
    [0, 1, 0, 1, 0]
    """

    def step(skip: Array, is_cand: Array) -> tuple[Array, Array]:
        return is_cand & ~skip, skip

    return lax.scan(step, skip, is_cand.astype(bool), unroll=4)


def _write(array: Array, positions: Array, values: Array) -> Array:
    """Like `read`, it spares the index checks: every link points inside the list."""
    return array.at[positions].set(values, mode="promise_in_bounds", wrap_negative_indices=False)


def _blocks(values: np.ndarray, padding: int) -> np.ndarray:
    """`values` in rows of `BLOCK`, the last one padded: int[m] -> int32[rows, BLOCK].

    Sites are padded with `EDGE`, where a merge does no harm, so no block needs a mask.
    """
    padded = np.full(math.ceil(len(values) / BLOCK) * BLOCK, padding, np.int32)
    padded[: len(values)] = values
    return padded.reshape(-1, BLOCK)
