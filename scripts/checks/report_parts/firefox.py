"""The main steps again in Firefox, whose layout, events and printing are its own."""

import json
from typing import Any

from .bidi import Firefox
from .evidence import POINT_ON
from .paper import assert_complete, read_pdf
from .reader import IN_SIGHT, PHONE, STICKING_OUT, size_for
from .samples import Samples
from .wording import SMALLEST_LABEL

ENTER, ESCAPE = "\ue007", "\ue00c"
MIDDLE = """element => {
  (element.closest("#viewport") ?? element).scrollIntoView({ block: "nearest", inline: "nearest" });
  const { x, y, width, height } = element.getBoundingClientRect();
  return [x + width / 2, y + height / 2];
}"""


class Visit:
    def __init__(self, browser: Firefox, samples: Samples, width: int) -> None:
        self.browser, self.samples, self.width = browser, samples, width

    def open(self, sample: str) -> Any:
        self.browser.open(self.samples.page(sample), **size_for(self.width))
        assert not self.browser.evaluate(f"({STICKING_OUT})()")
        assert self.browser.evaluate(f"({SMALLEST_LABEL})()") >= 10
        return self.samples.result(sample)

    def on(self, selector: str, function: str) -> Any:
        element = f"document.querySelector({json.dumps(selector)})"
        return self.browser.evaluate(f"({function})({element})")

    def text(self, selector: str) -> Any:
        return self.on(selector, "element => element?.textContent")

    def click(self, selector: str, times: int = 1) -> None:
        x, y = self.on(selector, MIDDLE)
        self.browser.point(x, y, times)


def firefox_picks_goes_back_and_points(visit: Visit) -> None:
    names = visit.open("commute")["variables"]
    node = f"#viewport .node[data-variable='{names.index('Often late?')}']"
    visit.click(node)
    assert visit.text(".open h3") == "Often late?"
    assert visit.on(".open h3", IN_SIGHT) and visit.on(node, IN_SIGHT)
    visit.browser.ask("traverseHistory", delta=-1)
    assert visit.text(".panel.open") is None and visit.text("#findings")
    x, y = visit.on("#viewport .edge", POINT_ON)
    label = visit.on("#viewport .edge", "edge => edge.getAttribute('aria-label')")
    visit.browser.point(x, y)
    assert visit.text("#tooltip:not([hidden])") == label
    visit.click(node, times=2)
    assert "Often late?" in visit.text("#banner:not([hidden])")


def firefox_searches_a_large_graph(visit: Visit) -> None:
    result = visit.open("andes")
    name = result["dag"][-1][1]
    visit.click("#search input")
    visit.browser.type(name + ENTER)
    assert visit.text(".open h3") == name
    assert visit.on(f".node[data-variable='{result['variables'].index(name)}']", IN_SIGHT)
    visit.browser.type(ESCAPE)
    assert visit.text(".panel.open") is None


def firefox_compares_and_saves(visit: Visit) -> None:
    visit.open("ranked")
    visit.click("#runners-up .show")
    assert visit.on("#banner", IN_SIGHT)
    if visit.width != PHONE:
        visit.click("#save-svg")
        assert visit.browser.downloaded().read_text(encoding="utf-8").count('class="pane"') == 2
        visit.click("#save-png")
        assert visit.browser.downloaded().read_bytes().startswith(b"\x89PNG")


def firefox_prints(visit: Visit) -> None:
    result, path = visit.open("known"), visit.samples.folder / "firefox.pdf"
    visit.browser.save("print", path, page={"width": 21, "height": 29.7})
    assert_complete(read_pdf(path), result["variables"])


HANDLED = [
    firefox_picks_goes_back_and_points,
    firefox_searches_a_large_graph,
    firefox_compares_and_saves,
]
WAYS = [(1280, [*HANDLED, firefox_prints]), (PHONE, HANDLED)]
