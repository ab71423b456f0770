"""What survey weights cost, and what knowing an experiment's targets gains."""

import random
import re
from collections import Counter
from itertools import product
from typing import Any

from .derived import derive
from .harness import Bench, Instance
from .markdown import listed, proof, ratios, table

WEIGHT = "survey_weight"
# Log-normal weights of this spread leave an effective size of about 78% of the rows.
SPREAD = 0.5
# A weighted solve has this many times the limit, so that a slow one is measured too.
PATIENCE = 4
SCORES = ["bdeu", "bic-g", "bge"]
TARGETS = {"without": ("--exclude", "targets"), "with": ("--interventions", "targets")}
ERRORS = ["reversed", "lines", "extra", "missing"]


def weights(bench: Bench) -> str:
    patient = bench.with_limit(PATIENCE * bench.limit)
    whole, scoring, unproved = [], [], []

    def weigh(instance: Instance) -> None:
        plain = bench.proof_of(instance)
        if plain is None:
            return
        draw = random.Random(bench.seed)
        copy = derive(
            bench,
            instance,
            f"{instance.name}-weighted",
            header=lambda names: [*names, WEIGHT],
            row=lambda cells: [*cells, f"{draw.lognormvariate(0, SPREAD):.4f}"],
        )
        weighted = patient.prove(*copy.arguments, "--weights", WEIGHT)
        if not weighted.proved:
            unproved.append(instance.name)
            return
        before, after = (run.result["stats"]["seconds"]["scoring"] for run in (plain, weighted))
        whole.append(weighted.seconds / plain.seconds)
        scoring.append(after / before)

    bench.each(weigh, bench.chosen(bench.instances().values()))
    return "\n".join(
        [
            f"- The whole solve, weighted over plain: {ratios(whole)}.",
            f"- Its scoring alone: {ratios(scoring)}.",
            f"- Not proved with weights in {patient.limit:g} s: {listed(unproved)}.",
        ]
    )


def tally(graph: Any, arcs: set[tuple[str, str]]) -> Counter[str]:
    """Each edge of an essential graph by how it stands to the arcs, and the arcs that it lacks."""
    found: Counter[str] = Counter()
    for a, b in graph["directed"]:
        found["right" if (a, b) in arcs else "reversed" if (b, a) in arcs else "extra"] += 1
    for a, b in graph["undirected"]:
        found["lines" if (a, b) in arcs or (b, a) in arcs else "extra"] += 1
    found["missing"] = len(arcs) - found["right"] - found["reversed"] - found["lines"]
    return found


def interventions(bench: Bench) -> str:
    cells = bench.data / "measured" / "sachs-interventions.csv"
    consensus = (bench.data / "formats" / "sachs.2005.ground.truth.graph.txt").read_text()
    arcs = set(re.findall(r"(\w+) --> (\w+)", consensus))

    def line(case: tuple[str, str]) -> list[object]:
        score, targets = case
        run = bench.solve(cells, "--score", score, "--max-parents", "none", *TARGETS[targets])
        found = tally(run.result["essential_graph"], arcs)
        errors = [found[kind] for kind in ERRORS]
        return [f"`{score}`", targets, proof(run), found["right"], *errors, sum(errors)]

    lines = bench.each(line, product(filter(bench.wants, SCORES), TARGETS))
    return table(["score", "targets", "seconds", "right", *ERRORS, "distance"], lines)
