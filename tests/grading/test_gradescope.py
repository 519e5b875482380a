"""Build an autograder and run its two scripts, with this environment's libraries."""

import json
import os
import shutil
import signal
import subprocess
import sys
import sysconfig
import tempfile
import zipfile
from importlib.metadata import version
from pathlib import Path

import pytest

from jbpe_classroom.grading import autograder
from jbpe_classroom.grading.kernel import walls
from tests.grading.handins import LESSON, answer, code, lay_out, notebook, solved, source_of
from tests.grading.messy_class import WRONG
from tests.grading.test_config import ANSWER, OWN_COURSE


@pytest.mark.skipif(sys.platform == "win32" or not shutil.which("bash"), reason="needs bash")
@pytest.mark.slow
def test_the_two_scripts_grade_a_submission(run, tmp_path):
    lay_out(tmp_path, OWN_COURSE)
    assert "13 points" in run("gradescope", 2, "--config", "course.toml")
    source = tmp_path / "root" / "source"
    with zipfile.ZipFile(tmp_path / f"{LESSON}-autograder.zip") as archive:
        archive.extractall(source)
        assert archive.getinfo("run_autograder").external_attr >> 16 & 0o111
        assert not any("solutions" in name for name in archive.namelist())
    pins = (source / "requirements.txt").read_text(encoding="utf-8").split()
    assert f"nbval=={version('nbval')}" in pins and not any("jbpe" in pin for pin in pins)

    # pip finds every pin already there, and so installs nothing.
    environment = os.environ | {
        "AUTOGRADER_ROOT": str(source.parent),
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        "PIP_NO_INDEX": "1",
        "PYTHONPATH": sysconfig.get_path("purelib"),
    }

    def results():
        subprocess.run(["bash", source / "run_autograder"], env=environment, check=True)
        assert not source.stat().st_mode & 0o077
        return json.loads((source.parent / "results" / "results.json").read_bytes())

    subprocess.run(["bash", source / "setup.sh"], env=environment, check=True)
    submission = lay_out(source.parent / "submission", {"essay.pdf": b"%PDF"})
    assert (refused := results())["score"] == 0 and "essay.pdf" in refused["output"]

    cells = solved("from helper import ONE", ANSWER, merge_repeatedly=WRONG["merge_repeatedly"])
    cells += [code("laugh_tokens = ...; fooling_tokens = []"), code('check("fooling_tokens")')]
    cells = [
        code(source_of(c).replace("### BEGIN SOLUTION", "ONE"))
        if source_of(c) == answer("merge")
        else c
        for c in cells
    ]
    cells = [cell for cell in cells if "laugh_tokens" not in cell.get("id", "")]
    lay_out(submission, {"hw.ipynb": notebook(cells), "helper.py": b"ONE = 1"})
    tests = results()["tests"]
    assert [(t["name"], t["status"]) for t in tests if not t["max_score"]] == [
        ("tokens_saved (practice)", "passed"),
        ("fooling_tokens (practice)", "failed"),
    ]
    tests = [test for test in tests if test["max_score"]]
    assert [(t["score"], t["max_score"]) for t in tests] == [(2, 2), (1, 1), (5, 5), (0, 3), (2, 2)]
    assert tests[3]["name"] == "merge_repeatedly" and "not right yet" in tests[3]["output"]


@pytest.mark.skipif(not walls.WAYS, reason="needs a sandbox")
def test_a_run_that_is_cut_short_keeps_its_points_and_says_so(tmp_path, monkeypatch, request):
    cells = solved()
    cells.insert(list(map(source_of, cells)).index(answer("merge")), code("while True: pass"))
    lay_out(tmp_path, {"source/course/course.toml": b"", "submission/hw.ipynb": notebook(cells)})
    path, seen, enter = tmp_path / "results" / "results.json", [], autograder.Results.enter

    def watched(results, mark):
        enter(results, mark)
        seen.append(json.loads(path.read_bytes()))
        if (mark.exercise, mark.status) == ("most_common_pair", "right"):
            signal.alarm(1)

    monkeypatch.setattr(autograder.Results, "enter", watched)
    handler = signal.getsignal(signal.SIGALRM)
    request.addfinalizer(lambda: signal.signal(signal.SIGALRM, handler))
    autograder.main(LESSON, tmp_path, 500)
    at_the_deadline, if_killed = json.loads(path.read_bytes()), seen[-1]
    assert "after 500 seconds" in at_the_deadline["output"]
    assert "stopped before it ended" in if_killed["output"]
    for results in (at_the_deadline, if_killed):
        assert [test["score"] for test in results["tests"]] == [2, 1, 0, 0]
        assert "before it got to this" in results["tests"][2]["output"]


@pytest.mark.skipif(sys.platform == "win32", reason="needs an alarm")
def test_a_failure_of_ours_leaves_no_score(tmp_path, request):
    handler = signal.getsignal(signal.SIGALRM)
    request.addfinalizer(lambda: signal.signal(signal.SIGALRM, handler))
    lay_out(tmp_path, {"source/course/course.toml": b"[", "submission/hw.ipynb": b""})
    with pytest.raises(ValueError, match="course.toml"):
        autograder.main(LESSON, tmp_path, 500)
    assert not list((tmp_path / "results").iterdir())


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux" or os.geteuid() != 0, reason="needs root on Linux")
def test_a_submission_runs_as_a_user_who_cannot_write_the_results(run, tmp_path):
    """As on Gradescope: there is no bubblewrap, and every user can read Python."""
    python, libraries = (
        Path("/usr/bin/python{}.{}".format(*sys.version_info)),
        Path(pytest.__file__),
    )
    if not python.exists() or not all(path.stat().st_mode & 1 for path in libraries.parents):
        pytest.skip("other users cannot read this Python")
    run("gradescope", 2, "--out", "autograder.zip")
    with tempfile.TemporaryDirectory() as name:
        root = Path(name)
        shutil.unpack_archive(tmp_path / "autograder.zip", root / "source")
        subprocess.run([python, "-m", "venv", "--without-pip", root / "venv"], check=True)
        (root / "results").mkdir()
        for folder in (root, root / "results"):
            folder.chmod(0o777)
        lines = {
            "count_pairs": "assert __import__('os').geteuid() != 0",
            "most_common_pair": f"open('{root}/source/course/course.toml')",
            "merge": f"open('{root}/results/results.json', 'w')",
            "merge_repeatedly": f"__import__('os').rename('{root}/results', '{root}/old')",
        }
        cells = solved(**{n: answer(n).replace("### BEGIN SOLUTION", lines[n]) for n in lines})
        lay_out(root / "submission", {"hw.ipynb": notebook(cells)})
        # With no walls, so that it is the user's rights that are tried.
        with (root / "source/package/jbpe_classroom/grading/kernel/walls.py").open("a") as file:
            file.write("WAYS = []")
        said = subprocess.check_output(
            [shutil.which("bash"), root / "source" / "run_autograder"],
            env={"AUTOGRADER_ROOT": name, "PYTHONPATH": str(libraries.parents[1]), "PATH": name},
            text=True,
        )
        tests = json.loads((root / "results" / "results.json").read_bytes())["tests"][:4]
    assert "as the user nobody" in said and [test["score"] for test in tests] == [2, 0, 0, 0]
    assert all("PermissionError" in test["output"] for test in tests[1:])
