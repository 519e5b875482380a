# %% checker
from jbpe.course import Prediction

TITLE = "Your own tokenizer"
PART = "Real tokenizers"
QUESTION = "What is the best tokenizer for your text?"
HOURS = "1 to 2"

# %% [markdown]
# # 12. {{title 12}}
#
# So far we have chosen the text, the pattern and the number of merges for you. Now they are yours
# to choose. What is the best tokenizer for *your* text, and how would you know?
#
# After this lesson you can:
#
# - train on a file of your own, and measure the result fairly;
# - choose a vocabulary size and a pattern, and spot a wasted vocabulary;
# - say what your tokenizer costs in other languages;
# - export it, and turn its ids into examples for a language model.

# %% [markdown]
# ## Bring a text
#
# Any plain text will do: your essays, a novel, some code, in any language. Between 40 KB and a few
# megabytes is best. It stays on the computer that runs this notebook.
#
# Run the next cell and use its button, or put a file's path in the cell after it. With neither, you
# get our varied prose. The numbers in this lesson's sentences, and the answers to each Predict, are
# for ours. So work through it that way once, and then come back with your own.

# %%
from jbpe.course import predictions
from jbpe.viz import upload_button

guess = predictions("12_your_own_tokenizer")  # for your answers to each Predict

upload = upload_button()
upload

# %% [markdown]
# When you come back with a file, check that the text under the button looks right. Then click the
# next cell and pick **Run Selected Cell and All Below** from the Run menu. Restarting the kernel
# forgets the file.

# %%
PATH = ""  # for example "my_novel.txt", in the same folder as this notebook
ENCODING = None  # UTF-8. For an older Windows file, try {"my_novel.txt": "cp1252"}

name, text = upload.read(PATH, ENCODING)
print(f"{name}: {len(text):,} characters, {len(text.encode()):,} bytes")
print(text[:150])

# %% [markdown]
# ## Hold some out, before anything else
#
# We hold out the last tenth. One continuous part is a fairer test than lines picked from
# everywhere, since neighbouring lines share their names and subjects.
#
# A held-out line may also have a copy in the training text. That is a **leak**, also called data
# contamination: the test then rewards memory. We count the leaks among the longer lines.

# %%
cut = len(text) * 9 // 10
training, held_out = text[:cut], text[cut:]

seen = set(training.splitlines())
leaks = [line for line in held_out.splitlines() if len(line) > 30 and line in seen]
print(f"{len(training):,} characters to train on, {len(held_out):,} held out, {len(leaks)} leaks")

# %% [markdown]
# ## The curve
#
# Two helpers will do all our experiments. Notice the subtraction: a **vocabulary size** counts the
# 256 bytes as well as the merges.

# %%
from jbpe import BPETokenizer


def trained(text, size, pattern="gpt2"):
    tok = BPETokenizer(pattern=pattern)
    tok.train(text, size - 256)
    return tok


def score(tok, text):
    return len(tok.encode(text)) / len(text)


# %% predict [markdown]
# We double the vocabulary again and again, until training stops early. A very short text stops at
# once, and gets only one point on each curve.
#
# **Predict.** From 1,024 tokens to 2,048, whose tokens per character fall further: the *training*
# text's or the *held-out* text's? Or are the two falls about *equal*?

# %% checker
FALLS_FURTHER = Prediction(
    choices=["training", "held-out", "equal"],
    answer="training",
    computed="max(curves, key=lambda c: curves[c][1][1] - curves[c][1][2]).split()[0]",
    why="Late merges join pairs that are rare, and the held-out text may not have them at all.",
    wrong={
        "held-out": "It has more room to fall, but the merges were not chosen for it.",
        "equal": "The early merges do help both alike. The late ones learn rare words.",
    },
)

# %%
from jbpe.viz import plots

tokenizers = {}
for size in [512, 1024, 2048, 4096, 8192, 16384, 32768]:
    tok = trained(training, size)
    tokenizers[tok.vocab_size] = tok
    if tok.vocab_size < size:
        break

sizes = list(tokenizers)
curves = {
    "held-out text": (sizes, [score(tok, held_out) for tok in tokenizers.values()]),
    "training text": (sizes, [score(tok, training) for tok in tokenizers.values()]),
}
ends = [f"{scores[-1]:.2f} on {label}" for label, (_, scores) in curves.items()]
plots.trade_off(curves, f"The curves end at {ends[0]} and {ends[1]}", xlabel="vocabulary size")

# %% fold [markdown]
# <details><summary>The answer, explained</summary>
#
# The training text's. The early merges learn the language, and the late ones memorise this text's
# rare words. The gap between the curves is called **overfitting**. It is why a figure measured on
# the training text makes a tokenizer look better than it is.
#
# </details>

# %% [markdown]
# ## Choose a size
#
# The held-out curve never rises, so why not take the largest? Because a model keeps an embedding, a
# row of numbers, for every token. It must learn each one from the places where that token occurs. A
# token that it hardly ever meets costs memory, and is badly learned. (Some tokens are rare because
# they are only intermediate tokens: later merges have used them up.)

# %%
import numpy as np

print("  size   held out   learned tokens that occur under 5 times in training")
for size, tok in tokenizers.items():
    uses = np.bincount(tok.encode(training), minlength=size)  # how often each id occurs
    print(f"{size:6}   {score(tok, held_out):8.3f}   {np.sum(uses[256:] < 5):6}")

# %% [markdown]
# For our prose, the step from 512 to 1,024 saves much and costs little. The next step saves less
# than half as much, and leaves most of the learned tokens rare. We take 1,024. For a longer text
# the curve flattens later, which is how GPT-2 could afford 50,257. Put your own choice in the next
# cell, which tries three kinds of pre-tokenization at that size. It also shows how each splits the
# end of a paragraph.

# %%
from jbpe.split import split

SIZE = 1024

for pattern in [None, "gpt2", "gpt4"]:
    tok = trained(training, SIZE, pattern)
    print(f"{score(tok, held_out):.3f}", pattern, split("end.\n\nNext", pattern))

# %% [markdown]
# A split forbids some useful merges, but it also stops the
# vocabulary from being spent on one word in many surroundings. With GPT-2's pattern those about cancel
# out. GPT-4's does better than both. For one thing, it lets a full stop and the line ends after it be one token. On another
# text the order may differ, so put your best in the next cell.
#
# Each choice that you make by the held-out score fits you a little to that text. Before you publish
# a figure, measure once more on a third text that you have never used.

# %%
from jbpe.viz import TokenView, show_tokens

PATTERN = "gpt4"

mine = trained(training, SIZE, PATTERN)
TokenView(held_out[-200:], mine, names=["mine"])

# %% [markdown]
# Type a sentence that could be from your text, and then one that could not. Which words are one
# token? Click one to see how it was built.
#
# ## Read your vocabulary
#
# A score says how good a tokenizer is. Its vocabulary says why. The longest tokens tell you the
# most.


# %%
def longest(tok):
    return show_tokens(sorted(tok.vocab.values(), key=len, reverse=True)[:12])


longest(mine)

# %% predict [markdown]
# Those are real words from our text. But text that is collected from the world is seldom so clean.
# Suppose that ours had come by email, with the same signature after every 1,000 characters.
#
# **Predict.** With no pattern to stop it, what will the longest token be: one *word*, a *phrase* of
# a few words, or the *whole* signature, which is two sentences?

# %% checker
LONGEST_TOKEN = Prediction(
    choices=["word", "phrase", "whole"],
    answer="whole",
    computed='"whole" if signature.encode() in tok.vocab.values() else "phrase"',
    why="Each pair in the signature occurs dozens of times, so each is merged in the end.",
    wrong={
        "word": "Only a pattern stops a token at the end of a word, and there is none.",
        "phrase": "Two phrases of the signature are a pair too, and just as common.",
    },
)

# %%
signature = "\nSent from my PocketPhone. CONFIDENTIAL: if misdirected, kindly DELETE.\n"
step = min(1000, len(training) // 20)  # more often in a short text
emails = signature.join([training[i : i + step] for i in range(0, len(training), step)])

for label, source in [("clean", training), ("with signatures", emails)]:
    tok = trained(source, SIZE, None)
    print(f"{label:16} {score(tok, held_out):.3f}")
longest(tok)

# %% fold [markdown]
# <details><summary>The answer, explained</summary>
#
# The whole of it. BPE cannot tell common from important. Dozens of merges have gone into one
# signature, and each is a merge that some useful word did not get.
#
# </details>

# %% [markdown]
# Text that repeats like this is called **boilerplate**. One signature cost us little, but a saved
# website has menus and notices on every page. Counting lines finds the repeated ones, which you can
# then leave out. That is called **deduplication**. Keep the empty line: it is how a paragraph ends.

# %%
from collections import Counter

Counter(emails.splitlines()).most_common(2)

# %% [markdown]
# ## Who pays?
#
# Here is one story in 13 languages. We count its tokens with your tokenizer and with GPT-2's, which
# needs the files from lesson 10. If they cannot be downloaded, the lesson goes on without them.

# %% tags=["nbval-ignore-output"]
rivals = {"mine": mine}
try:
    rivals["GPT-2"] = BPETokenizer.from_pretrained("openai-community/gpt2")
    print("GPT-2 is ready.")
except OSError:
    print("GPT-2's files are not here and could not be downloaded, so the plot leaves it out.")

# %% predict [markdown]
# **Predict.** In lesson 10, a Hindi sentence cost GPT-2 about eight times as much as its English. Our
# vocabulary is a fiftieth of the size, and has seen no Hindi at all. Is our gap over twice as wide?

# %% checker
GAP_DOUBLES = Prediction(
    choices=["yes", "no"],
    answer="no",
    computed="times > 16",
    why="A small vocabulary makes English more expensive too, and Hindi is near its worst already.",
    wrong={"yes": "Hindi does cost more with ours. But what happens to the cost of English?"},
)

# %%
from jbpe import data

stories = data.languages()
order = sorted(stories, key=lambda language: len(mine.encode(stories[language])))
times = len(mine.encode(stories[order[-1]])) / len(mine.encode(stories[order[0]]))

title = f"With mine, {order[-1]} costs {times:.0f} times as much as {order[0]}"
ax = plots.figure(title, "", "tokens")
for i, (label, tok) in enumerate(rivals.items()):
    costs = [len(tok.encode(stories[language])) for language in order]
    gap = f"{label}: {order[-1]} is {costs[-1] / costs[0]:.1f} times {order[0]}"
    ax.bar(np.arange(len(order)) + 0.4 * i, costs, 0.4, label=gap, hatch="///" * i)
ax.set_xticks(np.arange(len(order)) + 0.2, order, rotation=45, ha="right")
ax

# %% fold [markdown]
# <details><summary>The answer, explained</summary>
#
# No, only a little wider: on this story it is about 7 times, against GPT-2's 6. Our small vocabulary
# makes English more expensive too, and no text costs more than a token for each byte.
# But with both tokenizers, some readers pay several times as much for the same story. They also wait
# longer, and fit less into a context window.
#
# </details>

# %% [markdown]
# We compared tokens for the *same story*, because tokens per character would mislead: one Chinese
# character says much more than one English letter. Other scripts also start at a disadvantage,
# with more bytes to each character.

# %%
for language in ["English", "French", "Greek", "Thai"]:
    story = stories[language]
    print(f"{language:8} {len(story.encode()) / len(story):.2f} bytes per character")

# %% predict [markdown]
# Can we be fairer? Add the first six lines of each story to the training text, and measure on the
# last two.
#
# **Predict.** The vocabulary stays the same size. Does our English held-out text now take *fewer*
# tokens, the *same* number, or *more*?

# %% checker
ENGLISH_TOKENS = Prediction(
    choices=["fewer", "same", "more"],
    answer="more",
    computed='"more" if len(mixed.encode(held_out)) > len(mine.encode(held_out)) else "fewer"',
    why="The other languages win some of the merges, and English has to do without those.",
    wrong={
        "fewer": "There is more text to learn from, but there are no more merges to spend.",
        "same": "All the English is still there, but now it competes for the merges.",
    },
)

# %%
extra = [line for story in stories.values() for line in story.splitlines()[:6]]
mixed = trained([training] + extra, SIZE, PATTERN)  # a list of documents

for language in ["Greek", "Hindi", "Thai"]:
    ending = "\n".join(stories[language].splitlines()[6:])
    print(f"{language:14} {len(mine.encode(ending)):5} tokens, now {len(mixed.encode(ending))}")
print(f"held-out text  {len(mine.encode(held_out)):5} tokens, now {len(mixed.encode(held_out))}")

# %% fold [markdown]
# <details><summary>The answer, explained</summary>
#
# A few lines about halve the cost for the others, and our English held-out text pays a little more.
# (An ending shares words with its own story, so a new story would gain less.)
#
# A vocabulary is a **budget**, and the training text decides who gets it. So train on a text that is
# like the one your tokenizer will meet, and know whom you have left out.
#
# </details>

# %% [markdown]
# ## Export it
#
# The choices are made, so the final tokenizer may learn from the whole text. It gets a special
# token, to mark where a document ends, and that takes one place in the vocabulary.

# %%
final = BPETokenizer(pattern=PATTERN, special_tokens=["<|endoftext|>"])
final.train(text, SIZE - 256 - 1)

ids = np.array(final.encode(text))
assert final.decode(ids) == text
print(f"Trained on {name}.")
print(f"{final.vocab_size:,} tokens in the vocabulary. The text is {len(ids):,} ids, losslessly.")

# %% [markdown]
# `save` writes our own format. `save_huggingface` writes the `tokenizer.json` that Hugging Face's
# libraries read, and `to_tiktoken` you know. Always check that an export gives the same ids. We
# read the JSON back with our own loader, which tests only our own code. If you have Hugging Face's
# `tokenizers`, try its `Tokenizer.from_file` too.
#
# This cell writes to a temporary folder. To keep the files, give `KEEP_IN` a folder's name. An
# export that is there already is never replaced by a different one.

# %%
from pathlib import Path
from tempfile import TemporaryDirectory

KEEP_IN = ""  # for example "my_tokenizer"


def export(folder):
    folder.mkdir(parents=True, exist_ok=True)
    final.save(folder / "tokenizer.npz")
    final.save_huggingface(folder / "tokenizer.json")


with TemporaryDirectory() as scratch:
    folder = Path(scratch)
    export(folder)
    from_npz = BPETokenizer.load(folder / "tokenizer.npz")
    from_json = BPETokenizer.from_pretrained(folder)

print("tokenizer.npz: ", from_npz.encode(text).tolist() == ids.tolist())
print("tokenizer.json:", from_json.encode(text).tolist() == ids.tolist())
print("tiktoken:      ", final.to_tiktoken().encode_ordinary(text) == ids.tolist())

if KEEP_IN:
    try:
        export(Path(KEEP_IN).expanduser())
        print(f"That is the tokenizer trained on {name}.")
    except FileExistsError as refusal:
        print(f"The tokenizer trained on {name} was not kept. {refusal}")

# %% [markdown]
# ## From ids to a language model
#
# A model trains on one long row of ids, made of many documents. It must be able to tell where one
# ends, or it would learn that a story's last line leads to the next title. That is the special
# token's job. We encode each document by itself, and put that token's id after it.
#
# Two blank lines separate the documents of our prose. A text that has no such gap is one document.

# %%
BETWEEN = "\n\n\n"  # what separates the documents of your text

documents = [document for document in text.split(BETWEEN) if document.strip()]
end = final.encode("<|endoftext|>", allowed_special="all").tolist()

row = []
for document_ids in final.encode_batch(documents):
    row += document_ids.tolist() + end
ids = np.array(row)


def pieces(some_ids):
    return show_tokens([final.vocab[i] for i in some_ids.tolist()])


print(len(documents), "documents, and", row.count(end[0]), "of the id", end[0])
first_end = row.index(end[0])
pieces(ids[max(0, first_end - 6) : first_end + 7])

# %% [markdown]
# We added the *id*, and not the characters `<|endoftext|>`. So a document that merely mentions the
# token, as this lesson does, stays whole.
#
# A language model learns one thing: given some tokens, guess the next. This is **next-token
# prediction**. Any text is full of such questions, each with its answer.

# %%
for n in range(1, 6):
    print(pieces(ids[:n]), " -> ", pieces(ids[n : n + 1]))

# %% predict [markdown]
# A model is asked all of these at once. It gets a **window** of ids as its **inputs**, and the same
# window moved on by one as its **targets**. Under each input stands the id that came next.
#
# **Predict.** How many ids does it take to make one window of 8 inputs, with its targets?

# %% checker
IDS_NEEDED = Prediction(
    answer=9,
    computed="len(inputs) + 1 if (inputs[1:] == targets[:-1]).all() else 16",
    why="The targets are the inputs without the first, and with one more id at the end.",
    wrong={
        8: "The last input needs a target too: the id that follows it.",
        16: "The two windows overlap. Every target but the last is also an input.",
    },
)

# %%
inputs, targets = ids[:8], ids[1:9]
print("inputs: ", inputs)
print("targets:", targets)

# %% fold [markdown]
# <details><summary>The answer, explained</summary>
#
# Nine: the eight inputs, and the id that follows the last. Forget to move the targets, and the model
# will learn to copy its input, with a perfect score.
#
# </details>

# %% [markdown]
# To cut up the whole text, drop what does not fill a window, and `reshape` the rest into rows. Each
# window here starts 8 ids after the one before. That step is the **stride**. A smaller stride
# gives more windows, which overlap.

# %%
LENGTH = 8
rows = (len(ids) - 1) // LENGTH

inputs = ids[: rows * LENGTH].reshape(rows, LENGTH)
targets = ids[1 : rows * LENGTH + 1].reshape(rows, LENGTH)
print(inputs.shape, targets.shape)
print("inputs: ", pieces(inputs[2]))
print("targets:", pieces(targets[2]))

# %% [markdown]
# Those two arrays are all that a model ever sees of your text. Here is the
# smallest model there is. For each input, it notes which targets followed, and it writes by drawing
# one of them at random. That is lesson 2's pair counting, put to a new use. (`ravel` lays the rows
# end to end.)

# %%
from collections import defaultdict
from random import Random

followers = defaultdict(list)
for given, following in zip(inputs.ravel().tolist(), targets.ravel().tolist()):
    followers[given].append(following)

dice, written = Random(12), ids[:1].tolist()
while len(written) < 60 and written[-1] in followers:
    written.append(dice.choice(followers[written[-1]]))
print(final.decode(written))

# %% [markdown]
# Nonsense, but nonsense made of your text. It looks back one token. A real model looks back
# thousands, and learns from just such windows.
#
# ## Recap
#
# - Hold text out first, and look for **leaks**. The gap between the two curves is **overfitting**.
# - Choose a size where the held-out curve flattens and new tokens turn rare.
# - A vocabulary is a **budget**. The pattern, **boilerplate** and the mix of languages decide how
#   it is spent, so read it.
# - Check that an export gives the same ids.
# - `<|endoftext|>` goes after each document, as an id.
# - **Targets** are the **inputs**, moved on by one.
#
# ## Sources
#
# - Katherine Lee and others,
#   ["Deduplicating Training Data Makes Language Models Better"](https://arxiv.org/abs/2107.06499),
#   ACL 2022. Boilerplate and leaks in real training sets. One sentence occurred over 60,000 times.
# - Aleksandar Petrov, Emanuele La Malfa, Philip H. S. Torr and Adel Bibi,
#   ["Language Model Tokenizers Introduce Unfairness Between Languages"](https://arxiv.org/abs/2305.15425),
#   NeurIPS 2023. The same text took up to 15 times as many tokens in one language as in another.
# - Andrej Karpathy, [nanoGPT](https://github.com/karpathy/nanoGPT). Its
#   `data/openwebtext/prepare.py` makes one row of ids as we did, with the special token after each
#   document.
#
# ## Next
#
# [The exercises](../exercises/12_your_own_tokenizer.ipynb) end with two challenges: an untidy text, a
# budget, and a target that default settings miss.
#
# You can now build a BPE tokenizer from end to end. Three questions are left, and each has a lesson.
#
# - Is BPE the only way? Go on to [lesson 13, {{title 13}}](13_wordpiece_and_unigram.ipynb).
# - What does a chatbot's tokenizer have besides merges? That is [lesson 14, {{title 14}}](14_todays_tokenizers.ipynb).
# - Are fewer tokens always better? A small model is the judge in [lesson 15, {{title 15}}](15_which_is_better.ipynb)
