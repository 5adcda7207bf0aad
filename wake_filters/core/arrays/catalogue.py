"""Looks names up among a dataset's arrays. The answers are kept for the next time step."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import lru_cache

from ..errors import AmbiguousDataError
from .names import EXACT_AS_SCALARS, Table
from .sources import Kind, Source, sources_in
from .spelling import EXACT, folded, likeness, squeezed

_MOST_LISTED = 40


class Catalogue:
    def __init__(self, components: Iterable[tuple[str, int]]) -> None:
        self.components = dict(components)
        self._sources = sources_in(self.components)
        self._answers: dict[tuple[Kind, Table], tuple[Source, ...]] = {}

    def best(self, kind: Kind, table: Table) -> tuple[Source, ...]:
        """The sources that fit a table best: several if they are equally good."""
        if (kind, table) not in self._answers:
            ranks = {source: _rank(source, table) for source in self.every(kind)}
            top = min(filter(None, ranks.values()), default=None)
            self._answers[kind, table] = tuple(s for s in ranks if top and ranks[s] == top)
        return self._answers[kind, table]

    def every(self, *kinds: Kind) -> list[Source]:
        return [source for source in self._sources if source.kind in kinds]

    def named(self, typed: str, *kinds: Kind) -> Sequence[Source]:
        """What a user means by a name: an array, or a set's first name, stem or list of names."""
        sources = self.every(*kinds)
        for spell in (str, str.strip, squeezed, folded):
            wanted = spell(typed)
            found = [source for source in sources if spell(source.names[0]) == wanted] or [
                source
                for source in sources
                if wanted and wanted in (spell(source.stem), spell(source.recipe.description))
            ]
            if found:
                top = min(map(_roughness, found))
                return [source for source in found if _roughness(source) == top]
        return []

    def without(self, names: Iterable[str]) -> Catalogue:
        dropped = set(names)
        return catalogue_of(tuple(i for i in self.components.items() if i[0] not in dropped))

    def listing(self) -> str:
        """A sentence for an error message."""
        entries = [
            repr(name) if count == 1 else f"{name!r} ({count} components)"
            for name, count in sorted(self.components.items(), key=lambda item: item[1] == 1)
        ]
        if len(entries) > _MOST_LISTED:
            entries[_MOST_LISTED:] = [f"and {len(entries) - _MOST_LISTED} more"]
        return f"The arrays are {', '.join(entries)}." if entries else "The data has no arrays."


@lru_cache(maxsize=64)
def catalogue_of(components: tuple[tuple[str, int], ...]) -> Catalogue:
    return Catalogue(components)


def only(sources: Sequence[Source], quantity: str, remedy: str) -> Source | None:
    """The one source, if there is any."""
    if len(sources) > 1:
        choices = " or ".join(sorted(repr(source.recipe.description) for source in sources))
        raise AmbiguousDataError(f"The {quantity} could be {choices}. {remedy}")
    return sources[0] if sources else None


def is_in(source: Source, table: Table) -> bool:
    return _rank(source, table) is not None


def _rank(source: Source, table: Table) -> tuple[int, ...] | None:
    """Lower is better; None if the table does not hold the source's name."""
    for place, tier in enumerate(table):
        cases = {likeness(source.stem, known) for known in tier}
        case = min((case for case in cases if case is not None), default=None)
        if case is not None:
            usual = source.is_split and squeezed(source.stem) in EXACT_AS_SCALARS
            return (place, *_roughness(source), EXACT if usual else case)
    return None


def _roughness(source: Source) -> tuple[int, ...]:
    return len(source.missing), source.is_split, not source.spelt_alike
