"""Vorticity, Q and λ2 from the velocity gradient."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from .aliases import Array
from .threads import CHUNK, chunks, each


def _vorticity(g: Array) -> Array:
    return np.column_stack([g[2, 1] - g[1, 2], g[0, 2] - g[2, 0], g[1, 0] - g[0, 1]])


def _q(g: Array) -> Array:
    return (np.einsum("iin->n", g) ** 2 - np.einsum("ijn,jin->n", g, g)) / 2


def _lambda2(g: Array) -> Array:
    """The middle eigenvalue of S² + Ω², which is the symmetric part of the gradient squared.

    The closed form for symmetric 3 by 3 matrices is some twenty times quicker than LAPACK.
    """
    squared = np.einsum("ikn,kjn->ijn", g, g).astype(float)
    mean = np.einsum("iin->n", squared) / 3
    xx, yy, zz = (squared[i, i] - mean for i in range(3))
    xy, yz, xz = ((squared[i, j] + squared[j, i]) / 2 for i, j in ((0, 1), (1, 2), (0, 2)))
    size = np.sqrt((xx * xx + yy * yy + zz * zz + 2 * (xy * xy + yz * yz + xz * xz)) / 6)
    determinant = xx * (yy * zz - yz * yz) - xy * (xy * zz - 2 * yz * xz) - yy * xz * xz
    cosine = np.fmin(np.fmax(determinant / (2 * size * size * size), -1), 1)
    return (mean - 2 * size * np.sin(np.arcsin(cosine) / 3)).astype(g.dtype)


_FORMULAS = {"vorticity": _vorticity, "Q": _q, "Lambda2": _lambda2}
VORTEX_QUANTITIES = tuple(_FORMULAS)


def vortex_quantities(gradient: Array, names: Sequence[str]) -> dict[str, Array]:
    """`gradient[n, i, j]` is the derivative of component i along axis j."""

    def derive(chunk: slice) -> list[Array]:
        rows = np.ascontiguousarray(gradient[chunk].transpose(1, 2, 0))
        return [_FORMULAS[name](rows) for name in names]

    found = zip(*each(derive, chunks(len(gradient), CHUNK // 4)))
    return {name: np.concatenate(pieces) for name, pieces in zip(names, found)}
