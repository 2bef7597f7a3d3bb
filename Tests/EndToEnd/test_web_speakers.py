"""Chromecasts and AirPlay speakers in the web app."""

import sys
from pathlib import Path

from harness.browser import PHONE
from harness.peers import announce, shairport_sync
from harness.processes import wait_for
from harness.web_app import App
from playwright.sync_api import expect


def test_another_apps_cast_is_paused_and_a_speaker_is_given_its_password(home, hearthcast, browsers):
    lounge = home.simulate("chromecast", "Lounge", host=2)
    shairport_sync(home, "Patio", host=3, password="secret")
    announce(home, 4, "AABBCCDDEE01@Bedroom", "_raop._tcp", 7000, ["ft=0x0,0x10000", "am=AudioAccessory5,1"])
    hearthcast.serve("--no-player")
    app = App(browsers, hearthcast, PHONE)
    expect(app.room("Lounge")).to_contain_text("Nothing playing")
    home.start(Path(sys.executable).with_name("catt"), "-d", "Lounge", "cast", home.tone("Harbour.mp3"))
    expect(app.room("Lounge")).to_contain_text("Harbour")
    app.press("Pause", within=app.room("Lounge"))
    wait_for(lambda: lounge("state")["state"] == "paused", "the pause")
    hearthcast.wait_for_device("Bedroom")
    expect(app.room("Bedroom")).to_have_count(0)

    app.settings()
    expect(app.item("Bedroom")).to_contain_text("It needs AirPlay 2")
    app.item("Patio").first.click()
    app.choose("Give its password")
    app.answer("Save", "wrong")
    expect(app.sheet.locator(".toast")).to_contain_text("does not accept")
    app.answer("Save", "secret")
    expect(app.sheet).to_be_hidden()
    assert hearthcast.json("play", home.tone("a.flac"), "-d", "patio")["problem"] is None
