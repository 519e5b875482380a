# %% checker
from jbpe.course import Prediction

TITLE = "Training on words"
PART = "Plain Python"
QUESTION = "Do they work on new text?"
HOURS = "1 to 2"

MARKER = "Every word ends in `</w>`, and a marker that no merge takes is a token of its own."

# %% [markdown]
# # 3. {{title 3}}
#
# In lesson 2 the merges shortened the very text that they were counted on. A tokenizer is only
# useful if it also works on tomorrow's text. What can 50 merges do for a story that they have never
# seen?
#
# After this lesson you can:
#
# - train BPE on words and their frequencies;
# - encode new text by replaying the merges in order, and say what can go wrong;
# - measure a tokenizer fairly, on held-out text;
# - read the curve that trades vocabulary against length.

# %% [markdown]
# ## Each word once
#
# Lesson 2's merges ran across spaces, and read every copy of every word again for each merge. We
# can fix both by cutting the text into words first. Cutting before any merging is called
# **pre-tokenization**. Then we note each word's **frequency**: how often it occurs.

# %%
from jbpe.course import predictions

guess = predictions("03_training_on_words")  # for your answers to each Predict

text = "sing sing sing sing singer singer ring ring ring rings in"

frequencies = {}
for word in text.split():
    frequencies[word] = frequencies.get(word, 0) + 1
frequencies

# %% [markdown]
# ## Marking the end of a word
#
# `split` has thrown the spaces away, and we will need to know where they were. So each word gets an
# **end-of-word marker**, written `</w>`.
#
# A word becomes a tuple of **symbols**: its characters, and then the marker. The marker takes four
# keys to type, but it is one symbol.

# %%
from jbpe.words import symbols

symbols("sing")

# %% [markdown]
# A tuple can be a dict's key. `words_from` does both steps, and gives the dict that we train on.
# You will have it in the exercises too.

# %%
from jbpe.words import words_from

words = words_from(text)
words

# %% predict [markdown]
# ## Counting pairs in the words
#
# `pair_counts` finds the counts from which BPE picks its next merge. As in lesson 2, we borrow it
# now, and you write it afterwards.
#
# **Predict.** The dict has five words, and each holds `i n` once. What count does that pair get?

# %% checker
COUNT_OF_I_N = Prediction(
    answer=11,
    computed='counts["i", "n"]',
    why="Each word adds its frequency: 4 + 2 + 3 + 1 + 1.",
    wrong={
        5: "That counts each different word once. But the text has `sing` four times.",
        1: "That is the word `in` alone. The pair is inside the other words too.",
    },
)

# %%
from jbpe.words import pair_counts

counts = pair_counts(words)
counts

# %% fold [markdown]
# <details><summary>The answer, explained</summary>
#
# Eleven, not five. An entry stands for every copy of its word, so its pairs count `frequency`
# times. Forget this, and a word that occurs once counts as much as `the`.
#
# </details>

# %% [markdown]
# Here is how that one count is made up. (`items()` gives each key of a dict together with its value, and
# `values()` gives the values alone.)

# %%
for word, frequency in words.items():
    for pair in zip(word, word[1:]):
        if pair == ("i", "n"):
            print("".join(word), "adds", frequency)

# %% [markdown]
# ## Merging in every word
#
# Lesson 2's `merge` took one list of tokens. Now the text is a dict and a merge must visit every
# word, so this `merge` takes the whole dict. It is not told the new token: symbols are strings, so
# it joins the two, as yours did. The symbols change, and the frequencies stay.

# %%
from jbpe.words import merge

words = merge(words, ("i", "n"))
words

# %% [markdown]
# A tuple never changes, so each merged word is a new one. Build it as a list, and let `tuple` turn
# that into something that can be a key.

# %%
pieces = ["s", "in"]
pieces.extend(("g", "</w>"))  # like append, but for several items
tuple(pieces)

# %% predict [markdown]
# Here is a short cut that looks easier: write a word with spaces between its symbols, and let the
# string method `replace` do the merging. `"a b c".replace("a b", "ab")` gives `"ab c"`.
#
# **Predict.** We merge the pair `n g` in that way, in the word `s in g </w>`, and `split` the result.
# Which list of symbols do we get?

# %% checker
SHORT_CUT = Prediction(
    answer=["s", "ing", "</w>"],
    computed="by_replace",
    why="`replace` finds the characters `n g`, though the `n` is only the end of `in`.",
    wrong={
        ("s", "in", "g", "</w>"): "That is what a merge should give, but `replace` knows "
        "nothing of symbols.",
        ("s", "i", "ng", "</w>"): "`replace` takes one space out. It puts none after the `i`.",
    },
)

# %%
by_replace = "s in g </w>".replace("n g", "ng").split()

print("by replace:", by_replace)
print("by merge:  ", merge({("s", "in", "g", "</w>"): 1}, ("n", "g")))

# %% fold [markdown]
# <details><summary>The answer, explained</summary>
#
# The word has no symbol `n`, so nothing should change. But `replace` sees only characters. It found
# `n g` reaching into the symbol `in`, and made a token that no merge asked for. Always compare whole
# symbols.
#
# </details>

# %% [markdown]
# ## Training
#
# To **train** a tokenizer is to run lesson 2's loop: count, pick, merge, and count again. It stops
# after the number of merges that you ask for, or sooner if no pair occurs twice.
#
# Here are the first six merges, with the words after each. In an **f-string**, `f"..."`, Python
# fills in whatever stands in braces, and `:12` pads it to 12 characters.

# %%
from jbpe.words import train

merges = train(text, 6)

words = words_from(text)
for left, right in merges:
    words = merge(words, (left, right))
    spelled = " | ".join([" ".join(word) for word in words])
    step = f"{left} + {right}"
    print(f"{step:12} {spelled}")

# %% [markdown]
# The marker merges like any other symbol. So there are two tokens for `ing`: `ing</w>` ends a word,
# and plain `ing` has more to come, as in `singer`.
#
# Training is over. What it has learned is the list `merges`.
#
# ## Encoding new text
#
# To encode a word, start from its symbols and **replay** the merges, in the order learned. Nothing
# is counted any more.

# %% figure
"train_and_replay"

# %% predict [markdown]
# **Predict.** `singing` was not in the training text. Which tokens does it become? Write the
# marker where it belongs, as in `["ab", "c</w>"]`.

# %% checker
NEW_WORD = Prediction(
    answer=["sing", "ing</w>"],
    computed='encode("singing", merges)',
    why="Both `ing`s are built, the second takes the marker, and the first takes the `s`.",
    wrong={
        ("sing", "ing", "</w>"): "The third merge joins `ing` to the marker.",
        ("sing", "ing"): "The word ends in a marker, and the third merge joins `ing` to it.",
        ("s", "ing", "ing</w>"): "That is right after five merges. The sixth is `s ing`.",
        ("sing</w>", "ing</w>"): "There is only one marker, at the end of the whole word.",
    },
)

# %%
from jbpe.words import encode

print("start       ", " ".join(symbols("singing")))
for n in range(1, len(merges) + 1):
    left, right = merges[n - 1]
    step = f"{left} + {right}"
    print(f"{step:12}", " ".join(encode("singing", merges[:n])))

# %% fold [markdown]
# <details><summary>The answer, explained</summary>
#
# `sing ing</w>`: a stem and an ending. In lesson 1 this word would have been out-of-vocabulary.
# Here a new word just takes more pieces.
#
# </details>

# %% predict [markdown]
# ## The order of the merges
#
# **Predict.** Another tokenizer has learned two merges: first `e a`, and then `t e`. Which tokens
# does it give for `tea`? Remember the word's `</w>`.

# %% checker
TEA = Prediction(
    answer=["t", "ea", "</w>"],
    computed='encode("tea", [("e", "a"), ("t", "e")])',
    why="`e a` goes first. When `t e` has its turn, there is no symbol `e` left.",
    wrong={
        ("te", "a", "</w>"): "That goes through the word from the left. BPE goes through "
        "the merges from the first.",
        ("tea", "</w>"): "That would take a merge `t ea`, which this tokenizer does not have.",
        ("t", "ea"): MARKER,
        ("t", "ea</w>"): MARKER,
    },
)

# %%
encode("tea", [("e", "a"), ("t", "e")])

# %% fold [markdown]
# <details><summary>The answer, explained</summary>
#
# The earlier merge gets the `e`, wherever in the word it stands. Each merge gets one turn, and
# **the order is part of the tokenizer**.
#
# People often say that BPE takes the longest piece it knows, working from the left. It does not:
# that rule would start with `te`. Swap the two merges in the cell above, and the same known pieces
# give other tokens.
#
# </details>

# %% predict [markdown]
# ## What the marker does
#
# **Predict.** With the merges `i s` and `is </w>`, we encode `is this island`. In which of the three
# words does the token `is</w>` appear?

# %% checker
WORDS_WITH_TOKEN = Prediction(
    answer={"is", "this"},
    computed='[w for w in ("is", "this", "island") '
    'if "is</w>" in encode(w, [("i", "s"), ("is", "</w>")])]',
    why="It appears in every word that ends in `is`.",
    wrong={
        ("is",): "Nothing marks the start of a word, so the token can have letters before it.",
        ("is", "this", "island"): "In `island`, what follows `is` is an `l`, not the marker.",
        ("this",): "The word `is` ends in `is` too.",
    },
)

# %%
from jbpe.viz import show_tokens

show_tokens(encode("is this island", [("i", "s"), ("is", "</w>")]))

# %% fold [markdown]
# <details><summary>The answer, explained</summary>
#
# In `is` and in `this`. The marker says that a word *ends* here, and nothing about where it began.
# It tells `is` from the start of `island`, but not from the end of `this`.
#
# </details>

# %% [markdown]
# The marker's main job is decoding: the tokens spell the words, and it shows where a space goes.

# %%
from jbpe.words import decode

decode(encode("sing,    singer,\nsing", merges))

# %% [markdown]
# The words came back, but the four spaces and the line end did not. Word-level BPE is **lossy**.
# That would ruin a poem or a Python program, and lesson 4 fixes it.

# %% [markdown]
# ## From tokens to ids
#
# A model needs ids, and so we need a vocabulary, fixed once training is over. It starts with the
# **alphabet**: the symbols that the training text had before any merge. (`add` puts an item into a
# set.)

# %%
alphabet = set()
for word in words_from(text):
    for symbol in word:
        alphabet.add(symbol)

print(len(alphabet), "symbols:", sorted(alphabet))

# %% [markdown]
# Then each merge adds the one token that it makes. As in lesson 1, a token's id is its position.

# %%
vocabulary = sorted(alphabet) + [left + right for left, right in merges]
print(len(vocabulary), "tokens:", vocabulary)

[vocabulary.index(token) for token in encode("singing", merges)]

# %% predict [markdown]
# **Predict.** None of the words of `rising bring sung` was in the training text. How many of the
# three can *not* be turned into ids?

# %% checker
WITHOUT_IDS = Prediction(
    answer=2,
    computed="sum(bool(set(encode(w, merges)) - set(vocabulary)) "
    'for w in ("rising", "bring", "sung"))',
    why="`bring` has a `b` and `sung` has a `u`, and neither is in the alphabet.",
    wrong={
        0: "Any word can be cut into tokens, but each token also needs a place in the list.",
        1: "Look for every letter of every word in the alphabet.",
        3: "A new word is fine if its pieces are known: `rising` is `r`, `i` and `sing</w>`.",
    },
)

# %%
for word in ["rising", "bring", "sung"]:
    for token in encode(word, merges):
        if token in vocabulary:
            print(f"{word:8} {token:10} {vocabulary.index(token)}")
        else:
            print(f"{word:8} {token:10} has no id")

# %% fold [markdown]
# <details><summary>The answer, explained</summary>
#
# `bring` and `sung`. A new *word* is no trouble, as `rising` shows. A new *character* is: the
# training text had no `b` and no `u`. Our `encode` hid this, because it hands back strings and never
# looks them up. For a model, each would have to be `<unk>`.
#
# A larger training text makes this rarer, but there is always another alphabet or emoji. Lesson 4
# solves the problem.
#
# </details>

# %% [markdown]
# ## Fifty merges on a real text
#
# A **corpus** is a text to train on. Our **lab corpus** is a story about a lighthouse.

# %%
from jbpe import data

corpus = data.lab_corpus()
print(corpus[:96], "...")
print(len(corpus.split()), "words, of which", len(words_from(corpus)), "are different")

merges = train(corpus, 50)
show_tokens([left + right for left, right in merges])

# %% [markdown]
# Those are the 50 new tokens, in the order learned. `the</w>` took just three merges, and further on
# you can tell what the story is about.
#
# To judge them, we use **held-out text**: text that was kept out of training. Ours is a second story
# about the same lighthouse. The measure is lesson 1's tokens per character, and a lone `</w>` counts
# as a token. (In an f-string, `:.3f` shows three decimals.)

# %%
held_out = data.lab_held_out()
tokens = encode(held_out, merges)

print(len(tokens), "tokens for", len(held_out), "characters")
print(f"{len(tokens) / len(held_out):.3f} tokens per character")
show_tokens(tokens[:80])

# %% [markdown]
# With no merges there would be about one token for each character, since each marker takes the
# place of a space. Fifty merges have nearly halved
# that, on a story that they never saw. In the exercises, your own tokenizer must reach
# **<span data-threshold="train_and_encode">{{threshold train_and_encode}}</span> or less** on this test.
#
# Watch it get there. Run the cell, and then:
#
# - Play through the merges. At which one does the held-out text cross the target line?
# - Find the merge that makes `keeper</w>`. Which earlier merges does it need?
# - Compare the first few winning counts with the last few.

# %%
from jbpe.viz import MergeExplorer

threshold = "{{threshold train_and_encode}}"  # set by the exercise train_and_encode
MergeExplorer(corpus, mode="word", held_out=held_out, target=threshold)

# %% [markdown]
# ## Vocabulary against length
#
# Each merge adds one token to the vocabulary and shortens the text. The first `n` merges of a long
# run are the same as a run of `n`, so one training gives us a whole curve. The code in this section
# only measures and draws: read its results, and skip the code if you like.

# %%
sizes = [0, 10, 20, 30, 40, 50, 75, 100, 150, 200, 300, 400]


def scores(text, merges):
    """Tokens per character on `text`, for each number of merges in `sizes`."""
    return [len(encode(text, merges[:n])) / len(text) for n in sizes]


lab_merges = train(corpus, 400)
on_training = scores(corpus, lab_merges)
on_held_out = scores(held_out, lab_merges)

print("merges  training  held-out")
for n, seen, unseen in zip(sizes, on_training, on_held_out):
    if n in [0, 50, 100, 200, 300, 400]:
        print(f"{n:6}  {seen:8.3f}  {unseen:8.3f}")

# %% predict [markdown]
# The first 50 merges save about twice as much as the next 350 together. And the score on the
# training text is too good, since the merges were chosen to suit that text. Here the gap is small,
# because the two stories are much alike, but the held-out score is never the better one. So that is
# the one we use.
#
# **Predict.** Now we train on `data.prose()`: essays, letters and stories on many subjects, and
# several times as long. We test 50 merges on held-out writing of that kind. Is the score *better*
# (lower) or *worse* than the lab corpus's?

# %% checker
BROAD_ENGLISH = Prediction(
    choices=["better", "worse"],
    answer="worse",
    computed='"worse" if at_50["broad English"] > at_50["lab corpus"] else "better"',
    why="Many subjects bring many different words, and 50 merges cover less of them.",
    wrong={
        "better": "More text makes the counts more reliable, but there are still only 50 merges."
    },
)

# %%
prose, prose_held_out = data.prose(), data.prose_held_out()
prose_merges = train(prose, 400)
on_prose = scores(prose_held_out, prose_merges)

at_50 = {"lab corpus": on_held_out[sizes.index(50)], "broad English": on_prose[sizes.index(50)]}
for name, score in at_50.items():
    print(f"{name:14} {score:.3f} with 50 merges")

# %%
from jbpe.viz import plots

plots.trade_off(
    {"lab corpus": (sizes, on_held_out), "broad English": (sizes, on_prose)},
    f"The same number of merges does more for the {min(at_50, key=at_50.get)}",
    threshold=threshold,
    ylabel="held-out tokens per character",
)

# %% fold [markdown]
# <details><summary>The answer, explained</summary>
#
# Worse: 0.649. The algorithm is the same, so the cause must be in the texts. BPE needs repetition.
# The lighthouse story keeps to one subject and a few words, so the merge that makes `light</w>`
# saves a token again and again. Broad English has many more different words, and each merge saves
# less.
#
# So our target is a fact about this test, and not about BPE. A tokenizer for all subjects is trained
# on all subjects, and makes tens of thousands of merges.
#
# </details>

# %% [markdown]
# A low score does not prove that a tokenizer is right: one that drops every lone `</w>` scores lower,
# but can no longer tell where words end. So the check in the exercises makes sure that your tokenizer
# is true BPE before it looks at your score.
#
#
# ## Recap
#
# - Train on each different word once, as symbols ending in `</w>`, and count its pairs
#   **frequency** times.
# - To encode, **replay** the merges in order. That is not the same as taking the longest piece.
# - A tokenizer is three things: a **pre-tokenization** rule, an **alphabet**, and the merges in
#   order. A character outside the alphabet has no id, and our rule, `split()`, loses the spacing.
# - Measure tokens per character on **held-out text**.
# - More merges give shorter sequences, but each helps less. Narrow text needs fewer.
#
# ## Sources
#
# - Rico Sennrich, Barry Haddow and Alexandra Birch,
#   ["Neural Machine Translation of Rare Words with Subword Units"](https://aclanthology.org/P16-1162/),
#   ACL 2016. This lesson's method is theirs: words with their frequencies, and a marker at the end
#   of each.
#
# ## Next
#
# Now build it, and pass the threshold, in [the exercises](../exercises/03_training_on_words.ipynb).
#
# Then go on to [lesson 4, {{title 4}}](04_bytes.ipynb), where nothing is unknown and nothing is lost.
