"""Grouping and queueing on our Sonos simulator, as SoCo sees it."""

from harness.player import Site
from harness.players import queued
from harness.processes import wait_for
from harness.upnp_peers import sonos
from soco import SoCo


def groups(hearthcast, *words):
    return [[member["name"] for member in group["members"]] for group in hearthcast.json("group", *words)]


def test_sonos_is_grouped_and_queued_as_soco_sees_it(home, hearthcast):
    household, addresses = sonos(home, "Den", "Hall", "Loft")
    den, hall, loft = map(SoCo, addresses.values())
    site = Site(home)
    songs = [site / home.tone(f"{name}.mp3", 100) for name in "ABC"]
    hearthcast.serve("--no-player")
    for room in addresses:
        assert hearthcast.wait_for_device(room)["roles"] == ["player"]

    assert groups(hearthcast, "join", "den", "-d", "hall") == [["Den", "Hall"], ["Loft"]]
    hearthcast("group", "join", "hall", "-d", "loft")
    assert (loft.group.coordinator.player_name, len(den.group.members)) == ("Den", 3)

    # Sent to a member, all of this must reach the coordinator.
    hearthcast("play", *songs, "-d", "hall")
    hearthcast("queue", "move", "1", "3", "-d", "hall")
    hearthcast("queue", "add", home.tone("D & E.flac", 100), "-d", "hall")
    hearthcast("queue", "remove", "1", "-d", "hall")
    hearthcast("queue", "shuffle", "on", "-d", "hall")
    assert [track.title for track in den.get_queue()] == queued(hearthcast, "-d", "loft") == ["C", "A", "D & E"]
    assert (den.get_current_track_info()["uri"], den.play_mode) == (songs[0], "SHUFFLE_NOREPEAT")
    hearthcast("pause", "-d", "loft")
    assert den.get_current_transport_info()["current_transport_state"] == "PAUSED_PLAYBACK"

    hearthcast("volume", "50", "-d", "loft")
    assert hearthcast.json("group", "volume", "+5", "-d", "loft") == {"volume": 35}
    assert [room.volume for room in (den, hall, loft)] == [25, 25, 55]
    assert groups(hearthcast, "leave", "-d", "loft") == [["Den", "Hall"], ["Loft"]]

    # What SoCo does shows here, by events.
    follower = hearthcast.start("status", "--follow", "-d", "loft")
    wait_for(lambda: "stopped" in follower.output)
    loft.join(den)
    den.play_from_queue(0)
    wait_for(lambda: 'playing "C"' in follower.output and "Next: A" in follower.output)
    assert household("state", "Den")["uri"] == songs[2]
