"""Rooms as AirPlay speakers: pyatv and PulseAudio send, and the sound is heard where it comes out."""

import base64
import contextlib
import os
import re
import shutil
import signal
import socket
from pathlib import Path

import numpy as np
from cryptography.hazmat.primitives.asymmetric import padding
from cryptography.hazmat.primitives.serialization import load_pem_private_key
from harness.iphone import Sender
from harness.library import fetch
from harness.peers import gmediarender
from harness.player import RATE, Ears, encode
from harness.player import signal as tone_of_440_hz
from harness.players import children, queued, wait_for_status
from harness.processes import is_listening, wait_for
from harness.rooms import hubs_in_rooms, music, wait_until_together
from PIL import Image


def noise(seconds, seed):
    """No sample of it is as quiet as dither."""
    return np.random.default_rng(seed).integers(2, 9000, (seconds * RATE, 2)).astype("<i2")


def heard_by(ears):
    """Less the dither of the silence with which shairport-sync leads in."""
    sound = ears.sound()
    return sound[(np.abs(sound) > 1).any(axis=1).argmax() :]


def send_by_pulseaudio(home, hearthcast, port, frames):
    """It sends encrypted ALAC, as Apple's senders do."""
    server = f"/run/sender-{len(home.processes)}"
    sink = (
        f"module-raop-sink server=[{hearthcast.address}]:{port} protocol=UDP encryption=RSA codec=ALAC sink_name=room"
    )
    home.start(
        *("pulseaudio", "-n", "--exit-idle-time=-1", "--disable-shm", "--use-pid-file=no"),
        *("-L", f"module-native-protocol-unix auth-anonymous=1 socket={server}", "-L", sink),
        host=4,
        env={"PULSE_RUNTIME_PATH": server + "-runtime"},
    )
    wait_for(
        lambda: "room" in home.run("pactl", "-s", server, "list", "short", "sinks", check=False).stdout, "its sink"
    )
    # It flushes as soon as its last sample is sent, two seconds before that is due, so silence follows.
    second = np.zeros((RATE, 2), "<i2")
    file = home.folder / encode(home, "pulse.wav", np.concatenate([second, frames, *[second] * 5]))
    # A stream that arrives while its sink is connecting can make it abort, so it is given the whole sound first.
    home.run("pactl", "-s", server, "upload-sample", file, "sound")
    home.run("pactl", "-s", server, "play-sample", "sound", "room")


def signed_by(room):
    """What a room signs when a phone challenges it, which must hold the id under which it is announced."""
    challenge = base64.b64encode(bytes(range(16))).decode().rstrip("=")
    with socket.create_connection((room["address"], room["port"]), 10) as connection:
        connection.sendall(f"OPTIONS * RTSP/1.0\r\nCSeq: 1\r\nApple-Challenge: {challenge}\r\n\r\n".encode())
        signature = re.search(rb"Apple-Response: (\S+)", connection.recv(4096))[1]
    program = Path(shutil.which("shairport-sync")).read_bytes()
    key = load_pem_private_key(re.search(rb"-----BEGIN RSA.*?-----END RSA PRIVATE KEY-----", program, re.S)[0], None)
    return key.public_key().recover_data_from_signature(base64.b64decode(signature + b"=="), padding.PKCS1v15(), None)


def is_running(process_id):
    with contextlib.suppress(OSError):
        return Path(f"/proc/{process_id}/stat").read_text().rsplit(")", 1)[1].split()[0] != "Z"
    return False


def test_the_same_samples_come_out_of_this_machine(home, hearthcast):
    home.sound_server()
    hearthcast.serve("--name", "Hall")
    phone = Sender(home)
    hearthcast.wait_for_device("Hall")
    assert hearthcast.json("airplay") == []
    port = hearthcast.json("airplay", "on", "-d", "Hall")["port"]

    # shairport-sync mutes a stream's first nine packets.
    sent = noise(2, seed=1)
    file = encode(home, "noise.wav", np.concatenate([np.zeros((RATE // 4, 2), "<i2"), sent]))
    ears = Ears(home)
    phone.play("Hall", home.folder / file, title="Blue")
    assert np.array_equal(heard_by(ears), sent)
    assert phone("outcome") == "played"
    wait_for_status(hearthcast, lambda status: status["state"] == "stopped", "Hall")

    sent, ears = noise(2, seed=2), Ears(home)
    send_by_pulseaudio(home, hearthcast, port, sent)
    assert np.array_equal(heard_by(ears), sent)


def test_a_phone_plays_on_gmediarender_and_its_queue_is_kept(home, hearthcast):
    home.sound_server()
    renderer = gmediarender(home, silent=False)
    hearthcast.serve("--no-player")
    phone, ears = Sender(home), Ears(home)
    hearthcast.wait_for_device("Kitchen")
    port = hearthcast.json("airplay", "on", "-d", "Kitchen")["port"]
    hearthcast("play", home.tone("a.flac", 90, 1000), home.tone("b.flac", 90, 1500), "-d", "Kitchen")
    hearthcast("next", "-d", "Kitchen")
    wait_for(lambda: ears.pitch() == 1500, "the queue's tone")

    Image.new("RGB", (300, 300), "teal").save(cover := home.folder / "cover.jpg")
    names = {"title": "Blue <&> “Côte”", "artist": "Joni", "album": "Songs"}
    phone.play("Kitchen", home.tone("phone.wav", 90, 700), cover=cover, volume=80, **names)
    wait_for(lambda: ears.pitch() == 700, "the phone's tone")
    status = wait_for_status(hearthcast, lambda s: names.items() <= s.items() and s["volume"] == 80, "Kitchen")
    assert hearthcast.request("GET", status["artwork"].removeprefix("/api/v1")).body == cover.read_bytes()
    on_player = hearthcast.json("call", "AVTransport", "GetMediaInfo", "-d", "Kitchen")["CurrentURIMetaData"]
    assert "Joni" in on_player
    assert fetch(re.search("albumArtURI[^>]*>([^<]+)", on_player)[1]).body == cover.read_bytes()

    phone("retitle", "The next song")
    phone("volume", 60)
    wait_for_status(hearthcast, lambda s: (s["title"], s["volume"]) == ("The next song", 60), "Kitchen")
    wait_for(lambda: "Another - The next song" in renderer.output, "the title on the player")

    phone("pause")
    wait_for_status(hearthcast, lambda status: status["state"] == "stopped", "Kitchen")
    wait_for(lambda: ears.pitch() == 0, "silence")
    phone("resume")
    wait_for(lambda: ears.pitch() == 700, "the phone's tone again")
    assert hearthcast.json("status", "-d", "Kitchen")["title"] == "The next song"

    # Going back to the queue hangs up on the phone, and the room stays open to the next.
    receiver = children(hearthcast.hub, "shairport-sync")
    assert queued(hearthcast, "-d", "Kitchen") == ["a", "b"]
    hearthcast("queue", "play", 2, "-d", "Kitchen")
    wait_for(lambda: children(hearthcast.hub, "shairport-sync") not in ([], receiver), "a new receiver")
    wait_for(lambda: ears.pitch() == 1500 and is_listening(1, port), "the queue's tone again")
    send_by_pulseaudio(home, hearthcast, port, tone_of_440_hz(20 * RATE))
    wait_for(lambda: ears.pitch() == 440, "PulseAudio's tone")
    assert hearthcast.json("status", "-d", "Kitchen")["title"] == "AirPlay"

    hearthcast("airplay", "off", "-d", "Kitchen")
    wait_for(lambda: children(hearthcast.hub, "shairport-sync") == [] and phone("rooms") == {}, "the receiver's end")
    hearthcast("resume", "-d", "Kitchen")
    wait_for(lambda: ears.pitch() == 1500, "the queue's tone once more")


def test_a_whole_group_plays_it_in_sync(home):
    (hall, _), rooms = hubs_in_rooms(home, "Hall", "Porch")
    phone = Sender(home)
    hall("group", "join", "Hall", "-d", "Porch")
    hall("airplay", "on", "-d", "Porch")
    phone.play("Porch", music().file(home, "music.wav", "-ar", RATE), title="Blue")
    wait_until_together(*rooms)
    assert hall.json("status", "-d", "Hall")["title"] == "Blue"


def test_a_receiver_is_guarded_supervised_and_ends_with_the_hub(home, hearthcast):
    gmediarender(home)
    password = 'a"b\\c; é'
    assert "No hub is running" in hearthcast("airplay", "on", "-d", "Kitchen", "--password", password).stderr
    with socket.create_server(("", 8750)):
        hub = hearthcast.serve("--no-player")
        phone = Sender(home)
        room = phone.find("Kitchen")
    assert (room["port"], room["text"]["pw"]) == (8751, "true")
    assert bytes.fromhex(room["id"]) in signed_by(room)

    tone = home.tone("phone.wav")
    phone.play("Kitchen", tone, password="wrong")
    assert phone("outcome") == "AuthenticationError"
    phone.play("Kitchen", tone, password=password, title="Blue")
    wait_for_status(hearthcast, lambda status: (status["state"], status["title"]) == ("playing", "Blue"), "Kitchen")

    [first] = children(hub, "shairport-sync")
    os.kill(int(first), signal.SIGKILL)
    wait_for(lambda: children(hub, "shairport-sync") not in ([], [first]), "another receiver")
    assert "AirPlay to Kitchen has stopped" in hub.output
    wait_for_status(hearthcast, lambda status: status["state"] == "stopped", "Kitchen")

    hearthcast("devices", "rename", "Kitchen", "Scullery")
    assert phone.find("Scullery")["id"] == room["id"]
    started = children(hub, "shairport-sync") + children(hub, "dbus-daemon")
    assert len(started) == 2
    hub.kill()
    wait_for(lambda: not any(map(is_running, started)), "the children's end")


def test_what_is_missing_is_named(home, hearthcast):
    gmediarender(home)
    (programs := home.folder / "bin").mkdir()
    (programs / "dbus-daemon").symlink_to(shutil.which("dbus-daemon"))
    for words in ["airplay", "on", "-d", "Kitchen"], ["doctor"]:
        done = hearthcast(*words, env={"PATH": str(programs)}, check=False)
        assert done.returncode == 1 and "`sudo apt install shairport-sync`" in done.stdout + done.stderr
    assert hearthcast.json("airplay") == []
