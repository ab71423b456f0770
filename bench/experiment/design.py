"""Which samples are drawn, and which methods run on each."""

from dataclasses import dataclass
from typing import Any

MANY_SIZES = (250, 500, 1000, 2000, 5000, 7500, 10000)
FEW_SIZES = (500, 5000, 10000)
SIZES = {
    "alarm": MANY_SIZES,
    "insurance": MANY_SIZES,
    "powerplant": FEW_SIZES,
    "water": MANY_SIZES,
    "random": FEW_SIZES,
}
QUICK_SIZES = (500, 5000)
PUBLISHED_ROWS = 5000
# Powerplant is left out: one run on it takes minutes.
PUBLISHED_RUNS = {"alarm": 1, "insurance": 1, "powerplant": 0, "water": 2, "random": 2}
HELD_OUT_ROWS = 10000
# Score gaps are measured under it.
PARENT_LIMIT = 3

HEURISTICS = {
    "relax": "RELAX",
    "pc": "PC",
    "hybrid": "Hybrid",
    "hill-climb": "Hill climbing",
    "ges": "GES",
    "edge-opt": "EDGE-OPT",
}
METHODS = HEURISTICS | {"exact": "Exact"}
PARTS = ("heuristics", "exact", "warm", "published")


@dataclass(frozen=True)
class Sample:
    """One training table. Each run of `random` has a network of its own."""

    network: str
    rows: int
    run: int

    @property
    def name(self) -> str:
        return f"{self.network}-{self.rows}-{self.run}"

    @property
    def seed(self) -> int:
        """Distinct for each table of a network, and from the seeds of networks and test rows."""
        return 100 * self.rows + self.run

    def methods(self, part: str) -> list[str]:
        """The two side studies are costly, so they take a fixed part of the samples."""
        if part == "heuristics":
            return list(HEURISTICS)
        wanted = {
            "exact": True,
            "warm": self.run == 1 and self.network != "random",
            "published": self.rows == PUBLISHED_ROWS and self.run <= PUBLISHED_RUNS[self.network],
        }
        return [part] if wanted[part] else []


Record = dict[str, Any]
# By sample, then by method.
Results = dict[Sample, dict[str, Record]]


def samples(quick: bool) -> list[Sample]:
    """First runs come first, so that an unfinished study still covers every curve."""
    runs, random_networks = (2, 3) if quick else (5, 25)
    return [
        Sample(network, rows, run)
        for run in range(1, random_networks + 1)
        for network, sizes in SIZES.items()
        if network == "random" or run <= runs
        for rows in (QUICK_SIZES if quick else sizes)
    ]
