"""`python -m jbpe_classroom.build [LESSON...]`"""

from typing import Annotated

import typer
from nbclient.exceptions import CellExecutionError

from jbpe._support.paths import MATERIAL
from jbpe.course.catalog import find_lesson, lesson_names
from jbpe.course.notebooks import Notebook, about
from jbpe_classroom.build.files import built
from jbpe_classroom.build.running import executed


def build(
    lessons: Annotated[list[str] | None, typer.Argument(help="All, if none is named.")] = None,
    run: Annotated[bool, typer.Option("--run", help="Also run code that has not changed.")] = False,
) -> None:
    """Make the notebooks from lessons/. Only those whose code has changed are run."""
    try:
        names = [find_lesson(lesson) for lesson in lessons or lesson_names()]
        for path, content in built(names, _announced_run, afresh=run):
            if not path.exists() or path.read_bytes() != content:
                path.write_bytes(content)
                print(f"Wrote {path.relative_to(MATERIAL)}")
    except (ValueError, CellExecutionError) as error:
        raise SystemExit(str(error)) from None


def _announced_run(notebook: Notebook) -> Notebook:
    print("Running the {kind} of {lesson}".format_map(about(notebook)), flush=True)
    return executed(notebook)


if __name__ == "__main__":
    typer.run(build)
