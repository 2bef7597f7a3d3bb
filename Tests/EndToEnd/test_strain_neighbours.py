"""Whatever its neighbours do together, the hub's memory is bounded and a healthy client is answered."""

import os
import resource

import pytest
from harness import neighbours
from harness.library import Directory
from harness.neighbours import MB
from harness.player import Site
from harness.processes import wait_for
from harness.scripted_devices import ScriptedTV
from harness.usage import peak_megabytes, wait_until_idle


@pytest.fixture
def directory(hearthcast):
    resource.setrlimit(resource.RLIMIT_NOFILE, (8192, resource.getrlimit(resource.RLIMIT_NOFILE)[1]))
    hearthcast.serve("--no-player")
    assert hearthcast.token
    return Directory(hearthcast)


def assert_it_copes(hearthcast, directory):
    """The client is on the hub's machine, so it shares no neighbour's budget."""
    assert hearthcast.request("GET", "/devices").status == 200
    wait_until_idle(hearthcast.hub)
    assert peak_megabytes(hearthcast.hub) < 400
    assert directory.browse("0", "BrowseMetadata").total == 1


def test_descriptions_that_never_end(home, hearthcast, directory):
    sites = neighbours.announce_endless_descriptions(home, 24)
    wait_for(lambda: all(site.requests for site in sites), "the hub to ask each machine")
    ScriptedTV(home, hearthcast, "Healthy", host=1)
    assert_it_copes(hearthcast, directory)


def test_listings_that_are_never_read(home, hearthcast, directory):
    # Each listing is some 5 MB, since every one of these characters is escaped twice.
    tags = [word for tag in ("title", "artist", "album") for word in ("-metadata", f"{tag}={'&' * 200}")]
    song, music = home.tone("song.mp3", 0.1, 440, *tags), home.folder / "music"
    music.mkdir()
    for number in range(600):
        os.link(song, music / f"{number}.mp3")
    hearthcast("media", "add", music)
    wait_for(lambda: hearthcast.api("GET", "/media")["totals"]["tracks"] == 600, "the scan", timeout=60)
    neighbours.leave_listings_unread(hearthcast, 120)
    assert_it_copes(hearthcast, directory)


def test_relayed_streams_that_are_never_read(home, hearthcast, directory):
    # An address on loopback is one that the hub must relay.
    tv, site, song = ScriptedTV(home, hearthcast, "TV"), Site(home, "127.0.0.1"), home.tone("song.mp3").read_bytes()

    def pour(request):
        request.begin(200, {"Content-Type": "audio/mpeg", "icy-name": "Endless"})
        while True:
            request.wfile.write(song)

    site.routes["/radio"] = pour
    hearthcast("play", site / "radio", "-d", "TV")
    assert tv.uri.startswith(f"http://{hearthcast.address}:8721/")
    neighbours.leave_streams_unread(home, tv.uri, 900)
    assert_it_copes(hearthcast, directory)


def test_big_soap_calls(hearthcast, directory):
    oversized = neighbours.send_big_soap(hearthcast, 8 * MB, 4)
    neighbours.send_big_soap(hearthcast, MB // 2, 12)
    assert_it_copes(hearthcast, directory)
    assert {call.recv(12) for call in oversized} == {b"HTTP/1.1 413"}
