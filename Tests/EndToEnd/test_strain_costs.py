"""What would cost too much is refused first, done once, or only counted."""

import re
import shutil
from concurrent.futures import ThreadPoolExecutor

from harness.library import fetch
from harness.machines import site_on
from harness.neighbours import many_indexes, send_command, unusable_playlist
from harness.player import Site
from harness.processes import wait_for
from harness.scripted_devices import ScriptedTV
from PIL import Image


def test_four_million_indexes_are_refused(home, hearthcast):
    hearthcast.serve("--no-player")
    ScriptedTV(home, hearthcast, "TV")
    assert send_command(hearthcast, "/devices/TV/queue/remove", many_indexes(4_000_000)).recv(12) == b"HTTP/1.1 413"


def test_a_web_playlist_of_40_mb_is_refused(home, hearthcast):
    hearthcast.serve("--no-player")
    tv, site = ScriptedTV(home, hearthcast, "TV"), site_on(home, 3)
    # Few enough entries for a queue, so that its size alone is at fault.
    entry = f'#EXTINF:-1 tvg-logo="{site / ("x" * 1000)}",Film\n{site / "film.mp4"}\n'
    (home.folder / "films.m3u").write_text(entry * (40_000_000 // len(entry)))
    assert hearthcast.request("POST", "/devices/TV/play", {"urls": [site / "films.m3u"]}).status == 413
    assert tv.uri == ""


def test_a_cover_is_made_once(home, hearthcast):
    song, runs, counters = home.tone("album/song.wav"), home.folder / "runs", home.folder / "bin"
    Image.new("RGB", (64, 64)).save(song.parent / "cover.jpg")
    counters.mkdir()
    for program in ("vips", "ffmpeg"):
        (counters / program).write_text(f'#!/bin/sh\necho "$*" >> {runs}\nexec {shutil.which(program)} "$@"\n')
        (counters / program).chmod(0o755)
    hearthcast.serve("--no-player", env={"PATH": f"{counters}:{home.env['PATH']}"})
    tv = ScriptedTV(home, hearthcast, "TV")
    hearthcast("play", song, "-d", "TV")
    cover = re.search(r"http://[^<]*/cover/[^<]*", tv.metadata)[0]

    with ThreadPoolExecutor(5) as clients:
        replies = list(clients.map(fetch, [cover] * 5))
    replies += [fetch(cover) for _ in range(5)]
    assert {(reply.status, reply.body) for reply in replies} == {(200, replies[0].body)}
    assert len([run for run in runs.read_text().splitlines() if re.search("thumbnail|mjpeg", run)]) == 1


def test_a_repeated_complaint_is_said_a_few_times_and_then_counted(home, hearthcast):
    hub = hearthcast.serve("--no-player")
    ScriptedTV(home, hearthcast, "TV")
    playlist = unusable_playlist(home, Site(home) / home.tone("song.mp3"), 5000)
    before = len(hub.output.splitlines())

    def news():
        lines = hub.output.splitlines()[before:]
        count = len(lines)
        assert count < 30
        return lines

    hearthcast("play", playlist, "-d", "TV")
    wait_for(lambda: any(re.search(r"4,?9\d\d more like", line) for line in news()), "the count")
