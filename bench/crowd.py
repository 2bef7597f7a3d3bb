"""A busy home around one hub, for bench/load and bench/soak: many devices, browsers, streams and a rescan."""

import contextlib
import os
import re
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(ROOT / "Tests/EndToEnd"))

from harness.processes import Process, wait_for  # noqa: E402
from priority import NiceHome  # noqa: E402

PROGRAM = Path(os.environ.get("HEARTHCAST_PROGRAM", ROOT / ".build/release/hearthcast")).resolve()
DEVICES, BROWSERS, STREAMS, FILES = 200, 50, 20, 20_000
# A Blu-ray film's rate, 40 Mbit/s, for each stream.
STREAM_RATE = "5M"


class Crowd:
    def __init__(self, home: NiceHome) -> None:
        self.home = home
        self.music = home.folder / "music"
        self.song = home.tone("song.mp3", 0.2)
        for number in range(FILES):
            (self.music / str(number // 100)).mkdir(parents=True, exist_ok=True)
            os.link(self.song, self.music / f"{number // 100}/{number}.mp3")
        self.film = home.tone("music/film.wav", 600)

        self.hearthcast = home.hearthcast(program=PROGRAM)
        with home.full_priority():
            home.sound_server()
            self.tv = home.simulate("roku", "Den", host=2)
        self.start_devices(DEVICES - 1, port=7000)
        with home.full_priority():
            self.hub = self.hearthcast.serve("--media", self.music, "--name", "Hall")
        wait_for(lambda: sum(d["online"] for d in self.hearthcast.api("GET", "/devices")) > DEVICES, "every device")
        wait_for(lambda: self.hearthcast.api("GET", "/media")["totals"]["tracks"] > FILES, "the scan", timeout=120)
        self.browsers = [self.start_browser() for _ in range(BROWSERS)]
        self.film_url = self.find_film()
        self.streams = [self.start_stream() for _ in range(STREAMS)]

    def start_devices(self, count: int, port: int) -> Process:
        script = ROOT / "Tests/EndToEnd/peers/odd_device.py"
        return self.home.start(sys.executable, script, "--name", port, "--count", count, "--port", port, host=3)

    def start_browser(self) -> Process:
        token = f"Authorization: Bearer {self.hearthcast.token}"
        events = f"{self.hearthcast.url}/api/v1/events"
        return self.home.start("curl", "-sfN", "-o", os.devnull, "-H", token, events, host=4)

    def start_stream(self) -> Process:
        loop = f'while curl -sf --limit-rate {STREAM_RATE} -o /dev/null "$0"; do :; done'
        return self.home.start("sh", "-c", loop, self.film_url, host=4)

    def find_film(self) -> str:
        search = ['SearchCriteria=dc:title = "film"', "ContainerID=0", "Filter=*", "SortCriteria="]
        page = ["StartingIndex=0", "RequestedCount=1"]
        found = self.hearthcast.json("call", "-d", "Hall", "ContentDirectory", "Search", *search, *page)
        return str(re.findall(r"http://[^<\"]+\.wav", str(found))[0])

    def rescan(self) -> None:
        """All files are links to one, so touching it makes every one of them be read again."""
        self.song.touch()
        self.hearthcast.api("POST", "/media/rescan")

    def check(self) -> None:
        if any(process.poll() is not None for process in [self.hub, *self.browsers, *self.streams]):
            sys.exit(f"the hub, a browser or a stream ended:\n{self.hub.output}")


@contextlib.contextmanager
def crowd(others_give_way: bool = False) -> Iterator[Crowd]:
    """With `others_give_way`, all but the hub, its sound server and the Roku run under nice."""
    if os.environ.get("SEALED_LAN") != "1":
        sys.exit("run it on a sealed network, through scripts/lan")
    with tempfile.TemporaryDirectory() as folder:
        home = NiceHome(Path(folder), others_give_way)
        try:
            yield Crowd(home)
        finally:
            with contextlib.redirect_stdout(None):
                home.close()
