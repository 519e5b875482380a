"""`jbpe check`: how far a student has come, and what to do next."""

import os
import sys
from contextlib import closing
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from rich.console import Console
from rich.panel import Panel
from rich.table import Table
from rich.text import Text

from jbpe.course.catalog import find_lesson, lesson_names
from jbpe.course.config import Config
from jbpe.course.exercise import required
from jbpe_classroom.grading.classroom.scores import number
from jbpe_classroom.grading.grader import grade
from jbpe_classroom.grading.kernel.sandbox import Sandbox
from jbpe_classroom.grading.marks import FOLLOWS, Mark
from jbpe_classroom.grading.notebook.answers import written_answer
from jbpe_classroom.grading.notebook.cells import Cell, cells_in
from jbpe_classroom.grading.notebook.code import Code
from jbpe_classroom.grading.notebook.helpers import beside
from jbpe_classroom.grading.notebook.recognise import by_lesson, handout
from jbpe_classroom.grading.questions import VISIBLE_SEED

SIGNS = {"right": ("✓", "green"), "blank": ("○", "dim")}
MOST_NEIGHBOURS = 2000
"""Of the files in and below a notebook's folder, which may be all of a student's downloads."""


@dataclass(eq=False)
class Work:
    """One lesson in a notebook. It has no marks if it is untouched or could not be read."""

    path: Path
    lesson: str = ""
    cells: list[Cell] = field(default_factory=list)
    problem: str = ""
    marks: list[Mark] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @property
    def is_done(self) -> bool:
        return bool(self.marks) and all(mark.status == "right" for mark in required(self.marks))

    @property
    def shown_path(self) -> str:
        return (
            os.path.relpath(self.path) if self.path.is_relative_to(Path.cwd()) else str(self.path)
        )


def find_notebooks(wanted: str | None) -> list[Path]:
    """`wanted` is a notebook, a folder, a lesson's name or number, or None for the whole course."""
    if wanted and Path(wanted).is_file():
        return [Path(wanted)]
    is_folder = Path(wanted or ".").is_dir()
    base = Path(wanted or ".") if is_folder else Path()
    # In a checkout, exercises/ holds the originals, and the student's copies are in work/.
    places = [base / "work" / "exercises", base / "exercises", base]
    if base.resolve().name == "notebooks":
        places.insert(0, base / ".." / "exercises")
    found = next(filter(None, (sorted(place.glob("*.ipynb")) for place in places)), [])
    if wanted and not is_folder:
        if Path(wanted).name != wanted:
            raise ValueError(f"there is no file or folder {wanted}")
        lesson = find_lesson(wanted.removesuffix(".ipynb"))
        found = [path for path in found if lesson in path.name]
    if not found:
        raise ValueError(
            f"there are no exercise notebooks{f' for {wanted}' if wanted else ''} in "
            f"{base.resolve()}: go to your course folder, or lay one out with `jbpe start`"
        )
    return found


def check(paths: list[Path], console: Console) -> None:
    works = [work for path in paths for work in _read(path)]
    if not any(work.lesson for work in works):
        raise ValueError(f"{works[0].path}: {works[0].problem}")
    config = Config.near(paths[0].parent)
    # An untouched lesson is not even imported: the later ones would load JAX.
    started = [work for work in works if work.lesson and _is_started(work, config)]
    if started:
        notebooks = [(work, work.lesson, work.cells, _helpers(work)) for work in started]
        # A student's own work needs no walls. On Linux they show what will fail in the grader's.
        sandbox = Sandbox().walled() if sys.platform == "linux" else Sandbox()
        with (
            console.status("Running your answers"),
            closing(grade(notebooks, config, VISIBLE_SEED, sandbox)) as finished,
        ):
            for work, graded in finished:
                work.marks, work.problem = graded.marks, graded.failure
                work.notes = [*graded.review, *graded.notes]
    console.print(_table(works, config))
    for work in started:
        for question in config.lesson(work.lesson).written:
            if question.points:
                state = "written" if written_answer(question, work.cells, work.lesson) else "BLANK"
                line = f"Not counted here: {question.name} in {work.lesson} ({state}). "
                line += f"Your instructor marks it, for {question.worth}."
                console.print(Text(line), soft_wrap=True)
    console.print()
    _advise([work for work in works if work.lesson or work.path.stem in lesson_names()], console)


def _read(path: Path) -> list[Work]:
    try:
        parts = by_lesson(cells_in(path.read_bytes(), path.name), path.name)
    except ValueError as error:
        return [Work(path, problem=str(error))]
    return [Work(path, lesson, cells) for lesson, cells in parts.items()]


def _helpers(work: Work) -> dict[str, bytes]:
    folder, sizes = work.path.parent, {}
    everything = (Path(place, name) for place, _, names in os.walk(folder) for name in names)
    for path in islice(everything, MOST_NEIGHBOURS):
        if path != work.path and os.path.isfile(path) and os.access(path, os.R_OK):
            sizes[path.relative_to(folder).as_posix()] = path.stat().st_size
    return beside(work.cells, sizes, lambda name: (folder / name).read_bytes())


def _names(lesson: str, config: Config) -> list[str]:
    added = [name for name, table in config.changes.get(lesson, {}).items() if "file" in table]
    return list(dict.fromkeys([*handout(lesson).answers, *added]))


def _count_required(lesson: str, config: Config) -> int:
    changes = config.changes.get(lesson, {})
    points = dict.fromkeys(handout(lesson).practice, 0)
    points |= {name: table["points"] for name, table in changes.items() if "points" in table}
    names = _names(lesson, config)
    return len([name for name in names if points.get(name) != 0] or names)


def _is_started(work: Work, config: Config) -> bool:
    return Code(work.cells, work.lesson, _names(work.lesson, config)).is_attempted


def _table(works: list[Work], config: Config) -> Table:
    table = Table(box=None, header_style="dim", pad_edge=False)
    table.add_column("Notebook", overflow="fold")
    table.add_column("Points", justify="right", no_wrap=True)
    table.add_column("Exercises")
    for work in works:
        if work.problem:
            table.add_row(Text(work.path.stem), "", Text(work.problem, "yellow"))
        elif not work.marks:
            state = f"not started: {_count_required(work.lesson, config)} exercises"
            table.add_row(Text(work.path.stem), "", state, style="dim")
        else:
            points = number(sum(mark.points for mark in work.marks))
            most = number(sum(mark.max_points for mark in work.marks))
            lines = Text("\n").join(map(_line, work.marks))
            if work.is_done and len(works) > 1:
                lines = Text(f"✓ all {len(required(work.marks))} right", "green")
                if practice := [m.status == "right" for m in work.marks if m.is_practice]:
                    lines.append(f"  practice: {sum(practice)} of {len(practice)}", "dim")
            table.add_row(Text(work.path.stem, "bold"), f"{points}/{most}", lines)
    return table


def _line(mark: Mark) -> Text:
    sign, style = SIGNS.get(mark.status, ("✗", "red"))
    remark = {"right": "", "blank": "not attempted"}.get(mark.status, mark.mistake or mark.status)
    remark = mark.detail if mark.detail.startswith(FOLLOWS) else remark
    name = f"{mark.exercise} (practice)" if mark.is_practice else mark.exercise
    return Text.assemble((f"{sign} {name}", style), (remark and f"  {remark}", "dim"))


def _advise(works: list[Work], console: Console) -> None:
    # What is begun comes first, then what follows the last finished lesson, then what was skipped.
    reached = max((work.lesson for work in works if work.is_done), default="")
    left = [work for work in works if not work.is_done]
    work = min(left, key=lambda w: (not (w.marks or w.problem), w.lesson < reached), default=None)
    if work is None:
        later = [name for name in lesson_names() if name > max(w.lesson for w in works)]
        advice = "Every exercise is right."
        if later:
            advice += f" Next: lesson {later[0]}."
        if any(mark.status != "right" for work in works for mark in work.marks):
            advice += " The practice that is left is up to you."
    elif work.problem:
        advice = f"Next: put {work.shown_path} right; the table says what is the matter."
    elif not work.marks:
        advice = f"Next: read the lesson notebooks/{work.lesson}.ipynb, then do {work.shown_path}."
    else:
        mark = next(mark for mark in required(work.marks) if mark.status != "right")
        if mark.status != "blank":
            feedback = mark.note.text() if mark.note else mark.detail
            text = "\n".join([feedback.replace("**", ""), *work.notes])
            console.print(Panel(Text(text), border_style="red", expand=False))
        advice = (
            f"Next: {'write' if mark.status == 'blank' else 'fix'} {mark.exercise} in "
            f'{work.shown_path}, and save. There, hint("{mark.exercise}") gives a hint.'
        )
    console.print(Text(advice, "bold"), soft_wrap=True)
