"""Finding devices, also among broken ones and without multicast."""

import json
import signal
import socket

import pytest
from harness.peers import EmulatedRoku, gmediarender, minidlna, odd_device
from harness.processes import address, wait_for

NO_MULTICAST = "ip daddr 224.0.0.0/4 drop"


def others(devices):
    return {d["address"]: d for d in devices if d["address"] != address(1)}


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
