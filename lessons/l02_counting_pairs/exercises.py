# %% [markdown]
# # Exercises 2: {{title 2}}
#
# These go with [lesson 2](../notebooks/02_counting_pairs.ipynb). By the end you will have written
# a BPE trainer from four small functions.
#
# Run the set-up cell first. In each exercise, write your answer in place of
# `raise NotImplementedError`, run that cell, and then run the check below it. If you are stuck,
# run `hint("count_pairs")`, with the exercise's name, in a new cell.

# %% setup
from jbpe import data
from jbpe.course import exercises

check, hint = exercises("02_counting_pairs")

# %% checker
import re
from collections.abc import Iterator
from itertools import pairwise
from random import Random
from typing import Any

from jbpe.course.exercise import Exercise, Flaw, Inputs, Mistake, Rule, Written
from jbpe.course.lessons import rules
from jbpe.course.lessons.greedy import NO_EARLY_STOP, require_true_run
from jbpe.course.lessons.long import LENGTH, MANY, RUN, TEXT

# %% statement [markdown]
# ## `count_pairs`
#
# Return a dict that says how often each pair of neighbouring tokens occurs. Each key is a tuple
# of two tokens. A list with fewer than two tokens has no pairs.
#
# | `tokens` | Result |
# |---|---|
# | `["b", "a", "n", "a", "n", "a"]` | `{("b", "a"): 1, ("a", "n"): 2, ("n", "a"): 2}` |
# | `["a", "a", "a"]` | `{("a", "a"): 2}` |
# | `["a"]` | `{}` |


# %% reference
def count_pairs(tokens):
    """How often each pair of neighbours occurs in the list `tokens`."""
    ### BEGIN SOLUTION
    counts = {}
    for i in range(len(tokens) - 1):
        pair = (tokens[i], tokens[i + 1])
        counts[pair] = counts.get(pair, 0) + 1
    return counts
    ### END SOLUTION


# %% checker
Tokens = list[str]


def random_tokens(rng: Random, length: int) -> Tokens:
    """Few different tokens, so that pairs repeat, tie and overlap."""
    alphabet = rng.sample(["a", "b", "n", "k", " ", "an", "ka"], rng.randint(2, 4))
    return rng.choices(alphabet, k=length)


def token_lists(rng: Random) -> Iterator[Inputs]:
    return ((random_tokens(rng, length),) for length in range(3, 30))


COUNT_PAIRS = Exercise(
    points=2,
    reference=count_pairs,
    examples=[
        ([],),
        (["a"],),
        (["a", "b"],),
        (list("aaa"),),
        (list("banana"),),
        (["A", " ", "an", "na", " ", "A", "a", "\n", "a", "nna"],),
        (list("a|,_-#b"),),
    ],
    cases=token_lists,
    long=[(list(TEXT),)],
    why="A list of n tokens has n - 1 neighbouring pairs, and a window that slides one step at a "
    "time visits each of them once.",
    hints=[
        "Which two tokens make the pair that starts at position `i`?",
        "A list of 6 tokens has 5 pairs. What is the last `i` at which a pair can start?",
        "Loop over `range(len(tokens) - 1)`, make the tuple, and add one to `counts.get(pair, 0)`.",
    ],
    rules=[rules.counting(lambda out, tokens: (out, [(tokens, 1)]))],
    mistakes=[
        Mistake(
            "loop one too long",
            "The last token has no right neighbour, so no pair starts there.",
            edit=("len(tokens) - 1", "len(tokens)"),
        ),
        Mistake(
            "loop one too short",
            "A pair at one end is missing. `range(n)` already stops before `n`.",
            edit=("len(tokens) - 1", "len(tokens) - 2", "1, len(tokens) - 1"),
        ),
        Mistake(
            "stepping by two",
            "Pairs overlap: the right token of one is the left token of the next.",
            edit=("len(tokens) - 1", "0, len(tokens) - 1, 2"),
        ),
        Mistake(
            "wrapping round",
            "`tokens[-1]` is the last token, and it is no neighbour of the first.",
            edit=("range(", "range(-1, "),
        ),
        Mistake(
            "strings for keys",
            "Joined, `a` + `bc` and `ab` + `c` look the same. Keep the two tokens in a tuple.",
            edit=("tokens[i], ", "tokens[i] + "),
        ),
        Mistake(
            "pairs counted by their spelling",
            "`('ab', 'c')` and `('a', 'bc')` spell the same, but each has a count of its own.",
            lambda t: {p: [*map("".join, pairwise(t))].count("".join(p)) for p in pairwise(t)},
        ),
        Mistake(
            "no count to start from",
            "A new pair is not in the dict yet. `counts.get(pair, 0)` gives 0 for it.",
            edit=("counts.get(pair, 0)", "counts[pair]"),
        ),
        Mistake(
            "a list for a key, or get without its 0",
            "The pair must be a tuple, in parentheses. Its count is `counts.get(pair, 0)`.",
            edit=[("(tokens[i], tokens[i + 1])", "tokens[i : i + 2]"), ("(pair, 0)", "(pair)")],
        ),
        Mistake(
            "count never grows",
            "Add one to the count so far, which is `counts.get(pair, 0)`.",
            edit=("counts.get(pair, 0) + 1", "1"),
        ),
    ],
)

# %% statement [markdown]
# ## `most_common_pair`
#
# Given a dict of pair counts, say which pair BPE would merge next. On a tie, any of the tied pairs
# will do. With no pairs, where `max` would raise an error, return `None`, Python's value for "nothing".
#
# | `counts` | Result |
# |---|---|
# | `{("a", "b"): 3, ("b", "c"): 1}` | `("a", "b")` |
# | `{}` | `None` |


# %% reference
def most_common_pair(counts):
    """The pair with the highest count, or None if there are no pairs."""
    ### BEGIN SOLUTION
    if len(counts) == 0:
        return None
    return max(counts, key=counts.get)
    ### END SOLUTION


# %% checker
def judge_most_common(pair: Any, counts: dict[tuple[str, str], int]) -> None:
    if not counts and pair is not None:
        raise Flaw("There are no pairs, so the result should be `None`.")
    if counts and counts.get(pair) != max(counts.values()):
        raise Flaw(f"The result should be a pair whose count is {max(counts.values())}.")


MOST_COMMON_PAIR = Exercise(
    points=1,
    reference=most_common_pair,
    judge=judge_most_common,
    examples=[
        ({},),
        ({("a", "b"): 1},),
        ({("a", "b"): 2, ("b", "a"): 1},),
        ({("a", "b"): 1, ("b", "a"): 2},),
        ({("a", "b"): 9, ("b", "b"): 10, ("c", "a"): 1},),
        ({("a", "b"): 3, ("b", "c"): 1},),
    ],
    cases=lambda rng: ((count_pairs(*inputs),) for inputs in token_lists(rng)),
    long=[({(str(i), "a"): i for i in range(1, LENGTH + 1)},)],
    why="`max` walks over the keys, and `key=` tells it to compare their counts.",
    hints=[
        "What does `max(counts)` compare: the keys or the counts?",
        "What does `max` do with an empty dict? Try it, and deal with that case first.",
        "Return `None` if `len(counts) == 0`, and otherwise give `max` `key=counts.get`.",
    ],
    rules=[rules.MOST_COMMON],
    mistakes=[
        Mistake(
            "keys compared, not counts",
            "You get the pair that comes last in the alphabet, as `max` gives it without `key=`. "
            "It is the counts that must be compared.",
            edit=[(", key=counts.get", ""), {", key=counts.get": "", "len(counts) == 0": "False"}],
        ),
        Mistake(
            "the count, not the pair",
            "Return the key that has the highest count.",
            lambda counts: max(counts.values(), default=None),
            lambda counts: max(counts.values()),
        ),
        Mistake(
            "crash when there are no pairs",
            "`max` of nothing is an error, so an empty dict must give `None` before it gets that "
            "far.",
            edit=("len(counts) == 0", "False"),
        ),
    ],
)

# %% statement [markdown]
# ## `merge`
#
# Return a **new** list in which each occurrence of `pair` has become one token. Work from left to
# right, and use no token twice. Leave the list that you were given as it is.
#
# The lesson's `merge` must also work on numbers, so it is told the new token. Yours gets only
# strings, and needs no third argument: the new token is the pair's two strings, joined.
#
# | `tokens` | `pair` | Result |
# |---|---|---|
# | `["b", "a", "n", "a", "n", "a"]` | `("a", "n")` | `["b", "an", "an", "a"]` |
# | `["a", "a", "a"]` | `("a", "a")` | `["aa", "a"]` |
# | `["ab", "c"]` | `("a", "bc")` | `["ab", "c"]` |


# %% reference
def merge(tokens, pair):
    """A new list, with each occurrence of `pair` joined into one token."""
    ### BEGIN SOLUTION
    merged = []
    i = 0
    while i < len(tokens):
        if i + 1 < len(tokens) and (tokens[i], tokens[i + 1]) == pair:
            merged.append(tokens[i] + tokens[i + 1])
            i += 2
        else:
            merged.append(tokens[i])
            i += 1
    return merged
    ### END SOLUTION


# %% checker
def merge_cases(rng: Random) -> Iterator[Inputs]:
    for (tokens,) in token_lists(rng):
        yield tokens, rng.choice(list(pairwise(tokens)))


MERGE = Exercise(
    points=3,
    reference=merge,
    examples=[
        ([], ("a", "b")),
        (["a"], ("a", "b")),
        (["a", "b"], ("a", "b")),
        (list("aaa"), ("a", "a")),
        (list("aaaaa"), ("a", "a")),
        (list("banana"), ("a", "n")),
        (["ab", "c", "a", "bc"], ("a", "bc")),
        (list("A aA A  AA"), ("A", " ")),
        (["a", "An", "An", "An", "an"], ("An", "An")),
        ([" ", "an", "an", " ", "na", " ", "an", "b"], (" ", "an")),
        (["ab", "c"], ("a", "bc")),
        (["ka", "n", "a", "nk"], ("a", "n")),
        (["a", "bc", "_", "an", "b"], ("an", "bc")),
    ],
    cases=merge_cases,
    long=[(list(RUN), ("a", "a"))],
    why="Stepping over both tokens of a merge means that no token is used twice, so `a a a` "
    "becomes `aa a`. Lesson 7 is about doing this without a loop.",
    hints=[
        "A `for` loop always moves one step. Which kind of loop lets you choose one step or two?",
        "At position `i`, what must be true before you may look at `tokens[i + 1]`?",
        "While `i < len(tokens)`: if a next token exists and the two equal `pair`, append them "
        "joined and add 2 to `i`. Otherwise append `tokens[i]` and add 1.",
    ],
    rules=[
        rules.spelling(lambda out, tokens, _: (out, tokens)),
        *rules.merging(lambda out, tokens, pair: [(out, tokens, {pair: "".join(pair)})]),
    ],
    mistakes=[
        Mistake(
            "last token dropped",
            "No pair starts at the last token, but it still belongs in the result.",
            edit=("while i <", "while i + 1 <"),
        ),
        Mistake(
            "last token added twice",
            "If the last two tokens merged, the last one is already in the result.",
            edit={"while i <": "while i + 1 <", "return merged": "return merged + tokens[-1:]"},
        ),
        Mistake(
            "looking past the end",
            "The last token has no right neighbour, so at that position nothing may read one.",
            edit=("i + 1 < len(tokens) and ", "", "tokens[i] == pair[0] and "),
        ),
        Mistake(
            "a token used twice",
            "The right token of a merge is used up, but it comes again in your result.",
            edit=("i += 2", "i += 1", "i += 1 if tuple(tokens[i + 1 : i + 3]) == pair else 2"),
        ),
        Mistake(
            "input mutated",
            "Build a new list, so that the caller still has the old one.",
            edit=("return merged", "tokens[:] = merged; return tokens"),
        ),
        Mistake(
            "the pair, not one token",
            "The new token is one string: `pair[0] + pair[1]`.",
            edit=("tokens[i] + tokens[i + 1]", "pair"),
        ),
        Mistake(
            "nothing merged",
            "Every token comes back as it was. Is your test ever true (a list never equals a "
            "tuple), and do you return the list that you built?",
            edit=("(tokens[i], tokens[i + 1])", "list(tokens[i : i + 2])"),
        ),
        Mistake(
            "spelling compared, not tokens",
            "`('ab', 'c')` and `('a', 'bc')` spell the same, but are different pairs.",
            edit=(
                "(tokens[i], tokens[i + 1]) == pair",
                '"".join(tokens[i : i + 2]) == "".join(pair)',
            ),
        ),
        Mistake(
            "borders between tokens lost",
            "A token may have several characters, and it stays whole. Joined into one string, the "
            "tokens no longer show where each of them ends.",
            lambda tokens, pair: re.findall(re.escape("".join(pair)) + "|.", "".join(tokens)),
            lambda t, p: "|".join(t).replace("|".join(p), "".join(p)).split("|") if t else [],
            edit=("merged = []", 'merged, tokens = [], list("".join(tokens))'),
        ),
    ],
)

# %% statement [markdown]
# ## `merge_repeatedly`
#
# Put your three functions together. Merge the most common pair, up to `n_merges` times. On a tie, any of
# the tied pairs will do. Stop early
# if no pair occurs at least twice. (`pair is None` tests for `None`.) Your
# `merge` takes two arguments, where the lesson's took three.
#
# Return two things: the final tokens, and the list of the pairs
# that you merged, in order. (`return tokens, merges` returns both, as a tuple.)
#
# | `tokens` | `n_merges` | One right result |
# |---|---|---|
# | `list("banana")` | `1` | `(["b", "an", "an", "a"], [("a", "n")])` |
# | `list("hoho")` | `10` | `(["ho", "ho"], [("h", "o")])` |
# | `["q"]` | `10` | `(["q"], [])` |


# %% reference
def merge_repeatedly(tokens, n_merges):
    """The tokens after up to `n_merges` merges, and the pairs that were merged."""
    ### BEGIN SOLUTION
    merges = []
    for _ in range(n_merges):
        counts = count_pairs(tokens)
        pair = most_common_pair(counts)
        if pair is None or counts[pair] < 2:
            break
        tokens = merge(tokens, pair)
        merges.append(pair)
    return tokens, merges
    ### END SOLUTION


# %% checker
def judge_repeated(output: Any, tokens: Tokens, n_merges: int) -> None:
    merged, merges = output
    if merged != tuple(require_true_run(merges, n_merges, tokens, count_pairs, merge)):
        raise Flaw("The merges are right, but the tokens are not what those merges give.")


MERGE_REPEATEDLY = Exercise(
    points=3,
    reference=merge_repeatedly,
    judge=judge_repeated,
    examples=[
        ([], 1),
        (["a"], 2),
        (list("hoho"), 0),
        (list("hoho"), 3),
        (list("banana"), 1),
        (list("aaa"), 2),
        (list("baaaaa"), 1),
        (list("To To To A A "), 2),
        (list("to be or not to be, " * 2), 30),
        (list("hoho"), 10),
        (["q"], 10),
        (["ab", "a", "b", "a", "b"], 1),
    ],
    cases=lambda rng: ((random_tokens(rng, n), rng.randint(1, 8)) for n in range(4, 60, 2)),
    long=[(list(TEXT), MANY)],
    why="Each merge makes new pairs and uses up old ones, so the counts are taken again every "
    "time. That loop is all there is to training a BPE tokenizer.",
    hints=[
        "Your three functions do one step between them. In which order do you call them?",
        "What are the two reasons to `break`? Think of `['a']`, and then of `['a', 'b']`.",
        "In the loop: count, pick, `break` if the pair is `None` or its count is below 2, then "
        "`tokens = merge(tokens, pair)` and remember the pair.",
    ],
    rules=[
        rules.spelling(lambda out, tokens, _: (out[0], tokens)),
        Rule(rules.TRUE_RUN, judge_repeated),
    ],
    mistakes=[
        Mistake(*NO_EARLY_STOP, edit=(" or counts[pair] < 2", "")),
        Mistake(
            "the same pair every time",
            "Count again before each merge, on the tokens that the last merge made.",
            edit=("= count_pairs(tokens)", "= counts if merges else count_pairs(tokens)"),
        ),
        Mistake(
            "counted only once",
            "A merge makes new pairs and uses up old ones, so the first counts go out of date.",
            edit={
                "= count_pairs(tokens)": "= counts if merges else count_pairs(tokens)",
                "merges.append(pair)": "merges.append(pair); del counts[pair]",
            },
        ),
        Mistake(
            "one merge too many",
            "There may be `n_merges` merges at most, and so none at all if that is 0.",
            edit=("range(n_merges)", "range(n_merges + 1)"),
        ),
        Mistake(
            "the tokens never change",
            "The tokens that you return are those that came in. `merge` leaves its list as it "
            "was, and returns a new one.",
            edit=("tokens = merge(", "merge("),
        ),
        Mistake(
            "crash when pairs run out",
            "With fewer than two tokens the pair is `None`, which has no count to look up.",
            edit=("pair is None or ", ""),
        ),
        Mistake(
            "results swapped",
            "Return the tokens first and the merges second.",
            edit=("return tokens, merges", "return merges, tokens"),
        ),
    ],
)

# %% practice [markdown]
# ## Practice
#
# These four are of other kinds. What is marked *practice* earns no points, and you may leave it blank.

# %% statement [markdown]
# ## By hand: `laugh_tokens`
#
# On paper, make three merges on the characters of `hahaha-haha-ha-ha`. A `-` is a token like any
# other, and a tie goes to the pair that comes first in the text. Then put the list of tokens that
# you end with in place of the `...`, in the form `["ab", "c", "-"]`.

# %% solution
### BEGIN SOLUTION
laugh_tokens = ["haha", "ha-", "haha", "-", "ha-", "ha"]
### END SOLUTION

# %% checker
LAUGH = list("hahaha-haha-ha-ha")

LAUGH_TOKENS = Exercise(
    points=0,
    reference=merge_repeatedly(LAUGH, 3)[0],
    why="The merges are `h a`, `ha ha` and `ha -`. The last two each won a tie, and neither "
    "pair existed at the start.",
    hints=[
        "Write out the whole list after each merge, and count its pairs again.",
        "After the first merge, three pairs occur 3 times each. Which does the window meet first?",
        "After the second, the tokens are `haha ha - haha - ha - ha`.",
    ],
    mistakes=[
        Mistake(
            "too few merges",
            "This is right as far as it goes. Count again: a pair still occurs more than once.",
            *(merge_repeatedly(LAUGH, n)[0] for n in (1, 2)),
        ),
        Mistake(
            "tie given to a later pair",
            "Of the pairs with the top count, take the one that the window meets first.",
            ["haha", "ha", "-", "haha", "-ha", "-ha"],
            ["ha", "haha-", "haha-", "ha-", "ha"],
            ["haha", "ha", "-ha", "ha", "-ha", "-ha"],
        ),
        Mistake(
            "merged from the right",
            "In `ha ha ha`, it is the first two that join.",
            ["ha", "haha-", "haha-", "ha", "-", "ha"],
        ),
        Mistake(
            "the merges, not the tokens",
            "Give the whole text as it is cut after the third merge.",
            ["ha", "haha", "ha-"],
            merge_repeatedly(LAUGH, 3)[1],
        ),
    ],
)

# %% statement [markdown]
# ## Fix: `tokens_saved`
#
# This function should say by how many tokens a merge would shorten the list, without making the
# merge. It gives 2 for `banana` and `("a", "n")`, which is right, and it is right on most other
# lists too. Find one on which it is wrong, see why, and fix the function where it stands.


# %% reference
### BEGIN SOLUTION
def tokens_saved(tokens, pair):
    """By how many tokens merging `pair` would shorten the list."""
    saved = 0
    i = 0
    while i < len(tokens) - 1:
        if (tokens[i], tokens[i + 1]) == pair:
            saved += 1
            i += 1  # step over the pair's second token
        i += 1
    return saved


### END SOLUTION

# %% checker
TOKENS_SAVED = Exercise(
    points=0,
    reference=tokens_saved,
    broken='''\
def tokens_saved(tokens, pair):
    """By how many tokens merging `pair` would shorten the list."""
    saved = 0
    for i in range(len(tokens) - 1):
        if (tokens[i], tokens[i + 1]) == pair:
            saved += 1
            i += 1  # step over the pair's second token
    return saved''',
    examples=[
        ([], ("a", "b")),
        *((["a"] * n, ("a", "a")) for n in range(1, 6)),
        (list("aabaa"), ("a", "a")),
    ],
    cases=merge_cases,
    long=[(list(RUN), ("a", "a"))],
    why="A `for` loop gives `i` its next value whatever you did to it, so the step was never "
    "taken. That shows only where a pair overlaps itself, as in `a a a`.",
    hints=[
        "On which text did the lesson count a pair more often than it could merge it?",
        "Put `print(i)` at the top of the loop, and try `a a a`. Is any position stepped over?",
        "`for` sets `i` again at each step. Use `while`, and move `i` yourself.",
    ],
    rules=[
        rules.equal(
            "A merge uses no token twice. It leaves {1} tokens here, and by your count {0}.",
            lambda out, tokens, pair: (len(tokens) - out, len(merge(tokens, pair))),
        )
    ],
    mistakes=[
        Mistake(
            "overlaps still counted",
            "Two occurrences that share a token cannot both merge. Is your step really taken?",
            edit=("i += 1  # step", "pass  # step"),
        ),
        Mistake(
            "a step too far",
            "After a pair, the next one may start at the very next token.",
            edit=("i += 1  # step", "i += 2  # step"),
        ),
        Mistake(
            "separate occurrences taken to overlap",
            "One occurrence rules out the next only if the two share a token. Equal tokens may "
            "stand in several runs, and each run merges by itself.",
            edit={
                "i += 1  # step": "pass  # step",
                "return saved": "return (saved + 1) // 2 if pair[0] == pair[1] else saved",
            },
        ),
    ],
)

# %% statement [markdown]
# ## Break: `fooling_tokens`
#
# Here is a tempting way to count pairs. `text.count(piece)` says how often `piece` occurs in `text`,
# without overlaps.
#
# ```python
# def count_by_spelling(tokens):
#     text = "".join(tokens)
#     counts = {}
#     for left, right in zip(tokens, tokens[1:]):
#         counts[(left, right)] = text.count(left + right)
#     return counts
# ```
#
# Find a list of tokens on which it disagrees with `count_pairs`. Tokens may be of any length. `a a a` would be too easy, so
# no token in your list may stand beside a copy of itself.

# %% reference
### BEGIN SOLUTION
fooling_tokens = ["ab", "c", "a", "bc"]
### END SOLUTION


# %% checker
def judge_fooling(tokens: Any) -> None:
    if not isinstance(tokens, tuple) or not all(type(t) is str and t for t in tokens):
        raise Flaw('Give a list of tokens, each a string that is not empty: `["a", "bc"]`.')
    counts, text = count_pairs(list(tokens)), "".join(tokens)
    if any(left == right for left, right in counts):
        raise Flaw("A token stands beside a copy of itself.", "a run")
    if all(text.count(left + right) == count for (left, right), count in counts.items()):
        raise Flaw("`count_by_spelling` gets every count of this list right.")


FOOLING_TOKENS = Exercise(
    points=0,
    reference=fooling_tokens,
    judge=judge_fooling,
    why="Joining the tokens forgets where they were cut, so a pair's spelling can turn up where "
    "the pair does not. That is why the keys are tuples.",
    hints=[
        "What does `tokens` know that `text` does not?",
        "A token may be longer than one letter.",
        "Have `a` beside `b` once, and get the letters `ab` into the text in another way too.",
    ],
    mistakes=[Mistake("a run", "`a a a` does fool it. There is a second way.", list("aaa"))],
)

# %% statement [markdown]
# ## Explain: `why_count_again`

# %% solution
### BEGIN SOLUTION
why_count_again = r"""
A merge makes pairs that were not there to be counted. In "kaka kaka", BPE merges k a and then
ka ka, but the classmate only knows pairs of characters, and never gets a longer token.

A merge also uses tokens up. In "banana", n a is counted twice, but once a n is merged there is
none left, so the classmate's second merge saves nothing.
"""
### END SOLUTION

# %% checker
WHY_COUNT_AGAIN = Written(
    question="A classmate wants to save time: count the pairs once, and then merge the ten "
    "most common, one after another. In a few sentences, give two ways in which the result can "
    "differ from BPE's, with a small example of each.",
    rubric=[
        "A merge makes new pairs, such as `ka` and a space, which the one count never saw. So "
        "no token would grow beyond two characters.",
        "A merge uses tokens up, so other counts fall. In `banana`, `n a` occurs twice, but "
        "not at all once `a n` is merged, and merging it then gains nothing.",
        "Each of the two has an example that works when it is followed by hand.",
    ],
    hints=[
        "Count the pairs of `banana`, merge `a n`, and count again. What has changed?",
        "How long can the classmate's longest token be?",
    ],
)

# %% [markdown]
# ## Watch your own code run
#
# This part is not graded. The explorer runs your `count_pairs` and `merge` beside its own, and
# jumps to the first step where they disagree, if there is one. It is a good place to come when a
# check fails. Try a text of your own.

# %%
# Try it
from jbpe.viz import MergeExplorer

MergeExplorer("\n".join(data.names()[:40]), count_pairs=count_pairs, merge=merge)

# %% [markdown]
# Next: [lesson 3, {{title 3}}](../notebooks/03_training_on_words.ipynb).
