"""How far and how fast a wake's centre swings."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from .aliases import Array

_LEAST_STEPS = 4
_LEAST_PERIODS = 3
_LEAST_AMPLITUDE = 0.01


@dataclass(frozen=True)
class Meander:
    amplitude: float = np.nan
    """That of a sine with the centre's standard deviation, in diameters."""
    strouhal: float = np.nan
    reason: str = ""


def meander(times: Array, centres: Array) -> Meander:
    """From a centre's track, with NaN for gaps, at rising times in units of D / U."""
    known = ~np.isnan(centres)
    if len(times) < _LEAST_STEPS:
        return Meander(
            reason=f"meander needs a series of {_LEAST_STEPS} steps or more (OverAllTimes)"
        )
    if known.sum() < max(_LEAST_STEPS, len(times) / 2):
        return Meander(reason="the centre is unknown at too many steps for a meander")
    times, centres = times[known], centres[known]
    amplitude = float(np.sqrt(2) * centres.std())
    if amplitude < _LEAST_AMPLITUDE:
        return Meander(amplitude, reason="the wake does not meander, so it has no Strouhal number")
    even, step = np.linspace(times[0], times[-1], len(times), retstep=True)
    track = np.interp(even, times, centres - centres.mean())
    # Padding puts the peak between the frequencies that the series itself resolves.
    padded = 32 * len(track)
    spectrum = np.abs(np.fft.rfft(track * np.hanning(len(track)), padded))
    frequency = float(np.fft.rfftfreq(padded, step)[spectrum.argmax()])
    span = times[-1] - times[0]
    if frequency * (span + step) < _LEAST_PERIODS - 0.1:
        return Meander(
            amplitude,
            reason=f"the series spans {span:.2g} D/U, under {_LEAST_PERIODS} swings of the wake: "
            "too short for a Strouhal number, and the amplitude may be too low",
        )
    if frequency * step > 1 / 3:
        return Meander(amplitude, reason="the steps are too far apart for a Strouhal number")
    return Meander(amplitude, frequency)
