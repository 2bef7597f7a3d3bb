"""The hub's multicast DNS against PyPI's zeroconf."""

import json
import socket

from harness.processes import wait_for
from zeroconf import AddressResolverIPv4, DNSIncoming, DNSOutgoing, DNSQuestion, ServiceBrowser, ServiceInfo, Zeroconf

HTTP = "_http._tcp.local."
IPP = "_ipp._tcp.local."


def resolve(bonjour, name):
    resolver = AddressResolverIPv4(name)
    assert resolver.request(bonjour, 20_000)
    return resolver.parsed_addresses()


def test_the_hub_is_announced_answers_and_says_goodbye(home):
    changes = []
    with Zeroconf() as bonjour:
        ServiceBrowser(
            bonjour, HTTP, handlers=[lambda name, state_change, **_: changes.append((state_change.name, name))]
        )
        hub = home.hearthcast(2).serve("--name", "Küche", "--no-player")
        wait_for(lambda: ("Added", f"Küche.{HTTP}") in changes, "the announcement")
        assert bonjour.get_service_info(HTTP, f"Küche.{HTTP}").port == 8720
        assert resolve(bonjour, "hearthcast.local.") == ["192.168.77.2"]

        # An ordinary resolver asks from another port, and is answered directly.
        query = DNSOutgoing(0, multicast=False, id_=7)
        query.add_question(DNSQuestion("HearthCast.local.", 1, 1))
        with socket.socket(type=socket.SOCK_DGRAM) as resolver:
            resolver.settimeout(20)
            resolver.sendto(query.packets()[0], ("224.0.0.251", 5353))
            reply = DNSIncoming(resolver.recv(9000))
        assert (reply.id, reply.answers()[0].address) == (7, socket.inet_aton("192.168.77.2"))

        hub.stop()
        wait_for(lambda: ("Removed", f"Küche.{HTTP}") in changes, "the goodbye")


def test_names_that_are_taken_give_way(home):
    with Zeroconf() as bonjour:
        rival = ServiceInfo(HTTP, f"Hub.{HTTP}", 80, server="hearthcast.local.", parsed_addresses=["192.168.77.1"])
        bonjour.register_service(rival, cooperating_responders=True)
        for host in (2, 3):
            home.hearthcast(host).serve("--name", "Hub", "--no-player")
        addresses = resolve(bonjour, "hearthcast-2.local.") + resolve(bonjour, "hearthcast-3.local.")
        assert sorted(addresses) == ["192.168.77.2", "192.168.77.3"]
        assert bonjour.get_service_info(HTTP, f"Hub (3).{HTTP}", timeout=20_000).port == 8720


def announce(mdns, key, name, kind=HTTP, port=80, **text):
    mdns("set", json.dumps({"id": key, "name": name, "type": kind.removesuffix(".local."), "port": port, "text": text}))


def follow(bonjour, *kinds):
    """The list to which each change among the services of these types is added."""
    changes = []
    ServiceBrowser(
        bonjour, list(kinds), handlers=[lambda name, state_change, **_: changes.append((state_change.name, name))]
    )
    return changes


def test_services_are_added_changed_and_removed_while_it_runs(home):
    mdns = home.simulate("mdns", "box", host=2)
    with Zeroconf() as bonjour:
        changes = follow(bonjour, HTTP)
        announce(mdns, "steady", "Steady")
        wait_for(lambda: ("Added", f"Steady.{HTTP}") in changes, "the first service")
        announce(mdns, "lamp", "Lamp", state="off")
        wait_for(lambda: ("Added", f"Lamp.{HTTP}") in changes, "the second service")
        assert bonjour.get_service_info(HTTP, f"Lamp.{HTTP}").properties == {b"state": b"off"}

        def cached():
            info = ServiceInfo(HTTP, f"Lamp.{HTTP}")
            info.load_from_cache(bonjour)
            return info.port, info.properties

        announce(mdns, "lamp", "Lamp", port=81, state="on")
        wait_for(lambda: cached() == (81, {b"state": b"on"}), "the change, unasked")
        announce(mdns, "lamp", "Light")
        wait_for(lambda: {("Removed", f"Lamp.{HTTP}"), ("Added", f"Light.{HTTP}")} <= set(changes), "the new name")
        mdns("withdraw", "lamp")
        wait_for(lambda: ("Removed", f"Light.{HTTP}") in changes, "the goodbye")
        assert ("Removed", f"Steady.{HTTP}") not in changes
        assert resolve(bonjour, "box.local.") == ["192.168.77.2"]


def test_services_of_one_name_give_way_together_and_the_rival_is_sighted(home):
    mdns = home.simulate("mdns", "box", host=2)
    with Zeroconf() as bonjour:
        changes = follow(bonjour, HTTP, IPP)
        rival = ServiceInfo(
            IPP, f"Desk.{IPP}", 631, properties={"a": "b"}, server="rival.local.", parsed_addresses=["192.168.77.1"]
        )
        bonjour.register_service(rival, cooperating_responders=True)
        announce(mdns, "other", "Other")
        announce(mdns, "page", "Desk")
        wait_for(lambda: ("Added", f"Desk.{HTTP}") in changes, "the name that is free for one type")
        announce(mdns, "printer", "Desk", IPP)
        moved = {("Removed", f"Desk.{HTTP}"), ("Added", f"Desk (2).{HTTP}"), ("Added", f"Desk (2).{IPP}")}
        wait_for(lambda: moved <= set(changes), "both services to move")
        assert [name for change, name in changes if change == "Removed"] == [f"Desk.{HTTP}"]

        ours = ["Desk (2)", 80, {}]
        wait_for(lambda: mdns("sightings", "_ipp._tcp") == [["Desk", 631, {"a": "b"}], ours], "both sightings")
        bonjour.unregister_service(rival)
        wait_for(lambda: mdns("sightings", "_ipp._tcp") == [ours], "the rival's goodbye")
