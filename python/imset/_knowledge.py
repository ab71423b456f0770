"""What is known before the data."""

from __future__ import annotations

import copy
import os
from collections.abc import Hashable, Iterable
from typing import Any

# A frame has no type that every library shares.
Pairs = Iterable[tuple[Hashable, Hashable]] | Any


class Knowledge:
    """Constraints on the graph, by column name. In a name, `*` and `?` are wildcards.

    Pairs may be a list, or a frame with the columns `from` and `to`, or with just two columns.

    Args:
        require: Arcs that it must hold, as (parent, child).
        forbid: Arcs that it must not hold.
        require_edges: Pairs that must be adjacent, either way.
        forbid_edges: Pairs that must not be adjacent.
        tiers: Groups in causal order: no arc runs from a later one to an earlier one.
        path: A knowledge file, ours or Tetrad's, to which the others are added.
    """

    def __init__(
        self,
        *,
        require: Pairs = (),
        forbid: Pairs = (),
        require_edges: Pairs = (),
        forbid_edges: Pairs = (),
        tiers: Iterable[Iterable[Hashable]] = (),
        path: str | os.PathLike[str] | None = None,
    ) -> None:
        self.require = named_pairs("require", require)
        self.forbid = named_pairs("forbid", forbid)
        self.require_edges = named_pairs("require_edges", require_edges)
        self.forbid_edges = named_pairs("forbid_edges", forbid_edges)
        self.tiers = [_names("tiers", "lists", tier) for tier in tiers]
        self.path = path

    def _argument(self) -> dict[str, object]:
        return vars(self)

    def __repr__(self) -> str:
        stated = (f"{name}={value!r}" for name, value in vars(self).items() if value)
        return f"Knowledge({', '.join(stated)})"


def with_tiers(knowledge: Any, tiers: Any) -> Knowledge:
    """The arguments `knowledge` and `tiers` as one."""
    known = copy.copy(knowledge) if isinstance(knowledge, Knowledge) else Knowledge(path=knowledge)
    if known.tiers:
        raise TypeError("`tiers` is given twice, since `knowledge` has some")
    known.tiers = Knowledge(tiers=tiers).tiers
    return known


def is_frame(value: object) -> bool:
    return hasattr(value, "columns") and hasattr(value, "shape")


def named_pairs(argument: str, pairs: Any) -> list[list[str]]:
    rows = _ends(argument, pairs) if is_frame(pairs) else pairs
    return [_names(argument, "pairs", pair) for pair in rows]


def _ends(argument: str, frame: Any) -> Iterable[tuple[object, ...]]:
    names = list(getattr(frame, "column_names", frame.columns))
    names = ["from", "to"] if {"from", "to"} <= set(names) else names
    if len(names) != 2:
        raise TypeError(f"`{argument}` must have the columns `from` and `to`, or just two")
    return zip(*(frame[name] for name in names), strict=True)


def _names(argument: str, shape: str, names: object) -> list[str]:
    if isinstance(names, str) or not isinstance(names, Iterable):
        raise TypeError(f"`{argument}` must be a list of {shape} of names, but holds {names!r}")
    return [str(name) for name in names]
