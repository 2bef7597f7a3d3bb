"""`backup` and `restore`. test_states.py moves a whole home with them."""

import base64
import hashlib
import json
import shutil
import sqlite3
import ssl
import stat

import pytest
from harness.processes import is_listening, wait_for


def playlists(hearthcast):
    return [playlist["name"] for playlist in hearthcast.json("playlist")]


def certificate(hearthcast):
    wait_for(lambda: is_listening(hearthcast.host, 8743), "HTTPS")
    return ssl.get_server_certificate((hearthcast.address, 8743), timeout=10)


def files(folder):
    return {path.name: path.read_bytes() for path in folder.rglob("*") if path.is_file() and path.name != "hub.lock"}


def with_database(backup, change):
    """A backup that is whole on the outside, and whose database `change` has had."""
    title, _, contents = backup.splitlines()
    contents = json.loads(contents)
    contents["database"] = base64.b64encode(change(base64.b64decode(contents["database"]))).decode()
    line = json.dumps(contents).encode()
    return b"\n".join([title, hashlib.sha256(line).hexdigest().encode(), line])


def test_a_running_hub_takes_up_a_running_hubs_backup_and_keeps_what_it_had(home, hearthcast):
    file, music = home.folder / "Tom's höme.backup", home.tone("music/one.flac", 1).parent
    hearthcast.serve("--name", "Hall", "--no-player", "--media", music)
    hearthcast("playlist", "create", "Dîner")
    token, shown = hearthcast.token, certificate(hearthcast)
    assert "Hall" in hearthcast("backup", file).stdout and stat.S_IMODE(file.stat().st_mode) == 0o600
    assert hearthcast.request("GET", "/backup").status == 404
    hearthcast.hub.stop()
    shutil.rmtree(music)

    new = home.hearthcast()
    hub = new.serve("--no-player")
    new("playlist", "create", "Former")
    assert new.request("GET", "/hub").status == 200
    outcome = new.json("restore", file)
    assert (outcome["hub"], outcome["missingFolders"]) == ("Hall", [str(music)])
    assert new.request("GET", "/hub").status == 401
    new.token = token
    assert new.request("GET", "/hub").status == 200
    assert (playlists(new), certificate(new), hub.poll()) == (["Dîner"], shown, None)

    home.run(new.program, "--state-dir", outcome["formerState"], "backup", file)
    new("restore", file)
    assert playlists(new) == ["Former"]
    assert hub.stop() == 0


@pytest.mark.parametrize("with_hub", [False, True])
def test_a_damaged_or_newer_backup_is_refused_and_changes_nothing(home, hearthcast, with_hub):
    def from_a_newer_version(database):
        (path := home.folder / "newer.db").write_bytes(database)
        connection = sqlite3.connect(path)
        connection.executescript("INSERT INTO migration VALUES ('format', 999, '999')")
        connection.close()
        return path.read_bytes()

    file = home.folder / "home.backup"
    other = home.hearthcast()
    other("playlist")
    other("backup", file)
    good = file.read_bytes()
    middle = len(good) // 2
    hearthcast("playlist", "create", "Mine")
    hub = with_hub and hearthcast.serve("--no-player")
    before = None if hub else files(hearthcast.state)
    for contents, cause in [
        (b"", "not a backup"),
        (b"SQLite format 3\0" + bytes(100), "not a backup"),
        (good[:20], "damaged"),
        (good[:middle], "damaged"),
        (good[:middle] + bytes([good[middle] ^ 1]) + good[middle + 1 :], "damaged"),
        (with_database(good, lambda database: b""), "damaged"),
        (with_database(good, lambda database: database[:4096] + b"\xff" * (len(database) - 4096)), "damaged"),
        (good.replace(b"backup 1", b"backup 2", 1), "newer version"),
        (with_database(good, from_a_newer_version), "newer version"),
    ]:
        file.write_bytes(contents)
        said = hearthcast.fails("restore", file)
        assert cause in said and "Nothing was changed" in said
    assert "No such file" in hearthcast.fails("restore", home.folder / "absent")
    assert not list(hearthcast.state.glob("*restor*"))
    assert "Starting again" not in hub.output if hub else files(hearthcast.state) == before
    assert playlists(hearthcast) == ["Mine"]

    file.write_bytes(good.replace(b"\n", b" \r\n"))
    hearthcast("restore", file)
    assert playlists(hearthcast) == []


def test_a_backup_replaces_only_a_backup(home, hearthcast):
    song = home.tone("song.flac", 1)
    sound = song.read_bytes()
    assert "nothing is saved" in hearthcast.fails("backup", home.folder / "home.backup")
    hearthcast("playlist", "create", "Mine")
    assert "is not a backup" in hearthcast.fails("backup", song) and song.read_bytes() == sound
    assert "No such file" in hearthcast.fails("backup", home.folder / "absent/home.backup")
    for _ in range(2):
        hearthcast("backup", "home.backup", cwd=home.folder)
    assert [path.name for path in home.folder.glob("home.backup*")] == ["home.backup"]

    good = (home.folder / "home.backup").read_bytes()
    (hearthcast.state / "state.db").write_bytes(b"rubbish" * 1000)
    for file in hearthcast.state.glob("state.db-*"):
        file.unlink()
    assert "No backup was made" in hearthcast.fails("backup", home.folder / "home.backup")
    assert (home.folder / "home.backup").read_bytes() == good


def test_a_restore_mends_a_folder_that_lost_its_database(home, hearthcast):
    file = home.folder / "home.backup"
    hearthcast("playlist", "create", "Mine")
    hearthcast("trust")
    hearthcast("backup", file)
    for _ in range(2):
        for part in hearthcast.state.glob("state.db*"):
            part.unlink()
        hearthcast("restore", file)
        assert playlists(hearthcast) == ["Mine"]


@pytest.mark.parametrize("with_hub", [False, True])
def test_a_restore_that_was_cut_off_is_finished_by_whatever_runs_next(home, hearthcast, with_hub):
    other = home.hearthcast()
    other("playlist", "create", "Restored")
    hearthcast("playlist", "create", "Former")
    for folder in ("restoring", "before-restore-1"):
        (hearthcast.state / folder).mkdir()
    sqlite3.connect(other.state / "state.db").execute("VACUUM INTO ?", [f"{hearthcast.state}/restoring/state.db"])
    for part in hearthcast.state.glob("state.db*"):
        part.rename(hearthcast.state / "before-restore-1" / part.name)
    if with_hub:
        hearthcast.serve("--no-player")
    assert playlists(hearthcast) == ["Restored"] and not (hearthcast.state / "restoring").exists()
    assert "Former" in home.run(other.program, "--state-dir", hearthcast.state / "before-restore-1", "playlist").stdout
