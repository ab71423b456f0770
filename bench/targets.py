"""Proofs for measurements, most with no parent limit, each against the time that it should take."""

import math
import os
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from . import elsa, peers
from .derived import complete_items, narrowed
from .harness import Bench, Instance, StudyError
from .markdown import NONE, duration, proof, reach, table
from .proofs import hard_instances
from .timer import Run, median

ROWS = 1000
TIMES_FLOP, TIMES_ELSA, TIMES_ONE_THREAD = 5, 10, 1.6
MOST_MEGABYTES = 2048
# Two threads are judged on runs that take one thread longer than this many seconds.
LONG = 5
THREADED = ["powerplant5000", "carpo10000", "kdd-valid", "msweb-test", "ecoli70-1000"]
UNLIMITED = ("--max-parents", "none")


@dataclass(frozen=True)
class Target:
    data: Path
    seconds: float
    # None for a solve with no options, and no limit of time.
    options: tuple[object, ...] | None = None
    # Whether a bound for no limit will do, where there is no proof.
    takes_bound: bool = False

    def equivalent(self) -> tuple[object, ...]:
        """For a baseline that has no price on edges: the penalty that ranks graphs alike."""
        if self.options and "--score" in self.options:
            return self.options
        lines = self.data.read_text().splitlines()
        penalty = 1 + 2 * math.log(lines[0].count(",")) / math.log(len(lines) - 1)
        return ("--score", "bic-g", "--penalty", penalty, *UNLIMITED)

    def is_met(self, run: Run) -> bool:
        if not run.succeeded or run.megabytes > MOST_MEGABYTES:
            return False
        result = run.result
        is_whole = result["settings"]["max_parents"] is None or "--max-parents" in (
            self.options or ()
        )
        is_proved = run.proved and run.cpu <= self.seconds
        return is_whole and (is_proved or (self.takes_bound and result["bound"] is not None))


def stored(bench: Bench, network: str) -> Path:
    return bench.data / "measured" / f"{network}-{ROWS}.csv"


def fresh(bench: Bench, network: str) -> Path:
    drawn = bench.sample(f"{network}.json", ROWS).table
    return drawn.rename(drawn.with_stem(f"{network}-fresh"))


def flop_seconds(bench: Bench, data: Path) -> float:
    """Of its search alone, in the median of three; NaN if it is not named."""
    if "FLOP_PYTHON" not in os.environ:
        return math.nan
    run = median([peers.flop(bench, data, bench.work / f"{data.stem}.arcs", 1) for _ in range(3)])
    if not run.succeeded:
        raise StudyError(f"FLOP failed on {data.name}: {run.errors}")
    return float(run.output)


def measure(bench: Bench, targets: list[Target]) -> str:
    missed = []

    def line(target: Target) -> list[object]:
        if target.options is None:
            run = bench.attempt("solve", target.data, "--format", "json")
        else:
            run = bench.prove(target.data, *target.options)
        if not target.is_met(run):
            missed.append(target.data.stem)
        old = [
            own.prove(target.data, *target.equivalent()) for own in [*bench.programs().values()][1:]
        ]
        flop = flop_seconds(bench, target.data)
        return [
            target.data.stem,
            reach(run.result) if run.succeeded else duration(run),
            f"{run.cpu:.2f}",
            f"{target.seconds:.2f}",
            f"{run.megabytes:.0f}",
            *map(proof, old),
            NONE if math.isnan(flop) else f"{flop:.2f}",
        ]

    lines = bench.each(line, (target for target in targets if bench.wants(target.data.stem)))
    heading = [
        "table",
        "what was proved",
        "CPU s",
        "target",
        "MB",
        *[*bench.programs()][1:],
        "FLOP",
    ]
    verdict = bench.verdict("Each meets its target", not missed, missed)
    return f"{table(heading, lines)}\n\n{verdict}"


def both(bench: Bench, network: str) -> list[Path]:
    return [stored(bench, network), fresh(bench, network)]


def niab(bench: Bench) -> str:
    if "FLOP_PYTHON" not in os.environ:
        raise StudyError("set FLOP_PYTHON to a Python with flopsearch")
    options, tables = ("--score", "bic-g", *UNLIMITED), both(bench, "magic-niab")
    return measure(
        bench, [Target(own, TIMES_FLOP * flop_seconds(bench, own), options) for own in tables]
    )


def irri(bench: Bench) -> str:
    return measure(bench, [Target(data, 5) for data in both(bench, "magic-irri")])


def wide(bench: Bench, source: Callable[[Bench, str], Path] = stored) -> str:
    tables = [source(bench, network) for network in ("ecoli70", "arth150")]
    return measure(bench, [Target(data, 300, UNLIMITED, takes_bound=True) for data in tables])


wide_fresh = partial(wide, source=fresh)


def dense(bench: Bench) -> str:
    parts = [
        narrowed(bench, Instance(own.stem, own, 0), 25).table for own in both(bench, "ecoli70")
    ]
    return measure(bench, [Target(data, 3) for data in [complete_items(bench), *parts]])


def three(bench: Bench) -> str:
    options = ("--score", "bic-g", "--max-parents", 3)
    return measure(bench, [Target(data, 60, options) for data in both(bench, "ecoli70")])


def wdbc(bench: Bench) -> str:
    text, gains = elsa.compare(replace(bench, only=["wdbc"]))
    is_met = len(gains) == 1 and gains[0] >= TIMES_ELSA
    return f"{text}\n{bench.verdict(f'It is {TIMES_ELSA} times as quick as ELSA', is_met)}"


def threads(bench: Bench) -> str:
    """One run at a time, by the clock."""
    slow = []

    def line(instance: Instance) -> list[object]:
        one = bench.prove(*instance.arguments)
        if not one.proved or one.seconds <= LONG:
            return [instance.name, proof(one), NONE, NONE]
        two = bench.prove(*instance.arguments, threads=2)
        if not two.proved or one.seconds < TIMES_ONE_THREAD * two.seconds:
            slow.append(instance.name)
        return [instance.name, proof(one), proof(two), f"{one.seconds / two.seconds:.2f}"]

    instances = [*hard_instances(bench), *bench.instances().values()]
    lines = [line(own) for own in instances if own.name in (bench.only or THREADED)]
    claim = f"Two threads are {TIMES_ONE_THREAD} times as quick on each proof of over {LONG} s"
    is_met = not slow and any(own[3] != NONE for own in lines)
    heading = ["instance", "one thread", "two", "ratio"]
    return f"{table(heading, lines)}\n\n{bench.verdict(claim, is_met, slow)}"
