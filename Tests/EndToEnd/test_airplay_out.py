"""The hub as an AirPlay sender: shairport-sync on another machine gives back what it was sent."""

import io

import numpy as np
import pytest
from harness.airplay import AirPlaySpeaker
from harness.peers import announce, shairport_sync
from harness.player import RATE, encode
from harness.players import wait_for_status
from harness.processes import address, wait_for
from harness.rooms import music, recorded_rooms, serve_room, wait_for_exact, wait_until_together
from mutagen.flac import FLAC, Picture
from PIL import Image


def noise(seconds, seed):
    """Every bit is used, and no sample is as quiet as dither."""
    frames = np.random.default_rng(seed).integers(-32768, 32768, (int(seconds * RATE), 2))
    return np.where(np.abs(frames) < 2, 2, frames).astype("<i2")


def song(home, name, frames, cover=None):
    path = home.folder / encode(home, f"{name}.flac", frames)
    tags = FLAC(path)
    tags.update(title=name, artist="Ånna & Co", album="Blue")
    if cover:
        picture, data = Picture(), io.BytesIO()
        Image.new("RGB", (200, 200), cover).save(data, "JPEG")
        picture.type, picture.mime, picture.data = 3, "image/jpeg", data.getvalue()
        tags.add_picture(picture)
    tags.save()
    return path


@pytest.mark.parametrize("loss", [0, 5])
def test_an_album_comes_back_sample_for_sample(home, hearthcast, loss):
    speaker = AirPlaySpeaker(home)
    hearthcast.serve("--no-player")
    hearthcast.wait_for_device("Patio")
    for host in 1, 2:
        home.firewall(f"meta l4proto udp udp dport != 5353 numgen random mod 100 < {loss or '0'} counter drop", host)
    first, second = noise(2.3, 1), noise(2.1, 2)
    hearthcast("play", song(home, "One", first, cover="red"), song(home, "Two", second))
    whole = np.concatenate([first, second])
    assert np.array_equal(speaker.wait_for_sound(len(whole)), whole)
    wait_for_status(hearthcast, lambda status: status["state"] == "stopped")
    if loss:
        assert "counter packets 0 " not in home.run("nft", "list", "ruleset", host=2).stdout
        return
    assert speaker.metadata.output.count(b"pbeg".hex()) == 1, "the session that was tried on joining is kept"
    assert speaker.told("minm") == [b"One", b"Two"]
    assert speaker.told("asar")[0].decode() == "Ånna & Co"
    assert Image.open(io.BytesIO(speaker.told("PICT")[0])).getpixel((9, 9))[0] > 240
    start, _, end = map(int, speaker.told("prgr")[0].split(b"/"))
    assert abs((end - start) % 2**32 - len(first)) < 50


def test_a_lone_command_plays_once_it_has_the_password(home, hearthcast):
    speaker = AirPlaySpeaker(home, password="sésame 1")
    frames = noise(1, 3)
    path = song(home, "One", frames)
    assert "devices password" in hearthcast.fails("play", path, "-d", "patio")
    assert "does not accept" in hearthcast.fails("devices", "password", "patio", "wrong")
    hearthcast("devices", "password", "patio", "sésame 1")
    hearthcast("volume", 50, "-d", "patio")
    hearthcast("play", path, "-d", "patio")
    assert np.array_equal(speaker.wait_for_sound(len(frames)), frames)
    assert {told.split(b",")[0] for told in speaker.told("pvol")} == {b"-15.00"}, "it never has another volume"


def test_a_speaker_that_is_slow_to_wake_misses_no_sound(home, hearthcast):
    speaker = AirPlaySpeaker(home, waking_seconds=3)
    hearthcast.serve("--no-player")
    hearthcast.wait_for_device("Patio")
    first, second = noise(0.5, 6), noise(2, 7)
    # The hub still holds the speaker when the second begins, but has ended its session.
    for path, frames in [(song(home, "One", first), first), (song(home, "Two", second), second)]:
        speaker.forget()
        hearthcast("play", path)
        wait_for_status(hearthcast, lambda status: status["state"] == "stopped")
        assert np.array_equal(speaker.wait_for_sound(len(frames)), frames), path.name


def test_it_seeks_to_the_sample_and_gives_way_to_another_sender(home, hearthcast):
    speaker = AirPlaySpeaker(home)
    hearthcast.serve("--no-player")
    frames, others = noise(40, 4), noise(1, 5)
    hearthcast("play", song(home, "One", frames), "-d", "patio")
    speaker.wait_for_sound(RATE // 10)
    hearthcast("seek", 20)
    wanted = frames[20 * RATE :][: RATE // 2].tobytes()
    wait_for(lambda: wanted in speaker.sound().tobytes(), "the sound from 20 s")

    home.hearthcast(3)("play", song(home, "Other", others), "-d", address(2))
    assert others.tobytes() in speaker.sound().tobytes()
    assert hearthcast.json("status")["state"] == "paused"


def test_it_plays_in_step_with_a_hub(home, hearthcast):
    rooms = recorded_rooms(home, 2)
    serve_room(hearthcast, "Study", rooms[0])
    shairport_sync(home, "Patio", 2, output="pa", env=rooms[1].env)
    wait_for_exact(hearthcast, "Study", "Patio")
    hearthcast("group", "join", "Study", "-d", "Patio")
    assert [member["sync"] for member in hearthcast.api("GET", "/rooms")[0]["members"]] == ["exact", "exact"]
    # Joining tries a session, and ends it since nothing is playing.
    wait_for(lambda: not home.run("ss", "-Htn", "state", "established", "dport", "=", 5000).stdout, "that to end")
    hearthcast("play", music().file(home, "music.flac"), "-d", "Study")
    wait_until_together(*rooms)


def test_what_cannot_be_played_on_is_listed_with_the_reason(home, hearthcast):
    hearthcast.serve("--name", "Study")
    hearthcast.wait_for_own_player("Study")
    hearthcast("airplay", "on", "-d", "Study")
    features = "0x4A7FCA00,0x3C354BD0"
    announce(
        home, 2, "AABBCCDDEE01@Bedroom", "_raop._tcp", 7000, [f"ft={features}", "am=AudioAccessory5,1", "et=0,3,5"]
    )
    announce(home, 3, "Den TV", "_airplay._tcp", 7000, [f"features={features}", "deviceid=AA:BB:CC:DD:EE:02"])
    shairport_sync(home, "Patio", host=4)
    for name in "Bedroom", "Den TV":
        device = hearthcast.wait_for_device(name)
        assert (device["roles"], device["features"]) == ([], [])
        assert "needs AirPlay 2" in device["problem"]
    hearthcast.wait_for_device("Patio")
    listing = hearthcast.json("devices")
    assert [device["name"] for device in listing] == ["Bedroom", "Den TV", "Patio", "Study"]
    assert "password" not in listing[-1]["features"], "the hub's own room is no speaker of its own"
    assert "Bedroom: It needs AirPlay 2" in hearthcast("devices").stdout
    assert "needs AirPlay 2" in hearthcast.fails("play", home.tone("a.flac"), "-d", "bedroom")
    findings = hearthcast.json("doctor", check=False)
    assert sorted(f["verdict"] for f in findings if f["topic"] == "airplay") == ["note", "note", "ok"]
