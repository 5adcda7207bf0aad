"""scikit-learn, imported only when something is to be fitted."""

from __future__ import annotations

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from importlib import import_module
from typing import Any

from .aliases import Array
from .errors import MissingPackageError


def require(module: str) -> Any:
    try:
        return import_module(module)
    # A build for another NumPy fails with anything from ValueError to AttributeError.
    except Exception as error:
        raise MissingPackageError(
            "Training needs scikit-learn, which this Python cannot import "
            f"({type(error).__name__}: {error}). Run `wake-clusters install` in a terminal and "
            "restart ParaView. Apply works without it."
        ) from None


@cache
def _thread_pools() -> Any:
    require("sklearn.cluster")
    return require("threadpoolctl").ThreadpoolController()


@contextmanager
def repeatable() -> Iterator[None]:
    """One thread for each fit: sums then round alike on any machine, and ranks do not fight."""
    with _thread_pools().limit(limits=1), warnings.catch_warnings():
        # Clusters that come out empty are reported by the callers, in the user's terms.
        warnings.simplefilter("ignore", require("sklearn.exceptions").ConvergenceWarning)
        yield


def k_means(points: Array, weights: Array | None, start: Array | int, restarts: int = 10) -> Any:
    """A fitted KMeans for (n, features) points: from given centres, or seeded with restarts."""
    estimator = require("sklearn.cluster").KMeans
    if isinstance(start, int):
        fit = estimator(start, n_init=restarts, random_state=0, tol=1e-5)
    else:
        fit = estimator(len(start), init=start, n_init=1, tol=1e-6)
    # OpenMP's limit holds for one thread, and this may be one of joblib's.
    with _thread_pools().limit(limits=1, user_api="openmp"):
        return fit.fit(points, sample_weight=weights)
