"""One parallel merge worked out in plain Python, keeping every value that `jbpe.pairs` hides."""

from collections.abc import Sequence
from itertools import accumulate, product
from typing import Any

Step = tuple[int, int]
"""What a stretch of positions does to the skip flag: (flag out if 0 comes in, if 1 comes in)."""

Table = dict[tuple[Step, Step], Step]
"""All that a `combine` can be asked, with its answers."""

STEPS: list[Step] = [(0, 0), (0, 1), (1, 0), (1, 1)]
COMPOSITION: Table = {
    (first, then): (then[first[0]], then[first[1]]) for first, then in product(STEPS, STEPS)
}


def scan_rounds(size: int) -> list[list[tuple[int, int]]]:
    """The (earlier, later) positions that `lax.associative_scan` combines in each round.

    The result replaces the later one. Stretches double on the way up, then the gaps are filled.

    >>> scan_rounds(5)
    [[(0, 1), (2, 3)], [(1, 3)], [(1, 2), (3, 4)]]
    """
    return [[(later - gap, later) for later in laters] for gap, laters in _rounds(size)]


def depth(size: int) -> int:
    """How many rounds a scan of `size` positions takes.

    >>> depth(5), depth(1_000_000)
    (3, 38)
    """
    return len(_rounds(size))


def _rounds(size: int) -> list[tuple[int, range]]:
    gaps = [1 << power for power in range(size.bit_length())]
    starts = [(gap, 2 * gap) for gap in gaps] + [(gap, 3 * gap) for gap in reversed(gaps)]
    return [(gap, range(start - 1, size, 2 * gap)) for gap, start in starts if start <= size]


def scan(candidates: Sequence[int], table: Table) -> list[list[Step]]:
    """The step at each position: at the start, and after each round."""
    levels = [[(candidate, 0) for candidate in candidates]]
    for combines in scan_rounds(len(candidates)):
        level = list(levels[-1])
        for earlier, later in combines:
            level[later] = table[level[earlier], level[later]]
        levels.append(level)
    return levels


def skip_mask(scanned: Sequence[Step]) -> list[int]:
    """The flag that comes into each position, when 0 comes into the first."""
    return [0, *(step[0] for step in scanned)][:-1]


def finish(tokens: Sequence[str], candidates: Sequence[int], skip: Sequence[int]) -> dict[str, Any]:
    """From a skip mask to the compacted tokens.

    >>> finish("aaa", [1, 1], [0, 1])["result"], finish("aaa", [1, 1], [0, 0])["result"]
    (['aa', 'a'], ['aa'])
    """
    merges = [int(is_cand and not skips) for is_cand, skips in zip(candidates, skip, strict=True)]
    keep = [1, *(1 - merged for merged in merges)][: len(tokens)]
    written = list(tokens)
    for i, merged in enumerate(merges):
        if merged:
            written[i] += tokens[i + 1]
    return {
        "skip": list(skip),
        "merges": merges,
        "keep": keep,
        "written": written,
        "destinations": [total - 1 for total in accumulate(keep)],
        "result": [token for token, kept in zip(written, keep, strict=True) if kept],
    }
