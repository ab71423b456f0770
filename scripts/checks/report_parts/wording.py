"""What the page says, and where, before the reader does anything."""

import re

from .reader import Reader
from .samples import AWKWARD


def the_picture_is_explained_in_plain_words(reader: Reader) -> None:
    reader.open("commute")
    terms = reader.find("#explorer #guide dt:visible").all_inner_texts()
    assert terms == ["A box", "An arrow", "A line", "No link"], terms
    glossary = reader.find("#glossary dt").all_inner_texts()
    for word in ["DAG", "BDeu", "ess", "Score"]:
        assert any(word in term for term in glossary), word
    lead = reader.text("#summary") + reader.text("#picture")
    assert not re.search(r"DAG|BDeu|\bess\b|equivalen|optimal", lead), lead
    assert "How do you travel? depends directly on Distance (km) and Own a car?" in lead
    notes = reader.text("#notes")
    assert "“Respondent” looks like an identifier" in notes and not re.search("`|--|‹", notes), (
        notes
    )
    assert reader.find("main > section").last.locator("#progress, #command").count() == 2


def the_picture_has_a_name_and_its_edges_are_text(reader: Reader) -> None:
    reader.open("commute")
    name = "A network of 7 variables and 5 links"
    assert reader.page.get_by_role("group", name=name).count() == 1
    assert reader.page.get_by_role("button", name="Site", exact=True).count() == 1
    for sample in ["commute", "default"]:
        reader.open(sample)
        graph = reader.result["essential_graph"]
        links = [f"{a} → {b}" for a, b in graph["directed"]]
        links += [f"{a} — {b}" for a, b in graph["undirected"]]
        assert sorted(row[0] for row in reader.rows("#links")) == sorted(links)


def an_unproved_result_says_so_at_the_top(reader: Reader) -> None:
    for sample in ["andes", "hard"]:
        reader.open(sample)
        verdict, bound = reader.text("#verdict"), reader.result["bound"]
        assert "Not proved" in verdict and "time_limit" not in reader.text("#summary"), verdict
        assert reader.sees(reader.find("#verdict"))
        gap = (
            "Nothing is known" if bound is None else f"{bound - reader.result['score']:,.1f} points"
        )
        assert gap in verdict, verdict
    assert bound is not None and "parent sets listed" in verdict, verdict
    assert "no parent limit" not in reader.text("body")


def names_stay_text_and_fit_their_boxes(reader: Reader) -> None:
    reader.open("awkward")
    assert reader.find("script").count() == 1 and not reader.find("img, b, [src]").count()
    assert reader.find(".panel h3").all_text_contents() == AWKWARD
    overflowing = """nodes => nodes.filter((node) => [...node.querySelectorAll("text")].some(
      (line) => line.getBBox().width > node.querySelector("rect").getBBox().width)).length"""
    assert reader.find(".node").evaluate_all(overflowing) == 0


CHECKS = [
    the_picture_is_explained_in_plain_words,
    the_picture_has_a_name_and_its_edges_are_text,
    an_unproved_result_says_so_at_the_top,
    names_stay_text_and_fit_their_boxes,
]
