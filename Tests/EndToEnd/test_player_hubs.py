"""The player as one device among others: for our own commands, for another hub, and in a browser."""

import numpy as np
import pytest
from harness.hearthcast import request
from harness.player import RATE, Ears, Player, encode, signal
from harness.processes import wait_for

CUT = 3 * RATE + 37


@pytest.mark.parametrize(("description", "source"), [("renderer.xml", "UpnpAv"), ("openhome.xml", "Playlist")])
def test_one_hub_plays_anothers_library_on_a_third(home, hearthcast, description, source):
    music = signal(2 * CUT)
    (home.folder / "music").mkdir()
    for n in (0, 1):
        tags = ("-metadata", "album=Blue", "-metadata", f"track={n + 1}")
        encode(home, f"music/{n}.flac", music[n * CUT :][:CUT], *tags)
    home.sound_server()
    shelf = home.hearthcast(host=2)
    shelf.serve("--name", "Shelf", "--no-player", "--media", home.folder / "music")
    player = Player(home, home.hearthcast(host=3))
    wait_for(lambda: request(shelf.address, 8721, "GET", "/server.xml").status == 200, "the server")
    assert request(shelf.address, 8721, "GET", "/renderer.xml").status == 404

    # With no discovery, the controller knows just the one face that it is given.
    home.firewall("meta l4proto udp drop")
    hearthcast.serve("--no-player")
    hearthcast("devices", "add", f"http://{shelf.address}:8721/server.xml")
    hearthcast("devices", "add", f"http://192.168.77.3:8721/{description}")
    wait_for(lambda: shelf.api("GET", "/media")["totals"]["tracks"] == 2, "the scan")
    ears = Ears(home)
    hearthcast("play", "--from", "Shelf", "Music/Albums/Blue", "-d", "Study")
    assert np.array_equal(ears.sound(), music)
    assert player("Product.Source", Index=player("Product.SourceIndex"))["Type"] == source


@pytest.mark.parametrize("options", [[], ["--interface", "lo"]], ids=["network", "no network"])
def test_our_commands_use_it_like_any_other(home, hearthcast, options):
    home.sound_server()
    hearthcast.serve("--name", "Study", *options)
    wait_for(lambda: any("player" in device["roles"] for device in hearthcast.json("devices")), "its player")

    def status():
        return hearthcast.json("status", "-d", "Study")

    hearthcast("play", home.tone("song.flac", 60, 440, "-metadata", "title=Song"), "-d", "Study")
    wait_for(lambda: status()["state"] == "playing")
    hearthcast("pause", "-d", "Study")
    hearthcast("seek", "0:30", "-d", "Study")
    hearthcast("volume", "35", "-d", "Study")
    wait_for(lambda: (status()["title"], status()["volume"]) == ("Song", 35) and status()["position"] >= 30)
    assert [device["name"] for device in hearthcast.json("devices") if "player" in device["roles"]] == ["Study"]


def test_a_browser_tab_is_a_player_with_a_queue(home, hearthcast, browsers):
    home.sound_server()
    hearthcast.serve("--no-player")
    page = browsers.paired(hearthcast)
    page.evaluate("""async () => {
        const { playHere } = await import("/lib/tab-player.js");
        const stage = document.body.appendChild(document.createElement("div"));
        stage.id = "test-stage";
        globalThis.tab = playHere({ name: "Tablet", stage });
    }""")
    assert hearthcast.wait_for_device("Tablet")["roles"] == ["player"]

    def status():
        return hearthcast.json("status", "-d", "Tablet")

    ears = Ears(home)
    hearthcast("play", home.tone("first.flac", 1, 440), home.tone("second.mp3", 60, 880), "-d", "Tablet")
    wait_for(lambda: (now := status())["title"] == "second" and now["position"] >= 2, "the queue to move on")
    hearthcast("pause", "-d", "Tablet")
    heard = ears.sound()[:, 0]
    pitches = [np.abs(np.fft.rfft(part, RATE)).argmax() for part in (heard[: RATE // 2], heard[-RATE // 2 :])]
    assert pitches == pytest.approx([440, 880], abs=3)

    hearthcast("seek", "30", "-d", "Tablet")
    hearthcast("volume", "40", "-d", "Tablet")
    page.wait_for_function("() => tab.status.position === 30 && tab.status.volume === 40")
    assert status()["state"] == "paused"

    # It outlasts a restart of the hub, and then shows a video with its subtitles.
    hearthcast.hub.stop()
    hearthcast.serve("--no-player")
    hearthcast.wait_for_device("Tablet")
    wait_for(lambda: (status()["title"], status()["volume"]) == ("second", 40))
    home.run("ffmpeg", "-v", "error", "-f", "lavfi", "-i", "color=red:64x48:2:60", home.folder / "film.webm")
    (home.folder / "film.srt").write_bytes(
        "1\r\n00:00:00,000 --> 00:01:00,000\r\nVoilà, déjà l'été\r\n".encode("cp1252")
    )
    hearthcast("play", home.folder / "film.webm", "-d", "Tablet")
    page.wait_for_function("""() => {
        const video = document.querySelector("#test-stage video");
        const subtitle = video.textTracks[0].activeCues[0]?.text;
        return !video.hidden && video.videoWidth === 64 && subtitle === "Voilà, déjà l'été";
    }""")

    page.close()
    wait_for(
        lambda: "Tablet" not in [device["name"] for device in hearthcast.api("GET", "/devices")], "the tab to leave"
    )
