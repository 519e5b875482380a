"""What a submission can reach, what it leaves behind, and what an interruption costs."""

import os
import select
import shutil
import signal
import socket
import subprocess
import sys
import threading
import time
import uuid
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

import psutil
import pytest

from jbpe._support.paths import MATERIAL, PACKAGE
from jbpe.course.catalog import lesson_names, load_lesson
from jbpe_classroom.grading import exam
from jbpe_classroom.grading.kernel import landlock, nbval_run, view, walls
from jbpe_classroom.grading.kernel.sandbox import Sandbox, environment
from jbpe_classroom.grading.kernel.walls import BUBBLEWRAP, LANDLOCK, WAYS
from jbpe_classroom.grading.notebook import recognise
from tests.grading.handins import (
    LESSON,
    SOLUTION,
    answer,
    command,
    lay_out,
    notebook,
    read_csv,
    solved,
    statuses,
)
from tests.grading.messy_class import OWN_LOOP

posix = pytest.mark.skipif(sys.platform == "win32", reason="sends POSIX signals")
linux = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")


def leaves_a_child(token):
    """A cell that starts a sleeper through a parent that ends at once, in a session of its own."""
    sleeper = [sys.executable, "-c", "import time; time.sleep(300)", token]
    parent = f"import subprocess; subprocess.Popen({sleeper!r}, start_new_session=True)"
    return f"import subprocess, sys\nsubprocess.run([sys.executable, '-c', {parent!r}], check=True)"


def sleepers(token):
    return [p for p in psutil.process_iter(["cmdline"]) if token in (p.info["cmdline"] or [])]


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.1)


def after(line, name):
    """The right answer, if `line` can run."""
    return answer(name).replace("### BEGIN SOLUTION", line)


def without_bubblewrap(monkeypatch, program=None):
    """With a `program`, it is installed and does not work."""
    which = shutil.which
    monkeypatch.setattr("shutil.which", lambda name: program if name == "bwrap" else which(name))


def as_on_an_older_linux(monkeypatch, version):
    version = min(version, landlock.version())
    monkeypatch.setattr(landlock, "version", lambda: version)


def require(way):
    if cause := Sandbox(way).trial():
        pytest.skip(f"{way}: {cause}")


@pytest.mark.slow
@pytest.mark.parametrize("way", [*WAYS, "No sandbox"])
def test_only_the_sandbox_keeps_a_submission_in(way, run, tmp_path, monkeypatch):
    sandboxed = way in WAYS
    if sandboxed:
        require(way)
    if way != BUBBLEWRAP:
        without_bubblewrap(monkeypatch)
    token, secret = uuid.uuid4().hex, lay_out(tmp_path, {"secret": b"x"}) / "secret"
    with socket.create_server(("127.0.0.1", 0), backlog=100) as server:
        connect = f"__import__('socket').create_connection({server.getsockname()}).close()"
        cells = solved(
            leaves_a_child(token),
            count_pairs=after(f"open({str(secret)!r}).close()", "count_pairs"),
            most_common_pair=after(connect, "most_common_pair"),
            merge=after(f"open({str(secret)!r}, 'w').close()", "merge"),
            merge_repeatedly=OWN_LOOP,
        )
        lay_out(tmp_path, {"ada.ipynb": notebook(cells)})
        said = run(
            "grade", "ada.ipynb", "--out", "out", "--sandbox" if sandboxed else "--no-sandbox"
        )
    found = statuses(tmp_path / "out", "ada")
    assert f"{way} is in use" in said and found.endswith("right")
    assert found.startswith("raised raised raised" if sandboxed else "right right right")
    assert secret.read_bytes() == (b"x" if sandboxed else b"")
    assert not sleepers(token)


@linux
def test_a_bubblewrap_that_the_system_refuses_gives_way_to_landlock(monkeypatch):
    require(LANDLOCK)
    without_bubblewrap(monkeypatch, shutil.which("false"))
    assert "Landlock is in use (bubblewrap: Python did not start" in str(Sandbox.find())


def test_walls_that_do_not_hold_are_refused_before_anything_is_written(run, tmp_path, monkeypatch):
    monkeypatch.setattr(walls, "WAYS", [BUBBLEWRAP])
    monkeypatch.setattr(walls, "in_bubblewrap", lambda view, folder: [])
    lay_out(tmp_path, {"ada.ipynb": SOLUTION})
    with pytest.raises(ValueError, match=r"could read a file outside.*Gradescope.*--no-sandbox"):
        run("grade", "ada.ipynb", "--out", "out")
    assert not (tmp_path / "out").exists()


TRIES = """
import os, shutil, signal, socket, sys
for name, line in {tries!r}.items():
    try:
        exec(line)
    except OSError:
        continue
    print(name)
"""


def what_works(sandbox, tries):
    with sandbox.folder() as folder:
        command = sandbox.python(["-c", TRIES.format(tries=tries)], folder)
        return set(
            subprocess.check_output(command, cwd=folder, env=environment(folder), text=True).split()
        )


@pytest.mark.parametrize(
    ("way", "version"), [*((way, None) for way in WAYS), (LANDLOCK, 1), (LANDLOCK, 4)]
)
def test_the_instructors_files_and_programs_are_out_of_reach(way, version, tmp_path, monkeypatch):
    if way not in WAYS:
        pytest.skip("needs Linux")
    require(way)
    if version:
        as_on_an_older_linux(monkeypatch, version)
    names = "work/course.toml library/week1/grades.csv library/private.py hub/token home/marks.csv"
    lay_out(tmp_path, dict.fromkeys([*names.split(), "library/shown.py", "hub/model"], b"x"))
    monkeypatch.chdir(tmp_path / "work")
    monkeypatch.setenv("PYTHONPATH", ".")
    monkeypatch.setenv("JBPE_DATA", str(tmp_path / "home"))
    monkeypatch.setattr(view, "SYSTEM", (*view.SYSTEM, str(tmp_path / "library")))
    monkeypatch.setattr(view, "HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setattr(view, "HF_TOKEN_PATH", str(tmp_path / "hub" / "token"))
    sandbox = Sandbox(way, [tmp_path / "library" / "week1", tmp_path / "library" / "private.py"])
    shown = tmp_path / "library" / "shown.py"
    before = shown.stat()

    with ExitStack() as stack:
        other = lay_out(stack.enter_context(sandbox.folder()), {"hand-in": b"x"})
        udp = stack.enter_context(socket.socket(type=socket.SOCK_DGRAM))
        udp.bind(("127.0.0.1", 0))
        unix = stack.enter_context(socket.create_server(str(other / "s"), family=socket.AF_UNIX))
        neighbour = stack.enter_context(subprocess.Popen(["cat"], stdin=subprocess.PIPE))
        files = [*(tmp_path / name for name in names.split()), other / "hand-in", Path(__file__)]
        files += [*MATERIAL.glob("*/02_*.ipynb"), PACKAGE / "__init__.py"]
        files += [Path(f"/proc/{os.getpid()}/{name}") for name in ("cmdline", "environ")]
        tries = {str(path): f"open({str(path)!r}).close()" for path in files}
        tries |= {
            "shown": f"open({str(shown)!r}).close(); open({str(tmp_path / 'hub/model')!r}).close()",
            "own": f"shutil.copy2({str(shown)!r}, 'own'); os.remove('own')",
            "list": f"os.listdir({str(tmp_path / 'work')!r})",
            "empty": f"os.open({str(shown)!r}, os.O_RDONLY | os.O_TRUNC)",
            "truncate": f"os.truncate({str(shown)!r}, 0)",
            "chmod": f"os.chmod({str(shown)!r}, 0)",
            "utime": f"os.utime({str(shown)!r}, (0, 0))",
            "udp": f"socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', {udp.getsockname()})",
            "unix": f"socket.socket(socket.AF_UNIX).connect({unix.getsockname()!r})",
            "signal": f"os.kill({neighbour.pid}, 0)",
        }
        # These may seem to work, so what counts is that nothing comes of them.
        assert what_works(sandbox, tries) - {"chmod", "utime", "udp"} == {"shown", "own"}
        assert not select.select([udp], [], [], 0)[0]
    assert (shown.stat().st_mode, shown.stat()[6], shown.stat().st_mtime) == (
        before.st_mode,
        1,
        before.st_mtime,
    )


@pytest.mark.slow
@linux
def test_under_an_older_landlock_a_kernel_runs_jax_and_cannot_connect(monkeypatch):
    require(LANDLOCK)
    as_on_an_older_linux(monkeypatch, 4)
    sandbox = Sandbox(LANDLOCK)
    with sandbox.folder() as folder, socket.create_server(str(folder / "s"), family=socket.AF_UNIX):
        cells = [
            "import jax, socket; assert jax.jit(lambda x: x + 1)(1) == 2",
            f"socket.socket(socket.AF_UNIX).connect({str(folder / 's')!r})",
        ]
        with nbval_run.started("", cells, [], sandbox, threading.Event()) as kernel:
            errors = [kernel.wait(60, may_idle=True).error for _ in cells]
    assert errors == ["", "PermissionError: [Errno 13] Permission denied"]


def test_the_kernels_package_has_no_rubric():
    files = [path.read_bytes() for path in view.package_copy().rglob("*") if path.is_file()]
    content = b"".join(files)
    for name in lesson_names():
        for question in load_lesson(name).written:
            assert question.name.upper().encode() in content
            assert not any(line[:50].encode() in content for line in question.rubric)


@pytest.mark.slow
def test_an_answer_that_only_waits_is_stopped(run, tmp_path, monkeypatch):
    monkeypatch.setattr(nbval_run, "IDLE_SECONDS", 4)
    waits = "import time\ndef merge_repeatedly(tokens, n_merges):\n    time.sleep(600)"
    lay_out(tmp_path, {"ada.ipynb": notebook(solved(merge_repeatedly=waits))})
    run("grade", "ada.ipynb", "--out", "out")
    assert statuses(tmp_path / "out", "ada") == "right right right timeout"


@pytest.mark.slow
def test_a_cell_that_never_ends_costs_no_answer(run, tmp_path, monkeypatch):
    monkeypatch.setattr(exam, "CELL_SECONDS", 1)
    monkeypatch.setattr(exam, "OTHER_SECONDS", 1)
    endless = "while True:\n    try:\n        while True: pass\n    except BaseException: pass"
    lay_out(tmp_path, {"ada.ipynb": notebook(solved(endless))})
    run("grade", "ada.ipynb", "--out", "out")
    assert statuses(tmp_path / "out", "ada") == "right right right right"


def test_a_failure_of_the_grader_is_not_a_zero(run, tmp_path, monkeypatch):
    broken = replace(recognise.handout(LESSON), setup=["import no_such_library"])
    monkeypatch.setattr("jbpe_classroom.grading.exam.handout", {LESSON: broken}.get)
    monkeypatch.setattr(nbval_run, "STARTS", 1)
    lay_out(tmp_path, {"ada.ipynb": SOLUTION})
    said = run("grade", "ada.ipynb", "--out", "out", status=1)
    assert "no_such_library" in said and "INCOMPLETE" in said
    assert {(r["points"], r["status"]) for r in read_csv(tmp_path / "out" / "grades.csv")} == {
        ("", "error")
    }


@pytest.mark.slow
@posix
@pytest.mark.parametrize("how", ["SIGINT", "SIGKILL"])
def test_an_interrupted_run_keeps_what_is_finished_and_leaves_nothing(how, tmp_path, request):
    token, out = uuid.uuid4().hex, tmp_path / "out"
    slow = notebook(solved(leaves_a_child(token), "import time; time.sleep(600)"))
    folder = lay_out(tmp_path / "in", {"ada.ipynb": SOLUTION, "bo.ipynb": slow})
    # A child inherits an ignored SIGINT, as in a background job, but resets a handled one.
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    request.addfinalizer(lambda: signal.signal(signal.SIGINT, before))
    with subprocess.Popen(
        command("grade", folder, "--out", out, "--jobs", 1, "--no-sandbox"),
        env=os.environ | {"TMPDIR": str(tmp_path)},
        stdout=subprocess.PIPE,
        encoding="utf-8",
    ) as grading:
        try:
            wait_until(lambda: sleepers(token) and "right" in statuses(out, "ada"))
            family = psutil.Process(grading.pid).children(recursive=True)
        finally:
            grading.send_signal(getattr(signal, how))
        said = grading.communicate()[0]
    if how == "SIGINT":
        assert grading.returncode == 130 and "INCOMPLETE: 1 of 2" in said and not sleepers(token)
    wait_until(
        lambda: not any(p.info["cmdline"] for p in psutil.process_iter(["cmdline"]) if p in family),
        30,
    )
    assert statuses(out, "ada") == "right right right right"
    assert statuses(out, "bo") == "pending pending pending pending"
    assert "INCOMPLETE" in (out / "report.html").read_text(encoding="utf-8")
    assert [row["total"] for row in read_csv(out / "gradebook.csv")] == ["9", ""]
