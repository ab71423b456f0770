"""Structural EM beside dropping rows and bnlearn's `structural.em`, on fresh samples with gaps."""

import csv
import json
import random
import statistics
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from .harness import Bench
from .markdown import table
from .peers import in_r, required
from .timer import Run

BLOCK = 4
# A block's chance of being blank where the first column has its commonest state, and elsewhere.
BLANK = (0.15, 0.075)
SETTINGS = ["--max-parents", 3, "--format", "json", "--threads", 1]
METHODS = ["complete table", "`drop-rows`", "bnlearn", "`em`"]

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


def distance(bench: Bench, run: Run, learned: Path, truth: Path) -> int:
    learned.write_text(run.output)
    return int(bench.call("compare", learned, truth, "--format", "json").result["shd"])


def fresh_sample(bench: Bench, source: Source, truth: Path, seed: int) -> list[float]:
    """Each method's distance, and then the CPU seconds of the two that use EM."""
    is_measured = source.variables is not None
    whole, gapped, learned = (
        bench.work / f"{source.name}-{seed}-{own}" for own in ("whole.csv", "gaps.csv", "graph")
    )
    bench.call("sample", truth, "--rows", source.rows, "--seed", seed, "-o", whole)
    blank_blocks(whole, gapped, is_measured, seed)
    options = ["--score", "bic-g" if is_measured else "bdeu", *SETTINGS]
    runs = [
        bench.call("solve", whole, *options),
        bench.call("solve", gapped, *options, "--missing", "drop-rows"),
        required(in_r(bench, BNLEARN, gapped, "numeric" if is_measured else "factor"), "bnlearn"),
        bench.call("solve", gapped, *options, "--missing", "em"),
    ]
    return [*(distance(bench, run, learned, truth) for run in runs), *(run.cpu for run in runs[2:])]


def means(label: str, samples: list[list[float]]) -> list[object]:
    columns = zip(*samples, strict=True)
    return [label, len(samples), *(f"{statistics.mean(column):.1f}" for column in columns)]


def fresh_samples(bench: Bench) -> str:
    truths = {own: true_network(bench, own) for own in SOURCES if bench.wants(own.name)}
    cases = [(own, truths[own], bench.seed + n) for own in truths for n in range(own.samples)]
    found = bench.each(lambda case: fresh_sample(bench, *case), cases)
    groups: dict[str, list[list[float]]] = {}
    for (source, _, _), figures in zip(cases, found, strict=True):
        groups.setdefault(f"{source.name}, {source.rows} rows", []).append(figures)
    heading = ["mean SHD", "samples", *METHODS, "bnlearn, CPU s", "`em`, CPU s"]
    return table(heading, [*(means(*group) for group in groups.items()), means("all", found)])


def stored_tables(bench: Bench) -> str:
    def line(name: str) -> list[object]:
        gapped = bench.data / f"gaps/{name}-gaps.csv"
        truth = bench.networks / f"{name.rstrip('0123456789')}.bif"
        runs = [
            bench.call("solve", gapped, "--score", "bdeu", "--missing", how, *SETTINGS)
            for how in ("state", "drop-rows", "em")
        ]
        distances = [distance(bench, run, bench.work / name, truth) for run in runs]
        return [name, *distances, f"{runs[-1].cpu:.1f}"]

    heading = ["SHD", "`state`", "`drop-rows`", "`em`", "`em`, CPU s"]
    return table(heading, bench.each(line, filter(bench.wants, ["child2000", "alarm3000"])))


def measure(bench: Bench) -> str:
    return f"{fresh_samples(bench)}\n\n{stored_tables(bench)}"
