"""`Stepper`: a student's own function, line by line. A notebook gets one from `trace("name")`."""

from dataclasses import dataclass, field
from html import escape
from typing import NamedTuple

from jbpe._support.wording import counted
from jbpe.viz.chips import GREY, MONO
from jbpe.viz.student import Note
from jbpe.viz.widget import Scene, Widget, aside, heading

MOST_ROWS = 12
"""Of a table in the still picture."""


class Variable(NamedTuple):
    name: str
    text: str
    kind: str
    is_new: bool


class Step(NamedTuple):
    """The moment after a line has run."""

    listing: int
    row: int
    calls: list[str]
    """The names of the functions that are at work, from the answer inwards."""
    event: str
    """A sentence, if a function starts or ends here."""
    variables: list[Variable]
    tables: list[tuple[int, int]]
    """Each loop that is going on, and how many turns it has made."""


@dataclass(eq=False)
class Turns:
    """One run of a loop: the variables before it, and after each turn."""

    title: str
    before: dict[str, str]
    rows: list[dict[str, str]] = field(default_factory=list)
    unseen: int = 0
    """Later turns, which were only counted."""

    def table(self) -> Scene:
        """With a column for each variable that the loop changes. Row 0 is the start."""
        rows = [self.before, *self.rows]
        names = dict.fromkeys(name for row in rows for name in row)
        columns = [name for name in names if len({row.get(name) for row in rows}) > 1]
        cells = [[row.get(name, "") for name in columns] for row in rows]
        return {"title": self.title, "columns": columns, "rows": cells, "unseen": self.unseen}


class Stepper(Widget, web="stepper"):
    """Step through what was recorded of one call. `listings` holds the source of each function."""

    def __init__(
        self,
        name: str,
        facts: dict[str, str],
        listings: list[str],
        steps: list[Step],
        tables: list[Turns],
        ending: Note,
    ) -> None:
        self._recorded = {
            "name": name,
            "facts": list(facts.items()),
            "listings": [source.split("\n") for source in listings],
            "steps": [step._asdict() for step in steps],
            "tables": [turns.table() for turns in tables],
            "notes": [ending],
        }
        super().__init__()

    def _build(self) -> Scene:
        return self._recorded

    def _main_table(self) -> Scene | None:
        """The loop with the most turns, and of those the first."""
        tables = [table for table in self._scene["tables"] if table["columns"]]
        return max(tables, key=lambda table: len(table["rows"]), default=None)

    def _grid(self) -> tuple[str, list[list[str]], int]:
        """A title, the rows to show under a header, and how many more there are."""
        if table := self._main_table():
            numbered = [
                [str(n or "start"), *row] for n, row in enumerate(table["rows"]) if any(row)
            ]
            more = len(numbered[MOST_ROWS:]) + table["unseen"]
            return table["title"], [["turn", *table["columns"]], *numbered[:MOST_ROWS]], more
        last = self._scene["steps"][-1]["variables"] if self._scene["steps"] else []
        rows = [[name, text, kind] for name, text, kind, _ in last]
        return "The variables at the end", [["name", "value", "kind"], *rows], 0

    def _summary(self) -> str:
        title, rows, more = self._grid()
        facts = [f"{label}: {text}" for label, text in self._scene["facts"]]
        lines = [self._scene["name"], *facts, title, *(" | ".join(row) for row in rows)]
        if more:
            lines.append(f"and {counted(more, 'more turn')}")
        return "\n".join(lines)

    def _picture(self) -> str:
        title, rows, more = self._grid()
        look = f"text-align:left;padding:2px 10px;border-bottom:1px solid rgba({GREY},0.3);{MONO}"

        def line(tag: str, cells: list[str]) -> str:
            inside = "".join(f"<{tag} style='{look}'>{escape(cell)}</{tag}>" for cell in cells)
            return f"<tr>{inside}</tr>"

        body = line("th", rows[0]) + "".join(line("td", row) for row in rows[1:])
        facts = (heading(label, text) for label, text in self._scene["facts"])
        table = f'<table style="border-collapse:collapse;margin:4px 0">{body}</table>'
        rest = aside(f"And {counted(more, 'more turn')}.") if more else ""
        return "".join([*facts, heading(self._scene["name"], title), table, rest])
