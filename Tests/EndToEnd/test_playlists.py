"""Saved playlists by command, API, ContentDirectory and OpenHome's PlaylistManager."""

import base64
import signal
import struct
import xml.etree.ElementTree as ET

from harness.library import Service, share, tracks
from harness.processes import wait_for

FILES = {f"album/{name}.flac": {"album": "A", "tracknumber": str(n)} for n, name in enumerate("cab", 1)}
RADIO = "http://192.168.77.2/live.mp3?a=1&b=2"


def titles(hearthcast, name):
    return [entry["title"] for entry in hearthcast.json("playlist", "show", name)["entries"]]


def ids(encoded):
    return [number for (number,) in struct.iter_unpack(">I", base64.b64decode(encoded))]


def test_commands_work_without_a_hub_and_then_show_over_upnp(home, hearthcast):
    media = tracks(home, FILES)
    private = home.tone("private.flac", 1)
    hearthcast("playlist", "create", "Été", "album", cwd=media)
    hearthcast("playlist", "add", "ete", RADIO, private, "--at", 2)
    hearthcast("playlist", "move", "ÉTÉ", 5, 1)
    hearthcast("playlist", "remove", "ete", 2)
    hearthcast("playlist", "rename", "ete", "Summer")
    assert titles(hearthcast, "sum") == ["b", "live", "private", "a"]
    assert "already" in hearthcast.fails("playlist", "create", "SUMMER")
    assert "no entry" in hearthcast.fails("playlist", "remove", "Summer", 1, 9)
    assert "from 1" in hearthcast.fails("playlist", "move", "Summer", 0, 1, code=2)
    assert "typo.mp3" in hearthcast.fails("playlist", "add", "Summer", "typo.mp3")
    (home.folder / "out.m3u8").write_text(hearthcast("playlist", "export", "Summer").stdout)
    hearthcast("playlist", "create", "Copy", home.folder / "out.m3u8")
    assert titles(hearthcast, "copy") == titles(hearthcast, "summer")
    hearthcast("playlist", "delete", "copy")

    directory = share(hearthcast, media)
    [playlist] = directory.browse("playlists")
    entries = directory.browse(playlist.id)
    assert (playlist.title, entries.titles, entries[1].res[0].uri) == ("Summer", ["b", "live", "a"], RADIO)


def test_a_browser_edits_by_id_and_never_sees_or_names_a_path(home, hearthcast):
    media = tracks(home, FILES)
    [album] = share(hearthcast, media).browse("albums")
    own = wait_for(lambda: hearthcast.api("GET", "/media").get("library"), "the hub to find its own library")
    assert [entry["id"] for entry in hearthcast.json("browse", "Music/Albums", "-d", own)] == [album.id]
    made = hearthcast.api("POST", "/playlists", {"name": "Mix", "items": [album.id]})
    path = f"/playlists/{made['id']}"
    for local in (str(media), "http://127.0.0.1:8720/a.mp3", "http://localhost:8720/a.mp3"):
        assert hearthcast.request("POST", path + "/entries", {"items": [local]}).status == 403
        assert hearthcast.request("POST", "/playlists", {"name": "Local", "items": [local]}).status == 403
    hearthcast.api("POST", path + "/move", {"from": 0, "to": 2})
    hearthcast.api("DELETE", path + "/entries", {"positions": [0]})
    assert str(media).encode() not in hearthcast.request("GET", path).body
    assert [entry["title"] for entry in hearthcast.api("GET", path + "?start=1&count=5")["entries"]] == ["c"]
    hearthcast.hub.stop(signal.SIGKILL)
    assert titles(hearthcast, "Mix") == ["b", "c"]


def test_playlist_manager_reads_and_edits_only_when_allowed(home, hearthcast):
    directory = share(hearthcast, tracks(home, FILES))
    hearthcast("playlist", "create", "Mine", "tracks")
    manager = Service(f"http://{hearthcast.address}:8721/playlists.xml", "PlaylistManager")
    arrays = manager("PlaylistArrays")
    [mine] = ids(arrays["IdArray"])
    entries = ids(manager("PlaylistReadArray", Id=mine)["Array"])
    listed = ET.fromstring(manager("ReadList", Id=mine, TrackIdList=" ".join(map(str, [*entries, 999])))["TrackList"])
    assert [ET.fromstring(entry.findtext("Metadata")).findtext(".//{*}title") for entry in listed] == ["a", "b", "c"]
    assert manager.fault("DeleteAll", Id=mine) == manager.fault("PlaylistDeleteId", Value=mine) == 606
    assert manager("PlaylistArraysChanged", Token=arrays["Token"]) == {"Value": False}

    hearthcast("playlist", "allow-edits", "on")
    new = manager("PlaylistInsert", AfterId=0, Name="Theirs", Description="<d>", ImageId=3)["NewId"]
    own = directory.browse("tracks", count=1)
    other = own.text.replace(own[0].res[0].uri, "http://192.168.77.2/x.flac")
    last = manager("Insert", Id=new, AfterTrackId=0, Metadata=other)["NewTrackId"]
    manager("Insert", Id=new, AfterTrackId=0, Metadata=own.text)
    assert manager("Read", Id=new, TrackId=last) == {"Metadata": other}
    assert hearthcast.json("playlist", "show", "theirs")["entries"][0]["location"].endswith("album/a.flac")
    for address in ("file:///music/a.flac", "http://127.0.0.1:8720/", "http://localhost:8720/"):
        refused = own.text.replace(own[0].res[0].uri, address)
        assert manager.fault("Insert", Id=new, AfterTrackId=0, Metadata=refused) == 600
    manager("DeleteId", Id=mine, TrackId=entries[1])
    manager("PlaylistSetName", Id=mine, Name="Ours")
    assert manager("PlaylistRead", Id=new) == {"Name": "Theirs", "Description": "<d>", "ImageId": 3}
    assert directory.browse("playlists").titles == ["Theirs", "Ours"] and titles(hearthcast, "ours") == ["a", "c"]
    manager("PlaylistMove", Id=new, AfterId=mine)
    assert ids(manager("PlaylistArrays")["IdArray"]) == [mine, new]
    assert manager("PlaylistArraysChanged", Token=arrays["Token"]) == {"Value": True}
    assert manager.fault("Read", Id=mine, TrackId=last) == manager.fault("PlaylistRead", Id=99) == 800
    assert manager.fault("PlaylistReadList", IdList="1 x") == 802
