"""Films and songs in a real browser's tab, judged by its pixels and its sound."""

import io
import re

import numpy as np
import pytest
from harness import collection, pattern
from harness.browser import DESKTOP, PHONE
from harness.collection import H264
from harness.firefox import Firefox
from harness.pattern import OTHER_PITCH, SPAN, make
from harness.player import Ears
from harness.players import wait_for_status
from harness.processes import wait_for
from harness.web_app import App
from PIL import Image
from playwright.sync_api import expect

# The picture alone, in its own shape.
BARE = """const video = document.querySelector("video");
video.controls = false;
video.style.cssText = "position:fixed;inset:0;width:640px;height:360px;max-width:none;max-height:none;z-index:99";"""


@pytest.fixture(params=["chromium", "firefox"])
def screen(request, home, hearthcast):
    """Makes a tab a player, and gives a function that returns its picture."""
    home.sound_server()
    hearthcast.serve("--no-player")
    if request.param == "chromium":
        app = App(request.getfixturevalue("browsers"), hearthcast, DESKTOP)
        app.main.get_by_role("button", name="Play here").click()
        wait_for(lambda: hearthcast.json("devices"), "the tab")
        app.page.evaluate(BARE)
        return lambda: np.asarray(Image.open(io.BytesIO(app.page.locator("video").screenshot())))
    firefox = Firefox(home)
    firefox.open(hearthcast.json("pair")["link"])
    firefox.click("Play here")
    wait_for(lambda: hearthcast.json("devices"), "the tab")
    firefox.run(BARE)
    return lambda: np.asarray(firefox.screenshot("//video"))


def test_a_tab_plays_and_seeks_in_what_it_cannot_open(home, hearthcast, screen):
    ears = Ears(home)

    def plays_from(second):
        status = wait_for_status(hearthcast, lambda s: s["state"] == "playing" and second + 1 < s["position"] < SPAN)
        wait_for(lambda: 0 <= pattern.second_heard(ears.pitch()) - second < 10, f"the sound of second {second}", 8)
        assert status["position"] < second + 8 and not status["problem"]

    def shows(second):
        hearthcast("pause")
        hearthcast("seek", second)
        wait_for(lambda: abs(pattern.time_shown(screen()) - second) < 0.4, f"the picture of second {second}")
        assert pattern.colour_error(screen()) < 45
        hearthcast("resume")

    copied = make(home.folder / "Copied.mkv", f"{H264} -g 75 -c:a dca -strict -2", SPAN)
    assert hearthcast.json("play", copied, "--at", 25)["delivery"]["summary"] == "video copied; DTS to AAC"
    plays_from(25)
    shows(7)
    plays_from(7)

    encoded = make(home.folder / "Encoded.avi", "-c:v mpeg4 -q:v 4 -c:a libmp3lame", SPAN)
    hearthcast("play", encoded, home.tone("After.m4a", 60, 3000, "-c:a", "alac"))
    plays_from(0)
    shows(37)
    wait_for(lambda: ears.pitch() == 3000, "the song after the film's end")

    hearthcast("play", collection.two_languages(home.folder), "--audio", "fr", "--subtitles", "fr")
    wait_for(lambda: ears.pitch() == OTHER_PITCH, "the second sound track")
    wait_for(lambda: (screen()[280:, :, :3].min(axis=2) > 200).sum() > 50, "subtitles")


def test_now_playing_tells_what_is_done_and_offers_the_tracks(home, hearthcast, browsers):
    home.simulate("tv", "lg", host=2)
    hearthcast.serve("--no-player")
    hearthcast("play", collection.two_languages(home.folder))
    hearthcast("pause")
    app = App(browsers, hearthcast, PHONE)
    app.use_room("Simulated TV")
    app.press("Sound")
    app.choose("French")
    expect(app.main).to_contain_text("Video copied; sound copied. It cannot be told which sound track to play.")
    app.press("Subtitles")
    app.choose("French")
    wait_for(lambda: hearthcast.json("tracks")["subtitles"][1]["selected"], "the choice")
    assert not app.axe_findings()

    app.open("settings")
    app.main.get_by_role("button", name=re.compile("^Sound.*As the film has it")).click()
    app.answer("Save", "Japanese, en")
    expect(app.main).to_contain_text("Japanese, English")
    assert hearthcast.api("GET", "/languages")["audio"] == ["ja", "en"]

    # The browser says "Bangla" where the hub knows "Bengali".
    app.main.get_by_role("button", name=re.compile("^Sound.*Japanese")).click()
    app.answer("Save", "bn")
    app.main.get_by_role("button", name=re.compile("^Sound.*Bangla")).click()
    app.answer("Save", "Bangla, French")
    wait_for(lambda: hearthcast.api("GET", "/languages")["audio"] == ["bn", "fr"], "both languages")
