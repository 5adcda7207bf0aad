"""The pipeline passes that all the filters share."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import partial
from typing import Any, ClassVar, Protocol

from vtkmodules.util.vtkAlgorithm import VTKPythonAlgorithmBase
from vtkmodules.vtkCommonDataModel import vtkDataObject, vtkDataObjectTypes
from vtkmodules.vtkCommonExecutionModel import vtkStreamingDemandDrivenPipeline as Pipeline

from ..core.errors import WakeError
from ..core.remarks import once
from ..datasets.mpi import world
from . import messages
from .properties import Property

SAME_AS_INPUT = ""


class Study(Protocol):
    """Work over several time steps, done once and not again as time moves."""

    def add(self, data: Any, time: Any) -> None: ...

    def finish(self) -> Any: ...


class AbortedError(WakeError):
    """The user has stopped the work."""


class UpstreamError(WakeError):
    """A filter before this one has failed, and has already said why."""


class Panel(VTKPythonAlgorithmBase):
    """Stores its properties' values by name."""

    properties: ClassVar[Sequence[Property]] = ()

    def __init__(self, inputs: int, outputs: int) -> None:
        # Any narrower input type would have the filter run once for each block.
        super().__init__(nInputPorts=inputs, inputType="vtkDataObject", nOutputPorts=outputs)
        self.values: dict[str, Any] = {each.name: each.default for each in self.properties}
        self.speaker = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", type(self).__name__)

    def set(self, name: str, value: Any) -> None:
        value = "" if value is None else value
        if self.values[name] != value:
            self.values[name] = value
            self.Modified()


class WakeFilter(Panel):
    """A subclass says what to study in `prepare`, and fills its outputs in `produce`.

    `prepare` runs again when a property or anything upstream changes, but not when time moves.
    A failure in either gives one message and empty outputs.
    """

    ports: ClassVar[dict[str, str]] = {"Output": SAME_AS_INPUT}
    input_help: ClassVar[str] = "A flow with velocity and k, on cells or points."
    inputs: ClassVar[int] = 1

    _prepared: bool
    _first_pass: bool
    _study: Study | None
    _waiting: list[float | None]
    _failure: tuple[str, type] | None
    _complaint: str | None

    def __init__(self) -> None:
        super().__init__(self.inputs, len(self.ports))
        self.times: list[float] = []
        self.result: Any = None
        # While this is false, what `prepare` built before still serves, caches and all.
        self.settings_changed = True
        self._prepared_for: str | None = None
        self._version: object = None
        self._start_afresh()

    def prepare(self) -> tuple[Study, Sequence[float | None]] | None:
        """Check the settings; return a study and the times to give it, if one is needed."""
        raise NotImplementedError

    def produce(self, inputs: list[Any], outputs: list[Any]) -> None:
        """Fill the outputs for the current time. A study's outcome is in `result`."""
        raise NotImplementedError

    def watched(self) -> object:
        """Anything besides the properties and upstream whose change calls for a fresh start."""
        return None

    def wants_ghosts(self) -> bool:
        """Whether a gradient may be taken, which needs the neighbouring ranks' nearest cells."""
        return False

    def study_step(self, study: Study, inputs: list[Any], time: float | None) -> None:
        study.add(inputs[0], time)

    def progress(self, done: float) -> None:
        self.SetProgressText(self.speaker)
        self.UpdateProgress(done)
        if world().max(self.GetAbortExecute()):
            raise AbortedError("Stopped on request. Change a setting or the time to start over.")

    def FillInputPortInformation(self, port: int, info: Any) -> int:
        info.Set(self.INPUT_IS_OPTIONAL(), int(port > 0))
        return super().FillInputPortInformation(port, info)

    def FillOutputPortInformation(self, port: int, info: Any) -> int:
        info.Set(vtkDataObject.DATA_TYPE_NAME(), list(self.ports.values())[port] or "vtkDataObject")
        return 1

    def RequestDataObject(self, request: Any, inputs: Any, outputs: Any) -> int:
        for port, kind in enumerate(self.ports.values()):
            kind = kind or self.GetInputData(inputs, 0, 0).GetClassName()
            output = self.GetOutputData(outputs, port)
            if output is None or output.GetClassName() != kind:
                made = vtkDataObjectTypes.NewDataObject(kind)
                outputs.GetInformationObject(port).Set(vtkDataObject.DATA_OBJECT(), made)
        return 1

    def RequestInformation(self, request: Any, inputs: Any, outputs: Any) -> int:
        self.times = list(inputs[0].GetInformationObject(0).Get(Pipeline.TIME_STEPS()) or ())
        for port, kind in enumerate(self.ports.values()):
            if kind != SAME_AS_INPUT:
                outputs.GetInformationObject(port).Remove(Pipeline.WHOLE_EXTENT())
        # Moving time runs the filter again, but leaves these modification times as they are.
        upstream = [
            self.GetInputExecutive(port, 0).GetPipelineMTime() for port, _ in _connected(inputs)
        ]
        version = (repr(self.values), upstream, self.watched())
        if version != self._version:
            self._version = version
            self._start_afresh()
        return 1

    def RequestUpdateExtent(self, request: Any, inputs: Any, outputs: Any) -> int:
        if not self._prepared:
            self._prepared = True
            self._failure = self._attempt(self._begin)
        asked = outputs.GetInformationObject(max(request.Get(Pipeline.FROM_OUTPUT_PORT()), 0))
        self._now = self.times[0] if self.times else None
        if asked.Has(Pipeline.UPDATE_TIME_STEP()):
            self._now = asked.Get(Pipeline.UPDATE_TIME_STEP())
        # The first pass keeps to the time asked for. Another branch from the same source may run
        # before this filter does, and would be left holding whichever step it had requested.
        wanted = self._waiting[0] if self._waiting and not self._first_pass else None
        time = self._requested = self._now if wanted is None else wanted
        for port, info in _connected(inputs):
            # Both ports get the same time, since they may share a source.
            if time is not None:
                info.Set(Pipeline.UPDATE_TIME_STEP(), time)
            if port == 0 and world().size > 1 and self.wants_ghosts():
                levels = Pipeline.UPDATE_NUMBER_OF_GHOST_LEVELS()
                info.Set(levels, max(asked.Get(levels), 1))
            if port > 0 and info.Has(Pipeline.WHOLE_EXTENT()):
                info.Set(Pipeline.UPDATE_EXTENT(), info.Get(Pipeline.WHOLE_EXTENT()), 6)
        return 1

    def RequestData(self, request: Any, inputs: Any, outputs: Any) -> int:
        request.Remove(Pipeline.CONTINUE_EXECUTING())
        data = [info.Get(vtkDataObject.DATA_OBJECT()) for _, info in _connected(inputs)]
        results = [self.GetOutputData(outputs, port) for port in range(len(self.ports))]
        self._first_pass = False
        if self._waiting and self._waiting[0] in (None, self._requested):
            self._failure = self._attempt(lambda: self._advance(data))
            if self._failure is not None:
                self._waiting, self._study = [], None
        # The last pass, too, leaves the source at the time asked for.
        if self._waiting or self._requested != self._now:
            request.Set(Pipeline.CONTINUE_EXECUTING(), 1)
            return 1
        failure = self._failure or self._attempt(lambda: self._produce(data, results))
        if failure is not None:
            self._fail(failure, results)
        else:
            self._complaint = None
        return 1

    def _start_afresh(self) -> None:
        self.result = None
        # Nothing kept here may refer to `self`: Python cannot collect cycles through a VTK object.
        self.say = once(partial(messages.tell, self.speaker))
        self._prepared = False
        self._first_pass = True
        self._study = None
        self._waiting = []
        self._steps = 0
        self._failure = None
        self._complaint = None

    def _begin(self) -> None:
        settings = repr(self.values)
        self.settings_changed = settings != self._prepared_for
        planned = self.prepare()
        self._prepared_for = settings
        if planned is not None:
            self._study, self._waiting = planned[0], list(planned[1])
            self._steps = len(self._waiting)

    def _advance(self, data: list[Any]) -> None:
        assert self._study is not None
        _require_no_failure(data)
        self.study_step(self._study, data, self._waiting.pop(0))
        self.progress(1 - len(self._waiting) / self._steps)
        if not self._waiting:
            self.result, self._study = self._study.finish(), None

    def _produce(self, data: list[Any], results: list[Any]) -> None:
        _require_no_failure(data)
        self.produce(data, results)

    def _attempt(self, work: Any) -> tuple[str, type] | None:
        """The message and kind of the failure, if there is one; then it is one on every rank."""
        try:
            with world().together():
                work()
        except UpstreamError as error:
            return str(error), UpstreamError
        except Exception as error:
            return messages.describe(self.speaker, error), type(error)
        return None

    def _fail(self, failure: tuple[str, type], results: list[Any]) -> None:
        from ..datasets.field_data import ERROR, store_text

        message, kind = failure
        if kind is not UpstreamError and message != self._complaint:
            messages.complain(message)
        self._complaint = message
        for output in results:
            output.Initialize()
        store_text(results, ERROR, message)
        if kind is AbortedError:
            self.SetAbortExecute(0)
            self._start_afresh()


def _connected(inputs: Any) -> list[tuple[int, Any]]:
    return [
        (port, vector.GetInformationObject(0))
        for port, vector in enumerate(inputs)
        if vector.GetNumberOfInformationObjects()
    ]


def _require_no_failure(inputs: list[Any]) -> None:
    from ..datasets.field_data import ERROR, stored_text

    for data in inputs:
        if message := stored_text(data, ERROR):
            raise UpstreamError(message)
