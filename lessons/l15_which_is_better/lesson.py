# %% checker
from jbpe.course import Prediction

TITLE = "Which is better?"
PART = "Going further"
QUESTION = "Which tokenizer gives the best model?"
HOURS = "2"

SIZES = ["smallest", "in between", "largest"]
WHICH_SIZE = '{{256: "smallest", sizes[-1]: "largest"}}.get(min({0}, key={0}.get), "in between")'

# %% [markdown]
# # 15. {{title 15}}
#
# You have two tokenizers. Which should your model use? So far we have had one answer: the one that
# makes fewer tokens. But a tokenizer is made for a model, and we have never asked one. In this
# lesson you build a small language model, and let it be the judge.
#
# After this lesson you can:
#
# - build a language model out of counts, and make it write;
# - measure in bits how well it predicts a text;
# - compare tokenizers fairly, and choose a vocabulary size by experiment;
# - find the tokens that a model knows nothing about.
#
# You need lessons 1 to 4. There is no JAX here, and nothing to download.

# %% [markdown]
# ## What comes next?
#
# A **language model** does one thing. Given the tokens so far, it says how likely each token of the
# vocabulary is to come next. Large models do it with a neural network. We will do it by counting.
#
# Here is a tiny training text. To keep it readable, its tokens are whole words. The vocabulary has
# one more word, `dog`, which the text never uses.

# %%
from jbpe import data, plain
from jbpe.course import predictions
from jbpe.viz import show_tokens

guess = predictions("15_which_is_better")  # for your answers to each Predict

tiny = ["the", "cat", "sat", "on", "the", "mat", "the", "cat", "saw", "the", "rat"]
words = ["the", "cat", "sat", "on", "mat", "saw", "rat", "dog"]

print(len(tiny), "tokens, from a vocabulary of", len(words))
show_tokens(tiny)

# %% [markdown]
# What comes after `the`? You have known how to find out since lesson 2: count the pairs.

# %%
pairs = plain.count_pairs(tiny)


def row_of(word):
    return {right: pairs[left, right] for left, right in pairs if left == word}


for word in words:
    print(f"after {word:3}", row_of(word))

# %% [markdown]
# We call each of these dicts a **row**. `the` was followed by something 4 times, and 2 of those
# times it was `cat`. So we say that, after `the`, `cat` has a **probability** of 2/4. A probability
# runs from 0, for impossible, to 1, for certain. Those of all the next tokens add up to 1.


# %%
def share(row, token):
    return row.get(token, 0) / sum(row.values())


{word: share(row_of("the"), word) for word in words}

# %% [markdown]
# That is already a language model. The tokens that it looks back at are its **context**. This one
# has a context of one token, and is called a **bigram model**, since *bigram* is another word for
# a pair.
#
# ## Let it write
#
# To **sample** is to pick a token at random, so that each is picked as often as its probability
# says. Sample a token, add it to the text, and repeat. A chatbot writes in the same way.
#
# `rng.choices(items, weights)` picks one item, in proportion to its weight, and returns it in a
# list. `random.Random(seed)` makes the same "random" picks whenever it has the same number as its seed.

# %%
import random

for seed in range(4):
    rng = random.Random(seed)
    written = ["the"]
    while len(written) < 12 and written[-1] != "rat":  # nothing ever followed "rat"
        row = row_of(written[-1])
        written += rng.choices(list(row), list(row.values()))
    print(" ".join(written))

# %% [markdown]
# Every pair here is from the training text, but the sentences can be new.
#
# ## A score for a model
#
# Reading samples cannot tell us which model is better. We want a number. So take a real text, and
# at each step ask: what probability did the model give to the token that really came next?


# %%
def steps(sentence):
    """The probability of each word after the first."""
    tokens = sentence.split()
    return [share(row_of(left), right) for left, right in zip(tokens, tokens[1:])]


steps("the cat sat on the mat")

# %% [markdown]
# The probability of all five words together is these multiplied, which `math.prod` does. A better
# model gives real text a higher probability. But on a long text the product gets too small for
# Python to hold.

# %%
import math

print(math.prod(steps("the cat sat on the mat")))
print(math.prod(steps("the cat sat on the mat " * 300)))

# %% [markdown]
# So we use logarithms instead. A probability of 1/2 costs 1 **bit**, 1/4 costs 2 bits, and 1/8
# costs 3. Think of bits as surprise: the less the model expected a token, the more it pays.
# `math.log2(1 / p)` works out the bits for any probability `p`. That is the same number as
# `-log2(p)`, and is called the **negative log-probability**.

# %%
for p in [1, 1 / 2, 1 / 4, 1 / 8, 0.1, 1 / 256]:
    print(f"probability {p:<10}  costs {math.log2(1 / p):.2f} bits")

# %% predict [markdown]
# These are the bits of lesson 4: a random guess at one of 256 bytes costs 8, just as it takes 8 to
# store one. And where probabilities multiply, bits simply **add up**.
#
# **Predict.** We give the model the first word of `the cat saw the mat`. How many bits do the other
# four cost, all together? Use the rows above.

# %% checker
SENTENCE_BITS = Prediction(
    answer=4,
    computed="sum(costs)",
    why="The four steps cost 1, 1, 0 and 2 bits.",
    wrong={
        5: "Only `the` ever followed `saw`, and what is certain costs nothing.",
        3: "`mat` followed `the` one time in four, and that costs 2 bits.",
        0.0625: "That is the probability, 1/16. How many bits is it?",
        1: "That is the average for one token. The bits of a text are added up.",
    },
)

# %%
probabilities = steps("the cat saw the mat")
costs = [math.log2(1 / p) for p in probabilities]
print(probabilities, "cost", costs, "which is", sum(costs), "bits")

# %% fold [markdown]
# <details><summary>The answer, explained</summary>
#
# Four. `cat` and `saw` were each one chance in two, `the` was certain, and `mat` was one chance in
# four. The whole has a probability of 1/16, and `log2(16)` is 4.
#
# </details>

# %% predict [markdown]
# **Predict.** Now `the mat sat on the cat`, whose words are all in the training text. Given its
# first word, what probability does the model give to the rest?

# %% checker
TURNED_ROUND = Prediction(
    answer=0,
    computed="math.prod(probabilities)",
    why="`sat` never followed `mat`, and one 0 makes the whole product 0.",
    wrong={
        0.125: "That leaves out one step. How often did `sat` follow `mat`?",
        0.0625: "That is `the cat sat on the mat`. The model knows pairs, and not just words.",
    },
)

# %%
probabilities = steps("the mat sat on the cat")
print(probabilities, "multiply to", math.prod(probabilities))

# %% fold [markdown]
# <details><summary>The answer, explained</summary>
#
# Zero. The model never saw `sat` after `mat`, so it calls that impossible. The cost grows without
# limit as a probability falls to 0, so the text costs infinitely many bits, however well the rest
# of it went.
#
# </details>

# %% predict [markdown]
# ## Smoothing
#
# New text always has pairs that the training text did not. A model has to keep a little probability
# back for them, and that is called **smoothing**.
#
# Here is our way. From each count in a row we take a fixed **discount**, 0.75. That is most of a
# count of 1, which may have been luck, and very little of a count of 100.
#
# **Predict.** The row of `the` is `{"cat": 2, "mat": 1, "rat": 1}`. How much do the discounts take
# from it in all?

# %% checker
COUNTS_FREED = Prediction(
    answer=2.25,
    computed="4 - sum(kept.values())",
    why="The row has three counts, and each gives up 0.75.",
    wrong={
        0.75: "Every count in the row gives up that much.",
        3: "`cat` gives up 0.75 once, however often it was seen.",
        6: "A token that is not in the row has nothing to give up.",
    },
)

# %%
row = row_of("the")
kept = {token: row[token] - 0.75 for token in row}
print("kept:", kept)
print("freed:", 4 - sum(kept.values()), "of 4")

# %% fold [markdown]
# <details><summary>The answer, explained</summary>
#
# 2.25, which is 0.75 from each of the three different tokens. That is more than half of this row.
# A row with large counts would lose only a small part of its total.
#
# </details>

# %% [markdown]
# Now share what was freed among *every* token of the vocabulary, seen or not. A simpler model,
# called the **fallback**, says who gets how much. The simplest of all gives each of the 8 tokens an
# even share. Last, divide by the row's total, as before.

# %%
freed = 4 - sum(kept.values())
after_the = {}
print("       keeps    gets   probability")
for word in words:
    keeps, gets = kept.get(word, 0), freed * (1 / 8)
    after_the[word] = (keeps + gets) / 4
    print(f"{word:4} {keeps:7.2f} {gets:7.3f} {after_the[word]:9.3f}")

print("The probabilities add up to", sum(after_the.values()))

# %% [markdown]
# Nothing is impossible any more, not even `dog`, and the sum is still 1.
#
# ### A better fallback
#
# An even share is a poor guess: some tokens are much more common than others. So let the fallback be
# the **overall counts**, which say how often each token occurs, whatever came before it. They are
# just one more row, and they have a gap too, at `dog`. So we smooth them in the same way. That makes
# three layers:
#
# | Layer | Knows | Its fallback |
# |---|---|---|
# | The row of the token before | What tends to follow that token | The overall counts |
# | The overall counts | Which tokens are common | An even share |
# | An even share | Only the size of the vocabulary | |
#
# An empty row, like that of `rat`, leaves everything to its fallback. The whole method is called
# *interpolated absolute discounting*.
#
# You will write it in the exercises. Until then, borrow `CountModel`. Its `probability` takes a list
# of the tokens so far, and a token that might come next.

# %%
from jbpe.course.lessons.l15_which_is_better.model import CountModel

model = CountModel(tiny, vocab_size=8, context=1)
print("overall counts:", model.row([]), "\n")  # the row for no context

print(" " * 9, " ".join([f"{word:>5}" for word in words]), "  sum")
for before in ["the", "mat", "rat"]:
    line = [model.probability([before], word) for word in words]
    print("after", before, " ".join([f"{p:5.2f}" for p in line]), f"{sum(line):5.2f}")

# %% [markdown]
# Follow `cat` up through the layers. Each works out (keeps + freed × fallback) / total.
#
# 1. Its even share is 1/8.
# 2. Overall, `cat` is 2 of the 11 tokens, and keeps 1.25. The 7 different tokens free 7 × 0.75 =
#    5.25. So it has (1.25 + 5.25 × 1/8) / 11 = 0.17. The output shows this in the line "after rat",
#    whose empty row leaves everything to this layer.
# 3. Of the 4 tokens after `the`, `cat` happens to be 2 as well. So it has (1.25 + 2.25 × 0.17) / 4
#    = 0.41, as the output shows in the line "after the".
#
# `model.bits` gives the cost of each token of a text. The first has no token before it, so the
# overall counts predict it. In this picture, a taller bar is a greater surprise.

# %%
from jbpe.course.lessons.l15_which_is_better.picture import show_bits

familiar = ["the", "cat", "sat", "on", "the", "mat"]
strange = ["the", "mat", "sat", "on", "the", "dog"]
show_bits({"familiar": (familiar, model.bits(familiar)), "strange": (strange, model.bits(strange))})

# %% [markdown]
# ## Six tokenizers
#
# Now for real text, and real tokens. We train on the varied prose, and measure on other pieces that
# neither the tokenizer nor the model will see in training: the held-out text.
#
# The tokenizer is lesson 4's, with GPT-2's pre-tokenization. `quick` gives the same merges and ids
# as `plain`, only sooner. We ask for far more merges than this text can give.

# %%
from jbpe.course.lessons.l15_which_is_better import quick

training, held_out = data.prose(), data.prose_held_out()
held_out_bytes = len(held_out.encode())
merges = quick.train(training, 5000)
vocab = plain.vocab_from(merges)

print(len(training.encode()), "bytes to train on, and", held_out_bytes, "held out")
print(len(merges), "merges, for a vocabulary of", len(vocab))

# %% [markdown]
# One run gives us every smaller tokenizer too. A run that stopped after 200 merges would have made
# the same first 200. So the vocabulary of 456 is the 256 bytes and `merges[:200]`.


# %%
def encode(text, size):
    return quick.encode(text, merges[: size - 256])


sizes = [256, 456, 756, 1256, 1756, len(vocab)]
training_ids = {size: encode(training, size) for size in sizes}
held_out_ids = {size: encode(held_out, size) for size in sizes}

print("vocabulary   held-out tokens   tokens per byte")
for size in sizes:
    count = len(held_out_ids[size])
    print(f"{size:10} {count:17} {count / held_out_bytes:17.3f}")

# %% [markdown]
# Each step up makes the text shorter. By our old measure, the largest wins. Type below to see how
# a small one and the largest cut a text.

# %%
from jbpe.viz import TokenView


def small(text):
    return [vocab[i] for i in encode(text, 456)]


def large(text):
    return [vocab[i] for i in encode(text, len(vocab))]


TokenView("A century of careful measuring", small, large)

# %% [markdown]
# Now give each tokenizer a bigram model of its own, and let some of them write. This time we sample
# from the smoothed probabilities, of every id in the vocabulary.

# %%
models = {size: CountModel(training_ids[size], size, context=1) for size in sizes}


def write(model, seed, length=150):
    """Sample tokens until they spell at least `length` characters."""
    rng = random.Random(seed)
    every_id = range(model.vocab_size)
    ids = encode("The", model.vocab_size)
    while len(plain.decode(ids, vocab)) < length:
        ids += rng.choices(every_id, [model.probability(ids, i) for i in every_id])
    return plain.decode(ids, vocab).replace("\n", " ")


for size in [256, 756, sizes[-1]]:
    print(f"{size}: {write(models[size], seed=1)}\n")

# %% predict [markdown]
# Try other seeds. The byte model sees one letter back, and can hardly spell. The others write many
# real words, but that is partly the tokenizer's doing: a large token is often a whole word already.
# So samples can mislead. Let us measure.
#
# ## Bits per token
#
# The average cost of a token is called the **cross-entropy**, or just the **loss**. It is the
# number that people watch while they train a large model, and lower is better.
#
# We measure it in bits. Training logs use `math.log` in place of `math.log2`, and that unit is the
# **nat**. To turn nats into bits, divide by `math.log(2)`. (You may also meet **perplexity**, which
# is 2 to the power of the loss in bits, or `math.exp` of the loss in nats.)
#
# **Predict.** Which of our six vocabularies has the lowest loss on the held-out text: the smallest,
# the largest, or one in between?

# %% checker
LOWEST_PER_TOKEN = Prediction(
    choices=SIZES,
    answer="smallest",
    computed=WHICH_SIZE.format("per_token"),
    why="One byte is much easier to guess than most of a word.",
    wrong={
        "largest": "It has the fewest tokens, but each is a choice among thousands.",
        "in between": "Each step up makes the tokens longer, and so harder to guess.",
    },
)

# %%
total_bits = {size: sum(models[size].bits(held_out_ids[size])) for size in sizes}
per_token = {size: total_bits[size] / len(held_out_ids[size]) for size in sizes}

print("vocabulary   bits per token")
for size in sizes:
    print(f"{size:10} {per_token[size]:16.2f}")

# %% fold [markdown]
# <details><summary>The answer, explained</summary>
#
# The smallest, with 3.49 bits against the largest's 8.24. The model that could hardly spell wins
# easily! That should make you doubt the score.
#
# </details>

# %% [markdown]
# Look at what each model is being asked to do. Here is one phrase, scored by two of them.


# %%
def scored(text, size):
    ids = encode(text, size)
    return [vocab[i] for i in ids], models[size].bits(ids)


phrase = " at the end of the morning"
show_bits({f"vocabulary of {size}": scored(phrase, size) for size in [256, sizes[-1]]})

# %% predict [markdown]
# One model answers many easy questions, and the other a few hard ones. So their averages are not
# about the same thing. **Loss per token cannot compare two tokenizers**, and nor can perplexity,
# because "a token" means something different for each.
#
# ## Bits per byte
#
# What the two have in common is the text. So compare what they pay for the whole of it. To get a
# number that does not grow with the text, divide by its length in bytes, which no tokenizer can
# change. That is **bits per byte**, and it is two of our measures multiplied:
#
# > bits per byte = tokens per byte × bits per token
#
# **Predict.** Which vocabulary has the fewest bits per byte: the smallest, the largest, or one in
# between?

# %% checker
LOWEST_PER_BYTE = Prediction(
    choices=SIZES,
    answer="in between",
    computed=WHICH_SIZE.format("per_byte"),
    why="Merges help a great deal at first. The last ones save tokens, and yet cost bits.",
    wrong={
        "largest": "It has the fewest tokens, but each costs so much that the total is higher.",
        "smallest": "Its tokens are cheap, but there are three times as many to pay for.",
    },
)

# %%
per_byte = {size: total_bits[size] / held_out_bytes for size in sizes}
winner = min(per_byte, key=per_byte.get)

print("vocabulary   tokens per byte   bits per token   bits per byte")
for size in sizes:
    length = len(held_out_ids[size]) / held_out_bytes
    mark = "  <- lowest" if size == winner else ""
    print(f"{size:10} {length:17.4f} {per_token[size]:16.3f} {per_byte[size]:15.3f}{mark}")

# %%
from jbpe.viz import plots

title = f"Of our six vocabularies, {winner:,} needs the fewest bits per byte"
curve = (sizes[1:], [per_byte[size] for size in sizes[1:]])  # without 256, to see the rest better
plots.lines({"bigram model": curve}, title, "vocabulary size", "bits per byte, held out")

# %% fold [markdown]
# <details><summary>The answer, explained</summary>
#
# One in between: of these six, 1,256. The first merges help a great deal, and then the curve is
# flat. From 1,256 to 2,243 the text still gets shorter, but each token gets more expensive by more than
# that saves. **Fewer tokens do not always make a better model.**
#
# </details>

# %%
# Could the order of the last three be luck? Score each piece of the held-out text by itself.
close = sizes[-3:]
print(f"{'bits per byte':34}", " ".join([f"{size:6}" for size in close]), "  lowest")
for piece in held_out.split("\n\n\n"):
    cost = {size: sum(scored(piece, size)[1]) / len(piece.encode()) for size in close}
    line = " ".join([f"{cost[size]:6.3f}" for size in close])
    print(f"{piece.splitlines()[0][:34]:34} {line} {min(cost, key=cost.get):8}")

# %% fold [markdown]
# <details><summary>What the pieces say</summary>
#
# The gaps are small, and the pieces do not all agree. So trust no exact best size: from 1,256 to
# 1,756 is nearly a tie. What is clear is that the last thousand merges or so did not help this
# model.
#
# </details>

# %% [markdown]
# ## What a merge does to a model
#
# A merge does two things. One token of context now covers more text, so the model sees further back.
# But the same training text is now fewer tokens, spread over more rows.
#
# Here is that second effect, in numbers. The last column scores each model on its own training text.

# %%
print("vocabulary   training tokens   held-out pairs   bits per byte,")
print("           per id, on average       never seen    training text")
for size in sizes:
    ids, seen = held_out_ids[size], plain.count_pairs(training_ids[size])
    new = [pair for pair in zip(ids, ids[1:]) if pair not in seen]
    each = len(training_ids[size]) / size
    own = sum(models[size].bits(training_ids[size])) / len(training.encode())
    print(f"{size:10} {each:18.1f} {len(new) / (len(ids) - 1):16.1%} {own:16.2f}")

# %% predict [markdown]
# With the largest vocabulary, an id has only five or six examples on average, and most held-out pairs
# are new. For those, the model has only its fallback.
#
# Yet on its training text it gets better at every step. It is memorising that text, which is called
# **overfitting**. This is why a score must come from held-out text.
#
# ## Another judge
#
# A **trigram model** has a context of two tokens. It has a row for each pair, and its fallback is the
# bigram model: the same smoothing, with one more layer. We can also take the context away, and use
# only the overall counts. (That is a *unigram model*, the kind inside lesson 13's Unigram tokenizer.)
#
# **Predict.** The vocabulary grows from 456 to 2,243. Whose bits per byte fall the most: those of
# the model with no context, the bigram or the trigram?

# %% checker
GAINS_MOST = Prediction(
    choices=["no context", "bigram", "trigram"],
    answer="no context",
    computed="most",
    why="Long tokens are its only way to know which letters go together.",
    wrong={
        "bigram": "It gains a little, but it could already see one token back.",
        "trigram": "Three long tokens in a row are rarer still than two, so counts run out.",
    },
)

# %%
scores = {"no context": {}, "bigram": per_byte, "trigram": {}}
for name, context in [("no context", 0), ("trigram", 2)]:
    for size in sizes:
        model = CountModel(training_ids[size], size, context)
        scores[name][size] = sum(model.bits(held_out_ids[size])) / held_out_bytes

print("vocabulary", " ".join([f"{size:6}" for size in sizes]))
for name in scores:
    print(f"{name:10}", " ".join([f"{scores[name][size]:6.3f}" for size in sizes]))

# %%
from jbpe.viz import plots

gains = {name: [scores[name][456] - scores[name][size] for size in sizes[1:]] for name in scores}
most = max(gains, key=lambda name: gains[name][-1])
curves = {name: (sizes[1:], gains[name]) for name in gains}
title = f"The model that a larger vocabulary helps most: {most}"
plots.lines(curves, title, "vocabulary size", "bits per byte saved since 456")

# %% fold [markdown]
# <details><summary>The answer, explained</summary>
#
# The one with no context. It has only its tokens, and gains from every step up. The trigram model ends
# a little worse than it began, yet at 456 it already beats the best bigram model. Long tokens and a
# long context are two ways to see further back, and a model with more of one needs less of the other.
#
# </details>

# %% [markdown]
# So "which tokenizer is better?" is only half a question. The other half is: for which model, and
# with how much text?
#
# Do not take our best size to a large model. Ours has only 42 KB to learn from, and knows nothing
# but counts. A neural network can learn that two tokens are alike, and share what it knows between
# them. It also takes time for every token, so a shorter text is worth having in itself.
#
# What stays true is the method, and the warning. Schmidt and others trained 64 neural models with
# different tokenizers, and found that fewer tokens did not mean better results. Tao and others
# found that a larger network, trained on more text, does best with a larger vocabulary. That is a
# different change from ours: the trigram model had a longer context, but no more text to learn
# from.
#
# ### Explore
#
# Change the text, run the cell, and see where the bits go.
#
# - Which part of a word costs most: its start, or its end?
# - Try `" the people in the house"`, and then your own name. Does the same tokenizer win?
# - Misspell one word. How far does the damage spread?
# - Add an `é` or a 🦉. Why is it several tokens in every vocabulary, and so expensive?

# %%
text = "Nobody knew where the keys were."
show_bits({f"vocabulary of {size}": scored(text, size) for size in [256, 756, sizes[-1]]})

# %% predict [markdown]
# ## What the model has met
#
# A model learns about a token only by meeting it. Our tokenizer and our model were trained on the
# very same text, and each merge was made because its pair occurred there at least twice.
#
# **Predict.** Take the largest vocabulary. Has its model met every token that the merges made?

# %% checker
ALL_MET = Prediction(
    choices=["yes", "no"],
    answer="no",
    computed='"no" if others else "yes"',
    why="A later merge can use up every copy of an earlier token.",
    wrong={"yes": "Each was in the text when it was made. But the merging went on after that."},
)

# %%
overall = models[sizes[-1]].row([])
met = [i for i in range(256, len(vocab)) if i in overall]
others = [vocab[i] for i in range(256, len(vocab)) if i not in overall]

print("merged tokens:", len(merges), " met:", len(met), " others:", len(others))
show_tokens(others[:20])

# %% fold [markdown]
# <details><summary>The answer, explained</summary>
#
# No: it has never met 232 of them. Each was in the text when it was made, but later merges used up
# every copy.
#
# </details>

# %%
# The life of one token, ople. Print each vocabulary size at which the tokens of ␣people change.
for size in range(257, 756):
    ids = encode(" people", size)
    if size - 1 in ids:  # the newest token is in use
        print(size, show_tokens([vocab[i] for i in ids]))

show_bits({"a new word": scored(" Constantinople", sizes[-1])})

# %% fold [markdown]
# <details><summary>What became of <code>ople</code></summary>
#
# `ople` was only a step on the way to `␣people`. It cannot be dropped, since encoding `␣people`
# goes through it. And a new word can still produce it, as `␣Constantinople` does. Then it is the
# most expensive token of the word.
#
# </details>

# %% [markdown]
# ### Two different texts
#
# A real tokenizer is often trained on one collection of text, and its model on another. Suppose that
# the tokenizer's text has some junk from web pages, which is cleaned away before the model is trained.

# %%
junk_merges = quick.train(training + " clickheretosubscribe" * 50, 500)
junk_vocab = plain.vocab_from(junk_merges)
clean_model = CountModel(quick.encode(training, junk_merges), len(junk_vocab))

ids = quick.encode(" in the clickheretosubscribe", junk_merges)
print("times met in training:", clean_model.row([]).get(ids[-1], 0))
print("its row:", clean_model.row([ids[-1]]))
show_bits({"junk": ([junk_vocab[i] for i in ids], clean_model.bits(ids))})

# %% [markdown]
# The junk has won a token of its own. The model does not expect it, and has no row to say what
# follows it. A token that a model met rarely or never in training is called an **under-trained
# token**. Ours is the extreme case: it is untrained.
#
# Such tokens are of two kinds. An **intermediate token** is merged, in one step or several, into a
# token that the model *has* met, as `ople` is into `␣people`. Any other, like the junk, comes from
# text that only the tokenizer saw.
#
# Our model at least has a fallback. A neural network has an embedding for each token, which it
# learns in training, and for such a token it has few examples or none.
# A prompt that
# holds one can get a very odd reply, so they are known as *glitch tokens*. The famous one is
# `␣SolidGoldMagikarp`, a single token in GPT-2's vocabulary. Land and Bartolo found tokens of this
# kind in many published models.
#
# With a model of your own you have the training ids, so you can find both kinds, as you will in
# exercise 9. `merges[i - 256]` gives the two ids that were merged into id `i`. Both are smaller than
# `i`, and each may have two parts of its own.
#
# ## Recap
#
# - A **language model** gives a probability to each next token. Counts of pairs make a simple one,
#   and **sampling** from it writes text.
# - A probability `p` costs `log2(1 / p)` **bits**, its **negative log-probability**. The bits of a
#   text add up.
# - **Smoothing** takes a little from each count, and shares it out by a **fallback**, so that nothing
#   is impossible.
# - The loss per token, or **cross-entropy**, cannot compare tokenizers. **Bits per byte**, on the
#   same held-out text, can.
# - Fewer tokens are also rarer tokens, so they do not always make a better model. The best
#   vocabulary depends on the model and on its text.
# - An **under-trained token** is in the vocabulary, but the model has rarely or never met it. It
#   may be an **intermediate token** on the way to a longer one, or come from another text.
#
# ## Sources
#
# - NLTK, [`nltk/lm/smoothing.py`](https://github.com/nltk/nltk/blob/develop/nltk/lm/smoothing.py).
#   Absolute discounting with the same 0.75, and Kneser-Ney smoothing, which builds on it.
# - Andrej Karpathy, [nanochat](https://github.com/karpathy/nanochat). Its `loss_eval.py` scores a
#   neural model in bits per byte, so that vocabularies of different sizes can be compared.
# - Craig Schmidt, Varshini Reddy, Haoran Zhang, Alec Alameddine, Omri Uzan, Yuval Pinter and Chris
#   Tanner, ["Tokenization Is More Than Compression"](https://arxiv.org/abs/2402.18376), EMNLP, 2024.
#   It tests, on large models, whether fewer tokens are better.
# - Chaofan Tao and others, ["Scaling Laws with Vocabulary: Larger Models Deserve Larger
#   Vocabularies"](https://arxiv.org/abs/2407.13623), NeurIPS, 2024. How the best size depends on
#   the model.
# - Sander Land and Max Bartolo, ["Fishing for Magikarp: Automatically Detecting Under-trained Tokens
#   in Large Language Models"](https://aclanthology.org/2024.emnlp-main.649), EMNLP, 2024. How to
#   find glitch tokens from a tokenizer and its model.
#
# ## Next
#
# Now write the model, and the experiment, in [the exercises](../exercises/15_which_is_better.ipynb).
#
# A dict of pair counts chose your first merge, and today it became a language model. In
# [lesson 16, {{title 16}}](16_a_model_that_reads_tokens.ipynb), a neural network takes its place. That lesson needs
# the JAX of lessons 5 to 8.
#
# Here are some other ways to go on.
#
# - **Give the judge more to read.** Put `data.shakespeare()`, which is a download, or a book of your
#   own in place of the prose. Hold out the last tenth, and ask for more merges and larger sizes. Which
#   way does the best size move?
# - **Judge something else.** `CountModel` takes any list of tokens. Try another split, another
#   language, or the methods of lesson 13. Only be sure that each tokenizer loses nothing: one that
#   drops spaces or writes `<unk>` has an easier text to predict.
# - **Take the lessons that you skipped.** [The map](start_here.ipynb) has them all.
#   [Lesson 5, Arrays](05_arrays.ipynb) is the first step to a parallel tokenizer in JAX.
