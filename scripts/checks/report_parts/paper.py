"""The report as it is printed, read back with poppler."""

import subprocess
from pathlib import Path

from .reader import Reader
from .samples import AWKWARD, MANY_STATES

# The marks of the sample `known`, and what its widths stand for.
KEY = [
    "found in the data",
    "direction assumed",
    "forced by the",
    "rise together",
    "width shows the",
]


def read_pdf(path: Path) -> list[str]:
    """The text of each page. What falls outside a page or its frame is not in it."""
    text = subprocess.check_output(["pdftotext", "-raw", path, "-"], encoding="utf-8")
    return [" ".join(page.split()) for page in text.split("\f")[:-1]]


def printed(reader: Reader, paper: str) -> list[str]:
    path = reader.samples.folder / f"{paper}.pdf"
    reader.page.pdf(path=path, format=paper)
    return read_pdf(path)


def assert_complete(pages: list[str], names: list[str]) -> None:
    """The picture and all of its key are on one page."""
    [page] = [page for page in pages if KEY[-1] in page]
    assert all(words in page for words in [*KEY, *names]), page
    assert "What was found" in pages[0] and "Save SVG" not in " ".join(pages) and all(pages)


def the_printed_key_is_complete(reader: Reader) -> None:
    reader.open("known")
    assert_complete(printed(reader, "A4"), reader.result["variables"])


def the_whole_figure_is_on_one_page(reader: Reader) -> None:
    for sample, papers in [("alarm", ["A4"]), ("andes", ["Letter"])]:
        reader.open(sample)
        reader.press(reader.find("#zoom-in"))
        # Only the picture's names are then left to find.
        others = "#links, #notes, #limit, #assumptions { display: none }"
        others += "#summary bdi { visibility: hidden }"
        reader.page.add_style_tag(content=others)
        for paper in papers:
            pages = printed(reader, paper)
            names = set(reader.result["variables"])
            shown = sorted(len(names & set(page.split())) for page in pages)
            assert shown[-2:] == [0, len(names)], f"{sample} on {paper}: {shown}"
            assert "What was found" in pages[0] and all(pages), f"{sample} on {paper}"


def a_wide_table_keeps_its_columns(reader: Reader) -> None:
    reader.open("awkward")
    reader.pick(AWKWARD[-1])
    text = " ".join(printed(reader, "A4"))
    rows = reader.rows(".open")
    assert all(text.count(f"{state}:") == len(rows) for state in MANY_STATES), text
    assert all(cell in text for row in rows for cell in row)
    reader.open("alarm")
    text = " ".join(printed(reader, "A4"))
    arrows = sum("→" in link for link in reader.column("#links", "Link"))
    assert text[text.index("Every link") :].count("→") >= arrows > 15 and "direction" in text


CHECKS = [
    the_printed_key_is_complete,
    the_whole_figure_is_on_one_page,
    a_wide_table_keeps_its_columns,
]
