"""Tables made from others, row by row."""

import csv
from collections.abc import Callable, Iterable
from dataclasses import replace
from itertools import islice
from pathlib import Path

from .harness import Bench, Instance

Edit = Callable[[list[str]], Iterable[object]]


def derive(
    bench: Bench, source: Instance, name: str, header: Edit, row: Edit, rows: int | None = None
) -> Instance:
    """The source's first `rows` rows, or all, as edited."""
    path = bench.work / f"{name}.csv"
    with source.table.open(newline="") as old, path.open("w", newline="") as new:
        reader, writer = csv.reader(old), csv.writer(new, lineterminator="\n")
        writer.writerow(header(next(reader)))
        writer.writerows(map(row, islice(reader, rows)))
    return replace(source, name=name, table=path, optimum=None, best_known=None)


def narrowed(bench: Bench, source: Instance, columns: int) -> Instance:
    def first(cells: list[str]) -> list[str]:
        return cells[:columns]

    return derive(bench, source, f"{source.name}-first{columns}", first, first)


def complete_items(bench: Bench) -> Path:
    """The 25 items of the survey bfi, on the rows that answer them all."""
    path = bench.work / "bfi-items.csv"
    with (bench.data / "real/bfi.csv").open(newline="") as old, path.open("w", newline="") as new:
        csv.writer(new).writerows(filter(all, (row[1:26] for row in csv.reader(old))))
    return path
