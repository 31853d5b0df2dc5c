
// Choosing a claim in the graph lights what it rests on and what rests on it, until another is chosen.
const graph = (() => {
  const panel = byId("chosen");
  const rows = drawing => all("a", drawing);
  const claimOf = row => row.getAttribute("href").slice(1);
  const rowOf = (drawing, claim) => rows(drawing).find(row => claimOf(row) === claim && !row.matches(".repeated"));
  const drawings = all(".graph");
  const CURRENT = '.chosen[tabindex="0"]';
  let chosen = null;

  function element(tag, ...children) {
    const made = document.createElement(tag);
    made.append(...children);
    return made;
  }

  function button(words, action) {
    return Object.assign(element("button", words), { type: "button", onclick: action });
  }

  // Each row but the first has a line, which joins it to its user.
  function lines(drawing) {
    return rows(drawing).slice(1).map((row, place) => {
      const user = drawing.children[place + 1 - row.style.getPropertyValue("--rise")];
      return { row, user: claimOf(user), lemma: claimOf(row) };
    });
  }

  // Follows the lines from one end to the other, marks what it meets, and counts the claims.
  function light(drawing, way, from, to) {
    const met = new Set([chosen]), every = lines(drawing);
    for (const claim of met) {
      for (const line of every.filter(line => line[from] === claim)) {
        line.row.classList.add("joined");
        met.add(line[to]);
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
  function paint(drawing, stop = rowOf(drawing, chosen)) {
    for (const row of rows(drawing)) {
      row.classList.remove("beneath", "above", "joined");
      row.classList.toggle("chosen", claimOf(row) === chosen);
      row.tabIndex = row === (stop ?? drawing.firstElementChild) ? 0 : -1;
    }
    drawing.classList.toggle("narrowed", Boolean(stop));
    panel.hidden = !stop;
    if (stop) describe(drawing, light(drawing, "beneath", "user", "lemma"), light(drawing, "above", "lemma", "user"));
  }

  function choose(row) {
    chosen = claimOf(row);
    paint(row.parentNode, row);
  }

  function show(row) {
    unfoldAround(row);
    choose(row);
    row.scrollIntoView({ block: "nearest" });
    row.focus({ preventScroll: true });
  }

  function clear() {
    const row = panel.parentNode.querySelector(CURRENT);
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
    if (!row || row.matches(CURRENT) || event.ctrlKey || event.metaKey || event.shiftKey) return;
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
