"""What the name of an environment says of the text inside it."""

import re
from collections.abc import Mapping
from enum import Enum, auto

from proofcheck.sources.paper.events import is_proof


class Part(Enum):
    TEXT = auto()  # the running text
    STATEMENT = auto()
    PROOF = auto()
    DEFINITION = auto()
    ASSUMPTION = auto()
    ALGORITHM = auto()
    ASIDE = auto()  # an example, a remark or a figure: nothing in it lasts
    WRONG = auto()  # what the author shows as a mistake
    LIST = auto()
    LAYOUT = auto()  # it only changes how the text looks
    UNKNOWN = auto()


_NAMES = {
    Part.WRONG: r"false|bogus|wrong|conj|question|open",
    Part.DEFINITION: r"def|dfn|notation",
    Part.ASSUMPTION: r"ass[ump]|ass$|asm|hyp|cond|setting",
    Part.STATEMENT: r"theo|thm|lem|prop(?!enum|ert)|cor|claim|clm|fact|restatable|observation|result",
    Part.ALGORITHM: r"algo|protocol|procedure",
    Part.LIST: r".*(?:enum|itemi[sz]e|description|list$)",
    Part.ASIDE: r"rem|rmk|ex(?:am|er|o$|$)|note|problem|solution|abstract|.*(?:figure|table|tabular|picture)|axis",
    Part.LAYOUT: r"subequations|dgroup|center|flush|justify|minipage|.*(?:box|bar|framed?)$|quot|small|footnotesize"
    r"|appendi|sloppy|samepage|spacing|multicols|landscape|adjustwidth|shaded|mainmatter|refsection|otherlanguage",
}


def part_of(environment: str, titles: Mapping[str, str]) -> Part:
    r"""`titles` are those that \newtheorem gave, which say more than a name such as `thrm` does."""
    name = environment.lower()
    if is_proof(name) and not re.match(_NAMES[Part.WRONG], name):
        return Part.PROOF
    for words in (titles.get(environment, "").lower(), name, name.removeprefix("my")):
        if found := next((part for part, pattern in _NAMES.items() if re.match(pattern, words)), None):
            return found
    return Part.ASIDE if environment in titles else Part.UNKNOWN
