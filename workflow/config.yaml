# Paths are relative to the folder that Snakemake runs in.
data: data/garden.csv
results: results
# A knowledge file, or nothing.
knowledge:
# The program, which every node must be able to run.
imset: imset

# Options of both `imset scores` and `imset bootstrap`: how to read and score the table. Any of
# --score, --max-parents, --missing, --counts, --weights, --interventions and the like goes here.
# Snakemake's --config drops a closing quote, so give options that have quotes in a --configfile.
options: ""
# The column that names each row's subject, or nothing. The bootstrap resamples whole subjects.
cluster:
# Further options of `imset solve` and of `imset bootstrap`.
solve_options: ""
bootstrap_options: ""

score_shards: 4
bootstrap_shards: 4
# 0 leaves the bootstrap out.
replicates: 100
