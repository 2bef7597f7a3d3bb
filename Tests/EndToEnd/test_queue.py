"""The queue that the hub keeps for plain renderers, on gmediarender and Rygel."""

import itertools
import wave

import numpy as np
import pytest
from harness.peers import gmediarender
from harness.player import RATE, Ears
from harness.players import queued, wait_for_status
from harness.processes import wait_for
from harness.upnp_peers import rygel


def write_tones(folder, count, seconds):
    """Track N is a tone of N times 200 Hz."""
    folder.mkdir()
    for number in range(1, count + 1):
        with wave.open(str(folder / f"Track {number}.wav"), "wb") as file:
            file.setparams((1, 2, RATE, 0, "NONE", ""))
            phase = np.arange(int(RATE * seconds)) * 2 * np.pi * 200 * number / RATE
            file.writeframes((9000 * np.sin(phase)).astype("<i2").tobytes())
    return folder


def tracks_heard(ears):
    """The tracks in a recording, in order, from the pitch of each tenth of a second."""
    data = ears.path.read_bytes()
    left = np.frombuffer(data[: len(data) // 4 * 4], "<i2")[::2]
    spectra = np.abs(np.fft.rfft(left[: len(left) // 4410 * 4410].reshape(-1, 4410)))
    pitches = [int(row.argmax()) // 20 for row in spectra if row.max() > 1e6 and row.argmax() % 20 == 0]
    return [number for number, _ in itertools.groupby(pitches)]


@pytest.mark.parametrize("renderer", ["gmediarender", "rygel"])
def test_twenty_tracks_play_to_the_end_through_a_restart_of_the_hub(home, hearthcast, renderer):
    home.sound_server()
    gmediarender(home, silent=False) if renderer == "gmediarender" else rygel(home, name="Kitchen")
    ears = Ears(home)
    hearthcast.serve("--no-player")
    hearthcast.wait_for_device("Kitchen")
    hearthcast("volume", "100")
    hearthcast("play", write_tones(home.folder / "album", 20, seconds=1))
    wait_for(lambda: 7 in tracks_heard(ears), "the seventh track", timeout=60)
    assert hearthcast.hub.stop() == 0
    hearthcast.serve("--no-player")
    wait_for(lambda: 20 in tracks_heard(ears), "the last track", timeout=90)
    wait_for_status(hearthcast, lambda s: s["state"] == "stopped" and s["queueIndex"] is None)
    assert tracks_heard(ears) == list(range(1, 21))


def test_gapless_on_gmediarender(home, hearthcast):
    home.sound_server()
    gmediarender(home, silent=False)
    ears = Ears(home)
    hearthcast("play", write_tones(home.folder / "album", 2, seconds=3))
    assert len(ears.sound()) == pytest.approx(6 * RATE, abs=RATE // 100)


def test_editing_saving_and_moving(home, hearthcast):
    gmediarender(home), gmediarender(home, "Bedroom", host=2)
    album = write_tones(home.folder / "album", 4, seconds=100)
    hearthcast.serve("--no-player")
    hearthcast("play", album, "-d", "kitchen")
    stale = hearthcast.json("status")["queueVersion"]
    hearthcast("queue", "move", "4", "2")
    hearthcast("queue", "add", album / "Track 3.wav", "--next")
    assert queued(hearthcast) == ["Track 1", "Track 3", "Track 4", "Track 2", "Track 3"]
    assert hearthcast.request("POST", "/devices/kitchen/queue/remove", {"indexes": [1], "version": stale}).status == 409
    assert hearthcast.json("queue", "remove", "1", "2")["title"] == "Track 4"
    assert "it has 3 entries" in hearthcast.fails("queue", "play", "4")
    assert hearthcast.json("next")["title"] == "Track 2"
    assert hearthcast.json("previous")["title"] == "Track 4"
    hearthcast("queue", "play", "3")
    assert "last entry" in hearthcast.fails("next")
    hearthcast("queue", "repeat", "all")
    assert hearthcast.json("next")["title"] == "Track 4"

    assert "No such file" in hearthcast.fails("play", "missing.flac")
    assert "Nothing answers" in hearthcast.fails("play", "http://192.168.77.3:1/missing.flac")
    hearthcast("queue", "save", "Evening")
    hearthcast("next")
    wait_for_status(hearthcast, lambda s: s["position"] >= 1)
    hearthcast("seek", "50")
    wait_for_status(hearthcast, lambda s: s["position"] >= 50)
    hearthcast("move", "bedroom", "-d", "kitchen")
    moved = wait_for_status(hearthcast, lambda s: s["state"] == "playing", "bedroom")
    assert (moved["title"], moved["repeats"], moved["position"] >= 47) == ("Track 2", "all", True)
    assert hearthcast.json("status", "-d", "kitchen")["state"] == "stopped"

    hearthcast("queue", "clear", "-d", "kitchen")
    hearthcast("next", "-d", "bedroom")
    wait_for_status(hearthcast, lambda s: s["title"] == "Track 3" and 1 <= s["position"] < 40, "bedroom")
    hearthcast("play", "evening", "-d", "kitchen")
    assert (
        queued(hearthcast, "-d", "kitchen") == queued(hearthcast, "-d", "bedroom") == ["Track 4", "Track 2", "Track 3"]
    )


def test_events_come_again_after_the_renderer_restarts(home, hearthcast):
    renderer = gmediarender(home)
    hearthcast.serve("--no-player")
    follower = hearthcast.start("status", "--follow", "--json")
    wait_for(lambda: '"volume":100' in follower.output)
    renderer.kill(), renderer.wait()
    renderer = gmediarender(home)
    wait_for(lambda: "Subscription request" in renderer.output, "a new subscription")
    home.hearthcast(host=2)("volume", "31", "-d", "192.168.77.3")
    wait_for(lambda: '"volume":31' in follower.output)
