"""Compares names whatever their separators, units and letter case."""

from __future__ import annotations

import re
from fnmatch import fnmatchcase
from functools import lru_cache

EXACT, OTHER_CASE = 0, 1

# Only what looks like a unit goes: `Velocity[i]` and `u (rms)` need their brackets.
_UNIT = re.compile(
    r"""
      \( [^()]* (?: [/^⁻] | -\d ) [^()]* \)
    | \[ [^\[\]]* (?: [/^⁻] | -\d ) [^\[\]]* \]
    | [(\[] \s* (?: k?Pa (?: [ .-]?s )? | mps | - ) \s* [)\]]
    | [\s_,] m (?: \^?2 | ² )? / s (?: \^?2 | ² )? \s* $
    """,
    re.VERBOSE,
)
_SEPARATORS = re.compile(r'[\s_\-:.,()\[\]"#\ufeff]')


def without_unit(name: str) -> str:
    return _UNIT.sub("", name).strip()


@lru_cache(maxsize=4096)
def squeezed(name: str) -> str:
    return _SEPARATORS.sub("", without_unit(name))


def folded(name: str) -> str:
    return squeezed(name).lower()


def likeness(name: str, known: str) -> int | None:
    """EXACT, OTHER_CASE, or None for another name. A `*` in `known` stands for any label."""
    if "*" in known:
        # Separators count here, or `velocity_ra_*` would take in `velocity_ratio`.
        same, alike = fnmatchcase(name, known), fnmatchcase(name.lower(), known.lower())
    else:
        same, alike = squeezed(name) == squeezed(known), folded(name) == folded(known)
    if not alike:
        return None
    return EXACT if same else OTHER_CASE
