"""Effects, imputation, conditions and lags."""

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import imset

WET = "Wet grass?"


def least_squares(frame):
    design = np.c_[np.ones(len(frame)), frame[["a", "b"]]]
    slopes, [squares], *_ = np.linalg.lstsq(design, frame["c"], rcond=None)
    return slopes, np.sqrt(np.diag(np.linalg.inv(design.T @ design)) * squares / (len(frame) - 3))


def test_an_effect_covers_the_truth_and_is_a_frame(measurements):
    result = imset.solve(measurements)
    found = imset.effect(result, measurements, "a", "c", from_=-1, to=1)
    [row] = found.to_frame().to_dict("records")
    assert found.identified and row["adjust_for"] == ["b"] and row["lower"] < 4 < row["upper"]
    assert row["estimate"] == found.estimates[0]["estimate"] and "hidden" in repr(found)
    with pytest.raises(imset.UsageError, match="`cause`"):
        imset.effect(result, measurements, "d", "c")


def test_an_effect_writes_its_report(measurements, tmp_path):
    imset.effect("[a][b|a][c|a:b]", measurements, "a", "c", path=tmp_path / "effect.html")
    assert "The effect of" in (tmp_path / "effect.html").read_text("utf-8")


def test_a_truth_value_names_a_state(weather):
    arcs = [(WET, "hose")]
    there, back = (
        imset.effect(arcs, weather, WET, "hose", to=to, from_=not to) for to in (True, False)
    )
    assert there.estimates[0]["estimate"] == pytest.approx(-back.estimates[0]["estimate"])


def test_coefficients_are_those_of_least_squares(measurements):
    rows = imset.solve(measurements).coefficients().query("variable == 'c'")
    slopes, errors = least_squares(measurements)
    assert list(rows["term"]) == ["(Intercept)", "a", "b"]
    assert rows[["estimate", "standard_error"]].values == pytest.approx(np.c_[slopes, errors])


def test_setting_an_effect_says_nothing_of_its_causes(measurements):
    result = imset.solve(measurements)
    assert result.predict(target="a", set={"c": 9})["mean"][0] == pytest.approx(
        measurements["a"].mean()
    )
    assert result.predict(target="a", given={"c": 9})["mean"][0] > 2
    drawn = imset.sample(result, 500, set={"a": 1.5}, given={"b": 0})
    assert drawn["c"].mean() == pytest.approx(4, abs=0.3) and set(drawn["a"]) == {1.5}


def test_kept_columns_keep_their_types(measurements):
    new = measurements[:2].assign(day=pd.to_datetime(["2020-01-01", "2020-01-02"])).set_axis([5, 5])
    found = imset.solve(measurements).predict(new, "c", keep="day")
    assert list(found) == ["day", "mean", "sd"] and found["day"].equals(new["day"])


@pytest.mark.parametrize("convert", [pd.DataFrame, pl.from_pandas, pa.table])
def test_imputing_changes_only_the_blanks(convert, weather, measurements):
    whole = weather.join(measurements).astype({WET: "boolean", "hose": "Int64"})
    whole.insert(0, "id", [f"p{row}" for row in range(len(whole))])
    gaps = np.eye(*whole.shape, dtype=bool) & (whole.columns != "id")
    frame = convert(whole.mask(gaps))
    result = imset.solve(frame)
    for filled in [imset.impute(result, frame), *imset.impute(result, frame, draws=2)]:
        assert type(filled) is type(frame)
        if not isinstance(filled, pd.DataFrame):
            assert filled.schema == frame.schema
            filled = filled.to_pandas().astype(whole.dtypes)
        assert not filled.isna().any(axis=None)
        pd.testing.assert_frame_equal(filled.mask(gaps), whole.mask(gaps), check_categorical=False)
    a, b = whole.loc[6, ["a", "b"]]
    mean = imset.impute(result, new={"a": [a], "b": [b], "c": [None]})["c"][0]
    assert float(mean) == pytest.approx(1 + 2 * a - b, abs=0.3)


def test_a_file_is_filled_into_a_file(measurements, tmp_path):
    measurements.mask(np.eye(*measurements.shape, dtype=bool)).to_csv(
        tmp_path / "t.csv", index=False
    )
    imset.impute("[a][b][c|a:b]", tmp_path / "t.csv", path=tmp_path / "filled.csv")
    assert pd.read_csv(tmp_path / "filled.csv").notna().all(axis=None)
    with pytest.raises(imset.UsageError, match="`path`"):
        imset.impute("[a][b][c|a:b]", tmp_path / "t.csv")


def test_a_series_depends_on_its_past():
    noise, level = np.random.default_rng(5).normal(size=300), [0.0]
    for step in noise[1:]:
        level.append(0.6 * level[-1] + step)
    frame = pd.DataFrame({"day": pd.date_range("2020-01-01", periods=300), "level": level})
    assert imset.solve(frame, lags=1, time="day").arrows == [("level_lag1", "level")]
