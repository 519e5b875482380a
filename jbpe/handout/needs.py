"""What `pyproject.toml` says of packages, and what a cell needs: such a package, or `DOWNLOAD`."""

import re
import tomllib
from collections.abc import Iterable

from jbpe._support.paths import MATERIAL
from jbpe._support.wording import listed

JAX, DOWNLOAD = "jax", "download"

PYPROJECT = tomllib.loads((MATERIAL / "pyproject.toml").read_text(encoding="utf-8"))
SITE: dict[str, list[str]] = PYPROJECT["tool"]["jbpe"]["site"]
IMPORTS: dict[str, str] = PYPROJECT["tool"]["jbpe"]["imports"]
OPTIONAL = {name: one["need"] for name, one in PYPROJECT["tool"]["jbpe"]["optional"].items()}


def requirements(extra: str) -> dict[str, str]:
    """Those of the package with that extra, by name."""
    project = PYPROJECT["project"]
    found: dict[str, str] = {}
    for line in [*project["dependencies"], *project["optional-dependencies"][extra]]:
        if inner := re.fullmatch(r"jbpe-course\[(\w+)\]", line):
            found |= requirements(inner[1])
        else:
            found[re.split(r"[^\w.-]", line)[0]] = line
    return found


def needs_shown_by(modules: Iterable[str]) -> set[str]:
    """Less what even a site always has, and what only comes along with another need.

    >>> sorted(needs_shown_by(["IPython", "PIL", "numpy", "pooch", "regex", "rustbpe"]))
    ['download', 'matplotlib', 'regex']
    """
    needs = {IMPORTS.get(name, name) for name in modules if OPTIONAL.get(name, name) == name}
    return needs.difference(SITE["at-the-start"], SITE["copied"])


def in_words(needs: Iterable[str]) -> str:
    """
    >>> in_words({"regex", DOWNLOAD, JAX})
    'JAX, `regex` and files from the internet'
    """
    known = {JAX: "JAX", DOWNLOAD: "files from the internet"}
    ordered = sorted(needs, key=lambda need: (need == DOWNLOAD, need != JAX, need))
    return listed([known.get(need, f"`{need}`") for need in ordered])
