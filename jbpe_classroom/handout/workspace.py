"""A student's own copy of the course: laying it out, and bringing it up to date."""

import json
import shutil
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from importlib.util import find_spec
from itertools import count
from pathlib import Path

from jbpe._support.atomic import write_file
from jbpe._support.paths import MATERIAL
from jbpe._support.wording import prefixed
from jbpe.course.config import Config
from jbpe.course.notebooks import digest, digests, parsed, written
from jbpe.handout.needs import JAX, OPTIONAL
from jbpe.handout.refreshing import changes, refreshed, terms
from jbpe_classroom.handout.reading import Place
from jbpe_classroom.handout.shipping import DATA, NOTEBOOKS, material
from jbpe_classroom.handout.tailoring import tailored

CONTENTS = (
    *NOTEBOOKS,
    "exercises/course.toml",  # an instructor's changes, and the exercises that they add
    "exercises/**/*.py",
    *DATA,
)
RECORD = "data/.laid_out.json"
"""The digests of each file's cells as it was copied. Students hand in from the other folders."""
EARLIER = "earlier"

THIS_COMPUTER = Place(
    "this computer",
    lambda need: need in OPTIONAL and not find_spec(need),
    "It is not made for every kind, such as a Mac with an Intel processor. Use Google Colab, with "
    "the notebooks from your instructor or from `python3 run.py handout --for colab --out colab`.",
)

LAB_STYLE = Path(__file__).parent / "lab"


@dataclass(frozen=True)
class Update:
    name: str
    """The file's path in the folder."""
    content: bytes | None
    """None if the course has withdrawn the file."""
    cells_kept: int = 0
    news: tuple[str, ...] = ()
    """How its exercises and their points have changed."""


def lay_out(folder: Path) -> tuple[list[Path], list[Path]]:
    """Copy in whatever `folder` lacks. Returns the files added, and those that were there."""
    if folder.resolve() == MATERIAL:
        raise ValueError(
            f"{folder} holds the course's own files: name another folder, such as work"
        )
    if folder.exists() and not folder.is_dir():
        raise ValueError(f"{folder} is a file, and the course needs a folder")
    course = _course()
    kept = [name for name in course if (folder / name).exists() or (folder / name).is_symlink()]
    added = [name for name in course if name not in kept]
    _put(folder, [Update(name, course[name]) for name in added], course)
    return [folder / name for name in added], [folder / name for name in kept]


def find_folder(start: Path) -> Path | None:
    """The student's copy, from the project's folder or from anywhere that JupyterLab shows."""
    places = start / "work", start, start / ".."
    copies = (place for place in places if place.resolve() != MATERIAL)
    return next((place for place in copies if (place / "exercises").is_dir()), None)


def needs_absent_jax(lesson: str) -> bool:
    """Whether its exercises cannot run here. A student's copy may not say what it needs."""
    notebook = parsed((MATERIAL / "exercises" / f"{lesson}.ipynb").read_bytes())
    return JAX in THIS_COMPUTER.stops(notebook)


def updates(folder: Path) -> tuple[list[Update], list[str]]:
    """What is out of date in `folder`, and why that could not be told of some files."""
    course, record = _course(), _record(folder)
    withdrawn = [n for n in record.keys() - course.keys() if n.endswith((".toml", ".py"))]
    found = [Update(name, None) for name in sorted(withdrawn) if (folder / name).is_file()]
    problems = []
    for name in (name for name in course if (folder / name).is_file()):
        try:
            found += _update(name, (folder / name).read_bytes(), course[name], record.get(name, []))
        except (ValueError, OSError) as error:
            problems.append(f"{folder / name} was left as it is: {error}")
    return found, problems


def apply(folder: Path, found: list[Update]) -> Path:
    """Keep the old files, and only then replace any. Returns the folder that has them."""
    now = datetime.now().strftime("%Y-%m-%d-%H%M")
    names = (folder / EARLIER / (f"{now}-{n}" if n > 1 else now) for n in count(1))
    earlier = next(name for name in names if not name.exists())
    for change in found:
        (earlier / change.name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy2(folder / change.name, earlier / change.name)
    _put(folder, found, _course())
    return earlier


def _update(name: str, copy: bytes, new: bytes, recorded: list[str]) -> Iterator[Update]:
    has_changed = recorded != _digests(name, new)
    if name.endswith(".ipynb"):
        with prefixed("it is damaged, or is not a notebook"):
            theirs, ours = parsed(copy), parsed(new)
        if "worksheets" in theirs:
            raise ValueError("it is in Jupyter's old format 3: open it in JupyterLab and save it")
        if result := refreshed(theirs, ours, recorded):
            said = tuple(changes(terms(theirs), terms(ours)))
            yield Update(name, written(result.notebook), result.theirs, said)
    # A text is the student's to change, but checks follow the other files.
    elif copy.splitlines() != new.splitlines() and (has_changed or not name.startswith("data/")):
        yield Update(name, new)


def _course() -> dict[str, bytes]:
    """Each file as a student gets it today."""
    config = Config.handed_out()
    return {name: _for_a_student(name, file, config) for name, file in material(*CONTENTS).items()}


def _for_a_student(name: str, content: bytes, config: Config) -> bytes:
    if not name.endswith(".ipynb"):
        return content
    notebook = parsed(content)
    with suppress(ModuleNotFoundError):  # Then it is only for reading here.
        notebook = tailored(notebook, Path(name).stem, config)
    # This clears a lesson's stored outputs too, which would answer its predictions.
    return written(THIS_COMPUTER.fitted(notebook))


def _digests(name: str, content: bytes) -> list[str]:
    if name.endswith(".ipynb"):
        return digests(parsed(content))
    return [digest(content.decode(errors="replace"))]


def _record(folder: Path) -> dict[str, list[str]]:
    """The first release kept none."""
    with suppress(OSError, ValueError, TypeError):
        return dict(json.loads((folder / RECORD).read_bytes()))
    return {}


def _put(folder: Path, found: list[Update], course: dict[str, bytes]) -> None:
    """Write the files, and record them as today's."""
    record = _record(folder)
    for change in found:
        if change.content is None:
            (folder / change.name).unlink()
            record.pop(change.name, None)
        else:
            write_file(folder / change.name, change.content)
            record[change.name] = _digests(change.name, course[change.name])
    if found:
        write_file(folder / RECORD, json.dumps(record).encode())
