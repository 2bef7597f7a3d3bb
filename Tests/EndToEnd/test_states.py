"""What a release stored opens, whole, in every later one.

`states/N` is a filled state folder of format N, and is never changed once released. To make the next, run the first
test with HEARTHCAST_KEEP_STATE=Tests/EndToEnd/states/N.
"""

import os
import shutil
import sqlite3
import sys
from pathlib import Path

import pytest
from harness.peers import gmediarender
from harness.processes import wait_for

# The same path on every machine, since /run is private to the sealed network.
MEDIA = Path("/run/media")
STATION = "http://192.168.77.4:8000/radio.mp3"


@pytest.fixture(autouse=True)
def household(home):
    home.undo.append(lambda: shutil.rmtree(MEDIA))
    for name in ["music/one.flac", "music/twö.flac", "loose/cast.flac", "web/radio.mp3"]:
        home.tone(MEDIA / name, 60)
    home.start(sys.executable, "-m", "http.server", "-d", MEDIA / "web", 8000, host=4).wait_for_port(4, 8000)
    home.sound_server()
    home.simulate("roku", "Den", host=2)
    gmediarender(home)


def fill(hearthcast):
    hub = hearthcast.serve("--name", "Hall", "--media", MEDIA / "music")
    wait_for(lambda: hearthcast.api("GET", "/media")["totals"]["tracks"] == 2)
    hearthcast("devices", "rename", "Kitchen", "Scullery")
    hearthcast("devices", "default", "Den")
    hearthcast("listen", "offset", 120)
    hearthcast("launch", "youtube")
    hearthcast("radio", "add", "Jazz", STATION)
    hearthcast("playlist", "create", "Dîner", MEDIA / "music/twö.flac", MEDIA / "music/one.flac")
    for player in ("Scullery", "Hall"):
        hearthcast("play", MEDIA / "loose/cast.flac", MEDIA / "music", "-d", player)
        hearthcast("queue", "repeat", "all", "-d", player)
        hearthcast("stop", "-d", player)
    hearthcast("volume", 37, "-d", "Hall")
    (hearthcast.state / "token.txt").write_text(hearthcast.token)
    assert hub.stop() == 0


def check(hearthcast):
    hearthcast.token = (hearthcast.state / "token.txt").read_text()
    hearthcast.serve("--name", "Hall")
    assert hearthcast.wait_for_device("Den")["isDefault"]
    assert "120" in hearthcast("listen", "offset").stdout
    assert hearthcast.json("apps")[0]["name"] == "YouTube"
    assert STATION in hearthcast("radio").stdout
    assert [entry["title"] for entry in hearthcast.json("playlist", "show", "dîner")["entries"]] == ["twö", "one"]
    wait_for(lambda: hearthcast.api("GET", "/media")["totals"]["tracks"] == 2)
    for player in ("Scullery", "Hall"):
        hearthcast.wait_for_device(player)
        assert [entry["title"] for entry in hearthcast.json("queue", "-d", player)["entries"]] == ["cast", "one", "twö"]
        hearthcast("resume", "-d", player)
        wait_for(lambda player=player: (hearthcast.json("status", "-d", player)["position"] or 0) >= 1)
        assert hearthcast.json("status", "-d", player)["repeats"] == "all"
    assert hearthcast.json("status", "-d", "Hall")["volume"] == 37
    assert len(hearthcast.api("GET", "/devices")) == 3


def test_this_version_opens_what_it_stored(hearthcast):
    fill(hearthcast)
    if keep := os.environ.get("HEARTHCAST_KEEP_STATE"):
        os.makedirs(keep)
        sqlite3.connect(hearthcast.state / "state.db").execute("VACUUM INTO ?", [f"{keep}/state.db"])
        shutil.copy(hearthcast.state / "token.txt", keep)
    check(hearthcast)


@pytest.mark.parametrize("number", [1])
def test_a_released_state_opens(hearthcast, number):
    shutil.copytree(Path(__file__).parent / f"states/{number}", hearthcast.state, dirs_exist_ok=True)
    check(hearthcast)
