"""Find the line to look at in each wrong answer, once the notebook's grade is fixed.

No kernel takes part. The statements that an answer depends on are run again in a new process in
the sandbox, which is given neither the seed nor any input but the one that the answer failed on.
All that comes back from it is a line and a question. A private exercise has no search, since that
process needs the reference.
"""

import ast
import threading
from collections.abc import Collection, Sequence
from functools import partial

from jbpe.course.locate.process import Job, Seconds, searching
from jbpe.course.program import Function, Look, Program, sorted_out
from jbpe_classroom.grading.kernel.sandbox import Sandbox
from jbpe_classroom.grading.notebook.code import Code
from jbpe_classroom.grading.notebook.reaching import depended_on
from jbpe_classroom.grading.notebook.statements import Statement

SECONDS = Seconds(plain=1.2, with_jax=5)
"""For each wrong answer."""


def program_in(name: str, code: Code, ran: Sequence[Statement], passed: Collection[str]) -> Program:
    """The answer called `name`, once `ran` have run. `passed` is the source of right functions."""
    setup = list(code.setup.values())
    needs = depended_on(name, [*setup, *(s for s in ran if s.shape not in code.setup)], ran)
    found = {}
    for statement in needs:
        match statement.node:
            case (
                ast.FunctionDef(name=bound)
                | ast.Assign(targets=[ast.Name(id=bound)], value=ast.Lambda())
            ):
                found[bound] = Function(bound, statement.source)
    is_right = {*passed, *(statement.source for statement in setup)}
    return sorted_out(name, found, is_right, statements=tuple(s.source for s in needs))


def search(jobs: list[Job], sandbox: Sandbox, cancel: threading.Event) -> dict[str, Look]:
    """By exercise, the line on which an edit made the answer right."""
    with searching(jobs, partial(sandbox.started, files={}), cancel) as wait:
        found = wait(SECONDS.with_jax * (len(jobs) + 1))
    return {name: one["look"] for name, one in found.items() if "look" in one}
