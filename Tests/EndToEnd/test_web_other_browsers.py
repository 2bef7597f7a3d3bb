"""Pairing, playing, the remote and a place in a group, in the two engines that the other web tests leave out."""

import pytest
from harness.firefox import Firefox
from harness.peers import gmediarender
from harness.player import Ears
from harness.processes import wait_for
from harness.roku import Roku
from harness.web_app import serve_demo_library
from harness.webkit import WebKit

NOTE_ERRORS = """window.errors = [];
addEventListener("error", (event) => errors.push(event.message));
addEventListener("unhandledrejection", (event) => errors.push(String(event.reason)));"""
NOTE_LATENCY_QUESTIONS = """window.wasAsked = false;
for (const name of ["outputLatency", "getOutputTimestamp"]) {
    const { get, value } = Object.getOwnPropertyDescriptor(AudioContext.prototype, name) ?? {};
    Object.defineProperty(AudioContext.prototype, name, {get() { wasAsked = true; return value ?? get?.call(this); }});
}"""
HOLD_KEYS = """for (let count = 0; count < 250; count++) {
    const key = count % 2 ? "ArrowLeft" : "ArrowRight";
    document.body.dispatchEvent(new KeyboardEvent("keydown", {key, bubbles: true}));
}"""


@pytest.mark.parametrize("engine", [Firefox, WebKit])
def test_pairing_playing_and_the_remote(home, hearthcast, engine):
    home.sound_server()
    ears, roku = Ears(home), Roku(home)
    gmediarender(home, host=4, silent=False)
    home.tone("Media/Tones/Bell Tone.flac", 120, 880)
    serve_demo_library(home, hearthcast, "--no-player")
    hearthcast.wait_for_device("Kitchen")
    hearthcast.wait_for_device("Lounge")
    browser = engine(home)

    browser.open(hearthcast.url)
    browser.type("Pairing code", hearthcast.json("pair")["code"])
    browser.click("Pair")
    browser.see("Kitchen")
    browser.run(NOTE_ERRORS)

    browser.click("Library", within="nav")
    browser.type("Search", "bell tone")
    browser.click("Bell Tone")
    browser.click("Kitchen", within="dialog")
    wait_for(lambda: ears.pitch() == 880, "the song")
    browser.click("Home", within="nav")
    browser.click("Pause all")
    browser.see("All is quiet")
    assert hearthcast.json("status", "-d", "Kitchen")["state"] == "paused"

    browser.click("Blue Ferry")
    browser.see("6 tracks")
    browser.click("Shuffle")
    wait_for(lambda: hearthcast.json("status", "-d", "Kitchen")["album"] == "Blue Ferry", "the album")

    browser.click("Remote", within="nav")
    for key in ("Down", "OK", "Back"):
        browser.click(key)
    wait_for(lambda: roku.keys() == ["Down", "Select", "Back"], roku.journal)

    headings = {"radio": "No stations yet", "alarms": "No alarms yet", "queue": "6 items", "settings": "Shared folders"}
    for page, words in headings.items():
        browser.run("location.hash = arguments[0]", f"#/{page}")
        browser.see(words)

    # Safari's engine refuses a page that changes its address at the rate of a held key.
    browser.click("Library", within="nav")
    browser.click("Dunes", within="section[@aria-label='Photos']")
    browser.see("of 4")
    browser.run(HOLD_KEYS)
    browser.click("Close")
    browser.see("Playlists")

    hearthcast("mute", "on", "-d", "Kitchen")
    wait_for(lambda: ears.pitch() == 0, "silence")
    browser.click("Home", within="nav")
    browser.run(NOTE_LATENCY_QUESTIONS)
    browser.click("Play here")
    tab = wait_for(lambda: [d for d in hearthcast.api("GET", "/devices") if "sync" in d["features"]], "the tab")[0]
    hearthcast("group", "join", tab["id"], "-d", "Kitchen")
    hearthcast("play", "Bell Tone", "-d", tab["id"])
    wait_for(lambda: ears.pitch() == 880, "the group's song in the tab")
    assert browser.run("return errors") == []
    assert browser.run("return wasAsked") == (engine is not Firefox), "the question can hang Firefox"
