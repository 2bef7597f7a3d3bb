"""The hub leads the `sendspin` player in each of its dialects, judged by what comes out of it."""

import pytest
from harness.processes import address
from harness.rooms import MILLISECOND, RATE, groups, music, recorded_rooms, wait_for_exact, wait_until_together
from harness.sendspin import CLEAR_TEXT, CURRENT, EARLY_NOISE, sendspin

# These players reach PulseAudio through PortAudio and ALSA's plugin, whose delay they know only roughly.
ROUGHLY = 150 * MILLISECOND
DIAL = ["--url", f"ws://{address(1)}:8927/sendspin"]


@pytest.mark.parametrize(
    ("version", "form", "options"),
    [
        (CURRENT, "flac:48000:24:2", []),
        (CURRENT, "pcm:48000:16:2", DIAL),
        (EARLY_NOISE, "flac:48000:16:2", []),
        (CLEAR_TEXT, "pcm:44100:24:2", []),
        (CLEAR_TEXT, "flac:48000:16:2", DIAL),
    ],
    ids=["current", "current dialling", "early Noise", "clear text", "clear text dialling"],
)
def test_a_player_is_found_and_plays_pauses_and_is_turned_down(home, hearthcast, version, form, options):
    [room] = recorded_rooms(home, 1)
    hearthcast.serve("--no-player", "--verbose").wait_for_port(1, 8927)
    player = sendspin(home, "Den", room, "--audio-format", form, *options, version=version)
    song = music().file(home, "song.flac")
    wait_for_exact(hearthcast, "Den")

    hearthcast("play", song, "-d", "Den")
    room.wait_for_music()
    codec, rate, bits, _ = form.split(":")
    assert f"{codec} {rate}hz/{bits}-bit" in player.output.lower()
    # While it waits for the answer to its hello, the oldest player talks to no other leader.
    assert "Handshake with server timed out" not in player.output

    hearthcast("pause", "-d", "Den")
    room.wait_for_silence()
    hearthcast("seek", 20, "-d", "Den")
    resumed = room.now
    hearthcast("resume", "-d", "Den")
    span = room.wait_for_music()
    assert 0 <= room.lag(*span) + 20 * RATE - resumed < 10 * RATE

    hearthcast("volume", 50, "-d", "Den")
    room.wait_for_gain(0.5**1.5)
    hearthcast("mute", "on", "-d", "Den")
    room.wait_for_silence()


def test_the_three_dialects_play_in_one_group(home, hearthcast):
    rooms = recorded_rooms(home, 3)
    hearthcast.serve("--no-player", "--verbose")
    players = {"Den": CURRENT, "Hall": EARLY_NOISE, "Loft": CLEAR_TEXT}
    for host, (room, name) in enumerate(zip(rooms, players, strict=True), 2):
        sendspin(home, name, room, version=players[name], host=host)
    wait_for_exact(hearthcast, *players)
    hearthcast("group", "join", "Den", "-d", "Hall")
    hearthcast("play", music().file(home, "song.flac"), "-d", "Hall")
    hearthcast("group", "join", "Den", "-d", "Loft")
    assert (groups(hearthcast), groups(hearthcast, "sync")) == ([list(players)], [["exact"] * 3])
    wait_until_together(*rooms, within=ROUGHLY)


@pytest.mark.parametrize(
    ("version", "location"),
    [(CURRENT, address(2)), (CLEAR_TEXT, f"http://{address(2)}:8928/sendspin")],
    ids=["current", "clear text"],
)
def test_a_lone_command_plays_to_a_player_that_was_added_by_hand(home, hearthcast, version, location):
    [room] = recorded_rooms(home, 1)
    home.firewall("meta l4proto udp drop")
    sendspin(home, "Den", room, version=version)
    hearthcast("devices", "add", location)
    command = hearthcast.start("play", music().file(home, "song.flac"), "-d", "Den")
    room.wait_for_music()
    command.stop()
    room.wait_for_silence()
