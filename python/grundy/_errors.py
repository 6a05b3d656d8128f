"""Exceptions, and the warning that goes with a conjecture."""

import re
import sys
import warnings
from types import FrameType


class Error(Exception):
    """Why there is no answer. Its text gives the cause, the place with a caret, and the cure."""

    @property
    def message(self) -> str:
        """The cause alone, on one line."""
        return str(self).partition("\n")[0]


class InputError(Error, ValueError):
    """The rule, a position or an argument is at fault."""


class NoAnswerError(Error):
    """No answer was found."""


class ConjectureError(NoAnswerError):
    """The best answer is a conjecture, which was not asked for. The message gives what it says."""


class OutOfTimeError(NoAnswerError):
    """The `time` ran out."""


class OutOfMemoryError(NoAnswerError):
    """The `memory` ran out."""


class ConjectureWarning(UserWarning):
    """An answer is only conjectured, and may be wrong."""


_KINDS = {
    "BadInput": (InputError, None),
    "Conjectured": (ConjectureError, None),
    "OutOfTime": (OutOfTimeError, "allow more, as in `time=300`, or ask about smaller positions"),
    "OutOfMemory": (OutOfMemoryError, "allow more, as in `memory=16 * 2**30`, or ask about smaller positions"),
}
_HELP = "= help: "
_ADVICE = re.compile(r" *= (help: |note: .*`--)")
# The engine's cures name the command line's flags.
_AS_KEYWORDS = [
    (r", or add `--list`[^;]*| in quotes(?=,|$)|leave out `--json`.*", ""),
    (r"`-p (\w+=[^`]*)`", r"`\1`"),
    (r"`grundy games`", "`grundy.games()`"),
    (r"`Query::guess`", "`guess=True`"),
    (r"`--time 5m`", "`time=300`"),
    (r"`--from\b", "`--start"),
    (r"`--(\w+) ([^`]+)`", r"`\1=\2`"),
    (r"`--([\w-]+)`", lambda flag: f"`{flag[1].replace('-', '_')}`"),
    # In Python, `^` is xor and `1e6` a float.
    (r"(`\w+=\d+)\^", r"\1**"),
    (r", `1e6` or `10\^18`", " or `10**18`"),
]


def from_native(kind: str, text: str) -> Error:
    """The exception for one of the engine's errors."""
    exception, cure = _KINDS.get(kind, (NoAnswerError, None))
    cause, *lines = text.removeprefix("error: ").split("\n")
    lines = [_with_keywords(line) if _ADVICE.match(line) else line for line in lines]
    if cure and not any(_HELP in line for line in lines):
        lines.append(f" {_HELP}{cure}")
    lines = [line for line in lines if line.strip() != _HELP.strip()]
    return exception("\n".join([_with_keywords(cause), *lines]).removesuffix("\n |"))


def _with_keywords(line: str) -> str:
    for flag, keyword in _AS_KEYWORDS:
        line = re.sub(flag, keyword, line)  # type: ignore[call-overload]
    return line


def warn(warning: Warning) -> None:
    """Warns at the line that called into this package."""
    frame: FrameType | None = sys._getframe()
    level = 1
    while frame and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    warnings.warn(warning, stacklevel=level)


def warn_if_conjectured(evidence: str | None, reason: str) -> None:
    if evidence == "conjectured":
        warn(ConjectureWarning(f"this is conjectured, and may be wrong. {reason}"))
