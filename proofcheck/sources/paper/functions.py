"""h, Gamma, kl and erf are the usual functions only in a paper that does not make them its own."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from proofcheck.kernel.language.terms import E, call, variable
from proofcheck.syntax import Let, ReadError, read_let
from proofcheck.syntax.definitions import take_definitions
from proofcheck.syntax.nodes import Node, at, descend
from proofcheck.syntax.scope import Scope

from .links import Link
from .prose import SECTION, Prose

_WRITTEN = {"h": "h", "Gamma": "\\Gamma "}
_USUAL_DEFINITION = {"kl": r"\\l[no]|KL", "erf": r"\\int"}  # any that has this in it is taken to be the usual one


def with_own_functions(link: Link, scope: Scope, prose: Prose, place: int) -> tuple[Link, Scope, str]:
    """The link and scope in which these letters mean what the paper means, and any doubt about that."""
    names = {node.text for node in descend(link.nodes) if node.kind in ("NAME", "FUNCTION") and not node.children}
    if "kl" in names and scope.log_base is not E and "kl" not in scope.lets:
        raise ReadError("kl is in nats here, and the paper's log is not; define it with 'let kl(p, q) = ...'")
    for name in sorted(names & _USUAL_DEFINITION.keys() - scope.lets.keys()):
        if any(own.formula and not re.search(_USUAL_DEFINITION[name], own.formula) for own in prose.definitions(name)):
            if not (let := _definition(name, scope, prose, place)):
                raise ReadError(f"the paper has a {name} of its own; define it with 'let'")
            scope = replace(scope, lets={**scope.lets, name: let})
    doubt = ""
    if names & _WRITTEN.keys():  # after "where", the display may define them itself
        beside = take_definitions([*link.left, link.sign, *link.right], link.chain.conditions, scope)[0]
        names -= {definition.head.name for definition in beside}
    for name in sorted(names & _WRITTEN.keys() - scope.names - scope.lets.keys()):
        is_entropy = name == "h" and (prose.says("binary entropy") or prose.says("entropy function"))
        if let := _definition(name, scope, prose, place):
            scope = replace(scope, lets={**scope.lets, name: let})
            doubt = "its h leaves out that 0 log 0 is 0" * is_entropy
        elif name == "h" and not is_entropy or prose.definitions(_WRITTEN[name]) and not is_entropy:
            link = _with_opaque(link, name)
        elif name == "Gamma":
            doubt = "" if prose.says("gamma function") else "Gamma was read as the gamma function"
        elif any(not prose.says_near("entropy", other.start) for other in prose.definitions("h")):
            link = _with_opaque(link, name)
        else:
            doubt = "h was read as the binary entropy; define it with 'let h(x) = ...'"
            if scope.log_base is not E:
                entropy = Let("h", ("p",), call("h", variable("p")) / call("ln", scope.log_base))
                scope = replace(scope, lets={**scope.lets, "h": entropy})
    return link, scope, doubt


def _definition(name: str, scope: Scope, prose: Prose, place: int) -> Let | None:
    """The last one in this section, if it can be read and the link's own sentence gives no other."""
    known = prose.definitions(_WRITTEN.get(name, name))
    count = bisect_right(known, prose.sentence_end(place), key=lambda definition: definition.start)
    if (
        count
        and (last := known[count - 1]).formula
        and prose.start_of(SECTION, place) <= last.start < last.end <= place
    ):
        with suppress(ReadError):
            return read_let(last.formula, scope)
    return None


def _with_opaque(link: Link, name: str) -> Link:
    def marked(nodes: Sequence[Node]) -> list[Node]:
        return [
            node._replace(kind="OPERATOR")
            if (node.kind, node.text, at(nodes, index + 1).text) == ("NAME", name, "()") and not node.children
            else node._replace(children=marked(node.children))
            if node.children
            else node
            for index, node in enumerate(nodes)
        ]

    chain = replace(link.chain, conditions=[marked(group) for group in link.chain.conditions])
    return link._replace(left=marked(link.left), right=marked(link.right), chain=chain)
