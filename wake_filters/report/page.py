"""Puts the page together, and writes it with its tables."""

from __future__ import annotations

import base64
import warnings
from collections.abc import Iterator, Mapping
from pathlib import Path
from xml.etree.ElementTree import Element, tostring

import matplotlib.style

from ..core.aliases import Table
from ..core.csv_table import csv_text
from ..core.version import __version__
from . import measures, paper
from .markup import element
from .plots.style import STYLE
from .study import Study

_SECTIONS = (
    measures.summary,
    paper.clusters,
    measures.cluster_statistics,
    measures.wake_metrics,
    paper.feature_choice,
    paper.mesh_and_frame,
)
_CREDIT = (
    f"Made by wake-clusters {__version__}. The method and the figure numbers are those of Tieghi "
    "et al. (2025), Wind Energy, doi 10.1002/we.70030."
)


def write_report(study: Study, title: str, page: Path, folder: Path) -> None:
    """Write the page, and each table as a CSV file in an existing folder."""
    # The byte order mark makes Excel read names as UTF-8.
    files = {f"{name}.csv": csv_text(t).encode("utf-8-sig") for name, t in _tables(study).items()}
    for name, content in files.items():
        (folder / name).write_bytes(content)
    with matplotlib.style.context(["default", STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        sections = [part for section in _SECTIONS for part in section(study)]
    heading = f"Wake report: {title}"
    head = element(
        "head",
        element("meta", charset="utf-8"),
        element("meta", name="viewport", content="width=device-width, initial-scale=1"),
        element("title", heading),
        element("style", Path(__file__).with_name("page.css").read_text(encoding="utf-8")),
    )
    body = element(
        "body", element("h1", heading), *sections, *_downloads(files), element("footer", _CREDIT)
    )
    html = tostring(element("html", head, body, lang="en-GB"), encoding="utf-8", method="html")
    page.write_bytes(b"<!DOCTYPE html>\n" + html)


def _tables(study: Study) -> dict[str, Table]:
    statistics, metrics = study.statistics, study.metrics
    return {
        "clusters": statistics.clusters,
        "pdfs": statistics.pdfs,
        "cluster_history": statistics.history,
        "rotors": metrics.rotors,
        "stations": metrics.stations,
        "rotor_history": metrics.history,
        **({} if isinstance(study.analysis, str) else vars(study.analysis)),
    }


def _downloads(files: Mapping[str, bytes]) -> Iterator[Element]:
    """The tables travel inside the page too, so that it can be sent alone."""
    yield element("h2", "Tables")
    links = [
        element(
            "a",
            name,
            download=name,
            href="data:text/csv;base64," + base64.b64encode(content).decode("ascii"),
        )
        for name, content in files.items()
    ]
    yield element("nav", *links)
