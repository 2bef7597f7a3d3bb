"""Debian's Kodi as the player, judged by its screen, its sound and its own API."""

import json
from pathlib import Path

import numpy as np
import pytest
from harness import collection, pattern
from harness.hearthcast import request
from harness.pattern import OTHER_PITCH
from harness.player import Ears
from harness.players import wait_for_status
from harness.processes import address, is_listening, wait_for
from PIL import Image, ImageGrab

HOST = 3
ON = ["services.upnp", "services.upnprenderer", "services.webserver"]
OFF = ["services.zeroconf", "services.wsdiscovery", "services.webserverauthentication", "lookandfeel.enablerssfeeds"]
OFF += ["videoplayer.usevaapi", "videoplayer.usevdpau"]
SETTINGS = dict.fromkeys(ON, "true") | dict.fromkeys(OFF, "false")
SETTINGS |= {"services.devicename": "Kodi", "general.addonupdates": 2, "audiooutput.guisoundmode": 0}
SETTINGS |= {"videoscreen.screen": -1, "videoscreen.screenmode": "WINDOW", "window.width": 640, "window.height": 360}
SETTINGS |= {"screensaver.mode": ""}


def ask(method, **parameters):
    body = json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": parameters})
    return request(address(HOST), 8080, "POST", "/jsonrpc", body, {"Content-Type": "application/json"}).json["result"]


@pytest.fixture
def screen(home, hearthcast):
    """Starts Kodi, and gives a function that returns its picture."""
    (home.folder / ".kodi/userdata").mkdir(parents=True)
    rows = "".join(f'<setting id="{name}">{value}</setting>' for name, value in SETTINGS.items())
    (home.folder / ".kodi/userdata/guisettings.xml").write_text(f'<settings version="2">{rows}</settings>')
    home.sound_server()
    display = home.display("640x360")
    [program] = Path("/usr/lib").glob("*/kodi/kodi.bin")
    drawing = {"DISPLAY": display, "LIBGL_ALWAYS_SOFTWARE": "1", "LP_NUM_THREADS": "1"}
    home.start(program, "--windowing=x11", host=HOST, env=drawing)
    wait_for(lambda: is_listening(HOST, 8080), "Kodi", 60)
    hearthcast.serve("--no-player")
    wait_for(lambda: any("player" in device["roles"] for device in hearthcast.json("devices")), "Kodi's renderer", 60)
    return lambda: np.asarray(ImageGrab.grab(xdisplay=display))


def test_kodi_plays_a_chosen_track_tells_outcomes_and_ends_a_slide_show(home, hearthcast, screen):
    ears, film = Ears(home), collection.two_languages(home.folder)
    assert hearthcast.json("play", film)["delivery"]["method"] == "direct"
    wait_for_status(hearthcast, lambda s: s["position"] >= 1)
    assert hearthcast.json("volume", 80)["volume"] == 80
    assert 10 <= hearthcast.json("seek", 10)["position"] < 14

    hearthcast("tracks", "audio", "fr")
    wait_for(lambda: ears.pitch() == OTHER_PITCH, "the second sound track")
    wait_for(lambda: pattern.colour_error(picture := screen()) < 45 and pattern.time_shown(picture) >= 10, "the film")
    assert hearthcast.json("pause")["state"] == "paused"
    assert ask("Player.GetProperties", playerid=1, properties=["speed"]) == {"speed": 0}
    assert hearthcast.json("stop")["state"] == "stopped"

    # Kodi 20 loses the first photo of each run, whoever sends it.
    slides = [home.folder / "First.png", collection.file(home.folder, "phone.heic"), home.folder / "Last.png"]
    Image.new("RGB", (320, 180), "black").save(slides[0])
    Image.new("RGB", (320, 180), "white").save(slides[2])
    hearthcast("play", *slides, "--slide", 4)
    wait_for(lambda: pattern.colour_error(picture := screen()) < 45 and pattern.time_shown(picture) < 1, "the photo")
    wait_for(lambda: screen()[180, 320].min() > 230, "the last slide")
    # The last slide stays up, and the state is then Kodi's own word for a photo, which changed in version 21.
    version = ask("Application.GetProperties", properties=["version"])["version"]["major"]
    state = "stopped" if version < 21 else "playing"
    wait_for_status(hearthcast, lambda s: (s["title"], s["state"]) == ("Last", state))
