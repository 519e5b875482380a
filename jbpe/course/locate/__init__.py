"""Find the line of a wrong answer that its student should look at.

    process   starts `jbpe_classroom.locate`, which tries small edits until one repairs the answer
    lints     slips that show in the source alone
    errors    Python's and JAX's commonest errors, in plain words

A line is named only on the evidence of one of these, and with a question, never with the repair.
"""

from collections.abc import Iterator

from jbpe.course.locate.errors import look_at_error
from jbpe.course.locate.lints import lints
from jbpe.course.program import Look
from jbpe.course.verdict import Verdict


def look_at(verdict: Verdict, repaired: Look | None = None) -> Look | None:
    """The best of the evidence. `repaired` is a line on which an edit mended the answer."""
    if not verdict.is_wrong or not verdict.program.functions:
        return None
    sure, likely = lints(verdict)
    stopped = look_at_error(verdict)
    others = [*sure, *filter(None, [stopped]), *likely]
    if not repaired or repaired.is_tentative and (verdict.mistake or sure):
        error = verdict.outcome.stop.error
        if stopped and verdict.status != "timeout" and "None" not in error:  # No lint's doing.
            return next(_on_line(stopped, sure), stopped)
        return others[0] if others else None
    # Where they agree on the line, a lint or an error knows more of what to ask.
    return next(_on_line(repaired, others), repaired)


def _on_line(look: Look | None, others: list[Look]) -> Iterator[Look]:
    return (o for o in others if look and (o.function, o.number) == (look.function, look.number))
