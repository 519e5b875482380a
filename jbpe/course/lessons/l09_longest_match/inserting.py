"""Adding a token to a trie, which may split an edge."""

from collections.abc import Callable, Iterator
from copy import deepcopy
from itertools import combinations
from random import Random
from typing import Any

from jbpe.course.exercise import Exercise, Flaw, Inputs, Mistake
from jbpe.course.lessons.l09_longest_match.tries import (
    Trie,
    ids_in,
    nodes,
    passed,
    trie_of,
    tries_and_texts,
)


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


def insert_with_whole_label(trie: Trie, token: str, token_id: int) -> Trie:
    path, node = passed(trie, token)[-1]
    grown = insert(trie, token, token_id)
    for label in node["edges"]:
        if label[0] == token[len(path) : len(path) + 1]:
            middle_path, middle = passed(grown, path + label)[-2]
            middle["edges"][label] = middle["edges"].pop((path + label).removeprefix(middle_path))
    return grown


def insert_without_id(trie: Trie, token: str, token_id: int) -> Trie:
    grown = insert(trie, token, token_id)
    dict(nodes(grown))[token]["id"] = ids_in(trie).get(token)
    return grown


def insert_with_id_only_on_new_edges(trie: Trie, token: str, token_id: int) -> Trie:
    needs_an_edge = not any(path.startswith(token) for path, _ in nodes(trie))
    return (insert if needs_an_edge else insert_without_id)(trie, token, token_id)


def insert_with_whole_token(trie: Trie, token: str, token_id: int) -> Trie:
    grown = insert(trie, token, token_id)
    if not any(path.startswith(token) for path, _ in nodes(trie)):
        path, parent = passed(grown, token)[-2]
        parent["edges"][token] = parent["edges"].pop(token.removeprefix(path))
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
            "label not shortened",
            "The lower half of a split edge keeps only the letters after the split.",
            insert_with_whole_label,
        ),
        Mistake(
            "whole token on the new edge",
            "The edges above spell the start of the token. Label the new one with the rest.",
            insert_with_whole_token,
        ),
        Mistake(
            "id not stored",
            'The path is there, but only an id makes it a token. Set the last node\'s `"id"`.',
            insert_without_id,
            insert_with_id_only_on_new_edges,
        ),
        Mistake(
            "node replaced",
            "If the token ends at a node that is already there, set its id and keep its edges.",
            insert_as_new_leaf,
        ),
        Mistake(
            "empty label",
            "Split an edge only if part of its label is left over. And when no letters of the "
            "token are left, it ends at this very node: give that the id.",
            insert_with_empty_label,
        ),
        Mistake(
            "needless node",
            "Letters with no token and no fork between them share one edge.",
            insert_letter_by_letter,
        ),
    ],
)
