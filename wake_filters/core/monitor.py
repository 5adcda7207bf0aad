"""Checks at every step that a model still fits the data."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from .aliases import Array
from .errors import DataError, MisfitError
from .frame import in_words
from .inflow import Inflow
from .mesh import Flow, Mesh
from .model import Model
from .overview import Sighting, WakeFinder
from .sampling import Draw, valid
from .tubes import Tube
from .wake_probe import Verdict, WakeProbe
from .wind_watch import Wind, WindWatch


@dataclass(frozen=True, eq=False)
class Conditions:
    wind: Wind
    running: tuple[bool, ...]
    warnings: tuple[str, ...]


class Monitor:
    """What it finds depends on the step alone, never on the steps that it saw before."""

    def __init__(self, mesh: Mesh, model: Model) -> None:
        self._mesh = mesh
        self._model = model
        self._farm = model.survey.farm
        self._wakes = WakeProbe(mesh, self._farm)
        self._wind = WindWatch(mesh, model)

    @classmethod
    def of(cls, mesh: Mesh, model: Model) -> Monitor:
        """One for all the filters that use this model on this mesh, while any of them holds it."""
        return mesh.shared((Monitor, model), lambda: cls(mesh, model))

    def check(self, flow: Flow) -> Conditions:
        """Raises an error with the remedy if the model does not fit the step."""
        wind, trained = self._wind.check(flow), np.array(self._farm.running)
        verdict, warnings = self._wakes.examine(flow, wind.inflow), []
        if verdict.has_wake.any():
            # A rotor keeps its state unless the flow clearly says otherwise.
            running = np.where(
                verdict.seen_close, verdict.has_wake | trained & verdict.slow, trained
            )
        else:
            self._require_no_stray_wake(flow, verdict)
            running = trained
        if (trained & ~running).any():
            warnings.append(
                "Some of the model's rotors show no wake, and count as parked while they do not. "
                "If they run, they stand elsewhere in this data: set OverrideRotor and LayoutFile."
            )
        if verdict.has_wake.any() and self._lacks_resolved_k(flow, wind.inflow):
            message = (
                f"The wake's k ({flow.sources['k']}) is far below the model's, so it seems to be "
                "the subgrid part alone, which makes near wake of all the wake. Load the "
                "resolved stress too (UPrime2Mean), once its average has settled."
            )
            # From the same arrays, it may be a series whose averages have only just begun.
            if flow.sources != self._model.trained_on.get("sources"):
                raise DataError(message)
            warnings.append(message)
        return Conditions(wind, tuple(running.tolist()), tuple(warnings))

    @cached_property
    def _downstream(self) -> tuple[Draw, Array]:
        """Sites where a wake has built up its turbulence, and their places in the frame."""
        farm = self._farm
        draw = Tube(4, 8, 2 / 3).draw(self._mesh, farm, farm.in_wakes, 1, 8192)
        draw = draw.subset(
            np.arange(0, len(draw.order), len(draw.order) // 512 + 1), self._mesh.ranks
        )
        return draw, farm.frame.place(draw.offsets)

    def _lacks_resolved_k(self, flow: Flow, inflow: Inflow) -> bool:
        model = self._model
        if not model.has_regions or "k" not in model.features.names:
            return False
        draw, placed = self._downstream
        values = draw.values(flow, model.features.quantities)
        excess = (values - inflow.at(placed))[:, valid(values)]
        slow = self._farm.frame.axes[0] @ excess[:3] < -0.1 * inflow.speed
        trained = np.ptp(model.centres[:, model.features.names.index("k")])
        turbulent = model.scaled_k(excess, inflow.speed) > 0.25 * trained
        return len(slow) >= 24 and 2 * slow.sum() > len(slow) and 10 * turbulent.sum() < len(slow)

    @cached_property
    def _is_excerpt(self) -> bool:
        """Whether this may be a cut right through the training case, neighbours' wakes and all."""
        trained = self._model.survey.bounds
        extent, length = np.ptp(trained, axis=0), self._farm.frame.length
        short_by = (self._mesh.bounds - trained) * [[1], [-1]] / (length / 4 + 0.04 * extent)
        spans = (short_by < 1).all(axis=0) & (extent > length)
        return bool((short_by > -1).all() and spans.any())

    @cached_property
    def _finder(self) -> WakeFinder:
        return WakeFinder(self._mesh, self._farm.frame.up)

    def _require_no_stray_wake(self, flow: Flow, verdict: Verdict) -> None:
        """No wake at all is fine: a first step, or a slice beside it. One elsewhere is not."""
        farm = self._farm
        if self._is_excerpt and not verdict.seen_close.any():
            return
        sighting = self._finder.nearest(flow, farm.frame.origin)
        if sighting is None or self._belongs(sighting, verdict):
            return
        rotor = farm.rotors[0]
        rotors = (
            f"rotor at {in_words(np.array(rotor.center))}, {rotor.diameter:g} across"
            if len(farm.rotors) == 1
            else f"{len(farm.rotors)} rotors"
        )
        raise MisfitError(f"the wake is not behind its {rotors}. {sighting}")

    def _belongs(self, sighting: Sighting, verdict: Verdict) -> bool:
        """Whether this is a wake just forming at a rotor, or a glimpse of one further down."""
        farm = self._farm
        where = farm.in_wakes(farm.frame.place((sighting.position - farm.frame.origin)[:, None]))
        rotor, x, r = where.rotor[0], where.x[0], where.r[0]
        width = sighting.width / farm.rotors[rotor].diameter
        if verdict.seen_close[rotor]:
            # Until it has grown, a wake is as narrow as it is short.
            narrowest = 0.5 if verdict.slow[rotor] else 0.1
            return bool(abs(x) < 0.5 and r < 0.4 and narrowest < width < 1.8)
        return bool(x > -0.5 and r < 0.58 + 0.08 * max(x, 0) and 0.03 < width < 2 + 0.1 * x)
