"""The parts of the page as elements, which keep any text as text."""

from __future__ import annotations

import base64
import io
from collections.abc import Mapping
from typing import Any
from xml.etree.ElementTree import Element

import numpy as np
from matplotlib.figure import Figure

from ..core.aliases import Table

_DOTS_PER_INCH = 130


def element(tag: str, *content: Element | str, **attributes: str) -> Element:
    """Either one text or any number of elements go inside."""
    made = Element(tag, attributes)
    for part in content:
        if isinstance(part, str):
            made.text = part
        else:
            made.append(part)
    return made


def figure(title: str, plot: Figure | str, caption: str = "") -> Element:
    """A text in place of the plot says why there is none."""
    if isinstance(plot, str):
        return element("figure", element("h3", title), element("p", plot, role="note"))
    png = io.BytesIO()
    plot.savefig(png, format="png", dpi=_DOTS_PER_INCH)
    source = "data:image/png;base64," + base64.b64encode(png.getvalue()).decode("ascii")
    image = element("img", src=source, alt=title)
    return element("figure", element("h3", title), image, element("figcaption", caption))


def table(columns: Table, headings: Mapping[str, str]) -> Element:
    """The columns that have a heading."""
    head = element("tr", *(_cell("th", text, columns[name][0]) for name, text in headings.items()))
    rows = zip(*(columns[name] for name in headings))
    body = [element("tr", *(_cell("td", _text(value), value) for value in row)) for row in rows]
    return element("div", element("table", element("thead", head), element("tbody", *body)))


def _cell(tag: str, text: str, like: Any) -> Element:
    return element(tag, text, **{"class": "text" if isinstance(like, str) else "number"})


def _text(value: Any) -> str:
    if isinstance(value, str):
        return value
    if np.isnan(value):
        return "n/a"
    return f"{value:,.0f}" if 100 <= abs(value) < 1e13 else f"{value:.3g}"
