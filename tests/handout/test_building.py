"""What a hand-out holds. `test_browser` and `test_colab` run theirs."""

import ast
import compileall
import io
import json
import os
import re
import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path
from types import SimpleNamespace

import nbformat
import pytest
from packaging.requirements import Requirement

from jbpe._support.paths import MATERIAL
from jbpe.course.catalog import lesson_names, load_lesson
from jbpe.course.config import Config
from jbpe.course.notebooks import about, code, described, markdown, parsed, with_cells, written
from jbpe.handout import in_colab
from jbpe.handout.stamps import stamp_for, stamp_in
from jbpe_classroom.cli import main
from jbpe_classroom.handout import browser, colab, laptop
from jbpe_classroom.handout.contents import Contents
from tests.course.needs import read
from tests.grading.handins import LESSON, lay_out
from tests.handout.filling import right_answer

WORDS = "03_training_on_words"
PLACES = {
    "laptop": laptop.files,
    "colab": lambda contents: colab.files(contents, None),
    "browser": lambda contents: browser._pages(contents) | browser._wheels(contents),
}


def unpacked(files):
    for name, content in files.items():
        if name.endswith((".whl", ".zip")):
            with zipfile.ZipFile(io.BytesIO(content)) as archive:
                yield from unpacked({f"{name}/{n}": archive.read(n) for n in archive.namelist()})
        else:
            yield name, content


def text_of(content):
    return "\n".join(cell["source"] for cell in parsed(content)["cells"])


def handout(out, *arguments, place="laptop"):
    return main(["handout", *map(str, arguments), "--for", place, "--out", str(out)])


@pytest.mark.parametrize("place", PLACES)
def test_it_holds_its_lessons_and_no_secret(place, settings):
    settings.write_text(
        f"{settings.read_text('utf-8')}[{WORDS}.train_and_encode]\nthreshold = 0.55", "utf-8"
    )
    files = PLACES[place](Contents([LESSON, WORDS], Config.read(settings)))
    everything = dict(unpacked(files))
    assert {found for name in everything for found in re.findall(r"(?:/|/l)(\d\d)_", name)} == {
        "02",
        "03",
    }
    assert not [
        name for name, file in everything.items() if re.search(b"A secret|secret_ref", file)
    ]
    assert any(name.endswith("exercises/triples.py") for name in everything)

    notebooks = {name: file for name, file in files.items() if name.endswith(".ipynb")}
    for name, file in notebooks.items():
        nbformat.validate(json.loads(file))
        assert b"SOLUTION" not in file
        for link in re.findall(r"\]\((?!https:|#)([^)#\s]+)", text_of(file)):
            assert os.path.normpath(f"{name}/../{link}").replace(os.sep, "/") in files
    stamp = stamp_in(json.loads(files[f"exercises/{LESSON}.ipynb"]))
    assert stamp == stamp_for(Config.read(settings), LESSON)
    pairs = text_of(files[f"exercises/{LESSON}.ipynb"])
    for part in (
        "`merge` (5 points)",
        "Count each run",
        "def count_triples(tokens):",
        '"tuples"? 猫',
    ):
        assert part in pairs
    assert "`first_token` (4 points)" in pairs and 'check("first_token")' not in pairs
    assert ">0.55</span>" in text_of(files[f"exercises/{WORDS}.ipynb"])
    start = text_of(files["notebooks/start_here.ipynb"])
    assert "Open **[lesson 2, " in start and "| **Plain Python** | [2. " in start
    assert not re.search("not in this hand-out|associative|GPT-2's tokenizer files", start)
    assert ("jbpe check" in start) == (place == "laptop")


def strings_in(name, content):
    """As Python or JSON reads them, since a file may spell one over several lines."""
    if name.endswith(".py"):
        nodes = ast.walk(ast.parse(content))
        return " ".join(str(node.value) for node in nodes if isinstance(node, ast.Constant))
    return str(json.loads(content)) if name.endswith(".ipynb") else content.decode(errors="replace")


@pytest.fixture(scope="module")
def with_marked_questions(tmp_path_factory):
    """Each question of ours has points, but for lesson 2's."""
    asked = [(n, q) for n in lesson_names() for q in load_lesson(n).written if n != LESSON]
    path = tmp_path_factory.mktemp("marked") / "course.toml"
    path.write_text("".join(f"[{name}.{question.name}]\npoints = 2\n" for name, question in asked))
    return Contents(lesson_names(), Config.read(path)), [question for _, question in asked]


@pytest.mark.slow
@pytest.mark.parametrize("place", PLACES)
def test_no_archive_has_the_rubric_of_a_question_with_points(place, with_marked_questions):
    contents, marked = with_marked_questions
    text = " ".join(strings_in(*file) for file in unpacked(PLACES[place](contents)))
    assert [point for question in marked for point in question.rubric if point in text] == []
    assert all(question.hints[0] in text for question in marked)
    assert all(point in text for point in load_lesson(LESSON).task("why_count_again").rubric)


@pytest.mark.slow
@pytest.mark.parametrize("place", PLACES)
def test_no_archive_has_a_model_answer_or_a_solution_in_jax(place, with_marked_questions):
    files = unpacked(PLACES[place](with_marked_questions[0]))
    text = " ".join(strings_in(name, file) + file.decode(errors="replace") for name, file in files)
    secrets = []
    for name in lesson_names():
        written = [question.name for question in load_lesson(name).written]
        for cell in read("solutions", name).cells:
            if about(cell).get("role") == "answer":
                if about(cell)["name"] in written:
                    secrets.append(cell.source.splitlines()[2])
                elif re.search(r"\b(jnp|jax|lax)\.", cell.source):
                    secrets.append(cell.source)
    assert len(secrets) > 30 and [secret for secret in secrets if secret in text] == []


def test_only_the_site_goes_without_the_commands_and_none_has_the_build():
    for place, build in PLACES.items():
        names = [name for name, _ in unpacked(build(Contents([LESSON], Config())))]
        assert any("jbpe_classroom/cli/" in name for name in names) == (place != "browser")
        assert not [name for name in names if re.search("/build/|drawing.py|figures.py", name)]


def test_colab_is_given_what_the_project_declares_and_the_notebooks_need():
    project = tomllib.loads((MATERIAL / "pyproject.toml").read_text("utf-8"))["project"]
    lines = project["dependencies"] + project["optional-dependencies"]["notebooks"]
    assert set(in_colab.NEEDED) <= {Requirement(line).name.replace("-", "_") for line in lines}
    assert Contents(lesson_names(), Config()).needs <= {*in_colab.NEEDED, "jax", "download"}


@pytest.mark.slow
def test_an_added_exercise_keeps_what_it_imports_through_the_package(tmp_path):
    (tmp_path / "course.toml").write_text(f'[{LESSON}.first]\nfile = "first.py"')
    (tmp_path / "first.py").write_text(
        "from jbpe.course import Exercise\n"
        "from jbpe.course.lessons.l15_which_is_better import quick\n"
        "from jbpe.pairs import as_ids\n"
        'FIRST = Exercise(name="first", points=1, reference=1, why="", hints=[])\n'
    )
    files = laptop.files(Contents([LESSON], Config.read(tmp_path / "course.toml")))
    assert b'"jax>=' in files["pyproject.toml"] and b'"tiktoken>=' not in files["pyproject.toml"]
    borrowed = {name.rpartition("/")[2] for name in files if "/l15_" in name}
    assert "quick.py" in borrowed and "exercises.py" not in borrowed


def test_a_new_build_leaves_no_compiled_rubric(tmp_path):
    def leaks():
        start = load_lesson(LESSON).task("why_count_again").rubric[0][:30].encode()
        return {path.suffix for path in out.rglob("*.py*") if start in path.read_bytes()}

    assert handout(out := tmp_path / "out", 2) == 0
    compileall.compile_dir(out / "jbpe/course/lessons", quiet=1)
    assert leaks() == {".py", ".pyc"}
    (tmp_path / "course.toml").write_text(f"[{LESSON}.why_count_again]\npoints = 3")
    assert handout(out, 2, "--config", tmp_path / "course.toml") == 0
    assert leaks() == set()


@pytest.mark.slow
def test_a_laptop_folder_stands_alone_and_says_what_is_private_or_old(tmp_path, settings):
    def jbpe(*arguments):
        done = subprocess.run(
            [sys.executable, "-m", "jbpe", *arguments], cwd=out, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    assert handout(out := tmp_path / "out", 2) == 0
    project = tomllib.loads((out / "pyproject.toml").read_text("utf-8"))["project"]
    assert not re.search(
        "jax|tiktoken|rustbpe", str(project["dependencies"]) + str(project["optional-dependencies"])
    )
    jbpe("start", "--no-launch")
    path = out / "work/exercises" / f"{LESSON}.ipynb"
    notebook = parsed(path.read_bytes())
    cells = [
        c | {"source": right_answer(LESSON, c["source"]) or c["source"]} for c in notebook["cells"]
    ]
    path.write_bytes(written(notebook | {"cells": cells}))

    assert handout(out, 2, "--config", settings) == 0
    said = jbpe("check")
    assert "11/13" in said and f"Out of date: exercises/{LESSON}.ipynb" in said
    assert "first_token in 02_counting_pairs, for 4 more points" in said
    jbpe("update")
    assert all(
        cell["source"] in text_of(path.read_bytes()) for cell in cells if "def " in cell["source"]
    )
    jbpe("handout", "--for", "colab", "--out", "again")  # As a student without JAX is told to.
    again = text_of((out / f"again/exercises/{LESSON}.ipynb").read_bytes())
    assert again.count("`count_triples` (2") == again.count("`first_token` (4") == 1
    students = str(out / "exercises/course.toml")
    assert main(["grade", str(path), "--out", str(tmp_path / "grades"), "--config", students]) == 1


def test_in_a_browser_lessons_run_or_are_read_with_their_answers_folded():
    contents = Contents(lesson_names(), Config())
    assert browser.running(contents)[:4] == lesson_names()[:4]
    assert "05_arrays" not in browser.running(contents)
    lesson = contents.notebooks["notebooks/07_the_parallel_merge.ipynb"]
    cells = browser.BROWSER.fitted(lesson)["cells"]
    assert {cell["cell_type"] for cell in cells} == {"markdown"} and "Colab" in cells[1]["source"]
    for cell in (c for c in lesson["cells"] if c.get("outputs") and "guess(" not in c["source"]):
        after = next(
            c["source"] for c in cells if f"\n{cell['source']}\n`" in c["source"]
        ).rpartition("```")[2]
        assert after.strip()
        assert after.strip().startswith("<details>") == (about(cell).get("role") == "reveal")


def test_only_the_cells_that_need_a_download_are_for_reading():
    ran = {"outputs": [{"output_type": "stream", "text": ["$1 <b>\n", "\n", "2"]}]}
    sources = ["a = 1", "b = data.shakespeare()", "print(b)", "print(a)"]
    lesson = with_cells({}, [markdown("# 13. Title"), *(code(source) | ran for source in sources)])
    for cell in lesson["cells"][2:4]:
        described(cell, needs=["download"])
    cells = browser.BROWSER.fitted(lesson)["cells"][1:]
    assert [cell.get("outputs") for cell in cells] == [[], None, None, []]
    assert "<pre>&#36;1 &lt;b&gt;&#10;&#10;2</pre>" in cells[2]["source"]


def test_from_another_source_the_first_cell_brings_the_settings(tmp_path, settings, monkeypatch):
    assert (
        handout(
            tmp_path / "out",
            2,
            "--config",
            settings,
            "--source",
            "git+https://example.org/a",
            place="colab",
        )
        == 0
    )
    first = parsed((tmp_path / f"out/exercises/{LESSON}.ipynb").read_bytes())["cells"][0]["source"]
    assert '"git+https://example.org/a"' in first and "upload" not in first
    monkeypatch.chdir(tmp_path)
    exec(first, {})  # The package is here, so nothing is installed.
    assert Config.near(tmp_path).lesson(LESSON).exercise("count_triples").points == 2


@pytest.fixture
def first_cell(tmp_path, monkeypatch):
    """Run it as on a new Colab machine, where the student uploads files. Gives what pip got."""

    def run(notebook, uploads):
        installed = []

        def pip(command, **_):
            installed.append((Path(command[-1]).name, Path(command[-1]).read_bytes()))
            return SimpleNamespace(returncode=0)

        files = SimpleNamespace(upload=lambda: lay_out(tmp_path, uploads))
        with monkeypatch.context() as patch:
            patch.chdir(tmp_path)
            patch.setitem(sys.modules, "google.colab", SimpleNamespace())
            patch.setitem(sys.modules, "google.colab.files", files)
            patch.setattr(in_colab, "NEEDED", ())
            patch.setattr("importlib.util.find_spec", lambda name: None)
            patch.setattr(subprocess, "run", pip)
            exec(parsed(notebook)["cells"][0]["source"], {})
        return installed

    return run


@pytest.mark.parametrize("ending", [" (1).whl", "(2).whl", "-1.whl", ".whl.zip"])
def test_colab_takes_a_wheel_that_was_renamed(ending, first_cell):
    files = colab.files(Contents([LESSON], Config()), None)
    (name,) = (name for name in files if name.endswith(".whl"))
    uploads = {name.replace(".whl", ending): files[name]}
    assert first_cell(files[f"exercises/{LESSON}.ipynb"], uploads) == [(name, files[name])]


def test_colab_says_that_a_wheel_lacks_the_lesson(first_cell):
    notebook = colab.files(Contents([WORDS], Config()), None)[f"exercises/{WORDS}.ipynb"]
    with pytest.raises(SystemExit, match=r"No \.whl file with this lesson"):
        first_cell(notebook, dict([Contents([LESSON], Config()).wheel()]))


def test_colab_says_what_has_changed(first_cell, settings, tmp_path, monkeypatch, capsys):
    path, today = f"exercises/{LESSON}.ipynb", Contents([LESSON], Config.read(settings))
    old, new = (colab.files(one, None)[path] for one in (Contents([LESSON], Config()), today))
    installed = lay_out(tmp_path / "installed", today.material(outputs=False))
    monkeypatch.setattr(in_colab, "MATERIAL", installed)
    first_cell(new, dict([today.wheel()]))
    assert capsys.readouterr().out.endswith("Ready.\n")
    first_cell(old, {})
    said = capsys.readouterr().out
    assert "merge is now: 5 points (it was: 3 points)." in said
    assert "first_token is new: 4 points." in said and "count_pairs" not in said


def test_a_check_that_cannot_run_in_a_browser_says_where_it_can():
    name = "13_wordpiece_and_unigram"
    pages = browser._pages(Contents([name], Config()))
    cells = [cell["source"] for cell in parsed(pages[f"exercises/{name}.ipynb"])["cells"]]
    for exercise in "bert_ids", "t5_ids":
        assert "`colab.zip`" in cells[cells.index(f'check("{exercise}")') - 1]
    assert "colab.zip" in pages


def test_a_new_build_replaces_the_last_and_loses_nothing(tmp_path, capsys):
    (tmp_path / ".git").mkdir()
    assert handout(tmp_path, 1, 2, place="colab") == 0
    (tmp_path / "CNAME").write_text("mine")
    assert handout(tmp_path, 2, place="colab") == 0
    assert [path.name for path in (tmp_path / "exercises").iterdir()] == [f"{LESSON}.ipynb"]
    assert (tmp_path / "CNAME").exists() and "also holds CNAME" in capsys.readouterr().err
    (tmp_path / "README.md").write_text("mine")
    assert handout(tmp_path, 2, place="colab") == 1
    assert "README.md was changed" in capsys.readouterr().err
    assert (tmp_path / "README.md").read_text() == "mine"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["99", "--for", "laptop"], "no lesson '99'"),
        (["--for", "phone"], "is not one of"),
        (["--for", "laptop", "--runtime", "."], "goes with --for browser"),
        (["2", "--for", "colab", "--source", "jbpe"], "must be an address"),
        (["--for", "laptop", "--out", MATERIAL], "is not a hand-out"),
        (["--for", "laptop", "--out", MATERIAL / "LICENSE"], "is a file"),
        (["--for", "laptop", "--out", MATERIAL / "jbpe/new"], "the course's own files"),
    ],
)
def test_a_wrong_argument_is_named(arguments, cause, tmp_path, capsys):
    assert main(["handout", "--out", str(tmp_path / "out"), *map(str, arguments)]) != 0
    assert cause in capsys.readouterr().err and not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        (f"[{LESSON}.most_common_pair]\nprivate = true", "only an exercise with a file"),
        ('[04_bytes.count_triples]\nfile = "./triples.py"\nprivate = true', "would read both"),
    ],
)
def test_what_cannot_be_kept_private_is_refused(table, cause, settings, tmp_path, capsys):
    settings.write_text(settings.read_text("utf-8") + table, "utf-8")
    assert handout(tmp_path / "out", 2, "--config", settings) == 1
    assert cause in capsys.readouterr().err
