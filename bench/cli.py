"""Runs studies of imset, and prints their Markdown tables. bench/README.md describes them."""

import argparse
import os
import shutil
import sys
import tempfile
import time
import traceback
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from . import conditions
from .harness import Bench, Solved, StudyError
from .markdown import rewrite

PAGES = Path(__file__).resolve().parent
ROOT = PAGES.parent
# The seconds from which a study that sets no limit reckons when to kill a run.
NO_LIMIT = 100


class Study(NamedTuple):
    """A function from a `Bench` to Markdown, imported only when it runs."""

    module: str
    function: str = "measure"
    limit: float | None = None
    # The environment's variables that name its peers, or the baseline, or matplotlib.
    needs: tuple[str, ...] = ()
    # Whether its runs take several threads, and so go one at a time whatever `--jobs` says.
    is_alone: bool = False


LEARNERS = ("RSCRIPT", "FLOP_PYTHON")
# The most important come first, so that a run of all which is cut short loses least.
STUDIES = {
    "headline": Study("headline", limit=20, needs=("GOBNILP", "ELSA", "FLOP_PYTHON", "matplotlib")),
    "target-measurements": Study("targets", "measurements", 60, ("FLOP_PYTHON",)),
    "hard": Study("proofs", "hard", 60),
    "regression": Study("proofs", "regression", 60),
    "target-threads": Study("targets", "threads", 60, is_alone=True),
    "unseen": Study("proofs", "unseen", 20),
    "certificates": Study("certificates", limit=10),
    "weights": Study("designs", "weights", 5),
    "growth": Study("scaling", "growth", 20),
    "analyses": Study("scaling", "analyses"),
    "reading": Study("reading"),
    "formulations": Study("formulations", limit=5),
    "limits": Study("limits", limit=2, is_alone=True),
    "orders": Study("orders", limit=10, needs=(*LEARNERS, "BLIP_JAR")),
    "relax": Study("relax", needs=("RSCRIPT",)),
    "interventions": Study("designs", "interventions"),
    "impute": Study("impute", needs=("RSCRIPT", "SKLEARN_PYTHON")),
    "em": Study("em", needs=("RSCRIPT",)),
    "effect-large": Study("effects", "large", is_alone=True),
    "default-endings": Study("defaults", "endings", needs=LEARNERS),
    "default-answers": Study("accuracy", "answers", needs=LEARNERS),
    "default-states": Study("accuracy", "states", needs=("RSCRIPT", "--baseline")),
    "default-measurements": Study("accuracy", "measurements", needs=(*LEARNERS, "--baseline")),
    "default-mixed": Study("accuracy", "mixed", needs=("RSCRIPT",)),
    "default-ratings": Study("accuracy", "ratings", needs=LEARNERS),
    "default-small": Study("defaults", "small", needs=LEARNERS),
    "default-interfaces": Study(
        "defaults", "interfaces", 0.2, ("IMSET_EXAMPLE", "IMSET_PYTHON", "RSCRIPT")
    ),
    "effect-coverage": Study("effects", "coverage"),
}
GROUPS = {
    "all": list(STUDIES),
    "targets": ["target-measurements", "hard", "regression", "target-threads", "unseen"],
    "defaults": [name for name in STUDIES if name.startswith("default-")],
}


def program(name: str) -> Path:
    found = shutil.which(name)
    if found is None:
        raise argparse.ArgumentTypeError(f"{name} is not a program")
    return Path(found).absolute()


def arguments(words: list[str]) -> argparse.Namespace:
    shared = Path(os.environ.get("SHARED", ROOT.parent / "shared"))
    built = os.environ.get("IMSET", str(ROOT / "target/release/imset"))
    names = [*GROUPS, *STUDIES]
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
    add = parser.add_argument
    add("studies", nargs="+", choices=names, metavar="STUDY", help=", ".join(names))
    add("--skip", nargs="+", choices=names, default=[], metavar="STUDY", help="leave these out")
    add("--data", type=Path, default=shared / "data", help="the folder of benchmark data")
    add("--imset", type=program, default=built, help="[default: $IMSET, or the release build]")
    add("--baseline", type=program, help="another imset, to measure in the same run")
    add("--checker", type=program, help="[default: imset-check, beside imset]")
    add("--only", nargs="+", metavar="NAME", help="these instances, named as in the tables")
    add("--limit", type=float, help="seconds for each run [default: the study's]")
    add("--seed", type=int, default=2026, help="of the samples that are drawn [default: 2026]")
    add("--jobs", type=int, default=1, help="one-thread runs at a time")
    add("--write", action="store_true", help="also put the tables into the pages in bench/")
    args = parser.parse_args(words)
    named, skipped = (
        [study for name in given for study in GROUPS.get(name, [name])]
        for given in (args.studies, args.skip)
    )
    args.studies = [name for name in dict.fromkeys(named) if name not in skipped]
    if args.write and args.only:
        parser.error("--write would replace whole tables with the rows of --only")
    if args.jobs < 1 or (args.limit is not None and args.limit <= 0):
        parser.error("--jobs and --limit must be positive")
    return args


def is_at_hand(need: str, args: argparse.Namespace) -> bool:
    if need == "--baseline":
        return args.baseline is not None
    if need == "matplotlib":
        return find_spec(need) is not None
    named = os.environ.get(need, "")
    return bool(shutil.which(named)) or Path(named).is_file()


def run_study(name: str, args: argparse.Namespace, solved: Solved) -> list[str]:
    """Prints the study's tables, and returns its faults."""
    study = STUDIES[name]
    measure = getattr(import_module(f"bench.{study.module}"), study.function)
    load = conditions.Load()
    with tempfile.TemporaryDirectory() as work:
        bench = Bench(
            imset=args.imset,
            baseline=args.baseline,
            checker=args.checker or args.imset.with_name("imset-check"),
            data=args.data.resolve(),
            work=Path(work),
            limit=args.limit or study.limit or NO_LIMIT,
            jobs=1 if study.is_alone else args.jobs,
            only=args.only,
            seed=args.seed,
            write=args.write,
            solved=solved,
        )
        text = measure(bench)
    baseline = bench.baseline if "baseline" in text else None
    stamp = conditions.stamp(bench.imset, baseline, study.limit and bench.limit, bench.jobs)
    text = f"{text}\n\n{stamp}{load.remark()}"
    print(f"## {name}\n\n{text}\n", flush=True)
    if args.write and not any(rewrite(page, name, text) for page in sorted(PAGES.glob("*.md"))):
        bench.faults.append(f"no page in {PAGES} has the mark <!-- bench {name} -->")
    return bench.faults


def main(words: list[str]) -> int:
    """The exit status. A study that fails, or lacks a peer, does not cost the others."""
    args = arguments(words)
    ready = []
    for name in args.studies:
        if lacking := [need for need in STUDIES[name].needs if not is_at_hand(need, args)]:
            print(f"error: {name} is skipped: it needs {', '.join(lacking)}", file=sys.stderr)
        else:
            ready.append(name)
    status = int(ready != args.studies)
    solved: Solved = {}
    for name in ready:
        started = time.monotonic()
        try:
            faults = run_study(name, args, solved)
        except (StudyError, OSError) as error:
            faults = [f"its page is unchanged: {error}"]
        except Exception:
            faults = [f"its page is unchanged: {traceback.format_exc()}"]
        except KeyboardInterrupt:
            return 130
        print(f"ended: {name}, in {(time.monotonic() - started) / 60:.1f} min", file=sys.stderr)
        for fault in faults:
            print(f"error: {name}: {fault}", file=sys.stderr)
            status = 1
    return status
