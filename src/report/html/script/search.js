// The list of variables, in alphabetical order, which typing narrows down.

const MOST_MATCHES = 300;

const folded = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

// Each of `variables` has its `id`, the `name` that is shown, and the `words` that find it.
function addSearch(variables, pick) {
  const [input, list] = [one("#search input"), one("#matches")];
  const sorted = variables.map((variable) => ({ ...variable, words: folded(variable.words) }));
  sorted.sort((a, b) => alphabet.compare(a.name, b.name));
  let matches = [];
  let active = 0;

  function item(text, attributes) {
    const element = Object.assign(document.createElement("li"), { textContent: text, dir: "auto" });
    for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
    return element;
  }

  function activate(place) {
    active = clamp(place, 0, matches.length - 1);
    all("[id]", list).forEach((option, at) => option.setAttribute("aria-selected", at === active));
    input.setAttribute("aria-activedescendant", `match-${active}`);
    const option = list.children[active];
    if (option) list.scrollTop = option.offsetTop - list.clientHeight / 2;
  }

  function setOpen(open) {
    list.hidden = !open;
    input.setAttribute("aria-expanded", open);
    if (!open) input.removeAttribute("aria-activedescendant");
  }

  function narrow() {
    const typed = folded(input.value).trim();
    const found = sorted.filter(({ words }) => words.includes(typed));
    const exact = ({ name }) => folded(name) === typed;
    matches = found.sort((a, b) => exact(b) - exact(a)).slice(0, MOST_MATCHES);
    list.replaceChildren(
      ...matches.map(({ name }, at) => item(name, { id: `match-${at}`, role: "option" })),
    );
    const rest = found.length - matches.length;
    if (rest || !found.length) {
      const words = rest ? `Type to search ${rest} more` : "No variable has that name";
      list.append(item(words, { role: "option", "aria-disabled": true }));
    }
    setOpen(true);
    activate(0);
  }

  function choose(match) {
    if (!match) return;
    input.value = "";
    setOpen(false);
    pick(match.id);
  }

  input.addEventListener("input", narrow);
  input.addEventListener("click", narrow);
  input.addEventListener("blur", () => setOpen(false));
  input.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step && list.hidden) narrow();
    else if (step) activate(active + step);
    else if (list.hidden) return;
    else if (event.key === "Enter") choose(matches[active]);
    else if (event.key === "Escape") setOpen(false);
    else return;
    event.preventDefault();
  });
  // The field keeps the focus, or the list would close before the click.
  list.addEventListener("mousedown", (event) => event.preventDefault());
  list.addEventListener("click", ({ target }) =>
    choose(matches[[...list.children].indexOf(target)]),
  );
}
