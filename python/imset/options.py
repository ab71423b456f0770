# Made from src/options/table.rs by scripts/options.
"""The keyword arguments of each function.

`None` stands for the default, except that `max_parents=None` means no limit.
"""

from __future__ import annotations

import os
from collections.abc import Hashable, Iterable, Mapping
from typing import Any, Literal, TypedDict

from ._knowledge import Knowledge

Path = str | os.PathLike[str]
Names = Hashable | Iterable[Hashable]
Score = Literal[
    "bdeu",
    "bic",
    "aic",
    "loglik",
    "bic-g",
    "aic-g",
    "loglik-g",
    "bge",
    "bic-cg",
    "aic-cg",
    "loglik-cg",
    "dg",
    "mixed",
    "auto",
]
Algorithm = Literal[
    "relax",
    "pc",
    "edge-opt",
    "hybrid",
    "hill-climb",
    "ges",
    "orders",
]
Solver = Literal[
    "auto",
    "branch-and-cut",
    "highs",
    "cbc",
    "dp",
]
Formulation = Literal[
    "lifted",
    "pure",
    "family",
]
Cuts = Literal[
    "root",
    "none",
]
Test = Literal[
    "auto",
    "g2",
    "chi2",
    "fisher-z",
    "lr",
]
Missing = Literal[
    "state",
    "drop-rows",
    "error",
    "em",
]
Decimal = Literal[
    "point",
    "comma",
]
Discretize = Literal[
    "quantile",
    "interval",
    "none",
]
_COLUMNS = {
    "as_written",
    "cluster",
    "continuous",
    "counts",
    "discrete",
    "exclude",
    "include",
    "interventions",
    "keep",
    "ordinal",
    "time",
    "weights",
}
_PATHS = {
    "certificate",
    "columns",
    "journal",
    "knowledge",
    "path",
    "save_network",
    "save_table",
}


class _Score(TypedDict, total=False):
    #: The criterion to maximise. One of "bdeu", "bic", "aic", "loglik", "bic-g", "aic-g",
    #: "loglik-g", "bge", "bic-cg", "aic-cg", "loglik-cg", "dg", "mixed", "auto". The default is
    #: "auto".
    score: Score | str | None
    #: BDeu's equivalent sample size. It is from 1e-12 to 1000000. The default is 1.
    ess: float | None
    #: Multiplies the penalty of a BIC, an AIC, dg or mixed; more gives fewer edges. It is above 0
    #: and at most 1000000. The default is 1.
    penalty: float | None
    #: What each edge costs on top of the score; `auto` is ln(n-1) for n variables. It is from 0 to
    #: 1000000. The default is auto if the score is auto, otherwise 0.
    edge_penalty: float | str | None


class _MaxParents(TypedDict, total=False):
    #: Most parents of any variable; `auto` proves as many as a budget of work allows. The default
    #: is "auto".
    max_parents: int | str | None


class _Knowledge(TypedDict, total=False):
    #: Required and forbidden arcs and adjacencies, and tiers, in our format or Tetrad's.
    knowledge: Knowledge | Path | None
    #: Groups of names in causal order: no arc runs from a later one to an earlier one.
    tiers: Iterable[Iterable[Hashable]] | None


class _Algorithm(TypedDict, total=False):
    #: Learn with this heuristic in place of exact search. One of "relax", "pc", "edge-opt",
    #: "hybrid", "hill-climb", "ges", "orders".
    algorithm: Algorithm | str | None


class _Solver(TypedDict, total=False):
    #: The exact solver. One of "auto", "branch-and-cut", "highs", "cbc", "dp". The default is
    #: "auto".
    solver: Solver | str | None


class _Formulation(TypedDict, total=False):
    #: The integer program to use. One of "lifted", "pure", "family". The default is "lifted".
    formulation: Formulation | str | None
    #: Start from this graph, or with `relax` from the RELAX heuristic's.
    warm_start: object


class _Test(TypedDict, total=False):
    #: The test of independence. One of "auto", "g2", "chi2", "fisher-z", "lr". The default is
    #: "auto".
    test: Test | str | None
    #: A p-value above this counts as independence. It is between 0 and 1. The default is 0.05.
    alpha: float | None
    #: Condition a test on at most this many variables. The default is no limit.
    max_depth: int | None
    #: Run RELAX exactly as published, which is far slower.
    published: bool | None


class _Set(TypedDict, total=False):
    #: Set this variable from outside, as an experiment would; may be repeated.
    set: Mapping[Any, object] | None
    #: Take this variable as observed in every row; may be repeated.
    given: Mapping[Any, object] | None


class _Transpose(TypedDict, total=False):
    #: An adjacency matrix has i -> j in row j, as Tetrad's amat.cpdag does, and not in row i.
    transpose: bool | None


class _TimeLimit(TypedDict, total=False):
    #: Stop after this long, reading and scoring included, with the best graph so far.
    time_limit: float | None
    #: Stay within this much memory, such as 500M or 4G; a bare number is megabytes. The default is
    #: 60% of the machine's.
    memory_limit: float | str | None
    #: Threads to use. It is from 1 to 1024. The default is all cores.
    threads: int | None
    #: Show a progress bar. The default is on, if interactive.
    progress: bool | None


class _Seed(TypedDict, total=False):
    #: Seed of every random choice. The default is 0.
    seed: int | None


class _Profile(TypedDict, total=False):
    #: Report the time and the work of each phase: on standard error, and in a result's `stats`.
    profile: bool | None


class _Raw(TypedDict, total=False):
    #: Turn off every rule for columns: each distinct cell is a state.
    raw: bool | None
    #: More cells that mean missing, such as -99,unknown.
    na: Names
    #: Cells that are data although they look missing, such as NA or -999.
    not_na: Names
    #: The decimal mark, where the cells leave it open. One of "point", "comma".
    decimal: Decimal | str | None
    #: Keep columns that look like identifiers, free text or counts.
    include: Names
    #: Leave columns out.
    exclude: Names
    #: Take these columns for measurements, however few their values.
    continuous: Names
    #: Take each value of these columns for a state, however many they are.
    discrete: Names
    #: Take these columns for ordered levels, which are scored by their ranks.
    ordinal: Names
    #: Take these columns' cells as written: no merged spellings, missing codes or units.
    as_written: Names
    #: The column that says how many equal rows each row stands for.
    counts: Hashable | None
    #: The column of survey weights.
    weights: Hashable | None
    #: The column that names the variables set in each row, with ; between them.
    interventions: Hashable | None
    #: The column that names each row's subject, where a subject has several rows.
    cluster: Hashable | None
    #: Join each row to its subject's rows at this many earlier times, as NAME_lag1 and so on. It is
    #: from 1 to 100.
    lags: int | None
    #: The column that gives each row's time, for lags.
    time: Hashable | None
    #: Bins for a column of over 20 distinct numbers. It is from 2 to 1000. The default is 3.
    bins: int | None
    #: How to cut such a column. One of "quantile", "interval", "none". The default is "quantile".
    discretize: Discretize | str | None
    #: Merge all states that differ only in case, even AA and aa.
    ignore_case: bool | None
    #: Kinds, cut points, states, missing codes and labels by column (TOML; `inspect -o` writes a
    #: draft).
    columns: Path | None
    #: Write the table as analysed: .csv or .tsv, with .gz to compress it.
    save_table: Path | None
    #: The text's encoding, such as windows-1252. The default is UTF-8, or as a byte-order mark
    #: says.
    encoding: str | int | None
    #: The sheet of a workbook, by name or number. The default is the first visible table.
    sheet: str | int | None
    #: What separates cells: one character, `tab` or `blanks`. The default is detected from the
    #: text.
    delimiter: str | int | None
    #: Pass over this many lines at the top.
    skip: int | None
    #: The first row holds names, even if it looks like data.
    header: bool | None
    #: The first row is data; columns are called V1, V2, ....
    no_header: bool | None
    #: Rows of names; with 2, a name is "question: option". It is from 0 to 255.
    header_rows: int | None
    #: Read last rows that hold totals or notes as data.
    keep_footer: bool | None
    #: The row below the names gives each column's number of states.
    arities: bool | None


class _Missing(TypedDict, total=False):
    #: What to do about missing cells. One of "state", "drop-rows", "error", "em". The default is
    #: "em".
    missing: Missing | str | None


class _Path(TypedDict, total=False):
    #: Also write a report of the effect and the graph.
    path: Path | None


class Solve(
    _Score,
    _MaxParents,
    _Knowledge,
    _Solver,
    _Formulation,
    _Transpose,
    _TimeLimit,
    _Seed,
    _Profile,
    _Raw,
    _Missing,
    total=False,
):
    """For `solve`."""

    #: Also find this many best equivalence classes. It is at least 1.
    top: int | None
    #: Also find how much the best network loses without each edge.
    edge_support: bool | None
    #: Also write a proof of the bound, which imset-check verifies.
    certificate: Path | None


class Inspect(
    _Score,
    _MaxParents,
    _Knowledge,
    _TimeLimit,
    _Seed,
    _Raw,
    _Missing,
    total=False,
):
    """For `inspect`."""


class Export(
    _Score,
    _MaxParents,
    _Knowledge,
    _Formulation,
    _Transpose,
    _TimeLimit,
    _Seed,
    _Raw,
    _Missing,
    total=False,
):
    """For `export`."""

    #: Which cuts to add; the file is complete without any. One of "root", "none". The default is
    #: "root".
    cuts: Cuts | str | None


class Learn(
    _Score,
    _MaxParents,
    _Knowledge,
    _Test,
    _TimeLimit,
    _Seed,
    _Profile,
    _Raw,
    _Missing,
    total=False,
):
    """For `learn`."""


class Evaluate(
    _Score,
    _Transpose,
    _TimeLimit,
    _Seed,
    _Raw,
    _Missing,
    total=False,
):
    """For `evaluate`."""


class Predict(
    _Score,
    _Set,
    _Transpose,
    _TimeLimit,
    _Seed,
    _Raw,
    _Missing,
    total=False,
):
    """For `predict`."""

    #: Copy these columns of the new rows, such as an identifier, before the predictions.
    keep: Names


class Effect(
    _Score,
    _MaxParents,
    _Knowledge,
    _Algorithm,
    _Transpose,
    _TimeLimit,
    _Seed,
    _Raw,
    _Missing,
    _Path,
    total=False,
):
    """For `effect`."""

    #: Also learn the graph again from this many resampled tables, for an interval that does not
    #: take it as given. It is from 1 to 1000000.
    replicates: int | None
    #: The cause's value before the change. The default is its first state.
    from_: Hashable | None
    #: The cause's value after it. The default is each other state, or one unit more.
    to: Hashable | None


class Impute(
    _Score,
    _Transpose,
    _TimeLimit,
    _Seed,
    _Raw,
    _Path,
    total=False,
):
    """For `impute`."""

    #: Draw this many completed tables, for multiple imputation, in place of the best guess. It is
    #: from 1 to 10000.
    draws: int | None


class Compare(
    _Transpose,
    _TimeLimit,
    total=False,
):
    """For `compare`."""

    #: Compare the edges as printed or drawn, and not the equivalence classes.
    as_printed: bool | None


class Sample(
    _Set,
    _TimeLimit,
    _Seed,
    total=False,
):
    """For `sample`."""

    #: How many variables. It is from 2 to 200. The default is drawn from 15 to 25.
    variables: int | None
    #: Most parents of any variable. It is from 1 to 200. The default is 4.
    max_parents: int | None
    #: Most children of any variable. It is from 1 to 200. The default is 5.
    max_children: int | None
    #: Most states of any variable. It is from 2 to 1000. The default is 5.
    max_states: int | None
    #: Also write the network: as .json, .net or .xdsl if the name ends so, and otherwise as BIF.
    save_network: Path | None


class Bootstrap(
    _Score,
    _MaxParents,
    _Knowledge,
    _Algorithm,
    _Solver,
    _Test,
    _TimeLimit,
    _Seed,
    _Profile,
    _Raw,
    _Missing,
    total=False,
):
    """For `bootstrap`."""

    #: Edges stronger than this, or in every replicate, make the averaged graph. It is above 0 and
    #: at most 1. The default is 0.5.
    threshold: float | None
    #: Stop each replicate after this long, and count its best graph.
    replicate_time_limit: float | None
    #: Save the replicates here as they end, go on from those that it holds, and keep the file.
    journal: Path | None


class Cv(
    _Knowledge,
    _Algorithm,
    _Solver,
    _Test,
    _TimeLimit,
    _Seed,
    _Raw,
    _Missing,
    total=False,
):
    """For `cv`."""

    #: Scores to try: all discrete, all Gaussian or all mixed. One of "bdeu", "bic", "aic",
    #: "loglik", "bic-g", "aic-g", "loglik-g", "bge", "bic-cg", "aic-cg", "loglik-cg", "dg",
    #: "mixed", "auto". The default is "auto".
    score: Score | str | Iterable[Score | str] | None
    #: Equivalent sample sizes to try. The default is 1.
    ess: float | Iterable[float] | None
    #: Multipliers of the penalty to try. The default is 1.
    penalty: float | Iterable[float] | None
    #: Prices of an edge to try; `auto` is one. The default is auto if the score is auto, otherwise
    #: 0.
    edge_penalty: float | str | Iterable[float | str] | None
    #: Parent limits to try; `none` and `auto` are two. The default is "auto".
    max_parents: int | str | Iterable[int | str | None] | None
