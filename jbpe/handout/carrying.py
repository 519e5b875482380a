"""Carry a student's work into a newer version of a notebook.

The student's cells keep their order, on which what they compute may depend. Only a cell that is
known to be ours, and untouched, is ever dropped. New cells go in beside their neighbours, and
none undoes the student's: a new version stands above the one that they edited.
"""

import re
from collections.abc import Callable, Collection
from dataclasses import dataclass
from difflib import SequenceMatcher
from symtable import symtable
from textwrap import indent

from jbpe.course.notebooks import CHECK, SETUP, Cell, Notebook, digest, is_code, markdown, tags

DEFINITION = re.compile(r"^(?:def +|class +)(\w+)|^(\w+) *[=:]", re.M)
GUESS = re.compile(r'guess\("(\w+)".*')
MAGIC = re.compile(r"^[%!].*", re.M)
ALIKE = 0.5
"""The share of two cells' words that makes one a version of the other."""

BETWEEN = (
    "> ↑ **Above is the course's new version** of a cell that you edited. ↓ **Below is yours.**"
)
BETWEEN_TEXTS = f"{BETWEEN} Where they differ, go by the new one."
BETWEEN_CODE = f"{BETWEEN} Yours runs last, so it is the one that counts until you delete it."
SET_ASIDE = "# You already define this above, so the course's blank is only a comment.\n"


@dataclass(frozen=True)
class Carried:
    notebook: Notebook
    theirs: int
    """How many cells the student wrote or edited."""
    lacked: int
    """How many of the new cells were not there, which a student's deleting also brings about."""
    is_older: bool
    """Whether it showed itself to be of another version, by an old cell or a missing exercise."""


@dataclass(eq=False)
class _Entry:
    cell: Cell | None
    """None where a cell of an older version stood."""
    slot: int | None = None
    """The index of the new cell whose part it plays."""


def carried(copy: Notebook, new: Notebook, handed_out: Collection[str] = ()) -> Carried:
    """`handed_out` has the `digest` of each cell that `copy` began with, if that is known."""
    fresh: list[Cell] = new["cells"]
    answers = _answers(fresh)
    roles = [_roles(cell, answers) for cell in fresh]
    sources = {cell["source"] for cell in fresh}
    own = [_with_an_id(cell) for cell in copy["cells"] if cell["source"].strip()]
    slots = _matched(own, fresh, answers)
    untouched = {index for index, cell in enumerate(own) if _is_untouched(cell, handed_out)}
    stale = {index for index in untouched if own[index]["source"] not in sources}
    if stale:  # The course may have moved cells too. In today's version, only the student has.
        moved = _out_of_order(slots) & untouched
        moved = {index for index in moved if not _bears_on_an_answer(own[index], answers)}
        slots = {index: slot for index, slot in slots.items() if index not in moved}
        stale |= moved

    entries, theirs, is_older = [], 0, False
    for index, cell in enumerate(own):
        slot = slots.get(index)
        if slot is not None and (index in untouched or fresh[slot]["source"] == cell["source"]):
            entries.append(_Entry(fresh[slot], slot))
            is_older |= fresh[slot]["source"] != cell["source"]
        elif index in stale:
            entries.append(_Entry(None))
            is_older = True
        elif slot is not None:
            entries.append(_Entry(cell | {"id": fresh[slot]["id"]}, slot))
            theirs += 1
        else:
            entries.append(_Entry(cell))
            if not _is_label(cell):
                theirs += 1

    # One cell may hold several answers, and a new blank must not take the place of any.
    answered = answers.intersection(role for cell in own for role in _roles(cell, answers))
    lacked = [at for at, role in enumerate(roles) if not (at in slots.values() or role & answered)]
    unplaced = {at: fresh[at] for at in lacked}
    for entry in list(entries):
        _put_new_version_above(entry, entries, unplaced, handed_out)
    for at, cell in unplaced.items():
        place = _place(entries, at)
        above = (e.cell for e in entries[:place] if e.cell and e.cell not in fresh)
        if any(_bound(one) & roles[at] for one in above):
            cell = cell | {"source": SET_ASIDE + indent(cell["source"], "# ")}
        entries.insert(place, _Entry(cell, at))
    is_older |= any(roles[at] & answers for at in lacked)
    cells = [entry.cell for entry in entries if entry.cell]
    return Carried(new | {"cells": cells}, theirs, len(lacked), is_older)


def _is_untouched(cell: Cell, handed_out: Collection[str]) -> bool:
    """Whether it is known to be ours, as we wrote it."""
    mark = digest(cell["source"])
    return not _is_label(cell) and (mark in handed_out or cell["id"].rstrip("-") == mark)


def _out_of_order(slots: dict[int, int]) -> set[int]:
    """The fewest cells, roughly, without which the others are in the new version's order."""
    indices = sorted(slots)
    order = [slots[index] for index in indices]
    blocks = SequenceMatcher(None, order, sorted(order), autojunk=False).get_matching_blocks()
    in_order = {index for start, _, size in blocks for index in indices[start : start + size]}
    return set(indices) - in_order


def _bears_on_an_answer(cell: Cell, answers: set[str]) -> bool:
    """Where these stand among the student's own cells decides what a check sees."""
    is_check = CHECK.fullmatch(cell["source"])
    return bool(is_check or SETUP in tags(cell) or _roles(cell, answers) & answers)


def _put_new_version_above(
    entry: _Entry, entries: list[_Entry], unplaced: dict[int, Cell], handed_out: Collection[str]
) -> None:
    """If `entry` is the student's edit of a cell that has changed since, with a label between."""
    cell, at = entry.cell, entries.index(entry)
    if cell is None or entry.slot is not None or _is_label(cell):
        return
    if at > 1 and _is_label(entries[at - 1].cell) and entries[at - 2].slot is not None:
        return  # An earlier update put it there.
    low = max((e.slot for e in entries[:at] if e.slot is not None), default=-1)
    high = min((e.slot for e in entries[at:] if e.slot is not None), default=None)
    is_labelled = at > 0 and _is_label(entries[at - 1].cell)  # By an earlier update.
    was_ours = is_labelled or cell["id"].rstrip("-") in handed_out
    likeness = {}
    for slot, new in unplaced.items():
        if is_code(new) == is_code(cell) and not CHECK.fullmatch(new["source"]):
            share = SequenceMatcher(None, cell["source"].split(), new["source"].split()).ratio()
            is_in_its_place = low < slot and (high is None or slot < high)
            if SETUP in tags(cell) and SETUP in tags(new):
                likeness[slot] = 1 + share
            elif is_in_its_place and (was_ours or share >= ALIKE):
                likeness[slot] = share
    if not likeness:
        return
    slot = max(likeness, key=likeness.__getitem__)
    if is_labelled:
        at -= 1
    else:
        entries.insert(at, _Entry(markdown(BETWEEN_CODE if is_code(cell) else BETWEEN_TEXTS)))
    entries.insert(at, _Entry(unplaced.pop(slot), slot))


def _is_label(cell: Cell | None) -> bool:
    return cell is not None and cell["source"] in (BETWEEN_CODE, BETWEEN_TEXTS)


def _bound(cell: Cell) -> set[str]:
    """Every name that running the cell may bind, in whatever way."""
    source = cell["source"] if is_code(cell) else ""
    try:
        symbols = symtable(MAGIC.sub("", source), "<cell>", "exec").get_symbols()
    except (SyntaxError, ValueError):
        return set(re.findall(r"\w+", source))
    return {s.get_name() for s in symbols if s.is_local() or s.is_declared_global()}


def _with_an_id(cell: Cell) -> Cell:
    """Colab keeps ids in the metadata. A cell with none must not get one that looks like ours."""
    known = cell.get("id") or cell["metadata"].get("id")
    return cell | {"id": str(known or f"own-{digest(cell['source'])}")}


def _matched(own: list[Cell], fresh: list[Cell], answers: set[str]) -> dict[int, int]:
    """For the student's cells, the new cell that each stands for, by the best evidence first."""
    slots: dict[int, int] = {}
    kinds: list[Callable[[Cell], Collection[str]]] = [
        lambda cell: [cell["id"]],
        lambda cell: [cell["source"]],
        lambda cell: _roles(cell, answers),
    ]
    for signs in kinds:
        free = {at: set(signs(cell)) for at, cell in enumerate(fresh) if at not in slots.values()}
        for index, shown in enumerate(map(signs, own)):
            slot = next((at for at in free if not free[at].isdisjoint(shown)), None)
            if index not in slots and slot is not None:
                slots[index] = slot
                del free[slot]
    return slots


def _answers(cells: list[Cell]) -> set[str]:
    """The names that a notebook asks for."""
    checked = {found[1] for cell in cells if (found := CHECK.fullmatch(cell["source"]))}
    return checked | {
        c["id"].removeprefix("answer-") for c in cells if c["id"].startswith("answer-")
    }


def _roles(cell: Cell, answers: set[str]) -> set[str]:
    """The answers that a cell defines, and the prediction that it guesses at."""
    source = cell["source"] if is_code(cell) and not cell["source"].startswith("# Try it") else ""
    defined = {function or value for function, value in DEFINITION.findall(source)}
    return defined & answers | {f"guess {name}" for name in GUESS.findall(source)}


def _place(entries: list[_Entry], slot: int) -> int:
    """Where an old cell stood behind the new one's forerunner, or else behind the student's own."""
    slots = {entry.slot: at for at, entry in enumerate(entries) if entry.slot is not None}
    earlier = [other for other in slots if other < slot]
    start = slots[max(earlier)] + 1 if earlier else 0
    ours = (at for at in range(start, len(entries)) if at in slots.values() or not entries[at].cell)
    return next(ours, len(entries))
