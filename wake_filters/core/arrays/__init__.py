"""Finds velocity, total k and the other quantities under any solver's names."""

from .choice import AUTOMATIC, NONE, STRESS_ORDERS, ArrayChoice
from .quantities import find
from .recipe import Recipe
from .search import Peek

__all__ = ["AUTOMATIC", "NONE", "STRESS_ORDERS", "ArrayChoice", "Peek", "Recipe", "find"]
