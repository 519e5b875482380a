# %% checker
from jbpe.course import Prediction

TITLE = "Counting pairs"
PART = "Plain Python"
QUESTION = "Can a program find good pieces by itself?"
HOURS = "1"

# %% [markdown]
# # 2. {{title 2}}
#
# Characters make long sequences, and words make huge vocabularies. Could a program find good
# pieces in between, knowing nothing about language?
#
# It can, with one rule: **find the two tokens that most often stand side by side, and join them
# into one.** Then do it again. That rule is **byte-pair encoding**, or BPE. (The bytes arrive in
# lesson 4. Until then we use characters, which are easier to read.)
#
# After this lesson you can:
#
# - count anything with a dict, and pick the winner with `max`;
# - carry out a merge by hand, even on `aaa`;
# - say why two correct programs can learn different merges.

# %% [markdown]
# ## Counting with a dict
#
# We start with one token for each character.

# %%
from jbpe.course import predictions
from jbpe.viz import show_tokens

guess = predictions("02_counting_pairs")  # for your answers to each Predict

tokens = list("banana")
show_tokens(tokens)

# %% [markdown]
# Start by counting single letters. The difficulty is the first `b`: there is no count yet to add
# one to. `counts.get(letter, 0)` gives the count so far, or 0 if the letter is new.

# %%
counts = {}
for letter in tokens:
    counts[letter] = counts.get(letter, 0) + 1
    print(letter, counts)

# %% predict [markdown]
# ## Pairs
#
# A **pair** is a token and its right-hand neighbour. Imagine a window two tokens wide that slides
# along, one step at a time.
#
# **Predict.** `banana` has six tokens. In how many places can the window stand?
# Type your guess in place of the `...` below, and run that cell before the next.

# %% checker
PLACES = Prediction(
    answer=5,
    computed="i + 1",
    why="A pair starts at every token but the last.",
    wrong={
        6: "The window needs two tokens, and the last one has nothing to its right.",
        3: "That is `ba`, `na`, `na`. But the window moves one step at a time, not two.",
        4: "The window can stand at both ends: on `b a`, and on the last `n a`.",
    },
)

# %%
for i in range(len(tokens) - 1):
    print("position", i, "holds", tokens[i], tokens[i + 1])

# %% fold [markdown]
# <details><summary>The answer, explained</summary>
#
# Five. No pair starts at the last token, because nothing stands to its right. The windows overlap:
# every inner token belongs to two pairs.
#
# </details>

# %% [markdown]
# To count pairs we need them as dict keys. A list cannot be a key, because it could change. A
# **tuple** can. It is written with parentheses, `( )`, and is like a list that never changes. (The
# string `"an"` would be a poor key. Soon tokens will be longer, and the different pairs `ba n` and
# `b an` spell the same string.)

# %%
pair = ("a", "n")
left, right = pair  # "unpacking" gives each item a name

print(pair[0], right)

seen = {pair: 2}
print(seen[("a", "n")])

# %% [markdown]
# Python has a short way to walk over neighbours. `zip` goes through two lists side by side, and
# stops at the end of the shorter one. `tokens[1:]` is the list without its first item.

# %%
list(zip(tokens, tokens[1:]))

# %% [markdown]
# The sliding window and the counting dict together make `count_pairs`. You will write it in the
# exercises. For now, borrow the one in the course's package.

# %%
from jbpe.plain import count_pairs

counts = count_pairs(tokens)
counts

# %% predict [markdown]
# ## Picking the winner
#
# `max` gives the greatest item of what it is given. Tuples compare like words in a dictionary: by
# their first items, and then by their second.
#
# **Predict.** Here is a dict of counts with a clear winner:
# `{("a", "a"): 1000, ("z", "z"): 1, ("m", "m"): 5}`. Which pair does `max` of that dict give?
#  Write it as a tuple, such as `("x", "y")`.

# %% checker
MAX_OF_COUNTS = Prediction(
    answer=("z", "z"),
    computed="max(lopsided)",
    why="`max` walks over a dict's keys, and takes the one that comes last in the alphabet.",
    wrong={
        ("a", "a"): "That is the pair with the top count, but `max` never sees a count.",
        ("m", "m"): "That is the last key, but `max` compares them all.",
    },
)

# %%
lopsided = {("a", "a"): 1000, ("z", "z"): 1, ("m", "m"): 5}
max(lopsided)

# %% fold [markdown]
# <details><summary>The answer, explained</summary>
#
# The rarest one! `max` never saw a count. It compared the
# keys, and took the last in the alphabet.
#
# </details>

# %% [markdown]
# `max` can also be told what to compare. In Python a function is a value, and can be handed to
# another function. Write its name *without* `()` after `key=`, and `max` calls it on each item.

# %%
print(max(["fig", "banana", "kiwi"], key=len))  # compares len("fig"), len("banana"), ...
print(max(counts, key=counts.get))  # compares counts.get(("b", "a")), ...

# %% [markdown]
# `("a", "n")` and `("n", "a")` both occur twice. That is a **tie**. `max` keeps the first winner that
# it meets, and a dict lists its keys in the order they were added. So the tie goes to the pair
# that comes first in the text.

# %% [markdown]
# ## One merge
#
# To **merge** a pair is to replace each of its occurrences with one new token. Again we borrow the
# package's function. Its third argument is the new token. Here that is just the pair's two strings,
# joined, but the same function must serve in lesson 4, where tokens are numbers and a new one
# needs a number of its own.

# %%
from jbpe.plain import merge

show_tokens(merge(tokens, ("a", "n"), "an"))

# %% predict [markdown]
# If `n a` had won the tie, we would have `b a na na`: different tokens, and just as few. Neither is
# more correct. When your merges differ from a book's, look for a tie first.
#
# **Predict.** How often does `count_pairs` find `("a", "a")` in `aaa`? And which list of tokens
# does merging that pair give?

# %% checker
TIMES_COUNTED = Prediction(
    answer=2,
    computed='count_pairs(list("aaa"))["a", "a"]',
    why="The window stands in two places, and sees `a a` in both.",
    wrong={
        1: "Counting uses nothing up, so two windows may share the middle `a`.",
        3: "There are three tokens, but only neighbours make a pair.",
    },
)

# %% checker
MERGED_RUN = Prediction(
    answer=["aa", "a"],
    computed="merged",
    why="A merge goes from left to right, and uses no token twice.",
    wrong={
        ("aa", "aa"): "That spells `aaaa`: the middle `a` has been used twice.",
        ("a", "aa"): "That is just as short, but we always start from the left.",
        ("aaa",): "One merge joins two tokens. To make `aaa` takes a second one.",
        ("aa",): "That spells `aa`. A token that finds no partner stays as it is.",
    },
)

# %%
print(count_pairs(list("aaa")))

merged = merge(list("aaa"), ("a", "a"), "aa")
show_tokens(merged)

# %% fold [markdown]
# <details><summary>The answer, explained</summary>
#
# It counts twice and merges once. Counting only looks, so the middle `a` can be seen in two
# windows. Merging uses tokens up, and the middle `a` can be used only once. The rule is: go **from
# left to right, and use no token twice**.
#
# </details>

# %% figure
"merge_pass"

# %% [markdown]
# The picture follows our first merge, `a n` in `banana`, step by step. A merge is one **pass** over
# the tokens, from left to right. The position `i` moves by one or by two. A `for` loop cannot do
# that: it sets `i` again at each step, and forgets any change that you made. A `while` loop can: it
# repeats as long as its condition holds, and you move `i` yourself.
#
# Here is one that solves a different problem. Each `*` deletes the letter after it. (`i += 2` is
# short for `i = i + 2`.)

# %%
message = "b*xan*yana"
kept = []
i = 0
while i < len(message):
    if message[i] == "*":
        i += 2
    else:
        kept.append(message[i])
        i += 1
"".join(kept)

# %% [markdown]
# A merge must also look one token ahead, and at the last position there is nothing to look at.
# `and` makes that safe: if its left side is false, Python never runs its right side. Swap the two
# sides below, and you get an `IndexError`.

# %%
for i in range(len(tokens)):
    if i + 1 < len(tokens) and tokens[i + 1] == "n":
        print("position", i, "comes before an n")

# %% [markdown]
# ## Merges build on merges
#
# Now a slightly longer text. Spaces are tokens like any other.

# %%
tokens = list("kamika mika kaka roka")
counts = count_pairs(tokens)
best = max(counts, key=counts.get)

print(len(tokens), "characters,", len(counts), "different pairs")
print(best, "occurs", counts[best], "times")

# %% predict [markdown]
# **Predict.** How many tokens are left after this merge? And which pair will win next?

# %% checker
TOKENS_LEFT = Prediction(
    answer=15,
    computed="len(tokens)",
    why="Each of the 6 occurrences turns two tokens into one, and 21 - 6 is 15.",
    wrong={
        9: "Twelve tokens go, but six new ones take their place.",
        20: "A merge replaces every occurrence of the pair, and not only the first.",
    },
)

# %% checker
NEXT_PAIR = Prediction(
    answer=("ka", " "),
    computed="max(counts, key=counts.get)",
    why="Three words end in `ka` and have a space after them. No other pair occurs so often.",
    wrong={
        ("a", " "): "That pair did occur 3 times, but each of its `a`s is now inside a `ka`.",
        ("k", "a"): "That pair has just been merged, so none is left.",
        ("m", "i"): "That occurs twice. A space is a token too.",
        ("i", "ka"): "That occurs twice. A space is a token too.",
        ("ka", "ka"): "That occurs once: elsewhere something stands between the two.",
    },
)

# %%
tokens = merge(tokens, best, "ka")
counts = count_pairs(tokens)

print(len(tokens), "tokens, and the next merge is", max(counts, key=counts.get))
show_tokens(tokens)

# %% fold [markdown]
# <details><summary>The answer, explained</summary>
#
# Each of the 6 occurrences saves one token, so 21 become 15.
#
# The next winner is `ka` followed by a space, a pair that did not exist a moment ago. That is why
# we **count again after every merge**, and it is how tokens grow: letters into syllables, syllables
# into words.
#
# </details>

# %% [markdown]
# The next cell draws every step. It stops once no pair occurs twice. (Leave its second text box
# for lesson 3.)
#
# - Before each step, work out how many tokens will be left.
# - Find a step with a tie. Which pair wins, and why?
# - Type `aaaaaaaa`. The first pair is seen 7 times, but how many tokens does merging it save?

# %%
from jbpe.viz import MergeExplorer

MergeExplorer("kamika mika kaka roka")

# %% [markdown]
# When should the merges end? BPE itself does not say. You choose how many to make, and it could go
# on until the whole text is one token. **In this course we also stop once no pair occurs twice**,
# since merging a pair that occurs once only memorises this text. Some trainers do the same, and
# others continue. (To leave a loop early, Python has the statement `break`.)

# %% [markdown]
# ## Eight merges on a list of names
#
# Does so simple a rule find anything real? Here are some generated first names. We put them one to
# a line, so each ends in the newline character, `"\n"`.

# %%
from jbpe import data

names = data.names()
print(len(names), "names, such as", names[:6])
text = "\n".join(names) + "\n"

# %% predict [markdown]
# **Predict.** Where in a name will the very first merge be? At the *start* (a newline, then a letter),
# in the *middle* (two letters), or at the *end* (a letter, then a newline)?

# %% checker
PART_OF_A_NAME = Prediction(
    choices=["start", "middle", "end"],
    answer="end",
    computed='{0: "start", 1: "end"}.get(labels[0].find("\\n"), "middle")',
    why="These names finish in only a few ways, and `a` before a newline is the most common.",
    wrong={
        "start": "Names start with many different letters, so no one pair gets far ahead.",
        "middle": "Most pairs are in the middle, but they are spread over many different ones.",
    },
)

# %%
tokens = list(text)
labels, wins = [], []
for step in range(8):
    counts = count_pairs(tokens)
    left, right = max(counts, key=counts.get)
    tokens = merge(tokens, (left, right), left + right)
    labels.append(left + right)
    wins.append(counts[(left, right)])
    print((left, right), "occurs", wins[step], "times, leaving", len(tokens), "tokens")

# %%
from jbpe.viz import plots

winner = labels[0].replace("\n", "↵")  # ↵ is how the pictures draw a newline
plots.pair_counts(wins, "In names, the most common pair is " + winner, labels=labels)

# %% fold [markdown]
# <details><summary>The answer, explained</summary>
#
# A letter and then a newline: the first three merges are the ways in which these names tend to
# *end*. Nobody told the program that names have endings. It counted.
#
# </details>

# %% [markdown]
# The bars shrink: no winning count can be higher than the one before, because an old pair can only
# lose occurrences, and a new one cannot occur more often than the token that was just made.
#
# ## Recap
#
# - A **pair** is two neighbouring tokens. Count pairs in a dict with tuple keys and `get`.
# - `max` picks the most common, if `key=` tells it what to compare. On a **tie** it keeps the first.
# - A **merge** goes from left to right and uses no token twice, so `a a a` becomes `aa a`.
# - BPE is a loop: count, pick, merge. We stop after a set number of merges, or when no pair occurs
#   twice.
#
# ## Sources
#
# - Philip Gage, "A New Algorithm for Data Compression", *The C Users Journal*, February 1994. BPE
#   began here, as a way to make files smaller.
# - Rico Sennrich, Barry Haddow and Alexandra Birch,
#   ["Neural Machine Translation of Rare Words with Subword Units"](https://aclanthology.org/P16-1162/),
#   ACL 2016. They used it to cut words into pieces. By default
#   [their trainer](https://github.com/rsennrich/subword-nmt) stops as ours does.
# - Andrej Karpathy, [minbpe](https://github.com/karpathy/minbpe). A short trainer to read, and one
#   that does not stop early.
#
# ## Next
#
# Now write each part yourself in [the exercises](../exercises/02_counting_pairs.ipynb).
#
# Then go on to [lesson 3, {{title 3}}](03_training_on_words.ipynb), where the merges learned on one
# text are used on another.
