"""Playing by name, shuffling, favourites and the history."""

import pytest
from harness import household
from harness.household import serve_library, titles
from harness.library import fetch, tracks
from harness.peers import gmediarender, minidlna
from harness.player import Ears, Site
from harness.players import queued
from harness.processes import wait_for
from harness.upnp_peers import sonos, wait_until_listed
from soco import SoCo


@pytest.fixture
def hear(home):
    """Starts the only player, and waits to hear a pitch from it."""
    home.sound_server()
    ears = Ears(home)
    gmediarender(home, silent=False)
    return lambda pitch: wait_for(lambda: ears.pitch() == pitch, f"{pitch} Hz")


def test_a_name_plays_one_thing_or_lists_several(home, hearthcast, hear):
    household.music(home)
    serve_library(hearthcast, "--no-player")
    hearthcast.wait_for_device("Kitchen")
    hearthcast("play", "blue", "hour")
    hear(300)
    several = hearthcast.fails("play", "hits")
    assert "Hits by Åse Lund" in several and "Hits by The Tides" in several
    assert queued(hearthcast) == ["Dusk", "River"]
    hearthcast("play", "tides", "hits")
    hear(600)
    hearthcast("play", "ase lund")
    hearthcast("queue", "add", "squall")
    assert queued(hearthcast) == ["Dusk", "River", "Ember", "Squall"]

    for missing in "nothing", "Music/Nothing":
        assert "no such file or folder" in hearthcast.fails("play", missing)
    assert "gone.flac" in hearthcast.fails("play", "gone.flac")
    assert len(queued(hearthcast)) == 4
    # A folder here comes before an album of its name.
    home.tone("Cold Front/mine.flac", 30, 900)
    hearthcast("play", "Cold Front", cwd=home.folder)
    hear(900)


def test_another_servers_album_is_found_and_stays_a_favourite_when_its_ids_change(home, hearthcast, hear):
    folder = household.music(home, "nas")
    server = minidlna(home, folder)
    wait_until_listed(hearthcast, "browse", "Music/Album", titles=["Blue Hour", "Cold Front", "Hits"])
    assert "No album" in hearthcast.fails("play", "all albums")
    hub = hearthcast.serve("--no-player")
    hearthcast.wait_for_device("Kitchen")
    hearthcast.wait_for_device("Shelf")
    hearthcast("play", "cold front")
    hear(700)
    hearthcast("play", "the tides")
    assert sorted(queued(hearthcast)) == ["Anchor", "Slack Water", "Squall"]
    hearthcast("media", "add", folder)
    wait_for(lambda: len(hearthcast.api("GET", "/named?name=The+Tides&group=artists")) == 2, "both libraries")
    assert "in Shelf" in hearthcast.fails("play", "cold front")
    hearthcast("media", "remove", folder)
    wait_for(lambda: len(hearthcast.api("GET", "/named?name=cold+front")) == 1, "one library")
    former = hearthcast.json("favourite", "add", "cold front")["entry"]

    hub.stop()
    server.stop()
    (home.folder / "minidlna-4/files.db").unlink()
    for album in "Blue Hour", "Hits":
        for song in (folder / "Åse Lund" / album).iterdir():
            song.unlink()
    for number in range(5):
        home.tone(f"nas/A{number}/new.flac", 1, 440, "-metadata", f"album=New {number}")
    minidlna(home, folder)
    wait_until_listed(hearthcast, "browse", "Music/Album", titles=["Cold Front", "Hits", "New 4"])
    hearthcast.serve("--no-player")
    hearthcast.wait_for_device("Shelf")
    assert hearthcast.api("GET", "/named?name=cold+front")[0]["id"] != former
    hearthcast("favourite", "play", "cold")
    assert queued(hearthcast) == ["Squall", "Anchor"]


def test_favourites_and_the_history_outlast_the_hub(home, hearthcast, hear):
    folder = household.music(home)
    hub = serve_library(hearthcast, "--no-player")
    hearthcast.wait_for_device("Kitchen")
    hearthcast("play", folder / "The Tides/Cold Front/2.flac")
    assert hearthcast.json("favourite", "add")["title"] == "Anchor"
    hearthcast("play", "ase", "hits")
    for name in "blue hour", "jazz", "Blue Hour":
        hearthcast("favourite", "add", name)
    hub.stop()

    serve_library(hearthcast, "--no-player")
    assert titles(hearthcast.json("favourite")) == ["Jazz", "Blue Hour", "Anchor"]
    assert titles(hearthcast.api("GET", "/history")) == ["Hits", "Anchor"]
    hearthcast("favourite", "play", "blue")
    hear(300)
    hearthcast("history", "play", "anchor")
    hear(800)
    assert titles(hearthcast.json("history")) == ["Anchor", "Blue Hour", "Hits"]
    hearthcast("playlist", "create", "Dinner", folder / "The Tides/Hits")
    hearthcast("play", "Dinner")
    assert hearthcast.api("POST", "/favourites", {"source": {"recent": "dinner"}})["kind"] == "playlist"
    assert hearthcast.json("alarm", "add", "7:00", "dinner")["sound"]["kind"] == "playlist"
    hearthcast("queue", "clear")
    hearthcast("favourite", "play", "dinner")
    assert queued(hearthcast) == ["Slack Water"]
    for name in "jazz", "dinner":
        hearthcast("favourite", "remove", name)
    hearthcast("history", "clear")
    assert (titles(hearthcast.json("favourite")), hearthcast.json("history")) == (["Blue Hour", "Anchor"], [])


def test_what_only_the_command_line_may_name_stays_its_own(home, hearthcast, hear):
    hearthcast.serve("--no-player")
    hearthcast.wait_for_device("Kitchen")
    song, private = home.tone("diary.flac", 60, 900), Site(home, "127.0.0.1")
    hearthcast("play", song)
    assert "in no library" in hearthcast.fails("favourite", "add")
    hearthcast("play", private / home.tone("local.flac", 60, 1000))
    hear(1000)
    assert hearthcast.request("POST", "/favourites", {"device": "Kitchen"}).status != 200
    favourite = hearthcast.json("favourite", "add")
    history = hearthcast.json("history")
    assert titles(history) == ["local", "diary"]

    assert hearthcast.api("GET", "/history") == hearthcast.api("GET", "/favourites") == []
    for wish in [{"favourite": str(favourite["id"])}] + [{"recent": str(entry["id"])} for entry in history]:
        assert hearthcast.request("POST", "/devices/Kitchen/play", wish).status == 404
    assert hearthcast.request("POST", "/favourites", {"source": {"url": private / song}}).status == 403
    hearthcast("history", "play", "diary")
    hear(900)


def test_shuffling_an_artist_a_genre_and_everything(home, hearthcast):
    tracks(home, {f"Many/{n}.flac": {"title": f"Many {n}", "artist": "Crowd"} for n in range(520)}, seconds=30)
    household.music(home)
    den = SoCo(sonos(home, "Den")[1]["Den"])
    serve_library(hearthcast, "--no-player")
    hearthcast.wait_for_device("Den")
    hearthcast("radio", "add", "Jazz", "http://192.168.77.1:9/jazz")
    assert hearthcast.json("shuffle", "jazz")["shuffle"]
    assert sorted(track.title for track in den.get_queue()) == ["Anchor", "Slack Water", "Squall"]
    hearthcast("shuffle", "åse", "lund")
    assert sorted(queued(hearthcast)) == ["Dusk", "Ember", "River"]

    status = hearthcast.json("shuffle")
    assert (den.get_queue().total_matches, den.play_mode) == (500, "SHUFFLE_NOREPEAT")
    assert fetch(status["uri"]).body.startswith(b"fLaC")
    first = set(queued(hearthcast))
    hearthcast("history", "play", "all tracks")
    second = set(queued(hearthcast))
    assert len(first) == len(second) == 500 and first != second
