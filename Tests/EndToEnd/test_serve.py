"""Starting and stopping the hub, and what it does with its state folder."""

import signal
import socket
import sqlite3

import pytest
from harness.hearthcast import request
from harness.processes import is_listening, wait_for
from zeroconf import AddressResolverIPv4, Zeroconf


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM])
def test_it_stops_cleanly_with_connections_open(hearthcast, how):
    hub = hearthcast.serve()
    with socket.create_connection((hearthcast.address, 8720)) as events, socket.create_connection(("127.0.0.1", 8721)):
        head = f"GET /api/v1/events HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {hearthcast.token}\r\n\r\n"
        events.sendall(head.encode())
        assert events.recv(12) == b"HTTP/1.1 200"
        assert hub.stop(how) == 0
    assert not (hearthcast.state / "hub.sock").exists()
    hearthcast.serve()


@pytest.mark.parametrize(("port", "option"), [(8720, "--port"), (8721, "--upnp-port")])
def test_a_taken_port_is_named_and_nothing_changes(hearthcast, port, option):
    with socket.create_server(("", port)):
        said = hearthcast.fails("serve")
    assert f"port {port}" in said and option in said
    assert list(hearthcast.state.iterdir()) == []


def test_a_second_hub_on_the_same_state_is_refused(hearthcast):
    hearthcast.serve()
    assert "Another hub is using" in hearthcast.fails("serve", "--port", 9000, "--upnp-port", 9001)
    assert hearthcast.json("pair")["link"].startswith(f"{hearthcast.url}/#pair=")
    assert (hearthcast.state / "hub.sock").stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize("area", ["devices", "pairing", "format"])
def test_newer_state_is_refused_and_left_alone(hearthcast, area):
    hearthcast.serve().stop()
    database = sqlite3.connect(hearthcast.state / "state.db")
    database.execute("INSERT INTO migration VALUES (?, 99, 'later')", [area])
    database.commit()
    database.close()
    before = (hearthcast.state / "state.db").read_bytes()
    assert "newer" in hearthcast.fails("serve")
    assert (hearthcast.state / "state.db").read_bytes() == before


def test_an_unreadable_state_folder_is_refused_and_left_alone(home, hearthcast):
    hearthcast("pair", "--token", "kept")
    before = contents(hearthcast.state)
    hearthcast.state.chmod(0)
    # Root reads anything unless it gives up that right.
    done = home.run("setpriv", "--bounding-set=-all", "--inh-caps=-all", *hearthcast.command("serve"), check=False)
    hearthcast.state.chmod(0o700)
    assert done.returncode == 1 and str(hearthcast.state) in done.stderr
    assert contents(hearthcast.state) == before


def test_damaged_state_is_set_aside_with_a_message(hearthcast):
    rubbish = b"this was once a database" * 500
    (hearthcast.state / "state.db").write_bytes(rubbish)
    assert "was damaged" in hearthcast.serve().output
    assert rubbish in contents(hearthcast.state).values()


def test_with_no_home_network_it_says_so_and_stays_on_loopback(hearthcast):
    hub = hearthcast.start("serve", "--interface", "wlan9")
    wait_for(lambda: "#pair=" in hub.output)
    assert "No interface wlan9 is up" in hub.output
    assert "No home network" in hub.output and "http://127.0.0.1:8720/#pair=" in hub.output
    assert request("127.0.0.1", 8720, "GET", "/").status == 200
    for port in (8720, 8721):
        assert is_listening(1, port)
        with pytest.raises(ConnectionError):
            request(hearthcast.address, port, "GET", "/")


def test_it_answers_to_hearthcast_local(hearthcast):
    hearthcast.home.hearthcast(host=2).serve()
    with Zeroconf(interfaces=[hearthcast.address]) as zeroconf:
        resolver = AddressResolverIPv4("hearthcast.local.")
        assert resolver.request(zeroconf, 20_000)
    assert resolver.parsed_addresses() == ["192.168.77.2"]
    assert request("192.168.77.2", 8720, "GET", "/", headers={"Host": "hearthcast.local:8720"}).status == 200


def test_a_command_gives_up_on_a_frozen_hub(hearthcast):
    hub = hearthcast.serve()
    hub.send_signal(signal.SIGSTOP)
    said = hearthcast.fails("pair", "list")
    hub.send_signal(signal.SIGCONT)
    assert "The running hub did not answer within 10 s" in said
