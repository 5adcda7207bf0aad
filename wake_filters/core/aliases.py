"""Type aliases shared by every layer."""

from typing import Any, Callable, Union

from numpy.typing import NDArray

Array = NDArray[Any]
Index = Union[slice, Array]
Vector = tuple[float, float, float]
Say = Callable[[str], None]
"""Receives the remarks that a user should see, such as which arrays were chosen."""
