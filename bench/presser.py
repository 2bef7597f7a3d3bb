"""Presses a key on the Roku "Den" every 20 ms through the hub, and as often straight, from a process of its own."""

import http.client
import math
import sys
import time
from pathlib import Path
from typing import NamedTuple

from crowd import Crowd

ROUTES = STRAIGHT, THROUGH_THE_HUB = "Straight to the TV", "Through the hub"
INTERVAL = 0.02


class Press(NamedTuple):
    route: str
    # By time.monotonic, which all processes share.
    at: float
    # Infinite for a press that failed.
    ms: float


class Presser:
    def __init__(self, busy: Crowd) -> None:
        self.record = busy.home.folder / "presses"
        arguments = busy.hearthcast.address, busy.hearthcast.token, busy.tv.address, self.record
        with busy.home.full_priority():
            self.process = busy.home.start(sys.executable, __file__, *arguments)

    def stop(self) -> list[Press]:
        if self.process.poll() is not None:
            sys.exit(f"the presser ended:\n{self.process.output}")
        self.process.stop()
        rows = (line.split("\t") for line in self.record.read_text().splitlines())
        return [Press(route, float(at), float(ms)) for route, at, ms in rows]


def press_ms(connection: http.client.HTTPConnection, path: str, headers: dict[str, str]) -> float:
    start = time.perf_counter()
    try:
        connection.request("POST", path, headers=headers)
        reply = connection.getresponse()
        reply.read()
    except (OSError, http.client.HTTPException):
        connection.close()
        return math.inf
    return (time.perf_counter() - start) * 1000 if reply.status == 200 else math.inf


def keep_pressing(hub_address: str, token: str, tv_address: str, record: str) -> None:
    hub = http.client.HTTPConnection(hub_address, 8720, timeout=30)
    tv = http.client.HTTPConnection(tv_address, 8060, timeout=30)
    requests: dict[str, tuple[http.client.HTTPConnection, str, dict[str, str]]] = {
        STRAIGHT: (tv, "/keypress/Up", {}),
        THROUGH_THE_HUB: (hub, "/api/v1/devices/den/keys?keys=up", {"Authorization": f"Bearer {token}"}),
    }
    with Path(record).open("w", buffering=1) as lines:
        while True:
            for route, request in requests.items():
                start = time.monotonic()
                lines.write(f"{route}\t{start}\t{press_ms(*request)}\n")
                time.sleep(max(0, start + INTERVAL / len(requests) - time.monotonic()))


if __name__ == "__main__":
    keep_pressing(*sys.argv[1:])
