"""Measures the paper's claims, and the project's own, on full-size simulations."""
