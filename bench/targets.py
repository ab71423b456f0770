"""Proofs for measurements, and proofs on two threads, each against the time that it should take."""

import math
from dataclasses import dataclass
from pathlib import Path

from . import peers
from .derived import complete_items, narrowed
from .harness import Bench, Instance
from .markdown import NONE, duration, proof, reach, table
from .proofs import MOST_MEGABYTES, hard_instances
from .timer import Run

ROWS = 1000
TIMES_FLOP, TIMES_ONE_THREAD = 5, 1.6
# The baseline's seconds where there is no parent limit: longer than any target for a proof there.
BRIEF = 6
# Two threads are judged on runs that take one thread longer than this many seconds.
LONG = 5
THREADED = ["alarm100000", "powerplant5000", "hepar2-50000", "msweb-test", "pigs1000"]
GAUSSIAN, UNLIMITED = ("--score", "bic-g"), ("--max-parents", "none")
THREE_PARENTS = (*GAUSSIAN, "--max-parents", 3)


@dataclass(frozen=True)
class Target:
    data: Path
    # None for a multiple of FLOP's time.
    seconds: float | None
    # With none, the solve has no limit of time either.
    options: tuple[object, ...] = ()
    # Whether a bound for no limit will do, where there is no proof.
    takes_bound: bool = False

    def equivalent(self) -> tuple[object, ...]:
        """For a baseline that has no price on edges: the penalty that ranks graphs alike."""
        if "--score" in self.options:
            return self.options
        lines = self.data.read_text().splitlines()
        penalty = 1 + 2 * math.log(lines[0].count(",")) / math.log(len(lines) - 1)
        return (*GAUSSIAN, "--penalty", penalty, *UNLIMITED)

    def is_met(self, run: Run, seconds: float) -> bool:
        if not run.succeeded or run.megabytes > MOST_MEGABYTES:
            return False
        result = run.result
        is_whole = result["settings"]["max_parents"] is None or self.options == THREE_PARENTS
        is_proved = run.proved and run.cpu <= seconds
        return is_whole and (is_proved or (self.takes_bound and result["bound"] is not None))


def both(bench: Bench, network: str) -> list[Path]:
    """The stored sample, and a fresh one."""
    drawn = bench.sample(f"{network}.json", ROWS).table
    fresh = drawn.rename(drawn.with_stem(f"{network}-fresh"))
    return [bench.data / "measured" / f"{network}-{ROWS}.csv", fresh]


def targets(bench: Bench) -> list[Target]:
    ecoli = both(bench, "ecoli70")
    parts = [narrowed(bench, Instance(own.stem, own, 0), 25).table for own in ecoli]
    wide = [*ecoli, *both(bench, "arth150")]
    return [
        *(Target(data, None, (*GAUSSIAN, *UNLIMITED)) for data in both(bench, "magic-niab")),
        *(Target(data, 5) for data in both(bench, "magic-irri")),
        *(Target(data, 3) for data in [complete_items(bench), *parts]),
        *(Target(data, 300, UNLIMITED, takes_bound=True) for data in wide),
        # The stored sample is among the hard tables.
        Target(ecoli[1], 60, THREE_PARENTS),
    ]


def flop_seconds(bench: Bench, data: Path) -> float:
    """Of its search alone, in the median of three."""
    runs = [peers.flop(bench, data, bench.work / f"{data.stem}.arcs", 1) for _ in range(3)]
    return sorted(float(peers.required(run, "FLOP").output) for run in runs)[1]


def measurements(bench: Bench) -> str:
    def line(target: Target) -> list[object]:
        if target.options:
            run = bench.prove(target.data, *target.options)
        else:
            run = bench.attempt("solve", target.data, "--format", "json")
        seconds = target.seconds or TIMES_FLOP * flop_seconds(bench, target.data)
        aim = f"{seconds:g}" if target.seconds else f"{seconds:.2f} ({TIMES_FLOP} × FLOP)"
        limit = bench.limit if target.options == THREE_PARENTS else min(bench.limit, BRIEF)
        old = [own.with_limit(limit).prove(target.data, *target.equivalent()) for own in baselines]
        return [
            target.data.stem,
            f"`{' '.join(map(str, target.options))}`" if target.options else "none",
            reach(run.result) if run.succeeded else duration(run),
            f"{run.cpu:.2f}",
            f"{run.megabytes:.0f}",
            *map(proof, old),
            f"{aim}, or a bound" if target.takes_bound else aim,
            "yes" if target.is_met(run, seconds) else "**no**",
        ]

    _, *baselines = bench.programs().values()
    lines = bench.each(line, (own for own in targets(bench) if bench.wants(own.data.stem)))
    heading = ["table", "options", "what was proved", "CPU s", "MB", *[*bench.programs()][1:]]
    verdict = bench.verdict("Each meets its target", all(own[-1] == "yes" for own in lines))
    return f"{table([*heading, 'target', 'met'], lines)}\n\n{verdict}"


def threads(bench: Bench) -> str:
    """The one-thread run is made afresh: a time taken beside another run would flatter two."""
    slow = []

    def line(instance: Instance) -> list[object]:
        one = bench.prove(*instance.arguments)
        if not one.proved:
            return [instance.name, proof(one), NONE, NONE]
        two = bench.prove(*instance.arguments, threads=2)
        bench.cross_check(instance, [one, two])
        if one.seconds > LONG and (not two.proved or one.seconds < TIMES_ONE_THREAD * two.seconds):
            slow.append(instance.name)
        return [instance.name, proof(one), proof(two), f"{one.seconds / two.seconds:.2f}"]

    instances = [*hard_instances(bench), *bench.instances().values()]
    lines = [line(own) for own in instances if own.name in (bench.only or THREADED)]
    claim = f"Two threads are {TIMES_ONE_THREAD} times as quick on each proof of over {LONG} s"
    is_met = not slow and any(own[3] != NONE for own in lines)
    heading = ["instance", "one thread", "two", "ratio"]
    return f"{table(heading, lines)}\n\n{bench.verdict(claim, is_met, slow)}"
