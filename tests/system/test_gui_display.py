"""Colours, legend, panels and progress, as the GUI and scripts both get them."""

import numpy as np

from wake_filters.core.palette import colours, rgb

from .screens import REGIONS, findings, shows_the_regions

NEUTRAL = ["background", "cluster 2", "cluster 3", "cluster 4", "cluster 5"]


def test_the_legend_claims_only_what_the_models_on_show_claim(paraview):
    found, _ = findings(
        paraview,
        """
        flow = OpenDataFile(PLANE)
        train = TrainWakeClusters(flow)
        display = Show(train)
        found["bar"] = display.IsScalarBarVisible(GetActiveView())
        Render()
        SaveScreenshot(SCRATCH + "/shown.png", ImageResolution=[900, 600])
        found["at once"] = legend()

        def after(name):
            Render()
            found[name] = legend()

        without_k = TrainWakeClusters(flow, TKEArray="None")
        Show(without_k)
        after("both")
        Hide(without_k)
        after("hidden again")
        train.NumberOfClusters = 3
        after("three")

        table = GetColorTransferFunction("WakeCluster")
        table.Annotations[1] = "free stream"
        table.IndexedColors[0:3] = [1, 0, 1]
        train.NumberOfClusters = 5
        after("edited")
        found["colours"] = list(table.IndexedColors)

        Hide(train)
        stripped = servermanager.Fetch(train)
        stripped.GetFieldData().Initialize()
        bare = TrivialProducer()
        bare.GetClientSideObject().SetOutput(stripped)
        ColorBy(Show(bare), ("CELLS", "WakeCluster"))
        assert not bare.FieldData.keys()
        after("no model")

        volume = Show(ApplyWakeClusters(OpenDataFile(SAMPLE + "/volume.vti"), Model=train))
        found["volume"] = [*volume.ColorArrayName, volume.Representation == "Slice"]
        ColorBy(volume, ("CELLS", "k"))
        Render()
        found["recoloured"] = volume.ColorArrayName[1]
        """,
    )
    assert found["bar"]
    assert shows_the_regions(paraview.scratch / "shown.png")
    assert found["at once"] == found["hidden again"] == REGIONS
    assert found["both"] == NEUTRAL
    assert found["three"] == NEUTRAL[:3]
    assert found["edited"] == ["free stream", *REGIONS[1:]]
    assert np.allclose(found["colours"], np.ravel([[1, 0, 1], *map(rgb, colours(5)[2:])]))
    assert found["no model"] == ["free stream", *NEUTRAL[1:]]
    assert found["volume"] == ["CELLS", "WakeCluster", True]
    assert found["recoloured"] == "k"
    assert not [file for file in paraview.home.rglob("*.json") if "Wake" in file.read_text()]


def test_panels_and_progress(paraview):
    found, output = findings(
        paraview,
        """
        import sys
        from wake_filters.panels import filters

        found["loaded"] = [name for name in ("sklearn", "wake_filters.core.model")
                           if name in sys.modules]
        flow = OpenDataFile(PLANE)
        found["no tooltip"] = []
        for name in set(filters.__all__) - {"WAKE_MODEL_WRITER"}:
            proxy = globals()[name](flow)
            for key in proxy.ListProperties():
                if not proxy.SMProxy.GetProperty(key).GetDocumentation().GetDescription():
                    found["no tooltip"].append([name, key])

        mixed = Calculator(flow, ResultArrayName="on points", AttributeType="Point Data")
        mixed.Function = "coordsX"
        mixed.UpdatePipeline()
        choices = TrainWakeClusters(mixed).SMProxy.GetProperty("TKEArray").GetDomain("array_list")
        found["arrays"] = [choices.GetString(row) for row in range(choices.GetNumberOfStrings())]

        average = WakeTurbulence(flow)
        found["progress"] = []

        def watch(algorithm, _):
            found["progress"].append(algorithm.GetProgress())
            if len(found["progress"]) == 5:
                algorithm.SetAbortExecute(1)

        average.GetClientSideObject().AddObserver("ProgressEvent", watch)
        average.UpdatePipeline()
        found["aborted"] = average.GetDataInformation().GetNumberOfCells()
        average.StartTime = 381
        average.UpdatePipeline()
        found["again"] = average.CellData.keys()
        """,
    )
    assert found["loaded"] == found["no tooltip"] == []
    assert sorted(found["arrays"]) == ["Automatic", "U", "k", "on points"]
    assert np.allclose(found["progress"][:6], [0, 1 / 12, 2 / 12, 3 / 12, 4 / 12, 1])
    assert found["aborted"] == 0
    assert output.count("Stopped on request") == 1
    assert "kResolved" in found["again"]


def test_client_and_server(paraview):
    with paraview.server() as port:
        found, output = findings(
            paraview,
            f"""
            found["local"] = labels(TrainWakeClusters(OpenDataFile(PLANE)))
            Disconnect()
            Connect("localhost", {port})
            LoadPlugin(PLUGIN, remote=True, ns=globals())
            found["is remote"] = servermanager.ActiveConnection.IsRemote()
            train = TrainWakeClusters(OpenDataFile(PLANE))
            found["remote"] = labels(train)
            Show(train)
            Render()
            SaveScreenshot(SCRATCH + "/remote.png", ImageResolution=[900, 600])
            found["named"] = legend()
            SaveData(SCRATCH + "/remote.wakemodel", train)
            found["applied"] = labels(
                ApplyWakeClusters(train.Input, ModelFile=SCRATCH + "/remote.wakemodel")
            )
            train.TKEArray = "None"
            Render()
            found["neutral"] = legend()
            train.RotorDiameter = -1
            Render()
            """,
        )
    assert found["is remote"]
    assert set(found["local"]) == {1, 2, 3, 4, 5}
    assert found["remote"] == found["applied"] == found["local"]
    assert shows_the_regions(paraview.scratch / "remote.png")
    assert (found["named"], found["neutral"]) == (REGIONS, NEUTRAL)
    assert "RotorDiameter is -1" in output
