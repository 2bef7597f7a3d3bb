"""Each kind of file on each kind of player, judged by the frames, the sound and the length that reach it."""

import io

import numpy as np
import pytest
from harness import pattern
from harness.collection import PHOTOS, SECONDS, SONGS
from harness.library import fetch
from harness.matrix import SIMULATORS, SOUNDLESS, check_each_file
from harness.pattern import Played
from harness.players import conversions
from harness.processes import wait_for
from harness.scripted_tab import BROWSERS, ScriptedTab
from PIL import Image, ImageOps

SPEAKERS = ["sonos", "sonos-s1", "linn", "nest-mini"]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("collection")


def check_photo(url, player, scratch):
    if player.startswith("roku"):
        frame = Played.of(url, scratch, seconds=1).frames[0]
    else:
        photo = Image.open(io.BytesIO(fetch(url).body))
        if photo.format == "JPEG" and player in ("kodi", *BROWSERS):
            photo = ImageOps.exif_transpose(photo)
        assert photo.size == (320, 180)
        frame = np.array(photo.convert("RGB"))
    assert pattern.colour_error(frame) < 15


def start(home, hearthcast, player):
    return ScriptedTab(hearthcast, player) if player in BROWSERS else home.simulate(*SIMULATORS[player], host=2)


def check(hearthcast, player, device, path, scratch):
    name = path.name
    if player in SPEAKERS and name in SOUNDLESS:
        assert "cannot" in hearthcast.fails("play", path)
        return
    status = hearthcast.json("play", path, "--at", 0)
    if player in BROWSERS:
        # `play` ends once a tab has been sent its command, which the tab may not have read yet.
        wait_for(lambda: device.track and device.track["url"] == status["uri"], "the tab to be given the file")
    state = wait_for(lambda: (seen := device("state", "Kitchen"))["verdict"] and seen, "the player's verdict")
    assert state["verdict"] == "plays"
    assert "has failed" not in (status["delivery"]["reason"] or ""), "the first plan must be right"
    assert status["uri"].split("://")[1] in state["uri"]
    if name in PHOTOS:
        return check_photo(status["uri"], player, scratch)
    # A Sonos tells a length in whole seconds, rounded down.
    assert abs(status["duration"] - SECONDS) <= (1 if player.startswith("sonos") else 0.5)
    turns = not player.startswith(("roku", "chromecast", "nest"))
    played = Played.of(status["uri"], scratch, turns=turns, picks_default=player == "kodi")
    if name not in SONGS and player not in SPEAKERS:
        played.check_picture(SECONDS)
    if name != "silent.mp4":
        played.check_sound(SECONDS)


@pytest.mark.parametrize("player", [*SIMULATORS, *BROWSERS])
def test_every_file_arrives_whole(home, hearthcast, folder, player):
    hub = hearthcast.serve("--no-player")
    device = start(home, hearthcast, player)
    wait_for(lambda: hearthcast.json("devices"), "the player")
    check_each_file(player, folder, lambda path: check(hearthcast, player, device, path, home.folder))
    hearthcast("stop")
    wait_for(lambda: not conversions(hub), "ffmpeg to end")
