// Runs inside a report for checks/report, which defines `expected` and reads the verdict.
(() => {
  const find = (selector, within = document) => [...within.querySelectorAll(selector)];
  const require = (holds, fault) => {
    if (!holds) throw new Error(fault);
  };
  // Clicks whatever is on top at the element's centre, as a mouse would.
  const click = (element) => {
    element.scrollIntoView({ block: "center", inline: "center" });
    const { x, y, width, height } = element.getBoundingClientRect();
    const target = document.elementFromPoint(x + width / 2, y + height / 2);
    target.dispatchEvent(new MouseEvent("click", { bubbles: true }));
  };
  const shownPanels = () => find(".panel").filter((panel) => panel.offsetHeight > 0);

  function checkVariable(node, name) {
    const box = node.querySelector("rect").getBBox();
    for (const line of find("text", node)) {
      require(line.getBBox().width <= box.width, `${name} overflows its box`);
      require(line.getBoundingClientRect().height >= 8, `${name} is too small to read`);
    }
    require(node.querySelector("title").textContent === name, `${name} is not kept as text`);
    click(node);
    const [panel, ...others] = shownPanels();
    require(panel?.querySelector("h3").textContent === name && !others.length, `picking ${name}`);
    const parents = expected.dag.filter(([, child]) => child === name).map(([parent]) => parent);
    const headings = find("th", panel).map((heading) => heading.textContent);
    const due = [...parents, "P(<b>no</b>)", "P(yes)", "rows"];
    require(String(headings) === String(due), `the table of ${name} has ${headings}`);
    let rows = 0;
    for (const row of find("tbody tr", panel)) {
      const [no, yes, count] = find("[data-number]", row).map((cell) => Number(cell.textContent));
      require(Math.abs(no + yes - 1) < 0.002, `probabilities of ${name}`);
      rows += count;
    }
    require(rows === 600, `the table of ${name} counts ${rows} rows`);
  }

  function checkSorting(heading) {
    for (const sign of [1, -1]) {
      click(heading);
      const cells = find("tbody tr", heading.closest("table")).map((r) => r.cells[heading.cellIndex]);
      const values = cells.filter((cell) => cell.dataset.number).map((c) => sign * c.dataset.number);
      const sorted = values.every((value, at) => at === 0 || values[at - 1] <= value);
      require(values.length > 1 && sorted, `sorting by ${heading.textContent}`);
    }
  }

  try {
    require(find("script").length === 2 && !find("img, b").length, "a name became markup");
    require(!find("[src], [href]").length, "the page refers to something outside itself");
    require(document.body.innerText.split("causal").length === 2, "causation is not named once");
    const titles = find("h2").map((title) => title.textContent);
    for (const title of expected.sections) require(titles.includes(title), `no section ${title}`);
    require(find(".edge").length === expected.dag.length, "edges are missing");
    require(!shownPanels().length, "a panel shows before any pick");
    find(".node").forEach((node, variable) => checkVariable(node, expected.names[variable]));
    find("section th.number").forEach(checkSorting);

    const menu = document.querySelector("select");
    menu.value = "2";
    menu.dispatchEvent(new Event("change"));
    require(shownPanels()[0].id === "variable-2" && find(".node.picked").length === 1, "the menu");
    scrollTo(0, 0);
    document.body.dataset.verdict = "passed";
  } catch (error) {
    document.body.dataset.verdict = error.message;
  }
})();
