"""The hub's multicast DNS against PyPI's zeroconf."""

import socket

from harness.processes import wait_for
from zeroconf import AddressResolverIPv4, DNSIncoming, DNSOutgoing, DNSQuestion, ServiceBrowser, ServiceInfo, Zeroconf

HTTP = "_http._tcp.local."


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
