"""What the widgets share. Python works out a scene, and the browser only draws it.

A scene holds every step, so that scrubbing never waits for the kernel.
"""

import json
from importlib.resources import files
from typing import Any

import anywidget
import traitlets
from IPython.display import DisplayHandle, display

from jbpe._support.text import to_bytes
from jbpe.viz import direction
from jbpe.viz.chips import GREY, TINTS
from jbpe.viz.direction import escaped

Scene = dict[str, Any]

MOST_CHARACTERS = 100_000
"""A widget works on this much of a longer text, and says so."""

_PATTERNS = {key: vars(direction)[key] for key in ("LEFTWARD", "MARK", "GAP", "PHRASE", "AGAINST")}
_CONSTANTS = f"const TINTS = {json.dumps(TINTS)}, DIRECTION = {json.dumps(_PATTERNS)};"


class Text(traitlets.Unicode):
    """A string that can be sent to a browser, which a lone surrogate cannot."""

    def validate(self, obj: Any, value: Any) -> str:
        return to_bytes(value).decode()


class Widget(anywidget.AnyWidget):
    """A widget that draws itself anew when one of its `inputs` changes, here or in the browser."""

    _scene = traitlets.Dict().tag(sync=True)
    _asked = traitlets.Int().tag(sync=True)
    _answered = traitlets.Int().tag(sync=True)
    """The browser counts its edits in `_asked`. The scene is that of edit `_answered`."""

    def __init_subclass__(cls, web: str = "") -> None:
        """`web` names the widget's own JavaScript and CSS, which follow the shared ones."""
        if web:
            parts = [_read(f"{part}.js") for part in ("shared", "chips", "kernel", web)]
            cls._esm = "\n".join([_CONSTANTS, *parts])
            cls._css = f"{_read('shared.css')}\n{_read(f'{web}.css')}"
        super().__init_subclass__()

    def __init__(self, **inputs: Any) -> None:
        self._spares: list[tuple[DisplayHandle, str]] = []
        super().__init__(**inputs)
        self._refresh()
        self.observe(self._refresh, list(inputs))
        self.on_msg(lambda _, message, buffers: self._hear(message, buffers))

    def set_state(self, sync_data: dict[str, Any]) -> None:
        """Take the browser's edits. If they raise, they stay unanswered."""
        super().set_state(sync_data)
        self._answered = self._asked

    def _hear(self, message: dict[str, Any], buffers: list[Any]) -> None:
        """Take a message from `tell` in kernel.js."""
        while message["kind"] == "drawn" and self._spares:
            output, still = self._spares.pop()
            output.update({"text/html": spare_of(still)}, raw=True)

    def _build(self) -> Scene:
        raise NotImplementedError

    def _summary(self) -> str:
        """What the scene shows, in a line or a few. The same in every run."""
        raise NotImplementedError

    def _picture(self) -> str:
        """The scene as HTML with inline styles, for a reader who has no kernel."""
        raise NotImplementedError

    def _remarks(self) -> list[str]:
        """What the scene says of the student's functions, and of a text that was too long."""
        notes = [note["text"] for note in self._scene.get("notes", ())]
        return [*notes, self._scene["limit"]] if self._scene.get("limit") else notes

    def _refresh(self, _change: object = None) -> None:
        self._scene = self._build()

    def __repr__(self) -> str:
        if not self._scene:
            return type(self).__name__
        return "\n".join([f"{type(self).__name__}: {self._summary()}", *self._remarks()])

    def _repr_mimebundle_(self, **kwargs: Any) -> tuple[dict, dict]:
        data, metadata = super()._repr_mimebundle_(**kwargs) or ({}, {})
        data["text/html"] = (
            f'<div class="mathjax_ignore" style="border:1px solid rgba({GREY},0.4);'
            'border-radius:10px;padding:12px 16px;max-width:760px;line-height:1.5">'
            f"{self._picture()}{''.join(map(aside, self._remarks()))}"
            f"{aside(f'A still picture of {type(self).__name__}. Run the cell to explore it.')}"
            "</div>"
        )
        return data, metadata

    def _ipython_display_(self) -> None:
        """Show the widget, and keep a place under it for a spare copy of its still picture.

        Where a saved widget has lost its kernel, JupyterLab shows an error and not the picture in
        the same output. The place stays empty until a browser has drawn the widget, so a notebook
        that nbval or a script runs holds the picture once.
        """
        data, metadata = self._repr_mimebundle_()
        display(data, metadata=metadata, raw=True)
        self._spares.append((display(display_id=True), data["text/html"]))


def spare_of(still: str) -> str:
    """A still picture that shows only in place of a widget that JupyterLab cannot find."""
    return _read("spare.html").replace("STILL", still)


def limit(most: int, *texts: str) -> str:
    """A scene's `limit`: what to say if any of the texts had to be cut short."""
    is_cut = any(len(text) > most for text in texts)
    return f"Only the first {most:,} characters are used." if is_cut else ""


def heading(text: str, detail: str = "") -> str:
    """A bold line of a static picture."""
    return (
        f'<div style="margin:6px 0 2px"><b>{escaped(text)}</b> '
        f'<span style="opacity:0.75">{escaped(detail)}</span></div>'
    )


def aside(text: str) -> str:
    """A quiet line of a static picture."""
    return f'<div style="opacity:0.7;font-size:12px;margin-top:6px">{escaped(text)}</div>'


def _read(name: str) -> str:
    return (files("jbpe.viz") / "web" / name).read_text(encoding="utf-8")
