"""A group takes the files that a room takes."""

from harness.players import wait_for_status
from harness.rooms import hubs_in_rooms

FORMATS = {
    "cd.mp3": "-ar 44100 -ac 2",
    "phone.m4a": "-ar 44100 -ac 2 -c:a aac",
    "lossless.m4a": "-ar 96000 -ac 2 -c:a alac",
    "speech.ogg": "-ar 22050 -ac 1",
    "surround.flac": "-ar 48000 -ac 6",
    "studio.wav": "-ar 192000 -ac 2 -c:a pcm_s24le",
    "old.wma": "-ar 32000 -ac 2",
    "film.mkv": "-f lavfi -i color=size=64x48:rate=5:duration=60 -c:a ac3 -ar 48000 -ac 6",
}


def test_each_format_is_heard_at_its_pitch_and_can_be_sought(home):
    (hub, _), rooms = hubs_in_rooms(home, "Hall", "Den")
    hub("group", "join", "Hall", "-d", "Den")
    for number, (name, options) in enumerate(FORMATS.items()):
        pitch = 400 + 200 * number
        file = home.folder / name
        home.run("ffmpeg", "-v", "error", "-f", "lavfi", "-i", f"sine={pitch}:duration=60", *options.split(), file)
        hub("play", file, "-d", "Den")
        wait_for_status(hub, lambda status: status["state"] == "playing", "Den")
        hub("seek", "40", "-d", "Den")
        wait_for_status(hub, lambda status: status["state"] == "playing" and status["position"] >= 40, "Den")
        for room in rooms:
            room.wait_for_pitch(pitch)
