"""What the user is told besides errors."""

from __future__ import annotations

from .aliases import Say


class Info(str):
    """A remark that only informs. Any other is a warning."""


def once(say: Say) -> Say:
    """Drops repeats, so that a series gives each remark once and not at every step."""
    said: set[str] = set()

    def say_once(remark: str) -> None:
        if remark not in said:
            said.add(remark)
            say(remark)

    return say_once
