"""The `wake-clusters` command."""
