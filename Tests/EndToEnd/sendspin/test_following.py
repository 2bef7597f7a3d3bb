"""The hub's own player follows aiosendspin's server in its strict mode. Any complaint of that server fails a test."""

import pytest
from harness.processes import wait_for
from harness.rooms import music, recorded_rooms, serve_room
from harness.sendspin import StrictLeader


@pytest.fixture
def room(home, hearthcast):
    [room] = recorded_rooms(home, 1)
    serve_room(hearthcast, "Study", room)
    return room


@pytest.fixture
def song(home):
    music().frames.tofile(home.folder / "song.raw")
    return home.folder / "song.raw"


def wait_for_state(leader, **wanted):
    seen = [None]

    def holds():
        seen[0] = leader("state")
        return seen[0] and wanted.items() <= seen[0].items()

    wait_for(holds, (wanted, seen))


def approved_leader(home):
    leader = StrictLeader(home)
    wait_for_state(leader, name="Study", connected=True)
    leader("approve")
    wait_for_state(leader, ready=True)
    return leader


def test_it_is_found_and_plays_the_very_samples_in_each_format(home, room, song):
    leader = approved_leader(home)
    for form in None, "pcm 16", "pcm 24", "flac 16":
        assert form is None or leader("format", form)
        leader("play", song)
        room.wait_for_untouched_music()
        leader("stop")
        room.wait_for_silence()


def test_the_volume_is_set_from_either_end(home, hearthcast, room, song):
    leader = approved_leader(home)
    leader("play", song)
    room.wait_for_gain(1)
    leader("volume", 50)
    room.wait_for_gain(0.5**1.5)
    leader("mute", "on")
    room.wait_for_silence()
    wait_for_state(leader, muted=True)
    assert hearthcast.json("status", "-d", "Study")["muted"]

    hearthcast("mute", "off", "-d", "Study")
    hearthcast("volume", 100, "-d", "Study")
    wait_for_state(leader, volume=100, muted=False)
    room.wait_for_untouched_music()


def test_it_leaves_when_it_is_given_something_else_and_can_be_taken_back(home, hearthcast, room, song):
    leader = approved_leader(home)
    leader("play", song)
    room.wait_for_music()
    hearthcast("play", home.tone("own.flac", 60, 1000), "-d", "Study")
    room.wait_for_pitch(1000)
    wait_for_state(leader, playing=False, ready=True)

    leader("play", song)
    room.wait_for_untouched_music()
    assert hearthcast.json("status", "-d", "Study")["state"] == "stopped"


def test_when_it_wants_pairing_it_follows_only_a_leader_with_its_token(home, hearthcast, room, song):
    token = hearthcast.json("player", "paired")["token"]
    leader = StrictLeader(home)
    wait_for_state(leader, name="Study", connected=True)
    leader("approve")
    leader("play", song)
    room.wait_for(lambda *_: True, "time to pass", seconds=2)
    assert not room.sound(0, room.now).any() and not leader("state")["ready"]
    leader("stop")

    leader("pair", token)
    wait_for_state(leader, paired=True, ready=True)
    assert hearthcast.json("player") == {"required": True, "token": token, "leaders": 1}
    leader("play", song)
    room.wait_for_untouched_music()
    leader("stop")

    assert hearthcast.hub.stop() == 0
    wait_for_state(leader, connected=False)
    serve_room(hearthcast, "Study", room)
    wait_for_state(leader, paired=True, ready=True)
    leader("play", song)
    room.wait_for_untouched_music()

    assert hearthcast.json("player", "unpair")["token"] != token
    room.wait_for_silence()


def test_a_leader_that_is_not_paired_is_sent_away_once_pairing_is_wanted(home, hearthcast, room, song):
    leader = approved_leader(home)
    leader("play", song)
    room.wait_for_music()
    hearthcast("player", "paired")
    room.wait_for_silence()
    wait_for_state(leader, ready=False)
