"""Ears for private listening: what reaches a PulseAudio null sink, and a page that listens."""

import subprocess
import time

import numpy as np

RATE = 48000
AUDIBLE = 0.01
TONES = [440, 660]


class Ear:
    """A sound server of its own for the programs started next, and a recorder on its null sink."""

    def __init__(self, home):
        home.sound_server(RATE)
        self.home, self.env = home, dict(home.env)

    def chunks(self):
        """Yields 5 ms of stereo at a time, as it is played."""
        command = ["parec", "-d", "null.monitor", "--format=s16le", f"--rate={RATE}", "--latency-msec=5"]
        recorder = self.home.start(*command, env=self.env, stdout=subprocess.PIPE)
        try:
            while data := recorder.stdout.read(RATE // 200 * 4):
                yield np.frombuffer(data, "<i2").reshape(-1, 2) / 32768
        finally:
            recorder.stop()

    def record(self, seconds):
        """That much sound, from the first that is audible."""
        chunks = self.chunks()
        wait_until(chunks, audible=True)
        return np.concatenate([next(chunks) for _ in range(int(seconds * 200))])

    def latency(self, roku):
        """The milliseconds from the TV's starting a tone to its being played."""
        chunks = self.chunks()
        wait_until(chunks, audible=True)
        roku("amplitude", 0)
        wait_until(chunks, audible=False, count=40)
        roku("amplitude", 0.25)
        start = time.monotonic()
        wait_until(chunks, audible=True)
        return (time.monotonic() - start) * 1000


def wait_until(chunks, audible, count=1):
    """Consumes chunks until `count` in a row are audible, or silent."""
    run = 0
    for _ in range(30 * 200):
        run = run + 1 if (np.abs(next(chunks)).max() > AUDIBLE) == audible else 0
        if run == count:
            return
    raise AssertionError("no sound within 30 s" if audible else "no silence within 30 s")


def pitches(sound):
    """The strongest frequency in each channel."""
    return list(np.abs(np.fft.rfft(sound, axis=0)).argmax(axis=0) * RATE / len(sound))


def longest_silence(sound):
    """In milliseconds."""
    audible = np.flatnonzero(np.abs(sound).max(axis=1) > AUDIBLE)
    return float(np.diff([0, *audible, len(sound)]).max()) * 1000 / RATE


def api_page(browsers, hearthcast, host):
    """A page that may call the API and import the app's modules, without the app itself running."""
    page = browsers.page(host)
    page.set_extra_http_headers({"Authorization": f"Bearer {hearthcast.token}"})
    page.goto(f"{hearthcast.url}/lib/listen.js")
    return page


def listening_page(browsers, hearthcast, host):
    """A page that has started to listen, as `window.listening`."""
    page = api_page(browsers, hearthcast, host)
    page.evaluate("async () => { window.listening = await (await import('/lib/listen.js')).listen('Lounge') }")
    return page
