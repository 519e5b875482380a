# %% [markdown]
# # Exercises 10: {{title 10}}
#
# These go with [lesson 10](../notebooks/10_gpt2.ipynb). By the end your own encoder will give the
# same ids as tiktoken.
#
# Run the set-up cell first. It downloads GPT-2's files if the lesson has not done so already. In
# each exercise, write your answer in place of `raise NotImplementedError`, run that cell, and then
# run the check below it. If you are stuck, run `hint("read_merges")`, with the exercise's name, in
# a new cell.

# %% setup
import json

from jbpe.course import exercises
from jbpe.plain import merge
from jbpe.pretrained import pretrained_folder
from jbpe.split import split
from jbpe.stand_ins import to_stand_ins

check, hint = exercises("10_gpt2")

folder = pretrained_folder("openai-community/gpt2")
gpt2_merges_text = (folder / "merges.txt").read_text(encoding="utf-8")
gpt2_vocab = json.loads((folder / "vocab.json").read_text(encoding="utf-8"))

# %% checker
import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache, partial
from itertools import pairwise
from random import Random
from types import MappingProxyType
from typing import Any

from jbpe import data, plain
from jbpe.course.exercise import Exercise, Inputs, Mistake, call
from jbpe.course.lessons import rules
from jbpe.course.lessons.demands import a_list, demanding, handing_in, tuple_pairs
from jbpe.course.lessons.long import LENGTH, MANY, RUN
from jbpe.formats.hub import pretrained_folder
from jbpe.plain import merge
from jbpe.split import PATTERNS, split
from jbpe.stand_ins import STAND_IN, from_stand_ins, to_stand_ins
from jbpe.text_files import read_text

Pair = tuple[str, str]
Ranks = Mapping[Pair, int]
ALL, FEW = "all of GPT-2", "the first 1,000 merges"
MERGES_IN = {ALL: 50_000, FEW: 1_000}
"""An input names its tables, as they are too large to spell out."""


@cache
def tables(name: str) -> tuple[Ranks, Mapping[str, int]]:
    """The ranks and the vocabulary. They are read-only, so that all calls can share them."""
    folder = pretrained_folder("openai-community/gpt2")
    merges = read_merges(read_text(folder / "merges.txt"))[: MERGES_IN[name]]
    ranks = {pair: rank for rank, pair in enumerate(merges)}
    ids = json.loads(read_text(folder / "vocab.json"))
    vocab = {token: i for token, i in ids.items() if i < len(STAND_IN) + len(ranks)}
    return MappingProxyType(ranks), MappingProxyType(vocab)


@cache
def tiktoken_encoding(name: str) -> Any:
    import tiktoken

    ids = {from_stand_ins(token): i for token, i in tables(name)[1].items()}
    return tiktoken.Encoding(name, pat_str=PATTERNS["gpt2"], mergeable_ranks=ids, special_tokens={})


def tiktoken_ids(text: str, name: str = ALL) -> list[int]:
    """The ids that tiktoken gives `text`, in which nothing is special."""
    return tiktoken_encoding(name).encode_ordinary(text)


prepare = partial(tables, ALL)

# %% statement [markdown]
# ## `read_merges`
#
# Given the text of a `merges.txt`, return its merges in order, as a list of pairs. Leave the tokens
# in stand-ins.
#
# Each line holds two tokens, with a space between them. If the first line starts with `#version`,
# it is a header. All the remaining lines are merges, whatever they start with. Files get saved in many
# ways, so there may be no header, lines may end in `"\n"` or `"\r\n"`, and the last line may have no line end.
#
# | `text` | Result |
# |---|---|
# | `"#version: 0.2\nĠ t\nh e\n"` | `[("Ġ", "t"), ("h", "e")]` |
# | `"h e\r\n# #"` | `[("h", "e"), ("#", "#")]` |


# %% reference
def read_merges(text):
    """The pairs that the text of a merges.txt lists."""
    ### BEGIN SOLUTION
    lines = text.splitlines()
    if text.startswith("#version"):
        lines = lines[1:]
    merges = []
    for line in lines:
        left, right = line.split()
        merges.append((left, right))
    return merges
    ### END SOLUTION


# %% checker
HEADER = "#version: 0.2"


def merge_files(rng: Random) -> Iterator[Inputs]:
    tokens = ["Ġ", "Ġt", "h", "e", "he", "in", "Ċ", "#", "##", "$", "Ã", "©"]
    for length in range(2, 18):
        lines = [" ".join(rng.choices(tokens, k=2)) for _ in range(length)]
        end = rng.choice(["\n", "\n", "\r\n"])
        if length % 3 > 0:
            lines.insert(0, HEADER)
        last_end = end if length % 4 > 0 else ""
        yield (end.join(lines) + last_end,)


READ_MERGES = Exercise(
    points=2,
    reference=read_merges,
    run=demanding(tuple_pairs),
    examples=[
        ("h e",),
        ("h e\n",),
        ("# #\n",),
        ("con #version\n",),
        ("h e\r\ni n\r\n",),
        (f"{HEADER}\n",),
        (f"{HEADER}\nĠ t\n# #\n",),
        ("#version: 0.2 - saved again\nh e\n",),
        (f"{HEADER}\nh e\n#version s\n",),
        (HEADER,),
        (f"{HEADER}\r\nh e",),
        ("#v ersion\nH e\nH e",),
        ("#version: 0.2\nĠ t\nh e\n",),
        ("h e\r\n# #",),
    ],
    cases=merge_files,
    long=[("\n".join([HEADER, *(f"{i} a" for i in range(LENGTH))]),)],
    why="Only the first line can be a header. Everywhere else `#` is a character like any other, "
    "and the stand-ins see to it that the one space in a line is the one between its tokens.",
    hints=[
        "Which line can be a header? Can a merge start with `#`?",
        "`text.splitlines()` copes with both kinds of line end, and with a missing last one.",
        'If `text.startswith("#version")`, keep `lines[1:]`. Then unpack each `line.split()` into '
        "`left, right`, and append the tuple.",
    ],
    rules=[
        rules.exactly(
            "Each line but a header is one merge.", lambda out, text: (out, read_merges(text))
        )
    ],
    mistakes=[
        Mistake(
            "# lines dropped",
            "`# #` is one of GPT-2's merges, not a comment. Skip only a first line that starts "
            "with `#version`.",
            edit=[
                ("in lines", 'in [line for line in lines if not line.startswith("#")]'),
                ("#version", "#"),
            ],
        ),
        Mistake(
            "header looked for on every line",
            "Only the first line can be a header. Test that one before the loop, and keep all the "
            "others.",
            edit=("in lines", 'in [line for line in lines if "#version" not in line]'),
        ),
        Mistake(
            "lines, not pairs",
            "Cut each line in two with `line.split()`, and keep the pair.",
            edit=("append((left, right))", "append(line)"),
        ),
        Mistake(
            "header read as a merge",
            "`#version: 0.2` has two parts, but it is no merge, and it is in your result.",
            edit=("lines[1:]", "lines"),
        ),
        Mistake(
            "first merge dropped",
            "Some files have no header, and then the first line is a merge.",
            edit=('text.startswith("#version")', "True", '"version" in lines[0]'),
        ),
        Mistake(
            "last merge dropped",
            "The last line may have no line end. `splitlines()` copes either way.",
            edit=("splitlines()", r'split("\n")[:-1]'),
        ),
        Mistake(
            "carriage return kept",
            "Windows ends a line with `\\r\\n`. `splitlines()` removes both characters.",
            edit={"splitlines()": r'strip().split("\n")', "line.split()": 'line.split(" ")'},
        ),
        Mistake(
            "empty last line read",
            'After the final line end, `split("\\n")` finds one more, empty, line. `splitlines()` '
            "does not.",
            edit=("splitlines()", 'split("\\n")'),
        ),
    ],
)

# %% statement [markdown]
# ## `merge_by_rank`
#
# `tokens` is one chunk, as a list of strings. `ranks` is a dict from pair to rank, in no particular
# order. Of the pairs of neighbours that have a rank, merge the one with the **lowest**, everywhere,
# from left to right. Repeat until
# none has a rank, and return the tokens. Leave both arguments as they are.
#
# You may call the package's `merge(tokens, pair, new_token)`. The check uses a few merges, and then
# GPT-2's 50,000 ranks, which it shows as `'all of GPT-2'`. (`while True:` makes a loop that runs
# until a `return` or a `break` leaves it.)
#
# | `tokens` | `ranks` | Result |
# |---|---|---|
# | `["t", "e", "a"]` | `{("t", "e"): 1, ("e", "a"): 0}` | `["t", "ea"]` |
# | `["t", "e", "a"]` | `{("t", "e"): 0, ("te", "a"): 1}` | `["tea"]` |
# | `["a", "a", "a"]` | `{("a", "a"): 0}` | `["aa", "a"]` |
# | `list("Ġteapots")` | GPT-2's | `["Ġte", "ap", "ots"]` |
# | `[]` | `{}` | `[]` |


# %% reference
def merge_by_rank(tokens, ranks):
    """The tokens that are left when no pair of neighbours has a rank."""
    ### BEGIN SOLUTION
    while True:
        known = [pair for pair in zip(tokens, tokens[1:]) if pair in ranks]
        if len(known) == 0:
            return tokens
        left, right = min(known, key=ranks.get)
        tokens = merge(tokens, (left, right), left + right)
    ### END SOLUTION


# %% checker
def ranks_meant(ranks: Ranks | str) -> Ranks:
    return tables(ranks)[0] if isinstance(ranks, str) else ranks


def run_with_ranks(answer: Callable[..., Any], tokens: list[str], ranks: Ranks | str) -> Any:
    return call(lambda tokens, ranks: answer(tokens, ranks_meant(ranks)), tokens, ranks)


def phrase(rng: Random, words: int) -> str:
    """A few words in a row from the course's prose."""
    prose = data.prose_held_out().split()
    start = rng.randrange(len(prose) - words)
    return " ".join(prose[start : start + words])


def chunks_and_ranks(rng: Random) -> Iterator[Inputs]:
    """Small trained ranks, in no particular order, and then GPT-2's own."""
    for size in [2, 3, 4, 5, 6] * 3:
        letters = rng.sample("aeopst", 3)
        merges = plain.train("".join(rng.choices(letters, k=60)), size).merges
        spelling = {i: token.decode("latin-1") for i, token in plain.vocab_from(merges).items()}
        ranks = [((spelling[a], spelling[b]), rank) for rank, (a, b) in enumerate(merges)]
        yield rng.choices(letters, k=2 * size), dict(rng.sample(ranks, len(ranks)))
    for chunk in split(phrase(rng, 10), "gpt2"):
        yield list(to_stand_ins(chunk.encode())), ALL


NUMBERED = [(str(i), "x") for i in range(MANY)]
LONG_RANKS = {pair: rank for rank, pair in enumerate([("a", "a"), ("aa", "aa"), *NUMBERED])}


def replayed(tokens: list[str], pairs: Iterable[Pair]) -> list[str]:
    for pair in pairs:
        if pair[0] in tokens:
            tokens = plain.merge(tokens, pair, "".join(pair))
    return tokens


def merge_in_one_sweep(tokens: list[str], ranks: Ranks) -> list[str]:
    return replayed(tokens, sorted(ranks.keys() & pairwise(tokens), key=ranks.__getitem__))


MERGE_BY_RANK = Exercise(
    points=3,
    solution=merge_by_rank,
    run=run_with_ranks,
    may_call=["jbpe.plain.merge", "jbpe.plain.count_pairs"],
    examples=[
        ([], {}),
        (["a"], {}),
        (["a", "b"], {}),
        (["a", "b"], {("a", "b"): 0}),
        (list("aaa"), {("a", "a"): 0}),
        (list("tea"), {("t", "e"): 1, ("e", "a"): 0}),
        (list("tea"), {("t", "e"): 0, ("te", "a"): 1}),
        *((list(chunk), ALL) for chunk in ("Ġteapots", "unhappiness", "year", "zzzzz", "#####")),
        (list("abcab"), {("b", "c"): 0, ("a", "b"): 1, ("a", "bc"): 2}),
    ],
    cases=chunks_and_ranks,
    long=[([*RUN, *(token for pair in NUMBERED for token in pair)], LONG_RANKS)],
    why="A merge only makes pairs of a higher rank than its own, so the lowest rank present is "
    "always the next merge that a replay would use. You skip the thousands that do nothing.",
    hints=[
        "Which pairs of neighbours could be merged right now? Which of those was learned first?",
        "List the pairs of neighbours that are `in ranks`. If there are none, you are done.",
        "In a `while True` loop: make that list, return the tokens if it is empty, and otherwise "
        "`merge` the pair that `min(known, key=ranks.get)` picks.",
    ],
    rules=rules.encoding(lambda out, tokens, ranks: (out, [tokens], ranks_meant(ranks))),
    mistakes=[
        Mistake(
            "highest rank first",
            "Rank 0 was learned first, so the lowest rank wins. Use `min`.",
            edit=("min(", "max("),
        ),
        Mistake(
            "ranks not compared",
            "Neither a pair's place nor its spelling decides. Compare with `key=ranks.get`.",
            replayed,
            edit=("min(known, key=ranks.get)", "known[0]", "min(known)"),
        ),
        Mistake(
            "stopping too soon",
            "A merge makes new pairs. Look again, until no pair of neighbours has a rank.",
            merge_in_one_sweep,
            edit=("tokens = merge(", "return merge("),
        ),
        Mistake(
            "rank taken for the new token",
            "The rank only picks the pair. The new token is its two strings, joined.",
            edit=("left + right", "ranks[left, right]"),
        ),
        Mistake(
            "rank 0 taken for no rank",
            "`if ranks.get(pair):` is false for rank 0. Write `if pair in ranks:`.",
            edit=("pair in ranks", "ranks.get(pair)"),
        ),
    ],
)

# %% statement [markdown]
# ## `encode`
#
# Return the list of ids for `text`, treating nothing in it as special. `ranks` is as before, and
# `vocab` maps each token, in stand-ins, to its id. Use your `merge_by_rank`. You may call the
# package's `split(text, "gpt2")` and `to_stand_ins(some_bytes)`.
#
# The check compares your ids with tiktoken's. It passes in all of GPT-2, and also the smaller
# tokenizer that its first 1,000 merges make, so use the dicts that you are given. The feedback
# shows just their name, such as `'all of GPT-2'`, in place of `ranks` and `vocab`.
#
# | `text` | Result, with all of GPT-2 |
# |---|---|
# | `" teapots,"` | `[573, 499, 1747, 11]` |
# | `"🦉"` | `[8582, 99, 231]` |
# | `""` | `[]` |


# %% reference
def encode(text, ranks, vocab):
    """The ids of `text`, as GPT-2 gives them."""
    ### BEGIN SOLUTION
    ids = []
    for chunk in split(text, "gpt2"):
        tokens = list(to_stand_ins(chunk.encode()))
        for token in merge_by_rank(tokens, ranks):
            ids.append(vocab[token])
    return ids
    ### END SOLUTION


# %% checker
def awkward_texts(rng: Random) -> Iterator[Inputs]:
    extras = ["\n\n", "\r\n", "  ", "\t", "'s", " café", " 🦉", " 茶", " चाय", " ###", " 2048"]
    for name in [ALL, ALL, FEW] * 5:
        yield phrase(rng, 3) + rng.choice(extras) + phrase(rng, 1), name


def in_stand_ins(ids: list[int], text: str, name: str) -> tuple[Any, ...]:
    ranks, vocab = tables(name)
    chunks = [list(to_stand_ins(chunk.encode())) for chunk in split(text, "gpt2")]
    return rules.read_back(ids, vocab), chunks, ranks


ENCODE = Exercise(
    points=2,
    reference=tiktoken_ids,
    solution=encode,
    run=demanding(a_list, lambda answer, text, name: answer(text, *tables(name))),
    may_call=["jbpe.split.split", "jbpe.stand_ins", *MERGE_BY_RANK.may_call],
    seconds=10,  # enough for an answer that replays all 50,000 merges on each chunk
    examples=[
        *((text, ALL) for text in ("", "!", " tea", "é", "🦉", "a\n\nb", "I'll  pay ")),
        *((text, ALL) for text in (" teapots,", "up\r\ndown", "'tis 'the'", "<|endoftext|>")),
        ("\nTea\n", ALL),
        (" teapots,", FEW),
    ],
    cases=awkward_texts,
    long=[(" tea" * MANY + " " + "ha" * 300, ALL)],
    why="The expected ids came from tiktoken. Split, bytes, merge by rank, look up: there is "
    "nothing more to GPT-2's tokenizer.",
    hints=[
        "What must happen to a chunk before your `merge_by_rank` can work on it? And after?",
        "`to_stand_ins` takes bytes, so give it `chunk.encode()`. `list` then makes one token of "
        "each character.",
        'For each chunk of `split(text, "gpt2")`, and each token of `merge_by_rank(list('
        "to_stand_ins(chunk.encode())), ranks)`, append `vocab[token]`.",
    ],
    rules=rules.encoding(in_stand_ins),
    mistakes=[
        Mistake(
            "leading space lost",
            'The space belongs to the word after it. Cut with `split(text, "gpt2")`, and do not '
            "strip the chunks.",
            edit=[('split(text, "gpt2")', "text.split()"), ("chunk.", "chunk.strip().")],
        ),
        Mistake(
            "text not split",
            "No merge may cross the edge of a chunk. Split first, then merge each chunk alone.",
            edit=('split(text, "gpt2")', "[text]"),
        ),
        Mistake(
            "stand-ins before the split",
            "The pattern is meant for the text itself. It takes a stand-in such as `Ġ` for a "
            "letter, and so it cuts stand-ins in other places.",
            edit={
                "to_stand_ins(chunk.encode())": "chunk",
                "split(text,": "split(to_stand_ins(text.encode()),",
            },
        ),
        Mistake(
            "characters taken for bytes",
            "The files know only stand-ins for bytes. Use `to_stand_ins(chunk.encode())`.",
            edit=(
                "to_stand_ins(chunk.encode())",
                "chunk",
                'chunk.replace(" ", "Ġ")',
                r'chunk.replace(" ", "Ġ").replace("\n", "Ċ")',
            ),
        ),
        Mistake(
            "tokens, not ids",
            "One step is left: look each token up in `vocab`.",
            edit=("vocab[token]", "token"),
        ),
        Mistake(
            "a list for each chunk",
            "The result is one flat list. Add a chunk's ids with `+=`, or append them one by one.",
            edit={
                "token in merge_by_rank(tokens, ranks)": "merged in [merge_by_rank(tokens, ranks)]",
                "vocab[token]": "[vocab[token] for token in merged]",
            },
        ),
    ],
)

# %% statement [markdown]
# ## `encode_special`
#
# Return the ids of `text`, in which each occurrence of the string `special` becomes the one id
# `special_id`. The check hands you a function, `encode_ordinary(text)`, that gives GPT-2's ids for
# ordinary text. Use it for everything else, spaces included. A string's `split` can cut at any
# separator: `"a--b--".split("--")` is `["a", "b", ""]`.
#
# | `text` | `special` | `special_id` | Result |
# |---|---|---|---|
# | `"a<s>b"` | `"<s>"` | `50257` | `[64, 50257, 65]` |
# | `"a <s> b"` | `"<s>"` | `50257` | `[64, 220, 50257, 275]` |
# | `"<s><s>"` | `"<s>"` | `50257` | `[50257, 50257]` |


# %% reference
def encode_special(text, special, special_id, encode_ordinary):
    """The ids of `text`, with `special` allowed."""
    ### BEGIN SOLUTION
    parts = text.split(special)
    ids = encode_ordinary(parts[0])
    for part in parts[1:]:
        ids = ids + [special_id] + encode_ordinary(part)
    return ids
    ### END SOLUTION


# %% checker
END_OF_TEXT = ("<|endoftext|>", 50256)


def texts_with_special_tokens(rng: Random) -> Iterator[Inputs]:
    for count in [0, 1, 1, 2, 3] * 4:
        special, i = rng.choice([END_OF_TEXT, ("<|user|>", 50257), ("[PAD]", 50300)])
        parts = [rng.choice(["", " "]) + phrase(rng, rng.randint(0, 2)) for _ in range(count + 1)]
        yield special.join(parts), special, i


ENCODE_SPECIAL = Exercise(
    points=2,
    solution=encode_special,
    run=handing_in(tiktoken_ids),
    examples=[
        *((text, "<s>", 50257) for text in ("", "a", "<s>", "a<s>b", "a <s> b", "<s><s>", "<s")),
        ("Hello, do you like tea? <|endoftext|> In the sunlit terraces", *END_OF_TEXT),
        ("A\n[|]a[|]A\n", "[|]", 0),
        ("<S>a<s>a", "<s>", 50257),
    ],
    cases=texts_with_special_tokens,
    long=[("a<s>" * LENGTH + "b", "<s>", 50257)],
    why="The special token is cut out before the pattern or any merge sees it. Nothing else leads "
    "to its id, so text that goes through the ordinary encoder can never forge one.",
    hints=[
        'What does `"a<s>b<s>".split("<s>")` give? Where in that list were the special tokens?',
        "There is one special token between each two parts, even if a part is empty.",
        "Start with the ids of `parts[0]`. For each of `parts[1:]`, add `special_id` and then the "
        "ids of that part.",
    ],
    rules=[
        rules.equal(
            "There is one `special_id` for each `special` in the text. Yours has {0} for {1}.",
            lambda out, text, special, special_id: (out.count(special_id), text.count(special)),
        ),
        rules.spelling(
            lambda out, text, special, i: (
                rules.read_back(out, tables(ALL)[1] | {to_stand_ins(special.encode()): i}),
                to_stand_ins(text.encode()),
            )
        ),
    ],
    mistakes=[
        Mistake(
            "the special token split",
            "`encode_ordinary` takes it for text, and cuts it up. Cut the text at each special "
            "token first, and put in its id yourself.",
            edit=("text.split(special)", "[text]", "text.split(special, 1)"),
        ),
        Mistake(
            "one special id too many",
            "The id goes between the parts: three parts have two special tokens.",
            edit=(
                "return ids",
                "return [special_id] + ids",
                "return ids + [special_id]",
                "return ids + [special_id] if parts[-1] else ids",
            ),
        ),
        Mistake(
            "special token dropped",
            "Each special token must leave its id in the result, even beside an empty part.",
            edit=[
                (" + [special_id]", ""),
                ("text.split(special)", '[part for part in text.split(special) if part] or [""]'),
            ],
        ),
        Mistake(
            "leading space lost",
            "The spaces around a special token are text, and have ids. Do not strip the parts.",
            edit=("text.split(special)", "[part.strip() for part in text.split(special)]"),
        ),
        Mistake(
            "a list for each part",
            "The result is one flat list. Add a part's ids with `+=`, not with `append`.",
            edit={
                "encode_ordinary(parts[0])": "[encode_ordinary(parts[0])]",
                "encode_ordinary(part)": "[encode_ordinary(part)]",
            },
        ),
        Mistake(
            "GPT-2's special token assumed",
            "The check uses other special tokens too. Use `special` and `special_id`.",
            edit=("[special_id]", "[50256]"),
        ),
    ],
)

# %% statement [markdown]
# ## `fit_prompt`
#
# A chat has grown too long for the model. `lines` holds its messages, the oldest first. A prompt is
# some of them, joined by `"\n"`. Drop as few of the **oldest** lines as you can, so that the prompt
# has at most `budget` tokens, and return it as a string. If not even the last line fits, return
# `""`. Leave `lines` as it is. Again the check hands you `encode_ordinary`.
#
# | `lines` | `budget` | Result |
# |---|---|---|
# | `["Tea?", "Yes please"]` | `5` | `"Tea?\nYes please"` |
# | `["Tea?", "Yes please"]` | `4` | `"Yes please"` |
# | `["Tea?", "Yes please"]` | `1` | `""` |
# | `["Tea?", "", ""]` | `3` | `"Tea?\n\n"`, whose two line ends are one token |


# %% reference
def fit_prompt(lines, budget, encode_ordinary):
    """The newest lines that fit in `budget` tokens, joined by newlines."""
    ### BEGIN SOLUTION
    for start in range(len(lines)):
        prompt = "\n".join(lines[start:])
        if len(encode_ordinary(prompt)) <= budget:
            return prompt
    return ""
    ### END SOLUTION


# %% checker
def chats(rng: Random) -> Iterator[Inputs]:
    for length in [2, 3, 4, 5] * 8:
        yield [phrase(rng, rng.randint(1, 3)) for _ in range(length)], rng.randint(2, 4 * length)


def prompts(lines: list[str]) -> list[str]:
    return ["\n".join(lines[start:]) for start in range(len(lines) + 1)]


def over_the_budget(out: str, lines: list[str], budget: int) -> Iterator[int]:
    if (cost := len(tiktoken_ids(out))) > budget:
        yield cost


def longer_prompt(out: str, lines: list[str], budget: int) -> Iterator[Any]:
    if (prompt := fit_prompt(lines, budget, tiktoken_ids)) != out:
        yield prompt, len(tiktoken_ids(prompt))


FIT_PROMPT = Exercise(
    points=2,
    solution=fit_prompt,
    run=handing_in(tiktoken_ids),
    examples=[
        ([], 5),
        (["Hi"], 0),
        (["Hello"], 2),
        (["teapots"], 2),
        *((["Tea?", "Yes please"], budget) for budget in range(1, 7)),
        (["Hi", "🦉🦉🦉", "Yes"], 5),
        ([" A", "b", " A", "b "], 6),
        (["Hi", "", "Yes"], 2),
        *((["Tea?", "", ""], budget) for budget in range(4)),
        *((["Hi", "", "", "Yes"], budget) for budget in range(1, 5)),
    ],
    cases=chats,
    long=[(["Hi"] * (LENGTH + MANY) + ["Bye"], 2 * LENGTH)],
    why="Only the encoder knows what a text costs, so measure the very text that you will send. "
    "Dropping whole lines also means that no character is cut in half.",
    hints=[
        "How do you find out what one possible prompt costs, with its newlines?",
        "Try all the lines, then all but the first, and so on. The first prompt that fits is the "
        "answer.",
        'For each `start` in `range(len(lines))`, make `"\\n".join(lines[start:])` and return it '
        'if `len(encode_ordinary(prompt)) <= budget`. After the loop, return `""`.',
    ],
    rules=[
        rules.never(
            "A prompt is the newest lines, whole and in order, joined by newlines. Yours is {}.",
            lambda out, lines, _: [] if out in prompts(lines) else [out],
        ),
        rules.never("The prompt has at most `budget` tokens. Yours has {}.", over_the_budget),
        rules.never(
            "As few lines as can be are dropped. {} fits too: joined up, it has {} tokens.",
            longer_prompt,
        ),
    ],
    mistakes=[
        Mistake(
            "characters or words counted",
            "The budget is in tokens. Measure `len(encode_ordinary(prompt))`.",
            edit=("encode_ordinary(prompt)", "prompt", "prompt.split()"),
        ),
        Mistake(
            "newlines not counted",
            "The newline between two lines costs a token too, so it is the joined text that must "
            "fit.",
            edit=(
                "encode_ordinary(prompt)",
                '[i for line in prompt.split("\\n") for i in encode_ordinary(line)]',
            ),
        ),
        Mistake(
            "lines counted apart",
            "Counts do not add up: two line ends side by side can be one token. Encode the joined "
            "text.",
            edit=(
                "len(encode_ordinary(prompt))",
                "sum(len(encode_ordinary(line)) + 1 for line in lines[start:]) - 1",
            ),
        ),
        Mistake(
            "one token left unused",
            "A prompt of exactly `budget` tokens fits, and no newline follows its last line.",
            edit=("<=", "<"),
        ),
        Mistake(
            "newest lines dropped",
            "The model must see what was said last. Drop lines from the front.",
            edit=("[start:]", "[: len(lines) - start]"),
        ),
        Mistake(
            "input mutated",
            "Take a slice such as `lines[1:]`, so that the caller still has the whole chat.",
            edit=("return prompt", "del lines[:start]; return prompt"),
        ),
    ],
)

# %% [markdown]
# ## Your encoder against tiktoken
#
# This part is not graded. Your functions read the real file, and encode the lesson's sentence.

# %%
# Try it
gpt2_ranks = {pair: rank for rank, pair in enumerate(read_merges(gpt2_merges_text))}


def my_ids(text):
    return encode(text, gpt2_ranks, gpt2_vocab)


sentence = "Hello, do you like tea? <|endoftext|> In the sunlit terraces of someunknownPlace."
print(encode_special(sentence, "<|endoftext|>", 50256, my_ids))

# %% [markdown]
# Now they meet tiktoken on every language that we have.

# %%
# Try it
import tiktoken

from jbpe import data
from jbpe.split import PATTERNS
from jbpe.stand_ins import from_stand_ins

by_bytes = {from_stand_ins(token): i for token, i in gpt2_vocab.items()}
gpt2 = tiktoken.Encoding(
    "gpt2", pat_str=PATTERNS["gpt2"], mergeable_ranks=by_bytes, special_tokens={}
)
for language, passage in data.languages().items():
    print(language, "is the same:", my_ids(passage) == gpt2.encode(passage))

# %% [markdown]
# Type anything you like below. Can you find a text on which the two differ?

# %%
# Try it
from jbpe.viz import TokenView


def my_tokens(text):
    return gpt2.decode_tokens_bytes(my_ids(text))


TokenView("I'll have 2048 teapots, 🦉.", my_tokens, gpt2, names=["yours", "tiktoken"])

# %% [markdown]
# Next: [lesson 11, {{title 11}}](../notebooks/11_going_fast.ipynb).
