# %% checker
from jbpe.course import Prediction

TITLE = "Longest match"
PART = "Real tokenizers"
QUESTION = "Why not just take the longest piece?"
HOURS = "1 to 2"

PARTS = r'{"spaces": "  ", "newline": "\n", "owl": "🦉", "marker": "<>"}'

# %% [markdown]
# # 9. {{title 9}}
#
# Many tutorials say that BPE "takes the longest piece that it knows". You saw in lesson 3 that it
# does not: it replays merges. Yet the rule sounds sensible. How often would it cut a word
# differently, and would that matter?
#
# In this lesson you build the other encoder, and find out.
#
# After this lesson you can:
#
# - cut a word by longest match, and find a word on which BPE disagrees;
# - search a radix trie, and add a token to one;
# - write ids in base 94;
# - say what a tokenizer loses when it tidies its text.

# %% [markdown]
# ## One vocabulary, two encoders
#
# Here are six letters and eight merges. Each merge adds one token to the vocabulary.

# %%
from jbpe.course import predictions
from jbpe.viz import show_tokens

guess = predictions("09_longest_match")  # for your answers to each Predict

merges = [("t", "e"), ("a", "p"), ("o", "t"), ("ot", "s"), ("te", "a"), ("p", "ots")]
merges += [("o", "p"), ("p", "op")]

vocabulary = list("aeopst") + [left + right for left, right in merges]
show_tokens(vocabulary)

# %% predict [markdown]
# **Predict.** Both `tea` and `pots` are tokens. How does BPE cut `teapots`? Replay the merges in
# order, and give the tokens in the form `["ab", "c"]`.

# %% checker
REPLAYED_CUT = Prediction(
    answer=["te", "ap", "ots"],
    computed="tokens",
    why="`a p` is the second merge, and it uses up letters that `tea` and `pots` would need.",
    wrong={
        ("tea", "pots"): "Both are tokens, but BPE does not look tokens up. It replays merges.",
        ("te", "ap", "ot", "s"): "The fourth merge, `ot s`, still applies.",
        ("te", "a", "pots"): "`a p` has its turn long before `p ots`.",
        ("tea", "p", "ots"): "`a p` has its turn before `te a`.",
    },
)

# %%
from jbpe.plain import merge

tokens = list("teapots")
for left, right in merges:
    tokens = merge(tokens, (left, right), left + right)
    print(left, "+", right, "gives", tokens)

# %% fold [markdown]
# <details><summary>The answer, explained</summary>
#
# Into `te ap ots`. The second merge took the `a` and the `p`, so when the turn of `tea` came, its
# `a` was gone.
#
# </details>

# %% predict [markdown]
# **Longest match** ignores the merges, and looks only at the vocabulary. A **prefix** is a piece
# at the start of a text. Cut off the longest prefix that is a token, and repeat on what is left.
# `rest.startswith(token)` says whether `token` is a prefix of `rest`.
#
# **Predict.** How does longest match cut `teapop`?

# %% checker
LONGEST_CUT = Prediction(
    answer=["tea", "pop"],
    computed="pieces",
    why="`tea` is the longest token that `teapop` starts with, and what is left is a token.",
    wrong={
        ("te", "ap", "op"): "That is BPE's cut. Longest match never looks at the merges.",
        ("tea", "p", "op"): "The rule applies to the rest too, and `pop` is longer than `p`.",
    },
)

# %%
for word in ["teapots", "teapop"]:
    rest, pieces = word, []
    while rest != "":
        prefixes = [token for token in vocabulary if rest.startswith(token)]
        pieces.append(max(prefixes, key=len))
        print(rest, "starts with", prefixes, "so take", pieces[-1])
        rest = rest[len(pieces[-1]) :]
    print("longest match gives", pieces, "\n")

# %% fold [markdown]
# <details><summary>The answer, explained</summary>
#
# Into `tea pop`, and `teapots` becomes `tea pots`. Same word, same vocabulary, and other tokens than
# BPE's. `tea` and `ap` both want the `a`. Longest match gives it to the token that **starts
# first**, and BPE to the one that was **learned first**.
#
# </details>

# %% [markdown]
# A rule like this one, which takes the best that it can see and never undoes a cut, is called
# **greedy**.

# %% [markdown]
# ## A tree of prefixes
#
# That loop tries every token in the vocabulary, for each cut. With 50,000 tokens it would be very
# slow. You would not read a whole dictionary to find one word: you go to its first letter, and then
# to its second.
#
# A **trie** (from "re*trie*val") stores tokens that way. It is a tree of **nodes**, joined by
# **edges** that are labelled with letters. Start at the **root** and read the labels as you go.
# Where they spell a token, the node holds its id. Here are the tokens that start with `p`.
#
# ```
# root ──p──> 3 (p) ──o──> (fork) ──p───> 13 (pop)
#                                 └─ts──> 11 (pots)
# ```

# %% [markdown]
# `po` is no token, so its node is only a **fork**. `pot` has no node at all: nothing ends or
# branches there, so `t` and `s` share one edge. A trie with such joined edges is a **radix trie**.
#
# In Python a node can be a dict. Its edges are another dict, from each label to the node that it
# leads to, its **child**. A fork's id is `None`, Python's value for "nothing", which you test for
# with `is None` or `is not None`. `if` alone is not enough: it takes the id 0 for false too.
#
# We build the picture from right to left. (In a `def`, `edges=None` gives the value to use when a
# call leaves that argument out.)


# %%
def make_node(token_id=None, edges=None):
    if edges is None:
        edges = {}
    return {"id": token_id, "edges": edges}


pop_node = make_node(vocabulary.index("pop"))
pots_node = make_node(vocabulary.index("pots"))
po = make_node(None, {"p": pop_node, "ts": pots_node})
p = make_node(vocabulary.index("p"), {"o": po})
trie = make_node(None, {"p": p})
trie

# %% [markdown]
# That is hard to read, so let us draw it. Each child is itself a small trie, and so `draw` can call
# itself on each child, with a deeper indent. This is **recursion**. The calls stop at the **base
# case**: a node with no edges, where the loop has nothing to do.


# %%
def draw(node, indent=""):
    for label, child in node["edges"].items():
        if child["id"] is None:
            print(indent + label, "(fork)")
        else:
            print(indent + label, child["id"])
        draw(child, indent + "    ")


draw(trie)

# %% [markdown]
# ## Walking down
#
# No two edges from one node start with the same letter. So the next letter of a text picks one
# edge at most, and there is never a choice to make.


# %%
def edge_from(node, text):
    for label in node["edges"]:
        if label[0] == text[:1]:  # text[:1] is the first letter, or "" if there is none
            return label
    return None


edge_from(po, "tato"), edge_from(po, "se")

# %% [markdown]
# To follow that edge, the text must start with its *whole* label. Here is a walk that answers a
# simple question: is this word a token, and if so, what is its id?


# %%
def id_of(trie, word):
    node, rest = trie, word
    while rest != "":
        label = edge_from(node, rest)
        if label is None or not rest.startswith(label):
            return None
        node, rest = node["edges"][label], rest[len(label) :]
    return node["id"]


# %% predict [markdown]
# **Predict.** We ask our small `trie` about `p`, `po`, `pot`, `pots` and `tea`. Which of them get an
# id? For each of the others, work out where the walk ends.

# %% checker
WITH_AN_ID = Prediction(
    answer={"p", "pots"},
    computed="{word for word in ids if ids[word] is not None}",
    why="A word has an id only if its walk ends at a node, and that node is no fork.",
    wrong={
        ("p", "pots", "tea"): "`tea` is in the vocabulary, but we never put it in this trie.",
        ("p", "po", "pots"): "`po` has a node, but it is a fork, whose id is `None`.",
        ("p", "pot", "pots"): "`pot` ends partway along the edge `ts`, where there is no node.",
        ("pots",): "A token need not be at the end of a branch: the node for `p` holds 3.",
    },
)

# %%
ids = {}
for word in ["p", "po", "pot", "pots", "tea"]:
    ids[word] = id_of(trie, word)
ids

# %% fold [markdown]
# <details><summary>The answer, explained</summary>
#
# Only `p` and `pots`. The others fail in three different ways. `po` ends at a fork, `pot` ends
# partway along an edge, and no edge of this small trie starts with the `t` of `tea`. Notice that
# on its way to `pots`, the walk passed `p`.
#
# </details>

# %% predict [markdown]
# A walk takes at most one step for each letter, however many tokens there are. And *every* token
# that a text starts with lies on that one path.
#
# The package's `RadixTrie` is a class that does the same. We give it the whole vocabulary, as a
# dict from token to id. A **dict comprehension** makes that: it is a list comprehension in braces,
# with `key: value` in front.
#
# **Predict.** Its `p` branch is the one that we drew. Which labels does a walk with `potato` follow?
# Count only those that match in full. And what is the longest prefix of `potato` that is a token?

# %% checker
LABELS_FOLLOWED = Prediction(
    answer=["p", "o"],
    computed='[edge.label for edge in whole.walk("potato")]',
    why="After `po` the rest is `tato`, which does not start with the whole label `ts`.",
    wrong={
        ("p", "o", "ts"): "The `t` picks that edge, but all of its label must match.",
        ("p", "o", "t"): "No edge there is labelled `t`. The `t` and the `s` share one.",
        ("p",): "The walk goes on while labels match, whether or not they lead to tokens.",
    },
)

# %% checker
PREFIX_FOUND = Prediction(
    answer="p",
    computed='whole.longest_prefix("potato")[0]',
    why="It is the last token that the walk passed.",
    wrong={
        "po": "The walk ends there, but `po` is only a fork.",
        "pot": "`pot` is the start of a token, and not a token itself.",
        "pots": "`potato` does not start with `pots`.",
    },
)

# %%
from jbpe.trie import RadixTrie

whole = RadixTrie({token: token_id for token_id, token in enumerate(vocabulary)})

print("edges followed:", [edge.label for edge in whole.walk("potato")])
print("longest prefix and its id:", whole.longest_prefix("potato"))

# %% fold [markdown]
# <details><summary>The answer, explained</summary>
#
# The walk gets as far as `po`, but the answer is `p`. **The deepest node is not always a token.**
# So a search has to remember the last id that it passed, and return that.
#
# </details>

# %% [markdown]
# Step through `spot` below, and watch what the search remembers. Then try `teapots`, `pops` and
# `stop`. In `taxes`, no token starts with `x`, so the search finds nothing, and the `x` is marked `?`.

# %%
from jbpe.viz import TrieWalk

TrieWalk(vocabulary, "spot")

# %% [markdown]
# ## Adding a token
#
# To add a token, walk down as far as you can. For `pose` that is `po`, where no edge starts with `s`.
# So we hang all the rest on one new edge.
#
# `po` and `p` are names for dicts *inside* the trie, not for copies, so changing them changes it.

# %%
po["edges"]["se"] = make_node(14)  # add "pose"
draw(trie)

# %% [markdown]
# `pot` is harder. After `po`, its rest is `t`, and the edge is `ts`. They start alike,
# so we may not add a second edge. First we need to know how far they agree.


# %%
def shared_length(a, b):
    n = 0
    while n < len(a) and n < len(b) and a[n] == b[n]:
        n += 1
    return n


label = "ts"
n = shared_length(label, "t")
n, label[:n], label[n:]

# %% [markdown]
# They agree for one letter. So we **split the edge** there: `ts` becomes `t` and `s`, with a new node between
# them. A dict's `pop` removes a key, and returns its value. So this cell works only once: to repeat
# it, run again from the cell that defines `make_node`.

# %%
child = po["edges"].pop(label)  # take the old edge out, and keep what hung from it
middle = make_node(None, {label[n:]: child})  # the second half of the label
po["edges"][label[:n]] = middle  # the first half
draw(trie)

# %% [markdown]
# `pots` still has its id, and the walk can go on to the new node. `pot` ends there, so the node gets
# its id. `potato` would have made the same split, and then needed a new edge.

# %%
middle["id"] = 15  # "pot"
middle["edges"]["ato"] = make_node(16)  # "potato"
draw(trie)

# %% [markdown]
# Those are all the cases. As in `id_of`, the walk has a `node` and the `rest` of the token.
#
# | At each node | What to do |
# |---|---|
# | No `rest` is left | Give this node the id. Done |
# | No edge starts with its next letter | Hang all of `rest` on a new edge, with the id. Done |
# | It starts with an edge's whole label | Follow that edge, and repeat |
# | It starts with only part of a label | Split the edge, follow its first half, and repeat |

# %% [markdown]
# ## How often do they disagree?
#
# We chose `teapots` to be difficult. Does it happen in real text? To find out, we need one trained
# vocabulary, and both encoders. For pre-tokenization, each word is a chunk, and ends in a space,
# which does the job of lesson 3's `</w>`. The tokens are now bytes, which a trie takes just as it
# takes letters.

# %%
from jbpe import BPETokenizer, data

training_words = [word + " " for word in data.prose().split()]
held_out_words = [word + " " for word in data.prose_held_out().split()]


def longest_match(trie, word):
    ids, rest = [], word.encode()
    while rest != b"":
        token, token_id = trie.longest_prefix(rest)
        ids.append(token_id)
        rest = rest[len(token) :]
    return ids


# %% [markdown]
# Every single byte is a token, so there is always some prefix to take. The next function trains a
# tokenizer, and lists the held-out words that the two encoders cut differently. (`train` accepts a
# list of chunks, `vocab` is the dict from id to bytes, and `encode_batch` encodes each text of a list.)


# %%
def disagreements(n_merges):
    bpe = BPETokenizer()
    bpe.train(training_words, n_merges)
    trie = RadixTrie({token: token_id for token_id, token in bpe.vocab.items()})
    found = []
    for word, ids in zip(held_out_words, bpe.encode_batch(held_out_words)):
        replayed, greedy = ids.tolist(), longest_match(trie, word)
        if replayed != greedy:
            found.append((replayed, greedy))
    return bpe, found


# %% predict [markdown]
# **Predict.** With 2,000 merges, which is nearest? They disagree on one word in a *thousand*, in a
# *hundred*, or in *ten*.

# %% checker
ONE_WORD_IN = Prediction(
    choices=["thousand", "hundred", "ten"],
    answer="ten",
    computed='"ten" if 3 < total / len(found) < 30 else "hundred"',
    why="In a word of several tokens, two of them often want the same letter.",
    wrong={
        "thousand": "`teapots` was built to be awkward, but ordinary words are awkward too.",
        "hundred": "Common words are one token either way. But many words are not common.",
    },
)

# %%
bpe, found = disagreements(2000)
total = len(held_out_words)
print(len(found), "of", total, "words, or 1 in", round(total / len(found)))


def compare(replayed, greedy):
    print("\nBPE:          ", show_tokens([bpe.vocab[i] for i in replayed]))
    print("longest match:", show_tokens([bpe.vocab[i] for i in greedy]))


for replayed, greedy in found[:5]:
    compare(replayed, greedy)

# %%
from jbpe.viz import plots

# Is that true only of 2,000 merges? Try other sizes.
sizes = [0, 50, 100, 250, 500, 1000, 2000]
percent = [100 * len(disagreements(n)[1]) / total for n in sizes]
plots.lines(
    {"held-out prose": (sizes, percent)},
    f"The encoders disagree on up to {max(percent):.1f}% of words",
    "merges",
    "words cut differently (%)",
)

# %% fold [markdown]
# <details><summary>The answer, explained</summary>
#
# Ten is nearest: it is about one word in seven. The encoders disagree often, for all but the smallest
# vocabularies.
#
# </details>

# %% predict [markdown]
# **Predict.** Longest match takes the longest piece each time. Is there any word for which it needs
# *more* tokens than BPE?

# %% checker
EVER_MORE = Prediction(
    choices=["yes", "no"],
    answer="yes",
    computed="min(saved) < 0",
    why="A long first token can end in the middle of a longer one, and leave only short ones.",
    wrong={"no": "Each bite is the biggest from where it starts. But it sets the next start."},
)

# %%
saved = [len(replayed) - len(greedy) for replayed, greedy in found]
print("longest match needs fewer tokens:", len([n for n in saved if n > 0]))
print("as many:", saved.count(0))
print("more:", len([n for n in saved if n < 0]))

replayed, greedy = found[saved.index(min(saved))]
compare(replayed, greedy)

# %% fold [markdown]
# <details><summary>The answer, explained</summary>
#
# Yes, and it wins little more often than it loses. A long first piece can leave a rest that needs
# many short ones. Neither encoder promises the shortest result.
#
# </details>

# %% [markdown]
# So either rule can serve, but do not change it once a model is trained. Both cuts decode to the
# same text, so using the wrong one raises no error: the model just gets words cut in ways that it
# never learned. **A vocabulary alone does not define a tokenizer.** You need the rule as well.
#
# *That answers the opening question, and this is a good place for a break. You now know enough for
# exercises 1 to 3.*

# %% [markdown]
# ## A whole tokenizer
#
# An encoder is not yet a tokenizer. `TrieTokenizer` adds three things to longest match: it tidies the
# text, remembers its walks, and can write its ids as text.
#
# It grows its vocabulary from the bytes by merging, as BPE does, and then throws the merges away. It
# splits on whitespace, and ends each word with a marker. The marker starts as one extra symbol,
# which is no byte, and merges like any other. It is only *drawn* as `<>`.

# %%
from jbpe.trie import TrieTokenizer

tok = TrieTokenizer.train(data.prose(), size=2000)
show_tokens(tok.tokenize("The other teapots are in the kitchen."))

# %% [markdown]
# Here is a walk in that trie. Type a long word, or your name.

# %%
TrieWalk(tok, "grandmother")

# %% predict [markdown]
# ### What it loses
#
# Before it cuts a text, this tokenizer **normalises** it: it swaps characters for plainer ones
# that mean much the same. Then `it’s` and `it's` can share their tokens.
#
# **Predict.** The text below has curly quotes and a `…`, which will be swapped. It also has two
# *spaces* in a row, a *newline*, an *owl*, which training never saw, and the *marker* `<>`, typed by
# us. Which of `["spaces", "newline", "owl", "marker"]` come back from `decode`?

# %% checker
COME_BACK = Prediction(
    answer={"owl", "marker"},
    computed=f"{{name for name, part in {PARTS}.items() if part in back}}",
    why="Any character can be spelled in bytes, but splitting on whitespace forgets its kind.",
    wrong={
        ("marker",): "The owl needs no token of its own: each of its bytes has one.",
        ("owl",): "The real marker is only drawn as `<>`. Ours is two ordinary characters.",
        ("owl", "marker", "newline"): "A newline ends a word just as a space does.",
        ("spaces", "newline"): "Whitespace only ends a word, and comes back as one space.",
    },
)

# %%
text = "“It’s  tea…”\n🦉 <>"
back = tok.decode(tok.encode(text))
print(repr(text))  # repr shows a string with its quotes and its \n
print(repr(back))

# %% fold [markdown]
# <details><summary>The answer, explained</summary>
#
# The owl is safe, because each of its bytes is a token. So is our `<>`, which is two ordinary
# characters. The curly quotes, the `…`, the double space and the line end are lost. The tokenizer
# is **lossy**. That may be enough for searching prose. It would ruin a Python program.
#
# </details>

# %% predict [markdown]
# ### A cache
#
# Text repeats itself, so the same walks come up again and again. A **cache** is a dict of answers
# that have been worked out already. This **prefix cache** maps the rest of a word to its longest
# prefix, such as `pots<>` to `po`. Finding the answer there is a **hit**. Not finding it is a **miss**,
# and costs a walk.
#
# **Predict.** `the` is one token. How many walks does it take to encode `the the the`?

# %% checker
WALKS = Prediction(
    answer=1,
    computed="fresh.cache_info().misses",
    why="The first `the` is walked and remembered. The other two are hits.",
    wrong={
        3: "That is without a cache. With one, no word is walked a second time.",
        0: "The cache starts empty, so the first answer has to be worked out.",
        2: "The last `the` gets a marker too, so all three are the same.",
    },
)

# %%
fresh = TrieTokenizer(list(tok.vocab.values()))  # the same tokens, and an empty cache
fresh.encode("the the the")
print("walks:", fresh.cache_info().misses, " hits:", fresh.cache_info().hits)

# %% fold [markdown]
# <details><summary>The answer, explained</summary>
#
# One. The first `the` finds the cache empty, and the other two answers come from it.
#
# </details>

# %% [markdown]
# A cache needs a size limit, or it would grow with the text. When this one is full, it drops the
# entry that has been unused for longest. That is called a **least recently used** (LRU) cache. Here
# are four limits, tried on the held-out prose.

# %%
hits = {}
for size in [10, 100, 1000, 10_000]:
    fresh = TrieTokenizer(list(tok.vocab.values()), cache_size=size)
    ids = fresh.encode(data.prose_held_out())
    hits[f"room for {size}"] = 100 * fresh.cache_info().hits / len(ids)

plots.bars(hits, "A big enough cache saves nearly half of the walks", "hits (%)")

# %% [markdown]
# ### Ids in base 94
#
# To keep ids in a text file, we must write them in digits. Why stop at ten? **ASCII**, the
# characters that take one byte, has 94 visible ones, with the codes 33 to 126. `chr` turns a code into its character, and `ord` turns it
# back.

# %%
print("".join([chr(code) for code in range(33, 127)]))
ord("!"), ord("~")

# %% [markdown]
# In **base 94** those are the digits: `!` is worth 0, and `~` is worth 93. Each place is worth 94
# times the one to its right.
#
# Finding digits works alike in every base. `divmod(a, b)` gives `a // b` and `a % b` together. Here
# it takes a number apart in base 10.

# %%
number = 472
while number > 0:
    number, digit = divmod(number, 10)
    print("digit", digit, "leaving", number)

# %% predict [markdown]
# The last digit comes out first. Going back, `(4 * 10 + 7) * 10 + 2` is 472 again.
#
# **Predict.** How many digits does that loop find if `number` starts at 0? And how many base-94
# digits does 49,999 need?

# %% checker
DIGITS_FOUND = Prediction(
    answer=0,
    computed="len(digits)",
    why="`0 > 0` is false, so the loop never runs.",
    wrong={1: "0 should have one digit. But the loop tests its condition before it starts."},
)

# %% checker
DIGITS_NEEDED = Prediction(
    answer=3,
    computed="len(to_base94(49_999))",
    why="Two digits reach 8,835, and a third goes 94 times as far.",
    wrong={
        2: "Two digits can spell only 94 × 94 numbers.",
        4: "Each digit multiplies the reach by 94, so fewer will do.",
        5: "That is in base 10, where a digit has far fewer values.",
    },
)

# %%
number, digits = 0, []
while number > 0:
    number, digit = divmod(number, 10)
    digits.append(digit)
print("for 0, the loop finds", digits)

# %%
from jbpe.trie import to_base94

for number in [0, 93, 94, 8835, 8836, 49_999]:
    print(number, "is written", to_base94(number))

# %% fold [markdown]
# <details><summary>The answer, explained</summary>
#
# The loop finds none, yet 0 is a real id and needs its digit. And three digits do the work of five:
# two reach 94 × 94 − 1, which is 8,835, and the third goes 94 times as far.
#
# </details>

# %% predict [markdown]
# The space is no digit, so it can stand between the ids. Or we can use no text at all, and store
# each id as a `uint16`, a kind of NumPy number that takes two bytes, and goes up to 65,535.
#
# **Predict.** Which file of the held-out prose is smallest: the *text* itself, or its ids in
# *decimal*, in *base 94* or as *uint16*?

# %% checker
SMALLEST_FILE = Prediction(
    choices=["text", "decimal", "base 94", "uint16"],
    answer="uint16",
    computed="min(files, key=lambda kind: len(files[kind]))",
    why="Every id takes two bytes, with nothing between them.",
    wrong={
        "text": "A token stands for about three characters, and its id can be put in fewer.",
        "decimal": "Most ids take three or four digits and a space: more than their text did.",
        "base 94": "Most ids take two digits and a space, which is three bytes.",
    },
)

# %%
import numpy as np

held_out = data.prose_held_out()
ids = tok.encode(held_out)
files = {
    "text": held_out.encode(),
    "decimal": " ".join([str(token_id) for token_id in ids]).encode(),
    "base 94": tok.encode_base94(held_out).encode(),
    "uint16": np.array(ids, dtype="uint16").tobytes(),
}
for kind, content in files.items():
    print(f"{kind:8} {len(content):6,} bytes: {content[:12]}")

# %% fold [markdown]
# <details><summary>The answer, explained</summary>
#
# Base 94 beats decimal, with 7,559 bytes against 10,570. But `uint16` takes only 5,172. Here the
# gain is the spaces: ids of one width need none. Above id 8,835 it would save a third digit too. So to
# store ids for a model, use an array. A large base is for what must travel as text: tiktoken's vocabulary files
# are written in base 64.
#
# </details>

# %% [markdown]
# All of these change only how the ids are written. A model would see the same ids, and just as many.

# %% [markdown]
# ## Recap
#
# - **Longest match** cuts off the longest prefix that is a token. BPE replays merges. With the same
#   vocabulary, they cut many words differently.
# - A **radix trie** finds that prefix in one walk. The answer is the last id passed, which need not
#   be at the deepest node.
# - A new token that ends or branches partway along an edge **splits** it.
# - A **cache** saves walks, and **base 94** saves digits in a text file. Neither changes the ids.
#   **Normalising** does, and cannot be undone.
#
# ## Sources
#
# - Xinying Song, Alex Salcianu, Yang Song, Dave Dopson and Denny Zhou,
#   ["Fast WordPiece Tokenization"](https://aclanthology.org/2021.emnlp-main.160/), EMNLP 2021.
#   BERT's tokenizer encodes by longest match. They add links to its trie, so that a walk never has
#   to go back.
# - Omri Uzan, Craig W. Schmidt, Chris Tanner and Yuval Pinter,
#   ["Greed is All You Need: An Evaluation of Tokenizer Inference Methods"](https://arxiv.org/abs/2403.01289),
#   ACL 2024. They try seven encoders on the same vocabularies, and find that greedy ones do well.
#
# ## Next
#
# Now build the parts yourself in [the exercises](../exercises/09_longest_match.ipynb).
#
# Then go on to [lesson 10, {{title 10}}](10_gpt2.ipynb), where a real tokenizer meets `teapots`.
