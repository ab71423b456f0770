"""Someone with a report open, who uses either a mouse or finger, or only the keys."""

from typing import Any

from playwright.sync_api import Browser, Locator

from .samples import Samples

PHONE = 390
MOST_TABS = 150
# Whether an element lies within the window, and nothing clips or covers its sides.
IN_SIGHT = """element => {
  const { left, right, top, bottom } = element.getBoundingClientRect();
  const own = element.closest(".node") ?? element;
  const shows = ([x, y]) => own.contains(document.elementFromPoint(x, y));
  const middle = (top + bottom) / 2;
  const sides = [[left + 3, middle], [right - 3, middle]];
  return top >= 0 && bottom <= innerHeight && sides.every(shows);
}"""
# The parts of the page that stick out sideways from the window or from a panel.
STICKING_OUT = """() => [document.documentElement, ...document.querySelectorAll(".panel.open")]
  .filter((part) => part.scrollWidth > part.clientWidth + 1)
  .map((part) => part.textContent.slice(0, 80))"""
# Focuses the stop a few before an element, from which the Tab key must then reach it.
START_BEFORE = """element => {
  const stops = [...document.querySelectorAll("a, button, input, summary, [tabindex='0']")];
  const shown = stops.filter((stop) => stop.checkVisibility());
  shown[Math.max(shown.indexOf(element) - 2, 0)].focus();
}"""


def size_for(width: int) -> Any:
    return {"width": width, "height": 844 if width == PHONE else 800}


class Reader:
    def __init__(self, browser: Browser, samples: Samples, width: int, by_keys: bool) -> None:
        self.samples, self.width, self.by_keys = samples, width, by_keys
        self.by_touch = width == PHONE and not by_keys
        size = size_for(width)
        self.page = browser.new_context(viewport=size, has_touch=self.by_touch).new_page()
        self.page.set_default_timeout(15_000)
        self.faults: list[str] = []
        self.result: Any = None
        self.page.on("pageerror", lambda error: self.faults.append(str(error)))
        self.page.on("console", lambda message: self.faults.append(message.text))
        self.page.on("dialog", lambda dialog: self.faults.append(dialog.message))
        self.page.on("request", self._note_request)

    def _note_request(self, request: Any) -> None:
        if not request.is_navigation_request() and not request.url.startswith(("data:", "blob:")):
            self.faults.append(f"the page asked for {request.url}")

    def open(self, sample: str) -> None:
        self.page.goto(self.samples.page(sample).as_uri())
        self.result = self.samples.result(sample)
        self.settle()

    def settle(self) -> None:
        self.page.evaluate(
            "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))"
        )

    def finish(self) -> None:
        """What must hold whatever was done."""
        faults, self.faults = self.faults + self.page.evaluate(STICKING_OUT), []
        assert not faults, faults

    def find(self, selector: str, text: str | None = None) -> Locator:
        return self.page.locator(selector, has_text=text)

    def text(self, selector: str) -> str:
        return " ".join(self.find(selector).inner_text().split())

    def rows(self, selector: str) -> list[list[str]]:
        cells = "rows => rows.map((row) => [...row.cells].map((cell) => cell.textContent.trim()))"
        return list(self.find(f"{selector} tbody tr").evaluate_all(cells))

    def column(self, selector: str, heading: str) -> list[str]:
        place = self.find(f"{selector} .headings th").all_text_contents().index(heading)
        return [row[place] for row in self.rows(selector)]

    def node(self, name: str) -> Locator:
        return self.find(f"#viewport .node[data-variable='{self.result['variables'].index(name)}']")

    def edge(self, *ends: str) -> Locator:
        a, b = (self.result["variables"].index(end) for end in ends)
        either = (f".edge[data-from='{x}'][data-to='{y}']" for x, y in [(a, b), (b, a)])
        return self.find(f"#viewport :is({', '.join(either)})")

    def tab_to(self, target: Locator) -> None:
        target.evaluate(START_BEFORE)
        for _ in range(MOST_TABS):
            if target.evaluate("element => element === document.activeElement"):
                return
            self.page.keyboard.press("Tab")
        raise AssertionError(f"the Tab key does not reach {target}")

    def press(self, target: Locator) -> None:
        if self.by_keys:
            self.tab_to(target)
            self.page.keyboard.press("Enter")
        elif self.by_touch:
            target.tap()
        else:
            target.click()

    def search(self, words: str) -> None:
        field = self.find("#search input")
        if self.by_keys:
            self.tab_to(field)
        else:
            self.press(field)
        self.page.keyboard.insert_text(words)
        if self.by_keys:
            self.page.keyboard.press("Enter")
        else:
            self.press(self.find("#matches li").first)

    def pick(self, name: str) -> None:
        if self.by_keys:
            self.search(name)
        else:
            self.press(self.node(name))
        assert self.find(".panel:visible h3").all_text_contents() == [name]

    def close_panel(self) -> None:
        if self.by_keys:
            self.page.keyboard.press("Escape")
        else:
            self.press(self.find(".open .close"))
        assert not self.find(".panel:visible").count()

    def sees(self, target: Locator) -> bool:
        return bool(target.evaluate(IN_SIGHT))
