"""FLOP and bnlearn's tabu search, as FLOP_PYTHON and RSCRIPT name them. Each writes its arcs."""

import os
import tempfile
from pathlib import Path

from .harness import Bench, StudyError
from .timer import Cap, Run, time_once

ONE_THREAD = ["env", "OMP_NUM_THREADS=1", "OPENBLAS_NUM_THREADS=1", "RAYON_NUM_THREADS=1"]
RESTARTS = 20
# What FLOP's manual calls typical.
FLOP_PENALTY = 2

# It prints the seconds of the search alone.
FLOP = """
import sys, time, flopsearch, numpy
data, penalty, restarts, out = sys.argv[1:]
names = [name.strip('"') for name in open(data).readline().strip().split(",")]
rows = numpy.loadtxt(data, delimiter=",", skiprows=1)
started = time.process_time()
edges = flopsearch.flop(rows, float(penalty), restarts=int(restarts))
print(time.process_time() - started)
arcs = [f"{names[a]},{names[b]}" for a, b in zip(*numpy.nonzero(edges))]
open(out, "w").write("\\n".join(["from,to", *arcs]) + "\\n")
"""
TABU = """
a <- commandArgs(TRUE)
sep <- if (grepl("\\t", readLines(a[1], 1))) "\\t" else ","
kinds <- if (a[3] == "states") "factor" else NA
d <- read.csv(a[1], sep = sep, colClasses = kinds, check.names = FALSE)
d[] <- lapply(d, function(x) if (is.numeric(x)) as.double(x) else factor(x))
g <- bnlearn::tabu(d[sapply(d, function(x) length(unique(x))) > 1])
write.csv(bnlearn::arcs(g), a[2], row.names = FALSE)
"""


def cap(bench: Bench) -> Cap:
    """A peer may overrun, since each finishes its first search whatever the limit."""
    return Cap(seconds=2 * bench.limit + 20)


def required(run: Run, peer: str) -> Run:
    if not run.succeeded:
        raise StudyError(f"{peer} failed: {run.errors or 'no result in time'}")
    return run


def flop(bench: Bench, data: Path, arcs: Path, penalty: float, restarts: int = RESTARTS) -> Run:
    """`penalty` multiplies the BIC's."""
    python = os.environ["FLOP_PYTHON"]
    return time_once([*ONE_THREAD, python, "-c", FLOP, data, penalty, restarts, arcs], cap(bench))


def tabu(bench: Bench, data: Path, arcs: Path, are_states: bool) -> Run:
    """With its default, the BIC that suits the columns."""
    kinds = "states" if are_states else "any"
    return in_r(bench, TABU, data, arcs, kinds)


def in_r(bench: Bench, code: str, *arguments: object) -> Run:
    with tempfile.NamedTemporaryFile("w", suffix=".R", dir=bench.work) as script:
        print(code, file=script, flush=True)
        return time_once([*ONE_THREAD, os.environ["RSCRIPT"], script.name, *arguments], cap(bench))
