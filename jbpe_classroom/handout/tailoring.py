"""The parts of our notebooks that follow a lesson's declarations, and an instructor's changes.

The build writes them with the course's own numbers, and a hand-out again with the instructor's.
"""

import inspect
from typing import Any

from jbpe.course.catalog import load_lesson
from jbpe.course.config import Config
from jbpe.course.exercise import Exercise, Lesson, Written
from jbpe.course.notebooks import Cell, Notebook, about, code, described, markdown, with_cells
from jbpe.course.verdict import expected
from jbpe.handout.stamps import stamp_for, stamped

BUILT = "handout"
"""A key in the metadata of a notebook that has the changes of the `course.toml` beside it."""
MOST_EXAMPLES = 4
NO_CHECK = "*This exercise has no check here. It is graded when you hand it in.*"
NOT_ONLY_PRACTICE = (
    "## More exercises\n\nEach heading says what its exercise is worth. Only what is marked "
    "*practice* may be left blank without losing points."
)


def tailored(notebook: Notebook, name: str, config: Config) -> Notebook:
    """One of a lesson's two notebooks, with the instructor's numbers and exercises."""
    has_them = BUILT in notebook["metadata"] and config.path == Config.handed_out().path
    if has_them or not config.changes.get(name):
        return notebook
    lesson = config.lesson(name)
    cells = [with_numbers(cell, lesson) for cell in notebook["cells"]]
    if about(notebook)["kind"] != "exercises":
        return with_cells(notebook, cells)
    for key, settings in config.changes[name].items():
        if "file" in settings or "question" in settings:
            _add(cells, lesson, key, settings)
    for at, cell in enumerate(cells):
        has_points_below = any(about(below).get("points") for below in cells[at:])
        if about(cell).get("role") == "practice" and has_points_below:
            cells[at] = markdown(NOT_ONLY_PRACTICE)
    return stamped(with_cells(notebook, cells), stamp_for(config, name))


def with_links_held(notebook: Notebook, lessons: list[str]) -> Notebook:
    """A link to a lesson that is not among `lessons` becomes text."""
    cells = []
    for cell in notebook["cells"]:
        for lesson, link, text in about(cell).get("links", []):
            if lesson not in lessons:
                cell = cell | {"source": cell["source"].replace(link, text)}
        cells.append(cell)
    return with_cells(notebook, cells)


def with_numbers(cell: Cell, lesson: Lesson) -> Cell:
    """A cell of ours, with the thresholds and the points that `lesson` gives."""
    facts = about(cell)
    text = facts.get("template") or cell["source"]
    threshold = ""
    for exercise in lesson.exercises:
        place = f"{{{{threshold {exercise.name}}}}}"
        if exercise.target and place in text:
            limit = f"{exercise.target.limit:g}"
            text = text.replace(f'"{place}"', limit).replace(place, limit)
            threshold = f", threshold {limit}"
    if "heading" not in facts:
        return cell | {"source": text}
    task = lesson.task(facts["name"])
    text = "\n".join([f"{facts['heading']} ({task.worth})", *text.split("\n")[1:]])
    return described(cell | {"source": text}, points=task.points, terms=task.worth + threshold)


def check_cell(name: str) -> Cell:
    return described(code(f'check("{name}")'), role="check", name=name) | {"id": f"check-{name}"}


def blank(task: Exercise | Written) -> str:
    """What stands in place of a whole answer. It does not raise, so that Run All goes on."""
    if isinstance(task, Written):
        return f'{task.name} = r"""\n\n"""'  # Raw, since an answer may well mention "\n".
    if task.broken:
        return task.broken
    if task.is_value:
        return f"{task.name} = ...  # YOUR ANSWER HERE"
    head = f"def {task.name}({_arguments(task)}):"
    return f"{head}\n    # YOUR CODE HERE\n    raise NotImplementedError"


def _add(cells: list[Cell], lesson: Lesson, name: str, settings: dict[str, Any]) -> None:
    """After the last exercise, or in place of the one that has its name."""
    sections, checks = _places(cells, "statement"), _places(cells, "check")
    if name in sections:
        start, number = sections[name], list(sections).index(name) + 1
        end = checks.get(name, start + 2) + 1
    else:
        start = end = max(*checks.values(), max(sections.values()) + 2) + 1
        number = len(sections) + 1
    task, heading = lesson.task(name), f"## {number}. `{name}`"
    question = settings.get("question", "").strip() or _by_example(task)
    statement = markdown(f"{heading}\n\n{question}")
    described(statement, role="statement", name=name, heading=heading)
    answer = described(code(blank(task)), role="answer", name=name) | {"id": f"answer-{name}"}
    check = markdown(NO_CHECK) if settings.get("private") else check_cell(name)
    is_ours = any(name == exercise.name for exercise in load_lesson(lesson.name).exercises)
    if is_ours and "question" not in settings:  # Only its checking has changed.
        cells[end - 1] = check
    else:
        cells[start:end] = [with_numbers(statement, lesson), answer, check]


def _places(cells: list[Cell], role: str) -> dict[str, int]:
    return {about(c)["name"]: at for at, c in enumerate(cells) if about(c).get("role") == role}


def _arguments(exercise: Exercise) -> str:
    """The reference's own, less those that no input gives."""
    given = max(map(len, exercise.inputs()))
    try:
        own = list(inspect.signature(exercise.reference).parameters.values())[:given]
    except ValueError:  # Some built-in functions do not tell.
        return "*arguments"
    return ", ".join(str(one.replace(annotation=one.empty)) for one in own)


def _by_example(task: Exercise | Written) -> str:
    """What stands in for a question that the instructor has not written."""
    if isinstance(task, Written) or task.is_value:
        return f"Give `{task.name}` the value that your instructor asked for."
    lines = [
        f"{task.name}({', '.join(map(repr, inputs))})  # {expected(task, inputs)!r}"
        for inputs in (task.examples or task.inputs())[:MOST_EXAMPLES]
    ]
    shown = "\n".join(line for line in lines if len(line) < 300)
    return f"Write `{task.name}`, as your instructor described it.\n\n```python\n{shown}\n```"
