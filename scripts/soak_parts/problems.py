"""Seeded problems, ordinary and extreme, as files."""

import itertools
import math
import random
from collections import Counter
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

from .oracle import Arc, Parents, Scores, Truth, table_scores
from .studies import Study, draw_study

RANKED_VARIABLES = 4
Rows = Counter[tuple[int, ...]]


@dataclass(frozen=True)
class Mix:
    """What problems to draw."""

    # How often each kind comes.
    kinds: dict[str, int]
    # Larger problems are judged by the DP and the certificate, and not by the oracle.
    oracle_variables: int
    most_variables: int
    rows: tuple[int, ...]


LISTED = {"scores": 25, "offset": 10, "penalty": 15, "near-ties": 10, "knotted": 10}
TABLES = {"table": 15, "twins": 15, "long": 9, "rare": 1}
STUDIES = {"mixed": 15, "linear": 15, "gaps": 6, "subjects": 3, "wide": 3}
FULL = Mix(LISTED | TABLES | STUDIES, 11, 20, (30, 100, 400))
QUICK = Mix(
    {**LISTED, "knotted": 1, "table": 4, "twins": 4, "mixed": 1, "linear": 1}, 7, 12, (20, 50)
)
# The oracle takes every parent set of so many variables, less than `Mix.oracle_variables`.
FEWER_UNLIMITED = 3
# It fits every form of `mixed` on no more than these.
FITTED_VARIABLES = 5


@dataclass
class Problem:
    kind: str
    variables: int
    arguments: list[str]
    truth: Truth | None
    # Whether its classes have scores, and are few enough to list.
    is_ranked: bool
    study: Study | None = None

    @property
    def is_table(self) -> bool:
        return self.kind not in LISTED


def listed_scores(rng: random.Random, variables: int, scale: float) -> list[dict[Parents, float]]:
    """Scores that come from no data: tied, nearly tied or neither."""
    steps = rng.choice([2, 5, 20, 10**9])
    jitter = rng.choice([0, 0, 1e-10, 1e-8, 1e-6])
    lists = []
    for child in range(variables):
        others = [v for v in range(variables) if v != child]
        near = rng.sample(others, min(rng.randint(3, 8), len(others)))
        draws = range(rng.choice([2, 4, 10, 25]))
        sets = {tuple(sorted(rng.sample(near, rng.randint(1, min(3, len(near)))))) for _ in draws}
        sets |= {()} if rng.random() < 0.93 else set()
        luck = {
            s: round(rng.random() * steps) / steps + jitter * rng.random() for s in sorted(sets)
        }
        lists.append({frozenset(s): scale * (len(s) / 4 + value - 2) for s, value in luck.items()})
    return lists


def knotted_scores(rng: random.Random, variables: int) -> list[dict[Parents, float]]:
    """Few parent sets, from all over, that gain by size. Cuts leave a gap, so the tree branches."""
    lists = []
    for child in range(variables):
        others = [v for v in range(variables) if v != child]
        sets = [[], *(rng.sample(others, rng.randint(1, 3)) for _ in range(rng.randint(5, 9)))]
        lists.append({frozenset(s): 10 * len(s) + rng.random() - 40 for s in sets})
    return lists


def equivalent_scores(
    rng: random.Random, variables: int, step: float
) -> list[dict[Parents, float]]:
    """The differences of a random set function, with some families left out."""
    sets = [
        frozenset(s)
        for size in range(variables + 1)
        for s in itertools.combinations(range(variables), size)
    ]
    f = {s: step * rng.randrange(12) for s in sets}
    kept = rng.choice([0.6, 1])
    return [
        {s: f[s | {v}] - f[s] for s in sets if v not in s and (not s or rng.random() < kept)}
        for v in range(variables)
    ]


def make_extreme(rng: random.Random, kind: str, lists: list[dict[Parents, float]]) -> None:
    # A score file takes nothing beyond 1e15.
    huge = 10.0 ** rng.randint(9, 15) - 100
    for families in lists:
        if kind == "offset":
            families.update({parents: score - huge for parents, score in families.items()})
        elif kind == "penalty" and rng.random() < 0.4:
            families[rng.choice(list(families))] = -huge


def write_scores(lists: list[dict[Parents, float]], path: Path) -> Scores:
    lines = [str(len(lists))]
    for child, families in enumerate(lists):
        lines.append(f"v{child} {len(families)}")
        lines += [
            " ".join([repr(score), str(len(p)), *(f"v{v}" for v in sorted(p))])
            for p, score in families.items()
        ]
    path.write_text("\n".join(lines) + "\n")
    return [{parents: Fraction(score) for parents, score in families.items()} for families in lists]


def dependent_rows(rng: random.Random, variables: int, rows: int, twins: int) -> Rows:
    """Dependent columns, among them constants, and `twins` that relabel one of two others."""
    columns: list[list[int]] = []
    for _ in range(variables - twins):
        states, noise = rng.choice([1, 2, 2, 2, 2, 3, 3, 4]), rng.choice([0, 0.1, 0.3, 0.5, 0.5])
        parents = rng.sample(columns, min(len(columns), rng.randint(1, 3)))
        rule: dict[tuple[int, ...], int] = {}
        keys = [tuple(parent[row] for parent in parents) for row in range(rows)]
        draws = [(key, rng.randrange(states)) for key in keys]
        columns.append(
            [d if not k or rng.random() < noise else rule.setdefault(k, d) for k, d in draws]
        )
    copied = rng.choices(columns, k=2)
    for labels in (rng.sample(range(4), 4) for _ in range(twins)):
        columns.append([labels[cell] for cell in rng.choice(copied)])
    rng.shuffle(columns)
    return Counter(zip(*columns, strict=True))


def network_rows(rng: random.Random, variables: int, size: int) -> Rows:
    """Many rows from a binary network with strong arcs, for which the entropy cut is made."""
    rows: Rows = Counter({(): size})
    for child in range(variables):
        parents = rng.sample(range(child), min(child, rng.randint(1, 3)))
        keys = itertools.product((0, 1), repeat=len(parents))
        chances = {key: rng.betavariate(0.3, 0.3) for key in keys}
        longer: Rows = Counter()
        for row, count in rows.items():
            chance = chances[tuple(row[parent] for parent in parents)]
            # Rounding at random keeps the expected count of a rare row.
            spread = math.sqrt(count * chance * (1 - chance))
            ones = min(count, max(0, int(rng.gauss(count * chance, spread) + rng.random())))
            longer.update({(*row, 0): count - ones, (*row, 1): ones})
        rows = +longer
    return rows


def rare_rows(rng: random.Random, variables: int) -> Rows:
    """Millions of equal rows and a few others: graphs differ by about one part in the rows."""
    rows: Rows = Counter({(0,) * variables: rng.randint(1_000_000, 4_000_000)})
    rows.update(
        tuple(int(v == one or rng.random() < 0.1) for v in range(variables))
        for one in range(variables)
    )
    return rows


def write_rows(rows: Rows, path: Path) -> None:
    with path.open("w") as file:
        file.write(",".join(f"v{v}" for v in range(len(next(iter(rows))))) + "\n")
        file.writelines((",".join(map(str, row)) + "\n") * count for row, count in rows.items())


def write_knowledge(rng: random.Random, variables: int, path: Path) -> list[frozenset[Arc]]:
    """Returns the required arcs, the forbidden arcs and the required adjacencies."""
    arcs: dict[str, set[Arc]] = {
        "require ->": set(),
        "forbid ->": set(),
        "require --": set(),
        "forbid --": set(),
    }
    lines = []
    for _ in range(rng.randint(1, min(4, variables - 2))):
        (a, b), kind = rng.sample(range(variables), 2), rng.choice(list(arcs))
        arcs[kind].add((a, b))
        lines.append("{} v{a} {} v{b}\n".format(*kind.split(), a=a, b=b))
    path.write_text("".join(lines))
    forbidden = arcs["forbid ->"] | arcs["forbid --"] | {(b, a) for a, b in arcs["forbid --"]}
    return [frozenset(arcs["require ->"]), frozenset(forbidden), frozenset(arcs["require --"])]


def draw_table(rng: random.Random, kind: str, variables: int, mix: Mix) -> tuple[Rows, str]:
    """The rows, and the name of a score."""
    if kind == "rare":
        return rare_rows(rng, variables), "loglik"
    score = rng.choice(["bdeu", "bic", "aic"])
    if kind == "long":
        return network_rows(rng, variables, rng.choice([5000, 30_000, 100_000])), score
    twins = rng.randint(1, variables // 2) if kind == "twins" else 0
    return dependent_rows(rng, variables, rng.choice(mix.rows), twins), score


def write_study(rng: random.Random, kind: str, mix: Mix, folder: Path) -> Problem:
    """A table may be beyond the oracle, since the checker too scores every parent set."""
    most = mix.oracle_variables - FEWER_UNLIMITED
    judged = most if kind == "linear" else min(FITTED_VARIABLES, most)
    sizes = {"linear": [most // 2 + 2, most // 2 + 5], "mixed": [3, most]}
    larger = sizes.get(kind, [3, judged])
    variables = rng.choice([RANKED_VARIABLES, rng.randint(*larger), rng.choice(larger)])
    if kind == "wide":
        variables = rng.randint(13, mix.most_variables)
    study = draw_study(rng, kind, variables, variables <= judged)
    study.write(folder / "p.csv")
    knowledge = [frozenset[Arc]()] * 3
    # Knowledge may change which column is derived.
    if not study.derived and rng.random() < 0.4:
        knowledge = write_knowledge(rng, variables, folder / "known.txt")
        study.question += ["--knowledge", "known.txt"]
    ordinal = [] if study.ordinal is None else ["--ordinal", f"v{study.ordinal}"]
    required, forbidden, adjacent = knowledge
    truth = None
    if variables <= judged:
        # These scores are of a table that the certificate gives.
        scores = [] if kind in ("gaps", "subjects") else study.scores()
        truth = Truth(scores, required, forbidden, adjacent, frozenset(study.regimes))
    arguments = ["p.csv", "--header-rows", "1", *study.question, *ordinal]
    return Problem(kind, variables, arguments, truth, variables <= RANKED_VARIABLES, study)


def write_problem(seed: int, mix: Mix, folder: Path) -> Problem:
    rng = random.Random(seed)
    kind = rng.choices(list(mix.kinds), list(mix.kinds.values()))[0]
    if kind in STUDIES:
        return write_study(rng, kind, mix, folder)
    judged = mix.oracle_variables
    sizes = [RANKED_VARIABLES, rng.randint(5, judged), rng.randint(judged + 1, mix.most_variables)]
    only = {"rare": sizes[:1], "long": sizes[1:], "knotted": [11, mix.most_variables // 2 + 6]}
    variables = rng.choice(only.get(kind, sizes))
    scores = None
    if kind not in LISTED:
        rows, score = draw_table(rng, kind, variables, mix)
        write_rows(rows, folder / "p.csv")
        limits = ["2", "none", "auto"] if variables <= judged - FEWER_UNLIMITED else ["2"]
        limit, price = rng.choice(limits), rng.choice([0, 0, 0.5, 3])
        arguments = ["p.csv", "--raw", "--header-rows", "1", "--score", score]
        arguments += ["--max-parents", limit, "--edge-penalty", str(price)]
        most = 2 if limit == "2" else variables
        scores = table_scores(rows, score, most, price) if variables <= judged else None
        # A constant column stays isolated in a ranking, which the oracle does not know.
        is_ranked = all(len(set(column)) > 1 for column in zip(*rows, strict=True))
    else:
        is_ranked = variables == RANKED_VARIABLES and kind != "penalty"
        scale = {"near-ties": 2e-5, "scores": 10 ** rng.uniform(0, 8) / variables}.get(kind, 20.0)
        if is_ranked:
            lists = equivalent_scores(rng, variables, 3e-6 if kind == "near-ties" else 1.0)
        elif kind == "knotted":
            lists = knotted_scores(rng, variables)
        else:
            lists = listed_scores(rng, variables, scale)
        make_extreme(rng, kind, lists)
        arguments, scores = ["p.jkl"], write_scores(lists, folder / "p.jkl")
    required = forbidden = adjacent = frozenset[Arc]()
    if rng.random() < 0.4:
        required, forbidden, adjacent = write_knowledge(rng, variables, folder / "known.txt")
        arguments += ["--knowledge", "known.txt"]
    truth = Truth(scores, required, forbidden, adjacent) if scores and variables <= judged else None
    return Problem(kind, variables, arguments, truth, is_ranked and variables == RANKED_VARIABLES)
