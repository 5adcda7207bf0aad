"""Wake Features and Wake Feature Analysis on VTK data objects."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..core.aliases import Progress, Say
from ..core.analysis import Analysis, analyse, sample_features
from ..core.arrays import ArrayChoice
from ..core.errors import DataError, SettingError
from ..core.features import DEFAULT_FEATURES, PAPER_FEATURES, Features, feature
from ..core.kmeans import require
from ..core.projection import FixedAxis, Projector
from ..core.quantities import width
from ..core.ranks import Ranks
from ..core.remarks import Info, once
from ..core.settings import MAX_CLUSTERS, Siting, chosen_features, require_count
from .blocks import shallow_copy
from .gradients import with_derived
from .outputs import attach
from .reader import Reader, Scene, in_words

_ALL = Features(PAPER_FEATURES)


class Projection:
    """Projects one time step after another about exactly the axis that was typed."""

    def __init__(self, siting: Siting, arrays: ArrayChoice, say: Say, ranks: Ranks) -> None:
        if not any(siting.axis):
            raise SettingError("RotorAxis is zero. Set it to the rotor's shaft, such as 1 0 0.")
        self._say = once(say)
        self._axis = FixedAxis(siting.rotors[0], np.array(siting.axis), np.array(siting.up))
        self._reader = Reader(arrays, self._say, ranks)
        self._projector: Projector | None = None

    def project(self, data: Any, output: Any = None) -> Any:
        """A copy of `data` with those of the paper's 17 quantities that it can give."""
        output = shallow_copy(data, output)
        inventory = with_derived(output, _ALL.quantities, self._reader)
        scene = self._read(inventory, _ALL)
        flow, farm = scene.flow, self._axis.farm(scene.flow)
        # A scalar that is there under its own name needs no copy.
        names = tuple(
            name
            for name in _ALL.within(flow.sources).names
            if width(feature(name).quantity) > 1 or scene.recipes[name].names != (name,)
        )
        known, features = self._projector, Features(names)
        if not (
            known
            and known.mesh is flow.mesh
            and known.features == features
            and known.farm.same_frame(farm)
        ):
            known = self._projector = Projector(flow, farm, features)
        outputs = known.project(flow)
        if "k" in names and "k" in inventory.catalogue:
            for arrays in outputs:
                arrays["kTotal"] = arrays.pop("k")
        attach(scene, outputs)
        return output

    def analyse(
        self,
        data: Any,
        names: Sequence[str],
        elbow_names: Sequence[str],
        most_clusters: int,
        progress: Progress,
    ) -> Analysis:
        """With no `names`, all that the data gives of the paper's; the elbow takes its four."""
        require_count("MaximumClusters", most_clusters, 3, MAX_CLUSTERS)
        require("sklearn.cluster")
        typed = [chosen_features(own).names if len(own) else () for own in (names, elbow_names)]
        wanted = Features(typed[0] or PAPER_FEATURES), Features(typed[1] or DEFAULT_FEATURES)
        both = Features(tuple(dict.fromkeys(wanted[0].names + wanted[1].names)))
        inventory = with_derived(shallow_copy(data), both.quantities, self._reader)
        flow = self._read(inventory, both).flow
        both = both.within(flow.sources)
        if missing := [name for name in (*typed[0], *typed[1]) if name not in both.names]:
            raise DataError(
                f"The data cannot give {', '.join(missing)}. Choose from its scalar arrays, or "
                "leave Features and ElbowFeatures empty."
            )
        values = sample_features(flow, self._axis.farm(flow), both)
        found = [own.within(flow.sources).names for own in wanted]
        analysis = analyse(values, found[0], found[1], most_clusters, progress)
        advice = {name: column[0] for name, column in analysis.suggestion.items()}
        self._say(
            Info(
                f"Suggested features: {advice['features']}. Suggested number of clusters: "
                f"{advice['clusters']}. {advice['note']}".strip()
            )
        )
        return analysis

    def _read(self, inventory: Any, features: Features) -> Scene:
        scene = self._reader.read(inventory, features.quantities)
        self._say(Info(in_words(scene.flow.sources)))
        return scene
