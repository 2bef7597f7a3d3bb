"""What every way of installing must be able to do, judged by other people's programs and by what arrives."""

import shutil

from harness.library import Directory, fetch, thumbnail
from harness.peers import EmulatedRoku
from harness.processes import wait_for
from harness.screens import Desktop, Share, wait_for_picture
from harness.webrtc import SMALL, Sender, Viewer
from PIL import Image

MEDIA = "/srv/media"


def fill(home, machine, folder=MEDIA):
    """An MP3, a FLAC that the kitchen refuses, and a photo."""
    (machine / folder).mkdir(parents=True, exist_ok=True)
    shutil.copy(home.tone("a.mp3", 60, 440, "-metadata", "title=Tom & Jérry"), machine / folder)
    shutil.copy(home.tone("b.flac", 60, 1000, "-metadata", "title=Lossless"), machine / folder)
    Image.new("RGB", (2000, 1500), "blue").save(machine / folder / "sea.jpg")


def scan_play_and_convert(hearthcast, ears):
    wanted = {"tracks": 2, "photos": 1}
    wait_for(lambda: wanted.items() <= hearthcast.json("media")["totals"].items(), "the scan")
    [photo] = Directory(hearthcast).search('dc:title = "sea"')
    assert thumbnail(photo.res[-1].uri)[1] == "B"
    hearthcast.wait_for_device("Kitchen")
    hearthcast("play", "Tom & Jérry", "-d", "Kitchen")
    wait_for(lambda: ears.pitch() == 440, "the MP3")
    assert hearthcast.json("play", "Lossless", "-d", "Kitchen")["uri"].endswith(".wav")
    wait_for(lambda: ears.pitch() == 1000, "the converted FLAC")
    hearthcast("stop", "-d", "Kitchen")


def press_keys(home, hearthcast):
    roku = EmulatedRoku(home)
    hearthcast("key", "home", "up", "select", "-d", "192.168.77.2")
    assert roku.received() == ["Home", "Up", "Select"]


def share_screens(home, hearthcast):
    screen = Desktop(home, SMALL).paint("#e0c080")
    share = Share(hearthcast, screen.env, "--approve", "all")
    wait_for_picture(screen.picture, Viewer(home, "H264").post(share.link + "whep").picture)
    hearthcast.machine.shell("pkill --full '^hearthcast share'")
    # The hub itself recodes this one.
    sender = Sender(home, "VP8").share(hearthcast)
    wait_for_picture(sender.picture, Viewer(home, "H264").post(sender.whep).picture)
    sender.hang_up()


def main_job(home, hearthcast, ears):
    assert b"<script" in fetch(hearthcast.url + "/").body
    scan_play_and_convert(hearthcast, ears)
    press_keys(home, hearthcast)
    share_screens(home, hearthcast)
