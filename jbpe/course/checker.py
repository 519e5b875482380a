"""`check`, `hint` and `trace`, as an exercise notebook sees them."""

import builtins
import json
import sys
import threading
import time
from ast import literal_eval
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from jbpe._support.paths import MATERIAL
from jbpe._support.student.guards import HAS_THREADS
from jbpe.course.attempt import MISSING, attempt
from jbpe.course.catalog import find_lesson
from jbpe.course.config import Config, lesson_in
from jbpe.course.exercise import Exercise, Inputs, Written
from jbpe.course.feedback import GREY, Note, feedback, hints, not_run, on_written
from jbpe.course.gpu import share_the_gpu
from jbpe.course.locate import look_at
from jbpe.course.locate.process import Seconds, job_for, searching
from jbpe.course.notebooks import SETUP
from jbpe.course.program import Program, functions_in, program_of
from jbpe.course.verdict import Verdict, failure, is_exposed, judged, verdict, with_mistake

SECONDS = Seconds(plain=1.7, with_jax=8)
"""The processor time in which a failing check should be done."""
SPARE_SECONDS = 4
SILENCE = 3
"""After so many seconds, a check says that it is still at work."""
LOOKING = "… Looking for the line."

Show = Callable[..., None]

# A check must raise for nbval to see it fail. JupyterLab paints every error red, even for an
# exercise that is only blank, so the error that follows such a note is hidden.
HIDE_ERROR = (
    '<style class="jbpe-not-passed">.jp-OutputArea-child:has(.jbpe-not-passed) + '
    '.jp-OutputArea-child:has([data-mime-type="application/vnd.jupyter.stderr"]) '
    "{display: none}</style>"
)


class Brief(Exception):
    """IPython shows its one line in place of a traceback."""

    def _render_traceback_(self) -> list[str]:
        return [str(self)]


class NotPassed(Brief):
    """Fails the cell."""


class NoSuchName(Brief, ValueError):
    """A lesson or an exercise was asked for by a name that none has."""


def exercises(lesson_name: str) -> tuple[Callable[[str], None], Callable[[str], None]]:
    """The functions `check(name)` and `hint(name)` for one lesson. It also brings `trace(name)`."""
    share_the_gpu()
    desk = Desk(Config.near(Path.cwd()), lesson_name)
    # There it needs no line in the set-up, and any `trace` of the student's own comes first.
    vars(builtins)["trace"] = desk.trace
    if shell := _shell():
        shell.events.register("post_run_cell", _run_on)
    return desk.check, desk.hint


class Desk:
    """One student's work on one lesson, since the set-up cell ran."""

    def __init__(self, config: Config, lesson_name: str) -> None:
        with _by_name():
            find_lesson(lesson_name)
        self.config, self.lesson = config, config.lesson(lesson_name)
        self.asked: Counter[str] = Counter()
        self.last: dict[str, Verdict] = {}
        """By exercise, what its last check found."""
        self.is_busy = False

    def check(self, name: str) -> None:
        """Try your answer called `name` on many inputs, and say how it did."""
        exercise = self._task(name)
        answer = sys._getframe(1).f_globals.get(exercise.name, MISSING)
        if isinstance(exercise, Written):
            _show(on_written(exercise, answer))
            return
        with self._busy(), _sign_of_life(exercise.name) as show:
            result = self.last[exercise.name] = self.examine(exercise, answer, show)
        note = not_run(exercise) if answer is MISSING else feedback(result)
        if result.status not in ("right", "blank"):
            note.parts += self._what_next(exercise, result.program)
        if result.passes:
            show(note)
            return
        show(replace(note, after=HIDE_ERROR))
        raise NotPassed(note.headline.replace("`", ""))

    def hint(self, name: str) -> None:
        """Show one more hint for the exercise called `name`."""
        exercise = self._task(name)
        self.asked[exercise.name] += 1
        _show(hints(exercise, self.asked[exercise.name]))

    def trace(self, name: str) -> None:
        """Step through your answer called `name`, on the smallest input that it gets wrong."""
        if self.is_busy:  # The answer itself calls this.
            return
        from IPython.display import display

        from jbpe.course.stepping import stepped

        exercise = self._task(name)
        answer = sys._getframe(1).f_globals.get(exercise.name, MISSING)
        if isinstance(exercise, Written) or exercise.is_value:
            _show(Note(f"○ `{exercise.name}` is not a function, and has no steps to show", GREY))
            return
        with self._busy():
            result = self.last.get(exercise.name)
            if not result or result.program != self._program(exercise.name, answer):
                result = self.last[exercise.name] = self.examine(exercise, answer)
            if result.status in ("blank", "borrowed"):
                _show(not_run(exercise) if answer is MISSING else feedback(result))
            elif not result.program.functions:
                _show(Note(f"○ `{exercise.name}` has no lines that can be read here", GREY))
            else:
                display(stepped(result, answer))

    def examine(self, exercise: Exercise, answer: Any, show: Show | None = None) -> Verdict:
        """`grade`, with a search for the line and a smaller input. `show` gets the result first."""
        started = time.perf_counter(), time.process_time()
        all_inputs, program = exercise.inputs(), self._program(exercise.name, answer)
        outcomes = attempt(exercise, answer, all_inputs)
        result = replace(judged(exercise, all_inputs, outcomes), program=program)
        spent = min(time.perf_counter() - started[0], time.process_time() - started[1])
        if result.status == "timeout":
            spent = 0
        seconds = Seconds(SECONDS.plain - min(spent, 1), SECONDS.with_jax - min(spent, 4))
        lesson = partial(lesson_in, self.config.path, self.lesson.name)
        job = job_for(result, lesson, seconds, shrinks=True)
        with searching([job] if job else []) as wait:
            if job and show:
                early = feedback(replace(result, mistake=None))
                show(replace(early, parts=[*early.parts, LOOKING]), is_final=False)
            result = with_mistake(result, all_inputs, outcomes)
            most = seconds.with_jax if "jax" in sys.modules else seconds.plain
            found = wait(most + SPARE_SECONDS).get(exercise.name, {})
        if "smaller" in found:
            result = _on_smaller(result, answer, literal_eval(found["smaller"]))
        return replace(result, look=look_at(result, found.get("look")))

    def _program(self, name: str, answer: Any) -> Program:
        passed = [r.program.sources for r in self.last.values() if r.status == "right"]
        return program_of(name, answer, self._given.union(*passed))

    @cached_property
    def _given(self) -> set[str]:
        """The source of each function that the set-up cell defines."""
        with suppress(OSError):
            notebook = (MATERIAL / "exercises" / f"{self.lesson.name}.ipynb").read_bytes()
            cells = [
                c for c in json.loads(notebook)["cells"] if SETUP in c["metadata"].get("tags", ())
            ]
            return {f.source for cell in cells for f in functions_in("".join(cell["source"]))}
        return set()

    def _what_next(self, exercise: Exercise, program: Program) -> Iterator[str]:
        for function in program.functions[1:]:
            earlier = self.last.get(function.name)
            if earlier and earlier.is_wrong and function in earlier.program.functions:
                yield f"It calls `{function.name}`, which has not passed its own check."
        watch = f', or `trace("{exercise.name}")` to watch your code' if program.functions else ""
        yield f'In a new cell, run `hint("{exercise.name}")` for a hint{watch}.'

    def _task(self, name: Any) -> Exercise | Written:
        with _by_name():
            return self.lesson.task(getattr(name, "__name__", name))

    @contextmanager
    def _busy(self) -> Iterator[None]:
        self.is_busy = True
        try:
            yield
        finally:
            self.is_busy = False


def grade(exercise: Exercise, answer: Any, seed: int | str = 0) -> Verdict:
    """Attempt and judge in this process. No edit is tried."""
    all_inputs, program = exercise.inputs(seed), program_of(exercise.name, answer)
    result = verdict(exercise, all_inputs, attempt(exercise, answer, all_inputs), program)
    return replace(result, look=look_at(result))


def _on_smaller(result: Verdict, answer: Any, inputs: Inputs) -> Verdict:
    """What the student's own function does with `inputs`, if it fails there too."""
    if inputs == result.inputs or result.status == "timeout":
        return result
    if not is_exposed(result, inputs):  # The name would stand beside a case of another fault.
        return result
    again = failure(result.exercise, inputs, *attempt(result.exercise, answer, [inputs]))
    if again and again.status == result.status:
        return replace(again, mistake=result.mistake, program=result.program)
    return result


@contextmanager
def _by_name() -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise NoSuchName(str(error)) from None


def _run_on(result: Any) -> None:
    """Let Run All, and Run All Above, go past a check that is not passed, and past a blank.

    The error has been sent by now, and nbval fails the cell for it. What the kernel looks at next
    is `result`, to decide whether to drop the cells that wait. It is left as it is for a program
    that runs a notebook, such as nbconvert, which can be told by its taking no typed input.
    """
    error, shell = getattr(result, "error_in_exec", None), _shell()
    is_unfinished = isinstance(error, NotPassed) or repr(error) == "NotImplementedError()"
    request = shell.get_parent() if hasattr(shell, "get_parent") else {}
    if is_unfinished and request.get("content", {}).get("allow_stdin"):
        result.error_in_exec = None


@contextmanager
def _sign_of_life(name: str) -> Iterator[Show]:
    """Say that a slow block is still at work. Gives a function to show notes in that place."""
    can_replace = HAS_THREADS and hasattr(_shell(), "kernel")
    signs = []
    advice = "If a loop of yours does not end, the check will stop it and say so."
    waiting = Note(f"… Still checking `{name}`", GREY, [advice])
    timer = threading.Timer(SILENCE, lambda: signs.append(_show(waiting, display_id=True)))

    def stop_waiting() -> None:
        timer.cancel()
        if timer.is_alive():
            timer.join()

    def show(note: Note, is_final: bool = True) -> None:
        stop_waiting()
        if signs:
            signs[0].update(_bundle(note), raw=True)
        elif is_final:
            _show(note)
        elif can_replace:
            signs.append(_show(note, display_id=True))

    if can_replace:
        timer.start()
    try:
        yield show
    except BaseException:
        if signs:
            show(Note(f"○ The check of `{name}` was broken off", GREY))
        raise
    finally:
        stop_waiting()


def _shell() -> Any:
    """IPython's, or None in a plain program."""
    return sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None


def _show(note: Note, **options: Any) -> Any:
    from IPython.display import display

    return display(_bundle(note), raw=True, **options)


def _bundle(note: Note) -> dict[str, str]:
    return {"text/plain": note.text(), "text/html": note.html()}
