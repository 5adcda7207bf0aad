"""Joins a Recorder to a Catalyst channel, and gives its labels back to ParaView's pipeline."""

from __future__ import annotations

from typing import Any

from paraview import simple
from vtkmodules.vtkCommonDataModel import vtkPartitionedDataSetCollection
from vtkmodules.vtkFiltersCore import vtkConvertToPartitionedDataSetCollection

from .recorder import Recorder


class CatalystWake:
    """`labelled` is a source for further filters. It holds a partitioned dataset collection."""

    def __init__(self, channel: str, recorder: Recorder) -> None:
        self._name = channel
        self._recorder = recorder
        self._channel = simple.TrivialProducer(registrationName=channel)
        self._extractors: list[Any] = []
        self.labelled = simple.TrivialProducer(registrationName="labelled wake")
        self._offer(vtkPartitionedDataSetCollection())

    def extract(self, name: str, source: Any, every: int = 1) -> None:
        """Write `labelled`, or a filter of it, at the labelled ones of each `every`th step."""
        extractor = simple.CreateExtractor("VTPC", source, registrationName=name)
        # Times, unlike step numbers, mean the same after a restart.
        extractor.Writer.FileName = name + "_{time:.6f}.vtpc"
        extractor.Trigger.Frequency = every
        self._extractors.append(extractor)

    def execute(self, info: Any) -> None:
        """Call this from `catalyst_execute`."""
        self._channel.UpdatePipeline(info.time)
        flow = self._channel.GetClientSideObject().GetOutputDataObject(0)
        if flow.GetClassName() == "vtkDataObject":
            self._recorder.say(
                f'The solver gives no mesh named "{self._name}". Set CHANNEL to its name for it.'
            )
        labelled = self._recorder.step(flow, info.time)
        for extractor in self._extractors:
            extractor.Enable = int(labelled is not None)
        self._offer(vtkPartitionedDataSetCollection() if labelled is None else labelled)

    def _offer(self, data: Any) -> None:
        collection = vtkConvertToPartitionedDataSetCollection()
        collection.SetInputDataObject(data)
        collection.Update()
        self.labelled.GetClientSideObject().SetOutput(collection.GetOutputDataObject(0))
        self.labelled.MarkModified(self.labelled)
