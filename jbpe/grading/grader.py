"""Grade notebooks, several at a time. Threads only wait for kernels; the caller's judges."""

import os
import threading
from collections.abc import Generator, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass
from typing import Any, TypeVar

import psutil

from jbpe.course.config import Config
from jbpe.course.exercise import Exercise, Inputs
from jbpe.course.verdict import expected
from jbpe.grading.execute import Execution, execute
from jbpe.grading.marks import Mark, mark
from jbpe.grading.nbval_run import CodeCell
from jbpe.grading.notebook_file import Cell
from jbpe.grading.plan import Plan, plan
from jbpe.grading.probe import MOST_MEMORY, digest, seconds_per_call
from jbpe.grading.recognise import handout
from jbpe.grading.sandbox import Sandbox, compile_libraries

Key = TypeVar("Key")


@dataclass(frozen=True)
class Graded:
    """The result for one notebook."""

    marks: list[Mark]
    notes: list[str]
    failure: str = ""
    """Why there is no grade, through no fault of the student's."""


@dataclass(frozen=True)
class Paper:
    """What is asked of every notebook of one lesson."""

    start: CodeCell
    inputs: dict[Exercise, list[Inputs]]
    probes: dict[Exercise, CodeCell]


class Grader:
    def __init__(self, config: Config, seed: int, sandbox: bool = True) -> None:
        self.config, self.seed = config, seed
        own_files = [config.path, *map(config.locate, config.files())] if config.path else []
        self.sandbox = Sandbox.find(own_files, sandbox)
        self.papers: dict[str, Paper] = {}
        compile_libraries()

    def prepare(self, name: str) -> None:
        """Fetch what the lesson needs, since no sandbox can, and draw its inputs."""
        if name in self.papers:
            return
        lesson = self.config.lesson(name)
        lesson.prepare()
        inputs = {exercise: exercise.inputs(self.seed) for exercise in lesson.exercises}
        config = self.config.path and str(self.config.path)
        start = (
            "__import__('jbpe.grading.probe').grading.probe"
            f".start(get_ipython(), {name!a}, {config!a}, {handout(name).setup!a})"
        )
        probes = {exercise: _probe(exercise, inputs[exercise]) for exercise in inputs}
        self.papers[name] = Paper(CodeCell(start, seconds=120), inputs, probes)

    def grade(
        self, notebooks: Iterable[tuple[Key, str, list[Cell]]], jobs: int | None = None
    ) -> Generator[tuple[Key, Graded], None, None]:
        """Take (key, lesson, cells), a few ahead of need, and give (key, result) as each ends.

        Close the iterator to stop early: that ends every process.
        """
        jobs = jobs or default_jobs()
        cancel = threading.Event()
        running: dict[Future[Execution], tuple[Key, Plan]] = {}

        def drain(down_to: int) -> Iterator[tuple[Key, Graded]]:
            while len(running) > down_to:
                # With a timeout, because on Windows Ctrl-C cannot break an endless wait.
                for future in wait(running, 0.5, FIRST_COMPLETED).done:
                    key, planned = running.pop(future)
                    yield key, self._judge(planned, future.result())

        pool = ThreadPoolExecutor(jobs)
        try:
            for key, lesson, cells in notebooks:
                planned = plan(cells, self.config.lesson(lesson))
                if not planned.steps:
                    yield key, self._judge(planned, Execution())
                    continue
                self.prepare(lesson)
                paper = self.papers[lesson]
                work = (planned, paper.start, paper.probes, self.sandbox, cancel)
                running[pool.submit(execute, *work)] = key, planned
                yield from drain(2 * jobs)
            yield from drain(0)
        finally:
            cancel.set()
            pool.shutdown(cancel_futures=True)

    def _judge(self, planned: Plan, done: Execution) -> Graded:
        exercises = planned.lesson.exercises
        if done.failure:
            cause = f"The grader could not start a kernel: {done.failure}"
            marks = [Mark(e.name, 0, e.points, "error", cause) for e in exercises]
            return Graded(marks, [cause], cause)
        inputs = self.papers[planned.lesson.name].inputs if planned.steps else {}
        return Graded([mark(e, inputs.get(e, []), planned, done) for e in exercises], planned.notes)


def default_jobs() -> int:
    """One for each core, as far as the memory goes."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return max(1, min(cores or 1, psutil.virtual_memory().total // MOST_MEMORY))


def _probe(exercise: Exercise, all_inputs: list[Inputs]) -> CodeCell:
    """The inputs travel to the kernel, and the seed does not."""
    source = f"get_ipython().jbpe.probe({exercise.name!a}, {repr(all_inputs)!a})"
    seconds = 2 * seconds_per_call(exercise) + exercise.seconds * len(all_inputs)
    if exercise.judge:
        return CodeCell(source, seconds)
    right = [expected(exercise, inputs) for inputs in all_inputs]
    return CodeCell(source, seconds, digest(right) if _is_exact(right) else None)


def _is_exact(value: Any) -> bool:
    """Whether nbval can compare it letter for letter. Fractions may differ in rounding."""
    if isinstance(value, dict):
        return _is_exact(list(value.values()))
    if isinstance(value, list | tuple):
        return all(map(_is_exact, value))
    return not isinstance(value, float)
