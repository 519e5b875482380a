"""The output folder. One run has it at a time, and what that run replaces is kept."""

import hashlib
import itertools
import re
import shutil
import sys
import time
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

from filelock import FileLock, Timeout

from jbpe._support.atomic import write_file
from jbpe_classroom.grading.classroom.students import Student

GRADES, GRADEBOOK = "grades.csv", "gradebook.csv"
FOR_EXCEL = {GRADES: "grades_excel.csv", GRADEBOOK: "gradebook_excel.csv"}
"""The same tables with a byte-order mark, which Excel needs and a script would trip over."""
REPORT, UPLOAD, ZIP = "report.html", "upload.csv", "feedback.zip"
FILES = (*FOR_EXCEL, *FOR_EXCEL.values(), REPORT, UPLOAD, ZIP)
ANSWERS, FEEDBACK, MARKING, RECORD_FOLDER = "answers", "feedback", "marking", "jbpe-record"
RECORD = f"{RECORD_FOLDER}/results.json"
SIGNATURE = '<meta name="generator" content="jbpe grade">'
LOCK = ".jbpe.lock"


class Folder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.earlier: Path | None = None
        """The dated folder that has what was here before."""
        self.blocked: dict[str, str] = {}
        """The files that are not as this run would have them, each with the system's reason."""
        self._uncopied: set[str] = set()
        self._seen = self._version()

    def require_apart(self, submissions: Path | None, *tables: Path | None) -> None:
        """Refuse a folder in which the results could replace, or hide, an input."""
        out, path = self.path.resolve(), submissions and submissions.resolve()
        if out.exists() and not out.is_dir():
            raise ValueError(f"--out must be a folder, and {out} is a file")
        for given in filter(None, (path, *tables)):
            if any(
                given.resolve().is_relative_to(out / n) for n in (*FILES, FEEDBACK, RECORD_FOLDER)
            ):
                raise ValueError(
                    f"the results would replace {given}: move it, or choose another --out"
                )
        if path and any(path.is_relative_to(out / name) for name in (ANSWERS, MARKING)):
            raise ValueError(f"the results go into {path}: move it, or choose another --out")
        if path and (out == path or out.is_relative_to(path) and any(out.rglob("*.ipynb"))):
            raise ValueError(f"{out} holds submissions: give --out a folder of its own")

    @contextmanager
    def held(self) -> Iterator[None]:
        """The system lets go of the lock when its process ends, however that happens."""
        busy = f"another run is writing to {self.path}: wait for it, or choose another --out"
        self.path.mkdir(parents=True, exist_ok=True)
        try:
            lock = FileLock(self.path / LOCK).acquire(timeout=0)
        except Timeout:
            raise ValueError(busy) from None
        with lock:
            if self._version() != self._seen:
                raise ValueError(busy)
            yield

    def put_away(self, pages: Collection[str], others: Collection[str]) -> list[str]:
        """Copy all that a run writes into a dated folder, and return the names.

        That includes any file with the name of one of `pages` or `others`, whoever made it. They
        are copied because a file that Excel has open cannot be moved.
        """
        taken = {page.casefold() for page in pages}
        names = [*FILES, *self._files(f"{RECORD_FOLDER}/**")]
        wanted = {name.casefold() for name in others}
        beside = [*self._files(MARKING), *self._files(f"{ANSWERS}/*")]
        names += [name for name in beside if name.casefold() in wanted]
        for name in self._files(FEEDBACK):
            if name.casefold() in taken or _is_our_page(self.path / name):
                names.append(name)
        if not (names := [name for name in names if (self.path / name).is_file()]):
            return []
        date = time.strftime("earlier-%Y-%m-%d-%H%M%S")
        dated = itertools.chain([date], (f"{date}-{n}" for n in itertools.count(2)))
        self.earlier = next(self.path / name for name in dated if not (self.path / name).exists())
        for name in names:
            (self.earlier / name).parent.mkdir(parents=True, exist_ok=True)
            self._attempt(name, partial(shutil.copy2, self.path / name, self.earlier / name))
        self._uncopied = set(self.blocked)
        return names

    def write(self, name: str, text: str | bytes) -> None:
        content = text.encode(errors="backslashreplace") if isinstance(text, str) else text
        self._attempt(name, partial(write_file, self.path / name, content))

    def remove(self, name: str) -> None:
        self._attempt(name, partial((self.path / name).unlink, missing_ok=True))

    def _attempt(self, name: str, action: Callable[[], object]) -> None:
        """A file that cannot be changed, as when Excel has it open, holds up no other."""
        if name not in self._uncopied:
            try:
                action()
                self.blocked.pop(name, None)
            except OSError as error:
                self.blocked[name] = error.strerror or str(error)

    def _files(self, folder: str) -> list[str]:
        return [p.relative_to(self.path).as_posix() for p in sorted(self.path.glob(f"{folder}/*"))]

    def _version(self) -> bytes:
        """It changes if another run comes and goes while this one is getting ready."""
        return (self.path / RECORD).read_bytes() if (self.path / RECORD).is_file() else b""


def page_names(students: list[Student]) -> dict[Student, str]:
    """A file name for each student that is safe, and distinct, on every file system.

    >>> list(page_names([Student("Zoë"), Student("<b>")]).values())
    ['feedback/Zoë.html', 'feedback/b.html']
    """
    encoding = sys.getfilesystemencoding()
    names = {s: s.name.encode(encoding, "replace").decode(encoding) for s in students}
    stems = {s: re.sub(r"[^\w-]+", "_", name).strip("_-")[:60] for s, name in names.items()}
    taken = Counter(stem.casefold() for stem in stems.values())
    for student, stem in stems.items():
        if taken[stem.casefold()] > 1 or re.fullmatch(r"|con|prn|aux|nul|(com|lpt)\d", stem, re.I):
            stems[student] += "-" + hashlib.sha256(ascii(student).encode()).hexdigest()[:8]
    return {student: f"{FEEDBACK}/{stem}.html" for student, stem in stems.items()}


def _is_our_page(path: Path) -> bool:
    with suppress(OSError), path.open("rb") as file:
        return path.suffix == ".html" and SIGNATURE.encode() in file.read(400)
    return False
