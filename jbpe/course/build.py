"""For authors: `python -m jbpe.course.build NOTEBOOK...` brings notebooks into committed form.

A lesson is run, and saved with its outputs. A solution is saved without outputs, and its exercise
notebook is generated.
"""

import tempfile
import time
from pathlib import Path

import nbformat
import typer
from nbclient import NotebookClient

from jbpe.course.notebooks import blanked, tidied, with_outputs_compared, without_outputs


def build(notebooks: list[Path]) -> None:
    """Rebuild lessons in notebooks/, and solutions in solutions/."""
    for path in notebooks:
        notebook = nbformat.read(path, as_version=4)
        folder = path.resolve().parent
        started = time.perf_counter()
        if folder.name == "solutions":
            solution = tidied(without_outputs(notebook))
            nbformat.write(solution, path)
            nbformat.write(blanked(solution), folder.parent / "exercises" / path.name)
        elif folder.name == "notebooks":
            nbformat.write(with_outputs_compared(tidied(executed(notebook))), path)
        else:
            raise typer.BadParameter(f"{path} is in neither notebooks/ nor solutions/")
        print(f"{path}: {time.perf_counter() - started:.1f} s")


def executed(notebook: nbformat.NotebookNode) -> nbformat.NotebookNode:
    """Run in an empty folder, since a lesson must not depend on where it is."""
    with tempfile.TemporaryDirectory() as folder:
        client = NotebookClient(notebook, kernel_name="python3", coalesce_streams=True)
        return client.execute(cwd=folder)


if __name__ == "__main__":
    typer.run(build)
