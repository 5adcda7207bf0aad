"""Write the state files, and the README's picture: pvbatch state_files/regenerate.py [FOLDER]

Use the oldest supported ParaView: newer ones open its states, but not the other way round.
With FOLDER, everything goes there and the project is left as it is.
"""

from __future__ import annotations

import os
import sys
from pathlib import Path
from typing import Any

from paraview import simple as pv

ROOT = Path(__file__).resolve().parents[1]
# Relative, so that the states open from the project's root on any machine.
SAMPLE = "examples/sample"
DIAMETER = 178.3
SIZE = (1200, 850)
INK, PAPER = [0.15, 0.15, 0.15], [1.0, 1.0, 1.0]
UNLIT = {"Ambient": 1, "Diffuse": 0}


def plane() -> None:
    """The hub plane, to be played through time."""
    view = render_view()
    show_labels(trained_plane(), view, **UNLIT)
    look_down(view, x=5.2, y=0, half_height=5.6)
    clock = pv.AnnotateTimeFilter(registrationName="Time", Format="{time:.1f} s")
    pv.Show(clock, view, Color=INK, FontSize=18)
    lay_out(view)


def regions() -> None:
    """The wake in 3D: its slow core whole, and the regions around it cut open."""
    flow = pv.XMLImageDataReader(registrationName="Volume", FileName=f"{SAMPLE}/volume.vti")
    train = pv.TrainWakeClusters(flow, registrationName="Train", RotorDiameter=DIAMETER)
    half = pv.Clip(labels(train, "Sheath", 2, 3), registrationName="Far half", Crinkleclip=1)
    pv.SetProperties(half.ClipType, Origin=[0, 0, 0], Normal=[0, -1, 0.8])
    view = render_view()
    for part in (half, labels(train, "Breakdown", 4, 4), labels(train, "Near wake", 5, 5)):
        skin = pv.ExtractSurface(part, registrationName="Surface")
        smooth = pv.Smooth(skin, registrationName="Smoothed", NumberofIterations=300)
        shaded = pv.GenerateSurfaceNormals(smooth, registrationName="Shaded", Splitting=0)
        shaded.Consistency = 0
        show_labels(shaded, view, Ambient=0.25, Diffuse=0.9, Specular=0.15, SpecularPower=30)
    rotor = pv.Disk(registrationName="Rotor", CircumferentialResolution=96)
    pv.SetProperties(rotor, InnerRadius=0.47 * DIAMETER, OuterRadius=0.5 * DIAMETER)
    pv.Show(rotor, view, Orientation=[0, 90, 0], DiffuseColor=INK)
    pv.Render(view)
    view.CameraFocalPoint = [4.35 * DIAMETER, 0, -0.1 * DIAMETER]
    view.CameraPosition = [-2 * DIAMETER, -10.5 * DIAMETER, 4 * DIAMETER]
    view.CameraViewUp = [0, 0, 1]
    view.CameraViewAngle = 36
    lay_out(view)


def charts() -> None:
    """The regions above their PDFs and the elbow. All three follow the time step."""
    train = trained_plane()
    view = render_view()
    show_labels(train, view, **UNLIT)
    look_down(view, x=5.2, y=0, half_height=2.5)

    statistics = pv.WakeClusterStatistics(train, registrationName="Statistics")
    pdfs = chart_view("Axial velocity by region", "Ux (m/s)", "PDF (s/m)")
    curves = show_curves(pv.OutputPort(statistics, 1), pdfs, "Ux")
    legend = pv.GetColorTransferFunction("WakeCluster")
    names, colours = legend.Annotations[1::2], list(map(str, legend.IndexedColors))
    curves.SeriesVisibility = series = [f"Ux ({name})" for name in names]
    curves.SeriesLineThickness = [text for name in series for text in (name, "3")]
    curves.SeriesLabel = [text for pair in zip(series, names) for text in pair]
    rows = zip(series, colours[::3], colours[1::3], colours[2::3])
    curves.SeriesColor = [text for row in rows for text in row]

    analysis = pv.WakeFeatureAnalysis(train.Input, registrationName="Analysis")
    elbow = chart_view("Elbow", "Clusters", "Normalised inertia")
    elbow.ShowLegend = 0
    curve = show_curves(pv.OutputPort(analysis, 3), elbow, "clusters")
    curve.SeriesVisibility = ["inertia"]
    curve.SeriesColor = ["inertia", *map(str, INK)]
    curve.SeriesMarkerStyle = ["inertia", "4"]
    lay_out(view, pdfs, elbow)


def farm() -> None:
    """Three rotors, one yawed and one waked, with their wakes' centre lines."""
    flow = pv.XMLPolyDataReader(registrationName="Farm", FileName=f"{SAMPLE}/farm/hub.vtp")
    layout = f"{SAMPLE}/farm/layout.csv"
    train = pv.TrainWakeClusters(flow, registrationName="Train", LayoutFile=layout)
    metrics = pv.WakeMetrics(train, registrationName="Metrics")
    lines = pv.Tube(pv.OutputPort(metrics, 2), registrationName="Centre lines", Radius=5)
    view = render_view()
    show_labels(train, view, **UNLIT)
    pv.Show(lines, view, AmbientColor=INK, **UNLIT)
    look_down(view, x=6.4, y=1, half_height=6.5)
    lay_out(view)


def trained_plane() -> Any:
    flow = pv.PVDReader(registrationName="Hub plane", FileName=f"{SAMPLE}/plane/hub.pvd")
    pv.GetAnimationScene().UpdateAnimationUsingDataTimeSteps()
    return pv.TrainWakeClusters(flow, registrationName="Train", RotorDiameter=DIAMETER)


def labels(labelled: Any, name: str, first: int, last: int) -> Any:
    part = pv.Threshold(labelled, registrationName=name, Scalars=["CELLS", "WakeCluster"])
    pv.SetProperties(part, LowerThreshold=first, UpperThreshold=last)
    return part


def render_view() -> Any:
    return pv.CreateRenderView(
        UseFXAA=1, UseColorPaletteForBackground=0, Background=PAPER, OrientationAxesVisibility=0
    )


def show_labels(source: Any, view: Any, **look: Any) -> None:
    display = pv.Show(source, view, **look)
    pv.ColorBy(display, ("CELLS", "WakeCluster"))
    display.SetScalarBarVisibility(view, True)
    legend = pv.GetScalarBar(display.LookupTable, view)
    pv.SetProperties(legend, Title="", ComponentTitle="", LabelColor=INK, LabelFontSize=18)
    pv.SetProperties(legend, ScalarBarLength=0.36, ScalarBarThickness=22)
    pv.SetProperties(legend, WindowLocation="Any Location", Position=[0.965, 0.04])
    pv.Render(view)


def look_down(view: Any, x: float, y: float, half_height: float) -> None:
    """Lengths are in diameters."""
    view.CameraParallelProjection = 1
    view.CameraParallelScale = half_height * DIAMETER
    view.CameraFocalPoint = [x * DIAMETER, y * DIAMETER, 0]
    view.CameraPosition = [x * DIAMETER, y * DIAMETER, 20 * DIAMETER]


def chart_view(title: str, x: str, y: str) -> Any:
    return pv.CreateView("XYChartView", ChartTitle=title, BottomAxisTitle=x, LeftAxisTitle=y)


def show_curves(table: Any, view: Any, x: str) -> Any:
    return pv.Show(table, view, UseIndexForXAxis=0, XArrayName=x)


def lay_out(view: Any, *below: Any) -> None:
    layout = pv.CreateLayout("Wake")
    layout.AssignView(0, view)
    if below:
        lower = layout.SplitVertical(0, 0.45) + 1
        left = layout.SplitHorizontal(lower, 0.6)
        for place, chart in enumerate(below, start=left):
            layout.AssignView(place, chart)
    layout.SetSize(*SIZE)
    pv.SetActiveView(view)


def save_picture(path: Path) -> None:
    """The active view, cropped to a banner."""
    pv.GetLayout().SetSize(1400, 540)
    pv.GetActiveView().CameraViewAngle = 16.5
    pv.SaveScreenshot(str(path), pv.GetActiveView())


def main() -> None:
    folder = Path(sys.argv[1]).resolve() if sys.argv[1:] else None
    states, images = folder or ROOT / "state_files", folder or ROOT / "docs" / "images"
    states.mkdir(parents=True, exist_ok=True)
    os.chdir(ROOT)
    pv.LoadPlugin(str(ROOT / "plugin" / "WakeClusters.py"), ns=vars(pv))
    for build in (plane, regions, charts, farm):
        build()
        pv.RenderAllViews()
        for source in pv.GetSources().values():
            if source.FieldData.GetArray("WakeClusterError") is not None:
                sys.exit(f"A filter has failed, so {build.__name__}.pvsm is left as it was.")
        pv.SaveState(str(states / f"{build.__name__}.pvsm"))
        if build is regions:
            save_picture(images / "regions.png")
        pv.ResetSession()


if __name__ == "__main__":
    main()
