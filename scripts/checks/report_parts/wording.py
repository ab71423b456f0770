"""What the page says, and where, before the reader does anything."""

import re

from .reader import Reader
from .samples import AWKWARD

# In pixels on the screen.
SMALLEST_LABEL = """() => 14 * document.querySelector("#viewport .node text").getScreenCTM().a"""


def the_picture_is_explained_in_plain_words(reader: Reader) -> None:
    reader.open("commute")
    terms = reader.find("#explorer #guide dt").all_text_contents()
    assert terms == ["A box", "An arrow", "A line", "No link"], terms
    glossary = reader.find("#glossary dt").all_inner_texts()
    for word in ["DAG", "BDeu", "ess", "Score"]:
        assert any(word in term for term in glossary), word
    lead = reader.text("#summary") + reader.text("#picture")
    assert not re.search(r"DAG|BDeu|\bess\b|equivalen|optimal", lead), lead
    assert re.search(r"The chance that How do you travel\? is “\w+” is \d+% where Own a car", lead)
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
        cells = reader.column("#links", "Strength")
        strengths = [float(cell.split()[0].lstrip("+−")) for cell in cells]
        assert (
            strengths == sorted(strengths, reverse=True) and 0 < strengths[-1] < strengths[0] <= 1
        )
        assert all(reader.column("#links", "In words"))
        assert reader.find("#findings .ends").first.inner_text() == reader.rows("#links")[0][0]


def a_survey_leads_with_real_relations(reader: Reader) -> None:
    reader.open("survey")
    blank = {frozenset(ends) for ends in reader.result["missingness_edges"]}
    told = [link.locator("a").all_inner_texts() for link in reader.find("#findings .ends").all()]
    best = reader.find("#certainty li", "best supported").locator("a").all_inner_texts()
    assert blank and told and not blank & {*map(frozenset, [*told, best])}, (told, best)
    assert "the same people skip two questions" in reader.text("#findings")
    reader.pick("Household Income")
    shown = reader.find(".open .headings th").all_text_contents()
    starts = [text.split()[0] for text in shown if text.startswith("$")]
    assert starts == ["$0", "$25,000", "$50,000", "$100,000", "$150,000+"], shown


def experiments_are_explained(reader: Reader) -> None:
    reader.open("experiments")
    count = len(reader.result["experiment_arrows"])
    assert f"{count} found by experiment" in reader.text("#directions")
    assert reader.column("#links", "Direction").count("direction by experiment") == count > 0
    assert "cuts it off from its usual causes" in reader.text("#assumptions")
    assert "pkc" in reader.column("#assumptions", "Variable that was set")


def a_phone_shows_the_links_first_and_legibly(reader: Reader) -> None:
    for sample in ["survey", "andes"]:
        reader.open(sample)
        assert reader.page.evaluate(SMALLEST_LABEL) >= 10, sample
        assert reader.sees(reader.find("#standing")), sample
        assert reader.sees(reader.find("#findings .strength").first), sample
        reader.finish()
    heights = reader.find("#links tbody tr").evaluate_all("rows => rows.map((r) => r.offsetHeight)")
    assert 0 < max(heights) < 60
    reader.open("awkward")
    reader.pick(AWKWARD[-1])
    reader.find(".panel.open").evaluate("panel => panel.scrollTo(0, 1000)")
    assert not reader.sees(reader.find(".open h3")) and reader.sees(reader.find(".open .close"))


def an_unproved_result_says_so_at_the_top(reader: Reader) -> None:
    for sample in ["stopped", "hard"]:
        reader.open(sample)
        verdict, bound = reader.text("#verdict"), reader.result["bound"]
        assert "Not proved" in verdict and "time_limit" not in reader.text("#summary"), verdict
        assert reader.sees(reader.find("#verdict h2"))
        assert "Why: " in verdict and "--time-limit 600 searches" in verdict, verdict
        gap = (
            "Nothing is known" if bound is None else f"{bound - reader.result['score']:,.1f} points"
        )
        assert gap in verdict, verdict
    assert bound is not None and "parent sets listed" in verdict, verdict
    assert "no parent limit" not in reader.text("body")


def names_stay_text_and_fit_their_boxes(reader: Reader) -> None:
    reader.open("awkward")
    assert reader.find("script").count() == 1 and not reader.find("img, bdi *, [src]").count()
    assert reader.find(".panel h3").all_text_contents() == AWKWARD
    overflowing = """nodes => nodes.filter((node) => [...node.querySelectorAll("text")].some(
      (line) => line.getBBox().width > node.querySelector("rect").getBBox().width)).length"""
    assert reader.find(".node").evaluate_all(overflowing) == 0


CHECKS = [
    the_picture_is_explained_in_plain_words,
    the_picture_has_a_name_and_its_edges_are_text,
    a_survey_leads_with_real_relations,
    experiments_are_explained,
    an_unproved_result_says_so_at_the_top,
    names_stay_text_and_fit_their_boxes,
]
ON_A_PHONE = [a_phone_shows_the_links_first_and_legibly]
