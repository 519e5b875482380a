"""The one function that grades. `jbpe grade`, `jbpe check` and Gradescope all call it."""

import os
import threading
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from functools import cache
from typing import TypeVar

import psutil

from jbpe.course.config import Config
from jbpe_classroom.grading.exam import JUDGING, Exam, Graded
from jbpe_classroom.grading.kernel.briefing import Briefing
from jbpe_classroom.grading.kernel.probe import MOST_MEMORY
from jbpe_classroom.grading.kernel.sandbox import Sandbox, compile_libraries
from jbpe_classroom.grading.marks import Mark
from jbpe_classroom.grading.notebook.cells import Cell

Key = TypeVar("Key")


def grade(
    notebooks: Iterable[tuple[Key, str, list[Cell], Mapping[str, bytes]]],
    config: Config,
    seed: int,
    sandbox: Sandbox,
    jobs: int | None = None,
    while_waiting: Callable[[], None] = lambda: None,
    on_mark: Callable[[Mark], None] | None = None,
) -> Generator[tuple[Key, Graded], None, None]:
    """Take (key, lesson, cells, files), a few ahead of need, and give (key, result) as each ends.

    `files` are those that came with the notebook, as `helpers.beside` chooses them.
    `on_mark` hears of each mark that would count if grading ended there, in another thread.
    `while_waiting` is called in the caller's thread, at least twice a second while notebooks run.
    Close the iterator to stop early: that ends every process.
    """
    jobs = jobs or default_jobs()
    cancel = threading.Event()
    running: dict[Future[Graded], Key] = {}

    @cache
    def prepared(lesson: str) -> Briefing | str:
        """Or why the lesson cannot be run. No sandbox can download what it needs."""
        try:
            config.lesson(lesson).prepare()
            return Briefing.of(config, lesson)
        except (OSError, ValueError) as error:
            return str(error)

    def drain(down_to: int) -> Iterator[tuple[Key, Graded]]:
        while len(running) > down_to:
            # With a timeout, because on Windows Ctrl-C cannot break an endless wait.
            for future in wait(running, 0.5, FIRST_COMPLETED).done:
                yield running.pop(future), future.result()
            while_waiting()

    compile_libraries()
    pool = ThreadPoolExecutor(jobs)
    try:
        for key, lesson, cells, files in notebooks:
            with JUDGING:
                exam = Exam(cells, files, config, lesson, seed, sandbox, cancel, on_mark)
            briefing = prepared(lesson) if exam.code.is_attempted else Briefing(lesson)
            if isinstance(briefing, str):
                yield key, exam.not_started(briefing)
                continue
            running[pool.submit(exam.sit, briefing)] = key
            yield from drain(2 * jobs)
        yield from drain(0)
    finally:
        cancel.set()
        pool.shutdown(cancel_futures=True)


def default_jobs() -> int:
    """One for each core, as far as the memory goes."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return max(1, min(cores or 1, psutil.virtual_memory().total // MOST_MEMORY))
