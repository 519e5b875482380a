"""GPT-2's encoder in three steps: read the merges, merge by rank, and go from text to ids."""

from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise
from random import Random
from typing import Any

from jbpe import data, plain
from jbpe.course.exercise import Exercise, Inputs, Mistake, call
from jbpe.course.lessons.l10_gpt2.files import ALL, FEW, Pair, Ranks, Vocab, tables, tiktoken_ids
from jbpe.split import split
from jbpe.stand_ins import to_stand_ins

HEADER = "#version: 0.2"


def phrase(rng: Random, words: int) -> str:
    """A few words in a row from the course's prose."""
    prose = data.prose_held_out().split()
    start = rng.randrange(len(prose) - words)
    return " ".join(prose[start : start + words])


# read_merges


def rules(lines: Iterable[str]) -> list[tuple[str, ...]]:
    return [tuple(line.split()) for line in lines if line]


def rule_lines(text: str) -> list[str]:
    lines = text.splitlines()
    return lines[1:] if text.startswith("#version") else lines


def merge_files(rng: Random) -> Iterator[Inputs]:
    tokens = ["Ġ", "Ġt", "h", "e", "he", "in", "Ċ", "#", "##", "$", "Ã", "©"]
    for length in range(2, 18):
        lines = [" ".join(rng.choices(tokens, k=2)) for _ in range(length)]
        end = rng.choice(["\n", "\n", "\r\n"])
        yield (end.join([HEADER] * (length % 3 > 0) + lines) + end * (length % 4 > 0),)


def read_split_at_newlines(text: str) -> list[Pair]:
    lines = text.split("\n")[text.startswith("#version") :]
    return [(left, right) for left, right in map(str.split, lines)]


READ_MERGES = Exercise(
    name="read_merges",
    points=2,
    reference=lambda text: rules(rule_lines(text)),
    examples=[
        ("h e",),
        ("h e\n",),
        ("# #\n",),
        ("h e\r\ni n\r\n",),
        (f"{HEADER}\n",),
        (f"{HEADER}\nĠ t\n# #\n",),
        ("#version: 0.2 - saved again\nh e\n",),
        (f"{HEADER}\nh e\n#version s\n",),
    ],
    cases=merge_files,
    why="Only the first line can be a header. Everywhere else `#` is a character like any other, "
    "and the stand-ins see to it that the one space in a line is the one between its tokens.",
    hints=[
        "Which line can be a header? Can a merge start with `#`?",
        "`text.splitlines()` copes with both kinds of line end, and with a missing last one.",
        'If `text.startswith("#version")`, keep `lines[1:]`. Then unpack each `line.split()` into '
        "`left, right`, and append the tuple.",
    ],
    mistakes=[
        Mistake(
            "# lines dropped",
            "`# #` is one of GPT-2's merges, not a comment. Skip only a first line that starts "
            "with `#version`.",
            lambda text: rules(line for line in text.splitlines() if not line.startswith("#")),
            lambda text: rules(text.splitlines()[text.startswith("#") :]),
        ),
        Mistake(
            "header looked for on every line",
            "Only the first line can be a header. Test that one before the loop, and keep all the "
            "others.",
            lambda text: rules(line for line in text.splitlines() if "#version" not in line),
        ),
        Mistake(
            "lines, not pairs",
            "Cut each line in two with `line.split()`, and keep the pair.",
            rule_lines,
        ),
        Mistake(
            "header read as a merge",
            "`#version: 0.2` has two parts, but it is no merge. Skip it.",
            lambda text: rules(text.splitlines()),
        ),
        Mistake(
            "first merge dropped",
            "Some files have no header. Look at the first line before you skip it.",
            lambda text: rules(text.splitlines()[1:]),
        ),
        Mistake(
            "last merge dropped",
            "The last line may have no line end. `splitlines()` copes either way.",
            lambda text: rules(text.split("\n")[text.startswith("#version") : -1]),
        ),
        Mistake(
            "carriage return kept",
            "Windows ends a line with `\\r\\n`. `splitlines()` removes both characters.",
            lambda text: [
                line.split(" ") for line in text.strip().split("\n")[text.startswith("#version") :]
            ],
        ),
        Mistake(
            "empty last line read",
            'After the final line end, `split("\\n")` finds one more, empty, line. `splitlines()` '
            "does not.",
            read_split_at_newlines,
        ),
    ],
)


# merge_by_rank


def merged(tokens: list[str], ranks: Ranks, choose: Callable[..., Pair] = min) -> list[str]:
    while known := [pair for pair in pairwise(tokens) if pair in ranks]:
        pair = choose(known, key=ranks.get)
        tokens = plain.merge(tokens, pair, "".join(pair))
    return tokens


def replayed(tokens: list[str], pairs: Iterable[Pair]) -> list[str]:
    for pair in pairs:
        if pair[0] in tokens:
            tokens = plain.merge(tokens, pair, "".join(pair))
    return tokens


def present(tokens: list[str], ranks: Ranks) -> list[Pair]:
    return sorted({pair for pair in pairwise(tokens) if pair in ranks}, key=ranks.__getitem__)


def merged_once(tokens: list[str], ranks: Ranks) -> list[str]:
    return replayed(tokens, present(tokens, ranks)[:1])


def merged_into_ranks(tokens: list[Any], ranks: Ranks) -> list[Any]:
    while known := present(tokens, ranks):
        tokens = plain.merge(tokens, known[0], ranks[known[0]])
    return tokens


def run_with_ranks(answer: Callable[..., Any], tokens: list[str], ranks: Ranks | str) -> Any:
    if isinstance(ranks, str):
        return call(lambda copy: answer(copy, tables(ranks)[0]), tokens)
    return call(answer, tokens, ranks)


def chunks_and_ranks(rng: Random) -> Iterator[Inputs]:
    """Small trained tables, in no particular order, and then GPT-2's own."""
    for size in [2, 3, 4, 5, 6] * 3:
        letters = rng.sample("aeopst", 3)
        merges = plain.train("".join(rng.choices(letters, k=60)), size).merges
        spelling = {i: token.decode("latin-1") for i, token in plain.vocab_from(merges).items()}
        ranks = [((spelling[a], spelling[b]), rank) for rank, (a, b) in enumerate(merges)]
        yield rng.choices(letters, k=2 * size), dict(rng.sample(ranks, len(ranks)))
    for chunk in split(phrase(rng, 10), "gpt2"):
        yield list(to_stand_ins(chunk.encode())), ALL


MERGE_BY_RANK = Exercise(
    name="merge_by_rank",
    points=3,
    reference=lambda tokens, ranks: run_with_ranks(merged, tokens, ranks),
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
        *((list(chunk), ALL) for chunk in ("Ġteapots", "unhappiness", "zzzzz", "#####")),
    ],
    cases=chunks_and_ranks,
    why="A merge only makes pairs of a higher rank than its own, so the lowest rank present is "
    "always the next merge that a replay would use. You skip the thousands that do nothing.",
    hints=[
        "Which pairs of neighbours could be merged right now? Which of those was learned first?",
        "List the pairs of neighbours that are `in ranks`. If there are none, you are done.",
        "In a `while True` loop: make that list, return the tokens if it is empty, and otherwise "
        "`merge` the pair that `min(known, key=ranks.get)` picks.",
    ],
    mistakes=[
        Mistake(
            "highest rank first",
            "Rank 0 was learned first, so the lowest rank wins. Use `min`.",
            lambda tokens, ranks: merged(tokens, ranks, max),
        ),
        Mistake(
            "ranks not compared",
            "Neither a pair's place nor its spelling decides. Compare with `key=ranks.get`.",
            lambda tokens, ranks: merged(tokens, ranks, lambda known, key: known[0]),
            lambda tokens, ranks: merged(tokens, ranks, lambda known, key: min(known)),
            replayed,
        ),
        Mistake(
            "stopping too soon",
            "A merge makes new pairs. Look again, until no pair of neighbours has a rank.",
            merged_once,
            lambda tokens, ranks: replayed(tokens, present(tokens, ranks)),
        ),
        Mistake(
            "rank taken for the new token",
            "The rank only picks the pair. The new token is its two strings, joined.",
            merged_into_ranks,
        ),
        Mistake(
            "rank 0 taken for no rank",
            "`if ranks.get(pair):` is false for rank 0. Write `if pair in ranks:`.",
            lambda tokens, ranks: merged(tokens, {p: rank for p, rank in ranks.items() if rank}),
        ),
    ],
)


# encode


def ids_of(chunks: Iterable[str], ranks: Ranks, vocab: Vocab) -> list[int]:
    """The ids of chunks that are already in stand-ins."""
    return [vocab[token] for chunk in chunks for token in merged(list(chunk), ranks)]


def cutting(cut: Callable[[str], Iterable[str]]) -> Callable[[str, Ranks, Vocab], list[int]]:
    """An encoder that is right but for where it cuts."""
    return lambda text, *both: ids_of((to_stand_ins(c.encode()) for c in cut(text)), *both)


def spelling(spell: Callable[[str], str]) -> Callable[[str, Ranks, Vocab], list[int]]:
    """An encoder that is right but for how it writes a chunk in stand-ins."""
    return lambda text, *both: ids_of(map(spell, split(text, "gpt2")), *both)


def awkward_texts(rng: Random) -> Iterator[Inputs]:
    extras = ["\n\n", "\r\n", "  ", "\t", "'s", " café", " 🦉", " 茶", " चाय", " ###", " 2048"]
    for name in [ALL, ALL, FEW] * 5:
        yield phrase(rng, 3) + rng.choice(extras) + phrase(rng, 1), name


ENCODE = Exercise(
    name="encode",
    points=2,
    reference=tiktoken_ids,
    run=lambda answer, text, name: answer(text, *tables(name)),
    may_call=["jbpe.split.split", "jbpe.stand_ins", *MERGE_BY_RANK.may_call],
    seconds=10,  # enough for an answer that replays all 50,000 merges on each chunk
    examples=[
        *(
            (text, ALL)
            for text in ("", "!", " tea", "é", "🦉", "a\n\nb", "I'll  pay ", " teapots,")
        ),
        *((text, ALL) for text in ("up\r\ndown", "'tis 'the'", "<|endoftext|>")),
        (" teapots,", FEW),
    ],
    cases=awkward_texts,
    why="The expected ids came from tiktoken. Split, bytes, merge by rank, look up: there is "
    "nothing more to GPT-2's tokenizer.",
    hints=[
        "What must happen to a chunk before your `merge_by_rank` can work on it? And after?",
        "`to_stand_ins` takes bytes, so give it `chunk.encode()`. `list` then makes one token of "
        "each character.",
        'For each chunk of `split(text, "gpt2")`, and each token of `merge_by_rank(list('
        "to_stand_ins(chunk.encode())), ranks)`, append `vocab[token]`.",
    ],
    mistakes=[
        Mistake(
            "leading space lost",
            'The space belongs to the word after it. Cut with `split(text, "gpt2")`, and do not '
            "strip the chunks.",
            cutting(str.split),
            cutting(lambda text: map(str.strip, split(text, "gpt2"))),
        ),
        Mistake(
            "text not split",
            "No merge may cross the edge of a chunk. Split first, then merge each chunk alone.",
            cutting(lambda text: [text]),
        ),
        Mistake(
            "characters taken for bytes",
            "The files know only stand-ins for bytes. Use `to_stand_ins(chunk.encode())`.",
            spelling(str),
            spelling(lambda chunk: chunk.replace(" ", "Ġ")),
            spelling(lambda chunk: chunk.replace(" ", "Ġ").replace("\n", "Ċ")),
        ),
        Mistake(
            "tokens, not ids",
            "One step is left: look each token up in `vocab`.",
            lambda text, ranks, vocab: [
                token
                for chunk in split(text, "gpt2")
                for token in merged(list(to_stand_ins(chunk.encode())), ranks)
            ],
        ),
        Mistake(
            "a list for each chunk",
            "The result is one flat list. Add a chunk's ids with `+=`, or append them one by one.",
            lambda text, *both: [cutting(lambda c: [c])(c, *both) for c in split(text, "gpt2")],
        ),
    ],
)
