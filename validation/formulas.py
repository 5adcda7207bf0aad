"""Published near-wake lengths, in diameters. The turbulence intensity is a fraction."""

from __future__ import annotations

from math import hypot, sqrt


def bastankhah(thrust: float, intensity: float) -> float:
    """Bastankhah and Porté-Agel, without yaw, with FLORIS's constants."""
    slowed = sqrt(1 - thrust)
    return (1 + slowed) / (sqrt(2) * (4 * 0.58 * intensity + 2 * 0.077 * (1 - slowed)))


def vermeulen(thrust: float, intensity: float, blades: int, tip_speed_ratio: float) -> float:
    """Vermeulen, with the constants of the mini-wake package."""
    m = min(1 / sqrt(1 - thrust), 3)
    radius = sqrt((m + 1) / 2) / 2
    a, b = sqrt(0.214 + 0.144 * m), sqrt(0.134 + 0.124 * m)
    growth = hypot(
        2.5 * intensity + 0.05 if intensity >= 0.02 else 5 * intensity,
        (1 - m) * sqrt(1.49 + m) / (9.76 * (1 + m)),
        0.012 * blades * tip_speed_ratio,
    )
    return a * (1 - b) / ((1 - a) * b) * radius / growth
