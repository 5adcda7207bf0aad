"""Vorticity, Q and λ2 from the velocity gradient."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from .aliases import Array
from .threads import chunks, each


def _vorticity(gradient: Array) -> Array:
    return gradient[:, [2, 0, 1], [1, 2, 0]] - gradient[:, [1, 2, 0], [2, 0, 1]]


def _q(gradient: Array) -> Array:
    return (np.einsum("nii->n", gradient) ** 2 - np.einsum("nij,nji->n", gradient, gradient)) / 2


def _lambda2(gradient: Array) -> Array:
    """The middle eigenvalue of S² + Ω², which is the symmetric part of the gradient squared."""
    squared = gradient.astype(float) @ gradient
    finite = np.isfinite(squared).all(axis=(1, 2))
    squared[~finite] = 0
    middle = np.linalg.eigvalsh(squared + squared.swapaxes(1, 2))[:, 1] / 2
    return np.where(finite, middle, np.nan).astype(gradient.dtype)


_FORMULAS = {"vorticity": _vorticity, "Q": _q, "Lambda2": _lambda2}
VORTEX_QUANTITIES = tuple(_FORMULAS)


def vortex_quantities(gradient: Array, names: Sequence[str]) -> dict[str, Array]:
    """`gradient[n, i, j]` is the derivative of component i along axis j."""
    pieces = [gradient[chunk] for chunk in chunks(len(gradient))]
    return {name: np.concatenate(each(_FORMULAS[name], pieces)) for name in names}
