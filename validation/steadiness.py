"""What the default method promises for one rotor."""

from __future__ import annotations

import wake_filters
from wake_filters.core.model import BACKGROUND, NEAR_WAKE

from . import runs
from .cases import CASES, TRANSFORMATIONS, agreement, core, undisturbed
from .markdown import at_least, judged, table

_NAMES = ("dtu10mw", "dtu10mw volume", "farm rotor 3", "farm rotor 3 volume")


def section() -> str:
    columns = [_measure(name) for name in _NAMES]
    rows = [(*check, *(column.get(check, "") for column in columns)) for check in columns[0]]
    return f"""## One rotor, with the default method

Shares are those of the worst step. The last rows compare a model trained on the changed case with
the original's.

{table(["Check", "Goal", *_NAMES], rows)}"""


def _measure(name: str) -> dict[tuple[str, str], str]:
    """By check and goal."""
    case, last, own = CASES[name], runs.steps(name)[-1], runs.own_labels(name)
    found = {}

    def check(title: str, goal: float, value: float) -> None:
        found[title, f"{goal:.2f}"] = at_least(value, goal)

    calm = runs.shares(name, undisturbed(case, last), [BACKGROUND])
    check("Undisturbed flow is background", 0.97, calm.min())
    check("Core is near wake", 0.9, runs.shares(name, core(case, last), [NEAR_WAKE]).min())
    if (count := len(runs.steps(name))) > 1:
        pairs = runs.pairwise([runs.labels(last, runs.train(name, step)) for step in range(count)])
        check("Models from all single steps agree: mean", 0.95, pairs.mean())
        check("The worst pair of them", 0.9, pairs.min())
    twin = name.removesuffix(" volume") if name.endswith("volume") else f"{name} volume"
    check(
        "Plane's and volume's models agree",
        0.85,
        agreement(own, runs.labels(last, runs.train(twin))),
    )

    estimated = runs.train(name, rotor_diameter=0)
    alike, diameter = (
        agreement(own, runs.labels(last, estimated)),
        estimated.survey.farm.frame.length,
    )
    found[f"Diameter estimated (truly {case.diameter} m)", "0.90"] = judged(
        f"{alike:.3f}, at {diameter:.0f} m", alike >= 0.9
    )
    for title, transform in TRANSFORMATIONS.items():
        changed, settings, order = transform(last, case.settings)
        labels = runs.labels(changed, wake_filters.train(changed, **settings))
        goal = 1 if title == "axis reversed" else 0.97
        check(title[0].upper() + title[1:], goal, agreement(own[order], labels))
    return found
