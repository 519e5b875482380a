"""`jbpe handout`: build one, and tell the instructor what it holds and what to do with it."""

import warnings
from collections.abc import Iterable, Iterator
from pathlib import Path

from jbpe._support.paths import MATERIAL
from jbpe.course.catalog import find_lesson, lesson_names
from jbpe.course.config import Config
from jbpe_classroom.handout import browser, colab, folder, laptop
from jbpe_classroom.handout.contents import Contents
from jbpe_classroom.handout.navigation import in_numbers
from jbpe_classroom.handout.wheels import Files


def build(
    place: str,
    lessons: list[str],
    out: Path,
    config_file: Path | None,
    source: str | None,
    runtime: Path | None,
) -> Iterator[str]:
    config = Config.read(config_file) if config_file else Config.handed_out()
    contents = Contents(sorted(set(map(find_lesson, lessons))) or lesson_names(), config)
    for name in ("jbpe", "lessons", "jbpe_classroom", "data", "notebooks", "exercises"):
        if out.resolve().is_relative_to(MATERIAL / name):
            raise ValueError(f"{out} is among the course's own files: name a folder outside them")
    earlier = folder.require_room(out)

    advice: Iterable[str]
    if place == "browser":
        files, advice = browser.files(contents, runtime), browser.advice(contents, out, runtime)
    elif place == "colab":
        files, advice = colab.files(contents, source), [_about_colab(out, source)]
    else:
        files, advice = laptop.files(contents), [f"Give students {out}. They run run.py in it."]
    others = folder.write(out, files | _under_earlier_names(files, earlier))

    yield f"Wrote {in_numbers(contents.lessons)} to {out}."
    yield f"Settings: {config}"
    for warning in [*config.unfollowed(Path()), *_without_a_question(contents)]:
        warnings.warn(warning, stacklevel=1)
    if others:
        warnings.warn(f"{out} also holds {', '.join(others)}, which is not ours", stacklevel=1)
    yield from advice


def _under_earlier_names(files: Files, earlier: Iterable[str]) -> Files:
    """Today's wheels, by the names that students' notebooks and open pages still ask for."""

    def project(name: str) -> str | None:
        return Path(name).name.partition("-")[0] if name.endswith(".whl") else None

    wheels = {project(name): file for name, file in files.items() if project(name)}
    return {name: wheels[project(name)] for name in earlier if project(name) in wheels}


def _without_a_question(contents: Contents) -> Iterator[str]:
    for lesson in contents.lessons:
        for name in contents.config.added(lesson):
            if "question" not in contents.config.changes[lesson][name]:
                yield f'[{lesson}.{name}] has no question = "...", so the notebook gives examples'


def _about_colab(out: Path, source: str | None) -> str:
    if source:
        return f"Give students the notebooks in {out}. Each installs the course from {source}."
    return f"Give students all of {out}. Each notebook asks them to upload the wheel in it."
