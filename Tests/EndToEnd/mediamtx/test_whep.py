"""MediaMTX, whose WebRTC is Pion's, as a WHEP client and as a WHEP server. ffmpeg is at its other side, by RTSP."""

import json

import pytest
from harness.player import Ears
from harness.processes import ROOT, address, wait_for
from harness.screens import Desktop, Share, Watch, difference, wait_for_picture
from harness.webrtc import CODECS, SMALL, TONE, Sender, decoded, slide

RTSP = f"rtsp://{address(4)}:8554/screen"
ENCODERS = {
    "H264": "libx264 -profile:v baseline -tune zerolatency",
    "VP8": "libvpx -deadline realtime -lag-in-frames 0 -b:v 1M",
}


def mediamtx(home, source="publisher"):
    """Has one path, which is pulled from a WHEP endpoint or else published to."""
    settings = {"rtmp": False, "hls": False, "srt": False, "rtspTransports": ["tcp"], "webrtcICEServers2": []}
    settings["paths"] = {"screen": {"source": source.replace("http:", "whep:")}}
    (path := home.folder / "mediamtx.yml").write_text(json.dumps(settings))
    return home.start(ROOT / ".tools/mediamtx/bin/mediamtx", path, host=4, cwd=home.folder).wait_for_port(4, 8889)


def wait_for_stream(server):
    wait_for(lambda: "is available" in server.output or "ERR" in server.output, "the stream", timeout=15)
    assert "ERR" not in server.output


def check_pulled(home, whep, source, sound):
    server = mediamtx(home, whep)
    wait_for_stream(server)
    picture, pitch = decoded(home, RTSP, "-rtsp_transport", "tcp", sound=sound)
    assert difference(source.picture(), picture) <= 12 and pitch == (TONE if sound else None)
    assert "ERR" not in server.output and "WAR" not in server.output


@pytest.mark.parametrize("sound", [False, True])
def test_it_pulls_share(home, hearthcast, sound):
    if sound:
        home.sound_server(48000)
        home.start("paplay", home.tone("tone.wav", 60, TONE))
    screen = Desktop(home, SMALL).paint("#e0c080")
    share = Share(hearthcast, screen.env, "--approve", "all", *["--no-sound"] * (not sound))
    check_pulled(home, share.link + "whep", screen, sound)


@pytest.mark.parametrize("codec", CODECS)
def test_it_pulls_a_received_screen(home, hearthcast, codec):
    hearthcast.serve("--no-player")
    sender = Sender(home, codec, sound=True).share(hearthcast)
    check_pulled(home, sender.whep, sender, sound=True)


@pytest.mark.parametrize("codec", CODECS)
def test_watch_plays_what_it_serves(home, codec):
    server = mediamtx(home)
    slide().save(picture := home.folder / "slide.png")
    inputs = ["-re", "-loop", 1, "-framerate", 15, "-i", picture, "-re", "-f", "lavfi", "-i", f"sine={TONE}:r=48000"]
    encoding = f"-pix_fmt yuv420p -g 8 -c:v {ENCODERS[codec]} -c:a libopus -ac 2".split()
    home.start("ffmpeg", "-v", "error", *inputs, *encoding, "-f", "rtsp", "-rtsp_transport", "tcp", RTSP)
    home.sound_server()
    ears = Ears(home)
    wait_for_stream(server)
    watch = Watch(home, f"http://{address(4)}:8889/screen/whep", size=SMALL)
    wait_for_picture(slide, watch.picture)
    wait_for(lambda: ears.pitch() == TONE, "the tone", timeout=10)
    assert watch.process.stop() == 0
    wait_for(lambda: "closed" in server.output, "the session to end", timeout=5)
