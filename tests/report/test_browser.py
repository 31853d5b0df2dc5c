"""The page in headless Chromium."""

import shutil

import pytest

from tests.command import ROOT, proofcheck

QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
ATTRIBUTES = "selector => [...document.querySelectorAll(selector)].map(e => e.id || e.getAttribute('href'))"


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if program is None:
        pytest.skip("Chromium is not on the PATH")
    playwright = pytest.importorskip("playwright.sync_api", reason="playwright, of the `test` extra, is not installed")
    with playwright.sync_playwright() as driver:
        yield (opened := driver.chromium.launch(executable_path=program, args=QUIET))
        opened.close()


def written(folder, tmp_path_factory):
    file = tmp_path_factory.mktemp("page") / "page.html"
    assert proofcheck("report", folder, "--html", file).returncode == 0
    return file


@pytest.fixture(scope="module")
def small_page(paper, tmp_path_factory):
    return written(paper, tmp_path_factory)


@pytest.fixture
def visit(browser):
    """Opens a file offline, and afterwards checks that it asked for nothing and that the console stayed empty."""
    noise, tabs = [], []

    def opened(file, width=1100, **options):
        tabs.append(tab := browser.new_page(viewport={"width": width, "height": 800}, offline=True, **options))
        tab.set_default_timeout(120_000)
        tab.on("console", lambda message: noise.append(message.text))
        tab.on("pageerror", lambda error: noise.append(error))
        tab.on("request", lambda request: request.url == file.as_uri() or noise.append(request.url))
        tab.goto(file.as_uri())
        return tab

    yield opened
    for tab in tabs:
        tab.close()
    assert not noise


def check_whole(tab):
    """Links lead somewhere, formulas and plots take up room, no TeX shows through, and nothing sticks out."""
    links, ids = (tab.evaluate(ATTRIBUTES, name) for name in ("a[href]", "[id]"))
    assert len(set(ids)) == len(ids) and {link[1:] for link in links} <= set(ids)
    sizes = tab.evaluate("[...document.querySelectorAll('.statement math')].map(m => m.getBoundingClientRect().width)")
    assert sizes and min(sizes) > 3
    assert not [text for text in tab.locator("math").all_text_contents() if "\\" in text or "¶" in text]
    assert tab.locator("svg.plot:visible").first.bounding_box()["height"] > 100
    assert tab.evaluate("document.documentElement.scrollWidth <= innerWidth")


@pytest.mark.parametrize("width", [1100, 360])
def test_a_small_page(visit, small_page, width):
    tab = visit(small_page, width)
    check_whole(tab)
    assert tab.locator("#claim-ln-upper .plot .tight").count() and tab.locator("#claim-ln-printed .plot .cross").count()
    erratum, correction = (card.bounding_box() for card in tab.locator(".pair > .card").all())
    assert (erratum["y"] == correction["y"]) == (width > 700)
    tab.locator(".graph a", has_text="both").click()
    assert tab.url.endswith("#claim-both") and tab.locator(":target h4").inner_text() == "both"


def test_the_graph_colours_and_lights_what_lies_beneath(visit, small_page):
    tab = visit(small_page)
    nodes = {name: tab.locator(f'.graph a[href="#claim-{name}"]') for name in ("both", "above", "small")}
    assert len({node.locator("rect").evaluate("e => getComputedStyle(e).fill") for node in nodes.values()}) == 3
    nodes["above"].hover()
    assert sorted(tab.locator(".graph a.lit text").all_text_contents()) == ["above", "ln-upper", "small"]


def test_proofs_fold_and_print_and_need_no_script(visit, small_page):
    tab = visit(small_page)
    tab.click("#unfold")
    assert not tab.locator("#claim-both .link").first.is_visible()
    tab.click("#unfold")
    tab.emulate_media(media="print")
    assert tab.locator("#claim-both .link").first.is_visible() and not tab.locator("nav").is_visible()
    plain = visit(small_page, java_script_enabled=False)
    assert plain.locator("#claim-both .link").first.is_visible() and not plain.locator("#unfold").is_visible()


def test_the_built_in_suite(visit, tmp_path_factory):
    file = written(ROOT / "certificates", tmp_path_factory)
    assert file.stat().st_size < 4_000_000
    tab = visit(file, 360)
    check_whole(tab)
    assert tab.locator("article").count() == len(list((ROOT / "certificates").glob("*.json")))
    assert "1/32" in tab.locator("#ledger table").first.inner_text() and tab.locator("#ledger .plot").count() == 2
    assert "could not be written out" not in file.read_text(encoding="utf-8")
