"""Sound tracks and subtitles: choosing them, and what then arrives."""

import io
import re

import numpy as np
import pytest
from harness import collection, pattern
from harness.collection import srt
from harness.library import VIDEO, fetch, share
from harness.pattern import OTHER_PITCH, Played
from harness.player import Ears
from harness.players import subtitles_on, wait_for_status
from harness.processes import wait_for
from PIL import Image, ImageGrab


@pytest.fixture
def film(home):
    return collection.two_languages(home.folder / "media")


def test_a_change_of_tracks_goes_on_from_the_same_moment(home, hearthcast, film):
    tv = home.simulate("tv", "lg", host=2)
    hearthcast.serve("--no-player")
    assert hearthcast.json("play", film)["delivery"]["method"] == "direct"
    assert "Sign" in subtitles_on(tv)
    assert re.search(r"Sound +\* +1 +English, AAC mono\n +2 +French", hearthcast("tracks").stdout)
    hearthcast("seek", 21)
    hearthcast("pause")
    assert "It has 1 (English" in hearthcast.fails("tracks", "audio", "ja")

    hearthcast("tracks", "audio", "French")
    menu = hearthcast.api("POST", "/devices/simulated/tracks", {"subtitles": "2"})
    assert [entry["language"] for kind in menu.values() for entry in kind if entry["selected"]] == ["fr", "fr"]
    status = hearthcast.json("status")
    assert status["state"] == "paused" and 20 <= status["position"] < 25
    assert "video copied; sound copied" in hearthcast("status").stdout
    played = Played.of(status["uri"], home.folder)
    assert abs(pattern.time_shown(played.frames[0]) - status["position"]) < 1.5
    assert played.pitch_at(1) == OTHER_PITCH
    assert "Bonjour" in subtitles_on(tv)
    hearthcast("tracks", "subtitles", "off")
    assert not subtitles_on(tv)


def test_the_preferred_languages_outlast_the_hub_and_give_way_to_a_choice(home, hearthcast, film):
    tv = home.simulate("tv", "lg", host=2)
    srt(film.parent / "Subs/3_German.srt", (1, 2, "Hallo"))
    assert "not a language" in hearthcast.fails("tracks", "prefer", "--audio", "Klingon", code=2)
    hearthcast("tracks", "prefer", "--audio", "ja,fre", "--subtitles", "de,en")
    hearthcast.serve("--no-player")
    assert hearthcast.api("GET", "/languages") == {"audio": ["ja", "fr"], "subtitles": ["de", "en"]}
    assert Played.of(hearthcast.json("play", film)["uri"], home.folder).pitch_at(1) == OTHER_PITCH
    assert "Hallo" in subtitles_on(tv)
    status = hearthcast.json("play", film, "--audio", "en", "--subtitles", "en")
    Played.of(status["uri"], home.folder).check_sound(pattern.SPAN)
    assert "Hello" in subtitles_on(tv)


def test_this_machines_player_obeys_the_same_choices(home, hearthcast, film):
    home.sound_server()
    display, ears = home.display("1280x720"), Ears(home)
    hearthcast.serve("--name", "Study", "--fullscreen", env={"DISPLAY": display})
    hearthcast.wait_for_device("Study")

    def letters():
        """The width of the white text at the picture's foot, once there is a picture."""
        pixels = np.asarray(ImageGrab.grab(xdisplay=display))
        white_columns = (pixels[560:].min(axis=2) > 200).any(axis=0)
        return len(np.trim_zeros(white_columns)) if pattern.colour_error(pixels) < 45 else None

    hearthcast("play", film)
    sign = wait_for(letters, "the forced subtitles")
    wait_for(lambda: 350 <= ears.pitch() < 2500, "the first sound track")
    hearthcast("seek", 15)
    hearthcast("tracks", "audio", "fr")
    hearthcast("tracks", "subtitles", "fr")
    wait_for(lambda: ears.pitch() == OTHER_PITCH, "the second sound track")
    wait_for(lambda: (letters() or 0) > sign * 1.3, "the longer word")
    assert wait_for_status(hearthcast, lambda s: s["state"] == "playing")["position"] >= 15
    hearthcast("tracks", "subtitles", "off")
    wait_for(lambda: letters() == 0, "no subtitles")


def test_the_server_offers_a_conversion_and_every_subtitle(home, hearthcast):
    film = collection.two_languages(home.folder, 10)
    folder = home.folder / "media"
    srt(folder / "Subs/Two.de.srt", (1, 2, "Hallo"))
    for name in ("hdr10.mkv", "voice.opus", "phone.heic"):
        collection.file(home.folder, name).rename(folder / name)
    film.rename(folder / film.name)
    directory = share(hearthcast, folder)
    wait_for(lambda: "embedded" in directory.search(VIDEO).text)

    def resources(title):
        return [resource.uri for resource in directory.search(f'dc:title = "{title}"')[0].res]

    original, converted = resources("hdr10")[:2]
    assert fetch(original).body == (folder / "hdr10.mkv").read_bytes()
    played = Played.of(converted, home.folder)
    assert (played.video["codec_name"], played.video["pix_fmt"]) == ("h264", "yuv420p")
    played.check_picture(10)
    Played.of(resources("voice")[1], home.folder).check_sound(10)
    assert fetch(resources("phone")[1]).body.startswith(b"\xff\xd8")
    home.simulate("tv", "lg", host=2)
    photo = directory.search('dc:title = "phone"')[0].id
    shown = hearthcast.json("play", "--from", hearthcast.address, photo, "-d", "Simulated TV")["uri"]
    assert Image.open(io.BytesIO(fetch(shown).body)).size == (320, 180), "not its thumbnail"
    offered = re.findall(r'dc:language="(\w+)"[^>]*>([^<]+)', directory.search('dc:title = "Two"').text)
    texts = [(language, fetch(url).body.decode().split()[-1]) for language, url in offered]
    assert texts == [("de", "Hallo"), ("en", "Hello"), ("fr", "Bonjour"), ("en", "Sign")]
