// Ties the picture, the panels and the controls together. What they show is a place, which the
// address holds, so that Back and Forward go through the reader's steps.

const explorer = one("#explorer");
const banner = one("#banner");
const viewport = new Viewport(one("#viewport"), one("#overview"));
// A network that is too dense to draw has a sentence in its place.
const apology = one(".apology");
const whole = apology ? undefined : new Picture(one("#viewport svg"));
const comparisons = all(".difference template");
const panelOf = (variable) => document.getElementById(`variable-${variable}`);
const variableOf = (id) => id.replace(/^#?variable-/, "");
const MARGIN = 12;
const NOWHERE = "#picture";

let shown;
let picked;
let onlyNeighbours = false;

function showPicture(picture, start, announcement) {
  banner.hidden = !announcement;
  one("span", banner).textContent = announcement ?? "";
  explorer.classList.toggle("undrawn", !picture);
  if (!picture) {
    viewport.frame.replaceChildren(apology);
  } else if (picture !== shown) {
    explorer.style.setProperty("--height", `${picture.height * MOST_FITTED_SCALE}px`);
    explorer.classList.toggle("large", !viewport.show(picture.svg, picture.nodes.get(start) ?? picture.difference));
  }
  shown = picture;
}

// A place is `#variable-3`, `#around-3` for its neighbours alone, or `#comparison-0`.
function show(place) {
  const [, kind, number] = place.match(/^#(variable|around|comparison)-(\d+)$/) ?? [];
  const comparison = kind === "comparison" ? comparisons[number] : undefined;
  const panel = kind === "comparison" ? null : panelOf(number);
  const drawing = comparison ?? (kind === "around" && panel ? one("template", panel) : null);
  picked = panel ? number : undefined;
  onlyNeighbours = Boolean(panel && drawing);
  one(".panel.open")?.classList.remove("open");
  panel?.classList.add("open");
  if (panel) one(".nearby", panel)?.setAttribute("aria-pressed", onlyNeighbours);
  explorer.classList.toggle("picked", Boolean(panel));
  explorer.classList.toggle("compared", Boolean(comparison));
  if (drawing) {
    const svg = one("svg", drawing.content);
    const words = panel && `Only \u2068${one("h3", panel).textContent}\u2069 and its neighbours.`;
    showPicture(new Picture(svg), picked, words ?? svg.getAttribute("aria-label"));
  } else {
    showPicture(whole, picked ?? explorer.dataset.start);
    whole?.highlight(picked);
  }
}

function go(place) {
  if (place !== location.hash) history.pushState(null, "", place);
  show(place);
}

// A box that was pointed at stays under the pointer, unless its panel would then be hard to see.
function bringIntoView(wasPointedAt) {
  const [panel, node] = [panelOf(picked), shown?.nodes.get(picked)];
  if (node && !wasPointedAt) viewport.reveal(node);
  const box = panel.getBoundingClientRect();
  const isSheet = getComputedStyle(panel).position === "fixed";
  const bottom = isSheet ? box.top : innerHeight;
  const isCutOff = box.top < -MARGIN || (wasPointedAt ? box.top > bottom / 2 : box.bottom > bottom);
  if (!isSheet && isCutOff) scrollBy(0, explorer.getBoundingClientRect().top - MARGIN);
  const place = (node ?? viewport.frame).getBoundingClientRect();
  if (place.top < 0 || place.bottom > bottom) scrollBy(0, centreOf(place).y - bottom / 2);
}

function pick(variable, { alone = onlyNeighbours, wasPointedAt = false } = {}) {
  const before = shown;
  go(`#${alone ? "around" : "variable"}-${variable}`);
  bringIntoView(wasPointedAt && shown === before);
}

function pickAndEnter(variable) {
  pick(variable);
  panelOf(variable).focus({ preventScroll: true });
}

function pickNode(node, how) {
  const variable = node.dataset.variable;
  pick(variable, how);
  shown?.nodes.get(variable).focus({ preventScroll: true });
}

function unpick() {
  const last = picked;
  if (last || shown !== whole) go(NOWHERE);
  (shown?.nodes.get(last) ?? viewport.frame).focus({ preventScroll: true });
}

function compare(button) {
  go(`#comparison-${comparisons.indexOf(button.nextElementSibling)}`);
  scrollBy(0, explorer.getBoundingClientRect().top - MARGIN);
  one("button", banner).focus({ preventScroll: true });
}

function backToWhole() {
  if (picked) pick(picked, { alone: false });
  else go(NOWHERE);
  viewport.frame.focus({ preventScroll: true });
}

const ACTIONS = {
  "a[href^='#variable-']": (link) => pickAndEnter(variableOf(link.hash)),
  ".node": (node) => pickNode(node, { wasPointedAt: true }),
  ".close": unpick,
  ".nearby": () => pick(picked, { alone: !onlyNeighbours }),
  ".show": compare,
  "#banner button": backToWhole,
  "#zoom-in": () => viewport.zoom(ZOOM_STEP),
  "#zoom-out": () => viewport.zoom(1 / ZOOM_STEP),
  "#zoom-fit": () => viewport.fit(),
  "#save-svg": () => saveSvg(shown.original),
  "#save-png": () => savePng(shown.original),
  ".edge": () => {},
  "#viewport": () => picked && !onlyNeighbours && go(NOWHERE),
};

// The first click may have moved the page, so the second belongs to what the first one hit.
let firstHit;
document.addEventListener("click", (event) => {
  const isRepeat = event.detail > 1;
  if (!isRepeat) firstHit = event.target;
  const actionOf = (hit) => Object.keys(ACTIONS).find((selector) => hit.closest(selector));
  const selector = actionOf(firstHit ?? event.target);
  if (!selector) return;
  event.preventDefault();
  const part = (firstHit ?? event.target).closest(selector);
  if (!isRepeat || selector.startsWith("#zoom")) ACTIONS[selector](part);
  else if (event.detail > 2) return;
  else if (selector === ".node") pickNode(part, { alone: true });
  else if (viewport.frame.contains(part)) viewport.zoom(ZOOM_STEP, event);
});
explorer.addEventListener("keydown", (event) => {
  if (event.defaultPrevented) return;
  if (event.key === "Escape") unpick();
  if (event.target.matches(".node") && ["Enter", " "].includes(event.key)) {
    event.preventDefault();
    pickNode(event.target);
  }
});

viewport.frame.tabIndex = 0;
viewport.frame.setAttribute("role", "group");
viewport.frame.setAttribute("aria-label", "The picture. Arrow keys move; plus and minus zoom.");
addTooltip(viewport.frame);
const describe = (panel) => {
  const words = all("h3, .column bdi", panel).map((part) => part.textContent);
  return { id: variableOf(panel.id), name: words[0], words: words.join("\n") };
};
addSearch(all(".panel").map(describe), pickAndEnter);

// Where the guide lies beneath the picture, it would push the links far down.
one("#guide").open = getComputedStyle(explorer).display === "grid";
const currentPlace = () => location.hash || `#around-${explorer.dataset.focus}`;
addEventListener("popstate", () => show(currentPlace()));
show(currentPlace());
if (picked) bringIntoView(false);
