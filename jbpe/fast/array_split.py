"""Split UTF-8 in NumPy by `split_rules`, without a regex engine."""

import numpy as np

from jbpe.fast.markers import GAP
from jbpe.fast.ragged import Ragged
from jbpe.fast.split_rules import RULES, ascii_doubles, between


def split_bytes(data: bytes, pattern: str, digits: bool = False) -> Ragged:
    r"""The chunks of UTF-8 `data`. Each GAP is a chunk, and the text beside it ends there.

    With `digits`, so it is with each digit, as if `Digits` had cut the text first.

    >>> split_bytes("I'll go né\n".encode(), "gpt2").edges.tolist()
    [0, 1, 4, 7, 11, 12]
    """
    padded = np.frombuffer(data + bytes([GAP]), np.uint8)

    def rule(chars: np.ndarray) -> np.ndarray:
        if digits:
            chars = chars.copy()
            chars[between(chars, "0", "9")] = GAP
        return RULES[pattern](chars)

    if padded.view(np.int8).min() == -1:  # All is ASCII but the GAPs, which read as -1.
        starts = rule(padded)
    else:
        begins_character = (padded & 0xC0) != 0x80
        starts = np.zeros(len(padded), bool)
        starts[begins_character] = rule(_as_ascii(padded, begins_character, digits))
    return Ragged(padded[: len(data)], np.flatnonzero(starts))


def _as_ascii(data: np.ndarray, begins_character: np.ndarray, digits: bool) -> np.ndarray:
    """One byte per character: itself if ASCII, or else an ASCII character of the same class."""
    chars = data[begins_character]
    wide = data[between(data, "\x80", "\xf4")].tobytes().decode()
    code_points = np.frombuffer(wide.encode("utf-32-le"), "<u4")
    chars[between(chars, "\x80", "\xf4")] = ascii_doubles(digits).take(code_points)
    return chars
