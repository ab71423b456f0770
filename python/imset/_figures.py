"""What the commands that give no graph return."""

from __future__ import annotations

import json
from typing import Any

from . import _frames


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

    def __init__(self, reply: dict[str, Any], data: object = None) -> None:
        super().__init__(reply)
        self._text: str = reply["text"]
        self._library = _frames.library_of(data)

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

    def to_frame(self) -> Any:
        """A row for each trial."""
        return _frames.of_records(self.trials, self._library)


class Effect(Figures):
    """The answer of `effect`. It prints as a paragraph, with its assumptions.

    Attributes:
        identified: Whether the graph leaves one way to adjust.
        estimates: A dict for each contrast and possibility, with `adjust_for`, `contrast`,
            `estimate`, `standard_error` and `interval`.
    """

    identified: bool
    estimates: list[dict[str, Any]]

    def to_frame(self) -> Any:
        """A row for each estimate, with the interval's ends as `lower` and `upper`."""
        rows = [
            {name: value for name, value in row.items() if name != "interval"}
            | dict(zip(("lower", "upper"), row["interval"], strict=True))
            for row in self.estimates
        ]
        return _frames.of_records(rows, self._library)
