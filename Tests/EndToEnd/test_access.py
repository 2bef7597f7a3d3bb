"""Who may use the web port and the command socket."""

import contextlib
import json
import re
import resource
import socket

import pytest
from harness.hearthcast import request
from harness.library import fetch
from harness.peers import gmediarender


@pytest.fixture
def ask(hearthcast):
    """Makes a request with no token."""
    hearthcast.serve()
    return lambda method, path, body=None, **headers: request(hearthcast.address, 8720, method, path, body, headers)


def pair(ask, code):
    return ask("POST", "/api/v1/pair", json.dumps({"code": code, "name": "Phone"}))


def test_only_what_comes_before_pairing_needs_no_token(ask):
    paths = ask("GET", "/api/v1/openapi.json").json["paths"]
    routes = [(method.upper(), re.sub(r"{\w+}", "x", path)) for path in paths for method in paths[path]]
    assert len(routes) > 10
    routes += [("GET", "/api/v1/nothing"), ("POST", "/api/v1/tokens"), ("GET", "/elsewhere")]
    certificate = ["/https", "/https/hearthcast.crt", "/https/hearthcast.pem", "/https/hearthcast.mobileconfig"]
    # A browser sends no token with the preflight of a request to another site.
    preflights = [("OPTIONS", "/whip"), ("OPTIONS", "/whip/x")]
    open_routes = [("GET", "/openapi.json"), ("POST", "/pair"), *preflights, *(("GET", path) for path in certificate)]
    for headers in [{}, {"Authorization": "Bearer wrong"}, {"Cookie": "hearthcast-8720=wrong"}]:
        let_in = {route for route in routes if ask(*route, **headers).status != 401}
        assert let_in == {(method, "/api/v1" + path) for method, path in open_routes}


@pytest.mark.parametrize("path", ["/", "/api/v1/openapi.json", "/api/v1/devices"])
def test_a_foreign_host_or_origin_is_refused_even_with_a_token(hearthcast, ask, path):
    token = {"Authorization": f"Bearer {hearthcast.token}"}
    hosts = ["rebound.example:8720", "192.168.77.9:8720", "hearthcast.local.example", "other.local"]
    origins = ["http://rebound.example", "null", f"http://{hearthcast.address}:8721"]
    for headers in [{"Host": host} for host in hosts] + [{"Origin": origin} for origin in origins]:
        assert (ask("GET", path, **headers).status, ask("GET", path, **headers, **token).status) == (403, 403), headers
    reply = ask("GET", path, Origin=hearthcast.url, **token)
    assert reply.status == 200
    assert "default-src" in reply.headers["Content-Security-Policy"]
    assert not any(name.lower().startswith("access-control") for name in reply.headers)


def test_the_media_port_refuses_a_foreign_host(hearthcast, ask):
    assert request(hearthcast.address, 8721, "GET", "/renderer.xml", headers={"Host": "rebound.example"}).status == 403


@pytest.mark.parametrize("by", ["link", "code"])
def test_an_invitation_works_once_and_only_hashes_are_stored(hearthcast, ask, by):
    invitation = hearthcast.json("pair")
    secret = invitation["link"].split("#pair=")[1]
    reply = pair(ask, secret if by == "link" else invitation["code"])
    cookie = reply.headers["Set-Cookie"]
    assert "HttpOnly" in cookie and "SameSite=Strict" in cookie
    assert ask("GET", "/api/v1/devices", Cookie=cookie.split(";")[0]).status == 200
    assert [pair(ask, code).status for code in (secret, invitation["code"])] == [401, 401]
    stored = b"".join(path.read_bytes() for path in hearthcast.state.glob("state.db*"))
    assert b"Phone" in stored and reply.json["token"].encode() not in stored and secret.encode() not in stored


def test_guessing_is_slowed(hearthcast, ask):
    code = hearthcast.json("pair")["code"]
    assert [pair(ask, f"wrong{n}").status for n in range(6)] == [401] * 5 + [429]
    assert pair(ask, code).status == 429


def test_revoking_a_token_shuts_it_out_and_ends_its_events(hearthcast, ask):
    token = hearthcast("pair", "--token", "Shortcuts").stdout.strip()
    with socket.create_connection((hearthcast.address, 8720), timeout=30) as events:
        events.sendall(
            f"GET /api/v1/events HTTP/1.0\r\nHost: localhost\r\nAuthorization: Bearer {token}\r\n\r\n".encode()
        )
        assert events.recv(12).endswith(b"200")
        assert [entry["name"] for entry in hearthcast.json("pair", "list")] == ["Shortcuts"]
        hearthcast("pair", "revoke", "shortcuts")
        events.makefile().read()
    assert ask("GET", "/api/v1/devices", Authorization=f"Bearer {token}").status == 401


def test_a_token_outlives_a_restart(hearthcast):
    assert hearthcast.token
    hearthcast.serve("--name", "Hall")
    assert hearthcast.api("GET", "/hub")["name"] == "Hall"


def test_idle_and_trickling_connections_do_not_starve_a_real_one(hearthcast, ask):
    resource.setrlimit(resource.RLIMIT_NOFILE, (4096, resource.getrlimit(resource.RLIMIT_NOFILE)[1]))
    idlers = [socket.create_connection((hearthcast.address, 8720)) for _ in range(1000)]
    for _ in range(2000):
        idlers.append(socket.create_connection((hearthcast.address, 8720)))
        idlers[-1].sendall(b"GET / HTTP/1.1\r\nHost: loc")
    assert hearthcast.request("GET", "/hub").status == 200
    idlers[0].settimeout(10)
    assert idlers[0].recv(1) == b""
    for idler in idlers:
        idler.close()


def test_the_unpaired_may_send_only_small_bodies(ask):
    reply = ask("POST", "/api/v1/pair", json.dumps({"code": "1", "padding": [0] * 5000}))
    assert (reply.status, reply.body) == (413, b"This request's body may be at most 4 KB.\n")


def test_unfinished_bodies_share_one_budget(hearthcast, ask):
    size = 500_000
    senders = [socket.create_connection((hearthcast.address, 8721), timeout=30) for _ in range(60)]
    for sender in senders:
        with contextlib.suppress(ConnectionError):
            sender.sendall(
                b"POST /nothing HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n\r\n" % size + bytes(size - 1)
            )
    assert request(hearthcast.address, 8721, "POST", "/nothing", "small").status == 404
    answers = []
    for sender in senders:
        # A body that makes room for a newer one loses its connection.
        with sender, contextlib.suppress(ConnectionError):
            sender.sendall(b"0")
            answers.append(sender.recv(12)[9:])
    assert set(answers) <= {b"404", b"503", b""}
    assert 20 <= answers.count(b"404") < len(senders)
    assert request(hearthcast.address, 8721, "POST", "/nothing", bytes(size)).status == 404


def test_a_browser_cannot_point_the_hub_at_its_own_loopback(hearthcast, ask):
    with socket.create_server(("127.0.0.1", 9911)) as private:
        for address in ["http://127.0.0.1:9911/any", "localhost:9911"]:
            assert hearthcast.request("POST", "/devices", {"address": address}).status == 403
        assert hearthcast.request("POST", "/devices/127.0.0.1:9911/keys?keys=up").status == 404
        private.setblocking(False)
        with pytest.raises(BlockingIOError):
            private.accept()


def test_a_command_hands_over_a_file_that_the_hub_may_not_open(home, hearthcast):
    gmediarender(home)
    song = home.tone("private.flac")
    song.chmod(0)
    # Without capabilities even root obeys permissions.
    powerless = ["setpriv", "--bounding-set=-all", "--inh-caps=-all"]
    assert home.run(*powerless, "cat", song, check=False).returncode == 1
    home.start(*powerless, *hearthcast.command("serve", "--no-player")).wait_for_port(1, 8720)
    assert fetch(hearthcast.json("play", song)["uri"]).body == song.read_bytes()
    # The hub could not open it again, so it offers no undo.
    assert hearthcast.json("play", home.tone("public.flac"))["undo"] is None
    assert hearthcast.json("play", song)["undo"]["action"] == "replace"
