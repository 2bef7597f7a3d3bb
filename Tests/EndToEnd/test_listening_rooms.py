"""`listen --on ROOM`: the simulated Roku's sound on players, as it comes out of them."""

import signal

import numpy as np
import pytest
from harness.hearthcast import request
from harness.listening import RATE, TONES, Ear, pitches
from harness.peers import SLOW_SINK, gmediarender
from harness.players import queued, wait_for_status
from harness.processes import address, wait_for
from harness.roku import known_roku
from harness.upnp_peers import sonos
from soco import SoCo


def listening(hearthcast):
    return hearthcast.api("GET", "/devices/Lounge/listening")


def measured(hearthcast):
    """The status, once the room's latency is known."""
    return wait_for(lambda: (s := listening(hearthcast))["rooms"] and "latency" in s["rooms"][0] and s, timeout=40)


def test_without_a_hub_the_tone_is_heard_from_gmediarender(home, hearthcast):
    roku, ear = known_roku(home, hearthcast), Ear(home)
    gmediarender(home, silent=False)
    listener = hearthcast.start("listen", "--on", "kitchen")
    assert pitches(ear.record(2)) == pytest.approx(TONES, abs=1)
    wait_for(lambda: "Kitchen takes" in listener.output, listener)

    listener.send_signal(signal.SIGINT)
    assert listener.wait(10) == 0
    wait_for(lambda: roku["audioDestination"] is None, "the TV's sound")
    assert hearthcast.json("status", "-d", "kitchen")["state"] == "stopped"


@pytest.mark.parametrize("room", ["Hall", "Kitchen"])
def test_the_picture_waits_for_the_room_and_its_queue_is_kept(home, hearthcast, room):
    roku, ear = known_roku(home, hearthcast), Ear(home)
    gmediarender(home, silent=False)
    hearthcast.serve("--name", "Hall")
    hearthcast.wait_for_device(room)
    hearthcast("play", home.tone("a.flac", 120, 1000), home.tone("b.flac", 120, 1500), "-d", room)
    hearthcast("next", "-d", room)
    wait_for_status(hearthcast, lambda s: (s["title"], s["state"]) == ("b", "playing"), room)

    status = hearthcast.api("PUT", f"/devices/Lounge/listening/rooms/{room}")
    assert ([r["name"] for r in status["rooms"]], status["listeners"]) == ([room], 1)
    status = measured(hearthcast)
    assert pitches(ear.record(2)) == pytest.approx(TONES, abs=1)
    assert status["videoDelay"] == status["rooms"][0]["latency"] and "warning" not in status["rooms"][0]
    wait_for(lambda: roku["videoDelay"] == listening(hearthcast)["videoDelay"])

    assert hearthcast.api("DELETE", f"/devices/Lounge/listening/rooms/{room}")["rooms"] == []
    wait_for(lambda: roku["audioDestination"] is None, "the TV's sound")
    assert queued(hearthcast, "-d", room) == ["a", "b"]
    hearthcast("resume", "-d", room)
    wait_for_status(hearthcast, lambda s: s["title"] == "b" and s["position"] >= 1, room)
    assert pitches(ear.record(1)) == pytest.approx([1500, 1500], abs=2)


def test_the_tv_gets_its_sound_back_when_the_room_turns_to_something_else(home, hearthcast):
    roku = known_roku(home, hearthcast)
    gmediarender(home)
    hearthcast.serve("--no-player")
    hearthcast.wait_for_device("Kitchen")
    listener = hearthcast.start("listen", "--on", "kitchen")
    measured(hearthcast)
    stream = hearthcast.json("status", "-d", "kitchen")["uri"]
    stranger = home.run("curl", "-s", "-m", 5, "-o", "/dev/null", "-w", "%{http_code}", stream, host=4)
    assert stranger.stdout == "403"

    hearthcast("play", home.tone("a.flac", 120), "-d", "kitchen")
    assert listener.wait(20) == 0 and "listening has ended" in listener.output
    wait_for(lambda: roku["audioDestination"] is None and listening(hearthcast)["listeners"] == 0, "the TV's sound")
    wait_for_status(hearthcast, lambda s: s["title"] == "a" and s["position"] >= 1, "kitchen")
    assert request(address(1), 8721, "GET", "/live/" + stream.rpartition("/")[2]).status == 404


def test_a_tv_that_refuses_leaves_the_room_alone(home, hearthcast):
    roku = known_roku(home, hearthcast)
    gmediarender(home)
    hearthcast.serve("--no-player")
    hearthcast("play", home.tone("a.flac", 120), "-d", "kitchen")
    assert "cannot play its own sound" in hearthcast.fails("listen", "--on", "Lounge")
    roku("listening", "false")
    assert "Lounge" in (said := hearthcast.fails("listen", "--on", "kitchen")) and "private listening" in said
    assert hearthcast.json("status", "-d", "kitchen")["title"] == "a"


def test_the_user_is_told_of_a_player_that_buffers_more_than_the_tv_can_wait(home, hearthcast):
    roku = known_roku(home, hearthcast)
    gmediarender(home, sink=SLOW_SINK)
    listener = hearthcast.start("listen", "--on", "kitchen")
    wait_for(lambda: "hold its picture back by only 2 s" in listener.output, listener, timeout=40)
    assert "Kitchen plays 3." in listener.output
    wait_for(lambda: roku["videoDelay"] == 2000)


def test_a_sonos_is_given_mp3_as_a_station_and_keeps_its_queue(home, hearthcast):
    known_roku(home, hearthcast)
    _, addresses = sonos(home, "Den", host=3)
    hearthcast.serve("--no-player")
    hearthcast.wait_for_device("Den")
    hearthcast("play", home.tone("a.mp3", 120), "-d", "Den")
    hearthcast.api("PUT", "/devices/Lounge/listening/rooms/Den")

    speaker = SoCo(addresses["Den"])
    scheme, _, rest = speaker.get_current_media_info()["uri"].partition(":")
    assert scheme == "x-rincon-mp3radio" and speaker.is_playing_radio
    # The simulator makes no sound, so ffmpeg decodes what is served to its address.
    fetch = (
        f"curl -s -m 4 --interface {addresses['Den']} http:{rest} | ffmpeg -v error -f mp3 -i - -f s16le -ar {RATE} -"
    )
    sound = np.frombuffer(home.run("sh", "-c", fetch, host=3, text=False).stdout, "<i2").reshape(-1, 2)
    assert pitches(sound[-RATE:]) == pytest.approx(TONES, abs=1)
    assert measured(hearthcast)["rooms"][0]["name"] == "Den"

    hearthcast.api("DELETE", "/devices/Lounge/listening/rooms/Den")
    hearthcast("resume", "-d", "Den")
    wait_for_status(hearthcast, lambda s: (s["title"], s["state"]) == ("a", "playing"), "Den")


def test_when_the_tv_drops_out_the_room_stays_quiet(home, hearthcast):
    roku = known_roku(home, hearthcast)
    gmediarender(home)
    hearthcast.serve("--no-player")
    hearthcast("play", home.tone("a.flac", 120), home.tone("b.flac", 120), "-d", "kitchen")
    wait_for_status(hearthcast, lambda s: s["position"] >= 1, "kitchen")
    listener = hearthcast.start("listen", "--on", "kitchen")
    status = wait_for_status(hearthcast, lambda s: s["title"] == "Lounge" and s["position"] >= 1, "kitchen")
    assert (status["duration"], status["next"], status["canSeek"]) == (None, None, False)

    roku.simulator.process.stop()
    assert listener.wait(30) == 1 and "hearthcast: Lounge:" in listener.output
    status = hearthcast.json("status", "-d", "kitchen")
    assert (status["state"], status["title"], status["queueLength"]) == ("stopped", None, 2)
