"""Fuzzing the readers: only clear refusals may come out, and every echo must read back as what was read.

Coverage-guided, with `pip install atheris`:  python -m tests.syntax.fuzz statement|claims|paper -max_total_time=60
"""

import random
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).parent
SAMPLES = HERE.parent / "sources" / "samples"


def spellings():
    """Each line of spellings.txt as the text, whether it is read, and the reading or the refusal."""
    for line in (HERE / "spellings.txt").read_text(encoding="utf-8").splitlines()[1:]:
        sign = "  ⟹  " if "  ⟹  " in line else "  ✗  "
        text, _, outcome = line.partition(sign)
        yield text.strip(), "⟹" in sign, outcome


def seeds(target):
    formulas = [text for text, _, _ in spellings()]
    if target == "statement":
        return formulas
    if target == "claims":
        return (SAMPLES / "tuning.claims").read_text(encoding="utf-8").split("\n\n") + formulas[::10]
    parts = [part for path in sorted(SAMPLES.glob("*.tex")) for part in path.read_text(encoding="utf-8").split("\n\n")]
    return parts + [f"% proofcheck: for x > 0\n\\[ {formula} \\]" for formula in formulas[::3]]


def mutant(chance: random.Random, samples):
    text = chance.choice(samples)
    for _ in range(chance.randint(1, 3)):
        other = chance.choice(samples)
        cut, start = chance.randint(0, len(text)), chance.randint(0, len(other))
        text = text[:cut] + other[start : start + chance.choice([0, 1, 1, 3, 12])] + text[cut + chance.randint(0, 3) :]
    return text


def read(target, text, folder: Path):
    """The statements read. Anything but a refusal that can be printed is raised."""
    from proofcheck.kernel.language.printer import show
    from proofcheck.sources import read_file
    from proofcheck.syntax import ReadError, names_in, read_statement
    from proofcheck.syntax.latex import to_latex

    try:
        if target == "statement":
            statements = [read_statement(text)]
        else:
            path = folder / ("fuzz.claims" if target == "claims" else "fuzz.tex")
            path.write_text(text, encoding="utf-8")
            rows = read_file(path)
            assert all(bool(row.statement) + bool(row.skipped) + bool(row.error) == 1 for row in rows)
            assert not [row.skipped for row in rows if "a bug in proofcheck" in row.skipped]
            statements = [row.statement for row in rows if row.statement]
    except ReadError as refusal:
        assert refusal.reason and "\x1b" not in str(refusal)
        return []
    for statement in statements:
        # A paper's links are typeset with its own symbols.
        for echo in [show(statement)] + [f"${to_latex(statement)}$"] * (target != "paper"):
            try:
                again = read_statement(echo, names_in(statement))
            except ReadError:  # an echo may be refused, as h*h(p) is, but never misread
                continue
            added = [term for term in again.conditions if term not in statement.conditions]
            kept = tuple(term for term in again.conditions if term not in added)
            assert (again.claim, kept) == (statement.claim, statement.conditions), echo
            assert all(term.op == "integer" and echo[0] == "$" for term in added), echo  # the limits of typeset sums
    return statements


def main():
    import atheris

    with atheris.instrument_imports(include=["proofcheck"]):
        import proofcheck.sources.claims
        import proofcheck.sources.paper.reader  # noqa: F401

    target = sys.argv.pop(1)
    samples = seeds(target)

    def mutate(data, longest, seed):
        chance = random.Random(seed)
        if chance.random() < 0.3:
            return atheris.Mutate(data, longest)
        return mutant(chance, [data.decode(errors="ignore")] * 3 + chance.sample(samples, 2)).encode()[:longest]

    with tempfile.TemporaryDirectory() as name:
        corpus = Path(name, "corpus")
        corpus.mkdir()
        for number, text in enumerate(samples):
            (corpus / str(number)).write_text(text, encoding="utf-8")
        atheris.Setup(
            [*sys.argv, "-timeout=20", str(corpus)],
            lambda data: read(target, data.decode(errors="replace"), Path(name)),
            custom_mutator=mutate,
        )
        atheris.Fuzz()


if __name__ == "__main__":
    main()
