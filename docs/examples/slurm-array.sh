#!/bin/bash
# Tracks a dataset in a Slurm array, and gathers the shards when all have ended.
# Usage: slurm-array.sh INPUT OUT.csv SHARDS [TASKS]
# TASKS runs only those shards, as in 2,5-9: for the ones that gather says are missing.
set -euo pipefail

export LINEAMENT_INPUT=${1:?Give the input} LINEAMENT_OUT=${2:?Give the CSV to write} LINEAMENT_SHARDS=${3:?Give the number of shards}
export LINEAMENT_PARTS=$LINEAMENT_OUT.shards
mkdir -p "$LINEAMENT_PARTS"

array=$(
  sbatch --parsable --job-name=lineament --array="${4:-1-$LINEAMENT_SHARDS}" \
    --cpus-per-task=4 --mem=4G --time=2:00:00 --output="$LINEAMENT_PARTS/%a.log" <<'TASK'
#!/bin/bash
export LINEAMENT_THREADS=$SLURM_CPUS_PER_TASK
exec lineament track "$LINEAMENT_INPUT" --shard "$SLURM_ARRAY_TASK_ID/$LINEAMENT_SHARDS" --out "$LINEAMENT_PARTS" --overwrite
TASK
)

# --parsable prints ID or ID;CLUSTER. After a failed task, gather still runs, to name it.
sbatch --job-name=lineament-gather --dependency="afterany:${array%%;*}" \
  --mem=2G --time=1:00:00 --output="$LINEAMENT_PARTS/gather.log" <<'GATHER'
#!/bin/bash
exec lineament gather "$LINEAMENT_PARTS" --out "$LINEAMENT_OUT"
GATHER
