"""Finding devices, keeping them, and coping with a real network's moods."""

import contextlib
import json
import signal
import socket
import sqlite3

import pytest
from harness.peers import EmulatedRoku, gmediarender, minidlna, odd_device
from harness.processes import address, wait_for
from harness.roku import Roku
from harness.upnp_peers import sonos

NO_MULTICAST = "ip daddr 224.0.0.0/4 drop"


def others(devices):
    return {d["address"]: d for d in devices if d["address"] != address(1)}


@pytest.fixture
def readdress(home):
    """Moves a machine to another address, and back after the test."""

    def move(host, old, new):
        link = "lan0" if host == 1 else "eth0"
        home.run("ip", "addr", "del", f"{address(old)}/24", "dev", link, host=host, check=False)
        if new:
            home.run("ip", "addr", "add", f"{address(new)}/24", "broadcast", "+", "dev", link, host=host)
            home.run("ip", "route", "replace", "default", "dev", link, host=host)

    def readdress(host, new):
        move(host, host, new)
        home.undo.append(lambda: (move(host, new or host, None), move(host, host, host)))
        return lambda: move(host, new or host, host)

    return readdress


@pytest.mark.parametrize("with_hub", [False, True])
def test_three_peers_are_listed_with_their_roles(home, hearthcast, with_hub):
    EmulatedRoku(home), gmediarender(home), minidlna(home, home.tone("shelf/a.mp3", 1).parent)
    if with_hub:
        hearthcast.serve()
    found = wait_for(lambda: (found := others(hearthcast.json("devices"))) and len(found) == 3 and found)
    assert [found[address(host)]["roles"] for host in (2, 3, 4)] == [["remote", "player"], ["player"], ["library"]]
    assert [found[address(host)]["name"] for host in (3, 4)] == ["Kitchen", "Shelf"]
    assert all(device["online"] and device["id"] for device in found.values())
    assert any(
        line.split()[:3] == ["Kitchen", address(3), "player"] for line in hearthcast("devices").stdout.split("\n")
    )


def test_a_goodbye_takes_a_device_offline(home, hearthcast):
    server = minidlna(home, home.tone("shelf/a.mp3", 1).parent)
    hearthcast.serve()
    hearthcast.wait_for_device("Shelf")
    server.stop()
    hearthcast.wait_for_device("Shelf", online=False)


def test_a_device_that_vanishes_and_returns_keeps_its_id(home, hearthcast):
    hearthcast.serve()
    renderer = gmediarender(home)
    first = hearthcast.wait_for_device("Kitchen")
    renderer.stop(signal.SIGKILL)
    hearthcast("devices")
    hearthcast.wait_for_device("Kitchen", online=False)
    gmediarender(home)
    assert hearthcast.wait_for_device("Kitchen")["id"] == first["id"]


def test_an_announcement_expires(home, hearthcast):
    device = odd_device(home, "--name", "Brief", "--max-age", 2, host=2)
    hearthcast.serve()
    hearthcast.wait_for_device("Brief")
    device.stop(signal.SIGKILL)
    hearthcast.wait_for_device("Brief", online=False)


def test_hanging_and_broken_devices_hide_nobody(home, hearthcast):
    for port, fault in enumerate(["hang", "rubbish", "endless"], 7000):
        odd_device(home, "--port", port, "--fault", fault, host=2)
    gmediarender(home)
    assert [device["name"] for device in others(hearthcast.json("devices")).values()] == ["Kitchen"]


def test_a_reply_cannot_point_the_hub_at_another_host(home, hearthcast):
    bystander = odd_device(home, "--quiet", host=3)
    odd_device(home, "--location", f"http://{address(3)}:7000/0.xml", host=2)
    odd_device(home, "--port", 7001, "--redirect", f"http://{address(3)}:7000/0.xml", host=2)
    odd_device(home, "--name", "Honest", host=4)
    assert [device["name"] for device in hearthcast.json("devices")] == ["Honest"]
    assert "GET" not in bystander.output


def test_a_hostile_name_stays_text(home, hearthcast):
    odd_device(home, "--name", "<b>'\"; DROP TABLE device; --\u009b2J\nnext", host=2)
    shown, as_json = hearthcast("devices").stdout, hearthcast("devices", "--json").stdout
    assert len(shown.splitlines()) == 2 and "<b>'\"; DROP TABLE device; --" in shown
    assert "\u009b" not in shown + as_json and json.loads(as_json)[0]["name"].startswith("<b>")


def test_without_multicast_a_scan_or_an_address_finds_them_and_they_stay_usable(home, hearthcast):
    home.firewall(NO_MULTICAST, hook="output"), home.firewall(NO_MULTICAST)
    roku = EmulatedRoku(home)
    gmediarender(home)
    assert hearthcast.json("devices") == []
    assert list(others(hearthcast.json("devices", "--scan"))) == [roku.address]
    assert hearthcast.json("devices", "add", f"{address(3)}:49494/description.xml")[0]["name"] == "Kitchen"
    hearthcast("key", "up")
    assert roku.received() == ["Up"]
    assert hearthcast.json("status", "-d", "kitch")["state"] == "stopped"
    assert "No device was found at 192.168.77.4" in hearthcast.fails("devices", "add", address(4))


def test_a_hub_scans_by_itself_when_multicast_finds_nothing(home, hearthcast):
    home.firewall(NO_MULTICAST, hook="output"), home.firewall(NO_MULTICAST)
    roku = EmulatedRoku(home)
    hearthcast.serve()
    wait_for(lambda: roku.address in others(hearthcast.api("GET", "/devices")), timeout=60)


@pytest.mark.parametrize("spelling", ["192.168.77.2", "192.168.77.2:8060", "http://192.168.77.2:8060/"])
def test_a_command_for_an_address_needs_no_search(home, hearthcast, spelling):
    home.firewall(NO_MULTICAST, hook="output")
    roku = EmulatedRoku(home)
    hearthcast("key", "home", "-d", spelling)
    assert roku.received() == ["Home"]


@pytest.mark.parametrize("with_hub", [False, True])
def test_a_saved_device_is_known_by_identity_not_by_address(home, hearthcast, with_hub):
    first = EmulatedRoku(home, "FIRST", host=2)
    if with_hub:
        hearthcast.serve()
    hearthcast("devices", "rename", first.address, "Den")
    first.process.stop()
    stranger, moved = EmulatedRoku(home, "STRANGER", host=2), EmulatedRoku(home, "FIRST", host=3)
    if with_hub:
        wait_for(lambda: hearthcast.wait_for_device("Den")["address"] == moved.address)
    hearthcast("key", "up", "-d", "den")
    assert (stranger.received(), moved.received()) == ([], ["Up"])


def test_names_and_the_default_are_kept_through_a_hub_and_after_it(home, hearthcast):
    one, two = EmulatedRoku(home, "ONE", host=2), EmulatedRoku(home, "TWO", host=3)
    hearthcast("devices", "rename", one.address, "Den")
    hub = hearthcast.serve()
    hearthcast("devices", "rename", two.address, "Attic")
    assert "already called" in hearthcast.fails("devices", "rename", "attic", "DEN")
    hearthcast.wait_for_device("Den")
    assert "More than one remote fits: Attic, Den" in hearthcast.fails("key", "up")
    hearthcast("devices", "default", "att")
    hub.stop()
    hearthcast("key", "down")
    assert (one.received(), two.received()) == ([], ["Down"])
    one.process.stop()
    assert "No answer from Den (192.168.77.2)" in hearthcast.fails("key", "up", "-d", "den")
    hearthcast("devices", "forget", "den")
    assert "Did you mean Attic?" in hearthcast.fails("key", "up", "-d", "atic")
    assert [d["name"] for d in others(hearthcast.json("devices")).values()] == ["Attic"]


@pytest.mark.parametrize("with_hub", [False, True])
def test_forgetting_leaves_nothing_of_a_device(home, hearthcast, with_hub):
    peers = [gmediarender(home), sonos(home, "Den", host=4)[0].process, Roku(home).simulator.process]
    hearthcast.serve("--no-player")
    ids = [hearthcast.wait_for_device(name)["id"] for name in ("Kitchen", "Den", "Lounge")]
    song = home.tone("Secret.mp3")
    for player in ("Kitchen", "Den"):
        hearthcast("play", song, "-d", player)
    hearthcast("launch", "12", "-d", "Lounge")
    assert hearthcast.request("GET", "/devices/Lounge/apps/12/icon").status == 200

    def traces():
        with contextlib.closing(sqlite3.connect(hearthcast.state / "state.db")) as state:
            rows = "\n".join(state.iterdump())
        # The song's path is also saved inside blobs, which a dump gives in hexadecimal.
        found = [text for text in (*ids, song.name, song.name.encode().hex().upper()) if text in rows]
        return found + list((hearthcast.state / "cache/icons").iterdir())

    assert len(traces()) == 6
    for process in peers if with_hub else [hearthcast.hub, *peers]:
        process.stop(signal.SIGKILL)
    for name in ("Kitchen", "Den", "Lounge"):
        hearthcast("devices", "forget", name)
    hearthcast.hub.stop()
    assert traces() == []


def test_commands_may_use_the_store_at_once(hearthcast):
    commands = [hearthcast.start("pair", "--token", f"n{n}") for n in range(12)]
    assert [command.wait() for command in commands] == [0] * 12
    assert len(hearthcast.json("pair", "list")) == 12


def test_an_interface_that_comes_up_late_is_used(home, hearthcast, readdress):
    gmediarender(home)
    restore = readdress(1, None)
    hub = hearthcast.start("serve")
    wait_for(lambda: "No home network" in hub.output)
    restore()
    wait_for(lambda: "Kitchen" in hearthcast("completions", "for", "--", "-d").stdout)
    hearthcast.wait_for_device("Kitchen")


def test_the_hub_follows_its_own_change_of_address(home, readdress):
    hearthcast, observer = home.hearthcast(host=2), home.hearthcast()
    gmediarender(home)
    hearthcast.serve("--name", "Mover")
    hearthcast.wait_for_device("Kitchen")
    readdress(2, 22)
    wait_for(lambda: any((d["name"], d["address"]) == ("Mover", address(22)) for d in observer.json("devices")))
    hearthcast("play", home.tone("a.flac"), "-d", "Kitchen")
    wait_for(lambda: (hearthcast.json("status", "-d", "Kitchen")["position"] or 0) >= 1)
    assert address(22) in hearthcast.json("status", "-d", "Kitchen")["uri"]


def test_each_of_two_interfaces_gets_its_own_address(home, hearthcast, readdress):
    readdress(3, None)
    home.run("ip", "link", "add", "lan1", "type", "veth", "peer", "name", "eth1", "netns", "h3")
    home.undo.append(lambda: home.run("ip", "link", "del", "lan1"))
    for host, link in [(1, "lan1"), (3, "eth1")]:
        home.run("ip", "addr", "add", f"10.9.0.{host}/24", "broadcast", "+", "dev", link, host=host)
        home.run("ip", "link", "set", link, "up", host=host)
    home.run("ip", "route", "add", "default", "dev", "eth1", host=3)
    hearthcast.serve()
    gmediarender(home, "Near", host=2)
    command = "gmediarender -I eth1 -p 49494 -f Far -u far".split()
    wait_for(lambda: "state UP" in home.run("ip", "link", "show", "eth1", host=3).stdout)
    home.start(*command, "--gstout-audiopipe=fakesink sync=true", host=3)
    song = home.tone("a.flac")
    for name, own in [("Near", address(1)), ("Far", "10.9.0.1")]:
        hearthcast.wait_for_device(name)
        hearthcast("play", song, "-d", name)
        assert hearthcast.json("status", "-d", name)["uri"].startswith(f"http://{own}:8721/")


def test_events_tell_of_a_device_as_it_appears(home, hearthcast):
    hearthcast.serve()
    with socket.create_connection((hearthcast.address, 8720), timeout=30) as events:
        head = f"GET /api/v1/events HTTP/1.0\r\nHost: localhost\r\nAuthorization: Bearer {hearthcast.token}\r\n\r\n"
        events.sendall(head.encode())
        lines = events.makefile()
        assert "200" in lines.readline()
        gmediarender(home)
        news = (json.loads(next(lines).removeprefix("data:")) for line in lines if line == "event: device\n")
        assert next(device for device in news if device["name"] == "Kitchen")["online"]
