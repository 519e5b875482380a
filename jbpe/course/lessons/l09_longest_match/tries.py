"""Radix tries made of plain dicts, for the two exercises that use them.

A node is `{"id": an id or None, "edges": {label: node}}`, so that a trie is a Python literal.
"""

from collections.abc import Iterator
from random import Random
from typing import Any

from jbpe import trie as radix

Trie = dict[str, Any]


def trie_of(ids: dict[str, int]) -> Trie:
    """
    >>> trie_of({"tea": 7})
    {'id': None, 'edges': {'tea': {'id': 7, 'edges': {}}}}
    """

    def as_dicts(node: radix.Node[str]) -> Trie:
        edges = {label: as_dicts(child) for label, child in node.edges.values()}
        return {"id": node.id, "edges": edges}

    return as_dicts(radix.RadixTrie(ids).root)


def nodes(trie: Trie, path: str = "") -> Iterator[tuple[str, Trie]]:
    """Each node with the text that leads to it, parents first."""
    yield path, trie
    for label, child in trie["edges"].items():
        yield from nodes(child, path + label)


def ids_in(trie: Trie) -> dict[str, int]:
    return {path: node["id"] for path, node in nodes(trie) if node["id"] is not None}


def passed(trie: Trie, text: str) -> list[tuple[str, Trie]]:
    """The nodes on the walk that `text` makes, from the root down."""
    return [(path, node) for path, node in nodes(trie) if text.startswith(path)]


def tries_and_texts(rng: Random) -> Iterator[tuple[Trie, str]]:
    """Words that grow from pieces of each other, so that walks end at every kind of place."""
    for size in [2, 3, 4, 5, 6, 8] * 6:
        letters = rng.sample("aeiopst", 3)
        words = [rng.choice(letters)]
        for _ in range(size):
            stem = rng.choice(words)[: rng.randint(0, 5)]
            ending = rng.choices(letters, k=rng.randint(0 if stem else 1, 3))
            words.append(stem + "".join(ending))
        text = words.pop(rng.randrange(len(words)))
        yield trie_of(dict(zip(words, rng.sample(range(1, 99), size), strict=True))), text
