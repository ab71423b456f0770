"""Runs the solver and the checker on one problem."""

import gzip
import itertools
import json
import subprocess
from dataclasses import dataclass, field
from fractions import Fraction
from pathlib import Path
from typing import Any

from .problems import Problem

NATIVE = ["dp", "branch-and-cut", "auto"]
GENERAL = ["highs", "cbc"]
LACKS_SOLVER = "this build has no"
# A MIP solver may refuse two scores of one variable that differ by more than this, and no others.
OUT_OF_RANGE, LARGEST_COST = "too much for a MIP solver", 10**15
ANSWERED, NOT_BUILT = "answered", "not in this build"
FOUND_NO_DAG = ["admit no DAG", "no DAG keeps the knowledge with these parent sets"]
# Knowledge that cannot be kept is refused before any search, so it has no certificate.
CONTRADICTION, UNSCORABLE = "known.txt: ", "cannot score the required family"
# A score file that lacks sets is taken for pruned, and then proves less under a requirement.
PRUNED = "the scores were pruned"
# In seconds. A solve that takes longer is stuck.
LONGEST_SOLVE = 300
CERTIFICATE = "proof.gz"
Result = dict[str, Any]


class RefusedError(Exception):
    """Holds the reason."""


@dataclass
class Runner:
    imset: Path
    folder: Path
    problem: Problem
    # How each MIP solver fared.
    endings: dict[str, str] = field(default_factory=dict)

    def attempt(self, *words: str) -> subprocess.CompletedProcess[str]:
        command = [str(self.imset), *words]
        return subprocess.run(
            command, cwd=self.folder, capture_output=True, text=True, timeout=LONGEST_SOLVE
        )

    def output(self, *words: str) -> str:
        """That of a command which must succeed."""
        run = self.attempt(*words, "--threads", "1")
        assert run.returncode == 0, f"{' '.join(words)}: {run.stderr}"
        return run.stdout

    def result(self, *words: str) -> Result:
        result: Result = json.loads(self.output(*words, "--format", "json"))
        return result

    def solve(self, solver: str, *options: str, threads: int = 1) -> Result | None:
        """None if the problem has no solution."""
        words = [
            *self.problem.arguments,
            *options,
            "--solver",
            solver,
            "--threads",
            str(threads),
            "--format",
            "json",
        ]
        run = self.attempt("solve", *words)
        if solver in GENERAL and run.returncode == 2 and LACKS_SOLVER in run.stderr:
            raise RefusedError(NOT_BUILT)
        if solver in GENERAL and run.returncode == 1 and OUT_OF_RANGE in run.stderr:
            assert self.widest_range() > LARGEST_COST, f"{solver} refuses scores within its range"
            raise RefusedError("out of range")
        if run.returncode == 1 and any(cause in run.stderr for cause in FOUND_NO_DAG):
            if "--certificate" in options:
                assert "there is no DAG" in self.check_certificate(), "the certificate has a DAG"
            return None
        refusals = (CONTRADICTION, UNSCORABLE, PRUNED)
        if run.returncode == 1 and any(cause in run.stderr for cause in refusals):
            return None
        assert run.returncode == 0, f"{solver} {options}: {run.stderr}"
        result: Result = json.loads(run.stdout)
        return result

    def widest_range(self) -> Fraction:
        """The most that two allowed families of one variable differ by."""
        truth = self.problem.truth
        assert truth, "the oracle does not know the scores"
        lists = filter(None, map(truth.allowed, range(self.problem.variables)))
        return max((each[0][1] - each[-1][1] for each in lists), default=Fraction(0))

    def certified(self, word: str) -> list[list[float]]:
        """The numbers on each line of the certificate's head that starts with this word."""
        with gzip.open(self.folder / CERTIFICATE, "rt") as file:
            head = itertools.takewhile(lambda line: line[0] != "claim", map(str.split, file))
            return [list(map(float, line[1:])) for line in head if line[0] == word]

    def check_certificate(self, *options: str) -> str:
        """The checker's report."""
        words = [str(self.imset.with_name("imset-check")), CERTIFICATE, *options]
        run = subprocess.run(words, cwd=self.folder, capture_output=True, text=True)
        assert run.returncode == 0, run.stderr
        return run.stdout


def tolerance(score: Fraction | float) -> float:
    return 1e-6 + 1e-9 * abs(float(score))
