"""A made-up class, whose hand-ins hold the mistakes that a lesson's exercises declare."""

from pathlib import Path

from jbpe._support.paths import MATERIAL
from jbpe.course.config import Config
from jbpe.course.edits import sources_of
from jbpe.course.exercise import Exercise, Written
from jbpe.course.notebooks import about, parsed, with_cells, written
from jbpe_classroom.grading.classroom.plan import Options
from jbpe_classroom.grading.classroom.rows import as_csv
from jbpe_classroom.grading.classroom.run import grade_class
from jbpe_classroom.handout.tailoring import tailored
from jbpe_classroom.handout.wheels import zipped

LESSON = "02_counting_pairs"
SETTINGS = f"""\
follow_through = true

[{LESSON}.merge]
points = 5

[{LESSON}.why_count_again]
points = 3
"""

BLANK = "blank"
CLASS = {
    "Alfa": {},
    "Bravo": {"merge": "a token used twice"},
    "Charlie": {"count_pairs": "loop one too short"},
    "Delta": {"merge": "last token dropped", "count_pairs": "loop one too short"},
    "Echo": {},
    "Foxtrot": {"most_common_pair": "crash when there are no pairs"},
    "Golf": {"merge": "a token used twice", "merge_repeatedly": BLANK},
    "Hotel": {"merge_repeatedly": "no early stop"},
    "India": {"count_pairs": "stepping by two", "merge": BLANK, "merge_repeatedly": BLANK},
    "Juliett": {"merge": "a token used twice"},
    "Kilo": {"merge_repeatedly": "no early stop"},
    "Lima": {"merge": "last token dropped"},
}
"""Each student's mistakes, by exercise. Their other answers are right."""
LATE = "Lima"

IN_WORDS = {
    "Alfa": "A merge makes new pairs: after k a, 'kaka' has ka ka, which was never counted. It "
    "also uses tokens up: once a n is merged in 'banana', no n a is left.",
    "Bravo": "The counts change after a merge.",
    "Charlie": "No token gets beyond two characters: ha ha is no pair at the start of 'haha'.",
    "Delta": "It gives the same result, only faster.",
    "Echo": "In 'banana' a n and n a both occur twice, but they share letters, so only one merges.",
    "Foxtrot": "'the the' never becomes the, since th e is new. And h e is gone once t h merges.",
    "Hotel": "Some of the ten pairs may not be there any more, like b c in 'abc' after a b.",
    "India": "Ten merges are not enough.",
    "Juliett": "BPE can merge merged tokens, as in lo w. It sees that o w has gone from 'low'.",
    "Kilo": "Ties could be broken in another order.",
    "Lima": "New pairs are missed, and old ones are counted though their tokens are used up.",
}
"""The answers to the written question."""
FIRST_MARKS = """\
student,lesson,exercise,points,comment
Alfa Sample,2,why_count_again,3,
Bravo Sample,2,why_count_again,1,Which counts change? Give examples.
Charlie Sample,2,why_count_again,2,Some counts fall too.
Delta Sample,2,why_count_again,0,Try both ways on banana.
Echo Sample,2,why_count_again,2,New pairs appear too.
Foxtrot Sample,2,why_count_again,3,
"""
"""So that the upload has grades, and the marking page still has work."""


def make_and_grade(out: Path, sandbox: bool) -> int:
    """Returns the exit status of grading."""
    config = make(out)
    print(f"Made up a class in {out}. One student's work is late, in late.zip.")
    options = Options(
        out / "submissions.zip",
        out / "week1",
        config,
        [LESSON],
        out / "exported.csv",
        sandbox=sandbox,
        adjust=[out / "first_marks.csv"],
    )
    return grade_class(options)


def make(out: Path) -> Config:
    """Write what an instructor has on the day: the settings, and the files from Canvas."""
    out.mkdir(parents=True, exist_ok=True)
    (out / "course.toml").write_bytes(SETTINGS.encode())
    config = Config.read(out / "course.toml")
    lesson = config.lesson(LESSON)
    points = sum(task.points for task in (*lesson.exercises, *lesson.written))
    rows = [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Counting pairs (501)"],
        ["    Points Possible", "", "", "", "", f"{points:.2f}"],
    ]
    on_time, late = {}, {}
    for number, name in enumerate(CLASS):
        user, upload = 101 + number, 9001 + number
        rows.append([f"Sample, {name}", str(user), "", name.lower(), "Sample class", ""])
        notebook = _hand_in(CLASS[name], IN_WORDS.get(name, ""), config)
        if name == LATE:
            late[f"sample{name.lower()}_LATE_{user}_{upload}_{LESSON}.ipynb"] = notebook
        else:
            on_time[f"sample{name.lower()}_{user}_{upload}_{LESSON}.ipynb"] = notebook
    (out / "exported.csv").write_bytes(as_csv(rows).encode())
    (out / "submissions.zip").write_bytes(zipped(on_time))
    (out / "first_marks.csv").write_bytes(FIRST_MARKS.encode())
    (out / "late.zip").write_bytes(zipped(late))
    return config


def _hand_in(mistakes: dict[str, str], words: str, config: Config) -> bytes:
    blank = parsed((MATERIAL / "exercises" / f"{LESSON}.ipynb").read_bytes())
    notebook, cells = tailored(blank, LESSON, config), []
    for cell in notebook["cells"]:
        if about(cell).get("role") == "answer":
            task = config.lesson(LESSON).task(about(cell)["name"])
            mistake = mistakes.get(task.name)
            if task.points and mistake != BLANK:
                cell = cell | {"source": _answer(task, mistake, words)}
        cells.append(cell)
    return written(with_cells(notebook, cells))


def _answer(task: Exercise | Written, mistake: str | None, words: str) -> str:
    if isinstance(task, Written):
        return f'{task.name} = r"""\n{words}\n"""'
    wrong = {one.name: one.answers[0] for one in task.mistakes}
    source = sources_of(wrong[mistake] if mistake else task.reference)[0]
    return "\n".join(line for line in source.splitlines() if "###" not in line)
