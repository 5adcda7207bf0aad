"""Train and Apply on VTK data objects."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np

from ..core.aliases import Say
from ..core.arrays import AUTOMATIC, ArrayChoice
from ..core.labelling import CONFIDENCE, LABELS, TURBINE, Labeller
from ..core.model import Model
from ..core.ranks import Ranks
from ..core.remarks import Info, once
from ..core.settings import Settings
from ..core.training import Trainer
from .blocks import shallow_copy
from .field_data import store_model
from .gradients import with_derived
from .outputs import attach
from .reader import Inventory, Reader, in_words


class Training:
    """Takes one time step after another; see `Trainer`."""

    def __init__(
        self, settings: Settings, steps: int, say: Say, ranks: Ranks, template: Model | None = None
    ) -> None:
        self._say = once(say)
        self._trainer = Trainer(settings, steps, self._say, template)
        self._reader = Reader(settings.arrays, self._say, ranks)

    def add(self, data: Any, time: float | None = None) -> None:
        quantities = self._trainer.features.quantities
        inventory = with_derived(shallow_copy(data), quantities, self._reader)
        flow = self._reader.read(inventory, quantities).flow
        self._say(Info(in_words(flow.sources)))
        self._trainer.add(flow, time)

    def finish(self) -> Model:
        return self._trainer.finish()


class Application:
    """Labels one time step after another."""

    def __init__(self, model: Model, arrays: ArrayChoice, say: Say, ranks: Ranks) -> None:
        self.model = model
        self.arrays = arrays
        self._say = once(say)
        self._labeller = Labeller(model, say)
        self._reader = Reader(arrays, self._say, ranks)

    def label(
        self, data: Any, output: Any = None, components: bool = False, confidence: bool = False
    ) -> Any:
        """A copy of `data` with the labels, and with the model as field data."""
        output, quantities = shallow_copy(data, output), self.model.features.quantities
        inventory = Inventory(output, self._reader.ranks)
        self._reader.choice = as_trained(self.arrays, self.model, inventory)
        scene = self._reader.read(
            with_derived(output, quantities, self._reader, inventory), quantities
        )
        if scene.flow.sources != self.model.trained_on.get("sources"):
            self._say(Info(in_words(scene.flow.sources)))
        outputs = self._labeller.label(scene.flow, components, confidence)
        for name in {LABELS, CONFIDENCE, TURBINE} & inventory.catalogue.keys():
            for leaf in inventory.leaves:
                leaf.GetCellData().RemoveArray(name)
                leaf.GetPointData().RemoveArray(name)
        attach(scene, outputs)
        for part in scene.lacking:
            # Filters that merge blocks keep only the arrays that all of them have.
            like = outputs[0] if outputs else {LABELS: np.zeros(0, np.uint8)}
            part.attach({name: np.zeros(part.count, array.dtype) for name, array in like.items()})
        for part in (*scene.parts, *scene.lacking):
            part.attributes.SetActiveScalars(LABELS)
        store_model([output, *inventory.leaves], self.model)
        return output


def as_trained(choice: ArrayChoice, model: Model, inventory: Inventory) -> ArrayChoice:
    """Where the choice is automatic, the arrays that were named for training, if they are there."""
    for field in ("velocity", "tke"):
        trained = getattr(model.arrays, field)
        names = (name.strip() for name in trained.replace("+", ",").split(","))
        present = trained in inventory.catalogue or all(n in inventory.catalogue for n in names)
        if getattr(choice, field) == AUTOMATIC and present:
            choice = replace(choice, **{field: trained})
    if choice.stress_order == AUTOMATIC != model.arrays.stress_order:
        choice = replace(choice, stress_order=model.arrays.stress_order)
    return choice
