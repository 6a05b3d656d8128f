"""Tchoukaillon solitaire. Every answer here is proved.

A bin i that holds exactly i stones may be emptied: one stone goes into each lower bin and one into the
store. For each number of stones exactly one board can be cleared. Boards are lists, with bin 1 first.
"""

from __future__ import annotations

import operator
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, SupportsIndex

from . import _plot
from ._plot import Plot, Style
from ._wire import Limits, Number, ask, number, sums, text

if TYPE_CHECKING:
    from typing_extensions import Unpack

__all__ = ["board", "fewest", "is_clearable", "length", "next_move", "order", "plot", "sow"]


def board(stones: Number, /, **limits: Unpack[Limits]) -> list[int]:
    """The board of so many stones that can be cleared."""
    return list(_ask("board", text(stones, "stones"), "bins", limits))


def length(stones: Number, /, **limits: Unpack[Limits]) -> int:
    """The number of bins of that board."""
    return int(_ask("length", text(stones, "stones"), "length", limits))


def order(stones: Number, /, **limits: Unpack[Limits]) -> list[int]:
    """The bins to empty, in order."""
    return list(_ask("order", text(stones, "stones"), "order", limits))


def fewest(bin: Number, /, **limits: Unpack[Limits]) -> int:
    """The fewest stones whose board uses this bin."""
    return int(_ask("fewest", text(bin, "bin"), "stones", limits))


def is_clearable(bins: Iterable[SupportsIndex], /, **limits: Unpack[Limits]) -> bool:
    """Whether this board can be cleared."""
    return bool(_ask("check", sums([list(bins)]), "clearable", limits))


def next_move(bins: Iterable[SupportsIndex], /, **limits: Unpack[Limits]) -> int | None:
    """The bin to empty next. None if the board is empty, or cannot be cleared."""
    bin: int | None = _ask("check", sums([list(bins)]), "next_move", limits)
    return bin


def sow(stones: Number, bins: Iterable[SupportsIndex], /, **limits: Unpack[Limits]) -> list[int]:
    """The first 1,000 bins of the board of so many stones, once these bins have been emptied in turn."""
    moves = {"stones": text(stones, "stones"), "sown": [operator.index(bin) for bin in bins]}
    return list(_ask("sow", moves, "bins", limits))


def plot(stones: Number | None = None, /, *, to: Number | None = None, **style: Unpack[Style]) -> Plot:
    """A picture of the board of so many stones, or else of all boards up `to` so many."""
    request = {"game": {"game": text("mancala")}, "stones": text(stones, "stones"), "to": text(to, "to")}
    return _plot.plot(request, style)


def _ask(question: str, subject: object, key: str, limits: Limits) -> Any:
    return number(ask("mancala", {question: subject}, limits, None)[key])
