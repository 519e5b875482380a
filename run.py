"""Set the course up and start it. Needs Python 3.11 or newer, and nothing else.

python3 run.py          open the course in JupyterLab; your own copy is in work/
python3 run.py test     run every test, notebooks included; further arguments go to pytest
python3 run.py ...      run the jbpe command, as in: python3 run.py check
"""

from __future__ import annotations

import hashlib
import os
import signal
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
STAMP = ENVIRONMENT / "installed.txt"
"""Written last, so an install that was cut short has none and is done again from the start."""

PYTEST = ["pytest", "--nbval-lax", "--nbval-current-env", "-n", "2", "--dist", "loadfile"]
OLDEST_PYTHON = (3, 11)


def main(arguments: list[str]) -> int:
    if sys.version_info < OLDEST_PYTHON:
        sys.exit(f"The course needs Python 3.11 or newer, and this is {sys.version.split()[0]}.")
    testing = arguments[:1] == ["test"]
    try:
        install({"course", "dev"} if testing else {"course"})
    except KeyboardInterrupt:
        print("\nThe set-up was interrupted. Run the same command to start it again.")
        return 130
    except (subprocess.CalledProcessError, OSError) as error:
        sys.exit(
            f"\nThe set-up failed: {error}\nIt needs a network connection and about 2 GB of disk. "
            "Run the same command to start it again."
        )
    if testing:
        return run([*PYTEST, *arguments[1:]], ROOT)
    # Paths that the user types are relative to where they stand; work/ is beside this file.
    names_no_path = all(argument.startswith("-") for argument in arguments[1:])
    return run(["jbpe", *(arguments or ["start"])], ROOT if names_no_path else Path.cwd())


def install(extras: set[str]) -> None:
    """Bring the virtual environment up to date, doing nothing if it already is."""
    recorded = STAMP.read_text(encoding="ascii").split() if STAMP.exists() else []
    usable = recorded[:1] == [fingerprint()] and PYTHON.exists()
    if usable and extras <= set(recorded):
        return
    STAMP.unlink(missing_ok=True)
    if not usable:
        print("Making a virtual environment in .venv", flush=True)
        venv.create(ENVIRONMENT, clear=True, with_pip=True, symlinks=os.name != "nt")
    print("Installing the course's packages. This takes a few minutes, once.", flush=True)
    wanted = f".[{','.join(sorted(extras))}]"
    pip = ["pip", "install", "--disable-pip-version-check", "-c", "constraints.txt", "-e", wanted]
    subprocess.run([str(PYTHON), "-m", *pip], cwd=ROOT, check=True)
    link_checkout_relatively()
    STAMP.write_text(" ".join([fingerprint(), *sorted(extras)]), encoding="ascii")


def fingerprint() -> str:
    """Changes with the dependencies, and when the folder moves, which breaks an environment."""
    files = [(ROOT / name).read_bytes() for name in ("pyproject.toml", "constraints.txt")]
    return hashlib.sha256(b"".join([os.fsencode(ROOT), *files])).hexdigest()


def link_checkout_relatively() -> None:
    """Python reads .pth files in the locale's encoding, so an accent in one can stop it dead."""
    for link in ENVIRONMENT.glob("[Ll]ib/**/site-packages/*jbpe_course.pth"):
        link.write_text(os.path.relpath(ROOT, link.parent) + "\n", encoding="ascii")


def run(module: list[str], folder: Path) -> int:
    """Run a module in the environment. Ctrl-C reaches it directly, so here we only wait."""
    signal.signal(signal.SIGINT, lambda *_: None)
    path = os.pathsep.join([str(PYTHON.parent), os.environ.get("PATH", "")])
    command = [str(PYTHON), "-P", "-m", *module]
    return subprocess.call(command, cwd=folder, env={**os.environ, "PATH": path})


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
