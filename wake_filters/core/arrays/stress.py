"""Finds the Reynolds stress, and reads a tensor in the right order."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from ..aliases import Array
from ..errors import AmbiguousDataError
from . import names
from .catalogue import is_in, only
from .choice import AUTOMATIC, ENSIGHT_ORDER, NONE, PARAVIEW_ORDER, STRESS_ORDERS
from .evidence import is_turbulence
from .order import places, plausible_orders, telling_rows
from .recipe import Recipe, add, as_is, combine
from .search import Search
from .sources import Kind, Labels, Source

_PLACES_AMONG_NINE = [0, 4, 8, 1, 5, 2]


def find_stress(search: Search) -> Recipe | None:
    """The stress in ParaView's order: the tensor that TKEArray names, or else the resolved one."""
    for source in _typed_then_known(search):
        if source is not None and not source.missing:
            where, description = _layout(source, search, needed=6)
            if where == list(range(source.components)):
                return Recipe(source.names, description, source.recipe.formula)
            return combine(description, lambda rows, at=where: rows[:, at], source.recipe)
    return None


def _typed_then_known(search: Search) -> Iterator[Source | None]:
    if search.choice.tke not in (AUTOMATIC, NONE):
        yield _one(search.catalogue.named(search.choice.tke, Kind.TENSOR))
    yield resolved_stress(search)
    yield modelled_stress(search)


def resolved_stress(search: Search) -> Source | None:
    """The stress that is resolved or, for all that its name says, may be."""
    resolved = search.catalogue.best(Kind.TENSOR, names.RESOLVED_STRESS)
    return _one(
        resolved
        or [
            source
            for source in search.catalogue.best(Kind.TENSOR, names.PLAIN_STRESS)
            if _holds_stresses(source, search)
        ]
    )


def modelled_stress(search: Search) -> Source | None:
    return _one(search.catalogue.best(Kind.TENSOR, names.MODELLED_STRESS))


def half_trace(source: Source, search: Search) -> Recipe:
    if source.labels is Labels.CERTAIN or source.missing:
        return _half_sum_of_normals(source)
    (xx, yy, zz, *_), description = _layout(source, search, needed=3)
    return combine(
        f"half the trace of {description}",
        lambda rows: 0.5 * (rows[:, xx] + rows[:, yy] + rows[:, zz]),
        source.recipe,
    )


def _half_sum_of_normals(source: Source) -> Recipe:
    normals = add(*(as_is(name) for name in source.parts[:3] if name is not None))
    return combine(f"half of ({normals.description})", lambda total: 0.5 * total, normals)


def _one(sources: Sequence[Source]) -> Source | None:
    return only(sources, "Reynolds stress", "Set TKEArray to the one to use.")


def _holds_stresses(source: Source, search: Search) -> bool:
    # Whatever the order, the component that is largest in size is a normal stress.
    largest = combine(source.recipe.description, _largest_in_size, source.recipe)
    return is_turbulence(largest, search)


def _largest_in_size(rows: Array) -> Array:
    return rows[np.arange(len(rows)), np.abs(rows).argmax(axis=1)]


def _layout(source: Source, search: Search, needed: int) -> tuple[list[int], str]:
    """Where the source holds xx, yy, zz, xy, yz and xz, and a description that says so."""
    if source.components == 9:
        return _PLACES_AMONG_NINE, _title(source)
    if source.labels is Labels.CERTAIN:
        return places(PARAVIEW_ORDER), source.recipe.description
    order = search.choice.stress_order
    if order == AUTOMATIC:
        order = _order_from_data(source, search, needed)
    return places(order), f"{_title(source)} ({order})"


def _order_from_data(source: Source, search: Search, needed: int) -> str:
    """An order that is right for the first `needed` of xx, yy, zz, xy, yz and xz."""
    rows = telling_rows(*search.sample(source.recipe))
    if not rows.size:
        return PARAVIEW_ORDER
    orders = plausible_orders(rows)
    if not orders:
        raise AmbiguousDataError(
            f"In no known order is {_title(source)} a possible Reynolds stress at most sites. If "
            f"it is one, set StressOrder to {_either(STRESS_ORDERS)}; if not, set TKEArray."
        )
    if source.labels is Labels.LIKELY and PARAVIEW_ORDER in orders:
        return PARAVIEW_ORDER
    if len(orders) > 1 and is_in(source, names.NEVER_ENSIGHT_ORDER):
        orders = [order for order in orders if order != ENSIGHT_ORDER]
    first, *others = (rows[:, places(order)[:needed]] for order in orders)
    if not all(np.allclose(first, other, rtol=0, atol=1e-6 * abs(rows).max()) for other in others):
        raise AmbiguousDataError(
            f"The values of {_title(source)} do not show the order of its components. "
            f"Set StressOrder to {_either(orders)}."
        )
    return orders[0]


def _title(source: Source) -> str:
    return source.stem if source.is_split else source.recipe.description


def _either(orders: Sequence[str]) -> str:
    return " or ".join(map(repr, orders))
