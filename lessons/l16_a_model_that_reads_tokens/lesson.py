# %% checker
from jbpe.course import Prediction

TITLE = "A model that reads tokens"
PART = "Going further"
QUESTION = "What does a neural network do with the ids?"
HOURS = "3"

# %% [markdown]
# # 16. {{title 16}}
#
# Your tokenizer turns text into ids. What does a neural network do with them? In this lesson you
# build one, and train it on your own tokenizer's ids in a few seconds. You already know its most
# important part: its memory is the parallel scan that merged your tokens in lesson 7.
#
# After this lesson you can:
#
# - follow an id through a model, to a probability for each next token;
# - train a model with `jax.grad`, and make it write;
# - see what a model has learned about a token, and find the tokens that it never met;
# - add tokens for a new language to a trained model.
#
# You need lessons 1 to 8 and 15. You need no calculus, and there is nothing to download. The results
# of training differ a little between computers, so your numbers may not be exactly the ones shown.

# %% [markdown]
# ## An id picks a row
#
# An id is only a name. Token 300 is not "more" than token 150, so it makes no sense to calculate with
# ids. A model first replaces each id by a row of numbers, the token's **embedding**.
#
# A grid of numbers is called a **matrix**. The **embedding matrix** has one row for each token of the
# vocabulary. We start with four words, and two numbers for each. For now, the numbers are made up.

# %% figure
"look_up"

# %%
import jax
import jax.numpy as jnp
import numpy as np

from jbpe.course import predictions

guess = predictions("16_a_model_that_reads_tokens")  # for your answers to each Predict
np.set_printoptions(precision=2, suppress=True)  # print two decimal places

words = ["the", "cat", "sat", "dog"]
embedding = jnp.array([[1.0, 0.0], [1.0, 2.0], [-1.0, 1.0], [0.0, 2.0]])

ids = jnp.array([1, 2, 1])  # cat sat cat
print(embedding[ids])

# %% [markdown]
# That look-up is all that a model ever does with an id. It never sees the token's letters.
#
# ## From a row to probabilities
#
# The model has read `cat`, and holds the row `[1, 2]`. What comes next? It needs a number for each
# token, which is higher if that token is more likely. So each token has a second row, in a
# matrix that we call `output`. A token's embedding is used
# only when that token is *read*. Every output row is used in every prediction, because every token
# needs a probability.
#
# To compare two rows, multiply them position by position, and add up. This is their **dot product**.
# It is large when the rows have large numbers, of the same sign, in the same positions.

# %% figure
"to_probabilities"

# %% [markdown]
# The operator `@` does this. `matrix @ row` is the dot product of `row` with each row of `matrix`. The
# numbers that come out are called **logits**.

# %%
output = jnp.array([[1.0, 0.0], [-1.0, 0.0], [0.0, 1.0], [2.0, -1.0]])

logits = output @ embedding[1]
print(logits)

# %% [markdown]
# A logit can be any number, but probabilities must be positive and add up to 1. Two steps fix that.
#
# 1. `jnp.exp(x)` is 2.718… to the power `x`. It is always positive, and it grows with `x`.
# 2. Divide each result by the sum of them all, as lesson 15 did with counts.
#
# Together, the two steps are called **softmax**.

# %%
powers = jnp.exp(logits)
print("powers:       ", powers)
print("probabilities:", powers / jnp.sum(powers))
print("JAX's softmax:", jax.nn.softmax(logits))

# %% predict [markdown]
# **Predict.** `sat` has the probability 0.64. Now we add 10 to each of the four logits. Is its
# probability then higher, lower, or the same?

# %% checker
PLUS_TEN = Prediction(
    choices=["higher", "lower", "the same"],
    answer="the same",
    computed='"the same" if abs(after[2] - 0.644) < 0.001 else "higher"',
    why="Every power is multiplied by the same number, and so is their sum.",
    wrong={
        "higher": "Its power does grow. But so do the other three, and the sum that divides it.",
        "lower": "The logits do look more alike. But their differences have not changed.",
    },
)

# %%
after = jax.nn.softmax(logits + 10)
print(after)

# %% fold [markdown]
# <details><summary>The answer, explained</summary>
#
# The same. Adding 10 to a logit multiplies its power by `exp(10)`. That happens to all four powers,
# so the division removes it again. Only the *differences* between logits matter.
#
# </details>

# %% [markdown]
# On a computer there is a limit. `exp` grows so fast that `exp(89)` is too large for a float32. It
# **overflows**, and becomes `inf`, which means infinity. The first exercise is about that.
#
# We now have a language model. The numbers in its matrices are its **parameters**, and we keep them in
# one dict. We measure it as in lesson 15. A token with probability `p` costs `-log2(p)` bits, and the
# average cost is the **cross-entropy**, or **loss**.
#
# You will write `cross_entropy` in the exercises. Until then, borrow it from `network`. For a text, the model
# makes one row of logits after each token. That row gives the cost of the *next* token. Nothing
# follows the text's last token, so its row is not used. To get a row of logits for
# every token of a text at once, we write `rows @ matrix.T`. (`.T` swaps a matrix's rows and columns.)
#
# This first model sees only one token, as lesson 15's bigram model did.

# %%
from jbpe.course.lessons.l16_a_model_that_reads_tokens import network

tiny = {"embedding": embedding, "output": output}


def bigram_loss(params, ids):
    rows = params["embedding"][ids]  # a row for each token of the text
    logits = rows @ params["output"].T  # this means: output @ row, for each of the rows
    return network.cross_entropy(logits, ids)


cat_sat = jnp.array([1, 2])
print(f"the bits of sat after cat: {-jnp.log2(jax.nn.softmax(logits)[2]):.3f}")
print(f"the loss on 'cat sat':     {bigram_loss(tiny, cat_sat):.3f}")

# %% [markdown]
# **Now write** exercises 1 and 2, `softmax` and `cross_entropy`, in
# [the exercises](../exercises/16_a_model_that_reads_tokens.ipynb).
#
# ## Learning from slopes
#
# Lesson 15's model learned by counting. Here there is nothing to count. To **train** this model is to
# search for parameters that give a low loss.
#
# Start with just one parameter: `output[2, 1]`. Row 2 belongs to `sat` and is `[0, 1]`, so this is its
# second number, which is now 1. Should it be larger or smaller? We can try.
# Raise it by a tiny amount, and divide the change in the loss by that amount. The result is called
# the **slope**.


# %%
def loss_with(number):
    changed = {"embedding": embedding, "output": output.at[2, 1].set(number)}
    return bigram_loss(changed, cat_sat)


print(f"loss with 1.000: {loss_with(1.000):.5f}")
print(f"loss with 1.001: {loss_with(1.001):.5f}")
print(f"slope: {(loss_with(1.001) - loss_with(1.000)) / 0.001:.2f}")

# %% figure
"slope"

# %% [markdown]
# The slope is negative, so a larger number gives a lower loss. But a real model has millions of
# parameters, and we cannot try them one at a time.
#
# This is the main reason why people use JAX. **`jax.grad`** takes a function, and returns a new function
# that gives its slope. It does not try tiny changes. It traces your function, as `jit` does, and it knows
# the exact slope of each operation in it. (In calculus, a slope is called a *derivative*.)

# %%
slope_at = jax.grad(loss_with)
print(f"{slope_at(1.0):.2f}")

# %% predict [markdown]
# `jax.grad` gives the slopes for a function's first argument. If that is a dict of matrices, it returns
# a dict of the same shapes, with the slope of every parameter. All the slopes together are the
# **gradient**. A slope of 0 means that a small change to that parameter does nothing to the loss.
#
# **Predict.** The text is `the cat sat`. Which words have an *embedding* whose slopes are not all 0?
# Give a list of words, in the form `["one", "two"]`.

# %% checker
HAVE_SLOPES = Prediction(
    answer={"the", "cat"},
    computed="set(with_slopes)",
    why="The loss has two costs: of `cat` after reading `the`, and of `sat` after reading `cat`.",
    wrong={
        ("the", "cat", "sat"): "`sat` is predicted, and that uses its output row. Is anything "
        "predicted from its embedding?",
        ("the", "cat", "sat", "dog"): "No id picks the embedding of `dog`.",
        ("cat", "sat"): "Those are the words that are predicted. An embedding is used for reading.",
    },
)

# %%
the_cat_sat = jnp.array([0, 1, 2])
gradient = jax.grad(bigram_loss)(tiny, the_cat_sat)

print(gradient["embedding"])
with_slopes = [word for word, slopes in zip(words, gradient["embedding"]) if jnp.any(slopes != 0)]
print(with_slopes)

# %% fold [markdown]
# <details><summary>The answer, explained</summary>
#
# `the` and `cat`. Nothing follows `sat`, so what the model says after it has no cost. And `dog` is not
# in the text at all. An embedding learns only when its token is read. We will come back to that.
#
# </details>

# %% [markdown]
# To lower the loss, move every parameter a little *against* its slope:
#
# > new parameter = parameter − rate × slope
#
# Then take the gradient again, and repeat. This is **gradient descent**. The `rate` is the **learning
# rate**. If it is too small, training is slow. If it is too large, a step goes too far, because a slope
# is true only near the place where it was measured.
#
# `network.step` takes one such step. It returns the new parameters, and the loss before the step.

# %%
params = tiny
for i in range(9):
    params, bits = network.step(bigram_loss, params, the_cat_sat, rate=1.0)
    if i % 2 == 0:
        print(f"step {i}: loss {bits:.2f}")

print("after 'the':", jax.nn.softmax(params["output"] @ params["embedding"][0]), "for", words)

# %% [markdown]
# The model has learned that `cat` follows `the`, and we never told it which numbers to use.
#
# `network.step` adds two common safety rules. **Gradient clipping** scales the gradient down when it is
# very large, so that one step cannot ruin the model. **Weight decay** moves every parameter a tiny way
# towards 0 at each step, so that a number stays large only if the text keeps needing it. That reduces
# overfitting. (*Weight* is another word for a parameter.)
#
# **Now write** exercises 3 and 4, `rows_with_a_slope` and `descend`. *This is a good place for a break.*
#
# ## A memory
#
# So far the model sees only the last token, as a bigram model does. To see further back it needs a
# **memory**: some numbers that it carries along the text, and updates at each token.
#
# Take a memory of one number. Each token brings a value, and a number `keep` from 0 to 1:
#
# > memory = keep × memory + (1 − keep) × value

# %% figure
"memory"

# %% predict [markdown]
# **Predict.** The memory starts at 0. Three tokens have the values 8, 0 and 0, and each has a `keep` of
# 0.5. What is the memory after each of them? Give three numbers, in the form `(9, 9, 9)`.

# %% checker
THREE_TOKENS = Prediction(
    answer=(4, 2, 1),
    computed="tuple(by_loop)",
    why="Half of the 8 enters the memory, and each later token keeps half of what is there.",
    wrong={
        (8, 4, 2): "The first token also has a `keep` of 0.5, so only half of its value enters.",
        (4, 0, 0): "A value of 0 adds nothing, but half of the old memory is kept.",
        (4, 4, 4): "That would need a `keep` of 1 for the last two tokens.",
    },
)

# %%
keeps, values = [0.5, 0.5, 0.5], [8, 0, 0]

memory, by_loop = 0, []
for keep, value in zip(keeps, values):
    memory = keep * memory + (1 - keep) * value
    by_loop.append(memory)
print(by_loop)

# %% fold [markdown]
# <details><summary>The answer, explained</summary>
#
# 4, 2 and 1. The first token fades, but the memory still holds some of it two tokens later. With a
# `keep` near 1, it would last much longer.
#
# </details>

# %% [markdown]
# Each step of that loop waits for the one before. But look at what a step does: it multiplies the memory
# by one number, and adds another. Lesson 7's example of money in a bank did the same. It is the
# **linear recurrence** `h = a * h + b`, where `h` is now the memory:
#
# | Lesson 7 | Here | For our three tokens |
# |---|---|---|
# | `a`, or `times` | `keep` | 0.5, 0.5, 0.5 |
# | `b`, or `plus` | `(1 - keep) * value` | 4, 0, 0 |
#
# Neither `a` nor `b` depends on the memory, so we can work them all out first. Lesson 7's function
# `both_years` composes two such steps into one. With it, `lax.associative_scan` finds all the memories
# in a tree.
#
# `network.remember` is that scan, and it gives the same three numbers.

# %%
print(network.remember(jnp.array(keeps), jnp.array(values)))

# %% [markdown]
# Our real memory will be a row of 48 such numbers, side by side. A token's 48 values are its embedding.
# (We chose 48 so that training is quick. Large models use thousands.)
#
# Who chooses the 48 `keep` numbers? The model does. A third matrix, `gate`, makes them from the token's
# embedding, with one dot product for each. A function called **sigmoid** then turns any number into one
# between 0 and 1. A number that controls how much passes through is called a **gate**.
#
# Here it is for our four words, whose rows have only two numbers.

# %%
gate = jnp.array([[2.0, 0.0], [0.0, -1.0]])  # made up, for a memory of two numbers

for word, row in zip(words, embedding):
    print(f"{word}: row {row}, dot products {gate @ row}, keep {jax.nn.sigmoid(gate @ row)}")

# %% [markdown]
# Sigmoid turns 0 into 0.5, a large number into nearly 1, and a very negative one into nearly 0. So `cat`
# keeps 88% of the memory's first number, and only 12% of its second.
#
# **Now write** exercise 5, `remember`.
#
# ## The whole model
#
# Only one thing changes from our first model: the logits come from the memory, and not from the last
# token's embedding. A model like this, made of matrices and simple functions and trained by gradient
# descent, is a **neural network**.

# %% figure
"whole_model"


# %%
def loss(params, ids):
    rows = params["embedding"][ids]  # [n, 48]
    keep = jax.nn.sigmoid(rows @ params["gate"].T)  # [n, 48]
    memories = network.remember(keep, rows)  # [n, 48]
    logits = memories @ params["output"].T  # [n, vocab_size]
    return network.cross_entropy(logits, ids)


# %% [markdown]
# Those five lines are the whole model. It is a very small relative of **state-space models** such as
# Mamba, and of a network called minGRU. They too let each token decide what the memory keeps, and they
# too are trained with a parallel scan.
#
# Now for real tokens. We use lesson 15's texts and its tokenizer, which gives the same ids as the one
# that you wrote in lesson 4. We start with 200 merges.

# %%
from jbpe import data, plain
from jbpe.course.lessons.l15_which_is_better import quick

training, held_out = data.prose(), data.prose_held_out()
all_merges = quick.train(training, 1000)
merges = all_merges[:200]
vocab = plain.vocab_from(merges)
training_ids = np.array(quick.encode(training, merges))

start = network.random_params(len(vocab), seed=0)
print({name: matrix.shape for name, matrix in start.items()})
n_parameters = sum([matrix.size for matrix in start.values()])
print(n_parameters, "parameters, and", len(training_ids), "tokens to learn from")

# %% predict [markdown]
# `embedding` and `gate` start as small random numbers, and `output` starts as all zeros.
#
# **Predict.** What is the loss before any training, to the nearest bit? The vocabulary has 456 tokens.
# First work out what the logits are.

# %% checker
FIRST_LOSS = Prediction(
    answer=8.83,
    within=0.5,
    computed="round(float(bits), 2)",
    why="Equal logits give each token the probability 1/456, and `log2(456)` is 8.83.",
    wrong={
        0: "The logits are 0, but a loss of 0 needs a probability of 1. What is their softmax?",
        8: "That is an even guess among 256 tokens. We have nearly 512.",
        456: "The probability is 1/456. How many bits is that?",
    },
)

# %%
bits = jax.jit(loss)(start, training_ids[:33])
print(f"{bits:.2f} bits per token")

# %% fold [markdown]
# <details><summary>The answer, explained</summary>
#
# About 9. A dot product with zeros is 0, so all the logits are equal, and each token has the probability
# 1/456. That costs `log2(456)` = 8.83 bits. This is a useful test of any new model: its first loss should
# be close to `log2` of the vocabulary size.
#
# </details>

# %% [markdown]
# ## Train it
#
# A gradient for the whole text would be slow. So each step uses a **batch**: 16 short passages of the
# text, from random places. Each has 33 tokens, so it gives 32 predictions. Lesson 8's `jax.vmap` gives the
# loss of each passage, and we take the average. (`in_axes=(None, 0)` says that all the passages share the
# same `params`.)
#
# No learning rate suits every model, so people find one by trying. Our four words did well with 1. Here
# the loss is an average of 512 predictions, and most rows matter to only a few of them. So the slopes are
# much smaller, and we start with a rate of 20. It then falls to 0, so the last steps make only small
# corrections. The first step is slow, because it compiles.

# %% tags=["nbval-ignore-output"]
from jbpe.course.lessons.l16_a_model_that_reads_tokens.picture import with_progress_bar


def train(loss_function, params, ids, steps=800, rate=20, seed=0):
    """The trained parameters, and the loss at each step."""
    rng, ids, losses = np.random.default_rng(seed), np.array(ids), []
    for i in with_progress_bar(steps):  # like range(steps)
        batch = network.random_batch(ids, rng)  # [16, 33]
        params, bits = network.step(loss_function, params, batch, rate * (1 - i / steps))
        losses.append(float(bits))
    return params, losses


def batch_loss(params, batch):
    return jnp.mean(jax.vmap(loss, in_axes=(None, 0))(params, batch))


params, losses = train(batch_loss, start, training_ids)

# %% tags=["nbval-ignore-output"]
from jbpe.viz import plots

title = f"The loss falls from {losses[0]:.1f} bits per token to about {np.mean(losses[-50:]):.1f}"
ax = plots.figure(title, "step", "bits per token")
ax.plot(losses, linewidth=1, label="loss on each batch")
ax

# %% [markdown]
# The line is rough because every batch is different.
#
# ## Let it write
#
# In training, the whole text is known, so the scan finds all the memories at once. In writing, each token
# must be sampled before the next can be read. So here we use the loop, with the memory as its carry.
#
# `rng.choices` picks an id in proportion to its probability, as in lesson 15.

# %% tags=["nbval-ignore-output"]
import random


def write(params, prompt, seed):
    rng, ids = random.Random(seed), quick.encode(prompt, merges)
    memory = jnp.zeros(48)
    for i in range(len(ids) + 60):
        row = params["embedding"][ids[i]]
        keep = jax.nn.sigmoid(params["gate"] @ row)
        memory = keep * memory + (1 - keep) * row
        if i == len(ids) - 1:  # it has read all that there is, so it writes one more token
            probabilities = jax.nn.softmax(params["output"] @ memory)
            ids += rng.choices(range(len(vocab)), probabilities.tolist())
    return plain.decode(ids, vocab)


print("Before training:", ascii(write(start, "In the morning", seed=0)[:80]))
for seed in range(3):
    print("\nAfter:", write(params, "In the morning", seed))

# %% [markdown]
# It has learned short words, common endings and some punctuation, and it invents the rest. That is what
# 42 KB of text can teach. A chatbot writes with the same kind of loop. Try a prompt of your own.
#
# ## Is it better than counting?
#
# Lesson 15 gave us a fair measure: bits per byte on held-out text, which is bits per token times tokens
# per byte. First, does the memory help? We train our first model, which has none, in the same way.


# %% tags=["nbval-ignore-output"]
def bits_per_byte(loss_function, params, text, merges):
    ids = np.array(quick.encode(text, merges))
    return float(jax.jit(loss_function)(params, ids)) * len(ids) / len(text.encode())


def bigram_batch_loss(params, batch):
    return jnp.mean(jax.vmap(bigram_loss, in_axes=(None, 0))(params, batch))


no_memory, _ = train(bigram_batch_loss, start, training_ids)
print(f"no memory: {bits_per_byte(bigram_loss, no_memory, held_out, merges):.2f} bits per byte")
print(f"the scan:  {bits_per_byte(loss, params, held_out, merges):.2f} bits per byte")

# %% [markdown]
# The memory saves about 0.1 bits per byte. Next we repeat lesson 15's experiment. We train a model for
# a smaller vocabulary and for a larger one, and put the count models beside them.

# %% tags=["nbval-ignore-output"]
from jbpe.course.lessons.l15_which_is_better.model import CountModel

sizes = [256, 456, 1256]
results = {"bigram counts": [], "trigram counts": [], "our network": []}
on_training = []
for size in sizes:
    some = all_merges[: size - 256]
    ids, held_out_ids = quick.encode(training, some), quick.encode(held_out, some)
    for name, context in [("bigram counts", 1), ("trigram counts", 2)]:
        total = sum(CountModel(ids, size, context).bits(held_out_ids))
        results[name].append(total / len(held_out.encode()))
    trained = params
    if size != 456:  # we have that one already
        trained, _ = train(batch_loss, network.random_params(size, seed=0), ids)
    results["our network"].append(bits_per_byte(loss, trained, held_out, some))
    on_training.append(bits_per_byte(loss, trained, training, some))

print(f"{'vocabulary':15}", *[f"{size:6}" for size in sizes])
for name in results:
    print(f"{name:15}", *[f"{value:6.2f}" for value in results[name]])
print("\nOur network again, on the text that it was trained on:")
print(" " * 15, *[f"{value:6.2f}" for value in on_training])

# %% tags=["nbval-ignore-output"]
curves = {name: (sizes, results[name]) for name in results}
title = "With small vocabularies the network beats the bigram counts"
plots.lines(curves, title, "vocabulary size", "bits per byte, held out")

# %% [markdown]
# Another seed gives another random start and other batches. We repeated the trainings with five
# seeds, and saw these held-out results every time:
#
# - The memory helps, with the 456 tokens on which we tried both models.
# - With 256 and 456 tokens, the network clearly beats the bigram counts. The trigram counts are still a
#   little better.
# - The first 200 merges help the network a great deal, as they helped the counts.
# - The next 800 merges make the network worse, although they do not harm the counts.
#
# The last row of numbers shows why. On its *training* text, the network with 1256 tokens is by far the
# best. Better on the training text and worse on held-out text: that is overfitting. Each new token brings
# two rows of 48 parameters, and the text has only a few examples from which to learn them.
#
# So on 42 KB, counting is hard to beat. Networks win when there is much more text, and when they have
# many **layers**, each of which works on the results of the one before. Ours has one.
#
# ## What the rows have learned
#
# Counts treat every token as unrelated to every other. A network does not have to. If similar things
# follow two tokens, gradient descent gives them similar embeddings.
#
# A dot on a page has only two numbers, and an embedding has 48. So this picture is like a photograph of
# the embeddings, taken from the side that spreads them out most. Similar rows give dots that are close
# together. As in any photograph, two dots can also look closer than they are.
#
# We chose the four groups and their colours. The model was never told about them.

# %% tags=["nbval-ignore-output"]
from jbpe.course.lessons.l16_a_model_that_reads_tokens.picture import show_embeddings

groups = {
    "pronouns": [" I", " you", " he", " she", " we", " they"],
    "verbs": [" is", " was", " are", " has", " had"],
    "prepositions": [" of", " in", " for", " with", " at"],
    "starts of words": [" b", " c", " f", " p", " m"],
}
show_embeddings(params["embedding"], vocab, groups)

# %% [markdown]
# Tokens of one group mostly lie together, so what the model learns about `␣he` also helps it with `␣she`.
#
# - Put `start` in place of `params`, to see the rows before training.
# - Add a group, such as `"endings": ["ed", "ing", "ly", "es"]`. Where does it land?
#
# ## A token that training never saw
#
# Our training text has no `@`. But every byte is a token, so `@` has an id, 64, and an embedding.

# %% predict [markdown]
# **Predict.** The embedding of `@` started as small random numbers. After training, has it `"grown"` or
# `"shrunk"`, or is it `"unchanged"`? Think of its slopes, and of all that `network.step` does.

# %% checker
UNSEEN_ROW = Prediction(
    choices=["grown", "shrunk", "unchanged"],
    answer="shrunk",
    computed='"shrunk" if np.allclose(ratios, 0.2, atol=0.01) else "unchanged"',
    why="Its slopes were always 0, so only weight decay moved it.",
    wrong={
        "unchanged": "Its slopes were always 0, so that is true of plain gradient descent. But "
        "`network.step` also has weight decay.",
        "grown": "Only a slope can make a row grow, and a token that is never read has none.",
    },
)

# %%
print("times in the training text:", np.sum(training_ids == 64))
ratios = params["embedding"][64] / start["embedding"][64]
print("before:", start["embedding"][64, :6])
print("after: ", params["embedding"][64, :6])
print("ratio: ", ratios[:6])

# %% fold [markdown]
# <details><summary>The answer, explained</summary>
#
# It has shrunk. Its slopes were 0 at every step, so only weight decay moved it. It holds the same random
# numbers as before, at a fifth of their size. The model has learned nothing about what `@` means, yet it
# reads that row like any other, with no error.
#
# </details>

# %% [markdown]
# Could we find such tokens from the model alone, without its training text? Let us compare the sizes of all
# the rows. A row's size is called its **norm**. It is the square root of the row's dot product with itself.

# %% tags=["nbval-ignore-output"]
norms = jnp.linalg.norm(params["embedding"], axis=1)
times_met = np.bincount(training_ids, minlength=len(vocab))  # how often each id occurs

kinds = {
    "never met": times_met == 0,
    "met 1 to 9 times": (times_met >= 1) & (times_met < 10),
    "met 10 to 99 times": (times_met >= 10) & (times_met < 100),
    "met 100 times or more": times_met >= 100,
}
averages = {f"{name} ({np.sum(mask)} tokens)": np.mean(norms[mask]) for name, mask in kinds.items()}
plots.bars(averages, "Tokens that training never met have the smallest embeddings", "average norm")

# %% [markdown]
# The norm is one of the signs that Land and Bartolo use to find lesson 15's glitch tokens in published
# models, whose training text is often secret.
#
# ## Tokens for a new language
#
# Our tokenizer learned from English, so it cuts Spanish into very small tokens. Can we give it Spanish
# tokens, and keep the model that we have?
#
# The tokenizer's part is easy: go on merging, now on Spanish text. The new merges come after the old
# ones, so every old id keeps its meaning. We have only one short story. We learn from its first six lines,
# and hold out the rest.

# %%
from jbpe.viz import show_tokens

lines = data.languages()["Spanish"].splitlines(keepends=True)
spanish, spanish_held_out = "".join(lines[:6]), "".join(lines[6:])

longer = list(merges)
for _ in range(30):
    chunks = [(quick.encode(chunk, longer), 1) for chunk in quick.CHUNK.findall(spanish)]
    counts = plain.weighted_counts(chunks)  # the pairs inside the chunks
    longer.append(max(sorted(counts), key=counts.get))
new_merges, longer_vocab = longer[200:], plain.vocab_from(longer)

before, after = quick.encode(spanish_held_out, merges), quick.encode(spanish_held_out, longer)
print("The held-out Spanish had", len(before), "tokens, and now has", len(after))
show_tokens([longer_vocab[i] for i in range(456, 486)])

# %% predict [markdown]
# The new tokens have the ids 456 to 485. But the embedding matrix still has only 456 rows.
#
# **Predict.** We look up the id 470 in that JAX array. What do we get: `"an error"`, `"zeros"`, or
# `"another row"`?

# %% checker
MISSING_ROW = Prediction(
    choices=["an error", "zeros", "another row"],
    answer="another row",
    computed='"another row" if same else "zeros"',
    why="JAX moves an index that is too large back to the last row.",
    wrong={
        "an error": "A list or a NumPy array would raise one. A JAX array does not.",
        "zeros": "That would at least be easy to notice. JAX gives a row that is really there.",
    },
)

# %%
found, rows = params["embedding"][470].tolist(), params["embedding"].tolist()
same = [i for i in range(456) if rows[i] == found]
print("The result equals these rows:", same)

# %% fold [markdown]
# <details><summary>The answer, explained</summary>
#
# Another row: the last one. As lesson 5 warned, JAX raises no error for an index past the end. So the model would read
# all 30 new tokens as token 455, and nothing would warn you. When a tokenizer grows, its model must grow
# too.
#
# </details>

# %% [markdown]
# So each new token needs a row in `embedding`, and one in `output`. We could start them as we started the
# others, with random numbers and zeros. But we know something about each new token: it was merged from two
# older ones. The average of their rows is a better first guess.

# %% figure
"new_row"

# %% [markdown]
# `network.add_rows` does that for every new merge. Then we train a little more, on the
# Spanish, with a learning rate of 3 in place of 20, so that the model changes less. To go on training a
# trained model is called **fine-tuning**.
#
# To see what the new tokens add, we also measure the model with its old tokens, and fine-tune that too.

# %% tags=["nbval-ignore-output"]
blank = network.random_params(30, seed=1)
blank_rows, averaged = dict(params), dict(params)
for name in ["embedding", "output"]:
    blank_rows[name] = jnp.concatenate([params[name], blank[name]])
    averaged[name] = network.add_rows(params[name], new_merges)
tuned, _ = train(batch_loss, averaged, quick.encode(spanish, longer), steps=40, rate=3)
old_tuned, _ = train(batch_loss, params, quick.encode(spanish, merges), steps=40, rate=3)

models = [
    ("old tokens, the model as it was", params, merges),
    ("new tokens, untrained rows", blank_rows, longer),
    ("new tokens, averaged rows", averaged, longer),
    ("old tokens, fine-tuned", old_tuned, merges),
    ("new tokens, averaged, fine-tuned", tuned, longer),
]
print(f"{'bits per byte':33} Spanish  English")
for name, model, its_merges in models:
    both = [bits_per_byte(loss, model, text, its_merges) for text in [spanish_held_out, held_out]]
    print(f"{name:33} {both[0]:7.2f} {both[1]:8.2f}")

# %% [markdown]
# We tried five seeds here too, and saw these results every time:
#
# - The new tokens help, even before they are trained. The old model was very bad at Spanish, so even
#   an untrained token can cost fewer bits than its parts did.
# - Averaged rows are a somewhat better start for Spanish than untrained ones.
# - Fine-tuning helps much more, with either vocabulary. After it, the new tokens are only a little ahead.
#   They make a text shorter, but only training teaches the language.
# - The English gets worse, because the same parameters now serve the Spanish. This is called
#   **forgetting**. To reduce it, mix some of the old text into the new.
#
# **Now write** exercise 6, `add_rows`.
#
# ## What lies beyond
#
# **Attention.** Our model must fit the whole past into 48 numbers, so it cannot copy a name from the page
# before. Most large models are **Transformers**, which keep a row for every earlier token. Each token takes
# dot products with those rows, and a softmax turns the results into shares: how much to read from each. That
# is attention. It is powerful, but a text with twice the tokens has four times the pairs, which is one more
# reason to want fewer tokens. The embeddings, logits, loss and gradient are the same as ours.
#
# **Superword tokens.** Pre-tokenization stops every token at the edge of a word, so `by the way` is always
# at least three tokens. SuperBPE first learns ordinary merges, and then goes on with merges that may cross
# spaces. With a vocabulary of 200,000, its authors report up to 33% fewer tokens than BPE, and models that
# did better on average over 30 tasks.
#
# **No tokenizer.** Our vocabulary of 256 was already a model with no merges. Such a model sees every letter,
# but its texts are several times as long. The Byte Latent Transformer reads bytes, and groups them into
# *patches* as it goes: long ones where the next byte is easy to predict, and short ones where it is hard.
# Its authors report that it matches models with a tokenizer, in tests with up to 8 billion parameters. It has
# no fixed vocabulary, but it still must answer lesson 1's question: where should a text be cut?
#
# ## Recap
#
# - An id picks a row of the **embedding matrix**. **Dot products** with the output rows give **logits**, and
#   **softmax** turns those into probabilities.
# - `jax.grad` gives the **gradient**: the slope of the loss for every **parameter**. **Gradient descent**
#   moves each parameter against its slope.
# - A memory with a **gate** is a linear recurrence, so a parallel scan finds it for all tokens at once.
# - Tokens that are used in similar ways get similar embeddings. The embedding of a token that is never read
#   learns nothing.
# - A new token needs new rows. Start them from its parts, and then **fine-tune**.
#
# ## Sources
#
# - Leo Feng, Frederick Tung, Mohamed Osama Ahmed, Yoshua Bengio and Hossein Hajimirsadeghi,
#   ["Were RNNs All We Needed?"](https://arxiv.org/abs/2410.01201), arXiv, 2024. Our memory is a simpler form
#   of their minGRU.
# - Albert Gu and Tri Dao, ["Mamba: Linear-Time Sequence Modeling with Selective State
#   Spaces"](https://arxiv.org/abs/2312.00752), arXiv, 2023. A large model in which each token decides what
#   is kept or forgotten.
# - Sander Land and Max Bartolo, [the code of "Fishing for Magikarp"](https://github.com/cohere-ai/magikarp), 2024.
#   Its `model.py` uses the norm of an embedding as a sign of an under-trained token.
# - Leonidas Gee, Andrea Zugarini, Leonardo Rigutini and Paolo Torroni, [the code of "Fast Vocabulary Transfer for
#   Language Model Compression"](https://github.com/LeonidasY/fast-vocabulary-transfer), EMNLP, 2022. It starts a
#   new token's embedding as the average of the old tokens that spell it.
# - Ashish Vaswani and others, ["Attention Is All You Need"](https://arxiv.org/abs/1706.03762), NeurIPS, 2017.
#   It introduces the Transformer.
# - Alisa Liu, Jonathan Hayase, Valentin Hofmann, Sewoong Oh, Noah A. Smith and Yejin Choi, ["SuperBPE: Space
#   Travel for Language Models"](https://arxiv.org/abs/2503.13423), arXiv, 2025. Superword tokens.
# - Artidoro Pagnoni and others, ["Byte Latent Transformer: Patches Scale Better Than
#   Tokens"](https://arxiv.org/abs/2412.09871), arXiv, 2024. A large model that reads bytes.
#
# ## Next
#
# Finish [the exercises](../exercises/16_a_model_that_reads_tokens.ipynb). They end with a model made of your
# own code, which learns from a text of your choice.
#
# That is the end of the course. It began with a dict of pair counts. The dict became a tokenizer, its merge
# became a parallel scan, and that scan became the memory of a model that reads the tokens. Here are some ways
# to go on.
#
# - **Give it more to read.** Use `data.shakespeare()`, which is a download, and hold out the last tenth.
#   Train for more steps. Does a larger vocabulary help now? Does the network catch up with the trigram?
# - **Add a layer.** Give the memories to a second gate and scan, as if they were embeddings. `jax.grad` needs
#   no change.
# - **Read a larger model.** Andrej Karpathy's [nanochat](https://github.com/karpathy/nanochat) is a whole
#   chatbot. You know what goes into it, and how to measure what comes out.
# - **Take the lessons that you skipped.** [The map](start_here.ipynb) has them all.
