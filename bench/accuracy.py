"""How near the default comes to the truth."""

import csv
import math
import random
from collections.abc import Iterable
from pathlib import Path

from .answers import ANSWERS
from .derived import complete_items
from .harness import Bench, StudyError
from .learners import Learned, Learner, learn_all, learners, solver
from .markdown import NONE, table
from .simulate import Network

STATES = [(f"{name}.bif", (400, 2500)) for name in ("child", "insurance", "alarm", "hepar2")]
MEASURED = [(f"{name}.json", (300, 1200)) for name in ("ecoli70", "magic-niab", "magic-irri")]
# One network's distance can swing by 10, so a few would measure luck.
MIXED_NETWORKS, MIXED_VARIABLES, MIXED_ROWS = 48, 10, (300, 1500)
FOLDS, LEAST_R_SQUARED = 5, 0.33

# By learner: the distance, and the CPU seconds. Both are NaN where it failed.
Figures = dict[str, tuple[float, float]]


def answers(bench: Bench) -> str:
    each = learners(bench)

    def line(name: str) -> list[object]:
        answer, data = ANSWERS[name], bench.data / "defaults" / f"{name}.csv"
        cells = []
        for label, found in learn_all(bench, each, data).items():
            if found is None:
                cells.append("refuses")
                continue
            is_own = label in bench.programs()
            is_right = (
                answer.is_met(found.run.result) if is_own else answer.has_edges(found.edges())
            )
            if label == "imset" and not is_right:
                bench.faults.append(f"{name}: the answer is not {answer.words}")
            cells.append(f"{'right' if is_right else 'wrong'} ({len(found.edges())})")
        return [name, answer.words, *cells]

    return table(["table", "answer", *each], bench.each(line, filter(bench.wants, ANSWERS)))


def distances(bench: Bench, each: dict[str, Learner], data: Path, truth: object) -> Figures:
    def figures(found: Learned | None) -> tuple[float, float]:
        if found is None:
            return math.nan, math.nan
        shd = bench.call("compare", found.graph, truth, "--format", "json").result["shd"]
        return shd, found.run.cpu

    return {label: figures(found) for label, found in learn_all(bench, each, data).items()}


def summed(rows: Iterable[Figures]) -> Figures:
    total: Figures = {}
    for label, (shd, cpu) in (pair for row in rows for pair in row.items()):
        before = total.get(label, (0, 0))
        total[label] = before[0] + shd, before[1] + cpu
    return total


def distance_table(rows: dict[str, Figures]) -> tuple[str, dict[str, float]]:
    """With a last line of sums, which it also gives."""
    total = summed(rows.values())

    def cell(shd: float, cpu: float) -> str:
        return NONE if math.isnan(shd) else f"{shd:.0f} ({cpu:.1f} s)"

    lines = [[name, *(cell(*own) for own in row.values())] for name, row in rows.items()]
    lines.append(["sum", *(cell(*own) for own in total.values())])
    return table(["sample", *total], lines), {label: own[0] for label, own in total.items()}


def coded(data: Path) -> Path:
    """With each state's place in alphabetical order for its name."""
    with data.open(newline="") as file:
        names, *rows = csv.reader(file)
    states = [sorted(set(column)) for column in zip(*rows, strict=True)]
    copy = data.with_stem(f"{data.stem}-coded")
    with copy.open("w", newline="") as file:
        codes = (map(list.index, states, row) for row in rows)
        csv.writer(file).writerows([names, *codes])
    return copy


def networks(bench: Bench, kind: str) -> str:
    are_states = kind == "states"
    each = learners(bench, are_states)
    if are_states:
        each["imset, coded"] = lambda data, stem: each["imset"](coded(data), stem)

    def line(sample: tuple[str, int]) -> tuple[str, Figures]:
        instance = bench.sample(*sample)
        return instance.name, distances(bench, each, instance.table, bench.networks / sample[0])

    sources = [
        own for own in (STATES if are_states else MEASURED) if bench.wants(Path(own[0]).stem)
    ]
    samples = [(network, rows) for network, sizes in sources for rows in sizes]
    text, total = distance_table(dict(bench.each(line, samples)))
    own, before = total["imset"], total["baseline"]
    share, words = (4 / 5, "a fifth") if are_states else (3 / 5, "two fifths")
    lines = [
        text,
        "",
        bench.verdict(f"The sum is {words} below the baseline's", own <= share * before),
    ]
    if are_states:
        is_near = total["imset, coded"] <= 1.1 * own
        lines.append(bench.verdict("Coded states come within a tenth of named ones", is_near))
    return "\n".join(lines)


def states(bench: Bench) -> str:
    return networks(bench, "states")


def measurements(bench: Bench) -> str:
    return networks(bench, "measurements")


def mixed(bench: Bench) -> str:
    each = {label: learn for label, learn in learners(bench).items() if label != "FLOP"}
    each["`dg`"] = solver(bench, "--score", "dg")

    def of_network(seed: int) -> list[Figures]:
        network = Network(bench.seed + seed, MIXED_VARIABLES)
        tables = [network.write(bench.work / f"mixed{seed}-{n}.csv", n) for n in MIXED_ROWS]
        return [distances(bench, each, data, network.model_string()) for data in tables]

    found = bench.each(of_network, (n for n in range(MIXED_NETWORKS) if bench.wants(str(n))))
    sizes = zip(MIXED_ROWS, zip(*found, strict=True), strict=True)
    text, total = distance_table({f"{len(own)} of {n} rows": summed(own) for n, own in sizes})
    is_met = total["imset"] <= 0.85 * total["`dg`"]
    return f"{text}\n\n{bench.verdict('The sum is at least 15% below that of `dg`', is_met)}"


def expectations(text: str) -> list[float]:
    """From a measurement's means, or from the probabilities of states that are numbers."""
    heading, *rows = csv.reader(text.splitlines())
    if heading[0] == "mean":
        return [float(row[0]) for row in rows]
    return [sum(float(a) * float(b) for a, b in zip(heading, row, strict=True)) for row in rows]


def ratings(bench: Bench) -> str:
    with complete_items(bench).open(newline="") as file:
        names, *rows = csv.reader(file)
    random.Random(bench.seed).shuffle(rows)
    each, programs = learners(bench), bench.programs()

    def of_fold(fold: int) -> dict[str, tuple[float, float]]:
        """Each learner's R², and its graph's score under the default."""
        held, kept = rows[fold::FOLDS], [row for at, row in enumerate(rows) if at % FOLDS != fold]
        test, train = bench.work / f"test{fold}.csv", bench.work / f"train{fold}.csv"
        for path, part in ((test, held), (train, kept)):
            with path.open("w", newline="") as file:
                csv.writer(file).writerows([names, *part])

        def r_squared(label: str, graph: Path, item: int) -> float:
            fitting = [] if label in programs else [train, "--score", "bic-g"]
            question = ["--new", test, "--target", names[item], "--threads", 1]
            run = programs.get(label, bench).call("predict", graph, *fitting, *question)
            truth = [float(row[item]) for row in held]
            mean = [sum(float(row[item]) for row in kept) / len(kept)] * len(held)
            return 1 - (math.dist(truth, expectations(run.output)) / math.dist(truth, mean)) ** 2

        figures = {}
        for label, found in learn_all(bench, each, train).items():
            if found is None:
                raise StudyError(f"{label} failed on bfi's items")
            fit = sum(r_squared(label, found.graph, item) for item in range(len(names)))
            options = ["--score", "bic-g", "--edge-penalty", "auto", "--format", "json"]
            arcs = found.graph
            if label in programs:
                arcs = found.graph.with_suffix(".arcs.csv")
                arcs.write_text(
                    "".join(f"{a},{b}\n" for a, b in [("from", "to"), *found.run.result["dag"]])
                )
            figures[label] = (
                fit / len(names),
                bench.call("evaluate", arcs, train, *options).result["score"],
            )
        return figures

    folds = bench.each(of_fold, (fold for fold in range(FOLDS) if bench.wants(str(fold))))
    means = {label: [own / len(folds) for own in sums] for label, sums in summed(folds).items()}
    lines = [[label, f"{fit:.3f}", f"{score:.1f}"] for label, (fit, score) in means.items()]
    is_met = round(means["imset"][0], 2) >= LEAST_R_SQUARED
    verdict = bench.verdict(f"R² reaches {LEAST_R_SQUARED}", is_met)
    return f"{table(['learner', 'held-out R²', 'score'], lines)}\n\n{verdict}"
