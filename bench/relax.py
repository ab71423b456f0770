"""RELAX's distance from the true graph, beside bnlearn's learners on the same samples."""

from itertools import product
from statistics import fmean

from .harness import Bench
from .markdown import table
from .peers import in_r, required

NETWORKS = ["child", "insurance", "alarm"]
ROWS, SAMPLES = 3000, 3
# bnlearn's defaults, and then our score and our test.
CALLS = [
    "hc(d)",
    "tabu(d)",
    "mmhc(d)",
    "pc.stable(d)",
    'hc(d, score = "bde", iss = 1)',
    'tabu(d, score = "bde", iss = 1)',
    'pc.stable(d, test = "mi-adf")',
]
# It prints each call's distance and CPU seconds.
BNLEARN = """
suppressMessages(library(bnlearn))
a <- commandArgs(TRUE)
d <- read.csv(a[1], check.names = FALSE, colClasses = "factor", na.strings = "")
truth <- bn.net(read.bif(a[2]))
for (call in c(CALLS)) {
  spent <- system.time(learned <- suppressWarnings(eval(call)))
  cat(shd(learned, truth), spent[[1]], "\\n")
}
""".replace("CALLS", ", ".join(f"quote({call})" for call in CALLS))


def measure(bench: Bench) -> str:
    def figures(sample: tuple[str, int]) -> list[list[float]]:
        """Each learner's distance and CPU seconds."""
        name, number = sample
        truth, rows = bench.networks / f"{name}.bif", bench.work / f"{name}{number}.csv"
        graph = rows.with_suffix(".json")
        bench.call("sample", truth, "--rows", ROWS, "--seed", bench.seed + number, "-o", rows)
        run = bench.call("relax", rows, "--raw", "--score", "bdeu", "--threads", 1, "-o", graph)
        shd = bench.call("compare", graph, truth, "--format", "json").result["shd"]
        peers = required(in_r(bench, BNLEARN, rows, truth), "bnlearn").output.splitlines()
        return [[shd, run.cpu], *(list(map(float, line.split())) for line in peers)]

    names = list(filter(bench.wants, NETWORKS))
    found = bench.each(figures, product(names, range(SAMPLES)))

    def line(place: int, learner: str) -> list[str]:
        distances, spent = zip(*(sample[place] for sample in found), strict=True)
        each = [fmean(distances[at : at + SAMPLES]) for at in range(0, len(found), SAMPLES)]
        return [f"`{learner}`", *(f"{d:.1f}" for d in (*each, fmean(each))), f"{fmean(spent):.2f}"]

    lines = (line(*each) for each in enumerate(["imset relax", *CALLS]))
    return table(["mean SHD", *names, "all", "CPU s"], lines)
