// Ties the picture, the panels and the controls together.

const explorer = one("#explorer");
const banner = one("#banner");
const viewport = new Viewport(one("#viewport"));
// A network that is too dense to draw has a sentence in its place.
const apology = one(".apology");
const whole = apology ? undefined : new Picture(one("#viewport svg"));
const panelOf = (variable) => document.getElementById(`variable-${variable}`);
const variableOf = (id) => id.replace(/^#?variable-/, "");
const MARGIN = 12;

let shown;
let picked;
let onlyNeighbours = false;

function showPicture(picture, announcement) {
  if (whole) clearChanges(whole);
  if (picture && picture !== shown) viewport.show(picture.svg);
  if (!picture) viewport.frame.replaceChildren(apology);
  shown = picture;
  explorer.classList.toggle("undrawn", !picture);
  banner.hidden = !announcement;
  one("span", banner).textContent = announcement ?? "";
}

// `variable` is its number as text; without one, nothing is picked.
function pick(variable) {
  picked = variable;
  one(".panel.open")?.classList.remove("open");
  const panel = panelOf(variable);
  panel?.classList.add("open");
  explorer.classList.toggle("picked", Boolean(panel));
  const drawing = panel && one("template", panel);
  onlyNeighbours &&= Boolean(drawing);
  if (onlyNeighbours) {
    const words = `Only \u2068${one("h3", panel).textContent}\u2069 and its neighbours.`;
    showPicture(new Picture(one("svg", drawing.content)), words);
  } else {
    showPicture(whole);
    whole?.highlight(variable);
  }
  if (!panel) return;
  one(".nearby", panel)?.setAttribute("aria-pressed", onlyNeighbours);
  all(".table", panel).forEach(fitColumns);
  bringIntoView(panel, shown?.nodes.get(variable));
}

function bringIntoView(panel, node) {
  if (node) viewport.reveal(node);
  const box = panel.getBoundingClientRect();
  const isSheet = getComputedStyle(panel).position === "fixed";
  const bottom = isSheet ? box.top : innerHeight;
  if (!isSheet && (box.top < 0 || box.bottom > bottom)) {
    scrollBy(0, explorer.getBoundingClientRect().top - MARGIN);
  }
  // Above a sheet there is little room, so the variable goes to the middle of it.
  const place = (node ?? viewport.frame).getBoundingClientRect();
  if (isSheet || place.top < 0 || place.bottom > bottom)
    scrollBy(0, centreOf(place).y - bottom / 2);
}

function pickAndEnter(variable) {
  pick(variable);
  panelOf(variable).focus({ preventScroll: true });
}

function unpick() {
  const last = picked;
  pick();
  (shown?.nodes.get(last) ?? viewport.frame).focus({ preventScroll: true });
}

function pickNode(node) {
  const variable = node.dataset.variable;
  pick(variable);
  shown.nodes.get(variable).focus({ preventScroll: true });
}

function showDifference(difference) {
  pick();
  showPicture(whole, `${difference.dataset.title}: ${one("summary", difference).textContent}.`);
  const changes = all("[data-change]", difference).map(({ dataset }) => dataset);
  viewport.fit();
  viewport.reveal(drawChanges(whole, changes));
  scrollBy(0, explorer.getBoundingClientRect().top - MARGIN);
  one("button", banner).focus({ preventScroll: true });
}

function toggleNeighbours() {
  onlyNeighbours = !onlyNeighbours;
  pick(picked);
}

function backToWhole() {
  onlyNeighbours = false;
  pick(picked);
  viewport.frame.focus({ preventScroll: true });
}

const ACTIONS = {
  "a[href^='#variable-']": (link) => pickAndEnter(variableOf(link.hash)),
  ".node": pickNode,
  ".close": unpick,
  ".nearby": toggleNeighbours,
  ".show": (button) => showDifference(button.closest(".difference")),
  "#banner button": backToWhole,
  "#zoom-in": () => viewport.zoom(ZOOM_STEP),
  "#zoom-out": () => viewport.zoom(1 / ZOOM_STEP),
  "#zoom-fit": () => viewport.fit(),
  "#save-svg": () => saveSvg(shown.original),
  "#save-png": () => savePng(shown.original),
  ".edge": () => {},
  "#viewport": () => picked && !onlyNeighbours && pick(),
};

document.addEventListener("click", (event) => {
  const selector = Object.keys(ACTIONS).find((selector) => event.target.closest(selector));
  if (!selector) return;
  event.preventDefault();
  ACTIONS[selector](event.target.closest(selector));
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
if (whole) explorer.style.setProperty("--height", `${whole.height * MOST_FITTED_SCALE}px`);
addTooltip(viewport.frame);
const describe = (panel) => {
  const words = all("h3, .column bdi", panel).map((part) => part.textContent);
  return { id: variableOf(panel.id), name: words[0], words: words.join("\n") };
};
addSearch(all(".panel").map(describe), pickAndEnter);

onlyNeighbours = "focus" in explorer.dataset;
pick(location.hash.startsWith("#variable-") ? variableOf(location.hash) : explorer.dataset.focus);
