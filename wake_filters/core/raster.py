"""Maps in plan view. A site looks itself up in one, whatever the number of rotors or hills."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from .aliases import Array


@dataclass(frozen=True)
class Raster:
    """Square pixels in a frame's x and y. The outermost ones reach on for ever."""

    corner: tuple[float, float]
    step: float
    shape: tuple[int, int]

    @classmethod
    def over(cls, box: Array, finest: float, most_pixels: int) -> Raster:
        width, depth = np.maximum(box[1, :2] - box[0, :2], finest).tolist()
        needed = max((width * depth / most_pixels) ** 0.5, 4 * max(width, depth) / most_pixels)
        # Sizes come in steps, so that a small change to the box leaves the pixels where they are.
        step = finest * 2 ** (np.ceil(4 * np.log2(max(needed / finest, 1))) / 4)
        first = np.floor(box[0, :2] / step + 0.4873)
        shape = (np.floor(box[1, :2] / step + 0.4873) - first + 1).astype(int).tolist()
        x, y = ((first - 0.4873) * step).tolist()
        return cls((x, y), float(step), (shape[0], shape[1]))

    @property
    def size(self) -> int:
        return self.shape[0] * self.shape[1]

    def centres(self, axis: int) -> Array:
        return self.corner[axis] + self.step * (np.arange(self.shape[axis]) + 0.5)

    def pixel(self, x: Array, y: Array) -> Array:
        """The index, into a flattened map, of the pixel under each place."""
        i, j = (
            bin_index(values, corner, 1 / self.step, count)
            for values, corner, count in zip((x, y), self.corner, self.shape)
        )
        i *= self.shape[1]
        i += j
        return i

    def refined(self, factor: int) -> Raster:
        shape = (self.shape[0] * factor, self.shape[1] * factor)
        return Raster(self.corner, self.step / factor, shape)

    def resample(self, values: Array, onto: Raster) -> Array:
        """Interpolate (..., nx, ny) maps linearly onto another raster."""
        along_x, along_y = (
            np.array(
                [np.interp(onto.centres(axis), self.centres(axis), hat) for hat in np.eye(count)]
            )
            for axis, count in enumerate(self.shape)
        )
        return along_x.T @ values @ along_y

    def smoothed(self, values: Array, weights: Array, radius: float) -> Array:
        """Weighted local means of (..., nx, ny) maps; gaps are filled from further away."""
        total, weight = np.zeros(values.shape), np.zeros(self.shape)
        for widening in range(8):
            along_x, along_y = (
                np.exp(-0.5 * (np.subtract.outer(line, line) / (radius * 2**widening)) ** 2)
                for line in (self.centres(0), self.centres(1))
            )
            share = 1e-3**widening
            total += share * (along_x @ (values * weights) @ along_y)
            weight += share * (along_x @ weights @ along_y)
        return total / np.maximum(weight, 1e-300)


def bin_index(values: Array, start: float, per_unit: float, count: int) -> Array:
    """Each value's bin, where the first and last of `count` bins reach on for ever."""
    scaled = values - start
    scaled *= per_unit
    # Unlike clip, these give NaN a bin too.
    np.fmax(scaled, 0, out=scaled)
    return np.fmin(scaled, count - 1, out=scaled).astype(np.int32)
