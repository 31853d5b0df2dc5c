"""The templates, and what each of them may call."""

from functools import cache
from importlib.resources import files

from jinja2 import Environment, FunctionLoader, StrictUndefined, Template

from proofcheck.claims.result import Result
from proofcheck.report.collection import standing
from proofcheck.report.explanation import attack, finding, stated
from proofcheck.report.glossary import glossary
from proofcheck.report.ledger import reciprocal, step
from proofcheck.report.prose import INLINE, Link, Paragraph, counted, formula, listed, separator
from proofcheck.report.terminal import named, spelling
from proofcheck.report.triage.remarks import remarks
from proofcheck.report.triage.sorting import is_link

from .contents import line_of, place
from .markup import anchor, text

_HELPERS = (
    *(anchor, line_of, named, place, spelling, standing),
    *(attack, finding, glossary, stated),
    *(counted, reciprocal, separator, step),
)


def template(name: str) -> Template:
    return _environment().get_template(name)


def resource(name: str) -> str:
    return (files(__package__) / name).read_text(encoding="utf-8")


def _shown(value: object) -> object:
    """Whatever reaches the page and is not markup is someone's text."""
    return text(value) if type(value) is str else value


def is_brief(result: Result) -> bool:
    """Its conditions can share a line with its claim."""
    claims, limits, conditions, definitions = stated(result)
    length = sum(len(formula("{}", condition).text) for condition in (*limits, *conditions))
    return len(claims) == 1 and not definitions and length <= INLINE


def found(result: Result) -> list[Paragraph]:
    """The point at which a paper's link fails is given in the paper's symbols, as in its display."""
    return list(map(Paragraph, remarks(result))) if is_link(result) and result.witness is not None else finding(result)


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FunctionLoader(resource),
        autoescape=True,
        finalize=_shown,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"links": lambda n: listed(map(Link, n))}
    environment.globals |= {helper.__name__: helper for helper in (*_HELPERS, found, is_brief)}
    return environment
