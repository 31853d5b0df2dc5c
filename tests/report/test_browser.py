"""The page in headless Chromium, and its formulas in Firefox too."""

import pytest
from msgspec import structs

from proofcheck import Assumption, Claim, Step
from proofcheck.certificate.folder import Folder
from tests.command import ROOT, proofcheck
from tests.report.browsers import BROKEN_WORDS, CUT_OFF, STICKS_OUT, UNFOLD, chromium, firefox
from tests.report.proofs import checked

ATTRIBUTES = "name => [...document.querySelectorAll(`body [${name}]`)].map(e => e.getAttribute(name))"
PHONE, DESK, HEIGHT = 390, 1100, 800
TERMS = " + ".join(f"{k}*x^{2 * k}" for k in range(2, 16))


def written(folder, tmp_path_factory, status=0):
    file = tmp_path_factory.mktemp("page") / "page.html"
    assert proofcheck("report", folder, "--html", file).returncode == status
    return file


@pytest.fixture(scope="module")
def page(tmp_path_factory):
    """A theorem on two lemmas and an assumption; a failure, an erratum and a probe; and formulas too wide to fit."""
    tangent = Claim("ln-upper", "ln(x) <= x - 1 for x > 0", step="Tools, logarithms")
    steps = [Step("== ln(a) + ln(b)"), Step("<= a + b - 2", using=[tangent.at(x="a"), tangent.at(x="b")])]
    both = Claim("data-processing", "ln(a*b) <= a + b - 2 for a > 0, b > 0", steps, step="Tools, products")
    small = Assumption("small", "x <= 1", fixed="x", reason="The step is short by design.")
    above = Claim("above", "ln(x) <= 0 for x > 0", using=[small, tangent], witness={"x": 1}, step="Lemma 3")
    steps = [Step("<= x - 1", using=[both.at(a="x", b="1")]), Step("<= 0", using=[small])]
    theorem = "ln(u) <= 0 for x > 0 where u = x*1"
    claims = [
        Claim("theorem", theorem, steps, using=[above], witness={"x": 1}, step="Theorem 1", main=True),
        Claim("wrong", "x^2 >= x for x >= 0", step="Lemma 4"),
        Claim("ln-printed", "ln(x) <= x - 2 for x > 0", expect="refuted", corrected_by=tangent, step="Line 12"),
        Claim("ln-strict", "ln(x) < x - 1 for x > 0", expect="refuted", probes=tangent),
        Claim("long", f"{TERMS} >= 0", step="Lemma 5", note="Birgé's sum."),
        Claim("wide", f"({TERMS})/(1 + x^2) >= 0", step="Lemma 5"),
        Claim("shapes", "sum(i in 1..n, sqrt(1 + p[i]^2)/2) >= 0 for n integer, X random", step="Lemma 5"),
    ]
    folder = tmp_path_factory.mktemp("theorem") / "certificates"
    for result in (results := checked(*claims)).values():
        assert (result.result == "pass") == (result.name != "wrong"), (result.name, result.reason)
        Folder(folder).write(result.certificate)
    # The links of a paper are named after its files, in any alphabet.
    Folder(folder).write(structs.replace(results["long"].certificate, name="théorie-7", note=""))
    return written(folder, tmp_path_factory, status=1)


@pytest.fixture(scope="module")
def browser():
    with chromium() as opened:
        yield opened


@pytest.fixture
def visit(browser):
    """Opens a file offline, and afterwards checks that it asked for nothing and that the console stayed empty."""
    noise, tabs = [], []

    def opened(file, width=DESK, at="", **options):
        tabs.append(tab := browser.new_page(viewport={"width": width, "height": HEIGHT}, offline=True, **options))
        tab.set_default_timeout(60_000)
        tab.on("console", lambda message: noise.append(message.text))
        tab.on("pageerror", lambda error: noise.append(error))
        tab.on("request", lambda request: request.url == file.as_uri() or noise.append(request.url))
        tab.goto(file.as_uri() + at)
        return tab

    yield opened
    for tab in tabs:
        tab.close()
    assert not noise


def check_whole(tab):
    """Links lead somewhere, formulas and plots take up room, no TeX shows through, and nothing is cut off unseen."""
    links, ids = (tab.evaluate(ATTRIBUTES, name) for name in ("href", "id"))
    assert len(set(ids)) == len(ids) and {link[1:] for link in links} <= set(ids)
    sizes = tab.evaluate("[...document.querySelectorAll('.statement math')].map(m => m.getBoundingClientRect().width)")
    assert sizes and min(sizes) > 3
    assert not [text for text in tab.locator("math").all_text_contents() if "\\" in text or "¶" in text]
    assert tab.locator("svg.plot:visible").first.bounding_box()["height"] > 100
    tab.evaluate(UNFOLD)
    assert not list(filter(None, map(tab.evaluate, (STICKS_OUT, CUT_OFF, BROKEN_WORDS))))


def top(tab, selector):
    return tab.locator(selector).bounding_box()["y"]


def on_screen(tab, selector):
    box = tab.locator(selector).first.bounding_box()
    return tab.locator("nav").bounding_box()["height"] <= box["y"] <= HEIGHT - box["height"]


def cards(tab):
    return tab.locator("article:visible h4").all_inner_texts()


def lit(tab, way):
    return sorted(set(tab.locator(f".graph a.{way} span").all_inner_texts()))


def row(tab, name):
    return tab.locator(f"#node-{name}")


@pytest.mark.parametrize("width", [DESK, PHONE])
def test_the_first_screen_says_what_is_claimed_if_it_is_proved_on_what_it_rests_and_what_is_wrong(visit, page, width):
    tab = visit(page, width)
    assert cards(tab)[:3] == ["theorem", "wrong", "small"]
    for part in (".statement math", ".definitions math", ".badge:text('conditional')", "p:has-text('short by design')"):
        assert on_screen(tab, f"#claim-theorem {part}"), part
    assert on_screen(tab, "#summary .chip.failed:text('wrong')")


@pytest.mark.parametrize("width", [DESK, PHONE])
def test_the_page_is_whole(visit, page, width):
    tab = visit(page, width)
    check_whole(tab)
    assert tab.locator("#claim-ln-upper .plot .tight").count() and tab.locator("#claim-ln-printed .plot .cross").count()
    assert (top(tab, "#errata .pair > article") == top(tab, "#errata .pair > aside")) == (width == DESK)


def test_a_failing_claim_says_where_it_is_false_and_what_to_do(visit, page):
    card = visit(page).locator("#claim-wrong")
    assert "False at" in card.locator(".finding").inner_text()
    assert card.locator(".advice h5").inner_text() == "What to do" and card.locator(".advice math").count()


def test_an_erratum_has_its_place_and_a_probe_is_no_erratum(visit, page):
    tab = visit(page)
    assert tab.locator("#errata article h4, #errata article header .place").all_inner_texts() == [
        "ln-printed",
        "Line 12",
    ]
    assert tab.locator("#probes article h4").all_inner_texts() == ["ln-strict"]
    assert "orrection" not in tab.inner_text("#probes")


@pytest.mark.parametrize("scripts", [True, False])
def test_back_returns_to_the_same_claim_after_proofs_above_it_were_opened(visit, page, scripts):
    tab = visit(page, at="#claim-data-processing", java_script_enabled=scripts)
    tab.evaluate("document.querySelectorAll('.proof').forEach(proof => proof.open = false)")
    trail = ["data-processing", "theorem", "above", "ln-upper"]
    for here, following in zip(trail, trail[1:]):
        tab.click(f"#claim-{here} .proof summary")
        tab.locator(f'#claim-{here} .words a[href="#claim-{following}"]').first.click()
    tab.click("#claim-ln-upper .proof summary")
    for name in reversed(trail[:-1]):
        tab.go_back()
        assert tab.url.endswith(f"#claim-{name}")
        assert eventually(
            lambda name=name: on_screen(tab, f"#claim-{name} h4") and top(tab, f"#claim-{name}") < 90, tab
        )


def eventually(condition, tab):
    return any(condition() or tab.wait_for_timeout(50) for _ in range(100))


def test_back_returns_to_a_claim_that_was_reached_by_scrolling(visit, page):
    tab = visit(page, at="#claim-theorem")
    link = tab.locator('#claim-above .finding a[href="#claim-ln-upper"]')
    link.evaluate("link => link.scrollIntoView({block: 'center'})")
    left = top(tab, "#claim-above")
    link.click()
    tab.click("#claim-ln-upper .proof summary")
    tab.click("#claim-theorem .proof summary")
    tab.go_back()
    assert tab.url.endswith("#claim-above") and eventually(lambda: abs(top(tab, "#claim-above") - left) < 2, tab)


def test_the_filter_finds_names_words_and_verdicts(visit, page):
    tab = visit(page)
    every = cards(tab)
    for words, verdict, found in [
        ("Data  processing", "", ["data-processing"]),
        ("birge", "", ["long"]),
        ("by design", "", ["small"]),
        ("tools", "", ["ln-upper", "data-processing"]),
        ("refuted", "", ["wrong", "ln-printed", "ln-strict"]),
        ("", "conditional", ["theorem", "above"]),
        ("lemma", "refuted", ["wrong"]),
        ("", "not passing", ["wrong"]),
        ("<img src=x> [(", "", []),
    ]:
        tab.fill("#words", words)
        tab.select_option("#verdict", verdict)
        assert cards(tab) == found and not tab.is_visible("#graph")
        assert (f"Showing {len(found)} of {len(every)}" if found else "Nothing matches") in tab.inner_text("#found")
    tab.click("#found button")
    assert cards(tab) == every


def test_a_link_leads_out_of_the_filter_and_back_into_it(visit, page):
    tab = visit(page)
    tab.fill("#words", "data processing")
    tab.click('#claim-data-processing .finding a[href="#claim-ln-upper"]')
    assert on_screen(tab, "#claim-ln-upper h4") and not tab.input_value("#words")
    tab.go_back()
    assert eventually(lambda: cards(tab) == ["data-processing"], tab) and on_screen(tab, "#claim-data-processing h4")


def test_an_address_with_accents_reaches_a_hidden_claim(visit, page):
    tab = visit(page)
    tab.fill("#words", "tools")
    tab.evaluate("location.hash = 'claim-théorie-7'")
    assert eventually(lambda: tab.is_visible("#claim-théorie-7"), tab) and on_screen(tab, "#claim-théorie-7 h4")


def test_the_index_leads_to_each_group(visit, page):
    tab = visit(page)
    assert tab.locator("#index dt").first.inner_text() == "Tools"
    tab.click("#index a:has-text('products')")
    assert tab.inner_text(":target > h3") == "Tools, products" and on_screen(tab, "#claim-data-processing h4")


@pytest.mark.parametrize("width", [DESK, PHONE])
def test_a_choice_in_the_graph_lights_both_ways_and_stays(visit, page, width):
    tab = visit(page, width, at="#graph")
    assert on_screen(tab, "#node-theorem span")
    row(tab, "small").click()
    assert (lit(tab, "above"), lit(tab, "beneath")) == (["above", "theorem"], [])
    row(tab, "above").click()
    row(tab, "theorem").hover()
    assert (lit(tab, "above"), lit(tab, "beneath")) == (["theorem"], ["ln-upper", "small"])
    colours = {row(tab, name).evaluate("e => getComputedStyle(e).color") for name in ("theorem", "above", "small")}
    assert len(colours) == 3 and on_screen(tab, "#chosen .statement")
    tab.click("#chosen a:text('Go to the claim')")
    assert tab.inner_text(":target h4") == "above"
    tab.go_back()
    assert eventually(lambda: on_screen(tab, "#node-above"), tab) and lit(tab, "chosen") == ["above"]
    tab.click("#chosen button:text('Clear')")
    assert not lit(tab, "chosen") + lit(tab, "above") and not tab.is_visible("#chosen")


def test_the_keyboard_goes_down_the_page_and_through_or_past_the_graph(visit, page):
    tab = visit(page)

    def after(*keys):
        for key in keys:
            tab.keyboard.press(key)
        return tab.locator(":focus")

    assert after("Tab").inner_text() == "Skip to the results"
    assert after("Enter", "Tab").evaluate("e => e.closest('section').id") == "summary"
    tab.focus("#graph .skip")
    assert after("Enter", "Tab").evaluate("e => e.closest('section').id") == "errata"
    tab.focus("#graph .skip")
    assert after("Tab", "Tab", "Tab").evaluate("e => e.closest('section').id") == "errata"
    assert after("Shift+Tab", "ArrowDown").locator("span").all_inner_texts() == lit(tab, "chosen") != ["theorem"]
    after("Escape")
    assert not lit(tab, "chosen")


def brightness(colour):
    red, green, blue = ((int(part) / 255) ** 2.2 for part in colour[4:-1].split(","))
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_text_stands_out_in_both_colour_schemes(visit, page, scheme):
    tab = visit(page, color_scheme=scheme)
    paper = brightness(tab.evaluate("getComputedStyle(document.body).backgroundColor"))
    inks = tab.evaluate("[...document.querySelectorAll('p, a, mi, .place')].map(e => getComputedStyle(e).color)")
    assert (paper < 0.1) == (scheme == "dark")
    assert all(max(ink / paper, paper / ink) > 4.5 for ink in map(brightness, set(inks)))


def test_proofs_fold_and_print_and_nothing_needs_a_script(visit, page):
    tab = visit(page)
    step = "#claim-data-processing .link >> nth=0"
    tab.click("#unfold:text('Open all')")
    tab.click("#unfold:text('Fold all')")
    assert not tab.is_visible(step)
    tab.click("#unfold:text('Open all')")
    tab.emulate_media(media="print")
    assert tab.is_visible(step) and not tab.is_visible("nav")
    plain = visit(page, java_script_enabled=False)
    assert cards(plain) == cards(tab) and plain.is_visible(step)
    assert not plain.locator("button:visible, input:visible, select:visible").count()
    row(plain, "above").click()
    assert plain.inner_text(":target h4") == "above"


PAPER = r"""\documentclass{article}\begin{document}
Let $\hat\mu > 0$. Then
\begin{align}
(\hat\mu + 1)^2 &= \hat\mu^2 + 2\hat\mu + 1 \\
  &\ge 4\hat\mu
\end{align}
and
\[ 2 + 2 = 5. \]
Roughly,
\[ \hat\mu \approx \href{https://example.invalid}{1}. \]
\end{document}"""


def test_a_paper_opens_on_its_triage_and_keeps_its_own_symbols(visit, tmp_path, tmp_path_factory):
    (tmp_path / "main.tex").write_text(PAPER)
    assert proofcheck("run", "main.tex", "--jobs", 1, cwd=tmp_path).returncode == 1
    tab = visit(written(tmp_path / "certificates", tmp_path_factory, status=1), PHONE)
    assert on_screen(tab, "#triage .flagged") and not tab.locator("#main, #graph, #skipped, a[href^=http]").count()
    assert cards(tab) == ["main-8", "main-4", "main-5"] and tab.locator("#link-main-10").count()
    assert tab.locator("#claim-main-5 .statement mover").count()
    tab.locator("#link-main-5").evaluate("link => link.scrollIntoView({block: 'center'})")
    tab.click("#link-main-5 a:text('Proof')")
    tab.go_back()
    assert tab.url.endswith("#link-main-5") and eventually(lambda: on_screen(tab, "#link-main-5"), tab)
    tab.select_option("#verdict", "proved")
    assert tab.locator(".marked-link:visible").count() == 2 and "Showing 2 of 4" in tab.inner_text("#found")
    assert not tab.evaluate(STICKS_OUT) and not tab.evaluate(CUT_OFF)


def check_formulas(evaluate):
    """At the width of a phone."""

    def boxes(name, part):
        every = f"[...document.querySelectorAll('#claim-{name} .statement {part}')]"
        return evaluate(f"{every}.map(e => e.getBoundingClientRect().toJSON())")

    def scrolls(name):
        return evaluate(f"(e => e.scrollWidth > e.clientWidth)(document.querySelector('#claim-{name} .statement'))")

    evaluate(UNFOLD)
    assert evaluate("innerWidth") == PHONE and not list(
        filter(None, map(evaluate, (STICKS_OUT, CUT_OFF, BROKEN_WORDS)))
    )
    assert scrolls("wide") and not scrolls("long") and len({round(box["top"]) for box in boxes("long", "math")}) > 1
    over, under = boxes("wide", "mfrac > *")
    assert over["bottom"] <= under["top"]
    sign, lower, upper = boxes("shapes", "munderover > *")
    assert upper["bottom"] - 1 <= sign["top"] and sign["bottom"] - 1 <= lower["top"]
    (root,), (line,) = boxes("shapes", "msqrt"), boxes("shapes", "")
    assert line["top"] <= min(root["top"], upper["top"]) and max(root["bottom"], lower["bottom"]) <= line["bottom"]


def test_formulas_break_or_scroll_in_chromium(visit, page):
    check_formulas(visit(page, PHONE).evaluate)


def test_formulas_break_or_scroll_in_firefox(page, tmp_path):
    with firefox(page, PHONE, tmp_path) as evaluate:
        check_formulas(evaluate)


def test_the_edge_that_hides_part_of_a_formula_is_shaded(visit, page):
    tab = visit(page, PHONE)
    tab.add_style_tag(content="math { visibility: hidden }")
    for name, shaded in (("wide", True), ("long", False)):
        (statement := tab.locator(f"#claim-{name} .statement")).scroll_into_view_if_needed()
        box = statement.bounding_box()
        spot = {"y": round(box["y"] + box["height"] / 2), "width": 3, "height": 3}
        left, right = (tab.screenshot(clip=spot | {"x": round(x)}) for x in (box["x"], box["x"] + box["width"] - 4))
        assert (left != right) == shaded


@pytest.mark.slow
def test_the_built_in_suite(visit, tmp_path_factory):
    file = written(ROOT / "certificates", tmp_path_factory)
    assert file.stat().st_size < 4_500_000
    tab = visit(file, PHONE)
    assert cards(tab)[0] == "lower-bound" and on_screen(tab, "#claim-lower-bound .statement")
    assert len(cards(tab)) == len(list((ROOT / "certificates").glob("*.json")))
    assert "1/32" in tab.locator("#ledger table").first.inner_text() and tab.locator("#ledger .plot").count() == 2
    assert "could not be written out" not in file.read_text(encoding="utf-8")
    tab.fill("#words", "data processing")
    assert {"data-processing-events", "data-processing-variables", "total-variation-squared"} <= set(cards(tab))
    tab.fill("#words", "")
    check_whole(tab)
