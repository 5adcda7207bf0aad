"""Run by pvpython: prints the centres that ParaView's K Means finds in each file, as JSON."""

import json
import sys

from paraview import simple


def centres(path: str) -> list[list[float]]:
    """With the filter's defaults: five clusters, from a tenth of the cells."""
    means = simple.KMeans(
        Input=simple.OpenDataFile(path), AttributeMode="Cell Data", VariablesofInterest=["U", "k"]
    )
    means.Task = "Model a subset of the data"
    means.UpdatePipeline()
    tables = means.GetClientSideObject().GetOutputDataObject(0).NewIterator()
    tables.InitTraversal()
    table = tables.GetCurrentDataObject()
    return [
        [table.GetValueByName(row, name).ToDouble() for name in ("U_0", "U_1", "U_2", "k")]
        for row in range(table.GetNumberOfRows())
    ]


print(json.dumps([centres(path) for path in sys.argv[1:]]))
