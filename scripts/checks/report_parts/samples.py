"""The runs whose reports are read. Each is made when it is first asked for."""

import csv
import json
import random
from pathlib import Path
from typing import Any

from support import DATA, ROOT, imset

# The checks know these pages' bins, edges and counts.
BINNED = ["--score=bdeu", "--missing=state"]
COMMUTE = [ROOT / "docs/commute.csv", "--ignore-case", *BINNED, "--max-parents=3"]
RAIN, SPRINKLER, WET = HEBREW = ["גשם", "ממטרה", "דשא רטוב"]
AWKWARD = [
    *HEBREW,
    "<script>",
    'a"b\\c`',
    "</title><img src=x onerror=alert(1)>",
    "x &lt; y",
    "満足度",
    "How much do you agree with each of these statements about your home?: it is warm enough",
]
# More than fit side by side on a page.
MANY_STATES = [f"<b>answer {number}" for number in range(14)]
KNOWLEDGE = """require Satisfaction -- "Distance (km)"
forbid "Own a car?" -> "Children at home?"
forbid "How do you travel?" -> "Distance (km)"
"""


def write_awkward(path: Path) -> None:
    """A collider in Hebrew, a chain of noisy copies, and a last column with many states."""
    draw = random.Random(1)
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file)
        writer.writerow(AWKWARD)
        for _ in range(600):
            row = [draw.randrange(2), draw.randrange(2)]
            row.append(max(row) ^ (draw.random() < 0.05))
            while len(row) < len(AWKWARD) - 1:
                row.append(row[-1] ^ (draw.random() < 0.2))
            last = MANY_STATES[7 * row[-1] + draw.randrange(7)]
            writer.writerow([*(["no", "yes"][cell] for cell in row), last])


def write_hard_scores(path: Path, variables: int = 80, sets: int = 150) -> None:
    """Random scores, whose optimum no solver proves in a second."""
    draw = random.Random(2)
    lines = [str(variables)]
    for child in range(variables):
        others = [f"x{other}" for other in range(variables) if other != child]
        parents = sorted({" ".join(sorted(draw.sample(others, 3))) for _ in range(sets)})
        lines += [f"x{child} {len(parents) + 1}", "-100 0"]
        lines += [f"{-50 * draw.random():.3f} 3 {names}" for names in parents]
    path.write_text("\n".join(lines) + "\n", encoding="utf-8")


class Samples:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        folder.mkdir(exist_ok=True)
        awkward, hard, known = folder / "awkward.csv", folder / "hard.jkl", folder / "known.txt"
        write_awkward(awkward)
        write_hard_scores(hard)
        known.write_text(KNOWLEDGE, encoding="utf-8")
        species = folder / "species.txt"
        species.write_text("require bill_length_mm -> species\n", encoding="utf-8")
        penguins = [DATA / "real/penguins.csv", "--missing=drop-rows", "--knowledge", species]
        alarm = [DATA / "suite/alarm1000.csv", *BINNED, "--max-parents=2"]
        andes = [DATA / "suite/andes1000.csv", *BINNED]
        measured = DATA / "measured"
        steak = [DATA / "real/steak-risk-survey.csv", "--header-rows=2"]
        sachs = [measured / "sachs-interventions.csv", "--interventions=targets"]
        self.commands: dict[str, list[object]] = {
            "commute": ["solve", *COMMUTE],
            "default": ["solve", DATA / "real/penguins.csv"],
            "focused": ["solve", *COMMUTE, "--focus", "Often late?"],
            "known": ["solve", *COMMUTE, "--knowledge", known, "--edge-support"],
            "ranked": ["solve", *COMMUTE, "--top", 12],
            "bootstrap": ["bootstrap", *COMMUTE, "--replicates", 30, "--ess", 30],
            "awkward": ["solve", awkward, *BINNED, "--max-parents", 2],
            "alarm": ["solve", *alarm, "--edge-support", "--time-limit", 2],
            "andes": ["solve", *andes, "--max-parents=1"],
            "stopped": ["solve", *andes, "--max-parents=12", "--time-limit", 1],
            "survey": ["solve", *steak, *BINNED, "--max-parents=2", "--edge-support"],
            "experiments": ["solve", *sachs, "--score=bic-g", "--max-parents=2"],
            "hard": ["solve", hard, "--edge-support", "--time-limit", 1],
            "mixed": ["solve", measured / "clgaussian-test.csv", "--score=bic-cg"],
            "softmax": ["solve", *penguins, "--score=dg", "--max-parents=3"],
            "limited": [
                "solve",
                measured / "gaussian-test.csv",
                "--score=bic-g",
                "--max-parents=2",
            ],
        }

    def page(self, name: str) -> Path:
        page = self.folder / f"{name}.html"
        if not page.exists():
            imset(*self.commands[name], "--threads=1", "-o", page, "-o", page.with_suffix(".json"))
        return page

    def result(self, name: str) -> Any:
        return json.loads(self.page(name).with_suffix(".json").read_text(encoding="utf-8"))
