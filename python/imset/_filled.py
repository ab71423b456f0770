"""A copy of the user's frame with some cells filled, and every other cell and type as it was."""

from __future__ import annotations

import functools
import sys
from collections.abc import Mapping
from typing import Any

from ._frames import Frame

# One column's part: its place as `column`, the `rows` to fill and their `values`. For each, `like`
# may name a row that holds the same state, in the column's own type and spelling.
Filling = dict[str, Any]


def filled(data: Any, frame: Frame, fillings: list[Filling]) -> Any:
    """`frame` is what `data` was read as."""
    copy: Any = dict(data) if isinstance(data, Mapping) else data
    copy = copy.copy() if hasattr(copy, "copy") else copy
    for filling in fillings:
        place, rows = filling["column"], filling["rows"]
        label, values = frame.labels.cells(place, filling["values"])
        fill = functools.partial(_column, rows=rows, values=values, like=filling["like"])
        if frame.library == "pandas":
            copy.isetitem(place, fill(data.iloc[:, place]))
        elif frame.library == "polars":
            copy = copy.with_columns(fill(data[label]))
        elif frame.library == "pyarrow":
            copy = copy.set_column(data.schema.get_field_index(label), label, fill(data[label]))
        elif isinstance(data, Mapping) or getattr(getattr(data, "dtype", None), "names", None):
            copy[label] = fill(data[label])
        elif hasattr(data, "__array_interface__"):
            copy[:, place] = fill(data[:, place])
        else:
            raise TypeError(f"a {type(data).__name__} cannot be filled: give a data frame")
    return copy


def _column(column: Any, rows: list[int], values: list[Any], like: list[int | None]) -> Any:
    package = type(column).__module__.partition(".")[0]
    cells = column.to_pylist() if package == "pyarrow" else list(column)
    values = [value if row is None else cells[row] for value, row in zip(values, like, strict=True)]
    if package == "pandas":
        return _pandas(sys.modules["pandas"].Series(column, copy=True), rows, values)
    if package == "numpy":
        column = column.astype(_wider(column.dtype, values) or column.dtype)
        column[rows] = values
        return column
    # The column's type may not hold these values: it has none, or only whole numbers.
    is_loose = {type(cell) for cell in cells} <= {type(None), int} and {*map(type, values)} != {int}
    for row, value in zip(rows, values, strict=True):
        cells[row] = value
    if package == "polars":
        kind = None if is_loose else column.dtype
        return sys.modules["polars"].Series(column.name, cells, dtype=kind, strict=False)
    return _arrow(column, cells, is_loose) if package == "pyarrow" else cells


def _wider(dtype: Any, values: list[Any]) -> type | None:
    """The type to change to, if any. An empty column holds floats, whatever it should have held."""
    if dtype.kind == "f" and any(isinstance(value, str | bool) for value in values):
        return object
    return float if dtype.kind in "iu" and float in map(type, values) else None


def _pandas(series: Any, rows: list[int], values: list[Any]) -> Any:
    if series.dtype.name == "category":
        unseen = [value for value in dict.fromkeys(values) if value not in series.cat.categories]
        series = series.cat.add_categories(unseen) if unseen else series
    elif wider := _wider(series.dtype, values):
        series = series.astype(wider)
    series.iloc[rows] = sys.modules["pandas"].array(values, dtype=series.dtype)
    return series


def _arrow(column: Any, cells: list[Any], is_loose: bool) -> Any:
    arrow = sys.modules["pyarrow"]
    if not arrow.types.is_dictionary(column.type):
        return arrow.array(cells, None if is_loose else column.type)
    levels = arrow.chunked_array(column).combine_chunks().dictionary.to_pylist()
    levels = list(dict.fromkeys([*levels, *(cell for cell in cells if cell is not None)]))
    places = {level: place for place, level in enumerate(levels)}
    return arrow.DictionaryArray.from_arrays(
        arrow.array([places.get(cell) for cell in cells], column.type.index_type),
        arrow.array(levels, column.type.value_type),
        ordered=column.type.ordered,
    )
