# %% [markdown]
# # Exercises 13: {{title 13}}
#
# These go with [lesson 13](../notebooks/13_wordpiece_and_unigram.ipynb). By the end your own code
# will give the same ids as BERT and T5. Only exercises 7 and 8 need a download.
#
# Run the set-up cell first. In each exercise, write your answer in place of
# `raise NotImplementedError` or `...`, run that cell, and then run the check below it. If you are
# stuck, run `hint("wordpiece_cut")`, with the exercise's name, in a new cell.

# %% setup
import math

from jbpe.course import exercises
from jbpe.subwords.unigram import SPACE
from jbpe.subwords.wordpiece import is_punctuation

check, hint = exercises("13_wordpiece_and_unigram")

# %% checker
import math
from collections.abc import Callable, Container, Iterator, Mapping
from functools import cache
from itertools import product
from random import Random
from string import ascii_letters
from types import MappingProxyType
from typing import Any

from jbpe import data, plain
from jbpe._support.student.values import same
from jbpe.course.exercise import Exercise, Flaw, Inputs, Mistake, Rule, Written
from jbpe.course.lessons import rules
from jbpe.course.lessons.demands import a_list, demanding, handing_in
from jbpe.course.lessons.long import LENGTH, MANY
from jbpe.formats.hub import pretrained_folder
from jbpe.subwords import unigram, wordpiece
from jbpe.subwords.unigram import SPACE, Costs, cost_of
from jbpe.subwords.wordpiece import is_punctuation
from jbpe.viz.lattice_check import AWKWARD

# %% statement [markdown]
# ## `wordpiece_cut`
#
# Return the list of pieces that WordPiece cuts `word` into. `vocab` is a dict whose keys are the
# pieces. Take the longest piece that fits, again and again. Every piece but the first has `##` in
# front, in `vocab` and in your result. If no piece fits at some point, the result is `["[UNK]"]`.
#
# | `word` | The keys of `vocab` | Result |
# |---|---|---|
# | `"abb"` | `a`, `##b` | `["a", "##b", "##b"]` |
# | `"abc"` | `a`, `##b`, `##c`, `abc` | `["abc"]` |
# | `"aa"` | `a`, `##b` | `["[UNK]"]` |
# | `""` | `a`, `##b` | `[]` |


# %% reference
def wordpiece_cut(word, vocab):
    """The pieces of `word`, by longest match."""
    ### BEGIN SOLUTION
    pieces = []
    start = 0
    while start < len(word):
        prefix = "##" if start > 0 else ""
        stop = start
        for end in range(start + 1, len(word) + 1):
            if prefix + word[start:end] in vocab:
                stop = end
        if stop == start:
            return ["[UNK]"]
        pieces.append(prefix + word[start:stop])
        start = stop
    return pieces
    ### END SOLUTION


# %% checker
def numbered(pieces: str) -> dict[str, int]:
    return {piece: i for i, piece in enumerate(pieces.split())}


def stretches(rng: Random, word: str, count: int) -> list[str]:
    """Parts of `word` that have two to four characters."""
    starts = rng.choices(range(len(word) - 1), k=count)
    return [word[start : start + rng.randint(2, 4)] for start in starts]


def words_and_vocabularies(rng: Random) -> Iterator[Inputs]:
    for length in [3, 4, 5, 6, 7, 9] * 5:
        letters = rng.sample("aenopst", 3)
        word = "".join(rng.choices(letters, k=length))
        starts = [word[:end] for end in rng.sample(range(1, length), 2)]
        later = ["##" + piece for piece in rng.sample(letters, rng.choice([2, 3, 3]))]
        others = [rng.choice(["##", "##", ""]) + piece for piece in stretches(rng, word, 4)]
        pieces = sorted({"[UNK]", *starts, *later, *others})
        yield word, {piece: i for i, piece in enumerate(rng.sample(pieces, len(pieces)))}


LONG_VOCAB = {p: i for i, p in enumerate([*map(str, range(LENGTH)), "a", "##b", "##" + "c" * 99])}


def cut_with_second_thoughts(word: str, vocab: Container[str]) -> list[str]:
    rests: dict[int, list[str]] = {len(word): []}
    for start in reversed(range(len(word))):
        for end in sorted(rests):
            prefix = "##" if start > 0 else ""
            if (piece := prefix + word[start:end]) in vocab:
                rests[start] = [piece, *rests[end]]
    return rests.get(0, ["[UNK]"])


WORDPIECE_CUT = Exercise(
    points=3,
    reference=wordpiece_cut,
    run=demanding(a_list),
    examples=[
        *((word, numbered("a ##b")) for word in ("", "a", "b", "ab", "aa", "abb", "axb", "A")),
        ("ab", numbered("a ##b ab")),
        ("ab", numbered("a b")),
        ("abc", numbered("a ##b ##c abc")),
        ("abcd", numbered("a ##b ##c ##d ##bcd")),
        ("abc", numbered("a ab ##bc")),
        ("a#b", numbered("a ### ##b")),
        ("ab" * 11, numbered(f"a ##a ##b {'ab' * 11}")),
    ],
    cases=words_and_vocabularies,
    # BERT gives up on a word of more than 100 characters, and an answer may do that here already.
    long=[("a" + letter * 99, LONG_VOCAB) for letter in "bc"],
    why="The vocabulary is all that WordPiece needs. It never takes a choice back, so one dead end "
    "costs the whole word.",
    hints=[
        "Keep `start`, the place up to which the word is cut. What does the next piece look like, "
        "and does that depend on `start`?",
        "For one `start`, try every `end`, and remember the last one that gives a piece. A stretch "
        "that is no piece may still grow into one.",
        'Loop `while start < len(word)`. If no `end` gave a piece, return `["[UNK]"]` at once. '
        "Otherwise append the piece, with its `##`, and set `start` to that `end`.",
    ],
    rules=[
        rules.never(
            "Every piece is in `vocab`, with `##` on all but the first, or `[UNK]` stands alone. "
            "Yours has {}.",
            lambda out, _, vocab: [
                p
                for k, p in enumerate(out)
                if out != ("[UNK]",) and (p not in vocab or p.startswith("##") != (k > 0))
            ],
        ),
        rules.spelling(
            lambda out, word, _: (
                word if out == ("[UNK]",) else [p.removeprefix("##") for p in out],
                word,
            )
        ),
        rules.never(
            "Each piece is the longest that fits, and `[UNK]` means that this got stuck. "
            "Yours has {}, where {} fits.",
            lambda out, *given: [
                (a, b) for a, b in zip(out, wordpiece_cut(*given)) if a != b != "[UNK]"
            ],
        ),
    ],
    mistakes=[
        Mistake(
            "shortest piece taken",
            "Of the pieces that fit, take the longest. Do not stop at the first.",
            edit=("stop = end", "stop = end; break"),
        ),
        Mistake(
            "search stopped at a gap",
            "`abc` can be a piece although `ab` is not. Try every end.",
            edit=(
                "stop = end",
                "stop = end\n            elif stop > start: break",
                "stop = end\n            else: break",
            ),
        ),
        Mistake(
            "no ## in the look-up",
            'After the first piece, look for `"##" + stretch`. `b` and `##b` are different pieces.',
            edit=[('"##" if start > 0 else ""', '""'), ("if prefix + word", "if word")],
        ),
        Mistake(
            "## left out of the result",
            "Return each piece as the vocabulary spells it, with its `##`.",
            edit=("append(prefix + ", "append("),
        ),
        Mistake(
            "last character never reached",
            "A slice stops before its end, so `end` must go all the way to `len(word)`.",
            edit=("len(word) + 1", "len(word)"),
        ),
        Mistake(
            "part of an unknown word kept",
            'If no piece fits, the result is just `["[UNK]"]`. The pieces found so far go too.',
            edit=(
                'return ["[UNK]"]',
                'return pieces + ["[UNK]"]',
                'pieces.append("[UNK]"); start += 1; continue',
            ),
        ),
        Mistake(
            "a string, not a list",
            'An unknown word is a list of one piece: `["[UNK]"]`.',
            edit=('["[UNK]"]', '"[UNK]"'),
        ),
        Mistake(
            "a choice taken back",
            "That is cleverer than WordPiece, which gives up at its first dead end.",
            cut_with_second_thoughts,
        ),
    ],
)

# %% statement [markdown]
# ## By hand: `inside_best`
#
# On paper, draw the lattice of `inside` with these pieces, and fill it in as Viterbi does.
#
# | Piece | `i` | `n` | `s` | `d` | `e` | `in` | `si` | `id` | `de` | `ins` | `ide` | `side` |
# |---|---|---|---|---|---|---|---|---|---|---|---|---|
# | Cost | 4 | 4 | 3 | 5 | 3 | 3 | 4 | 5 | 5 | 7 | 4 | 8 |
#
# In place of the `...`, put the list of the best costs at positions 0 to 6.

# %% reference
### BEGIN SOLUTION
inside_best = [0, 4, 3, 6, 7, 11, 10]
### END SOLUTION

# %% checker
INSIDE_BEST = Exercise(
    points=1,
    reference=inside_best,
    why="Each number needs only the ones to its left. The last comes by `ide` from position 3, so "
    "the cheapest cut is `in s ide`.",
    hints=[
        "Position 3 is the place after `ins`. Which pieces end there, and where does each start?",
        "For each of them, add its cost to the best at its start. Keep the least.",
        "The list starts `[0, 4, 3`. Four pieces end at the last position.",
    ],
    mistakes=[
        Mistake(
            "position 0 left out",
            "Six letters have seven positions. It costs 0 to be at the first.",
            [4, 3, 6, 7, 11, 10],
        ),
        Mistake(
            "longest piece kept",
            "Keep the arrow with the lowest total, which need not be the longest.",
            [0, 4, 3, 7, 7, 12, 11],
            [0, 4, 3, 6, 7, 11, 11],
        ),
        Mistake(
            "costs not added up",
            "Each number is the cost of the whole way from position 0, not of the last piece.",
            [0, 4, 3, 3, 4, 5, 4],
            [0, 4, 3, 3, 4, 5, 3],
        ),
        Mistake(
            "an arrow missed",
            "At some position there is a cheaper way. Try every piece that ends there.",
            [0, 4, 3, 6, 7, 12, 10],
            [0, 4, 3, 6, 7, 11, 12],
            [0, 4, 3, 6, 10, 11, 10],
            [0, 4, 8, 11, 15, 20, 23],
        ),
    ],
)

# %% statement [markdown]
# ## `viterbi`
#
# Return the cheapest cut of `word`, as a list of pieces. `costs` is a dict from piece to cost. Leave
# it as it is.
#
# - A single character that is not in `costs` is a piece all the same, and costs 99.
# - If two ways to reach a position cost the same, keep the one whose last piece is longer.
# - One of the check's words has far too many cuts to list them all.
#
# | `word` | `costs` | Result |
# |---|---|---|
# | `"abc"` | `{"a": 1, "b": 4, "c": 4, "ab": 2, "bc": 2}` | `["a", "bc"]` |
# | `"aaa"` | `{"a": 2, "aa": 3}` | `["a", "aa"]` |
# | `"axxa"` | `{"a": 1}` | `["a", "x", "x", "a"]` |
# | `""` | `{"a": 1}` | `[]` |
#
# The widget at the end of this notebook draws your function's path on the lattice.


# %% reference
def viterbi(word, costs):
    """The pieces of the cheapest cut of `word`."""
    ### BEGIN SOLUTION
    best = {0: 0}
    cuts = {0: []}
    for end in range(1, len(word) + 1):
        for start in range(end):
            piece = word[start:end]
            if piece in costs or len(piece) == 1:
                total = best[start] + costs.get(piece, 99)
                if end not in best or total < best[end]:
                    best[end] = total
                    cuts[end] = cuts[start] + [piece]
    return cuts[len(word)]
    ### END SOLUTION


# %% checker
def costs_for(rng: Random, word: str, count: int) -> dict[str, float]:
    pieces = sorted({*word, *stretches(rng, word, count)})
    rng.shuffle(pieces)
    return {p: rng.randint(2, 3 + 2 * len(p)) + rng.choice([0, 0, 0, 0, 0.25, 0.5]) for p in pieces}


def words_and_costs(rng: Random) -> Iterator[Inputs]:
    for length in [3, 4, 5, 6, 7, 9] * 5:
        word = "".join(rng.choices(rng.sample("aenopst", 3), k=length))
        costs = costs_for(rng, word, length)
        if rng.random() < 0.3:  # An unknown character may lie inside known pieces.
            del costs[rng.choice(word)]
        yield word + rng.choice(["", "", "", "", "x", "x" + word[0]]), costs


def longest_first(word: str, costs: Costs) -> list[str]:
    vocab = {prefix + piece for piece in [*costs, *word] for prefix in ("", "##")}
    return [piece.removeprefix("##") for piece in wordpiece_cut(word, vocab)]


def cheapest_first(word: str, costs: Costs, by_letter: bool = False) -> list[str]:
    cut = []
    while word:
        fits = sorted({word[0], *filter(word.startswith, costs)}, key=len, reverse=True)
        cut.append(min(fits, key=lambda p: costs.get(p, 99) / (len(p) if by_letter else 1)))
        word = word.removeprefix(cut[-1])
    return cut


def cheaper_cut(out: Any, word: str, costs: Costs) -> Iterator[Any]:
    if (cut := viterbi(word, costs)) != list(out):
        yield cost_of(out, costs), cut, cost_of(cut, costs)


VITERBI = Exercise(
    points=3,
    reference=viterbi,
    examples=AWKWARD,
    cases=words_and_costs,
    long=[("a" * (LENGTH - MANY) + "x" * MANY, {"a": 2, "aa": 3, "a" * 301: 1})],
    why="The cheapest path to a position is a cheapest path to an earlier one, and one more piece. "
    "So one path for each position is all that is worth keeping.",
    hints=[
        "Start from the lesson's `all_cuts`. What is the least that you must keep for each `end`?",
        "Keep two things for each position: `best[end]`, the lowest cost, and the cut that has it "
        "(or just where its last piece starts).",
        "For each `end`, go through `start` from 0 upwards. If the stretch is in `costs` or is one "
        "character, its total is `best[start] + costs.get(piece, 99)`. Keep it if it is the first "
        "for this `end`, or lower than the one that you have.",
    ],
    rules=[
        rules.spelling(lambda out, word, _: (out, word)),
        rules.never(
            "A piece is in `costs`, or is one character. Yours has {}.",
            lambda out, _, costs: [
                piece for piece in out if piece not in costs and len(piece) != 1
            ],
        ),
        rules.never(
            "No cut is cheaper, and a tie goes to the longer last piece. Yours costs {}, and {} costs {}.",
            cheaper_cut,
        ),
    ],
    mistakes=[
        Mistake(
            "pieces in reverse",
            "The way back meets the last piece first. Reverse the list before you return it.",
            edit=("cuts[start] + [piece]", "[piece] + cuts[start]"),
        ),
        Mistake(
            "tie given to the shorter piece",
            "The earliest `start` is the longest piece. Replace it only by a total that is lower, "
            "and not by an equal one.",
            edit=("total < best", "total <= best"),
        ),
        Mistake(
            "the way so far not counted",
            "Compare whole paths: add the piece's cost to the best cost at its start.",
            edit=("best[start] + ", ""),
        ),
        Mistake(
            "fewest pieces, not lowest cost",
            "Two cheap pieces can beat one expensive one. Add up the costs.",
            edit=("costs.get(piece, 99)", "1"),
        ),
        Mistake(
            "dearest cut taken",
            "A likely piece has a low cost, so the lowest total wins.",
            edit=("total < best", "total > best"),
        ),
        Mistake(
            "longest match",
            "That is WordPiece's rule. Here no piece is chosen until the whole word has been seen.",
            longest_first,
        ),
        Mistake(
            "one piece chosen at a time",
            "The piece that looks cheapest now can leave a dear rest. Only the totals of whole "
            "paths can be compared.",
            cheapest_first,
            lambda word, costs: cheapest_first(word, costs, by_letter=True),
        ),
        Mistake(
            "unknown stretch taken for a piece",
            "Only a single character may be unknown. A longer stretch must be in `costs`.",
            edit=("piece in costs or len(piece) == 1", "True"),
        ),
        Mistake(
            "unknown character only as a last resort",
            "It costs 99, but may still be the cheapest way, even where a known piece ends too.",
            edit=("len(piece) == 1", "len(piece) == 1 and end not in best"),
        ),
        Mistake(
            "no way past an unknown character",
            "A character that is not in `costs` is a piece all the same, and costs 99.",
            edit=[
                {
                    "99": "math.inf",
                    "end not in best or total < best[end]": "total < best.get(end, math.inf) or (end not in best and len(piece) == 1)",
                },
                ("costs.get(piece, 99)", "costs[piece]"),
            ],
        ),
    ],
)

# %% statement [markdown]
# ## `reestimate`
#
# This and the next exercise make one step of Unigram's training. In both, the check hands you a
# right Viterbi, as the function `cheapest_cut(word, costs)`.
#
# `words` is a dict from each word to how often it occurs. Each of their characters is in `costs`.
# Return a new dict of costs, in bits and not rounded, from how often the cheapest cuts use each
# piece. A piece that is never used is left out, unless it is a single character: that one counts as
# used once, in the total too. Leave the arguments as they are.
#
# | `words` | `costs` | Uses | Result |
# |---|---|---|---|
# | `{"a": 3, "b": 1}` | `{"a": 1, "b": 1}` | `a` 3, `b` 1 | `{"a": 0.415..., "b": 2.0}` |
# | `{"ab": 2}` | `{"a": 2, "b": 2, "ab": 3, "ba": 3}` | `ab` 2, `a` 1, `b` 1 | `{"ab": 1.0, "a": 2.0, "b": 2.0}` |


# %% reference
def reestimate(words, costs, cheapest_cut):
    """New costs, from the cheapest cuts of `words`."""
    ### BEGIN SOLUTION
    uses = {}
    for word, count in words.items():
        for piece in cheapest_cut(word, costs):
            uses[piece] = uses.get(piece, 0) + count
    for piece in costs:
        if len(piece) == 1 and piece not in uses:
            uses[piece] = 1
    total = sum(uses.values())
    return {piece: -math.log2(uses[piece] / total) for piece in uses}
    ### END SOLUTION


# %% checker
def corpora(rng: Random) -> Iterator[Inputs]:
    for size in [1, 2, 3, 4] * 5:
        letters = rng.sample("aenopst", 3)
        words = ["".join(rng.choices(letters, k=rng.randint(2, 5))) for _ in range(size)]
        costs = costs_for(rng, "".join(words + letters), 2 + 2 * size)
        yield {word: rng.randint(1, 9) for word in words}, costs


REESTIMATE = Exercise(
    points=2,
    solution=reestimate,
    run=handing_in(unigram.viterbi),
    examples=[
        ({"a": 1}, {"a": 3}),
        ({"a": 3}, {"a": 1, "b": 1}),
        ({"aab": 1}, {"a": 1, "b": 1}),
        ({"a": 3, "b": 1}, {"a": 1, "b": 1}),
        ({"ab": 2}, {"a": 2, "b": 2, "ab": 3, "ba": 3}),
        ({"ab": 2, "a": 1}, {"a": 1, "b": 1, "ab": 3}),
        ({"ab": 1}, {"a": 2, "b": 2, "ab": 3, SPACE: 1}),
        ({}, {"a": 2, "b": 1, "ab": 1}),
    ],
    cases=corpora,
    long=[({f"{i:b}": 1 + i % 3 for i in range(LENGTH)}, {"0": 2, "1": 2, "10": 3})],
    why="The costs decide the cuts, and the cuts decide the next costs. A piece that is used a lot "
    "gets cheaper, and one that is never used is gone.",
    hints=[
        "First make a dict of uses. A word that occurs 5 times uses each of its pieces 5 times.",
        "Then give a count of 1 to each single character of `costs` that has none. Only after "
        "that, add up the total.",
        "A piece's new cost is `-math.log2(uses[piece] / total)`.",
    ],
    rules=[
        rules.exactly(
            "The pieces that stay are the used ones and the single characters.",
            lambda out, *given: (out, reestimate(*given, unigram.viterbi)),
        ),
        rules.equal(
            "Costs in bits stand for probabilities that add up to 1. Yours add up to {0}.",
            lambda out, *_: (sum(2.0 ** min(-cost, 99) for cost in out.values()), min(len(out), 1)),
        ),
        rules.never(
            "A piece's probability is its share of all uses in the text. By yours, {} has {}%.",
            lambda out, *given: [
                (p, 100 * 2.0 ** -out[p])
                for p, cost in reestimate(*given, unigram.viterbi).items()
                if not same(out.get(p, cost), cost)
            ],
        ),
    ],
    mistakes=[
        Mistake(
            "each word counted once",
            "Add the word's count for each of its pieces, and not 1.",
            edit=("0) + count", "0) + 1"),
        ),
        Mistake(
            "uses overwritten",
            "A piece can occur in several words, and twice in one. Add to what it has so far.",
            edit=[
                ("uses.get(piece, 0) + count", "count"),
                ("cheapest_cut(word, costs)", "{*cheapest_cut(word, costs)}"),
            ],
        ),
        Mistake(
            "unused character dropped",
            "Without it, some new word could not be spelled. It stays, with a count of 1.",
            edit=("uses[piece] = 1", "pass"),
        ),
        Mistake(
            "unused piece kept",
            "Only single characters are kept without being used.",
            edit=("len(piece) == 1 and ", ""),
        ),
        Mistake(
            "one added to every character",
            "Only a character that was never used gets the count 1. The others keep their own.",
            edit={
                " and piece not in uses": "",
                "uses[piece] = 1": "uses[piece] = uses.get(piece, 0) + 1",
            },
        ),
        Mistake(
            "wrong total",
            "The total is the sum of all the pieces' counts, with the 1s of the unused characters.",
            edit=(
                "sum(uses.values())",
                "sum(words.values())",
                "sum(n * len(cheapest_cut(w, costs)) for w, n in words.items())",
            ),
        ),
        Mistake(
            "not in bits",
            "A cost is `-math.log2(probability)`. Mind the minus, and the 2.",
            edit=("-math.log2(", "(", "math.log2(", "-math.log("),
        ),
    ],
)

# %% statement [markdown]
# ## Fix: `prune`
#
# This function should return `costs` without the `n_drop` pieces of least **loss**, as the lesson
# defines it. `uses` says how often each piece is used, and has every piece of `costs`. Single
# characters always stay, even if that leaves fewer than `n_drop` to drop, and pieces with the same loss may go in any order.
#
# It has **two** faults. Fix it where it stands. The check shows an input on which it is wrong as
# soon as you have changed something.


# %% reference
### BEGIN SOLUTION
def prune(uses, costs, n_drop, cheapest_cut):
    """`costs` without the `n_drop` pieces that would be missed the least."""
    loss = {}
    for piece in costs:
        if len(piece) > 1:
            others = dict(costs)  # a copy
            del others[piece]  # takes it out of the dict
            detour = sum([others[part] for part in cheapest_cut(piece, others)])
            loss[piece] = uses[piece] * (detour - costs[piece])
    dropped = sorted(loss, key=loss.get)[:n_drop]
    return {piece: costs[piece] for piece in costs if piece not in dropped}


### END SOLUTION


# %% checker
def judge_pruned(kept: Any, uses: unigram.Counts, costs: Costs, n_drop: int) -> None:
    """Pieces with the same loss may go in any order."""
    if not isinstance(kept, dict) or not all(same(kept[p], costs.get(p, ...)) for p in kept):
        raise Flaw("The result should be a dict of the pieces that stay, each with its old cost.")
    loss, dropped = unigram.losses(uses, costs), [piece for piece in costs if piece not in kept]
    if characters := [piece for piece in dropped if piece not in loss]:
        raise Flaw(f"It dropped `{characters[0]!r}`, but a single character always stays.")
    if len(dropped) != (wanted := min(n_drop, len(loss))):
        raise Flaw(f"It dropped {len(dropped)} of the pieces, and should drop {wanted}.")
    for gone in dropped:
        for piece in loss:
            if piece in kept and loss[piece] < loss[gone]:
                raise Flaw(
                    f"It dropped `{gone!r}`, whose loss is {loss[gone]:g}, and kept `{piece!r}`, "
                    f"whose loss is only {loss[piece]:g}."
                )


def pieces_to_prune(rng: Random) -> Iterator[Inputs]:
    for size in [4, 6, 8, 10] * 8:
        costs = costs_for(rng, "".join(rng.choices(rng.sample("aenopst", 2), k=9)), size)
        for piece in sorted(costs, key=len):  # No piece costs more than its parts.
            if len(piece) == 1:
                costs[piece] += 4
            else:
                others = {other: costs[other] for other in costs if len(other) < len(piece)}
                detour = cost_of(unigram.viterbi(piece, others), others)
                costs[piece] = max(1, detour - rng.randint(1, 4))
        longer = sum(len(piece) > 1 for piece in costs)
        yield {p: rng.randint(1, 6) for p in costs}, costs, rng.randint(1, max(1, longer - 1))


LETTERS = ascii_letters[:34]
PIECE_COSTS = dict.fromkeys(LETTERS, 9) | {
    left + right: 10 + i % 7 for i, (left, right) in enumerate(product(LETTERS, repeat=2))
}

ALL_USES = "uses[piece] * (detour - costs[piece])"
NOT_PUT_BACK = {"others = dict(costs)": "others = others if loss else dict(costs)"}

PRUNE = Exercise(
    points=2,
    solution=prune,
    run=handing_in(unigram.viterbi),
    judge=judge_pruned,
    broken='''\
def prune(uses, costs, n_drop, cheapest_cut):
    """`costs` without the `n_drop` pieces that would be missed the least."""
    others = dict(costs)  # a copy
    loss = {}
    for piece in costs:
        if len(piece) > 1:
            del others[piece]  # takes it out of the dict
            detour = sum([others[part] for part in cheapest_cut(piece, others)])
            loss[piece] = detour - costs[piece]
    dropped = sorted(loss, key=loss.get)[:n_drop]
    return {piece: costs[piece] for piece in costs if piece not in dropped}''',
    examples=[
        *(({"a": 1, "aa": 1}, {"a": 2, "aa": 3}, n_drop) for n_drop in (0, 1, 2)),
        ({"a": 1, "b": 1, "ab": 9, "ba": 1}, {"a": 3, "b": 3, "ab": 5, "ba": 4}, 1),
        ({"a": 1, "aa": 0, "aaa": 1}, {"a": 4, "aa": 5, "aaa": 8}, 1),
        ({"a": 1, "aa": 1, "aaa": 1}, {"a": 4, "aa": 5, "aaa": 8}, 1),
        ({"a": 1, "aa": 1, "aaa": 1}, {"aaa": 8, "aa": 5, "a": 4}, 1),
        ({"a": 1, "b": 1, "ab": 2, "ba": 1}, {"a": 4, "b": 4, "ab": 7, "ba": 3}, 1),
        # Close calls, in both directions, between many small detours and a few large ones.
        *(
            ({"a": 1, "b": 1, "ab": n, "ba": 1}, {"a": 9, "b": 9, "ab": 18 - extra, "ba": ba}, 1)
            for n, extra in [(3, 2), (12, 0.5)]
            for ba in (11.75, 12.25)
        ),
    ],
    cases=pieces_to_prune,
    long=[({piece: 1 + i % 5 for i, piece in enumerate(PIECE_COSTS)}, PIECE_COSTS, MANY)],
    why="A small detour matters if it is taken often. And each piece is judged with all the others "
    "in place, so the order of the dict makes no difference.",
    hints=[
        "Compare the code with the statement. Is every argument used?",
        "Put `print(piece, others)` after the `del`. Which pieces can the second detour use?",
        "Multiply by the piece's uses. And make a fresh copy of `costs` for each piece.",
    ],
    rules=[Rule("The `n_drop` pieces of least loss go, and all others stay.", judge_pruned)],
    mistakes=[
        Mistake(
            "uses ignored",
            "The extra cost is paid each time that the piece is used.",
            edit=[
                (ALL_USES, "detour - costs[piece]"),
                {ALL_USES: "detour - costs[piece]"} | NOT_PUT_BACK,
            ],
        ),
        Mistake(
            "earlier pieces still missing",
            "A detour may use every piece but the one being judged. What is in `others` by then?",
            edit=NOT_PUT_BACK,
        ),
        Mistake(
            "brackets missing",
            "Subtract first, and then multiply the difference by the uses.",
            edit=(
                ALL_USES,
                "uses[piece] * detour - costs[piece]",
                "detour - costs[piece] * uses[piece]",
            ),
        ),
        Mistake(
            "not the extra cost",
            "A piece is missed only as far as its detour costs more than the piece itself. "
            "Neither cost alone tells you that, nor do the uses.",
            edit=("(detour - costs[piece])", "costs[piece]", "detour", "1"),
        ),
        Mistake(
            "greatest loss dropped",
            "The pieces to drop are those that would be missed the least.",
            edit=("key=loss.get", "key=loss.get, reverse=True"),
        ),
    ],
)

# %% statement [markdown]
# ## Break: `three_way_word`
#
# "Give them the same pieces, and at least two of the three methods will always agree." Show that this
# is false. Here are the pieces:
#
# | Piece | `a` | `e` | `r` | `s` | `t` | `es` | `ar` | `re` | `st` | `sta` | `tar` | `at` |
# |---|---|---|---|---|---|---|---|---|---|---|---|---|
# | Unigram's cost | 4 | 3 | 4 | 2 | 4 | 4 | 5 | 4 | 5 | 6 | 4 | 5 |
#
# - BPE replays these merges, in this order: `e s`, `a r`, `r e`, `s t`, `st a`, `t ar`, `a t`. There
#   is no end-of-word marker.
# - WordPiece has every piece both with and without `##`.
# - Unigram has the costs above, and no `▁`.
#
# Find a string of at most six of these letters that the three cut in three different ways. Only the
# places of the cuts count, and not the `##`. It need not be English.

# %% reference
### BEGIN SOLUTION
three_way_word = "star"
### END SOLUTION

# %% checker
COSTS = {"a": 4, "e": 3, "r": 4, "s": 2, "t": 4}
COSTS |= {"es": 4, "ar": 5, "re": 4, "st": 5, "sta": 6, "tar": 4, "at": 5}
MERGES = [("e", "s"), ("a", "r"), ("r", "e"), ("s", "t"), ("st", "a"), ("t", "ar"), ("a", "t")]


def judge_three_ways(word: Any) -> None:
    if not isinstance(word, str) or not 0 < len(word) <= 6 or not set(word) <= set(COSTS):
        raise Flaw("Give a string of one to six letters, from `a`, `e`, `r`, `s` and `t`.")
    merged = list(word)
    for left, right in MERGES:
        merged = plain.merge(merged, (left, right), left + right)
    cuts = merged, longest_first(word, COSTS), unigram.viterbi(word, COSTS)
    bpe, longest, cheapest = map(" ".join, cuts)
    found = f"BPE gives `{bpe}`, WordPiece `{longest}` and Unigram `{cheapest}`."
    if (different := len({bpe, longest, cheapest})) < 3:
        raise Flaw(found, "all three agree" if different == 1 else "two agree")


THREE_WAY_WORD = Exercise(
    points=1,
    reference=three_way_word,
    judge=judge_three_ways,
    why="The pieces are the same, and yet the ids differ. A tokenizer is its vocabulary and its "
    "rule together.",
    hints=[
        "The methods can only disagree where pieces overlap, and compete for a letter.",
        "Find two pieces of three letters that overlap. WordPiece takes the one on the left.",
        "Four letters are enough. BPE should make neither of those two pieces.",
    ],
    mistakes=[
        Mistake("all three agree", "Look for pieces that want the same letter.", "at", "tar"),
        Mistake("two agree", "One method goes its own way already. Now part the others.", "res"),
    ],
)

# %% [markdown]
# ## The real vocabularies
#
# The next two exercises use BERT's and T5's own files. This cell downloads them, if the lesson has
# not done so already.

# %%
# Try it
from jbpe.pretrained import pretrained_folder
from jbpe.subwords import unigram, wordpiece

bert_vocab = wordpiece.read(pretrained_folder("google-bert/bert-base-uncased"))
t5_costs, t5_vocab = unigram.read(pretrained_folder("google-t5/t5-small"))

# %% statement [markdown]
# ## `bert_ids`
#
# Return the list of BERT's ids for `text`, which is already normalised. `vocab` maps each piece, and
# `"[UNK]"`, to its id. Add no `[CLS]` or `[SEP]`.
#
# - Split at whitespace. Each character for which `is_punctuation(character)` is true is a word
#   by itself. That function is in the set-up cell.
# - A word of more than 100 characters is `[UNK]`. Cut the others with your `wordpiece_cut`.
#
# The feedback shows just the name `"BERT's vocabulary"` in place of `vocab`. To try your function
# yourself, give it `bert_vocab`.
#
# | `text` | Pieces | Result |
# |---|---|---|
# | `"teapots"` | `tea ##pot ##s` | `[5572, 11008, 2015]` |
# | `"it's"` | `it ' s` | `[2009, 1005, 1055]` |
# | `"tea🦉 pot"` | `[UNK] pot` | `[100, 8962]` |


# %% reference
def bert_ids(text, vocab):
    """The ids that BERT gives a normalised text."""
    ### BEGIN SOLUTION
    spaced = ""
    for character in text:
        if is_punctuation(character):
            spaced += " " + character + " "
        else:
            spaced += character
    ids = []
    for word in spaced.split():
        pieces = ["[UNK]"] if len(word) > 100 else wordpiece_cut(word, vocab)
        for piece in pieces:
            ids.append(vocab[piece])
    return ids
    ### END SOLUTION


# %% checker tags=["needs-download"]
BERT, T5 = "BERT's vocabulary", "T5's tables"
"""An input names its tables, as they are too large to spell out."""


@cache
def tables(name: str) -> list[Mapping[str, Any]]:
    """They are read-only, so that all calls can share them."""
    if name == BERT:
        found = [wordpiece.read(pretrained_folder("google-bert/bert-base-uncased"))]
    else:
        found = unigram.read(pretrained_folder("google-t5/t5-small"))
    return [MappingProxyType(table) for table in found]


def prepare() -> None:
    tables(BERT)
    tables(T5)


def run_with_tables(answer: Callable[..., Any], text: str, name: str) -> Any:
    return answer(text, *tables(name))


def phrase(rng: Random, words: int) -> str:
    prose = [word for word in data.prose_held_out().split() if word.isascii()]
    start = rng.randrange(len(prose) - words)
    return " ".join(prose[start : start + words])


BERT_EXTRAS = [" ", "  ", "...", "'s ", "-", " £5 ", "$", " 🦉 ", "🦉", "—", " 茶 ", "_", " 2048"]


def bert_texts(rng: Random) -> Iterator[Inputs]:
    for _ in range(15):
        yield (phrase(rng, 4) + rng.choice(BERT_EXTRAS) + phrase(rng, 1)).lower(), BERT


PIECES_NOT_IDS = Mistake(
    "pieces, not ids",
    "One step is left: look each piece up in `vocab`.",
    edit=("vocab[piece]", "piece"),
)

BERT_IDS = Exercise(
    points=2,
    solution=bert_ids,
    run=demanding(a_list, run_with_tables),
    may_call=["jbpe.subwords.wordpiece.is_punctuation"],
    seconds=10,  # enough for an answer that goes through the vocabulary for each piece
    examples=[
        (text, BERT)
        for text in (
            *("", " ", "tea", "teapots", "tea, please", "it's", "a...b", "a  b ", "a\nb", "a—b"),
            *("a\tb\r\nc", f"a {'a' * 101} b", "🦉 🦉"),
            *("£5", "$5", "a_b", "tea🦉 pot", "##s", "a" * 100, "a" * 101, "a" * 100 + "! a"),
        )
    ],
    cases=bert_texts,
    long=[("teapots, " * MANY, BERT)],
    why="Those are BERT's own ids. Once the text is normalised, a split, longest match and a "
    "look-up are all that there is.",
    hints=[
        "There are three steps: text to words, each word to pieces, and each piece to its id.",
        "If each punctuation mark had a space on both sides, `split()` would do the first step.",
        'Build that spaced text a character at a time. For each of its words, take `["[UNK]"]` if '
        "it is too long and your `wordpiece_cut` if not, and append `vocab[piece]` for each piece.",
    ],
    rules=[
        rules.equal(
            "Read back, the ids give each word and punctuation mark by itself, or `[UNK]` if it "
            "cannot be cut or is too long. Yours give {0}.",
            lambda out, text, name: [
                " ".join(rules.read_back(ids, *tables(name))).replace(" ##", "").split()
                for ids in (out, bert_ids(text, *tables(name)))
            ],
        )
    ],
    mistakes=[
        Mistake(
            "punctuation left on a word",
            "Each punctuation mark is a word alone, and what follows it starts a new word.",
            edit=('" " + character + " "', "character", '" " + character', 'character + " "'),
        ),
        Mistake(
            "punctuation dropped",
            "A punctuation mark parts two words, and it has an id of its own too.",
            edit=('" " + character + " "', '" "'),
        ),
        Mistake(
            "another idea of punctuation",
            "Ask `is_punctuation`. It says yes to `—`, and no to `£`.",
            edit=(
                "is_punctuation(character)",
                "not character.isalnum()",
                "character.isascii() and is_punctuation(character)",
            ),
        ),
        Mistake(
            "some whitespace missed",
            "Line ends and tabs are whitespace too, and part two words as a space does.",
            edit=("spaced.split()", 'spaced.split(" ")', 'spaced.replace("\\n", " ").split(" ")'),
        ),
        Mistake(
            "wrong limit on a word's length",
            "A word of 100 characters is cut as usual, and one of 101 is `[UNK]`.",
            edit=("len(word) > 100", "False", "len(word) >= 100"),
        ),
        Mistake(
            "the whole text given up",
            "Only the word that is too long becomes `[UNK]`. The others keep their ids.",
            edit=(
                "for piece in",
                'if len(word) > 100: return [vocab["[UNK]"]]\n        for piece in',
            ),
        ),
        PIECES_NOT_IDS,
        Mistake(
            "a list for each word",
            "The result is one flat list. Append the ids one by one.",
            edit={
                "for piece in pieces": "for group in [pieces]",
                "vocab[piece]": "[vocab[piece] for piece in group]",
            },
        ),
    ],
)

# %% statement [markdown]
# ## `t5_ids`
#
# Return the list of T5's ids for `text`, which is already normalised. `costs` is as in exercise 3,
# and `vocab` maps each of its pieces, and `"<unk>"`, to an id. Add no `</s>`.
#
# - Split at whitespace, and not at punctuation. Each word gets one `▁` in front. The set-up cell
#   has that character as `SPACE`.
# - Cut with your `viterbi`. Unknown characters that stand side by side become one `<unk>` together.
#
# The feedback shows just the name `"T5's tables"` in place of `costs` and `vocab`. To try your
# function yourself, give it `t5_costs` and `t5_vocab`.
#
# | `text` | Pieces | Result |
# |---|---|---|
# | `"teapots"` | `▁tea pot s` | `[2198, 3013, 7]` |
# | `"tea🦉茶🦉pot"` | `▁tea <unk> pot` | `[2198, 2, 3013]` |
# | `"🦉 🦉"` | `▁ <unk> ▁ <unk>` | `[3, 2, 3, 2]` |


# %% reference
def t5_ids(text, costs, vocab):
    """The ids that T5 gives a normalised text."""
    ### BEGIN SOLUTION
    ids = []
    for word in text.split():
        after_unknown = False
        for piece in viterbi(SPACE + word, costs):
            if piece in costs:
                ids.append(vocab[piece])
            elif not after_unknown:
                ids.append(vocab["<unk>"])
            after_unknown = piece not in costs
    return ids
    ### END SOLUTION


# %% checker tags=["needs-download"]
T5_EXTRAS = [" ", "  ", " café ", " 🦉 ", " 茶茶 ", " {x} ", " 2048 ", " Teaspoons ", " a~b "]


def t5_texts(rng: Random) -> Iterator[Inputs]:
    for _ in range(15):
        yield phrase(rng, 4) + rng.choice(T5_EXTRAS) + phrase(rng, 1), T5


T5_IDS = Exercise(
    points=2,
    solution=t5_ids,
    run=demanding(a_list, run_with_tables),
    seconds=10,
    examples=[
        (text, T5)
        for text in (
            *("", " ", "tea", "Tea", "teapots", "tea, please", "a  b ", "a\nb\tc", "a_b", "00000"),
            *("🦉", "🦉🦉", "🦉 🦉", "🦉a🦉", "tea🦉茶🦉pot", "unhappiness", "a a", "zzzz", "aaa"),
            *("a\r\nb", "Its"),  # `▁Its` is a piece, but not the cheapest cut.
        )
    ],
    cases=t5_texts,
    long=[("teapots " * MANY + "🦉" * MANY, T5)],
    why="Those are T5's own ids. Its costs came from a far larger text than ours, but the path "
    "through them is found by your `viterbi`.",
    hints=[
        "For each word of `text.split()`, what exactly does `viterbi` have to cut?",
        "A piece that is not in `costs` is an unknown character. Look at the last id that you "
        "appended before you append another `<unk>`.",
        'For each piece of `viterbi("▁" + word, costs)`: append `vocab[piece]` if it is in '
        '`costs`, and otherwise `vocab["<unk>"]`, unless `ids[-1]` is that already.',
    ],
    rules=[
        rules.equal(
            "Read back, the ids spell each word after a `▁`, with one `<unk>` for each unknown "
            "stretch. Yours spell {0}.",
            lambda out, text, name: [
                "".join(rules.read_back(ids, tables(name)[1]))
                for ids in (out, t5_ids(text, *tables(name)))
            ],
        )
    ],
    mistakes=[
        Mistake(
            "no ▁ before a word",
            "Every word gets one in front, the first word too. Use `SPACE`: it is not `_`.",
            edit=(
                "SPACE + word",
                "word",
                '"_" + word',
                "SPACE + word if ids else word",
                "word + SPACE",
            ),
        ),
        Mistake(
            "a ▁ for every space",
            "A run of whitespace counts as one gap. `text.split()` sees to that.",
            edit=("text.split()", 'text.split(" ")'),
        ),
        Mistake(
            "an <unk> for each character",
            "Unknown characters side by side share one `<unk>`.",
            edit=("not after_unknown", "True"),
        ),
        Mistake(
            "unknown characters lost",
            "Each run of unknown characters leaves the id of `<unk>`.",
            edit=("not after_unknown", "False", 'vocab["<unk>"] not in ids'),
        ),
        Mistake(
            "unknown character looked up",
            "`viterbi` can return a character that is in neither dict. Test for that first.",
            edit=("if piece in costs:", "if True:"),
        ),
        PIECES_NOT_IDS,
    ],
)

# %% statement [markdown]
# ## Explain: `why_not_swap`

# %% solution
### BEGIN SOLUTION
why_not_swap = r"""
Longest match ignores the costs. With the lesson's costs it cuts teaspoon as teas, po, on, where
Viterbi gives tea, spoon. The text is the same, but the model only sees ids, and it has never met
these ids for this word. Nothing raises an error: the answers may just get worse.

A model trained on sampled cuts has seen teaspoon cut in several ways, so it would probably mind
less. But a costly cut is seldom drawn, so I would measure it before I trusted it.
"""
### END SOLUTION

# %% checker
WHY_NOT_SWAP = Written(
    question="A classmate has a model that was trained with a Unigram tokenizer. To save time, "
    'they keep its vocabulary and ids, but cut by longest match. "Every token is one that the '
    'model knows, and the text decodes just the same, so nothing is lost." In a few sentences, '
    "say what can go wrong, with a small example. Would it matter less if the model had been "
    "trained on sampled cuts?",
    rubric=[
        "Longest match ignores the costs, so for some words it gives other pieces, and so "
        "other ids. The example shows this, as `teas po on` against `tea spoon` does.",
        "The model sees ids and not text. It has seldom or never met that sequence for that "
        "word, so it may do worse, although nothing raises an error.",
        "Sampling shows the model several cuts of each word, so it would probably matter "
        "less. But a costly cut is seldom drawn, so only a test can say.",
    ],
    hints=[
        "Cut `teaspoon` both ways, with the lesson's costs.",
        "What does the model get to see: the text, or the ids?",
    ],
)

# %% [markdown]
# ## Watch your own code run
#
# This part is not graded. The lattice draws the cut that your `viterbi` makes as a wide band, and says
# whether it is the cheapest. It is a good place to come when the check fails. Type other words, such
# as `dines` or `inns`.

# %%
# Try it
from jbpe.viz import UnigramLattice

dine_costs = {"i": 4, "n": 4, "s": 2, "d": 5, "e": 3, "in": 3, "din": 5, "es": 4, "side": 6}
UnigramLattice(dine_costs, "insides", viterbi=viterbi)

# %% [markdown]
# Next: [lesson 14, {{title 14}}](../notebooks/14_todays_tokenizers.ipynb).
