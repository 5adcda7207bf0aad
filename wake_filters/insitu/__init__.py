"""Labelling inside a running solver. Only `insitu.catalyst` imports ParaView."""

from ..core.arrays import ArrayChoice
from ..core.settings import Clustering, Settings, Siting
from .recorder import Recorder

__all__ = ["ArrayChoice", "Clustering", "Recorder", "Settings", "Siting"]
