"""What a release stored opens, whole, in every later one.

`states/N` is a filled state folder of format N, and is never changed once released. To make the next, run the first
test on the release's own build with HEARTHCAST_KEEP_STATE=Tests/EndToEnd/states/N. 6ee1c3c wrote `states/1`.
Since format 6, `porch` inside it is the state of a second hub, which holds the other ends of the pairings.
"""

import hashlib
import json
import os
import re
import shutil
import sqlite3
import sys
from pathlib import Path

import pytest
from harness.iphone import HomeApp, Sender
from harness.library import Directory, fetch
from harness.peers import gmediarender
from harness.player import Ears
from harness.players import queued, wait_for_status
from harness.processes import wait_for
from harness.rooms import groups, wait_for_exact
from harness.upnp_peers import sonos

FORMATS = [1, 2, 3, 4, 5, 6, 7]
# The same path on every machine, since /run is private to the sealed network.
MEDIA = Path("/run/media")
STATION = "http://192.168.77.4:8000/radio.mp3"
SAMSUNG = {"User-Agent": "DLNADOC/1.50 SEC_HHP_[TV]UE40/1.0"}
# What the test notes beside the state: a token, an address that a player was given, its own player's token, and what
# a phone keeps.
NOTES = ["token.txt", "stream.txt", "player.txt", "keychain.json", "phone.json"]


@pytest.fixture(autouse=True)
def household(home):
    home.undo.append(lambda: shutil.rmtree(MEDIA))
    for name in ["music/one.flac", "music/twö.flac", "loose/cast.flac", "web/radio.mp3"]:
        home.tone(MEDIA / name, 60)
    # A Roku takes no AIFF, so this one is converted.
    home.tone(MEDIA / "loose/old.aiff", 5)
    (MEDIA / "pictures").mkdir()
    ffmpeg = ["ffmpeg", "-v", "error", "-f", "lavfi", "-i"]
    home.run(*ffmpeg, "testsrc=size=1600x1200", "-frames:v", 1, MEDIA / "pictures/photo.jpg")
    home.run(*ffmpeg, "color=size=64x48:rate=1:duration=300", "-g", 1, MEDIA / "loose/by path.mp4")
    for name in ("by library.mp4", "bookmarked.mp4", "seen.mp4"):
        shutil.copy(MEDIA / "loose/by path.mp4", MEDIA / "pictures" / name)
    home.start(sys.executable, "-m", "http.server", "-d", MEDIA / "web", 8000, host=4).wait_for_port(4, 8000)
    home.sound_server()
    home.simulate("roku", "Den", host=2)
    gmediarender(home, hides_video=True)


def wait_for_library(hearthcast):
    wanted = {"tracks": 2, "videos": 3, "photos": 1}
    wait_for(lambda: wanted.items() <= hearthcast.api("GET", "/media")["totals"].items(), "the scan")
    wait_for(lambda: "library" in hearthcast.wait_for_device("Hall")["roles"], "the hub's own library")


def from_library(hearthcast, title):
    """The words that name an entry of the hub's own library."""
    return ["--from", "Hall", hearthcast.json("search", title, "-d", "Hall")[0]["id"]]


def leave_film(hearthcast, film, seconds):
    hearthcast("play", *film, "-d", "Scullery")
    wait_for_status(hearthcast, lambda status: status["position"] >= 1, "Scullery")
    hearthcast("seek", seconds, "-d", "Scullery")
    wait_for_status(hearthcast, lambda status: status["position"] >= seconds, "Scullery")
    hearthcast("stop", "-d", "Scullery")


def fill_films(hearthcast):
    leave_film(hearthcast, [MEDIA / "loose/by path.mp4"], 100)
    leave_film(hearthcast, from_library(hearthcast, "by library"), 200)
    television = Directory(hearthcast, SAMSUNG)
    film = television.search('dc:title = "bookmarked"')[0]
    television("X_SetBookmark", CategoryType="", RID="", ObjectID=film.id, PosSecond=61)


def fill_mixed_queue(hearthcast):
    """A conversion, an address, and a library's photo, whose smaller sizes are its alternatives."""
    stream = hearthcast.json("play", MEDIA / "loose/old.aiff", "-d", "Den")["uri"]
    assert "/stream/" in stream
    (hearthcast.state / "stream.txt").write_text(stream)
    hearthcast("stop", "-d", "Den")
    hearthcast("queue", "add", STATION, "-d", "Den")
    hearthcast("queue", "add", *from_library(hearthcast, "photo"), "-d", "Den")


def pause_in_a_shuffle(hearthcast):
    """Leaves the queue in the middle of its second entry, with the first to follow."""

    def shuffle_anew():
        hearthcast("queue", "shuffle", "off", "-d", "Scullery")
        return hearthcast.json("queue", "shuffle", "on", "-d", "Scullery")["next"]["title"] == "cast"

    hearthcast("queue", "play", 2, "-d", "Scullery")
    wait_for_status(hearthcast, lambda status: status["position"] >= 1, "Scullery")
    hearthcast("seek", 20, "-d", "Scullery")
    wait_for_status(hearthcast, lambda status: status["position"] >= 20, "Scullery")
    hearthcast("pause", "-d", "Scullery")
    wait_for(shuffle_anew, "the wanted order")


def fill_household(hearthcast):
    """What format 5 added. The history and the steps to undo come of all the playing."""
    hearthcast("favourite", "add", "Jazz")
    hearthcast("favourite", "add", "twö")
    hearthcast("alarm", "add", "6:45", "Jazz", "--days", "sat-sun", "--volume", 21, "-d", "Scullery")
    hearthcast("alarm", "off", 1)
    hearthcast("watched", "seen")
    hearthcast("media", "allow", MEDIA)
    hearthcast("queue", "add", MEDIA / "music/one.flac", "-d", "Den")
    hearthcast("queue", "remove", 4, "-d", "Den")


def serve_porch(hearthcast):
    porch = hearthcast.home.hearthcast(host=4)
    porch.state = hearthcast.state / "porch"
    porch.serve("--name", "Porch")
    wait_for_exact(hearthcast, "Porch")
    wait_for_exact(porch, "Hall")
    return porch


def fill_rooms(hearthcast):
    """What format 6 added: two hubs that follow only each other, and a group."""
    porch = serve_porch(hearthcast)
    token = hearthcast.json("player", "paired")["token"]
    (hearthcast.state / "player.txt").write_text(token)
    porch("devices", "pair", token)
    hearthcast("devices", "pair", porch.json("player", "paired")["token"])
    hearthcast.wait_for_device("Attic")
    hearthcast("group", "pair", "Porch", "Attic")
    hearthcast("group", "delay", -120, "-d", "Attic")
    return porch


def fill_phone(hearthcast):
    """What format 7 added: an AirPlay speaker, a TV in Apple Home, and a shortcut."""
    hearthcast("airplay", "on", "--password", "sésame", "-d", "Scullery")
    app = HomeApp(hearthcast.home, hearthcast.state / "keychain.json")
    app.pair(hearthcast.json("homekit", "on", "-d", "Den"))
    kept = {
        "speaker": Sender(hearthcast.home).find("Scullery")["id"],
        "inputs": wait_for(lambda: "Netflix" in (inputs := app.inputs()) and inputs, "the apps"),
        "television": app.ids("D8"),
        "shortcut": hearthcast.api("POST", "/shortcuts", {"action": "app", "device": "Den", "value": "Netflix"})[
            "token"
        ],
    }
    app.write({kept["television"]["E3"]: "Big TV"})
    (hearthcast.state / "phone.json").write_text(json.dumps(kept))


def fill(hearthcast):
    hub = hearthcast.serve("--name", "Hall", "--media", MEDIA / "music", "--media", MEDIA / "pictures")
    wait_for_library(hearthcast)
    hearthcast("devices", "rename", "Kitchen", "Scullery")
    hearthcast("devices", "default", "Den")
    hearthcast("listen", "offset", 120)
    fill_films(hearthcast)
    fill_mixed_queue(hearthcast)
    hearthcast("launch", "youtube")
    hearthcast("call", "Radio", "SetChannel", f"Uri={STATION}", "Metadata=", "-d", "Hall")
    hearthcast("radio", "add", "Jazz", STATION)
    hearthcast("playlist", "create", "Dîner", MEDIA / "music/twö.flac", MEDIA / "music/one.flac")
    for player in ("Scullery", "Hall"):
        hearthcast("play", MEDIA / "loose/cast.flac", MEDIA / "music", "-d", player)
        hearthcast("queue", "repeat", "all", "-d", player)
        hearthcast("stop", "-d", player)
    pause_in_a_shuffle(hearthcast)
    fill_household(hearthcast)
    hearthcast("volume", 37, "-d", "Hall")
    fill_phone(hearthcast)
    porch = fill_rooms(hearthcast)
    (hearthcast.state / "token.txt").write_text(hearthcast.token)
    assert hub.stop() == 0
    assert porch.hub.stop() == 0


def check_shuffle(hearthcast):
    status = hearthcast.json("status", "-d", "Scullery")
    assert (status["title"], status["queueIndex"], status["shuffle"]) == ("one", 1, True)
    assert status["next"]["title"] == "cast"


def check_mixed_queue(hearthcast):
    assert queued(hearthcast, "-d", "Den") == ["old", "radio", "photo"]
    converted = fetch((hearthcast.state / "stream.txt").read_text())
    assert converted.status == 200
    assert converted.headers["Content-Type"].startswith("audio/")
    assert len(converted.body) > 10_000


def check_films(hearthcast):
    for film, seconds in ([MEDIA / "loose/by path.mp4"], 100), (from_library(hearthcast, "by library"), 200):
        hearthcast("play", *film, "-d", "Scullery")
        # Too short a wait for it to get there by playing.
        wanted = range(seconds - 1, seconds + 30)
        wait_for_status(hearthcast, lambda status, wanted=wanted: int(status["position"]) in wanted, "Scullery", 20)
    assert ">BM=61<" in Directory(hearthcast, SAMSUNG).search('dc:title = "bookmarked"').text


def check_handed_file(hearthcast):
    """The hub still knows which file it handed to a player, and stops serving it once another controller drops it."""
    address = hearthcast.json("status", "-d", "Hall")["uri"]
    assert fetch(address).body == (MEDIA / "loose/cast.flac").read_bytes()
    hearthcast("call", "Playlist", "DeleteAll", "-d", "Hall")
    hearthcast("queue", "add", STATION, "-d", "Hall")
    assert fetch(address).status == 404


def check_household(hearthcast):
    assert [pick["title"] for pick in hearthcast.json("favourite")] == ["twö", "Jazz"]
    assert [pick["title"] for pick in hearthcast.json("history")] == ["old", "by library", "by path"]
    [alarm] = hearthcast.json("alarm")
    wanted = {"time": "06:45", "days": ["sat", "sun"], "volume": 21, "deviceName": "Scullery", "enabled": False}
    assert wanted.items() <= alarm.items() and alarm["sound"]["title"] == "Jazz"
    seen = hearthcast.json("search", "seen", "-d", "Hall")[0]["id"]
    assert [each["id"] for each in hearthcast.api("GET", "/progress") if each["watched"]] == [seen.split("/")[-1]]
    assert hearthcast.api("GET", "/media/choices")["folders"] == [str(MEDIA)]
    hearthcast("queue", "undo", "-d", "Den")
    assert queued(hearthcast, "-d", "Den") == ["old", "radio", "photo", "one"]


def check_rooms(hearthcast):
    token = (hearthcast.state / "player.txt").read_text()
    assert hearthcast.json("player") == {"required": True, "token": token, "leaders": 1}
    hearthcast("stop", "-d", "Hall")
    porch = serve_porch(hearthcast)
    saved = [groups(hearthcast, fact) for fact in ("name", "side", "delay")]
    assert saved == [[["Porch", "Attic"]], [["left", "right"]], [[0, -120]]]
    # Neither hub follows a leader that has lost its key.
    ears = Ears(hearthcast.home)
    hearthcast("play", hearthcast.home.tone("porch.flac", 60, 1000), "-d", "Porch")
    wait_for(lambda: ears.pitch() == 1000, "the group's sound")
    porch("group", "join", "Porch", "-d", "Hall")


def id_under_shairport_3(hearthcast):
    """The released states were made with version 3, which digests the name alone. 4 adds the machine's address."""
    [configuration] = hearthcast.state.glob("cache/airplay/*/shairport-sync.conf")
    name = bytes.fromhex(re.search(r'name = "(.*?)"', configuration.read_text())[1].replace("\\x", ""))
    return hashlib.md5(name).hexdigest()[:12].upper()


def check_phone(hearthcast):
    kept = json.loads((hearthcast.state / "phone.json").read_text())
    speaker = Sender(hearthcast.home).find("Scullery")
    assert kept["speaker"] in (speaker["id"], id_under_shairport_3(hearthcast)) and speaker["text"]["pw"] == "true"
    app = HomeApp(hearthcast.home, hearthcast.state / "keychain.json")
    app("connect")
    assert (app.inputs(), app.ids("D8")) == (kept["inputs"], kept["television"])
    assert app("read", kept["television"]["E3"]) == "Big TV"
    token = {"Authorization": f"Bearer {kept['shortcut']}"}
    assert hearthcast.request("GET", "/devices", headers=token).status == 403
    assert hearthcast.request("POST", "/shortcut", headers=token).status == 200
    assert hearthcast.api("GET", "/devices/Den/remote")["app"]["name"] == "Netflix"


def check(hearthcast, number):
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
    assert len(hearthcast.api("GET", "/devices")) == (5 if number >= 6 else 3)
    assert hearthcast.json("call", "Radio", "Channel", "-d", "Hall")["Uri"] == STATION
    wait_for_library(hearthcast)
    check_shuffle(hearthcast)
    check_mixed_queue(hearthcast)
    unfinished = hearthcast.api("GET", "/continue")["unfinished"]
    assert {each["entry"]["title"] for each in unfinished} == {"by library", "bookmarked"}
    if number >= 5:
        check_household(hearthcast)
    check_films(hearthcast)
    check_handed_file(hearthcast)
    if number >= 6:
        check_rooms(hearthcast)
    if number >= 7:
        check_phone(hearthcast)


def test_this_version_opens_what_it_stored_from_a_backup(home, hearthcast):
    sonos(home, "Attic")
    fill(hearthcast)
    if keep := os.environ.get("HEARTHCAST_KEEP_STATE"):
        os.makedirs(f"{keep}/porch")
        for name in "state.db", "porch/state.db":
            sqlite3.connect(hearthcast.state / name).execute("VACUUM INTO ?", [f"{keep}/{name}"])
        for name in NOTES:
            shutil.copy(hearthcast.state / name, keep)
    # It moves house on the way. The released states below are opened where they lie.
    hearthcast("backup", home.folder / "home.backup")
    for file in hearthcast.state.glob("state.db*"):
        file.unlink()
    for folder in ("https", "cache"):
        shutil.rmtree(hearthcast.state / folder)
    hearthcast("restore", home.folder / "home.backup")
    check(hearthcast, FORMATS[-1])


@pytest.mark.parametrize("number", FORMATS)
def test_a_released_state_opens(home, hearthcast, number):
    if number >= 6:
        sonos(home, "Attic")
    shutil.copytree(Path(__file__).parent / f"states/{number}", hearthcast.state, dirs_exist_ok=True)
    check(hearthcast, number)
