"""Test data for a contest problem, and the trial of a solution on it."""

from __future__ import annotations

import json
import os
import traceback
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal

from . import _native
from ._errors import warn_if_conjectured
from ._results import Evidence, Result, Winner
from ._wire import Json, Limits, budget, with_strictness

#: It answers many questions, so it has longer than `solve`.
DEFAULT_TIME = 30.0


@dataclass(frozen=True, repr=False)
class Case(Result):
    """One test."""

    input: str
    answer: str
    winner: Winner
    about: str
    """What it aims at."""


@dataclass(frozen=True, repr=False)
class Failure(Result):
    """The smallest input found on which a solution fails."""

    input: str
    printed: str
    """What the solution gave, or its traceback."""
    answer: str
    """A right one."""
    why: str


@dataclass(frozen=True, repr=False)
class Suite(Result):
    """Tests, and how a solution did on them."""

    cases: list[Case]
    checker: str | None = field(repr=False)
    """The source of a checker, if that was asked and the tests need one."""
    notes: list[str]
    """Where the tests are not quite what was asked for."""
    judged: Literal["move", "winner", "values"] | None
    """What the solution was taken to print, if one was tried."""
    failure: Failure | None
    evidence: Evidence
    reason: str


def suite(
    request: Json,
    solution: Callable[[str], object] | None,
    folder: tuple[str | os.PathLike[str], str, bool] | None,
    limits: Limits,
) -> Suite:
    def run(input: str) -> tuple[str | None, str]:
        """How the solution crashed, if it did, and what it has to say."""
        assert solution is not None
        try:
            return None, str(solution(input))
        except Exception as error:
            return f"raises {type(error).__name__}", traceback.format_exc()

    if not (solution is None or callable(solution)):
        raise TypeError("`against` is a function from the text of an input to that of its answer")
    asked = json.dumps(with_strictness(request, limits))
    report = json.loads(_native.tests(asked, None if solution is None else run, folder, budget(limits, DEFAULT_TIME)))
    warn_if_conjectured(report["evidence"], report["reason"])
    trial = report.get("against", {})
    failure = trial.get("failure")
    return Suite(
        **{key: report[key] for key in ("checker", "notes", "evidence", "reason")},
        cases=[Case(it["input"], it["answer"], it["winner"], it["about"]) for it in report["cases"]],
        judged=trial.get("judged"),
        failure=failure and Failure(failure["input"], failure["printed"], failure["answer"], failure["why"]),
    )
