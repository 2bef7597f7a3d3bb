"""Work ends when whoever wanted it has gone, and no sooner."""

import http.client
import json
import socket
import time

import pytest
from harness.library import fetch
from harness.neighbours import send, send_command
from harness.player import Site
from harness.players import conversions
from harness.processes import wait_for
from harness.scripted_devices import EndlessLibrary, ScriptedTV
from harness.scripted_tab import ScriptedTab


@pytest.fixture
def tv(home, hearthcast):
    hearthcast.serve("--no-player")
    return ScriptedTV(home, hearthcast, "TV")


def test_presses_whose_clients_hung_up_are_not_replayed(home, hearthcast, tv):
    song = Site(home) / home.tone("song.mp3")
    hearthcast.api("POST", "/devices/TV/play", {"urls": [f"{song}?{number}" for number in range(30)]})
    tv.awake.clear()
    tv.calls.clear()
    presses = [send_command(hearthcast, "/devices/TV/next") for _ in range(12)]
    time.sleep(1)
    for press in presses:
        press.close()
    # Nothing outside the hub shows when it has seen them go.
    time.sleep(3)

    tv.awake.set()
    # A player's commands are carried out in order, so this one follows any that were kept.
    wait_for(lambda: hearthcast.request("POST", "/devices/TV/stop").status == 200, "the TV to be stopped")
    # The first press may have been under way.
    assert tv.calls.count("SetAVTransportURI") <= 1


def test_a_client_that_has_only_finished_sending_gets_a_slow_reply_whole(hearthcast, tv):
    hearthcast.api("GET", "/devices/TV/status")
    tv.awake.clear()
    connection = send_command(hearthcast, "/devices/TV/volume", {"level": 33})
    connection.shutdown(socket.SHUT_WR)
    time.sleep(2)
    tv.awake.set()
    reply = http.client.HTTPResponse(connection)
    reply.begin()
    assert (reply.status, json.load(reply)["volume"], tv.volume) == (200, 33, 33)


def test_the_walk_of_an_endless_library_ends_when_its_client_leaves(home, hearthcast, tv):
    def is_left_alone():
        before = len(library.calls)
        time.sleep(2)
        return len(library.calls) == before

    library = EndlessLibrary(home, hearthcast, "Endless", host=3)
    # At this pace no limit on a listing's size ends the walk first.
    library.delay = 0.2
    client = send_command(hearthcast, "/devices/TV/play", {"library": "Endless", "ids": ["0"]})
    wait_for(lambda: library.calls.count("Browse") >= 3, "the walk")
    client.close()
    wait_for(is_left_alone, "the walk to end", timeout=20)


@pytest.mark.parametrize("restarts", [False, True], ids=["running", "restarted"])
@pytest.mark.parametrize("command", ["queue clear -d chrome", "devices forget chrome"])
def test_the_owner_can_end_the_queue_of_a_tab_that_vanished(home, hearthcast, command, restarts):
    def is_online():
        return any(device["name"] == "chrome" and device["online"] for device in hearthcast.api("GET", "/devices"))

    hub = hearthcast.serve("--no-player")
    tab = ScriptedTab(hearthcast, "chrome")
    url = hearthcast.json("play", home.tone("private.wav"), "-d", "chrome")["uri"]
    assert fetch(url, "HEAD").status == 200
    tab.vanish()
    if restarts:
        hub.stop()
        hearthcast.serve("--no-player")
    wait_for(lambda: not is_online(), "the tab to be missed")

    hearthcast(*command.split())
    assert fetch(url, "HEAD").status == 404


def test_the_conversion_of_a_range_has_ended_when_the_range_is_whole(home, hearthcast, tv):
    tv.types = ("audio/wav",)
    hearthcast("play", home.tone("long.flac", 60), "-d", "TV")
    for start in range(0, 1_000_000, 100_000):
        assert len(fetch(tv.uri, Range=f"bytes={start}-{start + 999}").body) == 1000
        assert not conversions(hearthcast.hub)


def test_a_paused_reader_keeps_its_conversion_and_an_unplugged_one_loses_it(home, hearthcast, tv):
    tv.types = ("audio/wav",)
    hearthcast("play", home.tone("long.flac", 600), "-d", "TV")
    paused = send(home, "GET", tv.uri, host=2)
    wait_for(lambda: len(conversions(hearthcast.hub)) == 1, "the first conversion")
    kept = conversions(hearthcast.hub)
    for _ in range(3):
        send(home, "GET", tv.uri, host=3)
    wait_for(lambda: len(conversions(hearthcast.hub)) == 4, "the other conversions")

    home.firewall("drop", host=3)
    wait_for(lambda: conversions(hearthcast.hub) == kept, "the unplugged reader's conversions to end", timeout=120)
    assert paused.recv(12) == b"HTTP/1.1 200"
