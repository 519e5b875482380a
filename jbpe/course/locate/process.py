"""Start the process in which edits are tried, for a check or the grader, and read its report.

It is a new Python and no fork: a fork beside JAX's threads can hang, and Windows has none.
"""

import json
import os
import pickle
import subprocess
import sys
import tempfile
import threading
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from dataclasses import dataclass
from types import ModuleType
from typing import IO, TYPE_CHECKING, Any, NamedTuple

from jbpe._support.paths import data_folder
from jbpe._support.student.guards import HAS_THREADS
from jbpe.course.exercise import Inputs, Lesson
from jbpe.course.locate import look_at
from jbpe.course.program import Function, Look
from jbpe.course.verdict import Verdict

if TYPE_CHECKING:  # A browser has no psutil.
    from jbpe._support.processes import Family

WORKER = ["-B", "-m", "jbpe_classroom.locate.worker"]
MOST_MEMORY = 3 * 2**29
SETTINGS = {
    "HF_HUB_OFFLINE": "1",
    "JAX_ENABLE_COMPILATION_CACHE": "false",
    "JAX_PLATFORMS": "cpu",
    # One core. Each further thread's stack would count against its memory.
    "MALLOC_ARENA_MAX": "2",
    "OPENBLAS_NUM_THREADS": "1",
    "PJRT_NPROC": "1",
}
NOT_YOURS = "The search for a line failed. That is the course's fault, and changes no verdict."


class SearchFailed(RuntimeWarning):
    """The tests make this an error."""


class Seconds(NamedTuple):
    """Of processor time."""

    plain: float
    with_jax: float


@dataclass(frozen=True, kw_only=True)
class Job:
    """The search for one answer."""

    lesson: Callable[[], Lesson]
    """Makes it, in the new process."""
    exercise: str
    functions: Sequence[Function]
    statements: Sequence[str]
    """To run first: they make whatever else the functions need."""
    values: dict[str, bytes]
    """Pickled, for what no statement makes."""
    failing: Inputs
    manner: str
    """The kind of its outcome there, or the name of its error."""
    suspect: Look | None
    """The line that a lint or an error points to."""
    seconds: Seconds
    """The start included."""
    shrinks: bool
    """Whether to look for a smaller input too."""


def job_for(
    verdict: Verdict, lesson: Callable[[], Lesson], seconds: Seconds, shrinks: bool
) -> Job | None:
    """None where no edit can tell anything. A target's input is too large to try edits on."""
    if not verdict.is_wrong or not verdict.program.functions or verdict.is_on_target:
        return None
    outcome, program = verdict.outcome, verdict.program
    statements, values = list(program.statements), {}
    for name, value in program.others.items():
        if isinstance(value, ModuleType):
            statements.append(f"{name} = __import__('importlib').import_module({value.__name__!r})")
        else:
            with suppress(Exception):  # A student's value may raise anything.
                values[name] = pickle.dumps(value)
    return Job(
        lesson=lesson,
        exercise=verdict.exercise.name,
        functions=program.functions,
        statements=[*statements, *(function.source for function in reversed(program.trusted))],
        values=values,
        failing=verdict.inputs,
        manner=outcome.name if outcome.kind == "raised" else outcome.kind,
        suspect=look_at(verdict),
        seconds=seconds,
        shrinks=shrinks,
    )


@contextmanager
def _started_here(arguments: list[str], **streams: Any) -> Iterator["Family"]:
    """This Python in an empty folder, with the modules and the downloads that we have here."""
    from jbpe._support.processes import Family

    path = os.pathsep.join(map(os.path.abspath, sys.path))
    env = os.environ | SETTINGS | {"PYTHONPATH": path, "JBPE_DATA": str(data_folder().resolve())}
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        family = Family([sys.executable, *arguments], env, cwd=folder, **streams)
        try:
            yield family
        finally:
            family.end()


@contextmanager
def searching(
    jobs: list[Job],
    start: Callable[..., AbstractContextManager["Family"]] = _started_here,
    cancel: threading.Event | None = None,
) -> Iterator[Callable[[float], dict[str, dict[str, Any]]]]:
    """Start on `jobs`, and give a function that waits for what is found, by exercise.

    That takes the processor time after which to give up. The search keeps to its own time, unless
    an edit has it stuck in code that cannot be stopped.
    """
    with ExitStack() as stack:
        family = None
        if jobs and HAS_THREADS:
            with suppress(OSError, ImportError):  # The rest of the feedback needs no process.
                given = stack.enter_context(tempfile.TemporaryFile())
                report = stack.enter_context(tempfile.TemporaryFile())
                pickle.dump(jobs, given)
                given.seek(0)
                streams = {"stdin": given, "stdout": subprocess.DEVNULL, "stderr": report}
                family = stack.enter_context(start(WORKER, **streams))

        def wait(seconds: float) -> dict[str, dict[str, Any]]:
            if family is None:
                return {}
            family.wait(seconds, MOST_MEMORY, cancel)
            return _findings(report)

        yield wait


def _findings(report: IO[bytes]) -> dict[str, dict[str, Any]]:
    """By exercise. The student's code could have written any of it."""
    found: dict[str, dict[str, Any]] = {}
    report.seek(0)
    for line in report.read(100_000).splitlines():
        with suppress(ValueError, RecursionError):
            match json.loads(line):
                case [str(name), {"look": [str(home), int(row), str(text), str(asks), bool(weak)]}]:
                    look = Look(home[:100], row % 10_000, text[:300], asks[:300], weak)
                    found.setdefault(name, {})["look"] = look
                case [str(name), {"smaller": str(inputs)}]:
                    found.setdefault(name, {})["smaller"] = inputs
                case [_, {"fault": str(fault)}]:
                    warnings.warn(f"{NOT_YOURS}\n{fault[-2000:]}", SearchFailed, stacklevel=1)
    return found
