"""The scores of weighted tables with measurements, by their definitions and in floating point."""

import itertools
import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from operator import mul

Vector = list[float]
DEPENDENT = 1e-10
RIDGE = 0.005
MOST_COEFFICIENTS = 64


def dot(a: Iterable[float], b: Iterable[float]) -> float:
    return math.fsum(map(mul, a, b))


def has_rows(size: float, needed: int) -> bool:
    return size * (1 + 1e-9) >= needed


@dataclass(frozen=True)
class Column:
    values: Vector
    # 0 for a measurement.
    states: int
    # What BDeu takes: the states, or a measurement's bins, and how many there are.
    bins: Vector
    bin_count: int

    def select(self, rows: Sequence[int]) -> "Column":
        values, bins = ([own[row] for row in rows] for own in (self.values, self.bins))
        return Column(values, self.states, bins, self.bin_count)


def quartiles(values: Vector, weights: Vector) -> Vector:
    """Each value's bin of four. A value that fills a bin at either end takes that bin."""
    rest, cuts = sorted(zip(values, weights, strict=True)), []
    for bins in (4, 3, 2):
        if not rest or rest[0][0] == rest[-1][0]:
            break
        ends = list(itertools.accumulate(weight for _, weight in rest))
        ranks = [max(ends[-1] - 1, 0) * k / bins + 1e-7 for k in range(1, bins)]
        found = [rest[sum(end <= rank for end in ends[:-1])][0] for rank in ranks]
        if found[-1] == rest[-1][0]:
            rest = [row for row in rest if row[0] < found[-1]]
            cuts.append(rest[-1][0])
        elif len(set(found)) < len(found):
            rest = [row for row in rest if row[0] > found[0]]
            cuts.append(found[0])
        else:
            cuts += found
            break
    return [float(sum(cut < value for cut in cuts)) for value in values]


def centred(values: Vector, weights: Vector) -> Vector:
    mean = dot((value - values[0] for value in values), weights) / sum(weights)
    return [value - values[0] - mean for value in values]


def groups(keys: Iterable[object]) -> list[list[int]]:
    rows = defaultdict(list)
    for row, key in enumerate(keys):
        rows[key].append(row)
    return list(rows.values())


def residuals(columns: list[Vector], weights: Vector) -> list[float | None]:
    """The sum of squares that an intercept and the earlier columns leave of each; None if they
    determine it."""
    basis: list[Vector] = []
    found: list[float | None] = []
    for column in columns:
        left = list(map(mul, centred(column, weights), map(math.sqrt, weights)))
        whole = dot(left, left)
        for unit in basis:
            slope = dot(left, unit)
            left = [cell - slope * other for cell, other in zip(left, unit, strict=True)]
        squares = dot(left, left)
        found.append(squares if squares > DEPENDENT * whole else None)
        if found[-1]:
            basis.append([cell / math.sqrt(squares) for cell in left])
    return found


def regression(child: Vector, given: list[Vector], weights: Vector) -> tuple[float, int] | None:
    """The log-likelihood with the unbiased variance, and the rank."""
    *others, squares = residuals([*given, child], weights)
    size, rank = sum(weights), 1 + sum(left is not None for left in others)
    if squares is None or size <= rank:
        return None
    return -size / 2 * math.log(math.tau * squares / (size - rank)) - (size - rank) / 2, rank


def solve(matrix: list[Vector], right: Vector) -> Vector:
    """By Gauss and Jordan, for a positive definite matrix."""
    lines = [[*line, last] for line, last in zip(matrix, right, strict=True)]
    for k in range(len(lines)):
        pivot = [cell / lines[k][k] for cell in lines[k]]
        lines = [[a - line[k] * b for a, b in zip(line, pivot, strict=True)] for line in lines]
        lines[k] = pivot
    return [line[-1] for line in lines]


def softmax(child: Column, design: list[Vector], weights: Vector) -> float:
    """The most that the log-likelihood less the ridge can be, by Newton's method."""
    width, states, rows = len(design), range(child.states), list(zip(*design, strict=True))
    places = list(itertools.product(states, range(width)))
    products = {(i, j): list(map(mul, design[i], design[j])) for _, i in places for _, j in places}

    def fit(point: Vector) -> tuple[float, list[Vector]]:
        value, chances = -RIDGE * dot(point, point), []
        for row, state, weight in zip(rows, child.values, weights, strict=True):
            logits = [dot(row, point[s * width : (s + 1) * width]) for s in states]
            total = max(logits) + math.log(sum(math.exp(z - max(logits)) for z in logits))
            value += weight * (logits[int(state)] - total)
            chances.append([math.exp(z - total) for z in logits])
        return value, chances

    point = [0.0] * len(places)
    value, chances = fit(point)
    while True:
        cases = list(zip(weights, chances, child.values, strict=True))
        errors = [[w * ((y == s) - p[s]) for w, p, y in cases] for s in states]
        spreads = [
            [[w * p[s] * ((s == t) - p[t]) for w, p, _ in cases] for t in states] for s in states
        ]
        slope = [dot(errors[s], design[i]) - 2 * RIDGE * point[s * width + i] for s, i in places]
        curvature = [
            [dot(spreads[s][t], products[i, j]) + 2 * RIDGE * ((s, i) == (t, j)) for t, j in places]
            for s, i in places
        ]
        step = solve(curvature, slope)
        if dot(step, slope) < 1e-10:
            return value
        for halvings in range(40):
            moved = [b + by / 2**halvings for b, by in zip(point, step, strict=True)]
            if (found := fit(moved))[0] > value:
                point, (value, chances) = moved, found
                break
        else:
            return value


@dataclass(frozen=True)
class Family:
    """On the rows in which the child was not set. Each score is None if it is ruled out."""

    child: Column
    parents: list[Column]
    weights: Vector

    @property
    def size(self) -> float:
        return sum(self.weights)

    @property
    def price(self) -> float:
        return math.log(max(self.size, 1)) / 2

    def cells(self, columns: list[Vector]) -> list[list[int]]:
        return groups(tuple(own[row] for own in columns) for row in range(len(self.weights)))

    def bdeu(self) -> float:
        def of_set(columns: list[Column]) -> float:
            prior = 1 / math.prod(column.bin_count for column in columns)
            cells = self.cells([column.bins for column in columns])
            counts = (sum(self.weights[row] for row in cell) for cell in cells)
            return math.fsum(math.lgamma(prior + n) - math.lgamma(prior) for n in counts)

        return of_set([*self.parents, self.child]) - of_set(self.parents)

    def gaussian(self) -> float | None:
        found = regression(self.child.values, [own.values for own in self.parents], self.weights)
        if found is None or found[1] <= len(self.parents):
            return None
        return found[0] - self.price * (found[1] + 1)

    def mixed(self) -> float | None:
        discrete = [own.values for own in self.parents if own.states]
        measured = [own.values for own in self.parents if not own.states]
        cells, rows = self.cells(discrete), range(len(self.weights))
        additive = [list(rows), *(state for own in discrete for state in groups(own))]
        designs = [
            [[float(row in members) for row in rows] for members in map(set, intercepts)]
            for intercepts in ([additive, cells] if discrete else [cells])
        ]
        if self.child.states:
            forms = [self.bdeu(), *(self.classifier(design, measured) for design in designs)]
        else:
            forms = [self.line(design + measured, rows) for design in designs]
            needed = 5 * (len(measured) + 2)
            if all(has_rows(sum(self.weights[row] for row in cell), needed) for cell in cells):
                apart = [self.line(measured, cell) for cell in cells]
                forms.append(None if None in apart else sum(own or 0 for own in apart))
        return max((form for form in forms if form is not None), default=None)

    def line(self, given: list[Vector], rows: Sequence[int]) -> float | None:
        columns = (self.child.values, self.weights, *given)
        child, weights, *given = ([own[row] for row in rows] for own in columns)
        found = regression(child, given, weights)
        if found is None or (self.parents and not has_rows(sum(weights), 3 * (found[1] + 1))):
            return None
        return found[0] - self.price * (found[1] + 1)

    def classifier(self, intercepts: list[Vector], measured: list[Vector]) -> float | None:
        design = list(intercepts)
        for column in (centred(own, self.weights) for own in measured):
            if spread := math.sqrt(dot(map(mul, column, column), self.weights) / self.size):
                design.append([cell / spread for cell in column])
        rank = 1 + sum(left is not None for left in residuals(design, self.weights))
        count = (self.child.states - 1) * rank
        if count > MOST_COEFFICIENTS or not has_rows(self.size, 3 * count):
            return None
        return softmax(self.child, design, self.weights) - self.price * count
