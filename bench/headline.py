"""imset beside GOBNILP and ELSA on the suite's score files, and beside FLOP on measurements."""

import math
import statistics
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path

from . import elsa, gobnilp, peers, plot
from .harness import SAME_SCORE, Bench, Instance
from .markdown import NONE, duration, listed, proof, ratio, reach, seconds, table
from .timer import Run

PLOT = Path(__file__).with_name("headline.svg")
PEERS = ["ELSA", "GOBNILP"]
MEASURED = ["magic-niab-1000", "magic-irri-1000", "ecoli70-1000", "arth150-1000"]
# The instance on which ELSA comes closest, and the target there.
CLOSEST, TIMES_ELSA = "wdbc", 10
# Ratios are averaged where either program needs this many seconds. Below, they compare start-ups.
SLOW = 1


class Ending(Enum):
    PROVED = auto()
    TIMED_OUT = auto()
    WRONG = auto()
    FAILED = auto()
    NO_BUILD = auto()


@dataclass(frozen=True)
class Attempt:
    """A peer's. Its seconds are the limit if it timed out."""

    ending: Ending
    cell: str
    seconds: float = math.nan
    run: Run | None = None


@dataclass(frozen=True)
class Row:
    name: str
    own: Run
    attempts: dict[str, Attempt]
    limit: float

    @property
    def is_proved(self) -> bool:
        return self.own.proved and self.own.seconds <= self.limit

    def seconds(self, program: str) -> float | None:
        """To a right proof within the limit."""
        if program not in self.attempts:
            return self.own.seconds if self.is_proved else None
        attempt = self.attempts[program]
        return attempt.seconds if attempt.ending is Ending.PROVED else None

    def is_timed_out(self, peer: str) -> bool:
        return self.attempts[peer].ending is Ending.TIMED_OUT

    def gain(self, peer: str) -> float | None:
        """The peer's time over ours, if either is slow. Where it timed out, a lower bound."""
        theirs, ours = self.attempts[peer].seconds, self.own.seconds
        is_compared = self.is_proved and not math.isnan(theirs) and max(theirs, ours) >= SLOW
        return theirs / ours if is_compared else None

    def gain_cell(self, peer: str) -> str:
        gain = self.gain(peer)
        return NONE if gain is None else f"{'> ' * self.is_timed_out(peer)}{ratio(gain)}"


def solve_all(bench: Bench, instance: Instance) -> Row:
    written = bench.work / f"{instance.name}.jkl"
    bench.call("scores", *instance.arguments, "-o", written, "--threads", 1)
    scores = elsa.numbered(written)
    own = bench.prove(scores)
    bench.cross_check(instance, [own])
    result = peers.required(own, "imset").result
    variables, late = len(result["variables"]), f"> {bench.limit:g}"

    def judged(peer: str, run: Run, spent: float, optimum: float | None, slack: float) -> Attempt:
        slack += 1e-9 * abs(result["score"])
        if optimum is not None and optimum > (result["bound"] or math.inf) + slack:
            bench.faults.append(f"{instance.name}: {peer}'s {optimum} is above our bound")
        if optimum is not None and optimum < result["score"] - slack:
            return Attempt(Ending.WRONG, f"wrong by {result['score'] - optimum:.3g}", run=run)
        if optimum is not None and spent <= bench.limit:
            cell = f"{spent:.1f}" if peer == "ELSA" else seconds(run)
            return Attempt(Ending.PROVED, cell, spent, run)
        if spent >= bench.limit:
            return Attempt(Ending.TIMED_OUT, late, bench.limit, run)
        bench.faults.append(f"{instance.name}: {peer} ended with {run.status}: {run.errors[-300:]}")
        return Attempt(Ending.FAILED, "failed", run=run)

    attempts = {"ELSA": Attempt(Ending.NO_BUILD, "no build")}
    if run := elsa.solve(scores, variables, bench.limit):
        rounding = elsa.ROUNDING * (variables + 1)
        attempts["ELSA"] = judged("ELSA", run, elsa.seconds(run), elsa.optimum(run), rounding)
    run = gobnilp.solve(scores, bench.limit)
    attempts["GOBNILP"] = judged("GOBNILP", run, run.seconds, gobnilp.optimum(run), SAME_SCORE)
    return Row(instance.name, own, attempts, bench.limit)


def beside(rows: list[Row], peer: str) -> list[str]:
    """The summary's lines on one peer."""
    gains = {row.name: gain for row in rows if (gain := row.gain(peer))}
    both = [gains[row.name] for row in rows if row.name in gains and not row.is_timed_out(peer)]
    lines = []
    if both:
        line = (
            f"- Beside {peer}, imset is {ratio(statistics.geometric_mean(both))} times as quick in"
            f" geometric mean, over the {len(both)} that both prove and that take either {SLOW} s."
        )
        if late := len(gains) - len(both):
            mean = ratio(statistics.geometric_mean(gains.values()))
            line += f" With the {late} on which {peer} timed out, it is at least {mean} times."
        least = min((row for row in rows if row.name in gains), key=lambda row: gains[row.name])
        lines.append(f"{line} The least ratio is {least.gain_cell(peer)}, on {least.name}.")
    remarks = {
        Ending.WRONG: "calls a worse graph optimal on",
        Ending.FAILED: "failed on",
        Ending.NO_BUILD: "was not run, for want of a wider build, on",
    }
    for ending, words in remarks.items():
        if names := [row.name for row in rows if row.attempts[peer].ending is ending]:
            lines.append(f"- {peer} {words} {listed(names)}.")
    if names := [row.name for row in rows if row.seconds(peer) and not row.is_proved]:
        lines.append(f"- {peer} proves what imset does not: {listed(names)}.")
    return lines


def proof_times(rows: list[Row]) -> dict[str, list[float]]:
    return {
        program: sorted(own for row in rows if (own := row.seconds(program)))
        for program in ["imset", *PEERS]
    }


def exact_report(bench: Bench, rows: list[Row]) -> str:
    def line(row: Row) -> list[object]:
        result = row.own.result
        size = [len(result["variables"]), result["stats"]["candidates"]]
        cells = (cell for own in PEERS for cell in (row.attempts[own].cell, row.gain_cell(own)))
        return [row.name, *size, proof(row.own), *cells]

    counts = ", ".join(f"{name} {len(times)}" for name, times in proof_times(rows).items())
    summary = [f"- Proved in {bench.limit:g} s, of {len(rows)}: {counts}."]
    summary += [line for peer in PEERS for line in beside(rows, peer)]
    for row in (row for row in rows if row.name == CLOSEST):
        run = row.attempts["ELSA"].run
        whole = run.seconds / row.own.seconds if run and row.gain("ELSA") else 0
        claim = f"On {CLOSEST}, ELSA's whole process takes {TIMES_ELSA} times as long as imset's"
        summary.append(bench.verdict(claim, whole >= TIMES_ELSA, [f"{whole:.1f}"] * bool(whole)))
    runs = (row.attempts["GOBNILP"].run for row in rows)
    if build := next(filter(None, map(gobnilp.build, filter(None, runs))), None):
        summary.append(f"- GOBNILP's version is {build}.")
    heading = ["instance", "variables", "candidates", "imset"]
    heading += [cell for peer in PEERS for cell in (peer, "ratio")]
    return "\n".join([*summary, "", table(heading, map(line, rows))])


def beside_flop(bench: Bench, name: str) -> list[object]:
    data, arcs = bench.data / f"measured/{name}.csv", bench.work / f"{name}.arcs.csv"
    score = ["--score", "bic-g", "--penalty", peers.FLOP_PENALTY]
    own = bench.prove(data, *score, "--max-parents", "none")
    if not own.succeeded:
        return [name, duration(own), *[NONE] * 3]

    def search(restarts: int) -> tuple[float, str]:
        """FLOP's seconds, and a cell with them and how far its graph scores below ours."""
        run = peers.flop(bench, data, arcs, peers.FLOP_PENALTY, restarts)
        spent = float(peers.required(run, f"FLOP on {name}").output)
        theirs = bench.call("evaluate", arcs, data, *score, "--format", "json").result["score"]
        bench.cross_check(Instance(name, data, "none", best_known=theirs), [own])
        return spent, f"{round(own.result['score'] - theirs, 2) or 0:.2f} ({spent:.2f} s)"

    spent, usual = search(peers.RESTARTS)
    # Its own `timeout` does not end the search in flopsearch 0.3.0, so restarts fill the time.
    longer = search(math.ceil(peers.RESTARTS * own.cpu / spent))[1] if own.cpu > spent else NONE
    return [name, reach(own.result), seconds(own), usual, longer]


def measure(bench: Bench) -> str:
    measured = bench.each(lambda name: beside_flop(bench, name), filter(bench.wants, MEASURED))
    rows = bench.each(lambda own: solve_all(bench, own), bench.chosen(bench.instances().values()))
    if bench.write:
        # Here matplotlib would raise the least memory that the timer can show from then on.
        with ProcessPoolExecutor(1) as apart:
            apart.submit(plot.draw, proof_times(rows), len(rows), bench.limit, PLOT).result()
    heading = ["table", "what imset proved", "seconds", f"FLOP, {peers.RESTARTS} restarts"]
    return "\n\n".join(
        [
            "### Beside ELSA and GOBNILP",
            exact_report(bench, rows),
            "### Beside FLOP",
            table([*heading, "FLOP, more restarts"], measured),
        ]
    )
