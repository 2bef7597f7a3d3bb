"""What each device is found to be able to do, and what follows from it."""

import json
import sys
from pathlib import Path

import numpy as np
import pytest
from harness.listening import RATE, TONES, pitches
from harness.peers import gmediarender, minidlna
from harness.processes import address, wait_for
from harness.roku import known_roku

PICKY = f"http://{address(3)}:7000/description.xml"


class PickyRenderer:
    def __init__(self, home, **settings):
        self.file = home.folder / "picky.json"
        self.set(**settings)
        script = Path(__file__).parent / "peers/picky_renderer.py"
        self.process = home.start(sys.executable, script, self.file, host=3).wait_for_port(3, 7000)

    def set(self, **settings):
        self.file.write_text(json.dumps(settings))

    @property
    def given(self):
        return [line for line in self.process.output.split() if line.startswith("http")]


def features(hearthcast, name):
    return set(hearthcast.wait_for_device(name)["features"])


def test_other_programs_devices_have_their_features(home, hearthcast):
    known_roku(home, hearthcast)
    gmediarender(home)
    minidlna(home, home.tone("music/a.mp3").parent)
    hearthcast.serve("--no-player")
    player = {"play", "audio", "video", "live", "volume"}
    wait_for(lambda: features(hearthcast, "Kitchen") >= player | {"seek", "gapless", "inspect"})
    assert not features(hearthcast, "Kitchen") & {"queue", "group", "keys", "browse"}
    assert features(hearthcast, "Shelf") == {"browse", "inspect"}
    assert features(hearthcast, "Lounge") == player | {
        "photos",
        "seek",
        "gapless",
        "links",
        "keys",
        "text",
        "power",
        "apps",
        "channels",
        "state",
        "listen",
    }
    assert "Shelf is not a player" in hearthcast.fails("group", "leave", "-d", "Shelf")
    assert hearthcast.json("group", "leave", "-d", "Lounge") == []


def test_a_player_that_is_slow_to_list_its_formats_is_added_at_once_and_corrected_later(home, hearthcast):
    PickyRenderer(home, sink=["audio/mpeg"], zones=4, delay=3.5)
    hearthcast.serve("--no-player")
    added = hearthcast.json("devices", "add", PICKY)
    assert len(added) == 4 and all("video" in device["features"] for device in added)
    wait_for(lambda: features(hearthcast, "Zone 4") == {"play", "audio", "live", "seek", "inspect"})
    assert "Zone 4 cannot be told its next track" in hearthcast.fails("queue", "gapless", "on", "-d", "Zone 4")


def test_a_format_that_a_player_gains_is_noticed(home, hearthcast):
    renderer = PickyRenderer(home, sink=["audio/mpeg"])
    photo = home.folder / "photo.jpg"
    home.run("ffmpeg", "-v", "error", "-f", "lavfi", "-i", "testsrc=size=64x48", "-frames:v", 1, photo)
    hearthcast("devices", "add", PICKY)
    assert "Zone 1 cannot show photos" in hearthcast.fails("play", photo, "-d", "Zone 1")
    renderer.set(sink=["audio/mpeg", "image/jpeg"])
    hearthcast.start("play", photo, "-d", "Zone 1")
    wait_for(lambda: [uri[-4:] for uri in renderer.given] == [".jpg"], renderer.process)


@pytest.mark.parametrize(
    ("settings", "endings", "decoder"),
    [
        ({"sink": ["audio/wav", "audio/mpeg"], "refuses": ".wav"}, [".wav", ".mp3"], "-f mp3"),
        ({"sink": ["audio/L16;rate=44100;channels=2"]}, [".l16"], f"-f s16be -ar {RATE} -ac 2"),
    ],
)
def test_a_tvs_sound_goes_in_a_form_that_the_player_takes(home, hearthcast, settings, endings, decoder):
    known_roku(home, hearthcast)
    renderer = PickyRenderer(home, **settings)
    hearthcast.serve("--no-player")
    hearthcast("devices", "add", PICKY)
    hearthcast.api("PUT", "/devices/Lounge/listening/rooms/zone")
    assert [uri[-4:] for uri in renderer.given] == endings
    fetch = f"curl -s -m 3 {renderer.given[-1]} | ffmpeg -v error {decoder} -i - -f s16le -ar {RATE} -"
    sound = np.frombuffer(home.run("sh", "-c", fetch, host=3, text=False).stdout, "<i2").reshape(-1, 2)
    assert pitches(sound[-RATE:]) == pytest.approx(TONES, abs=2)


def test_a_tvs_sound_is_not_converted_since_anyone_could_then_fetch_it(home, hearthcast):
    known_roku(home, hearthcast)
    renderer = PickyRenderer(home, sink=["audio/flac"])
    hearthcast("devices", "add", PICKY)
    assert "Zone 1: It takes a live stream in no form" in hearthcast.fails("listen", "--on", "zone")
    assert renderer.given == []
