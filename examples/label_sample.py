"""Label the shipped sample: pvbatch examples/label_sample.py OUTPUT_DIR

It trains on the plane series, labels every step of it and the volume, and writes the model, the
labelled data, the wake's metrics and an animation. It exits with 1 if any of that fails.
"""

from __future__ import annotations

import argparse
import sys
from pathlib import Path
from typing import Any

from paraview import simple as pv

ROOT = Path(__file__).resolve().parents[1]
SAMPLE = ROOT / "examples" / "sample"
DIAMETER = 178.3


def checked(wake_filter: Any, time: float | None = None) -> Any:
    """Run a filter. A failed one raises nothing: its empty output carries the message."""
    wake_filter.UpdatePipeline(time)
    if wake_filter.FieldData.GetArray("WakeClusterError") is not None:
        sys.exit(f"{wake_filter.GetXMLLabel()} has failed; see the message above.")
    return wake_filter


def write(save: Any, path: Path, *args: Any, **options: Any) -> None:
    """Call one of ParaView's savers, which raise nothing either."""
    path.unlink(missing_ok=True)
    save(str(path), *args, **options)
    if not path.is_file():
        sys.exit(f"{path} could not be written.")
    print(f"Wrote {path}")


def view_of(labelled: Any) -> Any:
    view = pv.CreateRenderView(ViewSize=[1280, 480], OrientationAxesVisibility=0)
    pv.Show(labelled, view, Ambient=1, Diffuse=0)
    legend = pv.GetScalarBar(pv.GetColorTransferFunction("WakeCluster"), view)
    pv.SetProperties(legend, Title="", ComponentTitle="", ScalarBarLength=0.6)
    pv.Render(view)
    view.CameraParallelProjection = 1
    view.CameraParallelScale = 2.5 * DIAMETER
    view.CameraFocalPoint = [4.7 * DIAMETER, 0, 0]
    view.CameraPosition = [4.7 * DIAMETER, 0, 20 * DIAMETER]
    pv.GetAnimationScene().UpdateAnimationUsingDataTimeSteps()
    return view


def main(output: Path) -> None:
    output.mkdir(parents=True, exist_ok=True)
    pv.LoadPlugin(str(ROOT / "plugin" / "WakeClusters.py"), ns=vars(pv))

    plane = pv.PVDReader(FileName=str(SAMPLE / "plane" / "hub.pvd"))
    train = checked(pv.TrainWakeClusters(Input=plane, RotorDiameter=DIAMETER))
    model = output / "dtu10mw.wakemodel"
    write(pv.SaveData, model, train)

    series = pv.ApplyWakeClusters(Input=plane, ModelFile=str(model), ComputeConfidence=1)
    for time in plane.TimestepValues:
        checked(series, time)
    write(pv.SaveData, output / "plane.pvd", series, WriteTimeSteps=1)
    write(pv.SaveData, output / "metrics.csv", checked(pv.WakeMetrics(series, OverAllTimes=1)))

    volume = pv.XMLImageDataReader(FileName=str(SAMPLE / "volume.vti"))
    labelled = checked(pv.ApplyWakeClusters(Input=volume, ModelFile=str(model)))
    write(pv.SaveData, output / "volume.vti", labelled, CompressorType="ZLib")

    write(pv.SaveAnimation, output / "regions.ogv", view_of(series), FrameRate=4)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Label the shipped sample.")
    parser.add_argument("output", type=Path, help="the folder to write to")
    try:
        main(parser.parse_args().output)
    except OSError as error:
        sys.exit(f"{error}. Give a folder that can be written to.")
