"""Saves a model through File > Save Data."""

from __future__ import annotations

from typing import Any

from paraview.util.vtkAlgorithm import smproperty, smproxy

from ..core.errors import ModelError
from ..datasets.mpi import world
from . import messages
from .base import Panel
from .properties import Property, input_xml
from .registration import with_properties


class WakeModelWriter(Panel):
    properties = (Property("File Name", str, "", "The file to write.", hidden=True),)

    def __init__(self) -> None:
        super().__init__(inputs=1, outputs=0)

    def Write(self) -> None:
        self.Modified()
        self.Update()

    def RequestData(self, request: Any, inputs: Any, outputs: Any) -> int:
        from ..core.model_file import save_model
        from ..datasets.field_data import stored_model

        ranks = world()
        try:
            with ranks.together():
                model = stored_model(self.GetInputData(inputs, 0, 0), ranks)
                if model is None:
                    raise ModelError(
                        "The input carries no model, so nothing is written. Select a Train Wake "
                        "Clusters that has run without an error."
                    )
                if ranks.rank == 0:
                    save_model(model, self.values["FileName"])
        except Exception as error:
            messages.complain(messages.describe(self.speaker, error))
        return 1


_XML = input_xml("Input", 0, "Data that carries a wake model.") + with_properties(WakeModelWriter)
WAKE_MODEL_WRITER = smproxy.writer(
    "Wake model", "wakemodel", support_reload=False, supports_parallel=1
)(smproperty.xml(_XML)(WakeModelWriter))
