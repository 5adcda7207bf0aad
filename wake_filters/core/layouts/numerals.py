"""Numbers as spreadsheets write them, with a decimal point or a decimal comma."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from typing import NamedTuple

from .source import Place


class Numeral(NamedTuple):
    """A number's text, and where it stands."""

    text: str
    heading: str
    place: Place

    def __str__(self) -> str:
        return f"{self.text[:40]!r} under {self.heading!r}"


def _pattern(decimal: str, thousands: str) -> re.Pattern[str]:
    grouped = rf"[1-9]\d{{0,2}}(?:[{thousands}\s'\u2019]\d{{3}})+"
    return re.compile(rf"([+-]?)({grouped}|\d+|(?=[{decimal}]\d))(?:[{decimal}](\d*))?(e[+-]?\d+)?")


_POINT, _COMMA = _pattern(".", ","), _pattern(",", ".")


def read_numbers(numerals: Sequence[Numeral], prefer_point: bool) -> list[float]:
    """Reads all with one decimal mark, so that a plain 0,5 settles what 1,234 means.

    `prefer_point` is for files whose writer would not have used points between thousands.
    """
    points = [_value(numeral.text, _POINT) for numeral in numerals]
    commas = [_value(numeral.text, _COMMA) for numeral in numerals]
    for numeral, point, comma in zip(numerals, points, commas):
        if point is None and comma is None:
            raise numeral.place.error(f"{numeral} is not a finite number. Write one, as in 178.3.")
    if None in points and None in commas:
        first, second = (numerals[i] for i in sorted((points.index(None), commas.index(None))))
        raise second.place.error(
            f"{second} and {first} on line {first.place.line} have different decimal marks. "
            "Use the same throughout."
        )
    if None not in points and None not in commas:
        for numeral, point, comma in zip(numerals, points, commas):
            if point != comma and not (prefer_point and "." in numeral.text):
                raise numeral.place.error(
                    f"{numeral} could be {point:g} or {comma:g}. "
                    "Remove the thousands separator, or add a 0 to the decimals."
                )
    return [value for value in (commas if None in points else points) if value is not None]


def _value(text: str, pattern: re.Pattern[str]) -> float | None:
    match = pattern.fullmatch(text.lower().replace("\N{MINUS SIGN}", "-"))
    if not match:
        return None
    sign, whole, fraction, exponent = match.groups("")
    digits = re.sub(r"\D", "", whole)
    value = float(f"{sign}0{digits}.{fraction}{exponent}")
    return value if math.isfinite(value) else None
