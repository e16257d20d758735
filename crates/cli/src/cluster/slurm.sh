#!/bin/sh
# Submit with `sbatch slurm.sh [FOLDER]`, and add the flags that your site needs, such as --time.
# Set EXACTA if the nodes have the program elsewhere. Submitting again does only what is left.
#SBATCH --job-name=exacta
#SBATCH --array=1-@ELEMENTS@
#SBATCH --requeue
#SBATCH --output=exacta-%A.log
#SBATCH --open-mode=append
set -eu

# With a trap, the shell waits while the job saves its progress.
trap 'exit 143' TERM

folder=@FOLDER@
program=@PROGRAM@
for job in $(seq "$SLURM_ARRAY_TASK_ID" "@ELEMENTS@" "@JOBS@"); do
  "${EXACTA:-$program}" work --threads "${SLURM_CPUS_PER_TASK:-1}" -- "${1:-$folder}" "$job"
done
