"""A group of hubs outlives a cut link, a killed room and a restart of its leader."""

import signal

from harness.processes import wait_for
from harness.rooms import RATE, groups, hubs_in_rooms, music, serve_room, wait_until_together


def playing_group(home):
    hubs, rooms = hubs_in_rooms(home, "Hall", "Den")
    hubs[0]("group", "join", "Hall", "-d", "Den")
    hubs[0]("play", music().file(home, "song.flac"), "-d", "Hall")
    hubs[0]("queue", "repeat", "all", "-d", "Hall")
    return hubs, rooms, wait_until_together(*rooms)


def test_a_room_whose_link_was_cut_rejoins(home):
    (hub, _), (hall, den), (_, start) = playing_group(home)
    mend = [home.firewall('iifname "eth0" drop', host=2), home.firewall('oifname "eth0" drop', host=2, hook="output")]
    den.wait_for_silence()
    wait_for(lambda: groups(hub, "problem")[0][1], "the room to be missed")
    for undo in mend:
        undo()
    _, end = wait_until_together(hall, den)
    assert groups(hub, "problem") == [[None, None]]
    assert hall.flaws(start, min(end, start + 50 * RATE)) == []


def test_a_room_whose_hub_was_killed_rejoins(home):
    (hub, other), (hall, den), (_, start) = playing_group(home)
    other.hub.stop(signal.SIGKILL)
    wait_for(lambda: groups(hub, "problem")[0][1], "the room to be missed")
    serve_room(other, "Den", den)
    _, end = wait_until_together(hall, den)
    assert groups(hub, "problem") == [[None, None]]
    assert hall.flaws(start, end) == []


def test_a_group_and_its_playing_outlive_the_leaders_restart(home):
    (hub, _), (hall, den), _ = playing_group(home)
    hub("seek", 20, "-d", "Den")
    hall.wait_for(lambda start, end: start - (hall.lag(start, end) or start) >= 20 * RATE, "0:20")
    assert hub.hub.stop() == 0
    den.wait_for_silence()
    restarted = hall.now

    serve_room(hub, "Hall", hall)
    span = wait_until_together(hall, den)
    assert groups(hub) == [["Hall", "Den"]]
    assert hall.lag(*span) + 15 * RATE < restarted
