"""The web remote against the simulated Roku: taps, keys, swipes, holds, typing, apps and headphones."""

import pytest
from harness.browser import DESKTOP, PHONE, TABLET, at_size
from harness.processes import wait_for
from harness.roku import known_roku
from harness.web_app import App, centre, drag
from playwright.sync_api import expect


@pytest.fixture
def roku(home, hearthcast):
    roku = known_roku(home, hearthcast)
    hearthcast.serve("--no-player")
    return roku


def open_remote(browsers, hearthcast, size):
    app = App(browsers, hearthcast, size)
    app.tab("Remote")
    expect(app.button("Switch off")).to_be_visible()
    return app


def received(roku, keys):
    """Waits for as many keys as these, checks that they are these, and forgets them."""
    wait_for(lambda: len(roku.keys()) >= len(keys), keys)
    assert roku.keys() == keys
    roku.journal.clear()


def test_taps_swipes_and_holds_at_each_size(hearthcast, browsers, roku):
    for size in (PHONE, TABLET, DESKTOP):
        app = open_remote(browsers, hearthcast, size)
        # With the page's clock stopped, a busy machine cannot turn a tap into a hold.
        app.page.clock.install(time=0)
        app.page.reload()
        expect(app.button("Switch off")).to_be_visible()
        app.page.clock.pause_at(app.page.evaluate("Date.now() / 1000") + 4)
        app.press("Up", "OK", "Back", "Home", "Replay", "Volume up")
        received(roku, ["Up", "Select", "Back", "Home", "InstantReplay", "VolumeUp"])
        expect(app.main.get_by_role("status")).to_contain_text(f"Volume {roku['volume']}")

        # A swipe that begins on a key does not press it.
        for start, dx, dy in [("OK", 80, 0), ("Up", 0, 80), ("OK", -35, 5), ("Right", 0, -60)]:
            drag(app.page, app.button(start), dx, dy)
        app.press("Options")
        received(roku, ["Right", "Down", "Left", "Up", "Info"])

        app.page.clock.resume()
        app.page.mouse.move(*centre(app.button("Fast forward")))
        app.page.mouse.down()
        wait_for(lambda: roku["held"] == ["Fwd"])
        app.page.mouse.up()
        wait_for(lambda: roku["held"] == [])
        assert roku.keys() == []

    # The hub would let go by itself after 1.5 s, so this shows the renewals, and then that a page may vanish.
    app.page.mouse.down()
    app.page.wait_for_timeout(2500)
    assert roku["held"] == ["Fwd"]
    app.page.close()
    wait_for(lambda: roku["held"] == [])


def test_the_remote_fits_without_scrolling(hearthcast, browsers, roku):
    app = open_remote(browsers, hearthcast, PHONE)
    expect(app.button("HDMI 1")).to_be_visible()
    for width, height in [(390, 760), (320, 520), (800, 360)]:
        app.page.set_viewport_size({"width": width, "height": height})
        assert app.page.locator(".scroller").evaluate("(page) => page.scrollHeight <= page.clientHeight")
        for key in app.page.locator(".key").all():
            expect(key).to_be_in_viewport(ratio=0.99)
            box = key.bounding_box()
            assert min(box["width"], box["height"]) >= 38, (width, height, key.get_attribute("aria-label"), box)

    app.page.set_viewport_size({"width": 162, "height": 197})
    app.page.goto(f"{hearthcast.url}/mini/")
    app.press("Down", "OK")
    received(roku, ["Down", "Select"])
    for key in app.page.get_by_role("button").all():
        expect(key).to_be_in_viewport(ratio=0.99)
    assert app.axe_findings() == []


@at_size(DESKTOP)
def test_the_keyboard_and_typing(hearthcast, browsers, roku, size):
    app = open_remote(browsers, hearthcast, size)
    keyboard = app.page.keyboard
    for key in ["ArrowDown", "ArrowRight", "Enter", "Escape", "h", "Space", "m", "Control+h", "x", "."]:
        keyboard.press(key)
    received(roku, ["Down", "Right", "Select", "Back", "Home", "Play", "VolumeMute", "Fwd"])
    keyboard.down("ArrowLeft")
    keyboard.down("ArrowLeft")
    wait_for(lambda: roku["held"] == ["Left"])
    keyboard.up("ArrowLeft")
    wait_for(lambda: roku["held"] == [])
    received(roku, ["Left"])

    # With no field to share, letters go one by one.
    keyboard.press("t")
    field = app.sheet.get_by_label("Text for the TV")
    expect(field).to_be_focused()
    keyboard.type("hé")
    keyboard.press("Backspace")
    received(roku, ["Lit_h", "Lit_é", "Backspace"])
    keyboard.press("Escape")
    expect(app.sheet).to_be_hidden()

    roku("press", "search")
    roku("press", "a")
    app.press("Type on the TV")
    expect(field).to_have_value("a")
    field.fill("東京 & more")
    wait_for(lambda: roku["text"] == "東京 & more")
    roku("press", "!")
    expect(field).to_have_value("東京 & more!")
    keyboard.press("Enter")
    received(roku, ["Enter"])


@at_size(DESKTOP)
def test_apps_channels_power_and_headphones(home, hearthcast, browsers, roku, size):
    home.sound_server()
    app = open_remote(
        browsers, hearthcast, size | {"viewport": {"width": 1100, "height": 700}} if size is DESKTOP else size
    )
    last = app.main.get_by_role("group", name="Apps and inputs").get_by_role("button").last
    expect(last).not_to_be_in_viewport()
    app.button("HDMI 1").hover()
    app.page.mouse.wheel(0, 900)
    expect(last).to_be_in_viewport(ratio=0.99)
    app.press("Kids & Family")
    expect(app.button("Kids & Family")).to_have_attribute("aria-current", "true")
    assert roku["app"] == "606242"

    app.press("More keys")
    app.choose("Open an item")
    app.answer("Open", "kids", "tt 12&3", "series")
    wait_for(lambda: ("606242", {"contentId": "tt 12&3", "mediaType": "series"}) in roku.launches())

    app.press("More keys")
    app.choose("Channels", "Films")
    expect(app.main.get_by_role("status")).to_contain_text("A Long Way North")

    app.press("Headphones")
    expect(app.button("Headphones")).to_have_attribute("aria-pressed", "true")
    wait_for(lambda: roku["audioDestination"])
    app.press("Headphones")
    app.sheet.get_by_role("slider").fill("120")
    wait_for(lambda: hearthcast.api("GET", "/devices/Lounge/listening")["offset"] == 120)
    app.press("Stop listening", within=app.sheet)
    wait_for(lambda: not roku["audioDestination"])

    app.press("Switch off")
    expect(app.main.get_by_role("status")).to_have_text("Standby")
    app.tab("Home")
    app.press("Switch Lounge on")
    wait_for(lambda: roku["power"] == "on")

    roku("mode", "disabled")
    app.tab("Remote")
    expect(app.main.locator(".notice")).to_contain_text("Control by mobile apps")
