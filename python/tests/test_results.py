import pickle
import subprocess
import sys

import networkx as nx
import numpy as np
import pandas as pd
import polars as pl
import pyagrum
import pyarrow as pa
import pytest
from matplotlib.figure import Figure
from matplotlib.patches import Polygon
from pgmpy.inference import VariableElimination

import imset

WET = "Wet grass?"


def test_pgmpy_and_pyagrum_answer_as_the_counts_do(weather):
    result = imset.solve(weather)
    rows = weather[(weather["season"] == "spring") & (weather["hose"] == 0)]
    expected = (rows[WET].sum() + 1 / 12) / (len(rows) + 1 / 6)
    answer = VariableElimination(result.to_pgmpy()).query([WET], {"season": "spring", "hose": 0})
    assert answer.get_value(**{WET: True}) == pytest.approx(expected)
    evidence = {"season": "spring", "hose": "0"}
    posterior = pyagrum.getPosterior(result.to_pyagrum(), evs=evidence, target=WET)
    assert posterior[{WET: "True"}] == pytest.approx(expected)
    assert result.predict(rows, target=WET)[True].to_numpy() == pytest.approx(expected)


def test_gaussian_networks_convert_with_their_regressions(measurements):
    result = imset.solve(measurements)
    design = np.c_[np.ones(len(measurements)), measurements[["a", "b"]]]
    expected = np.linalg.lstsq(design, measurements["c"], rcond=None)[0]
    model = result.to_pgmpy()
    assert model.check_model() and model.get_cpds("c").beta == pytest.approx(expected)
    assert result.to_pyagrum().coefArc("b", "c") == pytest.approx(expected[2])
    means = result.predict(measurements[["b", "a"]], target="c")["mean"]
    assert means.to_numpy() == pytest.approx(design @ expected)


def test_converted_gaussian_networks_have_the_datas_spread(measurements):
    frame = 10 * measurements
    result = imset.solve(frame, knowledge=imset.Knowledge(require=[("a", "b")]))
    model = result.to_pgmpy()
    in_order = frame[list(nx.topological_sort(model))]
    # A complete graph fits the covariance, but for the rows that each regression uses up.
    assert model.to_joint_gaussian()[1] == pytest.approx(in_order.cov().values, rel=2 / len(frame))
    assert result.to_pyagrum().variable("a").sigma() == pytest.approx(frame["a"].std())


def test_what_pyagrum_imports_and_does_not_declare_is_named():
    program = """
import sys, imset
sys.modules["IPython"] = None
imset.solve({"a": [0.5, 1.5, 4.0, 2.0], "b": [1.5, 0.2, 0.1, 3.0]}).to_pyagrum()
"""
    said = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True).stderr
    assert said.endswith("this needs IPython: pip install 'imset[pyagrum]'\n")


def test_a_mixed_network_says_what_to_do(weather, measurements):
    with pytest.raises(imset.UsageError, match='score="bdeu"'):
        imset.solve(weather.join(measurements)).to_pgmpy()


def test_networkx_has_the_dag_or_the_class(weather, measurements):
    result = imset.solve(weather.join(measurements[["a", "c"]]))
    dag, essential = result.to_networkx(), result.to_networkx(essential=True)
    assert nx.is_directed_acyclic_graph(dag) and set(dag.edges) == set(result.arcs)
    assert dag.edges["hose", WET]["compelled"]
    assert not essential.edges["a", "c"]["compelled"] and essential.has_edge("c", "a")
    assert imset.compare(dag, result).shd == 0


def printed(result, mark):
    rows = (row.split() for row in str(result).splitlines())
    return [(row[0], row[2]) for row in rows if row[1:2] == [mark]]


@pytest.mark.parametrize("cause", ["knowledge", "model", "experiment"])
def test_arrows_are_those_that_the_text_prints(cause, measurements):
    noise = np.random.default_rng(4).normal(size=(3, 400))
    a = (measurements["a"] > 0).astype(int)
    frame = pd.DataFrame({"c": 3 * a + noise[0] + noise[1], "b": 3 * a + noise[0], "a": a})
    options = {
        "knowledge": {"knowledge": imset.Knowledge(require=[("a", "b")])},
        "model": {"score": "bic-cg"},
        "experiment": {"interventions": "set"},
    }[cause]
    frame = frame.assign(set=["a", None] * 200) if cause == "experiment" else frame
    learned = imset.solve(frame, **options)
    for result in (learned, imset.Result.from_json(learned.to_json())):
        assert result.arrows == [("b", "c"), ("a", "b")] and result.lines == []
        assert sorted(result.arrows) == sorted(printed(result, "->"))
        assert "2 arrows, 0 lines" in repr(result)
        assert set(result.to_networkx(essential=True).edges) == set(result.arrows)
        bare = (len(result.essential_arrows), len(result.essential_lines))
        assert bare == ((2, 0) if cause == "experiment" else (0, 2))


def test_a_prediction_is_a_frame_like_the_new_rows(weather):
    result, new = imset.solve(weather), weather.loc[[9, 2], ["hose", WET]]
    found = result.predict(new, target="season")
    assert (list(found.index), list(found)) == ([9, 2], ["winter", "spring", "summer"])
    assert result.predict(pl.from_pandas(new), "season").rows() == list(found.itertuples(False))
    assert isinstance(result.predict(pa.table(weather), "season"), pa.Table)
    assert imset.predict(result.arcs, weather, new=new, target="season").equals(found)


@pytest.mark.filterwarnings("ignore::imset.InputWarning")
def test_a_last_row_of_totals_is_left_out_of_a_frame(measurements):
    frame = measurements.abs()
    summed = pd.concat([frame, frame.sum().to_frame("total").T])
    result = imset.solve(summed)
    assert result.score == pytest.approx(imset.solve(frame).score)
    assert list(result.predict(summed, "c").index) == list(frame.index)


def test_a_result_is_fitted_to_other_rows_with_its_own_bins(measurements):
    result = imset.solve(measurements, score="bdeu", bins=4)
    refitted = imset.predict(result, measurements[:100], new=measurements[:1], target="c")
    own = result.predict(measurements[:1], target="c")
    assert list(refitted) == list(own) and len(list(own)) == 4 and not refitted.equals(own)


def test_results_survive_pickling_and_json(weather, tmp_path):
    result = imset.solve(weather.set_axis([0, 1, "wet"], axis=1), top=2, edge_support=True)
    unpickled = pickle.loads(pickle.dumps(result))
    assert (unpickled.arcs, unpickled.notes) == (result.arcs, result.notes)
    assert unpickled.to_pgmpy().get_cpds("wet") == result.to_pgmpy().get_cpds("wet")
    result.save(tmp_path / "result.json")
    for back in (
        imset.Result.load(tmp_path / "result.json"),
        imset.Result.from_json(result.to_json()),
    ):
        assert back.to_json() == result.to_json()
        assert back.predict({0: ["winter"]}, 1).values == pytest.approx(
            result.predict({0: ["winter"]}, 1).values
        )
    unpickled.save(tmp_path / "report.html")
    assert "<svg" in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_notes_have_kinds(weather):
    learned = imset.solve(weather.set_axis(["x", "x", "y"], axis=1), max_parents=1)
    kinds = [note.kind for note in learned.notes]
    assert {"reading", "parent_limit"} <= set(kinds)
    assert [note.kind for note in pickle.loads(pickle.dumps(learned)).notes] == kinds
    loaded = imset.Result.from_json(learned.to_json())
    assert {"reading", "parent_limit"} <= {note.kind for note in loaded.notes}


def test_a_result_shows_itself(weather):
    result = imset.solve(weather)
    assert "optimal" in repr(result) and "season ->" in str(result)
    assert WET in result._repr_svg_()


@pytest.mark.parametrize("convert", [pd.DataFrame, pl.from_pandas, pa.table])
def test_a_sample_is_like_the_training_frame(convert, weather):
    frame = convert(weather)
    drawn = imset.sample(imset.solve(frame), 3000, seed=1)
    assert type(drawn) is type(frame)
    drawn = drawn if isinstance(drawn, pd.DataFrame) else drawn.to_pandas()
    assert set(drawn["season"].cat.categories) == {"winter", "spring", "summer"}
    assert drawn[WET].astype(float).mean() == pytest.approx(weather[WET].mean(), abs=0.04)


def test_the_other_commands_give_their_figures(weather, tmp_path):
    result = imset.solve(weather)
    found = imset.evaluate(result, weather, test=weather[:50])
    assert (found.score, found.test["rows"]) == (pytest.approx(result.score), 50)
    assert imset.compare([("season", WET)], result).shd == 2
    assert imset.learn(weather, "hill_climb").score <= result.score + 1e-9
    assert imset.bootstrap(weather, 5).bootstrap["replicates"] == 5
    assert imset.inspect(weather).rows == 400
    best = imset.cv(weather, max_parents=[0, None]).best_settings
    assert best == {"score": "auto", "max_parents": None}
    assert "imset import" in imset.export(weather, tmp_path / "model.lp")
    assert (tmp_path / "model.lp.json").exists()
    assert imset.sample("random", 4, variables=3).shape == (4, 3)


@pytest.mark.parametrize("convert", [pd.DataFrame, pl.DataFrame, pa.table])
def test_frames_of_arcs_go_in_and_come_out(convert, weather):
    arcs = convert({"to": ["season"], "from": ["hose"]})
    known = imset.Knowledge(require=arcs)
    frame = convert(weather.astype({"season": str}).to_dict("list"))
    result = imset.solve(
        frame, knowledge=known, tiers=[["Wet*"], ["season", "hose"]], edge_support=True
    )
    assert ("hose", "season") in result.arcs and all(child != WET for _, child in result.arcs)
    edges = result.to_frame()
    assert type(edges) is type(arcs) and len(edges["loss_if_absent"]) == len(result.arcs)
    assert imset.compare(edges, result, as_printed=True).shd == 0
    with pytest.raises(TypeError, match="require=frame"):
        imset.solve(frame, knowledge=arcs)


def test_a_plot_has_every_name_as_text_and_is_saved(measurements, tmp_path):
    result = imset.solve(measurements.rename(columns={"a": "$a^2$"}), tiers=[["b"], ["c"]])
    ax = result.plot(Figure().add_subplot())
    shown = {text.get_text(): text for text in ax.texts}
    assert {"$a^2$", "b", "c", "Tier 1"} <= set(shown) and not shown["$a^2$"].get_parse_math()
    assert sum(isinstance(patch, Polygon) for patch in ax.patches) >= len(result.arrows)
    for name, opening in [("g.png", b"\x89PNG"), ("g.PDF", b"%PDF")]:
        result.save(tmp_path / name)
        assert (tmp_path / name).read_bytes().startswith(opening)
    assert len(list(tmp_path.iterdir())) == 2


def test_knowledge_constrains_the_graph(weather, tmp_path):
    (tmp_path / "known.txt").write_text("require hose -> season\n")
    known = imset.Knowledge(tiers=[[WET], ["season", "hose"]], path=tmp_path / "known.txt")
    arcs = imset.solve(weather, knowledge=known).arcs
    assert ("hose", "season") in arcs and all(child != WET for _, child in arcs)
    apart = imset.solve(weather, knowledge=imset.Knowledge(forbid_edges=[(WET, "hose")]))
    assert all({*arc} != {WET, "hose"} for arc in apart.arcs)
    with pytest.raises(TypeError, match="`tiers`"):
        imset.Knowledge(tiers=["season", "hose"])
