"""Runs studies of imset, and prints their Markdown tables. bench/README.md describes them."""

import argparse
import os
import shutil
import sys
import tempfile
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from .harness import Bench, StudyError
from .markdown import machine, rewrite

PAGES = Path(__file__).resolve().parent
ROOT = PAGES.parent


class Study(NamedTuple):
    """A function from a `Bench` to Markdown, imported only when it runs, and its usual limit."""

    module: str
    function: str = "measure"
    limit: float = 100


STUDIES = {
    "suite": Study("suite", "measure_suite"),
    "fresh": Study("suite", "measure_fresh"),
    "csv": Study("scaling", "from_csv", 600),
    "anytime": Study("scaling", "anytime", 60),
    "unlimited": Study("scaling", "unlimited", 600),
    "threads": Study("scaling", "threads"),
    "growth": Study("scaling", "growth"),
    "analyses": Study("scaling", "analyses"),
    "formulations": Study("formulations", limit=15),
    "reading": Study("reading"),
    "relax": Study("relax"),
    "limits": Study("limits", limit=2),
    "hard": Study("proofs", "hard", 60),
    "twins": Study("proofs", "twins", 60),
    "largest": Study("proofs", "largest", 600),
    "scoring": Study("proofs", "scoring", 60),
    "top": Study("proofs", "top", 60),
    "regression": Study("proofs", "regression", 60),
    "unseen": Study("proofs", "unseen", 60),
    "elsa": Study("elsa", limit=60),
    "gaussian": Study("gaussian", "proofs"),
    "gaussian-rows": Study("gaussian", "rows", 60),
    "weights": Study("designs", "weights", 30),
    "interventions": Study("designs", "interventions", 60),
    "certificates": Study("certificates", limit=60),
    "em": Study("em", limit=60),
    "orders": Study("orders", limit=60),
    "default-answers": Study("accuracy", "answers"),
    "default-states": Study("accuracy", "states"),
    "default-measurements": Study("accuracy", "measurements"),
    "default-mixed": Study("accuracy", "mixed"),
    "default-ratings": Study("accuracy", "ratings"),
    "default-alarm": Study("defaults", "alarm"),
    "default-endings": Study("defaults", "endings"),
    "default-small": Study("defaults", "small"),
    "default-interfaces": Study("defaults", "interfaces", 2),
    "effect-coverage": Study("effects", "coverage"),
    "effect-large": Study("effects", "large"),
    "impute": Study("impute", limit=120),
    "target-niab": Study("targets", "niab", 20),
    "target-irri": Study("targets", "irri", 30),
    "target-dense": Study("targets", "dense", 30),
    "target-three": Study("targets", "three", 60),
    "target-wide": Study("targets", "wide", 300),
    "target-wide-fresh": Study("targets", "wide_fresh", 300),
    "target-wdbc": Study("targets", "wdbc", 60),
    "target-threads": Study("targets", "threads", 60),
}
GROUPS = {
    "defaults": [name for name in STUDIES if name.startswith("default-")],
    "targets": [*(name for name in STUDIES if name.startswith("target-")), "hard", "regression"],
}


def program(name: str) -> Path:
    found = shutil.which(name)
    if found is None:
        raise argparse.ArgumentTypeError(f"{name} is not a program")
    return Path(found).absolute()


def arguments(words: list[str]) -> argparse.Namespace:
    shared = Path(os.environ.get("SHARED", ROOT.parent / "shared"))
    built = os.environ.get("IMSET", str(ROOT / "target/release/imset"))
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
    add = parser.add_argument
    add(
        "studies",
        nargs="*",
        metavar="STUDY",
        help=f"{', '.join([*STUDIES, *GROUPS])} [default: suite]",
    )
    add("--parts", nargs="+", default=[], metavar="STUDY", help="more studies")
    add("--data", type=Path, default=shared / "data", help="the folder of benchmark data")
    add("--suite", type=Path, help="the suite's tables [default: DATA/suite]")
    add("--networks", type=Path, help="the true networks [default: DATA/networks]")
    add("--imset", type=program, default=built, help="[default: $IMSET, or the release build]")
    add("--baseline", type=program, help="another imset, to measure in the same run")
    add("--checker", type=program, help="[default: imset-check, beside imset]")
    add("--gobnilp", type=program, help="GOBNILP's executable")
    add("--elsa", type=program, help="ELSA's executable, search64")
    add("--only", nargs="+", metavar="NAME", help="these instances, named as in the tables")
    add("--limit", "--time-limit", type=float, help="seconds for each run [default: the study's]")
    add("--seed", type=int, default=2026, help="of the samples that are drawn [default: 2026]")
    add("--jobs", type=int, default=1, help="one-thread measurements at a time")
    add("--write", action="store_true", help="also put the tables into the pages in bench/")
    args = parser.parse_args(words)
    named = args.studies + args.parts or ["suite"]
    args.studies = [study for name in named for study in GROUPS.get(name, [name])]
    for name in args.studies:
        if name not in STUDIES:
            parser.error(f"there is no study `{name}`; there are {', '.join(STUDIES)}")
    if args.write and args.only:
        parser.error("--write would replace whole tables with the rows of --only")
    if args.jobs < 1 or (args.limit is not None and args.limit <= 0):
        parser.error("--jobs and --limit must be positive")
    return args


def run_study(name: str, args: argparse.Namespace) -> list[str]:
    """Prints the study's tables, and returns its faults."""
    study = STUDIES[name]
    measure = getattr(import_module(f"bench.{study.module}"), study.function)
    with tempfile.TemporaryDirectory() as work:
        bench = Bench(
            imset=args.imset,
            baseline=args.baseline,
            gobnilp=args.gobnilp,
            elsa=args.elsa,
            checker=args.checker or args.imset.with_name("imset-check"),
            data=args.data.resolve(),
            suite=(args.suite or args.data / "suite").resolve(),
            networks=(args.networks or args.data / "networks").resolve(),
            work=Path(work),
            limit=args.limit or study.limit,
            jobs=args.jobs,
            only=args.only,
            seed=args.seed,
            write=args.write,
        )
        text = f"{measure(bench)}\n\nOn {machine()}."
    print(f"## {name}\n\n{text}\n", flush=True)
    if args.write and not any(rewrite(page, name, text) for page in sorted(PAGES.glob("*.md"))):
        bench.faults.append(f"no page in {PAGES} has the mark <!-- bench {name} -->")
    return bench.faults


def main(words: list[str]) -> int:
    """The exit status. A study that fails does not cost the others."""
    args = arguments(words)
    status = 0
    for name in args.studies:
        try:
            faults = run_study(name, args)
        except (StudyError, OSError) as error:
            faults = [str(error)]
        except KeyboardInterrupt:
            return 130
        for fault in faults:
            print(f"error: {name}: {fault}", file=sys.stderr)
            status = 1
    return status
