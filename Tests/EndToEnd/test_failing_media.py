"""What the hub does when a player or a file lets it down."""

import ctypes.util

import pytest
from harness import collection
from harness.collection import H264
from harness.pattern import SPAN, Played, make
from harness.players import conversions, queued, wait_for_status
from harness.processes import wait_for

KEY = "00112233445566778899aabbccddeeff"


def test_a_safer_plan_follows_an_early_death_and_is_remembered(home, hearthcast):
    tv = home.simulate("tv", "gives-up", host=2)
    first, second = (make(home.folder / name, f"{H264} -c:a aac", SPAN) for name in ("One.mkv", "Two.mkv"))
    hub = hearthcast.serve("--no-player")
    hearthcast("play", first)
    status = wait_for_status(hearthcast, lambda s: s["state"] == "playing" and s["uri"].endswith(".ts"))
    assert status["delivery"]["reason"] == "It has failed on media of this kind." and not status["problem"]
    Played.of(status["uri"], home.folder).check_picture(SPAN)
    hub.stop()
    hearthcast.serve("--no-player")
    hearthcast("play", second)
    assert [address.rpartition(".")[2] for address in tv("state")["given"]] == ["mkv", "ts", "ts"]


def test_a_player_with_its_own_queue_gets_a_safer_plan_too(home, hearthcast):
    sonos = home.simulate("sonos", "Kitchen=192.168.77.2", host=2)
    sonos("break", "flac")
    hearthcast.serve("--no-player")
    hearthcast("play", home.tone("First.mp3", 2), home.tone("Second.flac"), home.tone("Third.mp3"))
    wait_for_status(hearthcast, lambda s: (s["title"], s["state"], s["uri"][-4:]) == ("Second", "playing", ".wav"))
    assert wait_for(lambda: sonos("state", "Kitchen")["verdict"]) == "plays"
    assert queued(hearthcast) == ["First", "Second", "Third"]
    assert hearthcast.json("play", home.tone("Another.flac"))["uri"].endswith(".wav")


@pytest.mark.parametrize("simulator", [["tv", "lg"], ["roku", "Roku"], ["sonos", "Kitchen=192.168.77.2"]], ids=str)
def test_a_file_that_nothing_plays_is_skipped_with_its_cause(home, hearthcast, simulator):
    home.simulate(*simulator, host=2)
    damaged, locked, empty = (home.folder / name for name in ("Damaged.mkv", "Locked.mp4", "Empty.mkv"))
    damaged.write_bytes(bytes(range(7, 200)) * 500)
    make(locked, f"{H264} -c:a aac -encryption_scheme cenc-aes-ctr -encryption_key {KEY} -encryption_kid {KEY}")
    make(empty, "-map 3", inputs=[collection.srt(home.folder / "text/a.srt", (1, 2, "Only text"))])
    hub = hearthcast.serve("--no-player")
    for path, cause in (damaged, "damaged"), (locked, "It is encrypted."), (empty, "no picture or sound"):
        said = hearthcast.fails("play", path, code=2)
        assert path.stem in said and cause in said
    hearthcast("play", home.tone("First.mp3", 2), damaged, locked, empty, home.tone("Last.mp3", 60))
    status = wait_for_status(hearthcast, lambda s: (s["title"], s["state"]) == ("Last", "playing"))
    assert "no picture or sound" in status["problem"] and "It is encrypted." in hub.output
    assert not conversions(hub)


def test_a_film_that_was_cut_short_plays_as_far_as_it_goes(home, hearthcast):
    home.simulate("roku", "Roku", host=2)
    film = make(home.folder / "Half.mkv", f"{H264} -c:a mp2", SPAN)
    film.write_bytes(film.read_bytes()[: film.stat().st_size // 2])
    hub = hearthcast.serve("--no-player")
    status = hearthcast.json("play", film)
    assert 15 < status["duration"] < 25
    Played.of(status["uri"], home.folder).check_picture(status["duration"])
    hearthcast("stop")
    wait_for(lambda: not conversions(hub), "ffmpeg to end")


def test_a_command_prints_its_outcome_on_a_player_that_lags(home, hearthcast):
    home.simulate("tv", "lags", host=2)
    hearthcast.serve("--no-player")
    assert hearthcast.json("play", home.tone("Song.mp3", 100))["state"] == "playing"
    assert 60 <= hearthcast.json("seek", 60)["position"] < 70
    for command, state in ("pause", "paused"), ("resume", "playing"), ("stop", "stopped"):
        assert hearthcast.json(command)["state"] == state


def test_a_stream_is_paused_on_a_set_that_refuses_to(home, hearthcast):
    tv = home.simulate("tv", "samsung", host=2)
    film = make(home.folder / "Film.mkv", f"{H264} -c:a dca -strict -2", SPAN)
    hearthcast.serve("--no-player")
    assert hearthcast.json("play", film, "--at", 20)["delivery"]["summary"] == "video copied; DTS to AAC"
    paused = hearthcast.json("pause")
    assert (paused["state"], tv("state")["state"]) == ("paused", "STOPPED")
    resumed = hearthcast.json("resume")
    assert resumed["state"] == "playing" and abs(resumed["position"] - paused["position"]) <= 2


def test_a_book_resumes_after_something_else_was_played(home, hearthcast):
    tv = home.simulate("tv", "kodi", host=2)
    book = home.tone("Book.m4b", 200, 440, "-f", "ipod", "-ar", 8000)
    hearthcast.serve("--no-player")
    hearthcast("play", book, "--at", 100)
    hearthcast("play", home.tone("Song.mp3"))
    hearthcast("play", book)
    assert 100 <= tv("state")["position"] < 130


def test_a_book_resumes_in_a_players_own_queue(home, hearthcast):
    sonos = home.simulate("sonos", "Kitchen=192.168.77.2", host=2)
    hub = hearthcast.serve("--no-player")
    hearthcast("play", home.tone("Song.mp3", 60), home.tone("Book.m4b", 300, 440, "-f", "ipod", "-ar", 8000))
    hearthcast("next")
    hub.stop()
    hearthcast.serve("--no-player")
    hearthcast("seek", 100)
    for leave, come_back in (["stop"], ["resume"]), (["queue", "play", 1], ["next"]), (["stop"], ["queue", "play", 2]):
        hearthcast(*leave)
        hearthcast(*come_back)
        assert 100 <= sonos("state", "Kitchen")["position"] < 160


def test_a_film_that_needs_no_conversion_needs_no_ffmpeg(home, hearthcast):
    tv = home.simulate("tv", "lg", host=2)
    film = make(home.folder / "Film.mp4", f"{H264} -c:a aac")
    # Loading this in place of the real library fails.
    (home.folder / ctypes.util.find_library("avformat")).touch()
    home.env["LD_LIBRARY_PATH"] = str(home.folder)
    hearthcast.serve("--no-player")
    assert hearthcast.json("play", film)["delivery"]["method"] == "direct"
    assert wait_for(lambda: tv("state")["verdict"]) == "plays"
