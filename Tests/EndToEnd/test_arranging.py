"""Sorting and filtering a list, jumping in it by letter, and searching by kind."""

import io

from harness import household
from harness.household import serve_library, titles
from harness.library import picture
from harness.peers import minidlna
from harness.upnp_peers import wait_until_listed
from PIL import Image

SONGS = ["Anchor", "Dusk", "Ember", "River", "Slack Water", "Squall"]


def check(hearthcast, library, songs):
    def listed(*words):
        return titles(hearthcast.json("browse", songs["id"], "-d", library, *words))

    assert listed("--sort", "title") == SONGS
    assert listed("--sort", "title", "--start", 2, "--count", 2) == SONGS[2:4]
    assert set(listed("--sort", "artist")[:3]) == {"Dusk", "Ember", "River"}
    assert listed("--filter", "ase blue", "--sort", "title") == ["Dusk", "River"]
    assert listed("--filter", "100%") == []
    initials = hearthcast.api("GET", f"/devices/{library}/initials?sort=title&id={songs['id']}")
    assert {each["letter"]: each["index"] for each in initials} == {"A": 0, "D": 1, "E": 2, "R": 3, "S": 4}
    groups = hearthcast.api("GET", f"/devices/{library}/matches?text=tides&count=2")
    shown = {group["group"]: (group["total"], len(group["entries"])) for group in groups}
    assert {"artists": (1, 1), "albums": (2, 2), "songs": (3, 2)}.items() <= shown.items()


def test_the_hubs_own_library(home, hearthcast):
    household.music(home)
    household.videos(home)
    serve_library(hearthcast, "--no-player")
    check(hearthcast, "Hall", {"id": "tracks"})
    albums = hearthcast.json("browse", "Music/Albums", "--sort", "newest")
    assert [album["year"] for album in albums] == [2011, 2005, 1999, 1987]
    assert titles(hearthcast.json("browse", albums[0]["id"], "--filter", "tides")) == ["Squall", "Anchor"]
    assert titles(hearthcast.json("browse", "Music/Artists/Åse Lund", "--filter", "hits")) == ["Hits"]
    [films] = hearthcast.api("GET", "/devices/Hall/matches?text=harbour&group=films")
    assert [entry["category"] for entry in films["entries"]] == ["series"] + ["episode"] * 3
    assert hearthcast.api("GET", "/devices/Hall/initials?id=films") == [{"letter": "N", "index": 0}]
    assert "title, artist" in hearthcast.fails("browse", "--sort", "colour", code=2)


def test_a_photo_comes_large_enough_for_a_screen(home, hearthcast):
    (home.folder / "media").mkdir()
    (home.folder / "media/beach.jpg").write_bytes(picture("blue", (4000, 3000)))
    serve_library(hearthcast, "--no-player")
    [photo] = hearthcast.json("browse", "all-photos", "--sort", "newest")
    for member, size in ("artwork", (640, 480)), ("picture", (2048, 1536)):
        shown = Image.open(io.BytesIO(hearthcast.request("GET", photo[member].removeprefix("/api/v1")).body))
        assert shown.size == size and shown.getpixel((9, 9))[2] > 240


def test_minidlna(home, hearthcast):
    minidlna(home, household.music(home))
    wait_until_listed(hearthcast, "browse", "Music/All Music", titles=SONGS)
    hearthcast.serve("--no-player")
    hearthcast.wait_for_device("Shelf")
    check(hearthcast, "Shelf", next(e for e in hearthcast.json("browse", "Music") if e["title"] == "All Music"))
    assert "own library" in hearthcast.fails("browse", "Music/Album", "--sort", "newest")
