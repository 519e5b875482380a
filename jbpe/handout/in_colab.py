"""What the first cell of a notebook for Colab runs, once this package is installed.

The grader runs that cell too, and so may a student on a laptop. There it finds nothing to do.
"""

import importlib
import io
import subprocess
import sys
import tempfile
import zipfile
from base64 import b64decode
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path

from jbpe._support.paths import MATERIAL
from jbpe.handout.needs import JAX, requirements

NEEDED = [name.replace("-", "_") for name in requirements("notebooks") if name != JAX]
"""pip knows each by its module's name. JAX must be Colab's own, which fits its GPU."""


def get_ready(settings: str = "") -> None:
    """`settings` is a zip, in Base64, of the instructor's `course.toml` and what it names."""
    has_course_extra = find_spec("nbval")  # Then what is missing was left out for a reason.
    if not has_course_extra and (missing := [name for name in NEEDED if not find_spec(name)]):
        _install(missing)
    # A hand-out's wheel has settings of its own, which may be newer than this notebook's.
    has_settings = Path("course.toml").exists() or (MATERIAL / "exercises/course.toml").exists()
    if settings and not has_settings:
        with zipfile.ZipFile(io.BytesIO(b64decode(settings))) as archive:
            archive.extractall(members=[n for n in archive.namelist() if not Path(n).exists()])
    print("Ready.")


def say_what_changed(path: str, said: dict[str, str]) -> None:
    """`said` has the `terms` of the student's copy of the hand-out's notebook `path`."""
    from jbpe.course.notebooks import parsed
    from jbpe.handout.refreshing import changes, terms
    from jbpe.handout.stamps import stamp_in

    if not (MATERIAL / path).exists():
        raise SystemExit(f"The course that was installed has no {path}: it is another hand-out's.")
    today = parsed((MATERIAL / path).read_bytes())
    is_handed_out = stamp_in(today) is not None  # The project itself knows no instructor's points.
    if is_handed_out and (news := list(changes(said, terms(today)))):
        print("\n⚠ This notebook is not from the same hand-out as the course that was installed.")
        print(*(f"  {line}" for line in news), sep="\n")
        print(
            f"Open {path} from your instructor's newest hand-out, and copy your answers into it.\n"
            "If this is that notebook, it is the .whl file that is old: choose Runtime > "
            "Disconnect and delete runtime, and use the new one."
        )


def _install(names: list[str]) -> None:
    """Every package that is there is held at its version, so pip can only add."""
    held = {package.name for package in metadata.distributions()}
    with tempfile.TemporaryDirectory() as folder:
        pins = Path(folder, "held.txt")
        pins.write_text("".join(f"{n}=={metadata.version(n)}\n" for n in held if n), "utf-8")
        pip = [sys.executable, "-m", "pip", "install", "--quiet", "--only-binary", ":all:"]
        done = subprocess.run([*pip, "-c", pins, *names], capture_output=True, text=True)
    importlib.invalidate_caches()
    if done.returncode:
        print(f"Could not add {', '.join(names)}, so some cells will fail. pip said:")
        print(done.stderr[-1500:])
