"""ParaView properties and pipeline passes, and nothing else."""
