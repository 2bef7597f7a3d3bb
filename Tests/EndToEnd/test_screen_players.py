"""A shared screen on players: a Roku by HLS, and the hub's own window."""

import json
import re
from urllib.parse import urljoin

import pytest
from harness.player import Ears
from harness.processes import wait_for
from harness.roku import Roku
from harness.screens import Desktop, Share, difference, wait_for_picture
from harness.scripted_tab import ScriptedTab
from harness.webrtc import SMALL, TONE, Sender, Viewer, call, decoded


def check_playlist(home, roku, source):
    """Fetches what the Roku was given as it would, and returns the address of the playlist."""
    url = wait_for(lambda: roku["uri"], "the Roku to be given the screen")
    reply = call("GET", url, host=2)
    playlist = reply.body.decode()
    assert (reply.status, reply.headers["Content-Type"]) == (200, "application/vnd.apple.mpegurl")
    assert "#EXT-X-TARGETDURATION:1\n" in playlist and "#EXT-X-ENDLIST" not in playlist
    segments = re.findall(r"#EXTINF:([\d.]+),.*\n(.+)", playlist)
    assert len(segments) >= 3
    for length, name in segments:
        (segment := home.folder / "segment.ts").write_bytes(call("GET", urljoin(url, name), host=2).body)
        probe = home.run("ffprobe", "-v", "error", "-select_streams", "v", "-show_frames", "-of", "json", segment)
        assert json.loads(probe.stdout)["frames"][0]["key_frame"] and not probe.stderr
        assert round(float(length)) <= 1
    picture, pitch = decoded(home, url, host=2)
    assert difference(source.picture(), picture) <= 12 and pitch == TONE
    assert [call("GET", each, host=3).status for each in (url, urljoin(url, name))] == [403, 403]
    wait_for(lambda: roku["verdict"] == "plays", "the Roku to play", timeout=10)
    return url


@pytest.mark.parametrize("codec", ["H264", "VP8"])
def test_a_roku_shows_a_received_screen_by_hls(home, hearthcast, codec):
    roku = Roku(home)
    hearthcast.serve("--no-player")
    player = hearthcast.wait_for_device("Lounge")["id"]
    sender = Sender(home, codec, sound=True, host=4).share(hearthcast, approve="ask")
    showing = hearthcast.api("POST", f"/screens/{sender.id}/players", {"player": "lounge"})
    assert showing["player"] == player and "seconds" in showing["delay"]
    url = check_playlist(home, roku, sender)
    assert hearthcast.api("GET", "/screens")[0]["players"] == [showing]

    hearthcast.api("DELETE", f"/screens/{sender.id}/players/{player}")
    assert hearthcast.api("GET", "/screens")[0]["players"] == [] and call("GET", url, host=2).status == 403
    wait_for(lambda: roku["player"] != "play", "the Roku to stop", timeout=10)


def test_share_goes_to_a_roku_by_hls(home, hearthcast):
    roku = Roku(home)
    home.sound_server(48000)
    home.start("paplay", home.tone("tone.wav", 30, TONE))
    screen = Desktop(home, SMALL).paint("#e0c080")
    share = Share(hearthcast, screen.env, "-d", "lounge")
    check_playlist(home, roku, screen)
    share.wait_for_viewer(name="Lounge", transport="hls", state="watching")
    assert "Expect a delay of" in share.process.output and share.process.stop() == 0
    wait_for(lambda: roku["player"] != "play", "the Roku to stop", timeout=10)


def test_a_chromecast_shows_a_screen_by_hls_across_origins(home, hearthcast):
    lounge = home.simulate("chromecast", "Lounge", host=2)
    screen = Desktop(home, SMALL).paint("#e0c080")
    Share(hearthcast, screen.env, "-d", "lounge")
    state = wait_for(lambda: (seen := lounge("state"))["verdict"] and seen, "its verdict")
    assert (state["verdict"], state["media"]["streamType"]) == ("plays", "LIVE")
    assert difference(screen.picture(), decoded(home, state["uri"], sound=False, host=2)[0]) <= 12
    assert call("GET", state["uri"], host=3).status == 403
    for method in ("GET", "HEAD"):
        reply = call(method, state["uri"], host=2, Origin="https://example.org")
        assert (reply.status, reply.headers["Access-Control-Allow-Origin"]) == (200, "*")


def test_the_hubs_own_player_shows_a_screen_once_the_sharer_agrees(home, hearthcast):
    home.sound_server()
    desktop, ears = Desktop(home, SMALL), Ears(home)
    hearthcast.serve("--name", "Hall", "--fullscreen", env=desktop.env)
    player = hearthcast.wait_for_device("Hall")["id"]
    guest = hearthcast("pair", "--token", "Guest").stdout.strip()
    sender = Sender(home, sound=True).share(hearthcast, approve="ask")

    waiting = call("POST", sender.api + "/players", {"player": player}, guest).json
    assert waiting.get("delay") is None
    assert [(v["name"], v["code"], v["state"]) for v in sender.viewers()] == [("Hall", waiting["code"], "waiting")]
    wait_for(lambda: len(sender.coded) > 10, "the screen to arrive")
    assert desktop.is_dark() and ears.pitch() == 0

    sender.decide(waiting["code"])
    wait_for_picture(sender.picture, desktop.picture, tolerance=16)
    wait_for_picture(sender.paint("#80c0e0").picture, desktop.picture, tolerance=16)
    wait_for(lambda: ears.pitch() == TONE, "the tone", timeout=10)
    assert hearthcast.api("GET", "/screens")[0]["players"][0]["delay"]

    # Anyone can learn the address that it plays, but cannot fetch it or have the hub do so.
    url = hearthcast.json("status", "-d", "hall")["uri"]
    assert call("POST", f"{hearthcast.url}/api/v1/devices/hall/play", {"urls": [url]}, guest, host=3).status == 403
    assert call("GET", url.replace("127.0.0.1", hearthcast.address)).status == 403
    sender.hang_up()
    wait_for(desktop.is_dark, "the picture to go", timeout=10)


def test_share_goes_to_a_hubs_own_player(home, hearthcast):
    desktop, screen = Desktop(home, SMALL), Desktop(home, SMALL).paint("#e0c080")
    hall = home.hearthcast(2)
    hall.serve("--name", "Hall", "--fullscreen", env=desktop.env)
    hall.wait_for_own_player("Hall")
    share = Share(hearthcast, screen.env, "-d", "hall")
    wait_for_picture(screen.picture, desktop.picture, tolerance=16)
    wait_for_picture(screen.paint("#80c0e0").picture, desktop.picture, tolerance=16)
    assert share.process.stop() == 0
    wait_for(desktop.is_dark, "the picture to go", timeout=10)


def test_share_stops_sending_to_a_tab_that_has_gone(home, hearthcast):
    hearthcast.serve("--no-player")
    tab, screen = ScriptedTab(hearthcast, "chrome"), Desktop(home, SMALL).paint("#e0c080")
    share = Share(hearthcast, screen.env, "-d", "chrome")
    wait_for(lambda: tab.track, "the tab to be given the screen")
    viewer, device = Viewer(home, host=1), hearthcast.wait_for_device("chrome")["id"]
    viewer.accept(hearthcast.api("POST", f"/devices/{device}/screen/watch", {"offer": viewer.offer})["answer"])
    wait_for_picture(screen.picture, viewer.picture)
    tab.vanish()
    wait_for(lambda: not viewer.is_connected and not share.is_capturing, "the connection to be ended")
    assert share.process.stop() == 0
