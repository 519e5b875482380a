# %% checker
from jbpe.course import Prediction

TITLE = "Bytes"
PART = "Plain Python"
QUESTION = "How can nothing be unknown, and nothing lost?"
HOURS = "1 to 2"

# %% [markdown]
# # 4. {{title 4}}
#
# Lesson 3's tokenizer has two faults. It loses spacing, and it has no id for a character that it
# never met. Can a tokenizer that was trained on one English story encode *any* text, in any
# language, and give it back exactly?
#
# After this lesson you can:
#
# - read UTF-8, and say why a token may be only part of a character;
# - train, encode and decode with whole-number ids;
# - say why your merges may differ from a book's, and why training may stop early;
# - pre-tokenize a text, so that tokens keep within words.

# %% [markdown]
# ## What the alphabet leaves out
#
# In lesson 3, `b` had no id, because the training text had no `b`. The whole lighthouse story has a
# larger alphabet, but here is what it still leaves out of one short message.

# %%
from jbpe import data
from jbpe.course import predictions

guess = predictions("04_bytes")  # for your answers to each Predict

corpus = data.lab_corpus()
message = "Zoë saw 2 owls 🦉"

[character for character in message if character not in corpus]

# %% [markdown]
# Those have no id either, so each would be `<unk>`. Lesson 1 showed the solution: every text is
# made of bytes, and there are only 256 of them. Start from all 256, and nothing can be
# out-of-vocabulary. BPE that starts from bytes is called **byte-level BPE**.
#
# ## UTF-8
#
# Unicode gives each character a number, its **code point**, which `ord` tells you. UTF-8 spells that
# number in one to four bytes. A byte is stored as eight **bits**, each 0 or 1, and the format `:08b`
# shows them.

# %%
for character in "aë€🦉":
    bits = " ".join([f"{byte:08b}" for byte in character.encode()])
    print(f"{ord(character):6}  {bits:35}  {character}")

# %% figure
"bytes_of_characters"

# %% [markdown]
# Look at how each byte begins. `0` means "a whole character". `110`, `1110` and `11110` mean "the
# first of two, three or four bytes". `10` means "I continue a character". The other bits, joined, are the
# code point: for `ë`, `00011` and `101011` make `00011101011`, which is 128 + 64 + 32 + 8 + 2 + 1, or 235. (From
# the right, the bits are worth 1, 2, 4, 8 and so on.)
#
# `encode` returns a value of the type `bytes`. Python prints it with a `b` in front, and shows each
# byte as an English letter or sign if it can. Otherwise it writes `\x` and two **hex** digits. Hex
# counts in sixteens, with `a` to `f` for 10 to 15, so `c3` is 12 × 16 + 3 = 195.

# %%
raw = "Zoë".encode()

print(raw, "is", list(raw))
print(bytes([90]) + bytes([111, 195, 171]))  # made from lists, and joined by +
print(b"".join([b"Z", b"o"]))  # join works too, with a b before the quotes
print(raw.decode())  # back to a string

# %% [markdown]
# ## Tokens become numbers
#
# From now on a token is just its id. The bytes are the ids 0 to 255, and each merge takes the next
# free number: **merge `k`, counting from 0, makes the id `256 + k`**.
#
# We do not cut into words for now, so the text is one list again. We go back to the `count_pairs`
# and `merge` that we borrowed in lesson 2. Now you can see why that `merge` has a third argument.
# Two strings can be joined to make the new token, but `97 + 97` is 194, which is another byte's id.
# A `merge` of numbers has to be told which id is free.

# %%
from jbpe.plain import count_pairs, merge

text = "aaabdaaabac"
ids = list(text.encode())
print(ids)
print(count_pairs(ids))

# %% [markdown]
# `a` is 97, and `(97, 97)` wins. It becomes the id 256.

# %%
ids = merge(ids, (97, 97), 256)
print(ids)
print(count_pairs(ids))

# %% [markdown]
# ## One rule for ties
#
# Now `(256, 97)` and `(97, 98)` both occur twice. So far a tie has gone to the pair met first. But
# the fast programs of later lessons do not meet pairs in that order, and we want them to agree with
# us exactly.
#
# So here is the rule for the rest of the course: **on a tie, the smallest left id wins, and then the
# smallest right id.** That happens to be how Python compares tuples.

# %%
print(min([(256, 97), (97, 98)]))  # the left ids decide
print(min([(100, 256), (100, 99)]))  # the left ids are equal, so the right ids decide

# %% [markdown]
# The package's trainer can use this rule, which it calls `"smallest"`. Books and other programs use
# others, such as the `"first"` pair met, or the `"greatest"`, whose bytes come last in the
# alphabet. That is why their merges can differ from yours. Here three pairs tie. (`plain.train`
# returns a record of its run, and `.merges` is the list of merges in it.)

# %%
from jbpe import plain

for rule in ["smallest", "first", "greatest"]:
    pair = plain.train("mnmn.xyxy,abab", 1, tie=rule).merges[0]
    print(f"{rule:9}", pair, bytes(pair))

# %% [markdown]
# All three are correct BPE. A different merge makes different pairs, so the later merges can differ
# too. That is why people share the merges themselves, and not a recipe for training them.
#
#
# ## Stopping early
#
# Back to `aaabdaaabac`. We ask for five merges, and get three. Here is what is left of the text.

# %%
merges = plain.train(text, 5).merges
ids = plain.encode(text, merges)

print(len(merges), "merges:", merges)
print(ids)
print(count_pairs(ids))

# %% predict [markdown]
# No pair occurs twice, and that is where this course stops. The number that you ask for is only a
# limit. A text can even run out of pairs altogether: `"q"` has none to begin with, and your trainer
# must not crash on it.
#
# **Predict.** We ask for 10,000 merges from 2,000 characters of the story. About how many do we get?
# Think of how short the text can become. A guess within 100 counts as right.

# %% checker
MERGES_MADE = Prediction(
    answer=205,
    within=100,
    computed="len(short_run.merges)",
    why="After that, no pair occurs twice.",
    wrong={
        10000: "Every merge shortens the text, so there cannot be more merges than bytes.",
        2000: "That would leave one token. We stop long before, when no pair occurs twice.",
        1000: "That is the most there could be, if each merge saved only two tokens. The "
        "early ones save dozens.",
        500: "The early merges save dozens of tokens each, and most of the later pairs "
        "occur only once.",
        50: "Merges make new pairs, and a pair needs to occur only twice.",
    },
)

# %%
short_run = plain.train(corpus[:2000], 10000)
print(len(short_run.merges), "merges; the last had a count of", short_run.counts[-1])

# %% fold [markdown]
# <details><summary>The answer, explained</summary>
#
# Only 205. Each merge makes the text shorter and its tokens more varied, so repeats soon run out.
# A large vocabulary needs a large text.
#
# </details>

# %% [markdown]
# ## From ids back to bytes
#
# What does 258 stand for? Follow the merges. `enumerate` hands a loop each item together with its
# position, which is just the `k` that we need.

# %%
for k, (left, right) in enumerate(merges):
    print(256 + k, "is", left, "then", right)

# %% [markdown]
# So 258 is 256 then 257, which is `aa` then `ab`. Worked out once for every id, this is the
# **vocabulary**: a dict from id to bytes. (Lesson 1's went the other way, from token to id. Encoding
# no longer needs that one, since the merges give the ids.) Each entry is two earlier entries, joined.

# %%
from jbpe.viz import show_tokens

vocab = plain.vocab_from(merges)
print(len(vocab), "ids, ending with", vocab[256], vocab[257], vocab[258])
show_tokens([vocab[i] for i in ids])

# %% [markdown]
# ## Tokens can cut through characters
#
# BPE sees only bytes, and does not know where a character ends. In the explorer, a byte that is not
# a whole character is shown in hex. Run the cell, and then:
#
# - Step forward. How many merges does it take to build one owl?
# - `🦉` and `🦊` begin with the same three bytes. Find the token that they share.
# - Go on to the fourth merge. It joins a letter to half of a character. Which two?
# - Paste in `καλημέρα καλησπέρα`, which is Greek. Which of the first merges build whole
#   letters, and which only pieces of them?

# %%
from jbpe.viz import MergeExplorer

MergeExplorer("🦉🦊 Zoë 🦉, Noël 🦊🦉", mode="byte")

# %% [markdown]
# Now a tokenizer with 200 merges from the lighthouse story, on the message from the start of the
# lesson. To encode, we start from the bytes and replay the merges in order, as in lesson 3.

# %%
merges = plain.train(corpus, 200).merges
vocab = plain.vocab_from(merges)

ids = plain.encode(message, merges)
print(ids)
show_tokens([vocab[i] for i in ids])

# %% predict [markdown]
# Nothing is unknown. What the merges cannot shorten stays as bytes, not as characters: the owl is
# four tokens, and none of them means anything alone. A space is a byte like any other, so it can
# end up on either side of a token.
#
# Bytes that are not valid UTF-8 make their `decode` method raise an error. With `errors="replace"`
# it writes the **replacement character**, `�`, in their place.
#
# **Predict.** We decode each of those tokens with `errors="replace"`, and then join the strings. How
# many `�` are in the result?

# %% checker
REPLACEMENTS = Prediction(
    answer=6,
    computed='one_by_one.count("\\ufffd")',
    why="`ë` is two tokens and the owl is four, and not one of them is valid alone.",
    wrong={
        0: "The bytes are all there, but each call to `decode` sees only one token's.",
        2: "Two characters are destroyed, but each of their tokens gets its own `�`.",
        4: "The owl gives four. It is not the only character that spans tokens.",
        1: "Each token is decoded by itself, and so each broken one gets its own `�`.",
    },
)

# %%
one_by_one = "".join([vocab[i].decode(errors="replace") for i in ids])
one_by_one

# %% fold [markdown]
# <details><summary>The answer, explained</summary>
#
# Six: two for `ë` and four for the owl. Every character that spans tokens is destroyed, because no
# one of its tokens is valid alone. This bug is easy to miss, since plain English never shows it.
#
# </details>

# %% [markdown]
# The package's `plain.decode` takes the two steps in the other order: **join the bytes first, then
# decode once.**

# %%
print(plain.decode(ids, vocab))
print(plain.decode(ids[:-1], vocab), "(with the last id missing)")

# %% [markdown]
# We still need `errors="replace"`, because a model can produce any ids at all, or stop half-way
# through an owl.
#
# ## Nothing is lost
#
# Spaces and line ends are bytes like any other, so we need no `</w>`. Decoding gives back exactly
# what was encoded: the tokenizer is **lossless**. `assert` stops with an error if its condition is
# false, so this cell is a test.

# %%
stories = data.languages()
lengths = {}
for language, story in stories.items():
    story_ids = plain.encode(story, merges)
    assert plain.decode(story_ids, vocab) == story
    lengths[language] = len(story_ids)

print("All", len(stories), "languages came back exactly.")
print("English took", lengths["English"], "tokens, and Hindi took", lengths["Hindi"])

# %%
from jbpe.viz import plots

# These braces make a dict in the way that a list comprehension makes a list.
cheapest_first = {name: lengths[name] for name in sorted(lengths, key=lengths.get)}
plots.bars(cheapest_first, "English merges encode English most cheaply", "tokens")

# %% [markdown]
# It is the same story each time. Any text *can* be encoded, but only text like the training text is
# encoded *cheaply*.
#
# ## Pre-tokenization: split before merging
#
# With the spaces back, merges can run across them again. Here are the entries of the vocabulary that
# have been spent on the word `light`.

# %%
show_tokens([token for token in vocab.values() if b"light" in token])

# %% [markdown]
# Each has its own id, and a model must learn separately that they are all about the same thing.
#
# So most tokenizers keep a **pre-tokenization** step, as lesson 3 had. They split the text into
# **chunks**, also called pre-tokens, and let no pair cross from one chunk to the next. Here is
# about the simplest splitter that loses nothing. It starts a new chunk at each space, and adds any
# other character to the last chunk, `chunks[-1]`.


# %%
def cut_at_spaces(text):
    chunks = []
    for character in text:
        if character == " " or len(chunks) == 0:
            chunks.append(character)
        else:
            chunks[-1] += character
    return chunks


sentence = "She's lit  the light, 90 times!"
assert "".join(cut_at_spaces(sentence)) == sentence
show_tokens(cut_at_spaces(sentence))

# %% [markdown]
# Unlike `text.split()`, it throws nothing away. A space stays at the front of the next word, where
# it does the job that `</w>` did at the back.
#
# To train on chunks, count the pairs inside each, and add the counts up.

# %%
totals = {}
for chunk in ["to", " to"]:
    for pair, count in count_pairs(list(chunk.encode())).items():
        totals[pair] = totals.get(pair, 0) + count
totals

# %% [markdown]
# `plain.train` does that when it is given a list of chunks. Train on the story's, and look for `light`
# again.

# %%
split_merges = plain.train(cut_at_spaces(corpus), 200).merges
split_vocab = plain.vocab_from(split_merges)

show_tokens([token for token in split_vocab.values() if b"light" in token])

# %% predict [markdown]
# No token reaches across a space now.
#
# ## Encoding chunk by chunk
#
# A tokenizer that was trained on chunks splits new text by the same rule. `plain.encode` takes a
# list of chunks too.
#
# **Predict.** There is one merge, `(97, 98)`, which is `a b`. Some rule has cut `abab` into the
# chunks `aba` and `b`. Which list of ids do we get?

# %% checker
IDS_OF_CHUNKS = Prediction(
    answer=[256, 97, 98],
    computed='plain.encode(["aba", "b"], [(97, 98)])',
    why="`aba` gives `256, 97`, and `b` gives `98`.",
    wrong={
        (256, 256): "That is the uncut text. No pair crosses a cut, in encoding either.",
        (97, 98, 97, 98): "Inside a chunk, the merge works as it always did.",
        (256, 97): "The second chunk has no pair, but its byte still needs an id.",
    },
)

# %%
print("in chunks:", plain.encode(["aba", "b"], [(97, 98)]))
print("uncut:    ", plain.encode("abab", [(97, 98)]))

# %% fold [markdown]
# <details><summary>The answer, explained</summary>
#
# The merges are replayed on each chunk by itself, and the ids are put end to end in one list. The
# second `a` and `b` are in different chunks, so they never meet. The same merges give other ids
# under another split, which is why the split is part of the tokenizer.
#
# </details>

# %% [markdown]
# Now compare our two tokenizers. Run both cells, and then:
#
# - Change the word before `light`. Which tokenizer keeps the same token for it?
# - Delete the space before `keeper`. Is it still the same token?
# - Put a comma after `light`. What happens to its token?


# %%
def unsplit(text):
    return [vocab[i] for i in plain.encode(text, merges)]


def split_first(text):
    return [split_vocab[i] for i in plain.encode(cut_at_spaces(text), split_merges)]


held_out = data.lab_held_out()
print(f"unsplit:     {len(unsplit(held_out)) / len(held_out):.3f} tokens per character")
print(f"split first: {len(split_first(held_out)) / len(held_out):.3f} tokens per character")

# %%
from jbpe.viz import TokenView

TokenView("Zoë and the keeper watch the light in the tower 🦉", unsplit, split_first)

# %% [markdown]
# The two scores are close. The point of splitting is not a shorter text, but that a chunk gets the
# same tokens whatever its neighbours are. (The space is part of the chunk, so `keeper` and `␣keeper`
# still differ.) And as in lesson 3, a repeated chunk need only be counted once, which lesson 11 turns
# into speed.
#
# ## A better place to cut
#
# Our splitter still spends one token on `␣light` and another on `␣light,`. A better one also looks
# at what kind of character it has. You can write such a splitter in the exercises, with the string
# method `isalpha`: `"ë".isalpha()` is `True`, because `ë` is a letter.
#
# Real tokenizers write their rule in a short code, and call it a **split pattern**. Here are the
# chunks made by the pattern of GPT-2, a language model whose tokenizer we study in lesson 10. It
# keeps letters, digits and other signs apart, and knows a few English endings such as `'s`.

# %%
from jbpe.split import split

show_tokens(split(sentence, "gpt2"))

# %% [markdown]
# Real tokenizers differ from ours in one more way. Replaying every merge is slow when there are tens
# of thousands, so they look at the pairs that a chunk has, and merge the one that was learned earliest. [Lesson 10](10_gpt2.ipynb) shows why that
# gives the same ids.
#
# ## Recap
#
# This is **byte-level BPE**, the definition that the rest of the course keeps to:
#
# - Text is UTF-8 bytes, the ids 0 to 255. Merge `k` makes the id `256 + k`.
# - The highest count wins. On a tie, the smallest left id wins, then the smallest right id.
# - Training stops early when no pair occurs twice.
# - To encode, replay the merges in order. No text is unknown.
# - To decode, join the bytes and then decode once. Nothing is lost.
# - With **pre-tokenization**, no pair crosses from one **chunk** to the next, in training or in
#   encoding.
#
# ## Sources
#
# - Alec Radford, Jeffrey Wu, Rewon Child, David Luan, Dario Amodei and Ilya Sutskever, "Language
#   Models are Unsupervised Multitask Learners", OpenAI, 2019. GPT-2's paper starts BPE from the 256
#   bytes, and keeps merges from crossing between kinds of character.
# - OpenAI, [GPT-2's `encoder.py`](https://github.com/openai/gpt-2/blob/master/src/encoder.py). The
#   pattern is there. It encodes chunk by chunk, and decodes once with `errors="replace"`.
# - [Unicode HOWTO](https://docs.python.org/3/howto/unicode.html), in Python's documentation. More on
#   code points, UTF-8 and `bytes`.
#
# ## Next
#
# Now write the whole tokenizer in [the exercises](../exercises/04_bytes.ipynb).
#
# Then go on to [lesson 5, {{title 5}}](05_arrays.ipynb), where we stop visiting tokens one at a time.
