"""Each kind of file on an AirPlay speaker.

It is sent samples as they are due, and what is late is lost. So, unlike `test_matrix.py`, this must not run at a low
priority.
"""

import numpy as np
from harness.airplay import AirPlaySpeaker
from harness.collection import SECONDS
from harness.matrix import SOUNDLESS, check_each_file
from harness.pattern import Played
from harness.players import conversions
from harness.processes import wait_for


def check(hearthcast, speaker, path):
    if path.name in SOUNDLESS:
        assert "cannot" in hearthcast.fails("play", path)
        return
    speaker.forget()
    hearthcast("play", path, "--at", 0)
    wait_for(lambda: hearthcast.json("status")["state"] == "stopped", "the file's end")
    sound = speaker.sound()[:, 0]
    sound = sound[: np.flatnonzero(np.abs(sound) > 100)[-1]]
    moments = np.arange(0, len(sound), 44100 / Played.SAMPLE_RATE).astype(int)
    Played(None, np.array([]), sound[moments]).check_sound(SECONDS)


def test_every_file_arrives_whole(home, hearthcast):
    hub = hearthcast.serve("--no-player")
    speaker = AirPlaySpeaker(home)
    wait_for(lambda: hearthcast.json("devices"), "the player")
    check_each_file("airplay", home.folder, lambda path: check(hearthcast, speaker, path))
    hearthcast("stop")
    wait_for(lambda: not conversions(hub), "ffmpeg to end")
