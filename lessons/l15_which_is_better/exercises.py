# %% [markdown]
# # Exercises 15: {{title 15}}
#
# These go with [lesson 15](../notebooks/15_which_is_better.ipynb). By the end you will have written
# a language model, and used it to choose a tokenizer.
#
# Run the set-up cell first. In each exercise, write your answer in place of
# `raise NotImplementedError` or `...`, run that cell, and then run the check below it. If you are
# stuck, run `hint("count_followers")`, with the exercise's name, in a new cell.

# %% setup
import math
import random

from jbpe import data, plain
from jbpe.course import exercises
from jbpe.course.lessons.l15_which_is_better import quick

check, hint = exercises("15_which_is_better")

# %% checker
import math
from collections.abc import Iterator
from random import Random
from typing import Any

from jbpe._support.student.values import same
from jbpe.course.exercise import Exercise, Flaw, Inputs, Mistake, Written
from jbpe.course.lessons import rules
from jbpe.course.lessons.l15_which_is_better import quick
from jbpe.course.lessons.l15_which_is_better.model import Row
from jbpe.course.lessons.long import LENGTH, MANY, MERGES, RUN, TEXT, mixed

# %% statement [markdown]
# ## `count_followers`
#
# Return all the rows of a bigram model: a dict from each token to its row. A row is a dict too, and
# says how often each token came next. A token that nothing ever follows has no row. Tokens may be
# strings or ids.
#
# | `tokens` | Result |
# |---|---|
# | `["a", "b", "a", "c", "a", "b"]` | `{"a": {"b": 2, "c": 1}, "b": {"a": 1}, "c": {"a": 1}}` |
# | `[7, 9]` | `{7: {9: 1}}` |
# | `[]` | `{}` |


# %% reference
def count_followers(tokens):
    """For each token, how often each token follows it."""
    ### BEGIN SOLUTION
    rows = {}
    for i in range(len(tokens) - 1):
        left, right = tokens[i], tokens[i + 1]
        if left not in rows:
            rows[left] = {}
        rows[left][right] = rows[left].get(right, 0) + 1
    return rows
    ### END SOLUTION


# %% checker
WORDS = ["the", "cat", "sat", "on", "mat", "The", "rat", "at", "café", "that", "hat", "🦉"]


def token_lists(rng: Random) -> Iterator[Inputs]:
    for length in range(3, 25):
        tokens = rng.sample(WORDS, 3) if length % 2 else rng.sample(range(300), 3)
        yield ([rng.choice(tokens) for _ in range(length)],)


COUNT_FOLLOWERS = Exercise(
    points=2,
    reference=count_followers,
    may_call=["jbpe.plain.count_pairs"],
    examples=[
        ([],),
        (["a"],),
        (list("aaa"),),
        (list("abacab"),),
        ([0, 300, 0, 300, 300, 0, 0],),
        (["The", " cat", "the", "cat", "The", "cat"],),
        ([7, 9],),
    ],
    cases=token_lists,
    long=[(list(TEXT),)],
    why="These are lesson 2's pair counts, filed under the left token. One look-up now gives "
    "everything that the model knows about what comes next.",
    hints=[
        "Visit each pair of neighbours, as in lesson 2. Which of the two picks the row?",
        "What must happen the first time that you meet a left token?",
        "If `left not in rows`, set `rows[left] = {}`. Then add one to `rows[left].get(right, 0)`.",
    ],
    rules=[
        rules.counting(
            lambda out, tokens: ({(a, b): out[a][b] for a in out for b in out[a]}, [(tokens, 1)])
        ),
        rules.never(
            "A token that nothing follows has no row. Yours has one for {}.",
            lambda out, _: [token for token in out if not out[token]],
        ),
    ],
    mistakes=[
        Mistake(
            "what came before",
            "The row of a token holds what comes after it, and yours holds what came before.",
            edit=("left, right =", "right, left ="),
        ),
        Mistake(
            "loop one too long",
            "Nothing follows the last token, so no pair starts there.",
            edit=("len(tokens) - 1", "len(tokens)"),
        ),
        Mistake(
            "loop one too short",
            "A pair at one end is missing.",
            edit=("len(tokens) - 1", "len(tokens) - 2", "1, len(tokens) - 1"),
        ),
        Mistake(
            "row started afresh",
            "Make an empty row only for a token that has none yet, or its counts are lost.",
            edit=("left not in rows", "True"),
        ),
        Mistake(
            "no row to count in",
            "A token that you meet for the first time needs an empty row, stored in the result.",
            edit=[("left not in rows", "False"), ("return rows", "return {}")],
        ),
        Mistake(
            "count never grows",
            "Add one to the count so far.",
            edit=("rows[left].get(right, 0) + 1", "1"),
        ),
        Mistake(
            "a row for the last token",
            "A token that nothing ever follows gets no row, not even an empty one.",
            edit=("return rows", "return {token: {} for token in tokens} | rows"),
        ),
    ],
)

# %% statement [markdown]
# ## Fix: `ticket_holder`
#
# Sampling from a row is a raffle. Each token gets as many tickets as its count. The tickets are
# numbered from 0, and dealt out in the row's order. Then one number is drawn at random.
#
# This function should say which token holds a given ticket. It always returns a token of the row,
# and text sampled with it looks fine. But the raffle is not fair. In the row `{"a": 2, "b": 1}`, who
# should hold tickets 0, 1 and 2? See who does, with calls such as `ticket_holder({"a": 2, "b": 1}, 0)`.
# Then fix the function where it stands.


# %% reference
### BEGIN SOLUTION
def ticket_holder(row, ticket):
    """The token that holds this ticket."""
    for token, count in row.items():
        ticket -= count
        if ticket < 0:
            return token


### END SOLUTION


# %% checker
def random_row(rng: Random) -> Row:
    return {word: rng.choice([1, 1, 2, 3, 7]) for word in rng.sample(WORDS[:7], rng.randint(1, 5))}


def tickets(rng: Random) -> Iterator[Inputs]:
    for row in (random_row(rng) for _ in range(25)):
        yield row, rng.randrange(sum(row.values()))


def misdealt(out: Any, row: Row, ticket: int) -> Iterator[Any]:
    held = [t for t in range(sum(row.values())) if ticket_holder(row, t) == out]
    if ticket not in held:
        yield ticket, out, held


LONG_ROW = {str(i): 1 + i % 3 for i in range(LENGTH)}

TICKET_HOLDER = Exercise(
    points=1,
    reference=ticket_holder,
    broken='''\
def ticket_holder(row, ticket):
    """The token that holds this ticket."""
    for token, count in row.items():
        ticket -= count
        if ticket <= 0:
            return token''',
    examples=[
        ({"a": 1}, 0),
        *(({"b": 1, "a": 1}, ticket) for ticket in range(2)),
        *(({"mat": 1, "cat": 3, "rat": 2}, ticket) for ticket in range(6)),
    ],
    cases=tickets,
    long=[(LONG_ROW, sum(LONG_ROW.values()) - 3)],
    why="A count of 2 covers the tickets 0 and 1, and not 2. The first token had one ticket too "
    "many and the last one too few, and no sample would have looked wrong.",
    hints=[
        'Try every ticket of `{"a": 1, "b": 1}`. Does each token win once?',
        "What is left of `ticket` when it is the first one that belongs to the next token?",
    ],
    rules=[
        rules.never(
            "Tickets are dealt from 0, as many to each token as its count. "
            "Yours gives ticket {} to {}, which holds {}.",
            misdealt,
        )
    ],
    mistakes=[
        Mistake(
            "a ticket too many for the first token",
            "Tickets start at 0, so a first token with a count of 1 does not hold ticket 1.",
            edit=("ticket < 0", "ticket <= 0"),
        ),
        Mistake(
            "earlier tickets forgotten",
            "A token's tickets start where those of the tokens before it end.",
            edit={"ticket -= count": "pass", "ticket < 0": "ticket < count"},
        ),
    ],
)

# %% statement [markdown]
# ## By hand: `after_hot`
#
# Here is the row of the token `hot`, and a fallback, for a vocabulary of four tokens.
#
# | | `tea` | `milk` | `cake` | `soup` |
# |---|---|---|---|---|
# | Count after `hot` | 7 | 2 | 1 | never seen |
# | Fallback probability | 0.2 | 0.4 | 0.2 | 0.2 |
#
# On paper, smooth the row with a discount of 0.75. Put the list of the four probabilities, in this
# order, in place of the `...`. Do not round them.

# %% reference
### BEGIN SOLUTION
after_hot = [0.67, 0.215, 0.07, 0.045]
### END SOLUTION

# %% checker
AFTER_HOT = Exercise(
    points=1,
    reference=after_hot,
    why="The three counts free 2.25, and all four tokens get a share of it. The results add up "
    "to 1, which is the first thing to check in any model.",
    hints=[
        "Work in counts, and divide only at the end. What does each token keep, and how much is "
        "freed in all?",
        "`soup` keeps nothing, and gets 0.2 of what was freed. Do your four numbers add up to 1?",
    ],
    mistakes=[
        Mistake(
            "not smoothed",
            "These are the plain shares of the row, which leave `soup` impossible.",
            [0.7, 0.2, 0.1, 0],
        ),
        Mistake(
            "shared out evenly",
            "The freed counts are shared as the fallback says, so `milk` gets the most.",
            [0.68125, 0.18125, 0.08125, 0.05625],
        ),
        Mistake(
            "only the unseen token gets a share",
            "Every token gets its share of the freed counts, on top of what it kept.",
            [0.625, 0.125, 0.025, 0.225],
            [0.625, 0.125, 0.025, 0.045],
        ),
        Mistake(
            "counts, not probabilities",
            "These add up to the row's total. One step is left.",
            [6.7, 2.15, 0.7, 0.45],
        ),
        Mistake(
            "rounded",
            "Nearly. Two of the numbers have a third decimal place: keep it.",
            *([0.67, milk, 0.07, soup] for milk in (0.21, 0.22) for soup in (0.04, 0.05)),
        ),
    ],
)

# %% statement [markdown]
# ## `smoothed`
#
# Now do that in code, for one token. Return the probability of `token` after smoothing `row` with a
# discount of 0.75. `fallback` is one number: the probability that the fallback gives to this token.
# An empty row knows nothing, and leaves it all to the fallback.
#
# | `row` | `token` | `fallback` | Result |
# |---|---|---|---|
# | `{"a": 3, "b": 1}` | `"a"` | `0.25` | `0.65625` |
# | `{"a": 3, "b": 1}` | `"z"` | `0.25` | `0.09375` |
# | `{}` | `"a"` | `0.1` | `0.1` |


# %% reference
def smoothed(row, token, fallback):
    """The probability of `token`, from the counts in `row` and a fallback probability."""
    ### BEGIN SOLUTION
    if len(row) == 0:
        return fallback
    kept = 0
    if token in row:
        kept = row[token] - 0.75
    freed = 0.75 * len(row)
    return (kept + freed * fallback) / sum(row.values())
    ### END SOLUTION


# %% checker
def rows_and_tokens(rng: Random) -> Iterator[Inputs]:
    return ((random_row(rng), rng.choice(WORDS[:7]), rng.randint(1, 99) / 100) for _ in range(25))


SMOOTHED = Exercise(
    points=3,
    reference=smoothed,
    examples=[
        ({}, "a", 0.5),
        ({}, "a", 0.1),
        ({"a": 1}, "a", 0.5),
        ({"a": 1}, "b", 0.5),
        ({"a": 3, "b": 1}, "a", 0.25),
        ({"a": 2, "b": 2, "c": 1}, "d", 0.1),
        ({0: 2, 300: 5}, 0, 0.001),
        ({0: 2, 300: 5}, 300, 1.0),
        ({"a": 3, "b": 1}, "z", 0.25),
    ],
    cases=rows_and_tokens,
    long=[(LONG_ROW, str(LENGTH - 1), 0.25)],
    why="What the row gives up is just what is handed out again, so the probabilities still add "
    "up to 1. A row of many small counts gives up the most, and that is the row to trust least.",
    hints=[
        "You need three amounts: what this token keeps, what the whole row frees, and the total.",
        "A token that is not in the row keeps 0, and never less. Which row has a total of 0?",
        "The row frees `0.75 * len(row)`. Add the token's share of that to what it keeps, and "
        "divide by `sum(row.values())`.",
    ],
    rules=[
        rules.equal(
            "Every token, seen or not, gets its share of all that the discount frees. "
            "By yours, it ends with {0} of the row's {2} counts, and it began with {3}.",
            lambda out, row, token, fallback: (
                out * sum(row.values()),
                smoothed(row, token, fallback) * sum(row.values()),
                sum(row.values()),
                row.get(token, 0),
            ),
        )
    ],
    mistakes=[
        Mistake(
            "empty row",
            "With no counts there is no total to divide by, and the fallback is all that we know.",
            edit=[("len(row) == 0", "False"), ("return fallback", "return 0")],
        ),
        Mistake(
            "discount taken from nothing",
            "A token that is not in the row has no count to give up. It keeps 0.",
            edit=("kept = 0", "kept = -0.75"),
        ),
        Mistake(
            "unseen token looked up",
            "The token may not be in the row. Its count is then 0.",
            edit=("token in row", "True"),
        ),
        Mistake(
            "nothing given up",
            "A token that was seen keeps 0.75 less than its count, or the sum comes to over 1.",
            edit=(" - 0.75", ""),
        ),
        Mistake(
            "wrong amount freed",
            "Each different token in the row gives up 0.75, once.",
            edit=("0.75 * len(row)", "0.75", "0.75 * sum(row.values())"),
        ),
        Mistake(
            "only unseen tokens get a share",
            "A token that was seen gets its share of the freed counts too.",
            edit=("kept + freed", "kept or freed"),
        ),
        Mistake(
            "only a part divided",
            "What is kept and what is shared are both counts. Divide their sum by the total.",
            edit=(
                "(kept + freed * fallback) / sum(row.values())",
                "kept / sum(row.values()) + freed * fallback",
                "kept + freed * fallback / sum(row.values())",
            ),
        ),
    ],
)

# %% statement [markdown]
# ## `bigram_probabilities`
#
# Put the model together, from your `count_followers` and `smoothed`. It learns from `training_ids`.
# Return a list with the probability that it gives to each token of `ids`.
#
# It has the lesson's three layers. The row of the token before falls back on the overall counts,
# and those fall back on an even share of `vocab_size` tokens. The first token of `ids` has no token
# before it, so it gets only the last two layers.
#
# | `training_ids` | `ids` | `vocab_size` | Result |
# |---|---|---|---|
# | `[0, 1]` | `[0, 1]` | `4` | `[0.3125, 0.484375]` |
# | `[0, 1]` | `[3, 0]` | `4` | `[0.1875, 0.3125]` |
# | `[0, 1]` | `[]` | `4` | `[]` |


# %% reference
def bigram_probabilities(training_ids, ids, vocab_size):
    """The probability of each of `ids`, under a bigram model counted on `training_ids`."""
    ### BEGIN SOLUTION
    rows = count_followers(training_ids)
    overall = {}
    for token in training_ids:
        overall[token] = overall.get(token, 0) + 1

    probabilities = []
    row = {}
    for token in ids:
        fallback = smoothed(overall, token, 1 / vocab_size)
        probabilities.append(smoothed(row, token, fallback))
        row = rows.get(token, {})
    return probabilities
    ### END SOLUTION


# %% checker
def two_id_lists(rng: Random) -> Iterator[Inputs]:
    for length in range(3, 20):
        size = rng.randint(3, 7)
        training = rng.choices(range(size - 1), k=length)
        yield training, rng.choices(range(size), k=rng.randint(2, 6)), size


BIGRAM_PROBABILITIES = Exercise(
    points=3,
    reference=bigram_probabilities,
    may_call=["jbpe.plain.count_pairs"],
    examples=[
        ([], [0, 1], 4),
        ([0, 1], [0], 2),
        ([0, 1], [0, 1], 4),
        ([0, 1], [1, 0], 2),
        ([0, 1, 0, 2], [3, 0, 0, 1], 5),
        ([0, 1, 1, 1, 0, 2], [1, 1, 0, 2, 1], 3),
        ([300, 301, 300, 300], [300, 300, 301, 7], 400),
        ([0, 1], [3, 0], 4),
        ([0, 1], [], 4),
    ],
    cases=two_id_lists,
    long=[(mixed([0, 0, 0, 1, 2]), mixed([0, 1, 2, 3])[::-1], 5)],
    why="The same rule, used twice: the row leans on the overall counts, and those lean on an "
    "even share. A trigram model uses it once more.",
    hints=[
        "Count once, before the loop: the rows, and how often each id occurs in `training_ids`.",
        "Each token takes two calls of `smoothed`. What is the fallback of each?",
        "The first call has the overall counts and `1 / vocab_size`. Its result is the fallback "
        "of the second, whose row is `rows.get(previous, {})`, or `{}` for the first token.",
    ],
    rules=[
        rules.one_each("probability", "token of `ids`", lambda _, ids, size: ids),
        rules.never(
            "After smoothing, every probability is above 0 and below 1. Yours has {}.",
            lambda out, *_: [p for p in out if not 0 < p < 1],
        ),
        rules.never(
            "The first token has none before it, so it gets just the last two layers. "
            "Those give it {}, and yours {}.",
            lambda out, training, ids, size: [
                (a, b)
                for a, b in zip(bigram_probabilities(training, ids[:1], size), out)
                if not same(a, b)
            ],
        ),
    ],
    mistakes=[
        Mistake(
            "wrapping round",
            "Nothing comes before the first token, but `ids[-1]` is the last one.",
            edit=("row = {}", "row = rows.get(ids[-1], {}) if ids else {}"),
        ),
        Mistake(
            "first token left out",
            "The first token must be paid for too. The overall counts give its probability.",
            edit=("return probabilities", "return probabilities[1:]"),
        ),
        Mistake(
            "a token with no row",
            "Training may never have seen anything follow the token before. Its row is then empty.",
            edit=("rows.get(token, {})", "rows[token] if len(probabilities) < len(ids) else {}"),
        ),
        Mistake(
            "overall counts skipped",
            "A row falls back on the overall counts. Only those fall back on an even share.",
            edit=[
                ("smoothed(overall, token, 1 / vocab_size)", "1 / vocab_size"),
                ("row, token, fallback))", "row or overall, token, 1 / vocab_size))"),
            ],
        ),
        Mistake(
            "overall counts not smoothed",
            "An id that training never saw must not get 0. Smooth the overall counts as well.",
            edit=(
                "smoothed(overall, token, 1 / vocab_size)",
                "overall.get(token, 0) / len(training_ids)",
            ),
        ),
        Mistake(
            "last training token not counted",
            "The overall counts are of every token in `training_ids`, and not of its pairs.",
            edit=("in training_ids", "in training_ids[:-1]"),
        ),
        Mistake(
            "counted on the wrong list",
            "The model may count only `training_ids`. It must not see `ids` in advance.",
            edit=[
                ("count_followers(training_ids)", "count_followers(ids)"),
                ("in training_ids", "in ids"),
            ],
        ),
        Mistake(
            "the token's own row",
            "A token is predicted from the row of the token before it.",
            edit=(
                "row, token, fallback))",
                "rows.get(token, {}) if probabilities else {}, token, fallback))",
            ),
        ),
    ],
)

# %% statement [markdown]
# ## `bits_per_byte`
#
# A model gave these `probabilities` to the tokens of `text`, one each. Return its bits per byte. No
# probability is 0, and the text is not empty, but it may be long and in any language.
#
# | `probabilities` | `text` | Result |
# |---|---|---|
# | `[0.25]` | `"abcd"` | `0.5` |
# | `[0.5, 0.125]` | `"né!"` | `1.0` |


# %% reference
def bits_per_byte(probabilities, text):
    """What `text` costs for each of its bytes, given the probability of each of its tokens."""
    ### BEGIN SOLUTION
    bits = 0
    for probability in probabilities:
        bits += -math.log2(probability)
    return bits / len(text.encode())
    ### END SOLUTION


# %% checker
def scored_texts(rng: Random) -> Iterator[Inputs]:
    for length in range(2, 14):
        text = " ".join(rng.choices(WORDS, k=length))
        yield [rng.randint(1, 100) / 100 for _ in range(length)], text


BITS_PER_BYTE = Exercise(
    points=2,
    reference=bits_per_byte,
    examples=[
        ([0.5], "a"),
        ([1.0], "a"),
        ([0.25], "abcd"),
        ([0.5, 0.5], "é"),
        ([0.1, 0.1, 0.3], " 🦉 a\n"),
        ([1e-20] * 20, "a very unlikely text"),
        ([0.5, 0.125], "né!"),
    ],
    cases=scored_texts,
    long=[(mixed([0.5, 0.1]), TEXT)],
    why="The bits are those of the whole text, and its bytes are the same for every tokenizer. "
    "Nothing in the result depends on where the cuts fell, except through the model.",
    hints=[
        "Turn each probability into bits, and add them up. What is that total shared among?",
        '`len("é")` is 1. How many bytes is it?',
    ],
    rules=[
        rules.equal(
            "The text's bytes cost as many bits as its tokens. By yours, {2} bytes cost {0}, not {1}.",
            lambda out, probabilities, text: (
                out * len(text.encode()),
                -sum(map(math.log2, probabilities)),
                len(text.encode()),
            ),
        )
    ],
    mistakes=[
        Mistake(
            "per token",
            "Each tokenizer makes its own number of tokens. Divide by what they all share.",
            edit=("text.encode()", "probabilities"),
        ),
        Mistake(
            "per character",
            "`len(text)` counts characters, and a character can be up to four bytes.",
            edit=("text.encode()", "text"),
        ),
        Mistake(
            "another logarithm",
            "Bits need `math.log2`. `math.log` gives nats.",
            edit=("log2", "log", "log10"),
        ),
        Mistake(
            "negative bits",
            "The logarithm of a probability is 0 or less, and a cost is 0 or more.",
            edit=("-math", "math"),
        ),
        Mistake(
            "multiplied first",
            "The product of many probabilities is too small for a float, and becomes 0. Take the "
            "bits of each, and add those.",
            edit=("in probabilities", "in [math.prod(probabilities)]"),
        ),
    ],
)

# %% statement [markdown]
# ## Break: `misleading_scores`
#
# Two models, each with its own tokenizer, have scored the same text. Each gives a list with the
# probability of each of its tokens. Here is a tempting way to choose between them.
#
# ```python
# def pick_model(first, second):
#     first_loss = sum([-math.log2(p) for p in first]) / len(first)
#     second_loss = sum([-math.log2(p) for p in second]) / len(second)
#     return "first" if first_loss < second_loss else "second"
# ```
#
# Make up two lists for which it picks the first, although the second has fewer bits per byte. Give
# them as `[first, second]`.

# %% reference
### BEGIN SOLUTION
misleading_scores = [[0.5, 0.5, 0.5], [0.25]]
### END SOLUTION

# %% checker
ROUNDING = 1e-9


def judge_misleading(lists: Any) -> None:
    is_two = isinstance(lists, tuple) and len(lists) == 2
    if not is_two or not all(isinstance(one, tuple) and one for one in lists):
        raise Flaw("Give two lists, neither of them empty, in the form `[[0.5], [0.5, 0.1]]`.")
    for p in lists[0] + lists[1]:
        if not isinstance(p, int | float) or not 0 < p <= 1:
            raise Flaw(f"`{p!r}` is not a number above 0 and at most 1.", "not probabilities")
    first, second = (sum(-math.log2(p) for p in one) for one in lists)
    means = first / len(lists[0]), second / len(lists[1])
    found = (
        f"Per token, in bits, the first costs {means[0]:.3g} and the second {means[1]:.3g}. "
        f"In all, they cost {first:.3g} and {second:.3g}."
    )
    if means[0] > means[1] + ROUNDING and first < second - ROUNDING:
        raise Flaw(found, "the wrong way round")
    if means[0] > means[1] - ROUNDING:
        raise Flaw(f"{found} So `pick_model` does not pick the first.")
    if first < second + ROUNDING:
        raise Flaw(f"{found} So the first is no worse.", "no wrong choice")


MISLEADING_SCORES = Exercise(
    points=1,
    reference=misleading_scores,
    judge=judge_misleading,
    why="Many cheap tokens can cost more than a few expensive ones. An average per token hides how "
    "many there were.",
    hints=[
        "Both lists are for the same text. Must they be equally long?",
        "Use 0.5, 0.25 and 0.125, whose bits you know. Give the first model more tokens.",
    ],
    mistakes=[
        Mistake("not probabilities", "Give the probabilities, not the bits.", [[1, 1, 1], [2]]),
        Mistake("the wrong way round", "Swap your two lists.", [[0.25], [0.5, 0.5, 0.5]]),
        Mistake(
            "no wrong choice",
            "The first must cost less for each token, and yet more for the whole text.",
            [[0.5], [0.25]],
            [[0.5, 0.5], [0.25]],
        ),
    ],
)

# %% statement [markdown]
# ## `best_size`
#
# Run the lesson's experiment with your own model. `training` and `held_out` are texts, and `sizes`
# is a list of vocabulary sizes, in any order. `merges` is long enough for the largest. Get ids with
# `quick.encode(text, some_merges)`.
#
# Return two things: the size whose bigram model has the fewest bits per byte on `held_out`, and that
# number of bits per byte, not rounded. No two sizes will tie.
#
# | `training` | `held_out` | `merges` | `sizes` | Result |
# |---|---|---|---|---|
# | `"ab"` | `"ab"` | `[(97, 98)]` | `[256, 257]` | `(257, 0.991…)` |
# | `"ba ba a"` | `"ab"` | `[(97, 98)]` | `[256, 257]` | `(256, 2.761…)` |


# %% reference
def best_size(training, held_out, merges, sizes):
    """The best of `sizes` for a bigram model, and its bits per byte on `held_out`."""
    ### BEGIN SOLUTION
    scores = {}
    for size in sizes:
        training_ids = quick.encode(training, merges[: size - 256])
        ids = quick.encode(held_out, merges[: size - 256])
        scores[size] = bits_per_byte(bigram_probabilities(training_ids, ids, size), held_out)
    best = min(scores, key=scores.get)
    return best, scores[best]
    ### END SOLUTION


# %% checker
def experiments(rng: Random) -> Iterator[Inputs]:
    """The tokenizer has a text of its own, so that its later merges often do harm."""
    for length in range(4, 20, 2):
        training, held_out, other = (" ".join(rng.choices(WORDS, k=length)) for _ in range(3))
        merges = quick.train(f"{other} {other}", 12)
        yield training, held_out, merges, rng.sample(range(256, 257 + len(merges)), 3)


BEST_SIZE = Exercise(
    points=3,
    reference=best_size,
    parts=["the size", "its bits per byte"],
    may_call=[f"{quick.__name__}.encode", "jbpe.plain"],
    examples=[
        ("ab", "a", [], [256]),
        ("ab", "é", [(97, 98)], [256]),
        ("ab", "ab", [(97, 98)], [256, 257]),
        ("ab", "ab", [(97, 98)], [257, 256]),
        ("ab", "ab", [(120, 121), (97, 98)], [256, 257, 258]),
        ("baba", "ab", [(120, 121), (97, 98)], [256, 258]),
        ("ba ba a", "ab", [(97, 98)], [256, 257]),
        ("ba ba a", "ab", [(97, 98)], [257, 256]),
        ("ab ab c", "ababc", [(97, 98), (256, 99)], [256, 257, 258]),
        ("aaaaaaaa", "z", [(97, 98), (98, 99)], [257, 258]),
    ],
    cases=experiments,
    long=[(TEXT, RUN, MERGES[:MANY], [256, 256 + MANY])],
    why="Each size gets its own ids and its own model, and all are scored on the same bytes. You "
    "can now judge any tokenizer by a model, and not just by its length.",
    hints=[
        "A vocabulary of 300 has how many merges? Which ones?",
        "For each size: encode both texts with its merges, get the probabilities of the held-out "
        "ids, and turn them into bits per byte. Keep the scores in a dict.",
        "The merges are `merges[: size - 256]`, and the best size is "
        "`min(scores, key=scores.get)`.",
    ],
    rules=[
        rules.never(
            "The size is one of `sizes`. Yours is {}.",
            lambda out, *given: {out[0]} - set(given[-1]),
        ),
        rules.equal(
            "The number is that size's own score on `held_out`. Size {2} scores {1}, and not {0}.",
            lambda out, *given: (out[1], best_size(*given[:-1], [int(out[0])])[1], out[0]),
        ),
        rules.equal(
            "No size has fewer bits per byte. Size {1} has fewer than {0}.",
            lambda out, *given: (out[0], best_size(*given)[0]),
        ),
    ],
    mistakes=[
        Mistake(
            "too many merges",
            "The 256 bytes are part of the vocabulary, so a size of 300 has only 44 merges.",
            edit={
                "training, merges[: size - 256]": "training, merges[:size]",
                "held_out, merges[: size - 256]": "held_out, merges[:size]",
            },
        ),
        Mistake(
            "one vocabulary size for all",
            "Each model shares its last fallback among its own number of tokens.",
            edit=("ids, size)", "ids, 256 + len(merges))", "ids, 256)"),
        ),
        Mistake(
            "scored on the training text",
            "Count on `training`, and score on `held_out`, which the model has not seen.",
            edit=[
                ("encode(training", "encode(held_out"),
                {"encode(held_out": "encode(training", "size), held_out": "size), training"},
            ],
        ),
        Mistake(
            "the wrong text's bytes",
            "The bits are those of `held_out`, so the bytes must be too.",
            edit=("size), held_out", "size), training"),
        ),
        Mistake("the highest score", "Bits are a cost: lower is better.", edit=("min(", "max(")),
        Mistake(
            "sizes compared, not scores",
            "`min` of a dict compares its keys, unless you give it `key=`.",
            edit=(", key=scores.get", ""),
        ),
        Mistake(
            "results swapped",
            "Return the size first and its score second.",
            edit=("best, scores[best]", "scores[best], best"),
        ),
    ],
)

# %% statement [markdown]
# ## `untrained_tokens`
#
# A model was trained on `ids`. Find the tokens that `merges` makes, but that are not in `ids`. Leave
# the 256 bytes out of it. Return two lists of ids, each from smallest to largest:
#
# - the **intermediate tokens**: those that are merged, in one step or several, into a token that *is* in
#   `ids`;
# - the **others**: all the rest.
#
# In the table, `merges` is `[(97, 98), (256, 99), (100, 257)]`, which makes `ab`, `abc` and `dabc`.
#
# | `ids` | Result |
# |---|---|
# | `[258, 97]` | `([256, 257], [])` |
# | `[257]` | `([256], [258])` |
# | `[256, 100]` | `([], [257, 258])` |


# %% reference
def untrained_tokens(ids, merges):
    """The merged tokens that are not in `ids`: the intermediate tokens, and the others."""
    ### BEGIN SOLUTION
    seen = set(ids)
    needed = set(ids)
    for k in reversed(range(len(merges))):
        if 256 + k in needed:
            needed.add(merges[k][0])
            needed.add(merges[k][1])

    intermediate, others = [], []
    for token in range(256, 256 + len(merges)):
        if token not in needed:
            others.append(token)
        elif token not in seen:
            intermediate.append(token)
    return intermediate, others
    ### END SOLUTION


# %% checker
CHAIN = [(97, 98), (256, 99), (100, 257), (258, 258)]


def ids_and_merges(rng: Random) -> Iterator[Inputs]:
    for count in [*range(2, 10)] * 2:
        merges: list[tuple[int, int]] = []
        while len(merges) < count:
            parts = [97, 98, *range(256, 256 + len(merges))]
            if (pair := (rng.choice(parts), rng.choice(parts))) not in merges:
                merges.append(pair)
        yield rng.choices([97, *range(256, 256 + count)], k=rng.randint(1, 4)), merges


LONG_CHAIN = [(97, 98), *((i, 98) for i in range(256, 255 + LENGTH))]

UNTRAINED_TOKENS = Exercise(
    points=3,
    reference=untrained_tokens,
    parts=["the intermediate tokens", "the others"],
    may_call=["jbpe.plain"],
    examples=[
        ([], []),
        ([97], []),
        ([], CHAIN[:1]),
        ([256], CHAIN[:1]),
        ([97, 98], CHAIN[:2]),
        ([257, 256, 257], CHAIN[:3]),
        ([259], CHAIN),
        ([256, 259], CHAIN),
        ([258], [(97, 98), (98, 99), (256, 99)]),
        ([258], [(97, 98), (99, 100), (257, 256)]),
        *(([part, 258], [(97, 98), (99, 100), (256, 257)]) for part in (256, 257)),
        ([265], [*((97, 97 + k) for k in range(9)), (264, 257)]),
        ([256, *range(258, 264)], [(97, 97 + k) for k in range(9)]),  # A set has 264 before 257.
        *((ids, CHAIN[:3]) for ids in ([258, 97], [257], [256, 100])),
    ],
    cases=ids_and_merges,
    long=[([254 + LENGTH], LONG_CHAIN)],
    why="A merge uses only older tokens, so one pass from the last merge to the first finds "
    "every part. To encode this text takes every intermediate token, and none of the others.",
    hints=[
        "First find every token that is needed: those in `ids`, their two parts, the parts of "
        "those, and so on. `merges[k]` holds the parts of the id `256 + k`.",
        "A token's parts have smaller ids than it has. In which order should you visit the merges?",
        "Start with `needed = set(ids)`. From the last merge to the first: if its id is in "
        "`needed`, add both its parts. Then sort the ids that are not in `ids` into two lists.",
    ],
    rules=[
        rules.exactly(
            "Together, the lists have each token that `merges` makes and `ids` lacks.",
            lambda out, ids, merges: (
                out[0] + out[1],
                set(range(256, 256 + len(merges))) - set(ids),
            ),
        ),
        rules.exactly(
            "The first list has those that lead, in any number of merges, to a token in `ids`.",
            lambda out, *given: (out[0], untrained_tokens(*given)[0]),
        ),
    ],
    mistakes=[
        Mistake(
            "parts of parts missed",
            "The parts of an intermediate token are needed too, however deep they lie.",
            edit=("reversed(range(len(merges)))", "range(len(merges))"),
        ),
        Mistake(
            "parts of the others",
            "Being part of some merge is not enough. It must lead to a token that is in `ids`.",
            edit=("if 256 + k in needed", "if True"),
        ),
        Mistake(
            "one part only",
            "A merge has a left part and a right part, and needs both.",
            edit=[("needed.add(merges[k][1])", "pass"), ("needed.add(merges[k][0])", "pass")],
        ),
        Mistake(
            "bytes included",
            "Report only tokens that a merge made: the ids from 256 on.",
            edit=("range(256, ", "range("),
        ),
        Mistake(
            "last merge left out",
            "The last merge makes a token too.",
            edit=("256 + len(merges)", "255 + len(merges)"),
        ),
        Mistake(
            "results swapped",
            "Return the intermediate tokens first and the others second.",
            edit=("return intermediate, others", "return others, intermediate"),
        ),
        Mistake(
            "not in order",
            "Each list goes from the smallest id to the largest.",
            edit=(
                "return intermediate, others",
                "return intermediate[::-1], others[::-1]",
                "return intermediate, list(set(others))",
            ),
        ),
    ],
)

# %% statement [markdown]
# ## Explain: `reply_to_the_advert`

# %% solution
### BEGIN SOLUTION
reply_to_the_advert = r"""
A text costs its number of tokens times the cost of each, and each side gives only one of the two.
A huge vocabulary gives fewer tokens, but rarer ones, which the model has seen seldom or never, so
the total may go up. And a low loss per token may only mean small tokens, of which there are more.

I would train the same model on the same text with each tokenizer, and compare bits per byte on the
same held-out text. I would use my own model and text, since the winner depends on both.
"""
### END SOLUTION

# %% checker
REPLY_TO_THE_ADVERT = Written(
    question='An advert says: "Our tokenizer has ten times the vocabulary, and cuts your text '
    'into 20% fewer tokens. So your model will predict better." A rival answers: "With ours, '
    'the loss per token is lower." Say why neither claim settles the matter, and describe an '
    "experiment that would.",
    rubric=[
        "Fewer tokens are also rarer tokens. The model has fewer examples of each, and none of "
        "some, so each may cost so much more that the whole text costs more.",
        "Loss per token depends on how much text a token holds. Small tokens are cheap one by "
        "one, but there are more of them to pay for.",
        "Train the same kind of model on the same text with each tokenizer, and compare bits "
        "per byte (or total bits) on the same held-out text.",
        "The result holds for that model and that text. With another context or more text, the "
        "other tokenizer may win.",
    ],
    hints=[
        "The cost of a text is a number of tokens times a cost per token. Which of the two "
        "does each claim leave out?",
        "In your experiment, what must be the same for both tokenizers?",
    ],
)

# %% [markdown]
# ## Watch your own code run
#
# This part is not graded. Your model chooses a vocabulary for the prose, and then writes with it,
# by a raffle on its rows. Does it agree with the lesson? Try `data.lab_corpus()` and
# `data.lab_held_out()` too, or a text of your own.

# %%
# Try it
training, held_out = data.prose(), data.prose_held_out()
merges = quick.train(training, 5000)
sizes = [*range(256, 256 + len(merges), 500), 256 + len(merges)]
size, score = best_size(training, held_out, merges, sizes)
print(f"The best of {sizes} is {size}, with {score:.3f} bits per byte.")

ids = quick.encode(training, merges[: size - 256])
intermediate, others = untrained_tokens(ids, merges[: size - 256])
print(f"It has {len(intermediate)} intermediate tokens and {len(others)} others.\n")

rows = count_followers(ids)
written = [ids[0]]
while len(written) < 80 and written[-1] in rows:
    row = rows[written[-1]]
    written.append(ticket_holder(row, random.randrange(sum(row.values()))))
print(plain.decode(written, plain.vocab_from(merges)))

# %% [markdown]
# Next: [lesson 16, {{title 16}}](../notebooks/16_a_model_that_reads_tokens.ipynb).
