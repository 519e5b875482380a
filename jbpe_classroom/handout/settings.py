"""An instructor's `course.toml`, as students may see it."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path, PurePath
from typing import Any

import tomli_w

from jbpe._support.atomic import write_file
from jbpe.course.config import FILE_NAME, WITHHELD, Config
from jbpe.handout.needs import needs_shown_by
from jbpe_classroom.handout import recorder
from jbpe_classroom.handout.wheels import Files

OPENING = "# Your instructor's settings. No grade depends on this copy.\n"


def for_students(config: Config, lessons: list[str]) -> Files:
    """`course.toml` and the files that it names, less rubrics, comments and what is private."""
    tables: dict[str, Any] = {"follow_through": True} if config.follow_through else {}
    files, private = {}, config.private_files()
    for name in lessons:
        withheld = dict(config.withheld.get(name, {}))
        for key, settings in config.changes.get(name, {}).items():
            if settings.get("private"):
                withheld[key] = {"points": config.lesson(name).task(key).points}
                continue
            shown = {setting: value for setting, value in settings.items() if setting != "rubric"}
            tables.setdefault(name, {})[key] = shown
            if "file" in settings:
                file, path = PurePath(settings["file"]).as_posix(), config.added(name)[key]
                if other := private.get(path.resolve()):
                    raise ValueError(
                        f"{config.path}: {other} is private, but students need {file} for {key}, "
                        "and would read both: move one of them to a file of its own"
                    )
                files[file] = path.read_bytes()
        if withheld:
            tables.setdefault(WITHHELD, {})[name] = withheld
    if not tables:
        return {}
    return files | {FILE_NAME: (OPENING + tomli_w.dumps(tables)).encode()}


def needs_of_added(settings: Files) -> set[str]:
    """What the exercises in the students' `settings` import, as a new Python finds."""
    if not any(name.endswith(".py") for name in settings):
        return set()
    with tempfile.TemporaryDirectory() as folder:
        for name, content in settings.items():
            write_file(Path(folder, name), content)
        command = [sys.executable, "-m", recorder.__name__, str(Path(folder, FILE_NAME))]
        done = subprocess.run(command, capture_output=True, text=True, errors="replace")
    if done.returncode:
        cause = done.stderr.strip().rpartition("\n")[2]
        raise ValueError(f"your exercises do not load from the students' files: {cause}")
    return needs_shown_by(json.loads(done.stdout.splitlines()[-1]))
