"""The pages of Settings for an iPhone: AirPlay, Apple Home and Shortcuts."""

import shlex

from harness.browser import PHONE, at_size
from harness.roku import known_roku
from harness.web_app import App
from playwright.sync_api import expect

QR_ROWS = """(canvas) => {
    const { data, width, height } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    const row = (y) => Array.from({ length: width }, (_, x) => (data[(y * width + x) * 4 + 3] ? "1" : "0")).join("");
    return Array.from({ length: height }, (_, y) => row(y));
}"""

NAME = "Den <b>"


def open_page(app, name):
    app.open("settings")
    app.follow(app.link(name, app.region("iPhone")))


def copied(app, label):
    """Presses a field's Copy button, and returns what a paste then gives."""
    app.press(f"Copy {label}")
    app.page.evaluate("document.body.appendChild(document.createElement('textarea')).focus()")
    app.page.keyboard.press("Control+V")
    return app.page.locator("textarea").evaluate("(area) => (area.remove(), area.value)")


def check_airplay(app, hearthcast):
    open_page(app, "AirPlay")
    switch = app.main.get_by_role("switch", name=NAME)
    expect(switch).not_to_be_checked()
    switch.click()
    app.press("Set a password")
    app.answer("Save", "open sesame")
    expect(app.main).to_contain_text("On, with a password")
    [room] = hearthcast.api("GET", "/airplay")
    assert room["hasPassword"]
    assert app.axe_findings() == []

    app.press("Edit the password")
    app.choose("Remove")
    expect(app.button("Set a password")).to_be_visible()
    hearthcast.api("DELETE", f"/devices/{room['device']}/airplay")
    expect(switch).not_to_be_checked()


def check_apple_home(app, hearthcast):
    open_page(app, "Apple Home")
    switch = app.main.get_by_role("switch", name=NAME)
    switch.click()
    picture = app.main.get_by_role("img", name=f"QR code for {NAME}")
    shown = picture.evaluate(QR_ROWS)
    [accessory] = hearthcast.api("GET", "/homekit")
    assert shown == accessory["qr"]
    expect(app.main.locator("output")).to_have_text(accessory["code"])
    assert app.axe_findings() == []

    # The hub's answer once a phone has paired.
    app.page.route("**/api/v1/homekit", lambda route: route.fulfill(json=[accessory | {"paired": True}]))
    app.page.evaluate("dispatchEvent(new Event('online'))")
    expect(app.main).to_contain_text("Paired with Apple Home")
    expect(picture).to_be_hidden()
    app.page.unroute("**/api/v1/homekit")
    switch.click()
    expect(app.sheet).to_contain_text("pairings are forgotten")
    assert len(hearthcast.api("GET", "/homekit")) == 1
    with app.page.expect_event("framenavigated"):
        app.answer("Switch off")
    expect(switch).not_to_be_checked()
    assert hearthcast.api("GET", "/homekit") == []


def check_shortcuts(app, home, roku):
    open_page(app, "Shortcuts")
    app.main.get_by_role("combobox", name="Key").select_option(label="Back")
    app.press("Make the request")
    expect(app.region(f"Press back on {NAME}")).to_be_focused()
    assert app.axe_findings() == []
    method, url, name, value = (copied(app, label) for label in ("Method", "URL", "Header name", "Header value"))
    command = shlex.split(copied(app, "Command line"))
    assert command == ["curl", "-X", method, "-H", f"{name}: {value}", url]
    home.run(*command, "--fail", host=4)
    assert roku.keys() == ["Back"]

    app.main.get_by_role("combobox", name="Action").select_option(label="Open an app")
    [chosen] = app.main.get_by_role("combobox", name="App").select_option(index=1)
    app.press("Make the request")
    expect(app.main.get_by_label("Header value", exact=True)).not_to_have_value(value)
    app.press("Try it")
    expect(app.toast).to_have_text("It worked")
    assert [launched for launched, _ in roku.launches()] == [chosen]

    app.follow(app.link("Settings"))
    expect(app.region("Browsers and tokens").get_by_text("Shortcut, made")).to_have_count(2)


@at_size(PHONE)
def test_a_tv_is_set_up_for_an_iphone(home, hearthcast, browsers, size):
    """One hub and one browser serve all three pages, since starting them takes most of the time."""
    roku = known_roku(home, hearthcast)
    hearthcast.serve("--no-player")
    hearthcast.wait_for_device("Lounge")
    hearthcast.api("PUT", "/devices/Lounge/name", {"name": NAME})
    app = App(browsers, hearthcast, size)
    check_airplay(app, hearthcast)
    check_apple_home(app, hearthcast)
    check_shortcuts(app, home, roku)
