"""Rooms that are recorded on one sample clock, and music in which any moment can be recognised."""

import subprocess
import threading
import time
from functools import cache, cached_property

import numpy as np

from .processes import wait_for

RATE = 48000
WINDOW = RATE // 10
MILLISECOND = RATE // 1000
# Far more than rooms are ever apart, and far less than a lost packet. The benchmark shows how close they are.
TOGETHER = 10 * MILLISECOND
QUIET = 8


class Music:
    """Stereo noise up to 4 kHz, which lossy codecs keep. Each side is unlike the other, and each moment unlike any."""

    def __init__(self, seconds):
        spectrum = np.fft.rfft(np.random.default_rng(1).standard_normal((seconds * RATE, 2)), axis=0)
        spectrum[4000 * seconds :] = 0
        sound = np.fft.irfft(spectrum, axis=0)
        self.frames = (sound / sound.std() * 4000).round().astype("<i2")

    def file(self, home, name, *options, start=0, end=None):
        """Writes the frames from `start` to `end` in the format that the name says. `options` go to ffmpeg."""
        command = ["ffmpeg", "-v", "error", "-f", "s16le", "-ar", RATE, "-ac", 2, "-i", "-", *options]
        home.run(*command, home.folder / name, stdin=None, input=self.frames[start:end].tobytes(), text=False)
        return home.folder / name

    @cached_property
    def outline(self):
        """The spectrum of every fourth sample, which is enough to search by."""
        return np.fft.rfft(self.frames[::4], axis=0)

    def find(self, window, side=0, near=None):
        """The frame at which a window of one channel starts, or None if it is not this side of the music."""
        if np.abs(window).max() <= QUIET:
            return None
        window = window.astype(float)
        if near is not None and (place := self.find_near(window, side, near)) is not None:
            return place
        scores = np.fft.irfft(self.outline[:, side] * np.fft.rfft(window[::4], len(self.frames) // 4).conj())
        return self.find_near(window, side, 4 * int(scores.argmax()))

    def find_near(self, window, side, near):
        low = max(near - MILLISECOND, 0)
        part = self.frames[low : max(near + MILLISECOND + len(window), 0), side].astype(float)
        if len(part) < len(window):
            return None
        scores = np.correlate(part, window)
        best = int(scores.argmax())
        likeness = scores[best] / np.linalg.norm(window) / np.linalg.norm(part[best : best + len(window)])
        return low + best if likeness > 0.4 else None


@cache
def music():
    return Music(60)


class Room:
    """Two channels of a raw recording that is still growing. Times are frames of that recording."""

    def __init__(self, path, number=0, rooms=1, env=None, stalls=()):
        self.path, self.number, self.rooms, self.env, self.stalls = path, number, rooms, env, stalls

    @property
    def now(self):
        return self.path.stat().st_size // (4 * self.rooms)

    def sound(self, start, end):
        size = 2 * self.rooms
        frames = np.fromfile(self.path, "<i2", (end - start) * size, offset=2 * start * size)
        return frames.reshape(-1, self.rooms, 2)[:, self.number]

    def lags(self, start, end, side=0):
        """For each tenth of a second, when the music must have begun for it to be heard then. NaN for anything else."""
        sound, lags, lag = self.sound(start, end)[:, 0], [], None
        for at in range(start, end - WINDOW + 1, WINDOW):
            place = music().find(sound[at - start :][:WINDOW], side, None if lag is None else at - lag)
            lag = lag if place is None else at - place
            lags.append(np.nan if place is None else lag)
        return np.array(lags)

    def flaws(self, start, end, side=0):
        """Each gap or jump of over a millisecond in the music, in words, unless the whole machine stalled then."""
        loud = np.flatnonzero(np.abs(self.sound(start, end)).max(axis=1) > QUIET)
        edges = np.array([-1, *loud, end - start])
        gaps = [(at, gap) for at, gap in zip(edges[:-1], np.diff(edges), strict=True) if gap > MILLISECOND]
        lags = self.lags(start, end, side)
        known = np.flatnonzero(~np.isnan(lags))
        jumps = [(n, by) for n, by in zip(known[1:], np.diff(lags[known]), strict=True) if abs(by) > MILLISECOND]
        flaws = [
            *((at, f"{gap / MILLISECOND:.0f} ms of silence") for at, gap in gaps),
            *((n * WINDOW, f"a jump of {-by / MILLISECOND:.0f} ms") for n, by in jumps),
            *((n * WINDOW, "not the music") for n in np.flatnonzero(np.isnan(lags))),
        ]
        excused = list(self.stalls)
        return [f"{what} at {at / RATE:.2f} s" for at, what in flaws if not any(int(start + at) in s for s in excused)]

    def is_untouched(self, start, end, sides=(0, 1)):
        """Whether it played the very samples of the music, with these sides of it on its left and its right."""
        sound = self.sound(start, end)
        place = music().find(sound[:WINDOW, 0], sides[0])
        return place is not None and np.array_equal(sound, music().frames[place : place + len(sound), sides])

    def wait_for(self, condition, what, seconds=1, timeout=30):
        """Waits for a stretch from now on of which `condition(start, end)` holds, and returns those two."""
        length, since = int(seconds * RATE), self.now

        def found():
            end = self.now
            return end - length >= since and condition(end - length, end) and (end - length, end)

        return wait_for(found, f"{what} in {self.path.name}, room {self.number + 1}", timeout)

    def wait_for_music(self, side=0, **options):
        return self.wait_for(lambda *span: self.lag(*span, side) is not None, "the music", **options)

    def wait_for_untouched_music(self, sides=(0, 1)):
        return self.wait_for(lambda *span: self.is_untouched(*span, sides), "the music's own samples")

    def wait_for_silence(self):
        return self.wait_for(lambda *span: np.abs(self.sound(*span)).max() <= QUIET, "silence", seconds=0.5)

    def wait_for_pitch(self, *pitches):
        """Of both channels, or of each, to 4 Hz."""

        def has_pitch(start, end):
            heard = np.abs(np.fft.rfft(self.sound(start, end), axis=0)).argmax(axis=0) * 2
            return np.abs(heard - pitches).max() <= 4

        return self.wait_for(has_pitch, f"{pitches} Hz", seconds=0.5)

    def wait_for_gain(self, gain):
        """Waits for the music at this factor of its level, give or take a tenth."""

        def has_gain(start, end):
            return abs(self.sound(start, end).std() / 4000 / gain - 1) < 0.1 and self.lag(start, end) is not None

        return self.wait_for(has_gain, f"a gain of {gain:.2f}", seconds=0.5)

    def lag(self, start, end, side=0):
        """When the music began, if it is heard throughout and keeps its pace. Other players drop and repeat frames."""
        if np.isnan(self.lags(start, start + WINDOW, side)).any():
            return None
        lags = self.lags(start, end, side)
        return int(np.median(lags)) if np.ptp(lags) <= 5 * MILLISECOND else None


def recorded_rooms(home, count):
    """Starts a sound server with a sink for each room. A program plays in a room when it is given the room's `env`."""
    channels = [f"aux{n}" for n in range(2 * count)]
    whole = f"norewinds=1 format=s16le rate={RATE} channels={len(channels)} channel_map={','.join(channels)}"
    parts = [
        f"module-remap-sink sink_name=room{n} master=null remix=no channels=2 channel_map=left,right"
        f" master_channel_map=aux{2 * n},aux{2 * n + 1}"
        for n in range(count)
    ]
    home.sound_server(sinks=[f"module-null-sink {whole}", *parts])
    path = home.folder / "rooms.raw"
    command = "parec -d null.monitor --fix-format --fix-rate --fix-channels --no-remap".split()
    with path.open("wb") as output:
        home.start(*command, f"--latency={4 * count * 20 * MILLISECOND}", stdout=output, stderr=subprocess.DEVNULL)
    wait_for(lambda: path.stat().st_size, "the recording")
    stalls = watch_for_stalls(home, Room(path, rooms=count))
    return [Room(path, n, count, {"PULSE_SINK": f"room{n}"}, stalls) for n in range(count)]


def watch_for_stalls(home, room):
    """A growing list of the ranges of frames around each time that this process was held up for 100 ms or more."""
    stalls, ended = [], threading.Event()

    def watch():
        frame, before = room.now, time.monotonic()
        while not ended.wait(0.02):
            now = time.monotonic()
            if now - before > 0.12:
                stalls.append(range(frame - WINDOW, frame + int((now - before + 0.4) * RATE)))
            frame, before = room.now, now

    threading.Thread(target=watch, daemon=True).start()
    home.undo.append(ended.set)
    return stalls


def wait_until_together(first, *others, within=TOGETHER, later=0, **options):
    """Waits until the others play the music `later` than the first, and returns the stretch in which they did."""

    def are_together(start, end):
        if (lead := first.lag(start, end)) is None:
            return False
        return all((lag := room.lag(start, end)) is not None and abs(lag - lead - later) <= within for room in others)

    return first.wait_for(are_together, "the same music as elsewhere", **options)


def serve_room(hearthcast, name, room, *options):
    """Starts a hub that plays in a room, with a monotonic clock that is unlike the other machines'."""
    own_clock = ["unshare", "--time", "--monotonic", 1000 * hearthcast.host]
    command = hearthcast.command("serve", "--verbose", "--name", name, *options)
    hearthcast.hub = hearthcast.home.start(*own_clock, *command, host=hearthcast.host, env=room.env)
    hearthcast.hub.wait_for_port(hearthcast.host, 8720)
    return hearthcast


def wait_for_exact(hearthcast, *names):
    """Waits until the hub knows that it can send these rooms samples."""
    for name in names:
        wait_for(lambda name=name: "sync" in hearthcast.wait_for_device(name)["features"], f"{name} to offer sync")


def groups(hearthcast, fact="name"):
    return [[member[fact] for member in group["members"]] for group in hearthcast.api("GET", "/rooms")]


def hubs_in_rooms(home, *names):
    """A hub for each name, on machines 1, 2 and so on, and their rooms. The first hub knows the others."""
    rooms = recorded_rooms(home, len(names))
    hubs = [serve_room(home.hearthcast(n + 1), name, rooms[n]) for n, name in enumerate(names)]
    wait_for_exact(hubs[0], *names)
    return hubs, rooms
