"""A command that is refused has changed nothing."""

import pytest
from async_upnp_client.exceptions import UpnpActionError
from harness.library import Directory
from harness.player import Player, Site
from harness.players import queued
from harness.processes import wait_for
from harness.scripted_devices import ScriptedTV


@pytest.fixture
def fill_disk(home, hearthcast):
    """Puts the state on a small disk. The function that it gives fills that disk, once a device "TV" is known."""
    home.run("mount", "-t", "tmpfs", "-o", "size=8m", "tmpfs", hearthcast.state)
    home.undo.append(lambda: home.run("umount", "--lazy", hearthcast.state))

    def fill():
        device = hearthcast.wait_for_device("TV")["id"]
        home.run("dd", "if=/dev/zero", f"of={hearthcast.state}/filler", "bs=4k", check=False)
        # The database may have room to spare in its own files.
        renames = (hearthcast.request("PUT", f"/devices/{device}/name", {"name": f"TV {n}"}) for n in range(2000))
        assert any(reply.status != 200 for reply in renames)

    return fill


@pytest.mark.parametrize("command", ["queue/clear", "play"])
def test_on_a_full_disk_the_queue_and_the_music_stay_as_they_were(home, hearthcast, fill_disk, command):
    hearthcast.serve("--no-player")
    tv, other = ScriptedTV(home, hearthcast, "TV"), Site(home) / home.tone("other.mp3")
    playing = hearthcast.json("play", home.tone("a.wav"), home.tone("b.wav"), "-d", "TV")["uri"]
    fill_disk()

    refused = hearthcast.request("POST", f"/devices/TV/{command}", {"urls": [other]} if command == "play" else None)
    assert refused.status != 200 and "full" in refused.json["error"]["message"]
    assert (tv.state, tv.uri, queued(hearthcast, "-d", "TV")) == ("PLAYING", playing, ["a", "b"])
    assert hearthcast.json("status", "-d", "TV")["queueLength"] == 2


def test_on_a_full_disk_a_upnp_fault_names_no_path(home, hearthcast, fill_disk):
    home.sound_server()
    player, song = Player(home, hearthcast), Site(home) / home.tone("song.mp3")
    ScriptedTV(home, hearthcast, "TV")
    fill_disk()

    with pytest.raises(UpnpActionError) as refused:
        player.append(song)
    assert hearthcast.state.name not in refused.value.error_desc
    assert not player("Playlist.IdArray")["Array"]


def test_a_second_serve_changes_no_shares(home, hearthcast):
    music, private = home.tone("music/song.wav", 1).parent, home.tone("private/diary.wav", 1).parent
    hub = hearthcast.serve("--no-player", "--media", music)
    hearthcast.fails("serve", "--port", 9000, "--upnp-port", 9001, "--media", private)
    hub.stop()

    hearthcast.serve("--no-player")
    assert hearthcast.json("media")["folders"] == [str(music)]
    wait_for(lambda: Directory(hearthcast).browse("tracks").titles == ["song"], "the scan")
