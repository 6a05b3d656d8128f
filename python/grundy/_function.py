"""Games whose moves are a Python function."""

from __future__ import annotations

import json
import operator
from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import contextmanager
from functools import reduce
from typing import TYPE_CHECKING, Any, Generic, SupportsIndex, TypeVar

from . import _law, _native
from ._errors import InputError, NoAnswerError, warn_if_conjectured
from ._plot import Plot, Style, limits_of, plot
from ._results import Move, Solution
from ._wire import Limits, budget, text

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray
    from typing_extensions import Unpack

H = TypeVar("H", bound=Hashable)


class FunctionGame(Generic[H]):
    """A game made by `Game.from_function`. It remembers every value that it has worked out."""

    def __init__(self, moves: Callable[[H], Iterable[H | list[H]]]) -> None:
        if not callable(moves):
            raise TypeError(f"`moves` must be a function, not {type(moves).__name__}")
        self._moves = moves
        self._idle: list[_native.Search] = []

    def solve(
        self, *positions: H | list[H], all_moves: bool = False, count_moves: bool = False, **limits: Unpack[Limits]
    ) -> Solution[H]:
        """Who wins the sum of the positions, their values, and a winning move.

        An integer heap that is too large to search gets its value from a conjectured law, unless `strict`.
        """
        parts = [part for given in positions for part in (given if isinstance(given, list) else [given])]
        if not positions:
            raise InputError("no position is given")
        wants_all = all_moves or count_moves
        with self._search() as search:
            values, found, evidence, reason = search.solve(parts, wants_all, bool(limits.get("strict")), budget(limits))
        warn_if_conjectured(evidence, reason)
        total, moves = reduce(operator.xor, values, 0), [Move(heap, parts[heap - 1], to) for heap, to in found]
        return Solution(
            winner="first" if total else "second",
            value=total,
            values=[*values],
            move=moves[0] if moves else None,
            evidence=evidence,
            reason=reason,
            winning_moves=len(moves) if wants_all else None,
            moves=moves if all_moves else None,
        )

    def value(self, position: H, /, **limits: Unpack[Limits]) -> int:
        """The Grundy value of a position. A conjectured one comes with a `ConjectureWarning`."""
        # Two copies cancel, so no move is looked for.
        with self._search() as search:
            values, _, evidence, reason = search.solve(
                [position] * 2, False, bool(limits.get("strict")), budget(limits)
            )
        warn_if_conjectured(evidence, reason)
        return values[0]

    def moves(self, position: H, /, **limits: Unpack[Limits]) -> list[list[H]]:
        """The positions that each move leaves, without repeats."""
        with self._search() as search:
            return search.moves(position, budget(limits))

    def table(self, to: SupportsIndex, *, start: SupportsIndex = 0, **limits: Unpack[Limits]) -> NDArray[np.uint32]:
        """The computed values of the integer heaps from `start` to `to`, both included."""
        import numpy as np

        count = operator.index(to) - operator.index(start) + 1
        if count < 1:
            raise InputError("the table would run downwards: swap `start` and `to`")
        with self._search() as search:
            return np.asarray(search.table(start, min(count, 2**63), budget(limits, None)))

    def plot(self, to: SupportsIndex, *, start: SupportsIndex = 0, **style: Unpack[Style]) -> Plot:
        """A picture of the `table`. `Style` has the other keywords; `fold` must be a number."""
        values = self.table(to, start=start, **limits_of(style))
        return plot({"game": {}, "from": text(start, "start")}, style, values.tolist())

    def law(self, *, losing: bool = False, **limits: Unpack[Limits]) -> _law.Law:
        """A law that fits the integer heaps from 0 up. It is never more than conjectured."""
        if limits.get("strict"):
            raise NoAnswerError("the law of a function can only be conjectured: leave out `strict` to see it")
        with self._search() as search:
            law = _law.law(json.loads(search.law(losing, budget(limits))))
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
        return FunctionGame, (self._moves,)

    def __repr__(self) -> str:
        return f"Game.from_function({self._moves!r})"
