"""Each limit in docs/contributing/limits.md, just under and far over, on a running hub whose memory is watched."""

import contextlib
import itertools
import json
import os
import re
import resource
import socket
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from harness.beamroom import Control
from harness.hearthcast import request
from harness.neighbours import browse_call
from harness.peers import gmediarender, odd_device
from harness.player import Site
from harness.processes import wait_for
from harness.screens import Desktop, Share
from harness.usage import peak_megabytes

KB, MB, GB = 1 << 10, 1 << 20, 1 << 30
# `make soak` sends the whole 8 GB.
UPLOAD = int(os.environ.get("HEARTHCAST_UPLOAD_MB", 256)) * MB


@pytest.fixture
def hub(hearthcast):
    resource.setrlimit(resource.RLIMIT_NOFILE, (8192, resource.getrlimit(resource.RLIMIT_NOFILE)[1]))
    # The secure port comes last, and starting it must not count against a limit.
    hub = hearthcast.serve("--no-player").wait_for_port(1, 8743)
    yield hub
    assert hearthcast.request("GET", "/hub").status == 200


@contextlib.contextmanager
def capped(process, megabytes):
    """Fails if the process's memory ever rises by more than that."""
    Path(f"/proc/{process.pid}/clear_refs").write_text("5")
    before = peak_megabytes(process)
    yield
    assert peak_megabytes(process) - before < megabytes


def begin(hearthcast, line, *headers):
    """Sends a request's head, for as long as the hub takes it."""
    connection = socket.create_connection((hearthcast.address, 8720), timeout=30)
    lines = [f"{line} HTTP/1.1", "Host: localhost", f"Authorization: Bearer {hearthcast.token}", *headers, "", ""]
    with contextlib.suppress(ConnectionError):
        connection.sendall("\r\n".join(lines).encode())
    return connection


def answer(connection):
    """What the hub says before it hangs up."""
    said = b""
    with connection, contextlib.suppress(ConnectionError):
        while part := connection.recv(65536):
            said += part
    return said.decode()


def test_request_headers(hearthcast, hub):
    with capped(hub, 16):
        assert hearthcast.request("GET", "/hub", headers={"Padding": "x" * (32 * KB - 300)}).status == 200
        for size in [32 * KB, 60 * KB, 64 * MB]:
            said = answer(begin(hearthcast, "GET /api/v1/hub", "Padding: " + "x" * size))
            # Past its own buffer, libmicrohttpd refuses in its own words.
            assert said.startswith("HTTP/1.1 431") and ("at most 32 KB" in said or size > 64 * KB)


def test_a_request_body(hearthcast, hub):
    with capped(hub, 100):
        body = json.dumps({"name": "Long"}).ljust(8 * MB)
        assert hearthcast.request("POST", "/playlists", body, {"Content-Type": "application/json"}).status == 200
        for size in [8 * MB + 1, 1000 * GB]:
            assert "at most 8 MB" in answer(begin(hearthcast, "POST /api/v1/playlists", f"Content-Length: {size}"))
        unannounced = hearthcast.request("POST", "/playlists", itertools.repeat(bytes(MB), 32))
        assert (unannounced.status, b"at most 8 MB" in unannounced.body) == (413, True)
        with pytest.raises(ConnectionError):
            hearthcast.request("POST", "/playlists", itertools.repeat(bytes(MB)))


@pytest.mark.parametrize(
    "route, fields, limit, named",
    [
        ("/devices", {"address": ""}, 128 * KB, "128 KB"),
        ("/devices/nobody/queue/remove", {"indexes": [0]}, MB, "1 MB"),
        ("/devices/nobody/play", {"urls": []}, 8 * MB, "8 MB"),
    ],
    ids=["default", "remove", "play"],
)
def test_each_kind_of_body_has_a_limit_of_its_own(hearthcast, hub, route, fields, limit, named):
    with capped(hub, 100):
        body = json.dumps(fields).ljust(limit)
        assert hearthcast.request("POST", route, body, {"Content-Type": "application/json"}).status in (400, 404)
        for size in [limit + 1, 1000 * GB]:
            said = answer(begin(hearthcast, f"POST /api/v1{route}", f"Content-Length: {size}"))
            assert said.startswith("HTTP/1.1 413") and f"at most {named}" in said


def test_a_soap_call(hearthcast, hub):
    wait_for(lambda: request(hearthcast.address, 8721, "GET", "/server.xml").status == 200, "the server")
    url, body, headers = browse_call(hearthcast, "0")
    path = urlsplit(url).path
    with capped(hub, 32):
        assert request(hearthcast.address, 8721, "POST", path, body.ljust(512 * KB), headers).status == 200
        for size in [512 * KB + 1, 1000 * GB]:
            refused = request(hearthcast.address, 8721, "POST", path, None, headers | {"Content-Length": size})
            assert (refused.status, b"at most 512 KB" in refused.body) == (413, True)


def test_an_upload(home, hearthcast, hub):
    gmediarender(home)
    hearthcast.wait_for_device("Kitchen")
    route, song = "/devices/kitchen/upload?name=Long.flac", home.tone("a.flac").read_bytes()
    with capped(hub, 64):
        for size in [8 * GB + 1, 1000 * GB]:
            assert "at most 8 GB" in answer(begin(hearthcast, f"POST /api/v1{route}", f"Content-Length: {size}"))
        with begin(hearthcast, f"POST /api/v1{route}", f"Content-Length: {8 * GB}", "Expect: 100-continue") as allowed:
            assert allowed.recv(12) == b"HTTP/1.1 100"
        body = itertools.chain([song.ljust(MB, b"\0")], itertools.repeat(bytes(MB), UPLOAD // MB - 1))
        assert hearthcast.request("POST", route, body, {"Content-Length": UPLOAD}).json["title"] == "Long"
    assert UPLOAD in [path.stat().st_size for path in (hearthcast.state / "cache/uploads").glob("*/*")]


def description(inside="", before=""):
    service = "<serviceType>urn:schemas-upnp-org:service:AVTransport:1</serviceType><controlURL>/c</controlURL>"
    device = (
        f"<friendlyName>Big</friendlyName><UDN>uuid:big</UDN><serviceList><service>{service}</service></serviceList>"
    )
    return f"{before}<root><device>{device}</device>{inside}</root>".encode()


@pytest.fixture
def describe(home, hearthcast, hub):
    """Has the hub read a device's description, given in parts. Returns what it then says."""
    site = Site(home)

    def describe(parts):
        site.routes["/d.xml"] = lambda handler: (handler.begin(200), handler.wfile.writelines(parts()))
        return hearthcast.request("POST", "/devices", {"address": site / "d.xml"}).body.decode()

    return describe


def test_a_devices_description(hub, describe):
    with capped(hub, 32):
        assert '"Big"' in describe(lambda: [description(f"<a>{'x' * (MB - KB)}</a>")])
        assert "limit of 1 MB" in describe(lambda: itertools.repeat(bytes(MB)))


def test_xml_depth_and_entities(hub, describe):
    laughs = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(12))
    with capped(hub, 64):
        assert '"Big"' in describe(lambda: [description("<a>" * 63 + "</a>" * 63)])
        for depth in [64, 100_000]:
            assert "limit of 64 levels" in describe(lambda n=depth: [description("<a>" * n + "</a>" * n)])
        assert "entities" in describe(lambda: [description("&e12;", f'<!DOCTYPE root [<!ENTITY e0 "ha">{laughs}]>')])


def test_devices(home, hearthcast, hub):
    def listed():
        hearthcast("devices")
        return len(hearthcast.api("GET", "/devices"))

    def add_another():
        return hearthcast("devices", "add", f"http://192.168.77.4:7000/{next(numbers)}.xml", check=False).stderr

    with capped(hub, 200):
        odd_device(home, "--name", "Near", "--count", 1020, host=2)
        wait_for(lambda: listed() >= 1020, "every device")
        odd_device(home, "--name", "Far", "--count", 3000, host=3)
        wait_for(lambda: listed() == 1024, "the table to fill")
        odd_device(home, "--quiet", host=4)
        # On a busy machine a device may miss the listing's check. It then counts as away, and makes room.
        numbers = itertools.count()
        wait_for(lambda: "At most 1024 devices" in add_another(), "the refusal")
        assert listed() == 1024


def test_event_subscriptions(home, hearthcast):
    hub = hearthcast.serve("--media", home.tone("music/a.mp3", 1).parent, "--no-player")
    server = wait_for(
        lambda: re.findall(rb"<eventSubURL>(.*?)<", request("127.0.0.1", 8721, "GET", "/server.xml").body)
    )
    headers = {"NT": "upnp:event", "CALLBACK": "<http://192.168.77.2:9/>"}
    with capped(hub, 64):
        replies = [
            request(hearthcast.address, 8721, "SUBSCRIBE", server[0].decode(), None, headers) for _ in range(4000)
        ]
    # The hub subscribes to its own library too.
    assert 1020 <= sum(reply.status == 200 for reply in replies) <= 1024
    assert (replies[-1].status, b"limit of 1024 subscriptions" in replies[-1].body) == (503, True)


def test_connections(hearthcast, hub):
    def listen():
        connection = begin(hearthcast, "GET /api/v1/events")
        return connection, connection.recv(12)[9:]

    with capped(hub, 200):
        streams = [listen() for _ in range(1024)]
        assert {status for _, status in streams} == {b"200"}
        for _ in range(2000):
            assert "At most 1024 connections" in answer(begin(hearthcast, "GET /api/v1/events"))
    for connection, _ in streams:
        connection.close()
    wait_for(lambda: hearthcast.request("GET", "/hub").status == 200)


def test_a_queue(home, hearthcast, hub):
    home.simulate("tv", host=2)
    hearthcast.wait_for_device("Simulated TV")
    song = Site(home) / home.tone("song.mp3")
    for name, count in [("full", 100_000), ("huge", 700_000)]:
        (home.folder / f"{name}.m3u").write_text(f"{song}\n" * count)
    with capped(hub, 400):
        assert hearthcast.json("play", home.folder / "full.m3u", timeout=120)["queueLength"] == 100_000
        assert "100000" in hearthcast.fails("play", home.folder / "huge.m3u")
        refused = hearthcast.request("POST", "/devices/simulated/play", {"urls": [song], "when": "last"})
        assert (refused.status, b"at most 100000 entries" in refused.body) == (413, True)
    assert hearthcast.json("status")["queueLength"] == 100_000


def test_a_web_playlist(home, hearthcast, hub):
    home.simulate("tv", host=2)
    hearthcast.wait_for_device("Simulated TV")
    site = Site(home)
    song, comment = f"{site / home.tone('song.mp3')}\n".encode(), b"#".ljust(KB - 1, b"x") + b"\n"

    def play(name, lines):
        site.routes[f"/{name}"] = lambda handler: (handler.begin(200), handler.wfile.writelines(lines()))
        return hearthcast.request("POST", "/devices/simulated/play", {"urls": [site / name]})

    with capped(hub, 200):
        assert play("long.m3u", lambda: [song, comment * (32 * KB - 1)]).json["queueLength"] == 1
        refused = play("endless.m3u", lambda: itertools.chain([song], itertools.repeat(comment * KB)))
        assert (refused.status, b"32 MB" in refused.body) == (413, True)


def test_a_control_line_and_a_viewer_that_never_speaks(home, hearthcast):
    share = Share(hearthcast, Desktop(home).env, "--approve", "all")
    idler = Control(socket.create_connection((hearthcast.address, 52345), timeout=30))

    def ask(size):
        control = Control(socket.create_connection((hearthcast.address, 52345), timeout=30))
        line = json.dumps({"app": "beamroom", "ver": 1, "role": "viewer", "code": "123456"}).ljust(size)
        with control.connection, contextlib.suppress(ConnectionError):
            control.connection.sendall(line.encode() + b"\n")
            return control.receive()

    with capped(share.process, 32):
        assert ask(64 * KB)["ok"]
        assert ask(64 * KB + 1) == {"ok": False, "message": "A message may be at most 64 KB long."}
        assert not (ask(256 * MB) or {}).get("ok")
    assert idler.receive() is None
