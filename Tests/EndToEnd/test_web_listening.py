"""The headphones menu: the simulated Roku's sound in a room, heard where it arrives."""

import re

import pytest
from harness.browser import DESKTOP, PHONE, at_size
from harness.listening import TONES, Ear, pitches, wait_until
from harness.peers import SLOW_SINK, gmediarender
from harness.processes import wait_for
from harness.roku import known_roku
from harness.web_app import App
from playwright.sync_api import expect

STATUS = "/devices/Lounge/listening"


@pytest.fixture
def ear(home):
    return Ear(home)


@pytest.fixture
def roku(home, hearthcast, ear):
    roku = known_roku(home, hearthcast)
    gmediarender(home, silent=False)
    hearthcast.serve("--no-player")
    hearthcast.wait_for_device("Kitchen")
    return roku


def open_menu(browsers, hearthcast, size):
    app = App(browsers, hearthcast, size)
    expect(app.room("Kitchen")).to_be_visible()
    app.tab("Remote")
    app.press("Headphones")
    return app


def switch(app, name):
    return app.sheet.get_by_role("switch", name=name, exact=True)


def hears_the_tv(ear):
    # A player may stumble as it starts.
    wait_for(lambda: pitches(ear.record(0.5)) == pytest.approx(TONES, abs=5), "the TV's tones")


def has_ended(ear, roku):
    wait_for(lambda: roku["audioDestination"] is None, "the TV's sound")
    wait_until(ear.chunks(), audible=False, count=40)


@at_size(PHONE)
def test_a_room_plays_the_tv_and_every_browser_follows(hearthcast, browsers, ear, roku, size):
    app = open_menu(browsers, hearthcast, size)
    expect(app.sheet.get_by_role("group", name="Listen on").locator(".title")).to_have_text(["This device", "Kitchen"])
    assert roku["audioDestination"] is None

    switch(app, "Kitchen").press("Space")
    hears_the_tv(ear)
    expect(switch(app, "Kitchen")).to_be_checked()
    expect(switch(app, "This device")).not_to_be_checked()
    expect(app.sheet).to_contain_text(re.compile(r"Delay: [\d,]+ ms"))
    expect(switch(app, "Kitchen")).to_be_focused()
    app.sheet.get_by_role("slider", name="Lip sync").fill("-120")
    wait_for(lambda: hearthcast.api("GET", STATUS)["offset"] == -120)
    assert app.axe_findings() == []

    # It outlasts the page that began it.
    app.page.close()
    other = open_menu(browsers, hearthcast, DESKTOP)
    expect(switch(other, "Kitchen")).to_be_checked()
    expect(other.sheet).to_contain_text("Lip sync: -120 ms")
    hears_the_tv(ear)

    hearthcast("stop", "-d", "Kitchen")
    expect(switch(other, "Kitchen")).not_to_be_checked()
    has_ended(ear, roku)
    hearthcast.api("PUT", f"{STATUS}/rooms/Kitchen")
    expect(switch(other, "Kitchen")).to_be_checked()
    hears_the_tv(ear)
    switch(other, "Kitchen").click()
    expect(switch(other, "Kitchen")).not_to_be_checked()
    has_ended(ear, roku)


@at_size(PHONE)
def test_now_playing_shows_the_tv_and_stops_it(hearthcast, browsers, ear, roku, size):
    hearthcast.api("PUT", f"{STATUS}/rooms/Kitchen")
    app = App(browsers, hearthcast, size)
    expect(app.room("Kitchen")).to_contain_text("The TV's sound")
    app.use_room("Kitchen")
    expect(app.main.get_by_role("heading", name="Lounge")).to_be_visible()
    expect(app.main.get_by_role("slider")).to_have_accessible_name("Volume of Kitchen")
    expect(app.button("Move")).to_be_hidden()
    assert app.axe_findings() == []
    hears_the_tv(ear)
    app.press("Stop")
    has_ended(ear, roku)
    expect(app.main).to_contain_text("All quiet")


@at_size(DESKTOP)
def test_this_device_and_a_room_are_switched_apart_and_stopped_together(hearthcast, browsers, ear, roku, size):
    app = open_menu(browsers, hearthcast, size)
    switch(app, "This device").click()
    hears_the_tv(ear)
    switch(app, "Kitchen").click()
    wait_for(lambda: hearthcast.api("GET", STATUS)["listeners"] == 2)
    switch(app, "This device").click()
    expect(switch(app, "This device")).not_to_be_checked()
    expect(switch(app, "Kitchen")).to_be_checked()
    wait_for(lambda: hearthcast.api("GET", STATUS)["listeners"] == 1)

    switch(app, "This device").click()
    app.press("Stop all", within=app.sheet)
    expect(app.button("Headphones")).to_have_attribute("aria-pressed", "false")
    has_ended(ear, roku)


@at_size(PHONE)
def test_a_late_room_and_a_refusal_are_explained(home, hearthcast, browsers, roku, size):
    name = "<b>Attic"
    gmediarender(home, name, host=4, sink=SLOW_SINK)
    attic = hearthcast.wait_for_device(name)["id"]
    app = open_menu(browsers, hearthcast, size | {"color_scheme": "dark"})
    switch(app, name).click()
    warning = re.compile(rf"{name} plays [\d.]+ s behind the TV")
    expect(app.sheet.locator(".notice")).to_have_text(warning)
    assert app.axe_findings() == []
    app.press("Close", within=app.sheet)
    expect(app.sheet).to_be_hidden()
    app.tab("Home")
    app.room(name).get_by_role("link").click()
    expect(app.main.locator(".notice")).to_have_text(warning)

    app.press("Rooms and lip sync")
    hearthcast.api("DELETE", f"{STATUS}/rooms/{attic}")
    expect(app.sheet.locator(".notice")).to_be_hidden()
    wait_for(lambda: roku["audioDestination"] is None, "the TV's sound")
    roku("mode", "disabled")
    switch(app, "Kitchen").click()
    expect(app.sheet.locator(".notice")).to_contain_text("Control by mobile apps")
    expect(switch(app, "Kitchen")).not_to_be_checked()
