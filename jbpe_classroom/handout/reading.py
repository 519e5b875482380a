"""A notebook for a place that lacks some of what it needs. What cannot run there is for reading.

Such a cell of a lesson becomes text, so that Shift+Enter passes over it and its output stays.
"""

import re
from collections.abc import Callable, Collection
from dataclasses import dataclass
from html import escape

from jbpe.course.notebooks import (
    Cell,
    Notebook,
    about,
    is_code,
    markdown,
    needs_of,
    stored_outputs,
    unrun,
    with_cells,
    with_note,
)
from jbpe.handout.needs import JAX, in_words


@dataclass(frozen=True)
class Place:
    name: str
    """As in "which `name` does not have"."""
    lacks: Callable[[str], bool]
    advice: str
    """Where to run what cannot run here."""

    def lacked(self, *cells: Cell) -> set[str]:
        return set(filter(self.lacks, needs_of(*cells)))

    def stops(self, notebook: Notebook) -> set[str]:
        """What keeps the whole notebook from running here, if anything does."""
        cells = list(filter(is_code, notebook["cells"]))
        lacked = self.lacked(*cells)
        is_jax_lesson = _is_lesson(notebook) and JAX in lacked
        return lacked if is_jax_lesson or self.lacked(*cells[:1]) else set()

    def fitted(self, notebook: Notebook) -> Notebook:
        """With no outputs but those of the cells that cannot run here."""
        stops, is_lesson = self.stops(notebook), _is_lesson(notebook)
        cells = []
        for cell in notebook["cells"]:
            lacked = self.lacked(cell)
            remark = f"*{self._needs('This cell', lacked)}*" if lacked and not stops else ""
            if not is_code(cell) or not (stops or lacked):
                cells.append(unrun(cell))
            elif not is_lesson:
                cells += [markdown(f"> {remark} {self.advice}"), cell] if remark else [cell]
            elif about(cell).get("role") != "guess":
                cells.append(_as_text(cell, remark))
        notebook = with_cells(notebook, cells)
        if not stops:
            return notebook
        kind = "This lesson is" if is_lesson else "These exercises are"
        why = self._needs("The code", stops)
        return with_note(notebook, markdown(f"> **{kind} here to read.** {why} {self.advice}"))

    def _needs(self, subject: str, needs: Collection[str]) -> str:
        return f"{subject} needs {in_words(needs)}, which {self.name} does not have."


def _is_lesson(notebook: Notebook) -> bool:
    return about(notebook).get("kind") != "exercises"


def _as_text(cell: Cell, remark: str) -> Cell:
    shown = []
    for data, _ in stored_outputs(cell):
        if "text/html" in data:
            shown.append(_left_alone(data["text/html"]))
        elif "image/png" in data:
            shown.append(
                f"![The cell's picture](data:image/png;base64,{data['image/png'].strip()})"
            )
        else:
            text = data.get("text/plain", "")
            shown.append(_left_alone(f"<pre>{escape(text.rstrip())}</pre>"))
    if shown and about(cell).get("role") == "reveal":
        shown = ["<details><summary>What it shows: predict first</summary>", *shown, "</details>"]
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", cell["source"]))])
    parts = [f"{fence}python\n{cell['source']}\n{fence}", remark, *shown]
    return markdown("\n\n".join(filter(None, parts)))


def _left_alone(html: str) -> str:
    """HTML in which Markdown finds no paragraph, and MathJax no formula."""
    spelled = html.translate({ord(one): f"&#{ord(one)};" for one in "\n$\\`"})
    return f'<div class="mathjax_ignore">{spelled}</div>'
