"use strict";
const all = (selector) => document.querySelectorAll(selector);
const menu = document.querySelector("aside select");

// `variable` is a number as text, or "" for none.
function pick(variable) {
  menu.value = variable;
  const near = new Set();
  for (const edge of all(".edge")) {
    const ends = [edge.dataset.from, edge.dataset.to];
    if (ends.includes(variable)) ends.forEach((end) => near.add(end));
    edge.classList.toggle("far", variable !== "" && !ends.includes(variable));
  }
  for (const node of all(".node")) {
    node.classList.toggle("picked", node.dataset.variable === variable);
    node.classList.toggle("near", near.has(node.dataset.variable));
  }
  for (const panel of all(".panel")) panel.hidden = panel.id !== `variable-${variable}`;
}

function sortBy(heading) {
  const table = heading.closest("table");
  const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  for (const other of heading.parentNode.cells) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
  const compare = (a, b) => {
    if (!a.textContent.trim() || !b.textContent.trim()) {
      return !a.textContent.trim() - !b.textContent.trim(); // Empty cells go last either way.
    }
    if (a.dataset.number) return sign * (a.dataset.number - b.dataset.number);
    return sign * a.textContent.localeCompare(b.textContent, undefined, { numeric: true });
  };
  const column = heading.cellIndex;
  const rows = [...table.tBodies[0].rows].sort((a, b) => compare(a.cells[column], b.cells[column]));
  for (const row of rows) table.tBodies[0].append(row);
}

menu.addEventListener("change", () => pick(menu.value));
document.querySelector("#graph").addEventListener("click", (event) => {
  pick(event.target.closest(".node")?.dataset.variable ?? "");
});
for (const heading of all("th")) heading.addEventListener("click", () => sortBy(heading));
