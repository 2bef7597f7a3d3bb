"""Groups with live sound, and with rooms that only fetch addresses."""

import contextlib
import socket
import subprocess
import threading

from harness.listening import TONES
from harness.peers import gmediarender
from harness.processes import wait_for
from harness.radio import Directory
from harness.roku import Roku
from harness.rooms import (
    MILLISECOND,
    RATE,
    Room,
    groups,
    hubs_in_rooms,
    music,
    recorded_rooms,
    serve_room,
    wait_for_exact,
    wait_until_together,
)
from harness.upnp_peers import sonos
from soco import SoCo


def test_a_station_and_a_rokus_sound_are_heard_in_every_room(home):
    roku, directory = Roku(home, host=3), Directory(home, host=4)
    (hub, _), rooms = hubs_in_rooms(home, "Hall", "Den")
    hub("group", "join", "Hall", "-d", "Den")
    station = directory["Harbour Jazz"]
    hub("radio", "add", "Jazz", directory.streams / station.id)
    hub("play", "Jazz", "-d", "Den")
    for room in rooms:
        room.wait_for_pitch(station.pitch)

    hub.wait_for_device("Lounge")
    listener = hub.start("listen", "--on", "Den", "-d", "Lounge")
    for room in rooms:
        room.wait_for_pitch(*TONES)
    wait_for(lambda: roku["videoDelay"], "the picture to wait for the rooms")
    listener.stop()
    wait_for(lambda: roku["audioDestination"] is None, "the TV's sound")


def test_gmediarender_plays_near_an_exact_room_and_a_delay_moves_it(home, hearthcast):
    hall, kitchen = recorded_rooms(home, 2)
    gmediarender(home, silent=False, env=kitchen.env)
    serve_room(hearthcast, "Hall", hall)
    wait_for_exact(hearthcast, "Hall")
    hearthcast.wait_for_device("Kitchen")
    hearthcast("group", "join", "Hall", "-d", "Kitchen")
    assert groups(hearthcast, "sync") == [["exact", "near"]]
    hearthcast("play", music().file(home, "song.flac"), "-d", "Kitchen")
    span = wait_until_together(hall, kitchen, within=RATE)
    behind = kitchen.lag(*span) - hall.lag(*span)
    print("Behind by", behind / MILLISECOND, "ms")

    for delay in 300, -200:
        hearthcast("group", "delay", delay, "-d", "Kitchen")
        span = wait_until_together(hall, kitchen, later=behind + delay * MILLISECOND, within=50 * MILLISECOND)
        print("Moved by", (kitchen.lag(*span) - hall.lag(*span) - behind) / MILLISECOND, "ms for", delay)

    hearthcast("group", "leave", "-d", "Kitchen")
    kitchen.wait_for_silence()
    hall.wait_for_music()


def overheard_station(home, speaker):
    """The MP3 that the hub sends to a simulator, decoded. Fetching it again would pass for the player starting anew."""
    room = Room(home.folder / "station.raw")
    room.path.touch()
    decode = f"ffmpeg -v error -f mp3 -probesize 4096 -i - -f s16le -ar {RATE} -flush_packets 1 -y {room.path}"
    # An ffmpeg that waits for input is slow to end, and a shell is not.
    decoder = home.start("sh", "-c", f"cat | {decode}", stdin=subprocess.PIPE, bufsize=0)
    every_protocol = socket.htons(3)
    wire = socket.socket(socket.AF_PACKET, socket.SOCK_DGRAM, every_protocol)
    wire.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1 << 22)
    # An IPv4 packet's destination, and then TCP's source port.
    wanted = socket.inet_aton(speaker) + (8721).to_bytes(2)

    def overhear():
        with wire, contextlib.suppress(BrokenPipeError):
            while decoder.poll() is None:
                packet, (interface, *_) = wire.recvfrom(1 << 16)
                if interface == "lan0" and packet[16:22] == wanted:
                    decoder.stdin.write(packet[20 + 4 * (packet[32] >> 4) :])

    threading.Thread(target=overhear, daemon=True).start()
    return room


def test_a_sonos_is_given_the_groups_sound_as_a_station(home, hearthcast):
    [hall] = recorded_rooms(home, 1)
    _, addresses = sonos(home, "Den", host=3)
    serve_room(hearthcast, "Hall", hall)
    wait_for_exact(hearthcast, "Hall")
    hearthcast.wait_for_device("Den")
    hearthcast("group", "join", "Hall", "-d", "Den")
    assert (groups(hearthcast), groups(hearthcast, "sync")) == ([["Hall", "Den"]], [["exact", "near"]])
    den = overheard_station(home, addresses["Den"])
    hearthcast("play", music().file(home, "song.flac"), "-d", "Den")
    hall.wait_for_music()

    speaker = SoCo(addresses["Den"])
    assert speaker.get_current_media_info()["uri"].startswith("x-rincon-mp3radio:")
    den.wait_for_music()

    hearthcast("group", "leave", "-d", "Den")
    wait_for(lambda: speaker.get_current_transport_info()["current_transport_state"] == "STOPPED", "it to stop")
