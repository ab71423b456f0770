"""GOBNILP, as GOBNILP names it, on a score file."""

import os
import re
from pathlib import Path

from .timer import Cap, Run, time_process

# It can overrun its limit, and is killed this many seconds later.
GRACE = 0.5


def solve(scores: Path, limit: float) -> Run:
    settings = scores.with_suffix(".set")
    settings.write_text(f"limits/time = {limit}\n")
    command = [os.environ["GOBNILP"], f"-g={settings}", "-f=jkl", scores]
    return time_process(command, Cap(limit + GRACE))


def optimum(run: Run) -> float | None:
    """The score that it calls optimal."""
    found = re.search(r"optimal solution found.*Primal Bound\s*:\s*(\S+)", run.output, re.DOTALL)
    return float(found[1]) if found else None


def build(run: Run) -> str | None:
    """The versions in its banner."""
    banner = r"GOBNILP version (\S+) \[GitHash: (\w+).*SCIP version (\S+).*?LP solver: ([^]]+)"
    found = re.search(banner, run.output, re.DOTALL)
    return "{} ({}) on SCIP {} with {}".format(*found.groups()) if found else None
