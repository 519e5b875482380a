"""What tells a student where to go: the start page, and the notes for each place."""

import csv

from jinja2 import Environment, PackageLoader, StrictUndefined

from jbpe._support.paths import LESSONS
from jbpe._support.wording import listed
from jbpe.course.catalog import declarations
from jbpe.course.notebooks import Notebook, markdown, notebook_of, tags, with_cells

START_PAGE = "notebooks/start_here.ipynb"

ON_A_LAPTOP, IN_JUPYTERLAB = "on-a-laptop", "in-jupyterlab"
"""The tags of the start page's cells that are true only there."""


def start_page(lessons: list[str]) -> Notebook:
    """Its map and its glossary are those of `lessons`."""
    numbers = {int(name[:2]) for name in lessons}
    with open(LESSONS / "glossary.csv", encoding="utf-8", newline="") as file:
        terms = list(csv.DictReader(file))
    text = TEMPLATES.from_string((LESSONS / "start_here.md").read_text(encoding="utf-8")).render(
        lessons={name: declarations(name, "lesson") for name in lessons},
        glossary=[row for row in terms if numbers & set(map(int, row["lessons"].split(",")))],
        holds=lambda *wanted: numbers.issuperset(wanted),
    )
    cells = []
    for part in f"\n{text}".split("\n+++")[1:]:
        first_line, _, source = part.partition("\n")
        cell = markdown(source.strip())
        if first_line:
            cell["metadata"]["tags"] = first_line.split()
        cells.append(cell)
    return notebook_of(cells, kind="start")


def elsewhere(page: Notebook, advice: str, *untrue: str) -> Notebook:
    """The start page with `advice` for the laptop's, and no cell that has a tag in `untrue`."""
    cells = (markdown(advice) if ON_A_LAPTOP in tags(cell) else cell for cell in page["cells"])
    return with_cells(page, (cell for cell in cells if not set(untrue) & set(tags(cell))))


def in_numbers(lessons: list[str]) -> str:
    """
    >>> in_numbers(["01_a", "02_b", "03_c", "09_d"]), in_numbers(["04_e"])
    ('lessons 1 to 3 and 9', 'lesson 4')
    """
    runs: list[list[int]] = []
    for number in (int(name[:2]) for name in lessons):
        if runs and runs[-1][-1] == number - 1:
            runs[-1].append(number)
        else:
            runs.append([number])
    parts: list[str] = []
    for run in runs:
        parts += [f"{run[0]} to {run[-1]}"] if len(run) > 2 else map(str, run)
    noun = "lessons" if len(lessons) > 1 else "lesson"
    return f"{noun} {listed(parts)}"


def rendered(template: str, **facts: object) -> str:
    return TEMPLATES.get_template(template).render(facts)


TEMPLATES = Environment(
    loader=PackageLoader("jbpe_classroom.handout"), undefined=StrictUndefined, trim_blocks=True
)
TEMPLATES.filters["in_numbers"] = in_numbers
