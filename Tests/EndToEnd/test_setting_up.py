"""What a paired browser may set up by itself: shared folders beneath the owner's roots, and tokens."""

from urllib.parse import quote

from harness.library import tracks
from harness.processes import wait_for


def test_a_browser_chooses_only_beneath_the_owners_roots(home, hearthcast):
    media = tracks(home, {"root/Music/a.flac": {}, "root/.notes/b.flac": {}, "private/c.flac": {}, "own/d.flac": {}})
    root, music = media / "root", media / "root/Music"
    (root / "Link").symlink_to(media / "private")
    hearthcast.serve("--no-player", "--media", media / "own")
    wait_for(lambda: hearthcast.api("GET", "/media").get("library"), "the hub's own library")

    def status(method, route, path):
        return hearthcast.request(method, f"/media/{route}?path={quote(str(path))}").status

    assert hearthcast.api("GET", "/media/choices")["folders"] == []
    assert status("POST", "choices", music) == 403
    for route in "roots", "folders":
        assert status("POST", route, root) in (403, 404)
    assert "not a folder" in hearthcast.fails("media", "allow", root / "Missing")
    hearthcast("media", "allow", "root", cwd=media)
    assert hearthcast.api("GET", f"/media/choices?path={quote(str(root))}")["folders"] == [str(music)]
    for path in media, media / "own", root / "Link", root / ".notes", f"{root}/../private":
        assert [status(method, "choices", path) for method in ("GET", "POST", "DELETE")] == [403] * 3
    assert hearthcast.json("media")["folders"] == [str(media / "own")]

    assert status("POST", "choices", music) == 200
    wait_for(lambda: hearthcast.api("GET", "/media")["totals"]["tracks"] == 2, "the chosen folder's song")
    assert status("DELETE", "choices", music) == status("POST", "choices", root) == 200
    hearthcast("media", "disallow", root)
    assert status("DELETE", "choices", root) == 403
    wait_for(lambda: hearthcast.api("GET", "/media")["totals"]["tracks"] >= 3, "the whole root")
    wait_for(lambda: not hearthcast.api("GET", "/media")["scan"]["isScanning"], "the scan")
    assert [song["title"] for song in hearthcast.json("browse", "tracks")] == ["a", "b", "d"]


def test_a_browser_makes_a_token_with_a_browsers_rights(hearthcast):
    hearthcast.serve("--no-player")
    made = hearthcast.api("POST", "/tokens", {"token": "Lights"})
    script = {"Authorization": f"Bearer {made['token']}"}
    assert hearthcast.request("GET", "/devices", headers=script).status == 200
    assert hearthcast.request("POST", "/media/roots", {"path": str(hearthcast.state)}, script).status in (403, 404)
    hearthcast("pair", "revoke", "lights")
    assert hearthcast.request("GET", "/devices", headers=script).status == 401
