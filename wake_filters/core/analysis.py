"""The paper's choice of features and of the cluster count, for any data."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from .aliases import Array, Progress, Table
from .errors import DataError
from .farm import Farm, azimuth
from .features import Features
from .kmeans import k_means, repeatable, require
from .mesh import Flow
from .sampling import draw_evenly
from .scales import min_max
from .threads import thread_count

MOST_SAMPLES = 200_000
_ELBOW_SAMPLES = 40_000
_VELOCITIES = Features(("Ux", "Uy", "Uz", "Ur", "Ut"))
_EXPLAINED = 0.9
_REDUNDANT = 0.85
_SHARP_ELBOW = 2.0


@dataclass(frozen=True, eq=False)
class Analysis:
    correlation: Table
    explained_variance: Table
    loadings: Table
    inertia: Table
    velocity_correlation: Table
    suggestion: Table
    """One row."""


def sample_features(flow: Flow, farm: Farm, features: Features) -> dict[str, Array]:
    """The features and both kinds of velocity components, at every cell or an even sample."""
    both = Features(tuple(dict.fromkeys((*features.names, *_VELOCITIES.names))))
    sample = draw_evenly(flow.mesh, farm.frame.origin, MOST_SAMPLES).read(flow, both.quantities)
    _, y, z, _ = farm.frame.place(sample.offsets)
    return dict(zip(both.names, both.project(sample.values, farm.frame.axes, *azimuth(y, z))))


def analyse(
    values: dict[str, Array],
    names: Sequence[str],
    elbow_names: Sequence[str],
    most_clusters: int,
    progress: Progress,
) -> Analysis:
    """`values` holds the named features and the velocity components, in random order."""
    scaled = _scaled(values, names)
    if scaled.shape[1] < 4 * most_clusters or not np.ptp(scaled, axis=1).any():
        raise DataError(
            f"The data has {scaled.shape[1]} valid cells, too few or too alike to analyse. Use a "
            "time step and a region that hold a wake."
        )
    pca = require("sklearn.decomposition").PCA(svd_solver="full").fit(scaled.T)
    cumulative = np.cumsum(pca.explained_variance_ratio_)
    kept = int(np.searchsorted(cumulative, _EXPLAINED)) + 1
    loadings = pca.components_[:kept] * np.sqrt(pca.explained_variance_[:kept, None])
    weighted, correlation = np.abs(loadings).sum(axis=0), _correlation(scaled)
    chosen = _suggest_features(weighted, correlation)
    inertia = inertia_curve(
        _scaled(values, elbow_names)[:, :_ELBOW_SAMPLES].T, most_clusters, progress
    )
    clusters, sharpness = elbow(inertia)
    weak = f"The elbow is weak: the curve flattens only {sharpness:.1f} times there."
    components = np.arange(1, len(cumulative) + 1)
    return Analysis(
        correlation=_matrix(names, correlation),
        explained_variance={
            "component": components,
            "explained": pca.explained_variance_ratio_,
            "cumulative": cumulative,
            "cut": np.full(len(cumulative), _EXPLAINED),
            "kept": (components <= kept).astype(int),
        },
        loadings={
            "feature": list(names),
            "weighted_loading": weighted,
            "suggested": np.isin(np.arange(len(names)), chosen).astype(int),
            **{f"PC{number}": row for number, row in enumerate(loadings, start=1)},
        },
        inertia={"clusters": np.arange(1, most_clusters + 1), "inertia": inertia},
        velocity_correlation=_matrix(
            _VELOCITIES.names, _correlation(_scaled(values, _VELOCITIES.names))
        ),
        suggestion={
            "features": [", ".join(names[number] for number in chosen)],
            "components": np.array([kept]),
            "clusters": np.array([clusters]),
            "elbow_sharpness": np.array([sharpness]),
            "note": [weak if sharpness < _SHARP_ELBOW else ""],
        },
    )


def inertia_curve(points: Array, most_clusters: int, progress: Progress) -> Array:
    """The inertia of 1, 2, ... clusters, over that of one."""
    joblib, workers, inertias = require("joblib"), thread_count(), []
    with repeatable(), joblib.Parallel(workers, prefer="threads") as parallel:
        for first in range(1, most_clusters + 1, 2 * workers):
            counts = range(first, min(first + 2 * workers, most_clusters + 1))
            fits = parallel(joblib.delayed(k_means)(points, None, count, 4) for count in counts)
            inertias += [fit.inertia_ for fit in fits]
            progress(len(inertias) / most_clusters)
    return np.array(inertias) / (inertias[0] or 1)


def elbow(inertia: Array) -> tuple[int, float]:
    """The count furthest below the curve's chord, and the fall into it over the fall out of it."""
    below = np.linspace(inertia[0], inertia[-1], len(inertia)) - inertia
    at = int(below[1:-1].argmax()) + 1
    before, after = inertia[at - 1] - inertia[at], inertia[at] - inertia[at + 1]
    return at + 1, float(before / max(after, 1e-9))


def _scaled(values: dict[str, Array], names: Sequence[str]) -> Array:
    rows = np.array([values[name] for name in names])
    return min_max(np.array([rows.min(axis=1), rows.max(axis=1)]))(rows) if rows.size else rows


def _correlation(scaled: Array) -> Array:
    """NaN for a feature that never varies."""
    varies = np.ptp(scaled, axis=1) > 0.5
    with np.errstate(invalid="ignore", divide="ignore"):
        return np.where(np.outer(varies, varies), np.corrcoef(scaled), np.nan)


def _matrix(names: Sequence[str], matrix: Array) -> Table:
    return {"feature": list(names), **dict(zip(names, matrix))}


def _suggest_features(weighted: Array, correlation: Array) -> list[int]:
    """Those with a loading of at least the mean, less any that repeat a stronger one."""
    chosen: list[int] = []
    for number in np.argsort(-weighted).tolist():
        repeats = (np.abs(correlation[number, chosen]) > _REDUNDANT).any()
        if weighted[number] >= weighted.mean() - 1e-12 and not repeats:
            chosen.append(number)
    return chosen
