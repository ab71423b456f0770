"""The user's own names and values, for the text that the library knows them by."""

from __future__ import annotations

import unicodedata
from collections.abc import Hashable, Iterable
from typing import Any, TypeVar

from ._cells import spelled

Found = TypeVar("Found")


def _key(text: str) -> str:
    """What the reader's tidying of a name or a cell leaves as it was."""
    return unicodedata.normalize("NFC", " ".join(text.split()))


def _lookup(pairs: Iterable[tuple[str, Found]]) -> dict[str, Found]:
    """Finds a text as it is, or else as tidied. The first of equal texts wins."""
    backwards = list(pairs)[::-1]
    return {_key(text): value for text, value in backwards} | dict(backwards)


class Labels:
    """Whatever the library renamed, binned or added keeps the library's text."""

    def __init__(self, columns: Iterable[tuple[Hashable, str | list[Any]]] = ()) -> None:
        """Each column's label comes with its categories, or the name of its cells' type."""
        self.columns = list(columns)
        self._by_name = _lookup((str(column[0]), column) for column in self.columns)

    def _find(self, variable: str) -> tuple[Hashable, str | list[Any]]:
        return self._by_name.get(variable) or self._by_name.get(_key(variable), (variable, "str"))

    def name(self, variable: str) -> Any:
        return self._find(variable)[0]

    def pairs(self, pairs: Iterable[list[str]]) -> list[tuple[Any, Any]]:
        return [(self.name(a), self.name(b)) for a, b in pairs]

    def states(self, variable: str, states: list[str]) -> list[Any]:
        return _values(states, self._find(variable)[1])

    def cells(self, place: int, cells: list[str | float]) -> tuple[Any, list[Any]]:
        """The label of the column at this place, and these cells as it would hold them."""
        label, kind = self.columns[place]
        typed = _values([spelled(cell) for cell in cells], kind)
        # A mean need not be whole, though its column is.
        pairs = zip(cells, typed, strict=True)
        return label, [
            cell if kind == "int" and isinstance(own, str) else own for cell, own in pairs
        ]


def _values(states: list[str], kind: str | list[Any]) -> list[Any]:
    if isinstance(kind, list):
        levels = _lookup((spelled(level), level) for level in kind)
        return [levels.get(state, state) for state in states]
    return [_typed(state, kind) for state in states]


def _typed(state: str, kind: str) -> object:
    if kind == "bool":
        return {"FALSE": False, "TRUE": True}.get(state, state)
    try:
        return int(state) if kind == "int" else float(state) if kind == "float" else state
    except ValueError:
        return state
