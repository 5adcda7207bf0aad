"""What the five regions of a wake look like, and whether clusters bear those names out."""

from __future__ import annotations

import numpy as np

from .aliases import Array
from .features import Features
from .model import REGION_NAMES
from .robust import group_means
from .scales import K_WEIGHT
from .training_set import Samples

# From background to near wake, as shares of the deepest deficit and of the highest added k.
_SIGNATURES = {
    "Ux": np.array([0, -0.2, -0.25, -0.6, -0.8]),
    "Ut": np.array([0, 0, 0, 0.05, 0.1]),
    "k": np.array([0, 0.8, 0.4, 0.75, 0.07]) * K_WEIGHT,
}


def can_have_regions(features: Features, clusters: int) -> bool:
    return clusters == len(REGION_NAMES) and {"Ux", "k"} <= set(features.names)


def signatures(features: Features) -> Array:
    """(regions, features), on the Robust method's scales."""
    none = np.zeros(len(REGION_NAMES))
    return np.column_stack([_SIGNATURES.get(name, none) for name in features.names])


def spans_the_regions(x: Array) -> bool:
    return len(x) > 0 and x.min() <= 1.5 and x.max() >= 4


def doubt(samples: Samples, members: Array, features: Features) -> str | None:
    """Why clusters 0 to 4 of the samples are not the five regions; None if they are."""
    wake = samples.x[(members > 0) & (samples.r < 1)]
    if not spans_the_regions(wake):
        return "the data does not hold the wake from the rotor to 4 diameters behind it"
    if (np.bincount(members, samples.weights, 5) < 0.001 * samples.weights.sum()).any():
        return "one of the five regions is all but absent"
    ux, k, x = (
        group_means(members, values, 5, samples.weights)
        for values in (*samples.features[[features.names.index(n) for n in ("Ux", "k")]], samples.x)
    )
    background, shear, far, breakdown, near = range(5)
    if max(ux[breakdown], ux[near]) >= min(ux[shear], ux[far], ux[background]):
        return "the near wake and its breakdown are not the slowest clusters"
    if not (k[background] < k[far] < k[shear] and k[near] < k[breakdown]):
        return "k does not rise and fall from cluster to cluster as it does in those regions"
    if x[near] >= min(x[breakdown], x[far]):
        return "the slow, calm cluster is not the one nearest to the rotor"
    return None


def neutral_names(clusters: int) -> tuple[str, ...]:
    return (REGION_NAMES[0], *(f"cluster {label}" for label in range(2, clusters + 1)))
