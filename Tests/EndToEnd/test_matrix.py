"""Each kind of file on each kind of player, judged by the frames, the sound and the length that reach it.

Here each player gets a few of the files, and each file one player. `make soak` sets HEARTHCAST_MATRIX, for them all.
"""

import io
import os

import numpy as np
import pytest
from harness import collection, pattern
from harness.airplay import AirPlaySpeaker
from harness.collection import NAMES, PHOTOS, SECONDS, SONGS
from harness.library import fetch
from harness.pattern import Played
from harness.players import conversions
from harness.processes import wait_for
from harness.scripted_tab import BROWSERS, ScriptedTab
from PIL import Image, ImageOps

SIMULATORS = {
    "roku": ["roku", "Roku"],
    "roku-4k": ["roku", "Roku", "4k"],
    "sonos": ["sonos", "Kitchen=192.168.77.2"],
    "sonos-s1": ["sonos", "Kitchen=192.168.77.2", "s1"],
    "chromecast": ["chromecast", "Lounge"],
    "chromecast-ultra": ["chromecast", "Lounge", "Chromecast Ultra"],
    "nest-hub": ["chromecast", "Lounge", "Google Nest Hub"],
    "nest-mini": ["chromecast", "Lounge", "Google Nest Mini"],
} | {make: ["tv", make] for make in ("samsung", "lg", "sony", "panasonic", "kodi", "linn", "acme")}
PLAYERS = [*SIMULATORS, *BROWSERS, "airplay"]
SPEAKERS = ["sonos", "sonos-s1", "linn", "nest-mini", "airplay"]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("collection")


def names_for(player):
    if "HEARTHCAST_MATRIX" in os.environ:
        return [name for name in NAMES if {"all", name} & set(os.environ["HEARTHCAST_MATRIX"].split())]
    return [name for place, name in enumerate(NAMES) if (place - PLAYERS.index(player)) % len(PLAYERS) == 0]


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


def check_on_airplay(hearthcast, speaker, path):
    """It is sent samples, so it plays the file through."""
    speaker.forget()
    hearthcast("play", path, "--at", 0)
    wait_for(lambda: hearthcast.json("status")["state"] == "stopped", "the file's end")
    sound = speaker.sound()[:, 0]
    sound = sound[: np.flatnonzero(np.abs(sound) > 100)[-1]]
    moments = np.arange(0, len(sound), 44100 / Played.SAMPLE_RATE).astype(int)
    Played(None, np.array([]), sound[moments]).check_sound(SECONDS)


def start(home, hearthcast, player):
    if player == "airplay":
        return AirPlaySpeaker(home)
    return ScriptedTab(hearthcast, player) if player in BROWSERS else home.simulate(*SIMULATORS[player], host=2)


def check(hearthcast, player, device, path, scratch):
    name = path.name
    if player in SPEAKERS and name in (*PHOTOS, "silent.mp4"):
        assert "cannot" in hearthcast.fails("play", path)
        return
    if player == "airplay":
        return check_on_airplay(hearthcast, device, path)
    status = hearthcast.json("play", path, "--at", 0)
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


@pytest.mark.parametrize("player", PLAYERS)
def test_every_file_arrives_whole(home, hearthcast, folder, player):
    hub = hearthcast.serve("--no-player")
    device = start(home, hearthcast, player)
    wait_for(lambda: hearthcast.json("devices"), "the player")
    faults = {}
    for name in names_for(player):
        try:
            check(hearthcast, player, device, collection.file(folder, name), home.folder)
        except AssertionError as fault:
            faults[name] = str(fault).partition("\n")[0][:400]
    assert not faults, "\n".join(f"{name}: {fault}" for name, fault in faults.items())
    hearthcast("stop")
    wait_for(lambda: not conversions(hub), "ffmpeg to end")
