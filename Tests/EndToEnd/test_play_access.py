"""What playing lets others reach: queued files, and nothing else on this machine."""

from harness.hearthcast import request
from harness.peers import gmediarender
from harness.player import Site, didl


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
