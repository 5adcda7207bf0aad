"""VTK datasets to arrays and back, with no ParaView."""
