"""TVs and rooms in Apple Home, driven by aiohomekit."""

import signal
import sys

from harness.hearthcast import request
from harness.iphone import HomeApp
from harness.peers import gmediarender, judge, needs_judges
from harness.player import Ears
from harness.players import wait_for_status
from harness.processes import wait_for
from harness.roku import known_roku

TELEVISION, SPEAKER = "D8", "113"
ACTIVE, INPUT, NAME, KEY, MUTE, STEP, VOLUME = "B0", "E7", "E3", "E1", "11A", "EA", "119"


@needs_judges
def test_the_judge_passes_and_its_keys_arrive(home, hearthcast):
    roku = known_roku(home, hearthcast)
    hearthcast.serve("--no-player")
    code = hearthcast.json("homekit", "on")["code"]
    verdict = home.run(sys.executable, judge("homekit_judge.py"), "Lounge", code, "--strict", host=4, timeout=90)
    assert "removing the last admin" in verdict.stdout
    wanted = ["Up", "Down", "Left", "Right", "Select", "Back", "Play", "Home", "VolumeUp"]
    wait_for(lambda: roku.keys()[-len(wanted) :] == wanted, "the keys")


def test_a_roku_is_a_television_and_stays_paired(home, hearthcast):
    roku = known_roku(home, hearthcast)
    assert hearthcast.json("homekit") == []
    said = hearthcast("homekit", "on")
    [accessory] = hearthcast.json("homekit")
    assert accessory["code"] in said.stdout and "No hub is running" in said.stderr
    hub = hearthcast.serve("--no-player")
    phone = HomeApp(home, home.folder / "keychain.json")
    announced = wait_for(lambda: phone("announcement", "Lounge"), "the accessory")
    assert (announced["ci"], announced["sf"]) == ("31", "1")
    refusal = request(hearthcast.address, announced["port"], "GET", "/accessories")
    assert (refusal.status, refusal.json) == (470, {"status": -70401})

    phone.pair(accessory)
    tv, speaker = phone.ids(TELEVISION), phone.ids(SPEAKER)
    inputs = wait_for(lambda: "Netflix" in (found := phone.inputs()) and found, "the apps")
    phone("subscribe", [tv[ACTIVE], tv[INPUT], speaker[MUTE]])
    roku("launch", "12")
    phone.wait_for_event(tv[INPUT], inputs["Netflix"])
    phone.write({speaker[MUTE]: True, tv[NAME]: "Big TV"})
    wait_for(lambda: roku["muted"], "muting")
    phone.write({tv[ACTIVE]: 0})
    wait_for(lambda: roku["power"] != "on", "standby")
    # A scene.
    phone.write({tv[INPUT]: inputs["YouTube"], tv[ACTIVE]: 1})
    wait_for(lambda: (roku["power"], roku["app"]) == ("on", "837"), "the scene")

    # A TV that does not answer holds up no read and no write.
    roku.simulator.process.send_signal(signal.SIGSTOP)
    phone.write({tv[KEY]: 4})
    assert phone("read", tv[NAME]) == "Big TV"
    roku.simulator.process.send_signal(signal.SIGCONT)

    number = int(phone("announcement", "Lounge")["c#"])
    assert hub.stop() == 0
    roku("uninstall", "12")
    hearthcast.serve("--no-player")
    phone("connect")
    del inputs["Netflix"]
    wait_for(lambda: phone.inputs() == inputs, "the other apps under their former identifiers")
    assert (phone.ids(TELEVISION), phone("read", tv[NAME])) == (tv, "Big TV")
    wait_for(lambda: int(phone("announcement", "Lounge")["c#"]) == number + 1, "the next configuration number")
    phone.write({tv[KEY]: 8})
    wait_for(lambda: roku.keys()[-1] == "Select", "a key")

    assert [each["paired"] for each in hearthcast.json("homekit")] == [True]
    assert hearthcast.json("homekit", "off") == []
    assert not hearthcast.json("homekit", "on")["paired"]
    wait_for(lambda: (now := phone("announcement", "Lounge")) and now["id"] != announced["id"], "a new accessory")


def test_a_scene_starts_a_favourite_in_a_room(home, hearthcast):
    home.sound_server()
    home.tone("music/Morning & Co.flac", 90, 1000)
    home.tone("music/evening.flac", 90, 1500)
    gmediarender(home, silent=False)
    hearthcast.serve("--no-player", "--media", home.folder / "music")
    phone, ears = HomeApp(home, home.folder / "keychain.json"), Ears(home)
    hearthcast.wait_for_device("Kitchen")
    phone.pair(hearthcast.json("homekit", "on", "-d", "Kitchen"))
    assert list(phone.inputs()) == ["Queue"]
    for name in "evening", "Morning & Co":
        wait_for(lambda name=name: hearthcast("favourite", "add", name, check=False).returncode == 0, "the scan")
    inputs = wait_for(lambda: len(found := phone.inputs()) == 3 and found, "the favourites")
    tv, speaker = phone.ids(TELEVISION), phone.ids(SPEAKER)
    phone("subscribe", [tv[ACTIVE], speaker[VOLUME]])

    phone.write({tv[ACTIVE]: 1, tv[INPUT]: inputs["Morning and Co"], speaker[VOLUME]: 70})
    wait_for(lambda: ears.pitch() == 1000, "the favourite")
    phone.write({speaker[STEP]: 0})
    wait_for_status(hearthcast, lambda status: status["volume"] == 73, "Kitchen")
    phone.wait_for_event(speaker[VOLUME], 73)
    phone.write({tv[ACTIVE]: 0})
    wait_for(lambda: ears.pitch() == 0, "silence")
    hearthcast("resume", "-d", "Kitchen")
    phone.wait_for_event(tv[ACTIVE], 1)

    hearthcast("devices", "forget", "Kitchen")
    assert hearthcast.json("homekit") == []
