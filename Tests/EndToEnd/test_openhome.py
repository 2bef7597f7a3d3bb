"""Controlling an OpenHome player, which is another hub's own."""

from harness.peers import gmediarender
from harness.player import Site
from harness.players import queued, wait_for_status


def test_an_openhome_player_keeps_the_queue_itself(home, hearthcast):
    home.sound_server()
    site, study = Site(home), home.hearthcast(host=2)
    songs = [site / home.tone(f"{name}.flac", 100) for name in "ABCD"]
    study.serve("--name", "Study")
    study.wait_for_own_player("Study")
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
