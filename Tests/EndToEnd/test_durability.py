"""Nothing that was confirmed is lost: to a kill, a full disk, a damaged index or a clock that jumps."""

import http.client
import itertools
import os
import random
import signal
import sys
import threading
import time
from pathlib import Path

from harness.clock import serve_with_clock
from harness.hearthcast import request
from harness.peers import gmediarender
from harness.processes import wait_for
from PIL import Image

KILLS = int(os.environ.get("HEARTHCAST_KILLS", 10))


def tracks(hearthcast):
    media = hearthcast.api("GET", "/media")
    return None if media["scan"]["isScanning"] else media["totals"]["tracks"]


def position(hearthcast):
    return hearthcast.api("GET", "/devices/kitchen/status")["position"] or 0


class Editor(threading.Thread):
    """Repeats one kind of change until the hub dies, and keeps the numbers of those that it confirmed."""

    def __init__(self, change, numbers):
        super().__init__()
        self.change, self.numbers, self.confirmed, self.refusals = change, numbers, [], []
        self.start()

    def run(self):
        for number in self.numbers:
            try:
                reply = self.change(number)
            except (OSError, http.client.HTTPException):
                return
            if reply.status != 200:
                return self.refusals.append(reply.body)
            self.confirmed.append(number)
            time.sleep(0.01)


def test_what_was_confirmed_survives_kills_at_random_moments(home, hearthcast):
    gmediarender(home)
    song, music = home.tone("song.mp3", 0.2), home.folder / "music"
    web = home.folder / "web"
    music.mkdir(), web.mkdir()
    home.start(sys.executable, "-m", "http.server", "-d", web, 8000, host=4).wait_for_port(4, 8000)
    hub = hearthcast.serve("--media", music)
    device = hearthcast.wait_for_device("Kitchen")["id"]
    playlist = hearthcast.api("POST", "/playlists", {"name": "Kept"})["id"]

    def pair(number):
        link = hearthcast.api("POST", "/invitations")["link"]
        return hearthcast.request("POST", "/pair", {"code": link.split("=")[1], "name": str(number)})

    def url(number):
        os.link(song, web / f"{number}.mp3")
        return f"http://192.168.77.4:8000/{number}.mp3"

    changes = {
        "names": lambda n: hearthcast.request("PUT", f"/devices/{device}/name", {"name": str(n)}),
        "tokens": pair,
        "queue": lambda n: hearthcast.request("POST", f"/devices/{device}/play", {"urls": [url(n)], "when": "last"}),
        "playlist": lambda n: hearthcast.request("POST", f"/playlists/{playlist}/entries", {"items": [url(n)]}),
    }
    numbers, confirmed, chance = itertools.count(), {kind: [] for kind in changes}, random.Random(1)
    for round in range(KILLS):
        (music / str(round)).mkdir()
        for index in range(100):
            os.link(song, music / f"{round}/{index}.mp3")
        editors = {kind: Editor(change, numbers) for kind, change in changes.items()}
        time.sleep(chance.uniform(0, 0.6))
        hub.stop(signal.SIGKILL)
        for kind, editor in editors.items():
            editor.join()
            assert editor.refusals == []
            confirmed[kind] += editor.confirmed
        hub = hearthcast.serve()
        assert "damaged" not in hub.output
        if confirmed["names"]:
            assert int(hearthcast.api("GET", f"/devices/{device}")["name"]) >= confirmed["names"][-1]

    kept = {
        "tokens": [token["name"] for token in hearthcast.json("pair", "list")],
        "queue": [entry["title"] for entry in hearthcast.json("queue", "-d", device)["entries"]],
        "playlist": [entry["title"] for entry in hearthcast.json("playlist", "show", "Kept")["entries"]],
    }
    for kind, titles in kept.items():
        wanted = set(confirmed[kind])
        present = [int(stem) for title in titles if (stem := Path(title).stem).isdigit()]
        assert wanted and [number for number in present if number in wanted] == confirmed[kind], kind
    wait_for(lambda: tracks(hearthcast) == KILLS * 100, "every file in the index", timeout=60)
    print(f"{KILLS} kills; confirmed and kept:", {kind: len(numbers) for kind, numbers in confirmed.items()})


def test_a_full_disk_gives_an_error_and_playback_goes_on(home, hearthcast):
    home.run("mount", "-t", "tmpfs", "-o", "size=8m", "tmpfs", hearthcast.state)
    home.undo.append(lambda: home.run("umount", "--lazy", hearthcast.state))
    gmediarender(home)
    hearthcast.serve()
    assert hearthcast.token
    hearthcast("play", home.tone("1.flac", 4), home.tone("2.flac", 60), "-d", "Kitchen")
    tv = home.simulate("tv", host=2)
    hearthcast("queue", "gapless", "off", "-d", "simulated")
    hearthcast("play", home.tone("Plain.mp3", 4), home.tone("Converted.m4a", 60), "-d", "simulated")
    home.run("dd", "if=/dev/zero", f"of={hearthcast.state}/filler", "bs=4k", check=False)

    refusals = (hearthcast("devices", "rename", "kitchen", f"Kitchen {n}", check=False).stderr for n in range(200))
    assert "full" in next(filter(None, refusals))
    wait_for(lambda: hearthcast.json("status", "-d", "kitchen")["title"] == "2" and position(hearthcast) >= 1)
    wait_for(lambda: tv("state")["played"] == ["Plain", "Converted"], "a conversion that could not be saved")
    hearthcast("pause", "-d", "kitchen")
    (hearthcast.state / "filler").unlink()
    hearthcast("devices", "rename", "kitchen", "Scullery")


def test_a_damaged_index_is_rebuilt(home, hearthcast):
    hub = hearthcast.serve("--media", home.tone("music/a.mp3", 1).parent)
    wait_for(lambda: tracks(hearthcast) == 1)
    hub.stop()
    [index] = (hearthcast.state / "cache").glob("*.db")
    whole = index.read_bytes()
    for damaged in [b"\xff" * len(whole), whole[:4096] + b"\xff" * (len(whole) - 4096), whole[: len(whole) // 2]]:
        index.write_bytes(damaged)
        hub = hearthcast.serve()
        wait_for(lambda: tracks(hearthcast) == 1)
        hub.stop()


def test_the_clock_may_jump(home, hearthcast):
    gmediarender(home)
    clock = serve_with_clock(hearthcast)
    tv = home.simulate("tv", host=2)
    for number in range(8):
        (home.folder / "photos").mkdir(exist_ok=True)
        Image.new("RGB", (16, 16)).save(home.folder / f"photos/{number}.jpg")
    hearthcast("play", home.folder / "photos", "--slide", 1, "-d", "simulated")
    hearthcast("play", *(home.tone(f"{n}.flac", 3) for n in (1, 2)), home.tone("3.flac", 60), "-d", "Kitchen")
    for offset, title in [("+400d", "2"), ("-400d", "3")]:
        clock.shift(offset)
        year = int(request(hearthcast.address, 8720, "GET", "/").headers["Date"].split()[3])
        assert year != time.gmtime().tm_year
        wait_for(lambda title=title: hearthcast.json("status", "-d", "kitchen")["title"] == title)
        assert hearthcast.api("GET", "/devices/kitchen")["online"]
    wait_for(lambda: tv("state")["played"] == list("01234567"), "every slide")
