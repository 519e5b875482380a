# %% [markdown]
# # Exercises 1: {{title 1}}
#
# These go with [lesson 1](../notebooks/01_text_to_tokens.ipynb). You will write a character codec
# and a word codec, and two ways to measure them. Each answer is a few lines long.
#
# Every exercise in the course works like this:
#
# 1. Run the set-up cell below, once each time you open the notebook.
# 2. Write your answer in place of `raise NotImplementedError`, and run that cell with
#    **Shift+Enter**. Hand the result back with `return`; printing it is not enough.
# 3. Run the `check` cell under it. It tries your answer on many inputs, and shows the smallest one
#    that goes wrong. You can check as often as you like.
# 4. If you are stuck, add a cell with the **+** button and run `hint("build_vocab")`, with the
#    exercise's name. Each run shows one more hint.
#
# The line in `"""` under each `def` only says what the function is for. After you change an answer, run its cell again before you check.

# %% setup
from jbpe import data
from jbpe.course import exercises

check, hint = exercises("01_text_to_tokens")

# %% checker
from collections.abc import Iterator, Sequence
from random import Random
from typing import Any

from jbpe.course.exercise import Exercise, Flaw, Inputs, Mistake, Written
from jbpe.course.lessons import rules
from jbpe.course.lessons.demands import a_list, demanding, unrounded
from jbpe.course.lessons.long import LENGTH, mixed

# %% statement [markdown]
# ## `build_vocab`
#
# The lesson kept its vocabulary in a list, which `index` has to search from the start. A dict finds
# a token at once. Return a dict from each different token to its id. Number the tokens from 0, in
# the order in which they are **first met**.
#
# | `tokens` | Result |
# |---|---|
# | `["b", "a", "n", "a", "n", "a"]` | `{"b": 0, "a": 1, "n": 2}` |
# | `["to", "to", "be"]` | `{"to": 0, "be": 1}` |
# | `[]` | `{}` |


# %% reference
def build_vocab(tokens):
    """A dict from each different token to its id."""
    ### BEGIN SOLUTION
    vocab = {}
    for token in tokens:
        if token not in vocab:
            vocab[token] = len(vocab)
    return vocab
    ### END SOLUTION


# %% checker
WORDS = ["the", "The", "cat", "sat", "on", "a", "mat", "mat.", "café", "né", "猫", "🦉"]


def texts(rng: Random) -> Iterator[str]:
    """Short texts with repeated words, and with characters of more than one byte."""
    for n_words in range(2, 16):
        gaps = rng.choices([" ", "  ", "\n"], [8, 1, 1], k=n_words)
        yield "".join(rng.choice(WORDS) + gap for gap in gaps).strip()


MANY_WORDS = [f"w{i}" for i in range(LENGTH)]

BUILD_VOCAB = Exercise(
    points=1,
    reference=build_vocab,
    examples=[
        ([],),
        (["a"],),
        (["b", "a"],),
        (list("aab"),),
        (list("banana"),),
        (["to", "To", " ", "to.", "to ", "ot", "\n", " "],),
        (["to", "to", "be"],),
    ],
    cases=lambda rng: ((text.split(),) for text in texts(rng)),
    long=[([*MANY_WORDS, "w0", "last"],)],
    why="A dict with n tokens has used the ids 0 to n - 1, so its length is the next free id.",
    hints=[
        "When you meet a token, how can you tell whether it has an id already?",
        "If the dict holds 3 tokens, they have the ids 0, 1 and 2. Which id is next?",
        "Start from `{}`. For each token: `if token not in vocab`, give it the id `len(vocab)`.",
    ],
    rules=[
        rules.exactly("The keys are the different tokens.", lambda out, tokens: (out, set(tokens))),
        rules.equal(
            "The ids count up from 0, with no gap or repeat. Yours are {0}.",
            lambda out, _: (sorted(out.values()), list(range(len(out)))),
        ),
        rules.equal(
            "Ids are given in the order in which tokens are first met. Yours has the order {0}.",
            lambda out, tokens: (sorted(out, key=out.get), list(dict.fromkeys(tokens))),
        ),
    ],
    mistakes=[
        Mistake(
            "a token numbered again",
            "A token keeps the id that it got first, however often it comes again.",
            lambda tokens: {token: i for i, token in enumerate(tokens)},
            lambda tokens: {token: len(set(tokens[:i])) for i, token in enumerate(tokens)},
        ),
        Mistake(
            "gaps in the ids",
            "A token's position in the text is not its id. Count only the different tokens.",
            lambda tokens: {token: tokens.index(token) for token in tokens},
        ),
        Mistake("ids start at 1", "The first id is 0.", edit=("len(vocab)", "len(vocab) + 1")),
        Mistake(
            "tokens sorted",
            "Sorting makes a good vocabulary too, but this one goes in the order first met.",
            edit=("in tokens", "in sorted(tokens)"),
        ),
        Mistake(
            "keys and values swapped",
            "The tokens are the keys, and the ids are the values.",
            edit=("return vocab", "return {i: token for token, i in vocab.items()}"),
        ),
    ],
)

# %% statement [markdown]
# ## `encode_chars`
#
# Return a list with the id of each character of `text`. `vocab` is a dict from token to id, and it
# holds every character that you will meet.
#
# | `text` | `vocab` | Result |
# |---|---|---|
# | `"nab"` | `{"b": 0, "a": 1, "n": 2}` | `[2, 1, 0]` |
# | `"é é"` | `{"é": 1, " ": 0}` | `[1, 0, 1]` |


# %% reference
def encode_chars(text, vocab):
    """The id of each character of `text`."""
    ### BEGIN SOLUTION
    return [vocab[character] for character in text]
    ### END SOLUTION


# %% checker
Vocab = dict[str, int]


def shuffled_vocab(rng: Random, tokens: Sequence[str]) -> Vocab:
    """A token's id has nothing to do with its spelling, or with its place in the dict."""
    distinct = list(dict.fromkeys(tokens))
    return dict(zip(distinct, rng.sample(range(len(distinct)), len(distinct)), strict=True))


def char_cases(rng: Random) -> Iterator[Inputs]:
    return ((text, shuffled_vocab(rng, text)) for text in texts(rng))


CHARACTERS = [chr(ord("一") + i) for i in range(LENGTH)]
CHARACTER_IDS = shuffled_vocab(Random(0), CHARACTERS)

BY_POSITION = (
    "position taken for id",
    "A token's id is its value in the dict, which need not be its place in the dict.",
)

ENCODE_CHARS = Exercise(
    points=1,
    reference=encode_chars,
    examples=[
        ("", {}),
        ("aba", {"b": 0, "a": 1}),
        ("é é", {"é": 1, " ": 0}),
        (" Aa.\n", {"\n": 0, "a": 1, ".": 2, " ": 3, "A": 4}),
        ("nab", {"b": 0, "a": 1, "n": 2}),
    ],
    cases=char_cases,
    long=[("".join(mixed(CHARACTERS)), CHARACTER_IDS)],
    why="A loop over a string visits one character at a time, however many bytes it takes.",
    hints=[
        'What does `for character in "né"` visit?',
        "`vocab[character]` is one id. You need a list with one for each character.",
        "Use a list comprehension of the form `[... for character in text]`.",
    ],
    rules=[
        rules.one_each("id", "character"),
        rules.spelling(lambda out, text, vocab: (rules.read_back(out, vocab), text)),
    ],
    mistakes=[
        Mistake(
            "characters confused with bytes",
            "`text.encode()` gives bytes. Here a token is a character, and its id is in `vocab`.",
            lambda text, vocab: list(text.encode()),
            lambda text, vocab: [vocab[chr(byte)] for byte in text.encode()],
        ),
        Mistake(
            "something other than a character looked up",
            "The keys are single characters. Loop over `text` itself, without `split` or `encode`.",
            edit=("in text", "in text.encode()", "in text.split()"),
        ),
        Mistake(
            "vocabulary not used",
            "`ord` gives Unicode's number for a character. Look its id up in `vocab`.",
            edit=("vocab[character]", "ord(character)"),
        ),
        Mistake(
            "spaces dropped",
            "A space is a character like any other, and has an id.",
            edit=("in text", 'in "".join(text.split())', 'in text.replace(" ", "")'),
        ),
        Mistake(*BY_POSITION, edit=("vocab[character]", "list(vocab).index(character)")),
    ],
)

# %% statement [markdown]
# ## `decode_chars`
#
# Undo `encode_chars`: return the string that `ids` stand for. `vocab` is the same dict, from token
# to id, and its entries may be in any order. (`for token, i in vocab.items():` visits each key
# together with its value.)
#
# | `ids` | `vocab` | Result |
# |---|---|---|
# | `[2, 1, 0]` | `{"b": 0, "a": 1, "n": 2}` | `"nab"` |
# | `[1, 0, 1]` | `{"é": 1, " ": 0}` | `"é é"` |


# %% reference
def decode_chars(ids, vocab):
    """The text that `ids` stand for."""
    ### BEGIN SOLUTION
    token_of = {}
    for token, i in vocab.items():
        token_of[i] = token
    return "".join([token_of[i] for i in ids])
    ### END SOLUTION


# %% checker
A_LIST = "a list, not a string", "Join the tokens into one string with `join`."

DECODE_CHARS = Exercise(
    points=2,
    reference=decode_chars,
    examples=[
        ([], {"a": 0}),
        ([1, 0, 1], {"b": 0, "a": 1}),
        ([1, 0, 1], {"é": 1, " ": 0}),
        ([3, 4, 1, 2, 0], {"\n": 0, "a": 1, ".": 2, " ": 3, "A": 4}),
        ([2, 1, 0], {"b": 0, "a": 1, "n": 2}),
    ],
    cases=lambda rng: ((encode_chars(t, vocab), vocab) for t, vocab in char_cases(rng)),
    long=[(mixed(range(LENGTH)), CHARACTER_IDS)],
    why="No two tokens share an id, so keys and values can swap, and nothing is lost.",
    hints=[
        "`vocab` answers the question 'which id has this token?'. Which question do you need?",
        "Build a second dict, from id to token, in a loop over `vocab.items()`.",
        'Look each id up in your second dict, and put the list together with `"".join(...)`.',
    ],
    rules=[
        rules.one_each("character", "id"),
        rules.equal(
            "Encoded again, the text gives the same ids in the same order. Yours gives {0}.",
            lambda out, ids, vocab: ([vocab.get(character) for character in out], ids),
        ),
    ],
    mistakes=[
        Mistake(
            "dict used the wrong way round",
            "The keys of `vocab` are tokens, not ids. Make a dict that goes the other way.",
            edit=("token_of[i] for", "vocab[i] for"),
        ),
        Mistake(*BY_POSITION, edit=("token_of[i] for", "list(vocab)[i] for")),
        Mistake(*A_LIST, rules.read_back),
        Mistake(
            "spaces added",
            "Spaces are tokens already, so join with the empty string.",
            edit=('"".join', '" ".join'),
        ),
        Mistake(
            "tokens in the vocabulary's order",
            "The ids say which token comes next, and one id may come many times. The vocabulary "
            "says only what each id stands for.",
            edit=("in ids]", "in token_of if i in ids]", "in token_of for j in ids if i == j]"),
        ),
    ],
)

# %% statement [markdown]
# ## `encode_words`
#
# Return a list with the id of each word of `text.split()`. A word that is not in `vocab` gets the
# id of the unknown token, `"<unk>"`, which is always there. Leave `vocab` as it is.
#
# | `text` | `vocab` | Result |
# |---|---|---|
# | `"the cat"` | `{"<unk>": 0, "the": 1, "cat": 2}` | `[1, 2]` |
# | `"the dog"` | `{"the": 0, "cat": 1, "<unk>": 2}` | `[0, 2]` |


# %% reference
def encode_words(text, vocab):
    """The id of each word of `text`, or the id of "<unk>" for a word that has none."""
    ### BEGIN SOLUTION
    ids = []
    for word in text.split():
        if word in vocab:
            ids.append(vocab[word])
        else:
            ids.append(vocab["<unk>"])
    return ids
    ### END SOLUTION


# %% checker
UNKNOWN = "<unk>"


def word_cases(rng: Random) -> Iterator[Inputs]:
    return ((text, shuffled_vocab(rng, [UNKNOWN, *rng.sample(WORDS, 6)])) for text in texts(rng))


WORD_IDS = shuffled_vocab(Random(0), [UNKNOWN, *MANY_WORDS[:-9]])

ENCODE_WORDS = Exercise(
    points=2,
    reference=encode_words,
    run=demanding(a_list),
    examples=[
        ("", {UNKNOWN: 0}),
        ("a cat", {UNKNOWN: 0, "a": 1}),
        ("a cat", {"a": 0, UNKNOWN: 1}),
        ("a  a\na", {UNKNOWN: 0, "a": 1}),
        (" to\tTo to. ot OT\n", {"to": 2, UNKNOWN: 1, "To": 0, "OT": 3}),
        ("the cat", {"<unk>": 0, "the": 1, "cat": 2}),
        ("the dog", {"the": 0, "cat": 1, "<unk>": 2}),
        ("TO\rto", {"to": 0, UNKNOWN: 1}),
    ],
    cases=word_cases,
    long=[(" ".join(MANY_WORDS), WORD_IDS)],
    why="Every word gets an id, so the model can always go on. The price is that all unknown "
    "words look the same to it.",
    hints=[
        "What happens to `vocab[word]` when the word is not there? How can you ask first?",
        'The unknown token is in the vocabulary like any other, so its id is `vocab["<unk>"]`.',
        "For each word of `text.split()`: append its id if `word in vocab`, and otherwise the "
        "id of the unknown token.",
    ],
    rules=[
        rules.one_each("id", "word", lambda text, _: text.split()),
        rules.equal(
            "Each id stands for its word, or for `<unk>` if `vocab` lacks it. Yours stand for {0}.",
            lambda out, text, vocab: (
                rules.read_back(out, vocab),
                [w if w in vocab else "<unk>" for w in text.split()],
            ),
        ),
    ],
    mistakes=[
        Mistake(
            "crash on an unknown word",
            "An unknown word is no key of `vocab`, so it must not be looked up there.",
            edit=("word in vocab", "True"),
        ),
        Mistake(
            "unknown words dropped",
            "An unknown word still takes a place in the list.",
            edit=('ids.append(vocab["<unk>"])', "pass"),
        ),
        Mistake(
            "unknown id taken to be 0",
            "The unknown token can have any id. Look it up.",
            edit=('vocab["<unk>"]', "0"),
        ),
        Mistake(
            "the token, not its id",
            "The result holds only numbers. Look `<unk>` up in the vocabulary too.",
            edit=('vocab["<unk>"]', '"<unk>"'),
        ),
        Mistake(
            "characters, not words",
            "A loop over a string visits its characters. Loop over `text.split()`.",
            edit=("text.split()", "text"),
        ),
        Mistake(
            "split at each single space",
            "`text.split()`, with empty parentheses, also copes with double spaces and line ends.",
            edit=("split()", 'split(" ")'),
        ),
        Mistake(
            "input mutated",
            "A vocabulary is fixed once it is built. Encoding must not add to it.",
            edit=('vocab["<unk>"]', "vocab.setdefault(word, len(vocab))"),
        ),
    ],
)

# %% statement [markdown]
# ## `decode_words`
#
# Return the words that `ids` stand for as one string, with one space between words.
#
# | `ids` | `vocab` | Result |
# |---|---|---|
# | `[1, 2]` | `{"<unk>": 0, "the": 1, "cat": 2}` | `"the cat"` |
# | `[0, 2]` | `{"the": 0, "cat": 1, "<unk>": 2}` | `"the <unk>"` |


# %% reference
def decode_words(ids, vocab):
    """The words that `ids` stand for, with one space between them."""
    ### BEGIN SOLUTION
    token_of = {}
    for token, i in vocab.items():
        token_of[i] = token
    return " ".join([token_of[i] for i in ids])
    ### END SOLUTION


# %% checker
DECODE_WORDS = Exercise(
    points=1,
    reference=decode_words,
    examples=[
        ([], {UNKNOWN: 0}),
        ([1, 0], {UNKNOWN: 0, "a": 1}),
        ([0, 0], {UNKNOWN: 1, "a": 0}),
        ([2, 0, 1, 2], {"to.": 2, UNKNOWN: 1, "To": 0}),
        ([1, 2], {"<unk>": 0, "the": 1, "cat": 2}),
        ([0, 2], {"the": 0, "cat": 1, "<unk>": 2}),
    ],
    cases=lambda rng: ((encode_words(t, vocab), vocab) for t, vocab in word_cases(rng)),
    long=[(mixed(range(len(WORD_IDS))), WORD_IDS)],
    why="This is the best that can be done. The unknown words and the exact spacing were lost "
    "in encoding, and no decoder can bring them back.",
    hints=[
        "How does this differ from `decode_chars`?",
        "`split` threw the spaces away, so you have to put them back.",
        'Swap keys and values as before, look the ids up, and use `" ".join(...)`.',
    ],
    rules=[
        rules.equal(
            "Split at each space and encoded again, the text gives the same ids. Yours gives {0}.",
            lambda out, ids, vocab: ([vocab.get(w, w) for w in out.split(" ") if out], ids),
        )
    ],
    mistakes=[
        Mistake(
            "words run together",
            "Spaces are not tokens here, and the text needs one between each two words.",
            edit=('" "', '""'),
        ),
        Mistake(
            "a space left at one end",
            '`" ".join(words)` puts spaces only between the words.',
            edit=(
                '" ".join([token_of[i]',
                '"".join([token_of[i] + " "',
                '"".join([" " + token_of[i]',
            ),
        ),
        Mistake(*BY_POSITION, edit=("token_of[i] for", "list(vocab)[i] for")),
        Mistake(*A_LIST, rules.read_back),
    ],
)

# %% statement [markdown]
# ## `unknown_rate`
#
# What share of the words of `new_text` are not words of `training_text`? Return a number from 0 to
# 1, without rounding. Words are what `split()` gives, and a word counts each time it occurs in
# `new_text`. If `new_text` has no words, return `0.0`.
# This is the out-of-vocabulary rate.
#
# | `training_text` | `new_text` | Result |
# |---|---|---|
# | `"the cat sat"` | `"the dog"` | `0.5` |
# | `"the cat sat"` | `"dog dog dog cat"` | `0.75` |
# | `"the cat sat"` | `""` | `0.0` |


# %% reference
def unknown_rate(training_text, new_text):
    """The share of the words in `new_text` that `training_text` does not have."""
    ### BEGIN SOLUTION
    known = set(training_text.split())
    words = new_text.split()
    if len(words) == 0:
        return 0.0
    unknown = [word for word in words if word not in known]
    return len(unknown) / len(words)
    ### END SOLUTION


# %% checker
def unknown_words(rate: float, training_text: str, new_text: str) -> tuple[Any, ...]:
    known, words = training_text.split(), new_text.split()
    return rate * len(words), sum(word not in known for word in words), words, known


UNKNOWN_RATE = Exercise(
    points=2,
    reference=unknown_rate,
    run=unrounded(unknown_rate),
    examples=[
        ("a", ""),
        ("a", " "),
        ("a", "a"),
        ("", "a"),
        ("cat", "a cat"),
        ("a", "a b b b"),
        ("to\nbe\tA to", " to\tbe\nA a To to. b A "),
        ("a", "a " * 29 + "b"),
        ("the cat sat", "the dog"),
        ("the cat sat", "dog dog dog cat"),
        ("the cat sat", ""),
        ("", ""),
        ("cat", "a"),
    ],
    cases=lambda rng: zip(texts(rng), texts(rng), strict=True),
    long=[(" ".join(MANY_WORDS[300:]), " ".join(mixed(MANY_WORDS)))],
    why="Each unknown word in the new text is a word that the model cannot read, however often "
    "it has come up before. So the known words go in a set, and the new ones stay in a list.",
    hints=[
        "Which text decides what is known? Over which text do you count?",
        "Make a set of the training words. Keep the new words in a list, so that repeats count.",
        "Return 0.0 if the list is empty. Otherwise count its words that are `not in` the set, "
        "and divide by the length of the list.",
    ],
    rules=[
        rules.equal(
            "The rate is the share of `new_text`'s words that are not words of `training_text`. "
            "By yours, {0} of {2} are not among {3}.",
            unknown_words,
        )
    ],
    mistakes=[
        Mistake(
            "repeats not counted",
            "An unknown word that occurs three times counts three times.",
            edit=[("new_text.split()", "set(new_text.split())"), ("in words", "in set(words)")],
        ),
        Mistake(
            "known words counted",
            "Count the words that are not among the training words.",
            edit=("not in", "in"),
        ),
        Mistake(
            "looking inside words",
            '`"a" in "cat"` is true, since `in` on a string finds any piece of it. Split first.',
            edit=("in known", "in training_text"),
        ),
        Mistake(
            "characters, not words",
            "`len` and `set` of a string work on its characters. Split both texts first.",
            edit=[("/ len(words)", "/ len(new_text)"), ("training_text.split()", "training_text")],
        ),
        Mistake(
            "a percentage",
            "Return a share between 0 and 1.",
            edit=("len(unknown)", "100 * len(unknown)"),
        ),
        Mistake(
            "crash when there are no words",
            "Nothing can be divided by 0, and a text of only spaces has 0 words too.",
            edit=("len(words) == 0", "False", "len(new_text) == 0"),
        ),
    ],
)

# %% statement [markdown]
# ## `tokens_per_char`
#
# Some tokenizer has turned `text` into the list `tokens`. Return its tokens per character, without
# rounding. Every character of the text counts, spaces too. For an empty text, return `0.0`.
#
# | `tokens` | `text` | Result |
# |---|---|---|
# | `["to", "be"]` | `"to be"` | `0.4` |
# | `[195, 169]` | `"é"` | `2.0` |
# | `[]` | `""` | `0.0` |


# %% reference
def tokens_per_char(tokens, text):
    """How many tokens were spent on each character of `text`, on average."""
    ### BEGIN SOLUTION
    if len(text) == 0:
        return 0.0
    return len(tokens) / len(text)
    ### END SOLUTION


# %% checker
TOKENS_PER_CHAR = Exercise(
    points=1,
    reference=tokens_per_char,
    run=unrounded(tokens_per_char),
    examples=[
        ([], ""),
        (["to"], "to"),
        (["é"], "é"),
        ([195, 169], "é"),
        (["a", "b"], "a b"),
        ([], " "),
        ([" "], " "),
        ([32, 0, 0, 10], " \0\0\n"),
        (["a"], "a" + " " * 29),
        (["to", "be"], "to be"),
    ],
    cases=lambda rng: (
        (rng.choice([text.split(), list(text), list(text.encode())]), text) for text in texts(rng)
    ),
    long=[(MANY_WORDS, " ".join(MANY_WORDS))],
    why="The text's length is the same whichever tokenizer cuts it, so this number compares any "
    "two that can give the text back. Lower is better, and lesson 3 sets you a target.",
    hints=[
        "'Miles per hour' is miles divided by hours. What is 'tokens per character'?",
        "`len` counts the items of a list, and the characters of a string.",
        "Return 0.0 if the text is empty, and otherwise the one length divided by the other.",
    ],
    rules=[
        rules.equal(
            "At that rate, the text's characters give its tokens. At yours, {2} give {0}, not {1}.",
            lambda out, tokens, text: (out * len(text), len(tokens), len(text)),
        )
    ],
    mistakes=[
        Mistake(
            "ratio upside down",
            "That is characters per token. The number of tokens goes on top.",
            lambda tokens, text: len(text) / len(tokens),
            edit=("len(tokens) / len(text)", "len(text) / len(tokens)"),
        ),
        Mistake(
            "characters confused with bytes",
            "`é` is one character but two bytes. `len(text)` counts characters.",
            edit=("/ len(text)", "/ len(text.encode())"),
        ),
        Mistake(
            "spaces not counted",
            "Spaces and line ends are characters of the text, even if no token holds them.",
            edit=("/ len(text)", '/ len("".join(text.split()))', '/ len(text.replace(" ", ""))'),
        ),
        Mistake(
            "result rounded",
            "The lesson rounded only to print. Return the exact ratio.",
            edit=("len(tokens) / len(text)", "round(len(tokens) / len(text), 2)"),
        ),
        Mistake("whole-number division", "`//` rounds down. Use `/`.", edit=("/", "//")),
        Mistake(
            "crash on an empty text",
            "Nothing can be divided by 0, so an empty text must not get as far as the division.",
            edit=("len(text) == 0", "False"),
        ),
    ],
)

# %% practice [markdown]
# ## Practice
#
# These three are of other kinds. What is marked *practice* earns no points, and you may leave it
# blank. Each has a check and hints, like the rest.

# %% statement [markdown]
# ## By hand: `boat_ids`
#
# Work this out on paper, without running it. Then put the list of numbers in place of the `...`.
#
# ```python
# vocab = build_vocab(["<unk>", "row", "row", "row", "your", "boat"])
# encode_words("Row your boat, row my boat", vocab)
# ```

# %% solution
### BEGIN SOLUTION
boat_ids = [0, 2, 0, 1, 0, 3]
### END SOLUTION

# %% checker
SONG = "Row your boat, row my boat"
BOAT = build_vocab([UNKNOWN, "row", "row", "row", "your", "boat"])

BOAT_IDS = Exercise(
    points=0,
    reference=encode_words(SONG, BOAT),
    why="`Row`, `boat,` and `my` are all unknown, and so the model cannot tell them apart.",
    hints=[
        "Write the vocabulary down first. How many entries does it have?",
        "Now write down what `split()` gives. Where does the comma go?",
        'The vocabulary is `{"<unk>": 0, "row": 1, "your": 2, "boat": 3}`. Only an exact match '
        "counts.",
    ],
    mistakes=[
        Mistake(
            "a word that is only nearly known",
            "A capital letter or a comma makes a different string, which has no id of its own.",
            encode_words(SONG.lower(), BOAT),
            encode_words(SONG.replace(",", ""), BOAT),
            encode_words(SONG.lower().replace(",", ""), BOAT),
        ),
        Mistake(
            "the comma as a token",
            "`split()` cuts only at spaces and line ends, so the comma stays on its word.",
            encode_words(SONG.replace(",", " ,"), BOAT),
        ),
        Mistake(
            "gaps in the ids",
            "A token that comes again gets no new id, and uses none up.",
            encode_words(SONG, BOAT | {"your": 4, "boat": 5}),
        ),
        Mistake(
            "tokens sorted",
            "`build_vocab` numbers the tokens in the order first met.",
            encode_words(SONG, build_vocab(sorted(BOAT))),
        ),
        Mistake(
            "unknown words dropped",
            "An unknown word still takes a place in the list, with the id of `<unk>`.",
            [BOAT[word] for word in SONG.split() if word in BOAT],
        ),
    ],
)

# %% statement [markdown]
# ## Break: `spoilt_text`
#
# A classmate says: "The word codec is lossy only because of `<unk>`. If every word is known, the
# text always comes back exactly."
#
# ```python
# vocab = {"<unk>": 0, "the": 1, "cat": 2, "sat": 3}
# decode_words(encode_words(text, vocab), vocab) == text
# ```
#
# Prove them wrong. Give a string `text` with no unknown word, for which the last line is `False`.

# %% reference
### BEGIN SOLUTION
spoilt_text = "the cat  sat"
### END SOLUTION

# %% checker
CAT = build_vocab([UNKNOWN, "the", "cat", "sat"])


def judge_spoilt(text: Any) -> None:
    if not isinstance(text, str):
        raise Flaw('Give one string, in quotes: `"the cat"`.')
    if unknown := [word for word in text.split() if word not in CAT]:
        raise Flaw(f"`{unknown[0]!r}` is not in the vocabulary.", "an unknown word")
    if decode_words(encode_words(text, CAT), CAT) == text:
        raise Flaw("This text comes back exactly.")


SPOILT_TEXT = Exercise(
    points=0,
    reference=spoilt_text,
    judge=judge_spoilt,
    why="`split()` throws away whatever stands between the words, and the decoder can only put "
    "one space there. Lesson 4 builds a codec that keeps everything.",
    hints=[
        "A text is more than its words. What else is in it?",
        "What does `split()` throw away? What does `decode_words` put back?",
    ],
    mistakes=[
        Mistake(
            "an unknown word",
            "That does spoil the text, but your classmate knows it. Use only `the`, `cat`, `sat`.",
            "The cat sat.",
        )
    ],
)

# %% statement [markdown]
# ## Explain: `why_not_every_word`

# %% solution
### BEGIN SOLUTION
why_not_every_word = r"""
No list holds every word. "Tambora," and "1815" are in no dictionary, and tomorrow will bring new
names and misspellings, which would all be <unk>.

The list would also be huge, since cat, Cat, cats and "cat." each need an id. The model keeps a row
of numbers for each, and would meet the rare ones too seldom to learn them.

With bytes nothing is unknown and there are only 256 tokens, but a text takes about five times as
many of them, which costs time, room and money.
"""
### END SOLUTION

# %% checker
WHY_NOT_EVERY_WORD = Written(
    question="A classmate has a cure for unknown words: put every word of a large dictionary "
    "into the vocabulary. In a few sentences, give two reasons why that is not enough. Then "
    "say what bytes as tokens would gain, and what they would cost. Write between the two "
    '`"""` below.',
    rubric=[
        "Some words would still be unknown, with an example: a name, a number, a misspelling, "
        "or a word with a comma on it.",
        "A huge vocabulary has its own cost: the model keeps a row of numbers for each token, "
        "and meets the rare ones too seldom to learn them.",
        "With bytes nothing is unknown, but the sequences are far longer, which costs time, "
        "room in the context window, or money.",
    ],
    hints=[
        "Look at the unknown words that the lesson found. Which would a dictionary have?",
        'Read "What tokens cost" again. It names a cost of length, and a cost of size.',
    ],
)

# %% [markdown]
# ## Use your codec
#
# This part is not graded. It builds a word vocabulary from a story about a lighthouse, and sends a
# sentence through your encoder and back through your decoder. Can you write a sentence of ten words
# that survives the trip?

# %%
# Try it
story = data.lab_corpus()
story_vocab = build_vocab(["<unk>"] + story.split())

sentence = "The keeper and her penguin watch the ships from the tower."
sentence_ids = encode_words(sentence, story_vocab)

print("ids:", sentence_ids)
print("decoded:", decode_words(sentence_ids, story_vocab))
print("unknown rate:", unknown_rate(story, sentence))
print("tokens per character:", tokens_per_char(sentence_ids, sentence))

# %% [markdown]
# Next: [lesson 2, {{title 2}}](../notebooks/02_counting_pairs.ipynb).
