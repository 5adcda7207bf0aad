"""Where a run gets its one model: from an earlier run, from a file, or from the flow."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from ..core.aliases import Say
from ..core.kmeans import require
from ..core.model import Model
from ..core.model_file import from_text, is_reference, load_model, save_model, to_text
from ..core.ranks import Ranks
from ..core.remarks import Info
from ..core.settings import Settings
from ..datasets.clustering import Training


class ModelSource:
    """Only the first rank touches files. `kept` is where the model waits for a restart."""

    def __init__(
        self, kept: Path, given: str, settings: Settings, spin_up: float, say: Say, ranks: Ranks
    ) -> None:
        self._kept = kept
        self._given = given
        self._settings = settings
        self._spin_up = spin_up
        self._say = say
        self._ranks = ranks
        self._has_read = False
        self._model: Model | None = None

    def model(self, data: Any, time: float) -> Model | None:
        """The model, which is on disk before anything is labelled with it; None while it waits."""
        if not self._has_read:
            text = self._ranks.gather(self._read() if self._ranks.rank == 0 else None)[0]
            self._model, self._has_read = from_text(text) if text else None, True
        model = self._model
        if model is None or is_reference(model):
            if model is None:
                # Better to hear that it is missing now than after the spin-up.
                require("sklearn.cluster")
            if time < self._spin_up:
                return None
            training = Training(self._settings, 1, self._say, self._ranks, model)
            training.add(data, time)
            model = self._model = training.finish()
            self._say(Info(f"The model is trained at time {time:g}."))
        if self._ranks.rank == 0 and not self._kept.exists():
            save_model(model, self._kept)
        return model

    def _read(self) -> str | None:
        self._kept.parent.mkdir(parents=True, exist_ok=True)
        if self._kept.exists():
            text = to_text(load_model(self._kept))
            self._say(Info(f"Going on with {self._kept}. For another model, use another folder."))
            return text
        return to_text(load_model(self._given)) if self._given else None
