"""Build a Gradescope autograder. It holds this package, so no index needs to have it."""

import re
import shlex
import sys
from importlib import metadata
from pathlib import Path

from jinja2 import Environment, PackageLoader
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from jbpe._support.atomic import atomic_write
from jbpe.course.config import FILE_NAME, Config
from jbpe.handout.needs import requirements
from jbpe_classroom.handout.shipping import DATA, NOTEBOOKS, in_the_package, material, package_files
from jbpe_classroom.handout.wheels import zipped

SCRIPTS = "setup.sh", "run_autograder"
TEMPLATES = Environment(loader=PackageLoader("jbpe_classroom.grading"), keep_trailing_newline=True)


def build(lesson: str, config: Config, path: Path) -> None:
    config.lesson(lesson)  # Raises for a lesson or a setting that does not exist.
    facts = {"lesson": shlex.quote(lesson), "python": "{}.{}".format(*sys.version_info)}
    scripts = {name: TEMPLATES.get_template(name).render(facts).encode() for name in SCRIPTS}
    needed = list(map(Requirement, requirements("grader").values()))
    package = package_files() | in_the_package(material(*DATA, *NOTEBOOKS))
    files = scripts | {
        "requirements.txt": "".join(f"{pin}\n" for pin in _pins(needed)).encode(),
        **{f"package/{name}": content for name, content in package.items()},
        f"course/{FILE_NAME}": config.path.read_bytes() if config.path else b"",
        **{f"course/{Path(n).as_posix()}": config.locate(n).read_bytes() for n in config.files()},
    }
    with atomic_write(path) as file:
        file.write(zipped(files, programs=SCRIPTS))


def _requirements(name: str, extras: set[str]) -> list[Requirement]:
    listed = map(Requirement, metadata.requires(name) or [])
    return [
        requirement
        for requirement in listed
        if not requirement.marker
        or any(requirement.marker.evaluate({"extra": extra}) for extra in {"", *extras})
    ]


def _pins(needed: list[Requirement]) -> list[str]:
    """The installed version of all that `needed` leads to, so that both places grade alike."""
    pins: dict[str, str] = {}
    while needed:
        requirement = needed.pop()
        name = canonicalize_name(requirement.name)
        # One that has a marker may be for this machine alone, as `appnope` is for macOS.
        if name in pins or re.search("platform|os_name", str(requirement.marker)):
            continue
        try:
            pins[name] = f"{name}=={metadata.version(name)}"
            needed += _requirements(name, requirement.extras)
        except metadata.PackageNotFoundError:
            pins[name] = f"{name}{requirement.specifier}"
    return sorted(pins.values())
