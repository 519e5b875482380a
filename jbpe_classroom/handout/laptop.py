"""A folder with `run.py`."""

from copy import deepcopy

import tomli_w
from packaging.requirements import Requirement

from jbpe.handout.needs import JAX, OPTIONAL, PYPROJECT
from jbpe_classroom.handout.contents import Contents
from jbpe_classroom.handout.navigation import rendered
from jbpe_classroom.handout.shipping import material
from jbpe_classroom.handout.wheels import Files

COPIED = ("run.py", "constraints.txt", "LICENSE")


def files(contents: Contents) -> Files:
    readme = rendered("laptop.md", lessons=contents.lessons, jax=contents.needing(JAX))
    return {
        "README.md": readme.encode(),
        "pyproject.toml": _project(contents).encode(),
        ".gitignore": b"/work/\n/.venv/\n__pycache__/\n",
        **material(*COPIED),
        **contents.material(outputs=True),
        **contents.package(),
    }


def _project(contents: Contents) -> str:
    """Our `pyproject.toml`, less what these lessons do without."""
    unused = [name for name, need in OPTIONAL.items() if need not in contents.needs]
    toml = deepcopy(PYPROJECT)
    project = toml["project"]
    for group in (project["dependencies"], *project["optional-dependencies"].values()):
        group[:] = [line for line in group if Requirement(line).name not in unused]
    # A hand-out has its lessons in the package already.
    toml["tool"]["hatch"]["build"]["targets"]["wheel"].pop("hooks", None)
    return tomli_w.dumps(toml)
