"""Games whose moves are a Python function."""

from __future__ import annotations

import json
import operator
from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, Generic, SupportsIndex, TypeVar

from . import _law, _native
from ._errors import ConjectureError, InputError, NoAnswerError, warn_if_conjectured
from ._plot import Plot, Style, limits_of, plot
from ._results import Move, Solution
from ._wire import Limits, budget, text

if TYPE_CHECKING:
    from numpy.typing import NDArray
    from typing_extensions import Unpack

H = TypeVar("H", bound=Hashable)


class FunctionGame(Generic[H]):
    """A game made by `Game.from_function`. It remembers every value that it has worked out."""

    def __init__(self, moves: Callable[[H], Iterable[H | list[H]]], misere: bool = False) -> None:
        if not callable(moves):
            raise TypeError(f"`moves` must be a function, not {type(moves).__name__}")
        self._moves = moves
        self._misere = bool(misere)
        self._idle: list[_native.Search] = []

    def solve(
        self, *positions: H | list[H], all_moves: bool = False, count_moves: bool = False, **limits: Unpack[Limits]
    ) -> Solution[H]:
        """Who wins the sum of the positions, their values, and a winning move.

        With `guess=True`, an integer heap that is too large to search gets its value from a conjectured law.
        Misère play has no values, and is always searched.
        """
        parts = [part for given in positions for part in (given if isinstance(given, list) else [given])]
        if not positions:
            raise InputError("no position is given")
        wants_all = all_moves or count_moves
        value, values = None, None
        with self._search() as search:
            if self._misere:
                winner, found, evidence, reason = search.solve_misere(parts, wants_all, budget(limits))
            else:
                guess = bool(limits.get("guess"))
                winner, value, values, found, evidence, reason = search.solve(parts, wants_all, guess, budget(limits))
        warn_if_conjectured(evidence, reason)
        moves = [Move(heap, parts[heap - 1], to) for heap, to in found]
        return Solution(
            winner=winner,
            value=value,
            values=None if values is None else [*values],
            move=moves[0] if moves else None,
            evidence=evidence,
            reason=reason,
            winning_moves=len(moves) if wants_all else None,
            moves=moves if all_moves else None,
        )

    def value(self, position: H, /, **limits: Unpack[Limits]) -> int:
        """The Grundy value of a position. A conjectured one needs `guess=True`."""
        if self._misere:
            raise NoAnswerError("misère play has no values: ask `solve` who wins")
        guess = bool(limits.get("guess"))
        # Two copies cancel, so no move is looked for.
        with self._search() as search:
            _, _, values, _, evidence, reason = search.solve([position] * 2, False, guess, budget(limits))
        warn_if_conjectured(evidence, reason)
        return values[0]

    def moves(self, position: H, /, **limits: Unpack[Limits]) -> list[list[H]]:
        """The positions that each move leaves, without repeats."""
        with self._search() as search:
            return search.moves(position, budget(limits))

    def table(self, to: SupportsIndex, *, start: SupportsIndex = 0, **limits: Unpack[Limits]) -> NDArray[Any]:
        """The computed values of the integer heaps from `start` to `to`, both included.

        In misère play it holds ``"P"`` and ``"N"``.
        """
        import numpy as np

        cells = self._cells(start, to, limits)
        return np.where(cells == 0, "P", "N") if self._misere else cells

    def _cells(self, start: SupportsIndex, to: SupportsIndex, limits: Limits) -> NDArray[Any]:
        import numpy as np

        count = operator.index(to) - operator.index(start) + 1
        if count < 1:
            raise InputError("the table would run downwards: swap `start` and `to`")
        with self._search() as search:
            return np.asarray(search.table(start, min(count, 2**63), self._misere, budget(limits, None)))

    def plot(self, to: SupportsIndex, *, start: SupportsIndex = 0, **style: Unpack[Style]) -> Plot:
        """A picture of the `table`. `Style` has the other keywords; `fold` must be a number."""
        values = self._cells(start, to, limits_of(style))
        if self._misere:
            style["losing"] = True
        return plot({"game": {}, "from": text(start, "start")}, style, values.tolist())

    def law(self, *, losing: bool = False, **limits: Unpack[Limits]) -> _law.Law:
        """A law that fits the integer heaps from 0 up. It is never more than conjectured.

        In misère play it is always a law of the losing heaps.
        """
        if limits.get("strict"):
            raise ConjectureError("the law of a function can only be conjectured: leave out `strict` to see it")
        with self._search() as search:
            law = _law.law(json.loads(search.law(losing, self._misere, budget(limits))))
        warn_if_conjectured(law.evidence, law.reason)
        return law

    @contextmanager
    def _search(self) -> Iterator[_native.Search]:
        """A search that nobody is using: another thread may be asking too, or the function itself."""
        try:
            search = self._idle.pop()
        except IndexError:
            search = _native.Search(self._moves)
        try:
            yield search
        finally:
            self._idle.append(search)

    def __reduce__(self) -> tuple[Any, ...]:
        return FunctionGame, (self._moves, self._misere)

    def __repr__(self) -> str:
        return f"Game.from_function({self._moves!r}{', misere=True' * self._misere})"
