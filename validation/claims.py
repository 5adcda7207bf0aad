"""The paper's claims, on dtu10mw. Each function gives what is measured, and whether that holds."""

from __future__ import annotations

from functools import cache, partial
from itertools import permutations
from typing import Callable

import numpy as np

import wake_filters
from wake_filters.core.aliases import Array
from wake_filters.core.analysis import Analysis
from wake_filters.core.features import CARTESIAN_FEATURES, PAPER_FEATURES
from wake_filters.core.model import FAR_WAKE, NEAR_WAKE

from . import runs
from .cases import CASES, about, agreement
from .markdown import table

Finding = tuple[str, bool]

_PLANE, _VOLUME, _ALL = "dtu10mw", "dtu10mw volume", "dtu10mw all fields"
_METHODS = ("Paper", "Robust")
_ALIKE = 0.85
_SWIRL = 1.2


def section() -> str:
    selection = [(claim, *_cells(measure)) for claim, measure in _SELECTION.items()]
    clustering = [
        (claim, *(cell for method in _METHODS for cell in _cells(partial(measure, method))))
        for claim, measure in _CLUSTERING.items()
    ]
    return f"""## The paper's claims

On dtu10mw, trained on the last step. The paper states few tolerances; those in brackets are ours.

{table(["Claim", "Measured", "Holds"], selection)}

{table(["Claim", "Paper method", "Holds", "Robust", "Holds"], clustering)}

Robust starts from the regions' signatures, so finding them again is no independent test.

![The last step of dtu10mw by both methods](images/methods.png)

{_signature_table()}

{_border_table()}"""


def _cells(measure: Callable[[], Finding]) -> tuple[str, str]:
    measured, holds = measure()
    return measured, "yes" if holds else "**no**"


@cache
def _analysis() -> Analysis:
    return wake_filters.analyse(runs.steps(_ALL)[-1])


def _components() -> Finding:
    needed, cumulative = _analysis().suggestion["components"][0], _analysis().explained_variance
    return f"{needed} are needed; 6 explain {cumulative['cumulative'][5]:.0%}", needed <= 6


def _leading() -> Finding:
    loadings = _analysis().loadings
    ranked = [loadings["feature"][n] for n in np.argsort(-loadings["weighted_loading"])]
    last = max(ranked.index("Ux"), ranked.index("k"))
    return f"in falling order: {', '.join(ranked[: max(last + 1, 4)])}", last == 1


def _elbow() -> Finding:
    found = _analysis().suggestion
    clusters, sharpness = found["clusters"][0], found["elbow_sharpness"][0]
    return f"at {clusters}, where the curve flattens {sharpness:.1f} times", clusters == 5


@cache
def _means(method: str, step: int = -1) -> dict[str, Array]:
    clusters = wake_filters.statistics(runs.labelled(_PLANE, method=method)[step]).clusters
    return {name: clusters[f"{name}_mean"] for name in ("Ux", "Ut", "k")}


def _broken_signatures(means: dict[str, Array]) -> list[str]:
    ux, (background, shear, far, breakdown, near) = means["Ux"], means["k"]
    signatures = {
        "1 fastest": ux.argmax() == 0,
        "4 and 5 slowest": ux[3:].max() < ux[:3].min(),
        "1 and 5 calmest": max(background, near) < min(shear, far, breakdown),
        "2 and 4 most turbulent": min(shear, breakdown) > max(background, far, near),
    }
    return [name for name, holds in signatures.items() if not holds]


def _signatures(method: str) -> Finding:
    broken = _broken_signatures(_means(method))
    return f"fails: {'; '.join(broken)}" if broken else "all four", not broken


def _swirl(method: str) -> Finding:
    swirl = abs(_means(method)["Ut"][NEAR_WAKE - 1])
    return f"{swirl:.2f} m/s", abs(swirl / _SWIRL - 1) <= 0.25


def _propagation(method: str) -> Finding:
    trained, count = _means(method), len(runs.steps(_PLANE))
    drift = max(
        np.abs(_means(method, step)[name] - trained[name]).max() / np.ptp(trained[name])
        for step in range(count)
        for name in ("Ux", "k")
    )
    return f"{drift:.0%} at most, over {count} steps", drift <= 0.25


def _plane_and_volume(method: str) -> Finding:
    models = [runs.train(name, method=method) for name in (_PLANE, _VOLUME)]
    on_plane, in_volume = (
        agreement(*(runs.labels(runs.steps(name)[-1], model) for model in models))
        for name in (_PLANE, _VOLUME)
    )
    measured = f"{on_plane:.2f} on the plane, {in_volume:.2f} in the volume"
    return measured, min(on_plane, in_volume) >= _ALIKE


@cache
def _slabs() -> tuple[Array, list[Array], Array, Array]:
    """Half-diameter slabs of the wake: their edges, their cells, cell areas, and borders."""
    step = runs.steps(_ALL)[-1]
    x, y, _ = about(CASES[_ALL], step)[:, 0]
    edges, areas = np.arange(1, x.max() + 0.5, 0.5), np.array(step.compute_cell_sizes()["Area"])
    slabs = [(x > start) & (x < start + 0.5) & (np.abs(y) < 0.75) for start in edges[:-1]]
    sizes = np.array([np.median(areas[slab]) for slab in slabs])
    return edges[1:-1], slabs, areas, sizes[1:] > 2 * sizes[:-1]


def _label_jumps(method: str) -> Array:
    """From each slab to the next, the share of the area that goes to other clusters."""
    _, slabs, areas, _ = _slabs()
    labels = [step["WakeCluster"] for step in runs.labelled(_ALL, method=method)]
    sizes = np.array([sum(np.bincount(own[s], areas[s], 6) for own in labels) for s in slabs])
    return np.abs(np.diff(sizes / sizes.sum(axis=1, keepdims=True), axis=0)).sum(axis=1) / 2


def _borders(method: str) -> Finding:
    jumps, border = _label_jumps(method), _slabs()[3]
    at, elsewhere = jumps[border].max(), jumps[~border].max()
    return f"up to {at:.0%} at a border, {elsewhere:.0%} elsewhere", at <= elsewhere


def _matched_agreement(a: Array, b: Array) -> float:
    return max(agreement(a, np.array([0, *order])[b]) for order in permutations(range(1, 6)))


def _principal_components(method: str) -> Finding:
    on_components = runs.own_labels(
        _ALL, method=method, features=PAPER_FEATURES, principal_components=4
    )
    alike = _matched_agreement(runs.own_labels(_ALL, method=method), on_components)
    return f"{alike:.2f}", alike >= _ALIKE


def _cartesian(method: str) -> Finding:
    cylindrical = runs.own_labels(_PLANE, method=method)
    cartesian = runs.own_labels(_PLANE, method=method, features=CARTESIAN_FEATURES)
    near = np.bincount(cartesian[cylindrical == NEAR_WAKE]).argmax()
    merged = np.mean(cartesian[cylindrical == FAR_WAKE] == near)
    alike = _matched_agreement(cylindrical, cartesian)
    return f"{merged:.0%} merges; the two models agree at {alike:.2f}", merged > 0.5


def _signature_table() -> str:
    rows = [
        (f"{method}: {name} ({unit})", *(f"{value:.2f}" for value in _means(method)[name]))
        for method in _METHODS
        for name, unit in (("Ux", "m/s"), ("Ut", "m/s"), ("k", "m²/s²"))
    ]
    return table(["Mean by cluster", "1", "2", "3", "4", "5"], rows)


def _border_table() -> str:
    edges, slabs, _, border = _slabs()
    q = np.array([step["Q"] for step in runs.steps(_ALL)])
    jumps = {f"{method}: clusters' shares": _label_jumps(method) for method in _METHODS}
    rms = np.array([np.sqrt(np.mean(q[:, slab] ** 2)) for slab in slabs])
    jumps["Root mean square of Q"] = np.abs(np.diff(rms)) / rms[:-1]
    rows = [
        (name, *(f"{x:.0%}" for x in (*own[border], np.median(own[~border]), own[~border].max())))
        for name, own in jumps.items()
    ]
    borders = [f"Border at {x:g} D" for x in edges[border]]
    return table(["Change over half a diameter", *borders, "Elsewhere: median", "Most"], rows)


_SELECTION: dict[str, Callable[[], Finding]] = {
    "6 principal components of the 17 quantities explain 90%": _components,
    "Ux and k have the highest loadings": _leading,
    "The elbow is at 5 clusters": _elbow,
}
_CLUSTERING: dict[str, Callable[[str], Finding]] = {
    "Signatures: 1 is fastest, 4 and 5 slowest, 1 and 5 calmest, 2 and 4 most turbulent": (
        _signatures
    ),
    "The near wake swirls at 1.2 m/s (within 25%)": _swirl,
    "One model serves every step (no cluster's mean Ux or k moves by 25% of the spread "
    "between clusters)": _propagation,
    "Models from the plane and the volume agree (0.85)": _plane_and_volume,
    "No jump where the mesh coarsens (the clusters' shares of the area change no more than "
    "elsewhere)": _borders,
    "The first 4 principal components give the same clusters (0.85, labels matched at best)": (
        _principal_components
    ),
    "Cartesian components merge the far wake into the near wake (over half of it)": _cartesian,
}
