"""The tables of the study, as Markdown."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from statistics import fmean, median

from .. import markdown
from ..markdown import NONE
from . import paper
from .design import HEURISTICS, METHODS, SIZES, Record, Results

MEASURES = {
    "true_positives": "True positives",
    "compelled_precision": "Compelled precision",
    "compelled_recall": "Compelled recall",
    "compelled_f": "Compelled F",
    "shd": "SHD",
    "skeleton_errors": "Skeleton errors",
    "orientation_errors": "Orientation errors",
    "bdeu": "Held-out BDeu",
    "log_likelihood": "Held-out log-likelihood",
}
LOWER_IS_BETTER = ("shd", "skeleton_errors", "orientation_errors")
# Equivalent graphs differ in score by rounding.
TIE = 1e-6

Rows = Iterator[Sequence[object]]


def together(results: Results, network: str, *methods: str) -> list[list[Record]]:
    """The methods' records on each sample of the network that has them all."""
    return [
        [records[method] for method in methods]
        for sample, records in results.items()
        if sample.network == network and all(method in records for method in methods)
    ]


def advantage(measure: str, one: Record, other: Record) -> float:
    return float(one[measure] - other[measure]) * (-1 if measure in LOWER_IS_BETTER else 1)


def figure(value: float | None, digits: int = 2) -> str:
    return NONE if value is None else f"{value:,.{digits}f}"


def mean(values: Iterable[float], digits: int = 2) -> str:
    listed = list(values)
    return figure(fmean(listed) if listed else None, digits)


def significance(results: Results, network: str, measure: str, one: str, other: str) -> str:
    """The p-value, after + if `one` is better on average and − if it is worse."""
    runs: dict[int, list[dict[str, Record]]] = {}
    for sample, records in results.items():
        if sample.network == network:
            runs.setdefault(sample.run, []).append(records)
    whole = [run for run in runs.values() if all(one in r and other in r for r in run)]
    if len(whole) < 2:
        return NONE
    curves = ([[r[method][measure] for r in run] for run in whole] for method in (one, other))
    lead = sum(advantage(measure, r[one], r[other]) for run in whole for r in run)
    return f"{'+' if lead > 0 else '−' if lead < 0 else '='} {paper.randomised_anova(*curves):.3f}"


def accuracy(results: Results) -> Rows:
    yield ["SHD / compelled F", "Samples", *METHODS.values()]
    for network in SIZES:
        columns = [[r for (r,) in together(results, network, method)] for method in METHODS]
        yield [network.title(), len(columns[0])] + [
            f"{mean((r['shd'] for r in records), 1)} / {mean(r['compelled_f'] for r in records)}"
            for records in columns
        ]


def table_1(results: Results) -> Rows:
    yield ["Measure", *(METHODS[rival] for rival in paper.RIVALS)]
    real = [network for network in SIZES if network != "random"]
    for measure, published in paper.TABLE_1.items():
        cells = []
        for rival, theirs in zip(paper.RIVALS, published, strict=True):
            pairs = [
                pair for network in real for pair in together(results, network, "relax", rival)
            ]
            ours = mean(advantage(measure, a, b) >= -TIE for a, b in pairs if measure in b)
            cells.append(NONE if theirs is None else f"{ours} ({theirs:.2f})")
        yield [MEASURES[measure], *cells]


def table_2(results: Results) -> Rows:
    yield ["Measure", "Network", *(METHODS[rival] for rival in paper.RIVALS)]
    for (measure, network), published in paper.TABLE_2.items():
        yield [MEASURES[measure], network.title()] + [
            f"{significance(results, network, measure, 'relax', rival)} ({figure(theirs, 3)})"
            for rival, theirs in zip(paper.RIVALS, published, strict=True)
        ]


def edge_opt(results: Results) -> Rows:
    yield ["Network", "PC", "EDGE-OPT", "Ceiling", "p", "The paper"]
    for network in SIZES:
        pairs = together(results, network, "pc", "edge-opt")
        yield [
            network.title(),
            *(mean((pair[i]["true_positives"] for pair in pairs), 1) for i in (0, 1)),
            mean((pc["true_edges"] - pc["missing_edges"] for pc, _ in pairs), 1),
            significance(results, network, "true_positives", "edge-opt", "pc"),
            "EDGE-OPT better" if network in paper.EDGE_OPT_WINS else "no difference",
        ]


def gap(results: Results) -> Rows:
    scored = [method for method in HEURISTICS if method != "pc"]
    yield ["Network", "Proved", *(METHODS[method] for method in scored)]
    for network in SIZES:
        runs = together(results, network, "exact", *scored)
        proved = [run for run in runs if run[0]["status"] == "optimal"]
        gaps = [[exact["score"] - r["limited_score"] for r in others] for exact, *others in proved]
        cells = [
            f"{abs(fmean(c)):,.1f} ({sum(g < TIE for g in c)})" for c in zip(*gaps, strict=True)
        ]
        yield [network.title(), f"{len(proved)} of {len(runs)}", *(cells or [NONE] * len(scored))]


def warm_start(results: Results) -> Rows:
    yield [
        "Network",
        "Both proved",
        "Same score",
        "Nodes, cold",
        "Nodes, warm",
        "CPU s, cold",
        "CPU s, warm",
        "Start's score gap",
        "Start's SHD",
    ]
    for network in SIZES:
        runs = together(results, network, "exact", "warm")
        proved = [run for run in runs if all(r["status"] == "optimal" for r in run)]
        if runs:
            yield [
                network.title(),
                f"{len(proved)} of {len(runs)}",
                sum(abs(cold["score"] / warm["score"] - 1) < 1e-9 for cold, warm in proved),
                *(mean((run[i]["nodes"] for run in proved), 1) for i in (0, 1)),
                *(mean(run[i]["cpu"] for run in proved) for i in (0, 1)),
                mean((warm["warm_start"]["score_gap"] for _, warm in proved), 1),
                mean((warm["warm_start"]["edge_distance"] for _, warm in proved), 1),
            ]


def published(results: Results) -> Rows:
    yield ["Default / published", "Samples", "SHD", "Compelled F", "BDeu", "CPU s"]
    for network in SIZES:
        if runs := together(results, network, "relax", "published"):
            yield [network.title(), len(runs)] + [
                " / ".join(mean((run[i][key] for run in runs), digits) for i in (0, 1))
                for key, digits in (("shd", 1), ("compelled_f", 2), ("score", 0), ("cpu", 2))
            ]


def cost(results: Results) -> Rows:
    yield ["Median CPU s", *METHODS.values()]
    for network in SIZES:
        columns = ([r["cpu"] for (r,) in together(results, network, method)] for method in METHODS)
        yield [network.title(), *(figure(median(column) if column else None) for column in columns)]


TABLES: list[Callable[[Results], Rows]] = [
    accuracy,
    table_1,
    table_2,
    edge_opt,
    gap,
    warm_start,
    published,
    cost,
]


def findings(results: Results) -> str:
    def average(network: str, method: str, measure: str) -> float:
        return fmean([r[measure] for (r,) in together(results, network, method)] or [math.nan])

    def where(holds: Callable[[str], bool]) -> str:
        return markdown.listed(network.title() for network in SIZES if holds(network))

    def leads(network: str) -> bool:
        own = average(network, "relax", "compelled_f")
        return all(own >= average(network, other, "compelled_f") for other in HEURISTICS)

    def is_nearer(network: str) -> bool:
        return average(network, "exact", "shd") < average(network, "relax", "shd")

    pairs = [pair for network in SIZES for pair in together(results, network, "exact", "relax")]
    gaps = [a["score"] - b["limited_score"] for a, b in pairs if a["status"] == "optimal"]
    return "\n".join(
        [
            f"- Of the heuristics, RELAX has the highest mean compelled F on: {where(leads)}.",
            f"- It finds the optimum on {sum(gap < TIE for gap in gaps)} of the {len(gaps)} samples"
            " on which that was proved.",
            f"- The exact solver has a lower mean SHD than RELAX on: {where(is_nearer)}.",
        ]
    )


def blocks(results: Results, stamp: str) -> Iterator[tuple[str, str]]:
    yield "findings", f"{findings(results)}\n\n{stamp}"
    for table in TABLES:
        heading, *rows = table(results)
        yield table.__name__, markdown.table(heading, rows)


def as_text(results: Results, stamp: str) -> str:
    return "\n\n".join(f"## {name}\n\n{text}" for name, text in blocks(results, stamp))


def rewrite(page: Path, results: Results, stamp: str) -> None:
    for name, text in blocks(results, stamp):
        markdown.rewrite(page, name, text)
