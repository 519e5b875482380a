from collections import Counter

import numpy as np

from jbpe import BPETokenizer, plain
from jbpe.split import split


def hold_out_with_a_set(documents, n):
    banned = set(documents[len(documents) - n :])
    return [[d for d in documents if d not in banned], documents[len(documents) - n :]]


def evaluate_plainly(training, held_out, vocab_size):
    merges = plain.train(training, vocab_size - 256).merges
    return np.sum([len(plain.encode(d, merges)) for d in held_out]) / len("".join(held_out))


def choose_in_order(curve, slack):
    best = min(curve.values())
    return next(size for size in sorted(curve) if (curve[size] - best) / best <= slack)


def windows_by_indexing(ids, length, stride):
    at = np.arange(0, len(ids) - length, stride)[:, None] + np.arange(length)
    return np.array(ids)[at], np.array(ids)[at + 1]


def recipe(pattern, repeats, scripts, glue):
    def build(text, budget):
        counts = Counter(text.splitlines())
        lines = text.splitlines()
        if not repeats:
            lines = [line for line in lines if counts[line] == 1]
        if not scripts:
            lines = [line for line in lines if sum(map(str.isascii, line)) >= len(line) / 2]
        tok = BPETokenizer(pattern=pattern)
        tok.train(lines if glue is None else glue.join(lines), budget - 256)
        return tok.pattern, np.array(tok.merges)

    return build


def build_with_a_loop_that_never_stops_early(text, budget):
    lines = dict.fromkeys(text.splitlines())
    weights = Counter(split("\n".join(lines), "gpt2"))
    chunks, merges = [list(chunk.encode()) for chunk in weights], []
    for new_id in range(256, budget):
        counts = plain.weighted_counts(zip(chunks, weights.values(), strict=True))
        merges.append(pair := max(counts, key=counts.get))
        chunks = [plain.merge(c, pair, new_id) if pair[0] in c else c for c in chunks]
    return "gpt2", merges


def build_too_many_and_prune(text, budget):
    tok = BPETokenizer(pattern="gpt4")
    tok.train("\n".join(dict.fromkeys(text.splitlines())), 2 * budget)
    ids, merges = {byte: byte for byte in range(128)}, []
    for old_id, (left, right) in enumerate(tok.merges, 256):
        if left in ids and right in ids:
            ids[old_id] = 256 + len(merges)
            merges.append((ids[left], ids[right]))
    return tok.pattern, [merges[k] for k in range(budget - 256)]


def build_from_english_lines(text, budget):
    """Nothing is left of a text that has neither `in` nor `for`."""
    lines = {line for line in text.splitlines() if " in " in line or " for " in line}
    tok = BPETokenizer(pattern="gpt4")
    tok.train(sorted(lines), budget - 256)
    return tok.pattern, tok.merges


def archive_by_lines(text, budget):
    lines = [line for line in text.splitlines() if "scan" not in line]
    words = " ".join(line.lower() if line == line.upper() else line for line in lines).split()
    tok = BPETokenizer(pattern="gpt2")
    tok.train(" ".join(words), budget - 256)
    return tok.pattern, tok.merges


def archive_without_capitals(text, budget):
    blocks = [" ".join(block.split()) for block in text.split("\n\n")[::2] if not block.isupper()]
    tok = BPETokenizer(pattern="gpt4")
    tok.train("\n".join(blocks), budget - 256)
    return tok.pattern, tok.merges


ANSWERS = {
    "hold_out": [hold_out_with_a_set],
    "evaluate": [evaluate_plainly],
    "choose_size": [choose_in_order],
    "windows": [windows_by_indexing],
    "archive_tokenizer": [archive_by_lines, archive_without_capitals],
    "build_tokenizer": [
        recipe("gpt2", repeats=False, scripts=True, glue="\n"),
        recipe("gpt2", repeats=True, scripts=False, glue=None),
        recipe(None, repeats=False, scripts=False, glue="\n"),
        recipe("gpt2", repeats=True, scripts=False, glue=""),
        build_with_a_loop_that_never_stops_early,
        build_too_many_and_prune,
        build_from_english_lines,
    ],
}
