"""The three formulations on both MIP solvers, and stock cbc on the default exports."""

import re

from .harness import SAME_SCORE, Bench, Instance, StudyError
from .markdown import NONE, proof, table
from .timer import Run, time_once

PARENT_LIMITS = {"coronary": 5, "asia5000": 3, "mildew1000": 3, "water1000": 3, "insurance1000": 3}
FORMULATIONS = ["pure", "lifted", "family"]
SOLVERS = ["highs", "cbc"]


def solve(bench: Bench, instance: Instance, *options: object) -> Run:
    return bench.call("solve", *instance.arguments, *options, "--threads", 1, "--format", "json")


def verify(run: Run, optimum: float, case: str) -> None:
    if abs(run.result["score"] - optimum) > SAME_SCORE:
        raise StudyError(f"{case} gives {run.result['score']}, and the default solver {optimum}")


def ending(run: Run) -> str:
    if run.proved:
        return f"{run.result['stats']['seconds']['solving']:.2f}"
    return proof(run)


def formulation_row(bench: Bench, instance: Instance, form: str, optimum: float) -> list[object]:
    options = ["--formulation", form, "--time-limit", bench.limit]
    runs = [solve(bench, instance, *options, "--solver", solver) for solver in SOLVERS]
    for solver, run in zip(SOLVERS, runs, strict=True):
        if run.proved:
            verify(run, optimum, f"{instance.name}, {form} on {solver}")
    facts = runs[0].result["settings"]
    bounds = [facts.get(key) for key in ("bound_without_cuts", "root_bound")]
    figures = [NONE if bound is None else f"{abs(bound - optimum):.1f}" for bound in bounds]
    size = [facts.get("columns", NONE), facts.get("rows", NONE)]
    return [instance.name, f"`{form}`", *size, *figures, *map(ending, runs)]


def stock_cbc_row(bench: Bench, instance: Instance, optimum: float) -> list[object]:
    model, answer = (bench.work / f"{instance.name}.{kind}" for kind in ("lp", "answer"))
    exported = bench.call("export", *instance.arguments, "--threads", 1, "-o", model)
    size = re.search(r"(\d+) columns, (\d+) rows", exported.output)
    if size is None:
        raise StudyError(f"`imset export` gave no size for {instance.name}")
    run = time_once(["cbc", model, "seconds", bench.limit, "solve", "solution", answer])
    if not answer.read_text().startswith("Optimal"):
        return [instance.name, *size.groups(), f"over {bench.limit:g}"]
    imported = bench.call("import", f"{model}.json", answer, "--format", "json")
    verify(imported, optimum, f"{instance.name} on stock cbc")
    return [instance.name, *size.groups(), f"{run.seconds:.2f}"]


def measure(bench: Bench) -> str:
    names = filter(bench.wants, PARENT_LIMITS)
    instances = [Instance(own, bench.suite / f"{own}.csv", PARENT_LIMITS[own]) for own in names]
    optima = {own: solve(bench, own).result["score"] for own in instances}
    cases = [(own, form, optima[own]) for own in instances for form in FORMULATIONS]
    solves = bench.each(lambda case: formulation_row(bench, *case), cases)
    exports = bench.each(lambda own: stock_cbc_row(bench, own, optima[own]), optima)
    heading = ["instance", "formulation", "columns", "rows", "gap, no cuts", "gap at the root"]
    return "\n\n".join(
        [
            table([*heading, "HiGHS", "CBC"], solves),
            "The `cbc` program, with its default settings, on the default export:",
            table(["instance", "columns", "rows", "seconds"], exports),
        ]
    )
