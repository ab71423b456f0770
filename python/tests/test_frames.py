import datetime
import decimal
import math

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyreadstat
import pytest

import imset

FORMS = {
    "pandas": lambda frame: frame,
    "nullable": lambda frame: frame.convert_dtypes(),
    "arrow-backed": lambda frame: frame.convert_dtypes(dtype_backend="pyarrow"),
    "objects": lambda frame: frame.astype(object),
    "indexed": lambda frame: frame.set_axis([f"row {n % 7}" for n in range(len(frame))]),
    "indexed arrow": lambda frame: pa.table(FORMS["indexed"](frame)),
    "sparse": lambda frame: frame.astype({"hose": pd.SparseDtype(frame["hose"].dtype)}),
    "polars": pl.from_pandas,
    "arrow": pa.table,
    "chunks": lambda frame: pa.concat_tables([pa.table(frame)[:3], pa.table(frame)[3:]]),
    "dict": lambda frame: frame.to_dict("list"),
    "dict of arrow": lambda frame: {name: pa.array(frame[name]) for name in frame},
    "dict of chunks": lambda frame: {name: FORMS["chunks"](frame)[name] for name in frame},
    "dict of scalars": lambda frame: {name: list(pa.array(frame[name])) for name in frame},
    "dict of polars": lambda frame: pl.from_pandas(frame).to_dict(),
    "dict of arrays": lambda frame: {name: frame[name].array for name in frame},
    "dict of indexes": lambda frame: {name: pd.Index(frame[name]) for name in frame},
    "from arrow": lambda frame: pa.table(frame).to_pandas(types_mapper=pd.ArrowDtype),
    "named index": lambda frame: pa.table(FORMS["indexed"](frame).rename_axis("site")),
    "two indexes": lambda frame: pa.table(frame.assign(i=1, j="x").set_index(["i", "j"])),
    "records": lambda frame: frame.to_records(index=False),
}

KEEPING_LEVELS = ["pandas", "arrow", "chunks", "from arrow"] + [
    f"dict of {kind}" for kind in ("arrow", "chunks", "arrays", "indexes")
]


def states(result, name):
    [variable] = [found for found in result.schema["variables"] if found["name"] == name]
    return variable["states"]


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_what_the_file_does(form, weather, measurements, tmp_path):
    frame = weather.join(measurements)
    frame.to_csv(tmp_path / "table.csv", index=False)
    expected, found = imset.solve(tmp_path / "table.csv"), imset.solve(FORMS[form](frame))
    assert (found.status, found.settings["score"]) == ("optimal", "mixed")
    assert found.score == pytest.approx(expected.score, abs=1e-6)
    assert (found.variables, found.arrows) == (list(frame), expected.arrows)


@pytest.mark.parametrize("form", FORMS)
def test_every_kind_of_gap_is_one(form, weather, measurements):
    frame = weather.join(measurements).assign(word=["x", "y"] * 200)
    holed = frame.astype({"Wet grass?": object, "word": object})
    for row, (name, gap) in enumerate(
        [("season", None), ("hose", math.nan), ("Wet grass?", None), ("a", None), ("word", pd.NA)]
    ):
        holed[name] = holed[name].mask(holed.index == row, gap)
    holed.loc[5:6, "word"] = [math.nan, None]
    found = imset.solve(FORMS[form](holed), missing="drop-rows")
    assert found.score == pytest.approx(imset.solve(frame[7:]).score, abs=1e-6)


def test_gaps_go_through_em_by_default(weather, tmp_path):
    weather.loc[:20, "season"] = None
    result = imset.solve(weather, save_table=tmp_path / "filled.csv")
    assert (result.status, result.bound, result.stats["rows"]) == ("heuristic", None, 400)
    assert pd.read_csv(tmp_path / "filled.csv").notna().all(axis=None)


@pytest.mark.parametrize("form", KEEPING_LEVELS)
def test_categories_keep_their_order_and_unused_levels(form, weather):
    weather["season"] = weather["season"].cat.add_categories("autumn")
    found = states(imset.solve(FORMS[form](weather)), "season")
    assert found == ["winter", "spring", "summer", "autumn"]


@pytest.mark.parametrize("form", KEEPING_LEVELS)
def test_ordered_categories_are_scored_by_their_ranks(form, measurements):
    ranks = np.digitize(measurements["a"], [-1, 0, 1])
    levels = ["none", "mild", "grave", "dire"]
    frame = measurements.assign(a=pd.Categorical.from_codes(ranks, levels, ordered=True))
    found = imset.solve(FORMS[form](frame))
    assert (found.schema["variables"][0]["kind"], states(found, "a")) == ("ordinal", levels)
    expected = imset.solve(measurements.assign(a=ranks), continuous="a")
    assert found.score == pytest.approx(expected.score)
    assert imset.solve(FORMS[form](frame), discrete="a").settings["score"] == "mixed"


@pytest.mark.parametrize("form", ["pandas", "nullable", "objects", "polars", "arrow"])
def test_ratings_curves_and_subjects_are_judged_as_in_a_file(form, measurements, tmp_path):
    frame = measurements.assign(
        a=np.digitize(measurements["a"], [-1, -0.3, 0.3, 1]),
        energy=measurements["b"] ** 2 * 5 + measurements["a"].to_numpy()[::-1],
        c=measurements["c"] + measurements["b"],
        subject=np.arange(len(measurements)) // 4,
    )
    frame.to_csv(tmp_path / "table.csv", index=False)
    found, expected = imset.solve(FORMS[form](frame)), imset.solve(tmp_path / "table.csv")
    kinds = [variable["kind"] for variable in found.schema["variables"]]
    assert kinds == ["continuous", "binned", "continuous", "continuous"]
    assert found.schema["cluster"] == "subject"
    assert found.score == pytest.approx(expected.score, abs=1e-6)


def test_a_polars_enum_keeps_them_too(weather):
    levels = ["summer", "autumn", "winter", "spring"]
    frame = pl.from_pandas(weather).cast({"season": pl.String}).cast({"season": pl.Enum(levels)})
    for data in (frame, frame.to_dict()):
        result = imset.solve(data)
        assert (states(result, "season"), result.settings["score"]) == (levels, "bdeu")


@pytest.mark.parametrize(
    ("doses", "score"), [([0.5, 1, 2], "mixed"), ([1.0, 2, 4], "bdeu"), ([0.5, 1.5], "bdeu")]
)
def test_doses_are_read_from_a_frame_as_from_a_file(doses, score, weather, tmp_path):
    frame = weather.assign(dose=np.resize(doses, len(weather)))
    frame.to_csv(tmp_path / "table.csv", index=False)
    found, expected = imset.solve(frame), imset.solve(tmp_path / "table.csv")
    assert found.settings["score"] == expected.settings["score"] == score
    assert found.score == pytest.approx(expected.score)


@pytest.mark.parametrize("gap", ["", "NA", "<NA>"])
@pytest.mark.parametrize("form", ["pandas", "nullable", "polars", "dict of arrow"])
def test_true_and_gaps_are_a_tick_box_as_in_a_file(form, gap, weather, tmp_path):
    frame = weather.assign(hose=[True if hose else None for hose in weather["hose"]])
    frame.to_csv(tmp_path / "table.csv", index=False, na_rep=gap)
    expected = imset.solve(weather)
    for data in (FORMS[form](frame), tmp_path / "table.csv"):
        found = imset.solve(data)
        assert (found.status, found.score) == ("optimal", pytest.approx(expected.score))
        for rows in (FORMS[form](frame), tmp_path / "table.csv"):
            chances = np.asarray(found.predict(rows, "season")["winter"])
            assert chances == pytest.approx(expected.predict(weather, "season")["winter"].values)


NARROW = {
    "numpy": lambda cells: cells,
    "swapped": lambda cells: cells.astype(cells.dtype.newbyteorder()),
    "masked": np.ma.masked_invalid,
    "scalars": list,
    "pandas": pd.Series,
    "arrow-backed": lambda cells: pd.arrays.ArrowExtensionArray(pa.array(cells)),
    "polars": pl.Series,
    "arrow": pa.array,
    "arrow scalars": lambda cells: list(pa.array(cells)),
}
SINGLE_ONLY = {
    "nullable": lambda cells: pd.array(cells, "Float32"),
    "sparse": pd.arrays.SparseArray,
    "categorical": pd.Categorical,
    "dictionary": lambda cells: pa.array(cells, from_pandas=True).dictionary_encode(),
}


@pytest.mark.parametrize(
    ("form", "dtype"),
    [(form, dtype) for form in NARROW for dtype in ("float32", "float16")]
    + [(form, "float32") for form in SINGLE_ONLY],
)
def test_narrow_floats_are_read_as_they_print(form, dtype):
    cells = (NARROW | SINGLE_ONLY)[form](np.array([0.1, 0.2, 12.3, math.nan] * 9, dtype))
    result = imset.solve({"x": cells, "y": [1, 2, 2] * 12}, discrete="x", missing="drop-rows")
    assert states(result, "x") == ["0.1", "0.2", "12.3"]


def test_polars_own_types_are_read(weather):
    frame = pl.from_pandas(weather).with_columns(pl.col("hose").cast(pl.Int128), nothing=None)
    assert imset.solve(frame).score == pytest.approx(imset.solve(weather).score)
    huge = pl.Series([2**100, 2**100 + 1, None, 2**100] * 100, dtype=pl.UInt128)
    words = pl.Series(["x", 1] * 200, dtype=pl.Object)
    result = imset.solve(frame.with_columns(huge=huge, words=words))
    assert states(result, "huge")[:2] == [str(2**100), str(2**100 + 1)]
    assert states(result, "words") == ["1", "x"]


@pytest.mark.parametrize("cell", [[1, 2], {"x": 1}, b"\xff"])
@pytest.mark.parametrize("form", ["pandas", "polars", "arrow", "dict", "dict of arrow"])
def test_a_column_that_is_left_out_is_not_read(form, cell, weather, tmp_path):
    data, expected = FORMS[form](weather.assign(odd=[cell] * 400)), imset.solve(weather)
    (tmp_path / "columns.toml").write_text('[patterns."o*"]\nexclude = true\n')
    for options in ({"exclude": "odd"}, {"columns": tmp_path / "columns.toml"}):
        assert imset.solve(data, **options).score == pytest.approx(expected.score)
    assert len(expected.predict(data, "season")["winter"]) == 400
    for options in ({}, {"interventions": "odd"}):
        with pytest.raises(TypeError, match="column `odd` holds"):
            imset.solve(data, **options)
    with pytest.raises(TypeError, match="column `hose` holds"):
        expected.predict(FORMS[form](weather.assign(hose=[cell] * 400)), "season")


@pytest.mark.parametrize("form", ["pandas", "objects", "polars", "arrow", "records"])
def test_fractions_of_a_second_are_kept(form):
    waits = pd.to_timedelta([0, 1, 250_000_000] * 9, unit="ns")
    frame = pd.DataFrame({"at": pd.Timestamp("2024-01-31") + waits, "wait": waits})
    with pytest.warns(imset.InputWarning):
        result = imset.solve(FORMS[form](frame), discrete="wait")
    assert [pd.Timestamp(state) for state in states(result, "at")] == list(frame["at"][:3])
    assert [float(state) for state in states(result, "wait")] == [0, 1e-9, 0.25]


@pytest.mark.parametrize("form", ["pandas", "objects", "polars", "arrow", "records"])
def test_dates_durations_and_long_numbers(form):
    day = datetime.datetime(2024, 1, 31)
    frame = pd.DataFrame(
        {
            "day": [day, day + datetime.timedelta(hours=36), None] * 20,
            "wait": pd.to_timedelta([1, 2] * 30, unit="min"),
            "price": [decimal.Decimal(3)] * 30 + [decimal.Decimal(4)] * 30,
            "code": np.array([2**64 - 1] * 10 + [2**64 - 2] * 50, dtype="uint64"),
        }
    )
    result = imset.solve(FORMS[form](frame), missing="drop-rows")
    assert states(result, "day") == ["2024-01-31", "2024-02-01 12:00:00"]
    assert (states(result, "wait"), states(result, "price")) == (["60", "120"], ["3", "4"])
    assert sorted(states(result, "code")) == [str(2**64 - 2), str(2**64 - 1)]


def test_integer_names_stay_integers(measurements):
    for data in (measurements.to_numpy(), measurements.set_axis(range(3), axis=1)):
        assert imset.solve(data).arrows == [(0, 2), (1, 2)]
        known = imset.Knowledge(require=[(2, 0)])
        assert imset.solve(data, exclude=1, knowledge=known).arcs == [(2, 0)]


def test_names_may_be_tuples(measurements):
    a, b, c = names = [("cause", 1), ("cause", 2), ("effect", 1)]
    frame = measurements.set_axis(pd.MultiIndex.from_tuples(names), axis=1)
    assert imset.solve(frame).arrows == [(a, c), (b, c)]
    assert [imset.solve(frame, exclude=given).variables for given in (b, [b])] == [[a, c]] * 2


def test_repeated_and_untidy_names(weather):
    result = imset.solve(weather.set_axis(["x", "x", " y\n"], axis=1))
    assert result.variables == ["x", "x_2", " y\n"]
    assert any("repeats a name" in note for note in result.notes)


def test_a_frame_from_spss(weather, tmp_path):
    coded = weather.set_axis(["season", "hose", "wet"], axis=1)
    coded = coded.assign(season=coded["season"].cat.codes).astype(float)
    coded.loc[:4, "season"] = 9
    pyreadstat.write_sav(
        coded,
        tmp_path / "lawn.sav",
        variable_value_labels={"season": {0: "winter", 1: "spring", 2: "summer", 9: "refused"}},
        missing_ranges={"season": [9]},
    )
    result = imset.solve(pd.read_spss(tmp_path / "lawn.sav"), missing="drop-rows")
    assert set(states(result, "season")) == {"winter", "spring", "summer"}
    assert result.score == pytest.approx(imset.solve(weather[5:]).score)


@pytest.mark.parametrize(
    ("data", "error", "words"),
    [
        (pd.DataFrame(), imset.InputError, "no columns"),
        (pd.DataFrame({"a": [], "b": []}), imset.InputError, "no rows"),
        (pl.DataFrame(schema={"a": pl.Categorical}), imset.InputError, "no rows"),
        ({"a": [1, 2], "b": [1]}, imset.InputError, "`b` has 1 row"),
        ({"a": [0.5, math.inf, 1], "b": [1, 2, 1]}, imset.InputError, "`a`"),
        (pd.DataFrame({"a": [[1], [2]]}), TypeError, "column `a` holds list"),
        (pl.DataFrame({"a": [[1], [2]]}), TypeError, "column `a` holds"),
        (pd.Series([1, 2]), TypeError, "`data` must be"),
        (np.zeros(3), TypeError, "`data` must be"),
        ("absent.csv", FileNotFoundError, "absent.csv"),
    ],
)
def test_what_cannot_be_read_is_a_clear_error(data, error, words):
    with pytest.raises(error, match=words):
        imset.solve(data)
