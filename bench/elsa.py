"""ELSA, whose search64 ELSA names, on a score file."""

import os
import re
from pathlib import Path

from .timer import Cap, Run, time_once

# The sizes of its pattern databases and the restarts of its local search, as in its manual's
# example. With decision trees it is wrong on other instances than without.
SETTINGS = (20, 20, 15, 30, "-nodtrees")
# It rounds each local score to five decimals.
ROUNDING = 1e-5
# What its clock prints as 0.0 counts as this.
LEAST_SECONDS = 0.025
# Before its clock starts it clears a table of over a gigabyte, which grows with the build's width.
START_SECONDS, START_SECONDS_PER_VARIABLE = 5, 0.025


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


def solve(scores: Path, variables: int, limit: float) -> Run | None:
    """None if no build is wide enough. ELSA has one for each size: search64, search128 and on."""
    smallest = Path(os.environ["ELSA"])
    wider = [smallest.with_name(f"search{n}") for n in (128, 256, 512, 1024) if variables < n]
    build = smallest if variables < 64 else next(filter(Path.exists, wider), None)
    if build is None:
        return None
    cap = Cap(limit + START_SECONDS + START_SECONDS_PER_VARIABLE * variables)
    return time_once([build, scores, limit, *SETTINGS], cap)


def seconds(run: Run) -> float:
    """By its own clock, which leaves out its start and has one decimal."""
    found = re.search(r"total time = (\S+)", run.output)
    return (float(found[1]) or LEAST_SECONDS) if found else run.seconds


def optimum(run: Run) -> float | None:
    """The score that it calls optimal."""
    found = re.search(r"OPTIMUM, nodes = \d+, cost = (\S+)", run.output)
    return -float(found[1]) if found else None
