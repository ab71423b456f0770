"""A learned network."""

from __future__ import annotations

import json
import os
from collections.abc import Hashable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from . import _convert, _frames, _plot
from ._call import call
from ._errors import Error
from ._figures import Document
from ._labels import Labels
from ._native import Table

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from .options import Predict


class Result(Document):
    """A network with what is known about its quality. It pickles, and draws itself in Jupyter.

    The other fields of the JSON result, such as `settings`, `stats`, `top`, `edge_support` and
    `bootstrap`, are attributes too. They spell every name as text.

    Attributes:
        status: "optimal" if no DAG under the settings scores higher. Otherwise "work_limit",
            "time_limit", "memory_limit", "interrupted", "heuristic" or "feasible".
        score: The network's score, or None if there is no DAG.
        bound: No DAG under the settings scores higher. None if no bound is known.
        notes: What was decided on the way, and caveats, one line each, with its `kind`.
    """

    status: str
    score: float | None
    bound: float | None

    def __init__(self, reply: dict[str, Any], data: object = None) -> None:
        """Use `imset.solve`, `Result.load` or `Result.from_json`."""
        super().__init__(reply)
        self._table: Table | None = reply["table"]
        self._labels = data.labels if isinstance(data, _frames.Frame) else Labels()
        self._library = _frames.library_of(data)

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Result:
        """Reads the JSON that `save`, R or the command line wrote."""
        return cls(call("load", {"result": _frames.source("path", path)}))

    @classmethod
    def from_json(cls, text: str) -> Result:
        """The inverse of `to_json`. Names and states come back as text."""
        return cls(call("load", {"result": {"json": text}}))

    @property
    def variables(self) -> list[Any]:
        """The columns that were used, in the table's order."""
        return [self._labels.name(name) for name in self._fields["variables"]]

    @property
    def arcs(self) -> list[tuple[Any, Any]]:
        """One DAG of the class, as (parent, child). Empty if there is none, as PC may leave it."""
        return self._labels.pairs(self._fields["dag"] or [])

    @property
    def arrows(self) -> list[tuple[Any, Any]]:
        """The edges that the data, the experiments or the knowledge direct, as they are printed."""
        places = {name: place for place, name in enumerate(self._fields["variables"])}
        arrows = self.essential_graph["directed"] + self._directed_lines()
        return self._labels.pairs(sorted(arrows, key=lambda arc: [places[end] for end in arc]))

    @property
    def lines(self) -> list[tuple[Any, Any]]:
        """The edges that nothing directs."""
        directed = {frozenset(arrow) for arrow in self._directed_lines()}
        lines = self.essential_graph["undirected"]
        return self._labels.pairs(line for line in lines if frozenset(line) not in directed)

    @property
    def essential_arrows(self) -> list[tuple[Any, Any]]:
        """The arcs that every DAG of the class has, without regard to the knowledge."""
        return self._labels.pairs(self.essential_graph["directed"])

    @property
    def essential_lines(self) -> list[tuple[Any, Any]]:
        """The other edges of the class."""
        return self._labels.pairs(self.essential_graph["undirected"])

    def _directed_lines(self) -> list[list[str]]:
        causes = ("knowledge_arrows", "score_arrows", "model_arrows")
        return [arrow for cause in causes for arrow in self._fields.get(cause, [])]

    def predict(
        self, new: object = None, target: Hashable = None, **options: Unpack[Predict]
    ) -> Any:
        """The distribution of `target` given each row's other filled cells.

        It is a frame like `new`, with a column for each state, or `mean` and `sd`. With `set` or
        `given`, as in `imset.predict`, `new` may be left out.
        """
        return predicted(self, new, target, options)

    def to_frame(self) -> Any:
        """A row for each edge: `from`, `to` and `directed`, and what was measured of it.

        That is its losses under `edge_support`, or a bootstrap's `strength` and `direction`.
        """
        strengths = self._fields.get("bootstrap", {}).get("strengths", [])
        measured = {}
        for edge in [*(self._fields.get("edge_support") or []), *strengths]:
            ends = self._labels.name(edge["from"]), self._labels.name(edge["to"])
            measured[ends] = edge
            measured.setdefault(ends[::-1], edge)
        edges = [(ends, True) for ends in self.arrows] + [(ends, False) for ends in self.lines]
        rows = [
            {**measured.get(ends, {}), "from": ends[0], "to": ends[1], "directed": directed}
            for ends, directed in edges
        ]
        return _frames.of_records(rows, self._library, ["from", "to", "directed"])

    def coefficients(self) -> Any:
        """A frame of the fitted regressions' terms, each with its estimate and standard error."""
        rows = json.loads(self._call("coefficients")["json"])
        rows = [{**row, "variable": self._labels.name(row["variable"])} for row in rows]
        return _frames.of_records(rows, self._library)

    def to_networkx(self, *, essential: bool = False) -> Any:
        """The DAG as a `networkx.DiGraph`, whose edges say whether they are `compelled`.

        With `essential`, it has the `arrows`, and each of the `lines` as an arc both ways.
        """
        return _convert.to_networkx(self, essential)

    def to_pgmpy(self) -> Any:
        """The fitted discrete or linear Gaussian network, for pgmpy."""
        return _convert.to_pgmpy(self._nodes(), self._labels)

    def to_pyagrum(self) -> Any:
        """The fitted network as pyAgrum's `BayesNet`, or its `CLG` for measurements."""
        return _convert.to_pyagrum(self._nodes(), self._labels)

    def save(self, path: str | os.PathLike[str], *, focus: Hashable | None = None) -> None:
        """Writes the format that the extension names, such as .html, .json, .svg, .bif or .csv.

        With `focus`, a picture shows only that variable and its neighbourhood. A .png or a .pdf
        needs matplotlib.
        """
        file = Path(os.path.expanduser(path))
        if file.suffix.lower() in _plot.FORMATS:
            _plot.save(self.render("svg", focus=focus), file)
        else:
            self._call("save", path=file, focus=focus)

    def plot(self, ax: Any = None, *, focus: Hashable | None = None) -> Any:
        """Draws the graph and its key on matplotlib's axes, or on new ones, and returns them."""
        return _plot.plot(self.render("svg", focus=focus), ax)

    def render(self, format: str, *, focus: Hashable | None = None) -> str:
        """The result in a format of the command line, such as "dot", "svg" or "model-string"."""
        return str(self._call("render", format=format, focus=focus)["text"])

    def _call(self, command: str, **arguments: object) -> dict[str, Any]:
        return call(command, {"result": self, **arguments}, self._table)

    def _nodes(self) -> list[_convert.Node]:
        return list(json.loads(self._call("network")["json"])["nodes"])

    def _argument(self) -> dict[str, str]:
        return {"json": self._json}

    def __getstate__(self) -> dict[str, Any]:
        frame = {"labels": self._labels.columns, "library": self._library}
        return {"json": self._json, "notes": self.notes, **frame}

    def __setstate__(self, state: dict[str, Any]) -> None:
        # Releases up to 0.1.1 pickled the text of a note alone.
        notes = [(note, getattr(note, "kind", "other")) for note in state["notes"]]
        Result.__init__(self, {"table": None, "json": state["json"], "notes": notes})
        self._labels, self._library = Labels(state["labels"]), state["library"]

    def __str__(self) -> str:
        return self.render("text").rstrip("\n")

    def __repr__(self) -> str:
        sizes = (
            f"{len(self.variables)} variables, {len(self.arrows)} arrows, {len(self.lines)} lines"
        )
        return f"<imset.Result: {self.status}, score {self.score}, {sizes}>"

    def _repr_svg_(self) -> str | None:
        try:
            return self.render("svg")
        except Error:
            # Too large to draw: Jupyter then shows the text.
            return None


def predicted(graph: object, new: Any, target: Hashable, options: Any) -> Any:
    """`imset.predict`, once its graph and its data are arguments."""
    rows, data = None if new is None else _frames.source("new", new), options.get("data")
    result = graph if isinstance(graph, Result) else None
    arguments = {
        "graph": graph,
        "new": rows,
        "target": None if target is None else str(target),
        **options,
    }
    columns = call("predict", arguments, result._table if result else None)["columns"]
    labels = (
        data.labels if isinstance(data, _frames.Frame) else result._labels if result else Labels()
    )
    kept = _kept(new, rows, columns)
    columns = columns[len(kept) :]
    names = labels.states(str(target), [name for name, _, _ in columns])
    library = _frames.library_of(rows)
    named: list[Any] = [
        (name, None, cells) for name, (_, _, cells) in zip(names, columns, strict=True)
    ]
    # A last row of totals is left out.
    index = new.index[: len(columns[0][2])] if library == "pandas" else None
    return _frames.build(kept + named, library, index)


def _kept(new: Any, rows: object, columns: list[Any]) -> list[Any]:
    """The columns that lead a prediction. A frame's own keep their labels and types."""
    kept = [column for column in columns if column[1] is not None]
    if not isinstance(rows, _frames.Frame) or rows.library is None:
        return kept
    labels = [rows.labels.name(name) for name, _, _ in kept]
    own = [getattr(new[label], "array", new[label])[: len(columns[0][2])] for label in labels]
    return [(label, None, cells) for label, cells in zip(labels, own, strict=True)]
