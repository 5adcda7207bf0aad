"""Farms, terrain, and the far end of a coarse mesh."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from wake_filters.core.model import BACKGROUND, NEAR_WAKE

from . import runs
from .cases import CASES, about, core, undisturbed
from .markdown import at_least, judged, table

Row = tuple[str, str, str, str]

_WAKE = range(BACKGROUND + 1, NEAR_WAKE + 1)


def section() -> str:
    rows = [*_farm("farm"), *_farm("farm volume"), *_hill("hill rotor 1"), *_hill("hill rotor 2")]
    rows += map(_far_end, ("dtu10mw", "dtu10mw volume"))
    return f"""## Farms, terrain and coarse cells

Shares of cells, at the worst step.

{table(["Case", "Check", "Goal", "Measured"], rows)}"""


def _row(name: str, check: str, goal: float, *shares: float) -> Row:
    return name, check, f"{goal:.0%}", ", ".join(at_least(share, goal, ".1%") for share in shares)


def _farm(name: str) -> Iterator[Row]:
    case, last = CASES[name], runs.steps(name)[-1]
    owned = [
        runs.shares(name, core(case, last, rotor), [rotor + 1], "WakeTurbine").min()
        for rotor in range(len(case.hubs))
    ]
    yield _row(name, "Each core belongs to its rotor: yawed, waked, free", 0.95, *owned)
    calm = runs.shares(name, undisturbed(case, last), [BACKGROUND])
    yield _row(name, "Undisturbed flow is background", 0.97, calm.min())


def _hill(name: str) -> Iterator[Row]:
    case, last = CASES[name], runs.steps(name)[-1]
    x, y, z = about(case, last)[:, 0]
    calm = runs.shares(name, (x > -6) & (x < -1) & (np.hypot(y, z) < 4), [BACKGROUND])
    yield _row(name, "Air 1 to 6 D upstream, within 4 D, is background", 0.9, calm.min())
    yield _row(name, "Core is wake", 0.9, runs.shares(name, core(case, last), _WAKE).min())


def _far_end(name: str) -> Row:
    x = about(CASES[name], runs.steps(name)[-1])[0, 0]
    shares = runs.shares(name, x > 7, [NEAR_WAKE])
    text = f"{shares.max():.2%}" + f"; mean {shares.mean():.2%}" * (len(shares) > 1)
    return name, "Near wake past 7 D", "under 1%", judged(text, shares.max() < 0.01)
