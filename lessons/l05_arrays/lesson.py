# %% checker
from jbpe.course import Prediction

TITLE = "Arrays"
PART = "JAX"
QUESTION = "How do we see every pair at once?"
HOURS = "2"

# %% [markdown]
# # 5. {{title 5}}
#
# Our tokenizer works, but it handles one token at a time, and Python is slow at that. Could we say
# "look at every pair" once, and let fast machine code do the looking?
#
# We can, if we keep the tokens in an array. This lesson starts from nothing, with NumPy, and then
# moves to JAX. Lessons 6 to 8 use these pieces to build the tokenizer again.
#
# After this lesson you can:
#
# - replace a loop with slices, masks and `where`;
# - let a text get shorter inside an array that keeps its length;
# - pack a pair of ids into one number, and unpack it;
# - write a function that `jax.jit` can compile.
#
# Open [the exercises](../exercises/05_arrays.ipynb) beside this lesson. After each new idea you will
# write a function there. Allow two hours for both, with one break.

# %% [markdown]
# ## A row of numbers
#
# An **array** is like a list in which every item is the same kind of number. **NumPy** is Python's
# library for arrays, and everyone imports it as `np`. Here are the bytes of `banana`.

# %%
import numpy as np

from jbpe.course import predictions

guess = predictions("05_arrays")  # for your answers to each Predict

ids = list(b"banana")
tokens = np.array(ids)

print(ids)
print(tokens)
print(len(tokens), tokens[0], tokens[-1], tokens[1:3])

# %% predict [markdown]
# An array prints without commas. Its length, indexes and slices work as a list's do. What about
# arithmetic?
#
# **Predict.** Both hold six numbers. How long is the list `ids * 2`? And the array `tokens * 2`?

# %% checker
TWO_LENGTHS = Prediction(
    answer=(12, 6),
    computed="len(ids * 2), len(tokens * 2)",
    form="two numbers, the list's length first",
    why="`*` repeats a list, but multiplies each item of an array.",
    wrong={
        (12, 12): "That is true for the list. An array does its arithmetic item by item.",
        (6, 6): "That is true for the array. A list does no arithmetic on its items.",
        (6, 12): "The list is the one that gets longer.",
    },
)

# %%
print(ids * 2)
print(tokens * 2)

# %% fold [markdown]
# <details><summary>The answer, explained</summary>
#
# The list is repeated, so it has 12 items. The array still has 6, and each has been doubled.
#
# </details>

# %% [markdown]
# You wrote no loop. The loop is inside NumPy, in *machine code*: instructions that the processor runs
# directly, with no Python between them. To replace your own loop with such whole-array operations is
# to **vectorise** it.
#
# Two arrays of one length are combined position by position. A single number is repeated to fit the
# array, which is called **broadcasting**.

# %%
capitals = tokens - 32  # a capital letter's byte is 32 less than the small letter's
print(bytes(capitals.tolist()))  # .tolist() turns an array back into a list

print(tokens - capitals)

# %% [markdown]
# ## From NumPy to JAX
#
# **JAX** is an array library that can also **compile** your functions: translate them into machine
# code. Its module `jax.numpy`, or `jnp`, has most of NumPy's functions. We use it from now on.
#
# Two facts describe an array. Its **shape** is a tuple that gives its size. Its **dtype** is the kind
# of number that it holds. We need three dtypes:
#
# | dtype | Holds | We use it for |
# |---|---|---|
# | `uint32` | whole numbers of 32 bits, *unsigned* (never negative) | ids |
# | `int32` | whole numbers of 32 bits, which may be negative | counts |
# | `bool` | `False` or `True` | answers to a comparison |
#
# We write `uint32[6]` for an array like the next one. `jnp.array` makes it from a list. Most other
# `jnp` functions need an array, and do not accept a list of numbers.

# %%
import jax.numpy as jnp

tokens = jnp.array(ids, dtype=jnp.uint32)
print(tokens)
print("shape", tokens.shape, "and dtype", tokens.dtype)  # (6,) is a tuple with one item

# %% predict [markdown]
# With a list or a NumPy array you can write `tokens[0] = 99`. In JAX that is an error. You write
# `tokens.at[0].set(99)` instead.
#
# **Predict.** `tokens` spells `banana`, and `ord("c")` is the number of the letter `c`. What does
# `tokens` spell after the line `tokens.at[0].set(ord("c"))`?

# %% checker
SPELLING_AFTER_SET = Prediction(
    answer="banana",
    computed="bytes(tokens.tolist()).decode()",
    why="`.set` returns a new array, and leaves the old one alone.",
    wrong={"canana": "That is what the new array spells, but nothing gave it a name."},
)

# %%
tokens.at[0].set(ord("c"))
print(bytes(tokens.tolist()))

# %% fold [markdown]
# <details><summary>The answer, explained</summary>
#
# Still `banana`. `.set` made a new array, and we did not keep it.
#
# </details>

# %% figure
"immutable"

# %% [markdown]
# JAX arrays are **immutable**, like strings and tuples: they never change. So there is no `append`
# either. You make a whole array at once, or you join arrays with `jnp.concatenate`.

# %%
changed = tokens.at[0].set(ord("c"))
print(bytes(changed.tolist()))

print(jnp.full(3, 7), jnp.zeros(3, jnp.uint32), jnp.arange(3))  # three ways to make three items
print(jnp.full_like(tokens, 7), jnp.zeros_like(tokens))  # with the shape and dtype of `tokens`
print(jnp.concatenate([tokens, changed]))  # it takes one list of arrays

# %% [markdown]
# ## Padding
#
# Each merge makes the text shorter. But JAX compiles a program for one shape only, and compiling is
# slow. To use one program for every merge, we never change the array's length. The real tokens come
# first, and **padding** fills the rest.
#
# Padding needs a value that is never a token. We cannot use 0, because 0 is a byte. So we use
# `PAD_ID`, the largest `uint32`. Our pictures show it as `PAD`.

# %% figure
"padding"

# %%
from jbpe import PAD_ID

merged = jnp.array([98, 256, 256, 97, PAD_ID, PAD_ID], jnp.uint32)  # b an an a PAD PAD
print(merged)

# %% [markdown]
# **Now write** exercise 1, `pad_to`, in [the exercises](../exercises/05_arrays.ipynb). It adds the
# padding to a text.

# %% [markdown]
# ## Neighbours without a loop
#
# In lesson 2, a loop looked at `tokens[i]` and `tokens[i + 1]`. Collect all the left tokens that it
# saw, and then all the right tokens. Each collection is a slice.

# %% figure
"shifted_slices"

# %%
left, right = tokens[:-1], tokens[1:]
print(left)
print(right)

# %% [markdown]
# Six tokens have five pairs, and pair `i` is `left[i]` with `right[i]`.
#
# To keep pairs together, we need a **two-dimensional array**: one with rows and columns. Its shape is
# `(rows, columns)`, and each direction is called an **axis**. Axis 0 goes down, and axis 1 goes across.
#
# `jnp.stack` makes such an array from arrays of equal length. Normally each of them becomes a row.
# With `axis=1`, each becomes a column.

# %% figure
"rows_and_columns"

# %%
ones, tens = jnp.array([1, 2, 3]), jnp.array([10, 20, 30])
grid = jnp.stack([ones, tens], axis=1)

print(grid)
print("row 2, column 1:    ", grid[2, 1])
print("row 0:              ", grid[0])
print("every row, column 1:", grid[:, 1])  # `:` alone is the slice that takes everything

# %% [markdown]
# **Now write** exercise 2, `make_pairs`, in [the exercises](../exercises/05_arrays.ipynb). We drew
# each pair as a column, but this function gives each pair a *row*. So `left` and `right` become its
# two columns.

# %% [markdown]
# ## Masks
#
# A comparison also works item by item. The result is a **mask**: an array of `True` and `False`.
# `True` counts as 1, so the sum of a mask counts the positions where it is true.
#
# Python's `and`, `or` and `not` need a single `True` or `False`, so they fail on a mask. Use `&` for
# and, `|` for or, and `~` for not. Put each comparison in parentheses, or Python does the `&` first.

# %% figure
"masks"

# %%
is_an = (left == ord("a")) & (right == ord("n"))  # the same question, for banana

print(is_an)
print(is_an.astype(int), (~is_an).astype(int))  # .astype changes the dtype
print("the pair (a, n) occurs", jnp.sum(is_an), "times")

# %% predict [markdown]
# That counted a pair with no loop and no dict.
#
# **Predict.** `merged` holds `98 256 256 97 PAD PAD`. Ids of 256 or more come from merges, and we want
# to count them. What does `jnp.sum(merged >= 256)` give?

# %% checker
LARGE_IDS = Prediction(
    answer=4,
    computed="int(jnp.sum(merged >= 256))",
    why="`PAD_ID` is a very large number, so the padding is counted too.",
    wrong={
        2: "That is the count that we want. But to JAX, `PAD_ID` is a number like any other.",
        512: "The sum is over the mask, not over the ids. Each `True` counts as 1.",
    },
)

# %%
print(jnp.sum(merged >= 256))
print(jnp.sum((merged >= 256) & (merged != PAD_ID)))

# %% fold [markdown]
# <details><summary>The answer, explained</summary>
#
# Four, although only two tokens come from merges. JAX does not know that `PAD_ID` is special. Each of
# our functions must leave the padding out, as the second line does.
#
# </details>

# %% [markdown]
# **Now write** exercise 3, `count_repeats`, in [the exercises](../exercises/05_arrays.ipynb). It needs
# two slices and two masks.

# %% [markdown]
# ## Is it faster?
#
# Let us count the letter `a` in two ways: with a Python loop, and with a NumPy mask. (Timing JAX needs
# more care, so we do that in lesson 6.)

# %%
from time import perf_counter  # a clock, in seconds


def by_loop(ids):
    return len([token for token in ids if token == 97])


def by_array(tokens):
    return np.sum(tokens == 97)


def microseconds(function, argument):
    times = []
    for _ in range(5):  # `_` is a name for a value that we do not need
        start = perf_counter()
        function(argument)
        times.append(perf_counter() - start)
    return min(times) * 1_000_000  # the best of five, because other programs can slow ours down


# %% predict [markdown]
# **Predict.** We race them on texts of ten tokens up to a million. On which does the array win: on
# *all*, only on the *long* ones, or only on the *short* ones?

# %% checker
WHERE_ARRAYS_WIN = Prediction(
    choices=["all", "long", "short"],
    answer="long",
    why="An array operation is slow to start, and then very quick for each item.",
    wrong={
        "all": "On ten tokens, Python has finished before NumPy has started.",
        "short": "The longer the text, the more of the work is done in machine code.",
    },
)

# %% tags=["nbval-ignore-output"]
from jbpe.viz import plots

sizes = [10, 100, 1_000, 10_000, 100_000, 1_000_000]  # Python ignores these underscores
long_ids = ids * 200_000
loop = [microseconds(by_loop, long_ids[:n]) for n in sizes]
array = [microseconds(by_array, np.array(long_ids[:n], np.uint32)) for n in sizes]

wins = [n for n, a, b in zip(sizes, array, loop) if a < b]
title = f"The array wins from {min(wins):,} to {max(wins):,} tokens"
curves = {"Python loop": (sizes, loop), "NumPy": (sizes, array)}
plots.lines(curves, title, "tokens", "microseconds", log="xy")

# %% fold [markdown]
# <details><summary>The answer, explained</summary>
#
# Each labelled step on these axes multiplies by ten. On a long text NumPy is much faster. On a
# short one it *loses*, because every array operation has a fixed cost before it starts.
#
# So if vectorising ever makes your code slower, ask first whether you are doing many operations on
# tiny arrays.
#
# </details>

# %% [markdown]
# *This is a good time for a break.*
#
# ## Packing a pair into one id
#
# A dict can take a pair as its key. But arrays are best at comparing and sorting *single* numbers. So
# we **pack** each pair into one number, its **pair id**.
#
# Adding the two ids would not work. `(a, n)` and `(n, a)` would **collide**: they would get the same
# number. But you already know a way that never collides. The digits 3 and 7 make 37, and no other two
# digits do. That works because every digit is below 10. Every id is below `vocab_size`, the size of
# the vocabulary, so we multiply by that.
#
# To **unpack**, divide. `//` gives the whole part of the result, and `%` gives the remainder.

# %% figure
"packing"

# %%
pair_ids = left * 256 + right

print(pair_ids)  # equal pairs have equal ids
print(pair_ids // 256)  # `//` divides and rounds down: the left ids
print(pair_ids % 256)  # `%` gives the remainder: the right ids

# %% [markdown]
# A pair with padding in it is not a real pair, so we will give it `PAD_ID` as its pair id. A loop
# would choose with an `if`. Arrays choose with **`jnp.where(mask, x, y)`**. It takes each item from `x`
# where the mask is true, and from `y` where it is false. `x` and `y` may be single numbers.

# %% figure
"choosing"

# %%
is_a = tokens == ord("a")

print(bytes(jnp.where(is_a, tokens - 32, tokens).tolist()))
print(bytes(jnp.where(is_a, ord("o"), tokens).tolist()))

# %% [markdown]
# **Now write** exercises 4 and 5, `encode_pair_id` and `decode_pair_id`, in
# [the exercises](../exercises/05_arrays.ipynb). They pack and unpack. In both, work on one column at
# a time.

# %% predict [markdown]
# ## When a number does not fit
#
# Pair ids are large. A Python int grows as large as it needs to, but an array's item has a fixed
# number of bits. To see what happens, take a small dtype: `uint8` holds one byte, from 0 to 255.
#
# **Predict.** We add 200 to a `uint8` that holds 98. Do we get *298*, *255*, *42* or an *error*?

# %% checker
SUM_IN_A_BYTE = Prediction(
    choices=["298", "255", "42", "error"],
    answer="42",
    computed="str((small + 200)[0])",
    why="After 255 comes 0, so 298 becomes 298 - 256.",
    wrong={
        "298": "That does not fit in a byte, and the array keeps its dtype.",
        "255": "It does not stop at the largest value. It starts again from 0.",
        "error": "That would be safer, but nothing checks the sums in an array.",
    },
)

# %%
small = jnp.array([98], jnp.uint8)
print(small + 200)

# %% fold [markdown]
# <details><summary>The answer, explained</summary>
#
# It is 42. The sum passed 255 and started again from 0. Nothing warned us.
#
# </details>

# %% figure
"overflow"

# %% [markdown]
# That is an **overflow**, and packing can cause one. The language model GPT-2 has 50,257 ids. Its
# largest pair ids fit in `uint32`, but not in `int32`, which uses half of its range for negative numbers.
#
# JAX chooses `int32` if you give no dtype, and also if you mix the two. So **keep every array of ids
# `uint32`**.

# %%
from jbpe.pairs import MAX_VOCAB

print("Python:", 50_000 * 50_257 + 11)
print("int32: ", jnp.array([50_000]) * 50_257 + 11)
print("uint32:", jnp.array([50_000], jnp.uint32) * 50_257 + 11)
print("uint32 is enough for a vocabulary of up to", MAX_VOCAB)

# %% [markdown]
# Padding causes an overflow too. `PAD_ID` is already the largest `uint32`, so a sum with it does not
# fit. The result looks like the id of a real pair, and would be counted. This is why your
# `encode_pair_id` needs its `jnp.where`.

# %%
careless = jnp.array([97], jnp.uint32) * 257 + PAD_ID  # the pair (97, PAD), with 257 ids
print(careless, "unpacks to", careless // 257, "and", careless % 257)

# %% [markdown]
# **Now fix** exercise 7, `times_folded`, in [the exercises](../exercises/05_arrays.ipynb). An overflow
# makes it count a pair that is not there. (In its name, "folded" means packed.)

# %% [markdown]
# ## Compiling with `jax.jit`
#
# So far, Python has given JAX one operation at a time. `jax.jit` takes a whole function, and returns
# a compiled one that gives the same results. The name means "just in time": the compiling happens
# when you call it. The checks have been running your answers in this way.

# %%
import jax

from jbpe.pairs import encode_text  # gives the bytes of a text, as a uint32 array


def count_a(tokens):
    print("hello")
    return jnp.sum(tokens == 97)


jitted_count = jax.jit(count_a)  # no parentheses after count_a: we pass the function itself

# %% predict [markdown]
# **Predict.** We call `jitted_count` on `banana`, `cancan` and `papaya`. How many times does it print
# `hello`?

# %% checker
HELLOS = Prediction(
    answer=1,
    computed="jitted_count._cache_size()",
    why="Your Python runs only while JAX finds out what to compile, and one program serves "
    "all three words.",
    wrong={
        3: "That happens without jit. But later calls run the program, and not your Python.",
        0: "JAX has to run your function once, to learn what it does.",
    },
)

# %%
for word in ["banana", "cancan", "papaya"]:
    print(word, jitted_count(encode_text(word)))

# %% fold [markdown]
# <details><summary>The answer, explained</summary>
#
# Once, and yet all three counts are right. Your Python ran only on the first call, to tell JAX what
# to compile. Run the cell again, and there is no `hello` at all.
#
# </details>

# %% figure
"tracing"

# %% [markdown]
# On the first call, JAX does not give your function the array. It gives it a **tracer**: a
# placeholder that has a shape and a dtype, but *no values*. JAX records each operation on the tracer.
# This is **tracing**, and the list of operations is the **trace**. JAX's compiler, **XLA**, turns the
# trace into a program for that one shape.
#
# A `print` is not an array operation, so it is not in the trace. It is a **side effect**: something
# that a function does besides returning its result. jit is made for **pure functions**, which have no
# side effects, and whose result depends only on their arguments.

# %% [markdown]
# ## Three rules for jit
#
# **Your Python sees shapes. Only the compiled program sees values.** All three rules follow from that.
#
# **Rule 1: use `jnp`, not `np`.** NumPy needs values, and a tracer has none.
#
# **Rule 2: no `if` on a value.** Python would have to choose while tracing, before the value exists.
# The same is true for `while`, and for Python's own `max` and `sorted`. Compute both results, and let
# `jnp.where` choose. An `if` on a shape, such as `if len(tokens) < 2`, is fine.


# %%
def try_jit(function, argument):
    try:  # If a line here raises an error, Python runs the `except` part.
        print(function.__name__, "gives", jax.jit(function)(argument))
    except Exception as error:
        print(function.__name__, "fails with", type(error).__name__)


def capital_by_if(token):
    if token == ord("a"):
        return token - 32
    return token


def capital_by_where(token):
    return jnp.where(token == ord("a"), token - 32, token)


try_jit(capital_by_if, tokens[1])
try_jit(capital_by_where, tokens[1])

# %% [markdown]
# Read the error's name in parts: a *tracer* could not be *converted* to a *bool*.
#
# **Rule 3: no shape that depends on a value.** Outside jit, `tokens[mask]` keeps only the items where
# the mask is true. But its length depends on the values, and XLA must know every shape. So keep all
# the items, and replace the unwanted ones with a value that changes nothing. For a sum, that is 0.
#
# A single index, as in `tokens[i]`, may depend on values, because it always gives one item. Take care:
# in JAX, reading past the end raises no error. You get the last item. Writing past the end, with
# `.at[i].set(...)`, changes nothing.


# %%
def sum_by_removing(tokens):
    return jnp.sum(tokens[tokens != PAD_ID])


def sum_by_replacing(tokens):
    return jnp.sum(jnp.where(tokens != PAD_ID, tokens, 0))


print("without jit:", sum_by_removing(merged))
try_jit(sum_by_removing, merged)  # in the error's name, "concrete" means "with known values"
try_jit(sum_by_replacing, merged)

# %% [markdown]
# **Now write** exercise 10, `append_padded`, in [the exercises](../exercises/05_arrays.ipynb). You
# get a function that breaks a rule, and you make it compile.

# %% [markdown]
# ## Recap
#
# - An **array** has a **shape** and a **dtype**. Arithmetic works item by item.
# - JAX arrays are **immutable**. `.at[...].set(...)` returns a new one.
# - Our arrays keep their length. **Padding** fills the end, and must never be counted.
# - `tokens[:-1]` and `tokens[1:]` hold the left and the right token of every pair.
# - A comparison gives a **mask**. Join masks with `&`, `|` and `~`, and choose with `jnp.where`.
# - `left * vocab_size + right` **packs** a pair into one id. A result that is too large for its dtype
#   **overflows**, with no warning.
# - `jax.jit` **traces** a **pure function**, and **XLA** compiles the trace. So use `jnp`, with no `if`
#   on a value and no `array[mask]`.
#
# ## Sources
#
# - The NumPy developers, [Broadcasting](https://numpy.org/doc/stable/user/basics.broadcasting.html),
#   NumPy user guide. The whole rule, also for two-dimensional arrays, with pictures.
# - The JAX authors, [Tracing](https://docs.jax.dev/en/latest/tracing.html), JAX documentation. What a
#   tracer knows, and why a `print` shows one.
# - The JAX authors, [jax.Array.at](https://docs.jax.dev/en/latest/_autosummary/jax.Array.at.html),
#   JAX documentation. What to write in place of each kind of assignment.
#
# ## Next
#
# For more practice, do 6, 8 and 9 in [the exercises](../exercises/05_arrays.ipynb).
#
# Then go on to [lesson 6, {{title 6}}](06_jit_and_scan.ipynb), where we count the pair ids without a
# dict.
