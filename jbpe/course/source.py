"""What the checker takes from a lesson's source, which is in jupytext's percent format.

A cell's title is its role. The other cells hold prose, model answers and JAX solutions, which no
check runs and no hand-out holds. The wheel's build uses this file too, so it imports only the
standard library.
"""

import ast
import re
from collections.abc import Callable
from pathlib import Path

SOURCES = ("lesson.py", "exercises.py")
FOR_THE_CHECKER = ("checker", "given", "reference")
FOR_THE_BUILD = ("drawing.py", "figures.py")
IN_A_WHEEL = "jbpe/course/lessons"

IsSecret = Callable[[str, str, float], bool]
"""Whether to leave out a rubric, given its lesson, its question's name and its own points."""


def for_checker(source: str) -> str:
    r"""With blank lines for the other cells, so that each line keeps its number.

    >>> for_checker("# %% solution\nx = 1\n# %% checker\ny = 2\n")
    '\n\n# %% checker\ny = 2\n'
    """
    return "".join(cell if _is_needed(cell) else "\n" * cell.count("\n") for cell in _cells(source))


def shipped(lessons: Path, is_secret: IsSecret = lambda *_: False) -> dict[str, bytes]:
    """The files in the folder `lessons` as students may have them, by their paths in a wheel."""
    files = {}
    for path in sorted(lessons.rglob("*")):
        name = path.relative_to(lessons)
        is_clutter = any(part.startswith((".", "__")) for part in name.parts)
        if path.is_dir() or is_clutter or path.name in FOR_THE_BUILD:
            continue
        content = path.read_bytes()
        if path.name in SOURCES:
            content = _less_rubrics(_needed(path), path.parent.name[1:], is_secret).encode()
        files[f"{IN_A_WHEEL}/{name.as_posix()}"] = content
    return files


def checks_text(lessons: Path, lesson: str) -> str:
    """All of `lessons` that a verdict in `lesson` depends on. It is the same in a wheel."""
    folder = lessons / f"l{lesson}"
    texts = [own := _needed(folder / "exercises.py")]
    for path in sorted([*lessons.glob("*.py"), *folder.glob("*.*")]):
        is_imported = re.search(rf"^from jbpe.course.lessons\b.*\b{path.stem}\b", own, re.M)
        if is_imported or f'"{path.name}"' in own:
            texts.append(path.read_text(encoding="utf-8"))
    return "\n".join(line for text in texts for line in text.splitlines() if line)


def declared_in(code: str) -> dict[str, dict[str | None, ast.expr]]:
    """The arguments of each `X = Exercise(...)`, `Written` or `Prediction`, by its name, "x"."""
    found = {}
    for statement in ast.parse(code).body:
        match statement:
            case ast.Assign([ast.Name(variable)], ast.Call(ast.Name(kind), keywords=keywords)):
                if kind in ("Exercise", "Written", "Prediction"):
                    given = {keyword.arg: keyword.value for keyword in keywords}
                    name = ast.literal_eval(given["name"]) if "name" in given else variable.lower()
                    found[name] = given
    return found


def _less_rubrics(code: str, lesson: str, is_secret: IsSecret) -> str:
    rubrics = []
    for name, given in declared_in(code).items():
        if "rubric" in given:
            points = ast.literal_eval(given["points"]) if "points" in given else 0
            if is_secret(lesson, name, points):
                rubrics.append(ast.get_source_segment(code, given["rubric"]))
    for rubric in rubrics:
        code = code.replace(f"rubric={rubric}", "rubric=[]")
    return code


def _needed(path: Path) -> str:
    return "".join(filter(_is_needed, _cells(path.read_text(encoding="utf-8"))))


def _cells(source: str) -> list[str]:
    return re.split(r"^(?=# %%)", source, flags=re.M)


def _is_needed(cell: str) -> bool:
    return cell.startswith(tuple(f"# %% {role}" for role in FOR_THE_CHECKER))
