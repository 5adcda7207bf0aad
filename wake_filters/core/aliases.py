"""Type aliases shared by every layer."""

from typing import Any, Callable, Union

from numpy.typing import NDArray

Array = NDArray[Any]
Index = Union[slice, Array]
Vector = tuple[float, float, float]
Table = dict[str, Any]
"""Columns by name: arrays of numbers, or lists of text."""
Progress = Callable[[float], None]
"""Receives the share of the work that is done. It may raise an exception to stop the work."""
Say = Callable[[str], None]
"""Receives the remarks that a user should see, such as which arrays were chosen."""
