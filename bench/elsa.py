"""imset beside ELSA, on the same score files."""

import re
from pathlib import Path

from .harness import Bench, Instance, StudyError
from .markdown import NONE, proof, ratios, seconds, table
from .timer import time_process

# The sizes of its pattern databases and the restarts of its local search, as in its manual's
# example. With decision trees it is wrong on other instances than without.
SETTINGS = (20, 20, 15, 30, "-nodtrees")
# It rounds each local score to five decimals.
ROUNDING = 1e-5
# The summary is of the instances on which it needs at least this many seconds.
SLOW = 1


def numbered(scores: Path) -> Path:
    """A copy whose variables are numbered from 0, as ELSA needs. The scores keep their digits."""
    numbers: dict[str, str] = {}
    with scores.open() as lines:
        for number in range(int(next(lines))):
            name, sets = next(lines).split()
            numbers[name] = str(number)
            for _ in range(int(sets)):
                next(lines)
    copy = scores.with_suffix(".numbered.jkl")
    with scores.open() as lines, copy.open("w") as out:
        out.write(next(lines))
        for number in range(len(numbers)):
            sets = next(lines).split()[1]
            out.write(f"{number} {sets}\n")
            for _ in range(int(sets)):
                score, size, *parents = next(lines).split()
                out.write(" ".join([score, size, *(numbers[name] for name in parents)]) + "\n")
    return copy


def build_for(elsa: Path, variables: int) -> Path | None:
    """ELSA is built once for each size, as search64, search128 and so on."""
    if variables < 64:
        return elsa
    builds = (elsa.with_name(f"search{size}") for size in (128, 256, 512, 1024) if variables < size)
    return next((build for build in builds if build.exists()), None)


def measure(bench: Bench) -> str:
    return compare(bench)[0]


def compare(bench: Bench) -> tuple[str, list[float]]:
    """The table, and ELSA's times over ours where it is right and slow."""
    elsa = bench.elsa
    if elsa is None:
        raise StudyError("give --elsa the path of ELSA's search64")
    programs = bench.programs()
    gains = []

    def line(instance: Instance) -> list[object]:
        scores = numbered(bench.score(instance)[1])
        runs = [program.prove(scores) for program in programs.values()]
        bench.cross_check(instance, runs)
        own, cells = runs[0], [instance.name, *map(proof, runs)]
        with scores.open() as lines:
            variables = int(next(lines))
        build = build_for(elsa, variables)
        if build is None:
            return [*cells, NONE, "no build of this size", NONE]
        peer = time_process([build, scores, bench.limit, *SETTINGS], bench.cap)
        claim = re.search(r"OPTIMUM, nodes = \d+, cost = (\S+)", peer.output)
        if claim is None:
            return [*cells, NONE, "none" if peer.succeeded or peer.killed else "failed", NONE]
        if not own.proved:
            return [*cells, seconds(peer), "not checked", NONE]
        shortfall = own.result["score"] + float(claim[1])
        if abs(shortfall) > ROUNDING * (variables + 1):
            if shortfall < 0:
                bench.faults.append(f"{instance.name}: ELSA is {-shortfall} above our optimum")
            return [*cells, seconds(peer), f"off by {-shortfall:+.4f}", NONE]
        if peer.seconds >= SLOW:
            gains.append(peer.seconds / own.seconds)
        return [*cells, seconds(peer), "the same", f"{peer.seconds / own.seconds:.1f}"]

    lines = bench.each(line, bench.chosen(bench.instances().values()))
    heading = ["instance", *programs, "ELSA", "its optimum", "ratio"]
    summary = f"- Ratio where ELSA is right and needs {SLOW} s or more: {ratios(gains)}."
    return f"{table(heading, lines)}\n\n{summary}", gains
