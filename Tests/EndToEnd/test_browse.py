"""Browsing, searching and playing from servers that others wrote."""

import shutil

from harness.peers import gmediarender, minidlna
from harness.players import queued, wait_for_status
from harness.processes import wait_for
from harness.upnp_peers import gerbera, rygel, wait_until_listed
from mutagen.flac import FLAC, Picture

TITLES = ['Rock & "Roll"', "AC/DC <live>", "Zéro"]


def make_library(home):
    """One album with a cover, in a folder called Blue."""
    first = home.tone("music/Blue/0.flac", 20)
    red = ["-f", "lavfi", "-i", "color=red:300x300", "-frames", 1, "-f", "mjpeg", "-"]
    cover = Picture()
    cover.mime, cover.data = "image/jpeg", home.run("ffmpeg", "-v", "error", *red, text=False).stdout
    for number, title in enumerate(TITLES, 1):
        tags = FLAC(shutil.copy(first, first.with_name(f"{number}.flac")))
        tags.update(title=title, artist="Joni", album="Blue", tracknumber=str(number))
        tags.add_picture(cover)
        tags.save()
    first.unlink()
    return home.folder / "music"


def test_three_servers_are_browsed_and_searched_at_once(home, hearthcast):
    music = make_library(home)
    minidlna(home, music), gerbera(home, music), rygel(home, music)
    hearthcast.serve("--no-player")
    for name, path in {
        "Shelf": "music/album/blue",
        "Gerbera": "Audio/Albums/Blue",
        "Rygel": "Files & Folders/music/Blue",
    }.items():
        hearthcast.wait_for_device(name)
        wait_until_listed(hearthcast, "browse", path, "-d", name, titles=["Zéro", "AC/DC <live>"])
        assert all(entry["container"] for entry in hearthcast.json("browse", "-d", name))
        tracks = [entry for entry in hearthcast.json("browse", path, "-d", name) if entry["kind"] == "audio"]
        assert sorted(entry["title"] for entry in tracks) == sorted(TITLES), name
        assert {(entry["artist"], round(entry["duration"])) for entry in tracks} == {("Joni", 20)}, name
        second = hearthcast.json("browse", path, "-d", name, "--start", "1", "--count", "1")
        assert [entry["id"] for entry in second] == [hearthcast.json("browse", path, "-d", name)[1]["id"]], name
        assert [entry["title"] for entry in hearthcast.json("browse", f"{path}/AC/DC <live>", "-d", name)] == [
            TITLES[1]
        ]
        assert "holds nothing called" in hearthcast.fails("browse", "no/such/place", "-d", name)

    pages = hearthcast.api("GET", "/search?text=%22roll%22+joni")
    # Gerbera also has views whose titles begin with the artist, or with the artist and the album.
    found = {p["libraryName"]: {e["title"].rpartition(" - ")[2] for e in p["entries"]} for p in pages}
    found = {name: titles for name, titles in found.items() if titles}
    assert found == {name: {TITLES[0]} for name in ("Shelf", "Gerbera", "Rygel")}, pages


def test_results_play_now_next_or_last_straight_from_the_server(home, hearthcast):
    music = make_library(home)
    minidlna(home, music), gmediarender(home)
    wait_until_listed(hearthcast, "browse", "Music/Album/Blue", titles=["Zéro"])
    hearthcast.serve("--no-player")
    status = hearthcast.json("play", "--from", "shelf", "Music/Album/Blue", "-d", "kitchen")
    assert status["uri"].startswith("http://192.168.77.4:8200/")
    assert queued(hearthcast) == TITLES
    picture = hearthcast.request("GET", status["artwork"].removeprefix("/api/v1"))
    assert (picture.headers["Content-Type"], picture.body[:2]) == ("image/jpeg", b"\xff\xd8")

    zero = hearthcast.json("search", "zéro", "-d", "shelf")[0]
    hearthcast("play", "--from", "shelf", zero["id"], "--next")
    hearthcast.api("POST", "/devices/kitchen/play", {"library": zero["library"], "ids": [zero["id"]], "when": "last"})
    assert queued(hearthcast) == [TITLES[0], "Zéro", *TITLES[1:], "Zéro"]
    hearthcast("play", "--from", "shelf", zero["id"], "--now")
    wait_for_status(hearthcast, lambda s: (s["title"], s["queueIndex"]) == ("Zéro", 1) and s["position"] >= 1)

    track = hearthcast.json("browse", "Music/Album/Blue", "-d", "shelf")[1]
    trail = hearthcast.api("GET", f"/devices/shelf/trail?id={track['id']}")
    assert [entry["title"] for entry in trail] == ["Music", "Album", "Blue", track["title"]]
    how = {"library": "shelf", "ids": [track["parent"]], "startID": track["id"]}
    assert hearthcast.api("POST", "/devices/kitchen/play", how)["queueIndex"] == 1

    bearer = f"Authorization: Bearer {hearthcast.token}"
    events = home.start("curl", "-sN", "-H", bearer, f"{hearthcast.url}/api/v1/events")
    wait_for(lambda: "event:" in events.output, "the event stream")
    home.tone("music/New.flac", 1)
    wait_for(lambda: "event: library-changed" in events.output, "news of the change")
