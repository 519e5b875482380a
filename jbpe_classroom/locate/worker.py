"""The disposable process in which edits are tried: `python -m jbpe_classroom.locate.worker`.

It reads its jobs from standard input, and writes a line of JSON to standard error for each.
"""

import faulthandler
import json
import os
import pickle
import signal
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import astuple
from functools import partial, wraps
from traceback import format_exception
from types import FunctionType, ModuleType
from typing import Any

from jbpe._support.student.calls import SECONDS, observe
from jbpe._support.student.guards import is_project, is_student, limit_resources
from jbpe.course.exercise import Exercise
from jbpe.course.locate.process import MOST_MEMORY, Job
from jbpe.course.program import Program
from jbpe_classroom.locate.search import Search
from jbpe_classroom.locate.shrink import smallest

ORPHAN_SECONDS = 300
"""After this long it ends by itself, in case whoever started it is gone."""

SHRINKING_SHARE = 0.15
"""Of a job's time, for finding a smaller input."""

LARGEST_FILE = 2**24
WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC
FORBIDDEN = (
    *("os.remove", "os.rename", "os.rmdir", "os.mkdir", "os.truncate", "os.link", "os.symlink"),
    *("os.chmod", "os.chdir", "os.kill", "os.system", "os.exec", "os.fork", "os.spawn"),
    *("os.posix_spawn", "subprocess.Popen", "socket.connect", "sqlite3.connect"),
)


def main() -> None:
    report = os.fdopen(os.dup(2), "w", encoding="ascii")
    nowhere = open(os.devnull, "w", encoding="utf-8", errors="replace")  # noqa: SIM115
    faulthandler.dump_traceback_later(ORPHAN_SECONDS, exit=True, file=nowhere)
    for stream in (1, 2):
        os.dup2(nowhere.fileno(), stream)
    sys.stdout = sys.stderr = nowhere

    def tell(name: str, found: dict[str, Any]) -> None:
        print(f"\n{json.dumps([name, found])}", file=report, flush=True)

    sys.excepthook = lambda *error: tell("", {"fault": "".join(format_exception(*error))})
    jobs: list[Job] = pickle.load(sys.stdin.buffer)
    lesson = jobs[0].lesson()
    if is_jitted := any(lesson.exercise(job.exercise).jit for job in jobs):
        _never_compile()
    elif sys.platform != "win32":
        signal.signal(signal.SIGPROF, _show_the_clock_a_call)
        signal.setitimer(signal.ITIMER_PROF, 0.03, 0.03)
    _confine()
    started = 0.0
    if "jax" in sys.modules and not is_jitted:  # Its import would use up a plain answer's time.
        started = time.process_time()
    for job in jobs:
        with suppress(MemoryError):  # An edit took it.
            for found in _work(job, lesson.exercise(job.exercise), started):
                tell(job.exercise, found)
        started = time.process_time()
    os._exit(0)


def _show_the_clock_a_call(*_: Any) -> None:
    """The clock is read at lines and calls, and an edit such as `94 ** total` ends neither."""


def _work(job: Job, exercise: Exercise, started: float) -> Iterator[dict[str, Any]]:
    names = _names(job, exercise)
    search = Search(exercise, job.functions, names, job.failing)
    if not search.fails_as(job.manner):
        return
    is_slow = "jax" in sys.modules and (exercise.jit or exercise.seconds > SECONDS)
    seconds = job.seconds.with_jax if is_slow else job.seconds.plain
    # However long it took to start, there is time for the likeliest edits.
    left = max(started + seconds - time.process_time(), seconds / 4)
    if job.suspect:  # There is a line to show already.
        left /= 2
    roams = job.shrinks and job.manner == "returned" and not (job.suspect or is_slow)
    repair = search.repair(time.process_time() + (1 - SHRINKING_SHARE) * left, job.suspect, roams)
    if repair:
        yield {"look": astuple(repair.look)}
    if job.shrinks:
        deadline = time.process_time() + SHRINKING_SHARE * left
        yield {"smaller": repr(smallest(search, job.manner, repair and repair.sources, deadline))}


def _names(job: Job, exercise: Exercise) -> dict[str, Any]:
    """As much of the student's notebook as can be made here. What is lacking shows as a failure."""
    names: dict[str, Any] = {"__name__": "__main__", "display": print, "trace": print}
    for name, value in job.values.items():
        with suppress(Exception):  # It may be of the student's own class.
            names[name] = pickle.loads(value)
    for statement in job.statements:
        observe(partial(exec, statement, names), exercise.seconds)
    if exercise.jit:
        edited = {function.name for function in job.functions}
        modules = [value for value in names.values() if isinstance(value, ModuleType)]
        homes = [names, *(vars(one) for one in modules if one.__name__.startswith("jbpe."))]
        for name in Program(tuple(job.functions)).mentioned - edited:
            for home in homes:
                helper = home.get(name)
                if isinstance(helper, FunctionType) and (is_project(helper) or is_student(helper)):
                    home[name] = _traced_once(helper)
    return names


def _traced_once(function: FunctionType) -> Callable[..., Any]:
    """Tracing a helper takes longer than all the rest of a try, and jit keeps its trace."""
    import jax

    @wraps(function)
    def call(*inputs: Any, **named: Any) -> Any:
        fixed = [i for i, value in enumerate(inputs) if isinstance(value, int | str)]
        if named or not any(isinstance(value, jax.core.Tracer) for value in inputs):
            return function(*inputs, **named)
        return jax.jit(function, static_argnums=fixed)(*inputs)

    return call


def _never_compile() -> None:
    """A compile for each edit would leave time for a dozen."""
    import jax

    from jbpe_classroom.locate.jaxprs import uncompiled

    def jit(function: Any = None, real: Any = jax.jit, **options: Any) -> Any:
        if function is None:
            return partial(jit, **options)
        return wraps(function)(partial(uncompiled, real(function, **options)))

    jax.jit = jit
    jax.config.update("jax_traceback_filtering", "off")


def _confine() -> None:
    """An edit is an accident, not an attack. It must leave no mark outside this folder."""
    here = os.path.join(os.path.realpath(os.getcwd()), "")

    def audit(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open" and arguments[2] & WRITING:
            path = arguments[0]
            is_harmless = not isinstance(path, int) and (
                path == os.devnull or os.fsdecode(os.path.realpath(path)).startswith(here)
            )
            if not is_harmless:
                raise PermissionError(event)
        elif event in FORBIDDEN:
            raise PermissionError(event)

    sys.addaudithook(audit)
    limit_resources(MOST_MEMORY, LARGEST_FILE)


if __name__ == "__main__":
    main()
