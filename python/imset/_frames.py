"""Frames in, and frames out. No frame library is imported until one of its frames is wanted."""

from __future__ import annotations

import errno
import importlib
import importlib.util
import os
import re
import sys
from collections.abc import Hashable, Iterable, Mapping
from typing import Any

from . import _cells
from ._labels import Labels
from ._native import Column, read_arrow_column, read_arrow_frame

LIBRARIES = ("pandas", "polars", "pyarrow")
# What Parquet calls a pandas index that has no name. polars keeps no other trace of one.
INDEX = re.compile(r"__index_level_\d+__")


class Frame:
    """A table's columns, ready for one call."""

    def __init__(self, argument: str, data: Any) -> None:
        self.library = next((name for name in LIBRARIES if _is_of(name, data)), None)
        described = _columns(argument, data, self.library)
        self.columns = [column for _, column, _ in described]
        self.labels = Labels(
            (label, column.kind if levels is None else levels)
            for label, column, levels in described
        )

    def names(self, given: object) -> object:
        """A label, or a list of labels, as text. Only the frame can say which a tuple is."""
        labels = dict(self.labels.columns)

        def spelled(label: object) -> object:
            return str(label) if isinstance(label, Hashable) and label in labels else label

        given = spelled(given)
        if isinstance(given, str) or not isinstance(given, Iterable):
            return given
        return [spelled(label) for label in given]


def source(argument: str, data: object) -> Frame | str:
    """A frame, or the path of a file that is there."""
    if not isinstance(data, str | os.PathLike):
        return Frame(argument, data)
    path = os.path.expanduser(os.fsdecode(data))
    if not os.path.exists(path):
        raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), path)
    return path


def library_of(table: object) -> str | None:
    """The library of a `Frame`, in which its answers are given."""
    return table.library if isinstance(table, Frame) else None


def _is_of(library: str, data: object) -> bool:
    kinds = ("Table", "RecordBatch") if library == "pyarrow" else ("DataFrame",)
    module = sys.modules.get(library)
    return module is not None and isinstance(data, tuple(getattr(module, kind) for kind in kinds))


Described = tuple[Hashable, Column, list[Any] | None]


def _columns(argument: str, data: Any, library: str | None) -> list[Described]:
    # Arrow would need pyarrow for a pandas frame, and refuses repeated names and mixed objects.
    if library == "pandas" or isinstance(data, Mapping):
        return [_column(argument, label, values) for label, values in data.items()]
    if library == "polars":
        kept = (series for series in data.get_columns() if not INDEX.fullmatch(series.name))
        return [_column(argument, series.name, series) for series in kept]
    if hasattr(data, "__arrow_c_stream__") and getattr(data, "ndim", 2) == 2:
        columns = read_arrow_frame(data, True)
        return [(found.name, found, None) for found in columns if not INDEX.fullmatch(found.name)]
    if getattr(getattr(data, "dtype", None), "names", None):
        return [_column(argument, name, data[name]) for name in data.dtype.names]
    if hasattr(data, "__array_interface__") and getattr(data, "ndim", None) == 2:
        return [_column(argument, place, values) for place, values in enumerate(data.T)]
    raise TypeError(
        f"`{argument}` must be a data frame, an Arrow table, a 2-D array, a dict of columns or a "
        f"path, not {type(data).__name__}"
    )


def _column(argument: str, label: Hashable, values: Any) -> Described:
    name, package = str(label), type(values).__module__.partition(".")[0]
    is_one = isinstance(values, str | bytes) or getattr(values, "ndim", 1) == 0
    is_arrow = hasattr(values, "__arrow_c_stream__") or hasattr(values, "__arrow_c_array__")
    if is_one or not (is_arrow or hasattr(values, "__iter__")):
        raise TypeError(f"`{argument}` must hold a list of cells for `{name}`, not one cell")
    if package == "pandas" or hasattr(values, "iloc"):
        # An index or an array, such as a `Categorical`, is read as the series that holds it.
        series = values if hasattr(values, "iloc") else sys.modules["pandas"].Series(values)
        levels = _cells.levels_of(series) if series.dtype.name == "category" else None
        return label, _cells.from_pandas(name, series), levels
    if package == "polars":
        return label, _cells.from_polars(name, values), None
    if is_arrow:
        return label, read_arrow_column(name, values), None
    if hasattr(values, "dtype") and hasattr(values.dtype, "byteorder"):
        return label, _cells.from_numpy(name, values), None
    return label, _cells.from_objects(name, values), None


def build(
    columns: list[tuple[Any, list[Any] | None, list[Any]]], library: str | None, index: Any = None
) -> Any:
    """A frame of columns: each is a name and numbers, or a name, states and places among them.

    It is of the given library, or else of the first that is installed, or else a dict.
    """
    library = library or next(filter(importlib.util.find_spec, LIBRARIES), None)
    if library is None:
        return {name: _expanded(states, cells) for name, states, cells in columns}
    module = importlib.import_module(library)
    if library == "pandas":
        by_name = {
            name: cells if states is None else module.Categorical.from_codes(cells, states)
            for name, states, cells in columns
        }
        return module.DataFrame(by_name, index=index)
    by_name = {str(name): _arrow_like(module, states, cells) for name, states, cells in columns}
    return module.DataFrame(by_name) if library == "polars" else module.table(by_name)


def of_records(rows: list[dict[str, Any]], library: str | None, first: Iterable[str] = ()) -> Any:
    """A frame with a column for each field, which the fields named `first` lead."""
    names = dict.fromkeys([*first, *(name for row in rows for name in row)])
    return build([(name, None, [row.get(name) for row in rows]) for name in names], library)


def _expanded(states: list[Any] | None, cells: list[Any]) -> list[Any]:
    return cells if states is None else [states[code] for code in cells]


def _arrow_like(module: Any, states: list[Any] | None, cells: list[Any]) -> Any:
    """These libraries' columns have one type, and their categories are text."""
    if states is None or {type(state) for state in states} in ({bool}, {int}, {float}):
        return _expanded(states, cells)
    words = [str(state) for state in states]
    if module.__name__ == "polars":
        return module.Series(_expanded(words, cells), dtype=module.Enum(words))
    return module.DictionaryArray.from_arrays(module.array(cells, "int32"), words)
