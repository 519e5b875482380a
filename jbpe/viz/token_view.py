"""`TokenView`: one text, cut by one tokenizer or several."""

from collections.abc import Iterator, Sequence
from html import escape
from itertools import accumulate
from typing import Any

import regex

from jbpe._support.wording import counted
from jbpe.viz.chips import GREY, TINTS, chip, row, tint_of
from jbpe.viz.direction import flow
from jbpe.viz.student import Failure
from jbpe.viz.token_sources import Piece, Source, merge_tree, source_of
from jbpe.viz.widget import MOST_CHARACTERS, Scene, Text, Widget, aside, heading, limit
from jbpe.words import END

WINDOW = 600
"""How many tokens are drawn for each tokenizer."""

_DEFAULTS = {"characters": list, "words": str.split, "bytes": str.encode}


class TokenView(Widget, web="token_view"):
    """Type a text, and see how each tokenizer cuts it. Click a token for its merge tree.

    A tokenizer is a `BPETokenizer`, a `TrieTokenizer`, a tiktoken `Encoding`, or a function from
    text to a list of str or bytes. With none given, they are characters, words and bytes.

    >>> TokenView("né 🦉", list, str.split, names=["characters", "words"])
    TokenView: 4 characters, 8 bytes
    characters: 4 tokens
    words: 2 tokens
    """

    text = Text().tag(sync=True)

    def __init__(self, text: str, *tokenizers: Any, names: Sequence[str] | None = None) -> None:
        if not tokenizers:
            tokenizers, names = tuple(_DEFAULTS.values()), names or list(_DEFAULTS)
        self._sources = [source_of(tokenizer) for tokenizer in tokenizers]
        names = [names] if isinstance(names, str) else names
        self._names = [source.name for source in self._sources] if names is None else list(names)
        if len(self._names) != len(tokenizers):
            given = (
                f"{counted(len(tokenizers), 'tokenizer')} but {counted(len(self._names), 'name')}"
            )
            raise ValueError(f"names must name each tokenizer, and there is {given}")
        super().__init__(text=text)

    def _build(self) -> Scene:
        text = self.text[:MOST_CHARACTERS]
        panels = [
            {"name": str(name), **_panel(source, text)}
            for name, source in zip(self._names, self._sources, strict=True)
        ]
        sizes = f"{counted(len(text), 'character')}, {counted(len(text.encode()), 'byte')}"
        return {
            "text": text,
            "characters": len(text),
            "sizes": sizes,
            "panels": panels,
            "limit": limit(MOST_CHARACTERS, self.text),
        }

    def _summary(self) -> str:
        lines = [f"{panel['name']}: {_status(panel)}" for panel in self._scene["panels"]]
        return "\n".join([self._scene["sizes"], *lines])

    def _picture(self) -> str:
        parts = [aside(self._scene["sizes"])]
        for panel in self._scene["panels"]:
            starts = accumulate((len(group["tokens"]) for group in panel["groups"]), initial=0)
            groups = [g for g, start in zip(panel["groups"], starts, strict=False) if start < 48]
            more = " …" if sum(len(group["tokens"]) for group in groups) < panel["count"] else ""
            text = flow([(g["whole"] or g["tokens"][0]["label"], _still(g)) for g in groups])
            parts += [heading(panel["name"], _status(panel)), row([text, more])]
        return "".join(parts)


def _panel(source: Source, text: str) -> dict[str, Any]:
    try:
        pieces = source.cut(text)
    except Failure as failure:
        return {"count": 0, "groups": [], "trees": {}, "note": failure.note}
    groups: list[list[tuple[Piece, tuple[int, int]]]] = []
    first = pieces[: 2 * WINDOW]
    places = zip(first, _spans(first, text.encode()), _starts_character(first), strict=True)
    for index, (piece, span, starts) in enumerate(places):
        if starts and index >= WINDOW:
            break
        if starts:
            groups.append([])
        groups[-1].append((piece, span))
    drawn = {piece.id: piece.data for group in groups for piece, _ in group if piece.data}
    return {
        "count": len(pieces),
        "groups": [_group(source, group) for group in groups],
        "merges": source.rank is not None,
        "trees": {str(i): merge_tree(source, data, i) for i, data in drawn.items() if source.rank},
    }


def _group(source: Source, members: list[tuple[Piece, tuple[int, int]]]) -> dict[str, Any]:
    """Tokens that make whole characters only together, or one token that does so alone."""
    tokens = []
    for (data, token_id), span in members:
        text = str(token_id) if data is None else source.show(data)
        spelled = None if data is None else data.hex(" ").upper()
        tokens.append(
            {"label": text, "tint": tint_of(text), "id": token_id, "hex": spelled, "span": span}
        )
    joined = b"".join(piece.data or b"" for piece, _ in members)
    return {"tokens": tokens, "whole": source.show(joined) if len(members) > 1 else None}


def _starts_character(pieces: list[Piece]) -> list[bool]:
    r"""Whether each piece starts what a reader takes for a character, with its marks and joins.

    >>> _starts_character([Piece(data) for data in (b"e", b"\xcc", b"\x81", b"!")])
    [True, False, False, True]
    """
    text = b"".join(piece.data or b"" for piece in pieces).decode(errors="surrogateescape")
    sizes = (len(found.encode(errors="surrogateescape")) for found in regex.findall(r"\X", text))
    starts = set(accumulate(sizes, initial=0))
    offsets = accumulate((len(piece.data or b"") for piece in pieces), initial=0)
    return [offset in starts for offset in offsets][:-1]


def _spans(pieces: list[Piece], data: bytes) -> Iterator[tuple[int, int]]:
    """The bytes of the text that each piece stands for. Empty if it is not there, like `<unk>`.

    >>> list(_spans([Piece(b"to</w>"), Piece(b"<unk>"), Piece(b"or")], b"to be, or"))
    [(0, 2), (2, 2), (7, 9)]
    """
    cursor, lost = 0, False
    for piece in pieces:
        sought = piece.data or b""
        if not data.startswith(sought, cursor):
            sought = sought.removesuffix(END.encode()).strip()
        start = data.find(sought, cursor, cursor + len(sought) + 80)
        passes_a_word = any(map(str.isalnum, data[cursor : max(start, 0)].decode(errors="ignore")))
        if start < 0 or (passes_a_word and not lost):
            lost = True
            yield cursor, cursor
        else:
            cursor, lost = start + len(sought), lost and not sought
            yield start, cursor


def _status(panel: dict[str, Any]) -> str:
    return panel["note"]["text"] if "note" in panel else counted(panel["count"], "token")


def _still(group: dict[str, Any]) -> str:
    chips = "".join(chip(token["label"], TINTS[token["tint"]]) for token in group["tokens"])
    if group["whole"] is None:
        return chips
    return (
        f'<span style="display:inline-block;border:1px solid rgba({GREY},0.6);border-radius:6px;'
        f'padding:0 3px;margin:1px"><bdi>{escape(group["whole"])}</bdi> {chips}</span>'
    )
