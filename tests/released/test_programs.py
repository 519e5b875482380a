"""Programs and notebooks that were written against a release keep working."""

import ast
import inspect
import json
import re
from pkgutil import resolve_name

import pytest
import typer

from jbpe_classroom.cli.root import app
from tests.released import RELEASES, SECOND
from tests.test_docs import EXAMPLE, run_examples

NEVER_PUBLIC = re.compile(r"jbpe\.(atomic|dialects|export|hub|model_file|paths|text)\.")
"""Modules that the first release's facts list, and that no example or notebook used."""


def examples():
    """A page whose examples a later release left as they were is there once."""
    found = {}
    for release in RELEASES:
        for name, content in release.files.items():
            if name.endswith(".md") and (
                code := re.findall(EXAMPLE, content.decode(), re.M | re.S)
            ):
                found.setdefault(
                    tuple(code), pytest.param(name, code, id=f"{release.commit}-{name}")
                )
    return list(found.values())


def facts(kind):
    pairs = {(name, tuple(then)) for r in RELEASES for name, then in r.facts[kind].items()}
    return sorted(pair for pair in pairs if not NEVER_PUBLIC.match(pair[0]))


@pytest.mark.slow
@pytest.mark.parametrize(("page", "code"), examples())
def test_the_examples_of_its_docs_run(page, code, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run_examples(page, code)


def names_used(notebook):
    """Each dotted name that a notebook imports from jbpe, or looks up in what it imported."""
    cells = [cell for cell in json.loads(notebook)["cells"] if cell["cell_type"] == "code"]
    nodes = [node for cell in cells for node in ast.walk(ast.parse("".join(cell["source"])))]
    imported = {}
    for node in nodes:
        if isinstance(node, ast.Import | ast.ImportFrom):
            for alias in node.names:
                dotted = ".".join(filter(None, [getattr(node, "module", ""), alias.name]))
                if dotted.partition(".")[0] == "jbpe":
                    imported[alias.asname or alias.name] = dotted
    yield from imported.values()
    for node in nodes:
        if isinstance(node, ast.Attribute) and (owner := imported.get(ast.unparse(node.value))):
            yield f"{owner}.{node.attr}"


def test_every_name_that_its_notebooks_and_docs_use_is_there():
    notebooks = [notebook for release in RELEASES for notebook in release.notebooks]
    names = {name for notebook in notebooks for name in names_used(notebook)}
    assert {"jbpe.data.lab_corpus", "jbpe.fast.rounds.round_length", "jbpe.PAD_ID"} <= names
    for name in {*names, *SECOND.facts["names"]}:
        resolve_name(name)


@pytest.mark.parametrize(("name", "released"), facts("parameters"))
def test_a_function_takes_the_arguments_that_it_took(name, released):
    """In `facts.json`, a parameter that has a default ends in `=`."""
    signature = inspect.signature(resolve_name(name))
    then = [parameter.rstrip("=") for parameter in released]
    for parameter in signature.parameters.values():
        if parameter.name in then and parameter.kind is not parameter.KEYWORD_ONLY:
            assert list(signature.parameters).index(parameter.name) == then.index(parameter.name)
        assert parameter.default is not parameter.empty or parameter.name in released
    assert set(then) <= set(signature.parameters)


@pytest.mark.parametrize(("words", "released"), facts("commands"))
def test_a_command_has_the_flags_that_it_had(words, released):
    command = typer.main.get_command(app)
    for word in words.split()[1:]:
        command = command.commands[word]
    flags = {flag for option in command.params for flag in [*option.opts, *option.secondary_opts]}
    assert set(released) <= flags
