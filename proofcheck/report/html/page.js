// The page is complete without this: it only opens all proofs at once, and lights up what lies beneath a claim.
const button = document.getElementById("unfold");
const proofs = [...document.querySelectorAll("details.proof")];
if (button && proofs.length) {
  const label = () => (button.textContent = proofs.every(proof => proof.open) ? "Fold all proofs" : "Open all proofs");
  button.hidden = false;
  button.addEventListener("click", () => {
    const open = !proofs.every(proof => proof.open);
    proofs.forEach(proof => (proof.open = open));
    label();
  });
  label();
}

function light(graph, node) {
  graph.querySelectorAll(".lit").forEach(part => part.classList.remove("lit"));
  graph.classList.toggle("pointed", Boolean(node));
  const beneath = new Set(node ? [node.dataset.node] : []);
  for (const place of beneath) {
    graph.querySelector(`[data-node="${place}"]`).classList.add("lit");
    for (const edge of graph.querySelectorAll(`[data-claim="${place}"]`)) {
      edge.classList.add("lit");
      beneath.add(edge.dataset.lemma);
    }
  }
}

for (const graph of document.querySelectorAll(".graph")) {
  for (const event of ["mouseover", "focusin"]) graph.addEventListener(event, e => light(graph, e.target.closest("a")));
  for (const event of ["mouseleave", "focusout"]) graph.addEventListener(event, () => light(graph, null));
}
