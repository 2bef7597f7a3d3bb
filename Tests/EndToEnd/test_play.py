"""The playing commands on gmediarender, with and without a hub."""

import json
import os
import signal

import pytest
from harness.peers import gmediarender
from harness.players import wait_for_status
from harness.processes import wait_for


@pytest.mark.parametrize("with_hub", [True, False])
def test_transport_and_volume(home, hearthcast, with_hub):
    gmediarender(home)
    song = home.tone("Tom & Jérry #1.flac", 90, 440, "-metadata", "artist=<Cat> & Mouse")
    if with_hub:
        hearthcast.serve("--no-player")
        hearthcast("play", song, "-d", "kitch")
    else:
        foreground = hearthcast.start("play", song, "-d", "kitch")
        wait_for(lambda: "Ctrl-C" in foreground.output, "the foreground notice")
    status = wait_for_status(hearthcast, lambda s: s["state"] == "playing" and s["position"] >= 1)
    assert (status["title"], status["artist"], status["duration"]) == ("Tom & Jérry #1", "<Cat> & Mouse", 90)

    assert hearthcast.json("pause")["state"] == "paused"
    assert hearthcast.json("pause")["state"] == "paused"
    assert hearthcast.json("resume")["state"] == "playing"
    hearthcast("seek", "0:40")
    wait_for_status(hearthcast, lambda s: 40 <= s["position"] < 60)
    hearthcast("seek", "-30")
    wait_for_status(hearthcast, lambda s: 10 <= s["position"] < 40)
    assert "lasts only 0:01:30" in hearthcast.fails("seek", "2:00")
    assert "not a time" in hearthcast.fails("seek", "soon", code=2)

    assert hearthcast.json("volume", "40") == {"volume": 40, "muted": False}
    assert hearthcast.json("volume", "-5")["volume"] == 35
    assert hearthcast.json("mute") == {"volume": 35, "muted": True}
    assert hearthcast.json("mute", "off")["muted"] is False
    assert "not a volume" in hearthcast.fails("volume", "101", code=2)

    assert hearthcast.json("stop")["state"] == "stopped"
    if not with_hub:
        assert foreground.wait(30) == 0


def test_a_lone_play_serves_its_queue_to_the_end_and_ctrl_c_stops_the_player(home, hearthcast):
    gmediarender(home)
    done = hearthcast("play", home.tone("one.flac", 2), home.tone("two.flac", 3))
    assert 'playing "two"' in done.stderr
    foreground = hearthcast.start("play", home.tone("long.flac", 60))
    wait_for(lambda: "Ctrl-C" in foreground.output)
    assert foreground.stop(signal.SIGINT) == 130
    assert hearthcast.json("status")["state"] == "stopped"


def test_uploads_play_and_are_removed_with_their_queue(home, hearthcast):
    gmediarender(home)
    hearthcast.serve("--no-player")
    song = home.tone("a.flac").read_bytes()
    assert hearthcast.api("POST", "/devices/kitchen/upload?name=../../First.flac", song)["title"] == "First"
    assert hearthcast.api("POST", "/devices/kitchen/upload?name=Second.flac&when=last", song)["queueLength"] == 2
    assert hearthcast.request("POST", "/devices/kitchen/upload?name=list.m3u", b"/etc/hostname").status == 422
    assert hearthcast.request("POST", "/devices/kitchen/upload?name=bad.flac", b"not sound").status != 200
    wait_for_status(hearthcast, lambda s: s["position"] >= 1)

    def kept():
        # Unlike a glob, a walk passes over a folder that is removed meanwhile.
        return sorted(name for _, _, names in os.walk(hearthcast.state / "cache/uploads") for name in names)

    wait_for(lambda: kept() == ["First.flac", "Second.flac"])
    hearthcast("queue", "clear")
    wait_for(lambda: not kept())


def test_follow_shows_what_another_controller_does(home, hearthcast):
    gmediarender(home)
    follower = hearthcast.start("status", "--follow", "--json")
    wait_for(lambda: "stopped" in follower.output)
    other = home.hearthcast(host=2)
    other.serve("--no-player")
    other("play", home.tone("one.flac"), home.tone("two.flac"), "-d", "kitchen")
    other("volume", "17")

    def latest():
        status = json.loads(follower.output.splitlines()[-1])
        return (
            status["state"],
            status["title"],
            (status["next"] or {}).get("title"),
            status["volume"],
            status["repeats"],
        )

    wait_for(lambda: latest() == ("playing", "one", "two", 17, "off"))
