"""Which files of ours leave this computer: for a hand-out, for Gradescope and for the sandbox."""

from collections.abc import Iterator
from pathlib import Path

from jbpe._support.paths import CLASSROOM, LESSONS, MATERIAL, PACKAGE
from jbpe.course.source import IN_A_WHEEL, IsSecret, shipped
from jbpe_classroom.handout.wheels import Files

DATA = ("data/**/*.txt", "data/*.md")
NOTEBOOKS = ("notebooks/*.ipynb", "exercises/*.ipynb")
NOT_SHIPPED = ("build", "quiz", "sample.py", "cli/teaching.py")


def package_files(is_secret: IsSecret = lambda *_: False) -> Files:
    """Both packages, less `NOT_SHIPPED`, with as much of the lessons as their checks need."""
    root = PACKAGE.parent
    left_out = [PACKAGE / "material", root / IN_A_WHEEL, *(CLASSROOM / n for n in NOT_SHIPPED)]
    paths = [root / IN_A_WHEEL / "__init__.py"]
    for path in [*files_in(PACKAGE), *files_in(CLASSROOM)]:
        if not any(map(path.is_relative_to, left_out)):
            paths.append(path)
    files = {path.relative_to(root).as_posix(): path.read_bytes() for path in paths}
    lessons = shipped(LESSONS, is_secret)
    return files | {name: file for name, file in lessons.items() if not name.endswith("/quiz.py")}


def material(*patterns: str) -> Files:
    """The course's files that match, by their paths from `MATERIAL`."""
    paths = sorted(path for pattern in patterns for path in MATERIAL.glob(pattern))
    names = [path.relative_to(MATERIAL).as_posix() for path in paths]
    return {name: (MATERIAL / name).read_bytes() for name in names if "/." not in name}


def in_the_package(files: Files) -> Files:
    """Where a wheel has them, with what every copy of the package has there."""
    files = files | material("LICENSE", "pyproject.toml")
    return {f"jbpe/material/{name}": content for name, content in files.items()}


def files_in(folder: Path) -> Iterator[Path]:
    for path in sorted(folder.iterdir()):
        if path.name.startswith((".", "__pycache__")) or path.suffix == ".pyc":
            continue
        yield from files_in(path) if path.is_dir() else [path]
