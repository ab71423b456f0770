"""imset with no options, and the learners that it is set beside. Each leaves a graph in a file."""

import csv
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from . import peers
from .harness import Bench
from .timer import Run, time_once


@dataclass(frozen=True)
class Learned:
    run: Run
    graph: Path

    def edges(self) -> set[frozenset[str]]:
        if self.graph.suffix == ".json":
            return set(map(frozenset, self.run.result["dag"]))
        with self.graph.open(newline="") as file:
            return set(map(frozenset, list(csv.reader(file))[1:]))


Learner = Callable[[Path, Path], Learned]


def solver(bench: Bench, *options: object) -> Learner:
    def learn(data: Path, stem: Path) -> Learned:
        command = [bench.imset, "solve", data, *options, "--threads", 1, "--format", "json"]
        run, graph = time_once(command, bench.cap), Path(f"{stem}.json")
        graph.write_text(run.output)
        return Learned(run, graph)

    return learn


def peer(search: Callable[[Path, Path], Run]) -> Learner:
    def learn(data: Path, stem: Path) -> Learned:
        arcs = Path(f"{stem}.arcs.csv")
        return Learned(search(data, arcs), arcs)

    return learn


def learners(bench: Bench, are_states: bool = False) -> dict[str, Learner]:
    """By their columns' headings."""
    found = {label: solver(program) for label, program in bench.programs().items()}
    found["`tabu`"] = peer(partial(peers.tabu, bench, are_states=are_states))
    if not are_states:
        found["FLOP"] = peer(partial(peers.flop, bench, penalty=peers.FLOP_PENALTY))
    return found


def learn_all(bench: Bench, each: dict[str, Learner], data: Path) -> dict[str, Learned | None]:
    """None for a learner that fails, which only for imset is a fault."""
    found: dict[str, Learned | None] = {}
    for place, (label, learn) in enumerate(each.items()):
        learned = learn(data, bench.work / f"{data.stem}-graph{place}")
        found[label] = learned if learned.run.succeeded else None
        if label == "imset" and not learned.run.succeeded:
            bench.faults.append(f"{data.name}: {learned.run.errors[-300:] or 'no result in time'}")
    return found
