"""The faults that bench/soak mixes in. Each runs in a process of its own, and takes away what it added to the hub.

faults.py FAULT PROGRAM STATE TOKEN
"""

import contextlib
import os
import signal
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "Tests/EndToEnd"))

from harness import neighbours  # noqa: E402
from harness.hearthcast import Hearthcast  # noqa: E402
from harness.home import Home  # noqa: E402
from harness.library import Directory  # noqa: E402
from harness.machines import site_on  # noqa: E402
from harness.nas import NAS  # noqa: E402
from harness.processes import wait_for  # noqa: E402
from harness.scripted_devices import EndlessLibrary, ScriptedDevice, ScriptedTV  # noqa: E402
from harness.scripted_tab import ScriptedTab  # noqa: E402

# How long a fault that the hub does not end is kept up, in seconds.
SPELL = 5


@contextlib.contextmanager
def visiting(hearthcast: Hearthcast, kind: type[ScriptedDevice], name: str) -> Iterator[ScriptedDevice]:
    device = kind(hearthcast.home, hearthcast, name, host=4)
    try:
        yield device
    finally:
        device.awake.set()
        if kind is ScriptedTV:
            hearthcast.request("POST", f"/devices/{name}/queue/clear")
        hearthcast("devices", "forget", name)


def song_address(home: Home) -> str:
    return str(site_on(home, 4) / home.tone("song.mp3", 1))


def hung_nas(home: Home, hearthcast: Hearthcast) -> None:
    with NAS(home.tone("source/faraway.wav", 120).parent, home.folder / "nas") as nas:
        hearthcast("media", "add", nas.mount)
        try:
            directory = Directory(hearthcast)
            [track] = wait_for(lambda: directory.search('dc:title = "faraway"'), "the scan", timeout=120)
            streams = neighbours.leave_streams_unread(home, track.res[0].uri, 8)
            for stream in streams:
                stream.recv(65536)
            nas.hang()
            neighbours.leave_streams_unread(home, track.res[0].uri, 8)
            for stream in streams:
                stream.settimeout(0.2)
                with contextlib.suppress(OSError):
                    while stream.recv(neighbours.MB):
                        pass
            # Long enough for the hub to count the disk as away.
            time.sleep(3 * SPELL)
        finally:
            nas.wake()
            hearthcast("media", "remove", nas.mount)


def endless_descriptions(home: Home, hearthcast: Hearthcast) -> None:
    neighbours.announce_endless_descriptions(home, 8)
    time.sleep(SPELL)


def big_soap(home: Home, hearthcast: Hearthcast) -> None:
    neighbours.send_big_soap(hearthcast, 8 * neighbours.MB, 4)
    neighbours.send_big_soap(hearthcast, neighbours.MB // 2, 12)
    time.sleep(SPELL)


def unread_replies(home: Home, hearthcast: Hearthcast) -> None:
    neighbours.leave_listings_unread(hearthcast, 60)
    time.sleep(SPELL)


def silent_tv(home: Home, hearthcast: Hearthcast) -> None:
    with visiting(hearthcast, ScriptedTV, "Silent") as tv:
        hearthcast.api("POST", "/devices/Silent/play", {"urls": [song_address(home)] * 30})
        tv.awake.clear()
        for _ in range(12):
            with neighbours.send_command(hearthcast, "/devices/Silent/next"):
                time.sleep(SPELL / 12)


def endless_listing(home: Home, hearthcast: Hearthcast) -> None:
    with visiting(hearthcast, ScriptedTV, "Waiting"), visiting(hearthcast, EndlessLibrary, "Endless") as library:
        with neighbours.send_command(hearthcast, "/devices/Waiting/play", {"library": "Endless", "ids": ["0"]}):
            wait_for(lambda: "Browse" in library.calls, "the walk")
            time.sleep(SPELL)


def surround_lpcm(home: Home, hearthcast: Hearthcast) -> None:
    url = neighbours.surround_sound(site_on(home, 4), bytes(SPELL * 48000 * 6 * 2))
    hearthcast("call", "-d", "Hall", "AVTransport", "SetAVTransportURI", f"CurrentURI={url}", "CurrentURIMetaData=")
    hearthcast("call", "-d", "Hall", "AVTransport", "Play", "Speed=1")
    time.sleep(2)


def large_json(home: Home, hearthcast: Hearthcast) -> None:
    with visiting(hearthcast, ScriptedTV, "Edited"):
        # One body is past its limit, and the other just under it.
        for count in (4_000_000, 500_000):
            neighbours.send_command(hearthcast, "/devices/Edited/queue/remove", neighbours.many_indexes(count)).recv(12)


def log_flood(home: Home, hearthcast: Hearthcast) -> None:
    with visiting(hearthcast, ScriptedTV, "Flooded"):
        hearthcast("play", neighbours.unusable_playlist(home, song_address(home), 50_000), "-d", "Flooded")


def vanished_tab(home: Home, hearthcast: Hearthcast) -> None:
    tab = ScriptedTab(hearthcast, "chrome")
    hearthcast("play", home.tone("private.wav", 1), "-d", "chrome")
    tab.vanish()
    time.sleep(SPELL)
    hearthcast("queue", "clear", "-d", "chrome")


FAULTS = {
    fault.__name__: fault
    for fault in (
        *(hung_nas, endless_descriptions, big_soap, unread_replies, silent_tv),
        *(endless_listing, surround_lpcm, large_json, log_flood, vanished_tab),
    )
}


def main(fault: str, program: str, state: str, token: str) -> None:
    if os.environ.get("SEALED_LAN") != "1":
        sys.exit("run it on a sealed network, through scripts/lan")
    # So that a NAS is woken and unmounted when the soak ends early.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit("stopped"))
    with tempfile.TemporaryDirectory() as folder, contextlib.closing(Home(Path(folder))) as home:
        hearthcast = Hearthcast(home, 1, Path(state), Path(program))
        hearthcast.token = token
        FAULTS[fault](home, hearthcast)


if __name__ == "__main__":
    main(*sys.argv[1:])
