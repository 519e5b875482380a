"""Running a student's function inside a widget, where nothing it does may stop the widget."""

import sys
from collections.abc import Callable
from contextlib import redirect_stdout
from io import StringIO
from traceback import walk_tb
from types import FrameType
from typing import Any, Literal, TypedDict

MOST_LINES = 20_000_000
"""A call that runs more lines of the student's own code is taken for an endless loop."""


class Note(TypedDict):
    """What a widget says about a student's function."""

    kind: Literal["right", "wrong", "blank"]
    text: str


class Failure(Exception):
    """The student's function gave no usable answer."""

    def __init__(self, text: str, kind: Literal["wrong", "blank"] = "wrong") -> None:
        super().__init__(text)
        self.note = Note(kind=kind, text=text)


class _Endless(BaseException):
    """Not an `Exception`, so that the student's own `except` does not catch it."""


def check_callable(**functions: object) -> None:
    """Refuse a function's result given in place of the function."""
    for name, function in functions.items():
        if function is not None and not callable(function):
            raise TypeError(
                f"{name} must be a function, not {type(function).__name__}: "
                "pass its name, without calling it"
            )


def call(name: str, function: Callable[..., Any], *arguments: Any) -> Any:
    """`function(*arguments)` with its prints dropped, or a `Failure` that says what went wrong.

    >>> call("half", lambda n: n / 0, 1)
    Traceback (most recent call last):
    jbpe.viz.student.Failure: Your half raised ZeroDivisionError on line 1: division by zero
    """
    home = getattr(function, "__globals__", None)
    lines = 0

    def count_line(frame: FrameType, event: str, argument: object) -> Any:
        nonlocal lines
        lines += 1
        if lines > MOST_LINES:
            raise _Endless
        return count_line

    tracer = sys.gettrace()
    sys.settrace(lambda frame, *_: count_line if frame.f_globals is home else None)
    try:
        with redirect_stdout(StringIO()):
            result = function(*arguments)
            if hasattr(result, "__next__"):
                result = list(result)
    except NotImplementedError:
        raise Failure(f"Your {name} is not written yet.", "blank") from None
    except _Endless:
        raise Failure(f"Your {name} did not finish. Does its loop always move on?") from None
    except (Exception, SystemExit) as error:
        own = [line for frame, line in walk_tb(error.__traceback__) if frame.f_globals is home]
        place = f" on line {own[-1]}" if own else ""
        reason = str(error).partition("\n")[0][:200].encode(errors="replace").decode()
        raise Failure(f"Your {name} raised {type(error).__name__}{place}: {reason}") from None
    finally:
        sys.settrace(tracer)
    if result is None:
        raise Failure(f"Your {name} returned None. Is a return missing?")
    return result
