"""One model on another turbine."""

from __future__ import annotations

import numpy as np

import wake_filters

from . import runs
from .cases import agreement
from .markdown import table

_NAMES = (
    *("dtu10mw", "dtu10mw volume", "farm", "farm volume", "farm rotor 3"),
    *("hill rotor 1", "hill rotor 2", "ellipsys ke", "ellipsys kefp"),
)
_GOAL = 0.85


def section() -> str:
    models = {name: runs.train(name) for name in _NAMES}
    models["reference"] = wake_filters.load_model("reference")
    own = {name: runs.own_labels(name) for name in _NAMES}
    found = {
        (source, name): agreement(
            own[name], runs.labels(runs.steps(name)[-1], runs.train(name, template=model))
        )
        for source, model in models.items()
        for name in _NAMES
        if source != name
    }
    rows = [
        (source + " †" * (not model.has_regions), *(_cell(found.get((source, n))) for n in _NAMES))
        for source, model in models.items()
    ]
    apart = np.array(
        [
            x
            for pair, x in found.items()
            if len({n.split()[0] for n in pair}) == 2 and "reference" not in pair
        ]
    )
    neutral = not all(model.has_regions for model in models.values())
    return (
        f"""## One model for any turbine

Each row's model is carried to each column's case with `train(data, template=model)`, and compared
with a model trained there. Bold misses the goal of {_GOAL}. Between different simulations,
{np.sum(apart >= _GOAL)} of {len(apart)} pairs reach it, and the median is {np.median(apart):.2f}.

{table(["Model", *_NAMES], rows)}
"""
        + "\n† This case's own clusters have neutral names, so its labels mean something else."
        * neutral
    )


def _cell(value: float | None) -> str:
    if value is None:
        return ""
    return f"{value:.2f}" if value >= _GOAL else f"**{value:.2f}**"
