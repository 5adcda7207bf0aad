"""The figures. Each function gives a matplotlib Figure."""
