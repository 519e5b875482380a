# %% [markdown]
# # Exercises 4: {{title 4}}
#
# These go with [lesson 4](../notebooks/04_bytes.ipynb). You will write a tokenizer that can encode
# any text at all, and give it back exactly.
#
# Run the set-up cell first. It gives you two functions like those that you wrote in lesson 2:
#
# - `count_pairs(ids)` returns a dict from each pair of neighbours to its count.
# - `merge(ids, pair, new)` returns a new list, with the id `new` in place of each `pair`. Your own
#   `merge` joined two strings. Ids cannot be joined, so this one is told the new token.
#
# If you are stuck, run `hint("choose_pair")`, with the exercise's name, in a new cell.

# %% setup
from jbpe import data
from jbpe.course import exercises
from jbpe.plain import count_pairs, merge
from jbpe.split import split

check, hint = exercises("04_bytes")

# %% checker
import re
from collections.abc import Iterator
from itertools import pairwise
from random import Random
from typing import Any

from jbpe import plain
from jbpe.course.exercise import Exercise, Flaw, Inputs, Mistake, Rule, Written
from jbpe.course.lessons import rules
from jbpe.course.lessons.demands import a_list, demanding
from jbpe.course.lessons.greedy import NO_EARLY_STOP
from jbpe.course.lessons.long import LENGTH, MANY, MERGES, RUN, TEXT, mixed
from jbpe.plain import Merges, count_pairs, merge

# %% statement [markdown]
# ## `choose_pair`
#
# Return the pair with the highest count. On a tie, take the one with the **smallest left id**, and
# if that ties too, the **smallest right id**. `counts` is never empty. (It is easiest in two steps: find the highest count,
# and then choose among the pairs that have it.)
#
# | `counts` | Result |
# |---|---|
# | `{(1, 2): 2, (3, 4): 5}` | `(3, 4)` |
# | `{(2, 1): 3, (1, 9): 3}` | `(1, 9)` |
# | `{(1, 9): 3, (1, 2): 3}` | `(1, 2)` |


# %% reference
def choose_pair(counts):
    """The pair with the highest count; on a tie, the one with the smallest ids."""
    ### BEGIN SOLUTION
    highest = max(counts.values())
    return min([pair for pair in counts if counts[pair] == highest])
    ### END SOLUTION


# %% checker
def tied_counts(rng: Random) -> Iterator[Inputs]:
    for size in range(3, 20):
        ids = rng.sample(range(90, 270), 4)
        yield ({(rng.choice(ids), rng.choice(ids)): rng.randint(1, 3) for _ in range(size)},)


TIE_RULE = Mistake(
    "wrong tie rule",
    "Of the pairs with the highest count, take the smallest left id, then the smallest right id.",
    edit=[
        (
            "min([pair for pair in counts if counts[pair] == highest])",
            "max(counts, key=counts.get)",
            "max(reversed(counts), key=counts.get)",
        ),
        ("min(", "max("),
        ("highest])", "highest], key=sum)", "highest], key=lambda pair: pair[0])"),
    ],
)

CHOOSE_PAIR = Exercise(
    points=1,
    reference=choose_pair,
    examples=[
        ({(1, 2): 1},),
        ({(1, 2): 2, (3, 4): 5},),
        ({(2, 1): 3, (1, 9): 3},),
        ({(1, 9): 3, (2, 1): 3},),
        ({(1, 9): 3, (1, 2): 3},),
        ({(1, 300): 2, (2, 0): 2, (0, 0): 1},),
        ({(9, 100): 10, (9, 20): 10, (9, 30): 10, (10, 1): 10, (0, 0): 9},),
        ({(5, 5): 300, (5, 6): 99},),
        ({(5, 6): 300, (5, 5): 300},),
        ({(5, 5): 2, (5, 0): 2},),
        ({(50_001, 0): 2, (50_000, 50_000): 2},),
    ],
    cases=tied_counts,
    long=[({(i, 0): 301 if i < 9 else 300 for i in reversed(range(LENGTH))},)],
    why="The choice now depends on the counts alone, not on the order of the dict. Any program "
    "that counts correctly will make the same choice, which is how the fast ones are tested.",
    hints=[
        "Can you do it in two steps: first the highest count, then the pairs that have it?",
        "Python compares tuples by their first items, and by their second if those are equal.",
        "Take `max(counts.values())`, list the pairs with that count, and return the list's `min`.",
    ],
    rules=[
        rules.MOST_COMMON,
        rules.never(
            "On a tie, the smallest left id wins, and then the smallest right. Yours ties with {}.",
            lambda out, counts: [p for p in counts if counts[p] == counts.get(out) and p < out],
        ),
    ],
    mistakes=[
        TIE_RULE,
        Mistake("counts ignored", "The highest count wins. Ids only settle a tie.", min),
        Mistake(
            "ids taken to be small",
            "An id can be of any size. Compare the pairs themselves, with no fixed number.",
            edit=("highest])", "highest] + [(256, 256)])", "highest] + [(9999, 9999)])"),
        ),
    ],
)

# %% statement [markdown]
# ## `train_bytes`
#
# Learn up to `n_merges` merges from the UTF-8 bytes of `text`, and return them as a list of pairs of
# ids. Merge `k`, counting from 0, makes the id `256 + k`. Break ties as `choose_pair` does. Stop
# early if no pair occurs at least twice.
#
# | `text` | `n_merges` | Result |
# |---|---|---|
# | `"aaabdaaabac"` | `5` | `[(97, 97), (97, 98), (256, 257)]` |
# | `"éé"` | `1` | `[(195, 169)]` |
# | `"q"` | `10` | `[]` |


# %% reference
def train_bytes(text, n_merges):
    """The merges learned from the bytes of `text`, in order."""
    ### BEGIN SOLUTION
    ids = list(text.encode())
    merges = []
    for k in range(n_merges):
        counts = count_pairs(ids)
        if len(counts) == 0:
            break
        pair = choose_pair(counts)
        if counts[pair] < 2:
            break
        ids = merge(ids, pair, 256 + k)
        merges.append(pair)
    return merges
    ### END SOLUTION


# %% checker
TIES = "mnmn.azaz,abab;amam:baba!xyxy"
"""Six pairs occur twice, and each tie rule takes them in an order of its own."""

PIECES = ["a", "b", "n", " ", "\n", "é", "ü", "€", "猫", "🦉"]


def texts(rng: Random) -> Iterator[str]:
    """Few different characters, of one to four bytes, so that pairs repeat, tie and overlap."""
    for length in range(4, 44, 2):
        yield "".join(rng.choices([" ", *rng.sample(PIECES, rng.randint(2, 4))], k=length))


GIVEN = ["jbpe.plain.count_pairs", "jbpe.plain.merge"]

OFF_BY_ONE = Mistake(
    "ids off by one",
    "Merges are counted from 0, so the first one makes the id that comes right after the bytes.",
    edit=("256 + k", "255 + k", "257 + k"),
)

NOT_BYTES = (
    "characters confused with bytes",
    "`é` is one character, but UTF-8 spells it with two bytes. Start from `list(text.encode())`.",
)

TRAINING_MISTAKES = [
    TIE_RULE,
    OFF_BY_ONE,
    Mistake(*NOT_BYTES, edit=[{"list(": "list(map(ord, ", ".encode()": ")"}, (".encode()", "")]),
    Mistake(
        "one id for every merge",
        "Each merge makes a new token, so it needs a new id: 256, then 257, and so on.",
        edit=("256 + k", "256"),
    ),
    Mistake(
        "crash when pairs run out",
        "With fewer than two ids there are no pairs, and so none to choose.",
        edit=[("len(counts) == 0", "False"), {"len(counts) == 0": "False", "< 2": "< 1"}],
    ),
    Mistake(*NO_EARLY_STOP, edit=("< 2", "< 1")),
]

TRAIN_BYTES = Exercise(
    points=3,
    reference=train_bytes,
    examples=[
        ("", 1),
        ("q", 10),
        ("éé", 1),
        ("hoho", 0),
        ("hoho", 10),
        ("abcabc", 2),
        ("mnmn.xyxy,abab", 1),
        ("aaabdaaabac", 5),
        ("aaa", 2),
        (" A\0\n A\0\n", 5),
        (TIES, 6),
        ("to be or not to be, " * 2, 30),
        ("aaaa\0aaaa\0b\0b", 5),
        ("🦉🦉", 3),
        ("a" * 8, 2),
        ("b\0.b\0,ayy;ayy!yyzzzzz", 3),
    ],
    cases=lambda rng: ((text, rng.randint(2, 10)) for text in texts(rng)),
    long=[(TEXT, MANY)],
    may_call=GIVEN,
    why="This is the definition of BPE that the rest of the course keeps to. The jitted trainer "
    "of lesson 8 must give exactly these merges.",
    hints=[
        "It is lesson 2's loop. What do you start from now, and what do you pass to `merge`?",
        "Start from `list(text.encode())`. `choose_pair` needs at least one pair, so test for "
        "an empty dict before you call it.",
        "For `k in range(n_merges)`: count, `break` if there are no pairs, choose, `break` if its "
        "count is below 2, then `ids = merge(ids, pair, 256 + k)` and remember the pair.",
    ],
    rules=rules.training(lambda out, text, most: (out, [text.encode()], most)),
    mistakes=TRAINING_MISTAKES,
)

# %% statement [markdown]
# ## `build_vocab`
#
# Return a dict from every id to the `bytes` that it stands for: first the 256 single bytes, and then
# one entry for each merge. Mind the square brackets: `bytes([3])` is the one byte 3, but `bytes(3)` is
# three zeros.
#
# | `merges` | Result |
# |---|---|
# | `[]` | `{0: b"\x00", ..., 104: b"h", ..., 255: b"\xff"}` |
# | `[(104, 105), (256, 33)]` | the same, and also `256: b"hi"` and `257: b"hi!"` |


# %% reference
def build_vocab(merges):
    """A dict from each id to its bytes."""
    ### BEGIN SOLUTION
    vocab = {}
    for i in range(256):
        vocab[i] = bytes([i])
    for k, (left, right) in enumerate(merges):
        vocab[256 + k] = vocab[left] + vocab[right]
    return vocab
    ### END SOLUTION


# %% checker
def judge_vocab(vocab: Any, merges: Merges) -> None:
    """Point at one entry, since the whole dict is too long to compare by eye."""
    if not isinstance(vocab, dict):
        raise Flaw("The result should be a dict from ids to `bytes`.")
    right = plain.vocab_from(merges)
    for i, token in right.items():
        if vocab.get(i) != token:
            found = f"`{vocab[i]!r}`" if i in vocab else "missing"
            raise Flaw(f"Id {i} should be `{token!r}`, but it is {found}.")
    if len(vocab) != len(right):
        raise Flaw(f"There should be {len(right)} ids, but yours has {len(vocab)}.")


def trained(rng: Random) -> Iterator[tuple[str, Merges]]:
    """A text, and merges learned from its second half."""
    for text in texts(rng):
        yield text, plain.train(text[len(text) // 2 :], rng.randint(1, 8)).merges


BUILD_VOCAB = Exercise(
    points=2,
    reference=build_vocab,
    judge=judge_vocab,
    examples=[
        ([],),
        ([(104, 105)],),
        ([(104, 105), (256, 33)],),
        ([(32, 195), (0, 255), (256, 257), (65, 258), (10, 10)],),
    ],
    cases=lambda rng: ((merges,) for _, merges in trained(rng)),
    long=[(MERGES,)],
    why="A merge uses only ids that were made before it. So, in order, both of its halves are "
    "always in the dict already.",
    hints=[
        "Which entries does the vocabulary have before any merge?",
        "`bytes([104])` is `b'h'`, and `+` joins two `bytes`. Where are the bytes of id 256 when "
        "a later merge needs them?",
        "Fill in `bytes([i])` for `i in range(256)`. Then, for each `left, right` of `merges`, "
        "store `vocab[left] + vocab[right]` under the next id.",
    ],
    rules=[Rule("An id stands for its own byte, or for its merge's two parts.", judge_vocab)],
    mistakes=[
        OFF_BY_ONE,
        Mistake(
            "byte 255 missing",
            "`range(256)` runs from 0 to 255.",
            edit=("range(256)", "range(255)"),
        ),
        Mistake(
            "single bytes missing",
            "The vocabulary starts with all 256 single bytes.",
            edit=("return vocab", "return {i: vocab[i] for i in vocab if i > 255}"),
        ),
        Mistake(
            "ids taken for bytes",
            "Half of a merge can be a merged token itself. Look both halves up in the dict.",
            edit=("vocab[left] + vocab[right]", "bytes([left, right])", "(left, right)"),
        ),
        Mistake(
            "ids added up",
            "`left` and `right` are numbers. Look up their bytes, and join those.",
            edit=("vocab[left] + vocab[right]", "left + right"),
        ),
        Mistake(
            "bytes(i) for bytes([i])",
            "`bytes(3)` is three zero bytes. `bytes([3])` is the one byte 3.",
            edit=("bytes([i])", "bytes(i)"),
        ),
        Mistake(
            "characters confused with bytes",
            "`chr(195)` is a whole character, but the byte 195 is half of one. Use `bytes([i])`.",
            edit=("bytes([i])", "chr(i)", "chr(i).encode()"),
        ),
    ],
)

# %% statement [markdown]
# ## `encode`
#
# Return the ids of `text` as a list: its UTF-8 bytes, with the merges replayed in order.
#
# | `text` | `merges` | Result |
# |---|---|---|
# | `"hi!"` | `[(104, 105)]` | `[256, 33]` |
# | `"hi!"` | `[(104, 105), (256, 33)]` | `[257]` |
# | `"é"` | `[(104, 105)]` | `[195, 169]` |


# %% reference
def encode(text, merges):
    """The ids of `text`."""
    ### BEGIN SOLUTION
    ids = list(text.encode())
    for k, pair in enumerate(merges):
        ids = merge(ids, pair, 256 + k)
    return ids
    ### END SOLUTION


# %% checker
ENCODE = Exercise(
    points=2,
    reference=encode,
    examples=[
        ("", []),
        ("é", []),
        ("hi", [(104, 105)]),
        ("aaa", [(97, 97)]),
        ("abc", [(98, 99), (97, 98)]),
        ("hi!", [(104, 105), (256, 33)]),
        ("hi", [(97, 98), (104, 105)]),
        (" A\0A\0\n", [(65, 0), (97, 97), (256, 256), (32, 258)]),
        ("hi!", [(104, 105)]),
        ("é", [(104, 105)]),
        ("é", [(195, 169)]),
    ],
    cases=trained,
    long=[(RUN, MERGES)],
    may_call=GIVEN,
    why="Any text is bytes, and every byte has an id. Merges only make the list shorter, so there "
    "is nothing left that could be unknown.",
    hints=[
        "What are the ids of a text before any merge?",
        "`enumerate(merges)` gives each pair with its number `k`. Which id did merge `k` make?",
        "Start from `list(text.encode())`, and for each merge in order do "
        "`ids = merge(ids, pair, 256 + k)`.",
    ],
    rules=rules.encoding(
        lambda out, text, merges: rules.spelled_bytes(out, [text.encode()], merges)
    ),
    mistakes=[
        OFF_BY_ONE,
        Mistake(
            "256 not added",
            "The ids below 256 belong to the bytes. Merge `k` makes the id `256 + k`.",
            edit=("256 + k", "k"),
        ),
        Mistake(
            "bytes, not a list",
            "With no merges, the result is still a list. Start from `list(text.encode())`.",
            edit=("list(text.encode())", "text.encode()"),
        ),
        Mistake(*NOT_BYTES, edit=("text.encode()", "map(ord, text)")),
        Mistake(
            "one character left unmerged",
            "One character can be several bytes, and those merge like any others.",
            edit=("enumerate(merges)", "enumerate(merges if len(text) > 1 else [])"),
        ),
        Mistake(
            "merges out of order",
            "A later merge may need the token that an earlier one makes. Go from first to last.",
            edit=("enumerate(merges)", "reversed([*enumerate(merges)])"),
        ),
        Mistake(
            "merges lost",
            "Each merge must start from the list that the one before returned, and the last of "
            "those lists is the result.",
            edit=("ids = merge(ids,", "merge(ids,", "ids = merge(text.encode(),"),
        ),
    ],
)

# %% statement [markdown]
# ## `decode`
#
# Return the string that `ids` stand for. `vocab` is a dict from id to `bytes`, and holds every id
# that you need. Bytes that are not valid UTF-8 must not cause an error: they become the replacement
# character, as in the lesson.
#
# | `ids` | `vocab` | Result |
# |---|---|---|
# | `[256, 33]` | `{33: b"!", 256: b"hi"}` | `"hi!"` |
# | `[195, 169]` | `{169: b"\xa9", 195: b"\xc3"}` | `"é"` |
# | `[195]` | `{195: b"\xc3"}` | `"�"` |


# %% reference
def decode(ids, vocab):
    """The text that `ids` stand for."""
    ### BEGIN SOLUTION
    return b"".join([vocab[i] for i in ids]).decode(errors="replace")
    ### END SOLUTION


# %% checker
def decode_cases(rng: Random) -> Iterator[Inputs]:
    """Whole texts, and texts that have lost an id. Each comes with just the tokens it needs."""
    for text, merges in trained(rng):
        ids, vocab = plain.encode(text, merges), plain.vocab_from(merges)
        if rng.random() < 0.3:
            ids.pop(rng.randrange(len(ids)))
        yield ids, {i: vocab[i] for i in sorted(ids)}


LONG_MIX = "".join(mixed(PIECES))

DECODE = Exercise(
    points=2,
    reference=decode,
    examples=[
        ([], {}),
        ([256], {256: b"hi"}),
        ([195], {195: b"\xc3"}),
        ([195, 169], {169: b"\xa9", 195: b"\xc3"}),
        ([32, 65, 65, 0, 10], {0: b"\0", 10: b"\n", 32: b" ", 65: b"A"}),
        ([256, 97, 169, 169], {97: b"a", 169: b"\xa9", 256: b"\xe2\x82"}),
        ([256, 33], {33: b"!", 256: b"hi"}),
    ],
    cases=decode_cases,
    long=[(list(LONG_MIX.encode()), {i: bytes([i]) for i in sorted(set(LONG_MIX.encode()))})],
    why="A token can end in the middle of a character, so only the joined bytes can be read. "
    "Whatever `encode` was given comes back exactly, spaces and line ends too.",
    hints=[
        "The two bytes of `é` can be in different tokens. What must happen before you decode?",
        '`b"".join(pieces)` joins a list of `bytes`, just as `"".join` does for strings.',
        'Look every id up, join the pieces, and call `.decode(errors="replace")` once.',
    ],
    rules=[
        rules.equal(
            "Apart from each `�`, the text has the valid bytes of all the ids together. "
            "Yours has {0}, and not {1}.",
            lambda out, ids, vocab: (
                out.replace("�", "").encode(errors="replace"),
                decode(ids, vocab).replace("�", "").encode(),
            ),
        ),
        rules.equal(
            "A `�` stands for bytes that are not valid UTF-8. Yours has {0}, and not {1}.",
            lambda out, ids, vocab: (out.count("�"), decode(ids, vocab).count("�")),
        ),
    ],
    mistakes=[
        Mistake(
            "decoding token by token",
            "A token may hold only part of a character. Join all the bytes, then decode once.",
            lambda ids, vocab: "".join(vocab[i].decode(errors="replace") for i in ids),
            lambda ids, vocab: "".join(vocab[i].decode() for i in ids),
        ),
        Mistake(
            "crash on broken bytes",
            'A model can give ids that are not valid UTF-8. Decode with `errors="replace"`.',
            edit=('errors="replace"', ""),
        ),
        Mistake(
            "broken bytes dropped",
            '`errors="ignore"` hides the damage. `errors="replace"` marks it.',
            edit=("replace", "ignore"),
        ),
        Mistake(
            "bytes joined as strings",
            'The tokens are `bytes`, so join them with `b""`, not `""`.',
            edit=[('b""', '""'), {'b""': '""', '.decode(errors="replace")': ""}],
        ),
        Mistake(
            "bytes, not text",
            "The joined bytes still have to be decoded.",
            edit=('.decode(errors="replace")', ""),
        ),
    ],
)

# %% statement [markdown]
# ## `train_on_chunks`
#
# Train as in exercise 2, but on a list of strings, such as pre-tokenization gives. A pair's
# count is its total over all the chunks, and no pair reaches from one chunk into the next.
#
# | `chunks` | `n_merges` | Result |
# |---|---|---|
# | `["to", " to", " to"]` | `5` | `[(116, 111), (32, 256)]` |
# | `["a", "a", "a"]` | `5` | `[]` |


# %% reference
def train_on_chunks(chunks, n_merges):
    """The merges learned from a list of strings, none of them across two chunks."""
    ### BEGIN SOLUTION
    id_lists = [list(chunk.encode()) for chunk in chunks]
    merges = []
    for k in range(n_merges):
        counts = {}
        for ids in id_lists:
            for pair, count in count_pairs(ids).items():
                counts[pair] = counts.get(pair, 0) + count
        if len(counts) == 0:
            break
        pair = choose_pair(counts)
        if counts[pair] < 2:
            break
        id_lists = [merge(ids, pair, 256 + k) for ids in id_lists]
        merges.append(pair)
    return merges
    ### END SOLUTION


# %% checker
def chunks(text: str) -> list[str]:
    """GPT-2's split, for text with no digit or apostrophe. It spares the checks `regex`."""
    return re.findall(r" ?\w+| ?[^\s\w]+|\s+(?!\S)|\s+", text)


TRAIN_ON_CHUNKS = Exercise(
    points=2,
    reference=train_on_chunks,
    run=demanding(a_list),
    examples=[
        ([], 1),
        (["a", "a", "a"], 1),
        (["ab", "ab"], 5),
        (["to", " to", " to"], 5),
        (["aaa", ""], 2),
        (["ab", "ab"], 0),
        (["é", "é"], 1),
        ([" A |\0\n", "", " A |\0\n"], 6),
        (["aaabd", "aaabac"], 5),
        (chunks(TIES), 6),
        (["to be or not to be, "] * 2, 30),
        (["a", "a", "a"], 5),
        (["b\0.b\0,ayy;ayy!yyzzzzz", "#_$", "#_$"], 6),
    ],
    cases=lambda rng: ((chunks(text), rng.randint(2, 10)) for text in texts(rng)),
    long=[([TEXT], MANY), (["a"] * LENGTH + ["to", "to"], 5)],
    may_call=GIVEN,
    why="A pair that is never counted is never merged, so no token can reach across a cut. With "
    "GPT-2's pattern, this is the way that GPT-2's tokenizer was trained.",
    hints=[
        "`train_bytes` keeps one list of ids. What do you need to keep now?",
        "Keep a list of lists. Add the counts of all of them into one dict, and choose from that.",
        "For each chunk and each `pair, count` in `count_pairs(chunk).items()`, add `count` to "
        "the total. After choosing, `chunks = [merge(chunk, pair, 256 + k) for chunk in chunks]`.",
    ],
    rules=rules.training(lambda out, chunks, most: (out, [c.encode() for c in chunks], most)),
    mistakes=[
        Mistake(
            "pairs cross chunks",
            "No pair may reach from one chunk into the next. Each chunk is counted by itself, and "
            "the counts are added up.",
            edit=("in chunks", 'in ["".join(chunks)]'),
        ),
        Mistake(
            "repeated chunks counted once",
            "A chunk that occurs twice counts twice.",
            edit=("in chunks", "in set(chunks)"),
        ),
        Mistake(
            "counts replaced, not added",
            "A pair's count is its sum over all the chunks. Here each chunk's count takes the "
            "place of the one before.",
            edit=("counts.get(pair, 0) + count", "count"),
        ),
        Mistake(
            "a pair counted once per chunk",
            "A chunk can hold a pair several times, and each of them counts.",
            edit=("0) + count", "0) + 1"),
        ),
        Mistake(
            "the chunks never change",
            "Every step counts the chunks as they first were. The merged ones must take their "
            "places in the list of chunks.",
            edit=("id_lists = [merge", "[merge"),
        ),
        Mistake(
            "old counts kept",
            "Each merge changes the counts, so every step must count from nothing. Yours adds to "
            "the counts of the steps before.",
            edit=("counts = {}", "counts = counts if k else {}"),
        ),
        *TRAINING_MISTAKES,
    ],
)

# %% practice [markdown]
# ## Practice
#
# What is marked *practice* earns no points, and you may leave it blank. The first two give your
# tokenizer a split of its own.

# %% statement [markdown]
# ## `split_by_kind`
#
# Return the chunks of `text`, as a list of strings that join back into it. None is empty. Cut
#
# - before every space, `" "`;
# - between a letter and a character that is no letter, in either order. But do not cut after
#   a space for this reason: it stays in front of its word.
#
# Cut nowhere else. A letter is whatever `isalpha` says is one.
#
# | `text` | Result |
# |---|---|
# | `"the light, 90 times!"` | `["the", " light", ",", " 90", " times", "!"]` |
# | `"Zoë's  no.9"` | `["Zoë", "'", "s", " ", " no", ".9"]` |
# | `""` | `[]` |


# %% reference
def split_by_kind(text):
    """The chunks of `text`, in which letters are kept apart from other characters."""
    ### BEGIN SOLUTION
    chunks = []
    for i, character in enumerate(text):
        before = text[i - 1]
        kind_changes = before != " " and before.isalpha() != character.isalpha()
        if i == 0 or character == " " or kind_changes:
            chunks.append(character)
        else:
            chunks[-1] += character
    return chunks
    ### END SOLUTION


# %% checker
SHORT_TEXTS = ["", "a", " ", "a,", ",a", "a b", "a  b ", " 9", "a\nb", "Zoë's  no.9", "a1_b"]
EVERY_KIND = "abZé猫   ,.90_\n\t🦉"

SPLIT_BY_KIND = Exercise(
    points=0,
    reference=split_by_kind,
    run=demanding(a_list),
    examples=[(text,) for text in [*SHORT_TEXTS, "the light, 90 times!"]],
    cases=lambda rng: (("".join(rng.choices(EVERY_KIND, k=n)),) for n in range(3, 30)),
    long=[(RUN + LONG_MIX,)],
    why="Now `␣light` is the same chunk before a comma, a full stop or another word. GPT-2's "
    "pattern is this idea with a few more rules, and lesson 10 reads it.",
    hints=[
        "Start from the lesson's `cut_at_spaces`. Only the test for a new chunk has to change.",
        "The test needs the character before this one too. `enumerate(text)` gives you `i`.",
        "Also start a chunk if `text[i - 1]` is no space, and `isalpha` gives different answers "
        "for it and for this character.",
    ],
    rules=[
        rules.spelling(lambda out, text: (out, text)),
        rules.never("No chunk is empty. Yours has {}.", lambda out, _: [c for c in out if not c]),
        rules.never(
            "A chunk has a space only at its start, and then only letters or none. Yours has {}.",
            lambda out, _: [chunk for chunk in out if len(split_by_kind(chunk)) > 1],
        ),
        rules.never(
            "A cut comes only before a space, or where the kind changes, but not after a space. "
            "Yours cuts {} from {}.",
            lambda out, _: [(a, b) for a, b in pairwise(out) if len(split_by_kind(a + b)) == 1],
        ),
    ],
    mistakes=[
        Mistake(
            "cut only at spaces",
            "A letter and a comma must be in different chunks too.",
            edit=(" or kind_changes", ""),
        ),
        Mistake(
            "space cut from its word",
            "A space is no letter, but it stays in front of the letters that follow it.",
            edit=('before != " " and ', ""),
        ),
        Mistake(
            "cut on one side only",
            "Cut where letters end, and also where they begin.",
            edit=("() != character", "() > character", "() < character"),
        ),
        Mistake(
            "no cut between other signs and a space",
            "Every space starts a new chunk, even after a comma or another space.",
            edit=(' or character == " "', ""),
        ),
        Mistake(
            "a line end taken for a space",
            'Only `" "` is a space here. A line end is just a character that is no letter.',
            edit=[
                ('character == " "', "character.isspace()"),
                {
                    'character == " "': "character.isspace()",
                    'before != " "': "not before.isspace()",
                },
            ],
        ),
        Mistake(
            "last chunk dropped",
            "No cut comes after the last chunk, but it still belongs in the result.",
            edit=("return chunks", "return chunks[:-1]"),
        ),
    ],
)

# %% statement [markdown]
# ## `encode_chunk_by_chunk`
#
# Return the ids of a text that has been cut into `chunks`, as one flat list. No merge reaches from
# one chunk into the next.
#
# | `chunks` | `merges` | Result |
# |---|---|---|
# | `["hi", " hi"]` | `[(104, 105)]` | `[256, 32, 256]` |
# | `["h", "i"]` | `[(104, 105)]` | `[104, 105]` |
# | `[]` | `[(104, 105)]` | `[]` |


# %% reference
def encode_chunk_by_chunk(chunks, merges):
    """The ids of a list of strings, with no merge across two of them."""
    ### BEGIN SOLUTION
    ids = []
    for chunk in chunks:
        ids.extend(encode(chunk, merges))
    return ids
    ### END SOLUTION


# %% checker
HI = [(104, 105)]


def cut_anywhere(rng: Random) -> Iterator[Inputs]:
    """The merges know nothing of these cuts, so many of them would cross one."""
    for text, merges in trained(rng):
        size = rng.randint(2, 5)
        yield [text[start : start + size] for start in range(0, len(text), size)], merges


ENCODE_CHUNK_BY_CHUNK = Exercise(
    points=0,
    reference=encode_chunk_by_chunk,
    run=demanding(a_list),
    examples=[
        ([], HI),
        (["h", "i"], HI),
        (["hi", " hi", "", " hi"], HI),
        (["é", "h"], []),
        (["hi", " hi"], [(104, 105)]),
    ],
    cases=cut_anywhere,
    long=[([RUN], MERGES), (["aaa"] * LENGTH, MERGES[:1])],
    may_call=GIVEN,
    why="A chunk's ids depend on that chunk alone. So a fast encoder can work them out once, and "
    "look them up whenever the chunk comes again.",
    hints=[
        "Which of your functions gives the ids of one chunk?",
        "Start an empty list, and `extend` it with each chunk's ids.",
    ],
    rules=rules.encoding(
        lambda out, chunks, merges: rules.spelled_bytes(out, map(str.encode, chunks), merges)
    ),
    mistakes=[
        Mistake(
            "merges cross chunks",
            "Once the chunks are joined, the cuts are forgotten. Encode first, and join the ids.",
            edit=("in chunks", 'in ["".join(chunks)]'),
        ),
        Mistake(
            "a list for each chunk",
            "Return one flat list. `extend` adds a chunk's ids one by one; `append` does not.",
            edit=("extend", "append"),
        ),
        Mistake(
            "repeated chunks lost",
            "Encoding needs every chunk, in order, however often it comes.",
            edit=("in chunks", "in dict.fromkeys(chunks)"),
        ),
    ],
)

# %% statement [markdown]
# ## By hand: `dada_ids`
#
# On paper, train up to five merges on the bytes of `dadada-adadad`, by this lesson's rules and with
# no split. `a` is 97, `d` is 100 and `-` is 45. Put the list of ids that the text ends as in place
# of the `...`.

# %% solution
### BEGIN SOLUTION
dada_ids = [100, 257, 97, 45, 257, 256]
### END SOLUTION

# %% checker
DADA = "dadada-adadad"
DADA_MERGES = train_bytes(DADA, 5)

DADA_IDS = Exercise(
    points=0,
    reference=encode(DADA, DADA_MERGES),
    why="`(97, 100)` wins the tie, though `(100, 97)` is met first. Then comes `(256, 256)`, and "
    "after that no pair occurs twice.",
    hints=[
        "Write the text as ids, and count. Which two pairs tie, and which has the smaller left id?",
        "After one merge the ids are `100 256 256 97 45 256 256 256`.",
        "The second merge makes the id 257. Count once more: is there a third?",
    ],
    mistakes=[
        Mistake(
            "wrong tie rule",
            "From this lesson on, a tie goes to the smallest left id, not to the pair met first.",
            encode(DADA, plain.train(DADA, 5, tie="first").merges),
        ),
        Mistake(
            "too few merges",
            "This is right as far as it goes. Count again: a pair still occurs more than once.",
            encode(DADA, DADA_MERGES[:1]),
        ),
        Mistake(
            "merged from the right",
            "In `256 256 256`, it is the first two that join.",
            [100, 257, 97, 45, 256, 257],
        ),
        Mistake(
            "no early stop",
            "Five merges is only a limit. Training ends once no pair occurs twice.",
            encode(DADA, [*DADA_MERGES, (45, 257), (97, 258), (100, 257)]),
        ),
        Mistake(
            "the merges, not the ids",
            "Give the whole text as it stands after the last merge.",
            DADA_MERGES,
        ),
    ],
)

# %% statement [markdown]
# ## Fix: `characters_spelled`
#
# This function should say how many characters a list of valid UTF-8 bytes spells, from their bits
# alone. It gives 3 for `list("Zoë".encode())`, which is right, and it is right for Greek and Russian
# too. Find a text on which it is wrong, see why, and fix the function where it stands.


# %% reference
### BEGIN SOLUTION
def characters_spelled(byte_list):
    """How many characters these bytes spell."""
    count = 0
    for byte in byte_list:
        bits = f"{byte:08b}"
        if bits[:2] != "10":  # a character starts here
            count += 1
    return count


### END SOLUTION

# %% checker
CHARACTERS_SPELLED = Exercise(
    points=0,
    reference=lambda byte_list: len(bytes(byte_list).decode()),  # It refuses broken bytes.
    solution=characters_spelled,
    broken='''\
def characters_spelled(byte_list):
    """How many characters these bytes spell."""
    count = 0
    for byte in byte_list:
        bits = f"{byte:08b}"
        if bits[:1] == "0" or bits[:3] == "110":  # a character starts here
            count += 1
    return count''',
    examples=[(list(text.encode()),) for text in ("", "a", "ë", "€", "🦉", "\0я\x7f")],
    cases=lambda rng: ((list(text.encode()),) for text in texts(rng)),
    long=[(list(LONG_MIX.encode()),)],
    why="Every byte starts a character, unless it begins with `10`. So a program can find the "
    "next character from anywhere in the bytes.",
    hints=[
        "Try each of the four characters whose bits the lesson printed.",
        "In how many ways can a character's first byte begin? And any other byte?",
    ],
    rules=[
        rules.equal(
            "A character counts once, however many bytes it has. These spell {2}, and you count {0}.",
            lambda out, given: (out, len(bytes(given).decode()), bytes(given).decode()),
        )
    ],
    mistakes=[
        Mistake(
            "four-byte characters missed",
            "An emoji's first byte begins with `11110`.",
            edit=('!= "10"', '!= "10" and byte < 240'),
        ),
        Mistake(
            "three-byte characters missed",
            "The first byte of `€` begins with `1110`.",
            edit=('!= "10"', '!= "10" and not 224 <= byte < 240'),
        ),
        Mistake(
            "every byte counted",
            "A byte that begins with `10` only continues a character.",
            lambda byte_list: len(byte_list),
        ),
    ],
)

# %% statement [markdown]
# ## Explain: `why_hindi_costs_more`

# %% solution
### BEGIN SOLUTION
why_hindi_costs_more = r"""
It is true that nothing is unknown. Hindi is made of bytes too, all 256 have ids, and the text
comes back exactly.

But the merges were learned from English, and those pairs hardly occur in Hindi. So a Hindi letter
stays as three tokens, where an English token often holds a whole word. The same story takes
several times the tokens, so it is slower, costs more, and fills the context window sooner.

To fix it, train the merges on text that has plenty of Hindi in it.
"""
### END SOLUTION

# %% checker
WHY_HINDI_COSTS_MORE = Written(
    question='A classmate trains a byte-level tokenizer on English, and says: "Nothing is '
    'unknown to it, so it serves Hindi just as well." In a few sentences, say what is right '
    "in that and what is wrong, and what you would do about it.",
    rubric=[
        "Right: all 256 bytes have ids, so any Hindi text is encoded and comes back exactly.",
        "Wrong: merges learned from English hardly apply, so a Hindi letter stays as its "
        "three bytes. The text takes far more tokens, and so more time, room or money.",
        "The cure is to learn the merges from text that includes Hindi. More merges from "
        "English alone would not help.",
    ],
    hints=[
        "The lesson encoded one story in many languages. What was the same, and what was not?",
        "Which of the English merges can apply to the bytes of a Hindi word?",
    ],
)

# %% [markdown]
# ## Try to break it
#
# This part is not graded. It trains your tokenizer on English, and then sends a message through it
# and back. Change the message. Can you find one that does not come back exactly?
#
# If you have done 7 and 8, put them to work. Train with `train_on_chunks(split_by_kind(story), 100)`,
# and encode with `encode_chunk_by_chunk(split_by_kind(message), my_merges)`. Which tokens change?

# %%
# Try it
from jbpe.viz import show_tokens

story = data.lab_corpus()
my_merges = train_bytes(story, 100)
my_vocab = build_vocab(my_merges)

message = "The keeper's  owl 🦉 says\nこんにちは to the light."
message_ids = encode(message, my_merges)

print("Came back exactly:", decode(message_ids, my_vocab) == message)
show_tokens([my_vocab[i] for i in message_ids])

# %% [markdown]
# Next: [lesson 5, {{title 5}}](../notebooks/05_arrays.ipynb).
