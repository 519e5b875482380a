from base64 import b64decode
from io import BytesIO
from xml.etree import ElementTree

import pytest
from PIL import Image

from jbpe._support.paths import LESSONS, MATERIAL
from jbpe.course.catalog import lesson_names
from jbpe.course.lessons.drawing import ACCENT, Drawing
from jbpe.course.notebooks import about, parsed
from jbpe.course.source import shipped
from jbpe_classroom.build.figures import figure_cell

PAIRS = "02_counting_pairs"
NOTHING = {"cells": []}


def cells_of(name):
    return parsed((MATERIAL / "notebooks" / f"{name}.ipynb").read_bytes())["cells"]


def image_in(html):
    return ElementTree.fromstring("".join(html) + "</img>").attrib


def pixels(image):
    return Image.open(BytesIO(b64decode(image["src"].removeprefix("data:image/png;base64,"))))


@pytest.mark.parametrize("name", lesson_names())
def test_a_figure_is_small_and_opaque_and_has_alt_text(name):
    for cell in cells_of(name):
        if about(cell).get("role") == "figure":
            image = image_in(cell["source"])
            assert cell["cell_type"] == "markdown"
            assert len(image["alt"].split()) >= 10
            assert len(image["src"]) < 100_000
            assert pixels(image).width == 2 * int(image["width"])
            assert not pixels(image).has_transparency_data


def test_the_core_is_short_and_each_of_its_lessons_is_drawn():
    core = {int(name[:2]): cells_of(name) for name in lesson_names()[:8]}
    assert sum(map(len, core.values())) <= 520
    for number, cells in core.items():
        figures = [cell for cell in cells if about(cell).get("role") == "figure"]
        assert len(figures) >= (3 if number in (5, 6, 7) else 1), f"lesson {number}"


@pytest.mark.parametrize("name", lesson_names())
def test_a_stored_plot_has_alt_text(name):
    for cell in cells_of(name):
        for output in cell.get("outputs", []):
            if "image/png" in output.get("data", {}):
                assert image_in(output["data"]["text/html"])["alt"].startswith("Plot: ")


def test_stored_pixels_are_kept_until_the_shapes_change():
    fresh = figure_cell(PAIRS, "merge_pass", NOTHING)
    elsewhere = fresh | {"source": '<img alt="Old words" src="data:image/png;base64,AAAA">'}
    kept = image_in(figure_cell(PAIRS, "merge_pass", {"cells": [elsewhere]})["source"])
    assert kept == image_in(fresh["source"]) | {"src": "data:image/png;base64,AAAA"}

    outdated = elsewhere | {"metadata": {"jbpe": about(fresh) | {"shapes": "other"}}}
    assert figure_cell(PAIRS, "merge_pass", {"cells": [outdated]}) == fresh


def test_a_digest_follows_each_shape():
    def digest(x=100, value="a", kind="plain"):
        drawing = Drawing("Title", 100)
        drawing.cell(x, 70, value, kind)
        return drawing.digest()

    assert digest() == digest()
    assert len({digest(), digest(x=101), digest(value="b"), digest(kind="new")}) == 4


def test_flat_colours_are_exact():
    drawing = Drawing("Title", 100)
    drawing.cell(100, 70, "", "solid")
    image = Image.open(BytesIO(drawing.png())).convert("RGB")
    assert "#" + bytes(image.getpixel((200, 140))).hex() == ACCENT
    assert image.getpixel((400, 140)) == (255, 255, 255)


def test_a_slip_in_a_figure_is_named():
    with pytest.raises(ValueError, match="needs a function `merge_past`"):
        figure_cell(PAIRS, "merge_past", NOTHING)
    with pytest.raises(ValueError, match="runs over the edge"):
        Drawing("A long title " * 10, 100).png()


def test_the_drawing_code_does_not_ship():
    assert not [path for path in shipped(LESSONS) if path.endswith(("drawing.py", "figures.py"))]
