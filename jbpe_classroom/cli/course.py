"""`jbpe start`, `jbpe update` and `jbpe handout`."""

import os
import shlex
import warnings
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Literal

import typer

app = typer.Typer()

MOST_NAMED = 6


@app.command()
def start(
    folder: Annotated[Path, typer.Argument(help="Where your copy of the course lives.")] = Path(
        "work"
    ),
    launch: Annotated[bool, typer.Option(help="Start JupyterLab afterwards.")] = True,
    browser: Annotated[bool, typer.Option(help="Open JupyterLab in your browser.")] = True,
) -> None:
    """Copy the course into FOLDER and open it in JupyterLab.

    A file that is already there is never changed, but you are told if it is out of date. To start
    a notebook afresh, rename or delete it, and run this again.
    """
    from jbpe_classroom.handout.workspace import lay_out

    added, kept = lay_out(folder)
    typer.echo(
        f"The course is in {folder}: {len(added)} files added, {len(kept)} left as they were."
    )
    if kept:
        _say_what_is_out_of_date(folder)
    if not launch:
        return

    from jbpe_classroom.cli.server import serve

    typer.echo("Starting JupyterLab. Keep this window open; to stop, press Ctrl-C here twice.")
    serve(folder, browser)


@app.command()
def update(
    folder: Annotated[
        Path | None, typer.Argument(help="Your copy of the course. By default, work.")
    ] = None,
) -> None:
    """Bring your copy of the course up to date, with your answers and added cells.

    Save your notebooks first. Each file that is replaced is kept in the folder earlier.
    """
    from jbpe_classroom.handout.workspace import apply, find_folder, lay_out, updates

    if not (found := find_folder(folder or Path())):
        raise ValueError(
            f"there is no copy of the course in {(folder or Path()).resolve()}: name its folder, "
            "or lay one out with `jbpe start`"
        )
    changes, problems = updates(found)
    earlier = apply(found, changes) if changes else None
    for change in changes:
        kept = f", with {change.cells_kept} of your cells" if change.cells_kept else ""
        typer.echo(f"{'Withdrew' if change.content is None else 'Updated'} {change.name}{kept}")
        for line in change.news:
            typer.echo(f"  {line}")
    added, _ = lay_out(found)
    for path in added:
        typer.echo(f"Added {path.relative_to(found).as_posix()}")
    if earlier:
        typer.echo(f"The old files are in {os.path.normpath(earlier)}.")
        typer.echo("In a notebook that is open, choose File > Reload Notebook from Disk.")
    elif not added and not problems:
        typer.echo("Everything is up to date.")
    if problems:
        raise ValueError(f"{'; '.join(problems)}. For a fresh copy, rename it and update again")


@app.command()
def handout(
    place: Annotated[
        Literal["browser", "colab", "laptop"],
        typer.Option("--for", help="Where your students will work."),
    ],
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder to write it to.")],
    lessons: Annotated[
        list[str] | None,
        typer.Argument(metavar="[LESSON]...", help="Names or numbers. By default, all."),
    ] = None,
    config_file: Annotated[
        Path | None,
        typer.Option(
            "--config", metavar="FILE", help="A course.toml: points, thresholds, added exercises."
        ),
    ] = None,
    source: Annotated[
        str | None,
        typer.Option(metavar="URL", help="For Colab: where pip gets the course, if not by upload."),
    ] = None,
    runtime: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="For a browser: a Pyodide to serve with the site."),
    ] = None,
) -> None:
    """Build what you give your students: a site, notebooks for Colab, or a folder with run.py.

    It has no solution notebooks, no rubric of yours or of a question that has points, and no file
    of a private exercise.
    """
    from jbpe.course.catalog import find_lesson, lesson_names
    from jbpe.course.config import Config
    from jbpe_classroom.handout import browser, colab, folder, laptop
    from jbpe_classroom.handout.contents import Contents
    from jbpe_classroom.handout.navigation import in_numbers

    if source and place != "colab":
        raise ValueError("--source goes with --for colab")
    if runtime and place != "browser":
        raise ValueError("--runtime goes with --for browser")
    config = Config.read(config_file) if config_file else Config.handed_out()
    contents = Contents(sorted(set(map(find_lesson, lessons or lesson_names()))), config)
    folder.require_room(out)
    advice: Iterable[str]
    if place == "browser":
        files, advice = browser.files(contents, runtime), browser.advice(contents, out, runtime)
    elif place == "colab":
        files, advice = colab.files(contents, source), [colab.advice(out, source)]
    else:
        files, advice = laptop.files(contents), [f"Give students {out}. They run run.py in it."]
    others = folder.write(out, files)

    typer.echo(f"Wrote {in_numbers(contents.lessons)} to {out}.\nSettings: {config}")
    for warning in [*config.unfollowed(Path()), *contents.without_a_question()]:
        warnings.warn(warning, stacklevel=1)
    if others:
        warnings.warn(f"{out} also holds {', '.join(others)}, which is not ours", stacklevel=1)
    typer.echo("\n".join(advice))


def those_that_run_here(notebooks: list[Path]) -> list[Path]:
    """For `jbpe check` to begin with, on a computer that has no JAX."""
    from jbpe.handout.needs import JAX
    from jbpe_classroom.grading.notebook.cells import cells_in
    from jbpe_classroom.grading.notebook.recognise import recognise
    from jbpe_classroom.handout.workspace import THIS_COMPUTER, needs_absent_jax

    def stopped_here(path: Path) -> bool:
        try:
            return needs_absent_jax(recognise(cells_in(path.read_bytes(), path.name), path.name))
        except ValueError:  # Whoever reads it next says what is wrong with it.
            return False

    if not THIS_COMPUTER.lacks(JAX):
        return notebooks
    if not (stopped := [path for path in notebooks if stopped_here(path)]):
        return notebooks
    names = ", ".join(path.stem for path in stopped)
    why = f"{names} cannot be checked without JAX, which this computer does not have."
    if stopped == notebooks:
        raise ValueError(f"{why} {THIS_COMPUTER.advice}")
    typer.echo(f"{why} Each says where to run it.\n")
    return [path for path in notebooks if path not in stopped]


def say_what_check_leaves_out(notebooks: list[Path]) -> None:
    """For `jbpe check` to end with, since its points are the instructor's only without these."""
    from jbpe.course.config import Config
    from jbpe_classroom.handout.workspace import find_folder

    beside = notebooks[0].parent
    if beside.resolve().name == "exercises" and (folder := find_folder(beside / "..")):
        _say_what_is_out_of_date(folder, {path.name for path in notebooks})
    for lesson, tables in Config.near(beside).withheld.items():
        for name, settings in tables.items():
            if any(lesson in path.name for path in notebooks):
                typer.echo(
                    f"Not counted here: {name} in {lesson}, for {settings.get('points', 0):g} more "
                    "points. Only your instructor can check it."
                )


def _say_what_is_out_of_date(folder: Path, notebooks: set[str] | None = None) -> None:
    from jbpe_classroom.handout.workspace import find_folder, updates

    names = [change.name for change in updates(folder)[0]]
    if notebooks is not None:
        names = [n for n in names if Path(n).name in notebooks or not n.endswith(".ipynb")]
    if not names:
        return
    names.sort(key=lambda name: (not name.startswith("exercises"), name.endswith(".ipynb")))
    shown = names[:MOST_NAMED]
    if len(names) > MOST_NAMED:
        shown.append(f"and {len(names) - MOST_NAMED} more")
    is_default = (find_folder(Path()) or Path()).resolve() == folder.resolve()
    where = "" if is_default else f" {shlex.quote(os.path.normpath(folder))}"
    lines = [f"Out of date: {', '.join(shown)}."]
    if names[0].startswith("exercises"):
        lines.append("Your instructor may count other exercises and points than this copy shows.")
    lines.append(
        f"Run `jbpe update{where}` (or `python3 run.py update{where}`). It keeps your answers."
    )
    typer.secho("\n".join(lines), fg="yellow")
