"""The kits' examples, built by scripts/build-examples as a package of their own."""

from harness.peers import EmulatedRoku, gmediarender
from harness.processes import ROOT, wait_for

BUILT = ROOT / ".build/examples/debug"


def test_roku_kit(home):
    roku = EmulatedRoku(home)
    assert "Emulated App 1" in home.run(BUILT / "roku-example", roku.address).stdout
    assert roku.received() == ["Home"]


def test_upnp_kit(home, hearthcast):
    gmediarender(home)
    song = home.tone("web/song.mp3")
    home.start("python3", "-m", "http.server", "-d", song.parent, 8000, host=4).wait_for_port(4, 8000)
    assert "Kitchen" in home.run(BUILT / "upnp-example", "http://192.168.77.4:8000/song.mp3").stdout
    wait_for(lambda: hearthcast.json("status", "-d", "Kitchen")["state"] == "playing")


def test_beam_kit(home, hearthcast):
    hearthcast.start("share", "--approve", "all", env={"DISPLAY": home.display()}).wait_for_port(1, 52345)
    assert "A keyframe of" in home.run(BUILT / "beam-example", hearthcast.address, host=2).stdout
