"""The one entry point: from a quantity's name to its recipe."""

from __future__ import annotations

from collections.abc import Mapping

from ..aliases import Say
from ..errors import DataError
from . import names
from .catalogue import catalogue_of, only
from .choice import ArrayChoice
from .recipe import Recipe, as_is
from .search import Peek, Search
from .sources import Kind
from .stress import find_stress
from .tke import find_tke
from .velocity import find_velocity

_LOAD_ONE = "Load only one of them, or drop the others with Pass Arrays."


def find(
    quantity: str, catalogue: Mapping[str, int], peek: Peek, choice: ArrayChoice, say: Say
) -> Recipe | None:
    """How to get a quantity from arrays with these names and numbers of components.

    `quantity` is "U", "k", "stress", "vorticity", "p", "nut", "Q", "Lambda2" or a scalar array's
    own name. A missing velocity is an error; any other missing quantity gives None. `peek` is
    called only when names cannot decide, and `say` only for warnings.
    """
    # Sorted, so that every rank asks for the same exchanges in the same order.
    search = Search(catalogue_of(tuple(sorted(catalogue.items()))), peek, choice, say)
    finder = _FINDERS.get(quantity)
    return finder(search) if finder else _find_scalar(quantity, search)


def _find_vorticity(search: Search) -> Recipe | None:
    found = search.catalogue.best(Kind.VECTOR, names.VORTICITY)
    source = only([vector for vector in found if not vector.missing], "vorticity", _LOAD_ONE)
    return source.recipe if source else None


def _find_scalar(quantity: str, search: Search) -> Recipe | None:
    catalogue = search.catalogue
    if catalogue.components.get(quantity) == 1:
        return as_is(quantity)
    if quantity in names.SCALARS:
        found = catalogue.best(Kind.SCALAR, names.SCALARS[quantity])
    elif quantity not in catalogue.components:
        found = tuple(catalogue.named(quantity, Kind.SCALAR))
    else:
        raise DataError(
            f"{quantity!r} has {catalogue.components[quantity]} components, but a scalar is "
            "needed. Take one of them, or the magnitude, with the Calculator."
        )
    source = only(found, f"array for {quantity!r}", _LOAD_ONE)
    return source.recipe if source else None


_FINDERS = {
    "U": find_velocity,
    "k": find_tke,
    "stress": find_stress,
    "vorticity": _find_vorticity,
}
