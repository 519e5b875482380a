"""What `jbpe grade` prints."""

from collections.abc import Collection

from jbpe_classroom.grading.classroom.adjustments import Ledger
from jbpe_classroom.grading.classroom.doubts import doubts, waiting
from jbpe_classroom.grading.classroom.folder import REPORT, UPLOAD, ZIP
from jbpe_classroom.grading.classroom.lms import Upload
from jbpe_classroom.grading.classroom.marking import piles
from jbpe_classroom.grading.classroom.plan import Plan
from jbpe_classroom.grading.classroom.results import set_aside
from jbpe_classroom.grading.classroom.returns import Returns
from jbpe_classroom.grading.classroom.scores import Score, number
from jbpe_classroom.grading.kernel.sandbox import Sandbox

MOST_LISTED = 20


def before(plan: Plan, sandbox: Sandbox) -> None:
    options, config, seed = plan.options, plan.config, plan.seed
    if config.path and not options.config.path:
        say(f"Settings: the folder's copy of {config.path.name}")
    else:
        say(f"Settings: {config}")
    if plan.lessons:
        if options.lessons:
            source = "from --lesson"
        elif plan.intake.known:
            source = "as the folder has them"
        else:
            source = "from the settings" if config.lessons else "from the notebooks"
        say(f"Lessons set: {', '.join(plan.lessons)} ({source})")
    if plan.to_grade:
        say(f"Sandbox: {sandbox}")
        say(f"Seed: {seed} (the inputs that students see)" if seed == 0 else f"Seed: {seed}")
    warn(plan.warnings)


def after(plan: Plan, upload: Upload, returns: Returns, failures: Collection[str]) -> None:
    results, folder = plan.results, plan.folder
    finished = [s for s in plan.to_grade if not s.is_unfinished]
    ledger = Ledger(plan.record.adjustments)
    for lesson in sorted({s.lesson for s in finished}):
        scores = [Score(s.student, s, None, ledger) for s in finished if s.lesson == lesson]
        mean = number(sum(score.so_far for score in scores) / len(scores))
        most = number(results.max_points(lesson))
        line = f"{lesson}: {len(scores)} graded, mean {mean} of {most} points"
        say(f"{line} so far" if any(score.unmarked for score in scores) else line)
    if unchanged := sum(s.is_graded for s in {*plan.intake.now} - {*plan.to_grade}):
        say(f"Unchanged, and so not graded again: {unchanged}")
    if results.adjustments or plan.options.adjust:
        say(f"Adjustments: {len(plan.taken.new)} changed now, {len(results.adjustments)} in force")
    if groups := {group.name for group in results.groups if group.lesson in plan.lessons}:
        say(f"Groups: {len(groups)}, from {plan.options.groups or 'an earlier run'}")
    for title, lines in news(plan).items():
        _list(title, lines)
    aside = set_aside(plan.intake.now)
    _list("Not graded", [f"{s.path}: {s.detail}" for s in aside])
    reasons = [f"{s.student.name}, {s.lesson}: {' '.join(s.review)}" for s in results.to_review]
    _list("To review, as the grader may be why points were lost", reasons)
    _list("To look at", doubts(results))
    _list(
        "Totals that wait for your decision", [line.replace("`", "") for line in waiting(results)]
    )
    unmarked = [
        f"{p.left} of {len(p.answers)} in {folder.path / p.page}" for p in piles(results) if p.left
    ]
    _list("Written questions with answers to mark, until which the totals are incomplete", unmarked)
    if upload.text and UPLOAD not in folder.blocked:
        say(upload.summary)
        for title, names in upload.lists.items():
            _list(title, names)
    if returns.content and ZIP not in folder.blocked:
        say(returns.summary)
        _list("Their own page is not in it, so send it yourself", returns.left_out)
    if folder.earlier:
        say(f"What {folder.path} held before is in {folder.earlier}")
    say(f"The tables and feedback/ are in {folder.path}. Open {folder.path / REPORT}")
    warn(plan.warnings)
    for name, cause in folder.blocked.items():
        say(
            f"{folder.path / name} is NOT up to date ({cause}), so do not use it. If it is open, "
            "as in Excel, close it and run the command again."
        )
    for failure in sorted(failures):
        say(failure)
    if results.incomplete:
        say(f"{results.incomplete} The others are saved. Run the command again for these.")


def news(plan: Plan) -> dict[str, list[str]]:
    """What the run has done to the folder, as lines under their titles."""
    results, taken, known = plan.results, plan.taken, plan.intake.known
    changes = []
    for score in results.all_scores:
        old, new = plan.before.get((score.student.alias, score.lesson)), number(score.points)
        if old and old != new:
            changes.append(
                f"{score.student.name}, {score.lesson}: from {old} to {new or 'incomplete'}"
            )
    students = {s.student for s in known}
    seen = "Rows passed over, as the folder has seen them (to give one anew, change its comment)"
    return {
        "New to this folder": [s.name for s in results.by_student if known and s not in students],
        "Grades changed": changes,
        "Rows set aside, as they are for an earlier answer or other points": taken.set_aside,
        seen: taken.passed_over,
    }


def warn(warnings: list[str]) -> None:
    for warning in warnings:
        say(f"WARNING: {warning}".replace("`", ""))


def say(line: str) -> None:
    """A file's name must not be able to steer the terminal."""
    print("".join(c if c.isprintable() else "?" for c in line), flush=True)


def _list(title: str, lines: list[str]) -> None:
    if lines:
        say(f"{title} ({len(lines)}):")
    for line in lines[:MOST_LISTED]:
        say(f"  {line}")
    if len(lines) > MOST_LISTED:
        say(f"  and {len(lines) - MOST_LISTED} more, listed in the report")
