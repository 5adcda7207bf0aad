"""Fits the centroids to pooled samples, and puts them in label order."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from .aliases import Array
from .errors import DataError, SettingError
from .features import Features
from .kmeans import k_means
from .model import REGION_NAMES
from .regions import can_have_regions, doubt, neutral_names, signatures
from .settings import Clustering
from .training_set import Samples

# Each signature joins the samples with this share of their weight. High shear and far wake
# divide one smooth range of k, along which a free k-means drifts from one step to the next.
ANCHOR_WEIGHT = 0.15
# Gusts of up to this many standard deviations stay in the background.
_GUST = 2.6


@dataclass(frozen=True, eq=False)
class Fit:
    centres: Array
    names: tuple[str, ...]
    doubt: str | None = None
    """Why the names are neutral, where the five regions were looked for."""


def fit_robust(scaled: Samples, features: Features, clustering: Clustering, noise: float) -> Fit:
    """`noise` is the scatter of the undisturbed Ux, on the samples' scale."""
    why = None
    if can_have_regions(features, clustering.clusters):
        centres, members = _cluster(scaled, clustering, signatures(features))
        why = doubt(scaled, members, features)
        if why is None:
            return Fit(centres, REGION_NAMES)
    centres, _ = _cluster(_with_one_background(scaled, features, noise), clustering)
    background = np.linalg.norm(centres, axis=1).argmin()
    falling = np.argsort(-_column(centres, features, "Ux"), kind="stable")
    order = [background, *falling[falling != background]]
    return Fit(centres[order], neutral_names(len(centres)), why)


def fit_paper(scaled: Samples, features: Features, clustering: Clustering) -> Fit:
    if clustering.sort_by == "k" and "k" not in features.names:
        raise SettingError("SortClustersBy is k, which is not among the features. Sort by Ux.")
    centres, members = _cluster(scaled, clustering)
    sign = 1 if clustering.sort_by == "k" else -1
    order = np.argsort(sign * _column(centres, features, clustering.sort_by), kind="stable")
    if not can_have_regions(features, clustering.clusters) or clustering.sort_by != "Ux":
        return Fit(centres[order], neutral_names(len(centres)))
    why = doubt(scaled, np.argsort(order)[members], features)
    return Fit(centres[order], neutral_names(len(centres)) if why else REGION_NAMES, why)


def background_margin(centres: Array, features: Features, noise: float) -> float:
    """How far the background must reach past its half-way borders to hold the inflow's gusts."""
    gust = -_GUST * noise * (np.array(features.names) == "Ux")
    distances = ((centres - gust) ** 2).sum(axis=1)
    room = ((centres[1:] - centres[0]) ** 2).sum(axis=1).min()
    return float(np.clip(distances[0] - distances[1:].min(), 0, 0.8 * room))


def _column(centres: Array, features: Features, name: str) -> Array:
    """One feature of the centroids; without it, the first stands in."""
    return centres[:, features.names.index(name) if name in features.names else 0]


def _with_one_background(scaled: Samples, features: Features, noise: float) -> Samples:
    """The samples with the undisturbed ones drawn to a point, so that no cluster splits gusts."""
    if "Ux" not in features.names:
        return scaled
    calm = _column(scaled.features.T, features, "Ux") > -max(2 * noise, 0.03)
    if "k" in features.names:
        calm &= _column(scaled.features.T, features, "k") < 0.15
    return replace(scaled, features=np.where(calm, 0, scaled.features))


def _cluster(
    scaled: Samples, clustering: Clustering, anchors: Array | None = None
) -> tuple[Array, Array]:
    """The centroids, and each sample's cluster."""
    points, weights, count = scaled.features.T, scaled.weights, clustering.clusters
    if len(points) < 4 * count:
        raise DataError(
            f"Only {len(points)} valid cells lie in the wake, too few for {count} clusters. Use "
            "data that holds more of it, or lower NumberOfClusters."
        )
    mean, basis = np.zeros(points.shape[1]), None
    if clustering.principal_components:
        mean, basis = _leading_components(points, weights, clustering.principal_components)
    if anchors is not None:
        points = np.vstack([points, anchors])
        weights = np.append(weights, np.full(count, ANCHOR_WEIGHT * weights.sum()))
    if basis is not None:
        points = (points - mean) @ basis.T
    fit = k_means(points, weights, int(count) if anchors is None else points[-count:])
    if np.count_nonzero(np.bincount(fit.labels_)) < count:
        raise DataError(
            f"The data has fewer than {count} distinct values of the features. Lower "
            "NumberOfClusters."
        )
    # Put back among the features, centroids pick out the same sites as among the components.
    centres = fit.cluster_centers_ if basis is None else mean + fit.cluster_centers_ @ basis
    return centres, fit.labels_[: len(scaled.weights)]


def _leading_components(points: Array, weights: Array, count: int) -> tuple[Array, Array]:
    """The mean and the principal axes in rows. scikit-learn's PCA takes no weights."""
    covariance = np.atleast_2d(np.cov(points.T, aweights=weights))
    return np.average(points, 0, weights), np.linalg.eigh(covariance)[1].T[::-1][:count]
