"""What it costs to write a certificate and to check it, in plain solves."""

from .harness import Bench, Instance, StudyError
from .markdown import duration, ratios
from .timer import MEGABYTE, time_process

# Writing and checking have this many times the limit, so that a slow one is measured too.
PATIENCE = 6


def measure(bench: Bench) -> str:
    if not bench.checker.exists():
        raise StudyError(f"there is no {bench.checker}: build it, or give --checker")
    patient = bench.with_limit(PATIENCE * bench.limit)
    proved, refused, writing, checking, sizes = [], [], [], [], []

    def certify(instance: Instance) -> None:
        plain = bench.proof_of(instance)
        if plain is None:
            return
        proved.append(instance)
        path = bench.work / f"{instance.name}.certificate"
        written = patient.prove(*instance.arguments, "--certificate", path)
        bench.cross_check(instance, [plain, written])
        if not written.proved:
            refused.append(f"{instance.name} has none")
            return
        check = time_process([bench.checker, path], patient.cap)
        if not check.succeeded:
            cause = check.errors or check.output.strip() or duration(check)
            bench.faults.append(f"{instance.name}: the checker did not accept: {cause}")
            refused.append(instance.name)
            return
        writing.append(written.seconds / plain.seconds)
        checking.append(check.seconds / plain.seconds)
        sizes.append(path.stat().st_size / MEGABYTE)

    bench.each(certify, bench.chosen(bench.instances().values()))
    claim = f"Each of the {len(proved)} proofs has a certificate that is accepted"
    return "\n".join(
        [
            bench.verdict(claim, not refused, refused),
            f"- Solving and writing, in plain solves: {ratios(writing)}.",
            f"- Checking, in plain solves: {ratios(checking)}.",
            f"- The largest takes {max(sizes, default=0):.1f} MB.",
        ]
    )
