"""All that a student's kernel is told of a lesson. It never reads the instructor's files.

Of a private exercise it gets the name and how to call an answer, and of a written question the
name. An added exercise that is public travels as its source, which the students have anyway.
"""

import io
import pickle
import sys
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from jbpe.course.catalog import load_lesson
from jbpe.course.config import ADDED, Config, declared_in
from jbpe.course.exercise import Excusing, Exercise, Lesson, Written
from jbpe.text_files import read_text


@dataclass(frozen=True)
class Briefing:
    name: str
    public: dict[str, tuple[str, str]] = field(default_factory=dict)
    """By exercise, the name and the text of its file."""
    private: bytes = pickle.dumps([])
    """Pickled exercises, with nothing in them but how to call an answer."""
    written: list[str] = field(default_factory=list)

    @classmethod
    def of(cls, config: Config, name: str) -> "Briefing":
        """`ValueError` says why a private exercise cannot be called without giving it away."""
        lesson, files = config.lesson(name), config.public_files(name)
        public = {key: (file.name, read_text(file)) for key, file in files.items()}
        private = [e for e in lesson.exercises if e.name in config.private(name)]
        return cls(name, public, _pickled(private), [question.name for question in lesson.written])

    def lesson(self) -> Lesson:
        """In the kernel, or in the process that searches for a line."""
        lesson = load_lesson(self.name)
        for question in lesson.written:  # Ours come with the import.
            vars(question)["rubric"] = ()
        added = [declared_in(Path(file), text, key) for key, (file, text) in self.public.items()]
        by_name = {e.name: e for e in [*lesson.exercises, *added, *pickle.loads(self.private)]}
        written = [Written(name=name, question="", rubric=()) for name in self.written]
        return replace(lesson, exercises=list(by_name.values()), written=written)


def _pickled(private: list[Exercise]) -> bytes:
    """A `run` of the instructor's own takes along what it uses, and no more of its file."""
    import cloudpickle

    bare = [
        Exercise(
            name=e.name,
            points=e.points,
            reference=None if e.is_value else _withheld,
            why="",
            hints=(),
            broken=e.broken,
            run=e.run,
            may_call=tuple(e.may_call),
            jit=e.jit,
            seconds=e.seconds,
        )
        for e in private
    ]
    secrets = {
        id(part): f"the {kind} of {e.name}"
        for e in private
        for kind in ("reference", "solution", "judge", "cases")
        if callable(part := getattr(e, kind)) and part is not Exercise.cases
    }
    secrets |= {id(rule.breach): f"a rule of {e.name}" for e in private for rule in e.rules}
    secrets |= {id(e): f"the whole of {e.name}" for e in private}
    excusing = [e for e in private if isinstance(e.run, Excusing)]
    secrets |= {id(e.run): f"the reference of {e.name}, for its `long` inputs" for e in excusing}

    class Pickler(cloudpickle.Pickler):
        def reducer_override(self, part: Any) -> Any:
            if id(part) in secrets:
                raise pickle.PicklingError(f"it uses {secrets[id(part)]}")
            return super().reducer_override(part)

    for name, module in list(sys.modules.items()):
        if name.startswith(f"{ADDED}."):
            cloudpickle.register_pickle_by_value(module)
    try:
        Pickler(file := io.BytesIO()).dump(bare)
    except (pickle.PicklingError, TypeError) as error:
        raise ValueError(
            f"the `run` of a private exercise has to go to the student's kernel, but {error}. "
            "Let `run` only call the answer, and compare the result in a `judge`"
        ) from None
    return file.getvalue()


def _withheld(*inputs: Any) -> None:
    """In place of a private exercise's reference, where that is a function."""
