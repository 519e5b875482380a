"""Which of the files that came with a notebook are put beside it when it is run."""

import re
import sys
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from functools import cache
from importlib.metadata import packages_distributions
from pathlib import PurePosixPath

from jbpe_classroom.grading.notebook.cells import MOST_CODE, TOO_LONG, Cell, read_cells

MOST_FILES = 200
MOST_BYTES = 10 * 2**20
LARGEST_UNNAMED = 2**18
"""For a file that no code names. It may still be found by a pattern, such as `*.txt`."""

SETTINGS = re.compile(
    r"(conftest|(site|user)customize|(ipython|jupyter)\w*_config)\.\w+|course\.toml"
    r"|pytest\.(ini|toml)|tox\.ini|setup\.cfg|pyproject\.toml|.*\.(pth|(dist|egg)-info)",
    re.I,
)
COMPILED = (".pyc", ".pyo", ".pyd", ".so")


def beside(
    cells: list[Cell], sizes: Mapping[str, int], read: Callable[[str], bytes]
) -> dict[str, bytes]:
    """The files that grading reads, of those whose `sizes` are given by their relative paths.

    Those that the code names come first. Another notebook is taken only if it is named. So is a
    file right beside it with an `objection`, which the grader then reports and does not place.
    """
    found: dict[str, bytes] = {}

    def take(path: str) -> None:
        if len(found) < MOST_FILES and sum(map(len, found.values())) + sizes[path] <= MOST_BYTES:
            found[path] = read(path)

    left = [path for path in sizes if not objection(path) or re.fullmatch(r"\w+\.\w+", path)]
    left.sort(key=lambda path: (sizes[path], path))
    code = "\n".join(cell.source for cell in cells if cell.is_code)
    while named := [path for path in left if is_named(path, code)]:
        left = [path for path in left if path not in named]
        for path in named:
            take(path)
        code = "\n".join(text for path in named for text in code_in(path, found.get(path, b"")))
    for path in left:
        if sizes[path] <= LARGEST_UNNAMED and not path.endswith(".ipynb") and not objection(path):
            take(path)
    return dict(sorted(found.items()))


def objection(path: str, instructors: Collection[str] = ()) -> str:
    """Why a file is never placed, or "". `instructors` are the files of the added exercises.

    >>> objection("utils/random.py"), objection("random.py")
    ('', 'it has the name of an installed module')
    """
    file = PurePosixPath(path)
    if not path or re.search(r"(^|/)([./]|__pycache__/|$)|[\\:\0]", path):
        return "it is hidden, or does not lie in or below the notebook's folder"
    if any(map(SETTINGS.fullmatch, file.parts)):
        return "a file of that name would change how the notebook is run"
    if file.suffix.lower() in COMPILED:
        return "it is compiled, and cannot be read"
    is_added = file.name in {PurePosixPath(name).name for name in instructors}
    is_solution = file.parent.name == "solutions" and file.suffix == ".ipynb"
    if is_added or is_solution or {"jbpe", "jbpe_classroom"} & set(file.parts):
        return "it is one of the course's own files"
    module = re.fullmatch(r"(\w+)(/__init__)?\.py", path)
    return "it has the name of an installed module" if module and module[1] in _installed() else ""


def is_named(path: str, code: str) -> bool:
    """Whether `code` has the file's name, or imports or runs a module that it is part of."""
    file = PurePosixPath(path)
    name = rf"(?<![\w.]){re.escape(file.name)}(?!\w)"
    module = re.escape(file.parts[0].removesuffix(".py"))
    imports = rf"\b(import|from|import_module|run)\b[^\n.#]*\b{module}\b"
    return bool(re.search(f"{name}|{imports}" if file.suffix == ".py" else name, code))


def code_in(path: str, content: bytes) -> list[str]:
    """The code cells of a notebook, or the text of a module."""
    if path.endswith(".ipynb"):
        with suppress(ValueError):
            return [cell.source for cell in read_cells(content) if cell.is_code]
    return [content.decode("utf-8-sig", "replace")] if path.endswith((".py", ".ipy")) else []


def sorted_out(
    cells: list[Cell], files: Mapping[str, bytes], instructors: Collection[str]
) -> tuple[dict[str, bytes], dict[str, str]]:
    """The files to place, and the objection to each other one that the notebook names."""
    code = "\n".join(cell.source for cell in cells if cell.is_code)
    placed, refused = {}, {}
    sizes = {path: len(content) for path, content in files.items()}
    for path, content in beside(cells, sizes, files.__getitem__).items():
        why = objection(path, instructors)
        if not why and sum(map(len, code_in(path, content))) > MOST_CODE:
            why = TOO_LONG
        if not why:
            placed[path] = content
        elif is_named(path, code):
            refused[path] = why
    return placed, refused


@cache
def _installed() -> set[str]:
    return {*sys.stdlib_module_names, *packages_distributions(), "jbpe", "jbpe_classroom"}
