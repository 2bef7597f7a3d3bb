"""The remote's keys, text, power and state, against the simulated Roku."""

import http.client
import http.server
import json
import random
import signal
import threading
import time

import pytest
from harness.processes import address, wait_for
from harness.roku import Roku, known_roku

TV = "/devices/Lounge"


@pytest.fixture
def roku(home, hearthcast):
    return known_roku(home, hearthcast)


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
