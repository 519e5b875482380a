"""Write a hand-out. An earlier one is replaced, and nothing else is ever touched."""

import json
from contextlib import suppress
from glob import escape
from hashlib import sha256
from pathlib import Path

from jbpe._support.atomic import write_file
from jbpe._support.paths import MATERIAL
from jbpe_classroom.handout.wheels import Files

RECORD = ".handout.json"
"""The digests that each of our files may have."""


def require_room(out: Path) -> dict[str, list[str]]:
    """Raise unless `out` is new, empty or a hand-out as it was built. Returns its record."""
    for name in ("jbpe", "lessons", "jbpe_classroom", "data", "notebooks", "exercises"):
        if out.resolve().is_relative_to(MATERIAL / name):
            raise ValueError(f"{out} is among the course's own files: name a folder outside them")
    if out.exists() and not out.is_dir():
        raise ValueError(f"{out} is a file, and a hand-out needs a folder")
    try:
        record = dict(json.loads((out / RECORD).read_bytes()))
    except (FileNotFoundError, ValueError, TypeError):
        if held := sorted(path.name for path in out.glob("[!.]*")):
            raise ValueError(
                f"{out} holds {held[0]}, and is not a hand-out: name a new or an empty folder"
            ) from None
        return {}
    for name, digests in record.items():
        if (out / name).is_file() and _digest((out / name).read_bytes()) not in digests:
            raise ValueError(
                f"{out / name} was changed after it was built, and would be lost: move it away, "
                "or name another folder"
            )
    return record


def write(out: Path, files: Files) -> list[str]:
    """Returns the names in `out` that are no part of the hand-out, hidden ones aside."""
    old = require_room(out)
    # Students' notebooks and open pages still ask for a wheel by the name that it had.
    wheels = {_project(name): file for name, file in files.items() if name.endswith(".whl")}
    earlier = [name for name in old if name.endswith(".whl") and _project(name) in wheels]
    files = files | {name: wheels[_project(name)] for name in earlier}
    new = {name: [_digest(content)] for name, content in files.items()}
    for name in files.keys() - old.keys():
        if (out / name).exists() and (out / name).read_bytes() != files[name]:
            raise ValueError(f"{out / name} is yours, and would be lost: move it away")
    # With both recorded, a run that is cut short can simply be repeated.
    both = {name: [*old.get(name, []), *new.get(name, [])] for name in old | new}
    write_file(out / RECORD, json.dumps(both, indent=0).encode())
    for path in (out / name for name in old if name.endswith(".py")):
        # A hand-out that was tried out has compiled copies, with what this build may leave out.
        for compiled in path.parent.glob(f"__pycache__/{escape(path.stem)}.*.pyc"):
            compiled.unlink()
    for path in (out / name for name in old.keys() - files.keys()):
        path.unlink(missing_ok=True)
        for parent in path.relative_to(out).parents[:-1]:
            with suppress(OSError):
                (out / parent).rmdir()
    for name, content in files.items():
        write_file(out / name, content)
    write_file(out / RECORD, json.dumps(new, indent=0).encode())
    return sorted({path.name for path in out.glob("[!.]*")} - {n.split("/")[0] for n in files})


def _project(wheel: str) -> str:
    return Path(wheel).name.partition("-")[0]


def _digest(content: bytes) -> str:
    """Git on Windows may change the ends of lines."""
    return sha256(content.replace(b"\r\n", b"\n")).hexdigest()[:16]
