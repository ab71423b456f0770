// What a link or a box is, on hovering or tapping it. A panel says the same for the keyboard.

const STEPS_ALONG = 200;

// Links have wide targets, which overlap. Of those under the pointer, the nearest is meant.
function edgeAt(x, y) {
  const under = new Set(document.elementsFromPoint(x, y).map((part) => part.closest(".edge")));
  const edges = [...under].filter(Boolean);
  if (edges.length < 2) return edges[0];
  const distance = (edge) => {
    const path = one("path", edge);
    const point = new DOMPoint(x, y).matrixTransform(path.getScreenCTM().inverse());
    const away = (length) => {
      const on = path.getPointAtLength(length);
      return Math.hypot(on.x - point.x, on.y - point.y);
    };
    // No place within a step of this one can be much nearer, so far parts are passed quickly.
    let [length, least] = [0, Infinity];
    for (let step = 0; step < STEPS_ALONG && length <= path.getTotalLength(); step++) {
      const here = away(length);
      least = Math.min(least, here);
      length += Math.max(here - 8, 1);
    }
    return least;
  };
  const distances = edges.map(distance);
  return edges[distances.indexOf(Math.min(...distances))];
}

function addTooltip(frame) {
  const tip = Object.assign(document.createElement("div"), { id: "tooltip", hidden: true });
  tip.setAttribute("role", "tooltip");
  document.body.append(tip);
  const hide = () => {
    tip.hidden = true;
    one(".pointed", frame)?.classList.remove("pointed");
  };
  const update = ({ target, x, y, type, pointerType, buttons }) => {
    hide();
    const node = target.closest(".node");
    // A click or a tap on a box opens its panel.
    if (buttons || (node && (type === "click" || pointerType === "touch"))) return;
    const part = node ?? edgeAt(x, y);
    if (!part) return;
    part.classList.add("pointed");
    tip.hidden = false;
    tip.textContent = part.getAttribute("aria-label");
    const { clientWidth } = document.documentElement;
    const fitsBelow = y + 24 + tip.offsetHeight < innerHeight;
    tip.style.left = `${clamp(x + 12, 8, clientWidth - tip.offsetWidth - 8)}px`;
    tip.style.top = `${fitsBelow ? y + 18 : y - 12 - tip.offsetHeight}px`;
  };
  frame.addEventListener("pointermove", update);
  frame.addEventListener("click", update);
  frame.addEventListener("pointerleave", hide);
  addEventListener("scroll", hide, { capture: true, passive: true });
  addEventListener("keydown", hide);
}
