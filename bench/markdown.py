"""The one table writer, the cells that studies share, and the marked places of the pages."""

import re
import statistics
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from .timer import Run

NONE = "–"
WRONG_USAGE = 2


def table(heading: Sequence[object], rows: Iterable[Sequence[object]]) -> str:
    """The first column is set to the left, and the others to the right."""
    lines = [heading, ["---"] + ["---:"] * (len(heading) - 1), *rows]
    cells = ([str(cell).replace("|", "\\|") for cell in line] for line in lines)
    return "\n".join(f"| {' | '.join(line)} |" for line in cells)


def seconds(run: Run) -> str:
    return f"{run.seconds:.{3 if run.seconds < 0.1 else 2 if run.seconds < 10 else 1}f}"


def duration(run: Run) -> str:
    """The seconds, or why there are none."""
    if run.succeeded:
        return seconds(run)
    if run.killed:
        return f"over {run.seconds:.0f}"
    return "not offered" if run.status == WRONG_USAGE else "failed"


def proof(run: Run) -> str:
    """The seconds to a proof, or else the gap that was left."""
    if run.proved or not run.succeeded:
        return duration(run)
    result = run.result
    if result["bound"] is None or result["score"] is None:
        return "no bound"
    return f"gap {result['bound'] - result['score']:.1f}"


def reach(result: Any) -> str:
    """What a result proves, and up to how many parents."""
    if "em" in result:
        last = result["em"].get("last_round")
        return f"EM, then {reach(last | {'settings': last})}" if last else "EM"
    if "proved_to" in result:
        return f"a bound at {result['proved_to']['max_parents']} parents"
    if result["bound"] is None:
        return "no bound"
    most, gap = result["settings"]["max_parents"], result["bound"] - result["score"]
    ending = "optimal" if result["status"] == "optimal" else f"gap {gap:.1f}"
    # EM's graph may have more parents than its last round covers.
    if gap < 0 and result["status"] != "optimal":
        return f"a bound at {most} parents"
    return f"{ending}, {'no limit' if most is None else f'{most} parents'}"


def listed(names: Iterable[str]) -> str:
    return ", ".join(sorted(names)) or "none"


def ratio(value: float) -> str:
    return f"{value:,.{2 if value < 3 else 1 if value < 20 else 0}f}"


def ratios(values: Sequence[float]) -> str:
    if not values:
        return "no instance"
    spread = f"from {ratio(min(values))} to {ratio(max(values))}"
    mean = ratio(statistics.geometric_mean(values))
    return f"{mean} in geometric mean over {len(values)}, {spread}"


def rewrite(page: Path, name: str, text: str) -> bool:
    """Puts the text between `<!-- bench NAME -->` and `<!-- /bench -->`, if the page has them."""
    place = re.compile(f"(<!-- bench {re.escape(name)} -->\n).*?(<!-- /bench -->)", re.DOTALL)
    fresh, places = place.subn(lambda old: f"{old[1]}{text}\n{old[2]}", page.read_text("utf-8"))
    if places:
        draft = page.with_suffix(".part")
        draft.write_text(fresh, "utf-8")
        draft.replace(page)
    return places > 0
