"""A static JupyterLite site, whose kernel starts with the course already loaded."""

import json
import re
import subprocess
import sys
import tempfile
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from jupyter_core.paths import jupyter_path

from jbpe._support.atomic import write_file
from jbpe.course.notebooks import digests, markdown, needs_of, with_note, written
from jbpe.handout.needs import SITE, in_words
from jbpe.handout.refreshing import ORIGINAL
from jbpe_classroom.handout import colab
from jbpe_classroom.handout.contents import Contents
from jbpe_classroom.handout.navigation import START_PAGE, elsewhere, in_numbers, rendered
from jbpe_classroom.handout.reading import Place
from jbpe_classroom.handout.shipping import DATA, files_in, material
from jbpe_classroom.handout.wheels import Files, wheel, wheel_of_installed, zipped
from jbpe_classroom.handout.workspace import LAB_STYLE

FOR_COLAB = "colab.zip"
BROWSER = Place(
    "this site",
    lambda need: not any(need in group for group in SITE.values()),
    f"To run it, use Google Colab: right-click `{FOR_COLAB}` in the top folder of the file list, "
    "download it, and follow the README in it. A laptop with the course installed also runs it.",
)

EXTENSIONS = (
    "@jupyterlite/pyodide-kernel-extension",
    "@jupyter-widgets/jupyterlab-manager",
    "anywidget",
)
RUNTIME_FILES = ("pyodide.mjs", "pyodide-lock.json", "python_stdlib.zip")
FROM_THE_WORKER = "../../../../"
"""The way from the kernel's script up to the site's root, whatever path that is served under."""

STARTUP = b'__import__("jbpe.handout.in_browser").handout.in_browser.get_ready(get_ipython())\n'
KERNEL = {"display_name": "Python (Pyodide)", "language": "python", "name": "python"}


def files(contents: Contents, runtime: Path | None) -> Files:
    lacked = _lacked_by(runtime)
    pages = _pages(contents)
    wheels = _wheels(contents, outputs=bool(lacked & _used(contents)))
    wanted = _used(contents) | {"matplotlib"}  # A page left open must run next week's lessons.
    # Named at the start, they load side by side.
    packages = [*SITE["at-the-start"], *sorted(wanted.intersection(SITE["if-imported"]) - lacked)]
    site = _jupyterlite(pages, [*packages, *(FROM_THE_WORKER + name for name in wheels)], runtime)

    first = f"notebooks/{contents.lessons[0]}.ipynb"
    lab = site["lab/index.html"].decode().replace("Loading JupyterLite", "Loading the course")
    style = (LAB_STYLE / "custom.css").read_text("utf-8")
    page = rendered("lab.html", first=first, style=style, wheels=list(wheels))
    site["lab/index.html"] = lab.replace(
        "<head>", f'<head><meta charset="utf-8">{page}', 1
    ).encode()
    if runtime:
        paths = {path.relative_to(runtime).as_posix(): path for path in files_in(runtime)}
        site |= {f"static/pyodide/{name}": path.read_bytes() for name, path in paths.items()}
    return _without_a_folder_called_build(site) | wheels | {".nojekyll": b""}


def running(contents: Contents) -> list[str]:
    """The lessons that run in a browser. The others are there to read."""
    stopped = {Path(path).stem for path, n in contents.notebooks.items() if BROWSER.stops(n)}
    return [name for name in contents.lessons if name not in stopped]


def advice(contents: Contents, out: Path, runtime: Path | None) -> Iterator[str]:
    """For the instructor, once the site is in `out`."""
    if others := sorted({*contents.lessons} - {*running(contents)}):
        yield f"Only for reading there, with notebooks for Colab to download: {in_numbers(others)}."
    if absent := [*filter(BROWSER.lacks, contents.added_needs)]:
        said = f"your exercises import {in_words(absent)}, which the site lacks"
        warnings.warn(said, stacklevel=1)
    if lacked := _lacked_by(runtime) & _used(contents):
        yield f"{runtime} lacks {in_words(lacked)}. A cell that uses one shows its stored output."
    yield f"Put {out} on any web server, and send students its address. To try it:"
    yield f'  python3 -m http.server --bind 127.0.0.1 --directory "{out}"'


def _used(contents: Contents) -> set[str]:
    """Only by the cells that run, since every kernel waits for all of it to load."""
    fitted = (BROWSER.fitted(n) for n in contents.notebooks.values() if not BROWSER.stops(n))
    cells = [cell for notebook in fitted for cell in notebook["cells"]]
    return {"regex"} | contents.added_needs | needs_of(*cells)


def _pages(contents: Contents) -> Files:
    """What the file list shows."""
    runs = running(contents)
    others = [name for name in contents.lessons if name not in runs]
    how_to_work = rendered("browser.md", advice=BROWSER.advice, runs=runs, others=others)
    pages = {}
    for path, notebook in contents.notebooks.items():
        if path == START_PAGE:
            notebook = elsewhere(notebook, how_to_work)
        else:
            note = rendered("browser_note.md", is_lesson=path.startswith("notebooks"))
            notes = [] if BROWSER.stops(notebook) else [markdown(note)]
            notebook = with_note(BROWSER.fitted(notebook), *notes)
        original = {"path": path, "cells": digests(notebook)}
        metadata = notebook["metadata"] | {"kernelspec": KERNEL, ORIGINAL: original}
        pages[path] = written(notebook | {"metadata": metadata})
    if any(BROWSER.lacked(*notebook["cells"]) for notebook in contents.notebooks.values()):
        pages[FOR_COLAB] = zipped(colab.files(contents, None))
    return pages | material(*DATA)


def _wheels(contents: Contents, outputs: bool = False) -> Files:
    """Under names that no build and no version changes, since an open page goes on using them."""
    startup = {"jbpe_startup-1.data/data/etc/ipython/startup/course.py": STARTUP}
    made = [contents.wheel(outputs, commands=False), wheel("jbpe-startup", "1", startup)]
    made += map(wheel_of_installed, SITE["copied"])
    return {f"packages/{name.partition('-')[0]}-1-py3-none-any.whl": file for name, file in made}


def _without_a_folder_called_build(site: Files) -> Files:
    """Most Python repositories tell git to ignore one, and the site would be published in part."""
    moved = {}
    for name, content in site.items():
        if name.endswith(("index.html", "jupyter-lite.json")):
            content = re.sub(rb"(?<=\./)build\b", b"app", content)
        moved[re.sub("^build/", "app/", name)] = content
    return moved


def _lacked_by(runtime: Path | None) -> set[str]:
    """Of what Pyodide's whole distribution has."""
    if runtime is None:
        return set()
    for name in RUNTIME_FILES:
        if not (runtime / name).is_file():
            raise ValueError(f"{runtime} has no {name}: --runtime takes a Pyodide distribution")
    try:
        listed = json.loads((runtime / "pyodide-lock.json").read_bytes())["packages"]
        found = [name for name, one in listed.items() if (runtime / one["file_name"]).is_file()]
    except (ValueError, LookupError, TypeError, AttributeError):
        raise ValueError(f"{runtime / 'pyodide-lock.json'} is damaged") from None
    if missing := [name for name in SITE["at-the-start"] if name not in found]:
        raise ValueError(
            f"{runtime} lacks {', '.join(missing)}: each needs an entry in pyodide-lock.json, and "
            "the wheel that it names"
        )
    return set(SITE["if-imported"]).difference(found)


def _jupyterlite(pages: Files, packages: list[str], runtime: Path | None) -> Files:
    kernel: dict[str, Any] = {"loadPyodideOptions": {"packages": packages}}
    if runtime:
        kernel["pyodideUrl"] = "./static/pyodide/pyodide.mjs"
    page = {
        "appName": "Byte-pair encoding",
        "exposeAppInBrowser": True,
        "litePluginSettings": {f"{EXTENSIONS[0]}:kernel": kernel},
    }
    build = {
        "apps": ["lab"],
        "federated_extensions": list(map(_extension, EXTENSIONS)),
        "ignore_sys_prefix": True,
        "no_sourcemaps": True,
        "no_unused_shared_packages": True,
        # Were the files newer in each build, to save an open one would seem to overwrite another.
        "source_date_epoch": 1_700_000_000,
    }
    settings = {"jupyter-lite-schema-version": 0, "jupyter-config-data": page}
    sources = {f"files/{name}": content for name, content in pages.items()} | {
        "jupyter-lite.json": json.dumps(settings).encode(),
        "jupyter_lite_config.json": json.dumps({"LiteBuildConfig": build}).encode(),
        "overrides.json": rendered("overrides.json").encode(),
    }
    with tempfile.TemporaryDirectory() as name:
        folder, site = Path(name), Path(name, "_output")
        for path, content in sources.items():
            write_file(folder / path, content)
        command = [sys.executable, "-X", "utf8", "-m", "jupyterlite_core", "build"]
        done = subprocess.run(command, cwd=folder, capture_output=True)
        if done.returncode:
            raise ValueError(f"JupyterLite failed: {done.stderr.decode(errors='replace')[-600:]}")
        return {path.relative_to(site).as_posix(): path.read_bytes() for path in files_in(site)}


def _extension(name: str) -> str:
    for folder in jupyter_path("labextensions"):
        if Path(folder, name).is_dir():
            return str(Path(folder, name))
    raise ValueError(
        f"building a site needs JupyterLite and its extensions, and {name} is not installed: use "
        '`python3 run.py handout`, or in the project\'s folder, pip install ".[course,site]"'
    )
