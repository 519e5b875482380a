"""Finding the longest token that a text starts with."""

from jbpe.course.exercise import Exercise, Mistake
from jbpe.course.lessons.l09_longest_match.tries import (
    Trie,
    ids_in,
    passed,
    trie_of,
    tries_and_texts,
)

Match = tuple[str, int | None] | None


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


def none_at_a_dead_end(trie: Trie, text: str) -> Match:
    path, _ = passed(trie, text)[-1]
    return longest_prefix(trie, text) if path == text else None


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
            "giving up at a dead end",
            "When the walk can go no further, a token that it has passed is still a prefix. "
            "Return the last one.",
            none_at_a_dead_end,
        ),
        Mistake(
            "half of the result",
            "Return both the token and its id, as a pair.",
            lambda trie, text: (longest_prefix(trie, text) or [None])[0],
            lambda trie, text: (longest_prefix(trie, text) or [None])[-1],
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
