"""Support, knowledge, rival networks and regressions, each held against the run's JSON."""

from collections import Counter
from typing import Any

from .reader import Reader

# Scrolls an edge into view, and gives a point of the window at which it lies on top.
POINT_ON = """edge => {
  edge.scrollIntoView({ block: "center" });
  const path = edge.querySelector("path");
  const along = (share) => path.getPointAtLength(share * path.getTotalLength());
  const points = [0.5, 0.3, 0.7].map((at) => along(at).matrixTransform(path.getScreenCTM()));
  const { x, y } = points.find(({ x, y }) => edge.contains(document.elementFromPoint(x, y)));
  return [x, y];
}"""


def unmeasured_edges_are_marked_and_not_ranked_weakest(reader: Reader) -> None:
    seen = 0
    for sample in ["alarm", "hard"]:
        reader.open(sample)
        support = reader.result["edge_support"]
        unmeasured = sum(edge["if_absent"]["kind"] == "interval" for edge in support)
        seen += unmeasured
        assert reader.find(".edge > path[stroke-dasharray='2 3']").count() == unmeasured
        assert ("not measured" in reader.text("figcaption")) == bool(unmeasured)
        # They stay last however the table is sorted.
        for _ in range(3):
            unknown = ["not measured" in row[1] for row in reader.rows("#links")]
            assert sum(unknown) == unmeasured and unknown == sorted(unknown)
            reader.press(reader.find("#links th button", "for the link"))
    assert seen


def a_forced_edge_is_marked_and_the_knowledge_listed(reader: Reader) -> None:
    reader.open("known")
    forced = reader.edge("Satisfaction", "Distance (km)")
    assert "forced" in forced.get_attribute("aria-label") and "forced" in reader.text("figcaption")
    assert forced.locator("> path[stroke='#fff']").count() == 1, "it is a twin line"
    assert "require Satisfaction — Distance (km)" in reader.text("#assumptions")
    drawn = [edge.get_attribute("aria-label").split("\n")[0] for edge in reader.find(".edge").all()]
    assert "Children at home? → Own a car?" in drawn
    assert sorted(row[0] for row in reader.rows("#links")) == sorted(drawn)
    reader.pick("Satisfaction")
    assert "forced by the prior knowledge" in reader.text(".open")


def differences(first: Any, other: Any) -> Counter[str]:
    def marks(graph: Any) -> dict[frozenset[str], str | None]:
        lines: dict[frozenset[str], str | None] = dict.fromkeys(map(frozenset, graph["undirected"]))
        return lines | {frozenset(arrow): arrow[1] for arrow in graph["directed"]}

    before, after = marks(first), marks(other)
    found = Counter(added=len(after.keys() - before), removed=len(before.keys() - after))
    for pair in before.keys() & after:
        if before[pair] != after[pair]:
            was_line, is_line = before[pair] is None, after[pair] is None
            found["directed" if was_line else "undirected" if is_line else "reversed"] += 1
    return +found


def a_runner_up_is_shown_on_the_picture(reader: Reader) -> None:
    reader.open("ranked")
    best, *rivals = (rival["essential_graph"] for rival in reader.result["top"])
    expected = [differences(best, rival) for rival in rivals]
    summaries = reader.find("#runners-up summary").all_inner_texts()
    for summary, changes in zip(summaries, expected, strict=True):
        counts = sorted(int(part.split()[0]) for part in summary.split(", "))
        assert counts == sorted(changes.values()), summary
    place = max(range(len(rivals)), key=lambda place: len(expected[place]))
    row = reader.find("#runners-up tbody tr").nth(place + 1)
    row.evaluate("row => row.scrollIntoView({ block: 'center' })")
    assert all(reader.sees(cell) for cell in row.locator("td").all())
    reader.press(row.locator(".show"))
    assert Counter(reader.find(".changes text").all_text_contents()) == expected[place]
    assert reader.sees(reader.find("#banner")) and summaries[place] in reader.text("#banner")
    reader.press(reader.find("#banner button"))
    assert not reader.find(".changes, .changed").count()


def a_bootstrap_gives_each_edge_its_strength(reader: Reader) -> None:
    reader.open("bootstrap")
    assert all(f"found in {share}%" in reader.text("figcaption") for share in [50, 75, 100])
    arcs = {(arc["from"], arc["to"]): arc for arc in reader.result["bootstrap"]["strengths"]}
    ends = min(map(tuple, reader.result["dag"]), key=lambda arc: arcs[arc]["strength"])
    strength = f"found in {round(100 * arcs[ends]['strength'])}% of the resamples"
    if reader.by_keys:
        reader.pick(ends[0])
        assert strength in reader.find(".open li", ends[1]).inner_text()
    else:
        point = reader.edge(*ends).evaluate(POINT_ON)
        reader.settle()
        (reader.page.touchscreen.tap if reader.by_touch else reader.page.mouse.move)(*point)
        assert strength in reader.text("#tooltip:visible")
    assert "a line may lean one way" in reader.find("#guide").text_content()
    for link, _, direction, *remarks in reader.rows("#links"):
        leans = "—" in link and abs(int(direction[:-1]) - 50) > 10
        assert not leans or "lean one way" in remarks[-1], link


def fitted(reader: Reader, kind: str) -> Any:
    nodes = [node for node in reader.result["network"]["nodes"] if node["kind"] == kind]
    return max(nodes, key=lambda node: len(node["parents"]))


def regressions_are_shown(reader: Reader) -> None:
    reader.open("limited")
    node = fitted(reader, "regression")
    reader.pick(node["name"])
    [equation] = node["equations"]
    numbers = [equation["intercept"], *equation["coefficients"]]
    shown = [float(row[1].replace("−", "-")) for row in reader.rows(".open")]
    assert all(abs(a - b) < 1e-3 * abs(b) for a, b in zip(shown, numbers, strict=True)), shown
    for sample, kind, words in [
        ("mixed", "regression", "linear equation"),
        ("softmax", "softmax", "softmax regression"),
    ]:
        reader.finish()
        reader.open(sample)
        node = fitted(reader, kind)
        reader.pick(node["name"])
        assert len(reader.rows(".open")) == len(node["equations"]) > 1
        assert words in reader.text(".open")


def the_cost_of_the_parent_limit_is_shown(reader: Reader) -> None:
    reader.open("limited")
    beyond = reader.result["beyond_limit"]
    needed = max(Counter(child for _, child in beyond["dag"]).values())
    told = reader.text("#limit")
    assert f"{beyond['score'] - reader.result['score']:,.1f} points more" in told, told
    assert f"limit of {needed} would admit it" in told, told
    reader.press(reader.find("#limit .show"))
    added = set(map(frozenset, beyond["dag"])) - set(map(frozenset, reader.result["dag"]))
    assert reader.find(".changes g.added").count() == len(added) > 0


CHECKS = [
    unmeasured_edges_are_marked_and_not_ranked_weakest,
    a_forced_edge_is_marked_and_the_knowledge_listed,
    a_runner_up_is_shown_on_the_picture,
    a_bootstrap_gives_each_edge_its_strength,
    regressions_are_shown,
    the_cost_of_the_parent_limit_is_shown,
]
