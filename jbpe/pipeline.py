r"""The steps from a text to its ids, in plain Python. `BPETokenizer.pipeline` lists a model's own.

A step takes a list of pieces and returns a new one. A piece is a str, which is text that is still
on its way, or an int, which is a finished id that the later steps leave alone.

>>> pieces = ["\ufb01x 42<end>"]  # the first character is the ligature of f and i
>>> for step in [FindTokens({"<end>": 0}), Normalize("NFKC"), Digits(), Split("gpt2")]:
...     pieces = step(pieces)
...     print(ascii(pieces))
['\ufb01x 42', 0]
['fix 42', 0]
['fix ', '4', '2', 0]
['fix', ' ', '4', '2', 0]

The last step, `Merge`, turns each str that is left into ids. `jbpe.fast` gives the same ids sooner.
"""

import re
import unicodedata
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from heapq import heapify, heappop, heappush
from itertools import accumulate, pairwise
from typing import Any, Literal

from jbpe._support.text import to_bytes
from jbpe._support.unicode import punctuation
from jbpe._support.wording import counted
from jbpe.plain import Pair, Token
from jbpe.split import compile_pattern, cut_at_special_tokens, split
from jbpe.stand_ins import to_stand_ins

Piece = str | int

Rules = Mapping[Pair, tuple[int, int]]
"""For each pair of ids that can merge: its rank, and the id that it makes."""

FORMS = ("NFC", "NFD", "NFKC", "NFKD")

WHITESPACE = "".join(filter(str.isspace, map(chr, [*range(0x1C), *range(0x20, 0x3001)])))
"""Unicode's whitespace. Python's own `strip` would also take the controls 0x1C to 0x1F."""

NEWER_DIGITS = "".join(map(chr, [*range(0x11DE0, 0x11DEA), *range(0x16FF4, 0x16FF7)]))
"""The numbers that Unicode 17 added. In `tokenizers` 0.23, only the step `Digits` knows them."""

BEHAVIORS = {
    "Isolated": "[{0}]",
    "Contiguous": "[{0}]+",
    "MergedWithPrevious": "[^{0}]+[{0}]?|[{0}]",
    "MergedWithNext": "[{0}][^{0}]*",
}
"""The ways to cut at punctuation, by their names in a `tokenizer.json`."""

_AFTER_UNICODE_9 = re.compile(
    "([\u0558\u058b\u058c\u05c8\u05c9\u07fd\u0897-\u08d3\u09fe\u0c3c\u0d3b\u0d3c\u0eba\u1715"
    "\u1abf-\u1af0\u1df6-\u1dfa\u209d-\u209f\u32ff\ua7f1-\ua7f4\ua82c\uab69\U000105c9-\U000107bf"
    "\U00010d24-\U00010f85\U00011070\U0001133b\U00011382-\U000113d0\U0001145e\U00011839-\U00011a99"
    "\U00011d42-\U00011f42\U0001611e-\U0001612f\U00016d63-\U00016ff1\U0001b123-\U0001b126"
    "\U0001ccd6-\U0001d128\U0001d250-\U0001d281\U0001d6a6\U0001df95-\U0001dfff"
    "\U0001e030-\U0001e6f5\U0001f16c\U0001fbf0-\U0001fbf9])"
)
"""What Unicode 10 to 18 normalise. `tokenizers` 0.23 has older tables, and leaves these alone."""

_BLOCK = re.compile(r".{1,1000}[^\x00-\x7f]*", re.DOTALL)


class Step:
    """What all steps share. Each says in `apply` what becomes of one str."""

    def __call__(self, pieces: Iterable[Piece]) -> list[Piece]:
        result: list[Piece] = []
        for piece in [pieces] if isinstance(pieces, str) else pieces:
            if not isinstance(piece, str):
                result.append(piece)
            elif piece:
                result += self.apply(piece)
        return result

    def apply(self, text: str) -> Sequence[Piece]:
        raise NotImplementedError


class FindTokens(Step):
    """Replace whole tokens with their ids: the leftmost first, and there the longest.

    Those in `lstrip` swallow the whitespace on their left, and those in `rstrip` on their right.

    >>> FindTokens({"<mask>": 4}, lstrip=["<mask>"])(["to <mask> or"])
    ['to', 4, ' or']
    """

    def __init__(
        self, ids: Mapping[str, int], lstrip: Collection[str] = (), rstrip: Collection[str] = ()
    ) -> None:
        self.ids = dict(ids)
        self.tokens = frozenset(ids)
        self.lstrip = self.tokens.intersection(lstrip)
        self.rstrip = self.tokens.intersection(rstrip)

    def apply(self, text: str) -> Sequence[Piece]:
        parts = cut_at_special_tokens(text, self.tokens)  # text, token, text, ..., text
        if self.lstrip or self.rstrip:
            for i in range(1, len(parts), 2):
                if parts[i] in self.lstrip:
                    parts[i - 1] = parts[i - 1].rstrip(WHITESPACE)
                if parts[i] in self.rstrip:
                    parts[i + 1] = parts[i + 1].lstrip(WHITESPACE)
        pieces: list[Piece] = list(parts)
        pieces[1::2] = [self.ids[token] for token in parts[1::2]]
        return [piece for piece in pieces if piece != ""]

    def __repr__(self) -> str:
        shown = [repr(token) for token in sorted(self.ids, key=len)[:3]]
        more = [f"and {len(self.ids) - 3} more"] if len(self.ids) > 3 else []
        return f"FindTokens({', '.join(shown + more)})"


@dataclass(frozen=True)
class Normalize(Step):
    r"""Of the ways to write a character, choose one: that of a Unicode normal form.

    >>> Normalize("NFC")(["cafe\u0301"]) == ["caf\xe9"]  # e and an accent become one character
    True
    """

    form: Literal["NFC", "NFD", "NFKC", "NFKD"]

    def __post_init__(self) -> None:
        if self.form not in FORMS:
            raise ValueError(f"form must be one of {FORMS}, not {self.form!r}")

    def apply(self, text: str) -> Sequence[str]:
        if text.isascii():
            return [text]
        # Nothing combines with an ASCII character after it, and most such blocks need no work.
        return ["".join(map(self._normalized, _BLOCK.findall(text)))]

    def _normalized(self, text: str) -> str:
        if unicodedata.is_normalized(self.form, text):
            return text
        parts = _AFTER_UNICODE_9.split(text)
        parts[::2] = [unicodedata.normalize(self.form, part) for part in parts[::2]]
        return "".join(parts)


@dataclass(frozen=True)
class Split(Step):
    """Cut text into the chunks of a pattern, as `jbpe.split.split` does.

    >>> Split("gpt2")(["to be", 7, "or not"])
    ['to', ' be', 7, 'or', ' not']
    """

    pattern: str

    def __post_init__(self) -> None:
        compile_pattern(self.pattern)

    def apply(self, text: str) -> Sequence[str]:
        return split(text, self.pattern)


@dataclass(frozen=True)
class Digits(Step):
    """Cut out each digit, or else each run of digits.

    >>> Digits()(["in 26"]), Digits(individual=False)(["in 26"])
    (['in ', '2', '6'], ['in ', '26'])
    """

    individual: bool = True

    @property
    def pattern(self) -> str:
        digit = rf"[\p{{N}}{NEWER_DIGITS}]"
        return digit if self.individual else digit + "+"

    def apply(self, text: str) -> Sequence[str]:
        if text.isascii():  # There Python's own `re` is quicker.
            parts = re.split("([0-9])" if self.individual else "([0-9]+)", text)
            return [part for part in parts if part]
        return split(text, self.pattern)


@dataclass(frozen=True)
class Punctuation(Step):
    """Cut out each punctuation mark, or each run of them, or leave it with the text on one side.

    >>> Punctuation()(["no?! so"]), Punctuation("Contiguous")(["no?! so"])
    (['no', '?', '!', ' so'], ['no', '?!', ' so'])
    """

    behavior: str = "Isolated"

    def __post_init__(self) -> None:
        if self.behavior not in BEHAVIORS:
            raise ValueError(f"behavior must be one of {tuple(BEHAVIORS)}, not {self.behavior!r}")

    @property
    def pattern(self) -> str:
        return BEHAVIORS[self.behavior].format(punctuation())

    def apply(self, text: str) -> Sequence[str]:
        return [part for part in re.split(f"({self.pattern})", text) if part]


def split_bytes_by(steps: Iterable[Step], data: bytes) -> list[bytes]:
    r"""Cut as steps after `ByteLevel` do. They see each byte's stand-in, and not the characters.

    >>> split_bytes_by([Digits()], "м!".encode())  # The stand-in of 0xBC is ¼.
    [b'\xd0', b'\xbc', b'!']
    """
    lengths = (len(str(part)) for part in run(steps, [to_stand_ins(data)]))
    return [data[start:end] for start, end in pairwise(accumulate(lengths, initial=0))]


@dataclass(frozen=True)
class AddPrefixSpace(Step):
    """Start each str with a space, so that a first word gets the ids that it has further on.

    >>> AddPrefixSpace()(["tea", 7, " tea"])
    [' tea', 7, ' tea']
    """

    def apply(self, text: str) -> Sequence[str]:
        return [text if text.startswith(" ") else " " + text]


class Merge(Step):
    """BPE itself: start from the ids of a chunk's bytes, and merge them by `rules`.

    A chunk whose bytes are in `whole` gets that one id, with no merging. Any `splits` cut its
    bytes further, first of all.

    >>> Merge(byte_ids={104: 1, 105: 2}, rules={(1, 2): (0, 3)})(["hih", 7])
    [3, 1, 7]
    """

    def __init__(
        self,
        byte_ids: Mapping[int, int],
        rules: Rules,
        whole: Mapping[bytes, int] | None = None,
        splits: Sequence[Step] = (),
    ) -> None:
        self.byte_ids, self.rules, self.whole, self.splits = byte_ids, rules, whole or {}, splits

    def apply(self, text: str) -> Sequence[int]:
        if not self.splits:
            return self._merge(to_bytes(text), text)
        parts = split_bytes_by(self.splits, to_bytes(text))
        return [token for part in parts for token in self._merge(part, text)]

    def _merge(self, data: bytes, text: str) -> list[int]:
        if data in self.whole:
            return [self.whole[data]]
        try:
            ids = [self.byte_ids[byte] for byte in data]
        except KeyError as error:
            byte = error.args[0]
            character = next(character for character in text if byte in to_bytes(character))
            raise ValueError(
                f"this tokenizer cannot encode {character!r} (U+{ord(character):04X}), as it has "
                f"no token for the byte {byte:#04x}: remove or replace that character"
            ) from None
        return merge_by_rank(ids, self.rules.get)

    def __repr__(self) -> str:
        splits = f", splits={list(self.splits)}" if self.splits else ""
        return f"Merge({counted(len(self.rules), 'merge')}{splits})"


def merge_by_rank(
    start: Sequence[Token],
    rule_for: Callable[[tuple[Token, Token]], tuple[float, Token] | None],
    fewest: int = 1,
) -> list[Token]:
    """Merge a pair at a time, the lowest rank first and then the leftmost, down to `fewest` tokens.

    `rule_for` gives a pair's rank and the token that it makes, if it can merge. Where every rule
    uses only tokens that earlier rules make, this equals replaying them in order.
    A heap hands out the next pair, so that a long chunk is not searched again after each merge.

    >>> rules = {(7, 7): (0, 8), (8, 7): (1, 9)}
    >>> merge_by_rank([7, 7, 7, 7, 7], rules.get)  # 8 7 7 7, then 8 8 7
    [8, 9]
    """
    length = end = len(start)
    tokens: list[Any] = [*start, None]  # A token never moves. One that is taken leaves a None.
    before, after = list(range(-1, end)), list(range(1, end + 1))
    heap = []
    for at, pair in enumerate(pairwise(start)):
        if rule := rule_for(pair):
            heap.append((rule[0], at, pair, rule[1]))
    heapify(heap)
    while heap and length > fewest:
        _, at, (left, right), new = heappop(heap)
        taken = after[at]
        if tokens[at] != left or tokens[taken] != right:
            continue  # An earlier merge has used one of the two.
        beyond, previous = after[taken], before[at]
        tokens[at], tokens[taken], after[at], before[beyond] = new, None, beyond, at
        length -= 1
        if previous >= 0 and (rule := rule_for(pair := (tokens[previous], new))):
            heappush(heap, (rule[0], previous, pair, rule[1]))
        if beyond < end and (rule := rule_for(pair := (new, tokens[beyond]))):
            heappush(heap, (rule[0], at, pair, rule[1]))
    return [token for token in tokens if token is not None]


def run(steps: Iterable[Step], pieces: list[Piece]) -> list[Piece]:
    """What is left of `pieces` after all the `steps`."""
    for step in steps:
        pieces = step(pieces)
    return pieces
