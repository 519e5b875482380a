"""Which notebook counts. That follows from the notebooks, and not from the order they came in."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable
from typing import Any

from jbpe_classroom.grading.classroom.record import Record
from jbpe_classroom.grading.classroom.students import natural
from jbpe_classroom.grading.classroom.submission import State, Submission

RULE = (
    "Of a student's notebooks for one lesson, the latest counts: by Canvas's upload number, "
    "then by the file's time, then by its name. A notebook with no answers never displaces one "
    "that has some, and the course's own copy in solutions/ never displaces any."
)


def contenders(versions: Collection[Submission], of_group: bool = False) -> list[Submission]:
    """Those that may be the latest, each with other work in it. A service's file comes first."""
    highest = max(s.rank for s in versions)
    versions = [s for s in versions if s.rank == highest]
    # A notebook that only a table tells of has no time, and gives way to one that has.
    versions = [s for s in versions if any(s.time)] or versions
    by_clock: dict[Hashable, list[Submission]] = defaultdict(list)
    for s in versions:
        by_clock[s.origin.service if of_group else s.clock].append(s)
    leaders, overtaken = [], set()
    for own in by_clock.values():
        end = max(map(_when, own))
        last = [s for s in own if _when(s) == end]
        leaders += last
        overtaken |= {s.digest for s in own} - {s.digest for s in last}
    leaders = [s for s in leaders if s.digest not in overtaken] or leaders
    leaders.sort(key=lambda s: (s.origin.service, _when(s), s.digest, s.is_graded), reverse=True)
    different: dict[str, Submission] = {}
    for s in leaders:
        different.setdefault(s.digest, s)
    return list(different.values()) if leaders[0].is_attempted else leaders[:1]


def settle(submissions: Iterable[Submission]) -> None:
    """Give each notebook its state. A grade gives way only once the next one is there."""
    by_work = defaultdict(list)
    for s in submissions:
        if s.is_version:
            by_work[s.student, s.lesson].append(s)
    for versions in by_work.values():
        latest, *rivals = contenders(versions)
        graded = next((s for s in versions if s.is_graded), None)
        if graded and graded is not latest and graded.digest == latest.digest != "":
            latest.take_result(graded)
            graded = latest
        for s in versions:
            if s is graded:
                continue
            if s in rivals:
                cause = f"INCOMPLETE: it cannot be told whether this or {latest.path} is the later"
                s.set_aside(State.UNDECIDED, cause)
            elif s is not latest:
                s.give_way_to(latest)
            elif graded:
                cause = "INCOMPLETE: it was not graded in the update, so the earlier grade stands"
                s.set_aside(State.WAITING, cause)
            elif not s.counts:
                s.set_aside(State.PENDING, "")


def make_good(files: list[Submission], lessons: Collection[str]) -> None:
    """Stop asking for one student's damaged files, once later work is known to replace them."""
    work = [s for s in files if s.is_version and s.is_attempted]
    for failed in files:
        if failed.status not in (State.UNREADABLE, State.LINK, State.EMPTY):
            continue
        later = [s for s in work if s.clock == failed.clock and s.time > failed.time]
        is_whole = lessons and {s.lesson for s in later}.issuperset(lessons)
        if is_whole or failed.is_overruled or any(_own_path(s) == _own_path(failed) for s in later):
            failed.set_aside(State.SUPERSEDED, f"{failed.detail}. A later hand-in was graded")


def choose(name: str, record: Record, warnings: list[str]) -> None:
    """Let the notebook count that `--choose` names, by its code or by the end of its path."""
    versions = [s for s in record.submissions if s.is_version]
    earlier = [s for s in versions if name in s.chosen_as]
    done = {(s.student, s.lesson) for s in earlier}
    named = [s for s in versions if name == s.label or f"/{s.path}".endswith(f"/{name}")]
    # A name that has served once may be an old command, or mean somebody else's file now.
    found = earlier + [s for s in named if (s.student, s.lesson) not in done]
    if not found:
        raise ValueError(f"--choose: no notebook that was handed in is called {name!r}")
    if len({(s.student, s.digest) for s in found}) > 1:
        codes = " or ".join(f"{s.label} ({s.student.name}, {s.path})" for s in found)
        raise ValueError(f"--choose: {name!r} could be {codes}. Give one of these codes")
    chosen = found[0]
    if name not in chosen.chosen_as:
        chosen.chosen_as.append(name)
        owners = record.with_group(chosen)
        for s in record.submissions:
            if s.student in owners and s.lesson in (chosen.lesson, ""):
                s.is_overruled = s is not chosen
        settle(record.submissions)
    elif chosen.is_overruled:
        warnings.append(
            f"`--choose {name}` is passed over, since a later choice has replaced it. To return to "
            f"that file, give `--choose {chosen.label}`."
        )


def _when(s: Submission) -> tuple[Any, ...]:
    return *s.time, natural(s.file.parts[-1].rpartition(".")[0]), natural(s.path)


def _own_path(s: Submission) -> str:
    """Without the number that Canvas gives each upload."""
    return s.path.partition(f"_{s.sender.upload}_")[2] if s.sender.upload else s.path
