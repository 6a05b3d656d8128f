"""Pictures."""

from __future__ import annotations

import json
import os
from base64 import b64encode
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Literal

from . import _native
from ._errors import InputError, warn_if_conjectured
from ._results import Evidence, Result
from ._wire import Json, Limits, Number, budget, text, with_strictness

DEFAULT_TIME = 60.0
AXES = {"x": [True, False], "y": [False, True], "xy": [True, True], "none": [False, False], None: None}


class Style(Limits, total=False):
    """The keywords that every plot takes, besides those of `Limits`."""

    losing: bool
    """Show only which positions are lost."""
    fold: Number | bool | None
    """Draw the table in rows of this length, or with True of the game's own period."""
    log: Literal["x", "y", "xy", "none"] | None
    """Which axes are logarithmic. The default is wherever it helps."""
    title: str | None
    size: tuple[int, int] | None
    """The width and the height, in pixels."""


@dataclass(frozen=True, repr=False)
class Plot(Result):
    """A picture, which a notebook shows by itself."""

    png: bytes = field(repr=False)
    evidence: Evidence
    reason: str
    _draw: Callable[[str], tuple[bytes, Evidence, str]] = field(repr=False, compare=False)

    def svg(self) -> str:
        """The picture, drawn again as SVG."""
        return self._draw("svg")[0].decode()

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes a file, whose name ends in ``.png`` or ``.svg``."""
        ending = Path(path).suffix.lower()
        if ending not in (".png", ".svg"):
            raise InputError(f"cannot tell the format of {os.fspath(path)}: end its name in .png or .svg")
        _native.write(path, self.png if ending == ".png" else self.svg().encode())

    def _repr_mimebundle_(self, **_: object) -> tuple[Json, Json]:
        # It is drawn for a dense screen. A PNG has its width at byte 16.
        width = int.from_bytes(self.png[16:20], "big") // 2
        return {"image/png": b64encode(self.png).decode(), "text/plain": repr(self)}, {"image/png": {"width": width}}


def limits_of(style: Style) -> Limits:
    others = Style.__annotations__.keys() - Limits.__annotations__.keys()
    return {name: value for name, value in style.items() if name not in others}  # type: ignore[return-value]


def plot(request: Json, style: Style, values: list[int] | None = None) -> Plot:
    """A plot of the request's game, or else of these values."""
    fold, log, limits = style.get("fold"), style.get("log"), limits_of(style)
    if log not in AXES:
        raise InputError(f"`log` cannot be {log!r}: give 'x', 'y', 'xy' or 'none'")
    request = with_strictness(request, limits) | {
        "losing": bool(style.get("losing")),
        "fold": text("auto" if fold is True else None if fold is False else fold, "fold"),
        "log": AXES[log],
        "title": style.get("title"),
        "size": style.get("size"),
    }
    draw = partial(_draw, request, values, limits)
    return Plot(*draw("png"), draw)


def _draw(request: Json, values: list[int] | None, limits: Limits, format: str) -> tuple[bytes, Evidence, str]:
    picture, evidence, reason = _native.plot(
        json.dumps(request | {"format": format}), values, budget(limits, DEFAULT_TIME)
    )
    warn_if_conjectured(evidence, reason)
    return picture, evidence, reason
