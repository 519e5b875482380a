"""Wrong answers that students give. Feedback names a mistake by matching outputs with these."""

from collections import Counter
from collections.abc import Callable, Iterable
from functools import partial
from itertools import pairwise

from jbpe import plain, words
from jbpe.words import END, SymbolPair, Word

Words = dict[Word, int]
Counts = dict[SymbolPair, int]
Merges = list[SymbolPair]


def unweighted_counts(spelled: Words) -> Counts:
    return words.pair_counts(dict.fromkeys(spelled, 1))


def counts_once_a_word(spelled: Words) -> Counts:
    return plain.weighted_counts(
        (pair, count) for word, count in spelled.items() for pair in set(pairwise(word))
    )


def counts_past_the_end(spelled: Words) -> Counts:
    return Counter((word[i], word[i + 1]) for word in spelled for i in range(len(word)))


def without_marker(spelled: Words) -> Words:
    return {word[:-1] if word[-1] == END else word: count for word, count in spelled.items()}


def marker_in_pieces(text: str) -> Words:
    return Counter(tuple(word + END) for word in text.split())


def replaced(word: Word, pair: SymbolPair) -> Word:
    return tuple(" ".join(word).replace(" ".join(pair), "".join(pair)).split())


def merge_in_place(spelled: Words, pair: SymbolPair) -> Words:
    merged = words.merge(spelled, pair)
    spelled.clear()
    spelled.update(merged)
    return spelled


def merge_first_only(spelled: Words, pair: SymbolPair) -> Words:
    def once(word: Word) -> Word:
        if pair not in pairwise(word):
            return word
        i = list(pairwise(word)).index(pair)
        return (*word[:i], "".join(pair), *word[i + 2 :])

    return {once(word): count for word, count in spelled.items()}


def train(
    text: str,
    n_merges: int = 50,
    prepare: Callable[[str], Words] = words.words_from,
    count: Callable[[Words], Counts] = words.pair_counts,
    merge: Callable[[Words, SymbolPair], Words] = words.merge,
    least: int = 2,
    per_step: int = 1,
    order: Callable[[Counts], Iterable[SymbolPair]] = list,
) -> Merges:
    """A right trainer by default, with each step open to replacement by a wrong one.

    A tie goes to the pair that `order` lists first.
    """
    spelled = prepare(text)
    merges: Merges = []
    while len(merges) < n_merges:
        counts = count(spelled)
        ranked = sorted(order(counts), key=counts.__getitem__, reverse=True)
        best = [pair for pair in ranked[:per_step] if counts[pair] >= least]
        if not best:
            break
        for pair in best:
            spelled = merge(spelled, pair)
        merges += best
    return merges[:n_merges]


train_unweighted = partial(train, count=unweighted_counts)
train_unmarked = partial(train, prepare=lambda text: without_marker(words.words_from(text)))


def under_each_tie_rule(trainer: Callable[..., Merges]) -> list[Callable[..., Merges]]:
    orders = list, reversed, sorted, partial(sorted, reverse=True)
    return [partial(trainer, order=order) for order in orders]


def train_by_first_counts(text: str, n_merges: int = 50) -> Merges:
    counts = Counter(words.pair_counts(words.words_from(text)))
    return [pair for pair, count in counts.most_common(n_merges) if count >= 2]


def train_merging_all_ties(text: str, n_merges: int = 50) -> Merges:
    spelled = words.words_from(text)
    merges: Merges = []
    for _ in range(n_merges):
        counts = words.pair_counts(spelled)
        highest = max([2, *counts.values()])
        for pair in [pair for pair in counts if counts[pair] == highest]:
            spelled = words.merge(spelled, pair)
            merges.append(pair)
    return merges


def train_until_crash(text: str, n_merges: int = 50) -> Merges:
    merges = words.train(text, n_merges)
    if len(merges) < n_merges and len(words.encode(text, merges)) == len(text.split()):
        raise ValueError("max() of no pairs")
    return merges


def encode_unmarked(text: str, merges: Merges) -> list[str]:
    inner = [pair for pair in merges if not pair[1].endswith(END)]
    return [token for token in words.encode(text, inner) if token != END]


def encode_marker_in_pieces(text: str, merges: Merges) -> list[str]:
    return [token for word in text.split() for token in (*encode_unmarked(word, merges), *END)]


def encode_by_replacing(text: str, merges: Merges) -> list[str]:
    spelled = [words.symbols(word) for word in text.split()]
    for pair in merges:
        spelled = [replaced(word, pair) for word in spelled]
    return [token for word in spelled for token in word]


def encode_leftmost_first(text: str, merges: Merges) -> list[str]:
    tokens = words.encode(text, [])
    while pair := next((pair for pair in pairwise(tokens) if pair in merges), None):
        i = list(pairwise(tokens)).index(pair)
        tokens[i : i + 2] = ["".join(pair)]
    return tokens


def encode_longest_first(text: str, merges: Merges) -> list[str]:
    rest = "".join(words.encode(text, []))
    known = {END, *text, *map("".join, merges)}
    tokens = []
    while rest:
        tokens.append(max(filter(rest.startswith, known), key=len))
        rest = rest.removeprefix(tokens[-1])
    return tokens


def tokenizer(
    train: Callable[[str, int], Merges] = words.train,
    encode: Callable[[str, Merges], list[str]] = words.encode,
) -> Callable[[str, str, int], tuple[Merges, list[str]]]:
    """An answer to the last exercise, made from one trainer and one encoder."""

    def train_and_encode(text: str, new_text: str, n_merges: int) -> tuple[Merges, list[str]]:
        merges = train(text, n_merges)
        return merges, encode(new_text, merges)

    return train_and_encode
