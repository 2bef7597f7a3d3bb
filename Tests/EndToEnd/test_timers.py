"""Sleep timers, alarms, and pausing everything."""

import signal

import numpy as np
import pytest
from harness import household
from harness.clock import serve_with_clock
from harness.household import serve_library
from harness.peers import gmediarender
from harness.player import RATE, Ears
from harness.players import wait_for_status
from harness.processes import wait_for
from harness.radio import Directory
from harness.upnp_peers import sonos
from soco import SoCo

BERLIN = {"TZ": "CET-1CEST,M3.5.0,M10.5.0/3"}
# The built-in sound's notes, as `Ears.pitch` rounds them.
CHIME = {520, 660, 780, 1050}


@pytest.fixture
def ears(home):
    home.sound_server()
    return Ears(home)


def wait_for_sleep(hearthcast):
    wait_for(lambda: hearthcast.api("GET", "/sleep-timers") == [], "the timer's end", 60)


def hear_chime(ears):
    heard = set()
    wait_for(lambda: heard.add(ears.pitch()) or CHIME <= heard, heard, 60)


def test_the_sound_fades_out_and_the_volume_comes_back(home, hearthcast, ears):
    gmediarender(home, silent=False)
    assert "running hub" in hearthcast.fails("sleep", "30m")
    hearthcast.serve("--no-player")
    hearthcast.wait_for_device("Kitchen")
    hearthcast("volume", 90)
    hearthcast("play", home.tone("song.flac", 200))
    wait_for(lambda: ears.pitch() == 440, "the song")
    assert "Kitchen sleeps in 30:00" in hearthcast("sleep", "30m").stdout
    hearthcast("sleep", 8)
    wait_for_sleep(hearthcast)

    sound = ears.sound()[:, 0].astype(int)
    levels = [np.abs(part).max() for part in np.array_split(sound, len(sound) // (RATE // 4))]
    fading = levels[np.argmax(levels) :]
    assert len({level for level in fading if level < 0.9 * fading[0]}) >= 3 and fading[-1] < fading[0] / 4, levels
    status = hearthcast.json("status")
    assert (status["state"], status["volume"]) == ("paused", 90)


def test_a_group_gets_its_volumes_back_though_the_hub_dies_in_the_fade(home, hearthcast):
    den, loft = map(SoCo, sonos(home, "Den", "Loft")[1].values())
    hub = hearthcast.serve("--no-player")
    hearthcast.wait_for_device("Den")
    hearthcast.wait_for_device("Loft")
    hearthcast("group", "join", "Den", "-d", "Loft")
    den.volume, loft.volume = 60, 40
    hearthcast("play", home.tone("song.flac", 200), "-d", "Den")

    def begin_to_fade(seconds):
        hearthcast("sleep", seconds, "-d", "Loft")
        wait_for(lambda: den.volume < 60 and loft.volume < 40, "the fade")

    begin_to_fade(10)
    hearthcast("sleep", "off")
    assert (den.volume, loft.volume, hearthcast.json("sleep")) == (60, 40, [])
    begin_to_fade(6)
    hub.stop(signal.SIGKILL)
    hearthcast.serve("--no-player")
    wait_for_sleep(hearthcast)
    assert (den.volume, loft.volume) == (60, 40)
    assert den.get_current_transport_info()["current_transport_state"] == "PAUSED_PLAYBACK"


def test_the_end_of_a_track_or_a_chapter_is_the_last_that_is_heard(home, hearthcast, ears):
    household.book(home)
    serve_library(hearthcast)
    hearthcast.wait_for_own_player("Hall")
    assert "nothing whose end is known" in hearthcast.fails("sleep", "end")
    hearthcast("volume", 70)
    for what, end in ([home.tone("one.flac", 60), home.tone("two.flac", 60, 900)], 60), (["ferry tales"], 40):
        hearthcast("play", *what)
        wait_for_status(hearthcast, lambda status: status["position"] >= 1)
        hearthcast("sleep", "end")
        hearthcast("seek", end - 6)
        wait_for_sleep(hearthcast)
        status = hearthcast.json("status")
        assert (status["state"], status["queueIndex"], status["volume"]) == ("paused", 0, 70)
        assert end - 4 <= status["position"] <= end + 1


class Morning:
    """A hub in Berlin on the night on which the clocks go forward, with gmediarender in the kitchen."""

    def __init__(self, home, hearthcast):
        gmediarender(home, silent=False)
        self.hearthcast, self.directory = hearthcast, Directory(home)
        self.clock = serve_with_clock(hearthcast, "--no-player", "--radio-directory", self.directory.url, env=BERLIN)
        self.clock.set("2027-03-27T21:00:00+00:00")
        hearthcast.wait_for_device("Kitchen")
        hearthcast("radio", "save", self.directory["Fjord Folk"].id)

    def comes(self, moment):
        self.clock.set(moment)
        # The hub looks at the clock every 20 s, and whenever an alarm changes.
        self.hearthcast("alarm", "remove", self.hearthcast.json("alarm", "add", "12:00")["id"])

    def alarm(self):
        return self.hearthcast.json("alarm")[0]


def test_an_alarm_rings_by_the_hubs_wall_clock(home, hearthcast, ears):
    morning = Morning(home, hearthcast)
    hearthcast("volume", 5)
    hearthcast("mute", "on")
    alarm = hearthcast.json("alarm", "add", "7:00", "fjord folk", "--days", "sun-mon", "--volume", 80)
    assert (alarm["next"], alarm["zone"]) == ("2027-03-28T05:00:00Z", "CEST")
    morning.directory.stop()
    morning.comes("2027-03-28T04:59:58+00:00")
    wait_for(lambda: ears.pitch() == morning.directory["Fjord Folk"].pitch, "the station")
    assert hearthcast.json("status")["volume"] == 80
    assert (morning.alarm()["next"], morning.alarm().get("problem")) == ("2027-03-29T05:00:00Z", None)

    hearthcast("stop")
    morning.comes("2027-03-29T09:00:00+00:00")
    wait_for(lambda: "did not ring" in morning.alarm().get("problem", ""), "the note that it was missed")
    assert hearthcast.json("status")["state"] == "stopped"


@pytest.mark.parametrize("is_dead_at_first", [True, False])
def test_a_dead_station_gives_way_to_the_built_in_sound(home, hearthcast, ears, is_dead_at_first):
    morning = Morning(home, hearthcast)
    hearthcast("alarm", "add", "7:00", "fjord folk")
    if is_dead_at_first:
        morning.directory.kill("Fjord Folk")
    morning.comes("2027-03-28T05:00:01+00:00")
    if not is_dead_at_first:
        wait_for(lambda: ears.pitch() == morning.directory["Fjord Folk"].pitch, "the station")
        morning.directory.kill("Fjord Folk")
    hear_chime(ears)
    wait_for(lambda: "Fjord Folk did not play" in morning.alarm().get("problem", ""), "the reason")
    assert not morning.alarm()["enabled"]


def test_a_bad_change_leaves_an_alarm_as_it_was(home, hearthcast):
    gmediarender(home)
    alarm = hearthcast.json("alarm", "add", "6:15", "--days", "weekdays")
    assert "not a time of day" in hearthcast.fails("alarm", "change", 1, "--time", "25:00", "--volume", 9, code=2)
    assert "names no days" in hearthcast.fails("alarm", "change", 1, "--days", "someday", code=2)
    assert "nothing" in hearthcast.fails("alarm", "change", 1, "nothing", "--time", "8:00")
    assert "no alarm 2" in hearthcast.fails("alarm", "off", 2)
    assert hearthcast.json("alarm") == [alarm]
    hearthcast("devices", "forget", "Kitchen")
    assert hearthcast.json("alarm") == []


def test_everything_is_paused_at_once(home, hearthcast):
    gmediarender(home)
    den = SoCo(sonos(home, "Den", "Loft", "Attic")[1]["Den"])
    hearthcast.serve("--no-player")
    for room in "Kitchen", "Den", "Loft", "Attic":
        hearthcast.wait_for_device(room)
    hearthcast("group", "join", "Den", "-d", "Loft")
    for room in "Kitchen", "Den":
        hearthcast("play", home.tone(f"{room}.flac", 200), "-d", room)
        wait_for_status(hearthcast, lambda status: status["state"] == "playing", room)
    hush = hearthcast.json("pause", "--all")
    assert {status["deviceName"] for status in hush["paused"]} == {"Kitchen", "Den", "Loft"}
    assert den.get_current_transport_info()["current_transport_state"] == "PAUSED_PLAYBACK"
    wait_for_status(hearthcast, lambda status: status["state"] == "paused", "Kitchen")
    assert "Nothing was playing" in hearthcast("pause", "--all").stderr
