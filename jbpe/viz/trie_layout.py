"""Which nodes of a radix trie to draw, and where."""

from collections.abc import Sequence
from itertools import islice
from typing import Any, NamedTuple

from jbpe.trie import Edge, Node, RadixTrie

SMALL = 22
"""A trie of up to this many nodes is drawn whole."""

SIDE_ROWS = (-1, 1, -2)


class Place(NamedTuple):
    """A drawn node: the prefix it stands for, and the edge from its parent, an index of places."""

    prefix: Any
    label: Any
    node: Node
    parent: int | None
    column: int
    row: float
    hidden: int = 0
    """How many of its edges are not drawn."""


def layout(trie: RadixTrie, path: Sequence[Edge], empty: Any) -> list[Place]:
    """A small trie whole. Of a large one, `path` in a straight line with a few turnings beside it.

    `empty` is "" or b"", as the trie's tokens are.
    """
    root = Place(empty, empty, trie.root, None, 0, 0)
    if len(list(islice(trie.nodes(), SMALL + 1))) <= SMALL:
        places: list[Place] = []
        _whole(root, places)
        return places
    places, at = [root], 0
    for taken in [*path, None]:
        here = places[at]
        others = [edge for edge in here.node.edges.values() if edge is not taken]
        others.sort(key=lambda edge: -len(edge.node.edges))
        places[at] = here._replace(hidden=max(0, len(others) - len(SIDE_ROWS)))
        for edge, row in zip(others, SIDE_ROWS, strict=False):
            places.append(_child(here, at, edge, row)._replace(hidden=len(edge.node.edges)))
        if taken:
            places.append(_child(here, at, taken, 0))
            at = len(places) - 1
    return places


def _child(parent: Place, index: int, edge: Edge, row: float) -> Place:
    return Place(parent.prefix + edge.label, edge.label, edge.node, index, parent.column + 1, row)


def _whole(place: Place, places: list[Place]) -> float:
    """Add a subtree: each node level with its children's middle, below the rest of its column."""
    free = 1 + max((other.row for other in places if other.column == place.column), default=-1)
    index = len(places)
    places.append(place)
    edges = sorted(place.node.edges.values(), key=lambda edge: edge.label)
    rows = [_whole(_child(place, index, edge, 0), places) for edge in edges] or [free]
    places[index] = place._replace(row=(rows[0] + rows[-1]) / 2)
    drop = max(0, free - places[index].row)
    places[index:] = [below._replace(row=below.row + drop) for below in places[index:]]
    return places[index].row
