"""Timing whole processes of imset and of GOBNILP."""

import csv
import json
import os
import re
import statistics
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

Item, Out = TypeVar("Item"), TypeVar("Out")
# A run shorter than this is made three times, and the median kept.
SHORT = 0.5


@dataclass
class Run:
    seconds: float
    megabytes: float
    output: str
    succeeded: bool

    @property
    def result(self) -> Any:
        return json.loads(self.output)

    @property
    def proved(self) -> bool:
        if self.output.startswith("{"):
            return bool(self.result["status"] == "optimal")
        return "optimal solution found" in self.output

    def figure(self, name: str) -> float:
        """A line of GOBNILP's summary, such as `Primal Bound`."""
        found = re.search(rf"{name}\s*:\s*(\S+)", self.output)
        return float(found[1]) if found else float("nan")


@dataclass
class Instance:
    name: str
    table: Path
    max_parents: int | str
    optimum: float | None = None

    @property
    def arguments(self) -> list[object]:
        return [self.table, "--raw", "--max-parents", self.max_parents]


def time_once(command: Sequence[object], kill_after: float) -> Run:
    with tempfile.TemporaryFile("w+") as output:
        started = time.perf_counter()
        process = subprocess.Popen(list(map(str, command)), stdout=output, stderr=subprocess.DEVNULL)
        killer = threading.Timer(kill_after, process.kill)
        killer.start()
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
        killer.cancel()
        output.seek(0)
        return Run(seconds, usage.ru_maxrss / 1024, output.read(), status == 0)


def median(runs: Sequence[Run]) -> Run:
    return sorted(runs, key=lambda run: run.seconds)[len(runs) // 2]


def time_process(command: Sequence[object], kill_after: float = 86400) -> Run:
    runs = [time_once(command, kill_after)]
    if runs[0].seconds < SHORT:
        runs += [time_once(command, kill_after) for _ in range(2)]
    return median(runs)


@dataclass
class Bench:
    imset: Path
    gobnilp: Path | None
    data: Path
    work: Path
    limit: float
    jobs: int
    only: list[str] | None
    plot: Path | None

    def instances(self) -> dict[str, Instance]:
        with open(self.data / "suite.csv", newline="") as file:
            return {
                row["name"]: Instance(
                    row["name"],
                    self.data / "suite" / f"{row['name']}.csv",
                    row["max_parents"],
                    float(row["best_score"]) if row["proved_by"] else None,
                )
                for row in csv.DictReader(file)
            }

    def each(self, measure: Callable[[Item], Out], items: Iterable[Item]) -> list[Out]:
        with ThreadPoolExecutor(self.jobs) as pool:
            return list(pool.map(measure, items))

    def run(self, *arguments: object, threads: int = 1) -> Run:
        run = time_process([self.imset, *arguments, "--threads", threads])
        if not run.succeeded:
            raise SystemExit(f"imset {' '.join(map(str, arguments))} failed")
        return run

    def solve(self, *arguments: object, threads: int = 1) -> Run:
        return self.run("solve", *arguments, "--format", "json", threads=threads)

    def score(self, instance: Instance, threads: int = 1) -> tuple[Run, Path]:
        scores = self.work / f"{instance.name}.jkl"
        return self.run("scores", *instance.arguments, "-o", scores, threads=threads), scores

    def sample(self, network: str, rows: int, max_parents: int = 3) -> Instance:
        name = f"{network.split('.')[0]}-{rows}"
        table = self.work / f"{name}.csv"
        command = [self.imset, "sample", self.data / "networks" / network, "--rows", rows, "--seed", 2026, "-o", table]
        subprocess.run(list(map(str, command)), check=True, capture_output=True)
        return Instance(name, table, max_parents)

    def gobnilp_scoring(self, instance: Instance) -> Run:
        settings = self.work / f"{instance.name}.scoring.set"
        settings.write_text(
            'gobnilp/delimiter = ","\ngobnilp/mergedelimiters = FALSE\ngobnilp/scoring/arities = FALSE\n'
            f"gobnilp/scoring/palim = {instance.max_parents}\n"
            f'gobnilp/outputfile/scores = "{settings.with_suffix(".jkl")}"\n'
        )
        return time_process([self.gobnilp, "-x", f"-g={settings}", "-f=dat", instance.table], self.limit / 2)

    def gobnilp_solving(self, scores: Path, limit: float) -> Run:
        settings = scores.with_suffix(".solving.set")
        settings.write_text(f"limits/time = {limit}\n")
        return time_process([self.gobnilp, f"-g={settings}", "-f=jkl", scores], 1.1 * limit)


def seconds(run: Run | None, finished: bool = True) -> str:
    if run is None:
        return ""
    return f"{run.seconds:.{3 if run.seconds < 0.1 else 2 if run.seconds < 10 else 1}f}" if finished else "–"


def speedup(ratios: Sequence[float]) -> str:
    if not ratios:
        return "no instance"
    return f"{statistics.geometric_mean(ratios):.1f} times in geometric mean over {len(ratios)}, and {min(ratios):.1f} at least"


def table(heading: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [heading, ["---"] + ["---:"] * (len(heading) - 1), *rows]
    return "\n".join("| " + " | ".join(map(str, line)) + " |" for line in lines)
