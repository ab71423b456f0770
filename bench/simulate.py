"""Random networks of states and measurements, and their samples."""

import math
import random
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

# Discrete parents act by their sum, by their cell, or on the slopes too.
FORMS = ["additive", "interaction", "slopes"]
MOST_PARENTS = 3
# The rows from which a measurement's mean and spread are taken, to keep it on one scale.
PILOT_ROWS = 200


@cache
def effect(*key: object) -> float:
    """A coefficient that its key fixes."""
    draw = random.Random(repr(key))
    return draw.choice((-1, 1)) * draw.uniform(0.4, 1.2)


@dataclass
class Node:
    key: tuple[int, int]
    # 0 for a measurement.
    states: int
    discrete: list[int]
    measured: list[int]
    form: str
    mean: float = 0
    spread: float = 1

    def signal(self, row: dict[int, float], state: int) -> float:
        cell, own = tuple(row[parent] for parent in self.discrete), (self.key, state)
        shifts = list(enumerate(cell)) if self.form == "additive" else [cell] * bool(cell)
        group = cell if self.form == "slopes" else ()
        slopes = (effect(own, parent, group) * row[parent] for parent in self.measured)
        return sum(effect(own, shift) for shift in shifts) + sum(slopes)

    def draw(self, row: dict[int, float], draws: random.Random) -> float:
        if not self.states:
            return (draws.gauss(self.signal(row, 0), 1) - self.mean) / self.spread
        odds = [math.exp(self.signal(row, state)) for state in range(self.states)]
        return draws.choices(range(self.states), odds)[0]


class Network:
    """`measured` is the share of measurements, and `parents` their mean number before any cap."""

    def __init__(
        self, seed: int, variables: int, measured: float = 0.5, parents: float = 1.5
    ) -> None:
        self.draws = draws = random.Random(seed)
        self.nodes: dict[int, Node] = {}
        for child in draws.sample(range(variables), variables):
            own = [p for p in self.nodes if draws.random() < 2 * parents / (variables - 1)]
            own = draws.sample(own, min(len(own), max(MOST_PARENTS, round(2 * parents))))
            self.nodes[child] = node = Node(
                (seed, child),
                0 if draws.random() < measured else draws.randint(2, 4),
                [parent for parent in own if self.nodes[parent].states],
                [parent for parent in own if not self.nodes[parent].states],
                draws.choice(FORMS),
            )
            pilot = [row[child] for row in self.rows(PILOT_ROWS)]
            node.mean = sum(pilot) / PILOT_ROWS
            node.spread = math.dist(pilot, [node.mean] * PILOT_ROWS) / math.sqrt(PILOT_ROWS)

    def rows(self, count: int) -> Iterator[dict[int, float]]:
        for _ in range(count):
            row: dict[int, float] = {}
            for variable, node in self.nodes.items():
                row[variable] = node.draw(row, self.draws)
            yield row

    def model_string(self) -> str:
        def family(child: int, node: Node) -> str:
            parents = ":".join(f"v{parent}" for parent in node.discrete + node.measured)
            return f"[v{child}{'|' * bool(parents)}{parents}]"

        return "".join(family(*each) for each in self.nodes.items())

    def write(self, path: Path, rows: int) -> Path:
        order = sorted(self.nodes)
        with path.open("w") as out:
            print(*(f"v{v}" for v in order), sep=",", file=out)
            for row in self.rows(rows):
                cells = (f"s{row[v]}" if self.nodes[v].states else f"{row[v]:.4f}" for v in order)
                print(*cells, sep=",", file=out)
        return path
