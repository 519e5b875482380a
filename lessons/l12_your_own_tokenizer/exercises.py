# %% [markdown]
# # Exercises 12: {{title 12}}
#
# These go with [lesson 12](../notebooks/12_your_own_tokenizer.ipynb). Four short exercises give you
# the tools of a fair experiment. The fifth is a challenge, and the sixth a harder one, as practice.
#
# Run the set-up cell first. If you are stuck, run `hint("hold_out")`, with the exercise's name, in
# a new cell.

# %% setup
from jbpe import BPETokenizer, data
from jbpe.course import exercises
from jbpe.course.lessons.l12_your_own_tokenizer.challenge import archive, website

check, hint = exercises("12_your_own_tokenizer")

# %% checker
import re
from collections.abc import Callable, Iterator
from functools import cache
from itertools import zip_longest
from pathlib import Path
from random import Random
from typing import Any

from jbpe import data, plain
from jbpe._support.wording import counted
from jbpe.constants import BASE_VOCAB
from jbpe.course.exercise import Exercise, Flaw, Inputs, Mistake, Rule, Target
from jbpe.course.lessons import rules
from jbpe.course.lessons.l12_your_own_tokenizer import challenge
from jbpe.course.lessons.long import LENGTH, MANY, TEXT
from jbpe.split import PATTERNS, split

# %% statement [markdown]
# ## `hold_out`
#
# `documents` is a list of strings, and `n` is at least 1. Return two lists, for training and held
# out. The last `n` documents are held out. The others are for training, in their order, except for
# any that is a copy of a held-out document.
#
# | `documents` | `n` | Result |
# |---|---|---|
# | `["a", "b", "c"]` | `1` | `(["a", "b"], ["c"])` |
# | `["a", "b", "a"]` | `1` | `(["b"], ["a"])` |
# | `["a", "a", "b"]` | `1` | `(["a", "a"], ["b"])` |


# %% reference
def hold_out(documents, n):
    """The training documents, and the last `n` documents. None is in both."""
    ### BEGIN SOLUTION
    held_out = documents[-n:]
    training = [document for document in documents[:-n] if document not in held_out]
    return training, held_out
    ### END SOLUTION


# %% checker
def documents_with_copies(rng: Random) -> Iterator[Inputs]:
    for _ in range(25):
        words = ["".join(rng.choices("abcd", k=rng.randint(1, 3))) for _ in range(5)]
        yield rng.choices(words, k=rng.randint(4, 9)), rng.randint(1, 3)


HOLD_OUT = Exercise(
    points=2,
    reference=hold_out,
    examples=[
        (["a"], 1),
        (["a", "b", "c"], 1),
        (["a", "b", "a"], 1),
        (["a", "a", "b"], 1),
        (["b", "a", "b", "b", "c"], 2),
        (["c", "", "A", "ab", "a", "b", "a ", "a", "a"], 2),
        (["b", "c", "a", "b"], 3),
    ],
    cases=documents_with_copies,
    long=[([str(i % 1000) for i in range(LENGTH)], MANY)],
    parts=["training", "held_out"],
    why="A held-out document is only a fair test if the trainer never saw it, and to a trainer a "
    "copy is as good as the original.",
    hints=[
        'If `"a"` is both the first document and the last, is the last one really held out?',
        "`documents[-n:]` is the last `n`, and `documents[:-n]` is the rest.",
        "Build the training list with a comprehension over `documents[:-n]`, keeping a document "
        "only if it is `not in` the held-out list.",
    ],
    rules=[
        rules.equal(
            "The last `n` documents are held out. Yours holds out {0}.",
            lambda out, documents, n: (list(out[1]), documents[-n:]),
        ),
        rules.exactly(
            "Training has every document that is no copy of a held-out one.",
            lambda out, documents, _: (out[0], [d for d in documents if d not in out[1]]),
        ),
    ],
    mistakes=[
        Mistake(
            "held-out text leaks into training",
            "No held-out document may be in the training list, not even as a copy.",
            edit=[(" if document not in held_out", ""), ("return training", "return documents")],
        ),
        Mistake(
            "copies dropped from the wrong side",
            "That is fair too, but here the held-out list must keep all `n` documents. Drop the "
            "copies from the training list.",
            edit={
                " if document not in held_out": "",
                "training, held_out": "training, [one for one in held_out if one not in training]",
            },
        ),
        Mistake(
            "the wrong documents held out",
            "Those to hold out are the last `n`, counted from the end.",
            edit=[{"[-n:]": "[:n]", "[:-n]": "[n:]"}, {"[-n:]": "[n:]", "[:-n]": "[:n]"}],
        ),
        Mistake(
            "the two lists swapped",
            "Return the training documents first, and the held-out ones second.",
            edit=("return training, held_out", "return held_out, training"),
        ),
        Mistake(
            "every repeat dropped",
            "Drop only the copies of held-out documents. Other repeats stay.",
            edit=("documents[:-n]", "dict.fromkeys(documents[:-n])"),
        ),
    ],
)

# %% statement [markdown]
# ## `evaluate`
#
# `training` and `held_out` are lists of documents. Train a tokenizer with no pattern and at most
# `vocab_size` tokens. Return its tokens per character on the held-out documents: all their tokens
# over all their characters. No pair may cross from one document to the next.
#
# You may use `BPETokenizer` or `jbpe.plain`. Both can train on a list of documents.
#
# | `training` | `held_out` | `vocab_size` | Result |
# |---|---|---|---|
# | `["abab"]` | `["ab"]` | `256` | 2 / 2 = `1.0` |
# | `["abab"]` | `["abab", "c"]` | `257` | 3 / 5 = `0.6` |
# | `["abab"]` | `["éé"]` | `257` | 4 / 2 = `2.0` |


# %% solution
def evaluate(training, held_out, vocab_size):
    """Tokens per character on `held_out`, after training on `training`."""
    ### BEGIN SOLUTION
    tok = BPETokenizer()
    tok.train(training, vocab_size - 256)
    tokens = sum([len(tok.encode(document)) for document in held_out])
    characters = sum([len(document) for document in held_out])
    return tokens / characters
    ### END SOLUTION


# %% checker
def plain_evaluate(training: list[str], held_out: list[str], vocab_size: int) -> float:
    merges = plain.train(training, vocab_size - BASE_VOCAB).merges
    tokens, characters = len(plain.encode(held_out, merges)), len("".join(held_out))
    return tokens / characters


def corpora(rng: Random) -> Iterator[Inputs]:
    for _ in range(10):
        words = ["".join(rng.choices("abné ", k=rng.randint(2, 4))) for _ in range(6)]
        documents = ["".join(rng.choices(words, k=rng.randint(1, 6))) for _ in range(8)]
        yield documents[:5], documents[5:], BASE_VOCAB + rng.randint(1, 6)


JOINED_TRAINING = {"train(training": 'train("".join(training)'}
JOINED_HELD_OUT = {"encode(held_out": 'encode("".join(held_out)'}


def chunks_of(documents: list[str]) -> list[str]:
    """On the texts of this check, GPT-4's pattern gives the same scores."""
    return [chunk for document in documents for chunk in split(document, "gpt2")]


def impossible(score: float, _: list[str], held_out: list[str], size: int) -> Iterator[Any]:
    characters, most = len("".join(held_out)), len("".join(held_out).encode())
    tokens = round(score * characters, 3)
    least = most if size == BASE_VOCAB else 1
    if not float(tokens).is_integer() or not least <= tokens <= most:
        yield characters, most, tokens


EVALUATE = Exercise(
    points=3,
    reference=plain_evaluate,
    may_call=challenge.TOKENIZERS,
    seconds=challenge.COMPILING_SECONDS,
    examples=[
        (["abab"], ["ab"], 256),
        (["abab"], ["abc"], 257),
        (["abab"], ["éé"], 257),
        (["abab"], ["abab", "c"], 257),
        (["abab"], ["a", "b"], 257),
        (["a", "b", "a", "b"], ["ab"], 257),
        (["a.a."], ["a."], 257),
        (["aaaaaa"] * 2, ["aaaaaa"], 300),
        ([" A\n", " A\n", "ab"], [" A\n", "", " a", " A\n"], 258),
    ],
    cases=corpora,
    long=[([TEXT], [TEXT, *"ab" * MANY], BASE_VOCAB + MANY)],
    why="Only held-out text says how the tokenizer will do in use. Adding up before dividing gives "
    "every character the same say, however the text is cut into documents.",
    hints=[
        "Which list does the tokenizer learn from, and which is it measured on? How many of the "
        "`vocab_size` tokens come from merges?",
        "`tok.train` takes a list of documents as it is. Then keep two totals as you loop over "
        "the held-out documents.",
        "Train with `vocab_size - 256` merges. Add up `len(tok.encode(document))`, add up "
        "`len(document)`, and divide the first total by the second.",
    ],
    rules=[
        rules.never(
            "The score is a whole number of tokens, at most one to a byte, over all held-out "
            "characters. By yours, their {} characters, of {} bytes, make {} tokens.",
            impossible,
        )
    ],
    mistakes=[
        Mistake(
            "measured on training text",
            "That flatters the tokenizer. Train on `training` alone, and measure on `held_out` "
            "alone.",
            lambda training, held_out, size: plain_evaluate(training, training, size),
            edit=("train(training", "train(held_out", "train(training + held_out"),
        ),
        Mistake(
            "vocabulary size taken for merges",
            "The 256 bytes are part of the vocabulary, so there is room for 256 fewer merges.",
            edit=(" - BASE_VOCAB", ""),
        ),
        Mistake(
            "an average of ratios",
            "That gives a short document as much say as a long one. Divide all the tokens by all "
            "the characters.",
            lambda training, held_out, size: (
                sum(plain_evaluate(training, [text], size) for text in held_out) / len(held_out)
            ),
        ),
        Mistake(
            "documents joined",
            "Joining makes pairs that are in no document. Train on the list, and encode each "
            "held-out document by itself.",
            edit=[JOINED_TRAINING, JOINED_HELD_OUT, JOINED_TRAINING | JOINED_HELD_OUT],
        ),
        Mistake(
            "a pattern used",
            "Train with no pattern here, as `BPETokenizer()` does. The lesson's `trained` uses "
            "GPT-2's unless you pass `None`.",
            edit={"(training,": "(chunks_of(training),", "(held_out,": "(chunks_of(held_out),"},
        ),
        Mistake(
            "characters confused with bytes",
            "Divide by `len(document)`, which counts characters.",
            edit=("join(held_out)", "join(held_out).encode()"),
        ),
        Mistake(
            "the ratio upside down",
            "Tokens go on top, so that lower is better.",
            edit=("tokens / characters", "characters / tokens"),
        ),
    ],
)

# %% statement [markdown]
# ## `choose_size`
#
# `curve` is a dict from vocabulary size to held-out tokens per character, in any order. Return the
# smallest size that is good enough. `slack` is the share of the best score that you will give up:
# with `0.1`, a score that is 10% higher than the best is still good enough, and anything higher is not.
#
# | `curve` | `slack` | Result |
# |---|---|---|
# | `{500: 0.5, 1000: 0.42, 2000: 0.4}` | `0.1` | `1000` |
# | `{500: 0.5, 1000: 0.42, 2000: 0.4}` | `0.01` | `2000` |
# | `{4000: 0.4, 2000: 0.4, 1000: 0.5}` | `0` | `2000` |


# %% reference
def choose_size(curve, slack):
    """The smallest vocabulary size whose score is within `slack` of the best."""
    ### BEGIN SOLUTION
    limit = min(curve.values()) * (1 + slack)
    return min([size for size in curve if curve[size] <= limit])
    ### END SOLUTION


# %% checker
def curves(rng: Random) -> Iterator[Inputs]:
    """No score lies exactly on the limit, where rounding would decide."""
    for _ in range(30):
        sizes = sorted(rng.sample(range(300, 9000, 100), rng.randint(3, 7)))
        scores = sorted(rng.sample(range(300, 480), len(sizes)), reverse=True)
        scores[-2:] = rng.sample(scores[-2:], 2)  # On held-out text, a curve can rise again.
        points = [(size, score / 1000) for size, score in zip(sizes, scores, strict=True)]
        slack = rng.choice([0.05, 0.1, 0.2])
        if all(abs(score - min(scores) * (1 + slack)) > 0.01 for score in scores):
            yield dict(rng.sample(points, len(points))), slack


def above_the_best(out: Any, curve: dict[int, float], slack: float) -> Iterator[Any]:
    right = choose_size(curve, slack)
    if out != right and (size := min(out, right)) in curve:
        yield size, 100 * (curve[size] / min(curve.values()) - 1)


NEXT_SIZE = "min([other for other in curve if other > size], default=size)"

CHOOSE_SIZE = Exercise(
    points=1,
    reference=choose_size,
    examples=[
        ({500: 0.5}, 0.1),
        ({500: 0.5, 1000: 0.42, 2000: 0.4}, 0.1),
        ({500: 0.5, 1000: 0.42, 2000: 0.4}, 0.01),
        ({4000: 0.4, 2000: 0.4, 1000: 0.5}, 0),
        ({500: 0.5, 1000: 0.4, 2000: 0.48}, 0.1),
        ({1000: 0.4, 500: 0.442, 900: 0.43}, 0.1),
        ({20_000: 1.3, 30_000: 1.5, 50_000: 1.25}, 0.1),
        ({500: 0.625, 1000: 0.5}, 0.25),  # On the limit, in numbers that floats hold exactly.
    ],
    cases=curves,
    long=[({300 + i: 0.4 if i > LENGTH - 9 else 0.5 for i in range(LENGTH)}, 0.1)],
    why="The curve flattens, so the last few per cent cost most of the vocabulary. Saying how "
    "much you will give up turns a matter of taste into a rule.",
    hints=[
        "If the best score is 0.4 and the slack is 0.1, what is the worst score you would accept?",
        "Lower is better, so the best score is `min(curve.values())`. The dict is in no "
        "particular order.",
        "List the sizes whose score is at most `best * (1 + slack)`, and return the `min`.",
    ],
    rules=[
        rules.never(
            "The result is the smallest size whose score is within `slack` of the best. "
            "The score at {} is {}% above the best.",
            above_the_best,
        )
    ],
    mistakes=[
        Mistake(
            "the best score chosen",
            "The largest vocabulary nearly always scores best. The one to return is the smallest "
            "that is good enough.",
            edit=[(" * (1 + slack)", ""), ("min([", "max([")],
        ),
        Mistake(
            "slack added, not multiplied",
            "The slack is a share of the best score: 0.1 on 0.4 allows 0.44, and not 0.5.",
            edit=("* (1 + slack)", "+ slack"),
        ),
        Mistake(
            "the highest score taken for the best",
            "Fewer tokens per character is better, so the best score is the `min`.",
            edit=("min(curve", "max(curve"),
        ),
        Mistake(
            "a score on the limit refused",
            '"At most" includes the limit itself, so compare with `<=`.',
            edit=("<= limit])", "< limit], default=None)"),
        ),
        Mistake(
            "sizes taken to be in order",
            "The first size that is good enough need not be the smallest.",
            edit={"min([": "[", "limit])": "limit][0]"},
        ),
        Mistake(
            "compared with the next size",
            "Many small steps add up. Compare each score with the best of all.",
            edit=("<= limit", f"<= curve[{NEXT_SIZE}] * (1 + slack)"),
        ),
    ],
)

# %% statement [markdown]
# ## `windows`
#
# Cut the list `ids` into windows of `length` ids. The first starts at 0, and each of the others
# starts `stride` ids after the one before, so windows may overlap. Return two lists of lists: the
# inputs, and their targets. Leave out any window whose inputs or targets would run past the end.
#
# | `ids` | `length` | `stride` | Inputs | Targets |
# |---|---|---|---|---|
# | `[5, 6, 7, 8]` | `2` | `1` | `[[5, 6], [6, 7]]` | `[[6, 7], [7, 8]]` |
# | `[5, 6, 7, 8]` | `2` | `2` | `[[5, 6]]` | `[[6, 7]]` |
# | `[5, 6]` | `2` | `1` | `[]` | `[]` |


# %% reference
def windows(ids, length, stride):
    """The input windows of `ids`, and the target windows."""
    ### BEGIN SOLUTION
    inputs, targets = [], []
    for start in range(0, len(ids) - length, stride):
        inputs.append(ids[start : start + length])
        targets.append(ids[start + 1 : start + length + 1])
    return inputs, targets
    ### END SOLUTION


# %% checker
def sequences(rng: Random) -> Iterator[Inputs]:
    for _ in range(30):
        yield rng.sample(range(1000), rng.randint(4, 14)), rng.randint(1, 4), rng.randint(1, 4)


TARGET = "start + 1 : start + length + 1"


def misplaced(out: Any, ids: list[int], length: int, stride: int) -> Iterator[Any]:
    sides = zip_longest(*out, *windows(ids, length, stride), fillvalue=[])
    for k, (inputs, targets, *right) in enumerate(sides):
        if [list(inputs), list(targets)] != right:
            yield k * stride, list(inputs), list(targets)


WINDOWS = Exercise(
    points=2,
    reference=windows,
    examples=[
        ([], 2, 1),
        ([5, 6], 2, 1),
        ([5, 6, 7, 8], 2, 1),
        ([5, 6, 7, 8], 2, 2),
        ([5, 6, 7, 8, 9], 2, 2),
        ([9, 0, 0, 0, 0, 300, 7, 9], 1, 3),
        ([5, 5, 5, 5], 2, 1),
        ([5, 6], 4, 1),
    ],
    cases=sequences,
    long=[(list(range(LENGTH)), 2, 1), (list(range(LENGTH)), LENGTH - 3, 2)],
    parts=["inputs", "targets"],
    why="Each target is the id that follows its input, so one window holds `length` questions "
    "with their answers, and nobody had to label anything.",
    hints=[
        "A window starts at `i`. Which is the last id that its targets need?",
        "The inputs are `ids[i : i + length]`, and the targets are that slice, one further on. "
        "`range` takes a step as its third argument.",
        "Loop over `range(0, len(ids) - length, stride)`, and append one slice to each list.",
    ],
    rules=[
        rules.never(
            "Every window has `length` ids. Yours has {}.",
            lambda out, _, length, stride: [list(w) for w in out[0] + out[1] if len(w) != length],
        ),
        rules.never(
            "A window starts every `stride` ids, and its targets are the ids one place further on. "
            "At index {}, yours has the inputs {} and the targets {}.",
            misplaced,
        ),
    ],
    mistakes=[
        Mistake(
            "targets not shifted",
            "A model would learn to copy its input. Each target is the next id.",
            edit=[
                (TARGET, "start : start + length"),
                {TARGET: "start : start + length", "- length": "- length + 1"},
            ],
        ),
        Mistake(
            "targets shifted too far",
            "The targets start one id after the inputs, whatever the length and the stride.",
            edit=(
                TARGET,
                "start + length : start + 2 * length",
                "start + stride : start + stride + length",
            ),
        ),
        Mistake(
            "a short window at the end",
            "A window needs `length + 1` ids. Leave out one that does not have them all.",
            edit=(" - length", " - length + 1", ""),
        ),
        Mistake(
            "the last window lost",
            "The last target may be the very last id.",
            edit=("- length", "- length - 1"),
        ),
        Mistake(
            "stride ignored",
            "Each window starts `stride` ids after the one before.",
            edit=("- length, stride", "- length, 1", "- length, length"),
        ),
    ],
)

# %% statement [markdown]
# ## The challenge: `build_tokenizer`
#
# A magazine wants a tokenizer for its new **English stories and essays**, which will arrive as plain
# text. All that it can give you to train on is a copy of its website, just as it was saved.
# `website()` returns that text.
#
# > With a vocabulary of at most **1,000** tokens, reach
# > **<span data-threshold="build_tokenizer">{{threshold build_tokenizer}}</span> tokens per character** or fewer on
# > three new documents that you have not seen.
#
# Return a pattern and a list of merges, such as `tok.pattern, tok.merges`. The check builds the
# tokenizer from them, and does the measuring. The rules:
#
# - The pattern is `None`, `"gpt2"` or `"gpt4"`.
# - The 256 bytes and the merges together fit in `budget`.
# - Each merge joins two earlier ids, so the tokenizer is lossless.
# - You learn from `text` alone. Leave out any of it that you like, but bring in no other words.
#
# The check tries the rules on two small texts with other budgets. One text has had many common words
# taken out, to see whether you bring any in. Then the check calls
# `build_tokenizer(website(), 1000)`. You may use `BPETokenizer`, `jbpe.plain` and `jbpe.split`.
#
# Default settings miss the target, and there is more than one way to reach it. Begin with the
# defaults anyway: a plain `BPETokenizer()`, which has no pattern, trained on all of `text`. Then use
# the workbench, at the end of this notebook, to see what they spent the budget on.


# %% solution
def build_tokenizer(text, budget):
    """The pattern and the merges of a tokenizer with at most `budget` tokens."""
    ### BEGIN SOLUTION
    kept = []
    for line in text.splitlines():
        mostly_one_byte_each = len(line.encode()) <= 1.1 * len(line)
        if mostly_one_byte_each and line not in kept:
            kept.append(line)
    tok = BPETokenizer(pattern="gpt4")
    tok.train("\n".join(kept), budget - 256)
    return tok.pattern, tok.merges
    ### END SOLUTION


# %% checker
Answer = tuple[str | None, tuple[plain.Pair, ...]]


def trained(text: str, budget: int, pattern: str | None = None) -> Answer:
    from jbpe import BPETokenizer

    tok = BPETokenizer(pattern=pattern)
    tok.train(text, budget - BASE_VOCAB)
    return pattern, tuple(tok.merges)


def without_other_scripts(text: str) -> str:
    return "\n".join(line for line in text.split("\n") if len(line.encode()) <= 1.1 * len(line))


def without_repeats(text: str) -> str:
    return "\n".join(dict.fromkeys(text.split("\n")))


def trained_on_cleaned(text: str, budget: int) -> Answer:
    return trained(without_other_scripts(without_repeats(text)), budget, "gpt4")


WORD = re.compile(r"[a-z]+|[A-Z]+(?=[A-Z])|[^\W\d_]")
"""Cleaning gives spaces and punctuation new neighbours, so only words are looked for in the text.
The last of several capitals may start the next word, so it stands alone, as other letters do."""


def judge_tokenizer(output: Any, text: str, budget: int) -> None:
    if not isinstance(output, tuple) or len(output) != 2 or not isinstance(output[1], tuple):
        raise Flaw("Return two things: the pattern, and the list of merges.")
    pattern, merges = output
    if pattern not in (None, *PATTERNS):
        raise Flaw('The pattern must be `None`, `"gpt2"` or `"gpt4"`.')
    if BASE_VOCAB + len(merges) > budget:
        made = counted(len(merges), "merge")
        total = f"256 bytes and {made} make {BASE_VOCAB + len(merges):,} tokens"
        raise Flaw(f"{total}, and the budget is {budget:,}.", "over the budget")
    vocab, source, size = plain.vocab_from([]), text.casefold(), len(text.encode())
    for new_id, (left, right) in enumerate(merges, BASE_VOCAB):
        if left not in vocab or right not in vocab:
            raise Flaw(
                f"The merge that makes {new_id} is `{(left, right)}`, which is not two earlier "
                "ids. Its token could not be decoded.",
                "a merge without its parts",
            )
        vocab[new_id] = vocab[left] + vocab[right]
        words = WORD.findall(vocab[new_id].decode(errors="ignore"))
        if len(vocab[new_id]) > size or any(word.casefold() not in source for word in words):
            raise Flaw(
                f"The token `{vocab[new_id][:80]!r}` is nowhere in the text that you were given.",
                "trained on other text",
            )


def excerpts(rng: Random) -> Iterator[Inputs]:
    """Other texts and budgets, so that a list of merges learned beforehand is no answer.

    The first merges of any English are alike, so the second text has no word with `r` or `in`,
    and other English that is mixed in shows by those. A budget too large to fill would show it
    too, but would fail an honest answer that trains until its budget is full.
    """
    lines = data.prose().splitlines()
    thinned = [re.sub(r"(?i) [\w'-]*(r|in)[\w'-]*", "", line) for line in lines]
    thinned = [line for line in thinned if not re.search("(?i)r|in", line)]
    for source, merges in [(lines, rng.randint(30, 59)), (thinned, 60)]:
        paragraphs = [line for line in source if len(line) > 200]
        yield "\n".join(rng.sample(paragraphs, 3)) + "\n", BASE_VOCAB + merges


@cache
def on_unseen_text(output: Answer) -> tuple[float, int]:
    """Tokens per character, and how many of the merges were used at all."""
    pattern, merges = output
    text = Path(__file__).with_name("unseen.txt").read_text(encoding="utf-8")
    chunks = [list(chunk.encode()) for chunk in split(text, pattern)]
    used = set()
    for new_id, pair in enumerate(merges, BASE_VOCAB):
        for i, tokens in enumerate(chunks):
            if pair[0] in tokens and pair[1] in tokens:
                chunks[i] = plain.merge(tokens, pair, new_id)
                if len(chunks[i]) < len(tokens):
                    used.add(new_id)
    return sum(map(len, chunks)) / len(text), len(used)


def merges_used(output: Answer, text: str, budget: int) -> str:
    return f"That text used {on_unseen_text(output)[1]} of your {counted(len(output[1]), 'merge')}."


def unseen_target(limit: float, training_text: Callable[[], str]) -> Target:
    return Target(
        limit=limit,
        label="tokens per character on the unseen text",
        inputs=lambda: (training_text(), challenge.BUDGET),
        measure=lambda output, text, budget: on_unseen_text(output)[0],
        remark=merges_used,
    )


BROKEN_RULES = [
    Mistake(
        "over the budget",
        "There is room for `budget - 256` merges, and the check tries several budgets.",
        lambda text, budget: trained(text, budget + BASE_VOCAB),
    ),
    Mistake(
        "a merge without its parts",
        "Merge `k` makes the id `256 + k`, so removing or moving a merge changes the ids of "
        "all that follow. It is easier to clean the text, and train again.",
        lambda text, budget: (None, trained(text, budget)[1][::-1]),
    ),
]

BUILD_TOKENIZER = Exercise(
    points=5,
    reference=trained_on_cleaned,
    judge=judge_tokenizer,
    may_call=challenge.TOKENIZERS,
    seconds=challenge.COMPILING_SECONDS,
    cases=excerpts,
    # Any two of a split, dropping repeated lines and dropping other scripts reach it.
    target=unseen_target(0.348, challenge.website),
    why="The algorithm was the same for everyone. What you chose was the text that it learned "
    "from and where it could merge, and that is how real tokenizers are made better too.",
    hints=[
        "Train with the default settings, and read the vocabulary. Which tokens will never help "
        "with an English story? Where did they come from?",
        "There are three kinds of waste: tokens that run across words, tokens from lines that "
        "are on every page, and tokens from other scripts. Cure at least two.",
        "Loop over `text.splitlines()`. Keep a line only if you have not met it before, and "
        "`len(line.encode())` is not much more than `len(line)`. Join the lines with line ends, "
        "and train with a pattern.",
    ],
    rules=[Rule("The tokenizer keeps the rules of the challenge.", judge_tokenizer)],
    mistakes=[
        Mistake(
            "default settings",
            "This is the tokenizer that anyone would get. Read its longest tokens, and see what "
            "the budget was spent on.",
            trained,
        ),
        Mistake(
            "trained on the text as it came",
            "The pattern helps, but not enough. Much of the budget goes on text that is unlike "
            "the unseen text.",
            lambda text, budget: trained(text, budget, "gpt2"),
            lambda text, budget: trained(text, budget, "gpt4"),
        ),
        Mistake(
            "one cure of three",
            "Your cleaning helps, but not enough. Read the vocabulary again, and try a pattern.",
            lambda text, budget: trained(without_repeats(text), budget),
            lambda text, budget: trained(without_other_scripts(text), budget),
        ),
        Mistake(
            "trained on other text",
            "Learn from the argument `text` alone. Leave out what you like, but bring in no words "
            "from elsewhere. If you join lines, put a line end between them.",
            lambda text, budget: trained(data.prose_held_out(), budget),
        ),
        *BROKEN_RULES,
    ],
)

# %% statement [markdown]
# ## A harder challenge: `archive_tokenizer`
#
# The magazine has lost its website, and has only its old issues, as an old system stored them.
# `archive()` returns that text. The rules, the budget and the unseen documents are as before.
#
# > Learning from `archive()` alone, reach
# > **<span data-threshold="archive_tokenizer">{{threshold archive_tokenizer}}</span> tokens per character** or fewer.
#
# Your last answer will not do, and no cell of the lesson has the cure. You will have to read the
# text, in more than one place. The unseen documents look like `data.prose_held_out()`: how does the
# archive differ? You may change the text's layout, case and punctuation, as well as leave parts out.
# Strings have methods that help, such as `replace`, `startswith`, `isupper`, `lower` and `capitalize`.
# `help(str.capitalize)` says what one does.
#
# The check tries the rules on two small archives, and then calls `archive_tokenizer(archive(), 1000)`.


# %% solution
def archive_tokenizer(text, budget):
    """The pattern and the merges of a tokenizer for new stories, learned from an archive."""
    ### BEGIN SOLUTION
    paragraphs = []
    for block in text.split("\n\n"):
        if not block.startswith("[scan "):
            paragraph = block.replace("\n", " ")
            paragraphs.append(paragraph.capitalize() if paragraph.isupper() else paragraph)
    tok = BPETokenizer(pattern="gpt4")
    tok.train("\n\n".join(paragraphs), budget - 256)
    return tok.pattern, tok.merges
    ### END SOLUTION


# %% checker
def trained_on_stories(text: str, budget: int) -> Answer:
    blocks = [block for block in text.split("\n\n") if not block.startswith("[scan ")]
    blocks = [block.replace("\n", " ") for block in blocks]
    blocks = [block.lower() if block.isupper() else block for block in blocks]
    return trained("\n\n".join(blocks), budget, "gpt4")


def small_archives(rng: Random) -> Iterator[Inputs]:
    for text, budget in excerpts(rng):
        yield challenge.archived(text.splitlines()), budget


ARCHIVE_TOKENIZER = Exercise(
    points=0,
    reference=trained_on_stories,
    judge=judge_tokenizer,
    may_call=challenge.TOKENIZERS,
    seconds=challenge.COMPILING_SECONDS,
    cases=small_archives,
    # It takes a split, and a cure for each of the three faults.
    target=unseen_target(0.337, challenge.archive),
    why="No count of lines would have shown these faults. You found them by reading, and made the "
    "training text look like the text that the tokenizer will meet.",
    hints=[
        "Print 40 lines from three different places, and put a paragraph of "
        "`data.prose_held_out()` beside them. Then read the tokens that the workbench never used.",
        "There are three faults. Some text is no story at all. Some words have lost the space "
        "before them. And some are spelled in other bytes than a new story would use.",
        'Split the text at `"\\n\\n"`. Drop the scanner\'s stamps, and put spaces for the line '
        "ends in the other blocks. Where `block.isupper()`, take `block.lower()`. Use a pattern.",
    ],
    rules=[Rule("The tokenizer keeps the rules of the challenge.", judge_tokenizer)],
    mistakes=[
        Mistake(
            "the archive not read",
            "Its faults are not those of the website. Read some of it, and then your vocabulary.",
            trained_on_cleaned,
            lambda text, budget: trained(text, budget, "gpt4"),
        ),
        Mistake(
            "merges spent on stamps",
            "Some of the text is no story. It never repeats exactly, but its parts do.",
            edit=(' if not block.startswith("[scan ")', ""),
        ),
        Mistake(
            "lines left short",
            "A word that starts a line has no space before it, so it is learned a second time.",
            edit=('block.replace("\\n", " ")', "block"),
        ),
        Mistake(
            "merges spent on capitals",
            "To BPE, `THE` and `the` have nothing in common. Read further into the archive.",
            edit=("block.lower() if block.isupper() else block", "block"),
        ),
        Mistake(
            "all capitals lost",
            "New stories do start their sentences with capitals. Change only what is all capitals.",
            edit=(" if block.isupper() else block", ""),
        ),
        Mistake(
            "trained on other text",
            "Learn from the argument `text` alone, and make no new words: where you join lines, "
            "put a space between them.",
            lambda text, budget: trained(data.prose_held_out(), budget),
        ),
        *BROKEN_RULES,
    ],
)

# %% [markdown]
# ## The workbench
#
# This part is not graded. First, read some of what you are training on. Here are samples from
# eight places.

# %%
# Try it
saved = website()  # or archive()
for start in range(0, len(saved), len(saved) // 8 + 1):
    print(f"----- from character {start:,} -----")
    print(saved[start : start + 300])

# %% [markdown]
# Now see what your tokenizer has learned. The held-out prose is of the same kind as the unseen
# documents, but harder: expect a score 0.03 to 0.05 above the check's. So use it to compare your
# ideas, and not against the target.
# Under the score are the tokens that it never used, longest first.

# %%
# Try it
from jbpe import plain
from jbpe.split import split
from jbpe.viz import show_tokens

pattern, merges = build_tokenizer(website(), 1000)  # or archive_tokenizer(archive(), 1000)
vocab = plain.vocab_from(merges)
practice = data.prose_held_out()
ids = plain.encode(split(practice, pattern), merges)
print(f"{len(ids) / len(practice):.3f} tokens per character on the held-out prose")

unused = [vocab[i] for i in vocab if i >= 256 and i not in ids]
show_tokens(sorted(unused, key=len, reverse=True)[:100])

# %% [markdown]
# Next: [lesson 13, {{title 13}}](../notebooks/13_wordpiece_and_unigram.ipynb).
