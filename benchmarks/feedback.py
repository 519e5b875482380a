"""What `check` tells a student who has written a wrong answer, and how soon.

A file of answers holds blocks of code. Each opens with a line such as

    # === 02_counting_pairs merge wrong | the last token is lost

and runs after that lesson's solutions have passed their checks, in a new process for each lesson.
Whether feedback misleads is for a reader to judge: `--show` prints each answer beside it.
"""

import json
import linecache
import os
import re
import statistics
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from textwrap import indent
from typing import Any

from benchmarks.harness import Options, Unavailable, duration, in_fresh_process, print_table, timed

ANSWERS = Path(__file__).with_name("answers.txt")
BLOCK = re.compile(r"^# === (\S+) (\S+) (right|wrong) ?\|? ?(.*)\n((?:(?!# ===).*\n?)*)", re.M)


@dataclass(frozen=True)
class Answer:
    lesson: str
    exercise: str
    label: str
    title: str
    source: str


@dataclass(frozen=True)
class Checked:
    answer: Answer
    text: str
    seconds: float
    processor_seconds: float
    """Of the check and its search together. A busy machine changes these far less."""
    uses_jax: bool

    @property
    def finding(self) -> str:
        if self.text.startswith("✓"):
            return "passed"
        is_named, is_located = "a known mistake: " in self.text, "\nLook at: " in self.text
        if is_named:
            return "named and located" if is_located else "named"
        if is_located:
            return "located"
        return "only a rule" if "\nRule: " in self.text else "nothing"

    def __str__(self) -> str:
        answer = self.answer
        return (
            f"\n=== {answer.lesson} {answer.exercise} {answer.label} | {answer.title}\n"
            f"{answer.source.rstrip()}\n--- {self.finding}, {duration(self.seconds)}"
            f" ({duration(self.processor_seconds)} of processor time)\n" + indent(self.text, "    ")
        )


def main(options: Options) -> None:
    answers = read(options.answers or ANSWERS)
    checked: list[Checked] = []
    for lesson in dict.fromkeys(answer.lesson for answer in answers):
        for one in in_fresh_process(check_all, [a for a in answers if a.lesson == lesson]):
            checked.append(one)
            if options.show and (one.answer.label == "wrong" or one.finding != "passed"):
                print(one, flush=True)
    wrong = [one for one in checked if one.answer.label == "wrong"]
    refused = [one for one in checked if one.answer.label != "wrong" and one.finding != "passed"]
    report(wrong, [one for one in checked if one.answer.label == "solution"])
    if refused:
        print(f"\nRight answers that did not pass: {len(refused)}.")


def read(path: Path) -> list[Answer]:
    from jbpe.course.catalog import find_lesson, load_lesson
    from jbpe.text_files import read_text

    try:
        text = "\n".join([*read_text(path).splitlines(), ""])
        answers = [Answer(find_lesson(found[0]), *found[1:]) for found in BLOCK.findall(text)]
        for answer in answers:
            load_lesson(answer.lesson).exercise(answer.exercise)
    except (OSError, ValueError) as error:
        raise Unavailable(str(error)) from None
    if not answers or len(answers) != len(re.findall("^# ===", text, re.M)):
        raise Unavailable(f"{path}: each answer must open with `# === LESSON EXERCISE wrong | ...`")
    return answers


def report(wrong: list[Checked], solutions: list[Checked]) -> None:
    counts = Counter(one.finding for one in wrong)
    counts["named or located"] = counts["named and located"] + counts["named"] + counts["located"]
    findings = ["named or located", "named and located", "named", "located"]
    findings += ["only a rule", "nothing", "passed"]
    print_table(
        f"Feedback on {len(wrong)} wrong answers",
        ["Feedback", "Answers", "Share"],
        [[name, counts[name], f"{counts[name] / max(len(wrong), 1):.1%}"] for name in findings],
    )
    failing = [one for one in wrong if one.finding != "passed" and "did not finish" not in one.text]
    rows = []
    for name, among in (("Failing, time-outs aside", failing), ("Passing", solutions)):
        for uses_jax in (False, True):
            if these := [one for one in among if one.uses_jax == uses_jax]:
                times = [one.seconds for one in these]
                most = max(one.processor_seconds for one in these)
                figures = map(duration, (statistics.median(times), max(times), sum(times), most))
                rows.append([name, "JAX" if uses_jax else "Plain Python", len(times), *figures])
    header = ["Check", "Answer", "Checks", "Median", "Worst", "All", "Most processor time"]
    print_table("The time of a check", header, rows)


def check_all(answers: list[Answer]) -> list[Checked]:
    """Check one lesson's solutions, and then each of `answers` in a copy of that notebook."""
    from jbpe._support.paths import MATERIAL
    from jbpe.course import checker
    from jbpe.course.notebooks import CHECK

    lesson = answers[0].lesson
    notes: list[Any] = []
    checker._show = notes.append  # type: ignore[assignment]

    def checked(answer: Answer, names: dict[str, Any]) -> Checked:
        def check() -> None:
            with suppress(checker.NotPassed):
                exec(f"check({answer.exercise!r})", names)

        before = processor_seconds()
        _, seconds = timed(check)
        spent = processor_seconds() - before
        exercise = names["check"].__self__.lesson.exercise(answer.exercise)
        uses_jax = exercise.jit or "BPETokenizer" in answer.source
        return Checked(answer, notes[-1].text(), seconds, spent, uses_jax)

    names: dict[str, Any] = {"__name__": "__main__"}
    found, source = [], ""
    for cell in json.loads((MATERIAL / "solutions" / f"{lesson}.ipynb").read_bytes())["cells"]:
        before = source
        source = "".join(cell["source"]) if cell["cell_type"] == "code" else ""
        if (name := CHECK.fullmatch(source)) and is_exercise(lesson, name[1]):
            found.append(checked(Answer(lesson, name[1], "solution", "", before), names))
        elif not name and not source.startswith("# Try it"):
            run_cell(source, names)
    desk = names["check"].__self__
    passed = dict(desk.last)
    for answer in answers:
        desk.last = dict(passed)
        own = {name: value for name, value in names.items() if name != answer.exercise}
        try:
            run_cell(answer.source, own)
        except Exception as error:  # A student would see this under the cell, before any check.
            answer = replace(answer, title=f"{answer.title} (its cell raised {error!r})")
        found.append(checked(answer, own))
    return found


def processor_seconds() -> float:
    """Of this process, and of those that it has waited for."""
    times = os.times()
    return times.user + times.system + times.children_user + times.children_system


def is_exercise(lesson: str, name: str) -> bool:
    from jbpe.course.catalog import load_lesson

    return any(exercise.name == name for exercise in load_lesson(lesson).exercises)


def run_cell(source: str, names: dict[str, Any]) -> None:
    """As IPython does: under a file name by which its lines can be read again."""
    file = f"cell-{len(linecache.cache)}"
    linecache.cache[file] = len(source), None, f"{source}\n".splitlines(True), file
    exec(compile(source, file, "exec"), names)
