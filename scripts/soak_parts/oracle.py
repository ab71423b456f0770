"""The truth about a small problem, in exact fractions and by the plainest methods."""

import itertools
import math
from collections import Counter
from dataclasses import dataclass, replace
from fractions import Fraction

Parents = frozenset[int]
Scores = list[dict[Parents, Fraction]]
Arc = tuple[int, int]


@dataclass(frozen=True)
class Truth:
    """Local scores by child, and the knowledge."""

    scores: Scores
    required: frozenset[Arc] = frozenset()
    forbidden: frozenset[Arc] = frozenset()
    adjacent: frozenset[Arc] = frozenset()
    # The sets of variables that experiments set.
    regimes: frozenset[Parents] = frozenset()

    def without(self, *arcs: Arc) -> "Truth":
        return replace(self, forbidden=self.forbidden | set(arcs))

    def is_whole(self) -> bool:
        """Whether every parent set has a score."""
        return all(len(listed) == 2 ** (len(self.scores) - 1) for listed in self.scores)

    def unpruned(self) -> "Truth":
        """With the sets that a requirement may need, each at the most that pruning can have
        dropped: the score of its best listed subset."""
        scores = []
        for child, listed in enumerate(self.scores):
            needed = {a for a, b in self.required if b == child}
            ends = {a + b - child for a, b in self.adjacent if child in (a, b)}
            extras = [
                c for size in range(len(ends) + 1) for c in itertools.combinations(ends, size)
            ]
            rising = sorted(listed.items(), key=lambda family: family[1])
            scores.append({p.union(needed, c): s for p, s in rising for c in extras} | listed)
        return replace(self, scores=scores)

    def allowed(self, child: int) -> list[tuple[Parents, Fraction]]:
        """Best first."""
        needed = {a for a, b in self.required if b == child}
        banned = {a for a, b in self.forbidden if b == child}
        kept = [
            (p, score) for p, score in self.scores[child].items() if needed <= p and not banned & p
        ]
        return sorted(kept, key=lambda family: -family[1])

    def score_of(self, arcs: set[Arc]) -> Fraction | None:
        """None unless the arcs make a DAG that keeps the knowledge."""
        parents = [frozenset(a for a, b in arcs if b == v) for v in range(len(self.scores))]
        scores = [dict(self.allowed(child)).get(own) for child, own in enumerate(parents)]
        is_joined = all((a, b) in arcs or (b, a) in arcs for a, b in self.adjacent)
        if None in scores or not is_joined or not is_acyclic(parents):
            return None
        return sum(filter(None, scores), Fraction(0))

    def optimum(self) -> Fraction | None:
        """By the DP over subsets; None if no DAG keeps the knowledge."""
        variables = range(len(self.scores))
        lists = [
            [(sum(1 << v for v in p), score) for p, score in self.allowed(child)]
            for child in variables
        ]
        neighbours = [
            sum({1 << (a + b - v) for a, b in self.adjacent if v in (a, b)}) for v in variables
        ]
        best = {0: Fraction(0)}
        for placed in range(1 << len(variables)):
            for last in (v for v in variables if placed in best and not placed >> v & 1):
                needed = neighbours[last] & placed
                fitting = (
                    score
                    for mask, score in lists[last]
                    if not mask & ~placed and not needed & ~mask
                )
                if (score := next(fitting, None)) is not None:
                    total, wider = best[placed] + score, placed | 1 << last
                    best[wider] = max(best.get(wider, total), total)
        return best.get((1 << len(variables)) - 1)

    def classes(self) -> list[tuple[Fraction, frozenset[Arc]]]:
        """Every equivalence class, best first: its best score, and the arcs that all share."""
        found: dict[object, tuple[Fraction, frozenset[Arc]]] = {}
        for graph in itertools.product(*map(self.allowed, range(len(self.scores)))):
            parents = [family[0] for family in graph]
            arcs = frozenset((p, child) for child, own in enumerate(parents) for p in own)
            edges = frozenset(map(frozenset, arcs))
            if is_acyclic(parents) and all(frozenset(pair) in edges for pair in self.adjacent):
                pairs = (
                    (frozenset(p), v)
                    for v, own in enumerate(parents)
                    for p in itertools.combinations(own, 2)
                )
                shown = (arc for arc in arcs for own in self.regimes if len(own & set(arc)) == 1)
                key = edges, frozenset(p for p in pairs if p[0] not in edges), frozenset(shown)
                score = sum((family[1] for family in graph), Fraction(0))
                best, shared = found.get(key, (score, arcs))
                found[key] = max(best, score), shared & arcs
        return sorted(found.values(), key=lambda found: -found[0])


def is_acyclic(parents: list[Parents]) -> bool:
    left = set(range(len(parents)))
    while sources := {v for v in left if not parents[v] & left}:
        left -= sources
    return not left


def table_scores(rows: Counter[tuple[int, ...]], score: str, limit: int, price: float) -> Scores:
    """Every local score, from the textbook formulas. BDeu has an equivalent sample size of 1."""
    variables = range(len(next(iter(rows))))
    states = [len({row[v] for row in rows}) for v in variables]

    def of_set(members: tuple[int, ...]) -> Fraction:
        cells: Counter[tuple[int, ...]] = Counter()
        for row, count in rows.items():
            cells[tuple(row[v] for v in members)] += count
        size, total = math.prod(states[v] for v in members), rows.total()
        if score == "bdeu":
            return Fraction(
                math.fsum(math.lgamma(1 / size + n) - math.lgamma(1 / size) for n in cells.values())
            )
        # The logarithm of a share near 1 keeps its digits this way, however many the rows.
        fit = math.fsum(n * math.log1p((n - total) / total) for n in cells.values())
        return Fraction(fit - size * {"loglik": 0, "aic": 1, "bic": math.log(total) / 2}[score])

    f = {
        frozenset(s): of_set(s)
        for size in range(limit + 2)
        for s in itertools.combinations(variables, size)
    }
    return [
        {
            s: f[s | {child}] - f[s] - Fraction(price) * len(s)
            for s in f
            if child not in s and len(s) <= limit
        }
        for child in variables
    ]
