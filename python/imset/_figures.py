"""What the commands that give no graph return."""

from __future__ import annotations

import json
from typing import Any


class Note(str):
    """A decision or a caveat. Match on its `kind`, such as "parent_limit": the words may change."""

    kind: str

    def __new__(cls, text: str, kind: str = "other") -> Note:
        note = super().__new__(cls, text)
        note.kind = kind
        return note


class Document:
    """The command line's JSON. Each of its fields is an attribute.

    Attributes:
        notes: What was decided on the way, and caveats, one line each, with its `kind`.
    """

    def __init__(self, reply: dict[str, Any]) -> None:
        self._json: str = reply["json"]
        self._fields: dict[str, Any] = json.loads(self._json)
        self.notes = [Note(*parts) for parts in reply["notes"]]

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name not in self._fields:
            raise AttributeError(f"this {type(self).__name__} has no `{name}`")
        return self._fields[name]

    def __dir__(self) -> list[str]:
        return sorted({*super().__dir__(), *self._fields})

    def to_json(self) -> str:
        """The text that the command line writes."""
        return self._json

    def to_dict(self) -> dict[str, Any]:
        """The same, parsed."""
        fields: dict[str, Any] = json.loads(self._json)
        return fields


class Figures(Document):
    """The answer of `inspect`, `evaluate` or `compare`. It prints as the command line's text."""

    def __init__(self, reply: dict[str, Any]) -> None:
        super().__init__(reply)
        self._text: str = reply["text"]

    def __repr__(self) -> str:
        return self._text.rstrip("\n")


class Validation(Figures):
    """The answer of `cv`.

    Attributes:
        trials: A dict for each setting.
        best: The best one's place in `trials`.
        best_settings: Its arguments: `imset.solve(frame, **found.best_settings)`.
    """

    best_settings: dict[str, Any]
