"""The default's claims beyond one optimum: its list, heuristics, last round and limit reached."""

import itertools
import json
from bisect import bisect
from collections import Counter
from dataclasses import replace
from fractions import Fraction

from .oracle import Arc, Truth
from .runner import CERTIFICATE, NATIVE, Result, Runner, tolerance

HEURISTICS = ["orders", "hill-climb", "ges", "orders", "hybrid"]
# In seconds. Whatever a solve has done by then, its claims must hold.
HURRIED = [("auto", 0.01), ("branch-and-cut", 0.1)]


def searched_arcs(result: Result) -> set[Arc]:
    return {(int(a[1:]), int(b[1:])) for a, b in result["dag"] if b != "z"}


def check_listing(runner: Runner, truth: Truth) -> None:
    """Each family in a score file has its true score, and none that it lacks beats its subsets."""
    words = iter(runner.output("scores", *runner.problem.arguments).splitlines())
    lines = (line.split() for line in words if not line.startswith("#"))
    for _ in range(int(next(lines)[0])):
        name, count = next(lines)
        families = list(itertools.islice(lines, int(count)))
        if name == "z":
            continue
        child = int(name[1:])
        listed = {frozenset(int(v[1:]) for v in own[2:]): float(own[0]) for own in families}
        for parents, score in listed.items():
            true = truth.scores[child].get(parents)
            assert true is not None, f"{name} lists {set(parents)}, which is ruled out"
            assert abs(score - true) <= tolerance(true), f"{name} misscores {set(parents)}"
        for parents, true in truth.allowed(child):
            is_barred = any((child, parent) in truth.required for parent in parents)
            best = max((score for own, score in listed.items() if own <= parents), default=None)
            is_covered = best is not None and best >= true - Fraction(tolerance(true))
            assert is_barred or is_covered, f"{name} lacks {set(parents)}"


def check_heuristic(runner: Runner, truth: Truth, optimum: Fraction, seed: int) -> None:
    algorithm = HEURISTICS[seed % len(HEURISTICS)]
    result = runner.result("learn", *runner.problem.arguments, "--algorithm", algorithm)
    true = truth.score_of(searched_arcs(result))
    assert true is not None and true <= optimum, f"{algorithm} finds a graph that is ruled out"
    assert abs(result["score"] - true) <= tolerance(true), f"{algorithm} misscores its graph"
    assert result["status"] == "heuristic", f"{algorithm} ends {result['status']}"


def adopt_certified_rows(runner: Runner) -> bool:
    """Scores the table as a certificate completes and discounts it, which imset-check holds to the
    user's. False if the solve finds no DAG."""
    problem, study = runner.problem, runner.problem.study
    assert study and problem.truth
    result = runner.solve("auto", "--certificate", CERTIFICATE)
    if result is None:
        return False
    (runner.folder / "result.json").write_text(json.dumps(result))
    runner.check_certificate("--table", "p.csv", "--result", "result.json", *study.question)
    [[size]] = runner.certified("size") or [[sum(study.weights)]]
    study.weights = [weight * size / sum(study.weights) for weight in study.weights]
    if study.gaps:
        weights, *columns = zip(*runner.certified("row"), strict=True)
        ends, own_ends = map(list, map(itertools.accumulate, (study.weights, weights)))
        middles = (end - weight / 2 for end, weight in zip(own_ends, weights, strict=True))
        study.regimes = [study.regimes[bisect(ends[:-1], middle)] for middle in middles]
        study.weights, study.values = list(weights), list(map(list, columns[: len(study.values)]))
    problem.truth = replace(problem.truth, scores=study.scores())
    return True


def check_last_round(runner: Runner, seed: int, is_quick: bool) -> bool:
    assert runner.problem.truth
    optimum = runner.problem.truth.optimum()
    result = json.loads((runner.folder / "result.json").read_text())
    last = result["em"]["last_round"]
    assert optimum is not None, "EM finds a graph where there is none"
    assert (result["status"], result["bound"]) == ("heuristic", None), "EM claims a proof"
    assert last["status"] == "optimal", f"the last round ends {last['status']}"
    assert abs(last["bound"] - optimum) <= tolerance(optimum), "the last round has another optimum"
    shown = runner.problem.truth.score_of(searched_arcs(result))
    # The observed cells may prefer another graph than the completed table does.
    assert (shown is None) == (last.get("score") is None), "the last round admits other graphs"
    assert shown is None or abs(last["score"] - shown) <= tolerance(shown), "its graph is misscored"
    if not is_quick:
        analysis = [["--top", "3"], ["--edge-support"]][seed % 2]
        solver = NATIVE[1 + seed // 2 % 2]
        alone, shared = (runner.solve(solver, *analysis, threads=n) for n in (1, 2))
        assert alone and shared, f"{analysis[0]} finds no graph"
        for field in ("dag", "score", "top", "edge_support"):
            assert alone.get(field) == shared.get(field), f"EM's {field} depends on the threads"
    return True


def check_limit_reached(runner: Runner, seed: int) -> bool:
    """On a table too wide for the oracle, `--max-parents auto` is held to the checker, and to
    solves at the limit that it names."""
    problem, study = runner.problem, runner.problem.study
    assert study
    certified = runner.solve("auto", "--certificate", CERTIFICATE)
    if certified is None:
        return False
    (runner.folder / "result.json").write_text(json.dumps(certified))
    runner.check_certificate("--table", "p.csv", "--result", "result.json", *study.question)
    orders = runner.result("learn", *problem.arguments, "--algorithm", "orders")["score"]
    assert certified["score"] >= orders - tolerance(orders), "the search over orders does better"

    results = [certified]
    for solver, seconds in HURRIED:
        limits = ["--solver", solver, "--time-limit", str(seconds * (1 + seed % 5))]
        results.append(runner.result("solve", *problem.arguments, *limits))
    place, optima = problem.arguments.index("--max-parents") + 1, {}
    for result in results:
        proved = result.get("proved_to") or result["settings"] | {"bound": result["bound"]}
        if proved["bound"] is None:
            assert result["status"] != "optimal", "a proof has no bound"
            continue
        limit = proved["max_parents"]
        if limit not in optima:
            stated = list(problem.arguments)
            stated[place] = "none" if limit is None else str(limit)
            optima[limit] = runner.result("solve", *stated, "--solver", "dp")["score"]
        optimum = optima[limit]
        assert proved["bound"] >= optimum - tolerance(optimum) / 50, f"a false bound at {limit}"
        most = max(Counter(child for _, child in searched_arcs(result)).values(), default=0)
        assert ("proved_to" in result) == (limit is not None and most > limit), "proved_to is wrong"
        if result["status"] == "optimal":
            assert abs(result["score"] - optimum) <= tolerance(optimum), f"not optimal at {limit}"
    return True
