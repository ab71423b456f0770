"""Whether --time-limit, Ctrl-C and --memory-limit hold on inputs that strain them."""

import math
import os
import textwrap
from collections.abc import Callable
from functools import partial
from pathlib import Path

from . import oversized
from .harness import Bench
from .markdown import seconds, table
from .timer import Cap, Run, time_once

# Seconds: how late a run may end, and how soon a refusal must come.
GRACE = 1.5
PROMPT = 2
RESULT, REFUSED, INTERRUPTED = 0, 1, 130
CAP_MEGABYTES = 3000
CAP_SECONDS_LATE = 8

INPUTS: dict[str, Callable[[Path], None]] = {
    "far-right.xlsx": partial(oversized.workbook, column="XFD", row=5000),
    "far-down.xlsx": partial(oversized.workbook, column="Z", row=1_048_576),
    **{f"{n}.csv": partial(oversized.binary_table, columns=n) for n in (1000, 3000, 10_000)},
    "long.csv": oversized.long_table,
    "tiers.txt": oversized.tiers,
    "chain.txt": oversized.required_chain,
    "forbidden.txt": oversized.forbidden_pairs,
    "chain.jkl": oversized.chain_scores,
    "long.jkl": oversized.long_scores,
    "quote.csv.gz": oversized.unclosed_quote,
    "commas.csv": oversized.commas,
    "pipe": os.mkfifo,
}
# The command, and its memory limit in megabytes.
CASES = {
    "far-right": ("solve far-right.xlsx", 100),
    "far-down": ("solve far-down.xlsx", 100),
    "long-inspect": ("inspect long.csv", 100),
    "long-solve": ("solve long.csv", 200),
    "wide-solve": ("solve 10000.csv", 300),
    "wide-climb": ("learn 10000.csv --algorithm hill-climb", 300),
    "wide-orders": ("learn 10000.csv --algorithm orders", 300),
    "wide-report": ("learn 10000.csv --algorithm hill-climb -o report.html", 300),
    "dense-report": ("learn 1000.csv --algorithm pc -o report.html", 300),
    "wide-pc": ("learn 3000.csv --algorithm pc", 300),
    "wide-ges": ("learn 3000.csv --algorithm ges", 300),
    "tiers": ("solve chain.jkl --knowledge tiers.txt", 300),
    "tiers-climb": ("learn 10000.csv --algorithm hill-climb --knowledge tiers.txt", 300),
    "chain": ("solve chain.jkl --knowledge chain.txt", 300),
    "chain-climb": ("learn 10000.csv --algorithm hill-climb --knowledge chain.txt", 300),
    "pairs": ("solve chain.jkl --knowledge forbidden.txt", 100),
    "pairs-roomy": ("solve chain.jkl --knowledge forbidden.txt", 2000),
    "bootstrap": ("bootstrap 1000.csv --algorithm hill-climb --replicates 4", 200),
    "score-file": ("solve long.jkl", 100),
    "score-file-roomy": ("solve long.jkl", 2000),
    "quote": ("solve quote.csv.gz", 100),
    "commas": ("solve commas.csv", 100),
    "stalled": ("solve pipe", 100),
    "stalled-knowledge": ("solve chain.jkl --knowledge pipe", 100),
}


def argument(bench: Bench, word: str) -> object:
    """A file's name becomes its path, and an input is generated when it is first needed."""
    path = bench.work / word
    if word in INPUTS and not path.exists():
        INPUTS[word](path)
    return path if word in INPUTS or path.suffix == ".html" else word


def breaches(run: Run, deadline: float, megabytes: int) -> list[str]:
    allowed = max(deadline + GRACE, PROMPT if run.status == REFUSED else 0)
    found = {
        "late": run.seconds > allowed,
        "memory": run.megabytes > megabytes,
        f"status {run.status}": run.status not in (RESULT, REFUSED, INTERRUPTED) and not run.killed,
    }
    return [breach for breach, happened in found.items() if happened]


def ending(run: Run, work: Path) -> str:
    """A refusal is quoted, so that one for the wrong reason shows."""
    if run.killed:
        return "killed at the cap"
    if run.output.startswith("{") and run.status in (RESULT, INTERRUPTED):
        return f"`{run.result.get('status', 'result')}`"
    cause = run.errors.rpartition("error: ")[2].replace(f"{work}/", "")
    return textwrap.shorten(cause.partition("\n")[0], 80, placeholder=" …")


def measure(bench: Bench) -> str:
    broken: list[str] = []
    stops = {
        "time limit": (bench.limit, ["--time-limit", str(bench.limit)], math.inf),
        "Ctrl-C": (bench.limit / 2, [], bench.limit / 2),
    }

    def line(name: str) -> list[object]:
        words, megabytes = CASES[name]
        arguments = [argument(bench, word) for word in words.split()]
        arguments += ["--memory-limit", f"{megabytes}M", "--format", "json"]
        runs = []
        for stop, (deadline, options, interrupt_after) in stops.items():
            cap = Cap(deadline + CAP_SECONDS_LATE, CAP_MEGABYTES)
            run = time_once([bench.imset, *arguments, *options], cap, interrupt_after)
            broken.extend(f"{name} at {stop}: {own}" for own in breaches(run, deadline, megabytes))
            runs.append(run)
        memory = f"{max(run.megabytes for run in runs):.0f} of {megabytes}"
        endings = dict.fromkeys(ending(run, bench.work) for run in runs)
        return [name, *map(seconds, runs), memory, " / ".join(filter(None, endings))]

    lines = [line(name) for name in CASES if bench.wants(name)]
    heading = ["case", *(f"{stop} at {own[0]:g} s" for stop, own in stops.items()), "MB", "ending"]
    return f"{table(heading, lines)}\n\n{bench.verdict('The limits hold', not broken, broken)}"
