"""Sockets that a test opens on the sealed network's other machines."""

import ctypes
import socket
from concurrent.futures import ThreadPoolExecutor

from .player import Site
from .processes import address


def on_machine(host, make):
    """Calls `make` on that machine, to which the sockets that it opens then belong."""

    def enter():
        with open(f"/run/netns/h{host}") as network:
            assert ctypes.CDLL(None).setns(network.fileno(), 0) == 0
        return make()

    if host == 1:
        return make()
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(enter).result()


def site_on(home, host):
    return on_machine(host, lambda: Site(home, address(host)))


def connect(home, host, target):
    """A connection from that machine that is closed with the test. Its small buffer hides little of a reply."""
    connection = on_machine(host, socket.socket)
    home.undo.append(connection.close)
    connection.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 65536)
    connection.settimeout(60)
    connection.connect(target)
    return connection
