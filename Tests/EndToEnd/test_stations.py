"""Radio stations, and the lists and redirects that lead to them."""

import time

import pytest
from harness.player import Ears, Site
from harness.processes import wait_for

LISTS = {
    "asx": "<ASX version='3.0'><Title>Jazz & Co</Title><Entry><Ref HREF='{}'/></ENTRY></ASX>",
    "xspf": "<playlist xmlns='http://xspf.org/ns/0/'><trackList><track><location>{}</location>"
    "<title>Jazz &amp; Co</title></track></trackList></playlist>",
    "pls": "[playlist]\nFile1={}\nTitle1=Jazz & Co\n",
    "m3u": "#EXTM3U\n#EXTINF:-1,Jazz & Co\n{}\n",
}


def shoutcast(home, site):
    """Adds an old SHOUTcast server, which does not answer in HTTP, and returns an address that redirects to it."""
    sound = home.tone("sound.mp3", 60).read_bytes()

    def broadcast(handler):
        handler.wfile.write(b"ICY 200 OK\r\ncontent-type:audio/mpeg\r\nicy-name:FM\r\n\r\n")
        for start in range(0, len(sound), 16_000):
            handler.wfile.write(sound[start : start + 16_000])
            time.sleep(0.5 * (start > 64_000))

    def redirect(handler):
        handler.protocol_version = "HTTP/1.1"
        handler.begin(302, {"Location": site / "icy", "Content-Length": 0, "Connection": "close"})

    site.routes |= {"/icy": broadcast, "/moved": redirect}
    return site / "moved"


def test_a_station_behind_a_playlist_shows_its_titles(home, hearthcast):
    tv, site = home.simulate("tv", host=2), Site(home)
    sound, playing = home.tone("sound.mp3").read_bytes(), ["Guns N' Roses - Don't Cry"]

    def broadcast(handler):
        wants_titles = handler.headers["Icy-MetaData"] == "1"
        handler.begin(
            200, {"Content-Type": "audio/mpeg", "icy-name": "FM"} | ({"icy-metaint": 8192} if wants_titles else {})
        )
        for start in range(0, len(sound) - 8192, 8192):
            title = f"StreamTitle='{playing[0]}';".encode().ljust(64, b"\0")
            handler.wfile.write(sound[start : start + 8192] + (b"\4" + title) * wants_titles)
            time.sleep(0.01)

    site.routes["/live"] = broadcast
    entries = [f"file://{home.folder}/sound.mp3", site / "gone", "live", site / "live?mirror"]
    (home.folder / "fm.pls").write_text("[playlist]\n" + "".join(f"File{n}={e}\n" for n, e in enumerate(entries, 1)))
    hearthcast("radio", "add", "Rock FM", site / "fm.pls")
    assert "already" in hearthcast.fails("radio", "add", "rock fm", site / "live")
    status = hearthcast.json("radio", "play", "rock")
    assert (status["artist"], status["title"], status["album"]) == ("Guns N' Roses", "Don't Cry", "Rock FM")
    assert (tv("state")["uri"], status["queueLength"]) == (site / "live", 1)
    assert "cannot be sought" in hearthcast.fails("seek", "10")
    hearthcast("radio", "remove", "rock")
    assert hearthcast.json("radio") == []


@pytest.mark.parametrize("mime_type", ["text/html", "audio/mpeg"])
def test_a_list_is_known_by_its_contents_and_names_the_station(home, hearthcast, mime_type):
    tv, site = home.simulate("tv", "hasty", host=2), Site(home)
    sound = home.tone("sound.mp3").read_bytes()
    site.routes["/live"] = lambda h: (h.begin(200, {"Content-Type": "audio/mpeg", "icy-br": 128}), h.wfile.write(sound))
    hearthcast.serve("--no-player")
    for kind, text in LISTS.items():
        body = text.format(site / f"live?{kind}").encode()
        site.routes["/listen"] = lambda h, body=body: (h.begin(200, {"Content-Type": mime_type}), h.wfile.write(body))
        assert hearthcast.json("play", site / "listen")["kind"] == "radio"
        assert tv("state")["uri"] == site / f"live?{kind}"
        assert "<dc:title>Jazz &amp; Co<" in tv("state")["metadata"]


def test_an_old_server_behind_a_redirect_is_heard(home, hearthcast):
    home.sound_server()
    ears = Ears(home)
    hearthcast.serve("--name", "Study")
    hearthcast.wait_for_device("Study")
    assert hearthcast.json("play", shoutcast(home, Site(home)))["title"] == "FM"
    wait_for(lambda: ears.pitch() == 440, "the station's tone")
