// A picture that can be pointed at and walked through with the keys. Its original is kept for saving.

const HEADINGS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

class Picture {
  constructor(original) {
    this.original = original;
    this.svg = document.importNode(original, true);
    this.width = original.viewBox.baseVal.width;
    // The page has a key of its own, which does not shrink with the picture, for all but a comparison.
    const keepsKey = Boolean(one(".pane", original));
    this.height = keepsKey ? original.viewBox.baseVal.height : Number(original.dataset.drawingHeight);
    this.boxes = all(".node", this.svg);
    this.nodes = new Map(this.boxes.map((node) => [node.dataset.variable, node]));
    this.edges = all(".edge", this.svg);

    if (!keepsKey) one(".key", this.svg).remove();
    this.svg.setAttribute("viewBox", `0 0 ${this.width} ${this.height}`);
    for (const size of ["width", "height"]) this.svg.removeAttribute(size);
    this.svg.style.setProperty("--width", `${this.width}px`);
    this.svg.setAttribute("role", "group");
    for (const node of this.boxes) Picture.#name(node, "button");
    for (const edge of this.edges) {
      Picture.#name(edge, "img");
      edge.append(shape("path", { class: "target", d: one("path", edge).getAttribute("d") }));
    }
    this.difference = one(".edge[data-differs]", this.svg);
    this.#enterAt(this.boxes[0]);
    this.svg.addEventListener("keydown", (event) => this.#walk(event));
  }

  // Marks a variable and its neighbours; with none, clears the marks.
  highlight(variable) {
    const near = new Set();
    for (const edge of this.edges) {
      const ends = [edge.dataset.from, edge.dataset.to];
      edge.classList.toggle("near", ends.includes(variable));
      if (ends.includes(variable)) ends.forEach((end) => near.add(end));
    }
    for (const [own, node] of this.nodes) {
      node.classList.toggle("near", near.has(own));
      node.setAttribute("aria-pressed", own === variable);
    }
    this.svg.classList.toggle("highlighted", this.nodes.has(variable));
    this.#enterAt(this.nodes.get(variable));
  }

  // The title becomes a name, or the browser's own tooltip would lie over the page's.
  static #name(part, role) {
    const title = one("title", part);
    part.setAttribute("aria-label", title.textContent);
    part.setAttribute("role", role);
    title.remove();
  }

  // The whole picture is one stop for the Tab key.
  #enterAt(node) {
    if (!node) return;
    const last = one("[tabindex='0']", this.svg);
    last?.setAttribute("tabindex", -1);
    node.setAttribute("tabindex", 0);
  }

  // An arrow key goes to the next box in its row, or to the nearest in the next row.
  #walk(event) {
    const [from, heading] = [event.target.closest(".node"), HEADINGS[event.key]];
    if (!from || !heading) return;
    event.preventDefault();
    const placeOf = (node) => centreOf(one("rect", node).getBoundingClientRect());
    const start = placeOf(from);
    const steps = this.boxes.map((node) => {
      const { x, y } = placeOf(node);
      const [dx, dy] = [Math.round(x - start.x), Math.round(y - start.y)];
      const ahead = dx * heading[0] + dy * heading[1];
      return { node, ahead, across: Math.abs(dx), down: Math.abs(dy) };
    });
    const onward = steps.filter(({ ahead }) => ahead > 0);
    const [next] = onward.sort((a, b) => a.down - b.down || a.across - b.across);
    this.#enterAt(next?.node);
    next?.node.focus();
  }
}
