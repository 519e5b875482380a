# %% [markdown]
# # Exercises 9: {{title 9}}
#
# These go with [lesson 9](../notebooks/09_longest_match.ipynb). By the end you will have written
# the parts of a longest-match tokenizer: the trie, the search, and the ids in base 94.
#
# Run the set-up cell first. In each exercise, write your answer in place of
# `raise NotImplementedError`, run that cell, and then run the check below it. If you are stuck,
# run `hint("insert")`, with the exercise's name, in a new cell.

# %% setup
from jbpe.course import exercises

check, hint = exercises("09_longest_match")


# %% given
def make_node(token_id=None, edges=None):
    """A new node. With no arguments it has no id and no edges, which is an empty trie."""
    if edges is None:
        edges = {}
    return {"id": token_id, "edges": edges}


def edge_from(node, text):
    """The label of the edge that starts with the first letter of `text`, or None."""
    for label in node["edges"]:
        if label[0] == text[:1]:
            return label
    return None


def shared_length(a, b):
    """How many letters `a` and `b` start with alike."""
    n = 0
    while n < len(a) and n < len(b) and a[n] == b[n]:
        n += 1
    return n


def draw(node, indent=""):
    """Print each edge below `node`, with the id that it leads to."""
    for label, child in node["edges"].items():
        print(indent + label, "(fork)" if child["id"] is None else child["id"])
        draw(child, indent + "    ")


# %% checker
import re
from collections.abc import Callable, Iterator
from copy import deepcopy
from itertools import combinations
from random import Random
from typing import Any

from jbpe import plain
from jbpe import trie as radix
from jbpe.course.exercise import Exercise, Flaw, Mistake, Rule
from jbpe.course.lessons import rules
from jbpe.course.lessons.long import LENGTH

# %% statement [markdown]
# ## `tricky_word`
#
# Two encoders know the same tokens: the letters `a` to `z`, and those that these merges make.
#
# | Order | 1 | 2 | 3 | 4 | 5 | 6 | 7 |
# |---|---|---|---|---|---|---|---|
# | Merge | `t h` | `i n` | `e r` | `in g` | `th e` | `a n` | `an d` |
# | Token | `th` | `in` | `er` | `ing` | `the` | `an` | `and` |
#
# One replays the merges in order, and the other takes the longest match. There is no end-of-word
# marker. Set `tricky_word` to a word in lower case that they cut **differently**. Work it out on
# paper. `"thing"` will not do: both give `th ing`.

# %% reference
### BEGIN SOLUTION
tricky_word = "other"
### END SOLUTION

# %% checker
MERGES = [("t", "h"), ("i", "n"), ("e", "r"), ("in", "g"), ("th", "e"), ("a", "n"), ("an", "d")]


def by_merges(word: str) -> list[str]:
    tokens = list(word)
    for left, right in MERGES:
        tokens = plain.merge(tokens, (left, right), left + right)
    return tokens


def by_longest_match(word: str) -> list[str]:
    longest_first = sorted((left + right for left, right in MERGES), key=len, reverse=True)
    return re.findall("|".join([*longest_first, "."]), word)


def judge_word(word: Any) -> None:
    if not isinstance(word, str) or not re.fullmatch("[a-z]+", word):
        raise Flaw("The answer should be one string of the letters `a` to `z`.")
    if (tokens := by_merges(word)) == by_longest_match(word):
        cause = "one token" if len(tokens) == 1 else "no contest for a letter"
        raise Flaw(f"Both encoders give `{' '.join(tokens)}`.", cause)


TRICKY_WORD = Exercise(
    points=1,
    reference=tricky_word,
    judge=judge_word,
    why="In the letters `ther`, both `the` and `er` want the `e`. Longest match gives it to the "
    "one that starts first, and BPE to the one that was learned first.",
    hints=[
        "In the lesson, `tea` and `ap` both wanted the `a` of `teapots`. Which two tokens here "
        "could want the same letter?",
        "Look for a token that ends in the letter with which an earlier merge begins.",
        "`e r` is merged before `th e`. Think of a word in which `the` is followed by `r`.",
    ],
    mistakes=[
        Mistake(
            "one token",
            "Both encoders find each of these tokens when it stands alone. Let two overlap.",
            "the",
            "and",
        ),
        Mistake(
            "no contest for a letter",
            "The encoders can part only where two tokens overlap, so that both want one letter.",
            "thing",
            "teapots",
        ),
    ],
)

# %% statement [markdown]
# ## `longest_prefix`
#
# Walk down `trie`, and return the longest token that `text` starts with, together with its id. If
# `text` starts with no token, return `None`. Leave the trie as it is.
#
# As in the lesson, a node is `{"id": ..., "edges": {label: node}}`, and a fork's id is `None`. The
# set-up cell gives you `edge_from`. The examples use this trie:
#
# ```
# root ──p──> 0 ──o──> (fork) ──p───> 1
#                             └─ts──> 2
# ```
#
# | `text` | Result |
# |---|---|
# | `"pops"` | `("pop", 1)` |
# | `"potato"` | `("p", 0)` |
# | `"tea"` | `None` |
# | `""` | `None` |


# %% reference
def longest_prefix(trie, text):
    """The longest token that `text` starts with and its id, or None."""
    ### BEGIN SOLUTION
    best = None
    node, used, rest = trie, "", text
    while True:
        label = edge_from(node, rest)
        if label is None or not rest.startswith(label):
            return best
        node, used, rest = node["edges"][label], used + label, rest[len(label) :]
        if node["id"] is not None:
            best = (used, node["id"])
    ### END SOLUTION


# %% checker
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


DEEP = trie_of({"ab" * 14 * level: level for level in range(1, 40)})
"""Python reads no literal that is nested much more deeply, so its labels are long instead."""


def starting(trie: Trie, text: str) -> list[tuple[str, int]]:
    return [(token, i) for token, i in ids_in(trie).items() if text.startswith(token)]


LONGEST_PREFIX = Exercise(
    points=3,
    reference=longest_prefix,
    examples=[
        (trie_of({}), "tea"),
        (trie_of({"t": 0}), "tea"),
        (trie_of({"t": 1}), ""),
        (trie_of({"tea": 1}), "te"),
        (trie_of({"tea": 1}), "top"),
        (trie_of({"te": 1}), "tote"),
        (trie_of({"t": 1, "tea": 2}), "tea"),
        (trie_of({"t": 1, "tea": 2}), "teapot"),
        (trie_of({"pop": 1, "pots": 2}), "potato"),
        (trie_of({"p": 1, "pop": 2, "pots": 3}), "potato"),
        (trie_of({"p": 1, "pop": 2, "pots": 3}), "pops"),
        (trie_of({"p": 1, "pop": 2, "pots": 3, "potty": 4}), "potato"),
        (trie_of({"t": 1, "tea": 0, " T": 2}), "teapot"),
        (trie_of({"t": 1, " T": 2, " T ": 3}), " T t"),
        (trie_of({"a": 1, "aa": 2, "aaa": 3}), "aaaa"),
        *((trie_of({"p": 0, "pop": 1, "pots": 2}), text) for text in ("pops", "potato", "tea", "")),
    ],
    cases=tries_and_texts,
    long=[(DEEP, "ab" * (LENGTH // 2))],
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
    rules=[
        rules.never(
            "The result is a token that starts the text, with its own id. {} is not.",
            lambda out, trie, text: [out] if out and out not in starting(trie, text) else [],
        ),
        rules.never(
            "No longer token starts the text. {} does.",
            lambda out, *given: [t for t, _ in starting(*given) if not out or len(t) > len(out[0])],
        ),
    ],
    mistakes=[
        Mistake(
            "deepest node taken for longest token",
            "A walk can end at a fork, where no token ends. Remember the last node that had an id.",
            edit=[
                ('node["id"] is not None', "True"),
                ("return best", 'return None if node["id"] is None else best'),
                ("return best", 'return used, node["id"]'),
            ],
        ),
        Mistake(
            "giving up at a dead end",
            "When the walk can go no further, a token that it has passed is still a prefix. "
            "Return the last one.",
            edit=("return best", "return best if used == text else None"),
        ),
        Mistake(
            "half of the result",
            "Return both the token and its id, as a pair.",
            edit=("return best", "return best and best[0]", "return best and best[1]"),
        ),
        Mistake(
            "stopping at the first token",
            "A longer token may lie further down. Note this one, and walk on.",
            edit=("best = (used", "return (used"),
        ),
        Mistake(
            "an edge that does not fit",
            "The first letter picks the edge, but the text must start with its whole label.",
            edit=(" or not rest.startswith(label)", "", " or label not in rest"),
        ),
        Mistake(
            "last label taken for the token",
            "A token is all the labels from the root down, joined.",
            edit=("best = (used", "best = (label"),
        ),
        Mistake(
            "all the text walked taken for the token",
            "The walk may go on past the last token. Remember where that token ended, with its id.",
            edit=("return best", "return best and (used, best[1])"),
        ),
        Mistake(
            "id 0 taken for no id",
            "The token whose id is 0 is not found. In an `if`, 0 counts as false, just as `None` "
            "does.",
            edit=(" is not None", ""),
        ),
    ],
)

# %% statement [markdown]
# ## `insert`
#
# Add `token`, which is never empty, to `trie`. If it is there already, give it the new id. This
# time, do change the trie that you are given; you need not return anything. (If you would rather
# build a new trie, return that.) Afterwards the rules of a radix trie must still hold:
#
# - no label is empty, and no two edges from one node start with the same letter;
# - every node below the root is a token, or a fork with at least two edges.
#
# The order of the edges does not matter. The set-up cell gives you `make_node`, `edge_from` and
# `shared_length`, and `draw` to see what you have made. Each example starts from `root ──tea──> 1`.
#
# | `token`, with id 2 | The trie afterwards |
# |---|---|
# | `"pot"` | The root has two edges, `tea` to 1 and `pot` to 2 |
# | `"teapot"` | `tea` leads to 1, and from there `pot` leads to 2 |
# | `"te"` | `te` leads to 2, and from there `a` leads to 1 |
# | `"top"` | `t` leads to a fork, and from there `ea` leads to 1 and `op` to 2 |


# %% reference
def insert(trie, token, token_id):
    """Add `token` to `trie`, splitting an edge if need be."""
    ### BEGIN SOLUTION
    node, rest = trie, token
    while rest != "":
        edges = node["edges"]
        label = edge_from(node, rest)
        if label is None:
            label = rest
            edges[label] = make_node()
        n = shared_length(label, rest)
        if n < len(label):
            child = edges.pop(label)
            edges[label[:n]] = make_node(None, {label[n:]: child})
        node, rest = edges[label[:n]], rest[n:]
    node["id"] = token_id
    ### END SOLUTION


# %% checker
def run_insert(answer: Callable[..., Any], trie: Trie, token: str, token_id: int) -> Any:
    """The trie afterwards, whether `answer` changes the one it is given or returns a new one."""
    given = deepcopy(trie)
    returned = answer(given, token, token_id)
    return given if given != trie or returned is None else returned


def nodes(trie: Trie, path: str = "") -> Iterator[tuple[str, Trie]]:
    """Each node with the text that leads to it, parents first."""
    yield path, trie
    for label, child in trie["edges"].items():
        yield from nodes(child, path + label)


def ids_in(trie: Trie) -> dict[str, int]:
    return {path: node["id"] for path, node in nodes(trie) if node["id"] is not None}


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


ID_NOT_SET = {'node["id"] = token_id': "pass"}

INSERT = Exercise(
    points=3,
    solution=insert,
    run=run_insert,
    judge=judge_trie,
    examples=[
        (trie_of({}), "tea", 0),
        (trie_of({"tea": 1}), "pot", 2),
        (trie_of({"tea": 1}), "tea", 2),
        (trie_of({"tea": 1}), "teapot", 2),
        (trie_of({"tea": 1}), "te", 2),
        (trie_of({"tea": 1}), "top", 2),
        (trie_of({"pots": 1}), "pop", 2),
        (trie_of({"pots": 1}), "pats", 2),
        (trie_of({"te": 1}), "tote", 2),
        (trie_of({"pop": 1, "pots": 2}), "po", 3),
        (trie_of({"tea": 1, "teapot": 2}), "top", 3),
        (trie_of({"tea": 0}), "te", 2),
        (trie_of({"tea": 1}), "tea", 0),
        (trie_of({"tea": 1}), "te", 0),
        (trie_of({" T": 1, " Tea": 2}), " Te a ", 3),
        (trie_of({"a": 1, "aaab": 2}), "aaaa", 3),
    ],
    cases=lambda rng: ((*inputs, rng.randint(100, 199)) for inputs in tries_and_texts(rng)),
    long=[(DEEP, "ab" * 540 + "c", 99)],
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
    rules=[Rule("It stays a radix trie, with the old tokens and the new one.", judge_trie)],
    mistakes=[
        Mistake(
            "edge not split",
            "When the token matches only part of a label, cut that edge in two, with a new node "
            "between the halves.",
            edit=[
                ("label is None", "label is None or not rest.startswith(label)"),
                ("n = shared_length(", "n = len(label) if label in rest else shared_length("),
            ],
        ),
        Mistake(
            "old edge left in place",
            "The two halves replace the edge that was split. Take it out with `pop`.",
            edit=("edges.pop(label)", "edges[label]"),
        ),
        Mistake(
            "tokens lost in a split",
            "Hang the old child itself, with all that is below it, from the new node.",
            edit=[
                ("child = edges.pop(label)", "del edges[label]; continue"),
                (": child}", ': make_node(child["id"])}'),
            ],
        ),
        Mistake(
            "label not shortened",
            "The lower half of a split edge keeps only the letters after the split.",
            edit=(
                "{label[n:]: child})",
                "{label: child})",
                "{})\n"
                "            insert(edges[label[:n]], rest[n:], token_id)\n"
                "            edges[label[:n]]['edges'][label] = child\n"
                "            return",
            ),
        ),
        Mistake(
            "whole token on the new edge",
            "The edges above spell the start of the token. Label the new one with the rest.",
            edit=("label = rest", "edges[token] = make_node(token_id); return"),
        ),
        Mistake(
            "id not stored",
            "The path is there, but only an id in its last node makes it a token.",
            edit=[ID_NOT_SET | {"make_node()": "make_node(token_id)"}, ID_NOT_SET],
        ),
        Mistake(
            "old id kept",
            "A token that is already in the trie takes the new id in place of its old one.",
            edit=('node["id"] = token_id', 'if node["id"] is None: node["id"] = token_id'),
        ),
        Mistake(
            "node replaced",
            "If the token ends at a node that is already there, set its id and keep its edges.",
            edit=("label is None", "label in (None, rest)"),
        ),
        Mistake(
            "empty label",
            "Split an edge only if part of its label is left over. And when no letters of the "
            "token are left, it ends at this very node: give that the id.",
            edit={"n < len(label)": "n <= len(label)", "label[0] ==": "label[:1] =="},
        ),
        Mistake(
            "needless node",
            "Letters with no token and no fork between them share one edge.",
            edit=[
                ("label = rest", "label = rest[0]"),
                {"label = rest": "label = rest[0]", "label is None": "label != rest[0]"},
            ],
        ),
    ],
)

# %% statement [markdown]
# ## `to_base94`
#
# Write a whole number, 0 or more, in base 94, and return it as a string. The digits run from `!`,
# which is `chr(33)` and is worth 0, to `~`, which is worth 93. As in decimal, the digit that is
# worth most comes first, and there are no needless zeros in front.
#
# | `number` | Result | Because |
# |---|---|---|
# | `93` | `"~"` | |
# | `188` | `"#!"` | 2 × 94 + 0 |
# | `49999` | `"&^v"` | 5 × 94 × 94 + 61 × 94 + 85 |
# | `0` | `"!"` | |


# %% reference
def to_base94(number):
    """`number` written with the digits `!` to `~`."""
    ### BEGIN SOLUTION
    if number == 0:
        return "!"
    digits = ""
    while number > 0:
        number, digit = divmod(number, 94)
        digits = chr(33 + digit) + digits
    return digits
    ### END SOLUTION


# %% checker
AWKWARD = (0, 1, 93, 94, 95, 94**2 - 1, 94**2, 94**2 + 1, 49_999, 94**3, 94**9 - 1)
"""The last has more digits than a float holds."""


def numbers(rng: Random) -> Iterator[int]:
    return (rng.randrange(94**digits) for digits in [1, 2, 3, 4] * 6)


TO_BASE94 = Exercise(
    points=2,
    reference=to_base94,
    examples=[*((number,) for number in AWKWARD), (188,)],
    cases=lambda rng: ((number,) for number in numbers(rng)),
    why="The remainder after dividing by 94 is the last digit, and the quotient is the number that "
    "the other digits spell. Zero needs a digit too, or id 0 would vanish from the file.",
    hints=[
        "What does `divmod(number, 94)` tell you about the last digit? And about the others?",
        "The digit with the value `d` is `chr(33 + d)`. The digits come out last one first.",
        'Return `"!"` for 0. Otherwise, while the number is above 0, divide it by 94 and put the '
        "remainder's character in front of those that you have.",
    ],
    rules=[
        rules.never(
            "Every digit lies between `!` and `~`. Yours has {}.",
            lambda out, _: [digit for digit in out if not "!" <= digit <= "~"],
        ),
        rules.equal(
            "Read back, the digits spell the number. Yours spell {0}.",
            lambda out, number: (from_base94(out), number),
        ),
        rules.never(
            "There is at least one digit, and no needless `!` in front. Yours is {}.",
            lambda out, _: re.findall(r"^(?:!.+)?$", out),
        ),
    ],
    mistakes=[
        Mistake(
            "zero in base 94",
            "A loop that runs while the number is above 0 writes nothing for 0. Its digit is `!`.",
            edit=('"!"', '""', '"0"'),
        ),
        Mistake(
            "digits reversed",
            "The first remainder is the last digit. Put each new digit in front.",
            lambda number: to_base94(number)[::-1],
            lambda number: to_base94(number)[::-1] if number else "",
        ),
        Mistake(
            "first digit lost",
            "The loop stops too early. Go on until nothing is left of the number.",
            lambda number: to_base94(number)[1:] if number else "!",
            lambda number: to_base94(number)[1:],
        ),
        Mistake(
            "digits start at the wrong character",
            "The digit for 0 is `!`, which is `chr(33)`.",
            edit=[{"33": first, '"!"': f"chr({first})"} for first in ("0", "32", "34")],
        ),
        Mistake(
            "wrong base",
            "From 33 to 126, both included, there are 94 characters.",
            edit=(", 94", ", 93", ", 95"),
        ),
    ],
)

# %% statement [markdown]
# ## `from_base94`
#
# Now the way back. Return the number that a string of one or more base-94 digits spells.
#
# | `digits` | Result |
# |---|---|
# | `"!"` | `0` |
# | `"#!"` | `188` |
# | `"&^v"` | `49999` |


# %% reference
def from_base94(digits):
    """The number that `digits` spell."""
    ### BEGIN SOLUTION
    number = 0
    for digit in digits:
        number = number * 94 + ord(digit) - 33
    return number
    ### END SOLUTION


# %% checker
def by_places(digits: str, worth: Callable[[int], int]) -> int:
    units, *others = [ord(digit) - 33 for digit in reversed(digits)]
    return units + sum(value * worth(place) for place, value in enumerate(others, 1))


FROM_BASE94 = Exercise(
    points=1,
    reference=from_base94,
    examples=[*((to_base94(number),) for number in AWKWARD), ("#!",)],
    cases=lambda rng: ((to_base94(number),) for number in numbers(rng)),
    # Zeros in front, since no id needs more than 64 bits.
    long=[("!" * LENGTH + "&^v",)],
    why="Each new digit pushes the earlier ones up a place, which multiplies their worth by 94.",
    hints=[
        "You have read the digits `4` and `7` of a decimal number, and a `2` follows. How do you "
        "get from 47 to 472?",
        "The value of a digit is `ord(digit) - 33`.",
        "Start at 0. For each digit from the left, multiply the number by 94 and add the digit's "
        "value.",
    ],
    rules=[
        rules.equal(
            "Written in base 94 again, the number has the same digits. Yours is written {2}.",
            lambda out, digits: (out, from_base94(digits), to_base94(int(out))),
        )
    ],
    mistakes=[
        Mistake(
            "digits reversed",
            "The first digit is worth the most, as in decimal.",
            edit=("in digits", "in reversed(digits)"),
        ),
        Mistake(
            "digits start at the wrong character",
            '`!` is worth 0, and `ord("!")` is 33.',
            edit=("33", "0", "32", "34"),
        ),
        Mistake(
            "wrong base",
            "Each place is worth 94 times the one to its right.",
            edit=("* 94", "* 1", "* 10", "* 93", "* 95"),
        ),
        Mistake(
            "places grow too slowly",
            "Every step to the left multiplies a place's worth by 94 again, so the third place "
            "from the right is worth 94 times 94.",
            lambda digits: by_places(digits, lambda place: 94),
            lambda digits: by_places(digits, lambda place: 94 * place),
        ),
    ],
)

# %% [markdown]
# ## Put the parts together
#
# This part is not graded. Your functions build a trie from the vocabulary of exercise 1, cut a
# word, and write its ids. Add some tokens of your own, and watch the edges split. (If your
# `insert` returns a new trie, write `trie = insert(...)` in both cells.)

# %%
# Try it
vocabulary = ["ing", "the", "and", "er", "th", "in", "an"]
trie = make_node()
for token_id, token in enumerate(vocabulary):
    insert(trie, token, token_id)
draw(trie)

# %%
# Try it
for letter in "abcdefghijklmnopqrstuvwxyz":
    insert(trie, letter, ord(letter))

rest = "thinking"  # then try your tricky word
while rest != "":
    token, token_id = longest_prefix(trie, rest)
    print(token, "has id", token_id, "which is written", to_base94(token_id))
    rest = rest[len(token) :]

# %% [markdown]
# Next: [lesson 10, {{title 10}}](../notebooks/10_gpt2.ipynb).
