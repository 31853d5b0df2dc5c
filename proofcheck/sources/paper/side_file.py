"""Directives kept beside a paper, under headings such as [30-45], [appendix.tex 12] or [lem:main]."""

import re
from dataclasses import dataclass, field

from proofcheck.sources.directives import with_plain_spaces
from proofcheck.syntax.macros import Token

# Every line but those that are blank or comments. A directive may be written as it is in the paper.
_LINE = re.compile(
    r"(?m)^ *+(?:(?:%[% ]*+)?(?i:proofcheck) *+[:：] *+|%[% ]*+(?i:proofcheck) ++)?([^\s#%](?:\\#|[^\n#])*)"
)
_LINES = re.compile(r"(?:(.+?)[ :]+)??(?:lines? +)?([0-9]{1,9})(?: *(?:--|[-–—−‑]) *([0-9]{1,9}))?")


def untied(directive: str) -> str:
    """Beside a paper, ~ is TeX's hard space."""
    return re.sub(r"(?<!\\)~(?!=)", " ", with_plain_spaces(directive))


@dataclass(eq=False)
class Section:
    heading: Token
    directives: list[Token] = field(default_factory=list)
    used: bool = False

    def lines(self, paper: str) -> tuple[str, range] | None:
        match = _LINES.fullmatch(self.heading.text)
        if not match or match[1] and "." not in match[1]:
            return None
        return match[1] or paper, range(int(match[2]), int(match[3] or match[2]) + 1)


class SideFile:
    def __init__(self, text: str, offset: int, paper: str) -> None:
        self.sections = [Section(Token("", offset, offset))]
        for match in _LINE.finditer(untied(re.sub("[\x85\u2028\u2029]", "\n", text))):
            line = Token(match[1].strip(), offset + match.start(1), offset + match.end(1))
            if line.text.startswith("[") and line.text.endswith("]"):
                self.sections.append(Section(line._replace(text=line.text[1:-1].strip())))
            else:
                self.sections[-1].directives.append(line)
        self.sections = [section for section in self.sections if section.directives]
        self.lines = {section: section.lines(paper) for section in self.sections}

    def covering(self, file: str, line: int, labels: frozenset[str]) -> tuple[Section, ...]:
        found = []
        for section, lines in self.lines.items():
            if section.heading.text in ("", *labels) or lines and lines[0] == file and line in lines[1]:
                section.used = True
                found.append(section)
        return tuple(found)
