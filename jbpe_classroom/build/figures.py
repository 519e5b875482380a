"""A figure as a Markdown cell.

It is a PNG in a data URI, the one form that GitHub, JupyterLab and Colab all show. Colab has no
neighbouring files, and shows neither attachments nor SVG.
"""

import re
from base64 import b64encode
from importlib import import_module

from jbpe.course.notebooks import Cell, Notebook, about, described, markdown
from jbpe.viz.plots import image_html


def figure_cell(lesson: str, name: str, stored: Notebook) -> Cell:
    """What the function `name` in the lesson's `figures.py` draws, with its docstring as alt text.

    Pixels differ between machines, so those in `stored` are kept while the shapes are the same.
    """
    figures = import_module(f"jbpe.course.lessons.l{lesson}.figures")
    draw = vars(figures).get(name)
    if draw is None or not draw.__doc__:
        raise ValueError(f"{figures.__file__} needs a function `{name}`, with a docstring")
    drawing = draw()
    shapes = drawing.digest()
    png = _pixels(stored, shapes) or b64encode(drawing.png()).decode()
    cell = markdown(image_html(png, draw.__doc__, drawing.width))
    return described(cell, role="figure", name=name, shapes=shapes)


def _pixels(notebook: Notebook, shapes: str) -> str | None:
    for cell in notebook["cells"]:
        found = re.search(r'base64,([^"]+)"', cell["source"])
        if found and about(cell).get("shapes") == shapes:
            return found[1]
    return None
