"""Questions about an array that its name cannot answer. Each costs one look at the data."""

from __future__ import annotations

import numpy as np

from .order import ZERO_STRESS
from .recipe import Recipe
from .search import Search
from .velocity import velocity_if_any

_NEARLY_ALL = 0.9
# Turbulence never has this share of the squared speed nearly everywhere. The mean flow's kinetic
# energy has a half, and the largest raw product at least a third.
_MEAN_FLOW_SHARE = 0.3
# A total k lacks none of the resolved part, or a little if they were averaged over different
# times. A subgrid k lacks most of it.
_MOST_THAT_A_TOTAL_LACKS = 0.25
_BEYOND_ROUNDING = 0.05


def is_turbulence(energy: Recipe, search: Search) -> bool:
    """Whether a variance or an energy is that of the fluctuations. If it is not, say why."""
    velocity = velocity_if_any(search._replace(say=lambda _: None))
    if velocity is None:
        return True
    values, velocities = search.sample(energy, velocity)
    if not velocities.any():
        return True
    if np.mean(values > _MEAN_FLOW_SHARE * (velocities**2).sum(axis=1)) > _NEARLY_ALL:
        fault = "as large as the mean flow's energy, like raw products"
    elif np.mean(values < 0) > _NEARLY_ALL:
        fault = "negative"
    else:
        return True
    search.say(
        f"The values of {energy.description} are {fault}, so they are not taken as turbulence. "
        "Set TKEArray to use them anyway."
    )
    return False


def is_whole_numbers(recipe: Recipe, search: Search) -> bool:
    (values,) = search.sample(recipe)
    return bool(np.all(values == np.round(values)))


def includes(k: Recipe, resolved: Recipe, search: Search) -> bool | None:
    """Whether `k` already holds the resolved part; None if there is none yet to compare."""
    whole, part = search.sample(k, resolved)
    turbulent = part > ZERO_STRESS
    if not turbulent.any():
        return None
    part, lack = part[turbulent], np.maximum(part - whole, 0)[turbulent]
    lacks_much = lack.sum() > _MOST_THAT_A_TOTAL_LACKS * part.sum()
    lacks_everywhere = np.mean(lack > _BEYOND_ROUNDING * part) > _NEARLY_ALL
    return not (lacks_much or lacks_everywhere)
