"""How an exercise is declared. Feedback in the notebook and the grade both come from this."""

from ast import literal_eval
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from random import Random
from typing import Any, Protocol, TypeVar

from jbpe._support.student.calls import SECONDS, call
from jbpe._support.student.calls import Flaw as Flaw
from jbpe._support.student.guards import OutOfTime
from jbpe._support.wording import counted
from jbpe.course.edits import Edit, edited
from jbpe.course.prediction import Prediction

Inputs = tuple[Any, ...]
"""The arguments of one call: Python literals only, so that they can travel to a kernel."""


class MayBePractice(Protocol):
    @property
    def is_practice(self) -> bool: ...


Counted = TypeVar("Counted", bound=MayBePractice)
Named = TypeVar("Named", bound="Task | Prediction")


class Mistake:
    """A known way to be wrong: its name, what to do about it, and answers that make it.

    `edit=("i += 2", "i += 1")` makes such an answer from the exercise's right one.
    """

    def __init__(self, name: str, advice: str, *answers: Any, edit: Edit | None = None) -> None:
        self.name = name
        self.advice = advice
        self.answers = answers
        self.edit = edit


@dataclass(frozen=True)
class Rule:
    """Something that holds of every right result. It explains a verdict, and never decides one."""

    claim: str
    """One sentence. The class report counts students by it."""
    breach: Callable[..., str | None]
    """`breach(output, *inputs)` says how an output breaks it, or raises `Flaw` as a judge does.
    Like a judge, it gets plain values, outside the student's kernel."""


@dataclass(frozen=True)
class Untraced:
    """Plain Python that returns what a wrong JAX answer returns, and so costs no compile."""

    function: Callable[..., Any]


@dataclass(frozen=True)
class Excusing:
    """A `run` for plain Python, which no statement forbids to be slow or recursive.

    Where it runs out of room on a `long` input, the reference's result stands in, and the short
    inputs alone decide.
    """

    run: Callable[..., Any]
    long: Sequence[Inputs]
    reference: Callable[..., Any]

    def __call__(self, answer: Any, *inputs: Any) -> Any:
        try:
            return self.run(answer, *inputs)
        except (OutOfTime, RecursionError):
            if inputs not in self.long:
                raise
        return self.reference(*inputs)


@dataclass(frozen=True)
class Target:
    """A number that must not pass `limit`, measured on one fixed input after all the others."""

    limit: float
    label: str
    inputs: Callable[[], Inputs]
    measure: Callable[..., float]
    """`measure(output, *inputs)`, called only on an output that was judged right."""
    remark: Callable[..., str] | None = None
    """`remark(output, *inputs)`: something to show beside the number."""


@dataclass(frozen=True, kw_only=True, eq=False)
class Task:
    """Something that a notebook asks for, under a name. With no points it is practice."""

    name: str = ""
    """In a lesson's source it is by default the name of its variable, in lower case."""
    points: float

    @property
    def is_practice(self) -> bool:
        return self.points == 0

    @property
    def worth(self) -> str:
        return counted(self.points, "point") if self.points else "practice"


@dataclass(frozen=True, kw_only=True, eq=False)
class Written(Task):
    """A question that is answered in words, in a string called `name`. No program marks it."""

    points: float = 0
    question: str
    """In Markdown."""
    rubric: Sequence[str]
    """What a good answer says, a point to a line."""
    hints: Sequence[str] = ("Explain it as you would to a classmate, with a small example.",)


@dataclass(frozen=True, kw_only=True, eq=False)
class Exercise(Task):
    """One graded answer: a pure function or, if `reference` is not callable, a value."""

    reference: Any = None
    """A right answer, called on the plain inputs. By default it is `solution`, through `run`."""
    solution: Callable[..., Any] | None = None
    """The right answer for mistakes to edit, where that is not `reference`. It does go through
    `run`, and so do edits of `reference` unless `jit` is set."""
    broken: str = ""
    """For a mend: the source of the one faulty function that is handed out in place of a blank."""
    why: str
    """Shown on success: a sentence or two on why the answer works."""
    hints: Sequence[str]
    mistakes: Sequence[Mistake] = ()
    rules: Sequence[Rule] = ()
    """Feedback shows the first that a wrong result breaks."""
    examples: Sequence[Inputs] = ()
    """Inputs that every check uses: the small and the awkward ones."""
    cases: Callable[[Random], Iterable[Inputs]] = lambda rng: ()
    """Draws further inputs. The grader draws them from a seed that students do not have."""
    long: Sequence[Inputs] = ()
    """More examples, which fail an answer that is right only up to some length."""
    run: Callable[..., Any] = call
    """`run(answer, *inputs)` calls the answer, in the student's kernel."""
    judge: Callable[..., None] | None = None
    """Where several outputs are right, `judge(output, *inputs)` raises `Flaw` for the others.
    It runs outside the student's kernel, on the plain values of `_support/student/values.py`."""
    parts: Sequence[str] = ()
    """Where the result is several things, their names. Feedback says which of them differ."""
    target: Target | None = None
    may_call: Sequence[str] = ()
    """Dotted names of the project's functions, classes or modules that an answer may use."""
    jit: bool = False
    """Whether `run` compiles the answer, which earns it time to compile. `Traced` sets it."""
    seconds: float = SECONDS
    """The processor time that one call may take, compiling aside."""

    def __post_init__(self) -> None:
        settle = partial(object.__setattr__, self)
        if self.reference is None:
            if self.solution is None:
                raise TypeError("an exercise needs a `reference`, which is a right answer")
            settle("reference", partial(self.run, self.solution))
        if hasattr(self.run, "for_exercise"):  # It is `Traced`, whose module needs NumPy.
            settle("run", run := self.run.for_exercise(self))
            settle("mistakes", run.mistakes)
            settle("jit", True)
        settle("mistakes", [self._with_edit_made(mistake) for mistake in self.mistakes])
        if self.long and not self.jit:
            settle("run", Excusing(self.run, self.long, self.reference))

    def _with_edit_made(self, mistake: Mistake) -> Mistake:
        """A new `Mistake`, since several exercises may share the one that was declared."""
        if mistake.edit is None:
            return mistake
        try:
            made = edited(self.solution or self.reference, mistake.edit)
        except ValueError as error:
            name = self.name or "in this exercise"
            raise ValueError(f"{name}, the edit for {mistake.name!r}: {error}") from None
        answers = map(Untraced, made) if self.jit and not self.solution else made
        return Mistake(mistake.name, mistake.advice, *answers, *mistake.answers)

    @property
    def is_value(self) -> bool:
        return not callable(self.reference)

    def inputs(self, seed: int | str = 0) -> list[Inputs]:
        """Every input of one check, the smallest first and the target's last."""
        if self.is_value:
            return [()]
        fixed = map(_respelled, [*self.examples, *self.long])
        drawn = [*fixed, *self.cases(Random(f"{self.name} {seed}"))]
        distinct = {repr(inputs): inputs for inputs in drawn}
        ordered = [distinct[spelled] for spelled in sorted(distinct, key=len)]
        return [*ordered, self.target.inputs()] if self.target else ordered


@dataclass(frozen=True)
class Lesson:
    """The exercises of one notebook, in order."""

    name: str
    title: str
    exercises: Sequence[Exercise]
    prepare: Callable[[], object] = lambda: None
    """Fetches any files that the exercises need. The grader calls it before going offline."""
    written: Sequence[Written] = ()
    predictions: Sequence[Prediction] = ()

    @property
    def number(self) -> int:
        return int(self.name[:2])

    def exercise(self, name: str) -> Exercise:
        return self._find(name, "exercise", self.exercises)

    def task(self, name: str) -> Exercise | Written:
        tasks: list[Exercise | Written] = [*self.exercises, *self.written]
        return self._find(name, "exercise", tasks)

    def prediction(self, name: str) -> Prediction:
        return self._find(name, "prediction", self.predictions)

    def _find(self, name: str, kind: str, among: Sequence[Named]) -> Named:
        for one in among:
            if one.name == name:
                return one
        names = ", ".join(one.name for one in among)
        raise ValueError(f"{self.name} has no {kind} {name!r}. It has: {names}")


def is_long(inputs: Inputs) -> bool:
    """Whether it is too long to read, and slow to try again and again."""
    return len(repr(inputs)) > 1000


def _respelled(inputs: Inputs) -> Inputs:
    """As the grader sends them: equal numbers and strings are not one object, so `is` fails."""
    try:
        return literal_eval(repr(inputs))
    except (ValueError, SyntaxError):
        return inputs


def required(among: Sequence[Counted]) -> list[Counted]:
    """The exercises, or their marks, that finish a lesson: all but the practice, if it has more."""
    return [one for one in among if not one.is_practice] or list(among)
