"""A ParaView plugin whose source plays datasets from memory, so that no disk is timed."""

from typing import Any

from paraview.util.vtkAlgorithm import VTKPythonAlgorithmBase, smproxy
from vtkmodules.vtkCommonDataModel import vtkDataObject
from vtkmodules.vtkCommonExecutionModel import vtkStreamingDemandDrivenPipeline as Pipeline

STEPS = 2000


@smproxy.source()
class Replay(VTKPythonAlgorithmBase):
    """Set `copies` on its client-side object. Each step gives the next of them."""

    def __init__(self) -> None:
        super().__init__(nInputPorts=0, outputType="vtkDataObject")
        self.copies: list[Any] = []

    def RequestDataObject(self, request: Any, inputs: Any, outputs: Any) -> int:
        if self.copies:
            made = self.copies[0].NewInstance()
            outputs.GetInformationObject(0).Set(vtkDataObject.DATA_OBJECT(), made)
        return 1

    def RequestInformation(self, request: Any, inputs: Any, outputs: Any) -> int:
        info = outputs.GetInformationObject(0)
        info.Set(Pipeline.TIME_STEPS(), list(range(STEPS)), STEPS)
        info.Set(Pipeline.TIME_RANGE(), [0, STEPS - 1], 2)
        if self.copies and self.copies[0].IsA("vtkImageData"):
            info.Set(Pipeline.WHOLE_EXTENT(), self.copies[0].GetExtent(), 6)
        return 1

    def RequestData(self, request: Any, inputs: Any, outputs: Any) -> int:
        time = outputs.GetInformationObject(0).Get(Pipeline.UPDATE_TIME_STEP())
        output = self.GetOutputData(outputs, 0)
        output.ShallowCopy(self.copies[int(time) % len(self.copies)])
        output.GetInformation().Set(vtkDataObject.DATA_TIME_STEP(), time)
        return 1
