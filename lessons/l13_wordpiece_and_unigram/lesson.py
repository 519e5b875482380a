# %% checker
from jbpe.course import Prediction

TITLE = "WordPiece and Unigram"
PART = "Going further"
QUESTION = "How else can a word be cut?"
HOURS = "2"

# %% [markdown]
# # 13. {{title 13}}
#
# Say that a tokenizer knows the pieces `tea`, `teas`, `spoon` and all the letters. How should it cut
# `teaspoon`?
#
# BPE's answer is to replay its merges. There are two other well-known answers. **WordPiece**, which
# the language model BERT uses, takes the longest piece that it can. **Unigram**, which the model T5
# uses, scores every possible cut and takes the best.
#
# After this lesson you can:
#
# - cut a word as WordPiece does, and say when it gives up;
# - find the best of millions of cuts without listing them;
# - train a Unigram vocabulary, by throwing pieces away;
# - say why a model may be trained on cuts that are drawn by chance;
# - read BERT's and T5's files, and get their ids.
#
# You need lessons 1 to 4 and 10. Only the last part, "The real ones", downloads anything.

# %%
from jbpe import data
from jbpe.course import predictions
from jbpe.subwords import unigram, wordpiece
from jbpe.viz import show_tokens

guess = predictions("13_wordpiece_and_unigram")  # for your answers to each Predict

# %% [markdown]
# ## WordPiece: the longest piece first
#
# In this lesson a **piece** is a token of the vocabulary, and a **cut** is a list of pieces that
# spell a word. (Papers call a cut a **segmentation**.) Both methods work on characters, as lesson 3
# did, and not on bytes.
#
# Lesson 3 marked the end of a word with `</w>`. WordPiece marks the pieces that *continue* a word,
# with `##` in front. So `spoon` can only start a word, and `##spoon` can only come later in one. They
# are two pieces, with two ids.

# %%
pieces = ["[UNK]", "t", "s", "tea", "teas", "spoon"]
pieces += ["##a", "##e", "##n", "##o", "##p", "##s", "##t", "##on", "##pot", "##spoon"]
vocab = {piece: i for i, piece in enumerate(pieces)}
vocab["spoon"], vocab["##spoon"]

# %% [markdown]
# There is no list of merges. To cut `teapots`, ask which of its beginnings are pieces.

# %%
word = "teapots"
[word[:end] for end in range(1, len(word) + 1) if word[:end] in vocab]

# %% [markdown]
# Take the longest, `tea`. (Notice that `te` is no piece. A miss is no reason to stop looking.) That
# leaves `pots`. Ask again, now with `##` in front.

# %%
rest = "pots"
["##" + rest[:end] for end in range(1, len(rest) + 1) if "##" + rest[:end] in vocab]

# %% [markdown]
# Take `##pot`, and go on until nothing is left. This rule is called **longest match**. The package's
# `wordpiece.cut` does the whole loop, which you will write in the exercises.

# %%
show_tokens(wordpiece.cut("teapots", vocab))

# %% predict [markdown]
# **Predict.** How does it cut `teaspoon`? Give the pieces in the form `["ab", "##c"]`.

# %% checker
TEASPOON_PIECES = Prediction(
    answer=["teas", "##p", "##o", "##on"],
    computed='wordpiece.cut("teaspoon", vocab)',
    why="`teas` is the longest piece at the start, and the choice is never taken back.",
    wrong={
        ("tea", "##spoon"): "That is the better cut. But a longer piece fits at the start.",
        ("teas", "##p", "##o", "##o", "##n"): "Near the end, a longer piece fits.",
        ("teas", "p", "o", "on"): "The cuts are right. Each piece but the first has `##`.",
    },
)

# %%
show_tokens(wordpiece.cut("teaspoon", vocab))

# %% fold [markdown]
# <details><summary>The answer, explained</summary>
#
# Four pieces, although `tea` and `##spoon` would do it in two. `teas` is longer than `tea`, and so it
# takes the `s` that `##spoon` needed. A rule like this is called **greedy**: it takes what looks best
# now, and never goes back.
#
# </details>

# %% predict [markdown]
# The vocabulary has `[UNK]`, the unknown token, for what is out-of-vocabulary. It has no `c` and no
# `u`.
#
# **Predict.** How much of `teacup` is lost to `[UNK]`: just those letters, the rest of the word from
# `c` on, or the whole word? A designer could choose any of the three, so this one is a guess.

# %% checker
TEACUP_LOSES = Prediction(
    choices=["those letters", "the rest", "the whole word"],
    answer="the whole word",
    computed='{1: "the whole word", 2: "the rest"}[len(wordpiece.cut("teacup", vocab))]',
    why="When no piece fits, the whole word becomes one `[UNK]`.",
    wrong={
        "those letters": "That would keep `tea` and `##p`. WordPiece is more wasteful.",
        "the rest": "That would be `tea` and `[UNK]`. But WordPiece gives up the `tea` too.",
    },
)

# %%
show_tokens(wordpiece.cut("teacup", vocab))

# %% fold [markdown]
# <details><summary>The answer, explained</summary>
#
# If at any point no piece fits, the **whole word** becomes one `[UNK]`, and the `tea` that was
# already found is thrown away. Lesson 4's BPE on bytes never has to give up.
#
# </details>

# %% [markdown]
# ### Where do the pieces come from?
#
# The program that made BERT's vocabulary was never published. WordPiece is *usually said* to train as
# BPE does, by merging pairs, but to choose the pair with the highest **score**:
#
# $$\text{score} = \frac{\text{count of the pair}}{\text{count of its left symbol} \times \text{count of its right symbol}}$$
#
# The idea is to join symbols that belong together, and not those that meet often just because both
# are common. Here is a corpus of three words, as symbols, with how often each word occurs.

# %%
corpus = {("a", "##n"): 6, ("a", "##t"): 4, ("o", "##x"): 1}

alone = {}
for symbols, count in corpus.items():
    for symbol in symbols:
        alone[symbol] = alone.get(symbol, 0) + count
alone

# %% predict [markdown]
# **Predict.** Each word is one pair. Which has the highest score: `an`, `at` or `ox`?

# %% checker
TOP_SCORE = Prediction(
    choices=["an", "at", "ox"],
    answer="ox",
    computed='"".join(max(scores, key=scores.get)).replace("#", "")',
    why="`o` and `##x` are never seen apart, and 1 / (1 × 1) is as high as a score can be.",
    wrong={
        "an": "It is the most common, so BPE takes it. But its score is 6 / (10 × 6).",
        "at": "Its score is 4 / (10 × 4), the same as that of `an`.",
    },
)

# %%
scores = {}
for (left, right), count in corpus.items():
    scores[left, right] = count / (alone[left] * alone[right])
scores

# %% fold [markdown]
# <details><summary>The answer, explained</summary>
#
# `ox`, the rarest. Its letters are never seen apart, and are seen only once. With a count of 20 it would
# score 20 / (20 × 20), and lose: the score favours rare symbols. BPE would merge `an` first, which
# saves six tokens where `ox` saves one.
#
# </details>

# %% [markdown]
# Treat the score as a guess at what Google did. The Hugging Face course, which teaches it, says so
# itself. And the WordPiece trainer in Hugging Face's own library does not use it: it merges by count,
# as BPE does. What is certain about WordPiece is how it cuts.

# %% [markdown]
# ## Unigram: the cheapest cut
#
# Longest match chose its first piece without a look at the rest of the word. To do better, we need a
# way to say how good a *whole* cut is.
#
# Suppose that we have a text that is already cut, and have counted its pieces. A piece's
# **probability** is its share of the total: the chance of getting it if you pick one token at
# random. (There is no `##` here. Any piece can stand anywhere.)

# %%
counts = {"s": 32, "o": 16, "t": 8, "e": 8, "a": 8, "n": 4, "p": 4}
counts.update({"tea": 16, "on": 16, "po": 8, "spoon": 4, "te": 2, "teas": 2})
total = sum(counts.values())

print("total:", total)
print("tea:  ", counts["tea"] / total, "which is 1 in", total // counts["tea"])
print("spoon:", counts["spoon"] / total, "which is 1 in", total // counts["spoon"])

# %% [markdown]
# Now pretend that each token is picked without regard to its neighbours. That is what **unigram**
# means: one token at a time. Then the chance of `tea` and then `spoon` is the product, 1 in 8 × 32.
# The best cut is the one with the highest chance.
#
# Products of small numbers are hard to work with, so we use logarithms. 1/8 is 1/2 × 1/2 × 1/2,
# with three factors, and `-math.log2(1 / 8)` is 3. This number is the **negative log-probability**,
# and its unit is the **bit**. For short, we say that `tea` has a **cost** of 3 bits.

# %%
import math

costs = {piece: -math.log2(count / total) for piece, count in counts.items()}
costs

# %% [markdown]
# A common piece is cheap, and a rare one is expensive. Where probabilities multiply, negative
# log-probabilities add up. So the cost of a cut is a plain sum, and **the likeliest cut is the
# cheapest**.


# %%
def cost_of(cut):
    return sum([costs[piece] for piece in cut])


print(cost_of(["tea", "spoon"]), "bits is 1 in", 2 ** cost_of(["tea", "spoon"]))
print(cost_of(["te", "a", "spoon"]), "bits is 1 in", 2 ** cost_of(["te", "a", "spoon"]))

# %% predict [markdown]
# **Predict.** With the costs above, what is the cheapest cut of `teas`? Give it in the form `["ab", "c"]`.

# %% checker
CUT_OF_TEAS = Prediction(
    answer=["tea", "s"],
    computed='unigram.viterbi("teas", costs)',
    why="`tea` and `s` cost 3 + 2, and `teas` alone costs 6.",
    wrong={
        ("teas",): "That is the fewest pieces, but it costs 6. Two common ones cost less.",
        ("te", "a", "s"): "That costs 6 + 4 + 2.",
    },
)

# %%
for cut in [["teas"], ["tea", "s"], ["te", "a", "s"], ["t", "e", "a", "s"]]:
    print(cost_of(cut), show_tokens(cut))

# %% fold [markdown]
# <details><summary>The answer, explained</summary>
#
# `tea` and `s`, for 5 bits, although `teas` is a piece. Unigram does not look for the fewest pieces.
# Two common ones can cost less than one rare one.
#
# </details>

# %% [markdown]
# ### Every cut
#
# Let us list the cuts of a longer word. A **position** is a place between letters: 0 is before the
# first, and `len(word)` is after the last. So `word[start:end]` is what lies between two positions.
#
# Any cut that reaches position `end` is a cut that reaches some earlier `start`, and one more piece.
# So we can work from left to right.


# %%
def all_cuts(word):
    cuts = {0: [[]]}  # there is one way to reach position 0: with no pieces
    for end in range(1, len(word) + 1):
        cuts[end] = []
        for start in range(end):
            piece = word[start:end]
            if piece in costs:
                for cut in cuts[start]:
                    cuts[end].append(cut + [piece])
    return cuts[len(word)]


every = sorted(all_cuts("teaspoon"), key=cost_of)
print(len(every), "cuts. The cheapest five:")
for cut in every[:5]:
    print(cost_of(cut), show_tokens(cut))

# %% predict [markdown]
# There is the cut that we wanted, at the top. Could we just do this for every word?
#
# **Predict.** `teaspoon` has 19 cuts. How many has `teaspoonteaspoon`?

# %% checker
CUTS_WHEN_DOUBLED = Prediction(
    answer=361,
    computed='len(all_cuts("teaspoon" * 2))',
    why="Any of the 19 cuts of the first half goes with any of the 19 of the second.",
    wrong={
        38: "The two halves are cut independently, so the numbers multiply.",
        19: "The second half need not be cut as the first is.",
    },
)

# %%
for times in [1, 2, 3]:
    print(8 * times, "letters:", len(all_cuts("teaspoon" * times)), "cuts")
print("40 letters would have", len(every) ** 5)

# %% fold [markdown]
# <details><summary>The answer, explained</summary>
#
# 19 × 19 = 361. No piece crosses the middle, since none has `nt` in it, and any cut of the first
# half goes with any cut of the second. So 40 letters have over two million cuts. And in a language
# written without spaces, a "word" is a whole sentence.
#
# </details>

# %% [markdown]
# ### Viterbi: keep only the best
#
# Draw each position as a dot, and each piece as an arrow from its start to its end. That picture is
# called a **lattice**. A cut is a path from the first dot to the last, and if you think of costs as
# distances, we want the shortest path.
#
# `all_cuts` kept four ways to reach position 4, after `teas`. But whatever follows can follow any of
# them, at the same extra cost. So the three more expensive ones can never win, and we may forget them.
#
# That is the **Viterbi algorithm**: for each position, keep only the cheapest way to get there.
# (Reusing the answers to smaller problems like this is called **dynamic programming**.) Say that we
# know the best costs of positions 0 to 3, and want that of 4. Each arrow that arrives makes an
# offer: the best cost at its start, plus its own.

# %%
word = "teaspoon"
best = [0, 4, 6, 3]  # for nothing, t, te and tea

print("teas, from position 0:", best[0] + costs["teas"])
print("s,    from position 3:", best[3] + costs["s"])

# %% predict [markdown]
# The lower offer wins, so `best[4]` is 5. Only `p` arrives at position 5, and it costs 5 more. So far,
# `best` is `[0, 4, 6, 3, 5, 10]`.
#
# **Predict.** What is the best cost at position 6, after `teaspo`? Of the pieces that end in `o`, `o`
# costs 3 and `po` costs 4.

# %% checker
POSITION_SIX = Prediction(
    answer=9,
    computed="min(offers.values())",
    why="`po` comes from position 4, for 5 + 4.",
    wrong={
        13: "That is `o`, from position 5. Another piece ends here too.",
        14: "`po` has two letters, so it starts at position 4, and not at 5.",
        3: "That is what `o` costs. Add the cost of getting to where a piece starts.",
        4: "That is what `po` costs. Add the cost of getting to where it starts.",
    },
)

# %%
best = [0, 4, 6, 3, 5, 10]
offers = {}
for start in range(6):
    if word[start:6] in costs:
        offers[word[start:6]] = best[start] + costs[word[start:6]]
offers

# %% fold [markdown]
# <details><summary>The answer, explained</summary>
#
# 9, by `po` from position 4. That is less than at position 5, because this path jumps over it.
#
# </details>

# %% [markdown]
# The number at the last position is the cost of the cheapest cut. To get its pieces, keep the best cut
# at each position too: `cuts[4]` is `["tea", "s"]`. At 6 the winner is `po`, from 4, so
# `cuts[6] = cuts[4] + ["po"]`.
#
# Watch it happen. Click the widget, and step with → and ←. At the first and last steps, ↑ and ↓
# show each cut on the lattice. Then type other words: `teapots`, `spoons`, `teacup`.

# %%
from jbpe.viz import UnigramLattice

UnigramLattice(costs, "teaspoon")

# %% [markdown]
# Viterbi looks at each arrow once, however many paths there are. Two details complete it.
#
# - If two offers tie, the longer piece wins. Had `o` offered 9 too, `po` would still have won.
# - A character that is no piece still gets an arrow, at a high cost, for which we take 99. The rest
#   of the word is cut as usual. The character stays in the cut, as `c` and `u` do below, and
#   becomes the unknown token when the ids are looked up.
#
# The package's `unigram.viterbi` has no trouble with the 40 letters.

# %%
print(show_tokens(unigram.viterbi("teaspoon" * 5, costs)))
print(show_tokens(unigram.viterbi("teacup", costs)))

# %% [markdown]
# ### Training: start big, and throw away
#
# We got the costs from a text that was already cut. But to cut a text, we need costs. The solution
# is to start with rough costs, and improve them by repeating two steps.
#
# **Step 1: re-estimate.** Cut the corpus with the costs that you have. Take ours as the rough
# costs, and this as the corpus, with how often each word occurs.

# %%
words = {"tea": 10, "teas": 2, "spoon": 5, "teaspoon": 3, "pot": 4, "pots": 2, "soon": 1}

for word, count in words.items():
    print(count, "times", show_tokens(unigram.viterbi(word, costs)))

# %% [markdown]
# Count how often each piece is used. `tea` is used 10 + 2 + 3 times.

# %%
uses = unigram.count_pieces(words, costs)
uses

# %% [markdown]
# These counts give new costs, just as before. `te` and `teas` were never used, so they are gone. Four
# letters were never used alone either. But without them some new word could not be spelled, so an
# unused character stays, and counts as used once. That makes the total 42 + 4 = 46, so `tea` costs
# `-log2(15 / 46)`.

# %%
new_costs = unigram.reestimate(words, costs)

for piece in sorted(new_costs, key=new_costs.get):
    print(piece, "cost", costs[piece], "and now costs", round(new_costs[piece], 1))

# %% [markdown]
# The new costs suit this corpus better. Here is what all of it costs, before and after.


# %%
def corpus_cost(costs):
    bits = 0
    for word, count in words.items():
        bits += count * sum([costs[piece] for piece in unigram.viterbi(word, costs)])
    return round(bits, 1)


corpus_cost(costs), corpus_cost(new_costs)

# %% [markdown]
# **Step 2: prune**, which means to drop the pieces that would be missed the least. Without `spoon`, we
# would have to spell it from all the other pieces, as cheaply as we can. Call that its **detour**.

# %%
without = dict(new_costs)  # a copy
del without["spoon"]  # takes it out of the dict

detour = unigram.viterbi("spoon", without)
extra = sum([without[piece] for piece in detour]) - new_costs["spoon"]
print(
    show_tokens(detour), "costs", round(extra, 1), "bits more, for each of", uses["spoon"], "uses"
)

# %% [markdown]
# A piece's **loss** is that extra cost, times its uses. Each piece is judged with all the others still
# in place. Single characters are not judged, since they always stay.

# %%
for piece, loss in unigram.losses(uses, new_costs).items():
    print(piece, round(loss, 1))

list(unigram.prune(uses, new_costs, 1))  # drop one piece

# %% [markdown]
# `on` had the least loss, and it is gone. A whole training run starts with every character, and
# every stretch of letters that occurs at least twice in the text, each with a cost from its count.
# It then re-estimates and prunes until few enough are left. Ours drops a fifth of the pieces each
# time. So BPE starts small and adds, while Unigram starts large and removes.
#
# (Full-size trainers re-estimate more gently. They share a word's count among *all* its cuts, by their
# chances, where we give it all to the cheapest. That is called expectation-maximisation, or EM.)
#
# ### SentencePiece and `▁`
#
# Unigram has no `##`, so how does it know where a word starts? It is usually run by a program called
# **SentencePiece**, which writes a space as the character `▁`, and puts one before the text too.
# That is not the underscore `_`. As with GPT-2's `Ġ`, a space belongs to the word after it.

# %%
marked = unigram.split("Tea, or tea ?")
print(marked)
print("".join(marked).replace("▁", " ").strip())

# %% [markdown]
# To decode, join the pieces and turn the marks back into spaces. Not all comes back: here, as in
# T5, a whole run of spaces and line ends becomes one `▁`. BERT's pre-tokenization forgets that too,
# and also whether there was a space before a punctuation mark.

# %%
wordpiece.split("tea?"), wordpiece.split("tea ?")

# %% [markdown]
# SentencePiece is a program and not a method: it can train BPE too. So a `▁` in a vocabulary does not
# tell you that it is Unigram's.
#
# ## Three methods, one text
#
# Let us train all three on the course's prose, with about 400 pieces each. To be fair, all get the same
# words: in lower case, and with the punctuation split off. BPE is lesson 3's, and WordPiece trains by
# its score. This takes a few seconds.

# %%
from jbpe import words as bpe

train_text = " ".join(wordpiece.split(data.prose().lower()))
held_out = wordpiece.split(data.prose_held_out().lower())

merges = bpe.train(train_text, 400 - len(set(train_text)))  # the characters are pieces too
by_score = wordpiece.train(train_text, 400)
trained_costs = unigram.train(train_text, 400)

# %% predict [markdown]
# **Predict.** Which of the three needs the *most* tokens for the held-out text?

# %% checker
MOST_TOKENS = Prediction(
    choices=["BPE", "WordPiece", "Unigram"],
    answer="WordPiece",
    computed="max(per_word, key=per_word.get)",
    why="The score spends a small vocabulary on rare words.",
    wrong={
        "BPE": "Each of its merges is the one that saves the most tokens at that moment.",
        "Unigram": "It needs a few more than BPE, but far fewer than WordPiece's score does.",
    },
)

# %%
tokens = {"BPE": bpe.encode(" ".join(held_out), merges), "WordPiece": [], "Unigram": []}
for word in held_out:
    tokens["WordPiece"] += wordpiece.cut(word, by_score)
    tokens["Unigram"] += unigram.viterbi("▁" + word, trained_costs)

per_word = {name: round(len(tokens[name]) / len(held_out), 2) for name in tokens}
print("tokens per word:", per_word)

for name in tokens:
    print(f"{name:9}", show_tokens(tokens[name][:14]))

# %% fold [markdown]
# <details><summary>The answer, explained</summary>
#
# WordPiece, by far. The score prefers rare symbols, as it preferred `ox`. Its first merges make
# `£3`, `£34` and `£31`, and it never makes `the`. To see for yourself, run `print(list(by_score))`.
#
# </details>

# %%
# A fourth entry for the plot: longest match, with pieces that were merged by count.
by_count = wordpiece.train(train_text, 400, by="count")
ids = wordpiece.encode(" ".join(held_out), by_count)
per_word["WordPiece, by count"] = round(len(ids) / len(held_out), 2)

# %%
from jbpe.viz import plots

worst = max(per_word, key=per_word.get)
title = f"With 400 pieces, {worst} needs the most tokens"
plots.bars(per_word, title, "tokens per held-out word")

# %% fold [markdown]
# <details><summary>What the plot shows</summary>
#
# The cause is the score, and not longest match. Trained by count, WordPiece is as good as BPE, and
# Unigram is nearly as good. Do not judge BERT by our run: we do not know how its vocabulary was
# trained, and it does have a piece for `the`.
#
# </details>

# %% [markdown]
# This is one small text and one small vocabulary. And fewer tokens need not make a better model:
# lesson 15 measures that. Here you can see *where* the three cut. Type your own words, in lower case.

# %%
from jbpe.viz import TokenView


def with_bpe(text):
    return bpe.encode(" ".join(wordpiece.split(text)), merges)


def with_wordpiece(text):
    return [piece for word in wordpiece.split(text) for piece in wordpiece.cut(word, by_count)]


def with_unigram(text):
    marked = ["▁" + word for word in wordpiece.split(text)]
    return [piece for word in marked for piece in unigram.viterbi(word, trained_costs)]


names = ["BPE", "WordPiece, by count", "Unigram"]
TokenView(
    "she started walking to the lighthouse.", with_bpe, with_wordpiece, with_unigram, names=names
)

# %% [markdown]
# ## Cutting by chance
#
# A model that always sees `teaspoon` as `tea spoon` may fail when a typing mistake gives it other
# pieces. So one can train the model on *different* cuts of the same word. This is called **subword
# regularisation**. It is for training only: in use, the model gets the best cut.
#
# Unigram gives every cut a chance, `2 ** -cost`. So we can **sample**: pick at random among the
# cuts of *this word*, the likelier ones more often. `tea spoon` costs 4 bits less than the next
# cut, so it is drawn 16 times as often. We multiply the costs by a number `alpha`, to narrow that
# gap. At 1 it stays as it is, and at 0 all 19 cuts are equally likely: each comes about 53 times in
# 1000.
#
# (`rng.choices` makes `k` draws from a list, in proportion to the `weights`. The 4 in `Random(4)`
# makes the draws the same in every run.)

# %%
import random

rng = random.Random(4)
for alpha in [1, 0.3, 0]:
    weights = [2 ** (-alpha * cost_of(cut)) for cut in every]
    drawn = rng.choices(every, weights, k=1000)
    print(
        "alpha",
        alpha,
        "gives the cheapest cut",
        drawn.count(every[0]),
        "times in 1000. Some draws:",
    )
    print("   ", ", ".join([" ".join(cut) for cut in drawn[:4]]))

# %% [markdown]
# BPE has no chances to draw from, but it can skip merges at random. **BPE-dropout** is lesson 10's
# merging by rank, except that at each step every pair is skipped with some probability `p`. When
# all the pairs that could merge are skipped, it stops. (`rng.random()` is a number from 0 up to 1.)

# %%
ranks = {pair: rank for rank, pair in enumerate(merges)}


def with_dropout(word, p):
    tokens = list(word) + ["</w>"]
    while True:
        seen = []  # the rank and the place of each pair that is not skipped
        for i, pair in enumerate(zip(tokens, tokens[1:])):
            if pair in ranks and rng.random() >= p:
                seen.append((ranks[pair], i))
        if len(seen) == 0:
            return tokens
        rank, i = min(seen)
        tokens = tokens[:i] + [tokens[i] + tokens[i + 1]] + tokens[i + 2 :]


for p in [0, 0.5, 0.5, 0.5, 0.5, 1]:
    print("p =", p, "gives", show_tokens(with_dropout("started", p)))

# %% [markdown]
# At 0 it is plain BPE, and at 1 it is characters. The papers behind both ideas report better
# translation from models that were trained in these ways.
#
# ## The real ones
#
# The next cell downloads BERT's and T5's tokenizers from huggingface.co, about two megabytes, once.

# %% tags=["nbval-ignore-output"]
from jbpe.pretrained import pretrained_folder

bert_folder = pretrained_folder("google-bert/bert-base-uncased")
t5_folder = pretrained_folder("google-t5/t5-small")

# %% [markdown]
# ### BERT
#
# `wordpiece.read` gives the dict from piece to id. It is like our `vocab`, only larger.

# %%
bert = wordpiece.read(bert_folder)
print(len(bert), "pieces, of which", len([p for p in bert if p.startswith("##")]), "start with ##")
print(show_tokens(wordpiece.cut("teaspoon", bert)))
print("Pieces that unaffable starts with:", [p for p in bert if "unaffable".startswith(p)])

# %% predict [markdown]
# **Predict.** A comment in BERT's own code gives an example: `unaffable` becomes `un ##aff ##able`.
# With this vocabulary, what is its first piece?

# %% checker
FIRST_PIECE = Prediction(
    answer="una",
    computed='wordpiece.cut("unaffable", bert)[0]',
    why="`una` is the longest piece that the word starts with.",
    wrong={
        "un": "That is where a person would cut. Longest match knows nothing of meaning.",
        "u": "That is the shortest piece that fits.",
    },
)

# %%
print(show_tokens(wordpiece.cut("unaffable", bert)))
print({piece: piece in bert for piece in ["un", "##aff", "##able"]})

# %% fold [markdown]
# <details><summary>The answer, explained</summary>
#
# `una`, since it is longer than `un`, just as `teas` was longer than `tea`. The comment's example
# only shows the form: `##aff` is not even in this vocabulary.
#
# </details>

# %% [markdown]
# Before it cuts, a real tokenizer **normalises** the text: it tidies it into a standard form. This
# BERT puts it in lower case, takes off accents, and puts spaces around Chinese characters. That
# step is lesson 14's subject, so here we use text that is normalised already.
#
# Then come the steps that you know: split into words and punctuation marks, cut each, and look up the
# ids. One more rule: a word of over 100 characters is `[UNK]` at once.

# %%
text = "the owl's teapots, tea🦉pot"
ids = wordpiece.encode(text, bert)

piece_of = {i: piece for piece, i in bert.items()}
print(ids)
show_tokens([piece_of[i] for i in ids])

# %% [markdown]
# ### T5
#
# `unigram.read` gives two dicts: the costs, and the ids. T5's costs were made with `math.log` in
# place of `math.log2`. That multiplies them all by the same number, so the same path is the
# shortest.

# %%
t5_costs, t5 = unigram.read(t5_folder)
print(len(t5), "pieces, of which", len([p for p in t5 if len(p) == 1]), "are single characters")
{piece: round(t5_costs[piece], 1) for piece in ["▁", "s", "▁the", "▁tea", "pot", "▁teaspoon"]}

# %% [markdown]
# Here is a real lattice. The widget adds the `▁` for you. Try `unhappiness`, your name, and a long
# number.

# %%
UnigramLattice(t5_costs, "teapots")

# %% [markdown]
# T5 keeps capitals and splits only at whitespace. It loses less than BERT to a character that it does
# not know: only that character becomes `<unk>`, and several side by side share one. But it knows few
# characters. Look at what happens to the braces of this code. (`▁` is a piece by itself too, and can
# be a token alone.)

# %%
piece_of = {i: piece for piece, i in t5.items()}
for text in ["The owl's teapots, tea🦉🦉pot", "x = {1, 2}"]:
    ids = unigram.encode(text, t5_costs, t5)
    print(ids)
    print(show_tokens([piece_of[i] for i in ids]))

# %% [markdown]
# These are the ids that Hugging Face's `tokenizers` library gives, before it adds each model's
# special tokens: `[CLS]` and `[SEP]` around BERT's text, and `</s>` after T5's.
#
# ## Recap
#
# | | BPE | WordPiece | Unigram |
# |---|---|---|---|
# | Stores | Merges, in order | Pieces | Pieces and their costs |
# | Cuts by | Replaying the merges | Longest match | The cheapest path |
# | Trains by | Merging the most common pair | Merging, by a score or by count | Re-estimating and pruning |
# | Marks | `</w>` or `Ġ` | `##` on a later piece | `▁` for a space |
# | An unknown character | Cannot occur, on bytes | Loses its whole word | Loses only itself |
# | Used by | GPT-2 | BERT | T5 |
#
# - A piece's **cost** is its **negative log-probability**. Costs add up along a cut.
# - **Viterbi** finds the cheapest path through the **lattice** by keeping one way to each position.
# - A piece's **loss** is its uses times the extra cost of its detour. Pruning drops the least.
# - **Sampling** and **BPE-dropout** show a model other cuts of a word while it is trained.
#
# ## Sources
#
# - Google Research, [BERT](https://github.com/google-research/bert), 2018. `tokenization.py` has the
#   split, longest match and `unaffable`. The README says that the trainer is not included.
# - Hugging Face, [the course's "WordPiece tokenization"](https://huggingface.co/learn/nlp-course/chapter6/6),
#   for the score, and the [`tokenizers`](https://github.com/huggingface/tokenizers) library, for its
#   WordPiece trainer and for Unigram's ties and unknown characters.
# - Taku Kudo, ["Subword Regularization: Improving Neural Network Translation Models with Multiple
#   Subword Candidates"](https://arxiv.org/abs/1804.10959), ACL, 2018. It brought in Unigram and sampling.
# - Google, [SentencePiece](https://github.com/google/sentencepiece). The README explains `▁`, and
#   `unigram_model_trainer.cc` is the full form of our trainer.
# - Ivan Provilkov, Dmitrii Emelianenko and Elena Voita, ["BPE-Dropout: Simple and Effective Subword
#   Regularization"](https://aclanthology.org/2020.acl-main.170), ACL, 2020.
#
# ## Next
#
# Now write both encoders, and get BERT's and T5's ids from your own code, in
# [the exercises](../exercises/13_wordpiece_and_unigram.ipynb).
#
# Then go on to [lesson 14, {{title 14}}](14_todays_tokenizers.ipynb), which follows a text through all the
# steps that come before and after the cut.
