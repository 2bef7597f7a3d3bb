"""Google Cast: others' senders accept the simulator, and the hub plays on it and on the judges' model."""

import json
import shutil
import sys
import tempfile
from pathlib import Path

import pytest
from harness import pattern
from harness.hearthcast import request
from harness.library import fetch
from harness.pattern import Played
from harness.peers import cast_model, gmediarender, judge, needs_judges
from harness.players import wait_for_status
from harness.processes import address, wait_for

CATT = Path(sys.executable).with_name("catt")
GROUP = "Google Cast Group", "5A1B2C3D-0000-4000-8000-00000000000A"


@pytest.fixture
def lounge(home):
    device = home.simulate("chromecast", "Lounge", host=2)
    (home.folder / "recorded").mkdir()
    device("record", home.folder / "recorded")
    yield device
    assert device("state")["faults"] == []


def state_of(device, **wanted):
    return wait_for(lambda: wanted.items() <= (state := device("state")).items() and state, f"{wanted} on the device")


def recorded(home, number):
    """The frames and the sound that the simulator decoded of the track that it played in that place."""
    path = home.folder / f"recorded/{number}.nut"
    wait_for(path.exists, f"the decoding of track {number}")
    return Played.of(path, home.folder)


def subtitles(path, text):
    path.write_text(f"1\n00:00:01,000 --> 00:00:03,500\n{text}\n", encoding="utf-8")
    return path


@needs_judges
def test_pychromecast_accepts_the_simulator(home):
    """Its script serves subtitles to its own origin alone, which a real receiver refuses as the simulator does."""
    home.simulate("chromecast", "Lounge", host=2)
    across_origins = f"""
import http.server as h, runpy, sys
end = h.BaseHTTPRequestHandler.end_headers
h.BaseHTTPRequestHandler.end_headers = lambda s: (s.send_header("Access-Control-Allow-Origin", "*"), end(s))
runpy.run_path({str(judge("cast_judge.py"))!r})
"""
    assert home.run(sys.executable, "-c", across_origins, "Lounge").stdout.splitlines()[-1].endswith("quit")


def test_catt_accepts_the_simulator_and_the_hub_pauses_what_it_casts(home, hearthcast, lounge):
    film = pattern.make(home.folder / "Blue.mp4", "-preset ultrafast", seconds=30)
    home.start(CATT, "-d", "Lounge", "cast", film)
    state_of(lounge, state="playing")
    recorded(home, 1).check_picture(30)
    status = hearthcast.json("status", "-d", "lounge")
    assert (status["state"], status["title"], status["queueIndex"]) == ("playing", "Blue", None)
    hearthcast("pause", "-d", "lounge")
    assert lounge("state")["state"] == "paused"


def test_vlc_accepts_the_simulator(home, lounge):
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o777)
        song = shutil.copy(home.tone("a.mp3"), folder)
        # It refuses to run as root.
        user = ["unshare", "--user", "--map-user=1000", "--map-group=1000"]
        output = "--sout", f"#chromecast{{ip={lounge.address}}}", "--demux-filter=demux_chromecast"
        home.start(*user, "cvlc", "--no-dbus", "--no-metadata-network-access", song, *output, env={"HOME": folder})
        kept = home.folder / "recorded/1.live"
        wait_for(lambda: kept.exists() and kept.stat().st_size > 20_000, "VLC's stream")
    played = Played.of(shutil.copy(kept, home.folder / "vlc.mkv"), home.folder)
    assert abs(played.pitch_at(0) - 440) < 5


@pytest.mark.parametrize(("name", "method"), [("Film.mp4", "direct"), ("Film.mkv", "remux")])
def test_a_film_plays_through_and_its_subtitles_switch_as_it_plays(home, hearthcast, lounge, name, method):
    film = pattern.make(home.folder / "films" / name, "-preset ultrafast -g 25 -c:a aac", seconds=20)
    subtitles(film.with_suffix(".en.srt"), "Tom & <i>Jerry</i>")
    subtitles(film.with_suffix(".de.srt"), "Grüße")
    hearthcast.serve("--no-player", "--media", film.parent)
    wait_for(lambda: hearthcast("play", "film", "--subtitles", "en", "-d", "lounge", check=False).returncode == 0)
    state = state_of(lounge, state="playing")
    assert state["subtitles"] == "WEBVTT\n\n00:00:01.000 --> 00:00:03.500\nTom &amp; <i>Jerry</i>\n\n"
    assert hearthcast.json("status")["delivery"]["method"] == method

    hearthcast("pause")
    hearthcast("tracks", "subtitles", "de")
    assert "Grüße" in lounge("state")["subtitles"]
    assert [entry["language"] for entry in hearthcast.json("tracks")["subtitles"] if entry["selected"]] == ["de"]
    hearthcast("tracks", "subtitles", "off")
    state = state_of(lounge, subtitles=None, state="paused")
    assert (len(state["played"]), state["refusals"]) == (1, []), "it was loaded once"

    played = recorded(home, 1)
    played.check_picture(20)
    played.check_sound(20)
    hearthcast("resume")
    lounge("advance", 20)
    wait_for_status(hearthcast, lambda status: (status["state"], status["problem"]) == ("stopped", None))


def test_an_album_plays_through_with_no_hub_running(home, hearthcast, lounge):
    for number, pitch in enumerate([440, 660, 880], 1):
        home.tone(f"Blue/{number}.flac", 20, pitch, "-metadata", f"title=Song {number}", "-metadata", "album=Blue")
    pattern.still().save(home.folder / "Blue/cover.jpg")
    command = hearthcast.start("play", home.folder / "Blue", "-d", "Lounge")
    for number, pitch in enumerate([440, 660, 880], 1):
        metadata = state_of(lounge, state="playing", followOns=number - 1)["media"]["metadata"]
        assert (metadata["title"], metadata["albumName"]) == (f"Song {number}", "Blue")
        assert fetch(metadata["images"][0]["url"]).body.startswith(b"\xff\xd8")
        played = recorded(home, number)
        assert (played.pitch_at(19), len(played.samples)) == (pitch, 20 * Played.SAMPLE_RATE)
        wait_for(lambda number=number: number == 3 or lounge("state")["next"], "the next song")
        lounge("advance", 20)
    assert command.wait(30) == 0


def test_a_failed_load_is_followed_by_a_conversion(home, hearthcast, lounge):
    lounge("refuse", "flac")
    hearthcast.serve("--no-player")
    status = hearthcast.json("play", home.tone("a.flac", 20), "-d", "lounge")
    assert (status["delivery"]["method"], len(lounge("state")["refusals"])) == ("convert", 1)
    assert recorded(home, 1).pitch_at(3) == 440


@needs_judges
def test_the_model_is_played_on_and_is_not_taken_back(home, hearthcast):
    model = cast_model(home)
    hearthcast.serve("--no-player")
    hearthcast("play", home.tone("a.mp3", 2), home.tone("b.mp3", 2, 660), "-d", "lounge")
    wait_for(lambda: "audio/mpeg CORS *" in model.output and "QUEUE_INSERT" in model.output, "its fetch")
    assert hearthcast.json("volume", 30)["volume"] == 30
    assert hearthcast.json("pause")["state"] == "paused"
    assert hearthcast.json("seek", 1)["position"] == 1
    home.run(sys.executable, judge("cast_model.py"), address(2), "--send", "http://127.0.0.1:9/other.wav", host=3)
    wait_for_status(
        hearthcast, lambda status: (status["uri"].endswith("other.wav"), status["queueIndex"]) == (True, None)
    )
    assert hearthcast.json("pause")["state"] == "paused"
    assert model.output.count('"type": "LOAD"') == 2
    verdicts = {finding["topic"]: finding["verdict"] for finding in hearthcast.json("doctor", check=False)}
    assert (verdicts["chromecast"], verdicts["multicast"]) == ("ok", "ok")


@needs_judges
def test_one_is_added_by_address_and_merged_with_its_tvs_renderer(home, hearthcast):
    home.firewall("ip daddr 224.0.0.251 drop")
    gmediarender(home, "BRAVIA", host=2)
    model = cast_model(home)
    hearthcast.serve("--no-player")
    tv = hearthcast.wait_for_device("BRAVIA")
    [added] = hearthcast.json("devices", "add", address(2))
    assert (added["id"], added["name"]) == (tv["id"], "BRAVIA")
    home.run(sys.executable, judge("cast_model.py"), address(2), "--send", "http://127.0.0.1:9/other.wav", host=3)
    assert hearthcast.json("pause", "-d", "lounge")["uri"].endswith("other.wav")
    assert hearthcast.json("play", home.tone("a.flac"), "-d", "bravia")["state"] == "playing"
    assert (model.output.count('"type": "LOAD"'), model.output.count('"type": "STOP"')) == (1, 1)


def test_one_that_answers_no_mdns_is_added_under_its_address(home, hearthcast, lounge):
    mend = home.firewall("udp sport 5353 drop")
    hearthcast.serve("--no-player")
    [added] = hearthcast.json("devices", "add", lounge.address)
    assert added["name"] == f"Chromecast at {lounge.address}"
    assert hearthcast.json("play", home.tone("a.flac"))["state"] == "playing"
    mend()
    hearthcast("devices")
    assert hearthcast.wait_for_device("Lounge")["id"] == added["id"]


def test_a_group_is_followed_to_its_new_leader(home, hearthcast):
    home.simulate("chromecast", "Kitchen", "Google Nest Mini", host=2)
    leader = home.simulate("chromecast", "Kitchen", *GROUP, 32001, host=2)
    hearthcast.serve("--no-player")

    def groups():
        return [device for device in hearthcast.api("GET", "/devices") if device.get("model") == GROUP[0]]

    [group] = wait_for(groups, "the group")
    wait_for(
        lambda: [device["name"] for device in hearthcast.api("GET", "/devices")].count("Kitchen") == 2,
        "its leader, as a device apart",
    )
    hearthcast("play", home.tone("first.flac"), "-d", group["id"])
    leader.process.kill()
    successor = home.simulate("chromecast", "Kitchen", *GROUP, 32002, host=3)
    wait_for(lambda: [(g["id"], g["address"], g["online"]) for g in groups()] == [(group["id"], address(3), True)])
    hearthcast("play", home.tone("a.flac"), "-d", group["id"])
    assert successor("state")["state"] == "playing"


def test_media_alone_is_served_across_origins(home, hearthcast):
    song = home.tone("music/Blue.flac")
    hearthcast.serve("--demo", "--no-player", "--media", song.parent)
    assert hearthcast.wait_for_device("Demo Chromecast")["simulated"]
    wait_for(lambda: hearthcast("play", "blue", "-d", "demo", check=False).returncode == 0)
    status = wait_for_status(hearthcast, lambda status: status["state"] == "playing", "demo")
    media = "/" + status["uri"].split("/", 3)[3]

    def allowed(port, path, method="GET"):
        reply = request(hearthcast.address, port, method, path, headers={"Origin": "https://example.org"})
        return reply.status, reply.headers["Access-Control-Allow-Origin"]

    assert allowed(8721, media) == (200, "*") and allowed(8721, media, "OPTIONS") == (204, "*")
    # The library's own addresses can be guessed.
    listed = json.dumps(hearthcast.json("play", "blue", "-d", "simulated"))
    guessable = "/library/" + listed.partition("/library/")[2].partition('"')[0]
    assert allowed(8721, guessable) == (200, None)
    assert allowed(8721, "/")[1] is None and allowed(8720, "/api/v1/devices")[1] is None
