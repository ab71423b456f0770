"""RELAX's time and memory on samples of two networks."""

from .harness import Bench
from .markdown import table


def measure(bench: Bench) -> str:
    def line(name: str) -> list[object]:
        rows = bench.work / "rows.csv"
        bench.call("sample", bench.networks / f"{name}.bif", "--rows", 5000, "-o", rows)
        run = bench.call("relax", rows, "--raw", "--score", "bdeu")
        return [name.title(), f"{run.seconds:.2f}", f"{run.cpu:.2f}", f"{run.megabytes:.0f}"]

    names = filter(bench.wants, ["alarm", "hepar2"])
    return table(["Network", "Seconds", "CPU seconds", "Peak MB"], map(line, names))
