"""A picture and a sound that tell their own time, and the judging of what comes out of a player's address.

The picture has four coloured corners, which show a turn or a wrong colour, and a white bar that grows with time.
The sound rises by a step each second.
"""

import io
import json
import subprocess
from dataclasses import dataclass

import numpy as np
from PIL import Image

from .library import fetch

CORNERS = np.array([(200, 40, 40), (40, 180, 40), (40, 40, 200), (200, 180, 40)])
# The seconds in which the bar crosses the picture.
SPAN = 40
# The pitch of any track that is not the main one.
OTHER_PITCH = 3500
TO_HDR = "format=gbrp,zscale=tin=bt709:pin=bt709:min=gbr:rin=pc:p=bt2020:m=2020_ncl:r=tv:npl=203"
TO_SDR = "zscale=t=linear:npl=203,format=gbrpf32le,zscale=p=bt709:t=bt709"


def ffmpeg(*words):
    command = ["ffmpeg", "-nostdin", "-v", "error", "-y", *map(str, words)]
    done = subprocess.run(command, capture_output=True, timeout=200)
    assert done.returncode == 0, f"{done.stderr.decode()} from {command}"
    return done.stdout


def probe(source, *options):
    command = ["ffprobe", "-v", "error", "-show_streams", "-show_format", "-of", "json", *options, str(source)]
    return json.loads(subprocess.run(command, capture_output=True, check=True, timeout=60).stdout)


def picture(seconds):
    places = [(0, 0), (160, 0), (0, 90), (160, 90)]
    colours = ["0x{:02x}{:02x}{:02x}".format(*colour) for colour in CORNERS]
    corners = [f"drawbox={x}:{y}:160:90:{colour}:fill" for (x, y), colour in zip(places, colours, strict=True)]
    ground = ",".join([f"color=s=320x180:r=25:d={seconds}", *corners, "drawbox=0:74:320:32:black:fill"])
    overlay = f"overlay=W*t/{SPAN}-W:74:shortest=1,format=yuv420p"
    return f"{ground}[ground];color=white:s=320x32:r=25[bar];[ground][bar]{overlay}"


def sound(seconds):
    return f"aevalsrc='0.3*sin(2*PI*t*(300+50*floor(t)))':s=48000:d={seconds}"


def make(path, options, seconds=10, inputs=()):
    """Input 0 is the picture, 1 the sound, 2 another sound, and then come `inputs`. `options` is split at spaces."""
    path.parent.mkdir(parents=True, exist_ok=True)
    generated = [picture(seconds), sound(seconds), f"sine={OTHER_PITCH}:d={seconds}:r=48000"]
    sources = [word for source in generated for word in ("-f", "lavfi", "-i", source)]
    for source in inputs:
        # A line of Blu-ray subtitles lasts until the next.
        sources += [*["-fix_sub_duration"] * (source.suffix == ".sup"), "-i", source]
    words = options.split()
    if "-map" not in words:
        words = ["-map", "0", "-map", "1", *words]
    ffmpeg(*sources, *words, f"file:{path}")
    return path


def still():
    """The picture's first frame."""
    return Image.open(io.BytesIO(ffmpeg("-f", "lavfi", "-i", picture(1), "-frames", 1, "-f", "apng", "-")))


def colour_error(frame):
    """How far the worst corner of an RGB array is from its colour."""
    height, width = frame.shape[:2]
    found = np.array([frame[height * y // 8, width * x // 8] for y in (1, 7) for x in (1, 7)], int)
    return np.abs(found[:, :3] - CORNERS).max()


def time_shown(frame):
    return (frame[frame.shape[0] // 2, :, :3].min(axis=1) > 128).mean() * SPAN


def pitch(samples, rate):
    return round(np.abs(np.fft.rfft(samples)).argmax() * rate / len(samples))


def second_heard(frequency):
    return round((frequency - 300) / 50)


@dataclass
class Played:
    """What a player that reads an address to its end would show and sound."""

    video: dict | None
    frames: np.ndarray
    samples: np.ndarray

    FRAME_RATE, SAMPLE_RATE = 5, 8000

    @classmethod
    def of(cls, url, folder, turns=True, picks_default=False, seconds=120):
        """`turns` and `picks_default` say whether the player obeys a rotation, and the mark of a default track."""
        reading = reading_options(url)
        streams = probe(url, *reading)["streams"]
        video = next((s for s in streams if s["codec_type"] == "video"), None)
        sounds = [s for s in streams if s["codec_type"] == "audio"]
        sounds = [s for s in sounds if picks_default and s.get("disposition", {}).get("default")] or sounds
        frames, samples, outputs = folder / "frames.raw", folder / "samples.raw", []
        frames.write_bytes(b""), samples.write_bytes(b"")
        if video:
            steps = [f"fps={cls.FRAME_RATE}", *[TO_SDR] * is_hdr(video), "scale=320:180", "format=rgb24"]
            outputs += ["-map", f"0:{video['index']}", "-vf", ",".join(steps), "-t", seconds, "-f", "rawvideo", frames]
        if sounds:
            outputs += ["-map", f"0:{sounds[0]['index']}", "-ac", 1, "-ar", cls.SAMPLE_RATE, "-f", "s16le", samples]
        # A TV plays across the jumps in a recording's clock. What the hub has converted must have none.
        jumps = ["-dts_delta_threshold", 1] if "/cast/" in str(url) else []
        ffmpeg(*["-noautorotate"] * (not turns), *jumps, *reading, "-i", url, *outputs)
        if video:
            video["is_sideways"] = turns and any(d.get("rotation", 0) % 180 for d in video.get("side_data_list", []))
        return cls(video, np.fromfile(frames, "u1").reshape(-1, 180, 320, 3), np.fromfile(samples, "<i2"))

    @property
    def shape(self):
        wide, high = map(int, self.video.get("sample_aspect_ratio", "1:1").split(":"))
        ratio = self.video["width"] / self.video["height"] * (wide / high if wide else 1)
        return 1 / ratio if self.video["is_sideways"] else ratio

    def pitch_at(self, second):
        start = int((second + 0.3) * self.SAMPLE_RATE)
        return pitch(self.samples[start : start + self.SAMPLE_RATE * 2 // 5], self.SAMPLE_RATE)

    def check_picture(self, seconds, start=0):
        assert self.video, "no picture"
        assert abs(self.shape - 16 / 9) < 0.03, f"the shape is {self.shape:.2f}"
        assert abs(len(self.frames) / self.FRAME_RATE - (seconds - start)) <= 0.5, f"{len(self.frames)} frames"
        for number, frame in enumerate(self.frames):
            due = start + number / self.FRAME_RATE
            assert colour_error(frame) < 45, f"the colours at {due} s are off by {colour_error(frame)}"
            assert abs(time_shown(frame) - due) < 0.6, f"{time_shown(frame)} s is shown at {due} s"

    def check_sound(self, seconds, start=0):
        length = len(self.samples) / self.SAMPLE_RATE
        assert abs(length - (seconds - start)) < 0.25, f"{length} s of sound"
        heard = [second_heard(self.pitch_at(second)) for second in range(seconds - start)]
        assert heard == list(range(start, seconds)), f"the seconds heard are {heard}"


def reading_options(url):
    """Raw sound is described by its type alone."""
    if not str(url).endswith(".l16"):
        return []
    described = dict(fetch(url, "HEAD").headers.get_params())
    return ["-f", "s16be", "-ar", described["rate"], "-ac", described["channels"]]


def is_hdr(stream):
    return stream.get("color_transfer") in ("smpte2084", "arib-std-b67")
