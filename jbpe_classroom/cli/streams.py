"""What the tokenizer commands share: files or standard streams in and out, and progress."""

import os
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Annotated, BinaryIO

import typer
from tqdm import tqdm

from jbpe._support.atomic import atomic_write, naming_full_disk
from jbpe.text_files import decode_stream

STANDARD = "-"
"""In place of a file's name: standard input or output."""

BLOCK_BYTES = 2**20

Corpus = Annotated[
    list[str],
    typer.Argument(metavar="CORPUS...", help="Text files to learn from, or - for standard input."),
]
TextInput = Annotated[
    str, typer.Argument(metavar="INPUT", help="A text file, or - for standard input.")
]
IdsInput = Annotated[
    str, typer.Argument(metavar="INPUT", help="A file of ids, or - for standard input.")
]
Output = Annotated[
    str, typer.Argument(metavar="OUTPUT", help="The file to write, or - for standard output.")
]
Encoding = Annotated[
    str | None,
    typer.Option(
        metavar="NAME",
        help="The input's encoding, such as cp1252. UTF-8 and Notepad's UTF-16 need none.",
    ),
]


def read_text(
    name: str, encoding: str | None, bar: tqdm | None = None, exact: bool = False
) -> Iterator[str]:
    return decode_stream(read_blocks(name, bar), shown(name), encoding, exact=exact)


def read_blocks(name: str, bar: tqdm | None) -> Iterator[bytes]:
    """The bytes of a file, or of standard input. They are counted on `bar`."""
    with nullcontext(sys.stdin.buffer) if name == STANDARD else open(name, "rb") as file:
        while block := file.read(BLOCK_BYTES):
            if bar is not None:
                bar.update(len(block))
            yield block


def shown(name: str) -> str:
    """An input's name in messages."""
    return "standard input" if name == STANDARD else name


def check_output(name: str, inputs: Iterable[str]) -> None:
    """Refuse, before any long work, an output that cannot be written or would replace an input."""
    if name == STANDARD:
        return
    path = Path(name)
    if path.is_dir():
        raise ValueError(f"cannot write {name}: it is a folder")
    if not path.parent.is_dir():
        raise ValueError(f"cannot write {name}: there is no folder {path.parent}")
    if not os.access(path if path.exists() else path.parent, os.W_OK):
        raise ValueError(f"cannot write {name}: permission denied")
    if path.is_file() and any(os.path.isfile(other) and path.samefile(other) for other in inputs):
        raise ValueError(f"cannot write {name}: it is also an input, which would be lost")


def write_output(name: str, parts: Iterable[bytes]) -> None:
    """Write all of `parts` to `open_output(name)`."""
    with open_output(name) as file:
        file.writelines(parts)


@contextmanager
def open_output(name: str) -> Iterator[BinaryIO]:
    """A place for bytes, which no locale can alter. A file appears whole or not at all."""
    if name == STANDARD:
        with naming_full_disk("standard output"):
            yield sys.stdout.buffer
            sys.stdout.buffer.flush()
    else:
        with atomic_write(name) as file:
            yield file


def pieces(parts: Iterable[str], size: int = 1_000_000) -> list[str]:
    """A text, cut afresh into pieces of at least `size` characters, and only after whitespace.

    >>> pieces(["to b", "e or not"], 4)
    ['to be ', 'or not']
    """
    return re.findall(rf"(?s).{{1,{size}}}\S*\s?", "".join(parts))


def progress(doing: str, total: int | None = None) -> tqdm:
    """A bar that shows only on a terminal."""
    layout = None if total else "{desc}..."
    return tqdm(desc=doing, total=total, bar_format=layout, unit="", leave=False, disable=None)


def reading(doing: str, names: Iterable[str], output: str = "") -> tqdm:
    """A bar for `read_blocks`. A missing file is an error at once."""
    sizes = [0 if name == STANDARD else os.stat(name).st_size for name in names]
    total = sum(sizes) if all(sizes) else None
    hidden = True if output == STANDARD and sys.stdout.isatty() else None  # None leaves it to tqdm.
    return tqdm(desc=doing, total=total, unit="B", unit_scale=True, leave=False, disable=hidden)
