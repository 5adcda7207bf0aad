"""Brings features of different sizes and units to one scale."""

from __future__ import annotations

import numpy as np

from .aliases import Array
from .features import Features, feature
from .model import Scaling
from .robust import weighted_quantiles
from .training_set import Samples

K_WEIGHT = 1.4
"""How much k counts beside the deficit."""


def min_max(ranges: Array) -> Scaling:
    """The paper's: each feature from 0 to 1. One that never varies stays at 0."""
    low, high = ranges
    varies = high - low > 1e-6 * np.abs(ranges).max(axis=0)
    return Scaling(low, 1 / np.where(varies, high - low, 1))


def robust(samples: Samples, features: Features) -> tuple[Scaling, Samples]:
    """A scaling from the 1% and 99% values, and the samples less those far outside them."""
    weights = samples.weights * (samples.waked.all() | ~samples.waked)
    low, high = np.array(
        [weighted_quantiles(row, weights, [0.01, 0.99]) for row in samples.features]
    ).T
    velocity = np.array([feature(name).quantity == "U" for name in features.names])
    sizes = np.maximum(-low, high)
    if "Ux" in features.names:
        # One scale for all three keeps the small cross-stream parts small.
        sizes[velocity] = max(-low[features.names.index("Ux")], 0.02)
    if "k" in features.names:
        sizes[features.names.index("k")] /= K_WEIGHT
    span = np.maximum(high - low, sizes)[:, None]
    near = (samples.features >= low[:, None] - span) & (samples.features <= high[:, None] + span)
    samples = samples if near.all() else samples.where(near.all(axis=0))
    gains = 1 / np.where(sizes > 1e-9, sizes, 1)
    gains[features.handed] *= _sense_of_rotation(samples, features)
    return Scaling(np.zeros(len(gains)), gains), samples


def _sense_of_rotation(samples: Samples, features: Features) -> int:
    """-1 if the near wake turns the left-handed way, going by the first feature that shows it."""
    if not features.handed.any():
        return 1
    core = (samples.x > 0) & (samples.x < max(samples.x.min(), 0) + 2) & (samples.r < 0.5)
    swirl = samples.features[features.handed.argmax()]
    return -1 if swirl[core] @ samples.weights[core] < 0 else 1
