"""Headless Chromium, and what every page must get right in it."""

import os
import shutil
from contextlib import contextmanager
from html.parser import HTMLParser
from urllib.parse import unquote

from playwright.sync_api import sync_playwright

PHONE = {"width": 360, "height": 740}
_OPEN_ALL = "document.querySelectorAll('details').forEach(x => x.open = true)"
_OVERFLOW = "document.documentElement.scrollWidth - document.documentElement.clientWidth"


@contextmanager
def phone():
    """A tab at a phone's width, offline. It fails on leaving if any page complained or fetched."""
    program = os.environ.get("CHROMIUM") or shutil.which("chromium")
    assert program, "these tests need Chromium: put `chromium` on PATH, or its path in CHROMIUM"
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=["--disable-gpu"])
        tab = browser.new_page(viewport=PHONE, offline=True)
        tab.set_default_timeout(300_000)
        complaints = []
        tab.on("console", lambda message: complaints.append(message.text))
        tab.on("pageerror", complaints.append)
        tab.on("request", lambda x: x.url.startswith(("file:", "data:")) or complaints.append(x))
        yield tab
        browser.close()
    assert not complaints


def visit(tab, path):
    """Open a page with everything unfolded. It must fit the screen, and have no script."""
    tab.goto(path.as_uri())
    tab.evaluate(_OPEN_ALL)
    assert tab.evaluate(_OVERFLOW) == 0, path.name
    assert tab.locator("script, img, merror").count() == 0, path.name


class _Anchors(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.ids, self.links = [], set()
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attrs):
        found = dict(attrs)
        if "id" in found:
            self.ids.append(found["id"])
        if tag == "a":
            self.links.add(found["href"])


def broken_links(folder):
    """Links that lead to no page of the folder, or to anything but one place on it."""
    pages = {path.name: _Anchors(path) for path in folder.glob("*.html")}
    broken = []
    for name, page in pages.items():
        for link in page.links:
            file, _, anchor = unquote(link).partition("#")
            target = pages.get(file or name)
            if not target or (anchor and target.ids.count(anchor) != 1):
                broken.append((name, link))
    return broken
