"""What an answer returned, reduced to plain values so that only its content counts.

Lists, tuples and arrays become tuples; a `Counter` becomes a dict; booleans and NumPy or JAX
numbers become Python numbers. No method of the answer's own objects, such as `__eq__`, survives.
"""

import json
import math
from collections.abc import Iterable, Mapping, Set
from dataclasses import dataclass
from functools import partial
from typing import Any


@dataclass(frozen=True, repr=False)
class Opaque:
    """Stands for an object that is not data, and so is never right."""

    kind: str

    def __repr__(self) -> str:
        return f"<a {self.kind} object>"


def plain(value: Any) -> Any:
    """
    >>> plain([{("a", "b"): True}, range(2), b"x"])
    ({('a', 'b'): 1}, (0, 1), b'x')
    """
    return from_data(json.loads(json.dumps(to_data(value))))


def builtin(value: Any) -> Any:
    """`value` for a person to read: in Python's own types, but with its brackets and its order.

    >>> from collections import Counter
    >>> builtin((Counter("ba"), range(2)))
    ({'b': 1, 'a': 1}, [0, 1])
    """
    if type(value) in (str, int):  # The commonest case first, for speed.
        return value
    if hasattr(value, "tolist"):
        value = value.tolist()
    if value is None or isinstance(value, str | int | float | bytes | bytearray | Opaque):
        return value
    if isinstance(value, Mapping):
        return {builtin(key): builtin(item) for key, item in value.items()}
    if isinstance(value, Iterable):
        kind = next((k for k in (tuple, set, frozenset) if isinstance(value, k)), list)
        return kind(map(builtin, value))
    return Opaque(type(value).__name__)


def to_data(value: Any) -> Any:
    """`value` in a form that JSON can hold, the same for all values of equal content."""
    if type(value) in (str, int):
        return value
    if hasattr(value, "tolist"):
        value = value.tolist()
    if value is None or isinstance(value, str):
        return value
    if isinstance(value, int | float):
        return int(value) if isinstance(value, int) or value.is_integer() else float(value)
    if isinstance(value, bytes | bytearray):
        return {"bytes": value.hex()}
    if isinstance(value, Mapping):
        return {"dict": sorted(map(to_data, value.items()), key=_key_order)}
    if isinstance(value, Set):
        return {"set": sorted(map(to_data, value), key=json.dumps)}
    if isinstance(value, Iterable):
        return [to_data(item) for item in value]
    return {"object": value.kind if isinstance(value, Opaque) else type(value).__name__}


def from_data(data: Any) -> Any:
    """The plain value that `to_data` wrote."""
    match data:
        case list():
            return tuple(map(from_data, data))
        case {"bytes": digits}:
            return bytes.fromhex(digits)
        case {"dict": items}:
            return dict(from_data(items))
        case {"set": items}:
            return frozenset(from_data(items))
        case {"object": kind}:
            return Opaque(str(kind))
    return data


def same(a: Any, b: Any, *, rel_tol: float = 1e-6, abs_tol: float = 1e-9) -> bool:
    """Whether two plain values are equal, allowing for rounding in fractions.

    >>> same((0.1 + 0.2,), (0.3,)), same(10**9, 10**9 + 1)
    (True, False)
    """
    if a == b:
        return True
    alike = partial(same, rel_tol=rel_tol, abs_tol=abs_tol)
    if isinstance(a, tuple) and isinstance(b, tuple):
        return len(a) == len(b) and all(map(alike, a, b))
    if isinstance(a, dict) and isinstance(b, dict):
        return a.keys() == b.keys() and all(alike(a[key], b[key]) for key in a)
    if {type(a), type(b)} in ({float}, {float, int}) and max(abs(a), abs(b)) < 2**53:
        return math.isclose(a, b, rel_tol=rel_tol, abs_tol=abs_tol)
    return False


def first_difference(a: Any, b: Any) -> Any:
    """The first key at which two dicts are not the `same`, or the first index for two tuples.

    >>> first_difference({"x": 1}, {"x": 1, "y": 0}), first_difference((5, 6), (5,))
    ('y', 1)
    """
    if isinstance(a, dict):
        return next(key for key in [*a, *b] if not same(a.get(key, ...), b.get(key, ...)))
    return [*map(same, a, b), False].index(False)


def _key_order(item: list[Any]) -> tuple[float, str]:
    """Numbers by size, and other keys by their spelling."""
    key = item[0]
    return (key if isinstance(key, int) else math.inf, json.dumps(key))
