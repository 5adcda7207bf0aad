"""Farm layouts from CSV, FLORIS and windIO files."""

from .reader import read_layout

__all__ = ["read_layout"]
