"""The remote, against the simulator, emulated_roku, and Home Assistant's client."""

import asyncio
import http.client
import http.server
import io
import json
import random
import signal
import sys
import threading
import time
import urllib.request
from pathlib import Path

import pytest
import rokuecp
from harness.peers import EmulatedRoku
from harness.processes import address, wait_for
from harness.roku import Roku, known_roku
from PIL import Image

TV = "/devices/Lounge"


@pytest.fixture
def roku(home, hearthcast):
    return known_roku(home, hearthcast)


def test_drives_emulated_roku(home, hearthcast):
    peer = EmulatedRoku(home)
    hearthcast("key", "home", "up", "select", "-d", peer.address)
    hearthcast("type", "a é+")
    hearthcast("key", "right", "--hold", "0.1")
    assert len(hearthcast.json("apps")) == 10
    hearthcast("launch", "emulated", "app", "7")
    hearthcast("power", "on")
    assert peer.received() == ["Home", "Up", "Select", "Lit_a", "Lit_ ", "Lit_é", "Lit_+", "PowerOn"]
    assert peer.received("keydown") == peer.received("keyup") == ["Right"]
    assert peer.received("launch") == ["7"]
    assert hearthcast.json("status")["state"] == "stopped"
    assert "by steps" in hearthcast.fails("volume", "25")


def test_speaks_ecp2_to_aiohttps_websocket_server(home, hearthcast):
    script = Path(__file__).parent / "peers/run_ecp2_server.py"
    peer = home.start(sys.executable, "-u", script, address(2), host=2).wait_for_port(2, 8060)
    hearthcast("key", "home", "é", "space", "select", "-d", address(2))
    assert peer.output.splitlines() == ["Home", "Lit_é", "Lit_ ", "Select"]


def test_home_assistants_client_accepts_the_simulator(home):
    roku = Roku(home)

    async def use():
        async with rokuecp.Roku(roku.address) as client:
            device = await client.update()
            assert (device.info.name, device.info.device_type, device.state.standby) == ("Lounge", "tv", False)
            assert "Kids & Family" in [app.name for app in device.apps] and len(device.channels) == 3
            await client.launch("837", {"contentId": "x"})
            await client.remote("play")
            device = await client.update()
            assert (device.app.name, device.media.paused, device.media.duration) == ("YouTube", True, 600)
            await client.tune("5.1")
            assert (await client.update()).channel.name == "Films"
            await client.remote("poweroff")
            assert (await client.update()).state.standby

    asyncio.run(use())


@pytest.mark.parametrize("transport", ["ecp-2", "http"])
def test_ten_thousand_keys_arrive_in_order(hearthcast, roku, transport):
    roku("ecp2", json.dumps(transport == "ecp-2"))
    hearthcast.serve()
    keys = random.Random(1).choices(["Up", "Down", "Left", "Right", "Lit_a", "Lit_é", "Lit_ "], k=10_000)
    for start in range(0, len(keys), 500):
        hearthcast.api("POST", f"{TV}/keys", {"keys": keys[start : start + 500]})
    assert roku.keys() == keys
    assert {entry["via"] for entry in roku.requests("key-press")} == {transport}


def test_a_key_whose_connection_dies_is_not_sent_again(hearthcast):
    """libcurl repeats a request by itself when a connection that it reused closes without an answer."""
    arrived = []

    class HangsUp(http.server.BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"

        def do_GET(self):
            self.wfile.write(b"HTTP/1.1 200 OK\r\nContent-Length: 14\r\n\r\n<device-info/>")

        def do_POST(self):
            arrived.append(self.path)
            self.close_connection = True

    with http.server.ThreadingHTTPServer((address(1), 0), HangsUp) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        said = hearthcast.fails("key", "select", "up", "-d", f"{address(1)}:{server.server_port}")
        server.shutdown()
    assert arrived == ["/keypress/Select"] and "not sent again" in said


def test_a_mistyped_key_sends_none(hearthcast, roku):
    assert "Did you mean select?" in hearthcast.fails("key", "home", "selcet", code=2)
    hearthcast.serve()
    assert hearthcast.request("POST", f"{TV}/keys", {"keys": ["home", "selcet"]}).status == 400
    assert hearthcast.request("POST", f"{TV}/keys", {"keys": ["up"], "hold": 1e300}).status == 400
    assert hearthcast.request("POST", f"{TV}/text", {"text": "x" * 20_001}).status == 413
    assert roku.keys() == []


def test_a_held_key_is_released_when_its_client_vanishes(hearthcast, roku):
    def hold_and_end(how):
        command = hearthcast.start("key", "right", "--hold", "60")
        wait_for(lambda: roku["held"] == ["Right"])
        command.stop(how)
        wait_for(lambda: roku["held"] == [], f"the release after {how!r}", timeout=15)

    hold_and_end(signal.SIGINT)
    hearthcast.serve()
    hold_and_end(signal.SIGKILL)

    hold = hearthcast.api("POST", f"{TV}/holds", {"key": "down"})["id"]
    hearthcast.api("DELETE", f"/holds/{hold}")
    assert roku["held"] == []
    hold = hearthcast.api("POST", f"{TV}/holds", {"key": "down"})["id"]
    for _ in range(10):
        time.sleep(0.2)
        hearthcast.api("PUT", f"/holds/{hold}")
    assert roku["held"] == ["Down"]
    wait_for(lambda: roku["held"] == [], "the lease's end")

    hearthcast.api("POST", f"{TV}/holds", {"key": "down"})
    assert hearthcast.hub.stop() == 0 and roku["held"] == []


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


def test_text_volume_and_mute(hearthcast, roku):
    hearthcast("key", "search")
    hearthcast("type", "千と", "😀")
    assert roku["text"] == "千と 😀"
    hearthcast("type", "--replace", "مرحبا")
    assert roku["text"] == "مرحبا"
    hearthcast("volume", "25")
    hearthcast("volume", "-3")
    hearthcast("mute")
    assert (roku["volume"], roku["muted"]) == (22, True)


@pytest.mark.parametrize("serving", [False, True])
def test_powers_on_from_deep_sleep(hearthcast, roku, serving):
    if serving:
        hearthcast.serve()
    hearthcast("power", "off")
    assert hearthcast.json("power")["power"] == "standby"
    roku("power", "asleep")
    wait_for(lambda: hearthcast("apps", check=False).returncode == 1)
    hearthcast("power", "on")
    hearthcast("power", "on")
    assert roku["power"] == "on"
    assert {packet["param-mac"] for packet in roku.requests("wake")} == {"02:48:43:00:00:01", "02:48:43:00:00:02"}
    assert roku.keys()[0] == "PowerOff" and set(roku.keys()[1:]) == {"PowerOn"}


def test_plays_through_whichever_app_there_is(home, hearthcast, roku):
    song = home.tone("Tom & Jérry #1.flac", 2)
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


def test_respects_the_owners_setting(home, hearthcast):
    roku = Roku(home)
    roku("mode", "disabled")
    assert [device["name"] for device in hearthcast.json("devices")] == ["Lounge"]
    for command in [("key", "home"), ("launch", "12"), ("power", "on"), ("type", "x")]:
        said = hearthcast.fails(*command)
        assert "Lounge" in said and "Disabled" in said and "nothing was sent" in said
    assert roku("journal") == []

    roku("mode", "limited")
    roku("ecp2", "false")
    said = hearthcast.fails("key", "home")
    assert "Limited" in said and "Control by mobile apps > Network access" in said
    hearthcast("launch", "12")
    assert hearthcast.json("power")["app"]["name"] == "Netflix"


def test_browsers_hear_of_changes_made_at_the_tv(hearthcast, roku):
    hearthcast.serve()
    connection = http.client.HTTPConnection(hearthcast.address, 8720, timeout=30)
    connection.request("GET", "/api/v1/events", headers={"Authorization": f"Bearer {hearthcast.token}"})
    lines = connection.getresponse()

    def hears(condition):
        while not (lines.readline() == b"event: remote\n" and condition(json.loads(lines.readline()[5:])["state"])):
            assert not lines.isclosed()

    hears(lambda state: state["power"] == "on")
    for verb, argument, condition in [
        ("launch", "22297", lambda state: state.get("app", {}).get("name") == "Spotify"),
        ("press", "play", lambda state: state["playback"]["state"] == "playing"),
        ("press", "volume-up", lambda state: state["volume"] == 13),
        ("press", "search", lambda state: state.get("textField", {}).get("maximumLength") == 75),
        ("power", "standby", lambda state: state["power"] == "standby"),
    ]:
        roku(verb, argument)
        hears(condition)
    connection.close()
    assert hearthcast.json("apps")[0]["name"] == "Spotify"


def test_the_demo_is_labelled_and_never_saved(hearthcast):
    hearthcast.serve("--demo")
    device = hearthcast.wait_for_device("Simulated TV")
    assert device["simulated"] and device["address"] == "127.0.0.1"
    hearthcast("launch", "youtube", "-d", "simulated")
    assert hearthcast.json("power", "-d", "simulated")["app"]["name"] == "YouTube"
    assert hearthcast.hub.stop() == 0
    assert "Simulated TV" not in hearthcast("devices").stdout
