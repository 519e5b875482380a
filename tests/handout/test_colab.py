"""The core path on Colab's versions of JAX, the kernel and IPython. The service is a stand-in."""

import json
import os
import re
import subprocess
import sys
import sysconfig
import tempfile
import venv
from hashlib import sha256
from pathlib import Path

import nbformat
import pytest
from jupyter_client.kernelspec import KernelSpec
from jupyter_client.manager import KernelManager

from jbpe._support.paths import cache_folder
from jbpe.course.catalog import lesson_names
from jbpe.course.notebooks import CHECK
from jbpe_classroom.cli import main
from tests.course.needs import code_cells
from tests.grading.handins import lay_out
from tests.handout.filling import points, right_answer

pytestmark = pytest.mark.slow

COLABS_OWN = {"jax": "0.7.2", "ipykernel": "6.17.1", "ipython": "7.34.0", "ipywidgets": "7.7.1"}
BESIDES = "pip numpy matplotlib regex platformdirs psutil tqdm pooch huggingface_hub tiktoken"
"""Colab has these too, and no anywidget is counted on."""
UPLOAD = """
import shutil
def upload(): return {{shutil.copy({wheel!r}, "."): b""}}
"""
OUTPUT = """
import types
_widgets = types.SimpleNamespace(_installed_url=None)
def enable_custom_widget_manager(): _widgets._installed_url = "enabled"
"""
CORE_PATH = lesson_names()[:8]
SAMPLE = "notebooks/02", "exercises/02", "exercises/05", "exercises/06", "notebooks/07"
"""A widget, a plot and each kind of check. `JBPE_ALL_OF_COLAB=1` runs all 16 notebooks."""


@pytest.fixture
def python(tmp_path):
    """A new environment on top of Colab's packages, which are installed only once."""
    if sys.version_info >= (3, 14):
        pytest.skip("Colab's JAX has no wheel for this Python")
    wanted = [*(f"{name}=={version}" for name, version in COLABS_OWN.items()), *BESIDES.split()]
    key = sha256(f"{wanted} {sys.version}".encode()).hexdigest()[:8]
    packages = cache_folder() / "tests" / f"colab-{key}"
    if not packages.exists():
        packages.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=packages.parent) as scratch:
            pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-compile"]
            subprocess.run([*pip, "--target", f"{scratch}/new", *wanted], check=True)
            Path(scratch, "new").rename(packages)
    venv.create(tmp_path / "env")
    place = {"base": tmp_path / "env", "platbase": tmp_path / "env"}
    Path(sysconfig.get_path("purelib", "venv", place), "colab.pth").write_text(f"{packages}\n")
    return Path(sysconfig.get_path("scripts", "venv", place), "python")


@pytest.fixture
def run(python, tmp_path):
    """Run code in a kernel there, in an empty folder. Gives its outputs; an error fails."""
    (tmp_path / "content").mkdir()
    manager = KernelManager()
    argv = [str(python), "-Xfrozen_modules=off", "-m", "ipykernel", "-f", "{connection_file}"]
    own = {
        "IPYTHONDIR": str(tmp_path / "ipython"),
        "JAX_COMPILATION_CACHE_DIR": str(cache_folder() / "tests/colab-jax"),
        "JAX_PERSISTENT_CACHE_MIN_COMPILE_TIME_SECS": "0",
    }
    manager._kernel_spec = KernelSpec(argv=argv, env=own)
    manager.start_kernel(cwd=str(tmp_path / "content"))
    client = manager.client()

    def run(code):
        said = []
        hear = lambda message: said.append(message["content"])  # noqa: E731
        reply = client.execute_interactive(code, output_hook=hear, allow_stdin=False, timeout=900)
        shown = [one.get("text") or one.get("data", {}).get("text/plain", "") for one in said]
        assert reply["content"]["status"] == "ok", (code, shown, reply["content"]["evalue"])
        return "".join(shown)

    try:
        client.start_channels()
        client.wait_for_ready(timeout=300)
        yield run
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)


def test_the_core_path_runs_and_is_graded(run, tmp_path, settings):
    out = tmp_path / "colab"
    options = ["--for", "colab", "--out", str(out), "--config", str(settings)]
    assert main(["handout", *CORE_PATH, *options]) == 0
    (wheel,) = out.glob("*.whl")
    service = {"files.py": UPLOAD.format(wheel=str(wheel)).encode(), "output.py": OUTPUT.encode()}
    lay_out(tmp_path / "content/google/colab", service)
    run("import google.colab.output")

    for lesson in CORE_PATH:
        for folder in ("notebooks", "exercises"):
            if f"{folder}/{lesson[:2]}" not in SAMPLE and not os.environ.get("JBPE_ALL_OF_COLAB"):
                continue
            notebook = nbformat.read(out / folder / f"{lesson}.ipynb", as_version=4)
            in_words = re.findall(
                r'^(\w+) = r"""', "\n".join(c.source for c in notebook.cells), re.M
            )
            run("%reset -f")
            for cell in code_cells(notebook):
                cell.source = right_answer(lesson, cell.source) or cell.source
                said, check = run(cell.source), CHECK.fullmatch(cell.source)
                assert not check or "is right" in said or check[1] in in_words, said
        if lesson.startswith("02"):
            nbformat.write(notebook, tmp_path / "handed_in.ipynb")

    versions = f"{{n: __import__('importlib.metadata').metadata.version(n) for n in {COLABS_OWN}}}"
    assert json.loads(run(f"print(__import__('json').dumps({versions}))")) == COLABS_OWN
    assert str(tmp_path / "env") in run("import anywidget, jbpe; print(jbpe.__file__)")
    assert "enabled" in run("import google.colab.output as o; o._widgets")
    graded = points(tmp_path / "handed_in.ipynb", tmp_path / "grades", "--config", settings)
    assert graded == {"02_counting_pairs": (17, 17)}
