"""Grade one notebook: as it was written, and then with repairs for whatever is not right."""

import pickle
import threading
import warnings
from base64 import b64encode
from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field, replace

from jbpe.course.attempt import COMPILE_SECONDS
from jbpe.course.config import Config
from jbpe.course.exercise import Exercise, Inputs, required
from jbpe.course.locate import look_at
from jbpe.course.locate.process import NOT_YOURS, SearchFailed, job_for
from jbpe.course.verdict import Verdict
from jbpe_classroom.grading import failures
from jbpe_classroom.grading.failures import Failure, Status
from jbpe_classroom.grading.kernel.briefing import Briefing
from jbpe_classroom.grading.kernel.nbval_run import (
    Check,
    Finished,
    Kernel,
    NotStarted,
    Report,
    started,
)
from jbpe_classroom.grading.kernel.sandbox import Sandbox
from jbpe_classroom.grading.kernel.stand_ins import right_answer
from jbpe_classroom.grading.locating import SECONDS, program_in, search
from jbpe_classroom.grading.marks import Mark, borrowed, followed_through, judge, mark
from jbpe_classroom.grading.notebook.cells import Cell
from jbpe_classroom.grading.notebook.code import Code
from jbpe_classroom.grading.notebook.helpers import sorted_out
from jbpe_classroom.grading.notebook.plan import Plan, Step, plan
from jbpe_classroom.grading.notebook.reaching import depended_on, reach
from jbpe_classroom.grading.notebook.recognise import handout
from jbpe_classroom.grading.notebook.statements import Statement
from jbpe_classroom.grading.questions import question
from jbpe_classroom.grading.review import Review

CELL_SECONDS = 60
"""For any cell of the notebook as written, its probes aside."""

NEEDED_SECONDS, OTHER_SECONDS = 20, 3
"""In the repairs: for a statement that an answer is seen to need, and for any other."""

PATIENCE = 3
"""After this many restarts, the repairs run only the statements that an answer needs."""

MOST_RESTARTS = 12
MOST_CHECKS = 30
"""Of one exercise. Further checks are passed over."""

WORTH = {Status.BLANK: 0, Status.WRONG: 2, Status.BORROWED: 2, Status.RIGHT: 3}
"""Of two results, the one that got further counts. An error or a stop is worth 1."""

JUDGING = threading.Lock()
"""Threads wait for kernels side by side, and run a lesson's own code one at a time.
They also parse one at a time, since Python 3.11 may crash if two do so at once."""

Result = Verdict | Failure


@dataclass(frozen=True)
class Graded:
    """The result for one notebook."""

    marks: list[Mark]
    notes: list[str]
    failure: str = ""
    """Why there is no grade, through no fault of the student's."""
    review: list[str] = field(default_factory=list)
    """Why a person should look: points were lost where the grader may be the cause."""


class Exam:
    def __init__(
        self,
        cells: list[Cell],
        files: Mapping[str, bytes],
        config: Config,
        lesson: str,
        seed: int,
        sandbox: Sandbox,
        cancel: threading.Event,
        on_mark: Callable[[Mark], None] | None = None,
    ) -> None:
        self.config, self.lesson = config, config.lesson(lesson)
        self.seed, self.sandbox, self.cancel = seed, sandbox, cancel
        self.private, self.on_mark = config.private(lesson), on_mark
        placed, refused = sorted_out(cells, files, config.files())
        self.code = Code(cells, lesson, [e.name for e in self.lesson.exercises], placed)
        self.review = Review(self.code, refused)
        self.draws: Counter[Exercise] = Counter()
        self.missed: dict[Exercise, Inputs] = {}
        self.passed: set[str] = set()
        """The source of each function that was part of a right answer."""
        self.judged_after: dict[Exercise, list[Statement]] = {}
        """What had run at an exercise's last verdict, if all of it ran without an error."""

    def sit(self, briefing: Briefing) -> Graded:
        self.briefing = briefing
        written: dict[Exercise, Result] = {}
        repaired: dict[Exercise, Result] = {}
        try:
            if self.code.is_attempted:
                written = self._as_written()
                repaired = self._repaired(self._plan(written))
            best = {e: _better(e, written, repaired) for e in self._asked()}
            followed = self._followed(best) if self.config.follow_through else {}
        except NotStarted as error:
            return self.not_started(str(error))
        located = self._located({e: result for e, result in best.items() if e not in followed})
        with JUDGING:
            marks = {e: followed.get(e) or self._mark(e, located[e]) for e in best}
            notes, review = self.review.findings(marks)
        earned = [e.name for e, result in repaired.items() if _is_right(result) and e.points]
        if saved := [name for name in earned if name not in self.private]:  # Those have no check.
            notes.append(
                "These earn their points, but would not pass a check if the notebook were run "
                f"from the top in a new kernel: {', '.join(saved)}."
            )
        return Graded(list(marks.values()), notes, review=review)

    def not_started(self, why: str) -> Graded:
        failure = failures.NOT_STARTED.of(why)
        marks = [mark(exercise, failure) for exercise in self._asked()]
        return Graded(marks, [failure.cause], failure.cause)

    def _asked(self) -> list[Exercise]:
        """Practice has a mark only in a notebook that has it: an older one is not found wanting."""
        due = required(self.lesson.exercises)
        rest = [exercise for exercise in self.lesson.exercises if exercise not in due]
        return due + [exercise for exercise in rest if self.code.mentions(exercise.name)]

    def _as_written(self) -> dict[Exercise, Result]:
        """Run the cells from the top, and probe an answer wherever the notebook checks it."""
        results: dict[Exercise, Result] = {}
        if not (cells := self.code.up_to_the_last_check()):
            return results
        ran: list[Statement] = []
        certain: set[Statement] = set()
        is_sound = True
        with self._kernel([cell.source for cell in cells], repairs=False) as kernel:
            for cell in cells:
                ran += cell.statements
                while isinstance(event := kernel.wait(CELL_SECONDS, may_idle=True), Check):
                    exercise = self.lesson.exercise(event.name)
                    if self.draws[exercise] >= MOST_CHECKS:
                        if exercise.is_value:  # Its last check is not known.
                            results.pop(exercise, None)
                        kernel.go_on()
                        continue
                    result = self._probe(exercise, kernel, ran, certain)
                    if exercise.is_value or not _is_right(results.get(exercise)):
                        results[exercise] = result
                        self._tell(exercise, result)
                    if is_sound and isinstance(result, Verdict):
                        self.judged_after[exercise] = [*ran]
                    # A check that fails ends its cell. For a value, that would tell a loop of
                    # guesses when to stop.
                    passes = isinstance(result, Verdict) and result.passes
                    kernel.go_on(passed=exercise.is_value or passes)
                if isinstance(event, Failure):
                    if event not in results.values():  # Else an answer did it, and is told so.
                        self.review.stopped(cell.number, event)
                    break
                self.review.finished(cell.number, event.error, as_written=True)
                if not event.error:
                    certain.update(cell.statements)
                elif [s.called for s in cell.statements] != ["check"]:
                    is_sound = False
        return results

    def _plan(self, written: dict[Exercise, Result]) -> Plan:
        """For what is not right, unless the repairs would only repeat what has been run."""
        left = [e for e in self.lesson.exercises if not _is_right(written.get(e))]
        planned = plan(self.code, left)
        tried = self.judged_after.items()
        same = {e for e, ran in tried if planned.changes_nothing(e, self.code, ran)}
        return plan(self.code, [exercise for exercise in left if exercise not in same])

    def _followed(self, best: dict[Exercise, Result]) -> dict[Exercise, Mark]:
        """The marks of the answers that are right once ours stand in for earlier ones."""
        found: dict[Exercise, Mark] = {}
        slips: list[str] = []
        for exercise in self.lesson.exercises:
            result, name = best.get(exercise), exercise.name
            if result is None or result.status in (Status.RIGHT, Status.BORROWED):
                continue
            planned = plan(self.code, [exercise])
            used = {use for s in planned.needs.get(exercise, []) for use in s.uses}
            if exercise.points and (earlier := [slip for slip in slips if slip in used]):
                again = self._repaired(planned, earlier).get(exercise)
                if again and _is_right(again):
                    causes = [slip for slip in earlier if slip not in {e.name for e in found}]
                    with JUDGING:
                        found[exercise] = followed_through(mark(exercise, again), causes or earlier)
            if name in self.code.definitions:
                is_attempted = not _is_undefined(result)
            else:  # `pass` and our own faulty function are no attempts. A cell with a typo is one.
                is_attempted = name in self.code.syntax_errors
            with JUDGING:
                if is_attempted and name not in self.private and right_answer(exercise):
                    slips.append(name)
        return found

    def _repaired(self, planned: Plan, stand_ins: Sequence[str] = ()) -> dict[Exercise, Result]:
        """Carry out the plan. When a step takes the kernel with it, start again without it."""
        ends: dict[Step, Result] = {}
        steps, restarts = planned.steps, 0
        while steps := _up_to_the_last_probe(steps):
            if not (stopped := self._run(steps, planned, ends, stand_ins)):
                break
            *before, last = stopped
            restarts += 1
            # An answer may have died of what an experiment left behind, such as a full memory.
            suspects = set(filter(planned.is_experiment, before))
            crashed = isinstance(last, Exercise) and ends[last].status == Status.CRASHED
            dropped = suspects if crashed and suspects else {last}
            dropped |= {step for step in before if isinstance(step, Exercise)}
            if restarts >= PATIENCE:
                dropped |= set(filter(planned.is_experiment, steps))
            steps = [step for step in steps if step not in dropped]
            if restarts > MOST_RESTARTS:
                gave_up = failures.GAVE_UP.of(restarts)
                ends.update({step: gave_up for step in steps if isinstance(step, Exercise)})
                break
        results = {step: end for step, end in ends.items() if isinstance(step, Exercise)}
        for exercise, result in results.items():  # A blank may be a definition that failed.
            definition = self.code.definitions.get(exercise.name)
            if _is_undefined(result) and definition and definition in ends:
                results[exercise] = ends[definition]
        return results

    def _run(
        self, steps: list[Step], planned: Plan, ends: dict[Step, Result], stand_ins: Sequence[str]
    ) -> list[Step]:
        """Put each result in `ends`, and each statement's failure.

        If the kernel is lost, return the steps up to there.
        """
        cells = list(map(_step_cell, steps))
        with self._kernel(cells, repairs=True, stand_ins=stand_ins) as kernel:
            for index, step in enumerate(steps):
                probed = None
                while isinstance(event := kernel.wait(self._seconds(step, planned)), Check):
                    if isinstance(step, Exercise) and event.name == step.name and not probed:
                        probed = self._probe(step, kernel, planned.needs[step])
                    kernel.go_on()
                if isinstance(step, Exercise):
                    ends[step] = probed or _unanswered(event)
                    if _is_right(ends[step]):
                        self._tell(step, ends[step])
                elif isinstance(event, Failure):
                    ends[step] = event
                    self.review.stopped(step.cell, event, "second try")
                elif error := self.review.finished(step.cell, event.error, as_written=False):
                    ends[step] = failures.DEFINITION_FAILED.of(error)
                if isinstance(event, Failure):
                    return steps[: index + 1]
        return []

    def _probe(
        self,
        exercise: Exercise,
        kernel: Kernel,
        ran: list[Statement],
        certain: Collection[Statement] = (),
    ) -> Result:
        """The inputs travel to the kernel only now, and the seed never does."""
        draw = self.draws[exercise]
        self.draws[exercise] += 1
        self.review.probed(exercise.name, depended_on(exercise.name, ran, certain))
        with JUDGING:
            if reached := reach(exercise, self.code, ran, certain):
                return borrowed(exercise, reached)
            asked = question(exercise, self.seed, draw, self.missed.get(exercise))
        report = kernel.probe(repr(asked.inputs), asked.expected, asked.seconds)
        if not isinstance(report, Report):
            return _unanswered(report)
        with JUDGING:
            program = program_in(exercise.name, self.code, ran, self.passed)
            result = judge(exercise, asked.inputs, report, program)
        if _is_right(result):
            self.passed |= program.sources
        if isinstance(result, Verdict) and result.status in (Status.WRONG, Status.RAISED):
            if result.inputs in asked.inputs:
                self.missed[exercise] = result.inputs
            self.review.raised(exercise.name, f"{result.outcome.name}: {result.outcome.message}")
        return result

    def _tell(self, exercise: Exercise, result: Result) -> None:
        if self.on_mark:
            with JUDGING:
                self.on_mark(mark(exercise, result))

    def _located(self, fixed: dict[Exercise, Result]) -> dict[Exercise, Result]:
        """The same results, each wrong one with its line to look at, if there is one."""
        wrong = {e: r for e, r in fixed.items() if isinstance(r, Verdict) and r.is_wrong}
        try:
            with JUDGING:
                public = [v for e, v in wrong.items() if e.name not in self.private]
                told = Briefing(self.lesson.name, self.briefing.public)
                jobs = [job_for(v, told.lesson, SECONDS, shrinks=False) for v in public]
            found = search(list(filter(None, jobs)), self.sandbox, self.cancel)
            with JUDGING:
                wrong = {
                    e: replace(v, look=look_at(v, found.get(e.name))) for e, v in wrong.items()
                }
        except Exception as error:  # No code, however odd, is to cost a grade here.
            warnings.warn(f"{NOT_YOURS} {error!r}", SearchFailed, stacklevel=1)
        return fixed | wrong

    def _mark(self, exercise: Exercise, best: Result) -> Mark:
        error = self.code.syntax_errors.get(exercise.name)
        if error and _is_undefined(best) and exercise.name not in self.code.definitions:
            failure = failures.CELL_CANNOT_RUN.of(f"{type(error).__name__}: {error.msg}")
            return mark(exercise, failure, (error.text or "").strip())
        return mark(exercise, best)

    def _kernel(
        self, cells: list[str], repairs: bool, stand_ins: Sequence[str] = ()
    ) -> AbstractContextManager[Kernel]:
        packed = b64encode(pickle.dumps((self.briefing, self.code.files))).decode()
        start = (
            "__import__('jbpe_classroom.grading.kernel.probe').grading.kernel.probe"
            f".start(get_ipython(), {packed!a}, {handout(self.lesson.name).setup!a}, {repairs})"
        )
        if stand_ins:
            start += f"; get_ipython().jbpe.stand_in({list(stand_ins)!a})"
        return started(start, cells, self.code.answers, self.sandbox, self.cancel)

    def _seconds(self, step: Step, planned: Plan) -> float:
        compiles = any(exercise.jit for exercise in self.lesson.exercises)
        if planned.is_experiment(step):
            return 4 * OTHER_SECONDS if compiles else OTHER_SECONDS
        return NEEDED_SECONDS + COMPILE_SECONDS if compiles else NEEDED_SECONDS


def _better(exercise: Exercise, *tries: dict[Exercise, Result]) -> Result:
    """On a tie the first counts, since it is what the student's own check showed."""
    found = [results[exercise] for results in tries if exercise in results]
    blank: Result = Verdict(exercise, "blank")
    return max([*found, blank], key=lambda result: WORTH.get(Status(result.status), 1))


def _step_cell(step: Step) -> str:
    if isinstance(step, Exercise):
        return f"await get_ipython().jbpe.probe({step.name!a})"
    return f"await get_ipython().jbpe.run({step.source!a}, {sorted(step.binds)!a})"


def _is_right(result: Result | None) -> bool:
    return result is not None and result.status == Status.RIGHT


def _is_undefined(result: Result) -> bool:
    """Whether the answer itself is missing or blank, and not only something that it calls."""
    if not isinstance(result, Verdict) or result.status != Status.BLANK:
        return False
    return result.outcome.name in ("", result.exercise.name)


def _unanswered(event: Finished | Failure) -> Failure:
    """Why a cell that should have held a probe ended without its report."""
    if isinstance(event, Failure):
        return event
    return failures.PROBE_FAILED.of(event.error) if event.error else failures.DISTURBED


def _up_to_the_last_probe(steps: list[Step]) -> list[Step]:
    ends = [index + 1 for index, step in enumerate(steps) if isinstance(step, Exercise)]
    return steps[: max(ends, default=0)]
