"""A disk that stops answering holds up only what is on it, is named, and comes back by itself."""

import contextlib
import re
import shutil

import pytest
from harness.hearthcast import request
from harness.library import Directory, fetch
from harness.nas import NAS
from harness.neighbours import leave_streams_unread, send
from harness.processes import is_listening, wait_for
from harness.scripted_devices import ScriptedTV
from harness.usage import threads
from PIL import Image


@pytest.fixture
def mount(home):
    """Mounts a NAS that holds the song "far". It wakes and is unmounted before the test's programs are stopped."""
    source = home.tone("source/far.wav", 120).parent
    with contextlib.ExitStack() as mounted:
        yield lambda where="nas": mounted.enter_context(NAS(source, home.folder / where))


@pytest.fixture
def local(home):
    return home.tone("local/near.wav", 1).parent


def songs(hearthcast):
    """The address of each title in the library."""
    return {track.title: track.res[0].uri for track in Directory(hearthcast).browse("tracks")}


def wait_for_songs(hearthcast, *titles):
    wait_for(lambda: set(songs(hearthcast)) == set(titles), titles, timeout=60)
    return songs(hearthcast)


def share_both(hearthcast, local, nas):
    hearthcast.serve("--no-player", "--media", local, "--media", nas.mount)
    return wait_for_songs(hearthcast, "far", "near")


def wait_until_away(hearthcast, *disks):
    mounts = [str(disk.mount) for disk in disks]
    wait_for(lambda: hearthcast.api("GET", "/media")["away"] == mounts, f"the disks that are away to be {mounts}")


def hang_under_a_request(home, nas, url):
    nas.hang()
    send(home, "GET", url)
    wait_for(lambda: nas.held, "a call to the disk")


def test_a_cast_file_and_its_cover_hold_up_nothing_else(home, hearthcast, mount, local):
    nas = mount()
    Image.new("RGB", (64, 64)).save(nas.source / "cover.jpg")
    hearthcast.serve("--no-player")
    den, attic = ScriptedTV(home, hearthcast, "Den"), ScriptedTV(home, hearthcast, "Attic", host=3)
    hearthcast("play", nas.mount / "far.wav", "-d", "Den")
    hang_under_a_request(home, nas, den.uri)
    for url in [den.uri, re.search(r"http://[^<]*/cover/[^<]*", den.metadata)[0]]:
        leave_streams_unread(home, url, 32)

    hearthcast("play", local / "near.wav", "-d", "Attic")
    assert fetch(attic.uri).body == (local / "near.wav").read_bytes()
    assert request(hearthcast.address, 8720, "GET", "/").status == 200
    assert hearthcast.api("POST", "/devices/Den/pause")["state"] == "paused"


def test_streams_that_hang_leave_the_media_port_serving(home, hearthcast, mount, local):
    nas = mount()
    urls = share_both(hearthcast, local, nas)
    streams = leave_streams_unread(home, urls["far"], 8)
    assert {stream.recv(12) for stream in streams} == {b"HTTP/1.1 200"}
    nas.hang()
    for stream in streams:
        stream.settimeout(0.2)
        with contextlib.suppress(TimeoutError, ConnectionError):
            while stream.recv(1 << 20):
                pass
    wait_for(lambda: nas.held, "a read from the disk")

    for _ in range(8):
        assert request(hearthcast.address, 8721, "GET", "/server.xml").status == 200
        assert fetch(urls["near"]).body == (local / "near.wav").read_bytes()


def test_a_disk_that_is_away_is_named_and_its_files_are_refused_until_it_wakes(home, hearthcast, mount, local):
    def said():
        return [hearthcast("media").stdout, hearthcast("doctor", check=False).stdout]

    nas = mount()
    urls = share_both(hearthcast, local, nas)
    complaint, before = f"The disk at {nas.mount} does not answer", threads(hearthcast.hub)
    hang_under_a_request(home, nas, urls["far"])
    leave_streams_unread(home, urls["far"], 100)
    wait_until_away(hearthcast, nas)
    assert {fetch(urls["far"]).status for _ in range(100)} == {503}
    assert threads(hearthcast.hub) < before + 40
    assert [complaint in text for text in said()] == [True, True]

    nas.wake()
    wait_until_away(hearthcast)
    assert [complaint in text for text in said()] == [False, False]
    assert fetch(urls["far"]).body == (nas.source / "far.wav").read_bytes()


@pytest.mark.parametrize("layout", ["beside", "nested", "linked"])
def test_scans_go_on_around_it_and_catch_up_when_it_wakes(hearthcast, mount, local, layout):
    nas = mount("local/disk" if layout == "nested" else "nas")
    if layout == "linked":
        (local / "link").symlink_to(nas.mount)
        (local / "link.wav").symlink_to(nas.mount / "far.wav")
    hearthcast.serve("--no-player", "--media", local, *([] if layout == "nested" else ["--media", nas.mount]))
    wait_for_songs(hearthcast, "far", "near")

    nas.hang()
    hearthcast.api("POST", "/media/rescan")
    wait_for(lambda: nas.held, "the scan to reach the disk")
    shutil.copy(local / "near.wav", local / "new near.wav")
    wait_for_songs(hearthcast, "far", "near", "new near")
    wait_until_away(hearthcast, nas)
    wait_for(lambda: not hearthcast.api("GET", "/media")["scan"]["isScanning"], "the scan to end")
    assert "far" in songs(hearthcast)

    shutil.copy(local / "near.wav", nas.source / "new far.wav")
    nas.wake()
    wait_for_songs(hearthcast, "far", "near", "new near", "new far")


def test_the_hub_starts_while_a_shared_folder_hangs(hearthcast, mount, local):
    nas = mount()
    share_both(hearthcast, local, nas)
    hearthcast.hub.stop()
    nas.hang()
    shutil.copy(local / "near.wav", local / "new.wav")

    hearthcast.serve("--no-player")
    assert fetch(wait_for_songs(hearthcast, "far", "near", "new")["new"]).status == 200
    wait_until_away(hearthcast, nas)


def test_the_hub_starts_when_told_to_share_a_link_to_a_disk_that_hangs(home, hearthcast, mount, local):
    nas, link = mount(), home.folder / "link"
    link.symlink_to(nas.mount)
    nas.hang()
    hearthcast.serve("--no-player", "--media", local, "--media", link)
    wait_for_songs(hearthcast, "near")
    nas.wake()
    wait_for_songs(hearthcast, "far", "near")


def test_a_hub_that_waits_on_a_disk_makes_way_for_the_next(home, hearthcast, mount, local):
    nas = mount()
    urls = share_both(hearthcast, local, nas)
    hang_under_a_request(home, nas, urls["far"])

    # The process itself cannot end before the disk answers.
    hearthcast.hub.terminate()
    wait_for(lambda: not is_listening(1, 8720) and not is_listening(1, 8721), "its ports to be freed")

    def start_another():
        # The state folder may be let go a moment after the ports.
        hub = hearthcast.start("serve", "--no-player")
        wait_for(lambda: hub.poll() is not None or is_listening(1, 8720), "the next hub")
        return hub.poll() is None

    wait_for(start_another, "the state folder to be freed")
    assert fetch(wait_for_songs(hearthcast, "far", "near")["near"]).status == 200
