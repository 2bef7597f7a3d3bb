"""What playing lets others reach: queued files, and nothing else on this machine."""

import contextlib
import http.client
import socketserver
import threading

import pytest
from harness.hearthcast import request
from harness.library import fetch
from harness.machines import site_on
from harness.peers import gmediarender
from harness.player import Site, didl
from harness.scripted_devices import ScriptedTV


def test_a_file_is_served_by_range_with_dlna_headers_only_while_it_is_queued(home, hearthcast):
    gmediarender(home)
    hearthcast.serve("--no-player")
    song = home.tone("song.flac")
    path = "/" + hearthcast.json("play", song)["uri"].split("/", 3)[3]
    assert "song" not in path and path.endswith(".flac")
    part = request(hearthcast.address, 8721, "GET", path, headers={"Range": "bytes=4-9"})
    assert (part.status, part.body) == (206, song.read_bytes()[4:10])
    assert part.headers["contentFeatures.dlna.org"].startswith("DLNA.ORG_OP=01;")
    assert part.headers["transferMode.dlna.org"] == "Streaming"
    hearthcast("queue", "clear")
    assert request(hearthcast.address, 8721, "GET", path).status == 404


def test_a_browser_can_name_no_file_and_no_loopback_address(home, hearthcast):
    gmediarender(home)
    hearthcast.serve("--no-player")
    song = home.tone("private.flac")
    for url, expected in [(str(song), 400), (f"file://{song}", 400), ("http://127.0.0.1:8721/server.xml", 403)]:
        assert hearthcast.request("POST", "/devices/kitchen/play", {"urls": [url]}).status == expected
    assert hearthcast.request("POST", "/play-files", {"how": {}, "entries": []}).status in (403, 404)


def test_a_track_that_a_player_reports_cannot_lead_the_hub_to_loopback(home, hearthcast):
    gmediarender(home)
    tv, private = home.simulate("tv", host=2), Site(home, "127.0.0.1")
    song = Site(home) / home.tone("song.mp3")
    extras = (
        f'<res protocolInfo="http-get:*:audio/mpeg:*">{song}</res><upnp:albumArtURI>{private / "a"}</upnp:albumArtURI>'
        f'<res protocolInfo="http-get:*:text/srt:*">{private / "b"}</res>'
    )
    hearthcast.serve("--no-player")
    metadata = f"CurrentURIMetaData={didl('Bait', extra=extras)}"
    hearthcast("call", "AVTransport", "SetAVTransportURI", f"CurrentURI={song}", metadata, "-d", "kitchen")
    assert hearthcast.json("resume", "-d", "kitchen")["artwork"] is None
    assert hearthcast.api("POST", "/devices/kitchen/move", {"to": "Simulated TV"})["title"] == "Bait"
    assert "/stream/" not in tv("state")["metadata"] and not private.requests


@pytest.fixture
def loopback_listener():
    """A port that hangs up on whoever connects, and the list of those who did."""
    callers = []
    with socketserver.TCPServer(("127.0.0.1", 0), lambda _, caller, __: callers.append(caller)) as server:
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        yield server.server_address[1], callers
        server.shutdown()


@pytest.mark.parametrize(
    "entry",
    [
        "#EXT-X-TARGETDURATION:2\n#EXTINF:2,\nhttpproxy://127.0.0.1:{port}/x:1\n#EXT-X-ENDLIST",
        # Newer versions of ffmpeg open only segments whose names end as media does.
        "#EXT-X-TARGETDURATION:2\n#EXTINF:2,\nhttpproxy://127.0.0.1:{port}/x:1.ts\n#EXT-X-ENDLIST",
        "#EXT-X-STREAM-INF:BANDWIDTH=1\ntcp://127.0.0.1:{port}",
    ],
    ids=["segment", "named-segment", "variant"],
)
def test_an_hls_playlist_cannot_lead_the_probe_or_ffmpeg_to_loopback(home, hearthcast, loopback_listener, entry):
    hearthcast.serve("--no-player")
    tv, site = ScriptedTV(home, hearthcast, "TV"), site_on(home, 3)
    port, callers = loopback_listener
    (home.folder / "live.m3u8").write_text(f"#EXTM3U\n{entry.format(port=port)}\n")
    hearthcast.request("POST", "/devices/TV/play", {"urls": [site / "live.m3u8"]})
    if f"{hearthcast.address}:8721" in tv.uri:
        # A conversion starts when the player fetches it.
        with contextlib.suppress(http.client.IncompleteRead):
            fetch(tv.uri)
    assert site.requests and not callers
