"""Put a verdict into words, as plain text and as HTML."""

import re
from collections.abc import Sized
from dataclasses import dataclass, field
from typing import Any

from jbpe._support.student.stops import Call, shown
from jbpe._support.student.values import builtin, first_difference, plain, same
from jbpe._support.wording import counted, shortened
from jbpe.constants import PAD_ID
from jbpe.course.differences import difference, form
from jbpe.course.exercise import Exercise, Written, is_long
from jbpe.course.locate.errors import explanation, own_call
from jbpe.course.verdict import Verdict, reference_output
from jbpe.viz.chips import chips_html
from jbpe.viz.direction import escaped

GREEN, RED, GREY, BLUE = "#2e8b57", "#d1495b", "#8a8f98", "#3a7ca5"
MOST_TOKENS, MOST_CHARACTERS = 60, 300
LEAD = 5
"""So many items are shown before a difference that lies far into a result."""
CHAIN = CALLED_FROM, YOUR_LINE = "Called from", "Your line"
MOVES_ON = "Does every path through your loop move it forward?"


@dataclass
class Row:
    """A piece of code, or some sentences, after a label."""

    label: str
    content: str
    place: str = ""
    """Where a line of the student's is, or a part of a long result."""
    tokens: tuple[Any, ...] = ()
    """In HTML these are drawn instead, if there are any."""
    is_prose: bool = False

    def text(self) -> str:
        place = f"   ({self.place})" if self.place else ""
        return f"{self.label}: {self.content}{place}"

    def html(self) -> str:
        if self.tokens:
            drawn = chips_html(self.tokens[:MOST_TOKENS])
            if len(self.tokens) > MOST_TOKENS:
                drawn += " …"
        elif self.is_prose:
            drawn = _prose(self.content)
        else:
            drawn = f'<code style="white-space:pre-wrap">{escaped(self.content)}</code>'
        if self.place:
            place = escaped(self.place)
            drawn += f' <span style="opacity:.75;white-space:nowrap">&ensp;{place}</span>'
        return (
            '<div style="display:flex;gap:10px;align-items:baseline">'
            f'<span style="flex:0 0 8em;opacity:.75">{self.label}</span>'
            f'<div style="min-width:0;overflow-wrap:anywhere">{drawn}</div></div>'
        )


@dataclass
class Note:
    """A headline, then paragraphs (a str) and rows."""

    headline: str
    colour: str
    parts: list[str | Row] = field(default_factory=list)
    after: str = ""
    """HTML to follow it."""

    def text(self) -> str:
        parts = [p if isinstance(p, str) else p.text() for p in self.parts]
        return "\n".join([self.headline, *filter(None, parts)])

    def html(self) -> str:
        parts = [_prose(p) if isinstance(p, str) else p.html() for p in self.parts]
        body = "".join(f'<div style="margin-top:6px">{part}</div>' for part in parts if part)
        return (
            f'<div class="jbpe-feedback" style="border-left:4px solid {self.colour};'
            f"background:{self.colour}1a;padding:10px 14px;border-radius:4px;line-height:1.5;"
            f'max-width:52em"><b>{_prose(self.headline)}</b>{body}</div>{self.after}'
        )


def feedback(verdict: Verdict) -> Note:
    """What the student reads."""
    exercise, outcome = verdict.exercise, verdict.outcome
    name = f"`{exercise.name}`"
    if verdict.status == "right":
        return Note(f"✓ {name} is right: {exercise.worth}", GREEN, [verdict.message, exercise.why])
    if verdict.status == "blank":
        return _not_attempted(exercise, _what_is_blank(verdict))
    if verdict.status == "borrowed":
        allowed = ", ".join(f"`{dotted}`" for dotted in exercise.may_call)
        advice = f"It calls `{outcome.name}`, which earns nothing. Write that step yourself."
        offer = f"Here you may call {allowed}." if allowed else ""
        return Note(f"✗ {name} uses the project's own code", RED, [advice, offer])

    trouble = {"raised": "raised an error", "timeout": "did not finish"}
    note = Note(f"✗ {name} {trouble.get(verdict.status, 'is not right yet')}", RED)
    if mistake := verdict.mistake:
        note.parts.append(
            f"Your results match a known mistake: **{mistake.name}**. {mistake.advice}"
        )
    rule, how = verdict.broken or (None, None)
    if verdict.message != how:
        note.parts.append(verdict.message)
    if verdict.inputs and not verdict.is_on_target:
        arguments = ", ".join(map(_abridged, verdict.inputs))
        note.parts.append(Row("Input", arguments.replace(str(PAD_ID), "PAD")))
    if outcome.kind != "returned":
        note.parts += _stop(verdict)
    elif not verdict.is_on_target:
        note.parts += _comparison(verdict)
    if outcome.printed.strip():
        note.parts.append(Row("You printed", outcome.printed.rstrip()))
    if rule:
        note.parts.append(Row("Rule", f"{rule.claim} {how}", is_prose=True))
    if look := verdict.look:
        row = Row("Look at", look.line, f"line {look.number} of {look.function}")
        # If the chain of calls has shown the line already, its row there takes the label.
        chain = [part for part in note.parts if isinstance(part, Row) and part.label in CHAIN]
        if alike := [called for called in chain if called.content == look.line]:
            alike[-1].label, alike[-1].place = row.label, row.place
        else:
            note.parts.append(row)
        note.parts.append(look.question)
    return note


def not_run(exercise: Exercise) -> Note:
    """For an answer whose name the kernel does not know. Even a blank function would be known."""
    if exercise.is_value:
        state = "has no value yet"
        advice = "Write your answer in place of the blank. If you have, its cell has not been run."
    else:
        state = "its cell has not been run"
        advice = (
            f"Nothing has defined `{exercise.name}` since the kernel started: what is saved in a "
            "notebook has to be run again each time. Its cell may also have ended in an error."
        )
    way_back = "Click on this cell and choose **Run > Run All Above Selected Cell**, then check."
    return Note(f"○ `{exercise.name}`: {state}", GREY, [advice, way_back])


def on_written(question: Written, answer: Any) -> Note:
    """The rubric is for a student who has written something, and for whom it earns nothing."""
    if not isinstance(answer, str) or not answer.strip():
        return _not_attempted(
            question, "Write between the triple quotes, run that cell, then check."
        )
    if not question.is_practice:
        return Note(f"✎ `{question.name}`: your instructor marks this, for {question.worth}", BLUE)
    headline = f"✎ `{question.name}`: no program can mark this. Does your answer say these things?"
    return Note(headline, BLUE, [f"{n}. {point}" for n, point in enumerate(question.rubric, 1)])


def hints(exercise: Exercise | Written, shown: int) -> Note:
    """The first `shown` hints."""
    given = [f"{number}. {hint}" for number, hint in enumerate(exercise.hints[:shown], 1)]
    more = "Run this again for the next hint." if shown < len(exercise.hints) else ""
    headline = f"Hint {len(given)} of {len(exercise.hints)} for `{exercise.name}`"
    return Note(headline, BLUE, [*given, more])


def _not_attempted(task: Exercise | Written, advice: str) -> Note:
    if task.is_practice:
        advice += " It is practice, so you may leave it."
    return Note(f"○ `{task.name}`: not attempted yet", GREY, [advice])


def _what_is_blank(verdict: Verdict) -> str:
    blank = verdict.outcome.name
    if blank and blank != verdict.exercise.name:
        return f"It calls `{blank}`, which is still blank. Finish that first."
    if verdict.exercise.broken:
        return "Find the function's fault and fix it, run that cell, then check."
    if verdict.exercise.is_value:
        return "Write your answer in place of the blank, run that cell, then check."
    return (
        "Write your answer in place of `raise NotImplementedError`, run that cell, then check. "
        "If you have written it already, its cell has not been run since."
    )


def _comparison(verdict: Verdict) -> list[str | Row]:
    exercise, actual = verdict.exercise, verdict.outcome.value
    if exercise.is_value:  # showing the reference would give the answer away
        return [_result("Yours", verdict.outcome.spelled, actual)]
    output = builtin(reference_output(exercise, verdict.inputs))
    right = plain(output)
    if verdict.message and min(len(repr(output)), len(verdict.outcome.spelled)) > MOST_CHARACTERS:
        return []  # both would be cut short, and the message has said where they differ
    if actual is None and not (verdict.mistake or verdict.look or verdict.broken):
        remark = "Yours is `None`, which is what a function gives if it reaches no `return`."
    elif exercise.judge and form(right) == form(actual):
        remark = ""  # Others are right too, and the judge has said what is not.
    else:
        remark = difference(right, actual, exercise.parts)
    label, start = "One right result" if exercise.judge else "Expected", _alike_for(right, actual)
    ours = _result(label, repr(output), right, start)
    yours = _result("Yours", verdict.outcome.spelled, actual, start)
    if _item_types(right) != _item_types(actual):  # As tokens, 1 and "1" are drawn alike.
        ours.tokens = yours.tokens = ()
    return [ours, yours, remark]


def _result(label: str, spelled: str, value: Any, start: int = 0) -> Row:
    """A flat list is drawn as tokens, and anything else as Python would print it."""
    place = ""
    if start:
        place = f"from index {start:,}, of {counted(len(value), 'item')}"
        spelled, value = repr(list(value[start:])), value[start:]
    row = Row(label, shortened(spelled.replace(str(PAD_ID), "PAD"), MOST_CHARACTERS), place)
    if _item_types(value) in ({str}, {bytes}, {int}):
        row.tokens = tuple("PAD" if token == int(PAD_ID) else token for token in value)
    return row


def _alike_for(right: Any, actual: Any) -> int:
    """How many items to leave off two long results, for their difference to be in sight."""
    if not (isinstance(right, tuple) and isinstance(actual, tuple)) or same(right, actual):
        return 0
    at = first_difference(right, actual)
    is_hidden = at + LEAD > MOST_TOKENS or len(repr(right[: at + LEAD])) > MOST_CHARACTERS
    return max(0, at - LEAD) if is_hidden else 0


def _item_types(value: Any) -> set[type]:
    return {type(item) for item in value} if isinstance(value, tuple) else set()


def _stop(verdict: Verdict) -> list[str | Row]:
    """The student's chain of calls, then the error in its place."""
    stop, look = verdict.outcome.stop, verdict.look
    if verdict.status == "timeout":
        if look:
            return [verdict.outcome.message]
        if stop.calls:
            return [verdict.outcome.message, _placed(YOUR_LINE, stop.calls[-1]), MOVES_ON]
        return [verdict.outcome.message, MOVES_ON]
    parts = []
    own = own_call(verdict)
    for call in stop.calls:
        is_last = call is stop.calls[-1]
        parts.append(_placed(YOUR_LINE if is_last else CALLED_FROM, call))
        if call.values and (call is own or not own and is_last):
            parts.append(Row("Values", call.values))
    return [*parts, Row("Error", stop.error), explanation(verdict)] if stop.error else []


def _placed(label: str, call: Call) -> Row:
    return Row(label, call.line, f"in {call.function.rpartition('.')[2]}")


def _abridged(argument: Any) -> str:
    """
    >>> _abridged([7] * 1100)
    '[7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7, …] (1,100 items)'
    """
    start = shortened(repr(argument), MOST_CHARACTERS)
    if len(repr(argument)) <= MOST_CHARACTERS or not isinstance(argument, Sized):
        return start
    size = counted(len(argument), "character" if isinstance(argument, str) else "item")
    return f"{shown(argument) if is_long((argument,)) else start} ({size})"


def _prose(text: str) -> str:
    """Escape `text`, keeping `code` and **bold**."""
    pieces = escaped(text).split("`")
    pieces[0::2] = [re.sub(r"\*\*(.+?)\*\*", r"<b>\1</b>", piece) for piece in pieces[0::2]]
    pieces[1::2] = [f'<code style="white-space:pre-wrap">{code}</code>' for code in pieces[1::2]]
    return "".join(pieces)
