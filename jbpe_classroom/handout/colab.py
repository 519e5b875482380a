"""Notebooks for Google Colab, each with a first cell that installs the course."""

import json
from base64 import b64encode
from pathlib import Path
from urllib.parse import urlsplit

from jbpe.course.notebooks import cleared, code, markdown, with_cells, with_note, written
from jbpe.handout.needs import JAX
from jbpe.handout.refreshing import terms
from jbpe_classroom.handout.contents import Contents
from jbpe_classroom.handout.navigation import (
    IN_JUPYTERLAB,
    START_PAGE,
    elsewhere,
    in_numbers,
    rendered,
)
from jbpe_classroom.handout.wheels import Files, zipped

GPU = (
    "*For a GPU, choose **Runtime > Change runtime type**, and run the notebook again from the top."
    " It runs without one too.*"
)


def files(contents: Contents, source: str | None) -> Files:
    if source and not (urlsplit(source).scheme and "://" in source):
        raise ValueError(
            f"--source is {source!r}; it must be an address that pip can install from, such as "
            "https://HOST/PATH/NAME.whl or git+https://HOST/PATH"
        )
    name, wheel = contents.wheel()
    facts = {"wheel": name, "source": source and json.dumps(source, ensure_ascii=False)}
    how_to_work = rendered("colab.md", **facts)
    start = elsewhere(contents.notebooks[START_PAGE], how_to_work, IN_JUPYTERLAB)
    readme = f"# Byte-pair encoding on Colab: {in_numbers(contents.lessons)}\n\n{how_to_work}\n"
    made = {name: wheel, "README.md": readme.encode(), START_PAGE: written(start)}
    with_jax = contents.needing(JAX)
    for path, notebook in contents.notebooks.items():
        if path == START_PAGE:
            continue
        # The hand-out's own wheel has the settings, but `source` may be the project itself.
        is_changed = path.startswith("exercises") and Path(path).stem in contents.config.changes
        packed = b64encode(zipped(contents.settings)).decode() if source and is_changed else ""
        said = terms(notebook) if path.startswith("exercises") else {}
        first = code(rendered("colab_cell.txt", settings=packed, path=path, terms=said, **facts))
        if path.startswith("notebooks") and Path(path).stem in with_jax:
            notebook = with_note(notebook, markdown(GPU))
        made[path] = written(with_cells(notebook, [first, *cleared(notebook)["cells"]]))
    return made


def advice(out: Path, source: str | None) -> str:
    if source:
        return f"Give students the notebooks in {out}. Each installs the course from {source}."
    return f"Give students all of {out}. Each notebook asks them to upload the wheel in it."
