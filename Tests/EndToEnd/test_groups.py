"""Hubs in one group, judged by what is heard in their rooms."""

import numpy as np
from harness.players import queued, wait_for_status
from harness.processes import wait_for
from harness.rooms import (
    MILLISECOND,
    RATE,
    groups,
    hubs_in_rooms,
    music,
    recorded_rooms,
    serve_room,
    wait_for_exact,
    wait_until_together,
)


def test_two_rooms_play_the_same_samples_with_no_gap_between_tracks(home):
    (hub, _), rooms = hubs_in_rooms(home, "Hall", "Den")
    hub("group", "join", "Hall", "-d", "Den")
    assert (groups(hub), groups(hub, "sync")) == ([["Hall", "Den"]], [["exact", "exact"]])
    cut = 3 * RATE + 37
    hub("play", music().file(home, "a.flac", end=cut), music().file(home, "b.wav", start=cut), "-d", "Den")
    wait_for_status(hub, lambda status: status["title"] == "b" and status["position"] >= 1, "Hall")
    span = wait_until_together(*rooms)
    for room in rooms:
        began = room.lag(*span)
        assert room.flaws(began + cut - RATE, began + cut + RATE) == []
        room.wait_for_untouched_music()

    hub("pause", "-d", "Den")
    for room in rooms:
        room.wait_for_silence()


def test_rooms_join_and_leave_in_mid_song_unheard_by_the_others(home):
    (hub, *_), (hall, den, loft) = hubs_in_rooms(home, "Hall", "Den", "Loft")
    hub("group", "join", "Hall", "-d", "Den")
    hub("play", music().file(home, "song.flac"), "-d", "Hall")
    _, start = wait_until_together(hall, den)

    hub("group", "join", "Den", "-d", "Loft")
    wait_until_together(hall, den, loft)
    hub("group", "leave", "-d", "Loft")
    _, end = loft.wait_for_silence()
    assert hall.flaws(start, end) == []

    hub("group", "leave", "-d", "Hall")
    _, end = hall.wait_for_silence()
    assert groups(hub) == [] and queued(hub, "-d", "Den") == ["song"]
    assert den.flaws(start, den.wait_for_music()[1]) == []


def test_a_stereo_pair_plays_a_side_each_and_a_delay_moves_a_room(home):
    (hub, _), (shelf, window) = hubs_in_rooms(home, "Shelf", "Window")
    hub("group", "pair", "Shelf", "Window")
    hub("play", music().file(home, "song.flac"), "-d", "Shelf")
    for side, room in enumerate([shelf, window]):
        sound = room.sound(*room.wait_for_music(side))
        assert np.array_equal(sound[:, 0], sound[:, 1])

    for name in "Shelf", "Window":
        hub("group", "side", "both", "-d", name)
    wait_until_together(shelf, window)
    for delay in 80, -120:
        hub("group", "delay", delay, "-d", "Window")
        wait_until_together(shelf, window, later=delay * MILLISECOND)


def test_a_room_that_is_playing_goes_on_with_its_song_when_the_first_joins_it(home):
    (hub, _), (hall, den) = hubs_in_rooms(home, "Hall", "Den")
    hub("play", music().file(home, "song.flac"), "-d", "Hall")
    alone = hall.wait_for_music()
    hub("group", "join", "Hall", "-d", "Den")
    together = wait_until_together(hall, den)
    print("Heard in the leader:", hall.flaws(alone[0], together[1]))
    silent = np.count_nonzero(~hall.sound(alone[0], together[1]).any(axis=1))
    assert max(silent, abs(hall.lag(*together) - hall.lag(*alone))) < 250 * MILLISECOND


def test_a_hub_that_plays_through_alsa_follows(home, hearthcast):
    hall, den = recorded_rooms(home, 2)
    serve_room(hearthcast, "Hall", hall)
    serve_room(home.hearthcast(2), "Den", den, "--audio-device", "alsa:pulse")
    wait_for_exact(hearthcast, "Hall", "Den")
    hearthcast("play", home.tone("own.flac", 60, 1000), "-d", "Den")
    den.wait_for_pitch(1000)
    hearthcast("group", "join", "Hall", "-d", "Den")
    hearthcast("play", music().file(home, "song.flac"), "-d", "Hall")
    # ALSA's plugin knows the sound server's delay only roughly.
    span = wait_until_together(hall, den, within=100 * MILLISECOND)
    print("Behind by", (den.lag(*span) - hall.lag(*span)) / MILLISECOND, "ms")
    hearthcast("pause", "-d", "Den")
    den.wait_for_silence()


def test_a_hub_that_wants_pairing_follows_once_the_leader_has_its_token(home):
    (hub, other), rooms = hubs_in_rooms(home, "Hall", "Den")
    token = other.json("player", "paired")["token"]
    hub("play", music().file(home, "song.flac"), "-d", "Hall")
    assert "devices pair" in hub.fails("group", "join", "Hall", "-d", "Den")
    assert groups(hub) == []

    hub("devices", "pair", token)
    assert other.json("player")["leaders"] == 1
    hub("group", "join", "Hall", "-d", "Den")
    wait_until_together(*rooms)

    other("player", "unpair")
    rooms[1].wait_for_silence()
    assert "pair" in wait_for(lambda: groups(hub, "problem")[0][1], "the room's problem")
    rooms[0].wait_for_music()
