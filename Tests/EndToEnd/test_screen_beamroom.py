"""BeamRoom in both roles, the hub's relay of it to a browser, and a screen on a DLNA renderer."""

import fcntl
import os
import socket
import sys
import uuid

import pytest
from harness.beamroom import SERVICE, VECTORS, StockHost, StockViewer, datagrams_of
from harness.hearthcast import request
from harness.peers import gmediarender_tv
from harness.processes import wait_for
from harness.screens import Desktop, Share, Watch, difference, video_picture, wait_for_picture
from PIL import Image
from zeroconf import Zeroconf


@pytest.fixture
def screen(home):
    return Desktop(home).paint("#e0c080")


def test_the_stock_viewer_watches_once_it_is_approved(home, screen):
    share = Share(home.hearthcast(2), screen.env, "--name", "Ann's desk")
    assert "unencrypted" in wait_for(lambda: "Ctrl-C" in share.process.output and share.process.output)
    with Zeroconf() as bonjour:
        service = bonjour.get_service_info(SERVICE, f"Ann's desk.{SERVICE}", timeout=20_000)
    assert (service.parsed_addresses(), service.port, service.text) == (["192.168.77.2"], 52345, b"\0")

    viewer = StockViewer(2)
    viewer.open_media(52346)
    share.wait_for_viewer(state="waiting", code="123456", transport="beamroom")
    assert viewer.control.receive(heartbeats=True) == {"hb": 1}
    assert not list(viewer.datagrams(0.5)) and not share.is_capturing

    # The app gives up after 8 s and asks again with the same code.
    viewer.control.close()
    share.type("y")
    viewer = StockViewer(2)
    reply = viewer.control.receive()
    assert reply == {"ok": True, "sessionID": str(uuid.UUID(reply["sessionID"])).upper(), "udpPort": 52346}
    assert [viewer.control.receive(), viewer.control.receive()] == [{"udpPort": 52346}, {"on": True}]
    viewer.control.send(role="viewer", code="123456")
    assert viewer.control.receive() == reply | {"message": "Already paired"}
    viewer.open_media(52346)
    assert difference(screen.picture(), viewer.picture()) <= 12

    # A greeting from another address neither gets the stream nor takes it away. Nor does losing control end it.
    greet = "import socket as s; u = s.socket(type=s.SOCK_DGRAM); u.settimeout(1); "
    greet += "u.sendto(b'BRHI!', ('192.168.77.2', 52346)); u.recv(9)"
    assert "TimeoutError" in home.run(sys.executable, "-c", greet, host=3, check=False).stderr
    viewer.control.close()
    wait_for_picture(screen.paint("#80c0e0").picture, viewer.picture)

    share.type("remove 123456")
    wait_for(lambda: not list(viewer.datagrams(1)), "the stream to end")
    again = StockViewer(2).control
    assert [again.receive(), again.receive()] == [{"ok": False, "message": "Declined"}, None]


def test_the_ports_are_open_before_share_says_that_it_can_be_watched(hearthcast, screen):
    # A full pipe holds it at its first line.
    reader, writer = os.pipe()
    with open(reader, "rb"), open(writer, "wb", buffering=0) as output:
        output.write(bytes(fcntl.fcntl(output, fcntl.F_GETPIPE_SZ)))
        hearthcast.start("share", "--json", env=screen.env, stdout=output).wait_for_port(1, 8722).wait_for_port(
            1, 52345
        )


def test_wrong_requests_and_a_change_of_size(home, screen):
    screen("xrandr", "--setmonitor", "Part", "320/90x180/90+0+0", "none")
    Share(home.hearthcast(2), screen.env, "--approve", "all", "--monitor", "Part")
    viewer = StockViewer(2)
    assert [*map(len, (viewer.control.receive() for _ in range(3)))] == [3, 1, 1]
    viewer.control.connection.sendall(b"not JSON\n")
    viewer.control.send(role="host", code="1")
    assert viewer.control.receive() == {"ok": False, "message": "Invalid role"}

    viewer.open_media(52346)
    assert viewer.picture().size == (320, 180)
    screen("xrandr", "--delmonitor", "Part", "--setmonitor", "Part", "480/90x270/90+0+0", "none")
    assert [viewer.control.receive(), viewer.control.receive()] == [{"on": False}, {"on": True}]
    viewer.open_media(52346)
    assert viewer.picture().size == (480, 270)

    with socket.create_connection(("192.168.77.2", 52345), timeout=30) as endless, pytest.raises(ConnectionError):
        while True:
            endless.sendall(b"x" * 70_000)


def test_watch_shows_the_test_vectors_and_a_phone_like_stream(home, screen):
    with StockHost("Ann's iPhone", VECTORS) as host:
        watch = Watch(home, "iphone", size=(360, 360))
        asked = host.accept()
        assert asked.items() >= {"app": "beamroom", "ver": 1, "role": "viewer"}.items()
        watch.wait_for_output(f"code {asked['code']}")
        wait_for_picture(lambda: Image.new("RGB", (360, 360), "#808080"), watch.picture, tolerance=4)
        assert host.control.receive(heartbeats=True) == {"hb": 1}

        # iOS suspends the app during a broadcast, which ends the control connection and not the video.
        host.control.close()
        picture = screen.picture().crop((0, 0, 360, 360))
        host.datagrams = list(datagrams_of(picture))
        wait_for_picture(lambda: picture, watch.picture)
        assert host.accept()["code"] == asked["code"]


def test_watch_by_beamroom_beside_another_and_after_a_restart(home, hearthcast, screen):
    share = Share(hearthcast, screen.env, "--approve", "all")
    watches = [Watch(home, "192.168.77.1", "--beamroom", host=host) for host in (2, 3)]
    for watch in watches:
        wait_for_picture(screen.picture, watch.picture)
    share.process.stop()
    share = Share(hearthcast, screen.paint("#80c0e0").env, "--approve", "all")
    wait_for_picture(screen.picture, watches[0].picture)
    share.type(f"remove {share.wait_for_viewer(address='192.168.77.2', transport='beamroom')['id']}")
    assert watches[0].process.wait(30) == 1 and "Declined" in watches[0].process.output
    wait_for_picture(screen.paint("#c0e080").picture, watches[1].picture)


def test_the_hub_lists_screens_and_relays_a_phone_to_a_browser(home, screen, browsers):
    hub = home.hearthcast(2)
    share = Share(home.hearthcast(3), screen.env, "--name", "Desk")
    with StockHost("Ann's iPhone", datagrams_of(screen.picture())) as host:
        wait_for(lambda: [d["roles"] for d in hub.json("devices")] == [["screen"]] * 2, "screens without a hub")
        hub.serve("--no-player")
        phone = hub.wait_for_device("Ann's iPhone")
        wait_for(lambda: [s.get("page") for s in hub.api("GET", "/screens")] == [None, "http://192.168.77.3:8722"])
        assert request(hub.address, 8720, "POST", f"/api/v1/screens/{phone['id']}/watch").status == 401

        page = browsers.page(extra_http_headers={"Authorization": f"Bearer {hub.token}"})
        page.goto(hub.url)
        code = page.evaluate(RELAY, phone["id"])
        assert host.accept()["code"] == code
        wait_for_picture(screen.picture, lambda: video_picture(page))
        page.evaluate("connection.close()")
        assert host.control.receive() is None
    share.process.stop()
    wait_for(lambda: hub.api("GET", "/screens") == [], "the screens to go")


RELAY = """async (id) => {
    const {connect} = await import("/lib/whep.js");
    let code;
    window.connection = await connect({video: true, exchange: async (offer) => {
        const [headers, body] = [{"Content-Type": "application/json"}, JSON.stringify({offer})];
        const reply = await fetch(`/api/v1/screens/${id}/watch`, {method: "POST", headers, body});
        const relayed = await reply.json();
        code = relayed.code;
        return relayed.answer;
    }});
    const video = Object.assign(document.createElement("video"), {srcObject: connection.stream, autoplay: true});
    document.body.prepend(video);
    return code;
}"""


@pytest.mark.parametrize("has_sound", [False, True])
def test_a_dlna_renderer_shows_the_screen_and_nobody_else_can(home, hearthcast, screen, has_sound):
    if has_sound:
        home.sound_server(48000)
    tv = Desktop(home)
    gmediarender_tv(home, tv)
    share = Share(hearthcast, screen.env, "-d", "tv")
    wait_for_picture(screen.picture, tv.picture, tolerance=16)
    wait_for_picture(screen.paint("#80c0e0").picture, tv.picture, tolerance=16)
    share.wait_for_viewer(name="TV", transport="dlna", state="watching")

    url = hearthcast.json("status", "-d", "tv")["uri"]
    assert home.run("curl", "-si", url, host=2).stdout.startswith("HTTP/1.1 403")
    probe = home.run("ffprobe", "-v", "error", "-analyzeduration", "500000", "-show_streams", url, host=3).stdout
    assert "codec_name=h264" in probe and ("codec_name=aac" in probe) == has_sound
    wait_for_picture(screen.paint("#c0e080").picture, tv.picture, tolerance=16)
    assert share.process.stop() == 0
    wait_for(lambda: hearthcast.json("status", "-d", "tv")["state"] == "stopped", "the TV to stop")
