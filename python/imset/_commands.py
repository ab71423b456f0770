"""The functions, one for each command."""

from __future__ import annotations

import json
import os
from collections.abc import Hashable, Iterable, Mapping
from typing import TYPE_CHECKING, Any

from . import _frames
from . import options as kinds
from ._call import call
from ._figures import Effect, Figures, Validation
from ._filled import filled
from ._frames import source
from ._knowledge import is_frame, named_pairs
from ._labels import Labels
from ._result import Result, predicted

if TYPE_CHECKING:
    from typing_extensions import Unpack


def solve(data: object, **options: Unpack[kinds.Solve]) -> Result:
    """The best network for a table, with a proof.

    At a limit, after Ctrl-C, or when its budget of about half a minute's work ends, it is the best
    found, and its `status` says so. Gaps are filled by structural EM, whose proof covers only the
    completed table.

    Args:
        data: A pandas or polars frame, an Arrow table, a NumPy array, a dict of columns, or the
            path of a table or of local scores. A categorical is discrete, an ordered one is scored
            by its ranks, and numbers are numbers unless the table shows otherwise.
        **options: Such as `knowledge`, `weights`, `cluster`, `exclude`, `top`, `time_limit`,
            `score` and `max_parents` (None for no limit). See `imset.options.Solve`.
    """
    return _learned("solve", data, options)


def learn(data: object, algorithm: kinds.Algorithm | str, **options: Unpack[kinds.Learn]) -> Result:
    """A network by a heuristic, which proves nothing and has no parent limit unless given one.

    Args:
        data: As for `solve`.
        algorithm: One of `imset.options.Algorithm`, such as "orders" or "pc".
        **options: See `imset.options.Learn`.
    """
    return _learned("learn", data, {"algorithm": algorithm, **options})


def bootstrap(data: object, replicates: int, **options: Unpack[kinds.Bootstrap]) -> Result:
    """The averaged network of resampled tables.

    `result.bootstrap["strengths"]` says how often each edge appeared, and in which direction.
    """
    return _learned("bootstrap", data, {"replicates": replicates, **options})


def cv(data: object, folds: int | None = None, **options: Unpack[kinds.Cv]) -> Validation:
    """The held-out log-likelihood of each setting, such as `ess=[1, 10, 100]`.

    `score`, `penalty`, `edge_penalty` and `max_parents` take lists too. `folds` is how many parts
    the rows are split into.
    """
    table = source("data", data)
    return Validation(call("cv", {"data": table, "folds": folds, **options}), table)


def inspect(data: object, **options: Unpack[kinds.Inspect]) -> Figures:
    """How a table will be read, what a solve will cost, and the arguments that suit it."""
    return Figures(call("inspect", {"data": source("data", data), **options}))


def evaluate(
    graph: object, data: object, test: object = None, **options: Unpack[kinds.Evaluate]
) -> Figures:
    """The `score` and the `local_scores` of a given graph.

    Args:
        graph: A `Result`, a networkx or pgmpy graph, a list or a frame of (parent, child), a model
            string such as "[a][b|a]", or the path of any graph file.
        data: The table to score it on.
        test: Held-out rows, whose log-likelihood is wanted too.
        **options: See `imset.options.Evaluate`.
    """
    held_out = None if test is None else source("test", test)
    arguments = {"graph": _graph("graph", graph), "data": source("data", data), "test": held_out}
    return Figures(call("evaluate", {**arguments, **options}))


def compare(graph: object, truth: object, **options: Unpack[kinds.Compare]) -> Figures:
    """How far one equivalence class is from another: `shd`, `skeleton_errors` and more.

    Each is a graph as for `evaluate`. With `as_printed`, the edges are compared as they stand.
    """
    graphs = {"graph": _graph("graph", graph), "truth": _graph("truth", truth)}
    return Figures(call("compare", {**graphs, **options}))


def predict(
    graph: object,
    data: object = None,
    *,
    new: object = None,
    target: Hashable,
    **options: Unpack[kinds.Predict],
) -> Any:
    """The distribution of `target` given the other filled cells of each row of `new`.

    The graph is fitted to `data`. Without that, it must be a `Result` or a network's file.
    The answer is a frame like `new`, with a column for each state, or `mean` and `sd`.
    `set={"x": 1}` takes x as set from outside, and `given` as observed; `new` may then be left out.
    """
    training = {} if data is None else {"data": source("data", data)}
    return predicted(_graph("graph", graph), new, target, {**training, **options})


def effect(
    graph: object,
    data: object,
    cause: Hashable,
    outcome: Hashable,
    **options: Unpack[kinds.Effect],
) -> Effect:
    """What `cause` does to `outcome`: what to adjust for, the estimate and its interval.

    Args:
        graph: As for `evaluate`.
        data: The rows to estimate it from.
        cause: The variable that would be changed.
        outcome: The variable that it may act on.
        **options: Such as `from_` and `to`, the cause's two values, and `replicates`, which learns
            the graph again for each resample. See `imset.options.Effect`.
    """
    table = source("data", data)
    asked = {"cause": str(cause), "outcome": str(outcome)}
    return Effect(
        call("effect", {"graph": _graph("graph", graph), "data": table, **asked, **options}), table
    )


def impute(
    graph: object, data: object = None, *, new: object = None, **options: Unpack[kinds.Impute]
) -> Any:
    """A copy of the frame with each blank filled by its mean or its mode, given its row.

    With `draws=N` it is a list of N frames, for multiple imputation. With `new`, that frame is
    filled instead, and a `Result` then needs no `data`. A file is filled into the file at `path`.
    """
    given = {name: rows for name, rows in (("data", data), ("new", new)) if rows is not None}
    tables = {name: source(name, rows) for name, rows in given.items()}
    table = graph._table if isinstance(graph, Result) else None
    reply = call("impute", {"graph": _graph("graph", graph), **tables, **options}, table)
    name = "data" if new is None else "new"
    if not isinstance(frame := tables[name], _frames.Frame):
        return None
    copies = [filled(given[name], frame, fillings) for fillings in json.loads(reply["json"])]
    return copies[0] if options.get("draws") is None else copies


def sample(network: Result | kinds.Path, rows: int, **options: Unpack[kinds.Sample]) -> Any:
    """A frame of rows drawn from a `Result`, a network's file, or a "random" network.

    `set={"x": 1}` draws them as if x had been set from outside, and `given` as if observed.
    """
    result = network if isinstance(network, Result) else None
    labels = result._labels if result else Labels()
    arguments = {"network": network, "rows": rows, **options}
    columns = [
        (labels.name(name), states and labels.states(name, states), cells)
        for name, states, cells in call("sample", arguments, result._table if result else None)[
            "columns"
        ]
    ]
    return _frames.build(columns, result._library if result else None)


def export(data: object, path: kinds.Path, **options: Unpack[kinds.Export]) -> str:
    """Writes the integer program as .lp or .mps, and returns the commands that solve it."""
    arguments = {"data": source("data", data), "path": path}
    return str(call("export", {**arguments, **_with_start(options)})["text"])


def _learned(command: str, data: object, options: Mapping[str, object]) -> Result:
    table = source("data", data)
    return Result(call(command, {"data": table, **_with_start(options)}), table)


def _with_start(options: Mapping[str, object]) -> Mapping[str, object]:
    start = options.get("warm_start")
    return options if start is None else {**options, "warm_start": _graph("warm_start", start)}


def _graph(argument: str, graph: Any) -> object:
    if isinstance(graph, Result | str | os.PathLike):
        return graph
    if hasattr(graph, "is_directed") and graph.is_directed():
        variables = [str(node) for node in graph.nodes]
        return {"variables": variables, "arcs": named_pairs(argument, graph.edges())}
    if (is_frame(graph) or isinstance(graph, Iterable)) and not hasattr(graph, "is_directed"):
        return {"arcs": named_pairs(argument, graph)}
    raise TypeError(
        f"`{argument}` must be a Result, a directed graph, a list of arcs, a model string or a "
        f"path, not {type(graph).__name__}"
    )
