// Another network's differences, drawn over the picture so that every box stays where it was.

const BOW = 46;

function clearChanges(picture) {
  one(".changes", picture.svg)?.remove();
  picture.svg.classList.remove("compared");
  for (const part of all(".changed", picture.svg)) part.classList.remove("changed");
}

// Each of `changes` has the kind of change, its two ends, and whether it is directed.
function drawChanges(picture, changes) {
  const layer = shape("g", { class: "changes" });
  const labels = [];
  picture.nodes.values().next().value.parentNode.append(layer);
  picture.svg.classList.add("compared");
  for (const { change, from, to, directed } of changes) {
    const ends = [from, to].map((end) => picture.nodes.get(end));
    const joins = ({ dataset }) =>
      [dataset.from, dataset.to].every((end) => end === from || end === to);
    const edge = picture.edges.find(joins);
    for (const part of [...ends, edge]) part?.classList.add("changed");
    const path = shape("path", { d: edge ? wholeRoute(edge) : bowBetween(...ends) });
    const group = shape("g", { class: change });
    group.append(path);
    layer.append(group);
    if (directed === "true") group.append(headOn(path, edge?.dataset.from === to));
    const { x, y } = path.getPointAtLength(path.getTotalLength() / 2);
    labels.push(Object.assign(shape("text", { x, y, class: change }), { textContent: change }));
  }
  layer.append(...labels);
  spreadOut(labels);
  return layer;
}

// An arrow's curve ends at the base of its head, whose first corner is the tip.
function wholeRoute(edge) {
  const tip = one("polygon", edge)?.points.getItem(0);
  return one("path", edge).getAttribute("d") + (tip ? `L${tip.x},${tip.y}` : "");
}

// A curve from one box to another, bowed so that it clears those between them in a row.
function bowBetween(...nodes) {
  const boxes = nodes.map((node) => one("rect", node).getBBox());
  const [a, b] = boxes.map(centreOf);
  const length = Math.hypot(b.x - a.x, b.y - a.y);
  // Downwards, since the top row has no room above it.
  const bow = (Math.sign(b.x - a.x) || 1) * (BOW / length + 0.1);
  const bend = { x: (a.x + b.x) / 2 - (b.y - a.y) * bow, y: (a.y + b.y) / 2 + (b.x - a.x) * bow };
  const [start, end] = boxes.map((box) => {
    const { x, y } = centreOf(box);
    const [dx, dy] = [bend.x - x, bend.y - y];
    const reach = Math.min(box.width / 2 / Math.abs(dx), box.height / 2 / Math.abs(dy));
    return `${x + dx * reach},${y + dy * reach}`;
  });
  return `M${start}Q${bend.x},${bend.y} ${end}`;
}

function headOn(path, atStart) {
  const length = path.getTotalLength();
  const [tip, base] = [0, 12].map((back) => path.getPointAtLength(atStart ? back : length - back));
  const [dx, dy] = [(tip.y - base.y) / 2.2, (base.x - tip.x) / 2.2];
  const corners = [tip.x, tip.y, base.x + dx, base.y + dy, base.x - dx, base.y - dy];
  return shape("polygon", { points: corners.join(" ") });
}

// Moves each label down until it is clear of those before it.
function spreadOut(labels) {
  const placed = [];
  const meet = (a, b) =>
    a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
  for (const label of labels) {
    while (placed.some((box) => meet(box, label.getBBox()))) {
      label.setAttribute("y", Number(label.getAttribute("y")) + 5);
    }
    placed.push(label.getBBox());
  }
}
