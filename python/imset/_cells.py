"""One column of NumPy, pandas, polars or Python values, as the library's.

A column that has no reading is passed on as such, since it is no error if it is left out.
"""

from __future__ import annotations

import datetime
import math
import numbers
import sys
from array import array
from collections.abc import Iterable
from typing import Any

from ._native import Column, read_arrow_column, read_arrow_frame

LONGS = range(-(2**63), 2**63)
# polars hands these over in forms of its own, which are not Arrow's.
POLARS_OWN = {"Null", "Int128", "UInt128", "Object"}
# NumPy's units of time that Python's own types cannot hold.
FINE_UNITS = ("ns]", "ps]", "fs]", "as]")


class _UnreadableError(Exception):
    """Its text says what the column holds."""


def levels_of(categorical: Any) -> list[Any]:
    """The categories of a pandas column."""
    levels = categorical.dtype.categories
    is_float = levels.dtype.kind == "f"
    return [float(str(level)) for level in levels.to_numpy()] if is_float else levels.tolist()


def from_pandas(name: str, series: Any) -> Column:
    dtype = series.dtype
    if dtype.name == "category":
        levels = [spelled(level) for level in levels_of(series)]
        codes = series.array.codes.astype("int64").tobytes()
        return Column.categories(name, levels, codes, bool(dtype.ordered))
    if hasattr(getattr(dtype, "pyarrow_dtype", None), "index_type"):
        return read_arrow_column(name, series.array.__arrow_array__())
    if dtype.kind == "f":
        stored = getattr(dtype, "numpy_dtype", getattr(dtype, "subtype", dtype))
        return from_numpy(name, series.to_numpy(stored, na_value=math.nan))
    if dtype.kind == "i":
        longs = series.to_numpy("int64", na_value=0).tobytes()
        # NumPy's own integers have no gaps, and asking is slow.
        gaps = b"" if hasattr(dtype, "byteorder") else series.isna().to_numpy(bool).tobytes()
        return Column.integers(name, longs, gaps)
    return from_objects(name, series.tolist())


def from_polars(name: str, series: Any) -> Column:
    if series.dtype.is_nested():
        return Column.unreadable(name, len(series), str(series.dtype))
    if str(series.dtype) in POLARS_OWN:
        return from_objects(name, series.to_list())
    # In polars 1 the stream of a series alone breaks on categories and times.
    # It calls every enum ordered, though that is its only type with fixed levels.
    return read_arrow_frame(series.to_frame(name), False)[0]


def from_numpy(name: str, values: Any) -> Column:
    if values.ndim > 1:
        return Column.unreadable(name, len(values), "arrays")
    kind, is_masked = values.dtype.kind, hasattr(values, "mask")
    if kind == "f":
        width = min(values.dtype.itemsize, 8)
        floats = values.filled(math.nan) if is_masked else values
        return Column.numbers(name, floats.astype(f"f{width}").tobytes(), width)
    if kind == "i" and not is_masked:
        return Column.integers(name, values.astype("int64").tobytes(), b"")
    return from_objects(name, _times(values) if kind in "mM" else values.tolist())


def _times(values: Any) -> list[Any]:
    """NumPy's moments or durations as Python's, or as text or seconds if those are too coarse."""
    micro = values.astype(f"{values.dtype.kind}8[us]")
    cells: list[Any] = micro.tolist()
    if values.dtype.name.endswith(FINE_UNITS):
        second = sys.modules["numpy"].timedelta64(1, "s")
        for row in (micro < values).nonzero()[0]:
            cell = values[row]
            cells[row] = cell / second if cell.dtype.kind == "m" else str(cell).replace("T", " ")
    return cells


def from_objects(name: str, values: Iterable[Any]) -> Column:
    cells = list(values)
    try:
        return _typed(name, cells)
    except _UnreadableError as holds:
        return Column.unreadable(name, len(cells), str(holds))
    except UnicodeError:
        return Column.unreadable(name, len(cells), "bytes that are not UTF-8")


def _typed(name: str, cells: list[Any]) -> Column:
    if set(map(type, cells)) <= {str, type(None)}:
        return Column.text(name, cells)
    cells = [_simplified(cell) for cell in cells]
    kinds = set(map(type, cells)) - {type(None)}
    if kinds == {bool}:
        return Column.booleans(name, cells)
    if kinds == {int} and all(cell in LONGS for cell in cells if cell is not None):
        longs = array("q", (cell or 0 for cell in cells)).tobytes()
        return Column.integers(name, longs, bytes(cell is None for cell in cells))
    if kinds in ({float}, {float, int}):
        doubles = array("d", (math.nan if cell is None else cell for cell in cells))
        return Column.numbers(name, doubles.tobytes(), doubles.itemsize)
    return Column.text(name, [None if cell is None else spelled(cell) for cell in cells])


def _simplified(cell: Any) -> object:
    """None for every kind of gap, and otherwise a bool, an int, a float or text."""
    if type(cell) is str:
        return cell
    if type(cell).__module__.startswith(("numpy", "pyarrow")):
        cell = _unwrapped(cell)
    if isinstance(cell, bytes):
        return cell.decode()
    if isinstance(cell, Iterable | complex) and not isinstance(cell, str):
        raise _UnreadableError(type(cell).__name__)
    if cell is None or cell is getattr(sys.modules.get("pandas"), "NA", None) or cell != cell:
        return None
    if isinstance(cell, datetime.timedelta):
        # In pandas 2, `total_seconds` drops nanoseconds.
        return cell / datetime.timedelta(seconds=1)
    if isinstance(cell, numbers.Integral):
        return cell if isinstance(cell, bool) else int(cell)
    return float(cell) if isinstance(cell, numbers.Number) else spelled(cell)  # type: ignore[arg-type]


def _unwrapped(cell: Any) -> Any:
    """A scalar of NumPy or Arrow as Python's."""
    if hasattr(cell, "as_py"):
        value, is_narrow = cell.as_py(), str(cell.type) in ("float", "halffloat")
        return _unwrapped(cell.type.to_pandas_dtype()(value)) if is_narrow and value else value
    if getattr(cell, "ndim", None) != 0:
        return cell
    if hasattr(cell, "mask") and cell.mask:
        return None
    if cell.dtype.kind in "mM":
        return _times(cell.reshape(1))[0]
    return float(str(cell)) if cell.dtype.kind == "f" else cell.item()


def spelled(cell: object) -> str:
    """A cell as the library spells the same value of any other column."""
    if isinstance(cell, bool):
        return "TRUE" if cell else "FALSE"
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    if isinstance(cell, datetime.datetime):
        moment = cell.astimezone(datetime.timezone.utc) if cell.tzinfo else cell
        return str(moment.replace(tzinfo=None)).removesuffix(" 00:00:00")
    return str(cell)
