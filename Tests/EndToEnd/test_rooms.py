"""Players with queues of their own: our Sonos simulator, checked by SoCo, and OpenHome players."""

from harness.peers import gmediarender
from harness.player import Site
from harness.players import queued, wait_for_status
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


def test_an_openhome_player_keeps_the_queue_itself(home, hearthcast):
    home.sound_server()
    site, study = Site(home), home.hearthcast(host=2)
    songs = [site / home.tone(f"{name}.flac", 100) for name in "ABCD"]
    study.serve("--name", "Study")
    gmediarender(home)
    hearthcast("play", *songs, "-d", "study")
    wait_for_status(hearthcast, lambda s: s["state"] == "playing" and s["position"] >= 1)
    hearthcast("queue", "move", "1", "3")
    hearthcast("queue", "move", "4", "1")
    hearthcast("queue", "remove", "2")
    assert queued(hearthcast) == ["D", "C", "A"]
    status = hearthcast.json("queue", "repeat", "all")
    assert (status["state"], status["title"], status["next"]["title"]) == ("playing", "A", "D")
    assert "whole queue" in hearthcast.fails("queue", "repeat", "one")
    hearthcast("next")
    wait_for_status(hearthcast, lambda s: s["title"] == "D" and s["state"] == "playing")
    hearthcast("seek", "60")
    wait_for_status(hearthcast, lambda s: s["position"] >= 60)
    assert hearthcast.json("volume", "30")["volume"] == 30

    hearthcast.serve("--no-player")
    hearthcast("move", "kitchen", "-d", "study")
    wait_for_status(hearthcast, lambda s: s["title"] == "D" and s["position"] >= 57, "kitchen")
    hearthcast("move", "study", "-d", "kitchen")
    wait_for_status(hearthcast, lambda s: (s["title"], s["state"]) == ("D", "playing") and s["position"] >= 55, "study")
    assert hearthcast.json("source", "radio", "-d", "study")["current"] == "Radio"
    assert hearthcast.json("standby", "on", "-d", "study")["standby"] is True
