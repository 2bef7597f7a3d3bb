"""Keeping devices: their identities, names and the default, and forgetting them."""

import contextlib
import signal
import sqlite3

import pytest
from harness.peers import EmulatedRoku, gmediarender
from harness.players import wait_for_status
from harness.processes import address, wait_for
from harness.roku import Roku
from harness.upnp_peers import sonos


def others(devices):
    return {d["address"]: d for d in devices if d["address"] != address(1)}


def test_a_device_that_vanishes_and_returns_keeps_its_id(home, hearthcast):
    hearthcast.serve()
    renderer = gmediarender(home)
    first = hearthcast.wait_for_device("Kitchen")
    renderer.stop(signal.SIGKILL)
    hearthcast("devices")
    hearthcast.wait_for_device("Kitchen", online=False)
    gmediarender(home)
    assert hearthcast.wait_for_device("Kitchen")["id"] == first["id"]


@pytest.mark.parametrize("with_hub", [False, True])
def test_a_saved_device_is_known_by_identity_not_by_address(home, hearthcast, with_hub):
    first = EmulatedRoku(home, "FIRST", host=2)
    if with_hub:
        hearthcast.serve()
    hearthcast("devices", "rename", first.address, "Den")
    first.process.stop()
    stranger, moved = EmulatedRoku(home, "STRANGER", host=2), EmulatedRoku(home, "FIRST", host=3)
    if with_hub:
        wait_for(lambda: hearthcast.wait_for_device("Den")["address"] == moved.address)
    hearthcast("key", "up", "-d", "den")
    assert (stranger.received(), moved.received()) == ([], ["Up"])


def test_names_and_the_default_are_kept_through_a_hub_and_after_it(home, hearthcast):
    one, two = EmulatedRoku(home, "ONE", host=2), EmulatedRoku(home, "TWO", host=3)
    hearthcast("devices", "rename", one.address, "Den")
    hub = hearthcast.serve()
    hearthcast("devices", "rename", two.address, "Attic")
    assert "already called" in hearthcast.fails("devices", "rename", "attic", "DEN")
    hearthcast.wait_for_device("Den")
    assert "More than one remote fits: Attic, Den" in hearthcast.fails("key", "up")
    hearthcast("devices", "default", "att")
    hub.stop()
    hearthcast("key", "down")
    assert (one.received(), two.received()) == ([], ["Down"])
    one.process.stop()
    assert "No answer from Den (192.168.77.2)" in hearthcast.fails("key", "up", "-d", "den")
    hearthcast("devices", "forget", "den")
    assert "Did you mean Attic?" in hearthcast.fails("key", "up", "-d", "atic")
    assert [d["name"] for d in others(hearthcast.json("devices")).values()] == ["Attic"]


@pytest.mark.parametrize("with_hub", [False, True])
def test_forgetting_leaves_nothing_of_a_device(home, hearthcast, with_hub):
    peers = [gmediarender(home), sonos(home, "Den", host=4)[0].process, Roku(home).simulator.process]
    hearthcast.serve("--no-player")
    ids = [hearthcast.wait_for_device(name)["id"] for name in ("Kitchen", "Den", "Lounge")]
    song, book = home.tone("Secret.mp3"), home.tone("Book.m4b", 60)
    for player in ("Kitchen", "Den"):
        hearthcast("play", book, "-d", player)
        wait_for_status(hearthcast, lambda status: status["position"] >= 1, player)
        hearthcast("seek", 20, "-d", player)
        wait_for_status(hearthcast, lambda status: status["position"] >= 20, player)
        hearthcast("play", song, "-d", player)
        hearthcast("sleep", "30m", "-d", player)
        hearthcast("alarm", "add", "7:00", "-d", player)
    hearthcast("launch", "12", "-d", "Lounge")
    assert hearthcast.request("GET", "/devices/Lounge/apps/12/icon").status == 200

    def traces():
        with contextlib.closing(sqlite3.connect(hearthcast.state / "state.db")) as state:
            rows = "\n".join(state.iterdump())
        # The song's path is also saved inside blobs, which a dump gives in hexadecimal.
        found = [text for text in (*ids, song.name, song.name.encode().hex().upper()) if text in rows]
        return found + list((hearthcast.state / "cache/icons").iterdir())

    assert len(traces()) == 6
    for process in peers if with_hub else [hearthcast.hub, *peers]:
        process.stop(signal.SIGKILL)
    for name in ("Kitchen", "Den", "Lounge"):
        hearthcast("devices", "forget", name)
    hearthcast.hub.stop()
    assert traces() == []
