"""Trains a model, or fits a trained one to another case, from one time step after another."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from . import scales
from .aliases import Say
from .errors import DataError
from .features import CARTESIAN_FEATURES, DEFAULT_FEATURES, KNOWN_FEATURES, Features, feature
from .fitting import background_margin, fit_paper, fit_robust
from .kmeans import repeatable, require
from .mesh import Flow
from .model import Model, Scaling
from .model_file import from_text, to_text
from .ranks import ALONE
from .regions import spans_the_regions
from .settings import ROBUST, Settings
from .training_set import Samples, TrainingSet


class Trainer:
    """Give `add` each of `steps` time steps, the most developed one first, and then `finish`.

    With a `template`, its centroids are kept, and only the rotors, the inflow and the scales are
    taken from the data. That needs no scikit-learn.
    """

    def __init__(
        self, settings: Settings, steps: int, say: Say, template: Model | None = None
    ) -> None:
        if template is None:
            require("sklearn.cluster")
        self.settings = settings
        self.features = (
            template.features if template else Features(tuple(settings.clustering.features))
        )
        self._method = template.method if template else settings.clustering.method
        self._steps = steps
        self._say = say
        self._template = template
        self._pool: TrainingSet | None = None
        self._times: list[float] = []
        self._ranks = ALONE

    def add(self, flow: Flow, time: float | None = None) -> None:
        if self._pool is None:
            self._ranks = flow.mesh.ranks
            self.features = self._available(flow)
            self._pool = TrainingSet(
                flow, self.settings.siting, self.features, self._method, self._steps, self._say
            )
        elif not self._pool.add(flow):
            self._say("Training times at which the data has no wake, or no k, are left out.")
            return
        self._times += [] if time is None else [float(time)]

    def finish(self) -> Model:
        """The model as it reads back from its text, so that a saved one labels exactly alike."""
        if self._pool is None:
            raise DataError("There is no time step to train on. Give at least one.")
        text = to_text(self._model(self._pool)) if self._ranks.rank == 0 else None
        return from_text(self._ranks.gather(text)[0])

    def _available(self, flow: Flow) -> Features:
        found = self.features.within(flow.sources)
        missing = [name for name in self.features.names if name not in found.names]
        if not missing:
            return found
        usual = self.features.names in (DEFAULT_FEATURES, CARTESIAN_FEATURES)
        if usual and self._template is None:
            self._say(
                "The data has no k, so the clusters come from the velocity alone and have "
                "neutral names. Wake Turbulence works out k from a time series."
            )
            return found
        lacking = ", ".join(dict.fromkeys(feature(name).quantity for name in missing))
        remedy = (
            "Load what the model was trained with, or train on this data."
            if self._template
            else f"Choose Features from its scalar arrays and from {', '.join(KNOWN_FEATURES)}."
        )
        raise DataError(f"The features need {lacking}, which the data lacks. {remedy}")

    def _model(self, pool: TrainingSet) -> Model:
        features, samples, robust = self.features, pool.samples(), self._method == ROBUST
        if robust:
            scaling, samples = scales.robust(samples, features)
        else:
            scaling = scales.min_max(pool.ranges)
        if robust and self._template and not spans_the_regions(samples.x):
            # A part of a wake would pass its own extremes off as those of the whole.
            gains = np.copysign(self._template.scaling.gains, scaling.gains)
            scaling = replace(scaling, gains=gains)
        elif robust and _k_seems_subgrid(scaling, features, samples):
            self._say(
                f"The wake's k ({pool.sources['k']}) is very low for its deficit. If it is the "
                "subgrid part alone, the regions are wrong: load the resolved stress too "
                "(UPrime2Mean), or use Wake Turbulence."
            )
        noise = pool.survey.inflow.noise * _gain_of_ux(scaling, features)
        trained_on = {
            "times": sorted(self._times),
            "sites": pool.sites,
            "samples": len(samples.weights),
            "sources": pool.sources,
        }
        if self._template:
            centres, names = self._template.centres, self._template.names
            trained_on["centroids_from"] = dict(self._template.trained_on)
        else:
            scaled = replace(samples, features=scaling(samples.features))
            clustering = self.settings.clustering
            trained_on["principal_components"] = int(clustering.principal_components)
            with repeatable():
                fit = (
                    fit_robust(scaled, features, clustering, noise)
                    if robust
                    else fit_paper(scaled, features, clustering)
                )
            centres, names = fit.centres, fit.names
            if fit.doubt:
                self._say(f"The clusters have neutral names, since {fit.doubt}.")
        return Model(
            method=self._method,
            features=features,
            survey=pool.survey,
            scaling=scaling,
            centres=centres,
            names=names,
            margin=background_margin(centres, features, noise) if robust else 0.0,
            arrays=self.settings.arrays,
            trained_on=trained_on,
        )


def _k_seems_subgrid(scaling: Scaling, features: Features, samples: Samples) -> bool:
    """A wake's added k peaks at 5 to 15% of its deepest deficit squared."""
    gains = dict(zip(features.names, scaling.gains))
    if not ({"Ux", "k"} <= gains.keys() and spans_the_regions(samples.x)):
        return False
    return bool(scales.K_WEIGHT / gains["k"] * gains["Ux"] ** 2 < 0.012)


def _gain_of_ux(scaling: Scaling, features: Features) -> float:
    return float(dict(zip(features.names, scaling.gains)).get("Ux", 0))
