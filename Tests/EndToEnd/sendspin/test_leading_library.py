"""The hub leads aiosendspin's client: ciphers, codecs, the display, the buttons and pairing."""

import io

import pytest
from harness.players import wait_for_status
from harness.processes import wait_for
from harness.rooms import RATE, groups, music, wait_for_exact
from harness.sendspin import EARLY_NOISE, LibraryPlayer
from PIL import Image


def led_player(home, hearthcast, *options, **settings):
    hearthcast.serve("--no-player", "--verbose")
    player = LibraryPlayer(home, "Den", *options, **settings)
    wait_for_exact(hearthcast, "Den")
    return player


def test_each_codec_and_cipher_carries_two_tracks_without_a_gap(home, hearthcast):
    hearthcast.serve("--no-player", "--verbose")
    kinds = {"pcm": "CHACHAPOLY", "flac": "AESGCM", "opus": "AESGCM"}
    rooms = {
        codec: LibraryPlayer(home, codec, "--codec", codec, "--cipher", cipher, host=host).room
        for host, (codec, cipher) in enumerate(kinds.items(), 2)
    }
    wait_for_exact(hearthcast, *kinds)
    for name in "flac", "opus":
        hearthcast("group", "join", "pcm", "-d", name)
    cut = 3 * RATE + 37
    hearthcast("play", music().file(home, "a.flac", end=cut), music().file(home, "b.flac", start=cut), "-d", "pcm")
    wait_for_status(hearthcast, lambda status: status["title"] == "b" and status["position"] >= 1, "pcm")

    for codec, room in rooms.items():
        began = room.lag(*room.wait_for_music())
        span = began + cut - RATE, began + cut + RATE
        assert room.flaws(*span) == [], codec
        assert codec == "opus" or room.is_untouched(began, span[1]), codec


@pytest.mark.parametrize("version", [None, EARLY_NOISE], ids=["current", "early Noise"])
def test_a_player_shows_the_title_and_the_cover(home, hearthcast, version):
    player = led_player(home, hearthcast, version=version)
    Image.new("RGB", (200, 200), (200, 30, 30)).save(home.folder / "red.png")
    cover = ["-i", home.folder / "red.png", "-map", 0, "-map", 1, "-c:v", "copy", "-disposition:v", "attached_pic"]
    tags = ["-metadata", "title=Dusk", "-metadata", "artist=Åse Lund", "-metadata", "album=Blue Hour"]
    hearthcast("play", music().file(home, "a.flac", *cover, *tags), home.tone("Plain.flac"), "-d", "Den")
    player.room.wait_for_untouched_music()

    def shown():
        return player("state").get("metadata", {})

    wait_for(lambda: shown().get("progress", {}).get("track_duration") == 60_000, "the length")
    assert [shown()[fact] for fact in ("title", "artist", "album")] == ["Dusk", "Åse Lund", "Blue Hour"]
    picture = home.run("curl", "-sf", shown()["artwork_url"], host=2, text=False).stdout
    assert Image.open(io.BytesIO(picture)).convert("RGB").getpixel((9, 9)) == pytest.approx((200, 30, 30), abs=8)

    hearthcast("next", "-d", "Den")
    wait_for(lambda: shown().get("title") == "Plain", "the next title")
    assert not shown().get("artist") and not shown().get("artwork_url")


def test_a_players_own_buttons_control_its_group(home, hearthcast):
    player, other = led_player(home, hearthcast), LibraryPlayer(home, "Hall", host=3)
    wait_for_exact(hearthcast, "Hall")
    hearthcast("group", "join", "Hall", "-d", "Den")
    hearthcast("play", home.tone("a.flac", 90, 1000), music().file(home, "b.flac"), "-d", "Hall")
    other.room.wait_for_pitch(1000)

    player("press", "pause")
    other.room.wait_for_silence()
    player("press", "play")
    other.room.wait_for_pitch(1000)
    player("press", "next")
    other.room.wait_for_music()
    wait_for(lambda: player("state")["controller"].get("seek_max_ms") == 60_000, "the length")
    player("press", 'seek {"position_ms": 40000}')
    other.room.wait_for(lambda start, end: start - (other.room.lag(start, end) or start) >= 40 * RATE, "0:40")

    player("press", 'volume {"volume": 40}')
    wait_for(lambda: [each("state")["volume"] for each in (player, other)] == [40, 40], "the group's volume")
    player("press", 'mute {"mute": true}')
    wait_for(lambda: other("state")["muted"] and player("state")["controller"]["muted"], "the group to be muted")
    player("press", "repeat_all")
    wait_for_status(hearthcast, lambda status: status["repeats"] == "all", "Hall")
    player("press", "next")
    other.room.wait_for_pitch(1000)

    player("leave")
    player.room.wait_for_silence()
    wait_for(lambda: groups(hearthcast) == [], "the group to end")
    other.room.wait_for_pitch(1000)


@pytest.mark.parametrize(
    ("version", "cipher"), [(None, "AESGCM"), (EARLY_NOISE, "CHACHAPOLY")], ids=["current", "early Noise"]
)
def test_a_player_that_wants_pairing_plays_once_the_hub_has_its_token(home, hearthcast, version, cipher):
    player = led_player(home, hearthcast, "--paired-only", "--cipher", cipher, version=version)
    song = music().file(home, "song.flac")
    assert "devices pair" in hearthcast("play", song, "-d", "Den", check=False).stderr
    assert not player.room.sound(0, player.room.now).any()

    hearthcast("devices", "pair", player("token"))
    hearthcast("play", song, "-d", "Den")
    player.room.wait_for_untouched_music()

    assert hearthcast.hub.stop() == 0
    player.room.wait_for_silence()
    hearthcast.serve("--no-player", "--verbose")
    wait_for_exact(hearthcast, "Den")
    hearthcast("play", song, "-d", "Den")
    player.room.wait_for_untouched_music()
    assert player("state")["key"] == "LONG_TERM"
