"""What a solve with no options costs and proves, and whether every interface gives its answer."""

import gzip
import json
import math
import os
from itertools import islice
from pathlib import Path
from typing import Any

from . import peers
from .harness import SAME_SCORE, Bench
from .learners import learn_all, learners
from .markdown import NONE, duration, reach, table
from .simulate import Network
from .timer import Run, time_once

FOLDERS = ["real", "measured", "suite", "hard"]
MOST_SECONDS, MOST_MEGABYTES = 60, 2048
SMALL_VARIABLES, SMALL_ROWS = 12, 10_000
# The share of measurements, and the mean number of parents.
SMALL_NETWORKS = {"states": (0, 3), "measured": (1, 3), "mixed": (0.5, 1.5), "dense": (0.5, 3)}
EASY, EASY_SECONDS = "suite/alarm1000", 0.5

# The files that cannot be read without being told how.
READING = {
    "real/StarWars": ["--encoding", "windows-1252", "--header-rows", "2"],
    "real/steak-risk-survey": ["--header-rows", "2"],
}

IN_PYTHON = """
import sys, warnings, imset, pandas
data, delimiter, out = sys.argv[1:]
warnings.simplefilter("ignore")
cells = dict(keep_default_na=False, na_values=["", "NA"], float_precision="round_trip")
frame = pandas.read_csv(data, sep=delimiter, low_memory=False, **cells)
imset.solve(frame, threads=1).save(out)
"""
IN_R = """
a <- commandArgs(TRUE)
frame <- read.csv(a[1], sep = if (a[2] == ",") "," else "\\t", check.names = FALSE)
imset::write_imset(imset::imset(frame, threads = 1), a[3])
"""
INTERFACES = {"Rust": "IMSET_EXAMPLE", "Python": "IMSET_PYTHON", "R": "RSCRIPT"}

PEERS = ["`tabu`", "FLOP"]
# The peers run on tables up to this size, with this limit in seconds.
PEER_VARIABLES, PEER_ROWS, PEER_LIMIT = 70, 10_000, 1

# The runs so far, so that the studies of one command share them.
SOLVED: dict[Path, Run] = {}


def name_of(data: Path) -> str:
    return f"{data.parent.name}/{data.name.removesuffix('.gz').rpartition('.')[0]}"


def tables(bench: Bench, folders: list[str]) -> list[Path]:
    """`--only` takes a folder too."""
    found = (path for folder in folders for path in sorted((bench.data / folder).iterdir()))
    return [path for path in found if bench.wants(name_of(path)) or bench.wants(path.parent.name)]


def first_lines(data: Path, count: int) -> list[bytes]:
    with gzip.open(data) if data.suffix == ".gz" else data.open("rb") as file:
        return list(islice(file, count))


def is_within(data: Path, columns: int, rows: int) -> bool:
    [heading] = first_lines(data, 1)
    width = 1 + max(heading.count(b","), heading.count(b"\t"))
    return width <= columns and len(first_lines(data, rows + 2)) <= rows + 1


def arguments(data: Path) -> list[object]:
    return [data, *READING.get(name_of(data), []), "--format", "json"]


def solve(bench: Bench, data: Path) -> Run:
    run = SOLVED.get(data) or bench.attempt("solve", *arguments(data))
    if not run.killed:
        SOLVED[data] = run
    return run


def costs(run: Run) -> list[str]:
    return [f"{run.cpu:.1f}", f"{run.megabytes:.0f}"]


def has_no_limit(run: Run) -> bool:
    return run.succeeded and reach(run.result).endswith("optimal, no limit")


def beside(bench: Bench, data: Path) -> list[str]:
    """For each peer, how far its graph scores below imset's, and its CPU seconds."""
    run, cells = solve(bench, data), dict.fromkeys(PEERS, NONE)
    if run.succeeded and is_within(data, PEER_VARIABLES, PEER_ROWS) and "em" not in run.result:
        score, brief = run.result["settings"]["score"], bench.with_limit(PEER_LIMIT)
        suited = PEERS if score == "bic-g" else PEERS[:1]
        each = learners(brief, are_states=score == "bdeu")
        found = learn_all(brief, {own: each[own] for own in suited}, data)
        for label, learned in found.items():
            command = [bench.imset, "evaluate", learned and learned.graph, *arguments(data)]
            if learned and (scored := time_once([*command, "--threads", 1], brief.cap)).succeeded:
                loss = round(run.result["score"] - scored.result["score"], 1) or 0.0
                cells[label] = f"{loss} ({learned.run.cpu:.1f} s)"
    return list(cells.values())


def endings(bench: Bench) -> str:
    costly, beaten, unproved = [], [], []

    def line(data: Path) -> list[object]:
        name, run = name_of(data), solve(bench, data)
        if not run.succeeded or run.cpu > MOST_SECONDS or run.megabytes > MOST_MEGABYTES:
            costly.append(name)
        if is_within(data, SMALL_VARIABLES, SMALL_ROWS) and not has_no_limit(run):
            unproved.append(name)
        if not run.succeeded:
            return [name, duration(run), NONE, *costs(run), NONE, *beside(bench, data)]
        result = run.result
        orders = bench.attempt("learn", *arguments(data), "--algorithm", "orders")
        gain = result["score"] - orders.result["score"] if orders.succeeded else math.nan
        if not gain >= -SAME_SCORE:
            beaten.append(name)
        ending = [f"`{result['settings']['score']}`", reach(result), *costs(run)]
        return [name, *ending, f"{round(gain, 2) or 0:.2f}", *beside(bench, data)]

    lines = bench.each(line, tables(bench, FOLDERS))
    heading = ["table", "score", "what was proved", "CPU s", "MB", "above `orders`"]
    heading += [f"above {peer}" for peer in PEERS]
    verdicts = [
        bench.verdict("Each has a result within a minute and 2 GB", not costly, costly),
        bench.verdict("None scores below `orders`", not beaten, beaten),
        bench.verdict("Each small table is proved with no parent limit", not unproved, unproved),
    ]
    if easy := SOLVED.get(bench.data / f"{EASY}.csv"):
        claim = f"{EASY} takes under {EASY_SECONDS} s"
        verdicts.append(bench.verdict(claim, easy.cpu < EASY_SECONDS))
    return "\n".join([table(heading, lines), "", *verdicts])


def small(bench: Bench) -> str:
    unproved = []

    def line(data: Path) -> list[object]:
        run = solve(bench, data)
        ending = reach(run.result) if run.succeeded else duration(run)
        if not has_no_limit(run):
            unproved.append(name_of(data))
        return [name_of(data), ending, *costs(run), *beside(bench, data)]

    folder = bench.work / "simulated"
    folder.mkdir()
    simulated = [
        Network(bench.seed, SMALL_VARIABLES, *shape).write(folder / f"{name}.csv", SMALL_ROWS)
        for name, shape in SMALL_NETWORKS.items()
        if bench.wants(f"simulated/{name}")
    ]
    lines = bench.each(line, simulated)
    heading = ["table", "what was proved", "CPU s", "MB", *(f"above {peer}" for peer in PEERS)]
    verdict = bench.verdict("Each is proved with no parent limit", not unproved, unproved)
    return f"{table(heading, lines)}\n\n{verdict}"


def is_same(a: Any, b: Any) -> bool:
    def answer(result: Any) -> list[object]:
        settings = [result["settings"][key] for key in ("score", "edge_penalty", "max_parents")]
        return [result["status"], result["variables"], sorted(result["dag"]), *settings]

    return answer(a) == answer(b) and math.isclose(a["score"], b["score"], rel_tol=1e-9)


def through(bench: Bench, interface: str, data: Path) -> Any:
    """The result, or None if there is none."""
    out = bench.work / f"{name_of(data).replace('/', '-')}.{interface}.json"
    delimiter = "\t" if b"\t" in first_lines(data, 1)[0] else ","
    program, cap = os.environ[INTERFACES[interface]], peers.cap(bench)
    if interface == "R":
        run = peers.in_r(bench, IN_R, data, delimiter.replace("\t", "tab"), out)
    elif interface == "Python":
        run = time_once([*peers.ONE_THREAD, program, "-c", IN_PYTHON, data, delimiter, out], cap)
    else:
        run = time_once([*peers.ONE_THREAD, program, data, out], cap)
    if not run.succeeded:
        bench.faults.append(f"{name_of(data)} in {interface}: {run.errors[-300:]}")
    return json.loads(out.read_text()) if run.succeeded else None


def interfaces(bench: Bench) -> str:
    """Of the tables that the shell solves within the limit."""

    def differing(data: Path) -> list[str] | None:
        shell = solve(bench, data)
        if not shell.succeeded or shell.cpu > bench.limit:
            return None
        found = {own: through(bench, own, data) for own in INTERFACES}
        return [own for own, it in found.items() if it is None or not is_same(it, shell.result)]

    chosen = [own for own in tables(bench, ["defaults", *FOLDERS]) if name_of(own) not in READING]
    outcomes = dict(zip(map(name_of, chosen), bench.each(differing, chosen), strict=True))
    tried = {name: own for name, own in outcomes.items() if own is not None}
    odd = [f"{name} in {interface}" for name, own in tried.items() for interface in own]
    lines = [[own, len(tried), sum(own not in it for it in tried.values())] for own in INTERFACES]
    return "\n".join(
        [
            table(["interface", "tables", "with the shell's answer"], lines),
            "",
            f"- Left out, as slower than the limit: {len(outcomes) - len(tried)}.",
            bench.verdict("All four give one answer", not odd, odd),
        ]
    )
