# %% checker
from jbpe.course import Prediction

TITLE = "GPT-2"
PART = "Real tokenizers"
QUESTION = "Why do models miscount letters?"
HOURS = "1 to 2"

# %% [markdown]
# # 10. {{title 10}}
#
# A language model can write a poem, and then miscount the r's in "strawberry". How can it be so bad
# at something so easy?
#
# Part of the answer is in its tokenizer. In this lesson you open a real one, that of OpenAI's
# GPT-2, and find that you already know nearly all of it.
#
# After this lesson you can:
#
# - read GPT-2's two files, and use them with tiktoken;
# - encode by rank, and say why that equals replaying the merges;
# - handle a special token safely;
# - show with real tokens why models make mistakes with spelling, digits and trailing spaces.
#
# You need lessons 1 to 4. There is no JAX here.

# %% [markdown]
# ## The tokenizer is two files
#
# The next cell downloads GPT-2's tokenizer from huggingface.co, a few megabytes. That happens once.
# After that the files are on your machine, and this lesson needs no network.

# %% tags=["nbval-ignore-output"]
from jbpe.course import predictions
from jbpe.pretrained import pretrained_folder

guess = predictions("10_gpt2")  # for your answers to each Predict

folder = pretrained_folder("openai-community/gpt2")

# %% [markdown]
# The first file, `merges.txt`, has a header, and then one merge a line, in the order learned.
# (`folder / name` is the path of a file in that folder. `splitlines` cuts a text into lines,
# whichever kind of line end it has.)

# %%
lines = (folder / "merges.txt").read_text(encoding="utf-8").splitlines()
print(len(lines), "lines")
lines[:8]

# %% [markdown]
# `h e` and `i n` are as you would expect. But what is `Ġ`?
#
# GPT-2 merges bytes, and many bytes cannot be shown in a text file. A space would be mistaken for
# the gap between two tokens. So each byte is written as one visible character, its **stand-in**.
# (GPT-2's code calls this mapping `bytes_to_unicode`.)

# %%
from jbpe.stand_ins import from_stand_ins, to_stand_ins

for text in ["tea", " tea", "\n", "é"]:
    print(repr(text), "is", text.encode(), "and is written", to_stand_ins(text.encode()))

from_stand_ins("Ġthe")

# %% [markdown]
# `Ġ` is just a space. ASCII letters, digits and punctuation stand for themselves. That includes
# `#`, so the lines below are merges, and a program that skips them as comments gets wrong ids.

# %%
[line for line in lines[1:] if line.startswith("#")]

# %% predict [markdown]
# The second file, `vocab.json`, gives each token its id. `json.loads` turns its text into a dict.
#
# **Predict.** There are 256 bytes and 50,000 merges. How many tokens do they make in all?

# %% checker
VOCABULARY_SIZE = Prediction(
    answer=50_256,
    computed='len(vocab.keys() - {"<|endoftext|>"})',
    why="There is a token for each byte, and one for each merge.",
    wrong={
        50_257: "GPT-2 does have that many, but one of them is neither a byte nor a merge.",
        50_000: "Each merge adds a token, and the bytes stay in the vocabulary too.",
    },
)

# %%
import json

vocab = json.loads((folder / "vocab.json").read_text(encoding="utf-8"))
print(len(vocab), "tokens")

token_of = {token_id: token for token, token_id in vocab.items()}
last = max(token_of)
{token_id: token_of[token_id] for token_id in [0, 1, 220, 256, 257, last - 1, last]}

# %% fold [markdown]
# <details><summary>The answer, explained</summary>
#
# They make 50,256, yet the file has one more. GPT-2 did not "merge until it had 50,257 tokens". It has
# one extra token that no merge makes. We will come to that one.
#
# </details>

# %% [markdown]
# As in lesson 4, merge `k` makes id `256 + k`. Only the bytes are in another order, with the visible
# ones first: id 0 is `!`, and a space is 220.

# %% [markdown]
# ## Pre-tokenization
#
# Before any merging, GPT-2 cuts the text into chunks with the split pattern that you used in lesson
# 4. It is a **regular expression**, a short way to describe pieces of text. You need not be able to
# write one. Read `|` as "or", and this one is a list of six kinds of chunk.

# %%
from jbpe.split import PATTERNS, split
from jbpe.viz import show_tokens

print(PATTERNS["gpt2"])
show_tokens(split("I'll have 2048 teapots,   please!!\n", "gpt2"))

# %% [markdown]
# | Part | Matches | Above |
# |---|---|---|
# | The first, from `'` to `)` | one of seven endings, such as `'s` | `'ll` |
# | `␣?\p{L}+` | letters, with the space before them if there is one | `␣have` |
# | `␣?\p{N}+` | digits, likewise | `␣2048` |
# | `␣?[^\s\p{L}\p{N}]+` | anything else but whitespace, likewise | `!!` |
# | `\s+(?!\S)` | whitespace. If more text follows, all but its last character | `␣␣`, before `␣please` |
# | `\s+` | that last character, unless it is a space | none, but `a↵↵b` is `a`, `↵`, `↵`, `b` |
#
# `\p{L}` is any letter, `\p{N}` any digit and `\s` any whitespace. `+` means "one or more", `[^…]`
# means "none of these", and `?` after the space, which we write as `␣`, makes it optional.
#
# Notice where the space goes: **a space belongs to the word after it**.

# %% [markdown]
# ## tiktoken
#
# **tiktoken** is OpenAI's own library for encoding. Most programs start with
# `tiktoken.get_encoding("gpt2")`, which downloads another copy of the files. We have them already,
# so we hand over the parts ourselves: the pattern, the dict from each token's bytes to its id (which
# tiktoken calls `mergeable_ranks`), and the extra token.
#
# Did you notice what is missing? We give it no merges, although lesson 3 showed that their order is
# part of the tokenizer. The section "Ranks" explains this.

# %%
import tiktoken

ordinary = {from_stand_ins(token): i for token, i in vocab.items() if token != "<|endoftext|>"}
gpt2 = tiktoken.Encoding(
    "gpt2",
    pat_str=PATTERNS["gpt2"],
    mergeable_ranks=ordinary,
    special_tokens={"<|endoftext|>": 50256},
)

ids = gpt2.encode("Hello, do you like tea?")
print(ids)
gpt2.decode(ids)

# %% [markdown]
# We will want to see tokens often, so here is a helper.


# %%
def tokens_of(text):
    return show_tokens(gpt2.decode_tokens_bytes(gpt2.encode(text)))


# %% [markdown]
# Many tutorials say that `unhappiness` becomes `un` and `happiness`.

# %%
tokens_of("unhappiness")

# %% [markdown]
# It does not. BPE knows counts, and nothing of meaning. Its cuts fall between a word's parts only when
# the counts happen to put them there.

# %% [markdown]
# Does GPT-2 take the longest token that it knows, and then the longest in what is left? That rule
# is called **longest match**. Here is one word, cut both ways with GPT-2's own vocabulary.

# %%
word = b" teapots"
first = max([token for token in ordinary if word.startswith(token)], key=len)
second = word[len(first) :]
assert second in ordinary  # what is left is a token too

print("longest match:", show_tokens([first, second]))
print("GPT-2:        ", tokens_of(" teapots"))

# %% predict [markdown]
# ## Ranks
#
# Your encoders so far replayed every merge. Let us do that with all 50,000, and print the ones that
# change something. A merge's place in the list, counting from 0, is its **rank**.
#
# **Predict.** `Ġteapots` starts as 8 bytes, and you have just seen GPT-2's tokens for it. How many of
# the 50,000 merges change something?

# %% checker
MERGES_THAT_ACT = Prediction(
    answer=5,
    computed="len(acted)",
    why="Each of them saves one token here, and 8 bytes become 3 tokens.",
    wrong={
        3: "There are 3 tokens, but one of three bytes takes two merges to make.",
        7: "Seven merges would leave one token, and the word ends as three.",
        2: "That is the number of cuts. The merges are the places that are not cut.",
    },
)

# %%
from jbpe.plain import merge

tokens, acted = list("Ġteapots"), []
for rank, line in enumerate(lines[1:]):
    left, right = line.split()
    merged = merge(tokens, (left, right), left + right)
    if merged != tokens:
        tokens = merged
        acted.append(rank)
        print("rank", rank, "gives", " ".join(tokens))

# %% fold [markdown]
# <details><summary>The answer, explained</summary>
#
# Five. No pair occurs twice here, so each of them saves one token, and 8 become 3. Trying all the
# others was wasted work.
#
# </details>

# %% [markdown]
# A replay tries every merge, whether it applies or not. It is quicker to ask the opposite question:
# which ranks do the pairs *in this chunk* have? A dict from pair to rank can say. (`tuple` turns a
# list into a tuple, and `get` gives `None` for a pair that is no merge.)

# %%
ranks = {tuple(line.split()): rank for rank, line in enumerate(lines[1:])}


def ranks_in(tokens):
    return {pair: ranks.get(pair) for pair in zip(tokens, tokens[1:])}


ranks_in(list("Ġteapots"))

# %% [markdown]
# The lowest is rank 0, just where the replay began. Be careful with that 0: it is a real rank, but
# `if` takes it for false. To ask whether a pair has a rank, write `pair in ranks`.
#
# Ask again after three merges, and once more at the end.

# %%
print(ranks_in(["Ġt", "e", "ap", "ot", "s"]))
print(ranks_in(["Ġte", "ap", "ots"]))

# %% [markdown]
# Now the lowest is `Ġt e`, which is again what the replay did next. In the final tokens, no pair has
# a rank. So this is the rule: **merge the pair with the lowest rank, and repeat until no pair has one.**
# As ever, a pair is merged everywhere that it occurs, from left to right.
#
# ### Why is that the same as replaying?
#
# Say that the lowest rank in the chunk is 57. A replay would find nothing to do for merges 0 to 56,
# so its next real step is merge 57 too.
#
# Could that step make a pair of rank 20, which the replay has already gone past? No. Every new pair
# holds the token that merge 57 has just made, and no earlier merge can mention a token that did not
# exist yet. So the ranks only go up, and the two encoders take the same steps.
#
# That rests on one fact, which we can check: each merge uses only tokens older than its own.
# Here is the list of the merges that break that rule.

# %%
[(a, b) for a, b in ranks if max(vocab[a], vocab[b]) >= vocab[a + b]]

# %% [markdown]
# It is empty.
#
# You have now seen every step from a text to its ids. Here they are in order, for a text's first chunk.

# %%
chunks = split(" teapots,", "gpt2")
written = to_stand_ins(chunks[0].encode())

print("chunks:   ", chunks)
print("bytes:    ", chunks[0].encode())
print("stand-ins:", written, "which as a list is", list(written))
print("merged:   ", tokens)  # from the replay above
print("ids:      ", [vocab[token] for token in tokens])

# %% [markdown]
# ### Where are tiktoken's merges?
#
# They are in the ids. The merge of rank `k` made the token with id `256 + k`, so the ids list the
# tokens in the order in which they were learned. Longest match ignores that order.

# %%
in_order = [vocab[a + b] == 256 + rank for (a, b), rank in ranks.items()]
print(in_order.count(True), "of", len(ranks), "merges made the id 256 + rank")

for a, b in [("t", "e"), ("e", "a")]:
    print(a, b, "has rank", ranks[(a, b)], "and", a + b, "has id", vocab[a + b])
print("tea is a token:", "tea" in vocab)

# %% predict [markdown]
# So tiktoken needs no list of pairs. It joins each two neighbours, looks up what they spell, and
# merges those whose token has the **lowest id**. That is why it calls the dict `mergeable_ranks`.
#
# This is not quite our rule: if the merge was `a bc`, tiktoken would also join `ab c`. We have not
# proved that the two agree, so we will test it under "The same ids from our tokenizer".
#
# **Predict.** We give tiktoken the very same tokens, but `te` and `ea` trade ids. How does it cut
# `tea` then? Give the tokens in the form `["ab", "c"]`.

# %% checker
AFTER_THE_TRADE = Prediction(
    answer=["t", "ea"],
    computed="[piece.decode() for piece in pieces]",
    why="`ea` now has the lower id, so it is merged first, and takes the `e`.",
    wrong={
        ("te", "a"): "That is GPT-2's cut. But to tiktoken an id is a rank as well as a name.",
        ("tea",): "Without a space in front, `tea` is no token.",
        ("t", "e", "a"): "`te` and `ea` are both still tokens, so one of them is made.",
    },
)

# %%
traded = dict(ordinary)  # a copy
traded[b"te"], traded[b"ea"] = ordinary[b"ea"], ordinary[b"te"]
other = tiktoken.Encoding(
    "traded", pat_str=PATTERNS["gpt2"], mergeable_ranks=traded, special_tokens={}
)

pieces = other.decode_tokens_bytes(other.encode("tea"))
print("GPT-2: ", tokens_of("tea"))
print("traded:", show_tokens(pieces))

# %% fold [markdown]
# <details><summary>The answer, explained</summary>
#
# Into `t ea`, where GPT-2 gives `te a`. To tiktoken, new ids are a new order of merges. So a set of
# tokens is not enough. tiktoken has the tokens, their order, and the rule.
#
# </details>

# %% [markdown]
# ## The special token
#
# In GPT-2's training data, `<|endoftext|>` marked where one document ended and the next began. It
# is a **special token**: it is cut out of the text before the split, and given its id directly.

# %%
sentence = "Hello, do you like tea? <|endoftext|> In the sunlit terraces of someunknownPlace."
ids = gpt2.encode(sentence, allowed_special={"<|endoftext|>"})

print(ids)
show_tokens(gpt2.decode_tokens_bytes(ids))

# %% [markdown]
# There is 50256. The space before it has no word to join, so it is a token alone, 220. And the
# made-up word at the end is not out-of-vocabulary.
#
# Why did we have to *allow* it? Suppose that a user types `<|endoftext|>` into your chat program.
# They should not be able to tell the model that the document is over. So tiktoken makes you choose.
# You allow a set of special tokens, written in braces as above, or `"all"` of them.

# %%
try:
    gpt2.encode("<|endoftext|>")
except ValueError:  # if the line above raises this error, carry on here
    print("with no choice made: ValueError")

print("as a special token: ", gpt2.encode("<|endoftext|>", allowed_special="all"))
print("as ordinary text:   ", gpt2.encode_ordinary("<|endoftext|>"))

# %% [markdown]
# ## The same ids from our tokenizer
#
# Pre-tokenization, bytes, merges, one special token: that is all of it. The course's package can
# read the same two files, and run those steps in plain Python. It merges by pairs, and tiktoken by
# spelling, so this is the test that we promised.

# %%
from jbpe import data
from jbpe.pipeline import run
from jbpe.pretrained import read_pretrained

steps = read_pretrained(folder).pipeline(allowed={"<|endoftext|>"})
assert run(steps, [sentence]) == ids

passages = data.languages()
text = data.prose() + "".join(passages.values())
expected = gpt2.encode(text)
print(len(expected), "ids. All the same:", run(steps, [text]) == expected)

# %% [markdown]
# In the exercises, your own encoder will do that too. First, explore. Type below, hover over a token
# to see its id and bytes, and click one to see the merges that made it. Try your name, a web address
# and some indented Python.

# %%
from jbpe.viz import TokenView

TokenView("The teapots cost 1234 pounds. What unhappiness! 🦉", gpt2, names=["GPT-2"])

# %% predict [markdown]
# ## Why models make simple mistakes
#
# A model never sees your text. It sees the ids, and an id says nothing about the letters in it.
#
# ### Spelling
#
# **Predict.** In "How many r's are in strawberry?", how many tokens is the last word?

# %% checker
LAST_WORD = Prediction(
    answer=1,
    computed='len(gpt2.encode(" strawberry"))',
    why="With its space in front, it was common enough to be merged all the way.",
    wrong={
        2: "`straw` and `berry` is how a person would cut it. The merges did not stop there.",
        3: "That is `strawberry` with no space before it. In a sentence, it has one.",
        10: "That is its letters, which the model never gets to see.",
    },
)

# %%
for word in [" strawberry", "strawberry", " Strawberry", " STRAWBERRY"]:
    print(tokens_of(word), "is", gpt2.encode(word))

# %% fold [markdown]
# <details><summary>The answer, explained</summary>
#
# One: the number 41236. There is no `r` in it to count. The model can know how that token is spelled
# only by having learned it, as a separate fact. And four ways to write one word have no id in
# common.
#
# </details>

# %% [markdown]
# It helps to have a model spell a word out first. Then each `r` is there to see, as 374.

# %%
gpt2.encode(" s t r a w b e r r y")

# %% predict [markdown]
# ### Digits
#
# You add numbers by lining up their digits: units under units, tens under tens.
#
# **Predict.** In `1234 + 5678`, are the two numbers cut in the same places?

# %% checker
CUT_ALIKE = Prediction(
    choices=["yes", "no"],
    answer="no",
    computed='len({len(gpt2.decode(gpt2.encode(n)[:1])) for n in [" 1234", " 5678"]}) == 1',
    why="They are cut as `12 34` and `5 678`.",
    wrong={"yes": "The pattern keeps each in one chunk, but there the ranks decide the cuts."},
)

# %%
tokens_of(" 1234 + 5678 = 6912")

# %% fold [markdown]
# <details><summary>The answer, explained</summary>
#
# No: `12 34` has to be added to `5 678`. The cuts follow what was common in the training text, and
# not the place value.
#
# </details>

# %% [markdown]
# Which numbers have a token of their own, with a space in front?

# %%
for number in [999, 1000, 1001, 2021, 2031]:
    print(number, "is", tokens_of(f" {number}"))

# %%
from jbpe.viz import plots

starts = range(0, 3000, 100)  # every number below 3,000, a hundred at a time
whole = {s: len([n for n in range(s, s + 100) if f"Ġ{n}" in vocab]) for s in starts}
peak = max(range(1000, 3000, 100), key=whole.get)

ax = plots.figure(f"From 1,000 on, the {peak}s have the most tokens of their own", "number")
ax.bar(starts, whole.values(), width=90, align="edge")
ax.set_ylabel("single tokens in each hundred")
ax

# %% [markdown]
# Those that people write often: small ones, multiples of 100, prices such as 999, and years. The
# spike is the twentieth century. For a model, `2021` is one thing and `2031` is two, and it must
# learn arithmetic for every way of cutting.

# %% [markdown]
# ### A trailing space
#
# The text that you give a model to continue is its **prompt**. We hope that it will complete
# `I like tea`, and try two prompts. One of them ends in a space.

# %%
for text in ["I like tea", "I like", "I like "]:
    print(tokens_of(text), "is", gpt2.encode(text))

# %% predict [markdown]
# After `I like`, the model can go on with `␣tea`, as it has seen countless times. But `I like␣`
# has used up the space. To go on, the model needs a word *without* a space, after a lone 220.
#
# **Predict.** In our ordinary prose, what percentage of the spaces are a lone 220?

# %% checker
LONE_SPACES = Prediction(
    answer=0,
    within=1,
    form="a percentage",
    computed='100 * gpt2.encode(prose).count(220) / prose.count(" ")',
    why="Every space in this text is merged with what follows it.",
    wrong={
        100: "A space belongs to the word after it, and the two are merged.",
        **dict.fromkeys(
            [5, 10, 20, 50], "Even before a rare word, the space joins the first letter."
        ),
    },
)

# %%
prose = data.prose()
print(prose.count(" "), "spaces, of which", gpt2.encode(prose).count(220), "are a token alone")
print("tea without its space:", tokens_of("tea"), gpt2.encode("tea"))

# %% fold [markdown]
# <details><summary>The answer, explained</summary>
#
# None at all, in this text. One invisible character has put the model somewhere that it has seldom
# been. So do not end a prompt with a space.
#
# </details>

# %% predict [markdown]
# ## Beyond English
#
# You may read that GPT-2 "falls back to characters" on unknown text. It has no fallback, and needs
# none. In byte-level BPE every text starts as **bytes**, and what no merge joins stays as bytes.
#
# **Predict.** At most how many tokens can one owl, 🦉, be? Think too about what `decode` gives for
# each, alone.

# %% checker
OWL_TOKENS = Prediction(
    answer=4,
    computed="len(gpt2.decode_bytes(owl))",
    why="The owl is four bytes, and at worst each is a token.",
    wrong={
        1: "It is one character, but GPT-2 starts from bytes, and it seldom met an owl.",
        2: "An `é` is two bytes. An emoji takes more.",
        3: "That takes a merge between two of its bytes. What if there were none?",
    },
)

# %%
owl = gpt2.encode("🦉")
print(owl, [gpt2.decode([token_id]) for token_id in owl], gpt2.decode(owl))
tokens_of("🦉")

# %% fold [markdown]
# <details><summary>The answer, explained</summary>
#
# Four, one for each byte. GPT-2 needs three, and none is valid text alone. Only the first two bytes, with which
# many emoji start, were common enough to merge.
#
# </details>

# %% [markdown]
# Hindi has a problem that comes before any merge. Here is the word for "by the bank" (of a
# river), split by GPT-2's pattern.

# %%
import unicodedata

word = "किनारे"
for character in word:
    print(unicodedata.category(character), unicodedata.name(character))

show_tokens(split(word, "gpt2"))

# %% [markdown]
# One word, six chunks. Hindi writes most vowels as signs attached to a consonant. Unicode lists the
# consonants under `L`, for letter, and the signs under `M`, for mark. The pattern's `\p{L}+` means
# letters only, so it stops at every vowel sign.
#
# No merge crosses the edge of a chunk. With this pattern, no amount of training on Hindi could make
# that word one token. A pattern that lets marks in keeps it whole. (The `r` before the quotes tells
# Python to leave the backslashes alone.)

# %%
show_tokens(split(word, r" ?[\p{L}\p{M}]+"))

# %% [markdown]
# This matters because of lesson 1's costs: the context window is counted in tokens, and so is the
# price. A limit on tokens is a **token budget**, and the only way to know whether a text fits is to
# encode it whole. The counts of its parts need not add up: `"\n"` is one token, and so is `"\n\n"`.
# Here is one sentence in two languages.

# %%
english, hindi = passages["English"].split(".")[0], passages["Hindi"].split("।")[0]
print(english, "is", len(gpt2.encode(english)), "tokens")
print(hindi)

# %% predict [markdown]
# **Predict.** About how many tokens is the Hindi? Within 20 counts as right.

# %% checker
HINDI_TOKENS = Prediction(
    answer=79,
    within=20,
    computed="len(gpt2.encode(hindi))",
    why="A Hindi character is three bytes, and GPT-2 has few merges for them.",
    wrong={
        15: "That would be a token or so for each word. Here no word is one token.",
        50: "That is about a token for each character, and most take more than one.",
        135: "That is about a token for each byte. GPT-2 does have a few merges for Hindi.",
    },
)

# %%
print(len(hindi), "characters,", len(hindi.encode()), "bytes,", len(gpt2.encode(hindi)), "tokens")

TokenView(english + "\n" + hindi, gpt2, names=["GPT-2"])

# %% fold [markdown]
# <details><summary>The answer, explained</summary>
#
# About eight times as many, and most are only part of a character. The pattern is not the only
# cause: GPT-2 learned its merges mostly from English, so it has few for Hindi's bytes.
#
# </details>

# %% [markdown]
# ## Is this ChatGPT's tokenizer?
#
# No, though it is often said. tiktoken can tell you which vocabulary each model uses.

# %%
for model in ["gpt2", "gpt-3.5-turbo", "gpt-4", "gpt-4o"]:
    print(model, "uses", tiktoken.encoding_name_for_model(model))

# %% [markdown]
# The method is the same, with more merges and other patterns, so the ids are different. Count tokens
# with the tokenizer of the model that you use. Here is one thing that GPT-4's pattern changed: it
# takes digits at most three at a time. (These are its chunks, before any merging.)

# %%
show_tokens(split("1234 + 5678 = 6912", "gpt4"))

# %% [markdown]
# Numbers of equal length are now split alike. But the threes are counted from the left, so the cuts
# still do not follow the place value.

# %% [markdown]
# ## Recap
#
# - GPT-2's tokenizer is byte-level BPE: a split pattern, 256 bytes, 50,000 merges and one **special
#   token**. Its files write bytes as **stand-ins**, such as `Ġ` for a space.
# - Merging the pair of lowest **rank** equals replaying the merges, because a merge only makes pairs
#   of higher rank. The ids are in the same order, so tiktoken needs no list of merges.
# - A special token is cut out first, and only if you allow it.
# - A model sees ids. They hide spelling, cut numbers unevenly, and tie each space to the next word.
#
# ## Sources
#
# - Alec Radford, Jeffrey Wu, Rewon Child, David Luan, Dario Amodei and Ilya Sutskever, "Language
#   Models are Unsupervised Multitask Learners", OpenAI, 2019. The GPT-2 paper. Its tokenizer is
#   [`encoder.py`](https://github.com/openai/gpt-2/blob/master/src/encoder.py), where you will find
#   the stand-ins, the pattern and the rule of the lowest rank.
# - OpenAI, [tiktoken](https://github.com/openai/tiktoken). Its file `_educational.py` merges by
#   lowest id, in plain Python.
#
# ## Next
#
# Now match tiktoken with your own code in [the exercises](../exercises/10_gpt2.ipynb).
#
# Then go on to [lesson 11, {{title 11}}](11_going_fast.ipynb), where we race a tokenizer written in Rust.
