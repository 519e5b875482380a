"""Reading text files as people save them: with a byte-order mark, with CRLF, or in UTF-16.

Nothing here depends on the locale, and no encoding is guessed.
"""

import codecs
import os
from pathlib import Path

BOM = "\ufeff"

# UTF-32 comes first, because its little-endian mark begins with UTF-16's.
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8",
}


def read_text(
    path: str | os.PathLike[str], encoding: str | None = None, *, exact: bool = False
) -> str:
    """The text of the file at `path`. The options are those of `decode_text`."""
    return decode_text(Path(path).read_bytes(), os.fspath(path), encoding, exact=exact)


def decode_text(data: bytes, name: str, encoding: str | None = None, *, exact: bool = False) -> str:
    r"""The text in `data`, with no byte-order mark and with `\n` for every line end.

    A byte-order mark decides the encoding; without one it is `encoding`, or else UTF-8. With
    `exact`, line ends and a UTF-8 mark stay as they are. `name` is the file's name in errors.

    >>> decode_text("up\r\ndown".encode("utf-16"), "notes.txt")
    'up\ndown'
    >>> decode_text(b"\xef\xbb\xbfup\r\n", "notes.txt", exact=True)
    '\ufeffup\r\n'
    """
    marked = next((codec for mark, codec in _MARKS.items() if data.startswith(mark)), None)
    if not marked and not encoding:
        _refuse_unmarked_utf16(data, name)
    codec = marked or encoding or "utf-8"
    try:
        text = data.decode(codec)
    except LookupError:
        raise ValueError(f"{codec!r} is not a text encoding: try cp1252 or utf-16") from None
    except UnicodeDecodeError as error:
        before = _tidy(data[: error.start].decode(codec, "replace"))
        line, column = before.count("\n") + 1, len(before) - before.rfind("\n")
        advice = (
            "The file is damaged, or mixes encodings: save it again as UTF-8 (--encoding cannot "
            "overrule its byte-order mark)."
            if marked
            else _advice("latin-1" if encoding else "cp1252")
        )
        raise ValueError(
            f"{name}, line {line}, column {column}: byte {data[error.start]:#04x} is not valid "
            f"{codec.upper()}. {advice}"
        ) from None
    return text if exact else _tidy(text)


def _tidy(text: str) -> str:
    return text.removeprefix(BOM).replace("\r\n", "\n").replace("\r", "\n")


def _refuse_unmarked_utf16(data: bytes, name: str) -> None:
    """English in UTF-16 is also valid UTF-8, with a NUL beside each letter: a silent misread."""
    start = data[:4096]
    even, odd = start[::2].count(0), start[1::2].count(0)
    if len(data) % 2 == 0 and abs(even - odd) > max(1, len(start) // 8):
        raise ValueError(
            f"{name}, line 1: the NUL bytes look like UTF-16 without a byte-order mark. "
            + _advice("utf-16-le" if odd > even else "utf-16-be")
        )


def _advice(example: str) -> str:
    return (
        f"Save the file as UTF-8, or name its encoding, as in --encoding {example} "
        f'(in Python, encoding="{example}").'
    )
