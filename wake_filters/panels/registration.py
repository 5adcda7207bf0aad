"""Makes a class known to ParaView."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, Callable

from paraview.util.vtkAlgorithm import smhint, smproperty, smproxy

from .properties import input_xml

MENU = "Wake Clusters"


def with_properties(cls: Any) -> str:
    """Give the class its setters, and return the XML of its properties in their order."""
    for declared in cls.properties:
        for name, method in declared.methods().items():
            setattr(cls, name, method)
    return "".join(declared.xml() for declared in cls.properties)


def wake_filter(label: str, extra_xml: str = "", first_table: str = "") -> Callable[[Any], Any]:
    """Put a filter in the menu. The first paragraph of its docstring is its help.

    `first_table` names the output port that opens in a spreadsheet.
    """

    def register(cls: Any) -> Any:
        summary = " ".join(cls.__doc__.split("\n\n")[0].split())
        ports = "".join(
            f'<OutputPort name="{name}" index="{index}"/>' for index, name in enumerate(cls.ports)
        )
        xml = (
            f'<Documentation short_help="{summary}" long_help="{summary}">{summary}</Documentation>'
            + with_properties(cls)
            # A handle sits where its first property is, and Input is one of them.
            + input_xml("Input", 0, cls.input_help)
            + extra_xml
            + ports * (len(cls.ports) > 1)
        )
        hints = _table_hints(cls.ports, first_table) if first_table else ""
        cls = smproperty.xml(xml)(cls)
        cls = smhint.xml(f'<ShowInMenu category="{MENU}"/>{hints}')(cls)
        return smproxy.filter(label=label, support_reload=False)(cls)

    return register


def _table_hints(ports: Mapping[str, str], first: str) -> str:
    """Left alone, the GUI opens a view for every table and hides the data that was measured."""
    views = (
        f'<View type="{"SpreadSheetView" if name == first else "None"}" port="{index}"/>'
        for index, (name, kind) in enumerate(ports.items())
        if kind == "vtkTable"
    )
    return "".join(views) + '<Visibility replace_input="0"/>'
