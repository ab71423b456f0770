# Needs snakemake-executor-plugin-slurm. Most sites also want slurm_account and slurm_partition
# under default-resources.
executor: slurm
jobs: 100
latency-wait: 60
# With sacct, the plugin (2.8) waits for ever for a cancelled job, whose state reads "CANCELLED by UID".
slurm-status-command: squeue
# A bootstrap shard that is killed or runs out of time goes on from its journal.
retries: 3

default-resources:
  # In minutes. A shard of scores starts again, so each try gets longer.
  runtime: 120 * attempt

set-threads:
  score_shard: 4
  bootstrap_shard: 4
  solve: 8

set-resources:
  score_shard:
    mem_mb: 8000
  bootstrap_shard:
    mem_mb: 8000
  solve:
    mem_mb: 32000
    runtime: 720
