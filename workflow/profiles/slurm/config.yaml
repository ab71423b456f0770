# Needs snakemake-executor-plugin-slurm. Most sites also want slurm_account and slurm_partition
# under default-resources.
executor: slurm
jobs: 100
latency-wait: 60
# A bootstrap shard that is pre-empted or runs out of time goes on from its journal.
retries: 3

default-resources:
  runtime: 120 # minutes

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
