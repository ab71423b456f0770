"""`impute` beside scikit-learn's IterativeImputer and bnlearn's `impute`, on known cells."""

import csv
import math
import os
import random
import statistics
from dataclasses import dataclass
from pathlib import Path

from .harness import Bench
from .markdown import NONE, table
from .peers import ONE_THREAD, cap, in_r, required
from .timer import Run, time_once

Rows = list[list[str]]
BLANK = 0.1
# bnlearn fills one row at a time, so a longer table gives a sample of its rows.
MOST_ROWS = 1000
# Each kind of error, and its decimals.
ERRORS = {"% of states wrong": 2, "RMSE": 3}
STORED = ["child2000", "alarm3000"]
MEASURED = [
    "measured/marks.csv",
    "measured/gaussian-test.csv",
    "measured/magic-niab-1000.csv",
    "measured/clgaussian-test.csv",
    "measured/sangiovese-2000.csv",
    "measured/abalone.txt",
    "real/penguins.csv",
    "real/sachs.2005.continuous.txt",
]

# States enter as indicators, or as codes that are rounded.
SKLEARN = """
import sys, warnings, numpy, pandas
from sklearn.experimental import enable_iterative_imputer
from sklearn.impute import IterativeImputer
warnings.simplefilter("ignore")
gapped, coding, out = sys.argv[1:4]
states = dict.fromkeys(sys.argv[4:], "category")
rows = pandas.read_csv(gapped, dtype=states, keep_default_na=False, na_values=[""])
def coded(name):
    if name not in states:
        return rows[[name]].to_numpy(float)
    codes = rows[name].cat.codes.to_numpy()[:, None]
    ranks = numpy.arange(1, len(rows[name].cat.categories))
    return numpy.where(codes < 0, numpy.nan, codes if coding == "codes" else codes == ranks)
blocks = [coded(name) for name in rows]
filled = IterativeImputer().fit_transform(numpy.hstack(blocks))
ends = numpy.cumsum([block.shape[1] for block in blocks])
for name, block in zip(list(rows), numpy.hsplit(filled, ends)):
    if name in states:
        labels = rows[name].cat.categories
        likeliest = numpy.column_stack([1 - block.sum(1), block]).argmax(1)
        nearest = block[:, 0].round().clip(0, len(labels) - 1).astype(int)
        rows[name] = labels[nearest if coding == "codes" else likeliest]
    else:
        rows[name] = block[:, 0]
rows.to_csv(out, index=False)
"""
BNLEARN = """
suppressMessages(library(bnlearn))
a <- commandArgs(TRUE)
set.seed(1)
read <- function(path) {
  d <- read.csv(path, check.names = FALSE, na.strings = "", colClasses = "character")
  d[] <- lapply(names(d), function(v) if (v %in% a[-(1:3)]) factor(d[[v]]) else as.double(d[[v]]))
  d
}
rows <- read(a[2])
kinds <- unique(sapply(rows, is.factor))
graph <- hc(read(a[1]))
fitted <- if (identical(kinds, TRUE)) bn.fit(graph, rows, method = "bayes") else
  bn.fit(graph, rows, replace.unidentifiable = TRUE)
method <- if (identical(kinds, FALSE)) "exact" else "bayes-lw"
write.csv(impute(fitted, rows, method = method, strict = FALSE), a[3], row.names = FALSE, na = "")
"""


@dataclass(frozen=True)
class Problem:
    names: list[str]
    whole: Rows
    gapped: Rows
    # Each measurement's standard deviation, and those that are whole numbers.
    spreads: dict[int, float]
    integers: set[int]

    def errors(self, filled: Rows) -> list[float | None]:
        """The share of wrong states, and the RMS error of numbers in standard deviations."""
        wrong, squares = list[bool](), list[float]()
        for truth, gapped, row in zip(self.whole, self.gapped, filled, strict=True):
            for at in (at for at, cell in enumerate(gapped) if not cell):
                if at not in self.spreads:
                    wrong.append(row[at] != truth[at])
                elif row[at]:
                    number = round(float(row[at])) if at in self.integers else float(row[at])
                    squares.append(((number - float(truth[at])) / self.spreads[at]) ** 2)
        return [
            100 * statistics.mean(wrong) if wrong else None,
            math.sqrt(statistics.mean(squares)) if squares else None,
        ]


def read(path: Path) -> Rows:
    with path.open(newline="") as file:
        return list(csv.reader(file, delimiter="\t" if path.suffix == ".txt" else ","))


def written(path: Path, names: list[str], rows: Rows) -> Path:
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([names, *rows])
    return path


def stored(bench: Bench, name: str) -> Problem:
    names, *whole = read(bench.data / f"gaps/{name}.csv")
    _, *gapped = read(bench.data / f"gaps/{name}-gaps.csv")
    return Problem(names, whole[:MOST_ROWS], gapped[:MOST_ROWS], {}, set())


def blanked(bench: Bench, file: str) -> Problem:
    names, *whole = (row for row in read(bench.data / file) if all(row))
    generator = random.Random(bench.seed)
    whole = generator.sample(whole, min(len(whole), MOST_ROWS))
    measured = (at for at, cell in enumerate(whole[0]) if not cell[0].isalpha())
    numbers = {at: [float(row[at]) for row in whole] for at in measured}
    gapped = [["" if generator.random() < BLANK else cell for cell in row] for row in whole]
    rows = [pair for pair in zip(whole, gapped, strict=True) if any(pair[1])]
    spreads = {at: statistics.stdev(column) for at, column in numbers.items()}
    integers = {at for at, column in numbers.items() if all(map(float.is_integer, column))}
    return Problem(names, [row[0] for row in rows], [row[1] for row in rows], spreads, integers)


def compare(bench: Bench, folder: Path, problem: Problem) -> list[list[float | None]]:
    """For states and for numbers, the error of each method, in the order of the page."""
    folder.mkdir()
    whole = written(folder / "whole.csv", problem.names, problem.whole)
    gapped = written(folder / "gapped.csv", problem.names, problem.gapped)
    result, out = folder / "result.json", folder / "filled.csv"
    states = [name for at, name in enumerate(problem.names) if at not in problem.spreads]

    def errors(run: Run) -> list[float | None]:
        required(run, f"a peer on {folder.name}")
        return problem.errors(read(out)[1:])

    def sklearn(coding: str) -> list[float | None]:
        python = [*ONE_THREAD, os.environ["SKLEARN_PYTHON"], "-c", SKLEARN]
        return errors(time_once([*python, gapped, coding, out, *states], cap(bench)))

    bench.call("solve", gapped, "-o", result, "--threads", 1)
    ours = errors(bench.call("impute", result, gapped, "-o", out, "--threads", 1))
    codings = [sklearn(coding) for coding in (["codes", "indicators"] if states else ["codes"])]
    best = [min(filter(None, kind), default=None) for kind in zip(*codings, strict=True)]
    bnlearn = [errors(in_r(bench, BNLEARN, rows, gapped, out, *states)) for rows in (gapped, whole)]
    return [list(kind) for kind in zip(ours, best, *bnlearn, strict=True)]


def measure(bench: Bench) -> str:
    files = {Path(file).name.split(".")[0]: file for file in MEASURED}
    behind = []

    def lines(name: str) -> list[list[str]]:
        problem = blanked(bench, files[name]) if name in files else stored(bench, name)
        found = compare(bench, bench.work / name, problem)
        rows = []
        for (kind, digits), errors in zip(ERRORS.items(), found, strict=True):
            if errors[0] is not None:
                cells = [NONE if error is None else f"{error:.{digits}f}" for error in errors]
                rivals = [float(cell) for cell in cells[:3] if cell != NONE]
                behind.extend([f"{name}'s {kind}"] if rivals[0] > min(rivals) else [])
                rows.append([name, kind, *cells])
        return rows

    found = bench.each(lines, filter(bench.wants, [*files, *STORED]))
    heading = ["table", "error", "imset", "scikit-learn", "bnlearn", "bnlearn, told the cells"]
    verdict = bench.verdict("imset is at least as accurate as both", not behind, behind)
    return f"{table(heading, (row for rows in found for row in rows))}\n\n{verdict}"
