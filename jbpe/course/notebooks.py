"""Notebooks as plain dicts, since `jbpe check` reads them and nbformat is slow to import.

The build describes a cell in its metadata, under "jbpe":

    role       in exercises: "setup", "practice", "statement", "answer" or "check"
               in a lesson: "figure", "predict", "guess", "reveal" or "fold"
    name       of the exercise or the prediction that it is part of
    points     of a statement, with its `heading` less those points, and its `terms` in words
    template   its text with `{{threshold NAME}}` for each threshold that it gives
    links      to other lessons: each one's name, the link, and its text for a hand-out without it
    needs      the packages that it uses, and "download" if it fetches files

A student's copy may have lost that, so its cells are known by their ids and their text.
"""

import json
import re
from collections.abc import Iterable, Iterator
from hashlib import sha256
from typing import Any

from jbpe.text_files import decode_text

Cell = dict[str, Any]
Notebook = dict[str, Any]

NAMED = ("check-", "answer-")
"""Any other cell of ours has the `digest` of its source for an id, which shows if it is edited."""
CHECK = re.compile(r'check\("(\w+)"\)')
SETUP = "setup"
"""The tag of the cells that give the student imports and helpers. The grader supplies its own."""
SOLUTION_MARKER = "### BEGIN SOLUTION"


def parsed(data: bytes) -> Notebook:
    """With each cell's source as one string. `ValueError` says why it is no notebook.

    This asks less than nbformat does, so that a notebook without its metadata still reads.
    """
    notebook = _json(data)
    try:
        sheet = notebook["worksheets"][0] if "worksheets" in notebook else notebook  # nbformat 3
        cells = list(map(_whole, sheet["cells"]))
    except (LookupError, TypeError, AttributeError):
        raise ValueError("it is JSON, but does not hold a notebook's list of cells") from None
    return notebook | {"cells": cells, "metadata": _metadata(notebook)}


def _json(data: bytes) -> Any:
    if data.startswith((b"%PDF", b"PK\x03\x04")):
        raise ValueError("it is a PDF or a zip with a notebook's name")
    text = decode_text(data, "it", fallback="cp1252")  # An editor on Windows may have saved it.
    if not text.strip():
        raise ValueError("the file is empty")
    if text.lstrip().startswith("<"):
        raise ValueError("it is a web page with a notebook's name")
    try:
        return json.loads(text, strict=False)
    except json.JSONDecodeError as error:
        cause = "it has Git conflict markers" if "\n<<<<<<< " in text else "cut short or damaged"
        raise ValueError(f"it is not valid JSON at line {error.lineno}: {cause}") from None
    except RecursionError:
        raise ValueError("its JSON is nested too deeply") from None


def _whole(cell: Cell) -> Cell:
    source = "".join(cell.get("source") or cell.get("input") or "")
    return cell | {"metadata": _metadata(cell), "source": re.sub(r"\r\n?", "\n", source)}


def _metadata(part: Cell | Notebook) -> dict[str, Any]:
    return part["metadata"] if isinstance(part.get("metadata"), dict) else {}


def written(notebook: Notebook) -> bytes:
    """As nbformat writes it, with an id of its own for each cell."""
    cells: dict[str, Cell] = {}
    for cell in notebook["cells"]:
        name = cell.get("id") or digest(cell["source"])
        while name in cells:
            name += "-"
        cells[name] = cell | {"id": name, "source": cell["source"].splitlines(keepends=True)}
    whole = notebook | {"cells": list(cells.values())}
    text = json.dumps(whole, indent=1, sort_keys=True, ensure_ascii=False)
    return f"{text}\n".encode(errors="backslashreplace")  # Which is how JSON spells a surrogate.


def notebook_of(cells: list[Cell], **facts: str) -> Notebook:
    """A new notebook, with `facts` about it in its metadata."""
    metadata = {
        "jbpe": facts,
        "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
        "language_info": {"name": "python"},
    }
    return {"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}


def with_cells(notebook: Notebook, cells: Iterable[Cell]) -> Notebook:
    """For cells of ours. Each gets the id that goes with what it now says."""
    named = (
        cell if cell.get("id", "").startswith(NAMED) else cell | {"id": digest(cell["source"])}
        for cell in cells
    )
    return notebook | {"cells": list(named)}


def with_note(notebook: Notebook, *notes: Cell) -> Notebook:
    """With `notes` under the first cell, which has the title."""
    return with_cells(notebook, [notebook["cells"][0], *notes, *notebook["cells"][1:]])


def digest(text: str) -> str:
    return sha256(text.encode(errors="replace")).hexdigest()[:8]


def digests(notebook: Notebook) -> list[str]:
    return [digest(cell["source"]) for cell in notebook["cells"]]


def markdown(source: str) -> Cell:
    return {"cell_type": "markdown", "metadata": {}, "source": source}


def code(source: str) -> Cell:
    return unrun({"cell_type": "code", "metadata": {}, "source": source})


def is_code(cell: Cell) -> bool:
    return cell.get("cell_type") == "code"


def tags(cell: Cell) -> list[str]:
    return cell["metadata"].get("tags", [])


def unrun(cell: Cell) -> Cell:
    return cell | {"outputs": [], "execution_count": None} if is_code(cell) else cell


def cleared(notebook: Notebook) -> Notebook:
    return notebook | {"cells": list(map(unrun, notebook["cells"]))}


def stored_outputs(cell: Cell) -> Iterator[tuple[dict[str, str], Any]]:
    """Each one's content by media type, and its metadata, to show where the cell cannot run."""
    for output in cell.get("outputs", []):
        data = {kind: "".join(content) for kind, content in output.get("data", {}).items()}
        if "text/html" in data:
            data["text/html"] = data["text/html"].replace(" Run the cell to explore it.", "")
        printed = "".join(output.get("text", "")).rstrip()
        yield data or {"text/plain": printed}, output.get("metadata")


def about(part: Cell | Notebook) -> dict[str, Any]:
    """What the build has said of a cell or a notebook."""
    return part.get("metadata", {}).get("jbpe", {})


def described(cell: Cell, **facts: Any) -> Cell:
    """Add to what is said of `cell`, and return it."""
    cell["metadata"] = cell["metadata"] | {"jbpe": about(cell) | facts}
    return cell


def needs_of(*cells: Cell) -> set[str]:
    """What the build recorded when it ran them."""
    return {need for cell in cells for need in about(cell).get("needs", ())}
