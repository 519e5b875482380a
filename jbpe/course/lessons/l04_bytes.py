"""The exercises of lesson 4: a byte-level tokenizer that gives the definition's merges and ids."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from random import Random
from typing import Any

from jbpe import plain
from jbpe.course.exercise import Exercise, Flaw, Inputs, Lesson, Mistake
from jbpe.plain import Merges, Pair, Vocab
from jbpe.split import split

Counts = dict[Pair, int]

GIVEN = ["jbpe.plain.count_pairs", "jbpe.plain.merge"]
PIECES = ["a", "b", "n", " ", "\n", "é", "ü", "€", "猫", "🦉"]


def texts(rng: Random) -> Iterator[str]:
    """Few different characters, of one to four bytes, so that pairs repeat, tie and overlap."""
    for length in range(4, 44, 2):
        yield "".join(rng.choices([" ", *rng.sample(PIECES, rng.randint(2, 4))], k=length))


def trained(rng: Random) -> Iterator[tuple[str, Merges]]:
    """A text, and merges learned from its second half."""
    for text in texts(rng):
        yield text, plain.train(text[len(text) // 2 :], rng.randint(1, 8)).merges


OFF_BY_ONE = "ids off by one", "Bytes use the ids 0 to 255, so merge 0 makes the id 256."
NOT_BYTES = (
    "characters confused with bytes",
    "`é` is one character, but UTF-8 spells it with two bytes. Start from `list(text.encode())`.",
)
TIE_RULE = (
    "wrong tie rule",
    "Of the pairs with the highest count, take the smallest left id, then the smallest right id.",
)


# choose_pair


def tied(counts: Counts) -> Merges:
    highest = max(counts.values())
    return [pair for pair, count in counts.items() if count == highest]


def smallest(counts: Counts) -> Pair:
    return min(tied(counts))


OTHER_TIE_RULES: list[Callable[[Counts], Pair]] = [
    lambda counts: tied(counts)[0],
    lambda counts: tied(counts)[-1],
    lambda counts: max(tied(counts)),
    lambda counts: min(tied(counts), key=sum),
    lambda counts: min(tied(counts), key=lambda pair: pair[0]),
]


def tied_counts(rng: Random) -> Iterator[Inputs]:
    for size in range(3, 20):
        ids = rng.sample(range(90, 270), 4)
        yield ({(rng.choice(ids), rng.choice(ids)): rng.randint(1, 3) for _ in range(size)},)


CHOOSE_PAIR = Exercise(
    name="choose_pair",
    points=1,
    reference=smallest,
    examples=[
        ({(1, 2): 1},),
        ({(1, 2): 2, (3, 4): 5},),
        ({(2, 1): 3, (1, 9): 3},),
        ({(1, 9): 3, (2, 1): 3},),
        ({(1, 9): 3, (1, 2): 3},),
    ],
    cases=tied_counts,
    why="The choice now depends on the counts alone, not on the order of the dict. Any program "
    "that counts correctly will make the same choice, which is how the fast ones are tested.",
    hints=[
        "Can you do it in two steps: first the highest count, then the pairs that have it?",
        "Python compares tuples by their first items, and by their second if those are equal.",
        "Take `max(counts.values())`, list the pairs with that count, and return the list's `min`.",
    ],
    mistakes=[
        Mistake(*TIE_RULE, *OTHER_TIE_RULES),
        Mistake("counts ignored", "The highest count wins. Ids only settle a tie.", min),
    ],
)


# train_bytes


def train(
    text: str | Sequence[str],
    n_merges: int,
    choose: Callable[[Counts], Pair] = smallest,
    first_id: int = 256,
    step: int = 1,
    least: int = 2,
    spell: Callable[[str], Sequence[Any]] = str.encode,
    careful: bool = True,
) -> Merges:
    """A right trainer by default, with each detail open to being got wrong."""
    chunks = [spell(chunk) for chunk in ([text] if isinstance(text, str) else text)]
    merges = []
    for k in range(n_merges):
        counts = plain.weighted_counts((chunk, 1) for chunk in chunks)
        if careful and not counts or counts[pair := choose(counts)] < least:
            break
        chunks = [plain.merge(chunk, pair, first_id + k * step) for chunk in chunks]
        merges.append(pair)
    return merges


def code_points(text: str) -> list[int]:
    return [ord(character) for character in text]


TRAINING_MISTAKES = [
    Mistake(*TIE_RULE, *(partial(train, choose=rule) for rule in OTHER_TIE_RULES)),
    Mistake(*OFF_BY_ONE, partial(train, first_id=255), partial(train, first_id=257)),
    Mistake(*NOT_BYTES, partial(train, spell=code_points), partial(train, spell=list)),
    Mistake(
        "one id for every merge",
        "Each merge makes a new token, so it needs a new id: 256, then 257, and so on.",
        partial(train, step=0),
    ),
    Mistake(
        "crash when pairs run out",
        "With fewer than two ids there are no pairs. Stop before you choose one.",
        partial(train, careful=False),
        partial(train, careful=False, least=1),
    ),
    Mistake(
        "no early stop",
        "A pair that occurs once is no pattern. Stop when the best count is below 2.",
        partial(train, least=1),
    ),
]

TRAIN_BYTES = Exercise(
    name="train_bytes",
    points=3,
    reference=lambda text, n_merges: plain.train(text, n_merges).merges,
    examples=[
        ("", 1),
        ("q", 10),
        ("éé", 1),
        ("hoho", 0),
        ("hoho", 10),
        ("abcabc", 2),
        ("mnmn.xyxy,abab", 1),
        ("aaabdaaabac", 5),
    ],
    cases=lambda rng: ((text, rng.randint(2, 10)) for text in texts(rng)),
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
    mistakes=TRAINING_MISTAKES,
)


# build_vocab


def vocab_with(merges: Merges, join: Callable[[Vocab, int, int], object]) -> dict[int, object]:
    vocab = plain.vocab_from(merges)
    return vocab | {i: join(vocab, *pair) for i, pair in enumerate(merges, 256)}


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
        raise Flaw(f"There should be {len(right)} ids, but there are {len(vocab)}.")


BUILD_VOCAB = Exercise(
    name="build_vocab",
    points=2,
    reference=plain.vocab_from,
    judge=judge_vocab,
    examples=[([],), ([(104, 105)],), ([(104, 105), (256, 33)],)],
    cases=lambda rng: ((merges,) for _, merges in trained(rng)),
    why="A merge uses only ids that were made before it. So, in order, both of its halves are "
    "always in the dict already.",
    hints=[
        "Which entries does the vocabulary have before any merge?",
        "`bytes([104])` is `b'h'`, and `+` joins two `bytes`. Where are the bytes of id 256 when "
        "a later merge needs them?",
        "Fill in `bytes([i])` for `i in range(256)`. Then, for each `left, right` of `merges`, "
        "store `vocab[left] + vocab[right]` under the next id.",
    ],
    mistakes=[
        Mistake(
            *OFF_BY_ONE,
            partial(plain.vocab_from, base_vocab=255),
            partial(plain.vocab_from, base_vocab=257),
        ),
        Mistake(
            "byte 255 missing",
            "`range(256)` runs from 0 to 255.",
            lambda merges: {i: b for i, b in plain.vocab_from(merges).items() if i != 255},
        ),
        Mistake(
            "single bytes missing",
            "The vocabulary starts with all 256 single bytes.",
            lambda merges: {i: b for i, b in plain.vocab_from(merges).items() if i > 255},
        ),
        Mistake(
            "ids taken for bytes",
            "Half of a merge can be a merged token itself. Look both halves up in the dict.",
            partial(vocab_with, join=lambda vocab, left, right: bytes([left, right])),
            partial(vocab_with, join=lambda vocab, left, right: (left, right)),
        ),
        Mistake(
            "ids added up",
            "`left` and `right` are numbers. Look up their bytes, and join those.",
            partial(vocab_with, join=lambda vocab, left, right: left + right),
        ),
        Mistake(
            "bytes(i) for bytes([i])",
            "`bytes(3)` is three zero bytes. `bytes([3])` is the one byte 3.",
            lambda merges: {i: bytes(sum(token)) for i, token in plain.vocab_from(merges).items()},
        ),
        Mistake(
            "characters confused with bytes",
            "`chr(195)` is a whole character, but the byte 195 is half of one. Use `bytes([i])`.",
            lambda merges: {i: b.decode("latin-1") for i, b in plain.vocab_from(merges).items()},
            lambda merges: {
                i: b.decode("latin-1").encode() for i, b in plain.vocab_from(merges).items()
            },
        ),
    ],
)


# encode


def replay(ids: Sequence[int], numbered: Sequence[tuple[int, Pair]]) -> Sequence[int]:
    for new_id, pair in numbered:
        ids = plain.merge(ids, pair, new_id)
    return ids


ENCODE = Exercise(
    name="encode",
    points=2,
    reference=plain.encode,
    examples=[
        ("", []),
        ("é", []),
        ("hi", [(104, 105)]),
        ("aaa", [(97, 97)]),
        ("abc", [(98, 99), (97, 98)]),
        ("hi!", [(104, 105), (256, 33)]),
    ],
    cases=trained,
    may_call=GIVEN,
    why="Any text is bytes, and every byte has an id. Merges only make the list shorter, so there "
    "is nothing left that could be unknown.",
    hints=[
        "What are the ids of a text before any merge?",
        "`enumerate(merges)` gives each pair with its number `k`. Which id did merge `k` make?",
        "Start from `list(text.encode())`, and for each merge in order do "
        "`ids = merge(ids, pair, 256 + k)`.",
    ],
    mistakes=[
        Mistake(
            *OFF_BY_ONE,
            partial(plain.encode, base_vocab=255),
            partial(plain.encode, base_vocab=257),
        ),
        Mistake(
            "256 not added",
            "The ids below 256 belong to the bytes. Merge `k` makes the id `256 + k`.",
            lambda text, merges: replay(list(text.encode()), [*enumerate(merges)]),
        ),
        Mistake(
            "bytes, not a list",
            "With no merges, the result is still a list. Start from `list(text.encode())`.",
            lambda text, merges: replay(text.encode(), [*enumerate(merges, 256)]),
        ),
        Mistake(
            *NOT_BYTES, lambda text, merges: replay(code_points(text), [*enumerate(merges, 256)])
        ),
        Mistake(
            "merges out of order",
            "A later merge may need the token that an earlier one makes. Go from first to last.",
            lambda text, merges: replay(list(text.encode()), [*enumerate(merges, 256)][::-1]),
        ),
        Mistake(
            "result of merge not kept",
            "`merge` returns a new list. The next merge must start from that one.",
            lambda text, merges: list(text.encode()),
            lambda text, merges: replay(list(text.encode()), [*enumerate(merges, 256)][-1:]),
        ),
    ],
)


# decode


def decode_cases(rng: Random) -> Iterator[Inputs]:
    """Whole texts, and texts that have lost an id. Each comes with just the tokens it needs."""
    for text, merges in trained(rng):
        ids, vocab = plain.encode(text, merges), plain.vocab_from(merges)
        if rng.random() < 0.3:
            ids.pop(rng.randrange(len(ids)))
        yield ids, {i: vocab[i] for i in sorted(ids)}


def joined(ids: Sequence[int], vocab: Vocab) -> bytes:
    return b"".join(vocab[i] for i in ids)


DECODE = Exercise(
    name="decode",
    points=2,
    reference=plain.decode,
    examples=[
        ([], {}),
        ([256], {256: b"hi"}),
        ([195], {195: b"\xc3"}),
        ([195, 169], {169: b"\xa9", 195: b"\xc3"}),
    ],
    cases=decode_cases,
    why="A token can end in the middle of a character, so only the joined bytes can be read. "
    "Whatever `encode` was given comes back exactly, spaces and line ends too.",
    hints=[
        "The two bytes of `é` can be in different tokens. What must happen before you decode?",
        '`b"".join(pieces)` joins a list of `bytes`, just as `"".join` does for strings.',
        'Look every id up, join the pieces, and call `.decode(errors="replace")` once.',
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
            lambda ids, vocab: joined(ids, vocab).decode(),
        ),
        Mistake(
            "broken bytes dropped",
            '`errors="ignore"` hides the damage. `errors="replace"` marks it.',
            lambda ids, vocab: joined(ids, vocab).decode(errors="ignore"),
        ),
        Mistake(
            "bytes joined as strings",
            'The tokens are `bytes`, so join them with `b""`, not `""`.',
            lambda ids, vocab: "".join(vocab[i] for i in ids).decode(),  # type: ignore[attr-defined]
            lambda ids, vocab: "".join(vocab[i] for i in ids),
        ),
        Mistake("bytes, not text", "The joined bytes still have to be decoded.", joined),
    ],
)


# train_on_chunks

TRAIN_ON_CHUNKS = Exercise(
    name="train_on_chunks",
    points=2,
    reference=TRAIN_BYTES.reference,
    examples=[([], 1), (["a", "a", "a"], 1), (["ab", "ab"], 5), (["to", " to", " to"], 5)],
    cases=lambda rng: ((split(text, "gpt2"), rng.randint(2, 10)) for text in texts(rng)),
    may_call=GIVEN,
    why="A pair that is never counted is never merged, so no token can reach across a cut. With "
    "GPT-2's pattern, this is the way that GPT-2's tokenizer was trained.",
    hints=[
        "`train_bytes` keeps one list of ids. What do you need to keep now?",
        "Keep a list of lists. Add the counts of all of them into one dict, and choose from that.",
        "For each chunk and each `pair, count` in `count_pairs(chunk).items()`, add `count` to "
        "the total. After choosing, `chunks = [merge(chunk, pair, 256 + k) for chunk in chunks]`.",
    ],
    mistakes=[
        Mistake(
            "pairs cross chunks",
            "Joining the chunks undoes the split. Count inside each chunk, and add the counts up.",
            lambda chunks, n_merges: train("".join(chunks), n_merges),
        ),
        Mistake(
            "repeated chunks counted once",
            "Add each chunk's counts to the total. A chunk that occurs twice counts twice.",
            lambda chunks, n_merges: train(list(set(chunks)), n_merges),
        ),
        Mistake(
            "merged chunks not kept",
            "`chunk = merge(...)` in a loop leaves the list of chunks as it was. Build a new list.",
            lambda chunks, n_merges: train(chunks, 1) * n_merges,
        ),
        *TRAINING_MISTAKES,
    ],
)

LESSON = Lesson(
    "04_bytes", "Bytes", [CHOOSE_PAIR, TRAIN_BYTES, BUILD_VOCAB, ENCODE, DECODE, TRAIN_ON_CHUNKS]
)
