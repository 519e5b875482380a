"""The exercises of lesson 3: a word-level tokenizer, and the threshold that it must meet."""

from collections.abc import Iterator
from functools import partial
from itertools import pairwise
from random import Random

from jbpe import data, words
from jbpe.course.exercise import Exercise, Inputs, Lesson, Mistake, Target
from jbpe.course.lessons.l03_training_on_words import wrong
from jbpe.course.lessons.l03_training_on_words.judges import (
    judge_tokenizer,
    judge_training,
    whole_words,
)
from jbpe.words import END, words_from

GIVEN = [
    "jbpe.words.words_from",
    "jbpe.words.symbols",
    "jbpe.plain.count_pairs",
    "jbpe.plain.merge",
]
FIRST_STEPS = [*GIVEN, "jbpe.words.pair_counts", "jbpe.words.merge"]


def random_text(rng: Random, n_words: int) -> str:
    """Few letters and few different words, so that pairs repeat, tie and overlap."""
    letters = rng.sample("aelnost", rng.randint(2, 4))
    lexicon = ["".join(rng.choices(letters, k=rng.randint(1, 7))) for _ in range(1 + n_words // 2)]
    return " ".join(rng.choices(lexicon, k=n_words))


def partly_merged(rng: Random) -> Iterator[wrong.Words]:
    """Words as they are part of the way through training."""
    for n_words in range(3, 25):
        text = random_text(rng, n_words)
        spelled = words_from(text)
        for pair in words.train(text, rng.randint(0, 3)):
            spelled = words.merge(spelled, pair)
        yield spelled


def merge_cases(rng: Random) -> Iterator[Inputs]:
    for spelled in partly_merged(rng):
        yield spelled, rng.choice([*words.pair_counts(spelled)] or [("a", END)])


def texts_and_merges(rng: Random) -> Iterator[tuple[str, wrong.Merges]]:
    for n_words in range(3, 25):
        text = random_text(rng, 20)
        yield " ".join(rng.choices(text.split(), k=n_words)), words.train(text, rng.randint(3, 9))


def tokenizer_cases(rng: Random) -> Iterator[Inputs]:
    """Passages of real prose. No training passage has the last word of the new text."""
    prose = data.prose().split()
    for length in (15, 30, 45, 60):
        start = rng.randrange(len(prose) - 2 * length)
        passage = prose[start : start + 2 * length]
        yield " ".join(passage[:length]), " ".join([*passage[length:], "zigzag"]), length // 3


FREQUENCY_IGNORED = "frequency ignored", "A word that occurs 5 times adds 5 to each of its pairs."
SEVERAL_PER_STEP = (
    "several pairs merged per step",
    "Each merge changes the counts. Merge one pair, then count again.",
)
OUT_OF_ORDER = (
    "merges out of order",
    "Take the merges from first to last, and apply each to the whole word before the next.",
)
STRING_REPLACE = (
    "string replace across symbol boundaries",
    "`replace` finds `b c` inside `ab c`, where there is no symbol `b`. Compare whole symbols.",
)
MARKER_MISSING = (
    "marker missing",
    "Every word ends in `</w>`, which pairs and merges like any other symbol. Without it, the "
    "tokens do not say where a word ends. `words_from` and `symbols` add it for you.",
)
MARKER_IN_PIECES = (
    "marker cut into characters",
    "`</w>` is one symbol, but `list(word + '</w>')` makes four of it. `symbols` keeps it whole.",
)

PAIR_COUNTS = Exercise(
    name="pair_counts",
    points=2,
    reference=words.pair_counts,
    examples=[({},), ({(f"a{END}",): 2},), (words_from("to to"),), (words_from("aaa aaa at"),)],
    cases=lambda rng: ((spelled,) for spelled in partly_merged(rng)),
    may_call=GIVEN,
    why="Adding a word's frequency once gives the same counts as visiting every copy of the word, "
    "for a fraction of the work.",
    hints=[
        "If `to` occurs 3 times in the text, how many times does it add the pair `('t', 'o')`?",
        "You need two loops: one over `words.items()`, and inside it lesson 2's loop over pairs.",
        "For each `word, frequency`, and each `pair` in `zip(word, word[1:])`, add `frequency` to "
        "`counts.get(pair, 0)`.",
    ],
    mistakes=[
        Mistake(*FREQUENCY_IGNORED, wrong.unweighted_counts),
        Mistake(
            "last pair missed",
            "A word of 3 symbols has 2 pairs, and the one that ends in `</w>` counts too.",
            lambda spelled: words.pair_counts({word[:-1]: n for word, n in spelled.items()}),
            lambda spelled: words.pair_counts(wrong.without_marker(spelled)),
        ),
        Mistake(
            "count overwritten",
            "A pair can occur in several words, or twice in one. Add to the count so far.",
            lambda spelled: {pair: n for word, n in spelled.items() for pair in pairwise(word)},
            wrong.counts_once_a_word,
        ),
        Mistake(
            "loop one too long",
            "The last symbol of a word has no right neighbour, so no pair starts there.",
            wrong.counts_past_the_end,
        ),
    ],
)

MERGE = Exercise(
    name="merge",
    points=2,
    reference=words.merge,
    examples=[
        ({}, ("a", "b")),
        (words_from("to to"), ("t", "o")),
        (words_from("to to"), ("o", END)),
        (words_from("aaaaa aaaaa"), ("a", "a")),
        (words_from("to at at"), ("a", "t")),
        ({("ab", "c", END): 2}, ("b", "c")),
        ({("a", "bc", END): 2}, ("a", "b")),
        ({("ab", "c", END): 2}, ("a", "bc")),
    ],
    cases=merge_cases,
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
    mistakes=[
        Mistake(
            *STRING_REPLACE,
            lambda spelled, pair: {wrong.replaced(word, pair): n for word, n in spelled.items()},
        ),
        Mistake(
            "frequency lost",
            "A merged word occurs exactly as often as it did before.",
            lambda spelled, pair: dict.fromkeys(words.merge(spelled, pair), 1),
        ),
        Mistake(
            "last symbol dropped",
            "No pair starts at a word's last symbol, but it still belongs in the word.",
            lambda spelled, pair: {
                new[:-1] if new[-1] == old[-1] else new: n
                for old, (new, n) in zip(spelled, words.merge(spelled, pair).items(), strict=True)
            },
        ),
        Mistake(
            "words without the pair dropped",
            "A word that does not hold the pair stays as it is.",
            lambda spelled, pair: words.merge(
                {word: n for word, n in spelled.items() if pair in pairwise(word)}, pair
            ),
        ),
        Mistake(
            "lists and tuples mixed up",
            "A tuple cannot change, and a list cannot be a key. Build each word as a list, and "
            "then make it a key with `tuple(...)`.",
            lambda spelled, pair: {list(word): n for word, n in spelled.items()},
        ),
        Mistake(
            "only the first occurrence merged",
            "A word can hold the pair more than once. Carry on to its end.",
            wrong.merge_first_only,
        ),
        Mistake(
            "input mutated",
            "Build a new dict, so that the caller still has the old one.",
            wrong.merge_in_place,
        ),
    ],
)

TRAIN = Exercise(
    name="train",
    points=3,
    reference=words.train,
    judge=judge_training,
    examples=[
        ("", 1),
        ("to to", 0),
        ("to to", 1),
        ("to to", 5),
        ("to\nto  at", 5),
        ("low low lower", 3),
        ("ab ab ab cde fde", 1),
        (data.lab_corpus()[:900],),
    ],
    cases=lambda rng: ((random_text(rng, n), rng.randint(2, 12)) for n in range(6, 40, 2)),
    may_call=FIRST_STEPS,
    why="The list of merges is the whole model. The words and their counts were only needed to "
    "choose it, and can be thrown away.",
    hints=[
        "Which step happens once, before the loop, and which three happen for every merge?",
        "There are two reasons to `break`: no pairs at all, or a best count below 2.",
        "Start from `words = words_from(text)`. In the loop: count, `break` if you must, pick with "
        "`max(counts, key=counts.get)`, then `words = merge(words, pair)` and remember the pair.",
    ],
    mistakes=[
        Mistake(*FREQUENCY_IGNORED, *wrong.under_each_tie_rule(wrong.train_unweighted)),
        Mistake(
            *SEVERAL_PER_STEP,
            wrong.train_by_first_counts,
            wrong.train_merging_all_ties,
            partial(wrong.train, per_step=2),
        ),
        Mistake(*MARKER_MISSING, *wrong.under_each_tie_rule(wrong.train_unmarked)),
        Mistake(*MARKER_IN_PIECES, partial(wrong.train, prepare=wrong.marker_in_pieces)),
        Mistake(
            "the same pair every time",
            "`merge` returns new words. Keep them, and count them afresh inside the loop.",
            partial(wrong.train, merge=lambda spelled, pair: spelled),
        ),
        Mistake(
            "no early stop",
            "A pair that occurs once is no pattern. Stop when the best count is below 2.",
            partial(wrong.train, least=1),
        ),
        Mistake(
            "crash when pairs run out",
            "Once every word is one symbol there are no pairs, and `max` of nothing is an error.",
            wrong.train_until_crash,
        ),
    ],
)

ENCODE = Exercise(
    name="encode",
    points=3,
    reference=words.encode,
    examples=[
        ("", []),
        ("to", []),
        ("a to a", [("t", "o")]),
        ("to\n  be", [("o", END)]),
        ("aaa", [("a", "a")]),
        ("abc", [("b", "c"), ("a", "b")]),
        ("abc", [("a", "b"), ("b", "c"), ("a", "bc")]),
        ("slow low", [("l", "o"), ("lo", "w"), ("low", END)]),
    ],
    cases=texts_and_merges,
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
    mistakes=[
        Mistake(
            *OUT_OF_ORDER,
            lambda text, merges: words.encode(text, merges[::-1]),
            lambda text, merges: words.encode(text, sorted(merges)),
            wrong.encode_leftmost_first,
        ),
        Mistake(
            "longest match",
            "BPE does not look for the longest token that it knows. It replays the merges.",
            wrong.encode_longest_first,
        ),
        Mistake(*MARKER_MISSING, wrong.encode_unmarked),
        Mistake(*MARKER_IN_PIECES, wrong.encode_marker_in_pieces),
        Mistake(*STRING_REPLACE, wrong.encode_by_replacing),
        Mistake(
            "repeated words lost",
            "`words_from` keeps each word once. Encoding needs all of `text.split()`, in order.",
            lambda text, merges: words.encode(" ".join(dict.fromkeys(text.split())), merges),
        ),
        Mistake(
            "a list for each word",
            "Return one flat list. `extend` adds a word's tokens one by one; `append` does not.",
            lambda text, merges: [words.encode(word, merges) for word in text.split()],
        ),
    ],
)

DECODE = Exercise(
    name="decode",
    points=1,
    reference=words.decode,
    examples=[([],), (["t", "o", END],), ([f"a{END}", "co", f"w{END}"],)],
    cases=lambda rng: ((words.encode(*inputs),) for inputs in texts_and_merges(rng)),
    why="The markers say where words end, so the words come back. What stood between them, one "
    "space or three or a line end, was thrown away by `split`.",
    hints=[
        "Join the tokens with nothing between them, and look at the result. What is left to do?",
        "`text.replace(old, new)` returns a new string. What should each `</w>` become?",
        'Use `"".join(tokens)`, replace the marker by a space, and `.strip()` the last space off.',
    ],
    mistakes=[
        Mistake(
            "a space left at the end",
            "The last word has a marker too, but no word follows it.",
            lambda tokens: "".join(tokens).replace(END, " "),
        ),
        Mistake(
            "words run together",
            "A marker stands for the gap after its word, so it should become a space.",
            lambda tokens: "".join(tokens).replace(END, ""),
        ),
        Mistake(
            "a space after every token",
            "A word may be several tokens. Only a marker ends one.",
            lambda tokens: " ".join(tokens).replace(END, ""),
            lambda tokens: " ".join(tokens).replace(END, "").strip(),
            lambda tokens: " ".join(tokens).replace(END, " ").strip(),
        ),
    ],
)

TRAIN_AND_ENCODE = Exercise(
    name="train_and_encode",
    points=3,
    reference=wrong.tokenizer(),
    judge=judge_tokenizer,
    examples=[("low low", "slow low", 2), ("ab bc bc bc ab", "abc bc abc cab", 5)],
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
    mistakes=[
        Mistake(
            "bare split()",
            "Whole words score well, but need an endless vocabulary. The tokens must be what "
            "your merges make of each word's symbols.",
            lambda training_text, new_text, n_merges: new_text.split(),
            lambda training_text, new_text, n_merges: ([], new_text.split()),
            wrong.tokenizer(encode=lambda text, merges: [word + END for word in text.split()]),
        ),
        Mistake(
            *MARKER_MISSING,
            wrong.tokenizer(wrong.train_unmarked, wrong.encode_unmarked),
            wrong.tokenizer(encode=wrong.encode_unmarked),
        ),
        Mistake(
            "trained on the held-out text",
            "Learn the merges from `training_text` alone. `new_text` is only there to be encoded.",
            lambda text, new_text, n_merges: wrong.tokenizer()(new_text, new_text, n_merges),
            lambda text, new_text, n: wrong.tokenizer()(f"{text} {new_text}", new_text, n),
        ),
        Mistake(
            "the training text encoded",
            "The tokens should be those of `new_text`.",
            lambda text, new_text, n_merges: wrong.tokenizer()(text, text, n_merges),
        ),
        Mistake(*FREQUENCY_IGNORED, wrong.tokenizer(wrong.train_unweighted)),
        Mistake(*SEVERAL_PER_STEP, wrong.tokenizer(wrong.train_by_first_counts)),
        Mistake(
            *OUT_OF_ORDER,
            wrong.tokenizer(encode=lambda text, merges: words.encode(text, merges[::-1])),
        ),
        Mistake(
            "n_merges not passed on",
            "`train(training_text)` always asks for 50 merges. Hand it `n_merges` too.",
            wrong.tokenizer(lambda text, n_merges: words.train(text)),
        ),
        Mistake(
            "results swapped",
            "Return the merges first and the tokens second.",
            lambda *inputs: wrong.tokenizer()(*inputs)[::-1],
        ),
    ],
)

LESSON = Lesson(
    "03_training_on_words",
    "Training on words",
    [PAIR_COUNTS, MERGE, TRAIN, ENCODE, DECODE, TRAIN_AND_ENCODE],
)
