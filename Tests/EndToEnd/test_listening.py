"""Private listening, from the simulated TV's Opus to a PulseAudio null sink."""

import signal
from concurrent.futures import ThreadPoolExecutor

import pytest
from harness.listening import AUDIBLE, TONES, Ear, listening_page, longest_silence, pitches
from harness.processes import wait_for
from harness.roku import known_roku

STATUS = "/devices/Lounge/listening"


@pytest.fixture
def roku(home, hearthcast):
    return known_roku(home, hearthcast)


def hears_unbroken_tones(ear):
    """Four seconds hold about 20 losses. A busy machine can itself stall the sound, so that much is tried thrice."""
    for _ in range(3):
        sound = ear.record(4)
        assert pitches(sound) == pytest.approx(TONES, abs=5)
        # Without concealment, the gaps would be short but add up to 5%.
        silent_share = (abs(sound).reshape(-1, 480).max(axis=1) < AUDIBLE).mean()
        if longest_silence(sound) <= 40 and silent_share < 0.02:
            return
    pytest.fail(f"a silence of {longest_silence(sound)} ms, and {silent_share:.1%} in all")


def has_its_sound_back(roku):
    wait_for(lambda: roku["audioDestination"] is None, "the TV's sound")


def test_plays_here_through_loss_and_reordering(home, hearthcast, roku):
    ear = Ear(home)
    roku("loss", 0.05)
    roku("ignore-rtcp", 3)
    listen = hearthcast.start("listen")
    hears_unbroken_tones(ear)
    assert roku.requests("client-version")
    assert listen.stop(signal.SIGINT) == 0
    has_its_sound_back(roku)
    assert roku.requests("goodbye")


def test_the_picture_waits_as_long_as_the_sound_takes(home, hearthcast, roku):
    ear = Ear(home)
    hearthcast("listen", "offset", "-40")
    hearthcast.serve()
    hearthcast.start("listen")
    wait_for(lambda: abs(ear.latency(roku) - 40 - roku["videoDelay"]) < 35, "lip sync")
    hearthcast("listen", "offset", "500")
    wait_for(lambda: abs(ear.latency(roku) + 500 - roku["videoDelay"]) < 35, "the new offset")
    assert "between -1000 and 1000" in hearthcast.fails("listen", "offset", "5000", code=2)


def test_the_tv_gets_its_sound_back_however_it_ends(home, hearthcast, roku):
    assert "sound output" in hearthcast.fails("listen")
    assert roku.requests("set-audio-output") == []
    Ear(home)

    def listening():
        listen = hearthcast.start("listen")
        wait_for(lambda: "Listening" in listen.output and roku["audioDestination"])
        return listen

    listening().stop(signal.SIGKILL)
    has_its_sound_back(roku)
    hearthcast.serve()
    listening().stop(signal.SIGKILL)
    has_its_sound_back(roku)
    listen = listening()
    hearthcast.hub.stop()
    has_its_sound_back(roku)
    assert listen.wait(20) == 1


def test_names_the_firewall_when_nothing_arrives(home, hearthcast, roku):
    Ear(home)
    home.firewall("udp dport 6970-6971 drop")
    said = hearthcast.fails("listen")
    assert "Lounge" in said and "firewall" in said and "6970 and 6971" in said
    has_its_sound_back(roku)


def test_two_browsers_listen_at_once(home, hearthcast, roku, browsers):
    hearthcast.serve()
    roku("loss", 0.05)
    ears, pages = [], []
    for host in (3, 4):
        ears.append(Ear(home))
        pages.append(listening_page(browsers, hearthcast, host))
    with ThreadPoolExecutor() as pool:
        list(pool.map(hears_unbroken_tones, ears))
    assert hearthcast.api("GET", STATUS)["listeners"] == 2
    assert len(roku.requests("set-audio-output")) == 1

    assert pages[0].evaluate("listening.stop(), listening.ended") is None
    assert hearthcast.api("GET", STATUS)["listeners"] == 1
    roku("loss", 0)
    wait_for(lambda: abs(ears[1].latency(roku) - roku["videoDelay"]) < 45, "lip sync")
    pages[1].close()
    has_its_sound_back(roku)

    page = listening_page(browsers, hearthcast, 3)
    roku("power", "standby")
    assert "switched off" in page.evaluate("listening.ended")


def test_a_bad_offer_leaves_the_tv_alone(hearthcast, roku):
    hearthcast.serve()
    assert hearthcast.request("POST", "/devices/Lounge/listeners", {"offer": "v=0"}).status == 400
    assert hearthcast.request("GET", "/devices/Lounge/sound?id=1").status in (403, 404)
    assert roku.requests("set-audio-output") == []
