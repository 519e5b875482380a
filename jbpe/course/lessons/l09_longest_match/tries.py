"""Searching and growing a radix trie that is made of plain dicts.

A node is `{"id": an id or None, "edges": {label: node}}`, so that a trie is a Python literal.
"""

from collections.abc import Callable, Iterator
from copy import deepcopy
from itertools import combinations
from random import Random
from typing import Any

from jbpe import trie as radix
from jbpe.course.exercise import Exercise, Flaw, Inputs, Mistake

Trie = dict[str, Any]
Match = tuple[str, int | None] | None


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


# longest_prefix


def matches(trie: Trie, text: str) -> list[Match]:
    return [(token, i) for token, i in ids_in(trie).items() if text.startswith(token)]


def longest_prefix(trie: Trie, text: str) -> Match:
    return [None, *matches(trie, text)][-1]


def deepest_node(trie: Trie, text: str) -> Match:
    path, node = passed(trie, text)[-1]
    return (path, node["id"]) if path else None


def deepest_node_if_token(trie: Trie, text: str) -> Match:
    found = deepest_node(trie, text)
    return found if found in matches(trie, text) else None


def by_first_letters(trie: Trie, text: str, path: str = "") -> Match:
    for label, child in trie["edges"].items():
        if text[len(path) :].startswith(label[0]):
            here = None if child["id"] is None else (path + label, child["id"])
            return by_first_letters(child, text, path + label) or here
    return None


def last_label_only(trie: Trie, text: str) -> Match:
    if (found := longest_prefix(trie, text)) is None:
        return None
    parent, _ = passed(trie, found[0])[-2]
    return found[0].removeprefix(parent), found[1]


LONGEST_PREFIX = Exercise(
    name="longest_prefix",
    points=3,
    reference=longest_prefix,
    examples=[
        (trie_of({}), "tea"),
        (trie_of({"t": 0}), "tea"),
        (trie_of({"t": 1}), ""),
        (trie_of({"tea": 1}), "te"),
        (trie_of({"tea": 1}), "top"),
        (trie_of({"t": 1, "tea": 2}), "tea"),
        (trie_of({"t": 1, "tea": 2}), "teapot"),
        (trie_of({"pop": 1, "pots": 2}), "potato"),
        (trie_of({"p": 1, "pop": 2, "pots": 3}), "potato"),
        (trie_of({"p": 1, "pop": 2, "pots": 3}), "pops"),
    ],
    cases=tries_and_texts,
    why="Every token that the text starts with lies on one path from the root, the shorter ones "
    "first. So the last id that you pass belongs to the longest, however large the vocabulary is.",
    hints=[
        "The walk for `potato` ends at `po`, which is no token. What should you have noted down "
        "on the way there?",
        "Keep three things: the node that you are at, the text that you have used up, and the "
        "best result so far, which starts as `None`.",
        "While `edge_from(node, rest)` gives a label that `rest` starts with: step to that child, "
        "move the label from `rest` to the used text, and if the child's id `is not None`, make "
        "it the best so far.",
    ],
    mistakes=[
        Mistake(
            "deepest node taken for longest token",
            "A walk can end at a fork, where no token ends. Remember the last node that had an id.",
            deepest_node,
            deepest_node_if_token,
            lambda trie, text: deepest_node(trie, text) or ("", None),
        ),
        Mistake(
            "stopping at the first token",
            "A longer token may lie further down. Note this one, and walk on.",
            lambda trie, text: [*matches(trie, text), None][0],
        ),
        Mistake(
            "only the first letter compared",
            "The first letter picks the edge, but the text must start with its whole label.",
            by_first_letters,
        ),
        Mistake(
            "last label taken for the token",
            "A token is all the labels from the root down, joined.",
            last_label_only,
        ),
        Mistake(
            "id 0 taken for no id",
            '`if node["id"]:` is false for 0 as well as for `None`. Write `is not None`.',
            lambda trie, text: longest_prefix(
                trie_of({token: i for token, i in ids_in(trie).items() if i}), text
            ),
        ),
    ],
)


# insert


def insert(trie: Trie, token: str, token_id: int) -> Trie:
    return trie_of(ids_in(trie) | {token: token_id})


def run_insert(answer: Callable[..., Any], trie: Trie, token: str, token_id: int) -> Any:
    """The trie afterwards, whether `answer` changes the one it is given or returns a new one."""
    given = deepcopy(trie)
    returned = answer(given, token, token_id)
    return given if given != trie or returned is None else returned


def judge_trie(grown: Any, trie: Trie, token: str, token_id: int) -> None:
    """Any trie is right that holds the right tokens and keeps the rules of a radix trie."""
    for path, node in nodes(grown):
        place = f"the node for `{path}`" if path else "the root"
        if "" in node["edges"]:
            raise Flaw(f"An edge from {place} has an empty label.", "empty label")
        for a, b in combinations(node["edges"], 2):
            if a[0] == b[0]:
                raise Flaw(f"The edges `{a}` and `{b}` from {place} start with the same letter.")
    wanted, found = ids_in(trie) | {token: token_id}, ids_in(grown)
    for word in wanted | found:
        if word not in found:
            raise Flaw(f"The token `{word}` is not in the trie.")
        if found[word] != wanted.get(word):
            raise Flaw(f"`{word}` has the id {found[word]!r}, and should have {wanted.get(word)}.")
    for path, node in nodes(grown):
        if path and node["id"] is None and len(node["edges"]) < 2:
            raise Flaw(f"The node for `{path}` is neither a token nor a fork.", "needless node")


def insert_without_splitting(trie: Trie, token: str, token_id: int) -> None:
    path, node = passed(trie, token)[-1]
    if path == token:
        node["id"] = token_id
    else:
        node["edges"][token.removeprefix(path)] = {"id": token_id, "edges": {}}


def insert_keeping_old_edges(trie: Trie, token: str, token_id: int) -> Trie:
    grown = insert(trie, token, token_id)
    path, old = passed(trie, token)[-1]
    node = dict(nodes(grown))[path]
    node["edges"] = old["edges"] | node["edges"]
    return grown


def insert_over_old_edge(trie: Trie, token: str, token_id: int) -> None:
    path, node = passed(trie, token)[-1]
    first = token[len(path) : len(path) + 1]
    node["edges"] = {label: child for label, child in node["edges"].items() if label[0] != first}
    insert_without_splitting(trie, token, token_id)


def insert_losing_grandchildren(trie: Trie, token: str, token_id: int) -> Trie:
    path, node = passed(trie, token)[-1]
    grown = insert(trie, token, token_id)
    for label in node["edges"]:
        if label[0] == token[len(path) : len(path) + 1]:
            dict(nodes(grown))[path + label]["edges"] = {}
    return grown


def insert_as_new_leaf(trie: Trie, token: str, token_id: int) -> Trie:
    grown = insert(trie, token, token_id)
    if token in dict(nodes(trie)):
        dict(nodes(grown))[token]["edges"] = {}
    return grown


def insert_with_empty_label(trie: Trie, token: str, token_id: int) -> Trie:
    grown = insert(trie, token, token_id)
    if (node := dict(nodes(grown))[token])["edges"]:
        node["id"], node["edges"][""] = None, {"id": token_id, "edges": {}}
    return grown


def insert_letter_by_letter(trie: Trie, token: str, token_id: int) -> Trie:
    prefixes = {token[:end]: -1 for end in range(1, len(token))}
    grown = trie_of(prefixes | ids_in(trie) | {token: token_id})
    for _, node in nodes(grown):
        node["id"] = None if node["id"] == -1 else node["id"]
    return grown


def insertions(rng: Random) -> Iterator[Inputs]:
    return ((trie, token, rng.randint(100, 199)) for trie, token in tries_and_texts(rng))


INSERT = Exercise(
    name="insert",
    points=3,
    reference=insert,
    run=run_insert,
    judge=judge_trie,
    examples=[
        (trie_of({}), "tea", 0),
        (trie_of({"tea": 1}), "pot", 2),
        (trie_of({"tea": 1}), "tea", 2),
        (trie_of({"tea": 1}), "teapot", 2),
        (trie_of({"tea": 1}), "te", 2),
        (trie_of({"pots": 1}), "pop", 2),
        (trie_of({"pop": 1, "pots": 2}), "po", 3),
        (trie_of({"tea": 1, "teapot": 2}), "top", 3),
    ],
    cases=insertions,
    why="Splitting an edge changes no token below it: the same letters still lead there. It only "
    "makes a node at the place where the new token ends or turns off.",
    hints=[
        "At each node, compare the rest of the token with the edge that starts like it. There may "
        "be no such edge, the whole label may match, or only part of it. What does each need?",
        "When only part matches, split the edge as the lesson did. After that, the shortened label "
        "matches in full, and you can step down as usual.",
        "While `rest` is not empty: with no edge, add one labelled `rest`. If `n = shared_length("
        "label, rest)` is less than `len(label)`, pop the child and hang it by `label[n:]` from a "
        "new node at `label[:n]`. Step down, and cut `rest`. After the loop, set the id.",
    ],
    mistakes=[
        Mistake(
            "edge not split",
            "When the token matches only part of a label, cut that edge in two, with a new node "
            "between the halves.",
            insert_without_splitting,
        ),
        Mistake(
            "old edge left in place",
            "The two halves replace the edge that was split. Take it out with `pop`.",
            insert_keeping_old_edges,
        ),
        Mistake(
            "tokens lost in a split",
            "Hang the old child itself, with all that is below it, from the new node.",
            insert_over_old_edge,
            insert_losing_grandchildren,
        ),
        Mistake(
            "node replaced",
            "If the token ends at a node that is already there, set its id and keep its edges.",
            insert_as_new_leaf,
        ),
        Mistake(
            "empty label",
            "When no letters are left, the token ends at this very node. Give it the id.",
            insert_with_empty_label,
        ),
        Mistake(
            "needless node",
            "Letters with no token and no fork between them share one edge.",
            insert_letter_by_letter,
        ),
    ],
)
