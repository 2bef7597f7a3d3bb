"""A Roku's apps, inputs and channels, and playing through its apps."""

import io
import urllib.request

import pytest
from harness.roku import known_roku
from PIL import Image

TV = "/devices/Lounge"


@pytest.fixture
def roku(home, hearthcast):
    return known_roku(home, hearthcast)


def test_apps_inputs_and_channels(hearthcast, roku):
    hearthcast("launch", "netf")
    hearthcast("launch", "13", "--content-id", "B0 1&", "--media-type", "movie")
    status = hearthcast.json("status")
    assert (status["state"], status["title"], status["duration"]) == ("playing", "Prime Video", None)
    assert status["position"] is not None
    hearthcast("launch", "hdmi2")
    assert roku.launches() == [
        ("12", None),
        ("13", {"contentId": "B0 1&", "mediaType": "movie"}),
        ("tvinput.hdmi2", None),
    ]
    assert [app["name"] for app in hearthcast.json("apps")][:4] == ["HDMI 2", "Prime Video", "Netflix", "HDMI 1"]
    assert "HDMI 1 (tvinput.hdmi1)" in hearthcast.fails("launch", "hdmi")
    assert "Did you mean Spotify?" in hearthcast.fails("launch", "spotfy")

    assert [channel["number"] for channel in hearthcast.json("channels")] == ["2.1", "5.1", "14.3"]
    hearthcast("tune", "5.1")
    assert hearthcast.json("power")["channel"]["name"] == "Films"
    hearthcast("key", "home", "find-remote")
    assert "app" not in hearthcast.json("power")
    roku("tv", "false")
    assert "remote with a speaker" in hearthcast.fails("key", "find-remote")


def test_icons_are_cached_in_each_format(hearthcast, roku):
    for _ in range(2):
        hearthcast.serve()
        for app, kind in [("12", "PNG"), ("13", "JPEG"), ("837", "WEBP")]:
            reply = hearthcast.request("GET", f"{TV}/apps/{app}/icon")
            image = Image.open(io.BytesIO(reply.body))
            image.load()
            assert (image.format, reply.headers["Content-Type"]) == (kind, f"image/{kind.lower()}")
        hearthcast.hub.stop()
    assert len(roku.requests("query-icon")) == 3


def test_plays_through_whichever_app_there_is(home, hearthcast, roku):
    song = home.tone("Tom & Jérry #1.flac", 60)
    hearthcast.serve()
    hearthcast("play", "https://youtu.be/aqz-KE-bpKQ")
    assert roku.launches()[-1][0] == "837" and roku.launches()[-1][1]["contentId"] == "aqz-KE-bpKQ"

    hearthcast("play", song)
    app, parameters = roku.launches()[-1]
    assert (app, parameters["t"], parameters["songFormat"]) == ("782875", "a", "flac")
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(parameters["u"]) as served:
        assert served.read() == song.read_bytes()
    assert hearthcast.json("status")["title"] == "Tom & Jérry #1"
    for command, state in [("pause", "pause"), ("pause", "pause"), ("resume", "play"), ("stop", "close")]:
        hearthcast(command)
        assert roku["player"] == state

    hearthcast("play", home.tone("old.aiff", 2))
    assert roku.launches()[-1][1]["songFormat"] in ("flac", "wav", "mp3")

    roku("uninstall", "782875")
    assert "Media Assistant" in hearthcast.fails("play", song)
    roku("version", "11.0.0")
    hearthcast("play", song)
    assert [app for app, _ in roku.launches("input")] == ["15985"]
