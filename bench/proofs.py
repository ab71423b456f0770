"""Time to the proof on hard tables, from the CSV, beside a baseline if there is one."""

import math
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

from .derived import derive
from .harness import Bench, Instance, sample_name
from .markdown import NONE, duration, proof, ratios, seconds, table
from .timer import Run, in_turns

GARDEN = Path(__file__).resolve().parent.parent / "data" / "garden.csv"
# The suite's table, and how many of its rows.
TWINNED = {"hailfinder800-twins": ("hailfinder20000", 800), "alarm1000-twins": ("alarm1000", 1000)}
COPIES = 9
UNSEEN = [
    ("alarm.bif", 30_000),
    ("alarm.bif", 100_000),
    ("insurance.bif", 50_000),
    ("water.bif", 50_000),
    ("powerplant.net", 300),
    ("powerplant.net", 3000),
    ("carpo.net", 5000),
    ("hailfinder.bif", 10_000),
    ("hepar2.bif", 20_000),
    ("win95pts.bif", 3000),
]
SLOW_TO_SCORE = ["optdigits", "hepar2-50000", "dna-test", "kdd-valid", "arrhythmia"]
# A run counts as slower at this ratio, unless the baseline's takes under so many seconds.
SLOWER, INSTANT = 1.1, 0.1
# Proofs that take longer are timed once.
REPEATED = 2
CLASSES = 1000


def gap(run: Run) -> float | None:
    if not run.succeeded or run.result["bound"] is None or run.result["score"] is None:
        return None
    return float(run.result["bound"] - run.result["score"])


def gain(new: Run, old: Run) -> str:
    """The baseline's time over ours where both prove, and its gap over ours where neither does."""
    if new.proved and old.proved:
        return f"{old.seconds / new.seconds:.2f}"
    ours, theirs = gap(new), gap(old)
    if new.proved or old.proved or not ours or not theirs:
        return NONE
    return f"gap {theirs / ours:.1f}"


def compare(bench: Bench, instances: Iterable[Instance], threads: int = 1, rounds: int = 1) -> str:
    programs = bench.programs()

    def measure(instance: Instance) -> tuple[str, list[Run]]:
        solves = [partial(p.prove, *instance.arguments, threads=threads) for p in programs.values()]
        runs = in_turns(solves, 1)
        if rounds > 1 and all(run.proved and run.seconds < REPEATED for run in runs):
            runs = in_turns(solves, rounds, first=runs)
        bench.cross_check(instance, runs)
        return instance.name, runs

    def line(name: str, runs: list[Run]) -> list[object]:
        own = runs[0]
        score = own.result["score"] if own.succeeded else None
        figures = [NONE if score is None else f"{score:.2f}", f"{own.megabytes:.0f}"]
        return [name, *figures, *map(proof, runs), *(gain(own, old) for old in runs[1:])]

    results = dict(bench.each(measure, instances) if threads == 1 else map(measure, instances))
    heading = ["instance", "score", "MB", *programs, *(["gain"] if bench.baseline else [])]
    text = [table(heading, (line(*result) for result in results.items())), ""]
    for place, label in enumerate(programs):
        proved = sum(runs[place].proved for runs in results.values())
        text.append(f"- Proved by {label} in {bench.limit:g} s: {proved} of {len(results)}.")
    most = max((runs[0].megabytes for runs in results.values()), default=0)
    text.append(f"- Most memory: {most:.0f} MB.")
    if bench.baseline:
        both = [
            old.seconds / new.seconds for new, old in results.values() if new.proved and old.proved
        ]
        slower = [
            name
            for name, (new, old) in results.items()
            if old.proved
            and (not new.proved or (old.seconds > INSTANT and new.seconds > SLOWER * old.seconds))
        ]
        text.append(f"- Gain where both prove: {ratios(both)}.")
        text.append(f"- Slower than the baseline by over a tenth: {', '.join(slower) or 'none'}.")
        wide = [
            name
            for name, (new, old) in results.items()
            if not new.proved and 2 * (gap(new) or math.inf) > (gap(old) or 0)
        ]
        text.append(f"- Open, with over half of the baseline's gap: {', '.join(wide) or 'none'}.")
    return "\n".join(text)


def hard_instances(bench: Bench) -> list[Instance]:
    path = bench.data / "measured" / "ecoli70-1000.csv"
    ecoli = Instance(path.stem, path, 3, options=("--score", "bic-g"), best_known=-41889.592537)
    listed = [
        Instance(
            row["name"],
            bench.data / "hard" / f"{row['name']}.csv.gz",
            row["max_parents"],
            optimum=float(row["best_score"]) if row["proved_in_s"] else None,
            options=("--raw", "--score", row["score"]),
            best_known=float(row["best_score"]),
        )
        for row in bench.listing("hard.csv")
    ]
    return [*listed, ecoli]


def hard(bench: Bench) -> str:
    return compare(bench, bench.chosen(hard_instances(bench)))


def twins(bench: Bench) -> str:
    def with_copies(cells: list[str], copy: Callable[[str, int], str]) -> list[str]:
        originals = (cells[len(cells) // 3], cells[2 * len(cells) // 3])
        return cells + [copy(cell, number) for cell in originals for number in range(COPIES)]

    header = partial(with_copies, copy=lambda name, number: f"{name}_twin{number}")
    row = partial(with_copies, copy=lambda cell, _: cell)
    instances = [
        derive(bench, bench.instances()[source], name, header, row, rows)
        for name, (source, rows) in TWINNED.items()
        if bench.wants(name)
    ]
    return compare(bench, instances)


def largest(bench: Bench) -> str:
    instances = [bench.instances()[name] for name in ("andes1000", "plants")]
    return compare(bench, bench.chosen(instances), threads=2)


def regression(bench: Bench) -> str:
    return compare(bench, bench.chosen(bench.instances().values()), rounds=3)


def unseen(bench: Bench) -> str:
    samples = [bench.sample(*sample) for sample in UNSEEN if bench.wants(sample_name(*sample))]
    return f"{compare(bench, samples)}\n- The samples' seed is {bench.seed}."


def scoring(bench: Bench) -> str:
    programs = bench.programs()

    def line(instance: Instance) -> list[object]:
        scores = bench.work / f"{instance.name}.jkl"
        runs = [p.attempt("scores", *instance.arguments, "-o", scores) for p in programs.values()]
        scores.unlink(missing_ok=True)
        new = runs[0]
        gains = [
            f"{old.seconds / new.seconds:.1f}" if new.succeeded and old.succeeded else NONE
            for old in runs[1:]
        ]
        return [instance.name, f"{new.megabytes:.0f}", *map(duration, runs), *gains]

    instances = [i for i in hard_instances(bench) if i.name in (bench.only or SLOW_TO_SCORE)]
    heading = ["instance", "MB", *programs, *(["gain"] if bench.baseline else [])]
    return table(heading, bench.each(line, instances))


def top(bench: Bench) -> str:
    def line(instance: Instance, label: str, program: Bench) -> list[object]:
        run = program.prove(*instance.arguments, "--top", CLASSES)
        if not run.succeeded:
            return [instance.name, label, duration(run), NONE, NONE]
        found = run.result.get("top", [])
        last = f"{found[-1]['score']:.6f}" if found else NONE
        return [instance.name, label, seconds(run), len(found), last]

    instances = [
        Instance("garden", GARDEN, 3, options=("--score", "bdeu")),
        bench.instances()["alarm1000"],
    ]
    lines = (line(i, *p) for i in bench.chosen(instances) for p in bench.programs().items())
    return table(["instance", "program", "seconds", "classes", "last score"], lines)
