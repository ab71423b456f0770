// What the other files share. Users' text reaches the page only as text nodes and attributes' values.

const one = (selector, within = document) => within.querySelector(selector);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
const centreOf = (box) => ({ x: box.x + box.width / 2, y: box.y + box.height / 2 });
const alphabet = new Intl.Collator(undefined, { numeric: true, sensitivity: "base" });

function shape(name, attributes) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
  return element;
}

// Without the script, the page shows everything plainly and offers no controls.
document.documentElement.classList.add("scripted");
