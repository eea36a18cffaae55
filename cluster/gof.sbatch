#!/usr/bin/env bash
# Computes the shards of a goodness-of-fit test, one in each task of a job array:
#
#   sbatch --array=1-20 gof.sbatch 20 shards shipments.csv --bin 1d --replicates 9999
#
# The arguments are the number of shards, the folder for them, and those of
# "tnkit gof". To compute some shards again, change only --array. Set TNKIT to the
# program's path if it is not on the PATH. Options given to sbatch replace these:
#
#SBATCH --job-name=tnkit-gof
#SBATCH --cpus-per-task=1
#SBATCH --mem=2G
#SBATCH --time=1:00:00
#SBATCH --output=tnkit-gof-%A-%a.log
set -euo pipefail

if [ $# -lt 3 ] || [ -z "${SLURM_ARRAY_TASK_ID:-}" ]; then
  echo "usage: sbatch --array=1-SHARDS gof.sbatch SHARDS FOLDER FILE [flags of tnkit gof]" >&2
  exit 2
fi

# Where Slurm does not bind tasks to cores, tnkit would take all of the node's.
export GOMAXPROCS=${SLURM_CPUS_PER_TASK:-1}
exec "${TNKIT:-tnkit}" gof --shard "$SLURM_ARRAY_TASK_ID/$1" --out "$2" "${@:3}"
