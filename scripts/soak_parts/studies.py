"""Seeded tables with measurements, weights, experiments and derived columns, and what the default
should make of them."""

import itertools
import math
import random
import statistics
from dataclasses import dataclass, field
from fractions import Fraction
from pathlib import Path
from typing import Any

from .forms import Column, Family, Vector, centred, dot, quartiles
from .oracle import Parents, Scores

# With more, the checker is slow to fit every form.
MIXED_VARIABLES = 10


@dataclass
class Study:
    """Its variables are v0, v1 and so on. A derived column comes after them."""

    # Numbers, or the numbers of states.
    values: list[Vector]
    states: list[int]
    weights: Vector
    # By row: the variables that were set.
    regimes: list[Parents]
    # By name, the cells of the columns that are not in the search.
    extra: dict[str, list[str]] = field(default_factory=dict)
    # The flags that the solver and the checker share.
    question: list[str] = field(default_factory=list)
    ordinal: int | None = None
    # The cells that are left blank, by variable and row.
    gaps: set[tuple[int, int]] = field(default_factory=set)
    # What the result's `derived`, score and price must be.
    derived: list[dict[str, Any]] = field(default_factory=list)
    score: str = ""
    price: float = 0
    stated_limit: int | None = None
    # Whether a regression's three rows for each parameter make a parent limit.
    is_capped: bool = False

    @property
    def limit(self) -> int | None:
        cap = max(0, int(sum(self.weights) / 3 + 1e-9) - 2)
        is_reached = cap < min(len(self.values) - 1, self.stated_limit or len(self.values))
        return cap if self.is_capped and is_reached else self.stated_limit

    @property
    def settings(self) -> dict[str, Any]:
        return {"score": self.score, "edge_penalty": self.price, "max_parents": self.limit}

    def write(self, path: Path) -> None:
        columns = {
            f"v{v}": [f"s{x:.0f}" if self.states[v] else repr(x) for x in own]
            for v, own in enumerate(self.values)
        } | {name: list(cells) for name, cells in self.extra.items()}
        for v, row in self.gaps:
            columns[f"v{v}"][row] = ""
        lines = [tuple(columns), *zip(*columns.values(), strict=True)]
        path.write_text("".join(",".join(line) + "\n" for line in lines))

    def scores(self) -> Scores:
        columns = []
        for own, states in zip(self.values, self.states, strict=True):
            bins = own if states else quartiles(own, self.weights)
            columns.append(Column(own, states, bins, states or len(set(bins))))
        return [self.families(columns, child) for child in range(len(columns))]

    def families(self, columns: list[Column], child: int) -> dict[Parents, Fraction]:
        formula = {"bdeu": Family.bdeu, "bic-g": Family.gaussian, "mixed": Family.mixed}
        rows = [row for row, regime in enumerate(self.regimes) if child not in regime]
        own, weights = [c.select(rows) for c in columns], [self.weights[row] for row in rows]
        others, limit = set(range(len(own))) - {child}, self.limit
        listed = {}
        for size in range(len(own) if limit is None else limit + 1):
            for parents in itertools.combinations(others, size):
                family = Family(own[child], [own[parent] for parent in parents], weights)
                if (score := formula[self.score](family)) is not None:
                    listed[frozenset(parents)] = Fraction(score - self.price * size)
        return listed


def draw_column(rng: random.Random, study: Study, is_measured: bool) -> tuple[Vector, int]:
    """With slopes and intercepts that are shared, or differ by the discrete parents' cell."""
    rows, count = range(len(study.weights)), len(study.values)
    parents = rng.sample(range(count), min(count, rng.choice([0, 1, 2, 2, 3, 5])))
    discrete = [study.values[p] for p in parents if study.states[p]]
    measured = [study.values[p] for p in parents if not study.states[p]]
    has_cells, has_own_slopes = rng.random() < 0.5, rng.random() < 0.4
    effects: dict[object, float] = {}

    def effect(*key: object) -> float:
        return effects.setdefault(key, rng.choice([-1, 1]) * rng.uniform(0.4, 1.5))

    def mean(row: int) -> float:
        cell = tuple(own[row] for own in discrete)
        shift = effect(cell) if has_cells else sum(effect(*pair) for pair in enumerate(cell))
        slopes = [effect("slope", at, has_own_slopes and cell) for at in range(len(measured))]
        return 2 * shift + dot(slopes, (own[row] for own in measured))

    noise = (
        rng.choice([1, 1, 1, 0.3, rng.choice([0.01, 0.001]) if is_measured else 0])
        if parents
        else 1
    )
    values = [mean(row) + rng.gauss(0, noise) for row in rows]
    if is_measured:
        spread = statistics.pstdev(values)
        return [round(value / spread, 6) for value in values], 0
    cuts = rng.sample(sorted(set(values))[:-1], min(rng.choice([1, 1, 2]), len(set(values)) - 1))
    if not cuts:
        return draw_column(rng, study, is_measured)
    return [float(sum(cut < value for cut in cuts)) for value in values], len(cuts) + 1


def add_design(rng: random.Random, study: Study) -> None:
    rows, variables = range(len(study.weights)), range(len(study.values))
    if (role := rng.choice(["", "", "--counts", "--weights"])) == "--counts":
        study.weights = [float(rng.randint(1, 4)) for _ in rows]
        study.extra["w"] = [f"{count:.0f}" for count in study.weights]
    elif role:
        given = [round(rng.uniform(0.5, 2), 3) for _ in rows]
        study.weights = [weight * sum(given) / dot(given, given) for weight in given]
        study.extra["w"] = list(map(repr, given))
    study.question += [role, "w"] if role else []
    if len(rows) >= 30 and rng.random() < 0.3:
        targets = [frozenset(rng.sample(variables, rng.randint(1, 2))) for _ in range(2)]
        study.regimes = [[*targets, frozenset(), frozenset()][row % 4] for row in rows]
        study.extra["set"] = [";".join(f"v{v}" for v in sorted(own)) for own in study.regimes]
        study.question += ["--interventions", "set"]


def add_derived(rng: random.Random, study: Study) -> None:
    """A sum or a difference that spreads more than its parts, or a copy in other units."""
    measured = [v for v, states in enumerate(study.states) if not states and v != study.ordinal]
    sources = sorted(rng.sample(measured, min(len(measured), rng.randint(1, 2))))
    if not sources:
        return
    a, b = study.values[sources[0]], study.values[sources[-1]]
    sign = math.copysign(1, dot(centred(a, [1.0] * len(a)), b))
    study.extra["z"] = [f"{x + sign * y + 7:.6f}" for x, y in zip(a, b, strict=True)]
    study.derived = [{"variable": "z", "from": [f"v{v}" for v in sources]}]


def add_gaps(rng: random.Random, study: Study) -> None:
    """A few, and never the only cell of a state."""
    variables, rows = range(len(study.values)), range(len(study.weights))
    for v in rng.sample(variables, rng.randint(1, 2)):
        own = study.values[v]
        is_counted = study.states[v] or v == study.ordinal
        spare = [row for row in rows if not is_counted or own.index(own[row]) < row]
        study.gaps |= {(v, row) for row in rng.sample(spare, rng.randint(1, 3))}


def add_subjects(rng: random.Random, study: Study) -> None:
    """Rows that are alike in one variable share a subject."""
    own, size = rng.choice(study.values), rng.randint(2, 4)
    places = sorted(range(len(own)), key=own.__getitem__)
    study.extra["who"] = [f"p{places.index(row) // size}" for row in range(len(own))]
    study.question += ["--cluster", "who"]


def choose_settings(rng: random.Random, study: Study, limits: list[str]) -> None:
    variables = len(study.values)
    suited = "bdeu" if all(study.states) else "mixed" if any(study.states) else "bic-g"
    # A named score reads an ordinal in its own way, and has no need of rows.
    is_plain = study.ordinal is None and len(study.weights) > 2 * variables
    named = [suited, "mixed" if variables <= MIXED_VARIABLES else suited]
    score = rng.choice(["auto", "auto", *named] if is_plain else ["auto"])
    price = rng.choice([None, None, None, "auto", "0", "0.7"])
    limit = rng.choice(limits)
    is_usual = price == "auto" or (price is None and score == "auto")
    study.question += ["--score", score, "--max-parents", limit]
    study.question += ["--edge-penalty", price] if price else []
    study.score = suited if score == "auto" else score
    study.price = math.log(variables - 1) if is_usual else float(price or 0)
    study.stated_limit = int(limit) if limit.isdigit() else None
    study.is_capped = score == "auto" and suited == "bic-g"


def draw_study(rng: random.Random, kind: str, variables: int, is_judged: bool) -> Study:
    shares = {"linear": [1.0], "mixed": [0.5], "wide": [0, 1.0]}.get(kind, [0, 0.5, 0.5, 1])
    share = rng.choice(shares)
    rows = rng.choice([11, 16, 30, 60, 100] if kind == "linear" else [14, 30, 50, 90])
    rows *= 1 if is_judged or kind == "linear" else 3
    study = Study([], [], [1.0] * rows, [frozenset()] * rows)
    for _ in range(variables):
        values, states = draw_column(rng, study, rng.random() < share)
        study.values.append(values)
        study.states.append(states)
    order = rng.sample(range(variables), variables)
    study.values, study.states = [study.values[v] for v in order], [study.states[v] for v in order]
    if 3 in study.states and kind != "wide" and rng.random() < 0.2:
        study.ordinal = v = study.states.index(3)
        study.values[v], study.states[v] = [state + 1 for state in study.values[v]], 0
        study.extra[f"v{v}"] = [str(3 ** int(rank)) for rank in study.values[v]]
    add_design(rng, study)
    if rows >= 50 and rng.random() < 0.4:
        add_derived(rng, study)
    if kind == "gaps":
        add_gaps(rng, study)
    if kind == "subjects" or (kind == "gaps" and rng.random() < 0.2):
        add_subjects(rng, study)
    # Declared, so that no curve is binned.
    measured = [f"v{v}" for v in range(variables) if not study.states[v] and v != study.ordinal]
    measured += [relation["variable"] for relation in study.derived]
    study.question += ["--continuous", ",".join(measured)] if measured else []
    # Beyond the oracle, solvers are compared, so they must have one limit.
    limits = ["auto", "auto", "none", "none", "1", "2"] if is_judged else ["none", "none", "3"]
    choose_settings(rng, study, ["auto"] if kind == "wide" else limits)
    return study
