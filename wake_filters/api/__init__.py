"""The functions that `import wake_filters` offers. VTK is imported only for VTK datasets."""
