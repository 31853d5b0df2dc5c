"""Headless browsers, and what is asked of a page's layout in each."""

import shutil
import socket
from contextlib import contextmanager

import pytest

QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]

# Formulas that reach past the screen or past a box that clips them, with nothing to show that there is more.
CUT_OFF = """[...document.querySelectorAll('math')].filter(formula => {
  const right = formula.getBoundingClientRect().right;
  for (let box = formula.parentElement; box !== document.documentElement; box = box.parentElement) {
    const style = getComputedStyle(box);
    if (style.overflowX !== 'visible' && right > box.getBoundingClientRect().right + 1)
      return !(style.overflowX === 'auto' && style.backgroundAttachment.includes('local'));
  }
  return right > document.documentElement.clientWidth;
}).map(formula => formula.textContent)"""
# Words within a formula whose end runs on to a second line, which MathML does not show.
BROKEN_WORDS = """[...document.querySelectorAll('mtext, mi, mn')].filter(word => {
  if (!/[a-z]{2}$/.test(word.textContent) || !word.getBoundingClientRect().width) return false;
  const last = document.createRange();
  last.selectNodeContents(word.firstChild);
  last.setStart(word.firstChild, word.firstChild.length - 1);
  return !last.getBoundingClientRect().width;
}).map(word => word.textContent)"""
STICKS_OUT = "document.documentElement.scrollWidth > document.documentElement.clientWidth"
UNFOLD = "document.querySelectorAll('.proof').forEach(proof => proof.open = true)"


def _program(*names):
    return next(filter(None, map(shutil.which, names)), None) or pytest.skip(f"{names[0]} is not on the PATH")


@contextmanager
def chromium():
    program = _program("chromium", "chromium-browser")
    playwright = pytest.importorskip("playwright.sync_api", reason="playwright, of the `test` extra, is not installed")
    with playwright.sync_playwright() as driver:
        yield (opened := driver.chromium.launch(executable_path=program, args=QUIET))
        opened.close()


@contextmanager
def firefox(file, width, folder):
    """Gives a function that evaluates JavaScript. No window is as narrow as a phone, so a frame holds the page."""
    program = _program("firefox", "firefox-esr")
    driver = pytest.importorskip("marionette_driver.marionette", reason="the `test` extra is not installed")
    (frame := folder / "frame.html").write_text(f'<iframe src="{file.as_uri()}" width={width} height=700></iframe>')
    options = {"app": "fxdesktop", "headless": True, "workspace": str(folder), "gecko_log": str(folder / "firefox.log")}
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    browser = driver.Marionette(bin=program, port=port, **options)
    try:
        browser.start_session()
        browser.navigate(frame.as_uri())
        browser.switch_to_frame(0)
        yield lambda script: browser.execute_script(f"return {script}")
    finally:
        browser.cleanup()
