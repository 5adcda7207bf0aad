"""The sections that follow the paper, under its figure numbers."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from xml.etree.ElementTree import Element

from ..core.analysis import Analysis
from .markup import element, figure
from .plots import distributions, maps, selection
from .snapshots import Snapshot
from .study import CARTESIAN, GRID_QUANTITIES, Study

TITLES = {
    4: "Correlation of the velocity components",
    5: "Explained variance",
    6: "Weighted loadings",
    7: "Correlation of the features",
    8: "Inertia against the number of clusters",
    9: "The clusters",
    10: "Cluster by cluster",
    11: "Ux against k",
    12: "PDFs of the training features",
    13: "The same model at other times",
    14: "PDFs at those times",
    17: "PDFs of the subgrid viscosity and of Q",
    18: "Cylindrical against Cartesian components",
    19: "PDFs of Uy and Uz in the Cartesian clusters",
}
NO_MAP = "The data lies along a line, so there is no plane to draw."
_ONE_STEP = "This needs a series with a wake at two time steps or more."
_PDFS = "Weighted by cell size. A tall peak of the background is cut off."


def _title(number: int) -> str:
    return f"Fig. {number}. {TITLES[number]}"


def clusters(study: Study) -> Iterator[Element]:
    trained, instants = study.trained, _instants(study)
    mapped, has_k = bool(trained.pictures), "k" in trained.sample
    yield element("h2", "Clusters")
    yield figure(
        _title(9),
        maps.overview(trained) if mapped else NO_MAP,
        f"At {moment(study, trained.time)}. " * (len(study.times) > 1)
        + "x runs downstream, y to its left and z up, from the "
        + ("hub." if len(study.model.survey.farm.rotors) == 1 else "middle of the farm.")
        + " The cuts pass through a hub." * (len(trained.pictures) > 1),
    )
    yield figure(
        _title(10),
        maps.cluster_by_cluster(trained) if mapped else NO_MAP,
        "Each cluster alone, coloured by Ux" + (" and by k." if has_k else ". The data has no k."),
    )
    yield figure(
        _title(11),
        distributions.pair_plot(trained) if has_k else "The data has no k to plot against Ux.",
        "A random sample of each cluster."
        + " The model subtracts the inflow first, so in shear the clusters overlap here."
        * study.model.subtracts_inflow,
    )
    yield figure(_title(12), distributions.pdfs({"": trained}, study.model.features.names), _PDFS)

    yield element("h2", "Over time")
    if len(instants) < 2:
        yield from (figure(_title(number), _ONE_STEP) for number in (13, 14))
        return
    yield figure(_title(13), maps.side_by_side(instants) if mapped else NO_MAP)
    shared = [n for n in ("Ux", "k") if all(n in s.statistics.pdfs for s in instants.values())]
    yield figure(_title(14), distributions.pdfs(instants, shared), _PDFS)


def feature_choice(study: Study) -> Iterator[Element]:
    yield element("h2", "Features and the number of clusters")
    if isinstance(study.analysis, str):
        yield from (figure(_title(number), study.analysis) for number in range(4, 9))
        return
    farm = study.model.survey.farm
    yield element(
        "p",
        "As in the paper: one step, with cells unweighted and scaled from minimum to maximum."
        + f" Cylindrical components are about rotor {farm.running.index(True) + 1} alone."
        * (len(farm.rotors) > 1),
    )
    yield from _analysis_figures(study.analysis, ", ".join(study.model.features.names))


def mesh_and_frame(study: Study) -> Iterator[Element]:
    trained, cartesian = study.trained, study.cartesian
    yield element("h2", "Mesh and frame of reference")
    found = [name for name in GRID_QUANTITIES if name in trained.statistics.pdfs]
    lacking = " and no ".join(name for name in GRID_QUANTITIES if name not in found)
    why = f"The data has no {lacking}." + " Q can be derived only in a volume." * ("Q" not in found)
    yield figure(
        _title(17),
        distributions.pdfs({"": trained}, found) if found else why,
        f"{_PDFS} {why}" if lacking else _PDFS,
    )
    if isinstance(cartesian, str):
        yield from (figure(_title(number), cartesian) for number in (18, 19))
        return
    both = {", ".join(own.model.features.names): own for own in (trained, cartesian)}
    yield figure(
        _title(18),
        maps.side_by_side(both) if trained.pictures else NO_MAP,
        "Two models, trained alike but for the features named above each.",
    )
    yield figure(_title(19), distributions.pdfs({"": cartesian}, list(CARTESIAN.values())), _PDFS)


def moment(study: Study, time: float) -> str:
    if study.timed:
        return f"t = {time:g} s"
    return f"step {time:g}" if len(study.times) > 1 else "the only step"


def _instants(study: Study) -> Mapping[str, Snapshot]:
    return {moment(study, snapshot.time): snapshot for snapshot in study.instants}


def _analysis_figures(analysis: Analysis, elbow_features: str) -> Iterator[Element]:
    advice = {name: column[0] for name, column in analysis.suggestion.items()}
    yield figure(_title(4), selection.correlation(analysis.velocity_correlation))
    yield figure(
        _title(5),
        selection.explained_variance(analysis.explained_variance),
        f"{advice['components']} of {len(analysis.loadings['feature'])} components reach 90%. "
        "The paper needs 6 of 17.",
    )
    yield figure(
        _title(6),
        selection.loadings(analysis.loadings),
        f"Summed over those components. Suggested features, in blue: {advice['features']}.",
    )
    yield figure(_title(7), selection.correlation(analysis.correlation))
    yield figure(
        _title(8),
        selection.inertia(analysis.inertia, advice["clusters"]),
        f"On {elbow_features}. The elbow is at {advice['clusters']} clusters. {advice['note']}",
    )
