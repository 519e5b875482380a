"""Tell whether a student's notebook is out of date and what has changed, and refresh it.

`jbpe update` and a student's kernel both run this, so it imports nothing that builds a hand-out.
"""

import json
import re
from collections.abc import Iterator

from jbpe.course.notebooks import Notebook, about, digests, parsed, written
from jbpe.handout.carrying import Carried, carried
from jbpe.handout.stamps import stamp_in

ORIGINAL = "jbpe_original"
"""In the metadata of a site's notebook: its `path`, and the digests of the `cells` it came with."""
HEADING = re.compile(r"## \d+\. .*?`(\w+)`.* \((\S+ points?|practice)\)$", re.M)
THRESHOLD = re.compile(r'<span data-threshold="\w+">([^<]*)</span>')
"""These read a statement with no metadata: a student's from version 1, or one that has lost it."""


def refreshed(copy: Notebook, new: Notebook, handed_out: list[str]) -> Carried | None:
    """None if `copy`, which began with the cells `handed_out`, is up to date."""
    result = carried(copy, new, handed_out)
    has_other_settings = stamp_in(copy) not in (None, stamp_in(new) or "")
    lacks_new_cells = result.lacked and handed_out != digests(new)
    return result if result.is_older or has_other_settings or lacks_new_cells else None


def terms(notebook: Notebook) -> dict[str, str]:
    """What the notebook says of each exercise, such as "3 points, threshold 0.6"."""
    said: dict[str, str] = {}
    for cell in notebook["cells"]:
        if "terms" in about(cell):
            said.setdefault(about(cell)["name"], about(cell)["terms"])
        elif heading := HEADING.match(cell["source"]):
            limit = THRESHOLD.search(cell["source"])
            said.setdefault(heading[1], heading[2] + (f", threshold {limit[1]}" if limit else ""))
    return said


def changes(old: dict[str, str], new: dict[str, str]) -> Iterator[str]:
    """
    >>> print(*changes({"a": "practice", "b": "1 point"}, {"a": "3 points", "c": "2 points"}))
    a is now: 3 points (it was: practice). c is new: 2 points. b is withdrawn.
    """
    for name, said in new.items():
        if name not in old:
            yield f"{name} is new: {said}."
        elif old[name] != said:
            yield f"{name} is now: {said} (it was: {old[name]})."
    yield from (f"{name} is withdrawn." for name in old if name not in new)


def for_the_page(request: str) -> str:
    """What a site's page asks its kernel, in JSON: to refresh `copy` from `new`."""
    copy, new = (parsed(json.dumps(one).encode()) for one in json.loads(request))
    result = refreshed(copy, new, copy["metadata"].get(ORIGINAL, {}).get("cells", []))
    if result is None:
        return "null"
    return json.dumps(
        {
            "notebook": json.loads(written(result.notebook)),
            "isTouched": result.theirs > 0,
            "changes": list(changes(terms(copy), terms(new))),
        }
    )
