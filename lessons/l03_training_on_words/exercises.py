# %% [markdown]
# # Exercises 3: {{title 3}}
#
# These go with [lesson 3](../notebooks/03_training_on_words.ipynb). You will write a whole
# word-level tokenizer, and then test it on a text that it has never seen.
#
# Run the set-up cell first. It gives you `words_from(text)` and `symbols(word)`, as in the lesson.
# If you are stuck, run `hint("pair_counts")`, with the exercise's name, in a new cell.

# %% setup
import jbpe.words
from jbpe import data
from jbpe.course import exercises
from jbpe.words import symbols, words_from

check, hint = exercises("03_training_on_words")

# %% checker
import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from random import Random
from typing import Any

from jbpe import data, words
from jbpe.course.exercise import Exercise, Flaw, Inputs, Mistake, Rule, Target, Written
from jbpe.course.lessons import rules
from jbpe.course.lessons.demands import a_list, demanding
from jbpe.course.lessons.greedy import NO_EARLY_STOP, require_true_run
from jbpe.course.lessons.long import LENGTH, MANY, RUN, TEXT
from jbpe.words import END, SymbolPair, Word, symbols, words_from

# %% statement [markdown]
# ## `pair_counts`
#
# `words` is a dict from each word, a tuple of symbols, to its frequency. Return a dict that says
# how often each pair of neighbouring symbols occurs in the whole text. No pair reaches from one
# word into the next. (A tuple of one item is written with a comma, as in the last row.)
#
# | `words` | Result |
# |---|---|
# | `{("t", "o", "</w>"): 3}` | `{("t", "o"): 3, ("o", "</w>"): 3}` |
# | `{("to", "</w>"): 3, ("a", "to", "</w>"): 1}` | `{("to", "</w>"): 4, ("a", "to"): 1}` |
# | `{("to</w>",): 3}` | `{}` |


# %% reference
def pair_counts(words):
    """How often each pair of neighbouring symbols occurs, over all the words."""
    ### BEGIN SOLUTION
    counts = {}
    for word, frequency in words.items():
        for pair in zip(word, word[1:]):
            counts[pair] = counts.get(pair, 0) + frequency
    return counts
    ### END SOLUTION


# %% checker
def random_text(rng: Random, n_words: int) -> str:
    """Few letters and few different words, so that pairs repeat, tie and overlap."""
    letters = rng.sample("aelnost", rng.randint(2, 4))
    lexicon = ["".join(rng.choices(letters, k=rng.randint(1, 7))) for _ in range(1 + n_words // 2)]
    return " ".join(rng.choices(lexicon, k=n_words))


def partly_merged(rng: Random) -> Iterator[dict[Word, int]]:
    """Words as they are part of the way through training."""
    for n_words in range(3, 25):
        text = random_text(rng, n_words)
        spelled = words_from(text)
        for pair in words.train(text, rng.randint(0, 3)):
            spelled = words.merge(spelled, pair)
        yield spelled


NUMBERS = " ".join(map(str, range(LENGTH)))

GIVEN = [
    "jbpe.words.words_from",
    "jbpe.words.symbols",
    "jbpe.plain.count_pairs",
    "jbpe.plain.merge",
]

FREQUENCY_IGNORED = "frequency ignored", "A word that occurs 5 times adds 5 to each of its pairs."
UNWEIGHTED = {"+ frequency": "+ 1"}

PAIR_COUNTS = Exercise(
    points=2,
    reference=pair_counts,
    examples=[
        ({},),
        ({(f"a{END}",): 2},),
        (words_from("to to"),),
        (words_from("aaa aaa at"),),
        (words_from("Aba. aba aba"),),
        ({("t", "o", END): 3},),
        ({("to", END): 3, ("a", "to", END): 1},),
        ({("to</w>",): 3},),
        ({("a", "bc", END): 1, ("ab", "c", END): 2},),
    ],
    cases=lambda rng: ((spelled,) for spelled in partly_merged(rng)),
    long=[(words_from(f"{NUMBERS} {RUN}"),)],
    may_call=GIVEN,
    why="Adding a word's frequency once gives the same counts as visiting every copy of the word, "
    "for a fraction of the work.",
    hints=[
        "If `to` occurs 3 times in the text, how many times does it add the pair `('t', 'o')`?",
        "You need two loops: one over `words.items()`, and inside it lesson 2's loop over pairs.",
        "For each `word, frequency`, and each `pair` in `zip(word, word[1:])`, add `frequency` to "
        "`counts.get(pair, 0)`.",
    ],
    rules=[rules.counting(lambda out, given: (out, given.items()))],
    mistakes=[
        Mistake(*FREQUENCY_IGNORED, edit=UNWEIGHTED),
        Mistake(
            "last pair missed",
            "A word of 3 symbols has 2 pairs, and the one that ends in `</w>` counts too.",
            edit=(
                "zip(word, word[1:])",
                "zip(word, word[1:-1])",
                "pairwise(symbol for symbol in word if symbol != END)",
            ),
        ),
        Mistake(
            "pairs across words",
            "A pair lies inside one word. The end of one and the start of the next are no pair.",
            edit=("words.items()", "[(sum((word * n for word, n in words.items()), ()), 1)]"),
        ),
        Mistake(
            "count overwritten",
            "A pair can occur in several words, or twice in one, and each time adds to its count.",
            edit=[
                ("counts.get(pair, 0) + ", ""),
                ("zip(word, word[1:])", "set(zip(word, word[1:]))"),
            ],
        ),
        Mistake(
            "loop one too long",
            "The last symbol of a word has no right neighbour, so no pair starts there.",
            edit=("zip(word, word[1:])", "[(word[i], word[i + 1]) for i in range(len(word))]"),
        ),
    ],
)

# %% statement [markdown]
# ## `merge`
#
# Return a **new** dict of the same words with the same frequencies, in which each occurrence of
# `pair` has become one symbol. Within a word, work from left to right and use no symbol twice, as
# in lesson 2. Your `merge` there took one list. This one takes the whole dict, because the text is
# now kept as one.
#
# You may define more functions in an answer's cell. One that merges a single word will be useful
# again in exercise 4. You can copy it from your lesson 2 answer, under a new name such as
# `merge_word`. If you have none, you may call lesson 2's own, which the set-up cell has
# fetched: `jbpe.plain.merge(word, pair, pair[0] + pair[1])` gives a list. Remember that a key must be a tuple.
#
# | `words` | `pair` | Result |
# |---|---|---|
# | `{("t", "o", "</w>"): 3, ("a", "</w>"): 1}` | `("t", "o")` | `{("to", "</w>"): 3, ("a", "</w>"): 1}` |
# | `{("a", "a", "a", "</w>"): 2}` | `("a", "a")` | `{("aa", "a", "</w>"): 2}` |
# | `{("ab", "c", "</w>"): 2}` | `("b", "c")` | `{("ab", "c", "</w>"): 2}` |


# %% reference
def merge(words, pair):
    """A new dict of words, with each occurrence of `pair` joined into one symbol."""
    ### BEGIN SOLUTION
    merged = {}
    for word, frequency in words.items():
        merged[merge_word(word, pair)] = frequency
    return merged


def merge_word(word, pair):
    merged = []
    i = 0
    while i < len(word):
        if i + 1 < len(word) and (word[i], word[i + 1]) == pair:
            merged.append(word[i] + word[i + 1])
            i += 2
        else:
            merged.append(word[i])
            i += 1
    return tuple(merged)
    ### END SOLUTION


# %% checker
def merge_cases(rng: Random) -> Iterator[Inputs]:
    for spelled in partly_merged(rng):
        yield spelled, rng.choice([*words.pair_counts(spelled)] or [("a", END)])


STRING_REPLACE = Mistake(
    "string replace across symbol boundaries",
    "`replace` finds `b c` inside `ab c`, where there is no symbol `b`. Compare whole symbols.",
    edit=("(merged)", '(" ".join(word).replace(" ".join(pair), "".join(pair)).split())'),
)


def word_by_word(merged: dict[Word, int], given: dict[Word, int], pair: SymbolPair) -> list[Any]:
    after = {"".join(word): word for word in merged}
    return [(after.get("".join(word), ()), word, {pair: "".join(pair)}) for word in given]


MERGE = Exercise(
    points=2,
    reference=merge,
    examples=[
        ({}, ("a", "b")),
        (words_from("to to"), ("t", "o")),
        (words_from("to to"), ("o", END)),
        (words_from("aaaaa aaaaa"), ("a", "a")),
        (words_from("to at at"), ("a", "t")),
        ({("ab", "c", END): 2}, ("b", "c")),
        ({("a", "bc", END): 2}, ("a", "b")),
        ({("ab", "c", END): 2}, ("a", "bc")),
        ({("A", ".", "a", ".", "A", "b", "A", ".", END): 3}, ("A", ".")),
        ({("An", "an", "An", "An", END): 1}, ("An", "An")),
        ({("t", "o", END): 3, ("a", END): 1}, ("t", "o")),
        ({("a", "a", "a", END): 2}, ("a", "a")),
        ({("a", "bc", "ab", "c", END): 1}, ("ab", "bc")),
        ({("to", END): 2}, ("to", END)),
    ],
    cases=merge_cases,
    long=[(words_from(f"{NUMBERS} {RUN} {RUN}"), ("a", "a"))],
    may_call=GIVEN,
    why="A merge changes how a word is cut up, never how often it occurs. Comparing whole symbols "
    "keeps it from reaching inside a symbol that an earlier merge made.",
    hints=[
        "You merged a pair in one list in lesson 2. What is different now, and what is the same?",
        "Put lesson 2's loop in a helper, `merge_word(word, pair)`, in the same cell. A list "
        "cannot be a dict's key, so have it return `tuple(merged)`.",
        "Start an empty dict. For each `word, frequency` in `words.items()`, store `frequency` "
        "under the key `merge_word(word, pair)`.",
    ],
    rules=[
        rules.exactly(
            "Each word keeps its spelling and its frequency.",
            lambda out, given, _: [[("".join(w), d[w]) for w in d] for d in (out, given)],
        ),
        *rules.merging(word_by_word),
    ],
    mistakes=[
        STRING_REPLACE,
        Mistake(
            "spelling compared, not symbols",
            "`ab c` and `a bc` spell the same, but are different pairs. Compare both symbols.",
            edit=("(word[i], word[i + 1]) == pair", 'word[i] + word[i + 1] == "".join(pair)'),
        ),
        Mistake(
            "frequency lost",
            "A merged word occurs exactly as often as it did before.",
            edit=("= frequency", "= 1"),
        ),
        Mistake(
            "last symbol dropped",
            "No pair starts at a word's last symbol, but it still belongs in the word.",
            edit=("while i <", "while i + 1 <"),
        ),
        Mistake(
            "words without the pair dropped",
            "A word that does not hold the pair stays as it is.",
            edit=("words.items()", "[item for item in words.items() if pair in pairwise(item[0])]"),
        ),
        Mistake(
            "lists and tuples mixed up",
            "A tuple cannot change, and a list cannot be a key. Build each word as a list, and "
            "then make it a key with `tuple(...)`.",
            edit=("tuple(merged)", "merged"),
        ),
        Mistake(
            "only the first occurrence merged",
            "A word can hold the pair more than once. Carry on to its end.",
            edit=("== pair", "== pair and len(merged) == i"),
        ),
        Mistake(
            "input mutated",
            "Build a new dict, so that the caller still has the old one.",
            edit=("words.items()", "[(word, words.pop(word)) for word in list(words)]"),
        ),
    ],
)

# %% statement [markdown]
# ## `train`
#
# Learn up to `n_merges` merges from `text`, and return them as a list of pairs, in the order
# learned. Each is the pair with the highest count at that moment; on a tie, any of the tied pairs
# will do. Stop early if no pair occurs at least twice.
#
# | `text` | `n_merges` | One right result |
# |---|---|---|
# | `"low low lower"` | `2` | `[("l", "o"), ("lo", "w")]` |
# | `"to to"` | `50` | `[("t", "o"), ("to", "</w>")]` |
# | `""` | `50` | `[]` |
#
# Nothing from your lesson 2 notebook exists in this one. If you want `most_common_pair`, copy its
# `def` into the cell below, above `train`.
#
# `n_merges=50` gives the argument a default, so `train(text)` means `train(text, 50)`. If exercise
# 1 or 2 has beaten you for now, call `jbpe.words.pair_counts` or `jbpe.words.merge` in its place,
# here and below.


# %% reference
def train(text, n_merges=50):
    """The merges learned from `text`, in order."""
    ### BEGIN SOLUTION
    words = words_from(text)
    merges = []
    for _ in range(n_merges):
        counts = pair_counts(words)
        if len(counts) == 0:
            break
        pair = max(counts, key=counts.get)
        if counts[pair] < 2:
            break
        words = merge(words, pair)
        merges.append(pair)
    return merges
    ### END SOLUTION


# %% checker
def _is_pair(pair: Any) -> bool:
    return isinstance(pair, tuple) and [type(symbol) for symbol in pair] == [str, str]


def judge_training(merges: Any, text: str, n_merges: int = 50) -> None:
    if not isinstance(merges, tuple) or not all(map(_is_pair, merges)):
        raise Flaw("The merges should be a list of pairs, each a tuple of two symbols.")
    require_true_run(merges, n_merges, words_from(text), words.pair_counts, words.merge)


FIRST_STEPS = [*GIVEN, "jbpe.words.pair_counts", "jbpe.words.merge"]

TIE_RULES = [
    {"max(counts,": f"max({order},"}
    for order in ("counts", "reversed(counts)", "sorted(counts)", "sorted(counts)[::-1]")
]

SEVERAL_PER_STEP = (
    "several pairs merged per step",
    "Each merge changes the counts. Merge one pair, then count again.",
)

Merges = list[SymbolPair]


def train_in_batches(text: str, n_merges: int, only_ties: bool) -> Merges:
    """One count serves every pair that ties for first place, or else the best two."""
    words, merges = words_from(text), []
    for _ in range(n_merges):
        counts = Counter(pair_counts(words))
        ranked = [pair for pair, count in counts.most_common() if count >= 2]
        if only_ties:
            batch = [pair for pair in ranked if counts[pair] == counts[ranked[0]]]
        else:
            batch = ranked[: min(2, n_merges - len(merges))]
        for pair in batch:
            words = merge(words, pair)
            merges.append(pair)
    return merges


def train_by_first_counts(text: str, n_merges: int = 50) -> Merges:
    counts = Counter(pair_counts(Counter(map(symbols, text.split()))))
    return [pair for pair, count in counts.most_common(n_merges) if count >= 2]


def train_word_by_word(text: str, n_merges: int = 50) -> Merges:
    texts = [f"{word} " * count for word, count in Counter(text.split()).items()]
    return [pair for one in texts for pair in train(one, n_merges)][:n_merges]


MARKER_MISSING = (
    "marker missing",
    "Every word ends in `</w>`, which pairs and merges like any other symbol. Without it, the "
    "tokens do not say where a word ends. `words_from` and `symbols` add it for you.",
)

UNMARKED = {"words_from(text)": "Counter(map(tuple, text.split()))"}

MARKER_IN_PIECES = (
    "marker cut into characters",
    "`</w>` is one symbol, but `list(word + '</w>')` makes four of it. `symbols` keeps it whole.",
)

TRAIN = Exercise(
    points=3,
    reference=train,
    judge=judge_training,
    run=demanding(a_list),
    examples=[
        ("", 1),
        ("to to", 0),
        ("to to", 1),
        ("to to", 5),
        ("to\nto  at\tat", 5),
        ("low low lower", 3),
        ("ab ab ab cde fde", 1),
        (data.lab_corpus()[:900],),
        ("aaa", 2),
        ("To. To. to", 4),
        ("low low lower", 2),
        ("to to", 50),
        ("", 50),
    ],
    cases=lambda rng: ((random_text(rng, n), rng.randint(2, 12)) for n in range(6, 40, 2)),
    long=[(TEXT, MANY), ("a " * LENGTH + "to to", 5)],
    may_call=FIRST_STEPS,
    why="The counts were only needed to choose the merges. What a tokenizer keeps is those merges, "
    "its alphabet, and its rule for cutting a text into words.",
    hints=[
        "Which step happens once, before the loop, and which three happen for every merge?",
        "There are two reasons to `break`: no pairs at all, or a best count below 2.",
        "Start from `words = words_from(text)`. In the loop: count, `break` if you must, pick with "
        "`max(counts, key=counts.get)`, then `words = merge(words, pair)` and remember the pair.",
    ],
    rules=[Rule(rules.TRUE_RUN, judge_training)],
    mistakes=[
        Mistake(*FREQUENCY_IGNORED, edit=[UNWEIGHTED | rule for rule in TIE_RULES]),
        Mistake(
            *SEVERAL_PER_STEP,
            lambda text, n_merges=50: train_in_batches(text, n_merges, only_ties=True),
            lambda text, n_merges=50: train_in_batches(text, n_merges, only_ties=False),
            train_by_first_counts,
        ),
        Mistake(
            "one word trained at a time",
            "A pair's count is its total over all the words, and each merge changes all of them.",
            train_word_by_word,
        ),
        Mistake(*MARKER_MISSING, edit=[UNMARKED | rule for rule in TIE_RULES]),
        Mistake(
            *MARKER_IN_PIECES,
            edit=("words_from(text)", "Counter(tuple(word + END) for word in text.split())"),
        ),
        Mistake(
            "the same pair every time",
            "Count again before each merge, on the words that `merge` returned last time.",
            edit=("words = merge(", "merge("),
        ),
        Mistake(*NO_EARLY_STOP, edit=("< 2", "< 1")),
        Mistake(
            "crash when pairs run out",
            "Once every word is one symbol there are no pairs, and `max` of nothing is an error.",
            edit=("len(counts) == 0", "False"),
        ),
    ],
)

# %% statement [markdown]
# ## `encode`
#
# Return the tokens of `text` as one flat list of strings. Take each word of `text.split()` in
# turn, start from `symbols(word)`, and replay the merges on it in order. (A dict would forget the
# words' order and their repeats, so merge one word at a time.) A `</w>` that no merge has
# taken is a token of its own.
#
# | `text` | `merges` | Result |
# |---|---|---|
# | `"a to a"` | `[("t", "o")]` | `["a", "</w>", "to", "</w>", "a", "</w>"]` |
# | `"slow low"` | `[("l", "o"), ("lo", "w"), ("low", "</w>")]` | `["s", "low</w>", "low</w>"]` |
# | `"abc"` | `[("b", "c"), ("a", "b")]` | `["a", "bc", "</w>"]` |


# %% reference
def encode(text, merges):
    """The tokens of `text`: `merges` replayed in order on each word."""
    ### BEGIN SOLUTION
    tokens = []
    for word in text.split():
        pieces = symbols(word)
        for pair in merges:
            pieces = merge_word(pieces, pair)
        tokens.extend(pieces)
    return tokens
    ### END SOLUTION


# %% checker
def texts_and_merges(rng: Random) -> Iterator[tuple[str, Merges]]:
    for n_words in range(3, 25):
        text = random_text(rng, 20)
        yield " ".join(rng.choices(text.split(), k=n_words)), words.train(text, rng.randint(3, 9))


LAST_MERGE_COUNTS = [("a", "a"), *((str(i), "a") for i in range(LENGTH)), ("d", END)]

OUT_OF_ORDER = (
    "merges out of order",
    "Take the merges from first to last, and apply each to the whole word before the next.",
)


def encode_leftmost_first(text: str, merges: Merges) -> list[str]:
    tokens = encode(text, [])
    while pair := next((pair for pair in pairwise(tokens) if pair in merges), None):
        i = list(pairwise(tokens)).index(pair)
        tokens[i : i + 2] = ["".join(pair)]
    return tokens


def encode_in_one_pass(text: str, merges: Merges) -> list[str]:
    tokens: list[str] = []
    for symbol in encode(text, []):
        joins = tokens and (tokens[-1], symbol) in merges
        tokens.append(tokens.pop() + symbol if joins else symbol)
    return tokens


def encode_longest_first(text: str, merges: Merges) -> list[str]:
    known = sorted({END, *text, *map("".join, merges)}, key=len, reverse=True)
    return re.findall("|".join(map(re.escape, known)), "".join(encode(text, [])))


ENCODE = Exercise(
    points=3,
    reference=encode,
    examples=[
        ("", []),
        ("to", []),
        ("a to a", [("t", "o")]),
        ("to\n  be", [("o", END)]),
        ("aaa", [("a", "a")]),
        ("abc", [("b", "c"), ("a", "b")]),
        ("abc", [("a", "b"), ("b", "c"), ("a", "bc")]),
        ("slow low", [("l", "o"), ("lo", "w"), ("low", END)]),
        (" To.\tto too", [("b", "e"), ("o", "."), ("T", "o."), ("t", "o")]),
        ("aababab", [("a", "b"), ("ab", "ab")]),
        ("ééé", [("t", "o")]),
        ("to\rbe", []),
    ],
    cases=texts_and_merges,
    long=[(f"{NUMBERS} {RUN}", [("a", "a")]), ("aaad", LAST_MERGE_COUNTS)],
    may_call=FIRST_STEPS,
    why="Replaying the merges in order takes a word through the same steps as training did, so a "
    "word that was seen comes out as it did then, and a new word is cut by the same rules.",
    hints=[
        "Could you encode one word? It starts as `symbols(word)`. What happens to it next?",
        "Loop over `text.split()`, since `words_from` forgets order and repeats. If you have no "
        "helper for one word, `list(merge({word: 1}, pair))[0]` does the job.",
        "For each word: start from its symbols, merge each pair of `merges` in turn, keeping the "
        "result each time, then `tokens.extend(...)` with what is left.",
    ],
    rules=rules.encoding(
        lambda out, text, merges: (out, list(map(symbols, text.split())), rules.ranked(merges))
    ),
    mistakes=[
        Mistake(
            *OUT_OF_ORDER,
            encode_leftmost_first,
            encode_in_one_pass,
            edit=("in merges", "in merges[::-1]", "in sorted(merges)"),
        ),
        Mistake(
            "longest match",
            "BPE does not look for the longest token that it knows. It replays the merges.",
            encode_longest_first,
        ),
        Mistake(*MARKER_MISSING, edit=("symbols(word)", "tuple(word)")),
        Mistake(*MARKER_IN_PIECES, edit=("symbols(word)", "tuple(word + END)")),
        STRING_REPLACE,
        Mistake(
            "repeated words lost",
            "Each word comes out only once, as it does from `words_from` or any dict. Encoding "
            "needs every word of the text, in order.",
            edit=("text.split()", "dict.fromkeys(text.split())"),
        ),
        Mistake(
            "a list for each word",
            "Return one flat list. `extend` adds a word's tokens one by one; `append` does not.",
            edit=("extend", "append"),
        ),
    ],
)

# %% statement [markdown]
# ## `decode`
#
# Turn tokens back into text: the words that they spell, with one space between words and none at
# the end. (`text.strip()` gives `text` without the spaces at its ends.)
#
# | `tokens` | Result |
# |---|---|
# | `["s", "low</w>", "low</w>"]` | `"slow low"` |
# | `["t", "o", "</w>"]` | `"to"` |
# | `[]` | `""` |


# %% reference
def decode(tokens):
    """The words that `tokens` spell, with one space between them."""
    ### BEGIN SOLUTION
    return "".join(tokens).replace("</w>", " ").strip()
    ### END SOLUTION


# %% checker
ONLY_ALONE = '"".join([" " if token == "</w>" else token for token in tokens])'

DECODE = Exercise(
    points=1,
    reference=decode,
    examples=[
        ([],),
        (["t", "o", END],),
        ([f"a{END}", "co", f"w{END}"],),
        (["W", f"é.{END}", "<", f"/>{END}", "a", END, "a", END],),
        (["s", "low</w>", "low</w>"],),
        (["_", ">", END],),
    ],
    cases=lambda rng: ((encode(*inputs),) for inputs in texts_and_merges(rng)),
    long=[(["a", f"b{END}"] * LENGTH,)],
    why="The markers say where words end, so the words come back. What stood between them, one "
    "space or three or a line end, was thrown away by `split`.",
    hints=[
        "Join the tokens with nothing between them, and look at the result. What is left to do?",
        "`text.replace(old, new)` returns a new string. What should each `</w>` become?",
        'Use `"".join(tokens)`, and replace the marker by a space. `.strip()` takes the last space '
        'off: `" a ".strip()` is `"a"`.',
    ],
    rules=[
        rules.equal(
            "The text is the words that the tokens spell, each up to its `</w>`, one space apart. "
            "Cut at its spaces, yours is {0}.",
            lambda out, tokens: (out.split(" "), "".join(tokens).removesuffix(END).split(END)),
        )
    ],
    mistakes=[
        Mistake(
            "a space left at the end",
            "The last word has a marker too, but no word follows it.",
            edit=(".strip()", ""),
        ),
        Mistake(
            "words run together",
            "A marker stands for the gap after its word, so it should become a space.",
            edit=('" "', '""'),
        ),
        Mistake(
            "a space after every token",
            "A word may be several tokens. Only a marker ends one.",
            lambda tokens: " ".join(tokens).replace(END, ""),
            lambda tokens: " ".join(tokens).replace(END, "").strip(),
            lambda tokens: " ".join(tokens).replace(END, " ").strip(),
        ),
        Mistake(
            "only a lone marker seen",
            "A merge can join the marker to a word's last letters, as in `low</w>`. It ends the "
            "word there too.",
            edit=('"".join(tokens).replace("</w>", " ")', ONLY_ALONE),
        ),
    ],
)

# %% statement [markdown]
# ## The threshold: `train_and_encode`
#
# Now for the test of the whole tokenizer. Learn `n_merges` merges from `training_text` with your
# own `train`, and encode `new_text` with your own `encode`. Return the merges, then the tokens. It takes only a
# couple of lines: the work was in exercises 3 and 4, and this is where they are put to the test.
#
# | `training_text` | `new_text` | `n_merges` | One right result |
# |---|---|---|---|
# | `"low low"` | `"slow"` | `2` | `([("l", "o"), ("lo", "w")], ["s", "low", "</w>"])` |
#
# The check first makes sure that the merges are a true BPE run, that the tokens spell the text, and
# that they are those merges replayed in order. Then it trains on `data.lab_corpus()` with **50
# merges**, and encodes all of `data.lab_held_out()`. You pass at
# **<span data-threshold="train_and_encode">{{threshold train_and_encode}}</span> tokens per character or less**.


# %% reference
def train_and_encode(training_text, new_text, n_merges):
    """The merges learned from `training_text`, and the tokens that they give for `new_text`."""
    ### BEGIN SOLUTION
    merges = train(training_text, n_merges)
    return merges, encode(new_text, merges)
    ### END SOLUTION


# %% checker
def judge_tokenizer(output: Any, training_text: str, new_text: str, n_merges: int) -> None:
    """A valid run of merges, and tokens that spell `new_text` and are those merges replayed."""
    if output == tuple(new_text.split()):
        raise Flaw("These are the words of the text, with no merges.", "bare split()")
    if not isinstance(output, tuple) or [type(part) for part in output] != [tuple, tuple]:
        raise Flaw("The result should be two lists: `return merges, tokens`.")
    merges, tokens = output
    if not all(isinstance(token, str) for token in tokens):
        raise Flaw("The result should be the merges, and then a flat list of strings.")
    # These two score better than a right answer. Each input has a word that no run makes whole.
    if [token.removesuffix(END) for token in tokens if token != END] == new_text.split():
        raise Flaw("Every word is one token, whatever the merges are.", "bare split()")
    if "".join(tokens) == "".join(new_text.split()):
        raise Flaw(f"No token ends in `{END}`.", "marker missing")
    judge_training(merges, training_text, n_merges)
    if (spelled := words.decode(tokens)) != " ".join(new_text.split()):
        raise Flaw(f"The merges are right, but the tokens spell `{spelled[:60]!r}`.")
    if tokens != tuple(words.encode(new_text, merges)):
        raise Flaw("The merges are right, but replaying them in order gives other tokens.")


def tokenizer_cases(rng: Random) -> Iterator[Inputs]:
    """Passages of real prose. No training passage has the last word of the new text."""
    prose = data.prose().split()
    for length in (15, 30, 45, 60):
        start = rng.randrange(len(prose) - 2 * length)
        passage = prose[start : start + 2 * length]
        yield " ".join(passage[:length]), " ".join([*passage[length:], "zigzag"]), length // 3


def whole_words(output: Any, training_text: str, new_text: str, n_merges: int) -> str:
    """A sentence on the most common words of `new_text` that the merges make into one token."""
    merges, _ = output
    made = {left + right for left, right in merges}
    common = [word for word, _ in Counter(new_text.split()).most_common() if word + END in made]
    listed = ", ".join(f"`{word}{END}`" for word in common[:10])
    return f"Common words that are now one token: {listed}."


TRAIN_AND_ENCODE = Exercise(
    points=3,
    reference=train_and_encode,
    judge=judge_tokenizer,
    examples=[
        ("low low", "slow low", 2),
        ("ab bc bc bc ab", "abc bc abc cab", 5),
        ("To. To. to", "To.\nto. zigzag", 9),
        ("to to", "zigzag", 0),
        ("low low", "slow", 2),
    ],
    cases=tokenizer_cases,
    target=Target(
        limit=0.6,
        label="tokens per character on the held-out text",
        inputs=lambda: (data.lab_corpus(), data.lab_held_out(), 50),
        measure=lambda output, training_text, new_text, n_merges: len(output[1]) / len(new_text),
        remark=whole_words,
    ),
    may_call=FIRST_STEPS,
    seconds=10,
    why="Nobody gave your tokenizer a list of words. It found them by counting pairs, and they "
    "served on a text that it had never seen.",
    hints=[
        "Which of the two texts may the merges be learned from? Which one is to be encoded?",
        "This needs only your `train` and your `encode`. Do their own checks pass?",
        "Get the merges from `train(training_text, n_merges)`, encode `new_text` with them, and "
        "return the merges and then the tokens.",
    ],
    rules=[
        Rule("The merges are a true run on the one text, and encode the other.", judge_tokenizer)
    ],
    mistakes=[
        Mistake(
            "bare split()",
            "Whole words score well, but need an endless vocabulary. The tokens must be what "
            "your merges make of each word's symbols.",
            lambda training_text, new_text, n_merges: new_text.split(),
            lambda training_text, new_text, n_merges: ([], new_text.split()),
            edit=("extend(pieces)", "append(word + END)"),
        ),
        Mistake(
            *MARKER_MISSING,
            edit=[UNMARKED | {"symbols(word)": "tuple(word)"}, ("symbols(word)", "tuple(word)")],
        ),
        Mistake(
            "trained on the held-out text",
            "Learn the merges from `training_text` alone. `new_text` is only there to be encoded.",
            edit=("train(training_text", "train(new_text", 'train(training_text + " " + new_text'),
        ),
        Mistake(
            "the training text encoded",
            "The tokens should be those of `new_text`.",
            edit=("encode(new_text", "encode(training_text"),
        ),
        Mistake(*FREQUENCY_IGNORED, edit=UNWEIGHTED),
        Mistake(*SEVERAL_PER_STEP, edit=("= train(", "= train_by_first_counts(")),
        Mistake(*OUT_OF_ORDER, edit=("in merges", "in merges[::-1]")),
        Mistake(
            "n_merges not passed on",
            "`train(training_text)` always asks for 50 merges. Hand it `n_merges` too.",
            edit=("(training_text, n_merges)", "(training_text)"),
        ),
        Mistake(
            "results swapped",
            "Return the merges first and the tokens second.",
            edit=("merges, encode(new_text, merges)", "encode(new_text, merges), merges"),
        ),
    ],
)

# %% practice [markdown]
# ## Practice
#
# These three are of other kinds. What is marked *practice* earns no points, and you may leave it blank.

# %% statement [markdown]
# ## By hand: `none_noon_tokens`
#
# On paper, learn three merges from `on on on one no not note`. If there is a tie, take either pair.
# Then encode `none noon` with them, and put the list of tokens in place of the `...`, in the form
# `["ab", "c</w>", "d", "</w>"]`.

# %% solution
### BEGIN SOLUTION
none_noon_tokens = ["n", "on", "e", "</w>", "no", "on</w>"]
### END SOLUTION

# %% checker
NEW_TEXT = "none noon"
MERGES = train("on on on one no not note", 3)
TOKENS = encode(NEW_TEXT, MERGES)

NONE_NOON_TOKENS = Exercise(
    points=0,
    reference=TOKENS,
    why="`o n` wins first, because `on` counts three times. So in `none` it takes the `o` before "
    "`n o` has its turn, although `no` is a token and stands further left.",
    hints=[
        "Write the words first: each different word as symbols, with its frequency.",
        "At the start `o n` has a count of 4, and `n o` has 3. Merge, and count again.",
        "The merges are `o n`, and then `on </w>` and `n o` in either order. Replay them on each "
        "word, one merge at a time.",
    ],
    mistakes=[
        Mistake(
            "frequency ignored",
            "It looks as if `n o` won first. But `on` occurs three times, and its pairs count "
            "three times each.",
            ["no", "n", "e", END, "no", "on", END],
            ["no", "n", f"e{END}", "no", "on", END],
        ),
        Mistake(
            "`n o` before `o n`",
            "In `none`, both want the same `o`. The merge that was learned first gets it, "
            "wherever it stands.",
            encode_longest_first(NEW_TEXT, MERGES),
        ),
        Mistake(
            "marker missing",
            "Every word ends in `</w>`. If no merge takes it, it is a token of its own.",
            [token for token in TOKENS if token != END],
            [token.removesuffix(END) for token in TOKENS if token != END],
        ),
        Mistake(
            "marker joined without a merge",
            "The marker joins a symbol only if a merge says so, and `e </w>` is not among them.",
            ["n", "on", f"e{END}", "no", f"on{END}"],
        ),
        Mistake(
            "a merge missing",
            "Two pairs tie for the second merge. The one that loses is the third.",
            encode(NEW_TEXT, MERGES[:2]),
            encode(NEW_TEXT, MERGES[::2]),
        ),
        Mistake("the merges, not the tokens", "Now encode `none noon` with these.", MERGES),
    ],
)

# %% statement [markdown]
# ## Break: `stubborn_word`
#
# The lesson's short cut with `replace` reached inside symbols. A classmate has fixed that, by
# asking for a space on each side of the pair.
#
# ```python
# def merge_by_padding(word, pair):
#     left, right = pair
#     spaced = " " + " ".join(word) + " "
#     old, new = f" {left} {right} ", f" {left}{right} "
#     return tuple(spaced.replace(old, new).split())
# ```
#
# It is still wrong. Give one word, as a string such as `"snap"`, for which
# `merge_by_padding(symbols(stubborn_word), ("n", "a"))` is not what a merge should give. It need not
# be a real word.

# %% reference
### BEGIN SOLUTION
stubborn_word = "banana"
### END SOLUTION


# %% checker
def judge_stubborn(word: Any) -> None:
    if not isinstance(word, str) or word.split() != [word]:
        raise Flaw('Give one word with no spaces, as a string: `"snap"`.')
    if "na" not in word:
        raise Flaw("This word has no `n a`.", "nothing to merge")
    spaced = " " + " ".join(symbols(word)) + " "
    merged = tuple(spaced.replace(" n a ", " na ").split())
    if merged == merge_word(symbols(word), ("n", "a")):
        raise Flaw(f"`merge_by_padding` gives `{merged}`, which is right.")


STUBBORN_WORD = Exercise(
    points=0,
    reference=stubborn_word,
    judge=judge_stubborn,
    why="Two occurrences that touch share the space between them. The first uses it up, so "
    "`replace` misses the second. A loop over whole symbols has no such trouble.",
    hints=[
        "Copy the function into a new cell, and try words that hold the pair more than once.",
        "`replace` uses no character twice. Which characters does one match use?",
        "Can two occurrences of the pair need the same space?",
    ],
    mistakes=[
        Mistake("nothing to merge", "Without the pair, both leave the word as it is.", "plan")
    ],
)

# %% statement [markdown]
# ## Explain: `why_held_out`

# %% solution
### BEGIN SOLUTION
why_held_out = r"""
The merges were chosen to suit that very text, so it flatters them. With enough merges every word
that it repeats is one token, and that says nothing about words which it does not have.

The two scores also come from different numbers of merges. More merges give a lower score anyway,
and are paid for with a larger vocabulary.

I would train both on the same text with the same number of merges, and measure both on the same
held-out text, of the kind that the tokenizer is meant for.
"""
### END SOLUTION

# %% checker
WHY_HELD_OUT = Written(
    question="A classmate trains 400 merges on a story, encodes that story, and gets 0.27 "
    "tokens per character. You trained 50 merges, and got 0.52 on held-out text. They say "
    "that their program is about twice as good as yours. In a few sentences, give two reasons "
    "why the numbers do not show that, and describe a fair test.",
    rubric=[
        "Their score is on the training text, which flatters it: the merges were chosen to "
        "suit that very text.",
        "They made more merges. That lowers any BPE program's score, and is paid for with a "
        "larger vocabulary.",
        "A fair test uses the same training text, the same number of merges, and the same "
        "held-out text.",
    ],
    hints=[
        "List everything that differs between the two measurements.",
        "Find both numbers in the scores that the lesson prints. How many programs made it?",
    ],
)

# %% [markdown]
# ## Watch your own code run
#
# This part is not graded. The explorer runs your `pair_counts` and `merge` beside its own, and
# jumps to the first step where they disagree, if there is one. Otherwise press play, and watch your
# tokenizer cross the target line.

# %%
# Try it
from jbpe.viz import MergeExplorer

MergeExplorer(
    data.lab_corpus(),
    mode="word",
    held_out=data.lab_held_out(),
    count_pairs=pair_counts,
    merge=merge,
    target="{{threshold train_and_encode}}",  # set by the exercise train_and_encode
)

# %% [markdown]
# Next: [lesson 4, {{title 4}}](../notebooks/04_bytes.ipynb).
