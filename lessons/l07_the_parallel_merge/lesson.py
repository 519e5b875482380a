# %% checker
from jbpe.course import Prediction

TITLE = "The parallel merge"
PART = "JAX"
QUESTION = "Can a left-to-right loop run all at once?"
HOURS = "3"

TABLES = ["clear", "flip", "keep", "set"]

# %% [markdown]
# # 7. {{title 7}}
#
# Your `merge` from lesson 2 goes along the text from left to right. What it does at each position
# depends on what it did at the one before. Could a million positions still be merged *all at once*?
#
# They can, and in this lesson you find out how. At the end, your own merger will give the same ids
# as the tokenizer of GPT-2, a real language model. (Only that last comparison needs the internet.)
#
# After this lesson you can:
#
# - turn a loop with a small carry into a parallel scan, `lax.associative_scan`;
# - remove items from an array without changing its length;
# - count a scan's work and depth, and say on which machines it wins.
#
# Open [the exercises](../exercises/07_the_parallel_merge.ipynb) beside this lesson. After each new
# idea you will write one function there. Allow three hours for both, with two breaks.

# %% [markdown]
# ## A first try
#
# We want to merge the pair `a n` in `banana`. One comparison finds every place where the pair
# occurs. We call those places **candidates**. Position `i` of the mask is about tokens `i` and
# `i + 1`, so the mask is one shorter than the text.

# %% figure
"pairs_between_tokens"

# %%
import jax
import jax.numpy as jnp
from jax import lax

from jbpe.course import predictions
from jbpe.pairs import encode_text

guess = predictions("07_the_parallel_merge")  # for your answers to each Predict


def candidates(text, pair):
    tokens = encode_text(text)  # uint32[n]
    left, right = encode_text(pair)
    return (tokens[:-1] == left) & (tokens[1:] == right)  # bool[n - 1]


candidates("banana", "an")

# %% [markdown]
# The simplest plan is that every candidate merges. We call it the **naive mask**.
#
# The helper `cut` shows the tokens that a mask gives. A position that merges takes the next letter,
# and that letter disappears from its own place. `cut` is only for looking, so it is plain Python.

# %%
from jbpe.viz import show_tokens


def cut(text, does_merge):
    does_merge = does_merge.tolist() + [False]  # no pair starts at the last letter
    pieces = []
    for i in range(len(text)):
        if i > 0 and does_merge[i - 1]:
            continue  # the position before has taken this letter: go on to the next i
        if does_merge[i]:
            pieces.append(text[i] + text[i + 1])
        else:
            pieces.append(text[i])
    return pieces


show_tokens(cut("banana", candidates("banana", "an")))

# %% predict [markdown]
# That is right, and no loop was needed to make the mask.
#
# **Predict.** The text is `aaa`, and the pair is `a a`. Write down the candidates, and follow `cut`
# by hand. Which list of tokens does the naive mask give?

# %% checker
NAIVE_TOKENS = Prediction(
    answer=["aa"],
    computed="pieces",
    why="Both positions merge, so the second and third letters both leave their places.",
    wrong={
        ("aa", "a"): "That is what a merge should give. But the second position is a "
        "candidate too, so it takes the last `a`.",
        ("aa", "aa"): "The second position does merge, but the first has taken its letter, "
        "so `cut` passes over it.",
        ("aaa",): "A position takes only the one letter to its right.",
    },
)

# %%
pieces = cut("aaa", candidates("aaa", "aa"))
show_tokens(pieces)

# %% fold [markdown]
# <details><summary>The answer, explained</summary>
#
# Three letters went in, and two came out. The two candidates **overlap**: both use the middle `a`.
# Lesson 2's loop uses no token twice, and gives `aa a`.
#
# </details>

# %% [markdown]
# Few English words have a letter three times in a row. But programs, lines of dashes and DNA are
# full of such runs. In Python code, one of the most common pairs is two spaces. Let us merge that
# pair with the naive mask, and put the tokens together again.

# %%
program = """\
for word in words:
    if word in counts:
        counts[word] += 1
"""

print("".join(cut(program, candidates(program, "  "))))
print("".join(cut("GATTTTTTACA", candidates("GATTTTTTACA", "TT"))), "was GATTTTTTACA")

# %% [markdown]
# Spaces were lost, and the program no longer runs. The DNA is damaged too. No error warned us.
#
# ## A second try
#
# Of two candidates that overlap, only the first may merge. The second must be **skipped**. So let us
# skip a candidate if the position to its left is a candidate too. To see its left neighbour, each
# position needs the mask moved one place to the right.


# %%
def shift_right(mask):
    """Each position gets the value from its left, and the first gets False."""
    return jnp.concatenate([jnp.array([False]), mask])[:-1]


is_cand = candidates("aaa", "aa")
show_tokens(cut("aaa", is_cand & ~shift_right(is_cand)))  # ~ turns True to False, and False to True

# %% predict [markdown]
# That fixes `aaa`. Here is a harder text, which we keep for the rest of the lesson.
#
# **Predict.** Which list of tokens does the second try give for `baaaaabaa`, when the pair is `a a`?

# %% checker
SHEEP_TOKENS = Prediction(
    answer=["b", "aa", "a", "a", "a", "b", "aa"],
    computed="pieces",
    why="Of the four candidates in a row, only the first has no candidate to its left.",
    wrong={
        ("b", "aa", "aa", "a", "b", "aa"): "That is what a merge should give. The second try asks "
        "whether the left neighbour is a candidate, and not whether it merged.",
        ("b", "aa", "b", "aa"): "That is the naive mask's answer. A skipped candidate takes "
        "no letter away.",
    },
)

# %%
text = "baaaaabaa"
is_cand = candidates(text, "aa")
pieces = cut(text, is_cand & ~shift_right(is_cand))
show_tokens(pieces)

# %% fold [markdown]
# <details><summary>The answer, explained</summary>
#
# Lesson 2's loop gives `b aa aa a b aa`, so we missed a merge. The third candidate does have a
# candidate to its left. But that one was skipped itself, so it took nothing.
#
# In a run of candidates, the first, third and fifth merge. So what a position does depends on where
# its run *began*.
#
# </details>

# %% [markdown]
# **Now write** exercise 1, `breaking_text`, in
# [the exercises](../exercises/07_the_parallel_merge.ipynb). Would it help to look two places back,
# or sixty? You will show that no distance is enough.

# %% [markdown]
# ## The loop remembers one bit
#
# Go back to the loop, which is right on every text. What does it need to know about the past? Only
# this: *did the position before me merge?* That is one bit, a 0 or a 1. We call it the **skip flag**.
#
# | Flag in | Position | What happens | Flag out |
# |---|---|---|---|
# | 0 | candidate | it merges | 1 |
# | 1 | candidate | it is skipped | 0 |
# | 0 or 1 | no candidate | nothing | 0 |
#
# With lesson 6's `lax.scan`, the flag is the carry.


# %%
def step(flag_in, cand):
    flag_out = cand & ~flag_in
    return flag_out, flag_in  # the next carry, and this position's output


def skip_mask_by_loop(is_cand):
    last_flag, flags_in = lax.scan(step, jnp.array(False), is_cand)
    return flags_in


skip = skip_mask_by_loop(is_cand)
print("candidate", is_cand.astype(int))
print("skip     ", skip.astype(int))
show_tokens(cut(text, is_cand & ~skip))

# %% predict [markdown]
# The flags that come *in* form the **skip mask**. A position merges if it is a candidate and is not
# skipped. That is right, but it is still a loop: a million positions take a million steps, one after
# another.
#
# ## Sharing the work
#
# Could two people share the work? Take the candidates `0 1 1 1 1 1 1`. You get the left four, and a
# friend gets the right three. We call such a row of neighbouring positions a **stretch**. For now we
# want only the flag that comes out at the end.
#
# It seems that your friend must wait for you. But they could start now, and prepare an answer for
# everything that can happen on your side. This is the main idea of the lesson, so take your time.
#
# **Predict.** Your friend cannot see your four positions, which could be any of 16 patterns of 0
# and 1. How many passes along their own stretch must they make, to be ready for all 16?

# %% checker
WALKS = Prediction(
    answer=2,
    computed="len(prepared)",
    why="Only the flag reaches your friend, and it is 0 or 1.",
    wrong={
        16: "That would work, but most of those passes would be the same. What reaches your "
        "friend from your stretch?",
        1: "One pass needs the flag that comes in, and your friend does not know it yet.",
        4: "It does not depend on how long the stretches are.",
    },
)

# %%
from itertools import product


def flag_after(stretch, flag):
    """Make one pass along a stretch, and give the flag that comes out."""
    for cand in stretch:
        flag = int(cand and not flag)
    return flag


prepared = {}
for yours in product([0, 1], repeat=4):  # every pattern of four 0s and 1s
    arrives = flag_after(yours, 0)
    if arrives not in prepared:
        prepared[arrives] = flag_after([1, 1, 1], arrives)
        print("a pass: if", arrives, "comes in, out goes", prepared[arrives])

# %% fold [markdown]
# <details><summary>The answer, explained</summary>
#
# Two. Only the flag crosses from your stretch to theirs, and it is 0 or 1. So they can work out
# both cases while you work. That is just as true if each of you has a million positions.
#
# </details>

# %% figure
"both_answers"

# %% [markdown]
# ## A stretch is a function
#
# Your friend's two answers make a tiny function: a flag goes in, and a flag comes out. It is the
# **transition function** of their stretch. We write it as a **table**, a tuple of two entries:
# *(what goes out if 0 comes in, what goes out if 1 comes in)*.
#
# Your friend's table is `(1, 0)`. When your flag arrives, they look up `table[flag]`, and have the
# answer at once. However long a stretch is, its table is one of these four.

# %% figure
"four_tables"

# %% [markdown]
# Now give *every* position to a different friend. A candidate flips the flag, and any other position
# clears it. So `baaaaabaa` becomes a list of eight tables.

# %%
CLEAR, FLIP, KEEP, SET = (0, 0), (1, 0), (0, 1), (1, 1)
NAME = {CLEAR: "clear", FLIP: "flip", KEEP: "keep", SET: "set"}

tables = [(flag_after([cand], 0), flag_after([cand], 1)) for cand in is_cand.tolist()]
print(tables)
print([NAME[table] for table in tables])

# %% [markdown]
# To pass the flag from friend to friend would be the loop again. But two neighbours can make one
# table out of their two, *without knowing any flag*.
#
# Call the tables `first` and `then`. If 0 comes in, `first[0]` comes out of the first, so
# `then[first[0]]` comes out of the second. The same goes for 1. To do one function and then another
# is to **compose** them.

# %% figure
"two_in_series"

# %% predict [markdown]
# **Predict.** Which table is flip and then flip? And which is clear and then flip? Send a 0 along
# the wires, and then a 1.

# %% checker
FLIP_THEN_FLIP = Prediction(
    choices=TABLES,
    answer="keep",
    computed="NAME[compose(FLIP, FLIP)]",
    why="A 0 becomes 1 and then 0 again. A 1 becomes 0 and then 1 again.",
    wrong={
        "flip": "The second flip undoes the first.",
        "clear": "A 0 does come out as 0. Now send in a 1.",
        "set": "A 1 does come out as 1. Now send in a 0.",
    },
)

# %% checker
CLEAR_THEN_FLIP = Prediction(
    choices=TABLES,
    answer="set",
    computed="NAME[compose(CLEAR, FLIP)]",
    why="Whatever comes in, the clear makes it 0, and the flip makes that 1.",
    wrong={
        "clear": "That is flip and then clear. Here the flip comes last.",
        "flip": "A 0 does come out as 1. But a 1 is cleared before it is flipped.",
        "keep": "After a clear, nothing is left of the flag that came in.",
    },
)


# %%
def compose(first, then):
    return (then[first[0]], then[first[1]])


for first, then in [(FLIP, FLIP), (CLEAR, FLIP), (FLIP, CLEAR)]:
    print(NAME[first], "and then", NAME[then], "is", NAME[compose(first, then)])

# %% fold [markdown]
# <details><summary>The answer, explained</summary>
#
# The second flip undoes the first, so together they keep the flag. After a clear the flag is 0, and
# a flip makes that 1: together they set it.
#
# Compare the last two lines. Clear and then flip is set, but flip and then clear is clear.
#
# </details>

# %% [markdown]
# When you compose, **order matters**: the left stretch is always `first`.
#
# We will compose many tables at once, so we keep them as a **tuple of two arrays**. One array holds
# every table's entry 0, and the other holds every entry 1. The three tables `(1, 0)`, `(0, 0)`,
# `(1, 0)` become `([1, 0, 1], [0, 0, 0])`.
#
# `compose` does not work on those, because only *one* flag can be the index of a tuple. To let a
# whole array of flags choose between two arrays, use `jnp.where`.

# %%
flags = jnp.array([False, True, True, False])
if_0 = jnp.array([10, 20, 30, 40])
if_1 = jnp.array([11, 21, 31, 41])

jnp.where(flags, if_1, if_0)  # the choice for True comes first

# %% [markdown]
# **Now write** exercise 2, `combine`, in [the exercises](../exercises/07_the_parallel_merge.ipynb).
# It is `compose` for arrays. *After that is a good time for a break.*

# %% [markdown]
# ## From a chain to a tree
#
# With three tables, we could compose the left two first, or the right two. Either way, a flag passes
# through the same three functions in the same order. So the result should be the same.
#
# An operation is **associative** if you may put the parentheses where you like. Addition is:
# `(8 + 4) + 2` equals `8 + (4 + 2)`. Subtraction is not. With only four tables, we can try every case.

# %%
agree = 0
for f in NAME:
    for g in NAME:
        for h in NAME:
            if compose(compose(f, g), h) == compose(f, compose(g, h)):
                agree += 1
print(agree, "of", len(NAME) ** 3, "triples agree")

# %% [markdown]
# Composing is associative. It also has an **identity**, keep, which changes nothing, like 0 in
# addition. Values with such an operation and an identity are called a **monoid**. (The exercises do
# not need this word, but you will meet it in other books.)
#
# So we may choose which neighbours to compose first. All that can be done at the same time is one
# **round**. The number of rounds is the **depth**.

# %% figure
"chain_and_tree"

# %% [markdown]
# ## The parallel scan
#
# That tree gives one table, for the whole text. We need a result at *every* position, as a scan
# gives. Let us first solve this for addition, which is easier to check. There the results are the
# running totals, or **prefix sums**, of lesson 6.
#
# The first half, the **up-sweep**, is the tree that you just saw. It adds neighbours, and already
# finishes some positions. The second half, the **down-sweep**, finishes the others: each takes a
# finished total from its left.

# %% figure
"sweeps"

# %% [markdown]
# Look at the figure as three steps.
#
# 1. **Combine neighbours** (round 1). That gives a list half as long, `4 5 14 8`.
# 2. **Scan that shorter list** (rounds 2 to 4). That gives `4 9 23 31`, the finished results for
#    positions 1, 3, 5 and 7.
# 3. **Finish the positions between them** (round 5). Each combines the result on its left with its
#    own item: 4 + 4, 9 + 5 and 23 + 2.
#
# The slice `[1::2]` means "from position 1, every second one", so it names the positions of step 2.
#
# Step 2 is the same job again, on half as many items. So the function can call *itself*. That is
# **recursion**. It stops at the **base case**: a list of one item, which is its own scan.

# %% fold [markdown]
# <details><summary>Open this if recursion is new to you</summary>
#
# When a function calls a function, it waits, and its own variables are kept safe. That is also true
# when it calls itself.
#
# ```python
# def add_up_to(n):
#     if n == 1:
#         return 1  # the base case
#     return add_up_to(n - 1) + n
# ```
#
# `add_up_to(3)` waits for `add_up_to(2)`, which waits for `add_up_to(1)`. That one returns 1 at
# once. Then the second returns 1 + 2, and then the first returns 3 + 3. Each call has its own `n`.
#
# To read a recursion, do not follow every call. Assume that the smaller call is right, and check
# only what is done with its result.
#
# </details>


# %%
def tree_scan(combine, items):
    if len(items) < 2:
        return items  # the base case
    shorter = []
    for i in range(0, len(items) - 1, 2):  # step 1
        shorter.append(combine(items[i], items[i + 1]))
    results = list(items)  # a copy
    results[1::2] = tree_scan(combine, shorter)  # step 2, into positions 1, 3, 5, ...
    for i in range(2, len(items), 2):  # step 3, for positions 2, 4, 6, ...
        results[i] = combine(results[i - 1], items[i])
    return results


def add(a, b):
    return a + b


tree_scan(add, [3, 1, 4, 1, 5, 9, 2, 6])

# %% predict [markdown]
# **Predict.** We call `tree_scan(add, [1, 2, 3, 4, 5, 6])`. In its step 2, which list does the smaller
# call return?

# %% checker
STEP_TWO = Prediction(
    answer=[3, 10, 21],
    computed="finished",
    why="`shorter` is `[3, 7, 11]`, and the smaller call returns its prefix sums.",
    wrong={
        (3, 7, 11): "That is `shorter`. What does a scan of it give?",
        (1, 3, 6, 10, 15, 21): "That is the result of step 3. The smaller call's is half as long.",
        (21,): "That is only the total. A scan gives a result for each item.",
        (10,): "That is step 2 of the smaller call itself.",
    },
)

# %%
shorter = [1 + 2, 3 + 4, 5 + 6]
finished = tree_scan(add, shorter)

print("after step 1:", shorter)
print("after step 2:", finished)
print("after step 3:", tree_scan(add, [1, 2, 3, 4, 5, 6]))

# %% fold [markdown]
# <details><summary>The answer, explained</summary>
#
# Step 1 gives `3 7 11`. You need not follow the smaller call: it is a scan, so it returns the prefix
# sums of that list, `3 10 21`. They go to positions 1, 3 and 5 of the result.
#
# </details>

# %% predict [markdown]
# `tree_scan` knows nothing about numbers. It works with any associative function, and `compose` is
# one. With it, each position gets a **running table**: the table of the stretch from the start up to
# and including that position.
#
# The text starts with the flag at 0, so we want entry 0 of each running table.
#
# **Predict.** The candidates of `baaaaabaa` are `0 1 1 1 1 0 0 1`, and its skip mask is
# `0 0 1 0 1 0 0 0`. Take entry 0 of each running table. Which list of eight flags is that?

# %% checker
ENTRIES_0 = Prediction(
    answer=[0, 1, 0, 1, 0, 0, 0, 1],
    computed="flags.astype(int).tolist()",
    why="A running table includes its own position, so this is the flag going out of it.",
    wrong={
        (0, 0, 1, 0, 1, 0, 0, 0): "That is the skip mask: the flags that come in.",
        (0, 1, 1, 1, 1, 0, 0, 1): "That is entry 0 of each position's own table, before the "
        "scan has composed them.",
    },
)

# %%
running = tree_scan(compose, tables)
flags = jnp.array([table[0] for table in running], dtype=bool)

print([NAME[table] for table in running])
print("entries 0", flags.astype(int))
print("skip mask", skip.astype(int))

# %% fold [markdown]
# <details><summary>The answer, explained</summary>
#
# Nearly the skip mask, but one place early. A running table includes its own position, so it gives
# the flag going *out*, which is 1 where the position merges. The skip mask is the flag coming *in*.
#
# </details>

# %% [markdown]
# Our scan is **inclusive**: the result at a position includes that position. The skip mask is
# **exclusive**: it covers only the positions before. `shift_right` turns the first kind into the
# second. So here is the skip mask with no loop: **make tables, scan them, take entry 0, shift.**
#
# Run the next cell, and step through the stages. (Its last three rows are explained later.) Then:
#
# - Switch on the naive mask. Which letters are lost?
# - Make the run of `a`s one longer. Which flags change?
# - Find the rounds of the up-sweep, and those of the down-sweep.

# %%
from jbpe.viz import ScanExplorer

ScanExplorer(text, pair=("a", "a"))

# %% [markdown]
# ## `lax.associative_scan`
#
# JAX has this scan built in, as `lax.associative_scan(combine, items)`. It calls your function once
# for each round, with arrays that hold everything to be combined in that round.
#
# The items may be a tuple of arrays, as our tables are. Your function then gets two such tuples, and
# returns one, with the same dtypes. Here is an example. Each year your savings are multiplied by one
# number, and then you add another. Two years compose into a function of the same kind: "× 2 + 5" and
# then "× 3 + 1" is "× 6 + 16", because the 5 is multiplied by 3 too.


# %%
def both_years(first, then):
    times_1, plus_1 = first
    times_2, plus_2 = then
    return (times_1 * times_2, plus_1 * times_2 + plus_2)


times = jnp.array([2, 1, 3, 2])
plus = jnp.array([5, 10, 0, 1])
all_times, all_plus = lax.associative_scan(both_years, (times, plus))

all_times * 100 + all_plus  # the savings after each year, starting from 100

# %% [markdown]
# Check it: 100 × 2 + 5 is 205, and then come 215, 645 and 1291. The method is general. **A loop can
# be a parallel scan if many of its steps, composed, can be written in as few numbers as one step.**
#
# *An aside, which the exercises do not need.* The savings follow the rule `h = a * h + b`, a
# **linear recurrence**. It is also the memory of
# **state-space models**, a family of language models that includes Mamba. There, `h` is what the
# model remembers, and each token sets `a` and `b`. This very scan lets such a model train on all
# the tokens of a text at once.
#
# **Now write** exercise 3, `resolve_skip_mask`, in
# [the exercises](../exercises/07_the_parallel_merge.ipynb). *After that is a good time for a second
# break.*

# %% [markdown]
# ## Removing tokens
#
# We know which positions merge. Each writes the new token over its left token, and its right token
# has to go. A mask, `stays`, says which tokens stay.
#
# `tokens[stays]` has a length that depends on the values, and jit does not allow that. Instead we move
# the tokens that stay to the front, and fill the end with `PAD_ID`. This is **compaction**.
#
# A token's new index, its **destination**, is the number of tokens that stay *before* it. To count
# them we need a prefix sum, which is one more parallel scan. It has a short name, `jnp.cumsum`. That
# scan is inclusive: it counts the token itself too. So we subtract 1.

# %%
stays = jnp.array([True, True, False, True, False, True, True, True, False])
print(jnp.cumsum(stays))
print(jnp.cumsum(stays) - 1)  # right only where a token stays

# %% figure
"compaction"

# %% predict [markdown]
# To write many values to many indexes at once is to **scatter** them:
# `array.at[indexes].set(values)`. With `mode="drop"`, a value whose index is past the end is thrown
# away.
#
# **Predict.** The guests 11, 22, 33 and 44 are sent to the seats 2, 4, 0 and 4. The row has four
# seats, and an empty one holds -1. Which list of four numbers is the row afterwards?

# %% checker
SEATING = Prediction(
    answer=[33, -1, 11, -1],
    computed="row.tolist()",
    why="Guest 11 takes seat 2 and guest 33 seat 0. Seat 4 is past the end.",
    wrong={
        (33, -1, 11, 44): "The last seat is number 3, and nobody was sent there.",
        (33, -1, 11, 22): "The last seat is number 3, and nobody was sent there.",
        (33, 11): "A scatter keeps the length. The seats that nobody takes still hold -1.",
        (11, -1, 33, -1): "`seats` says where each guest goes: the first goes to seat 2.",
    },
)

# %%
guests = jnp.array([11, 22, 33, 44])
seats = jnp.array([2, 4, 0, 4])
empty_row = jnp.full_like(guests, -1)

row = empty_row.at[seats].set(guests, mode="drop")
print(row)

# %% fold [markdown]
# <details><summary>The answer, explained</summary>
#
# Guest 11 goes to seat 2, and guest 33 to seat 0. The seats are 0 to 3, so there is no seat 4.
# Guests 22 and 44 are gone, and two seats stay empty.
#
# </details>

# %% [markdown]
# So, to remove a token, send it past the end. Any index inside the array belongs to another value,
# and when two values go to one index, JAX does not promise which stays. The index -1 is inside too:
# as in a list, it is the last place.
#
# **Now write** exercise 4, `compact`, in [the exercises](../exercises/07_the_parallel_merge.ipynb).
# There the mask `stays` is called `keep`. It has nothing to do with the table of that name.

# %% [markdown]
# ## The whole merge
#
# You have every part of `apply_merge(tokens, pair_id, merge_id, vocab_size)`.
#
# 1. **Compare.** Pack the pairs with lesson 5's `encode_pair_id`, so that padding never matches.
#    Those that equal `pair_id` are the candidates.
# 2. **Scan.** The skip mask says which candidates merge.
# 3. **Write** the new id over the left token of each merge. The mask is one shorter than the tokens,
#    so first make it longer: `jnp.append(mask, False)`.
# 4. **Compact**, without the right token of each merge.
#
# `vocab_size` is the size of the vocabulary *now*: 256 for the first merge, 257 for the second, and
# so on. With a smaller number, two different pairs could get one pair id. The new id is
# `vocab_size + merge_id`. So `merge_id` says how many ids to leave free before the new one, in case
# you want them for something else. Our trainer leaves none, and passes 0. The exercises also try
# other values.
#
# Our two wrong tries each passed their first test. So we test the package's `apply_merge` against
# lesson 2's loop on *every* text of nine letters `a` and `b`.

# %%
from jbpe import PAD_ID, pairs, plain

jitted_merge = jax.jit(pairs.apply_merge)
checked = 0
for letters in product([97, 98], repeat=9):
    padded = jitted_merge(jnp.array(letters, jnp.uint32), 97 * 256 + 97, 0, 256).tolist()
    assert [t for t in padded if t != PAD_ID] == plain.merge(letters, (97, 97), 256)
    checked += 1
print("all", checked, "texts agree")

# %% [markdown]
# **Now write** exercise 5, `apply_merge`, in
# [the exercises](../exercises/07_the_parallel_merge.ipynb). Then run the last cell of that notebook.
# It gives your function GPT-2's 50,000 merges, and a text of your choice.

# %% predict [markdown]
# ## Work and depth
#
# A scan has two costs. Its **work** is how many times it combines two items. Its depth is how many
# rounds must wait for one another. For eight items, the loop has a work of 7 and a depth of 7. The
# two sweeps together have a work of 11 and a depth of 5: three rounds up, and two down. Count the
# arrows and the rounds in their figure. From here on, "the tree" means both sweeps.
#
# **Predict.** Double the eight items seven times, and you have 1,024. What is the tree's depth then?

# %% checker
TREE_ROUNDS = Prediction(
    answer=19,
    computed="work_and_depth(1024)[1]",
    why="Each doubling adds a round to the up-sweep and one to the down-sweep: 5 + 7 * 2.",
    wrong={
        12: "A doubling adds a round to the up-sweep, and one more to the down-sweep.",
        10: "That is the up-sweep alone. The down-sweep comes after it.",
        20: "Very close. The call on two items has nothing to do in step 3.",
        640: "The work doubles with the items, but the depth does not.",
    },
)


# %%
def work_and_depth(n):
    rounds = []  # the work of each round

    def noting_add(first, then):  # JAX calls it once for each round
        if len(first) > 0:
            rounds.append(len(first))
        return first + then

    def scan(items):
        return lax.associative_scan(noting_add, items)

    jax.make_jaxpr(scan)(jnp.zeros(n))  # this only traces, and compiles nothing
    return sum(rounds), len(rounds)


for n in [8, 16, 32, 1024, 1024 * 1024]:
    work, depth = work_and_depth(n)
    print(f"{n:,} items: work {work:,}, depth {depth}")

# %% fold [markdown]
# <details><summary>The answer, explained</summary>
#
# Twice the items means one more call of `tree_scan`, with one round for its step 1 and one for its
# step 3. So each doubling adds 2 to the depth, and seven doublings take it from 5 to 19.
#
# </details>

# %% [markdown]
# For a million items the depth is still below 40. A number that grows by a fixed amount when `n` doubles is
# written **O(log n)**. The price is work: the tree does nearly twice as much as the loop.
#
# ## The race
#
# Which cost matters depends on the machine. A **core** is a part of a processor that works by
# itself. An ordinary processor, a **CPU**, has a few fast cores. A graphics processor, a **GPU**, has
# thousands of slow ones.
#
# We time three ways to make the skip mask: the loop, the tree, and the same tree in NumPy. As in
# lesson 6, we wait for each result, and leave out the first call, which compiles.

# %% tags=["nbval-ignore-output"]
from time import perf_counter

import numpy as np

from jbpe.course.lessons.l07_the_parallel_merge.by_numpy import skip_mask_by_numpy
from jbpe.viz import plots

skip_mask_by_tree = jax.jit(pairs.resolve_skip_mask)


def race(function, ones, lengths):
    """The lengths that `function` ran on, and its best time on each, in milliseconds."""
    best = []
    for n in lengths:
        mask, times = ones(n, dtype=bool), []
        for _ in range(6):
            start = perf_counter()
            jax.block_until_ready(function(mask))
            times.append(1000 * (perf_counter() - start))
        best.append(min(times[1:]))
        if best[-1] > 50:
            break  # A slow function skips the longer texts.
    return lengths[: len(best)], best


device = jax.default_backend().upper()
print("JAX runs on a", device)

# %% predict [markdown]
# **Predict.** The longest text has about a million positions. On a laptop's CPU, is the tree *much
# faster* than the loop there, *much slower*, or *similar*? "Much" means ten times or more.

# %% checker
TREE_AGAINST_LOOP = Prediction(
    choices=["much faster", "much slower", "similar"],
    answer="similar",
    why="A few cores cannot do a whole round at once, so a small depth helps little.",
    wrong={
        "much faster": "Its depth is far smaller, but a CPU cannot do a whole round at once.",
        "much slower": "It does more work than the loop, but only about twice as much.",
    },
)

# %% tags=["nbval-ignore-output"]
lengths = [32, 1024, 32 * 1024, 1024 * 1024]
loop = race(jax.jit(skip_mask_by_loop), jnp.ones, lengths)
tree = race(skip_mask_by_tree, jnp.ones, lengths)
by_numpy = race(skip_mask_by_numpy, np.ones, lengths)

last = min(len(loop[0]), len(tree[0])) - 1  # the longest text that both ran
ratio = tree[1][last] / loop[1][last]
title = f"{device}, {lengths[last]:,} positions: the tree takes {ratio:.2g} times the loop's time"
curves = {"loop": loop, "tree": tree, "tree in NumPy, on the CPU": by_numpy}
plots.lines(curves, title, "positions", "milliseconds", log="xy")

# %% fold [markdown]
# <details><summary>The answer, explained</summary>
#
# Similar. A few cores cannot do a whole round at once. So on long texts all three times grow with
# the length, and the small depth helps little. Which one is ahead differs from machine to machine.
# NumPy does well too, and has nothing to compile.
#
# </details>

# %% [markdown]
# ### The same race on a GPU
#
# You may not have a GPU, so here are times that we measured on one, an **NVIDIA H200**, with JAX
# 0.11.2. Each is the best of up to three runs, after compiling. The plot puts them beside yours.

# %% tags=["nbval-ignore-output"]
h200_lengths = [16, 256, 1024, 16_384, 131_072, 1_048_576]
h200_loop = [0.60, 5.9, 23, 279, 1863, 15_742]  # milliseconds
h200_tree = [0.12, 0.15, 0.29, 0.31, 0.21, 0.28]

curves = {
    f"loop, your {device}": loop,
    f"tree, your {device}": tree,
    "loop, NVIDIA H200": (h200_lengths, h200_loop),
    "tree, NVIDIA H200": (h200_lengths, h200_tree),
}
ratio = round(h200_loop[-1] / h200_tree[-1], -3)
title = f"On the H200, the tree is up to {ratio:,.0f} times as fast as the loop"
plots.lines(curves, title, "positions", "milliseconds", log="xy")

# %% [markdown]
# On the GPU, the tree's curve is almost flat. It does a million positions in 0.28 milliseconds, about
# as quickly as a thousand. The loop needs nearly 16 *seconds*, much longer than on a CPU: every step
# waits for the one before, while thousands of cores have nothing to do.
#
# On short texts a CPU beats both. But language models run on GPUs and read long texts, and there
# only the tree is fast enough. If you have a GPU, install
# [JAX's build for it](https://docs.jax.dev/en/latest/installation.html), and run this lesson again.
# No code needs to change.

# %% [markdown]
# ## One loop is left
#
# Your `best_pair` from lesson 6 is still a `lax.scan`, with a step for every pair. On the H200 we
# trained 20 merges on 35,656 bytes, not counting the compiling:
#
# | The trainer's `best_pair` | Time |
# |---|---|
# | Lesson 6's loop | 4.07 seconds |
# | A parallel scan | 0.0036 seconds |
#
# That is 1,100 times as fast, with the same merges. You know enough to find that scan yourself.
#
# **Now write** exercise 10, `parallel_best_pair`, in
# [the exercises](../exercises/07_the_parallel_merge.ipynb).

# %% [markdown]
# ## Recap
#
# - Candidates can **overlap**, and no fixed look back decides which of them merge.
# - The loop carries one bit, so any stretch has a **transition function**: a table with two entries.
# - Composing is **associative**, so `lax.associative_scan` can do it in a tree, with an **up-sweep**
#   and a **down-sweep**. Order still matters.
# - The scan is **inclusive**. Shift it right to get the **skip mask**.
# - **Compaction** is a **prefix sum** for the destinations, and then a **scatter**.
# - The tree does twice the loop's **work**, at a **depth** of O(log n). On a CPU the two take a
#   similar time. On a GPU the tree wins by far.
#
# ## Sources
#
# - Guy E. Blelloch,
#   ["Prefix Sums and Their Applications"](https://www.cs.cmu.edu/afs/cs.cmu.edu/project/scandal/public/papers/CMU-CS-90-190.html),
#   Carnegie Mellon University, report CMU-CS-90-190, 1990. How a scan can run in parallel, and what
#   it is good for.
# - The JAX authors,
#   [`jax.lax.associative_scan`](https://docs.jax.dev/en/latest/_autosummary/jax.lax.associative_scan.html),
#   JAX documentation. What the combining function must take and return.
#
# ## Next
#
# Exercises 6 to 9 in [the exercises](../exercises/07_the_parallel_merge.ipynb) are more practice.
#
# Then go on to [lesson 8, {{title 8}}](08_one_jitted_tokenizer.ipynb), which puts the whole
# training loop under one jit.
