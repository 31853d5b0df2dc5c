
// Choosing a claim in the graph lights what it rests on and what rests on it, until another is chosen.
const graph = (() => {
  const panel = byId("chosen");
  const rows = drawing => all("a", drawing);
  const claimOf = row => row.getAttribute("href").slice(1);
  const rowOf = (drawing, claim) => rows(drawing).find(row => claimOf(row) === claim);
  const drawings = all(".graph");
  let chosen = null;

  function element(tag, ...children) {
    const made = document.createElement(tag);
    made.append(...children);
    return made;
  }

  function button(words, action) {
    return Object.assign(element("button", words), { type: "button", onclick: action });
  }

  // Follows the lines from one end to the other, marks what it meets, and counts the claims.
  function light(drawing, way, from, to) {
    const met = new Set([chosen]), lines = all("path", drawing);
    for (const claim of met) {
      for (const line of lines.filter(line => line.dataset[from] === claim)) {
        line.classList.add(way);
        line.parentNode.append(line); // on top of the unlit lines in its lane
        met.add(line.dataset[to]);
      }
    }
    met.delete(chosen);
    for (const row of rows(drawing)) row.classList.toggle(way, met.has(claimOf(row)));
    return Object.assign(element("b", `${met.size} claim${met.size === 1 ? "" : "s"}`), { className: way });
  }

  function describe(drawing, beneath, above) {
    const card = byId(chosen), top = rows(drawing)[0];
    const copies = all(":scope > header, .stated", card).map(part => part.cloneNode(true));
    const link = Object.assign(element("a", "Go to the claim"), { href: "#" + chosen });
    const upwards = claimOf(top) === chosen ? [] : [", and lies beneath ", above, " here"];
    const others = drawings.filter(other => other !== drawing && rowOf(other, chosen));
    const switches = others.map(other => button(other.querySelector("span").textContent, () => show(rowOf(other, chosen))));
    panel.replaceChildren(
      ...copies.slice(0, 1),
      element("p", "It rests on ", beneath, ...upwards, ". ", link, ". ", button("Clear", clear)),
      ...copies.slice(1),
      ...(others.length ? [element("p", "It is also in the graph of ", ...switches)] : []),
    );
    drawing.after(panel);
  }

  // Only one row is a stop for the Tab key; the arrow keys reach the others.
  function paint(drawing) {
    const row = rowOf(drawing, chosen);
    for (const part of all("a, path", drawing)) part.classList.remove("chosen", "beneath", "above");
    for (const other of rows(drawing)) other.tabIndex = -1;
    (row ?? rows(drawing)[0]).tabIndex = 0;
    drawing.classList.toggle("narrowed", Boolean(row));
    panel.hidden = !row;
    if (!row) return;
    row.classList.add("chosen");
    describe(drawing, light(drawing, "beneath", "claim", "lemma"), light(drawing, "above", "lemma", "claim"));
  }

  function choose(row) {
    chosen = claimOf(row);
    paint(row.parentNode);
  }

  function show(row) {
    unfoldAround(row);
    choose(row);
    row.scrollIntoView({ block: "nearest" });
    row.focus({ preventScroll: true });
  }

  function clear() {
    const row = panel.parentNode.querySelector(".graph .chosen");
    if (!row) return;
    chosen = null;
    paint(row.parentNode);
    row.focus({ preventScroll: true });
  }

  function pressed(event) {
    const list = rows(event.currentTarget), here = list.indexOf(event.target);
    const next = { ArrowDown: here + 1, ArrowUp: here - 1, Home: 0, End: list.length - 1 }[event.key];
    if (event.key === "Escape") clear();
    if (!list[next] || event.altKey) return;
    event.preventDefault();
    show(list[next]);
  }

  // The first click chooses a claim, and the second follows its link.
  function clicked(event) {
    const row = event.target.closest("a");
    if (!row || claimOf(row) === chosen || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    choose(row);
  }

  for (const drawing of drawings) {
    const fold = drawing.closest("details");
    drawing.addEventListener("click", clicked);
    drawing.addEventListener("keydown", pressed);
    fold.addEventListener("toggle", () => fold.open && paint(drawing));
    // Opening one drawing folds another, which may pull this one off the screen.
    fold.firstElementChild.addEventListener("click", () => setTimeout(() => fold.firstElementChild.scrollIntoView({ block: "nearest" })));
    if (fold.open) paint(drawing);
  }
  return { choose };
})();
