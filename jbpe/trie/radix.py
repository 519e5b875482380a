"""A radix trie: a tree of prefixes in which a run without branches is a single edge."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import AnyStr, Generic, NamedTuple


@dataclass(slots=True)
class Node(Generic[AnyStr]):
    """`id` is that of the token which ends here, or None at a mere fork.

    `edges` is keyed by the first symbol of each label: `label[0]`.
    """

    id: int | None = None
    edges: "dict[str | int, Edge[AnyStr]]" = field(default_factory=dict)


class Edge(NamedTuple, Generic[AnyStr]):
    """The symbols that lead to `node`."""

    label: AnyStr
    node: Node[AnyStr]


class RadixTrie(Generic[AnyStr]):
    """Tokens and their ids. The tokens are all `str` or all `bytes`.

    >>> trie = RadixTrie({"t": 0, "team": 1, "teapot": 2})
    >>> [edge.label for edge in trie.walk("teapots")]
    ['t', 'ea', 'pot']
    >>> trie.longest_prefix("teapots"), trie.longest_prefix("tears"), trie.longest_prefix("pot")
    (('teapot', 2), ('t', 0), None)
    """

    def __init__(self, ids: Mapping[AnyStr, int] | None = None) -> None:
        self.root: Node[AnyStr] = Node()
        for token, token_id in (ids or {}).items():
            self.insert(token, token_id)

    def insert(self, token: AnyStr, token_id: int) -> None:
        """Add `token`, splitting an edge if the token ends or turns off part of the way along."""
        if not token:
            raise ValueError("a token must not be empty")
        node, rest = self.root, token
        while rest:
            label, child = node.edges.setdefault(rest[0], Edge(rest, Node()))
            shared = _shared_length(label, rest)
            if shared < len(label):
                child = Node(edges={label[shared]: Edge(label[shared:], child)})
                node.edges[rest[0]] = Edge(label[:shared], child)
            node, rest = child, rest[shared:]
        node.id = token_id

    def longest_prefix(self, text: AnyStr) -> tuple[AnyStr, int] | None:
        """The longest token that `text` starts with, and its id. None if there is none.

        That is the last token passed on the way down, which need not be the deepest node.
        """
        node, position, length, best = self.root, 0, 0, None
        # `walk` would do, but a generator is much slower, and this runs for every token.
        while position < len(text) and (edge := node.edges.get(text[position])):
            label, node = edge
            if not text.startswith(label, position):
                break
            position += len(label)
            if node.id is not None:
                length, best = position, node.id
        return None if best is None else (text[:length], best)

    def walk(self, text: AnyStr) -> Iterator[Edge[AnyStr]]:
        """The edges that `text` follows to their end, from the root down."""
        node, position = self.root, 0
        while position < len(text):
            edge = node.edges.get(text[position])
            if edge is None or not text.startswith(edge.label, position):
                return
            yield edge
            node, position = edge.node, position + len(edge.label)

    def nodes(self) -> Iterator[Node[AnyStr]]:
        """Every node, each before those below it.

        >>> [node.id for node in RadixTrie({"team": 1, "teapot": 2}).nodes()]
        [None, None, 1, 2]
        """
        waiting = [self.root]
        while waiting:
            node = waiting.pop()
            yield node
            waiting += [edge.node for edge in reversed(node.edges.values())]


def _shared_length(a: AnyStr, b: AnyStr) -> int:
    """How many symbols `a` and `b` start with alike."""
    shortest = min(len(a), len(b))
    return next((i for i in range(shortest) if a[i] != b[i]), shortest)
