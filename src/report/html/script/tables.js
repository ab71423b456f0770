// Tables sort by any column, and start short.

const FIRST_ROWS = 12; // As in tables.css.
const MOST_PRINTED_COLUMNS = 10;

function sortBy(heading) {
  const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  for (const other of heading.parentNode.cells) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
  const body = heading.closest("table").tBodies[0];
  const cells = [...body.rows].map((row) => row.cells[heading.cellIndex]);
  const keyed = cells.some((cell) => cell.dataset.key);
  const value = (cell) => (keyed ? cell.dataset.key : cell.textContent.trim());
  cells.sort((first, second) => {
    const [a, b] = [value(first), value(second)];
    if (!a || !b) return !a - !b; // What is not known goes last either way.
    return sign * (keyed ? a - b : alphabet.compare(a, b));
  });
  body.append(...cells.map((cell) => cell.parentNode));
}

function shorten(frame) {
  const rows = one("tbody", frame).rows.length;
  if (rows <= FIRST_ROWS + 3) return;
  const button = Object.assign(document.createElement("button"), { className: "more" });
  const toggle = () => {
    const short = frame.classList.toggle("short");
    button.textContent = short ? `Show all ${rows.toLocaleString("en")} rows` : "Show fewer rows";
    button.setAttribute("aria-expanded", !short);
  };
  button.addEventListener("click", () => {
    toggle();
    if (frame.classList.contains("short")) button.scrollIntoView({ block: "nearest" });
  });
  toggle();
  frame.after(button);
}

all(".table").forEach(shorten);
document.addEventListener("click", ({ target }) => {
  const heading = target.closest(".headings th");
  if (heading) sortBy(heading);
});

// Paper cannot be unfolded or scrolled, so there each cell of a wide table carries its heading.
addEventListener("beforeprint", () => {
  for (const frame of all(".table")) {
    const labels = all(".headings th", frame).map((heading) => heading.textContent);
    if (labels.length <= MOST_PRINTED_COLUMNS) continue;
    for (const cell of all("td", frame)) cell.dataset.label = labels[cell.cellIndex];
    frame.classList.add("stacked");
  }
  const folded = all("details:not([open])");
  for (const details of folded) details.open = true;
  const refold = () => folded.forEach((details) => (details.open = false));
  addEventListener("afterprint", refold, { once: true });
});
