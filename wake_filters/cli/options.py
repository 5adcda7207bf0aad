"""The options that the commands share. Each is a filter's property, and a keyword of the API."""

from __future__ import annotations

import argparse
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Callable

Options = Mapping[str, Mapping[str, Any]]
"""Arguments for `add_argument`, by the API's keyword."""


def _vector(summary: str) -> dict[str, Any]:
    return {"type": float, "nargs": 3, "metavar": ("X", "Y", "Z"), "help": summary}


def _one(kind: Callable[[str], object], metavar: str, summary: str) -> dict[str, Any]:
    return {"type": kind, "metavar": metavar, "help": summary}


ROTOR: Options = {
    "rotor_center": _vector("the hub (default: 0 0 0)"),
    "rotor_axis": _vector("the shaft or the wind (default: 1 0 0)"),
    "rotor_diameter": _one(float, "D", "in the data's length unit (default: estimated)"),
    "layout_file": _one(Path, "FILE", "a farm's rotors, as CSV, FLORIS or windIO YAML"),
    "up_direction": _vector("the vertical (default: 0 0 1)"),
    "inflow_speed": _one(float, "U", "the wind speed at the hub (default: measured)"),
}
ARRAYS: Options = {
    "velocity_array": _one(str, "NAME", "a vector, or the first of three scalars"),
    "tke_array": _one(str, "NAME", "total turbulent kinetic energy, or a stress tensor"),
    "stress_order": _one(str, "ORDER", "of a stress tensor's six components"),
}
CLUSTERING: Options = {
    "number_of_clusters": _one(int, "N", "five get the regions' names (default: 5)"),
    "method": _one(str.capitalize, "METHOD", "Robust (default) or Paper"),
    "features": _one(str, "NAMES", "with commas between them (default: Ux,Ur,Ut,k)"),
    "principal_components": _one(int, "N", "cluster on the first N (default: on the features)"),
    "sort_clusters_by": _one(str, "KEY", "with the Paper method: Ux (default) or k"),
}
EXTRA_OUTPUTS: Options = {
    "output_components": {"action": "store_true", "help": "add Ux, Ur and Ut"},
    "compute_confidence": {"action": "store_true", "help": "add WakeConfidence"},
}


def add_command(
    subparsers: Any, name: str, run: Callable[[argparse.Namespace], None], summary: str, output: str
) -> argparse.ArgumentParser:
    """A command that reads a series and writes a file with the suffix `output`."""
    parser = subparsers.add_parser(name, help=summary, description=summary)
    parser.set_defaults(run=run)
    # Before Python 3.14, argparse takes a number such as -4.7e6 for an option.
    parser._negative_number_matcher = re.compile(r"-\.?\d")
    parser.add_argument(
        "input",
        nargs="+",
        type=Path,
        metavar="INPUT",
        help="a .pvd, .series or .foam, one data file, or one file for each time step",
    )
    parser.add_argument("-o", "--output", required=True, type=Path, metavar=f"FILE{output}")
    parser.add_argument(
        "--time-step",
        type=float,
        metavar="DT",
        help="the time between steps, for files that state no times",
    )
    parser.add_argument("-q", "--quiet", action="store_true", help="print only warnings and errors")
    return parser


def add_group(parser: argparse.ArgumentParser, title: str, options: Options) -> Any:
    group = parser.add_argument_group(title)
    for keyword, details in options.items():
        group.add_argument(flag(keyword), default=argparse.SUPPRESS, **details)
    return group


def add_training(parser: argparse.ArgumentParser) -> None:
    add_group(parser, "rotor", ROTOR)
    add_group(parser, "arrays (default: found by name)", ARRAYS)
    add_group(parser, "clustering", CLUSTERING).add_argument(
        "--training-times",
        type=float,
        nargs="+",
        default=(),
        metavar="T",
        help="times whose samples are pooled (default: the last step)",
    )


def add_overwrite(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--overwrite", action="store_true", help="remove an earlier output first")


def flag(keyword: str) -> str:
    return "--" + keyword.replace("_", "-")


def given(arguments: argparse.Namespace, *groups: Options) -> dict[str, Any]:
    """The API's keywords for the options that were typed. The API has the defaults."""
    return {key: value for key, value in vars(arguments).items() if any(key in g for g in groups)}
