"""Set the course up and start it. Needs Python 3.11 or newer, and nothing else.

python3 run.py          open the course in JupyterLab; your own copy is in work/
python3 run.py test     run every test, notebooks included; further arguments go to pytest
                        --quick leaves out the slow tests, and --lesson 7 tests one lesson
python3 run.py ...      run the jbpe command, as in: python3 run.py check
"""

from __future__ import annotations

import hashlib
import os
import platform
import re
import signal
import subprocess
import sys
import venv
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent
IS_WINDOWS = os.name == "nt"
LONGEST_ROOT = 80
"""Windows allows a path 260 characters, and Jupyter's files take about 165 of them."""


def environment_for(root: Path, is_windows: bool) -> Path:
    if is_windows and len(str(root)) > LONGEST_ROOT:
        name = hashlib.sha256(os.fsencode(root)).hexdigest()[:8]
        return Path(os.environ.get("LOCALAPPDATA") or Path.home()) / "jbpe" / name
    return root / ".venv"


ENVIRONMENT = environment_for(ROOT, IS_WINDOWS)
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if IS_WINDOWS else "bin/python")
LOG = ENVIRONMENT / "install.log"
STAMP = ENVIRONMENT / "installed.txt"
"""Written last, so an install that was cut short has none and is done again from the start."""

# In the order of the files, which ends on short ones, so that both workers finish together.
WORKERS = ["-n", "2", "--dist", "loadfile", "--no-loadscope-reorder"]
PYTEST = ["pytest", "--nbval-lax", "--nbval-current-env", *WORKERS]
OLDEST_PYTHON = (3, 11)
PINNED = ["-c", "constraints.txt"]

CAUSES = {
    r"No space left|Errno 28|Disk quota|WinError 112": "The disk is full. It takes up to 2 GB.",
    r"Long Path|WinError 206|name too long": "A path is too long. Move this folder nearer the top.",
    r"Permission denied|Access is denied|WinError (5|32)\]|Read-only file|not permitted": (
        "A file could not be written or run. Close any Jupyter that is open, or move this folder "
        "to one of your own."
    ),
    r"CERTIFICATE_VERIFY_FAILED|ssl certificate": (
        "The package index's certificate was not trusted. Check the computer's date, or try "
        "another network."
    ),
    r"ProxyError|HTTP error 407": "A proxy stood in the way. Check HTTPS_PROXY, or try elsewhere.",
    r"ConnectionError|ConnectTimeout|timed out|Connection (broken|reset)|IncompleteRead": (
        "The package index could not be reached. Check the network connection."
    ),
    r"HTTP error \d|too many \d+ error": "The package index refused a download.",
}
"""What pip's output shows, and what that means. The first that fits is the cause."""
NO_WHEEL = r"No matching distribution|ResolutionImpossible|conflicting dependencies"

FINDER = """\
# Written by run.py. It loads the course's package from its own folder.
import importlib.util, sys
spec = importlib.util.spec_from_file_location(__name__, {path!a})
sys.modules[__name__] = importlib.util.module_from_spec(spec)
spec.loader.exec_module(sys.modules[spec.name])
"""


class Failed(Exception):
    """Its message names the cause."""


class NoWheel(Failed):
    """The index answered, and has no ready-made package that fits."""


def main(arguments: list[str]) -> int:
    if sys.version_info < OLDEST_PYTHON:
        sys.exit(f"The course needs Python 3.11 or newer, and this is {sys.version.split()[0]}.")
    if not (ROOT / "pyproject.toml").exists():
        sys.exit("run.py needs the rest of its folder. If that came as a zip, unpack all of it.")
    testing = arguments[:1] == ["test"]
    if testing and not (ROOT / "tests").is_dir():
        sys.exit("A hand-out has no tests. For your own progress, run: python3 run.py check")
    extras = {"course"}
    if testing:
        extras |= {"dev", "site"}
    elif arguments[:1] == ["handout"] and {"browser", "--for=browser"} & set(arguments):
        extras.add("site")
    try:
        install(extras)
    except KeyboardInterrupt:
        print("\nThe set-up was interrupted. Run the same command to start it again.")
        return 130
    except (Failed, OSError) as error:
        has_log = isinstance(error, Failed) and LOG.exists()
        log = f"\nAll that pip said is in {LOG}" if has_log else ""
        sys.exit(f"\nThe set-up failed. {error}{log}\nRun the same command to start it again.")
    if testing:
        return run([*PYTEST, *arguments[1:]], ROOT)
    # Paths that the user types are relative to where they stand; work/ is beside this file.
    names_no_path = all(one.startswith("-") and "=" not in one for one in arguments[1:])
    return run(["jbpe", *(arguments or ["start"])], ROOT if names_no_path else Path.cwd())


def install(extras: set[str]) -> None:
    """Bring the virtual environment up to date, doing nothing if it already is."""
    recorded = STAMP.read_text(encoding="ascii").split() if STAMP.exists() else []
    usable = recorded[:1] == [fingerprint()] and PYTHON.exists()
    if usable and extras <= set(recorded):
        return
    print(f"Installing into {ENVIRONMENT}. This takes a few minutes, once.", flush=True)
    STAMP.unlink(missing_ok=True)
    if usable:
        add_tools(extras - set(recorded), recorded)
    else:
        start_afresh(extras)
    known = sorted(extras.union(recorded[1:] if usable else []))
    STAMP.write_text(" ".join([fingerprint(), *known]), encoding="ascii")


def start_afresh(extras: set[str]) -> None:
    create_environment()
    wanted, known = requirements(extras), declared()["tool"]["jbpe"]["optional"]
    optional = {name: wanted.pop(name) for name in known if name in wanted}
    pinned_if_possible("Jupyter and NumPy", list(wanted.values()))
    for name, requirement in optional.items():
        try:
            pip(name, *PINNED, requirement)
        except NoWheel:
            print(f"    There is no {name} for {this_computer()}. {known[name]['without']}")
    pip("The course", "--no-deps", "-e", ".")
    link_package()


def add_tools(extras: set[str], recorded: list[str]) -> None:
    optional = declared()["tool"]["jbpe"]["optional"]
    wanted = [one for name, one in requirements(extras).items() if name not in optional]
    try:
        pinned_if_possible(f"Tools for {' and '.join(sorted(extras))}", wanted)
    except Failed:  # What was there still works, perhaps with no network to install it again.
        STAMP.write_text(" ".join(recorded), encoding="ascii")
        raise


def pinned_if_possible(title: str, wanted: list[str]) -> None:
    """A package's newest versions may have dropped a kind of computer that older ones serve."""
    try:
        pip(title, *PINNED, *wanted)
    except NoWheel:
        pip("The same, in the versions that there are for this computer", *wanted)


def create_environment() -> None:
    try:
        venv.create(ENVIRONMENT, clear=True, with_pip=True, symlinks=not IS_WINDOWS)
    except subprocess.CalledProcessError as error:
        said = (error.output or b"").decode(errors="replace")
        advice = "On Debian or Ubuntu, run: sudo apt install python3-venv"
        cause = cause_in(said) or f"This Python cannot make a virtual environment. {advice}"
        raise Failed(cause) from None


def declared() -> dict[str, Any]:
    import tomllib  # An older Python must get as far as being told so.

    return tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))


def requirements(extras: set[str]) -> dict[str, str]:
    """By name. An extra may name another."""
    project = declared()["project"]
    found: dict[str, str] = {}
    for extra in sorted(extras):
        for line in [*project["dependencies"], *project["optional-dependencies"][extra]]:
            if inner := re.fullmatch(r"jbpe-course\[(\w+)\]", line):
                found |= requirements({inner[1]})
            else:
                found[re.split(r"[^\w.-]", line)[0]] = line
    return found


def pip(title: str, *arguments: str) -> None:
    """Install with one line of progress. Nothing is compiled, since few have a compiler."""
    command = [str(PYTHON), "-m", "pip", "install", "--disable-pip-version-check", "--no-input"]
    command += ["--only-binary", ":all:", "--progress-bar", "off", *arguments]
    print(f"  {title} ", end="", flush=True)
    said, found = "", 0
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with (
        LOG.open("ab", buffering=0) as log,
        subprocess.Popen(command, cwd=ROOT, **pipes) as process,  # type: ignore[call-overload]
    ):
        for line in process.stdout:
            log.write(line)
            said += line.decode(errors="replace")
            if line.startswith(b"Collecting"):
                found += 1
                if found % 4 == 1:
                    print(".", end="", flush=True)
            if line.startswith(b"Installing collected") and found > 4:
                print(" unpacking ", end="", flush=True)
    print(" done" if process.returncode == 0 else " no", flush=True)
    if process.returncode:
        raise failure_from(said)


def failure_from(said: str) -> Failed:
    lines = [line.strip() for line in said.splitlines() if line.strip()]
    errors = [line for line in lines if line.lower().startswith("error") or "(constraint)" in line]
    words = "".join(f"\n  pip: {line[:300]}" for line in errors[-3:] or lines[-3:])
    # A connection that broke is not the cause if pip went on to see the versions that there are.
    saw_versions = re.search(r"from versions: \d", said)
    if cause := cause_in(words) or not saw_versions and cause_in(said):
        return Failed(f"{cause}{words}")
    if re.search(NO_WHEEL, said):
        lack = f"The package index lacks a package for {this_computer()}."
        return NoWheel(f"{lack} Another version of Python, such as 3.13, may have it.{words}")
    return Failed(f"pip could not install a package.{words}")


def cause_in(said: str) -> str:
    # Of a cache that it cannot write to, pip only warns.
    said = "\n".join(line for line in said.splitlines() if "cache" not in line or "rror" in line)
    return next((cause for sign, cause in CAUSES.items() if re.search(sign, said)), "")


def this_computer() -> str:
    system = platform.system().replace("Darwin", "macOS")
    return f"Python {platform.python_version()} on {system} ({platform.machine()})"


def fingerprint() -> str:
    """Changes with the dependencies, and when the folder moves, which breaks an environment."""
    files = [(ROOT / name).read_bytes() for name in ("pyproject.toml", "constraints.txt")]
    return hashlib.sha256(b"".join([os.fsencode(ROOT), *files])).hexdigest()


def link_package() -> None:
    """With a module in place of pip's .pth file. Python skips such a file once iCloud has hidden
    it, and reads it in the locale's encoding, so that an accent in the path can stop it dead."""
    for link in list(ENVIRONMENT.glob("[Ll]ib/**/site-packages/*jbpe_course.pth")):
        for package in ("jbpe", "jbpe_classroom"):
            finder = FINDER.format(path=str(ROOT / package / "__init__.py"))
            link.with_name(package).mkdir(exist_ok=True)
            (link.with_name(package) / "__init__.py").write_text(finder, encoding="ascii")
        link.unlink()


def run(module: list[str], folder: Path) -> int:
    """Run a module in the environment. Ctrl-C reaches it directly, so here we only wait."""
    signal.signal(signal.SIGINT, lambda *_: None)
    path = os.pathsep.join([str(PYTHON.parent), os.environ.get("PATH", "")])
    command = [str(PYTHON), "-P", "-m", *module]
    return subprocess.call(command, cwd=folder, env={**os.environ, "PATH": path})


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
