"""Read CSV however a spreadsheet has saved it, and write it so that a spreadsheet can open it."""

import csv
import io
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from jbpe.text_files import BOM, decode_text
from jbpe_classroom.grading.classroom.students import words

DELIMITERS = ",;\t|"
OLD_ENCODING = "cp1252"
MOST_FAULTS = 10

Row = list[str]


@dataclass(frozen=True)
class Line:
    file: Path
    number: int
    """As a spreadsheet shows it."""
    cells: list[tuple[str, str]]
    """Each under its title, which is in lower case and has only single spaces between words."""

    @property
    def place(self) -> str:
        return f"{self.file}, row {self.number}"

    def __getitem__(self, title: str) -> str:
        return next((cell for own, cell in self.cells if own == title), "")


def read_lines(path: Path, is_header: Callable[[list[str]], bool], header: str) -> list[Line]:
    """The rows below the first that `is_header`. `header` says in words what that takes."""
    for _, table in readings(path.read_bytes(), str(path)):
        titled = {number: [" ".join(words(cell)) for cell in row] for number, row in table.items()}
        if start := next((number for number in table if is_header(titled[number])), None):
            titles = titled[start]
            return [
                Line(path, n, list(zip(titles, map(unquoted, row), strict=True)))
                for n, row in table.items()
                if n > start and titled[n] != titles  # Files may have been pasted together.
            ]
    raise ValueError(f"{path} needs a first row {header}")


def readings(data: bytes, name: str) -> Iterator[tuple[str, dict[int, Row]]]:
    """A CSV file's table by each delimiter in turn, with no empty rows and no short ones.

    Each row is under the number that a spreadsheet shows beside it.
    """
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise ValueError(f"{name} is a workbook: save it as CSV, and give that file")
    text = decode_text(data, name, exact=True, fallback=OLD_ENCODING).removeprefix(BOM)
    text = re.sub(r'\A"?sep=[^\r\n]*\r?\n?', "", text)  # Excel's note to itself.
    for delimiter in DELIMITERS:
        lines = io.StringIO(text, newline="")
        try:
            table = list(csv.reader(lines, delimiter=delimiter, skipinitialspace=True))
        except csv.Error:
            continue
        width = max(map(len, table), default=0)
        rows = ((n, row) for n, row in enumerate(table, 1) if "".join(row).strip())
        yield delimiter, {n: row + [""] * (width - len(row)) for n, row in rows}


def as_csv(rows: Iterable[Iterable[str]], delimiter: str = ",") -> str:
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(rows)
    return text.getvalue()


def as_text(cell: str) -> str:
    """A cell that a spreadsheet will not take for a formula.

    >>> [as_text(cell) for cell in ("=1+1", " @x", "-2,5", "-", "Ada")]
    ["'=1+1", "' @x", '-2,5', '-', 'Ada']
    """
    cell = re.sub(r"[\x00-\x08\x0b\x0c\x0e-\x1f]", "\ufffd", cell)
    risky = cell.lstrip().startswith(("=", "+", "-", "@")) or cell.startswith(("\t", "\r"))
    return f"'{cell}" if risky and not re.fullmatch(r"-[\d.,]*", cell) else cell


def as_id(cell: str) -> str:
    """A spreadsheet may have made 12345 into 12,345 or 12345.0 or ="12345"."""
    cell = re.sub(r"[.,]0{1,2}$", "", cell.strip("=\"'"))
    return re.sub(r"[\s,.'’]", "", cell) if re.fullmatch(r"\d[\d\s,.'’]*", cell) else ""


def as_number(cell: str) -> float | None:
    r"""
    >>> [as_number(cell) for cell in (" 10,50", "1,000.00", "12.125", "(read only)", "1\n2\n3")]
    [10.5, 1000.0, 12.125, None, None]
    >>> as_number("1.000E+01"), as_number("4,67e0")
    (10.0, 4.67)
    """
    cell = unicodedata.normalize("NFKC", cell).strip()
    if re.fullmatch(r"\d+([.,]\d*)?E[+-]?\d\d?", cell, re.I):
        return float(cell.replace(",", "."))
    found = re.fullmatch(r"(\d+|\d{1,3}(?:[ ,.'’]\d{3})+?)(?:[.,](\d+))?", cell)
    return float(f"{re.sub(r'[^0-9]', '', found[1])}.{found[2] or 0}") if found else None


def unquoted(cell: str) -> str:
    """Without what keeps a spreadsheet from taking it for a formula or a number.

    >>> unquoted("'-2 for lateness "), unquoted('="007"'), unquoted("'tis")
    ('-2 for lateness', '007', "'tis")
    """
    cell = re.sub(r"\r\n?", "\n", cell).strip()
    return re.sub(r"""^'(?=\s*[=+@-]|\d+$)|^="(.*)"$""", r"\1", cell)


class Faults:
    """Gathers what is wrong with each row, so that one run names them all."""

    def __init__(self) -> None:
        self.found: list[str] = []

    @contextmanager
    def of(self, line: Line) -> Iterator[None]:
        try:
            yield
        except ValueError as error:
            self.found.append(f"{line.place}: {error}")

    def refuse(self) -> None:
        if self.found:
            lines = self.found[:MOST_FAULTS]
            if len(self.found) > MOST_FAULTS:
                lines.append(f"and {len(self.found) - MOST_FAULTS} more")
            raise ValueError("\n".join(["nothing was changed, because of these rows:", *lines]))
