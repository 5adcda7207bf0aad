"""Sorts a dataset's arrays into scalars, vectors and tensors, joining scalars that are parts."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from enum import Enum
from functools import cached_property

import numpy as np

from ..aliases import Array
from .recipe import Recipe, as_is
from .spelling import folded, without_unit


class Kind(Enum):
    SCALAR = "scalar"
    VECTOR = "vector"
    TENSOR = "tensor"


class Labels(Enum):
    """How far the names of a tensor's parts can be trusted to give its order."""

    NONE = "none"
    # ParaView labels any six components XX to XZ, whatever they hold.
    LIKELY = "likely"
    CERTAIN = "certain"


@dataclass(frozen=True)
class Source:
    """One array, or one scalar array for each component, with None for a missing component."""

    kind: Kind
    stem: str
    parts: tuple[str | None, ...]
    components: int
    labels: Labels = Labels.NONE
    spelt_alike: bool = True

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(part for part in self.parts if part is not None)

    @property
    def is_split(self) -> bool:
        return len(self.parts) > 1

    @property
    def missing(self) -> tuple[int, ...]:
        """The components that the data does not hold."""
        if self.kind is Kind.VECTOR and self.components == 2:
            return (2,)
        return tuple(place for place, part in enumerate(self.parts) if part is None)

    @cached_property
    def recipe(self) -> Recipe:
        """The components side by side, with zero for the missing ones."""
        if self.is_split:
            return Recipe(self.names, ", ".join(name.strip() for name in self.names), self._stack)
        if self.missing:
            return Recipe(self.names, self.names[0].strip(), _with_zero_z)
        return as_is(self.names[0])

    def _stack(self, *scalars: Array) -> Array:
        given = dict(zip(self.names, scalars))
        zero = np.zeros_like(scalars[0])
        return np.stack([zero if part is None else given[part] for part in self.parts], axis=1)


def _with_zero_z(rows: Array) -> Array:
    return np.pad(rows, ((0, 0), (0, 1)))


@dataclass(frozen=True)
class _Alphabet:
    """The marks that tell one component's name from the next."""

    kind: Kind
    marks: str
    labels: Labels = Labels.NONE

    def is_enough(self, parts: list[str | None]) -> bool:
        """Planar data has two of the three directions; a tensor of unknown order must be whole."""
        if self.kind is Kind.TENSOR and self.labels is Labels.NONE:
            return all(parts)
        return any(parts[1:3])


_ALPHABETS = (
    *(_Alphabet(Kind.VECTOR, marks) for marks in ("x y z", "u v w", "i j k", "0 1 2", "1 2 3")),
    _Alphabet(Kind.TENSOR, "uu vv ww uv vw uw", Labels.CERTAIN),
    _Alphabet(Kind.TENSOR, "upup vpvp wpwp upvp vpwp upwp", Labels.CERTAIN),
    _Alphabet(Kind.TENSOR, "u'u' v'v' w'w' u'v' v'w' u'w'", Labels.CERTAIN),
    _Alphabet(Kind.TENSOR, "11 22 33 12 23 13", Labels.CERTAIN),
    _Alphabet(Kind.TENSOR, "xx yy zz xy yz xz", Labels.LIKELY),
    _Alphabet(Kind.TENSOR, "0 1 2 3 4 5 6 7 8"),
    _Alphabet(Kind.TENSOR, "0 1 2 3 4 5"),
    _Alphabet(Kind.TENSOR, "1 2 3 4 5 6"),
)
_KINDS = {1: Kind.SCALAR, 2: Kind.VECTOR, 3: Kind.VECTOR, 6: Kind.TENSOR, 9: Kind.TENSOR}


def sources_in(components: Mapping[str, int]) -> list[Source]:
    """Every way to read the arrays. A scalar that is a part also stands by itself."""
    whole = [
        Source(_KINDS[count], without_unit(name), (name,), count)
        for name, count in components.items()
        if count in _KINDS
    ]
    scalars = [name for name, count in components.items() if count == 1]
    spellings: dict[str, list[str]] = {}
    for name in scalars:
        spellings.setdefault(folded(name), []).append(name)
    split = [
        source
        for name in scalars
        for alphabet in _ALPHABETS
        for source in _sets_led_by(name, alphabet, spellings)
    ]
    return whole + [source for source in split if not _is_fragment(source, split)]


def _sets_led_by(
    first: str, alphabet: _Alphabet, spellings: Mapping[str, list[str]]
) -> Iterator[Source]:
    lead, *marks = alphabet.marks.split()
    bare = without_unit(first)
    for match in re.finditer(lead, bare, re.IGNORECASE):
        before, after = bare[: match.start()], bare[match.end() :]
        expected = [before + _cased_like(match.group(), mark) + after for mark in marks]
        others = [_nearest(name, spellings) for name in expected]
        if alphabet.is_enough([first, *others]):
            yield Source(
                alphabet.kind,
                bare if lead.startswith("u") else (before + after).strip(" _:-.[]()"),
                (first, *others),
                1 + len(others),
                alphabet.labels,
                all(without_unit(name) in expected for name in others if name),
            )


def _cased_like(model: str, mark: str) -> str:
    return "".join(new.upper() if old.isupper() else new for old, new in zip(model, mark))


def _nearest(expected: str, spellings: Mapping[str, list[str]]) -> str | None:
    alike = spellings.get(folded(expected), [])
    return min(alike, key=lambda name: without_unit(name) != expected, default=None)


def _is_fragment(source: Source, sets: list[Source]) -> bool:
    """Whether a larger set holds this one, as nine numbered parts hold six, and six hold three."""
    return any(other.stem == source.stem and set(source.names) < set(other.names) for other in sets)
