"""The scripts that the plugin is measured against, for a rotor at the origin along x."""

from __future__ import annotations

from typing import Any

import numpy as np
from sklearn.cluster import KMeans
from sklearn.preprocessing import MinMaxScaler
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkFiltersCore import vtkCellCenters

from wake_filters.core.aliases import Array
from wake_filters.datasets.blocks import leaves
from wake_filters.datasets.centres import sites_of
from wake_filters.datasets.parts import Part

from .meshes import DIAMETER, run


def _joined(arrays: list[Array]) -> Array:
    return arrays[0] if len(arrays) == 1 else np.concatenate(arrays)


class Scripts:
    """The careful ones start from single arrays, with the geometry already worked out."""

    def __init__(self, data: Any) -> None:
        self._parts = [Part(leaf, leaf.GetCellData().HasArray("U")) for leaf in leaves(data)]
        self.velocity, self.k = (
            _joined([part.arrays([name])[name] for part in self._parts]) for name in ("U", "k")
        )
        self.points = _joined(
            [
                sites_of(part, np.zeros(3)).offsets(slice(0, part.count), np.zeros(3)).T
                for part in self._parts
            ]
        )
        self._cos, self._sin = self._azimuth(self.points)

    def read_once(self) -> None:
        self.velocity.max()
        self.k.max()

    def careful_train(self) -> Array:
        table = self.features()
        self._scaler = MinMaxScaler().fit(table)
        self._means = KMeans(5, n_init=1, random_state=0).fit(self._scaler.transform(table))
        return self._means.labels_

    def careful_apply(self) -> Array:
        return self._means.predict(self._scaler.transform(self.features()))

    def first_apply(self) -> Array:
        """What a user writes first: Cell Centers, NumPy and scikit-learn at every step."""
        points = self.points
        if self._parts[0].on_cells:
            centres = [run(vtkCellCenters(), part.leaf) for part in self._parts]
            points = _joined([vtk_to_numpy(own.GetPoints().GetData()) for own in centres])
        table = self._project(*self._azimuth(points), slice(len(points)))
        return self._means.predict(self._scaler.transform(table))

    def features(self) -> Array:
        return self._project(self._cos, self._sin, slice(None))

    def gradient_features(self, image: Any) -> list[Array]:
        """With vorticity, Q and λ2, from NumPy's own gradient."""
        grid = self.velocity.reshape(*(np.array(image.GetDimensions()[::-1]) - 1), 3)
        along = np.gradient(grid, *image.GetSpacing()[::-1], axis=(0, 1, 2))[::-1]
        gradient = np.stack(list(along), axis=-1).reshape(-1, 3, 3)
        spin = gradient[:, [2, 0, 1], [1, 2, 0]] - gradient[:, [1, 2, 0], [2, 0, 1]]
        squared = gradient @ gradient
        return [
            self.features(),
            self._cos * spin[:, 1] + self._sin * spin[:, 2],
            self._cos * spin[:, 2] - self._sin * spin[:, 1],
            -np.trace(squared, axis1=1, axis2=2) / 2,
            np.linalg.eigvalsh(squared + squared.swapaxes(1, 2))[:, 1] / 2,
        ]

    def statistics(self, labels: Array, sizes: Array) -> list[Any]:
        table, energy = self.features(), (self.velocity**2).sum(axis=1) / 2
        ranges, results = np.column_stack([table.min(axis=0), table.max(axis=0)]), []
        for label in range(1, 6):
            own = labels == label
            weights = sizes[own]
            results += [own.sum(), weights.sum(), weights @ energy[own], weights @ self.k[own]]
            for column, span in zip(table[own].T, ranges):
                mean = np.average(column, weights=weights)
                results += [mean, np.average((column - mean) ** 2, weights=weights)]
                results += [np.histogram(column, 64, tuple(span), weights=weights)]
        return results

    def prepare_metrics(self) -> None:
        x, y, z = self.points.T / DIAMETER
        self._tube = (x > 0.125) & (np.abs(y) < 1.6) & (np.abs(z) < 1.6)
        self._y, self._z = y[self._tube], z[self._tube]
        self._station = (x[self._tube] * 4 - 0.5).astype(int)
        self._disc = np.hypot(self._y, self._z) < 0.5

    def metrics(self, labels: Array, sizes: Array) -> list[Array]:
        station, weights, own = self._station, sizes[self._tube], labels[self._tube]
        speed, k = self.velocity[self._tube, 0], self.k[self._tube]
        peaks = np.array([(11.4 - speed[station == n]).max() for n in range(station.max() + 1)])
        excess = np.maximum(11.4 - speed - peaks[station] / 2, 0) * weights
        moments = (1, self._y, self._z, self._y**2, self._z**2)
        in_disc = (1, speed, k, own == 5, own == 4)
        return [np.bincount(station, excess * term) for term in moments] + [
            np.bincount(station, weights * self._disc * term) for term in in_disc
        ]

    def _azimuth(self, points: Array) -> tuple[Array, Array]:
        angle = np.arctan2(points[:, 2], points[:, 1])
        return np.cos(angle).astype(self.k.dtype), np.sin(angle).astype(self.k.dtype)

    def _project(self, cos: Array, sin: Array, rows: slice) -> Array:
        u, v, w = self.velocity[rows].T
        return np.column_stack([u, cos * v + sin * w, cos * w - sin * v, self.k[rows]])
