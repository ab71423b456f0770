// Tables sort by any column, start short, and turn into cards where their columns do not fit.

const FIRST_ROWS = 12; // As in tables.css.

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
    fitColumns(frame);
    if (frame.classList.contains("short")) button.scrollIntoView({ block: "nearest" });
  });
  toggle();
  frame.after(button);
}

function fitColumns(frame) {
  frame.classList.remove("stacked");
  if (frame.scrollWidth <= frame.clientWidth) return;
  const labels = all(".headings th", frame).map((heading) => heading.textContent);
  for (const cell of all("td", frame)) cell.dataset.label = labels[cell.cellIndex];
  frame.classList.add("stacked");
}

// A panel's table has no width until the panel opens.
const tableWidths = new WeakMap();
const tableWatcher = new ResizeObserver((entries) => {
  for (const { target, contentRect } of entries) {
    if (contentRect.width > 0 && tableWidths.get(target) !== contentRect.width) {
      tableWidths.set(target, contentRect.width);
      requestAnimationFrame(() => fitColumns(target));
    }
  }
});

for (const frame of all(".table")) {
  shorten(frame);
  tableWatcher.observe(frame);
}
document.addEventListener("click", ({ target }) => {
  const heading = target.closest(".headings th");
  if (!heading) return;
  sortBy(heading);
  fitColumns(heading.closest(".table"));
});

// Paper cannot be unfolded.
addEventListener("beforeprint", () => {
  const folded = all("details:not([open])");
  for (const details of folded) details.open = true;
  const refold = () => folded.forEach((details) => (details.open = false));
  addEventListener("afterprint", refold, { once: true });
});
