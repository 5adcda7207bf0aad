"""Finds the velocity."""

from __future__ import annotations

from ..errors import DataError
from . import names
from .catalogue import only
from .choice import AUTOMATIC
from .recipe import Recipe, combine
from .search import Search
from .sources import Kind, Source

_CHOOSE = "Set VelocityArray to the one to use."
_FORMS = "Set VelocityArray to a vector's name, or to three scalars' names separated by commas."


def find_velocity(search: Search) -> Recipe:
    recipe = velocity_if_any(search)
    if recipe is None:
        raise DataError(f"No array has a known name for velocity. {_remedy(search)}")
    return recipe


def velocity_if_any(search: Search) -> Recipe | None:
    if search.choice.velocity != AUTOMATIC:
        return _velocity(_typed(search), search)
    for table in (names.VELOCITY, names.MOMENTUM, names.MEAN_VELOCITY):
        source = only(search.catalogue.best(Kind.VECTOR, table), "velocity", _CHOOSE)
        if source is not None and (table is not names.MOMENTUM or _density(search)):
            return _velocity(source, search)
    return None


def _velocity(source: Source, search: Search) -> Recipe:
    recipe = source.recipe
    for axis in source.missing:
        search.say(
            f"The velocity ({recipe.description}) has two components, so its {'xyz'[axis]} "
            "component is taken as zero."
        )
    if "Ux" in source.names and {"Ur", "Ut"} <= search.catalogue.components.keys():
        search.say(
            "Ux stands beside Ur and Ut, so it may be the axial velocity from an earlier filter, "
            "not the x component. Turn that filter's components off, or use the original data."
        )
    momenta = search.catalogue.best(Kind.VECTOR, names.MOMENTUM)
    density = _density(search) if any(source.names == m.names for m in momenta) else None
    if density is None:
        return recipe
    return combine(
        f"{recipe.description} over {density.recipe.description}",
        lambda momentum, mass: momentum / mass[:, None],
        recipe,
        density.recipe,
    )


def _density(search: Search) -> Source | None:
    found = search.catalogue.best(Kind.SCALAR, names.DENSITY)
    return only(found, "density", "Load only one of them.")


def _typed(search: Search) -> Source:
    typed = search.choice.velocity
    source = only(search.catalogue.named(typed, Kind.VECTOR), "velocity", _CHOOSE)
    if source is not None:
        return source
    pieces = typed.split(",")
    if len(pieces) not in (2, 3):
        raise DataError(
            f"VelocityArray is {typed!r}, which is neither a vector nor the first of three "
            f"scalars. {_remedy(search)}"
        )
    parts = tuple(_typed_component(piece, search) for piece in pieces)
    if len(set(parts)) < len(parts):
        raise DataError(f"VelocityArray is {typed!r}, which names one array twice. {_FORMS}")
    return Source(Kind.VECTOR, typed, (*parts, None)[:3], 3)


def _typed_component(typed: str, search: Search) -> str:
    source = only(search.catalogue.named(typed, Kind.SCALAR), "component", _CHOOSE)
    if source is None:
        raise DataError(
            f"VelocityArray names {typed.strip()!r}, which is not a scalar array. {_remedy(search)}"
        )
    return source.names[0]


def _remedy(search: Search) -> str:
    return f"{search.catalogue.listing()} {_FORMS}"
