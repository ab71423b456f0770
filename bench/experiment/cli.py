"""Repeats the study of the RELAX paper, and sets each method against the proven optimum.

Every finished run is kept in the work folder, so the same command resumes where it stopped.
The report needs matplotlib.
"""

import argparse
import os
import shutil
import sys
from pathlib import Path

from .. import conditions
from ..harness import StudyError
from . import design, report, runner

ROOT = Path(__file__).resolve().parents[2]


def arguments(words: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("networks", type=Path, help="folder with alarm, insurance, water and powerplant")
    add("--quick", action="store_true", help="two runs at two sizes, and three random networks")
    add(
        "--parts",
        nargs="*",
        choices=design.PARTS,
        default=design.PARTS,
        help="what to run [default: all]; name none to report on the runs already made",
    )
    add(
        "--time-limit",
        type=float,
        default=10,
        metavar="SECONDS",
        help="for each exact solve [default: 10]",
    )
    add("--jobs", type=int, default=os.cpu_count(), help="runs at a time, one thread each")
    add("--work", type=Path, default=ROOT / "target/experiment", help="where runs are kept")
    add(
        "--doc",
        type=Path,
        metavar="PAGE",
        help="rewrite the marked tables of this page, and the plot beside it",
    )
    add(
        "--imset",
        default=os.environ.get("IMSET", ROOT / "target/release/imset"),
        help="the program [default: $IMSET, or the release build]",
    )
    return parser.parse_args(words)


def run(args: argparse.Namespace) -> None:
    if not shutil.which(args.imset):
        sys.exit(f"error: {args.imset} is not a program: build it, or give --imset")
    samples = design.samples(args.quick)
    work = runner.Runner(str(args.imset), args.networks, args.work, args.time_limit)
    work.run(samples, args.parts, args.jobs)
    results = work.results(samples)
    stamp = conditions.stamp(Path(args.imset), None, args.time_limit, args.jobs)
    if args.doc:
        report.rewrite(args.doc, results, stamp)
    else:
        print(report.as_text(results, stamp))
    picture = args.doc.with_suffix(".svg") if args.doc else args.work / "experiment.svg"
    try:
        from .plot import draw
    except ModuleNotFoundError as error:
        sys.exit(f"error: the plot needs `pip install {error.name}`; the runs are kept")
    draw(results, picture)
    print(f"wrote {picture}", file=sys.stderr)


def main(words: list[str]) -> int:
    try:
        run(arguments(words))
    except (StudyError, OSError) as error:
        sys.exit(f"error: {error}")
    except KeyboardInterrupt:
        return 130
    return 0
