// The page is complete without its scripts. This one hides the claims that do not match the words and the verdict.
"use strict";
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const byId = id => document.getElementById(id);

const filter = (() => {
  const words = byId("words"), verdict = byId("verdict"), items = all("[data-verdict]");
  const FAILING = "not passing";
  const spellings = new Map();

  // So that "Birge's data processing" finds both "Birgé's" and "data-processing".
  const plain = text => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().replace(/[^\p{L}\p{N}]+/gu, " ");

  // A card is found by what it says of itself, and not by the names of its lemmas and users.
  function spelling(item) {
    if (!spellings.has(item)) {
      const own = item.matches(".card") ? all("h4, .badge, .place, .note q, .spelling, .assumed .finding", item) : [item];
      const texts = [item.dataset.verdict, item.dataset.words, ...own.map(part => part.textContent)];
      spellings.set(item, plain(" " + texts.join(" ")));
    }
    return spellings.get(item);
  }

  const hasVerdict = item =>
    !verdict.value || (verdict.value === FAILING ? "failing" in item.dataset : item.dataset.verdict === verdict.value);

  // A paper's link is in its display, as link-NAME, and may have a card too, as claim-NAME.
  const count = some => new Set(some.filter(item => item.id).map(item => item.id.replace(/^\w+-/, ""))).size;

  function apply() {
    const wanted = plain(words.value).split(" ").filter(Boolean);
    for (const item of items) item.hidden = !(hasVerdict(item) && wanted.every(word => spelling(item).includes(" " + word)));
    const active = Boolean(wanted.length || verdict.value), found = count(items.filter(item => !item.hidden));
    document.documentElement.classList.toggle("filtered", active);
    byId("found").firstChild.textContent = found ? `Showing ${found} of ${count(items)}.` : "Nothing matches.";
  }

  function set(state = ["", ""]) {
    if (state[0] === words.value && state[1] === verdict.value) return;
    [words.value, verdict.value] = state;
    apply();
  }

  const verdicts = new Set(items.map(item => item.dataset.verdict));
  if (items.some(item => "failing" in item.dataset)) verdicts.add(FAILING);
  for (const name of verdicts) verdict.add(new Option(name));
  for (const control of [words, verdict]) control.addEventListener("input", () => (apply(), scrollTo(0, 0)));
  byId("found").lastChild.addEventListener("click", () => (set(), words.focus()));
  return { set, get: () => [words.value, verdict.value] };
})();
