// What a link or a box is, on hovering or tapping it. A panel says the same for the keyboard.

function addTooltip(frame) {
  const tip = Object.assign(document.createElement("div"), { id: "tooltip", hidden: true });
  tip.setAttribute("role", "tooltip");
  document.body.append(tip);
  const update = ({ target, x, y, type, pointerType }) => {
    // A tap on a box opens its panel.
    const part = target.closest(pointerType === "touch" ? ".edge" : ".edge, .node");
    tip.hidden = !part || (type === "click" && part.matches(".node"));
    if (tip.hidden) return;
    tip.textContent = part.getAttribute("aria-label");
    const { clientWidth } = document.documentElement;
    const fitsBelow = y + 24 + tip.offsetHeight < innerHeight;
    tip.style.left = `${clamp(x + 12, 8, clientWidth - tip.offsetWidth - 8)}px`;
    tip.style.top = `${fitsBelow ? y + 18 : y - 12 - tip.offsetHeight}px`;
  };
  const hide = () => (tip.hidden = true);
  frame.addEventListener("pointermove", update);
  frame.addEventListener("click", update);
  frame.addEventListener("pointerleave", hide);
  addEventListener("scroll", hide, { capture: true, passive: true });
  addEventListener("keydown", hide);
}
