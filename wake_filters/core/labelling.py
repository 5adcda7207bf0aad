"""Applies a model to one time step after another."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from .aliases import Array, Say
from .calm import Sieve, can_be_sifted
from .errors import DataError
from .features import Features
from .geometry import Geometry
from .mesh import Flow, Mesh, Piece
from .model import BACKGROUND, Model
from .monitor import Conditions, Monitor
from .nearest import NearestCentroid
from .projection import Projector
from .remarks import once
from .sampling import valid
from .threads import each
from .uniform import UniformityTest

LABELS = "WakeCluster"
CONFIDENCE = "WakeConfidence"
TURBINE = "WakeTurbine"
COMPONENTS = Features(("Ux", "Ur", "Ut"))


class Labeller:
    """Keeps what depends on the mesh and the model from one step to the next."""

    def __init__(self, model: Model, say: Say) -> None:
        self.model = model
        self._say = once(say)
        self._told_of_wind = False
        self._is_uniform = UniformityTest()
        self._mesh: Mesh | None = None
        self._nearest: NearestCentroid | None = None
        # Held so that the mesh keeps them, and shares them with other filters.
        self._monitor: Monitor | None = None
        self._geometry: Geometry | None = None
        self._sieve: Sieve | None = None
        self._projector: Projector | None = None

    def label(
        self,
        flow: Flow,
        components: bool = False,
        confidence: bool = False,
        into: Array | None = None,
    ) -> list[dict[str, Array]]:
        """For each block, the output arrays by name. A lone block's labels can go `into`."""
        model, mesh = self.model, flow.mesh
        if mesh is not self._mesh:
            self._monitor = self._geometry = self._sieve = self._projector = None
            self._mesh = mesh
        outputs = [{LABELS: np.empty(block.sites.count, np.uint8)} for block in mesh.blocks]
        if into is not None and outputs:
            outputs[0][LABELS] = into
        for arrays in outputs:
            if confidence:
                arrays[CONFIDENCE] = np.empty(len(arrays[LABELS]), np.float32)
            if model.survey.from_layout:
                turbines = np.min_scalar_type(len(model.survey.farm.rotors))
                arrays[TURBINE] = np.zeros(len(arrays[LABELS]), turbines)
        if self._is_uniform(flow):
            self._label_uniform(flow, outputs)
        else:
            self._label_wake(flow, outputs, sift=not confidence)
        for block, arrays in zip(mesh.blocks, outputs):
            for array in arrays.values() if block.hidden is not None else ():
                array[block.hidden] = 0
        if components:
            self._projector = self._projector or Projector(flow, model.projection, COMPONENTS)
            for arrays, projected in zip(outputs, self._projector.project(flow)):
                arrays.update(projected)
        return outputs

    def _label_uniform(self, flow: Flow, outputs: list[dict[str, Array]]) -> None:
        for number, chunk in flow.mesh.chunks:
            moving = valid(flow.columns[number]["U"][chunk].T)
            outputs[number][LABELS][chunk] = BACKGROUND * moving
            if CONFIDENCE in outputs[number]:
                outputs[number][CONFIDENCE][chunk] = moving

    def _label_wake(self, flow: Flow, outputs: list[dict[str, Array]], sift: bool) -> None:
        model, mesh = self.model, flow.mesh
        quantities = model.features.quantities
        if missing := [name for name in quantities if name not in flow.sources]:
            raise DataError(
                f"The model needs {' and '.join(missing)}, which this data lacks. Load the "
                "arrays that it was trained with (or name them: TKEArray), or train on this data."
            )
        self._monitor = Monitor.of(mesh, model)
        conditions = self._monitor.check(flow)
        nearest, geometry = self._under(conditions), self._geometry_for(mesh, conditions)

        def fill(piece: Piece) -> None:
            number, chunk = piece
            arrays, places = outputs[number], geometry.of(piece)
            values = {name: flow.columns[number][name][chunk] for name in quantities}
            rows = nearest.features(values, places)
            arrays[LABELS][chunk] = labels = nearest.label(rows, values["U"], places)
            if CONFIDENCE in arrays:
                arrays[CONFIDENCE][chunk] = nearest.confidence(rows) * (labels > 0)
            if TURBINE in arrays:
                in_wake = labels > BACKGROUND
                arrays[TURBINE][chunk] = (
                    in_wake if places.rotors is None else in_wake * places.rotors
                )

        pieces = mesh.chunks
        if sift and can_be_sifted(mesh, model):
            # Not through the mesh: ranks with few sites skip this, and would miss the exchange.
            self._sieve = self._sieve or Sieve(mesh, model)
            pieces = self._sieve.unproved(flow, nearest)
            for arrays in outputs:
                arrays[LABELS].fill(BACKGROUND)
        each(fill, pieces)

    def _under(self, conditions: Conditions) -> NearestCentroid:
        inflow, change, _ = conditions.wind
        for warning in conditions.warnings:
            self._say(warning)
        if change and not self._told_of_wind:
            self._told_of_wind = True
            trained = self.model.survey.inflow.speed
            figures = f" ({inflow.speed:.4g} at the hub, against {trained:.4g})" * (
                change == "speed"
            )
            self._say(
                f"The wind's {change} differs from the model's{figures}, so the inflow is "
                "measured again at each step where it does."
            )
        if self._nearest is None or self._nearest.inflow is not inflow:
            self._nearest = NearestCentroid(self.model, inflow)
        return self._nearest

    def _geometry_for(self, mesh: Mesh, conditions: Conditions) -> Geometry:
        model = self.model

        def build() -> Geometry:
            self._geometry = None
            farm = model.projection
            if conditions.running != farm.running:
                farm = replace(farm, running=conditions.running)
            return Geometry(mesh, farm, model.survey.inflow.terrain, np.int16)

        self._geometry = mesh.shared((Geometry, model, conditions.running), build)
        return self._geometry
