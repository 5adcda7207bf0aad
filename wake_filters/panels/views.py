"""Follows the client's views, since ParaView has no XML for a filter's colours."""

from __future__ import annotations

from collections.abc import Iterator
from importlib import import_module
from typing import Any

from paraview.modules.vtkRemotingCore import vtkProcessModule
from paraview.modules.vtkRemotingServerManager import (
    vtkSMPropertyHelper,
    vtkSMProxyIterator,
    vtkSMProxyManager,
)

_LABELLERS = ("TrainWakeClusters", "ApplyWakeClusters")


def follow_views() -> None:
    """From now on, show labels in their colours and under their names. A server has no views."""
    clients = (vtkProcessModule.PROCESS_CLIENT, vtkProcessModule.PROCESS_BATCH)
    if vtkProcessModule.GetProcessType() in clients:
        vtkSMProxyManager.GetProxyManager().AddObserver("RegisterEvent", _find_new_views)
        _find_new_views(vtkSMProxyManager.GetProxyManager())


def _find_new_views(manager: Any, _event: str = "") -> None:
    session = manager.GetActiveSessionProxyManager()
    if session is None or not session.GetNumberOfProxies("sources"):
        return
    # A view that Python meets before this import lacks its methods for good, in scripts too.
    import_module("paraview.modules.vtkRemotingViews")
    for view in _proxies(session, "views"):
        if view.IsA("vtkSMRenderViewProxy") and not hasattr(view, "wake_followed"):
            view.wake_followed = True
            _note_new_displays(view, fresh=False)
            view.AddObserver("UpdateEvent", _on_change)
            view.AddObserver("UpdateDataEvent", _on_change)


def _on_change(view: Any, _event: str) -> None:
    session = view.GetSessionProxyManager()
    # A state has its own colours, and half of one must not be touched.
    loading = session.GetInLoadXMLState()
    displays = _note_new_displays(view, fresh=not loading)
    if loading or not displays:
        return
    from . import legend

    for display in displays:
        # A filter that fails at first has no labels to show until it is put right.
        if display.wake_uncoloured and legend.has_labels(display):
            display.wake_uncoloured = False
            legend.colour_by_labels(display, view)
    legend.name_labels([each for view in _proxies(session, "views") for each in _displays(view)])


def _note_new_displays(view: Any, fresh: bool) -> list[Any]:
    displays = _displays(view)
    for display in displays:
        if not hasattr(display, "wake_uncoloured"):
            source = vtkSMPropertyHelper(display, "Input").GetAsProxy()
            display.wake_uncoloured = fresh and source.GetXMLName() in _LABELLERS
    return displays


def _displays(view: Any) -> list[Any]:
    listed = vtkSMPropertyHelper(view, "Representations")
    shown = (listed.GetAsProxy(index) for index in range(listed.GetNumberOfElements()))
    return [
        each
        for each in shown
        if each is not None
        and each.IsA("vtkSMPVRepresentationProxy")
        and vtkSMPropertyHelper(each, "Input").GetAsProxy() is not None
    ]


def _proxies(session: Any, group: str) -> Iterator[Any]:
    iterator = vtkSMProxyIterator()
    iterator.SetSessionProxyManager(session)
    iterator.SetModeToOneGroup()
    iterator.Begin(group)
    while not iterator.IsAtEnd():
        yield iterator.GetProxy()
        iterator.Next()
