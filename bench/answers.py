"""The right answer for each table in the benchmark's folder `defaults`."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

Edges = set[frozenset[str]]


def path(*names: str) -> Callable[[Edges], bool]:
    return lambda edges: edges == set(map(frozenset, pairwise(names)))


def at_most(count: int) -> Callable[[Edges], bool]:
    return lambda edges: len(edges) <= count


def derived(result: Any) -> dict[str, set[str]]:
    return {own["variable"]: set(own["from"]) for own in result.get("derived", [])}


def notes_subjects(result: Any) -> bool:
    decisions = result["input"]["decisions"]
    is_noted = any(own["kind"] in ("subjects", "cluster") for own in decisions)
    return is_noted and "subject" not in result["variables"]


@dataclass(frozen=True)
class Answer:
    words: str
    # What any learner's edges must be, and what else a result of imset's must say.
    has_edges: Callable[[Edges], bool]
    says: Callable[[Any], bool] = lambda _: True

    def is_met(self, result: Any) -> bool:
        return self.has_edges(set(map(frozenset, result["dag"]))) and self.says(result)


ANSWERS = {
    "nested": Answer("town – region – income – spend", path("town", "region", "income", "spend")),
    "skip-pattern": Answer("smokes – amount – fev", path("smokes", "amount", "fev")),
    "one-odd-row": Answer("`m` is isolated", lambda edges: all("m" not in edge for edge in edges)),
    "total": Answer(
        "a – d, and `total` derived from a, b and c",
        lambda edges: edges == {frozenset("ad"), *(frozenset((part, "total")) for part in "abc")},
        lambda result: derived(result) == {"total": set("abc")},
    ),
    "rounded-copies": Answer(
        "`optimal`, with two derived columns",
        lambda edges: {frozenset(("celsius", "fahrenheit")), frozenset(("net", "gross"))} <= edges,
        lambda result: result["status"] == "optimal" and len(derived(result)) == 2,
    ),
    "proxy": Answer("test – carrier – level", path("test", "carrier", "level")),
    "interaction": Answer(
        "drug → response ← gene",
        path("drug", "response", "gene"),
        lambda result: (
            [arc[1] for arc in result["essential_graph"]["directed"]] == ["response"] * 2
        ),
    ),
    "u-shape": Answer("temperature – energy", path("temperature", "energy")),
    "twenty-values": Answer("score – outcome", path("score", "outcome")),
    "panel": Answer("no edge, and a note on the subjects", at_most(0), notes_subjects),
    "eighteen-rows": Answer("x – y – z", path("x", "y", "z")),
    "noise-20x30": Answer("at most 5 edges", at_most(5)),
    "noise-60x80": Answer("at most 5 edges", at_most(5)),
    "rare-events": Answer("at most 2 edges", at_most(2)),
}
