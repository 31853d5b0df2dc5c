
// A browser's Back restores a position in pixels, which is wrong once a proof above has been opened.
// So each entry of the history keeps the claim that was left, where it stood on the screen, and the filter.
function unfoldAround(part) {
  for (let fold = part.closest("details"); fold; fold = fold.parentNode.closest("details")) fold.open = true;
}

// The address spells a name such as Hölder in %XX.
const addressed = () => all("[id]").find(part => "#" + encodeURI(part.id) === location.hash);

function reveal(target) {
  unfoldAround(target);
  if (!target.getClientRects().length) filter.set();
  if (target.matches(".graph a")) graph.choose(target);
}

// What a reader was looking at on following this link.
function holder(link) {
  if (link.closest("main")) return link.parentNode.closest("[id]:not(#chosen)");
  const bar = document.querySelector("nav").offsetHeight + 20;
  const parts = all("main > section, [id][data-verdict]").filter(part => part.getClientRects().length);
  return parts.findLast(part => part.getBoundingClientRect().top <= bar);
}

function leave(event) {
  const link = event.target.closest('a[href^="#"]');
  if (!link || event.defaultPrevented || event.ctrlKey || event.metaKey || event.shiftKey) return;
  const left = holder(link), target = byId(link.getAttribute("href").slice(1));
  if (left !== target) {
    const state = { top: left?.getBoundingClientRect().top, filter: filter.get() };
    history.replaceState(state, "", left ? "#" + left.id : location.href);
  }
  if (target) reveal(target);
}

function arrive() {
  const target = addressed(), state = history.state;
  if (state) filter.set(state.filter);
  if (!target) return;
  reveal(target);
  const place = () => {
    const box = target.getBoundingClientRect();
    const stillInSight = state?.top + box.height > document.querySelector("nav").offsetHeight;
    stillInSight ? scrollBy(0, box.top - state.top) : target.scrollIntoView();
  };
  place();
  requestAnimationFrame(place); // again, after the browser has restored its own position
}

function offerToUnfold(button, proofs) {
  const allOpen = () => proofs.every(proof => proof.open);
  const label = () => (button.textContent = allOpen() ? "Fold all proofs" : "Open all proofs");
  button.hidden = !proofs.length;
  button.addEventListener("click", () => {
    const open = !allOpen(), top = button.getBoundingClientRect().top;
    for (const proof of proofs) proof.open = open;
    scrollBy(0, button.getBoundingClientRect().top - top);
  });
  document.addEventListener("toggle", label, true);
  label();
}

document.addEventListener("click", leave);
addEventListener("popstate", arrive);
if (byId("unfold")) offerToUnfold(byId("unfold"), all("details.proof"));
if (addressed()) reveal(addressed());
