"""Short ways to declare a `Rule`, and the rules that several exercises share.

A `text` is the rule's one sentence, and then what to say of a result, with `{}` for its values.
The function that goes with it gets the result and the inputs, as a judge does.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import accumulate, pairwise
from typing import Any

from jbpe import plain
from jbpe._support.student.stops import shown
from jbpe._support.student.values import plain as plain_value
from jbpe._support.student.values import same
from jbpe.constants import PAD_ID
from jbpe.course.exercise import Rule

View = Callable[..., Any]
Offences = Iterator[Any]


def never(text: str, offences: View) -> Rule:
    """`offences` gives what breaks the rule: for each, one value, or as many as `text` has `{}`."""
    claim, _, found = text.partition(". ")

    def breach(*given: Any) -> str | None:
        for offence in offences(*given):
            values = [offence] if found.count("{") == found.count("{}") == 1 else offence
            return found.format(*map(_code, values))
        return None

    return Rule(f"{claim}.", breach)


def equal(text: str, sides: View) -> Rule:
    """The first two of `sides` must be the same. `text` has `{0}`, `{1}` and so on for them all."""
    return never(text, lambda *given: [s for s in [sides(*given)] if not same(s[0], s[1])])


def exactly(claim: str, sides: View) -> Rule:
    """`sides` gives the things in the result, and those that belong there, in any order."""

    def breach(*given: Any) -> str | None:
        yours, wanted = (Counter(iter(side)) for side in sides(*given))
        for thing in [*(yours - wanted), *(wanted - yours)]:
            if not yours[thing]:
                return f"Yours lacks {_code(thing)}."
            belong = f"{wanted[thing]} belong" if wanted[thing] != 1 else "1 belongs"
            if not wanted[thing]:
                return f"Yours has {_code(thing)}, which does not belong."
            return f"Yours has {yours[thing]} of {_code(thing)}, where {belong}."
        return None

    return Rule(claim, breach)


def one_each(result: str, thing: str, things: View = lambda first, *_: first) -> Rule:
    """`things` gets the inputs alone."""
    text = f"There is one {result} for each {thing}. Yours has {{0}} for {{1}}."
    return equal(text, lambda out, *inputs: (len(out), len(things(*inputs))))


def at_each(text: str, right: View) -> Rule:
    """For a result with an item for each of the first input's, given a `right` answer. `text` has
    the first wrong place as `{0}`, the input there as `{1}`, the result `{2}`, and before it `{3}`.
    """

    def offences(out: Any, items: Any, *others: Any) -> Offences:
        for i, (yours, wanted) in enumerate(zip(out, right(items, *others), strict=False)):
            if not same(yours, plain_value(wanted)):
                yield i, items[i], yours, out[i - 1] if i else 0

    return never(text, offences)


def spelling(sides: View) -> Rule:
    """`sides` gives the result's pieces, and the text's: all strings, or all bytes."""
    text = "Joined up, the pieces must spell the same text. Yours spell {0}, and not {1}."
    return equal(text, lambda *given: [_joined(side) for side in sides(*given)])


def counting(view: View) -> Rule:
    """`view` gives the result's count for each pair, and each sequence with its weight."""

    def offences(*given: Any) -> Offences:
        counts, weighted = view(*given)
        real = Counter(plain.weighted_counts(weighted))
        for pair in [*counts, *real]:
            if counts.get(pair, 0) != real[pair] or not real[pair]:
                yield pair, real[pair], {pair: counts[pair]} if pair in counts else {}

    text = "The result has just the pairs of neighbours, each as often as it occurs. "
    return never(text + "The input has {1} of {0}, and for it yours holds {2}.", offences)


def merging(view: View) -> list[Rule]:
    """`view` gives, for each sequence: its tokens after, those before, and a dict of new tokens."""

    def offences(*given: Any) -> Iterator[tuple[bool, Any, Any]]:
        """Whether a pair was left, and then the result and the input from that place on."""
        for after, before, made in view(*given):
            i = 0
            for k in range(len(after) + 1):
                pair, token = tuple(before[i : i + 2]), list(after[k : k + 1])
                if pair in made and token == [made[pair]]:
                    i += 2
                elif pair not in made and token == list(pair[:1]):
                    i += 1
                else:
                    yield token == list(pair[:1]), list(after[k:]), list(before[i:])
                    break

    return [
        never(
            "From left to right, every occurrence of a pair becomes its new token. "
            "Yours leaves the pair {} unmerged where the rest of the input is {}.",
            lambda *g: [(tuple(rest[:2]), rest) for is_left, _, rest in offences(*g) if is_left],
        ),
        never(
            "A merge replaces both tokens of a pair, and keeps all others in their order. "
            "Where the rest of the input is {1}, the rest of yours is {0}.",
            lambda *given: [rest for is_left, *rest in offences(*given) if not is_left],
        ),
    ]


def encoding(view: View) -> list[Rule]:
    """`view` gives the result's tokens spelled out, each chunk's symbols, and the pairs' ranks."""

    def whole(*given: Any) -> Any:
        tokens, chunks, _ = view(*given)
        return tokens, [symbol for chunk in chunks for symbol in chunk]

    def overreaching(*given: Any) -> Offences:
        tokens, chunks, ranks = view(*given)
        known = {*whole(*given)[1], *(left + right for left, right in ranks)}
        ends = set(accumulate(sum(map(len, chunk)) for chunk in chunks))
        for token, end in zip(tokens, accumulate(map(len, tokens)), strict=True):
            if token not in known or not ends.isdisjoint(range(end - len(token) + 1, end)):
                yield token

    def cut_apart(*given: Any) -> Offences:
        tokens, chunks, ranks = view(*given)
        cuts, start = set(accumulate(map(len, tokens))), 0
        for chunk in chunks:
            while known := [(ranks[p], i) for i, p in enumerate(pairwise(chunk)) if p in ranks]:
                i = min(known)[1]
                if start + sum(map(len, chunk[: i + 1])) in cuts:
                    yield chunk[i], chunk[i + 1]
                chunk = [*chunk[:i], chunk[i] + chunk[i + 1], *chunk[i + 2 :]]
            start += sum(map(len, chunk))

    made = "Each token is a symbol or was made by a merge, within one word or chunk. Yours has {}."
    order = "Every merge is made when its turn comes. {} and {} were due to merge, and yours has "
    return [spelling(whole), never(made, overreaching), never(order + "them apart.", cut_apart)]


def training(view: View) -> list[Rule]:
    """`view` gives the result's merges, each chunk's bytes, and the most merges allowed."""

    def steps(*given: Any) -> Iterator[tuple[int, Any, Any, Counter[Any]]]:
        """Each merge with the best pair and the counts of its time, and then None for the next."""
        merges, chunks, most = view(*given)
        for k, pair in enumerate([*merges, None][:most]):
            counts = Counter(plain.weighted_counts((chunk, 1) for chunk in chunks))
            yield k, pair, min(counts, key=lambda p: (-counts[p], p), default=None), counts
            chunks = [plain.merge(list(chunk), pair, 256 + k) for chunk in chunks] if pair else []

    return [
        never(
            "A pair is merged only if it occurs at least twice, after the merges before it. "
            "Your merge {} is {}, whose count is then {}.",
            lambda *g: ((k, p, n[p]) for k, p, _, n in steps(*g) if p and n[p] < 2),
        ),
        never(
            "Each merge is the most common pair after the merges before it, and the smallest on a "
            "tie. Your merge {} is {}, with a count of {}, while {} has {}.",
            lambda *g: ((k, p, n[p], b, n[b]) for k, p, b, n in steps(*g) if p and p != b),
        ),
        never(
            "Training stops early only if no pair occurs twice. After your merges, {} has {}.",
            lambda *g: ((b, n[b]) for _, p, b, n in steps(*g) if not p and n[b] > 1),
        ),
        never(
            "There are no more merges than were asked for. Yours has {}.",
            lambda *g: [len(merges) for merges, _, most in [view(*g)] if len(merges) > most],
        ),
    ]


TRUE_RUN = "Each merge is a most common pair of its time, up to the limit, while one occurs twice."
MOST_COMMON = never(
    "No pair has a higher count than the one chosen. Yours has {}, and {} has {}.",
    lambda out, n: [(n.get(out, 0), pair, n[pair]) for pair in n if n[pair] > n.get(out, 0)],
)
SAME_LENGTH = one_each("item of the result", "item of the input")
PADDING_LAST = never(
    "Padding stands only at the end. Yours has {} after it.",
    lambda out, *_: [b for a, b in pairwise(out) if a == PAD_ID and b != PAD_ID],
)
BEST_PAIR = [
    equal(
        "The count is that of the id returned, and padding counts for nothing. "
        "The input has {1} of {2}, and you count {0}.",
        lambda out, ids: (out[1], 0 if out[0] == PAD_ID else ids.count(out[0]), out[0]),
    ),
    never(
        "No real id is more common, or as common and smaller. Yours is {}, but there are {} of {}.",
        lambda out, ids: [
            (out[0], n, i)
            for i, n in Counter(ids).most_common()
            if i != PAD_ID and (-n, i) < (-out[1], out[0])
        ],
    ),
]


def padded_merging(made: View) -> list[Rule]:
    """For an array of tokens, the first input. `made` gets the others, and gives the new tokens."""
    merges = merging(lambda out, tokens, *others: [(_real(out), _real(tokens), made(*others))])
    return [SAME_LENGTH, PADDING_LAST, *merges]


def spelled_bytes(
    ids: Sequence[int], chunks: Iterable[Iterable[int]], merges: Sequence[Any]
) -> tuple[list[bytes], list[list[bytes]], dict[Any, int]]:
    """A view for `encoding`, where merge `k` makes the id `256 + k`. An unknown id spells `?`."""
    vocab = {i: bytes([i]) for i in range(256)}
    for k, (left, right) in enumerate(merges):
        vocab[256 + k] = vocab.get(left, b"?") + vocab.get(right, b"?")
    spelled = [(vocab.get(left), vocab.get(right)) for left, right in merges]
    pieces = [[vocab[byte] for byte in chunk] for chunk in chunks]
    return [vocab.get(i, b"?") for i in ids], pieces, ranked(spelled)


def ranked(merges: Sequence[Any]) -> dict[Any, int]:
    return {pair: k for k, pair in reversed(list(enumerate(merges)))}


def read_back(ids: Iterable[int], vocab: Mapping[str, int]) -> list[str]:
    """The tokens that `ids` stand for. One that `vocab` lacks reads as `?`."""
    tokens = {i: token for token, i in vocab.items()}
    return [tokens.get(i, "?") for i in ids]


def _real(tokens: Sequence[int]) -> list[int]:
    return [token for token in tokens if token != PAD_ID]


def _joined(pieces: Sequence[Any]) -> str | bytes:
    if pieces and isinstance(pieces[0], bytes):
        return b"".join(pieces)
    return "".join(map(str, pieces))


def _code(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:.6g}"
    text = shown(value).replace("`", r"\x60")
    return text if isinstance(value, int) else f"`{text}`"
