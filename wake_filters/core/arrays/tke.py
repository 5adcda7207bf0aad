"""Finds the total turbulent kinetic energy: the resolved part plus the modelled, each once."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from ..errors import DataError
from . import names
from .catalogue import only
from .choice import AUTOMATIC, NONE
from .evidence import includes, is_turbulence, is_whole_numbers
from .recipe import Recipe, add, combine
from .search import Search
from .sources import Kind, Source
from .stress import half_trace, modelled_stress, resolved_stress

_GRID_INDICES = {"k": ("i", "j"), "K": ("I", "J")}


def find_tke(search: Search) -> Recipe | None:
    if search.choice.tke == NONE:
        return None
    if search.choice.tke != AUTOMATIC:
        return _typed(search)
    search = _without_lookalikes(search)
    total = _scalar(search, names.TOTAL_K)
    if total is not None:
        return total
    resolved = _resolved(search)
    return _modelled_alone(search) if resolved is None else _with_modelled(resolved, search)


def _without_lookalikes(search: Search) -> Search:
    for source in search.catalogue.best(Kind.SCALAR, names.PLAIN_K):
        if _is_grid_index(source, search) or (
            source.stem in names.DOUBTFUL_K and not is_turbulence(source.recipe, search)
        ):
            rest = search.catalogue.without(source.names)
            return _without_lookalikes(search._replace(catalogue=rest))
    return search


def _is_grid_index(source: Source, search: Search) -> bool:
    fellows = _GRID_INDICES.get(source.stem)
    return (
        fellows is not None
        and all(search.catalogue.best(Kind.SCALAR, ((name,),)) for name in fellows)
        and is_whole_numbers(source.recipe, search)
    )


def _resolved(search: Search) -> Recipe | None:
    return (
        _scalar(search, names.RESOLVED_K)
        or _energy(resolved_stress(search), search)
        or _energy(_one(search.catalogue.best(Kind.VECTOR, names.VELOCITY_RMS)), search)
    )


def _with_modelled(resolved: Recipe, search: Search) -> Recipe:
    plain, mean = _scalar(search, names.PLAIN_K), _scalar(search, names.MEAN_K)
    for k in (plain, mean):
        if k is not None and includes(k, resolved, search):
            return k
    modelled = (
        _scalar(search, names.MEAN_MODELLED_K)
        or mean
        or plain
        or _scalar(search, names.MODELLED_K)
        or _energy(modelled_stress(search), search)
    )
    return resolved if modelled is None else add(modelled, resolved)


def _modelled_alone(search: Search) -> Recipe | None:
    for table in (names.PLAIN_K, names.MEAN_K, names.MODELLED_K, names.MEAN_MODELLED_K):
        source = _one(search.catalogue.best(Kind.SCALAR, table))
        if source is not None:
            if source in search.catalogue.best(Kind.SCALAR, names.SUBGRID_K):
                search.say(
                    f"{source.recipe.description} is only the subgrid part of k, and the data has "
                    "no resolved stress. Add it with Wake Turbulence, or set TKEArray to None."
                )
            return source.recipe
    return _energy(modelled_stress(search), search)


def _typed(search: Search) -> Recipe:
    typed = search.choice.tke
    terms = [typed] if _named(typed, search) else typed.split("+")
    recipe = add(*(_typed_term(term, search) for term in terms))
    # A typed name is the way round arrays that cannot be read, so they must not stop it.
    with suppress(DataError):
        resolved = _resolved(search._replace(say=lambda _: None))
        if resolved is not None and includes(recipe, resolved, search) is False:
            search.say(
                f"TKEArray ({recipe.description}) is well below {resolved.description}, so it "
                "seems to be only the subgrid part of k. Set TKEArray to Automatic for the total."
            )
    return recipe


def _typed_term(typed: str, search: Search) -> Recipe:
    recipe = _energy(_named(typed, search), search)
    if recipe is None:
        raise DataError(
            f"TKEArray names {typed.strip()!r}, which is not a scalar or a stress tensor in the "
            f"data. {search.catalogue.listing()} Set TKEArray to one of those, Automatic or None."
        )
    return recipe


def _named(typed: str, search: Search) -> Source | None:
    return _one(search.catalogue.named(typed, Kind.SCALAR, Kind.TENSOR))


def _energy(source: Source | None, search: Search) -> Recipe | None:
    """The k in a scalar, a stress tensor, or a vector of root-mean-square fluctuations."""
    if source is None:
        return None
    if source.kind is Kind.SCALAR:
        return source.recipe
    if any(place < 3 for place in source.missing):
        search.say(f"k leaves out one direction: the data has only {source.recipe.description}.")
    if source.kind is Kind.TENSOR:
        return half_trace(source, search)
    return combine(
        f"half the sum of the squares of {source.recipe.description}",
        lambda rms: 0.5 * np.einsum("ij,ij->i", rms, rms),
        source.recipe,
    )


def _scalar(search: Search, table: names.Table) -> Recipe | None:
    return _energy(_one(search.catalogue.best(Kind.SCALAR, table)), search)


def _one(sources: Sequence[Source]) -> Source | None:
    return only(sources, "turbulent kinetic energy", "Set TKEArray to the one to use.")
