"""How a lesson's prediction is declared, and which guesses count as the same."""

import math
from ast import literal_eval
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from jbpe._support.student.values import plain
from jbpe._support.wording import counted

ROUNDING = 0.05
"""The share by which a fraction may be off, as it is when rounded to two figures."""

NOUNS = {int: "number", float: "number", str: "string", bytes: "bytes object", tuple: "tuple"}
NOUNS |= {list: "list", set: "list", dict: "dict"}
AS_DRAWN = str.maketrans("␣↵", " \n")


@dataclass(frozen=True, kw_only=True, eq=False)
class Prediction:
    """A question with one answer, which the student guesses before a cell shows it."""

    name: str = ""
    """By default its variable's, in lower case. The student sees it, so it must give no hint."""
    answer: Any
    """A set may come in any order. A tuple fixes the length, unless `wrong` has another."""
    why: str
    wrong: Mapping[Any, str]
    """For each tempting guess, why it is wrong. Write a list as a tuple."""
    computed: str = ""
    """An expression that gives the answer, once the lesson's own cells for it have run."""
    choices: Sequence[str] = ()
    """These may be typed in either case. Any other string is text, in which capitals count."""
    within: float = 0
    """How far from a number an estimate may be."""
    form: str = ""
    """What to type, where the answer's type does not say enough: "a percentage"."""

    @property
    def has_fixed_length(self) -> bool:
        return isinstance(self.answer, tuple) and all(
            len(guess) == len(self.answer) for guess in self.wrong
        )

    @property
    def wanted(self) -> str:
        if self.form or self.choices:
            return self.form or " or ".join(f'"{choice}"' for choice in self.choices)
        noun = NOUNS[type(self.answer)]
        if not isinstance(self.answer, tuple | list | set):
            return f"a {noun}"
        kinds = {NOUNS[type(item)] for item in self.answer}
        kind = kinds.pop() if len(kinds) == 1 else "item"
        items = counted(len(self.answer), kind) if self.has_fixed_length else f"{kind}s"
        return f"a {noun} of {items}"

    def read(self, guess: Any) -> Any:
        """`guess` as a plain value, or None if it does not have the answer's form.

        >>> pair = Prediction(answer=("a", " "), why="", wrong={})
        >>> pair.read(["b", "␣"]), pair.read("('b', 'c')"), pair.read("bc"), pair.read([1, 2])
        (('b', ' '), ('b', 'c'), None, None)
        """
        if self.choices:
            if str(guess) in self.choices:
                return str(guess)
            said = {"True": "yes", "False": "no"}.get(str(guess), str(guess))
            spelled = {choice.casefold(): choice for choice in self.choices}
            return spelled.get(str(guess).casefold()) or spelled.get(said.strip().casefold())
        if isinstance(guess, str) and not isinstance(self.answer, str):
            with suppress(ValueError, SyntaxError, TypeError):
                guess = literal_eval(guess.strip().removesuffix("%"))
        value = _as_typed(plain(guess))
        if isinstance(self.answer, set) and isinstance(value, tuple | str | int):
            with suppress(TypeError):
                value = frozenset(value if isinstance(value, tuple) else [value])
        if not _has_form(value, plain(self.answer)):
            return None
        return None if self.has_fixed_length and len(value) != len(self.answer) else value

    def meant(self, value: Any) -> Any:
        """The answer or the tempting guess that `value`, from `read`, comes to. Or else None."""
        known = [(self.read(one), one) for one in (self.answer, *self.wrong)]
        exact = (one for read, one in known if read == value)
        near = (one for read, one in known if _is_near(value, read, self.within))
        return next(exact, next(near, None))

    def is_right(self, guess: Any) -> bool:
        return (value := self.read(guess)) is not None and self.meant(value) is self.answer


def _as_typed(value: Any) -> Any:
    """With a real space or newline for the sign that the lessons draw."""
    if isinstance(value, tuple | frozenset):
        return type(value)(map(_as_typed, value))
    return value.translate(AS_DRAWN) if isinstance(value, str) else value


def _has_form(value: Any, answer: Any) -> bool:
    if isinstance(answer, int | float):
        return isinstance(value, int | float)
    if type(value) is type(answer) and isinstance(answer, tuple | frozenset) and answer:
        return all(any(_has_form(item, one) for one in answer) for item in value)
    return type(value) is type(answer)


def _is_near(value: Any, known: Any, within: float) -> bool:
    match value, known:
        case (int() | float(), int() | float()) if abs(value) < 2**1000:
            share = ROUNDING if isinstance(known, float) and not within else 0
            return math.isclose(value, known, rel_tol=share, abs_tol=within)
        case (frozenset(), frozenset()):
            a, b = (tuple(sorted(items, key=repr)) for items in (value, known))
            return _is_near(a, b, within)
        case (tuple(), tuple()) if len(value) == len(known):
            return all(_is_near(a, b, within) for a, b in zip(value, known, strict=True))
    return value == known
