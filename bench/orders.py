"""The search over orders beside FLOP, bnlearn's tabu search and BLIP, at equal time."""

import csv
import os
import random
import re
from collections.abc import Callable
from pathlib import Path

from . import peers
from .harness import Bench
from .markdown import NONE, seconds, table
from .timer import Run, time_once

ROWS = 1000
MEASURED = ["ecoli70-1000", "magic-niab-1000", "magic-irri-1000", "arth150-1000"]
DISCRETE = ["andes1000", "pigs1000"]
# By their variables. On the first, one search of FLOP's takes seconds; it sits out the second.
RANDOM = (500, 2000)
# BLIP's own division of its time between scoring and search.
BLIP_SCORING_SHARE = 0.8

Peer = Callable[[Bench, Path, Path], list[Run]]


def flop(restarts: int) -> Peer:
    return lambda bench, data, arcs: [peers.flop(bench, data, arcs, 1, restarts)]


def tabu(bench: Bench, data: Path, arcs: Path) -> list[Run]:
    return [peers.tabu(bench, data, arcs, are_states=True)]


def blip(bench: Bench, data: Path, arcs: Path) -> list[Run]:
    numbered, scores, result = (arcs.with_suffix(f".{kind}") for kind in ("dat", "jkl", "res"))
    with data.open(newline="") as file:
        names, *rows = csv.reader(file)
    states = [sorted(set(column)) for column in zip(*rows, strict=True)]
    coded = ([own.index(cell) for own, cell in zip(states, row, strict=True)] for row in rows)
    lines = [list(range(len(names))), [len(own) for own in states], *coded]
    numbered.write_text("".join(" ".join(map(str, line)) + "\n" for line in lines))
    scoring = max(1, round(BLIP_SCORING_SHARE * bench.limit))
    steps: list[list[object]] = [
        ["scorer.is", "-d", numbered, "-c", "bic", "-t", scoring],
        ["solver.winasobs", "-r", result, "-t", max(1, round(bench.limit) - scoring)],
    ]
    java = ["java", "-jar", os.environ["BLIP_JAR"]]
    result.write_text("")
    runs = [time_once([*java, *step, "-j", scores, "-b", 1], peers.cap(bench)) for step in steps]
    families = re.findall(r"^(\d+):.*\(([\d, ]+)\)", result.read_text(), re.MULTILINE)
    with arcs.open("w", newline="") as file:
        found = [(names[int(p)], names[int(v)]) for v, own in families for p in own.split(",")]
        csv.writer(file).writerows([("from", "to"), *found])
    return runs


def draw(bench: Bench, variables: int) -> Path:
    """A linear Gaussian sample of a random DAG with two parents to a variable on average."""
    draws = random.Random(bench.seed)
    order = draws.sample(range(variables), variables)
    spreads = [draws.uniform(0.7, 1.4) for _ in order]
    arcs: dict[int, list[tuple[int, float]]] = {}
    for place, child in enumerate(order):
        parents = [p for p in order[:place] if draws.random() < 4 / (variables - 1)]
        arcs[child] = [(p, draws.choice([-1, 1]) * draws.uniform(0.25, 1)) for p in parents]
    path = bench.work / f"random-{variables}.csv"
    with path.open("w") as file:
        print(*(f"x{v}" for v in range(variables)), sep=",", file=file)
        for _ in range(ROWS):
            row = [draws.gauss(0, spread) for spread in spreads]
            for child in order:
                row[child] += sum(weight * row[parent] for parent, weight in arcs[child])
            print(*(f"{value:.6g}" for value in row), sep=",", file=file)
    return path


def ours(bench: Bench, data: Path, *options: object) -> str:
    command = ["learn", data, "--algorithm", "orders", "--threads", 1, "--format", "json"]
    run = bench.call(*command, *options)
    return f"{run.result['score']:.2f} ({seconds(run)} s, {run.megabytes:.0f} MB)"


def beside(bench: Bench, name: str, peer: Peer, data: Path, *options: object) -> list[str]:
    """The peer's score, and ours when limited to the time that it took."""
    arcs = bench.work / f"{data.stem}.arcs.csv"
    runs = peer(bench, data, arcs)
    spent = sum(run.seconds for run in runs)
    if any(run.killed for run in runs):
        return [f"none in {spent:.0f} s", NONE]
    for run in runs:
        peers.required(run, f"{name} on {data.name}")
    score = bench.call("evaluate", arcs, data, *options, "--format", "json").result["score"]
    limit = f"{min(spent, bench.limit):.2f}"
    return [f"{score:.2f} ({spent:.1f} s)", ours(bench, data, *options, "--time-limit", limit)]


def measure(bench: Bench) -> str:
    def line(name: str) -> list[str]:
        options = ["--score", "bic-g"]
        if name in DISCRETE:
            data, options = bench.suite / f"{name}.csv", ["--score", "bic", "--raw"]
            named: dict[str, Peer] = {"tabu": tabu, "BLIP": blip}
        elif name in MEASURED:
            data, named = bench.data / f"measured/{name}.csv", {"FLOP": flop(peers.RESTARTS)}
        else:
            data = draw(bench, drawn[name])
            named = {"FLOP": flop(1)} if drawn[name] == RANDOM[0] else {}
        cells = [cell for own in named.items() for cell in beside(bench, *own, data, *options)]
        return [name, ours(bench, data, *options), *(cells or [NONE, NONE])]

    drawn = {f"random-{variables}": variables for variables in RANDOM}
    lines = bench.each(line, filter(bench.wants, [*MEASURED, *DISCRETE, *drawn]))
    measured, counted = ([own for own in lines if (own[0] in DISCRETE) == it] for it in (0, 1))
    start, equal = ["table", "`orders`"], "`orders` in that time"
    return "\n\n".join(
        [
            table([*start, "FLOP", equal], measured),
            table([*start, "`tabu`", equal, "BLIP", equal], counted),
        ]
    )
