"""Continue, Next up, watched marks, the next episode, and books."""

import re
import shutil

import pytest
from harness import household
from harness.household import EPISODE_SECONDS, serve_library
from harness.library import film
from harness.peers import minidlna
from harness.player import Ears
from harness.players import queued, subtitles_on, wait_for_status
from harness.processes import wait_for
from harness.upnp_peers import wait_until_listed


@pytest.fixture
def tv(home):
    household.videos(home)
    return home.simulate("tv", "lg", "hasty", host=2)


def serve(hearthcast):
    hub = serve_library(hearthcast, "--no-player")
    hearthcast.wait_for_device("Simulated TV")
    wait_for(lambda: all(v.get("duration") for v in hearthcast.json("browse", "Videos")), "the videos' lengths")
    return hub


def go_to(hearthcast, seconds):
    hearthcast("seek", seconds)
    wait_for_status(hearthcast, lambda status: status["position"] >= seconds)


def shelves(hearthcast):
    """The titles under Continue, and under Next up."""
    shown = hearthcast.api("GET", "/continue")
    return [[each["entry"]["title"] for each in shown[shelf]] for shelf in ("unfinished", "nextUp")]


def test_a_series_goes_on_from_evening_to_evening_with_its_subtitles(hearthcast, tv):
    hub = serve(hearthcast)
    hearthcast("play", "harbour")
    assert queued(hearthcast) == ["Harbour S01E01", "Harbour S01E02", "Harbour S01E03"]
    [german] = [track for track in hearthcast.json("tracks")["subtitles"] if track["language"] == "de"]
    hearthcast("tracks", "subtitles", german["number"])
    go_to(hearthcast, 100)
    hearthcast("play", "night ferry")
    go_to(hearthcast, 200)
    hearthcast("stop")
    hub.stop()

    serve(hearthcast)
    assert shelves(hearthcast) == [["Night Ferry (1999)", "Harbour S01E01"], []]
    assert re.search(r"Harbour S01E01 +1:4\d of 5:00", hearthcast("continue").stdout)
    hearthcast("play", "harbour")
    wait_for_status(hearthcast, lambda status: status["position"] >= 100)
    assert "de 1" in subtitles_on(tv)
    go_to(hearthcast, EPISODE_SECONDS - 3)
    wait_for(lambda: "de 2" in (subtitles_on(tv) or ""), "the next episode")
    hearthcast("stop")
    assert shelves(hearthcast) == [["Night Ferry (1999)"], ["Harbour S01E02"]]

    hearthcast("watched", "harbour", "s01e02")
    assert shelves(hearthcast)[1] == ["Harbour S01E03"]
    hearthcast("play", "harbour")
    assert "de 3" in subtitles_on(tv)


def test_a_player_with_its_own_queue_rolls_on_with_the_same_subtitles(home, hearthcast):
    household.videos(home)
    home.sound_server()
    home.env["DISPLAY"] = home.display("320x240")
    serve_library(hearthcast)
    hearthcast.wait_for_own_player("Hall")
    hearthcast("play", "harbour")
    wait_for_status(hearthcast, lambda status: status["position"] >= 1)
    hearthcast("tracks", "subtitles", "en")
    go_to(hearthcast, EPISODE_SECONDS - 8)
    status = wait_for_status(hearthcast, lambda status: status["title"] == "Harbour S01E02")
    assert [track["language"] for track in status["tracks"]["subtitles"] if track["selected"]] == ["en"]
    assert queued(hearthcast) == ["Harbour S01E01", "Harbour S01E02", "Harbour S01E03"]
    assert shelves(hearthcast) == [[], ["Harbour S01E02"]]


def test_hundreds_of_marks_do_not_push_an_unfinished_film_out(home, hearthcast, tv):
    seen = film(home, "Movies/0.mp4")
    for number in range(1, 510):
        shutil.copy(seen, seen.with_stem(str(number)))
    serve_library(hearthcast, "--no-player")
    hearthcast.wait_for_device("Simulated TV")
    hearthcast("play", "night ferry")
    go_to(hearthcast, 100)
    hearthcast("stop")
    assert hearthcast.json("watched", "--from", "Hall", "Folders/media/Movies") == {"count": 510}
    assert shelves(hearthcast) == [["Night Ferry (1999)"], []]


def test_marks_are_set_by_hand_and_stand_while_the_film_is_paused(home, hearthcast, tv):
    household.music(home)
    serve(hearthcast)

    def watched():
        return sum(each["watched"] for each in hearthcast.api("GET", "/progress"))

    assert hearthcast.json("watched", "harbour") == {"count": 3}
    assert (watched(), shelves(hearthcast)) == (3, [[], []])
    hearthcast("unwatched", "--from", "Hall", "Series/Harbour/Season 1/Harbour S01E03")
    assert (watched(), shelves(hearthcast)) == (2, [[], ["Harbour S01E03"]])
    assert "Only films" in hearthcast.fails("watched", "blue hour", code=2)

    hearthcast("play", "night ferry")
    go_to(hearthcast, 100)
    hearthcast("pause")
    [begun] = hearthcast.api("GET", "/continue")["unfinished"]
    details = hearthcast.api("GET", f"/devices/Hall/details?id={begun['entry']['id']}")
    assert details["next"]["position"] >= 100 and begun["device"] == hearthcast.json("status")["device"]
    hearthcast("watched", "night ferry")
    hearthcast("stop")
    assert (watched(), shelves(hearthcast)[0]) == (3, [])


def test_another_servers_film_is_continued_too(home, hearthcast, tv):
    minidlna(home, home.folder / "media/Night Ferry (1999)")
    wait_until_listed(hearthcast, "browse", "Video/All Video", titles=["Night Ferry (1999)"])
    hearthcast.serve("--no-player")
    hearthcast.wait_for_device("Shelf")
    hearthcast.wait_for_device("Simulated TV")
    hearthcast("play", "night ferry")
    go_to(hearthcast, 100)
    hearthcast("queue", "clear")
    [begun] = hearthcast.api("GET", "/continue")["unfinished"]
    again = {"library": begun["entry"]["library"], "ids": [begun["entry"]["id"]], "resume": True}
    hearthcast.api("POST", f"/devices/{begun['device']}/play", again)
    wait_for_status(hearthcast, lambda status: status["position"] >= 100)
    hearthcast("stop")
    hearthcast("watched", "night ferry")
    assert shelves(hearthcast) == [[], []]


def test_a_book_has_chapters_and_goes_on_where_it_was_left(home, hearthcast):
    household.book(home)
    for number, pitch in (1, 1000), (2, 1100):
        tags = ["-metadata", "album=Long Walk", "-metadata", "genre=Audiobook", "-metadata", f"track={number}"]
        home.tone(f"media/Audiobooks/Long Walk/{number}.mp3", 100, pitch, *tags)
    home.sound_server()
    ears = Ears(home)
    serve_library(hearthcast)
    hearthcast.wait_for_own_player("Hall")

    hearthcast("play", "ferry tales")
    assert re.search(r"2 +0:40 +The Quay", hearthcast("chapters").stdout)
    assert "3 chapters" in hearthcast.fails("chapters", 4)
    hearthcast("chapters", 3)
    wait_for(lambda: ears.pitch() == 700, "the third chapter")
    hearthcast("play", "long walk")
    hearthcast("next")
    wait_for(lambda: ears.pitch() == 1100, "the second file")
    go_to(hearthcast, 30)
    hearthcast("play", "ferry tales")
    wait_for(lambda: ears.pitch() == 700, "the third chapter again", 20)
    walk = next(e for e in hearthcast.api("GET", "/continue")["unfinished"] if e["entry"]["title"] == "Long Walk")
    assert 130 <= walk["position"] < walk["duration"] == pytest.approx(200, abs=1)
    hearthcast("play", "long walk")
    wait_for(lambda: ears.pitch() == 1100, "the second file again", 20)
    assert hearthcast.json("status")["position"] >= 30
