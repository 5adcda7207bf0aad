"""Wake Turbulence and Wake Region Frequency on VTK data objects."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any

import numpy as np

from ..core.aliases import Array, Say
from ..core.arrays import ArrayChoice
from ..core.averages import RegionTally, VelocityMoments, durations
from ..core.errors import DataError
from ..core.mesh import Mesh
from ..core.ranks import Ranks
from ..core.regions import neutral_names
from ..core.remarks import once
from ..core.uniform import UniformityTest
from .blocks import shallow_copy
from .labelled import LabelledReader
from .reader import Inventory, Reader, Scene


class Turbulence:
    """Give `add` each of the `times`; `attach` then puts the mean and k on any step."""

    def __init__(self, times: Sequence[float], velocity: str, say: Say, ranks: Ranks) -> None:
        self._say = once(say)
        self._reader = Reader(ArrayChoice(velocity), self._say, ranks)
        self._durations = durations(times)
        self._uniformity = UniformityTest()
        self._mesh: Mesh | None = None
        self._moments: list[VelocityMoments] = []
        self._fields: list[dict[str, Array]] = []
        self._steps = 0
        self._precision: Any = np.float32

    def add(self, data: Any, time: float) -> None:
        flow = self._reader.read(Inventory(data, self._reader.ranks), ["U"]).flow
        if self._uniformity(flow):
            self._say("Steps with a uniform initial field are left out of the averages.")
            return
        if self._mesh is None:
            self._mesh = flow.mesh
            self._moments = [VelocityMoments(block.sites.count) for block in flow.mesh.blocks]
            self._precision = np.result_type(np.float32, *{c["U"][:1].dtype for c in flow.columns})
        _require_same(self._mesh, flow.mesh)
        for moments, columns in zip(self._moments, flow.columns):
            moments.add(columns["U"], self._durations[time])
        self._steps += 1

    def finish(self) -> Turbulence:
        if self._steps < 2:
            raise DataError(
                f"k needs two time steps or more, and there are {self._steps} to use. Open the "
                "whole series of instantaneous fields, and check StartTime and EndTime."
            )
        self._fields = [
            {"UMean": own.mean.astype(self._precision), "kResolved": own.k.astype(self._precision)}
            for own in self._moments
        ]
        self._moments = []
        return self

    def attach(self, data: Any, output: Any = None) -> Any:
        output = shallow_copy(data, output)
        inventory = Inventory(output, self._reader.ranks)
        scene = self._reader.read(inventory, ["U"])
        _require_same(self._mesh, scene.flow.mesh)
        has_k = "k" in inventory.catalogue or self._reader.find(inventory, "k") is not None
        for part, fields in zip(scene.parts, self._fields):
            # A solver's own averages span more time than a stored series, so they stay.
            part.attach({_free_name(name, inventory): values for name, values in fields.items()})
            part.attach({} if has_k else {"k": fields["kResolved"]})
        return output


class RegionFrequency:
    """Give `add` each of the `times`; `attach` then puts each cluster's share on any step."""

    def __init__(self, times: Sequence[float], say: Say, ranks: Ranks) -> None:
        self._reader = LabelledReader(ArrayChoice(), say, ranks)
        self._durations = durations(times)
        self._mesh: Mesh | None = None
        self._names: Sequence[str] = ()
        self._tallies: list[RegionTally] = []
        self._fields: list[dict[str, Array]] = []

    def add(self, data: Any, time: float) -> None:
        opened = self._reader.open(data)
        scene = self._reader.read(opened, ())
        labels, clusters = self._reader.labels(scene, opened.model)
        if self._mesh is None:
            self._mesh = scene.flow.mesh
            self._names = opened.model.names if opened.model else neutral_names(clusters)
            self._tallies = [RegionTally(len(own), clusters) for own in labels]
        _require_same(self._mesh, scene.flow.mesh)
        for tally, own in zip(self._tallies, labels):
            tally.add(own, self._durations[time])

    def finish(self) -> RegionFrequency:
        names = ["WakeFrequency_" + re.sub(r"\W", "_", name) for name in self._names]
        self._fields = [dict(zip(names, tally.shares)) for tally in self._tallies]
        self._tallies = []
        return self

    def attach(self, data: Any, output: Any = None) -> Any:
        opened = self._reader.open(data, output)
        scene: Scene = self._reader.read(opened, ())
        _require_same(self._mesh, scene.flow.mesh)
        for part, fields in zip(scene.parts, self._fields):
            part.attach(fields)
        return opened.copy


def _free_name(name: str, inventory: Inventory) -> str:
    return f"Series{name[0].upper()}{name[1:]}" if name in inventory.catalogue else name


def _require_same(first: Mesh | None, mesh: Mesh) -> None:
    if mesh is not first:
        raise DataError(
            "The mesh changes along the series, so its cells cannot be followed through time. "
            "Put the steps on one mesh first, with Resample To Image."
        )
