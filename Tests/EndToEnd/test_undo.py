"""Bringing back a queue, where the shared player suite cannot show it: across restarts, and on others' players."""

import shutil

from harness.library import fetch, picture
from harness.peers import gmediarender
from harness.player import Ears, Site
from harness.players import queued, wait_for_status
from harness.processes import wait_for
from harness.radio import Directory
from harness.upnp_peers import sonos
from soco import SoCo


def album(home):
    songs = [home.tone(f"album/{name}.flac", 200, pitch) for name, pitch in {"A": 300, "B": 400, "C": 500}.items()]
    (home.folder / "album/cover.jpg").write_bytes(picture("red"))
    return songs


def test_a_replaced_queue_comes_back_after_a_restart_where_it_was(home, hearthcast):
    home.sound_server()
    ears = Ears(home)
    gmediarender(home, silent=False)
    hub = hearthcast.serve("--no-player")
    hearthcast.wait_for_device("Kitchen")
    assert "nothing to undo" in hearthcast.fails("queue", "undo")
    hearthcast("play", *album(home))
    hearthcast("next")
    wait_for_status(hearthcast, lambda status: status["position"] >= 1)
    hearthcast("seek", 100)
    wait_for_status(hearthcast, lambda status: status["position"] >= 100)
    hearthcast("play", home.tone("other.flac", 200, 900))
    wait_for(lambda: ears.pitch() == 900, "the other song")
    hub.stop()

    hearthcast.serve("--no-player")
    hearthcast.wait_for_device("Kitchen")
    hearthcast("queue", "undo")
    wait_for(lambda: ears.pitch() == 400, "the second song")
    status = wait_for_status(hearthcast, lambda status: status["position"] >= 100)
    assert (queued(hearthcast), status["undo"]) == (["A", "B", "C"], None)
    assert hearthcast.request("GET", status["artwork"].removeprefix("/api/v1")).body.startswith(b"\xff\xd8")


def test_an_undo_that_fails_loses_nothing(home, hearthcast):
    gmediarender(home)
    hearthcast.serve("--no-player")
    hearthcast.wait_for_device("Kitchen")
    hearthcast("play", *album(home))
    hearthcast("play", home.tone("other.flac", 200))
    shutil.move(home.folder / "album", home.folder / "away")
    assert "A.flac" in hearthcast.fails("queue", "undo")
    assert (queued(hearthcast), hearthcast.json("status")["state"]) == (["other"], "playing")
    shutil.move(home.folder / "away", home.folder / "album")
    hearthcast("queue", "undo")
    assert queued(hearthcast) == ["A", "B", "C"]


def test_sonos_gets_back_what_another_controller_queued(home, hearthcast):
    den, site = SoCo(sonos(home, "Den")[1]["Den"]), Site(home)
    hub = hearthcast.serve("--no-player")
    hearthcast.wait_for_device("Den")
    theirs = [site / home.tone(f"{name}.mp3", 200) for name in "XY"]
    for url in theirs:
        den.add_uri_to_queue(url)
    den.play_from_queue(1)
    hearthcast("play", *album(home))
    hearthcast("queue", "clear")
    hub.stop()

    hearthcast.serve("--no-player")
    hearthcast.wait_for_device("Den")
    hearthcast("queue", "undo")
    assert [track.title for track in den.get_queue()] == ["A", "B", "C"]
    assert fetch(den.get_queue()[2].resources[0].uri).body == (home.folder / "album/C.flac").read_bytes()
    hearthcast("queue", "undo")
    assert [track.resources[0].uri for track in den.get_queue()] == theirs
    assert den.get_current_track_info()["uri"] == theirs[1]

    # A station leaves the queue alone, and so must its undoing: the hub could not put this entry back.
    den.add_uri_to_queue("x-sonos-spotify:track", position=1)
    directory = Directory(home)
    hearthcast("radio", "add", "Jazz", directory.streams / directory["Harbour Jazz"].id)
    hearthcast("radio", "play", "jazz")
    hearthcast("queue", "undo")
    assert (len(den.get_queue()), den.get_current_track_info()["uri"]) == (3, theirs[1])
