import multiprocessing
import os
import re
import signal
import threading
import typing
import warnings
from concurrent.futures import ThreadPoolExecutor

import pytest

import imset
from imset import options

HARD = {"score": "aic-g", "max_parents": 4}


@pytest.mark.parametrize(
    ("arguments", "error", "words"),
    [
        ({"max_parent": 2}, TypeError, "did you mean `max_parents`"),
        ({"max_parents": -1}, imset.UsageError, "`max_parents=None`"),
        ({"ess": "big"}, TypeError, "`ess` must be a finite number"),
        ({"ess": -1}, imset.UsageError, "`ess`"),
        ({"score": "bde"}, imset.UsageError, '`score` must be one of "bdeu"'),
        ({"score": "bic-g"}, imset.Error, "`season`"),
        ({"threads": 0}, imset.UsageError, "`threads`"),
        ({"memory_limit": "lots"}, TypeError, "`memory_limit`"),
        ({"weights": [1, 2]}, TypeError, "`weights` must be the name of a column"),
        ({"skip": 1}, imset.UsageError, "`skip` is for a file"),
        ({"solver": "highs"}, imset.UsageError, "HiGHS"),
        ({"knowledge": imset.Knowledge(forbid=[("seasn", "hose")])}, imset.Error, "`season`"),
    ],
)
def test_errors_name_the_argument(arguments, error, words, weather):
    with pytest.raises(error, match=words) as caught:
        imset.solve(weather, **arguments)
    assert not re.search(r"‹|--(?!features|git|path|locked)\w", str(caught.value))


@pytest.mark.parametrize(
    ("kind", "run"),
    [
        (options.Solve, imset.solve),
        (options.Learn, lambda data, **rest: imset.learn(data, "pc", **rest)),
        (options.Bootstrap, lambda data, **rest: imset.bootstrap(data, 1, **rest)),
        (options.Cv, imset.cv),
        (options.Inspect, imset.inspect),
        (options.Export, lambda data, **rest: imset.export(data, "model.lp", **rest)),
        (options.Evaluate, lambda data, **rest: imset.evaluate([], data, **rest)),
        (options.Compare, lambda _, **rest: imset.compare([], [], **rest)),
        (options.Predict, lambda data, **rest: imset.predict([], new=data, target="a", **rest)),
        (options.Effect, lambda data, **rest: imset.effect([], data, "a", "b", **rest)),
        (options.Impute, lambda data, **rest: imset.impute([], data, **rest)),
        (options.Sample, lambda _, **rest: imset.sample("random", 1, **rest)),
    ],
)
def test_every_declared_option_is_taken(kind, run, weather):
    # The first argument that nobody takes is the one that is refused.
    with pytest.raises(TypeError, match="unexpected argument `last`"):
        run(weather, **dict.fromkeys(typing.get_type_hints(kind)), last=1)


def test_likely_faults_warn_at_the_callers_line():
    with pytest.warns(imset.InputWarning, match="`columns`") as caught:
        result = imset.solve({"a": ["café", "cafe", "tea"] * 20, "b": [1, 2] * 30})
    assert caught[0].filename == __file__ and str(caught[0].message) in result.notes


def test_a_result_is_evaluated_under_its_own_settings(measurements, tmp_path):
    result = imset.solve(measurements, score="bic-g", penalty=2)
    result.save(tmp_path / "result.json")
    for graph in [result, tmp_path / "result.json"]:
        assert imset.evaluate(graph, measurements).score == pytest.approx(result.score)
    assert imset.evaluate(result, measurements, penalty=1).score > result.score + 1


def test_a_result_holds_its_profile_only_if_asked(weather):
    assert "profile" not in imset.solve(weather).stats
    phases = imset.solve(weather, profile=True).stats["profile"]
    assert "scoring" in [share["phase"] for share in phases]


def test_ctrl_c_keeps_the_best_graph(hard):
    # The timer can only fire because the lock is released.
    threading.Timer(2, os.kill, [os.getpid(), signal.SIGINT]).start()
    with pytest.warns(imset.InterruptedWarning):
        result = imset.solve(hard, **HARD, time_limit=120)
    assert result.status == "interrupted"
    assert imset.evaluate(result, hard, score="aic-g").score == pytest.approx(result.score)


@pytest.mark.parametrize("wanted", [True, False])
def test_progress_is_shown_only_if_wanted(wanted, hard, capsys):
    assert imset.solve(hard, **HARD, time_limit=1, progress=wanted).status == "time_limit"
    assert bool(re.search(r"\[[-#]+\]", capsys.readouterr().err)) == wanted


def test_threads_and_forked_children_can_solve(weather):
    expected = imset.solve(weather).arcs
    with ThreadPoolExecutor(4) as threads:
        assert [found.arcs for found in threads.map(imset.solve, [weather] * 8)] == [expected] * 8
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", DeprecationWarning)
        with multiprocessing.get_context("fork").Pool(2) as children:
            results = children.map_async(imset.solve, [weather] * 2).get(timeout=120)
    assert [found.arcs for found in results] == [expected] * 2
