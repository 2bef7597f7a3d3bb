"""Odd streams neither end the hub nor lock its own player."""

import numpy as np
import pytest
from harness.neighbours import surround_sound
from harness.player import Ears, Player, Site
from harness.processes import wait_for


@pytest.fixture
def player(home, hearthcast):
    home.sound_server()
    return Player(home, hearthcast)


def test_a_stream_whose_length_is_the_largest_number_plays(home, player):
    site, song, length = Site(home), home.tone("song.ogg", 20, 440).read_bytes(), 2**63 - 1

    def serve(request):
        start = int(request.headers.get("Range", "bytes=0-").removeprefix("bytes=").split("-")[0])
        headers = {"Accept-Ranges": "bytes", "Content-Type": "audio/ogg", "Content-Length": length - start}
        if start:
            headers["Content-Range"] = f"bytes {start}-{length - 1}/{length}"
        request.begin(206 if start else 200, headers)
        request.wfile.write(song[start:])

    site.routes["/unknown.ogg"] = serve
    ears = Ears(home)
    player.cast(site / "unknown.ogg")
    wait_for(lambda: player.hub.poll() is not None or ears.pitch() == 440, "the tone")
    assert player.hub.poll() is None, "the hub has ended"
    player("AVTransport.Stop")


def test_surround_lpcm_plays_and_so_does_what_follows(home, player):
    site, ears = Site(home), Ears(home)
    # The same tone on every channel has its pitch in any mix.
    tone = 8000 * np.sin(np.arange(20 * 48000) * 2 * np.pi * 660 / 48000)
    player.cast(surround_sound(site, tone.repeat(6).astype(">i2").tobytes()))
    wait_for(lambda: ears.pitch() == 660, "the surround sound")
    player("AVTransport.Stop")
    player.cast(site / home.tone("next.wav", 20, 440))
    wait_for(lambda: ears.pitch() == 440, "the next track")
