"""All that grading reads of one hand-in, and the folder's copy of it."""

import io
import re
import zipfile
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import PurePosixPath

from jbpe.course.catalog import load_lesson
from jbpe.course.exercise import Lesson
from jbpe.course.notebooks import parsed
from jbpe.handout.stamps import stamp_in
from jbpe_classroom.grading.classroom.files import File
from jbpe_classroom.grading.classroom.students import Sender, digest
from jbpe_classroom.grading.notebook.cells import Cell, cells_in
from jbpe_classroom.grading.notebook.code import Code
from jbpe_classroom.grading.notebook.helpers import beside, code_in
from jbpe_classroom.grading.notebook.plan import plan
from jbpe_classroom.grading.notebook.recognise import by_lesson
from jbpe_classroom.handout.wheels import zipped

NOTEBOOK, BESIDE = "notebook", "beside/"
LONGEST_STAMP = 2000


@dataclass(frozen=True)
class Work:
    lesson: str
    file: File
    neighbours: dict[str, File]
    """The student's other files, by their paths from the notebook's folder."""

    @cached_property
    def content(self) -> bytes:
        return self.file.read()

    @cached_property
    def cells(self) -> list[Cell]:
        name = self.file.parts[-1]
        parts = by_lesson(cells_in(self.content, name), name)
        if self.lesson not in parts:
            raise ValueError(f"it no longer answers {self.lesson}")
        return parts[self.lesson]

    @cached_property
    def helpers(self) -> dict[str, bytes]:
        sizes = {path: file.size for path, file in self.neighbours.items()}
        return beside(self.cells, sizes, self._read)

    @property
    def digest(self) -> str:
        """Running a notebook and saving it again does not change this."""
        texts = [(cell.is_code, cell.is_own, cell.source) for cell in self.cells]
        return digest(ascii((texts, self.helpers)))

    @property
    def stamp(self) -> str:
        """Which settings built it. An export has no stamp, but its headings show their points."""
        with suppress(ValueError):
            if (stamp := stamp_in(parsed(self.content))) is not None:
                return stamp[:LONGEST_STAMP]
        ours = load_lesson(self.lesson)
        usual = {task.name: task.worth for task in (*ours.exercises, *ours.written)}
        text = "\n".join(cell.source for cell in self.cells if cell.is_own)
        shown = re.findall(r"^[# ]*## \d+\. .*`(\w+)`.* \(([\d.]+ points?)\)$", text, re.M)
        changed = [f"{name}: {worth}" for name, worth in sorted(shown) if worth != usual.get(name)]
        return "; ".join(changed)[:LONGEST_STAMP]

    def answer_digests(self, lesson: Lesson) -> dict[str, str]:
        """Of the statements that each answer needs. An answer that cannot be found has none."""
        code = Code(self.cells, lesson.name, [exercise.name for exercise in lesson.exercises])
        helpers = [code_in(path, content) for path, content in self.helpers.items()]
        return {
            exercise.name: digest(ascii([*(s.source for s in needs), *filter(None, helpers)]))
            for exercise, needs in plan(code, list(lesson.exercises)).needs.items()
            if exercise.name in code.definitions and exercise.name not in code.syntax_errors
        }

    def packed(self) -> bytes:
        helpers = {BESIDE + path: content for path, content in self.helpers.items()}
        return zipped({NOTEBOOK: self.content} | helpers)

    @classmethod
    def unpacked(cls, packed: bytes, lesson: str, file: File) -> "Work":
        def holding(content: bytes) -> File:
            return replace(file, read=lambda: content, size=len(content))

        try:
            with zipfile.ZipFile(io.BytesIO(packed)) as archive:
                files = {name: holding(archive.read(name)) for name in archive.namelist()}
        except zipfile.BadZipFile:
            raise ValueError("the folder's copy of it is damaged") from None
        notebook = files.pop(NOTEBOOK)
        return cls(lesson, notebook, {name.removeprefix(BESIDE): files[name] for name in files})

    def _read(self, path: str) -> bytes:
        """A damaged helper fails where the notebook uses it, and that is listed."""
        try:
            return self.neighbours[path].read()
        except (ValueError, OSError):
            return b""


def neighbours_of(notebook: File, files: Iterable[tuple[Sender, File]]) -> dict[str, File]:
    """Those of one student's `files` that lie in or below the notebook's folder."""
    folder, found = notebook.parts[:-1], {}
    for sender, file in sorted(files, key=lambda one: one[0].upload):
        if file.parts[: len(folder)] != folder or file.parts == notebook.parts:
            continue
        if file.is_folder or file.problem or sender.instead:
            continue
        first, *rest = file.parts[len(folder) :]
        for name in _own_names(first, sender):
            found["/".join([name, *rest])] = file
    return found


def _own_names(name: str, sender: Sender) -> list[str]:
    """Without what a service puts before it, and what Canvas adds to a file that comes again.

    >>> _own_names("libo_42_907_helper-1.py", Sender(None, upload=907))
    ['helper-1.py', 'helper.py']
    """
    if not sender.upload:
        return [re.sub(r".+_assignsubmission_file_(?=.)", "", name)]
    own = PurePosixPath(name.partition(f"_{sender.upload}_")[2] or name)
    return [own.name, re.sub(r"-\d+$", "", own.stem) + own.suffix]
