"""The method itself: NumPy in, NumPy out, with no VTK."""
