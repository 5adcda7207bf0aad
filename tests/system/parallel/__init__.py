"""The data of the MPI tests, and the scripts that they run on several ranks."""
