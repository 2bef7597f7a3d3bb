"""The web app as a user drives it: by the roles and names of what is on the screen."""

import re
from contextlib import contextmanager
from urllib.parse import urljoin

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from . import demo_library
from .processes import wait_for


class App:
    def __init__(self, browsers, hearthcast, size, **context):
        self.hearthcast = hearthcast
        self.page = browsers.paired(hearthcast, reduced_motion="reduce", **size, **context)
        self.page.on("console", lambda line: "Content Security" in line.text and browsers.errors.append(line.text))
        self.main = self.page.get_by_role("main")
        self.sheet = self.page.get_by_role("dialog")
        self.toast = self.page.locator(".toast")
        self.tabs = self.page.get_by_role("navigation", name="Pages")
        expect(self.tabs).to_be_visible()

    def open(self, address):
        with self.changing_page():
            self.page.goto(urljoin(self.page.url, f"/#/{address}"))

    def go_secure(self):
        """Goes to the Screens page on the secure port, by the app's own link."""
        self.open("screens")
        self.link("Open the secure page").click()
        expect(self.main.get_by_role("switch", name="Ask before anyone watches")).to_be_visible()

    def wait_for(self, condition, what):
        """For a page with routes: Playwright handles its requests only while the page is being asked something."""
        return wait_for(lambda: self.page.title() and condition(), what)

    def follow(self, link):
        with self.changing_page():
            link.click()

    @contextmanager
    def changing_page(self):
        """The app draws a page a moment after the address has changed, and a test must not act on the old one."""
        address, old = self.page.evaluate("location.hash"), self.page.wait_for_selector("main .scroller")
        yield
        if self.page.evaluate("location.hash") != address:
            self.page.wait_for_function("(old) => !old.isConnected", arg=old)

    def settings(self):
        """A phone has no tab for them, but a link on Home."""
        self.follow(self.page.get_by_role("link", name="Settings").filter(visible=True).first)

    def tab(self, name):
        self.follow(self.tabs.get_by_role("link", name=name))

    def button(self, name, within=None):
        return (within or self.main).get_by_role("button", name=name, exact=True)

    def press(self, *names, within=None):
        for name in names:
            self.button(name, within).click()

    def choose(self, *labels):
        """Picks from the open menu, and from each that follows it."""
        for label in labels:
            self.sheet.get_by_role("button", name=re.compile(f"^{re.escape(label)}")).click()

    def answer(self, verb, *values):
        """Fills in the open form and sends it."""
        expect(self.button(verb, self.sheet)).to_be_visible()
        for index, value in enumerate(values):
            self.sheet.get_by_role("textbox").nth(index).fill(value)
        self.press(verb, within=self.sheet)

    def room(self, name):
        return self.main.get_by_role("article", name=name, exact=True)

    def region(self, name):
        return self.main.get_by_role("region", name=name, exact=True)

    def link(self, name, within=None):
        """The one whose name begins so."""
        return (within or self.main).get_by_role("link", name=re.compile(f"^{re.escape(name)}"))

    def item(self, name, within=None):
        """The row or tile whose title begins so."""
        return (within or self.main).get_by_role("button", name=re.compile(f"^{re.escape(name)}"))

    def close_sheet(self):
        """Waits for its step in the history to be taken back, too."""
        with self.page.expect_event("framenavigated"):
            self.press("Close", within=self.sheet)

    def use_room(self, name):
        self.open("home")
        self.follow(self.room(name).get_by_role("link"))

    def titles(self, list_name):
        return self.main.get_by_role("list", name=list_name).locator(".title")

    def axe_findings(self):
        """Of any weight, not only the serious ones."""
        found = Axe().run(self.page).response["violations"]
        return [(rule["id"], [node["html"][:160] for node in rule["nodes"][:3]]) for rule in found]


def serve_demo_library(home, hearthcast, *options, make=demo_library.make, **process):
    """Starts a hub that shares the made-up collection, and returns its albums' ids by title."""
    folder = make(home)
    hearthcast.serve("--name", "Study", "--media", folder, *options, **process)
    hearthcast.wait_for_device("Study")
    tracks = len(list(folder.rglob("*.flac")))
    wait_for(lambda: hearthcast.api("GET", "/media")["totals"]["tracks"] == tracks, "the scan")
    wait_for(lambda: not hearthcast.api("GET", "/media")["scan"]["isScanning"], "the scan's end")
    wait_for(lambda: hearthcast.request("GET", "/devices/Study/browse").status == 200, "the library")
    return ids_in(hearthcast, "albums")


def ids_in(hearthcast, container):
    """The ids of a container's entries by title."""
    entries = hearthcast.api("GET", f"/devices/Study/browse?id={container}")["entries"]
    return {entry["title"]: entry["id"] for entry in entries}


def centre(locator):
    locator.scroll_into_view_if_needed()
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def drag(page, locator, dx, dy):
    """With a finger where the page has a touch screen, and otherwise with the mouse."""
    x, y = centre(locator)
    if not page.evaluate("navigator.maxTouchPoints"):
        page.mouse.move(x, y)
        page.mouse.down()
        page.mouse.move(x + dx, y + dy, steps=2)
        return page.mouse.up()
    screen = page.context.new_cdp_session(page)
    for kind, part in [("touchStart", 0), ("touchMove", 0.5), ("touchMove", 1), ("touchEnd", None)]:
        points = [] if part is None else [{"x": x + dx * part, "y": y + dy * part}]
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    screen.detach()
