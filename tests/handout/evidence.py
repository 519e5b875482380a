"""While nbval runs a notebook, hold what `needs_of` foresees against what the kernel loads."""

import json
from functools import cache
from itertools import takewhile

from jbpe.course.notebooks import needs_of
from jbpe.handout.needs import DOWNLOAD, JAX

SIGNS = {JAX: {"jax"}, DOWNLOAD: {"huggingface_hub", "pooch"}}


@cache
def needs_not_yet_met(path):
    """Code that asserts it, by the id of the last cell before the first that has the need."""
    cells = [c for c in json.loads(path.read_bytes())["cells"] if c["cell_type"] == "code"]
    pairs = list(zip(cells, map(needs_of, cells), strict=True))
    found = {}
    for need, modules in SIGNS.items():
        advice = f"This cell or one above it needs the tag needs-{need}: see docs/contributing.md"
        test = f"assert not {modules!r} & set(__import__('sys').modules), {advice!r}"
        for cell, _ in list(takewhile(lambda pair, need=need: need not in pair[1], pairs))[-1:]:
            found.setdefault(cell["id"], []).append(test)
    return found
