"""What the user has said about the arrays."""

from __future__ import annotations

from dataclasses import dataclass

from ..errors import SettingError

AUTOMATIC = "Automatic"
NONE = "None"

PARAVIEW_ORDER = "xx yy zz xy yz xz"
ROW_ORDER = "xx xy xz yy yz zz"
ENSIGHT_ORDER = "xx yy zz xy xz yz"
STRESS_ORDERS = (PARAVIEW_ORDER, ROW_ORDER, ENSIGHT_ORDER)


@dataclass(frozen=True)
class ArrayChoice:
    """The filters' VelocityArray, TKEArray and StressOrder. An empty string is Automatic."""

    velocity: str = AUTOMATIC
    tke: str = AUTOMATIC
    stress_order: str = AUTOMATIC

    def __post_init__(self) -> None:
        for field, label, words in (
            ("velocity", "VelocityArray", (AUTOMATIC,)),
            ("tke", "TKEArray", (AUTOMATIC, NONE)),
            ("stress_order", "StressOrder", (AUTOMATIC, *STRESS_ORDERS)),
        ):
            object.__setattr__(self, field, _tidy(getattr(self, field), label, words))
        if self.stress_order not in (AUTOMATIC, *STRESS_ORDERS):
            raise SettingError(
                f"StressOrder cannot be {self.stress_order!r}. Set it to {AUTOMATIC} or one of "
                f"{', '.join(map(repr, STRESS_ORDERS))}."
            )


def _tidy(typed: object, label: str, words: tuple[str, ...]) -> str:
    """Give the fixed words their usual spelling, and leave an array's name as it is."""
    if not isinstance(typed, str):
        raise SettingError(f"{label} cannot be {typed!r}. Give it as text, such as {AUTOMATIC!r}.")
    plain = " ".join(typed.replace(",", " ").lower().split())
    return next((word for word in words if word.lower() == plain), typed) if plain else AUTOMATIC
