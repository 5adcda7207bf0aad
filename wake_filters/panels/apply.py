"""Apply Wake Clusters."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from ..core.errors import ModelError
from ..core.settings import Settings
from ..datasets.mpi import world
from . import common
from .base import Study, WakeFilter
from .properties import either, file, input_xml, switch
from .registration import wake_filter

if TYPE_CHECKING:
    from ..core.model import Model
    from ..datasets.clustering import Application

_MODEL_FILE = file(
    "Model File",
    "wakemodel",
    "Wake models",
    'A saved model, or the word "reference" for the shipped one, which needs your rotor. If '
    "empty, the model comes from the Model input (right-click, Change Input), or else from the "
    "input's field data.",
)
_OVERRIDE = switch(
    "Override Rotor",
    "Carry the model to another case: use the rotor given here, and measure the inflow and the "
    "scales at the input's last time step.",
)
_OWN_ROTOR = either(_OVERRIDE.equals(1), _MODEL_FILE.equals("reference"))
_MODEL_INPUT = input_xml("Model", 1, "The output of Train Wake Clusters.", optional=True)


class _Transfer:
    """Fits the model to the input's own rotor. The model may only arrive with the data."""

    def __init__(self, owner: Any, settings: Settings) -> None:
        self._owner, self._settings = owner, settings

    def add(self, data: Any, time: float | None) -> None:
        from ..datasets.clustering import Training

        template = self._owner.model_for(data)
        self._training = Training(self._settings, 1, self._owner.say, world(), template)
        self._training.add(data[0], time)

    def finish(self) -> Model:
        return self._training.finish()


@wake_filter("Apply Wake Clusters", _MODEL_INPUT + common.rotor_handle(_OWN_ROTOR))
class ApplyWakeClusters(WakeFilter):
    """Label any time step, slice or case with a trained wake model."""

    inputs = 2
    properties = (
        _MODEL_FILE,
        _OVERRIDE,
        *(declared.shown_if(_OWN_ROTOR) for declared in common.SITING),
        *common.ARRAYS,
        *common.EXTRA_OUTPUTS,
    )

    def __init__(self) -> None:
        super().__init__()
        self._from_file: Model | None = None
        self._application: Application | None = None

    def watched(self) -> object:
        return [common.file_stamp(self.values[name]) for name in ("ModelFile", "LayoutFile")]

    def prepare(self) -> tuple[Study, Sequence[float | None]] | None:
        from ..core.model_file import is_reference, load_model

        path, arrays = self.values["ModelFile"], common.array_choice(self.values)
        self._from_file = load_model(path) if path else None
        if self.values["OverrideRotor"] or (self._from_file and is_reference(self._from_file)):
            settings = Settings(common.siting(self.values), arrays=arrays)
            return _Transfer(self, settings), common.latest_first(self.times[-1:])
        return None

    def wants_ghosts(self) -> bool:
        from ..datasets.gradients import may_derive

        return self._from_file is not None and may_derive(self._from_file.features.names)

    def study_step(self, study: Study, inputs: list[Any], time: float | None) -> None:
        study.add(inputs, time)

    def produce(self, inputs: list[Any], outputs: list[Any]) -> None:
        from ..datasets.blocks import shallow_copy
        from ..datasets.clustering import Application

        if self._would_repeat_train(inputs):
            shallow_copy(inputs[0], outputs[0])
            return
        model, arrays = self.result or self.model_for(inputs), common.array_choice(self.values)
        known = self._application
        if known is None or known.model is not model or known.arrays != arrays:
            known = self._application = Application(model, arrays, self.say, world())
        known.label(
            inputs[0], outputs[0], self.values["OutputComponents"], self.values["ComputeConfidence"]
        )

    def _would_repeat_train(self, inputs: list[Any]) -> bool:
        """Whether the input comes straight from a Train that has made these very arrays."""
        source, values = self.GetInputAlgorithm(0, 0), self.values
        if source.IsA("vtkPVPostFilter"):
            source = source.GetInputAlgorithm(0, 0)
        if type(source).__name__ != "TrainWakeClusters" or len(inputs) > 1:
            return False
        outputs = (each.name for each in common.EXTRA_OUTPUTS)
        return (
            not (values["ModelFile"] or values["OverrideRotor"])
            and all(values[each.name] == each.default for each in common.ARRAYS)
            and all(values[name] == source.values[name] for name in outputs)
        )

    def model_for(self, inputs: list[Any]) -> Model:
        from ..datasets.field_data import stored_model

        model = self._from_file or stored_model(inputs[-1], world())
        if model is None:
            source = "The Model input" if len(inputs) > 1 else "The input"
            raise ModelError(
                f"{source} carries no wake model. Put Train Wake Clusters before this filter or "
                "on its Model input, or set ModelFile. (Resampling and temporal filters drop the "
                "model from the field data.)"
            )
        return model
