"""Tables and verdicts. A verdict always comes from the measured value."""

from __future__ import annotations

from collections.abc import Iterable, Sequence


def table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [headings, ["---"] * len(headings), *rows]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def judged(text: str, met: object) -> str:
    return text if met else f"**{text} (missed)**"


def at_least(value: float, goal: float, form: str = ".3f") -> str:
    return judged(format(value, form), value >= goal)
