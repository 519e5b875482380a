# %% checker
from jbpe.course import Prediction

TITLE = "Going fast"
PART = "Real tokenizers"
QUESTION = "Can we keep up with the professionals?"
HOURS = "2 to 3"

# %% [markdown]
# # 11. {{title 11}}
#
# Our trainers read the whole text once for every merge. A real vocabulary needs tens of thousands
# of merges and megabytes of text, and that would take hours. How much of the work can we leave out
# without changing a single merge? Enough to keep up with a library written in Rust?
#
# After this lesson you can:
#
# - profile a program, and let the profile choose what you improve;
# - speed up training with weights, updated counts, a heap and rounds, and encoding with levels;
# - say why each of those gives exactly the same result;
# - run a fair race, and read it honestly;
# - go from bytes to embeddings in one `jit`.
#
# Allow three hours with the exercises. Two good places for a break are marked.

# %% [markdown]
# ## Profile first
#
# Here is lesson 4's trainer, in three steps: count, pick, merge. It works on a **table**, with a
# row for each chunk. A row holds the chunk's tokens and its **weight**, the number of times to
# count it. For now every weight is 1.

# %%
from jbpe import data, plain
from jbpe.course import predictions
from jbpe.split import split

guess = predictions("11_going_fast")  # for your answers to each Predict


def count(table):
    return plain.weighted_counts(table)


def pick(counts):
    return min(counts, key=lambda pair: (-counts[pair], pair))


def merge_all(table, pair, new_id):
    return [(plain.merge(tokens, pair, new_id), weight) for tokens, weight in table]


# %% [markdown]
# The key in `pick` is the tie rule: the highest count first, and then the smallest ids. To keep
# the code short, this lesson's trainers do not stop early. We never ask them for too many merges.


# %%
def train_by_recounting(table, n_merges):
    merges = []
    for new_id in range(256, 256 + n_merges):
        pair = pick(count(table))
        table = merge_all(table, pair, new_id)
        merges.append(pair)
    return merges


chunks = split(data.lab_corpus(), "gpt2")
every_chunk = [(list(chunk.encode()), 1) for chunk in chunks]
expected = plain.train(chunks, 200).merges

train_by_recounting(every_chunk, 200) == expected

# %% [markdown]
# That `True` is the rule of this lesson: **first the same answer, and only then the time.**
#
# Guesses about what is slow are often wrong, so we measure. A **profiler** runs a program, and adds
# up the time spent in each function. Python comes with one, `cProfile`. This helper draws what it
# finds for the steps that we name.

# %%
import cProfile
import pstats

from jbpe.viz import plots


def profile(trainer, table, n_merges, steps):
    with cProfile.Profile(builtins=False) as profiler:
        trainer(table, n_merges)
    found = pstats.Stats(profiler).get_stats_profile().func_profiles
    times = {step: found[step].cumtime for step in steps}
    title = f"{max(times, key=times.get)} takes most time, and {min(times, key=times.get)} least"
    return plots.bars(times, title, "seconds, profiled")


# %% predict [markdown]
# **Predict.** Which of the three steps takes so little time that it is not worth improving?

# %% checker
QUICKEST_STEP = Prediction(
    choices=["count", "pick", "merge_all"],
    answer="pick",
    why="It reads one count for each different pair. The other two read the whole text.",
    wrong={
        "count": "That looks at every pair of every chunk, for every merge.",
        "merge_all": "That copies every chunk, whether or not it holds the pair.",
    },
)

# %% tags=["nbval-ignore-output"]
profile(train_by_recounting, every_chunk, 200, ["count", "pick", "merge_all"])

# %% fold [markdown]
# <details><summary>The answer, explained</summary>
#
# `pick`. Even if it took no time at all, you would hardly notice. The other two read every chunk,
# for every merge.
#
# </details>

# %% [markdown]
# A profiler slows a program down, so trust its proportions, and not its seconds.
#
# ## Count each distinct chunk once
#
# Equal chunks hold the same pairs, and every merge treats them alike. So keep one copy, with a
# weight, as lesson 3 did with words. `Counter` makes a dict of how often each item occurs.

# %%
from collections import Counter


def distinct(chunks):
    return [(list(chunk.encode()), weight) for chunk, weight in Counter(chunks).items()]


table = distinct(chunks)
print(len(every_chunk), "rows have become", len(table))
print(Counter(chunks).most_common(4))

train_by_recounting(table, 200) == expected

# %% [markdown]
# The same trainer learns the same merges from far fewer rows. And the longer the text, the more
# this saves, because most of its words have come up before.

# %%
prose_chunks = split(data.prose(), "gpt2")
sizes = list(range(0, len(prose_chunks), 1000))

curves = {
    "all chunks": (sizes, sizes),
    "distinct chunks": (sizes, [len(set(prose_chunks[:size])) for size in sizes]),
}
plots.lines(curves, "Distinct chunks grow more slowly than the text", "chunks read", "rows")

# %% predict [markdown]
# ## What does one merge change?
#
# Both slow steps still go through every row: `merge_all` copies it, and `count` counts it again.
#
# **Predict.** The hundredth merge is about to happen. About how many of the table's 378 rows will it
# change? Within 10 is right.

# %% checker
ROWS_CHANGED = Prediction(
    answer=1,
    within=10,
    computed="n_rows",
    why="By now the best pair is one that only a few words hold.",
    wrong={
        378: "Every row is read, but only those that hold the pair change.",
        100: "That is too many even for the first merges, which take the commonest pairs.",
        40: "An early merge may change so many. The commonest pairs are long gone.",
    },
)

# %%
before = table
for k, pair in enumerate(expected[:99]):
    before = merge_all(before, pair, 256 + k)
after = merge_all(before, expected[99], 256 + 99)

old, new = count(before), count(after)
changed = [pair for pair in old | new if old.get(pair) != new.get(pair)]  # | joins two dicts
n_rows = len([a for a, b in zip(before, after) if a != b])
print(n_rows, "of", len(table), "rows change")
print(len(changed), "of", len(old), "counts change")

# %% fold [markdown]
# <details><summary>The answer, explained</summary>
#
# One. The pairs that are spread over the most words merged long ago, and this one owes its count to a
# single word's weight. So nearly all of our merging changes nothing, and nearly all of our counting
# finds out what we already knew.
#
# </details>

# %% [markdown]
# ## Update the counts
#
# In place of counting afresh, we can correct the counts that we have. Look at one row, with letters
# for tokens, as `a b` merges. Subtracting one `Counter` from another keeps what is left over.

# %%
old = Counter(plain.count_pairs(["s", "t", "a", "b", "l", "e"]))
new = Counter(plain.count_pairs(["s", "t", "ab", "l", "e"]))

print("gone:", list(old - new))
print("new: ", list(new - old))

# %% [markdown]
# The pair goes, and so do the pairs on each side of it. Unless you subtract those two as well, you
# have **stale counts**: the trainer will later merge a pair that is no longer there.
#
# The safe way to update is to take a row out of the counts, merge it, and put it back. To find the
# rows without searching, we keep an **index**: for each pair, the set of rows that have held it. A
# `defaultdict(set)` is a dict in which a missing key starts as an empty set. `add` puts an item in
# a set, and `del` takes a key out of a dict.

# %%
from collections import defaultdict


class Books:
    """A table, with its counts and its index kept up to date."""

    def __init__(self, table):
        self.table, self.counts, self.index = list(table), {}, defaultdict(set)
        for row in range(len(table)):
            self.enter(row, +1)

    def enter(self, row, sign):
        tokens, weight = self.table[row]
        for pair in zip(tokens, tokens[1:]):
            self.index[pair].add(row)
            self.counts[pair] = self.counts.get(pair, 0) + sign * weight
            if self.counts[pair] == 0:
                del self.counts[pair]


# %% [markdown]
# `enter` with a sign of -1 takes a row out. Now both slow steps are cured: we merge, and count again,
# only in the rows that the index names.


# %%
def update(books, pair, new_id):
    for row in list(books.index[pair]):
        tokens, weight = books.table[row]
        books.enter(row, -1)
        books.table[row] = (plain.merge(tokens, pair, new_id), weight)
        books.enter(row, +1)


def train_by_updating(table, n_merges):
    books, merges = Books(table), []
    for new_id in range(256, 256 + n_merges):
        merges.append(pick(books.counts))
        update(books, merges[-1], new_id)
    return merges


train_by_updating(table, 200) == expected

# %% predict [markdown]
# It is quick enough now for a larger job: the varied prose, and 1,000 merges. After each change,
# profile again.
#
# **Predict.** Which of the two steps takes longer now, `pick` or `update`?

# %% checker
SLOWER_STEP = Prediction(
    choices=["pick", "update"],
    answer="pick",
    why="`pick` still reads every count, while `update` now reads only a few rows.",
    wrong={"update": "It does the work of the two slow steps, but on very few rows."},
)

# %% tags=["nbval-ignore-output"]
prose_table = distinct(prose_chunks)
profile(train_by_updating, prose_table, 1000, ["pick", "update"])

# %% fold [markdown]
# <details><summary>The answer, explained</summary>
#
# `pick`, the step that was not worth improving. It looks through every count to choose one pair.
# When you speed up the slow step, another becomes the slow one. The next two sections are two cures.
#
# </details>

# %% [markdown]
# ## A heap
#
# A **heap** is a list that is kept in just enough order for its smallest item to be at the front.
# Putting an item in, or taking the smallest out, touches only a few of the others, however long the
# list is. Python's `heapq` does both.

# %%
import heapq

heap = []
for item in [(-4, "on"), (-6, "he"), (-5, "th")]:
    heapq.heappush(heap, item)

print(heapq.heappop(heap), "comes out first, and then", heapq.heappop(heap))

# %% [markdown]
# With minus the count in front, the smallest item is the commonest pair. The snag is that counts
# fall, and an item deep in a heap is hard to find. So leave it there, out of date. When it reaches
# the front, check it. If its count has fallen, put it back with the true one.
#
# That is safe because an old pair's count never rises: an item that is out of date can only come out
# too early. The new pairs that a merge makes are pushed straight after it.


# %%
def train_with_heap(table, n_merges):
    books, merges = Books(table), []
    heap = sorted([(-n, pair) for pair, n in books.counts.items()])  # a sorted list is a heap
    while len(merges) < n_merges:
        minus_count, pair = heapq.heappop(heap)
        if -minus_count != books.counts.get(pair, 0):
            heapq.heappush(heap, (-books.counts.get(pair, 0), pair))
            continue  # back to the top of the loop, for the next item
        new_id = 256 + len(merges)
        merges.append(pair)
        update(books, pair, new_id)
        for made in count([books.table[row] for row in books.index[pair]]):
            if new_id in made:  # a new pair
                heapq.heappush(heap, (-books.counts[made], made))
    return merges


train_with_heap(table, 200) == expected

# %% [markdown]
# Weights, an index and a heap: that is how rustbpe, our rival at the end of this lesson, trains.
#
# *This is the first place for a break. You now know enough for exercises 1 and 2.*
#
# ## Many merges in one round
#
# A heap takes many tiny steps, each waiting for the last, and arrays want a few large steps. Could one
# look at the counts choose several merges?
#
# Rank the pairs, best first. A **round** merges several from the top of that list, with no new
# ranking between them. When does that give the same merges as one at a time? This helper shows the
# ranking of a tiny text, and the first three merges that it really gets. (The `*` hands `print` the
# items of a list one by one.)


# %%
def ranking(counts):
    return [pair for _, pair in sorted([(-n, pair) for pair, n in counts.items()])]


def compare(words):
    counts, merges = count(distinct(words)), plain.train(words, 3).merges
    names = {i: token.decode(errors="replace") for i, token in plain.vocab_from(merges).items()}
    print("ranking:", *[f"{names[a]}+{names[b]} ({counts[a, b]})" for a, b in ranking(counts)])
    return [f"{names[a]}+{names[b]}" for a, b in merges]


# %% predict [markdown]
# **Predict.** The text has `the` five times, `he` once and `on` four times. The first merge is `h+e`.
# Which is the second? Write it in the same way, as in `"x+y"`.

# %% checker
SECOND_OF_THE = Prediction(
    answer="t+he",
    computed="learned[1]",
    why="Each `the` is now `t he`, so that new pair occurs 5 times.",
    wrong={
        "t+h": "That is second in the ranking. Is any `h` left after the first merge?",
        "o+n": "That occurs 4 times, and the first merge has made a new pair.",
    },
)

# %%
learned = compare(["the"] * 5 + ["he"] + ["on"] * 4)
print("merges: ", *learned)

# %% fold [markdown]
# <details><summary>The answer, explained</summary>
#
# `t+h` is second in the ranking, but it wants the same `h` as `h+e`. Once `h+e` has merged, no `t+h`
# is left. Nor may a round skip it and go on to `o+n`, since the new pair `t+he` comes first. The
# round has to stop.
#
# </details>

# %% predict [markdown]
# Two pairs can **overlap** if the right token of one is the left token of the other.
#
# **Predict.** The next text has `to` five times, `ta` four times and `no` three times. Its three
# pairs share tokens. Are they still the first three merges, in that order?

# %% checker
RANKING_HOLDS = Prediction(
    choices=["yes", "no"],
    answer="yes",
    computed='learned == ["t+o", "t+a", "n+o"]',
    why="None of them can overlap another, so each keeps its count.",
    wrong={"no": "`t+o` and `t+a` both need a `t`, but never the same one."},
)

# %%
learned = compare(["to"] * 5 + ["ta"] * 4 + ["no"] * 3)
print("merges: ", *learned)

# %% fold [markdown]
# <details><summary>The answer, explained</summary>
#
# Yes. They share tokens only on the same side. A `t` has only one right neighbour, so `t+o` and `t+a`
# never want the same `t`.
#
# </details>

# %% predict [markdown]
# **Predict.** One more: `zzzz` five times, and `on` four times. The two pairs have no token in
# common, and the first merge is `z+z`. Which is the second?

# %% checker
SECOND_OF_ZZZZ = Prediction(
    answer="zz+zz",
    computed="learned[1]",
    why="Each `zzzz` is now `zz zz`, so that new pair occurs 5 times.",
    wrong={
        "o+n": "That occurs 4 times. What has become of each `zzzz`?",
        "zz+z": "A merge replaces every occurrence, so no single `z` is left.",
    },
)

# %%
learned = compare(["zzzz"] * 5 + ["on"] * 4)
print("merges: ", *learned)

# %% fold [markdown]
# <details><summary>The answer, explained</summary>
#
# A pair of equal tokens overlaps *itself*, and the new pair `zz+zz` has jumped the queue.
#
# </details>

# %% [markdown]
# Those three texts give the whole rule for a round, the **safe prefix** of the ranking:
#
# > Take pairs from the top. Stop **before** a pair that can overlap one already taken. Stop
# > **after** a pair of equal tokens.

# %% [markdown]
# ### Why is that exact?
#
# The exercises need only the rule. Here is its proof.
#
# Partway through a round, one-at-a-time training would count again. It could choose something other
# than the round's next pair in only three ways.
#
# 1. **That pair's count fell.** But only a pair that overlaps a merged one loses anything, and this
#    one does not.
# 2. **An old pair rose.** But a merge never brings two old tokens together.
# 3. **A new pair is ahead.** This takes longer to rule out.

# %% [markdown]
# Go back to `the`, where merging `h+e` made the new pair `t+he`. Wherever `t+he` stands, `t+h` stood
# before. Call that its **parent**: the two old tokens that meet at its `+`.
#
# The parent's count was 5, so the new pair's is at most 5. It also loses a tie, because a new token
# has a larger id than any old one. So **a new pair ranks behind its parent's old place.**
#
# And where is that place? `t+h` overlaps `h+e`, so the rule keeps it out of the round. It is behind
# the whole round, and so the new pair is too. The same goes for every kind of new pair, after `h+e`
# and `o+n` have merged:
#
# | New pair | Its parent | The parent overlaps |
# |---|---|---|
# | `t+he`, new on the right | `t+h` | `h+e` |
# | `he+r`, new on the left | `e+r` | `h+e` |
# | `he+on`, two new tokens | `e+o` | both `h+e` and `o+n` |
# | `he+he`, one new token twice | `e+h` | `h+e` |
#
# The one exception was in `zzzz`. The parent of `zz+zz` is `z+z` *itself*, which is in the round.
# That is why a round ends after a pair of equal tokens.

# %% [markdown]
# Let us watch this in the first round on the prose. `round_length` is the package's version of
# the rule, and you will write your own. The bars are the counts before the round. The line is the
# highest count of any new pair after it.

# %%
from jbpe.fast.rounds import round_length

books = Books(prose_table)
ranked = ranking(books.counts)
length = round_length(ranked)

ax = plots.figure("No new pair can overtake the round", "pairs, best first", "count")
old_counts = [books.counts[pair] for pair in ranked[:12]]
for k, pair in enumerate(ranked[:length]):
    update(books, pair, 256 + k)
best_new = max([n for pair, n in books.counts.items() if max(pair) >= 256])

ax.bar(range(length), old_counts[:length], label="the round")
ax.bar(range(length, 12), old_counts[length:], color="lightgrey", hatch="//", label="must wait")
ax.axhline(best_new, color="black", linestyle="--", label="best new pair, after the round")
ax.set_xticks(range(12), [f"{chr(a)}+{chr(b)}".replace(" ", "␣") for a, b in ranked[:12]])
ax

# %% predict [markdown]
# The round stops before `t+h`, which overlaps both `␣+t` and `h+e`. The best new pair is ahead of
# some that must wait, but behind the whole round.
#
# The proof leaned on our tie rule. Under another rule a new pair could win a tie, and rounds would
# not be exact.
#
# **Predict.** At three merges to a round, 1,000 merges would take about 330 rounds. But the vocabulary
# grows as we go. Will it take far *fewer* rounds, about the *same* number, or far *more*?

# %% checker
ROUNDS_TAKEN = Prediction(
    choices=["fewer", "same", "more"],
    answer="fewer",
    computed='"fewer" if len(progress) < 200 else "same"',
    why="Rounds get longer as the vocabulary grows, since two pairs then seldom overlap.",
    wrong={
        "same": "That would be so if the best pairs were always made of the same few letters.",
        "more": "There are more pairs, but they are spread over many more tokens.",
    },
)


# %%
def train_in_rounds(table, n_merges, progress=None):
    books, merges = Books(table), []
    while len(merges) < n_merges:
        ranked = ranking(books.counts)[: n_merges - len(merges)]
        for pair in ranked[: round_length(ranked)]:
            update(books, pair, 256 + len(merges))
            merges.append(pair)
        if progress is not None:
            progress.append(len(merges))
    return merges


progress = []
merges = train_in_rounds(prose_table, 1000, progress)
print(len(progress), "rounds. The same merges:", merges == train_by_updating(prose_table, 1000))

# %% fold [markdown]
# <details><summary>The answer, explained</summary>
#
# Far fewer. Rounds get longer as training goes on, since there are more
# tokens, and two pairs seldom meet.
#
# </details>

# %% [markdown]
# Now all five trainers on one job, without the profiler. We keep the best of a few tries, because
# whatever else your computer is doing can only add time.

# %% tags=["nbval-ignore-output"]
from time import perf_counter


def seconds(function, tries=3):
    times = []
    for _ in range(tries):
        start = perf_counter()
        function()
        times.append(perf_counter() - start)
    return min(times)


times = {
    "recount every chunk": seconds(lambda: train_by_recounting(every_chunk, 200), 1),
    "distinct chunks": seconds(lambda: train_by_recounting(distinct(chunks), 200)),
    "updated counts": seconds(lambda: train_by_updating(distinct(chunks), 200)),
    "updated, with a heap": seconds(lambda: train_with_heap(distinct(chunks), 200)),
    "updated, in rounds": seconds(lambda: train_in_rounds(distinct(chunks), 200)),
}
plots.bars(times, "The same 200 merges, for a small part of the work", "seconds")

# %% predict [markdown]
# All of that came from doing less, in plain Python. Do not expect rounds to beat the heap here, since
# each round sorts every count. They pay under JAX, where each trip from Python has a fixed cost
# (lesson 8), and a whole round can be one trip.
#
# ## Encoding by levels
#
# Replaying 1,000 merges takes 1,000 passes over the text. Lesson 10's ranks avoid that, but take
# one small step at a time, as a heap does. So which merges could share a pass?
#
# **Predict.** Each of these texts gets two merges. For which texts does the order of the two matter?
#
# | Text | Merges |
# |---|---|
# | `heon` | `h+e` and `o+n` |
# | `the` | `h+e` and `t+h` |
# | `her` | `h+e` and `he+r` |

# %% checker
ORDER_MATTERS = Prediction(
    answer={"the", "her"},
    form='a list of the texts, such as ["one", "two"]',
    computed="{t for t, p in trials.items() if replay(t, p) != replay(t, p[::-1])}",
    why="The merges of `the` overlap, and one of `her` makes a token of the other.",
    wrong={
        ("the",): "Also try `he+r` before `h+e`. Is there a `he` for it to find?",
        ("her",): "`h+e` and `t+h` both want the one `h` in `the`.",
        ("heon", "the", "her"): "The merges of `heon` have no token in common.",
    },
)


# %%
def replay(text, pairs):
    tokens = list(text)
    for left, right in pairs:
        tokens = plain.merge(tokens, (left, right), left + right)
    return " ".join(tokens)


trials = {
    "heon": [("h", "e"), ("o", "n")],
    "the": [("h", "e"), ("t", "h")],
    "her": [("h", "e"), ("he", "r")],
}
for text, pairs in trials.items():
    backwards = pairs[::-1]
    print(f"{replay(text, pairs):6} or, in the other order,  {replay(text, backwards)}")

# %% fold [markdown]
# <details><summary>The answer, explained</summary>
#
# In `the`, the two merges want the same `h`, and the first to run gets it. In `her`, `he+r` finds
# nothing until `h+e` has made its token. In `heon`, neither touches the other.
#
# </details>

# %% [markdown]
# A merge must **wait** for an earlier one that it can overlap, and for those that make its two
# tokens. Two merges can share a pass unless one waits for the other, directly or through a chain.
#
# A merge that waits for nothing has **level** 1. Any other has a level one above the highest that it
# waits for. Here are our first 20 merges, in the order learned. Each has an arrow from the merges on
# the level just below that it waits for.

# %%
from jbpe.course.lessons.l11_going_fast.picture import draw_levels

draw_levels(merges[:20])

# %% predict [markdown]
# Find `␣the`. Which two merges made its tokens? Then find `nd`. It is made of single bytes, so why
# must it wait?
#
# Each row of the picture can be one pass. To test that, we replay all the merges level by level, and
# *backwards* within each level.
#
# **Predict.** Compare the rule for a level with the rule for a round. Do the 1,000 merges have *fewer*
# levels than they took rounds, the *same* number, or *more*?

# %% checker
LEVELS_NEEDED = Prediction(
    choices=["fewer", "same", "more"],
    answer="fewer",
    computed='"fewer" if max(level_of) < len(progress) else "more"',
    why="A round must stop at an overlap. A level can pass over it, and gather more.",
    wrong={
        "same": "Both mind overlaps, but only a round has to take its merges in order.",
        "more": "No merge waits for another of its round, so each round fits in one pass.",
    },
)

# %%
from jbpe.fast.levels import merge_levels

level_of = merge_levels(merges)

text = data.prose_held_out()[:2000]
tokens = list(text.encode())
for k in sorted(range(1000), key=lambda k: (level_of[k], -k)):
    tokens = plain.merge(tokens, merges[k], 256 + k)

print(max(level_of), "levels. The same ids:", tokens == plain.encode(text, merges))

# %%
sizes = list(range(0, 1001, 50))
curves = {
    "one merge at a time": (sizes, sizes),
    "training in rounds": (progress, range(1, len(progress) + 1)),
    "encoding by levels": (sizes, [max(level_of[:size], default=0) for size in sizes]),
}
title = f"{len(merges):,} merges take {len(progress)} rounds, or {max(level_of)} levels"
plots.lines(curves, title, "merges", "steps")

# %% fold [markdown]
# <details><summary>The answer, explained</summary>
#
# Fewer. A round stops at the first overlap, but a level gathers merges from all over the list, which
# is already known. A merge adds a level only if it waits for one on the very top level.
#
# </details>

# %% [markdown]
# ### A level as arrays
#
# To merge a level in one step, an array program must compare every position with every pair of the
# level. Lesson 5's broadcasting can do that. `[:, None]` turns a row of values into a column, and a
# column compared with a row gives a table.
#
# Here it is on an easier job, swapping some letters for others.

# %%
import jax.numpy as jnp

from jbpe.pairs import encode_text

letters, swap, swap_for = encode_text("cabs"), encode_text("as"), encode_text("uy")

matches = letters[:, None] == swap  # a row for each letter, and a column for each swap
print(matches.astype(int))

found = jnp.any(matches, axis=1)  # does the row hold a True?
replacement = swap_for[jnp.argmax(matches, axis=1)]  # an array of positions picks a value for each
bytes(jnp.where(found, replacement, letters).tolist())

# %% [markdown]
# In the practice, you will do the same with pairs, and finish with lesson 7's skip mask.
#
# *This is the second place for a break. You now know enough for all the exercises.*
#
# ## The real engine
#
# `BPETokenizer` is weights, updated counts, rounds and levels, on arrays. It differs from our toy in
# how it keeps the books.
#
# | | This lesson | `BPETokenizer` |
# |---|---|---|
# | Splitting | a regular expression | array operations, for GPT-2's and GPT-4's patterns |
# | The index names | rows | single positions, so an unsplit text is quick too |
# | Closing a gap | builds a new list | each token notes where its neighbours are, and nothing moves |
# | Ranking | sorts all the pairs | keeps only the best few hundred in order |
# | Merging | a Python loop, pair by pair | jitted JAX, a round or a level at once, with lesson 7's scan for runs such as `zzzz` |
#
# It is in the package's folder `jbpe/fast`, whose `__init__.py` has a map. Do exercises 3 and 5
# first, since `rounds.py` and `levels.py` answer them.

# %% [markdown]
# ## The race
#
# Our rivals are written in Rust, a language that is compiled before you install it. **rustbpe**
# trains, and tiktoken encodes. The text is Python's own documentation, about half a megabyte. It
# differs between versions of Python, so your numbers will not be quite ours.
#
# A fair race has four rules:
#
# 1. The same job: the same text, pattern and number of merges.
# 2. The same answer, checked before any time counts.
# 3. Compile time shown apart, and not hidden.
# 4. Report the losses too.

# %%
from jbpe import BPETokenizer
from jbpe.split import PATTERNS

docs = data.python_docs()
N_MERGES = 2000


def with_toy():
    return plain.vocab_from(train_with_heap(distinct(split(docs, "gpt2")), N_MERGES))


def with_jbpe():
    tok = BPETokenizer(pattern="gpt2")
    tok.train(docs, N_MERGES)
    return tok.vocab


def with_rustbpe():
    tok = rustbpe.Tokenizer()
    tok.train_from_iterator(iter([docs]), 256 + N_MERGES, pattern=PATTERNS["gpt2"])
    return {i: bytes(token) for token, i in tok.get_mergeable_ranks()}


# %% tags=["nbval-ignore-output"]
trainers = {"this lesson's toy": with_toy, "BPETokenizer": with_jbpe}
try:
    import rustbpe

    trainers["rustbpe"] = with_rustbpe
except ImportError:
    print("rustbpe is not installed, so it will not run.")

# %% [markdown]
# Each runner returns its vocabulary. The referee, which you need not read, times each runner's first call and its best of four. It plots
# nothing unless all their answers agree. Inside
# `compiling_afresh`, as in lesson 6, JAX uses no program that it has kept in memory or on disk. What our first call takes beyond our best is then the compile time.

# %%
from jbpe.course.compiling import compiling_afresh


def race(runners, job):
    answers, first, best = [], {}, {}
    for name, run in runners.items():
        with compiling_afresh():
            start = perf_counter()
            answers.append(run())
            first[name] = perf_counter() - start
        assert answers[-1] == answers[0], f"{name} gives another answer"
        best[name] = min(first[name], seconds(run))
    times = {name: (0, best[name]) for name in runners}  # compile time, and run time
    times["BPETokenizer"] = (first["BPETokenizer"] - best["BPETokenizer"], best["BPETokenizer"])
    once, later = min(first, key=first.get), min(best, key=best.get)
    verdict = "both calls" if once == later else f"the first call, and {later} a later one"
    return plots.compile_and_run(times, f"{job}: {once} wins {verdict}")


# %% predict [markdown]
# **Predict.** You train just once on this text. Which finishes first, *BPETokenizer* or *rustbpe*?

# %% checker
TRAINS_FIRST = Prediction(
    choices=["BPETokenizer", "rustbpe"],
    answer="rustbpe",
    why="It was compiled before you installed it, and this job is small.",
    wrong={"BPETokenizer": "Its first call has to compile, and that outlasts the whole job."},
)

# %% tags=["nbval-ignore-output"]
race(trainers, "Training")

# %% fold [markdown]
# <details><summary>The answer, explained</summary>
#
# rustbpe has finished before we have compiled, and even the toy may beat our first call. The rest
# of the order depends on your computer. On so short a text, much of our time is the fixed cost of each
# round, even once compiled.
#
# </details>

# %% [markdown]
# Next, encoding. `to_tiktoken` hands our merges to tiktoken. We train on one half of the text and
# encode the other. tiktoken returns a list, so we must too. `tolist` also waits for JAX to finish.

# %% tags=["nbval-ignore-output"]
tok = BPETokenizer(pattern="gpt2")
tok.train(docs[: len(docs) // 2], N_MERGES)
rival = tok.to_tiktoken()

unseen = docs[len(docs) // 2 :]
encoders = {
    "BPETokenizer": lambda: tok.encode(unseen).tolist(),
    "tiktoken": lambda: rival.encode_ordinary(unseen),
}
race(encoders, "One long text")

# %% [markdown]
# On jobs this small, Rust wins every first call. Arrays need a long text to repay their fixed costs.
# On ten megabytes, once compiled, `BPETokenizer` ties with rustbpe and beats tiktoken. It still loses
# to two newer Rust encoders, gigatoken and `tokenizers` 1.0. `docs/performance.md` has the figures.
#
# Try setting `N_MERGES` to 200, and then to 3,000. Whose time grows most?
#
# ## The whole encoder inside `jit`
#
# So why write a tokenizer in JAX? Because `jit` cannot trace a Rust library, and it can trace arrays.
#
# Lesson 8's encoder makes a pass for each merge. Levels allow far fewer: in one pass, every chunk
# merges the pairs at its own lowest level. Here are the chunks `zzzz` and `␣the`, with a made-up
# level for the pair that starts at each position. `segment_min` finds the lowest in each chunk.

# %%
import jax

from jbpe.pairs import resolve_skip_mask

NEVER = 99  # no pair crosses the end of a chunk
#                  z  z  z  z      ␣  t  h  e
level = jnp.array([3, 3, 3, NEVER, 2, 4, 1, NEVER])
chunk = jnp.array([0, 0, 0, 0, 1, 1, 1, 1])

lowest = jax.ops.segment_min(level, chunk, num_segments=2)
is_cand = (level == lowest[chunk]) & (level != NEVER)
print("candidates:", is_cand.astype(int))
print("merged:    ", (is_cand & ~resolve_skip_mask(is_cand)).astype(int))

# %% [markdown]
# Your scan from lesson 7 settled `zzzz`, while the other chunk merged `h+e`. Then `compact` closes the
# gaps, and a `while_loop` repeats the pass until no candidate is left. That is `jbpe/device/merging.py`,
# and `tok.encode_array` runs it after a split that is made of arrays too.
#
# It takes bytes, padded with 255, which UTF-8 never uses. It returns as many ids, padded with `PAD_ID`.
# With lesson 8's `jax.vmap` it takes many rows. So one compiled program can go
# from raw bytes to each token's embedding. Padding gets zeros.

# %%
tok = BPETokenizer(pattern="gpt2")
tok.train(data.prose(), 1000)
embeddings = jax.random.normal(jax.random.key(0), (tok.vocab_size, 4))


@jax.jit
def embed(embeddings, rows):
    ids = jax.vmap(tok.encode_array)(rows)
    return ids, embeddings.at[ids].get(mode="fill", fill_value=0)


lines = ["in the morning", "zzzz"]
rows = jnp.array([list(line.encode().ljust(16, b"\xff")) for line in lines], jnp.uint8)
ids, vectors = embed(embeddings, rows)
print(rows.shape, "bytes became", vectors.shape, "numbers")
print(ids[0, :5].tolist(), "and from encode:", tok.encode(lines[0]).tolist())

# %% [markdown]
# Python sees no id between the bytes and the embeddings. On a CPU, `encode` is still much quicker for
# ids alone, since it merges each distinct chunk only once.
#
# ## Recap
#
# - **Profile** first, and again after each change, because the slow step moves.
# - Keep each distinct chunk once, with a **weight**.
# - Update the counts, and use an **index** to touch only what changes.
# - A **heap** finds the best pair without looking at them all.
# - A **round** merges the **safe prefix** of the ranking. It is exact because pairs that cannot
#   **overlap** keep their counts, and a new pair ranks behind its parent.
# - A **level** holds merges that need not wait for each other, and takes one pass.
# - Check the answer before the time, and show compile time apart.
# - `encode_array` is levels and your scan in one loop, so it runs inside `jit`.
#
# ## Sources
#
# - Andrej Karpathy, [rustbpe](https://github.com/karpathy/rustbpe). Its trainer, in `src/lib.rs`, has
#   weights, an index, and a heap whose items are checked as they come out.
# - Alexander P. Morgan, ["Batching BPE Tokenization Merges"](https://arxiv.org/abs/2408.04653), arXiv,
#   2024. Another trainer that merges many pairs at a time, in plain Python.
# - The Python authors, [`heapq`](https://docs.python.org/3/library/heapq.html), Python documentation.
#   How a heap is laid out in a list.
#
# ## Next
#
# Now build and profile your own fast trainer in [the exercises](../exercises/11_going_fast.ipynb).
#
# Then go on to [lesson 12, {{title 12}}](12_your_own_tokenizer.ipynb), where the text is yours.
