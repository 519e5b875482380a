"""Encode many chunks, or a long one, touching only the places that merge.

The tokens stay where they are, in a linked list. In each round NumPy lists the sites: the pairs
at the lowest level of their chunk. Jitted JAX merges them, a block of sites at a time.
"""

import math
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array, lax

from jbpe.constants import PAD_ID
from jbpe.fast.handover import cpu
from jbpe.fast.linked import skip_scan
from jbpe.fast.lookup import NO_MERGE, MergeTable, build_table, look_up, read
from jbpe.fast.markers import END
from jbpe.fast.ragged import Ragged
from jbpe.fast.threads import thread_map

CAPACITY = 2**18
"""The length of the list. Only a single chunk that does not fit gets a longer one."""

BLOCK = 1024
"""Sites merged at once."""

BLOCKS_PER_CALL = 16


class Linked(NamedTuple):
    """uint32[capacity] each. A token that was merged into its left neighbour becomes PAD_ID."""

    token: Array
    before: Array
    after: Array
    level: Array
    """The level of the pair that starts here."""


def merger(merges: np.ndarray, base_vocab: int) -> Callable[[Ragged], Ragged]:
    """`merge_long` with a table on the CPU, which is then where the jitted code runs."""
    return partial(merge_long, jax.device_put(build_table(merges, base_vocab), cpu()))


def merge_long(table: MergeTable, chunks: Ragged) -> Ragged:
    """The tokens of each chunk. Those of like length go together, as they finish together."""
    by_length = np.argsort(chunks.lengths.clip(max=255).astype(np.uint8), kind="stable")
    chunks = chunks.take(by_length)
    ended = np.insert(chunks.values, chunks.edges[1:], END)
    groups = Ragged.from_lengths(ended, chunks.lengths + 1).groups(CAPACITY)
    merged = Ragged.concatenate(list(thread_map(partial(_merge_group, table), groups)))
    row = np.empty_like(by_length)
    row[by_length] = np.arange(len(row))
    return merged.take(row)


def _merge_group(table: MergeTable, chunks: Ragged) -> Ragged:
    size = len(chunks.values)
    capacity = max(CAPACITY, 1 << (size - 1).bit_length())
    text = _link(table, np.pad(chunks.values, (0, capacity - size), constant_values=END))
    edges = chunks.edges
    while True:
        sites, edges = _lowest_sites(np.asarray(text.level), edges)
        if not len(sites):
            break
        for start in range(0, len(sites), BLOCKS_PER_CALL * BLOCK):
            some = sites[start : start + BLOCKS_PER_CALL * BLOCK]
            # The list's last position holds an END, which never merges, so it serves as padding.
            blocks = np.full((BLOCKS_PER_CALL, BLOCK), capacity - 1, np.uint32)
            blocks.reshape(-1)[: len(some)] = some
            text = _merge_blocks(table, text, blocks, math.ceil(len(some) / BLOCK))
    tokens = np.asarray(text.token)[:size]
    tokens = tokens.compress(tokens != PAD_ID)
    lengths = np.diff(np.flatnonzero(tokens == END), prepend=-1) - 1
    return Ragged.from_lengths(tokens.compress(tokens != END), lengths)


def _lowest_sites(level: np.ndarray, edges: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The sites of this round, and `edges` without the finished chunks at either end.

    >>> level = np.uint32([2, 1, NO_MERGE, 5, NO_MERGE])  # two chunks, whose lowest are 1 and 5
    >>> _lowest_sites(level, edges=np.array([0, 3, 5]))[0].tolist()
    [1, 3]
    """
    level = level[edges[0] : edges[-1]]
    lowest = np.minimum.reduceat(level, edges[:-1] - edges[0])
    busy = np.flatnonzero(lowest != NO_MERGE)
    if not len(busy):
        return busy, edges
    lowest[lowest == NO_MERGE] = 0  # No pair has level 0, so a finished chunk lists no site.
    wanted = lowest if len(lowest) == 1 else np.repeat(lowest, np.diff(edges))
    return edges[0] + np.flatnonzero(level == wanted), edges[busy[0] : busy[-1] + 2]


@jax.jit
def _link(table: MergeTable, data: Array) -> Linked:
    token = data.astype(jnp.uint32)
    position = jnp.arange(len(data), dtype=jnp.uint32)
    last = len(data) - 1  # The list is a ring: the last END also comes before the first token.
    level, _ = look_up(table, token, jnp.roll(token, -1))
    return Linked(token, (position - 1) & last, (position + 1) & last, level)


@partial(jax.jit, donate_argnames="text")  # A donated array is updated in place.
def _merge_blocks(table: MergeTable, text: Linked, blocks: Array, used: int) -> Linked:
    return lax.fori_loop(0, used, lambda i, text: _merge_sites(table, text, blocks[i]), text)


def _merge_sites(table: MergeTable, text: Linked, sites: Array) -> Linked:
    """Merge at `sites`, which is uint32[BLOCK] and in rising order."""
    token, before, after, level = text
    taken = read(after, sites)
    beyond = read(after, taken)
    _, new_id = look_up(table, read(token, sites), read(token, taken))
    # The block before may have taken the first site's token. In a run such as `aaa`, each site
    # would take the token of the next.
    is_cand = read(level, sites) != NO_MERGE
    _, skipped = skip_scan(False, is_cand & (taken == jnp.roll(sites, -1)))
    merges = is_cand & ~skipped

    def write(array: Array, at: Array, values: Array | np.uint32) -> Array:
        return array.at[jnp.where(merges, at, len(array))].set(values, mode="drop")

    token = write(write(token, sites, new_id), taken, PAD_ID)
    after = write(after, sites, beyond)
    before = write(before, beyond, sites)
    level = write(level, taken, NO_MERGE)
    at = jnp.stack([sites, read(before, sites)])  # The two pairs that hold the new token.
    level = write(level, at, look_up(table, read(token, at), read(token, read(after, at)))[0])
    return Linked(token, before, after, level)
