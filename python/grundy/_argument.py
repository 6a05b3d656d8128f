"""The proof of a law, written out."""

from __future__ import annotations

from dataclasses import dataclass
from html import escape
from textwrap import fill, indent
from typing import Literal

from ._explanation import html_block
from ._wire import Json

WIDTH = 100


@dataclass(frozen=True)
class Step:
    """One paragraph of a proof."""

    title: str
    by: Literal["reasoning", "machine", "test"]
    """Whether the text gives the reasoning, the program decided it in all cases, or it was only tried on examples."""
    text: str
    cases: tuple[str, ...]

    def _paragraph(self) -> str:
        return f"{self.title}{' (checked by machine)' if self.by == 'machine' else ''}. {self.text}"


@dataclass(frozen=True)
class Argument:
    """A law's claim and its proof. For a conjecture, the steps say what was tested."""

    claim: str
    law: str
    """The formula, in lines."""
    steps: tuple[Step, ...]
    is_proof: bool

    def _headings(self) -> tuple[str, str]:
        return ("Claim", "Proof") if self.is_proof else ("Conjecture", "Evidence")

    def __str__(self) -> str:
        claim, proof = self._headings()
        blocks = [_filled("", f"{claim}. {self.claim}"), indent(self.law, "    "), f"{proof}."]
        for number, step in enumerate(self.steps, 1):
            lead = f"{number}. "
            cases = [_filled(" " * len(lead) + "- ", case) for case in step.cases]
            blocks.append("\n".join([_filled(lead, step._paragraph()), *cases]))
        return "\n\n".join(blocks)

    def _repr_html_(self) -> str:
        claim, proof = self._headings()
        steps = ""
        for step in self.steps:
            cases = "".join(f"<li>{escape(case)}</li>" for case in step.cases)
            steps += f"<li>{escape(step._paragraph())}<ul>{cases}</ul></li>"
        heading = f"<p><b>{claim}.</b> {escape(self.claim)}</p>"
        return f"<div>{heading}{html_block(self.law)}<p><b>{proof}.</b></p><ol>{steps}</ol></div>"


def _filled(lead: str, text: str) -> str:
    return fill(
        text,
        WIDTH,
        initial_indent=lead,
        subsequent_indent=" " * len(lead),
        break_long_words=False,
        break_on_hyphens=False,
    )


def argument(report: Json) -> Argument | None:
    """That of a law's report, if it was asked for."""
    if (found := report.get("explanation")) is None:
        return None
    steps = tuple(Step(it["title"], it["by"], it["text"], tuple(it["cases"])) for it in found["steps"])
    return Argument(found["claim"], report["text"], steps, report["evidence"] != "conjectured")
