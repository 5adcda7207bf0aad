"""A filter's properties, declared once: their XML, their setters and their defaults."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from html import escape
from typing import Any, Callable

from ..core.arrays import AUTOMATIC

_TAGS = {str: "StringVectorProperty", int: "IntVectorProperty", float: "DoubleVectorProperty"}


@dataclass(frozen=True)
class Property:
    """Its name in scripts and saved states is its label without the spaces."""

    label: str
    kind: type
    default: Any
    """A tuple is a vector; a list is a list of any length."""
    tooltip: str
    domain: str = ""
    hints: str = ""
    advanced: bool = False
    hidden: bool = False

    @property
    def name(self) -> str:
        return self.label.replace(" ", "")

    def equals(self, value: object) -> str:
        """A condition on which other widgets are shown."""
        return (
            '<PropertyWidgetDecorator type="GenericDecorator" mode="visibility" '
            f'property="{self.name}" value="{value}"/>'
        )

    def shown_if(self, condition: str) -> Property:
        return replace(self, hints=self.hints + condition)

    def xml(self) -> str:
        many = isinstance(self.default, (tuple, list))
        values = list(self.default) if many else [self.default]
        place = "advanced" if self.advanced else "default"
        attributes = {
            "name": self.name,
            "label": self.label,
            "command": f"Set{self.name}",
            "number_of_elements": len(values),
            "panel_visibility": "never" if self.hidden else place,
        }
        if values:
            delimiter = ";" if self.kind is str else " "
            attributes["default_values"] = delimiter.join(map(str, values))
            if self.kind is str and many:
                attributes["default_values_delimiter"] = delimiter
        if isinstance(self.default, list):
            attributes.update(
                repeat_command=1,
                number_of_elements_per_command=1,
                clean_command=f"Clear{self.name}",
            )
        written = " ".join(f'{key}="{escape(str(value))}"' for key, value in attributes.items())
        tag = _TAGS[self.kind]
        return (
            f"<{tag} {written}>{self.domain}<Documentation>{escape(self.tooltip)}</Documentation>"
            f"<Hints>{self.hints}</Hints></{tag}>"
        )

    def methods(self) -> dict[str, Callable[..., None]]:
        """Setters only store: a state restores properties in any order."""
        name, default = self.name, self.default

        def store(algorithm: Any, *values: Any) -> None:
            if isinstance(default, list):
                algorithm.set(name, [*algorithm.values[name], *values])
            else:
                algorithm.set(name, values if isinstance(default, tuple) else values[0])

        def clear(algorithm: Any) -> None:
            algorithm.set(name, [])

        return {
            f"Set{name}": store,
            **({f"Clear{name}": clear} if isinstance(default, list) else {}),
        }


def either(*conditions: str) -> str:
    return (
        '<PropertyWidgetDecorator type="CompositeDecorator">'
        f'<Expression type="or">{"".join(conditions)}</Expression></PropertyWidgetDecorator>'
    )


def plane_handle(label: str, origin: Property, normal: Property, condition: str = "") -> str:
    """The XML that lets two properties be dragged in the 3D view."""
    return f"""
    <PropertyGroup label="{label}" panel_widget="InteractivePlane">
      <Property function="Origin" name="{origin.name}"/>
      <Property function="Normal" name="{normal.name}"/>
      <Property function="Input" name="Input"/>
      <Hints>{condition}</Hints>
    </PropertyGroup>"""


def switch(label: str, tooltip: str, advanced: bool = False) -> Property:
    return Property(label, int, 0, tooltip, '<BooleanDomain name="bool"/>', advanced=advanced)


def count(
    label: str, default: int, least: int, most: int, tooltip: str, advanced: bool = False
) -> Property:
    domain = f'<IntRangeDomain name="range" min="{least}" max="{most}"/>'
    return Property(label, int, default, tooltip, domain, advanced=advanced)


def choice(label: str, choices: Sequence[str], tooltip: str, advanced: bool = False) -> Property:
    entries = "".join(f'<String value="{escape(entry)}"/>' for entry in choices)
    domain = f'<StringListDomain name="list">{entries}</StringListDomain>'
    return Property(label, str, choices[0], tooltip, domain, advanced=advanced)


def array(label: str, tooltip: str) -> Property:
    domain = (
        f'<ArrayListDomain name="array_list" none_string="{AUTOMATIC}"><RequiredProperties>'
        '<Property name="Input" function="Input"/></RequiredProperties></ArrayListDomain>'
    )
    return Property(label, str, AUTOMATIC, tooltip, domain)


def file(label: str, extensions: str, description: str, tooltip: str) -> Property:
    hints = f'<FileChooser extensions="{extensions}" file_description="{description}"/>'
    return Property(label, str, "", tooltip, '<FileListDomain name="files"/>', hints)


def input_xml(name: str, port: int, tooltip: str, optional: bool = False) -> str:
    return f"""
    <InputProperty name="{name}" command="SetInputConnection" port_index="{port}">
      <ProxyGroupDomain name="groups">
        <Group name="sources"/><Group name="filters"/>
      </ProxyGroupDomain>
      <DataTypeDomain name="input_type"><DataType value="vtkDataObject"/></DataTypeDomain>
      <InputArrayDomain name="input_array" optional="1"/>
      <Documentation>{escape(tooltip)}</Documentation>
      <Hints>{"<Optional/>" * optional}</Hints>
    </InputProperty>"""
