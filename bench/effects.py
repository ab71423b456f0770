"""How often an effect's 95% interval covers the truth, and what a large table costs."""

import json
import math
import os
import random
import statistics
import subprocess
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .harness import Bench, StudyError
from .markdown import seconds, table

SIMULATIONS = 500
LOWEST, HIGHEST = 0.92, 0.98
# The collider at x directs every edge, so this DAG is its own class.
GRAPH = "[a][z][x|a:z][y|x:z]"
Row = dict[str, float | str]


def noise(draw: random.Random) -> float:
    return draw.gauss(0, 1)


def coin(draw: random.Random, log_odds: float) -> int:
    return int(draw.random() < logistic(log_odds))


def logistic(log_odds: float) -> float:
    return 1 / (1 + math.exp(-log_odds))


def linear(draw: random.Random) -> Iterator[Row]:
    a, z = noise(draw), noise(draw)
    x = a + z + noise(draw)
    yield {"a": a, "z": z, "x": x, "y": 0.5 * x - z + noise(draw)}


def unequal(draw: random.Random) -> Iterator[Row]:
    a, z = noise(draw), noise(draw)
    x = a + z + noise(draw)
    yield {"a": a, "z": z, "x": x, "y": 0.5 * x - z + 0.6 * abs(x) * noise(draw)}


def curved(draw: random.Random) -> Iterator[Row]:
    a, z = noise(draw), noise(draw)
    x = a + z * z + noise(draw)
    yield {"a": a, "z": z, "x": x, "y": 0.5 * x + z * z + noise(draw)}


def wavy(draw: random.Random) -> Iterator[Row]:
    a, z = noise(draw), noise(draw)
    x = a + 2 * math.sin(2 * z) + noise(draw)
    yield {"a": a, "z": z, "x": x, "y": 0.5 * x + 2 * math.sin(2 * z) + noise(draw)}


def groups(draw: random.Random) -> Iterator[Row]:
    a, z = noise(draw), coin(draw, 0)
    x = coin(draw, a + 2 * z - 2)
    yield {"a": a, "z": z, "x": x, "y": x * (4 * z - 1) + z + noise(draw)}


def states(draw: random.Random) -> Iterator[Row]:
    a, z = coin(draw, 0), noise(draw)
    x = coin(draw, 2 * a + z - 1)
    yield {"a": a, "z": z, "x": x, "y": coin(draw, x + z - 0.5)}


def risk_difference() -> float:
    """The effect in `states`, by integrating over z."""
    points = [statistics.NormalDist().inv_cdf((step + 0.5) / 2000) for step in range(2000)]
    return statistics.fmean(logistic(z + 0.5) - logistic(z - 0.5) for z in points)


def subjects(draw: random.Random) -> Iterator[Row]:
    """Six visits. Half of each variance but z's belongs to the subject, and all of z's."""
    name, z = f"s{draw.getrandbits(40)}", noise(draw)
    own = [noise(draw) for _ in range(3)]
    for _ in range(6):
        a, in_x, in_y = ((lasting + noise(draw)) / math.sqrt(2) for lasting in own)
        x = a + z + in_x
        yield {"a": a, "z": z, "x": x, "y": 0.5 * x - z + in_y, "id": name}


def survey(draw: random.Random) -> Iterator[Row]:
    """An unrecorded fifth of the population has an effect of 2.5, and is half of the sample."""
    a, z, is_rare = noise(draw), noise(draw), coin(draw, 0)
    x = a + z + noise(draw)
    y = 2.5 * is_rare * x - z + noise(draw)
    yield {"a": a, "z": z, "x": x, "y": y, "w": 4 - 3 * is_rare}


Source = Callable[[random.Random], Iterator[Row]]


def with_gaps(source: Source, above: float) -> Source:
    """Where y is above a value, 40% of z and 20% of x are missing, and elsewhere 10% of each."""

    def blanked(draw: random.Random) -> Iterator[Row]:
        for row in source(draw):
            shares = (0.4, 0.2) if float(row["y"]) > above else (0.1, 0.1)
            gaps = (name for name, share in zip("zx", shares, strict=True) if draw.random() < share)
            yield row | dict.fromkeys(gaps, "")

    return blanked


@dataclass
class Design:
    source: Source
    draws: int
    truth: float = 0.5
    options: tuple[str, ...] = ()

    def write(self, path: Path, draw: random.Random) -> None:
        write(path, [row for _ in range(self.draws) for row in self.source(draw)])


DESIGNS = {
    "linear": Design(linear, 300),
    "linear, 40 rows": Design(linear, 40),
    "unequal variances": Design(unequal, 300),
    "curved confounder": Design(curved, 300),
    "wavy confounder": Design(wavy, 300),
    "effect by group": Design(groups, 400, 1),
    "discrete outcome": Design(states, 400, risk_difference()),
    "gaps": Design(with_gaps(linear, 0), 200),
    "gaps, curved confounder": Design(with_gaps(curved, 1), 300),
    "gaps, effect by group": Design(with_gaps(groups, 0.5), 400, 1),
    "gaps, discrete outcome": Design(with_gaps(states, 0.5), 400, risk_difference()),
    "subjects": Design(subjects, 60, options=("--cluster", "id")),
    "subjects, 20 of them": Design(subjects, 20, options=("--cluster", "id")),
    "survey weights": Design(survey, 400, options=("--weights", "w")),
}


def write(path: Path, rows: Iterable[Row]) -> None:
    def line(cells: Iterable[float | str]) -> str:
        return ",".join(f"{cell:.5f}" if isinstance(cell, float) else str(cell) for cell in cells)

    with path.open("w") as out:
        for number, row in enumerate(rows):
            if number == 0:
                print(line(row), file=out)
            print(line(row.values()), file=out)


def call(program: object, *arguments: object) -> Any:
    command = [str(word) for word in (program, *arguments, "--threads", 1, "--format", "json")]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", check=False)
    if done.returncode != 0:
        raise StudyError(f"`{' '.join(command)}` failed: {done.stderr.strip()}")
    return json.loads(done.stdout)


def simulate(program: object, work: Path, name: str, seed: int, learns: bool) -> list[list[Any]]:
    """Each simulation's estimate for each possibility, under the true or the learned class."""
    design = DESIGNS[name]

    def estimates(number: int) -> list[Any]:
        rows, learned = work / f"{number}.csv", work / f"{number}.json"
        design.write(rows, random.Random(f"{name} {seed} {number}"))
        if learns:
            learned.write_text(json.dumps(call(program, "solve", rows, *design.options)))
        given = [learned, rows] if learns else [GRAPH, rows, *design.options]
        found = call(program, "effect", *given, "--cause", "x", "--outcome", "y")
        return [each for each in found["estimates"] if each["state"] in (None, "1")]

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return list(pool.map(estimates, range(SIMULATIONS)))


def covered(simulations: list[list[Any]], truth: float) -> float:
    """The share of the simulations in which some possibility's interval holds the truth."""
    intervals = ([each["interval"] for each in found] for found in simulations)
    return statistics.fmean(any(low <= truth <= high for low, high in each) for each in intervals)


def coverage(bench: Bench) -> str:
    lines, outside = [], []
    for name, design in DESIGNS.items():
        if not bench.wants(name):
            continue
        given, learned = (
            simulate(bench.imset, bench.work, name, bench.seed, learns) for learns in (False, True)
        )
        share, values = covered(given, design.truth), [found[0]["estimate"] for found in given]
        outside += [] if LOWEST <= share <= HIGHEST else [name]
        lines.append(
            [
                name,
                f"{share:.1%}",
                f"{statistics.fmean(values) - design.truth:+.3f}",
                f"{statistics.stdev(values):.3f}",
                f"{statistics.fmean(found[0]['standard_error'] for found in given):.3f}",
                f"{covered(learned, design.truth):.1%}",
                f"{statistics.fmean(len(found) == 1 for found in learned):.0%}",
            ]
        )
    heading = ["design", "covered", "bias", "spread", "mean error", "learned", "identified"]
    claim = f"Given the true class, every design is covered in {LOWEST:.0%} to {HIGHEST:.0%}"
    return f"{table(heading, lines)}\n\n{bench.verdict(claim, not outside, outside)}"


def large(bench: Bench) -> str:
    """Each column has three parents among those before it. With tiers, all 48 are adjusted for."""
    draw, names = random.Random(bench.seed), [f"v{number}" for number in range(48)] + ["x", "y"]
    parents = {name: draw.sample(names[:at], min(at, 3)) for at, name in enumerate(names)}
    parents["y"] = sorted({"x", *parents["y"]})

    def row() -> Row:
        cells: dict[str, float] = {}
        for name in names:
            cells[name] = 0.4 * sum(cells[parent] for parent in parents[name]) + noise(draw)
        return {**cells}

    rows, graph, tiers = (bench.work / name for name in ("rows.csv", "graph.txt", "tiers.txt"))
    write(rows, (row() for _ in range(100_000)))
    graph.write_text("".join(f"{a} -> {b}\n" for b in names for a in parents[b]))
    tiers.write_text(f"tier 1: {', '.join(names[:-2])}\ntier 2: x\ntier 3: y\n")
    asked = ["effect", graph, rows, "--cause", "x", "--outcome", "y", "--format", "json"]
    runs = {
        "the graph's": bench.run(*asked, threads=2),
        "every earlier column": bench.run(*asked, "--knowledge", tiers, threads=2),
    }
    lines = [
        [label, len(run.result["methods"][0]["terms"]), seconds(run), f"{run.cpu:.2f}"]
        for label, run in runs.items()
    ]
    is_quick = all(run.seconds < 1 for run in runs.values())
    verdict = bench.verdict("An effect on 100,000 rows of 50 columns takes under 1 s", is_quick)
    return f"{table(['adjusters', 'terms', 'seconds', 'CPU s'], lines)}\n\n{verdict}"
