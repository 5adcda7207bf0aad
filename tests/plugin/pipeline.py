"""Ways into and out of ParaView's pipeline."""

import json

from paraview import simple


def source(data):
    producer = simple.TrivialProducer()
    producer.GetClientSideObject().SetOutput(data)
    producer.UpdatePipeline()
    return producer


def output(proxy, time=None, port=0):
    proxy.UpdatePipeline(time)
    return proxy.GetClientSideObject().GetOutputDataObject(port)


def model_of(data):
    return json.loads(data.GetFieldData().GetAbstractArray("WakeClusterModel").GetValue(0))


def column(table, name):
    values = table.GetColumnByName(name)
    return [values.GetValue(row) for row in range(values.GetNumberOfValues())]


def runs(proxy):
    """A list that grows each time the proxy's algorithm executes."""
    count = []
    proxy.GetClientSideObject().AddObserver("StartEvent", lambda *_: count.append(1))
    return count


def the_error(said):
    """The one error that has been shown, which is then no longer held against the test."""
    (message,) = said["Error"]
    said["Error"].clear()
    assert "Traceback" not in message
    assert "unforeseen" not in message
    return message
