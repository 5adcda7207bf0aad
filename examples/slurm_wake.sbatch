#!/bin/bash
#SBATCH --job-name=wake-clusters
#SBATCH --nodes=2
#SBATCH --ntasks-per-node=16
#SBATCH --cpus-per-task=4
#SBATCH --time=00:30:00
#
# From the folder of slurm_wake.py: sbatch slurm_wake.sbatch CASE.foam RESULTS_FOLDER X Y Z DIAMETER
# Ranks beyond the case's processor* folders stay empty.
set -euo pipefail

module load paraview # An MPI build, for which `wake-clusters install` has been run.
export OMP_NUM_THREADS=$SLURM_CPUS_PER_TASK
srun --cpus-per-task="$SLURM_CPUS_PER_TASK" --kill-on-bad-exit pvbatch slurm_wake.py "$@"
