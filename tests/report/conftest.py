import pytest

from proofcheck import Assumption, Claim, Step
from proofcheck.certificate.folder import Folder
from tests.report.proofs import checked


@pytest.fixture(scope="session")
def paper(tmp_path_factory):
    """The certificates of a small paper that has one of everything."""
    ln_upper = Claim("ln-upper", "ln(x) <= x - 1 for x > 0", step="Lemma 1")
    steps = [Step("== ln(a) + ln(b)"), Step("<= a + b - 2", using=[ln_upper.at(x="a"), ln_upper.at(x="b")])]
    both = Claim("both", "ln(a*b) <= a + b - 2 for a > 0, b > 0", steps, step="Lemma 2", note="Birgé's ε ≤ 1.")
    small = Assumption("small", "x <= 1", fixed="x", reason="By design.")
    claims = [
        both,
        Claim("ln-printed", "ln(x) <= x - 2 for x > 0", expect="refuted", corrected_by=ln_upper),
        Claim("pole", "1/x >= 0 for x >= 0", expect="undefined"),
        Claim("above", "ln(x) <= 0 for x > 0", using=[small, ln_upper], witness={"x": 1}),
        Claim("entropy", "sum(i in 1..N, rel_entr(p[i], 1)) <= 0 for N integer, all(i in 1..N, p[i] == 1)"),
    ]
    folder = tmp_path_factory.mktemp("paper") / "certificates"
    for result in checked(*claims).values():
        assert result.result == "pass", (result.name, result.reason)
        Folder(folder).write(result.certificate)
    return folder
