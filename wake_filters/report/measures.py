"""The sections in figures: what was trained, the clusters' sizes and the wake metrics."""

from __future__ import annotations

from collections.abc import Iterator
from xml.etree.ElementTree import Element

import numpy as np

from ..core.frame import in_words
from .markup import element, figure, table
from .paper import NO_MAP, moment
from .plots import maps, metrics
from .plots.style import unit_of
from .study import Study

_ROTORS = {
    "turbine": "Rotor",
    "name": "Name",
    "near_wake_length": "Near wake (D)",
    "breakdown_start": "Breakdown starts (D)",
    "meander_station": "Meander taken at (D)",
    "meander_amplitude": "Meander amplitude (D)",
    "strouhal": "Strouhal number",
    "reason": "Why n/a",
}


def summary(study: Study) -> Iterator[Element]:
    model, farm = study.model, study.model.survey.farm
    first, last = (moment(study, time) for time in (study.times[0], study.times[-1]))
    hub = in_words(np.array(farm.rotors[0].center), farm.frame.length / 1000)
    facts = {
        "Time steps": f"{len(study.times)}" + f", from {first} to {last}" * (first != last),
        "Trained on": ", ".join(moment(study, time) for time in model.trained_on["times"]),
        "Method": f"{model.method}, on {', '.join(model.features.names)}",
        "Rotors": f"1, at {hub}" if len(farm.rotors) == 1 else str(len(farm.rotors)),
        "Diameter D": f"{farm.frame.length:.4g} m" + ", the median" * (len(farm.rotors) > 1),
        "Inflow": f"{model.survey.inflow.speed:.3g} m/s, along {in_words(farm.frame.axes[0])}",
    }
    pairs = ((element("dt", term), element("dd", fact)) for term, fact in facts.items())
    yield element("dl", *(part for pair in pairs for part in pair))
    notes = [*study.remarks, "Units are given as if the data is in metres and seconds."]
    yield element("ul", *(element("li", note) for note in notes))


def cluster_statistics(study: Study) -> Iterator[Element]:
    clusters, history = study.statistics.clusters, study.statistics.history
    yield element("h2", "Cluster statistics")
    yield element("p", "Weighted by cell size" + ", over all steps" * (len(study.times) > 1) + ".")
    headings = {
        "cluster": "Cluster",
        "name": "Name",
        "count": "Count",
        "size": "Size (m³, or m² on a plane)",
        "share": "Share (%)",
        **{f"{n}_mean": f"Mean {n} ({unit_of(n)})" for n in study.model.features.names},
    }
    yield table({**clusters, "share": 100 * clusters["share"]}, headings)
    if len(history["time"]) > 1 and np.isfinite(clusters["size"]).all():
        plot = metrics.sizes(history, study.model.names, _time_label(study))
        yield figure("Sizes over time", plot)


def wake_metrics(study: Study) -> Iterator[Element]:
    found = study.metrics
    yield element("h2", "Wake metrics")
    headings = {
        n: h for n, h in _ROTORS.items() if n not in ("name", "reason") or any(found.rotors[n])
    }
    yield table(found.rotors, headings)
    by_station = metrics.known(found.stations, metrics.BY_STATION)
    yield figure(
        "By downstream station",
        metrics.by_rotor(found.stations, "x", "distance behind the rotor / D", by_station)
        if by_station
        else "The data reaches no station behind a rotor.",
        "Means over the steps. " * (len(study.times) > 1)
        + "Where a figure is missing, stations.csv says why.",
    )
    if any(map(len, found.center_lines)):
        yield figure(
            "Centre lines",
            maps.overview(study.trained, found.center_lines) if study.trained.pictures else NO_MAP,
            f"The mean centre, over the clusters at {moment(study, study.trained.time)}.",
        )
    over_time = metrics.known(found.history, metrics.OVER_TIME)
    if len(study.times) > 1 and over_time:
        yield figure(
            "Step by step",
            metrics.by_rotor(found.history, "time", _time_label(study), over_time),
            "The centre is that at the station where the meander is taken.",
        )


def _time_label(study: Study) -> str:
    return "time (s)" if study.timed else "step"
