"""What a browser's kernel runs as it starts, so that no notebook needs a cell for it.

Pyodide's kernel drops every waiting cell after an error. Here Run All goes on past an exercise
that is unfinished, and past a cell that uses a package which this site does not have.
"""

import sys
from importlib.machinery import ModuleSpec
from importlib.util import find_spec
from symtable import symtable
from types import ModuleType
from typing import Any, NoReturn

from jbpe._support.paths import MATERIAL
from jbpe.handout.needs import IMPORTS, JAX, SITE, in_words

ELSEWHERE = "Google Colab can run it, and so can a laptop with the course installed."
MAY_BE_ABSENT = (*SITE["if-imported"], *IMPORTS)
"""To import one of these always succeeds, so only the cells that use it are lost."""


class Absent(BaseException):
    """Not an `Exception`, so that no check takes it for a fault in the student's answer."""


def _stand_in(owner: Any, name: str) -> type:
    """It can be imported, inherited from and named after `except`, but not called."""
    if name.startswith("__"):
        raise AttributeError(name)
    return _Uncallable(name, (Exception,), {"package": owner.package})


class _Uncallable(type):
    package: str
    __getattr__ = _stand_in

    def __call__(cls, *_: object, **__: object) -> NoReturn:
        raise Absent(cls.package)


class _AbsentModule(ModuleType):
    __getattr__ = _stand_in

    @property
    def package(self) -> str:
        return self.__name__.partition(".")[0]


class _Importer:
    def __init__(self) -> None:
        self.absent = {name for name in MAY_BE_ABSENT if not find_spec(name)}

    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        is_absent = name.partition(".")[0] in self.absent
        return ModuleSpec(name, self, is_package=True) if is_absent else None  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> ModuleType:
        return _AbsentModule(spec.name)

    def exec_module(self, module: ModuleType) -> None:
        """It has no code."""


def get_ready(shell: Any) -> None:
    sys.meta_path.append(_Importer())
    _send_none_as_null()
    unmade: dict[str, str] = {}
    """For each name that a skipped cell would have bound, what that cell lacked."""

    def run_on(result: Any) -> None:
        error = result.error_in_exec
        if lacked := _lacked(error, unmade):
            code = shell.transform_cell(result.info.raw_cell)
            for symbol in symtable(code, "<cell>", "exec").get_symbols():
                if symbol.is_local() and symbol.get_name() not in shell.user_ns:
                    unmade[symbol.get_name()] = lacked
            _skip(result.info.raw_cell, lacked)
        elif repr(error) == "NotImplementedError()":
            _say("○ This cell reached a `raise NotImplementedError` that is left in an answer.")
        elif type(error).__name__ != "NotPassed":  # A check has had its say.
            return
        shell._last_traceback = None

    shell.events.register("post_run_cell", run_on)


def _skip(source: str, lacked: str) -> None:
    from IPython.display import clear_output, display

    why = f"this cell needs {lacked}, which this site does not have."
    if not (outputs := _stored_outputs(source)):
        _say(f"○ Skipped: {why} {ELSEWHERE}")
        return
    clear_output()
    _say(f"○ Not run: {why} This is what it shows where it can run.")
    for data, metadata in outputs:
        display(data, metadata=metadata, raw=True)


def _stored_outputs(source: str) -> list[tuple[dict[str, str], Any]]:
    """Those of the one cell of a lesson that reads `source`. An edited cell has none."""
    from jbpe.course.notebooks import parsed, stored_outputs

    lessons = [parsed(path.read_bytes()) for path in MATERIAL.glob("notebooks/*.ipynb")]
    cells = [cell for lesson in lessons for cell in lesson["cells"]]
    same = [cell for cell in cells if cell["source"].strip() == source.strip()]
    return list(stored_outputs(same[0])) if len(same) == 1 else []


def _send_none_as_null() -> None:
    """As other kernels do. This one makes it `undefined`, which JSON then leaves out."""
    from pyodide.ffi import jsnull
    from pyodide_kernel.comm import Comm

    def with_nulls(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: with_nulls(one) for key, one in value.items()}
        if isinstance(value, list | tuple):
            return list(map(with_nulls, value))
        return jsnull if value is None else value

    publish = Comm.publish_msg
    Comm.publish_msg = lambda comm, kind, data=None, **more: publish(
        comm, kind, with_nulls(data or {}), **more
    )


def _lacked(error: BaseException | None, unmade: dict[str, str]) -> str | None:
    match error:
        case Absent():
            return in_words([IMPORTS.get(str(error), str(error))])
        case ModuleNotFoundError(name="jax"):
            return in_words([JAX])
        case NameError(name=str(name)):
            return unmade.get(name)
    return None


def _say(text: str) -> None:
    from IPython.display import display

    from jbpe.course.feedback import GREY, Note

    note = Note(text, GREY)
    display({"text/plain": note.text(), "text/html": note.html()}, raw=True)
