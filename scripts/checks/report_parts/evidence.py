"""Support, knowledge, rival networks and regressions, each held against the run's JSON."""

from collections import Counter
from pathlib import Path
from typing import Any

from .reader import Reader

# Scrolls an edge into view, and gives a point of the window on it: near its start, where the
# edges of a box crowd, unless a share of its length is given.
POINT_ON = """(edge, share) => {
  edge.closest("#viewport").scrollIntoView({ block: "center" });
  edge.scrollIntoView({ block: "center", inline: "center" });
  const path = edge.querySelector("path");
  const length = share ? share * path.getTotalLength() : 8;
  const { x, y } = path.getPointAtLength(length).matrixTransform(path.getScreenCTM());
  return [x, y];
}"""


def unmeasured_edges_are_marked_and_not_ranked_weakest(reader: Reader) -> None:
    reader.open("hard")
    support = reader.result["edge_support"]
    unmeasured = sum(edge["if_absent"]["kind"] == "interval" for edge in support)
    assert reader.find(".edge > path[stroke-dasharray='2 3']").count() == unmeasured
    assert unmeasured and "not measured" in reader.text("figcaption")
    # They stay last however the table is sorted.
    for _ in range(2):
        reader.press(reader.find("#links th button", "for the link"))
        cells = reader.column("#links", "Evidence for the link")
        unknown = ["not measured" in cell for cell in cells]
        assert sum(unknown) == unmeasured and unknown == sorted(unknown)


def a_forced_edge_is_marked_and_the_knowledge_listed(reader: Reader) -> None:
    reader.open("known")
    forced = reader.edge("Satisfaction", "Distance (km)")
    assert "forced" in forced.get_attribute("aria-label") and "forced" in reader.text("figcaption")
    assert forced.locator("> path[stroke='#fff']").count() == 1, "it is a twin line"
    assert "require Satisfaction — Distance (km)" in reader.text("#assumptions")
    drawn = [edge.get_attribute("aria-label").split("\n")[0] for edge in reader.find(".edge").all()]
    assert "Children at home? → Own a car?" in drawn
    assert sorted(row[0] for row in reader.rows("#links")) == sorted(drawn)
    assumed = {" → ".join(arrow) for arrow in reader.result["assumed_arrows"]["knowledge"]}
    assert "Distance (km) → How do you travel?" in assumed
    columns = ["Link", "Direction", "Evidence for the direction"]
    for link, *told in zip(*(reader.column("#links", name) for name in columns), strict=True):
        assert ["assumed" in cell for cell in told] == [link in assumed] * 2, link
    reader.pick("Satisfaction")
    assert "forced by the prior knowledge" in reader.text(".open").lower()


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


def only_in_each(reader: Reader) -> list[int]:
    panes = reader.find("#viewport .pane").all()
    return [pane.locator(".edge[aria-label*='only in this']").count() for pane in panes]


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
    reader.press(row.locator(".show"))
    turned = expected[place].total() - expected[place]["added"] - expected[place]["removed"]
    assert only_in_each(reader) == [expected[place]["removed"], expected[place]["added"]]
    assert reader.find(".edge[aria-label*='direction differs']").count() == 2 * turned
    assert reader.sees(reader.find("#banner")) and summaries[place] in reader.text("#banner")
    with reader.page.expect_download() as download:
        reader.press(reader.find("#save-svg"))
    saved = Path(download.value.path()).read_text(encoding="utf-8")
    assert saved.count('class="pane"') == 2 and f"Rank {place + 2}" in saved
    reader.press(reader.find("#banner button"))
    assert not reader.find("#viewport .pane").count()


def a_bootstrap_gives_each_edge_its_strength(reader: Reader) -> None:
    reader.open("bootstrap")
    assert all(f"found in {share}%" in reader.text("figcaption") for share in [50, 75, 100])
    arcs = {(arc["from"], arc["to"]): arc for arc in reader.result["bootstrap"]["strengths"]}
    ends = min(map(tuple, reader.result["dag"]), key=lambda arc: arcs[arc]["strength"])
    strength = f"found in {round(100 * arcs[ends]['strength'])}% of the resamples"
    if reader.by_keys:
        reader.pick(ends[0])
        assert strength in reader.find(f".open li:has(a:has-text('{ends[1]}'))").text_content()
    else:
        point = reader.edge(*ends).evaluate(POINT_ON, 0.5)
        reader.settle()
        (reader.page.touchscreen.tap if reader.by_touch else reader.page.mouse.move)(*point)
        assert strength in reader.text("#tooltip:visible")
    assert "a line may lean one way" in reader.find("#guide").text_content()
    for link, strength, tag, _, direction, words in reader.rows("#links"):
        leans = "—" in link and abs(int(direction[:-1]) - 50) > 10
        assert strength and (not leans or "lean one way" in words), link
        assert ("in doubt" in tag) == ("→" in link and int(direction[:-1]) < 75), link


def fitted(reader: Reader, kind: str) -> Any:
    nodes = [node for node in reader.result["network"]["nodes"] if node["kind"] == kind]
    return max(nodes, key=lambda node: len(node["parents"]))


def regressions_are_shown(reader: Reader) -> None:
    reader.open("limited")
    node = fitted(reader, "regression")
    reader.pick(node["name"])
    [equation] = node["equations"]
    numbers = [equation["intercept"], *equation["coefficients"]]
    for (_, cell), number in zip(reader.rows(".open"), numbers, strict=True):
        shown, low, high = map(float, cell.replace("−", "-").replace("to", "").split())
        assert low < number < high and abs(shown - number) < (high - low) / 20, cell
    assert "held fixed" in reader.text(".open .relations")
    reader.open("mixed")
    node = fitted(reader, "regression")
    reader.pick(node["name"])
    assert len(reader.rows(".open")) == len(node["equations"]) > 1


def a_softmax_is_shown_as_chances(reader: Reader) -> None:
    reader.open("softmax")
    reader.pick("species")
    rows = reader.rows(".open .table:has(th:has-text('bill_length_mm'))")
    lengths = [float(row[0]) for row in rows]
    chances = [[float(cell[:-1]) for cell in row[1:]] for row in rows]
    assert len(rows) == 5 and lengths == sorted(lengths)
    assert all(abs(sum(row) - 100) < 0.2 for row in chances)
    # The Adelie penguin, which comes first, has the shortest bill.
    assert chances[0][0] > chances[-1][0] + 30, chances


def the_cost_of_the_parent_limit_is_shown(reader: Reader) -> None:
    reader.open("limited")
    beyond = reader.result["beyond_limit"]
    needed = max(Counter(child for _, child in beyond["dag"]).values())
    told = reader.text("#limit")
    assert f"{beyond['score'] - reader.result['score']:,.1f} points more" in told, told
    assert f"up to {needed} arrows" in told and "--max-parents auto" in told, told
    reader.press(reader.find("#limit .show"))
    added = set(map(frozenset, beyond["dag"])) - set(map(frozenset, reader.result["dag"]))
    assert only_in_each(reader)[1] == len(added) > 0


READ = [
    a_forced_edge_is_marked_and_the_knowledge_listed,
    regressions_are_shown,
    a_softmax_is_shown_as_chances,
    the_cost_of_the_parent_limit_is_shown,
    unmeasured_edges_are_marked_and_not_ranked_weakest,
]
HANDLED = [a_runner_up_is_shown_on_the_picture, a_bootstrap_gives_each_edge_its_strength]
