"""Structural EM beside dropping rows and bnlearn's `structural.em`, on fresh samples with gaps."""

import csv
import json
import os
import random
import statistics
import sys
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from .harness import Bench, StudyError
from .markdown import NONE, seconds, table
from .timer import Run, time_once

BLOCK = 4
# A block's chance of being blank where the first column has its commonest state, and elsewhere.
BLANK = (0.15, 0.075)
SETTINGS = ["--max-parents", 3, "--format", "json", "--threads", 1]
METHODS = ["Complete table", "`drop-rows`", "bnlearn", "`em`"]

BNLEARN = """
suppressMessages(library(bnlearn))
given <- commandArgs(TRUE)
set.seed(1)
rows <- read.csv(given[1], check.names = FALSE, na.strings = "", colClasses = given[2])
cat(modelstring(structural.em(rows)))
"""


@dataclass(frozen=True)
class Source:
    network: str
    rows: int
    samples: int
    # Of a Gaussian network, only this many variables, ancestors first.
    variables: int | None = None

    @property
    def name(self) -> str:
        return self.network.split(".")[0]


SOURCES = [
    Source("sachs.bif", 1000, 3),
    Source("child.bif", 1000, 3),
    Source("ecoli70.json", 300, 4, 20),
]


def true_network(bench: Bench, source: Source) -> Path:
    path = bench.networks / source.network
    if source.variables is None:
        return path
    families, kept = json.loads(path.read_text())["cpds"], list[str]()
    while len(kept) < source.variables:
        kept += [v for v, f in families.items() if v not in kept and set(f["parents"]) <= set(kept)]
    kept = kept[: source.variables]
    part = bench.work / source.network
    part.write_text(json.dumps({"nodes": kept, "cpds": {v: families[v] for v in kept}}))
    return part


def blank_blocks(whole: Path, gapped: Path, is_measured: bool, seed: int) -> None:
    """The cells are missing at random: the chance depends on a column that is always filled."""
    with whole.open(newline="") as file:
        names, *rows = csv.reader(file)
    generator = random.Random(seed)
    columns = generator.sample(range(1, len(names)), len(names) - 1)
    commonest = Counter(row[0] for row in rows).most_common(1)[0][0]
    median = statistics.median(float(row[0]) for row in rows) if is_measured else 0
    for row in rows:
        is_usual = float(row[0]) > median if is_measured else row[0] == commonest
        for start in range(0, len(columns), BLOCK):
            if generator.random() < BLANK[0 if is_usual else 1]:
                for column in columns[start : start + BLOCK]:
                    row[column] = ""
    with gapped.open("w", newline="") as file:
        csv.writer(file).writerows([names, *rows])


def distance(bench: Bench, run: Run, truth: Path) -> int:
    learned = bench.work / "learned"
    learned.write_text(run.output)
    return int(bench.call("compare", learned, truth, "--format", "json").result["shd"])


def bnlearn(bench: Bench, gapped: Path, is_measured: bool) -> Run | None:
    if "R_ENV" not in os.environ:
        return None
    script = bench.work / "em.R"
    script.write_text(BNLEARN)
    rscript = Path(os.environ["R_ENV"]) / "bin/Rscript"
    run = time_once([rscript, script, gapped, "numeric" if is_measured else "factor"])
    if not run.succeeded:
        raise StudyError(f"bnlearn failed: {run.errors}")
    return run


def fresh_sample(bench: Bench, source: Source, seed: int) -> list[tuple[int, float] | None]:
    """Each method's distance and CPU seconds."""
    truth, is_measured = true_network(bench, source), source.variables is not None
    whole, gapped = bench.work / "whole.csv", bench.work / "gapped.csv"
    bench.call("sample", truth, "--rows", source.rows, "--seed", seed, "-o", whole)
    blank_blocks(whole, gapped, is_measured, seed)
    options = ["--score", "bic-g" if is_measured else "bdeu", *SETTINGS]
    runs = [
        bench.call("solve", whole, *options),
        bench.call("solve", gapped, *options, "--missing", "drop-rows"),
        bnlearn(bench, gapped, is_measured),
        bench.call("solve", gapped, *options, "--missing", "em"),
    ]
    print(f"{source.name}, seed {seed}", file=sys.stderr)
    return [(distance(bench, run, truth), run.cpu) if run else None for run in runs]


def means(label: str, samples: list[list[tuple[int, float] | None]]) -> list[object]:
    def cell(method: int, figure: int) -> str:
        found = [pair[figure] for sample in samples if (pair := sample[method])]
        return f"{statistics.mean(found):.1f}" if found else NONE

    return [label, len(samples), *(cell(m, 0) for m in range(len(METHODS))), cell(2, 1), cell(3, 1)]


def fresh_samples(bench: Bench) -> str:
    lines, everything = [], []
    for source in (source for source in SOURCES if bench.wants(source.name)):
        seeds = range(bench.seed, bench.seed + source.samples)
        samples = [fresh_sample(bench, source, seed) for seed in seeds]
        lines.append(means(f"{source.name}, {source.rows} rows", samples))
        everything += samples
    heading = ["Mean SHD", "Samples", *METHODS, "bnlearn, CPU s", "`em`, CPU s"]
    return table(heading, [*lines, means("All", everything)])


def stored_tables(bench: Bench) -> str:
    def line(name: str) -> list[object]:
        gapped = bench.data / f"gaps/{name}-gaps.csv"
        truth = bench.networks / f"{name.rstrip('0123456789')}.bif"
        runs = [
            bench.call("solve", gapped, "--score", "bdeu", "--missing", how, *SETTINGS)
            for how in ("state", "drop-rows", "em")
        ]
        return [name, *(distance(bench, run, truth) for run in runs), seconds(runs[-1])]

    heading = ["SHD", "`state`", "`drop-rows`", "`em`", "`em`, seconds"]
    return table(heading, map(line, filter(bench.wants, ["alarm3000", "child2000"])))


def measure(bench: Bench) -> str:
    return f"{fresh_samples(bench)}\n\n{stored_tables(bench)}"
