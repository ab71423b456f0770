"""What a study is given: the programs, the instances, the limit, and a folder to work in."""

import csv
import sys
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TypeVar

from .markdown import WRONG_USAGE
from .timer import Cap, Run, time_once, time_process

Item = TypeVar("Item")
Out = TypeVar("Out")
SAME_SCORE = 1e-4
# A command that has no limit of its own has hung after this long.
HUNG = Cap(seconds=300)
# By program and instance: a solve that a study has made, and its limit.
Solved = dict[tuple[Path, "Instance"], tuple[Run, float]]


class StudyError(Exception):
    """A cause that the user can act on."""


def checked(run: Run, *arguments: object) -> Run:
    if not run.succeeded:
        raise StudyError(
            f"`imset {' '.join(map(str, arguments))}` failed: {run.errors or 'killed'}"
        )
    return run


@dataclass(frozen=True)
class Instance:
    name: str
    table: Path
    max_parents: int | str
    optimum: float | None = None
    options: tuple[object, ...] = ("--raw", "--score", "bdeu")
    best_known: float | None = None

    @property
    def arguments(self) -> list[object]:
        gaps = [] if "--raw" in self.options else ["--missing", "state"]
        return [self.table, *self.options, "--max-parents", self.max_parents, *gaps]


@dataclass(frozen=True)
class Bench:
    imset: Path
    baseline: Path | None
    checker: Path
    data: Path
    work: Path
    limit: float
    jobs: int
    only: list[str] | None
    seed: int
    write: bool
    solved: Solved
    # What went wrong without ending the study. Any of them makes the exit status 1.
    faults: list[str] = field(default_factory=list)

    @property
    def suite(self) -> Path:
        return self.data / "suite"

    @property
    def networks(self) -> Path:
        return self.data / "networks"

    def programs(self) -> dict[str, "Bench"]:
        """This bench, and one for the baseline if there is one, by their columns' headings."""
        if self.baseline is None:
            return {"imset": self}
        return {"imset": self, "baseline": replace(self, imset=self.baseline, faults=[])}

    def with_limit(self, limit: float) -> "Bench":
        return replace(self, limit=limit)

    def wants(self, name: str) -> bool:
        return not self.only or name in self.only

    def chosen(self, instances: Iterable[Instance]) -> list[Instance]:
        return [instance for instance in instances if self.wants(instance.name)]

    def instances(self) -> dict[str, Instance]:
        """The whole suite, whatever `--only` says."""
        return {
            row["name"]: Instance(
                row["name"],
                self.suite / f"{row['name']}.csv",
                row["max_parents"],
                float(row["best_score"]) if row["proved_by"] else None,
            )
            for row in self.listing("suite.csv")
        }

    def listing(self, name: str) -> list[dict[str, str]]:
        with (self.data / name).open(newline="") as file:
            return list(csv.DictReader(file))

    def each(self, measure: Callable[[Item], Out], items: Iterable[Item]) -> list[Out]:
        """It starts from the last item. Lists put their slowest there, so no job ends alone."""
        last_first = list(items)[::-1]
        if self.jobs == 1:
            return list(map(measure, last_first))[::-1]
        with ThreadPoolExecutor(self.jobs) as pool:
            return list(pool.map(measure, last_first))[::-1]

    def verdict(self, claim: str, holds: bool, exceptions: Iterable[str] = ()) -> str:
        """A line of the page. A claim that does not hold is a fault."""
        named = ", ".join(sorted(exceptions))
        line = f"{claim}: {'yes' if holds else '**no**'}{f' ({named})' if named else ''}."
        self.faults.extend([] if holds else [line])
        return f"- {line}"

    def call(self, *arguments: object) -> Run:
        """One run of a command that must succeed."""
        return checked(time_once([self.imset, *arguments], HUNG), *arguments)

    def run(self, *arguments: object, threads: int = 1) -> Run:
        """A timed command that must succeed."""
        run = time_process([self.imset, *arguments, "--threads", threads], HUNG)
        return checked(run, *arguments)

    def solve(self, *arguments: object) -> Run:
        return self.run("solve", *arguments, "--format", "json")

    def attempt(self, *arguments: object, threads: int = 1) -> Run:
        """A timed command that may fail, and is killed soon after the limit."""
        run = time_process([self.imset, *arguments, "--threads", threads], self.cap)
        words = " ".join(map(str, [self.imset, *arguments]))
        print(f"{run.seconds:8.2f} s  {words}", file=sys.stderr)
        if not run.succeeded and not run.killed:
            cause = "is not offered" if run.status == WRONG_USAGE else "failed"
            self.faults.append(f"`{words}` {cause}: {run.errors}")
        return run

    def prove(self, *arguments: object, threads: int = 1) -> Run:
        """An attempt to solve within the limit."""
        limits = ["--time-limit", self.limit, "--format", "json"]
        return self.attempt("solve", *arguments, *limits, threads=threads)

    def proof_of(self, instance: Instance) -> Run | None:
        """A proof within the limit, if there is one. An earlier study's solve is not repeated."""
        run, limit = self.solved.get((self.imset, instance), (None, 0))
        if run is None or (limit < self.limit and not run.proved):
            run = self.prove(*instance.arguments)
            self.solved[self.imset, instance] = run, self.limit
        return run if run.proved and run.seconds <= self.limit else None

    @property
    def cap(self) -> Cap:
        return Cap(seconds=1.1 * self.limit + 5)

    def cross_check(self, instance: Instance, runs: Iterable[Run]) -> None:
        """No graph may score above another run's bound, or on the wrong side of the optimum."""
        results = [run.result for run in runs if run.succeeded]
        known = [] if instance.optimum is None else [instance.optimum]
        scores = known + [result["score"] for result in results if result["score"] is not None]
        scores += [] if instance.best_known is None else [instance.best_known]
        bounds = known + [result["bound"] for result in results if result["bound"] is not None]
        if scores and bounds and max(scores) > min(bounds) + SAME_SCORE + 1e-9 * abs(max(scores)):
            self.faults.append(f"{instance.name}: score {max(scores)} is above bound {min(bounds)}")

    def sample(self, network: str, rows: int, max_parents: int = 3) -> Instance:
        name = sample_name(network, rows)
        table = self.work / f"{name}.csv"
        self.call(
            "sample", self.networks / network, "--rows", rows, "--seed", self.seed, "-o", table
        )
        return Instance(name, table, max_parents)


def sample_name(network: str, rows: int) -> str:
    return f"{network.split('.')[0]}-{rows}"
