# %% checker
from jbpe.course import Prediction

TITLE = "jit and scan"
PART = "JAX"
QUESTION = "How do we count without a dict?"
HOURS = "2"

# %% [markdown]
# # 6. {{title 6}}
#
# BPE is a loop: count the pairs, pick the most common, merge it. Lesson 5 turned a text into an array
# of pair ids. Now we want to count and pick, in a function that `jax.jit` can compile.
#
# We used to count in a dict. But a dict grows as it meets new keys, and under jit no size may
# depend on a value. How do you count without one?
#
# After this lesson you can:
#
# - count by sorting;
# - turn a `for` loop into a `lax.scan`, and choose what it has to remember;
# - say when JAX compiles again, and when JAX is worth using.
#
# Open [the exercises](../exercises/06_jit_and_scan.ipynb) beside this lesson. After each new idea you
# will write a function there. Allow two hours for both, with one break.

# %% [markdown]
# ## Counting without a dict
#
# Here are the five pairs of `banana`, packed into ids as in lesson 5. The helper `spelled` turns an id
# back into letters, so that we can read it.

# %%
import jax
import jax.numpy as jnp

from jbpe import PAD_ID, data
from jbpe.course import predictions
from jbpe.pairs import encode_pair_id, encode_text, make_pairs

guess = predictions("06_jit_and_scan")  # for your answers to each Predict


def pair_ids_of(text):
    return encode_pair_id(make_pairs(encode_text(text)), 256)


def spelled(pair_id):
    return bytes([int(pair_id) // 256, int(pair_id) % 256]).decode(errors="replace")


pair_ids = pair_ids_of("banana")
print(pair_ids)
print([spelled(pair_id) for pair_id in pair_ids])

# %% predict [markdown]
# A **run** is a group of equal ids that stand side by side. An id with no equal neighbour is a run of
# length 1. So `7 7 3 7` has three runs, and the array above has five.
#
# **Predict.** `jnp.sort` puts an array in order, smallest first. How many runs will ours have then?

# %% checker
RUNS_AFTER_SORTING = Prediction(
    answer=3,
    computed="1 + int(jnp.sum(sorted_ids[1:] != sorted_ids[:-1]))",
    why="Equal ids end up side by side, so each different pair makes one run.",
    wrong={
        5: "There are still five ids, but equal ones now stand together.",
        2: "`ba` occurs only once, and that is a run too, of length 1.",
        1: "A run holds equal ids only. Ids that merely rise are different runs.",
    },
)

# %%
sorted_ids = jnp.sort(pair_ids)
print(sorted_ids)
print([spelled(pair_id) for pair_id in sorted_ids])

# %% fold [markdown]
# <details><summary>The answer, explained</summary>
#
# Three: `an an`, then `ba`, then `na na`. Sorting brings equal ids together, so there is one run
# for each different pair.
#
# </details>

# %% figure
"sorting_into_runs"

# %% [markdown]
# So **the most common pair is the longest run**, and the array never changed its shape. That gives us
# a plan: sort, measure each run, and pick the longest.
#
# Picking is the easy part. `jnp.max` gives the largest value, and **`jnp.argmax`** gives its
# *position*. If the largest value occurs twice, you get the first position.

# %%
scores = jnp.array([3, 8, 5, 8])
players = jnp.array([10, 20, 30, 40])

position = jnp.argmax(scores)
print("largest", jnp.max(scores), "at position", position, "for player", players[position])
print(jnp.maximum(3, 5))  # the larger of two values

# %% [markdown]
# **Now write** exercise 1, `largest_id`, in [the exercises](../exercises/06_jit_and_scan.ipynb). It
# picks the largest value from an array that has padding.

# %% [markdown]
# ## A Python loop under jit
#
# To measure runs we go along the ids and count. That is a loop, so we must learn to write loops for
# jit. We start with an easier one, which counts the pair `an`. At each position it notes how many it
# has seen so far. As in lesson 5, `jnp.where` replaces the `if`.

# %%
AN = ord("a") * 256 + ord("n")


def count_by_loop(pair_ids):
    seen = 0
    outputs = []
    for pair_id in pair_ids:
        seen = jnp.where(pair_id == AN, seen + 1, seen)
        outputs.append(seen)
    return jnp.array(outputs)


print(jax.jit(count_by_loop)(pair_ids))

# %% predict [markdown]
# It works. But remember what jit does: it runs your Python on tracers, and records every array
# operation in the trace.
#
# **Predict.** We go from 30 ids to 300. Does the number of operations in the trace stay the *same*,
# about *double*, or grow about *tenfold* (ten times)?

# %% checker
TRACE_GROWTH = Prediction(
    choices=["same", "double", "tenfold"],
    answer="tenfold",
    computed='{1: "same", 2: "double", 10: "tenfold"}'
    "[round(operations(count_by_loop, 300) / operations(count_by_loop, 30))]",
    why="The loop runs during tracing, and every step is recorded.",
    wrong={
        "same": "The code is the same, but JAX never sees your `for`. It sees only the "
        "operations that each step does.",
        "double": "Every id adds as many operations as the one before it did.",
    },
)


# %% tags=["nbval-ignore-output"]
def operations(function, n):
    """How many operations `function` traces to, on an array of `n` ids."""
    trace = jax.make_jaxpr(function)(jnp.zeros(n, jnp.uint32))  # "jaxpr" is JAX's word for a trace
    return len(trace.eqns)


for n in [3, 30, 300]:
    print(n, "ids:", operations(count_by_loop, n), "operations")

# %% fold [markdown]
# <details><summary>The answer, explained</summary>
#
# Ten times as many. A `for` is Python, so it ran while JAX was tracing, and each step was recorded.
# The trace holds no loop, only a copy of the loop's body for every id. We say that the loop has been
# **unrolled**.
#
# For a book, XLA would get millions of operations to compile. That would take far too long.
#
# </details>

# %% figure
"unrolling"

# %% [markdown]
# ## The scan
#
# We need a way to tell JAX: "here is one step of my loop; you do the repeating". So we name the parts
# of a step.
#
# - The **item** is what one step is given. In `count_by_loop`, it is `pair_id`.
# - The **carry** is what one step passes to the next. There it is `seen`.
# - The **output** is what one step appends. There it is `seen` again.
#
# A loop of this form is a **scan**.

# %% figure
"carry_moving"

# %% [markdown]
# Each white box is the same function, the **step**. Two arrows go in: the carry and an item. Two come out:
# the next carry and an output.
#
# The rest is the same for every scan, so we can write it once, as `my_scan`. We pass it the step, as
# you passed `key=counts.get` to `max` in lesson 2.


# %%
def count_step(seen, pair_id):
    seen = jnp.where(pair_id == AN, seen + 1, seen)
    return seen, seen  # the next carry, and the output


def my_scan(step, carry, items):
    outputs = []
    for item in items:
        carry, output = step(carry, item)
        outputs.append(output)
    return carry, jnp.array(outputs)


last_carry, outputs = my_scan(count_step, 0, pair_ids)
print(last_carry, outputs)

# %% [markdown]
# These outputs are running totals, also called **prefix sums**.
#
# JAX's own scan is `lax.scan`. It has the same three arguments and the same two results as `my_scan`.
# (`lax` is the module that holds JAX's basic operations.)

# %%
from jax import lax


def count_by_scan(pair_ids):
    last_carry, outputs = lax.scan(count_step, jnp.int32(0), pair_ids)  # a 0 of dtype int32
    return outputs


print(count_by_scan(pair_ids))
for n in [3, 300, 30_000]:
    print(n, "ids:", operations(count_by_scan, n), "operation")

# %% predict [markdown]
# Now the whole loop is one operation, for any length of text. `lax.scan` traces the step, and the
# compiled program repeats it. So inside a step, the carry and the item are always tracers, and
# lesson 5's three rules apply.
#
# **Predict.** The step below differs a little from `count_step`. Follow it by hand on `cancan`, whose
# pairs are `ca an nc ca an`. The carry starts at 0. What are the five outputs?
#
# ```python
# def other_step(seen, pair_id):
#     new_seen = jnp.where(pair_id == AN, seen + 1, seen)
#     return new_seen, seen
# ```

# %% checker
OTHER_OUTPUTS = Prediction(
    answer=[0, 0, 1, 1, 1],
    computed="outputs.tolist()",
    why="The output is the second thing returned: the count before this id was looked at.",
    wrong={
        (0, 1, 1, 1, 2): "Those are the carries that the steps hand on, `new_seen`. The "
        "output is `seen`.",
        (0, 0, 0, 0, 0): "`seen` does change: each step gets the `new_seen` of the one before.",
        (0, 1, 0, 0, 1): "That marks where `an` is. This step outputs a count.",
    },
)


# %%
def other_step(seen, pair_id):
    new_seen = jnp.where(pair_id == AN, seen + 1, seen)
    return new_seen, seen


last_carry, outputs = lax.scan(other_step, jnp.int32(0), pair_ids_of("cancan"))
print(outputs)

# %% fold [markdown]
# <details><summary>The answer, explained</summary>
#
# It outputs the count that came *in*, so each `an` appears one position late. The carry and the output
# have different jobs. The carry is what the *next step* needs. The output is what *you* want.
#
# </details>

# %% [markdown]
# **Now write** exercise 2, `bracket_depths`, in [the exercises](../exercises/06_jit_and_scan.ipynb).
# To turn a loop into a scan:
#
# 1. Find the variables that one step leaves for the next. They are the carry.
# 2. Find what the loop appends. That is the output.
# 3. Turn each `if` into a `jnp.where`.

# %% [markdown]
# ## A carry with two parts
#
# How many runs does a sorted array have? A new run starts where an id differs from the id before it.
# But a step sees only its own item, and cannot look back. So the carry must bring it two things: the
# id before, and the count so far.

# %% figure
"carry_of_two"

# %% [markdown]
# The carry is now a tuple. `lax.scan` and `jax.jit` accept tuples, lists and dicts of arrays, as well
# as single arrays. Such a group of arrays is called a **pytree**.
#
# We write the step *inside* the function that uses it, so that each function can have its own `step`.
# We want only the last carry, so the output is `None`.


# %%
def count_runs(sorted_ids):
    def step(carry, pair_id):
        previous, runs = carry
        runs = jnp.where(pair_id != previous, runs + 1, runs)
        return (pair_id, runs), None  # this id is the next step's `previous`

    start = (jnp.uint32(PAD_ID), jnp.int32(0))  # no real id equals PAD_ID, so the first is new
    last_carry, outputs = lax.scan(step, start, sorted_ids)
    previous, runs = last_carry
    return runs


print(count_runs(sorted_ids))

# %% [markdown]
# One compiled step is used for every item, so **the carry must keep its shape and dtype**. Most people
# meet the next error in their first scans. Here an `int32` goes in as the carry, and a `uint32` id
# comes out. Find the two dtypes in the message. (`[]` is the shape of a single number.)


# %% tags=["nbval-ignore-output"]
def remember_step(previous, pair_id):
    return pair_id, None


try:
    lax.scan(remember_step, jnp.int32(0), sorted_ids)
except TypeError as error:
    print(error)

# %% [markdown]
# The fix is usually in the starting carry: `jnp.uint32(...)` for an id, and `jnp.int32(...)` for a
# count.
#
# A plain Python number, such as `0`, has no fixed dtype. It **adapts**: it takes the dtype of the array
# that it meets. That is why `tokens - 32` is still `uint32`. A plain `0` in the starting carry adapts
# too, to what the step returns, so it often works. `jnp.int32(0)` never adapts. We write the dtype
# so that a reader can see it.
#
# **Now write** exercise 3, `run_lengths`, in [the exercises](../exercises/06_jit_and_scan.ipynb). It
# measures the runs. A `print` in a step shows only tracers. To see the values, use
# `jax.debug.print("carry {}", carry)`, which becomes part of the compiled program.

# %% [markdown]
# ## Carrying the best so far
#
# Your `run_lengths` gives `1 2 1 1 2` for `an an ba na na`. A scan can also pick the winner. It carries
# the best id so far and its count, and replaces both when a run is longer.
#
# Each step needs an id and a length, so the items are a pytree too. Given a tuple of arrays,
# `lax.scan` goes along them side by side, as `zip` does.


# %%
def best_step(carry, item):
    best, best_count = carry
    pair_id, length = item
    wins = length > best_count
    best = jnp.where(wins, pair_id, best)
    best_count = jnp.where(wins, length, best_count)
    return (best, best_count), None


# %% predict [markdown]
# **Predict.** Which pair does this scan end with: `an`, `ba` or `na`?

# %% checker
WINNER = Prediction(
    choices=["an", "ba", "na"],
    answer="an",
    computed="spelled(best)",
    why="At the last step the length is 2, the best count is 2, and `2 > 2` is false.",
    wrong={
        "na": "Its run is as long, and comes last. But what does the comparison do on a tie?",
        "ba": "Its length is 1, and by then the best count is 2.",
    },
)

# %%
lengths = jnp.array([1, 2, 1, 1, 2], jnp.int32)
start = (jnp.uint32(PAD_ID), jnp.int32(0))  # no winner yet
(best, best_count), outputs = lax.scan(best_step, start, (sorted_ids, lengths))
print(spelled(best), best_count)

# %% fold [markdown]
# <details><summary>The answer, explained</summary>
#
# `an`. The run of `na` only ties, and `>` keeps the earlier winner. Sorting put the smaller pair id
# first, so this is exactly the tie rule of lesson 4. With `>=`, `na` would win.
#
# </details>

# %% [markdown]
# One scan can do both jobs, measuring and picking. Its carry has four parts. It must also be careful
# with padding, which sorts to the end and often makes the longest run.
#
# Here it is on the pairs of `singing`. Each column is the carry *after* one step. Cover a column with
# your hand, and find it from the item above it and the column to its left.

# %% figure
"carry_of_four"

# %% [markdown]
# **Now write** exercise 4, `best_pair`, in [the exercises](../exercises/06_jit_and_scan.ipynb). With
# it you count and pick in one compiled program. *After that is a good time for a break.*

# %% predict [markdown]
# ## When does it compile again?
#
# The package has your scan as `best_pair_by_scan`. Below, we call it from a jitted function that
# prints `compiling` whenever JAX traces it. The line `@jax.jit` above the `def` is short for
# `best_in = jax.jit(best_in)` below it.
#
# **Predict.** We call the function on `banana`, `papaya`, `cocoa`, `bonobo` and `mamma`. How many
# times does it print `compiling`?

# %% checker
COMPILES = Prediction(
    answer=2,
    computed="best_in._cache_size()",
    why="JAX compiles once for each shape, and these texts have 6 bytes or 5.",
    wrong={
        1: "That holds while the texts have one length. A program fits only one shape.",
        5: "Different values need no new program. Only the shape and the dtype matter.",
        4: "The length changes three times, but JAX keeps the programs that it has made.",
    },
)

# %%
from jbpe.pairs import best_pair_by_scan


@jax.jit
def best_in(tokens):
    print("compiling")
    return best_pair_by_scan(encode_pair_id(make_pairs(tokens), 256))


for text in ["banana", "papaya", "cocoa", "bonobo", "mamma"]:
    best, best_count = best_in(encode_text(text))
    print(text, "->", spelled(best))

# %% fold [markdown]
# <details><summary>The answer, explained</summary>
#
# Twice: for the first text of 6 bytes, and for the first of 5. A program is made for one shape, and
# works for any values. JAX keeps its old programs, so `bonobo` needed no new one.
#
# </details>

# %% [markdown]
# Real texts have many different lengths, and compiling for each would be slow. So we pad each text to
# one of a few lengths, called **buckets**. A little wasted work on padding saves most of the compiling.

# %% figure
"buckets"

# %% [markdown]
# **Now write** exercise 5, `bucket_size`, in [the exercises](../exercises/06_jit_and_scan.ipynb). Then
# run the last cell there, which shows how often your own functions compile.

# %% [markdown]
# ## Static arguments
#
# Sometimes an argument decides a shape, like `n` below. jit turns even a plain int into a tracer, and
# then the slice would have no known length. `static_argnames` makes the argument **static**: it stays
# an ordinary Python value during tracing.
#
# Its value becomes part of the program, so each new value compiles again.
#
# Be careful with a variable from *outside* the function, such as `AN` above. Its value also becomes
# part of the program, but JAX does not notice if you change it.
# If a value may change, make it an argument of the jitted function. A `step` that is defined inside
# that function can safely use the argument.


# %%
def best_in_first(pair_ids, n):
    print("compiling for n =", n)
    return best_pair_by_scan(pair_ids[:n])


jitted = jax.jit(best_in_first, static_argnames="n")
for n in [2, 2, 4, 2]:
    best, best_count = jitted(pair_ids, n)
    print("the first", n, "pairs ->", spelled(best), best_count)

# %% [markdown]
# ## Timing it fairly
#
# JAX may return an array *before* it has finished computing the values, so that Python can continue.
# If we stopped the clock then, every program would look fast. `jax.block_until_ready(result)` waits
# for the values.

# %%
from time import perf_counter


def seconds(function, argument):
    started = perf_counter()
    jax.block_until_ready(function(argument))
    return perf_counter() - started


def best_of_five(function, argument):
    times = []
    while len(times) < 5 and sum(times) < 3:  # A slow function gets fewer tries.
        times.append(seconds(function, argument))
    return min(times)


# %% predict [markdown]
# The first call includes compiling, so we time it separately. JAX may have saved the program from an
# earlier call. In the lines under `with compiling_afresh():`, it uses no saved program.
#
# **Predict.** We find the best pair of the whole lab corpus. Which takes longer, *compiling* the
# function or *running* it?

# %% checker
SLOWER_PART = Prediction(
    choices=["compiling", "running"],
    answer="compiling",
    why="Making machine code is a big job, and a few thousand ids are a small one.",
    wrong={"running": "That needs a far longer text. Machine code finishes this one quickly."},
)

# %% tags=["nbval-ignore-output"]
from jbpe.course.compiling import compiling_afresh
from jbpe.viz import plots

jitted_best_pair = jax.jit(best_pair_by_scan)
lab_ids = jax.block_until_ready(pair_ids_of(data.lab_corpus()))
with compiling_afresh():
    first_call = seconds(jitted_best_pair, lab_ids)
running = best_of_five(jitted_best_pair, lab_ids)
compiling = first_call - running

ratio = compiling / running
title = f"On {len(lab_ids):,} pairs, compiling takes {ratio:,.0f} times as long as running"
times = {"compiling (first call only)": compiling * 1000, "running (every call)": running * 1000}
plots.bars(times, title, "milliseconds")

# %% fold [markdown]
# <details><summary>The answer, explained</summary>
#
# Compiling. So jit saves time only if you call the function many times on one shape, or on a lot of
# data. A trainer calls it once for each merge, and padding keeps the shape the same.
#
# </details>

# %% [markdown]
# ## When is JAX worth using?
#
# Here is a race on a longer text, with no compiling counted. We race against the dict, and against
# NumPy. NumPy's `np.unique` also counts by sorting. jit cannot compile it as it is written here,
# because the length of its result depends on the values.

# %% tags=["nbval-ignore-output"]
import numpy as np


def best_by_dict(ids):
    counts = {}
    for pair_id in ids:
        counts[pair_id] = counts.get(pair_id, 0) + 1
    return max(counts, key=counts.get)


def best_by_numpy(ids):
    different_ids, counts = np.unique(ids, return_counts=True)
    return different_ids[np.argmax(counts)]


long_ids = pair_ids_of(data.prose() * 10)
times = {
    "Python dict": best_of_five(best_by_dict, long_ids.tolist()),
    "NumPy": best_of_five(best_by_numpy, np.array(long_ids)),
    "JAX: sort and scan": best_of_five(jitted_best_pair, long_ids),
    "JAX: the sort alone": best_of_five(jax.jit(jnp.sort), long_ids),
}
share = times["NumPy"] / times["JAX: sort and scan"]
title = f"On {len(long_ids):,} pairs, NumPy needs {share:.1%} of the time that JAX needs"
plots.bars(times, title, "seconds")

# %% [markdown]
# On an ordinary processor, NumPy usually wins this race, and JAX may even lose to the dict. The last
# two bars show why: nearly all of JAX's time goes into the sort, which is slow on such a processor.
# (Times vary from run to run, so a small difference means nothing. The sort alone may even seem
# slower.) If you only need to count pairs on a laptop, use NumPy.
#
# JAX is worth using for three other reasons.
#
# - **Accelerators.** The same code runs on a graphics processor (GPU), which does thousands of
#   operations at the same time.
# - **Gradients.** JAX can compute how a function's result changes when its inputs change. That is how
#   language models are trained.
# - **One program.** A jitted tokenizer can be compiled together with the model that reads its tokens.
#
# But our scan is not ready for a GPU. Each step must wait for the carry from the step before, so only
# one step can run at a time. Lesson 7 removes that waiting.

# %% [markdown]
# ## Recap
#
# - To count without a dict, sort. The most common pair is the longest **run**. Padding makes a run
#   too, and must not win.
# - Under jit a Python loop is **unrolled**: its body is copied for every item. A **scan** is one
#   operation.
# - `lax.scan(step, start, items)` gives the last carry and the outputs. `step(carry, item)` gives the
#   next carry and one output.
# - The **carry** is all that a step knows of the past. It may be a **pytree**, such as a tuple, and it
#   keeps its shape and dtype.
# - A new shape, dtype or **static** value compiles again. **Buckets** keep the shapes few.
# - Time the first call separately, and wait with `block_until_ready`.
#
# ## Sources
#
# - The JAX authors, [jax.lax.scan](https://docs.jax.dev/en/latest/_autosummary/jax.lax.scan.html),
#   JAX documentation. It too explains a scan by a few lines of plain Python, and says why loops unroll.
#   In other books, a scan that keeps only its last carry is called a *reduction*, or a *fold*.
# - The JAX authors, [Just-in-time compilation](https://docs.jax.dev/en/latest/201/jit.html), JAX
#   documentation. What compiling gains, and when it happens again.
# - The JAX authors, [Asynchronous dispatch](https://docs.jax.dev/en/latest/async_dispatch.html), JAX
#   documentation. Why a result can come back before it is ready.
#
# ## Next
#
# For more practice, do 6 to 8 in [the exercises](../exercises/06_jit_and_scan.ipynb).
#
# Then go on to [lesson 7, {{title 7}}](07_the_parallel_merge.ipynb), where we merge the winning
# pair everywhere at once.
