"""The table reader, on generated tables."""

import random
from collections.abc import Callable
from pathlib import Path

from .harness import Bench
from .markdown import seconds, table

COLUMNS = 30
SIZES = (100_000, 1_000_000)
ANSWERS = ["Strongly agree", "Agree", "Neutral", "Disagree", "Strongly disagree"]
MakeRow = Callable[[random.Random], list[str]]
ROWS: dict[str, MakeRow] = {
    "digits": lambda draw: draw.choices("0123", k=COLUMNS),
    "survey answers": lambda draw: draw.choices(ANSWERS, k=COLUMNS),
    "measurements": lambda draw: [f"{draw.random() * 1000:.4f}" for _ in range(COLUMNS)],
}


def write_table(path: Path, rows: int, make_row: MakeRow) -> None:
    draw = random.Random(0)
    with path.open("w") as out:
        out.write(",".join(f"v{column}" for column in range(COLUMNS)) + "\n")
        out.writelines(",".join(make_row(draw)) + "\n" for _ in range(rows))


def measure(bench: Bench) -> str:
    def line(name: str) -> list[object]:
        path, runs = bench.work / f"{name}.csv", []
        for rows in SIZES:
            write_table(path, rows, ROWS[name])
            runs.append(bench.run("inspect", path))
        path.unlink()
        return [name, *map(seconds, runs), f"{runs[-1].megabytes:.0f}"]

    heading = ["cells", *(f"{rows:,} rows" for rows in SIZES), "MB"]
    return table(heading, bench.each(line, filter(bench.wants, ROWS)))
