"""Time to the proof from the CSV, beside a baseline if there is one."""

import math
from collections.abc import Callable, Iterable
from functools import partial

from .derived import derive
from .harness import Bench, Instance, sample_name
from .markdown import NONE, proof, ratio, ratios, table
from .timer import Run, median

HARD_PROOFS, MOST_MEGABYTES = 14, 2048
DENSE = "ecoli70-1000"
# The suite's table, and how many of its rows.
TWINNED = {"alarm1000-twins": ("alarm1000", 1000), "hailfinder800-twins": ("hailfinder20000", 800)}
COPIES = 9
UNSEEN = [
    ("powerplant.net", 500),
    ("water.bif", 50_000),
    ("alarm.bif", 30_000),
    ("insurance.bif", 50_000),
    ("hailfinder.bif", 10_000),
    ("hepar2.bif", 20_000),
    ("powerplant.net", 3000),
    ("carpo.net", 5000),
]
# A run counts as slower at this ratio, unless the baseline's takes under so many seconds.
SLOWER, INSTANT = 1.1, 0.1
# Proofs under this many seconds are timed in rounds, and in more of them if ours seems slower.
REPEATED, ROUNDS, ROUNDS_IN_DOUBT = 2, 3, 9

# By instance: imset's run, and then the baseline's if there is one.
Results = dict[str, list[Run]]


def gap(run: Run) -> float:
    if not run.succeeded or run.result["bound"] is None or run.result["score"] is None:
        return math.inf
    return float(run.result["bound"] - run.result["score"])


def gain(new: Run, old: Run) -> str:
    """The baseline's time over ours where both prove, and its gap over ours where neither does."""
    if new.proved and old.proved:
        return ratio(old.seconds / new.seconds)
    if new.proved or old.proved or not all(0 < gap(run) < math.inf for run in (new, old)):
        return NONE
    return f"gap {ratio(gap(old) / gap(new))}"


def is_slower(new: Run, old: Run) -> bool:
    is_late = old.seconds > INSTANT and new.seconds > SLOWER * old.seconds
    return old.proved and (is_late or not new.proved)


def compare(bench: Bench, instances: Iterable[Instance]) -> Results:
    programs = bench.programs().values()

    def measure(instance: Instance) -> tuple[str, list[Run]]:
        # The programs take turns, so that a slow spell of the machine falls on both.
        rounds: list[list[Run]] = []

        def medians(count: int) -> list[Run]:
            while len(rounds) < count:
                rounds.append([program.prove(*instance.arguments) for program in programs])
            return [median(column) for column in zip(*rounds, strict=True)]

        runs = medians(1)
        if all(run.proved and run.seconds < REPEATED for run in runs):
            runs = medians(ROUNDS)
            if bench.baseline and is_slower(*runs):
                runs = medians(ROUNDS_IN_DOUBT)
        bench.cross_check(instance, runs)
        bench.solved[bench.imset, instance] = runs[0], bench.limit
        return instance.name, runs

    return dict(bench.each(measure, instances))


def report(bench: Bench, results: Results, *verdicts: str) -> str:
    def line(name: str, runs: list[Run]) -> list[object]:
        own = runs[0]
        score = own.result["score"] if own.succeeded else None
        figures = [NONE if score is None else f"{score:.2f}", f"{own.megabytes:.0f}"]
        return [name, *figures, *map(proof, runs), *(gain(own, old) for old in runs[1:])]

    programs = bench.programs()
    heading = ["instance", "score", "MB", *programs, *(["gain"] if bench.baseline else [])]
    counts = (
        f"{label} {sum(runs[place].proved for runs in results.values())}"
        for place, label in enumerate(programs)
    )
    text = [table(heading, (line(*result) for result in results.items())), ""]
    text.append(f"- Proved, of {len(results)}: {', '.join(counts)}.")
    if bench.baseline:
        both = [
            old.seconds / new.seconds for new, old in results.values() if new.proved and old.proved
        ]
        slower = [name for name, runs in results.items() if is_slower(*runs)]
        text.append(f"- Gain where both prove: {ratios(both)}.")
        text.append(bench.verdict("None is slower by over a tenth", not slower, slower))
    large = [name for name, runs in results.items() if runs[0].megabytes > MOST_MEGABYTES]
    return "\n".join([*text, bench.verdict("Each stays under 2 GB", not large, large), *verdicts])


def hard_instances(bench: Bench) -> list[Instance]:
    path = bench.data / "measured" / f"{DENSE}.csv"
    dense = Instance(DENSE, path, 3, options=("--score", "bic-g"), best_known=-41889.592537)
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
    return [*listed, dense]


def hard(bench: Bench) -> str:
    results = compare(bench, bench.chosen(hard_instances(bench)))
    proved = [name for name, runs in results.items() if runs[0].proved]
    verdicts = [
        bench.verdict(f"At least {HARD_PROOFS} are proved", len(proved) >= HARD_PROOFS),
        bench.verdict(f"{DENSE} is proved", DENSE in proved),
    ]
    if bench.baseline:
        wide = [
            name
            for name, (new, old) in results.items()
            if not new.proved and (gap(new) == math.inf or 2 * gap(new) > gap(old))
        ]
        verdicts.append(bench.verdict("Each gap is at most half the baseline's", not wide, wide))
    return report(bench, results, *verdicts)


def regression(bench: Bench) -> str:
    results = compare(bench, bench.chosen(bench.instances().values()))
    unproved = [name for name, runs in results.items() if not runs[0].proved]
    return report(bench, results, bench.verdict("All are proved", not unproved, unproved))


def twinned(bench: Bench, name: str) -> Instance:
    def with_copies(cells: list[str], copy: Callable[[str, int], str]) -> list[str]:
        originals = (cells[len(cells) // 3], cells[2 * len(cells) // 3])
        return cells + [copy(cell, number) for cell in originals for number in range(COPIES)]

    header = partial(with_copies, copy=lambda name, number: f"{name}_twin{number}")
    row = partial(with_copies, copy=lambda cell, _: cell)
    source, rows = TWINNED[name]
    return derive(bench, bench.instances()[source], name, header, row, rows)


def unseen(bench: Bench) -> str:
    twins = [twinned(bench, name) for name in filter(bench.wants, TWINNED)]
    samples = [bench.sample(*sample) for sample in UNSEEN if bench.wants(sample_name(*sample))]
    results = compare(bench, [*twins, *samples])
    return report(bench, results, f"- The samples' seed is {bench.seed}.")
