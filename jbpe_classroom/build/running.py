"""What only running a notebook gives: its outputs, and what each cell needs."""

import json
import os
import tempfile
from pathlib import Path

import nbformat
from nbclient import NotebookClient

from jbpe.course.notebooks import Cell, Notebook, about, described, is_code, tags, unrun, with_cells
from jbpe.handout.needs import needs_shown_by
from jbpe_classroom.grading.notebook.statements import statements
from jbpe_classroom.handout import recorder

NEEDS_TAG = "needs-"
LIVE_WIDGET = "application/vnd.jupyter.widget-view+json"


def has_same_code(notebook: Notebook, other: Notebook) -> bool:
    """Then what was stored of a run of one holds for both."""
    ours, theirs = ([(c["source"], tags(c)) for c in _code_cells(n)] for n in (notebook, other))
    return ours == theirs


def add_results(notebook: Notebook, ran: Notebook) -> None:
    """The needs that the same cells have in `ran`, and in a lesson their outputs too."""
    for cell, result in zip(_code_cells(notebook), _code_cells(ran), strict=True):
        if needs := about(result).get("needs"):
            described(cell, needs=needs)
        if about(notebook)["kind"] == "lesson":
            cell["outputs"], cell["execution_count"] = result["outputs"], result["execution_count"]


def executed(notebook: Notebook) -> Notebook:
    """Run in an empty folder, since a lesson must not depend on where it is.

    Checks are left out: what they import to explain a failure is not needed to pass.
    """
    cells = [
        unrun(cell) | {"source": ""} if about(cell).get("role") == "check" else cell
        for cell in notebook["cells"]
    ]
    client = NotebookClient(
        nbformat.from_dict(with_cells(notebook, cells)),
        kernel_name="python3",
        extra_arguments=[f"--InteractiveShellApp.extra_extensions={recorder.__name__}"],
    )
    with tempfile.TemporaryDirectory() as empty, tempfile.TemporaryDirectory() as folder:
        record = Path(folder, "needs.json")
        ran = client.execute(cwd=empty, env=os.environ | {recorder.RECORD: str(record)})
        imported = json.loads(record.read_text())

    made_with: dict[str, set[str]] = {}
    for cell, result in zip(_code_cells(notebook), _code_cells(ran), strict=True):
        needs = _needs(cell, imported.get(str(result["execution_count"]), []), made_with)
        described(result, needs=sorted(needs))
        result["outputs"] = _still(result["outputs"])
    return ran


def _needs(cell: Cell, imported: list[str], made_with: dict[str, set[str]]) -> set[str]:
    """What it imported, what its tags add, and what the cells that made its variables needed."""
    declared = [tag.removeprefix(NEEDS_TAG) for tag in tags(cell) if tag.startswith(NEEDS_TAG)]
    needs, bound = needs_shown_by(imported).union(declared), set[str]()
    for statement in statements(cell["source"]):
        for name in statement.uses - bound:
            needs |= made_with.get(name, set())
        bound |= statement.binds
    made_with |= dict.fromkeys(bound, needs)
    return needs


def _still(outputs: list[Cell]) -> list[Cell]:
    """A saved widget cannot be shown without its kernel, so only its static picture is kept.

    Neighbouring prints are joined. nbclient's way to do that parts a caption from its picture.
    """
    kept: list[Cell] = []
    for output in outputs:
        output.get("data", {}).pop(LIVE_WIDGET, None)
        if kept and output["output_type"] == "stream" and kept[-1].get("name") == output["name"]:
            kept[-1]["text"] += output["text"]
        elif output.get("data") != {}:
            kept.append(output)
    return kept


def _code_cells(notebook: Notebook) -> list[Cell]:
    return list(filter(is_code, notebook["cells"]))
