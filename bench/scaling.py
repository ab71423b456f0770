"""How a solve's cost grows with the table, and what the analyses add to it."""

from dataclasses import replace

from .derived import narrowed
from .harness import Bench, Instance
from .markdown import proof, ratio, seconds, table

ANALYSES = ["solve", "solve --top 10", "solve --edge-support", "bootstrap --replicates 20"]


def growth(bench: Bench) -> str:
    """Samples of Alarm: its first columns, more rows, and higher parent limits."""

    def line(instance: Instance) -> list[object]:
        run = bench.solve(*instance.arguments, "--time-limit", bench.limit)
        result = run.result
        stats = result["stats"]
        steps = [f"{stats['seconds'][step]:.3f}" for step in ("scoring", "solving")]
        if not run.proved:
            steps[1] = proof(run)
        return [
            len(result["variables"]),
            stats["rows"],
            instance.max_parents,
            stats["candidates"],
            *steps,
        ]

    base = bench.sample("alarm.bif", 1000)
    instances = [narrowed(bench, base, columns) for columns in (10, 20, 30)] + [base]
    instances += [bench.sample("alarm.bif", rows) for rows in (3_000, 10_000, 30_000, 100_000)]
    instances += [replace(base, max_parents=limit) for limit in (1, 2, 4, 5)]
    return table(
        ["variables", "rows", "parent limit", "candidates", "scoring", "solving"],
        bench.each(line, bench.chosen(instances)),
    )


def analyses(bench: Bench) -> str:
    alarm = bench.instances()["alarm1000"].arguments
    runs = bench.each(
        lambda words: bench.run(words.split()[0], *alarm, *words.split()[1:]), ANALYSES
    )
    lines = (
        [f"`{words}`", seconds(run), ratio(run.seconds / runs[0].seconds)]
        for words, run in zip(ANALYSES, runs, strict=True)
    )
    return table(["command", "seconds", "plain solves"], lines)
