# %% checker
from jbpe.course import Prediction

TITLE = "From text to tokens"
PART = "Plain Python"
QUESTION = "Where should a text be cut?"
HOURS = "1"

CAPITAL = "To Python, `The` and `the` are different strings."
FULL_STOP = "`split` cuts only at spaces, so the full stop stays on the last word."

# %% [markdown]
# # 1. {{title 1}}
#
# A language model cannot read. It does arithmetic on a list of whole numbers. So before a model sees
# your sentence, something has to cut it into pieces and give each piece a number. Where should the
# cuts go?
#
# After this lesson you can:
#
# - turn text into numbers and back, by characters, by words and by bytes;
# - say what goes wrong with each of the three;
# - compare tokenizers by their vocabulary size and their tokens per character.
#
# The picture shows where we are going. This lesson explains each word in it.

# %% figure
"text_to_model"

# %% [markdown]
# ## How to use this page
#
# This page is a **notebook**: text, with **cells** of Python that you can run. Click in the cell
# below and press **Shift+Enter**. If its last line is a value, that value appears underneath.

# %%
text = "the cat sat on the mat"
len(text)

# %% [markdown]
# Run every cell as you come to it, even if it already shows a result: later cells use the names
# that earlier ones define. Change anything you like. If you get lost, choose **Kernel > Restart
# Kernel and Run up to Selected Cell** from the menu.
#
# Now and then the page asks you to **predict** what a cell will show. Make a guess before you run
# it: a wrong guess teaches the most, and none is graded. The next cell gets that ready. `import`
# fetches ready-made code, here from `jbpe`, this course's package.

# %%
from jbpe.course import predictions

guess = predictions("01_text_to_tokens")  # for your answers to each Predict

# %% [markdown]
# ## Characters as tokens
#
# The pieces are called **tokens**, and a program that does the cutting is a **tokenizer**. The
# simplest one cuts after every character.
#
# `show_tokens` draws a list of tokens, with `␣` for a space.

# %%
from jbpe.viz import show_tokens

tokens = list(text)
show_tokens(tokens)

# %% [markdown]
# The **vocabulary** is all the different tokens that a tokenizer knows. To find them we use a
# **set**, which keeps one copy of each item, in no particular order. `sorted` turns it into a list.

# %%
vocabulary = sorted(set(tokens))
print(len(vocabulary), "different tokens:", vocabulary)

# %% [markdown]
# A token's number is its **id**. We can use its position in the vocabulary, which `index` finds.
# Turning text into ids is called **encoding**.

# %%
ids = []
for token in tokens:
    ids.append(vocabulary.index(token))
print(ids)

# %% [markdown]
# "Make a list, with one result for each item" is so common that Python has a short form, the **list
# comprehension**. This line does the work of the loop above.

# %%
ids = [vocabulary.index(token) for token in tokens]
print(ids)

# %% [markdown]
# **Decoding** goes back: look each id up, and join the tokens together. `"".join(pieces)` joins a
# list of strings with nothing between them, and `"-".join(pieces)` would put a dash in each gap. An
# encoder and its decoder together are a **codec**.

# %%
"".join([vocabulary[i] for i in ids])

# %% [markdown]
# That works, but it takes 22 tokens to say six short words, and a lone `t` tells the model very
# little.
#
# ## Words as tokens
#
# So why not cut between words? `split()` cuts at spaces and line ends, and throws them away.

# %%
tokens = text.split()
vocabulary = sorted(set(tokens))

print("vocabulary:", vocabulary)
print("ids:", [vocabulary.index(token) for token in tokens])
show_tokens(tokens)

# %% predict [markdown]
# Six tokens, and each one means something.
#
# But there is a problem. A vocabulary is built once, from some **training text**, and is then
# fixed: the model learns what each id means, and a new id would mean nothing to it.
#
# **Predict.** We split `The cats sat on the mat.` in the same way. Which of its tokens are missing
# from our vocabulary? Type a list such as `["one", "two"]` in place of the `...` below, and run that
# cell before the next.

# %% checker
MISSING_WORDS = Prediction(
    answer={"The", "cats", "mat."},
    computed="missing",
    why="A token is known only if that very string is in the vocabulary.",
    wrong={
        ("cats",): f"{CAPITAL} {FULL_STOP}",
        ("cats", "mat."): CAPITAL,
        ("The", "cats"): FULL_STOP,
        ("The", "cats", "."): FULL_STOP,
        ("The", "cats", "mat"): f"`mat` is known. {FULL_STOP}",
    },
)

# %%
new_text = "The cats sat on the mat."

# An `if` at the end of a comprehension keeps only the items that pass it.
missing = [word for word in new_text.split() if word not in vocabulary]
missing

# %% fold [markdown]
# <details><summary>The answer, explained</summary>
#
# Half of them. A capital letter, a plural or a full stop makes a different string, and the
# vocabulary knows only strings. It has no idea that `cats` has anything to do with `cat`.
#
# </details>

# %% [markdown]
# A word that is not in the vocabulary is unknown, or **out-of-vocabulary** (OOV). The usual fix is
# one extra token, `<unk>`, that takes the place of every such word. So the model gets
# `<unk> <unk> sat on the <unk>`.
#
# No decoder can say which word an `<unk>` once was. A codec that cannot give the text back exactly
# is **lossy**.
#
# ## Will more text help?
#
# Our vocabulary came from six words. Let us build one from a few thousand, and try it on other
# writing of the same kind: essays, letters and stories.
# A set answers `in` at once, however large it is.

# %%
from jbpe import data

prose = data.prose()
prose_words = prose.split()
known = set(prose_words)

print(len(prose_words), "words, of which", len(known), "are different")

# %% predict [markdown]
# **Predict.** Out of every 100 words of new text, how many will be unknown? A rough guess will do.

# %% checker
UNKNOWN_IN_100 = Prediction(
    answer=28,
    within=7,
    form="a number from 0 to 100",
    computed="round(100 * len(unknown) / len(new_words))",
    why="A few thousand words are a small part of English, and each subject has its own.",
    wrong={
        7: "The most common words are all known by now, but the rare ones are very many.",
        14: "Remember that a capital or a comma makes a known word into an unknown one.",
        43: "Words such as `the` and `of` make up much of any text, and those are known.",
        57: "That is more like our six-word vocabulary. By now the common words are known.",
    },
)

# %%
new_prose = data.prose_held_out()  # text that we kept back
new_words = new_prose.split()
unknown = [word for word in new_words if word not in known]

print(round(100 * len(unknown) / len(new_words)), "in every 100, such as:")
show_tokens(unknown[:14])

# %% fold [markdown]
# <details><summary>The answer, explained</summary>
#
# More than a quarter, and they are the words that say what the text is about. A few words, such as
# `the`, appear everywhere. Most are rare, and every new subject brings its own.
#
# </details>

# %% [markdown]
# The share of words that are unknown is the unknown rate, or **out-of-vocabulary rate**.
#
# Would it fall to zero if we read enough? Here is the size of each vocabulary as we read on. Each
# rise in a line is something that was unknown until then. (`prose[:n]` is the first `n` characters,
# and this `range` counts in steps of 3,000.)

# %%
from jbpe.viz import plots

read = list(range(0, len(prose), 3000))
different_words = [len(set(prose[:n].split())) for n in read]
different_characters = [len(set(prose[:n])) for n in read]

plots.lines(
    {"words": (read, different_words), "characters": (read, different_characters)},
    "New characters soon run out, but new words keep coming",
    xlabel="characters read",
    ylabel="size of the vocabulary",
)

# %% [markdown]
# The line for words is still steep, so the job is never done. There will always be another name, number or misspelling.
#
# Characters look safe, but only because this text is English. In another language, characters are
# out-of-vocabulary too.

# %%
alphabet = set(prose)
print(len(alphabet), "characters known")

teas = "tea, thé, чай, 茶, 🍵"
print("unknown:", [character for character in teas if character not in alphabet])

# %% [markdown]
# ## Bytes as tokens
#
# **Unicode**, the list of all the world's characters, has well over a hundred thousand. Yet a
# computer stores any of them using only **bytes**, which are whole numbers from 0 to 255.
#
# The usual way to spell characters in bytes is called **UTF-8**, and Python does it for any string if
# you write `.encode()` after it. (Python calls this encoding too. It gives bytes, and knows nothing
# of our vocabularies.)

# %%
word = "tea"
list(word.encode())

# %% predict [markdown]
# `t` is the byte 116, `e` is 101 and `a` is 97. Other characters take one to four bytes.
#
# **Predict.** `thé` has three characters too. How many bytes is it?

# %% checker
FRENCH_TEA = Prediction(
    answer=4,
    computed='len("thé".encode())',
    why="`t` and `h` take one byte each, and `é` takes two.",
    wrong={
        3: "UTF-8 keeps its one-byte spellings for English letters, digits and signs.",
        6: "Each character takes only what it needs, whatever stands beside it.",
    },
)

# %%
for word in ["tea", "thé", "чай", "茶", "🍵"]:
    print("characters:", len(word), "  bytes:", list(word.encode()), " ", word)

# %% fold [markdown]
# <details><summary>The answer, explained</summary>
#
# Four. **A character is not a byte.** English letters, digits and common signs take one byte each,
# and other characters take two, three or four: there are far more than 256 of them.
#
# </details>

# %% [markdown]
# As tokens, bytes have a great advantage. The vocabulary has 256 entries, and nothing is ever
# unknown. But the sequences are the longest yet.
#
# ## All three, side by side
#
# A **function** is a piece of code with a name. `def` gives the name and the inputs, the lines under it
# do the work, and `return` hands back the result. A tokenizer can be a function from a text to a
# list of tokens. Here are our three.


# %%
def by_words(text):
    return text.split()


def by_characters(text):
    tokens = []
    for character in text:
        tokens.append(character)
    return tokens  # after the loop, since a return ends the function at once


def by_bytes(text):
    # The number 97 would be drawn as 97. bytes([97]) is drawn as its letter, a.
    return [bytes([number]) for number in text.encode()]


by_words("tea for two")  # a call: it runs by_words, with this string as text

# %% [markdown]
# `TokenView` takes a text and any number of such functions. We hand them over by name, without `()`,
# so that it can call them again whenever the text changes.

# %%
from jbpe.viz import TokenView

TokenView("Tea at the café? 🍵", by_words, by_characters, by_bytes)

# %% [markdown]
# A byte that is only part of a character is drawn in a short code, such as `C3` for 195, which
# lesson 4 explains. Run the cell, and then type in the box.
#
# - Find a text with exactly twice as many bytes as characters.
# - Put three spaces between two words. Which tokenizer does not notice?
# - Paste in `我的外婆住在河边`, a Chinese sentence. How many words does `split` find?

# %% [markdown]
# ## What tokens cost
#
# Why care how many tokens a text takes?
#
# - **Time.** A model writes one token at a time, and looks back at all the earlier ones to do it.
# - **Room.** It can take in only so many tokens at once. That limit is its **context window**.
# - **Money.** Services that run models charge by the token.
#
# A large vocabulary has its cost too. The model keeps a row of numbers for every token, called the
# token's **embedding**. (The numbers in the picture at the top are made up, and real rows are much
# longer.) To learn a good embedding, the model has to meet its token many times.

# %% [markdown]
# So we want short sequences *and* a small vocabulary. To compare lengths, we use **tokens per
# character**: how many tokens a tokenizer spends on each character of the text, on average. Lower
# is better. It is the score that we will use all through the course. (Papers often divide the other
# way, characters or bytes per token, and call that the **compression ratio**. There, higher is
# better.) We measure on the new text.


# %%
def report(name, tokens, vocabulary_size):
    score = round(len(tokens) / len(new_prose), 2)
    print(name, score, "tokens per character, with a vocabulary of", vocabulary_size)


report("bytes:     ", by_bytes(new_prose), 256)
report("characters:", by_characters(new_prose), len(alphabet))
report("words:     ", by_words(new_prose), len(known))

# %% predict [markdown]
# Words make the text about five times shorter, with a vocabulary over thirty times the size of the
# alphabet. And they are worse than they look, since they lose the spaces and every unknown word.
# This is the main **trade-off** in tokenizing: a shorter sequence needs a larger vocabulary.
#
# For English, bytes and characters score alike: the larger vocabulary of bytes means that nothing
# is unknown, but it makes no text shorter. What about other languages?
#
# **Predict.** One short story is told in seven languages. In Chinese it has about a third as many
# characters as in English. How many bytes does it take in Chinese, compared with English: *far
# fewer*, *about as many*, or *far more*? Type your choice between the quotes.

# %% checker
MORE_BYTES = Prediction(
    choices=["far fewer", "about as many", "far more"],
    answer="about as many",
    computed='"about as many" if 0.8 < sizes["Chinese"] / sizes["English"] < 1.25 else ""',
    why="A third as many characters, at three bytes each.",
    wrong={
        "far more": "A Chinese character does take three bytes, but it says much more.",
        "far fewer": "That is true of its characters, but each takes three bytes.",
    },
)

# %%
stories = data.languages()
sizes = {}
for language in ["English", "Arabic", "Chinese", "German", "Greek", "Hindi", "Russian"]:
    sizes[language] = len(by_bytes(stories[language]))
    print(language, "takes", sizes[language], "bytes for", len(stories[language]), "characters")

# %%
from jbpe.viz import plots

times = round(sizes["Hindi"] / sizes["English"], 1)
# An f before the quotes fills in whatever stands in braces.
plots.bars(sizes, f"One story takes {times} times the bytes in Hindi as in English", "bytes")

# %% fold [markdown]
# <details><summary>The answer, explained</summary>
#
# About as many. Chinese spends three bytes on a character, but needs few characters. Hindi spends
# three and needs many, so with bytes as tokens a Hindi speaker would wait longer and pay more to
# say the same thing.
#
# </details>

# %% [markdown]
# ## Something in between
#
# What if common words were one token, and rare words were spelled from a few pieces? Here is a
# preview of the tokenizer that you will have built by lesson 4. There is no need to follow the code
# yet.

# %%
import re

from jbpe import plain

word_and_space = re.compile(r"\s?\S+|\s")
merges = plain.train(word_and_space.findall(prose), 300).merges
pieces = plain.vocab_from(merges)


def by_pieces(text):
    return [pieces[i] for i in plain.encode(word_and_space.findall(text), merges)]


report("pieces:", by_pieces(new_prose), len(pieces))

# %%
from jbpe.viz import TokenView

TokenView("The cats were unthinkingly sitting on the mat.", by_words, by_pieces, by_characters)

# %% [markdown]
# With only 556 tokens in its vocabulary, the 256 bytes and 300 pieces, it
# more than halves the length, and no word is unknown to
# it. Try your name. Such pieces are called **subwords**, and nearly all large language models use them.
#
# Nobody chose those pieces. A short program found them, by counting.
#
# ## Recap
#
# - A **tokenizer** cuts text into **tokens**. Each token in its **vocabulary** has an **id**, from
#   which a model finds its **embedding**.
# - A character is not a byte: **UTF-8** spells each character in one to four bytes.
# - **Tokens per character** measures how long the sequences are. Lower is better.
# - Shorter sequences cost a larger vocabulary.
#
# | Tokens | Vocabulary | Sequences | Out-of-vocabulary |
# |---|---|---|---|
# | Words | huge | short | many |
# | Characters | small, for one alphabet | long | in other alphabets |
# | Bytes | 256 | longest | never |
#
# ## Sources
#
# - [Unicode HOWTO](https://docs.python.org/3/howto/unicode.html), in Python's documentation. More on
#   characters, bytes and UTF-8.
# - Rico Sennrich, Barry Haddow and Alexandra Birch,
#   ["Neural Machine Translation of Rare Words with Subword Units"](https://aclanthology.org/P16-1162/),
#   ACL 2016. They met unknown words in translation, and answered with subwords.
# - Aleksandar Petrov, Emanuele La Malfa, Philip Torr and Adel Bibi,
#   ["Language Model Tokenizers Introduce Unfairness Between Languages"](https://aleksandarpetrov.github.io/tokenization-fairness/),
#   NeurIPS 2023. They measured what one text costs in different languages, with real tokenizers.
#
# ## Next
#
# Now write two codecs of your own in [the exercises](../exercises/01_text_to_tokens.ipynb).
#
# Then go on to [lesson 2, {{title 2}}](02_counting_pairs.ipynb), where a program finds the pieces.
