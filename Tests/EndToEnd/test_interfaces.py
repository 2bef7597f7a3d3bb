"""The hub's own interfaces and addresses, as they come and change."""

import pytest
from harness.peers import gmediarender
from harness.processes import address, wait_for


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
