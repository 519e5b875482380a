# %% checker
from jbpe.course import Prediction

TITLE = "One jitted tokenizer"
PART = "JAX"
QUESTION = "Can all of training be one program?"
HOURS = "2 to 3"

# %% [markdown]
# # 8. {{title 8}}
#
# You can find the best pair under jit, and merge it under jit. Training repeats those two, keeps a
# list of the merges, and stops when no pair occurs twice. But a compiled program has no list to
# append to, and no `break`. Can all of training still be one program?
#
# It can. At the end, your own jitted encoder will turn a whole text into GPT-2's ids, and back.
#
# After this lesson you can:
#
# - repeat a step with `lax.fori_loop`, record its results, and stop early;
# - encode many chunks at once with `jax.vmap`;
# - say when JAX is the right tool, and when NumPy is.
#
# Open [the exercises](../exercises/08_one_jitted_tokenizer.ipynb) beside this lesson, as before.
# Allow three hours for both, with a break.

# %%
import jax
import jax.numpy as jnp
from jax import lax

from jbpe import PAD_ID
from jbpe.course import predictions
from jbpe.pairs import best_pair, encode_pair_id, encode_text, make_pairs

guess = predictions("08_one_jitted_tokenizer")  # for your answers to each Predict

# %% [markdown]
# ## What you have built
#
# Here is the whole parallel merger, with no loop in it. (`jnp.append` gives an array with one more
# item at its end.)
#
# **Finish [exercises 7](../exercises/07_the_parallel_merge.ipynb), numbers 2 to 5, before you read
# on.** The next cell shows their answers.


# %%
def shift_right(mask):
    return jnp.concatenate([jnp.array([False]), mask])[:-1]


def combine(first, then):
    return (jnp.where(first[0], then[1], then[0]), jnp.where(first[1], then[1], then[0]))


def resolve_skip_mask(is_cand):
    flags_out, _ = lax.associative_scan(combine, (is_cand, jnp.zeros_like(is_cand)))
    return shift_right(flags_out)


def compact(tokens, keep):
    destinations = jnp.where(keep, jnp.cumsum(keep) - 1, len(tokens))
    return jnp.full_like(tokens, PAD_ID).at[destinations].set(tokens, mode="drop")


def apply_merge(tokens, pair_id, merge_id, vocab_size):
    is_cand = encode_pair_id(make_pairs(tokens), vocab_size) == pair_id  # compare
    does_merge = jnp.append(is_cand & ~resolve_skip_mask(is_cand), False)  # scan
    written = jnp.where(does_merge, vocab_size + merge_id, tokens)  # write
    return compact(written, ~shift_right(does_merge))  # compact


# %% [markdown]
# With `best_pair`, that makes one merge of training. The package's is the parallel one, from the
# last exercise of lesson 7. Our text is `aaabdaaabac`. The helper `show`
# prints an array, and writes its padding as `PAD`.


# %%
def show(array):
    numbers = " ".join([str(number) for number in array.tolist()])
    print(numbers.replace(str(PAD_ID), "PAD"))


text = "aaabdaaabac"
tokens = encode_text(text)
pair_id, count = jax.jit(best_pair)(encode_pair_id(make_pairs(tokens), 256))

show(tokens)
show(jax.jit(apply_merge)(tokens, pair_id, 0, 256))

# %% [markdown]
# The 256 has two jobs. It is the size of the vocabulary, which packs the pairs. It is also the next
# free id. Merge `k`, counted from 0, uses `256 + k` for both: it calls
# `apply_merge(tokens, pair_id, 0, 256 + k)`. The third argument, `merge_id`, stays 0.
#
# Eleven `uint32` went in, and eleven came out. So the tokens can be a loop's carry. The figure is
# our plan for the trainer. Its carry also has a place, or slot, for each merge that it will learn.

# %% figure
"trainer"

# %% [markdown]
# ## A loop with a counter
#
# A Python `for` under jit would be unrolled, as in lesson 6, with a copy of the whole merger for every
# merge. `lax.scan` goes along an array, but here we only want "do this so many times". That is
# `lax.fori_loop`. It gives the same result as `my_fori_loop`, and traces its **body** only once.


# %%
def my_fori_loop(lower, upper, body, carry):
    for k in range(lower, upper):
        carry = body(k, carry)
    return carry


def add_square(k, total):
    return total + k * k


print(my_fori_loop(0, 4, add_square, 0), "= 0 + 1 + 4 + 9")
print(lax.fori_loop(0, 4, add_square, 0))

# %% predict [markdown]
# A body differs from a scan's step in two ways. The counter `k` comes *first* and the carry second,
# and the body returns only the carry.
#
# Training must remember each merge. Here is a first try at remembering: a body that appends `k * k`
# to a Python list, `squares`.
#
# **Predict.** `lax.fori_loop` takes eight steps. How many items does it leave in `squares`?

# %% checker
ITEMS_LEFT = Prediction(
    answer=1,
    computed="len(squares)",
    why="`append` is Python, and Python runs the body only once, to trace it.",
    wrong={
        8: "The eight steps happen in the compiled program, which has no `append`.",
        0: "The compiled program appends nothing. But the body had to be traced first.",
    },
)

# %%
squares = []


def append_square(k, carry):
    squares.append(k * k)
    return carry


lax.fori_loop(0, 8, append_square, 0)
print("items:", len(squares))
print("is the first a tracer?", isinstance(squares[0], jax.core.Tracer))

# %% fold [markdown]
# <details><summary>The answer, explained</summary>
#
# One, and it is a tracer, with no value. `append` is a side effect, so it happened only while Python
# traced the body. The eight steps ran in the compiled program, which knows nothing of the list.
#
# </details>

# %% [markdown]
# What you want to keep must go into the carry, and a carry cannot grow. So make an array first, with
# a place for each step's result. We call that place a **slot**. Step `k` fills slot `k`.
#
# `k` is a tracer, but it may be the index of a JAX array. A step can read earlier slots too. Here
# each slot gets the sum of the two before it.


# %%
def fill_slot(k, slots):
    return slots.at[k].set(slots[k - 1] + slots[k - 2])


slots = jnp.zeros(10, jnp.int32).at[1].set(1)
print(slots)
print(lax.fori_loop(2, 10, fill_slot, slots))

# %% [markdown]
# An index may also come from another array, as in `slots[tokens[k]]`. Take care: JAX raises no
# `IndexError`. A write past the end is dropped, and a read past the end gives the last item. So a
# step may read from a wrong index, as long as `jnp.where` then chooses another value.
#
# **Now write** exercise 1, `token_lengths`, in
# [the exercises](../exercises/08_one_jitted_tokenizer.ipynb).

# %% [markdown]
# ## Stopping early
#
# The trainer is your exercise, so we practise on a simpler task that needs the same kind of loop:
# *remove the most common letter, again and again, while some letter occurs twice.*
#
# `best_pair` finds the most common id in any array. To remove a letter, we write padding over it.
#
# In Python we would stop with `if count < 2: break`. But `count` is a tracer, and a `fori_loop` always
# takes all of its steps. Instead, a step can *change nothing*: it works out the new values, and then
# keeps the old ones.


# %%
def remove_letter(tokens):
    letter, count = best_pair(tokens)
    removed = jnp.where(tokens == letter, PAD_ID, tokens)
    stop = count < 2
    return jnp.where(stop, tokens, removed), jnp.where(stop, 0, letter), stop


def body(k, carry):
    tokens, letters = carry
    tokens, letter, stop = remove_letter(tokens)
    return tokens, letters.at[k].set(letter)


rest, letters = lax.fori_loop(0, 5, body, (tokens, jnp.zeros(5, jnp.uint32)))
show(letters)
show(rest)

# %% [markdown]
# `a` and `b` (97 and 98) are gone. The last three slots are **unused**, and still hold 0.
#
# **Now write** exercise 2, `train_step`, in
# [the exercises](../exercises/08_one_jitted_tokenizer.ipynb). It makes one merge, or changes nothing.

# %% [markdown]
# ## Skipping the work
#
# That loop is right, but it wastes time. `jnp.where` chooses between results that have *both* been
# worked out, so the last steps still sort the whole text.
#
# `lax.cond(test, if_true, if_false)` chooses between two *functions*, and runs only one. To write
# them we use `lambda`, which makes a small function with no name. `lambda: n // 2` takes no
# arguments, and returns `n // 2`.


# %%
@jax.jit
def halve_or_triple(n):
    return lax.cond(n % 2 == 0, lambda: n // 2, lambda: 3 * n + 1)


print(halve_or_triple(10), halve_or_triple(5))

# %% [markdown]
# Both functions are traced, so they must return the same shapes and dtypes. In lesson 6 you saw that
# a plain number adapts to the array that it meets. The counter `k` does too, so `256 + k` can be
# used with ids. But a `0` that one of these functions returns meets no array, and becomes an `int32`.
# So if the other function returns an id, write `jnp.uint32(0)`.
#
# Now add one bool to the carry, the **stop flag**. Once it is true, a step only passes the carry on.
# So that we can see what happens, we also carry a count of the times that `work` has run.


# %%
def work(k, carry):
    tokens, letters, stopped, n_worked = carry
    tokens, letter, stop = remove_letter(tokens)
    return tokens, letters.at[k].set(letter), stop, n_worked + 1


def body_with_flag(k, carry):
    tokens, letters, stopped, n_worked = carry
    return lax.cond(stopped, lambda: carry, lambda: work(k, carry))


# %% predict [markdown]
# **Predict.** The loop takes 1,000 steps on `aaabdaaabac`. In how many of them does `work` run?

# %% checker
ROUNDS_WORKED = Prediction(
    answer=3,
    computed="int(n_worked)",
    why="Two steps remove a letter, and a third finds a count of 1 and sets the flag.",
    wrong={
        2: "Two steps remove a letter. But how does the loop find out that it should stop?",
        4: "The flag is set at the first letter that occurs only once.",
        1000: "The loop takes that many steps, but `lax.cond` runs only one of its functions.",
        1: "`work` is traced once, but this count is in the carry, so it sees every run.",
    },
)

# %%
start = (tokens, jnp.zeros(1000, jnp.uint32), False, 0)
rest, letters, stopped, n_worked = lax.fori_loop(0, 1000, body_with_flag, start)
print(n_worked)

# %% fold [markdown]
# <details><summary>The answer, explained</summary>
#
# Three: two that remove a letter, and one that finds nothing left to do and sets the flag. The other
# steps only look at the flag.
#
# </details>

# %% predict [markdown]
# ## The trainer
#
# Put a merge in place of `remove_letter`, and you have `train_bpe(tokens, num_merges)`. Its slots are
# in four arrays, which hold each merge's left id, right id, new id and count. The number of slots is
# a shape, so `num_merges` must be static. Let us try the package's version, which is already jitted.
#
# **Predict.** We ask for five merges of `aaabdaaabac`. How many do we get? Work it out on paper. A
# tie goes to the smaller ids.

# %% checker
MERGES_MADE = Prediction(
    answer=3,
    computed="int(jnp.sum(id_arr != 0))",
    why="After `a a`, `a b` and `aa ab` the text is `aaab d aaab a c`, with no pair twice.",
    wrong={
        5: "Five is only the limit. Training stops once no pair occurs twice.",
        2: "After two merges the text is `aa ab d aa ab a c`. One pair still occurs twice.",
        4: "`aaab d` and `aaab a` are different pairs, and each occurs once.",
    },
)

# %%
from jbpe import plain
from jbpe.train import train_bpe

merged, a_arr, b_arr, id_arr, count_arr = train_bpe(tokens, 5)

show(merged)
print(jnp.stack([a_arr, b_arr, id_arr, count_arr], axis=1))
print(plain.train(text, 5))

# %% fold [markdown]
# <details><summary>The answer, explained</summary>
#
# Three, one to a row: `a a`, `a b` and `aa ab`. Then no pair occurs twice, and the last two slots
# stay unused. The plain trainer of lesson 4 learns just the same.
#
# </details>

# %% [markdown]
# **Now write** exercise 3, `train_bpe`, in [the exercises](../exercises/08_one_jitted_tokenizer.ipynb).
# Then compare yours with the one below. *After that is a good time for a break.*

# %% fold [markdown]
# <details><summary>The whole trainer. It shows the answers to exercises 2 and 3</summary>
#
# ```python
# def train_step(tokens, vocab_size):
#     pair_id, count = best_pair(encode_pair_id(make_pairs(tokens), vocab_size))
#     merged = apply_merge(tokens, pair_id, 0, vocab_size)
#     stop = count < 2
#     a = jnp.where(stop, 0, pair_id // vocab_size)
#     b = jnp.where(stop, 0, pair_id % vocab_size)
#     return jnp.where(stop, tokens, merged), a, b, jnp.where(stop, 0, count)
#
#
# def train_bpe(tokens, num_merges):
#     def work(k, carry):
#         tokens, a_arr, b_arr, id_arr, count_arr, stopped = carry
#         tokens, a, b, count = train_step(tokens, 256 + k)
#         stopped = count < 2
#         a_arr = a_arr.at[k].set(a)
#         b_arr = b_arr.at[k].set(b)
#         id_arr = id_arr.at[k].set(jnp.where(stopped, 0, 256 + k))
#         count_arr = count_arr.at[k].set(count)
#         return tokens, a_arr, b_arr, id_arr, count_arr, stopped
#
#     def body(k, carry):
#         stopped = carry[-1]
#         return lax.cond(stopped, lambda: carry, lambda: work(k, carry))
#
#     ids, counts = jnp.zeros(num_merges, jnp.uint32), jnp.zeros(num_merges, jnp.int32)
#     last_carry = lax.fori_loop(0, num_merges, body, (tokens, ids, ids, ids, counts, False))
#     return last_carry[:-1]  # all but the stop flag
# ```
#
# With `best_pair`, and the merger at the top of this lesson, that is all of BPE training.
# `jax.jit(train_bpe, static_argnames="num_merges")` makes it one program.
#
# </details>

# %% [markdown]
# ## When is JAX the right tool?
#
# We race three trainers: lesson 4's with its dict, `train_bpe`, and this one in NumPy. NumPy compiles
# nothing, so it may use `break`, and its array may get shorter. `np.unique` sorts and counts, as in
# lesson 6, and `np.flatnonzero` gives the positions where a mask is true.

# %%
import numpy as np


def train_by_numpy(text, num_merges):
    tokens, merges = np.array(list(text.encode()), np.uint32), []
    for new_id in range(256, 256 + num_merges):
        pair_ids = tokens[:-1] * new_id + tokens[1:]
        different, counts = np.unique(pair_ids, return_counts=True)
        if counts.max(initial=0) < 2:
            break
        best = int(different[counts.argmax()])
        merges.append((best // new_id, best % new_id))
        stays = np.ones(len(tokens), bool)
        for i in np.flatnonzero(pair_ids == best):  # only the candidates
            if stays[i]:
                tokens[i], stays[i + 1] = new_id, False
        tokens = tokens[stays]
    return merges


train_by_numpy(text, 5)

# %% predict [markdown]
# **Predict.** Each trainer learns 200 merges from about 40,000 bytes, once, so compiling counts. On a
# laptop's CPU, which finishes first: *dict*, *NumPy* or *JAX*? The race can take half a minute.

# %% checker
FIRST_TO_FINISH = Prediction(
    choices=["dict", "NumPy", "JAX"],
    answer="NumPy",
    why="NumPy has the speed of arrays, and nothing to compile.",
    wrong={
        "dict": "It has nothing to compile, but Python looks at every token for every merge.",
        "JAX": "Compiling alone takes longer than NumPy needs for the whole job.",
    },
)

# %% tags=["nbval-ignore-output"]
from time import perf_counter

from jbpe import data
from jbpe.course.compiling import compiling_afresh
from jbpe.viz import plots


def seconds(train, text):
    started = perf_counter()
    jax.block_until_ready(train(text, 200))
    return perf_counter() - started


prose = data.prose()
with compiling_afresh():
    first_call = seconds(train_bpe, encode_text(prose))
by_jax = seconds(train_bpe, encode_text(prose))
by_dict, by_numpy = seconds(plain.train, prose), seconds(train_by_numpy, prose)

title = (
    f"On {len(prose.encode()):,} bytes, NumPy is {by_dict / by_numpy:.0f} times as fast as the dict"
)
times = {"dict": (0, by_dict), "NumPy": (0, by_numpy), "JAX": (first_call - by_jax, by_jax)}
plots.compile_and_run(times, title)

# %% fold [markdown]
# <details><summary>The answer, explained</summary>
#
# NumPy. On a CPU it usually beats even the compiled `train_bpe`, which does more work: its array
# never gets shorter, and its scans visit every position, candidate or not. The speed comes from
# arrays, and NumPy has those too.
#
# </details>

# %% [markdown]
# For a small job on a CPU, use NumPy. JAX is the right tool for three other reasons.
#
# - **The same code runs on a GPU.** NumPy's does not. On an NVIDIA H200, we measured this trainer at
#   3.1 seconds, once compiled, for **10,000 merges on 1.1 million bytes**. That is 50 times the merges
#   of our race, on 26 times the text.
# - **JAX can work out gradients**, which say how to change a model's numbers to improve it. Language
#   models are trained with them.
# - **A jitted tokenizer and a jitted model can be one program**, so the ids never leave the GPU.
#
# And if your array code is *slower* than the loop that it replaced, look for one of these causes.
#
# | Cause | What to do |
# |---|---|
# | Many small JAX operations, each called from Python | Put one jit around all of them |
# | Compiling, perhaps again for each new shape | Use buckets, and no Python loop under jit |
# | Too little data in each call | Give one call more data, or keep the loop |
# | More work than the loop did | Find a better algorithm, as lesson 11 does |

# %% predict [markdown]
# ## The encoder
#
# Encoding replays the merges in order. That is another loop with the tokens as its carry, and a
# simpler one: nothing is counted. Step `k` *reads* slot `k`, packs its two ids with `256 + k`, and
# calls `apply_merge`. Remember that an unused slot holds 0 in all four arrays.
#
# **Predict.** A careless encoder replays an unused slot like any other. Which list does that slot
# make of the bytes `[97, 0, 0, 99]`?

# %% checker
AFTER_THE_SLOT = Prediction(
    answer=[97, 0, 99],
    computed="replayed",
    why="The slot says to merge the pair `(0, 0)` into the id 0.",
    wrong={
        (97, 0, 0, 99): "0 is a real byte, so this text does hold the pair `(0, 0)`.",
        (97, 99): "A merge leaves one new token where the two were.",
        (97, 256, 99): "The slot's new id is 0, like the rest of it.",
    },
)

# %%
a, b, new_id = int(a_arr[-1]), int(b_arr[-1]), int(id_arr[-1])  # the last slot is unused
replayed = plain.merge([97, 0, 0, 99], (a, b), new_id)
print(replayed)

# %% fold [markdown]
# <details><summary>The answer, explained</summary>
#
# An unused slot reads as "merge 0 and 0 into 0". On most texts that does nothing, so the bug passes
# your tests. Then a file arrives with zero bytes in it, and some of them are lost.
#
# </details>

# %% [markdown]
# A real merge makes an id of 256 or more. So **a new id of 0 marks an unused slot**, and the package's
# `bpe_encode_raw` skips those. Its result is padded, like everything under jit. Outside jit a mask may
# change a length, so that is where we remove the padding. We use NumPy for it, which compiles nothing.

# %%
from jbpe.encode import bpe_encode_raw

padded = bpe_encode_raw(encode_text("aaabaac"), a_arr, b_arr, id_arr)
show(padded)

ids = np.array(padded)
show(ids[ids != PAD_ID])

# %% [markdown]
# **Now write** exercise 4, `bpe_encode_raw`, and exercise 5, `tokenize`, in
# [the exercises](../exercises/08_one_jitted_tokenizer.ipynb). With them you have a tokenizer of your
# own. It passes if it needs <span data-threshold="tokenize">{{threshold tokenize}}</span> tokens per
# character or less, on text that it was not trained on.

# %% [markdown]
# ## Many chunks at once
#
# GPT-2 begins with pre-tokenization, as in lesson 4: it cuts a text into chunks, and encodes each by
# itself. No chunk needs another, so they can all be encoded at the same time. Pad them to one length,
# and they form a two-dimensional array with a row for each. Such an array is a **batch**.

# %% figure
"batch_of_chunks"

# %% [markdown]
# Our functions are written for one row, and we do not want to write them again. **`jax.vmap`**, the
# *vectorizing map*, does it for us. Like `jax.jit`, it takes a function and returns a new one. The new
# one takes a batch, and gives a result for each row.

# %%
batch = np.full((3, 7), PAD_ID, np.uint32)
batch[0, :7] = list(b"aaabaac")
batch[1, :4] = list(b"abab")
batch[2, :5] = list(b"daaab")


def count_tokens(tokens):
    return jnp.sum(tokens != PAD_ID)


print("without vmap:", count_tokens(batch))
print("with vmap:   ", jax.vmap(count_tokens)(batch))

# %% predict [markdown]
# **Predict.** `batch` has the shape `(3, 7)`. We hand it to `jax.vmap` of a function that notes the
# shape of its argument. How many times does Python run that function? And which shape does it note?

# %% checker
TIMES_RUN = Prediction(
    answer=1,
    computed="len(shapes)",
    why="Like jit, `vmap` runs your Python once, on a tracer.",
    wrong={
        3: "A Python loop over the rows would. `jax.vmap` gives the same results with no loop.",
        21: "`vmap` works on rows, and not on single entries. And it does not loop over them.",
    },
)

# %% checker
SHAPE_NOTED = Prediction(
    answer=(7,),
    form="a shape, such as (5,) or (2, 5)",
    computed="shapes[0]",
    why="The function sees the shape of one row, `(7,)`. The batch is hidden from it.",
    wrong={
        (3, 7): "Then `jnp.sum` would add up the whole batch, as it did without `vmap`.",
        (1, 7): "A row has one axis fewer than the batch.",
        (3,): "That is the shape of the result, or of a column.",
    },
)

# %%
shapes = []


def noting(tokens):
    shapes.append(tokens.shape)
    return count_tokens(tokens)


jax.vmap(noting)(batch)
shapes

# %% fold [markdown]
# <details><summary>The answer, explained</summary>
#
# Once, with a tracer that has the shape of one row. Your function sees one chunk. JAX turns each of
# its operations into the same operation on all the rows, so there is no loop.
#
# </details>

# %% [markdown]
# The encoder has four arguments, and only the first is a batch: every chunk uses the same merges.
# `in_axes` says so, with an entry for each argument. `0` means "a different row of this each time",
# and `None` means "all of this, every time".

# %%
encode_rows = jax.jit(jax.vmap(bpe_encode_raw, in_axes=(0, None, None, None)))

for row in encode_rows(batch, a_arr, b_arr, id_arr):
    show(row)

# %% [markdown]
# The first row is what `aaabaac` gave alone. We changed nothing in the encoder, although it holds a
# loop, a parallel scan and a scatter. Use `vmap` when the rows do not need each other, and a scan when
# each step needs the one before.
#
# **Now write** exercise 10, `round_trip`, in
# [the exercises](../exercises/08_one_jitted_tokenizer.ipynb). Then run the last cell of that notebook.
# It gives your encoder GPT-2's 50,000 merges and a whole text, and compares every id with those of
# tiktoken, OpenAI's own library. You began with a dict of counts, and this is a real tokenizer.

# %% [markdown]
# ## A tokenizer for everyday use
#
# Later lessons use the package's `BPETokenizer`. It learns the same merges as your `train_bpe`, and
# gives the same ids. But it is a different program, with a faster algorithm that lesson 11 explains.
#
# It is a **class**: `BPETokenizer()` makes an **object**, a value that keeps its own data. You call an
# object's functions, its **methods**, with a dot, as you do with `counts.get`.

# %%
from jbpe import BPETokenizer
from jbpe.viz import TokenView

tok = BPETokenizer()
tok.train(data.lab_corpus(), num_merges=30)

ids = tok.encode("the keeper of the light")
print(ids)
print(tok.decode(ids))
TokenView("The keeper looks at the light and the water.", tok, names=["30 merges"])

# %% [markdown]
# Type in the box, and click a long token to see the merges that built it. Can you find a token that
# reaches from one word into the next? To keep a tokenizer, call `tok.save("mine.npz")`.
# `BPETokenizer.load("mine.npz")` reads it back.

# %% [markdown]
# ## Recap
#
# - `lax.fori_loop` repeats a **body** that is traced once. Results go into **slots** in the carry.
# - There is no `break`. A step can change nothing, and a **stop flag** with `lax.cond` skips its work.
# - A new id of 0 marks an **unused** slot, which the encoder must skip.
# - `jax.vmap` turns a function of one chunk into a function of a **batch**.
# - On a CPU, NumPy is often faster. JAX is for GPUs, for gradients, and for one program with the model.
#
# | You have | Use | Your function |
# |---|---|---|
# | an array, and each step needs the one before | `lax.scan` | `(carry, item)` gives `(carry, output)` |
# | the same, with an associative way to combine steps | `lax.associative_scan` | `(first, then)` gives both, combined |
# | a number of steps | `lax.fori_loop` | `(k, carry)` gives `carry` |
# | only a test for when to stop | `lax.while_loop`, which we did not need | `carry` gives `carry` |
# | rows that do not need each other | `jax.vmap` | a row gives a result |
#
# ## Sources
#
# - The JAX authors,
#   ["Control flow and logical operators with JIT"](https://docs.jax.dev/en/latest/control-flow.html),
#   JAX documentation. Why a Python loop or `if` behaves as it does under jit.
# - The JAX authors,
#   ["Automatic vectorization"](https://docs.jax.dev/en/latest/automatic-vectorization.html), JAX
#   documentation. One function made to take a batch, by hand and by `vmap`.
#
# ## Next
#
# Exercises 6 to 9 in [the exercises](../exercises/08_one_jitted_tokenizer.ipynb) are more practice.
#
# That completes the core of the course. Then comes [lesson 9, {{title 9}}](09_longest_match.ipynb),
# a tokenizer that works in quite another way.
