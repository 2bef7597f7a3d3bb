"""Getting into the web app, staying connected, Settings, and how every page stands up at each size."""

import re

import pytest
from harness.browser import DESKTOP, PHONE, TABLET, at_size
from harness.lived_in import lived_in_home
from harness.peers import gmediarender
from harness.processes import wait_for
from harness.roku import Roku
from harness.web_app import App
from playwright.sync_api import expect


@at_size(DESKTOP)
def test_pairing_by_a_typed_code_and_removal_from_another_browser(hearthcast, browsers, size):
    hearthcast.serve("--no-player")
    owner = App(browsers, hearthcast, size)
    assert "pair=" not in owner.page.url
    owner.page.goto(hearthcast.json("pair")["link"])
    owner.settings()
    expect(owner.main.get_by_role("button", name="Remove")).to_have_count(1)
    owner.press("Pair another")
    expect(owner.sheet.get_by_role("img", name="QR code")).to_be_visible()
    assert owner.axe_findings() == []

    guest = browsers.page(**PHONE, user_agent="Mozilla/5.0 (iPhone) Safari/605")
    guest.goto(hearthcast.url)
    guest.get_by_label("Pairing code").fill("0000")
    guest.keyboard.press("Enter")
    expect(guest.locator(".notice")).to_contain_text("code")
    guest.get_by_label("Pairing code").fill(owner.sheet.locator("output").inner_text())
    guest.keyboard.press("Enter")
    expect(guest.get_by_role("heading", name="No rooms yet")).to_be_visible()

    expect(owner.sheet).to_be_hidden()
    owner.press("Remove Safari on iPhone")
    owner.answer("Remove")
    expect(guest.get_by_label("Pairing code")).to_be_visible()
    guest.goto(hearthcast.json("pair")["link"])
    expect(guest.get_by_role("heading", name="No rooms yet")).to_be_visible()


@at_size(PHONE)
def test_devices_are_managed_and_names_are_only_text(home, hearthcast, browsers, size):
    roku = Roku(home)
    hearthcast.serve("--no-player")
    app, other = App(browsers, hearthcast, size), App(browsers, hearthcast, TABLET)
    app.settings()
    app.press("Add by address")
    app.answer("Add", "not an address")
    expect(app.sheet.locator(".toast")).to_be_visible()
    app.answer("Add", roku.address)

    name = '<img src=x onerror="x()"> & Co'
    app.main.get_by_role("button", name="Lounge").click()
    app.choose("Rename")
    app.answer("Rename", name)
    expect(other.room(name)).to_contain_text(name)
    app.main.get_by_role("button", name=name).click()
    app.choose("Make it the default")
    expect(app.main.get_by_role("button", name=name)).to_contain_text("Default")

    # Back closes a sheet, and only then leaves the page.
    app.main.get_by_role("button", name=name).click()
    expect(app.sheet).to_be_visible()
    app.page.go_back()
    expect(app.sheet).to_be_hidden()
    expect(app.page).to_have_title(re.compile("Settings"))
    app.page.go_back()
    expect(app.page).to_have_title(re.compile("Home"))

    roku.simulator.process.stop()
    other.tab("Settings")
    other.main.get_by_role("button", name=name).click()
    other.choose("Forget")
    other.answer("Forget")
    expect(app.room(name)).to_be_hidden()


@at_size(PHONE)
def test_the_app_says_what_is_away_and_catches_up(home, hearthcast, browsers, size):
    kitchen = gmediarender(home)
    hub = hearthcast.serve("--no-player")
    app = App(browsers, hearthcast, size)
    away = app.page.get_by_text("The hub is away")
    expect(app.room("Kitchen")).to_contain_text("Nothing playing")

    hub.stop()
    expect(away).to_be_visible()
    hearthcast.serve("--no-player")
    expect(away).to_be_hidden()

    # As in a phone's sleep: nothing is closed, and the events of that time are lost.
    mend = home.firewall("tcp dport 8720 drop")
    mend_other_way = home.firewall("tcp sport 8720 drop", hook="output")
    hearthcast("play", home.tone("Meanwhile.flac", 200), "-d", "Kitchen")
    expect(away).to_be_visible()
    mend()
    mend_other_way()
    expect(app.room("Kitchen")).to_contain_text("Meanwhile")
    expect(away).to_be_hidden()

    kitchen.stop()
    expect(app.room("Kitchen")).to_contain_text("Away")


def test_a_late_reply_from_before_a_sleep_does_not_hide_the_new_one(home, hearthcast, browsers):
    gmediarender(home)
    hearthcast.serve("--no-player")
    hearthcast.wait_for_device("Kitchen")
    app, held = App(browsers, hearthcast, PHONE), []
    expect(app.room("Kitchen")).to_contain_text("Nothing playing")
    stale = hearthcast.api("GET", "/devices/Kitchen/status")
    app.page.route("**/status", lambda route: held.append(route))
    for count in (1, 2):
        app.page.evaluate("dispatchEvent(new Event('online'))")
        wait_for(lambda count=count: app.page.evaluate("true") and len(held) == count)
    held[0].fulfill(json=stale)
    app.page.wait_for_timeout(200)
    held[1].fulfill(json=stale | {"state": "paused", "title": "Newer"})
    expect(app.room("Kitchen")).to_contain_text("Newer")


def test_first_load_is_small_and_comes_only_from_the_hub(hearthcast, browsers):
    hearthcast.serve("--no-player", "--demo")
    page = browsers.page(**PHONE)
    requests = []
    page.on("request", lambda request: requests.append(request))
    page.goto(hearthcast.json("pair")["link"])
    expect(page.get_by_role("article")).to_contain_text(["Demo Chromecast", "Simulated TV"])
    assert [request.url for request in requests if not request.url.startswith(f"{hearthcast.url}/")] == []
    files = [request.sizes() for request in requests if "/api/" not in request.url]
    size = sum(file["responseBodySize"] + file["responseHeadersSize"] for file in files)
    print(f"first load: {size} bytes in {len(files)} files")
    assert 30_000 < size < 150_000

    manifest = page.request.get(f"{hearthcast.url}/manifest.webmanifest").json()
    for path in [page.locator("[rel=apple-touch-icon]").get_attribute("href"), *(i["src"] for i in manifest["icons"])]:
        assert page.request.get(hearthcast.url + path).headers["content-type"].startswith("image/")


OVERFLOW = """() => [document.documentElement, ...document.querySelectorAll(".scroller, .sheet")]
    .filter((element) => element.scrollWidth > element.clientWidth).length"""


@pytest.mark.parametrize(
    "size, scheme", [(PHONE, "light"), (TABLET, "dark"), (DESKTOP, "light")], ids=["phone", "tablet", "desktop"]
)
def test_every_page_fits_and_passes_axe(home, hearthcast, browsers, size, scheme):
    pages = lived_in_home(home, hearthcast)
    app = App(browsers, hearthcast, size, color_scheme=scheme)
    app.use_room("Kitchen")
    for name, (address, text) in pages.items():
        app.open(address)
        expect(app.main).to_contain_text(text)
        expect(app.page.get_by_role("complementary")).to_have_count(0 if size is PHONE or name == "photo" else 1)
        assert (name, app.page.evaluate(OVERFLOW), app.axe_findings()) == (name, 0, [])

    app.open("playing")
    app.press("Group rooms")
    expect(app.sheet.get_by_role("checkbox", name="Kitchen")).to_be_checked()
    assert (app.page.evaluate(OVERFLOW), app.axe_findings()) == (0, [])


LEAVE_AS_A_TIMER_FIRES = """async () => {
    const { amend } = await import("/lib/router.js");
    location.hash = "#/radio";
    amend("#/library?q=late");
}"""


def test_a_page_that_is_being_left_cannot_take_the_next_ones_address(hearthcast, browsers):
    hearthcast.serve("--no-player")
    app = App(browsers, hearthcast, PHONE)
    app.tab("Library")
    app.page.evaluate(LEAVE_AS_A_TIMER_FIRES)
    expect(app.main).to_contain_text("No stations yet")
