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
    stored_outputs,
    unrun,
    with_cells,
    with_note,
)
from jbpe_classroom.handout.needs import JAX, Needs, in_words, needs_of


@dataclass(frozen=True)
class Place:
    name: str
    """As in "which `name` does not have"."""
    lacks: Callable[[str], bool]
    advice: str
    """Where to run what cannot run here."""

    def lacked(self, notebook: Notebook) -> list[Needs]:
        return [frozenset(filter(self.lacks, needs)) for needs in needs_of(notebook["cells"])]

    def stops(self, notebook: Notebook) -> Needs:
        """What keeps the whole notebook from running here, if anything does."""
        return _stops(notebook, self.lacked(notebook))

    def fitted(self, notebook: Notebook) -> Notebook:
        """With no outputs but those of the cells that cannot run here."""
        by_cell, is_lesson = self.lacked(notebook), _is_lesson(notebook)
        stops, cells = _stops(notebook, by_cell), []
        for cell, lacked in zip(notebook["cells"], by_cell, strict=True):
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


def _stops(notebook: Notebook, by_cell: list[Needs]) -> Needs:
    lacked = [one for cell, one in zip(notebook["cells"], by_cell, strict=True) if is_code(cell)]
    is_jax_lesson = _is_lesson(notebook) and any(JAX in needs for needs in lacked)
    return frozenset().union(*lacked) if any(lacked[:1]) or is_jax_lesson else frozenset()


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
