"""Desktops to share and to watch on, and the comparison of their pixels."""

import base64
import io
import json
import subprocess
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from PIL import Image, ImageDraw, ImageGrab
from zeroconf import ServiceBrowser, Zeroconf

from .processes import wait_for

SIZE = (640, 360)
# The least WebRTC offer that is answered.
OFFER = "\r\n".join(
    [
        *("v=0", "m=video 9 UDP/TLS/RTP/SAVPF 96", "a=rtpmap:96 H264/90000", "a=fmtp:96 packetization-mode=1"),
        *("a=ice-ufrag:user", "a=ice-pwd:password", "a=fingerprint:sha-256 " + ":".join(["AB"] * 32)),
    ]
)


def difference(first, second):
    """The mean error of the worst 16x16 block, from 0 to 255. One wrong block is enough to show."""
    if first.size != second.size:
        return 255
    error = np.abs(np.asarray(first.convert("RGB"), int) - np.asarray(second.convert("RGB"), int))
    blocks = Image.fromarray(error.astype("uint8")).reduce(16)
    return int(np.asarray(blocks).mean(axis=2).max())


def wait_for_picture(expected, actual, tolerance=12):
    """Waits until the image that `actual` gives matches the one that `expected` gives."""
    try:
        wait_for(lambda: difference(expected(), actual()) <= tolerance, "the same picture on both sides", timeout=20)
    except AssertionError as error:
        error.add_note(f"{expected().size} and {actual().size} differ by {difference(expected(), actual())}")
        raise


def wait_for_announced_screen():
    """`watch` searches for only 3 s, and a screen is announced a while after it is shared."""
    seen = []

    def browse():
        with Zeroconf() as bonjour:
            ServiceBrowser(bonjour, "_hearthcast._tcp.local.", handlers=[lambda name, **_: seen.append(name)])
            wait_for(lambda: seen, "the screen's announcement")

    # Playwright's event loop may hold this thread.
    with ThreadPoolExecutor() as pool:
        pool.submit(browse).result()


class Desktop:
    """An X server. `paint` fills it with small text."""

    def __init__(self, home, size=SIZE):
        self.home = home
        self.env = {"DISPLAY": home.display("{}x{}".format(*size))}
        # A screenshot leaves the pointer out, so it is invisible until a test gives it a shape.
        Image.new("1", (8, 8)).save(blank := home.folder / "blank.xbm", hotspot=(0, 0))
        self("xsetroot", "-cursor", blank, blank)
        self("xdotool", "mousemove", 9999, 9999)

    def __call__(self, *command):
        return self.home.run(*command, env=self.env).stdout

    def paint(self, paper, ink="#101010"):
        tile = Image.new("1", (192, 16))
        ImageDraw.Draw(tile).text((2, 2), f"Small text on {paper} 0123", fill=1)
        tile.save(self.home.folder / "tile.xbm")
        self("xsetroot", "-bitmap", self.home.folder / "tile.xbm", "-fg", ink, "-bg", paper)
        return self

    def picture(self):
        return ImageGrab.grab(xdisplay=self.env["DISPLAY"])

    def is_dark(self):
        """Whether it shows nothing but, at most, a line of text."""
        return np.asarray(self.picture())[32:].max() == 0


class Share:
    """`hearthcast share`, with its owner's console."""

    def __init__(self, hearthcast, env, *words):
        self.process = hearthcast.start("share", "--json", "--verbose", *words, env=env, stdin=subprocess.PIPE)
        self.introduction = wait_for(self.events, "share to start")[0]
        self.link = self.introduction["link"]

    def events(self):
        output = self.process.output
        assert self.process.poll() is None, output
        return [json.loads(line) for line in output.splitlines() if line.startswith("{") and line.endswith("}")]

    def viewers(self):
        """Each viewer as it was last reported."""
        return list({event["id"]: event for event in self.events()[1:]}.values())

    def wait_for_viewer(self, **wanted):
        return wait_for(lambda: next((v for v in self.viewers() if wanted.items() <= v.items()), None), f"{wanted}")

    def type(self, line):
        self.process.stdin.write(f"{line}\n".encode())
        self.process.stdin.flush()

    @property
    def is_capturing(self):
        return self.process.output.count("Capture has started") > self.process.output.count("Capture has stopped")


class Watch:
    """`hearthcast watch` on another machine, with a desktop of its own."""

    def __init__(self, home, *words, host=2, size=SIZE, env=None):
        self.desktop = Desktop(home, size)
        self.picture = self.desktop.picture
        command = ["watch", "--fullscreen", "--json", "--verbose", *words]
        self.process = home.hearthcast(host).start(*command, env=self.desktop.env | (env or {}))

    def figures(self):
        return [json.loads(line) for line in self.process.output.splitlines() if line.endswith("}")]

    def wait_for_output(self, text):
        wait_for(lambda: text in self.process.output, text)


def video_picture(page):
    """The frame that a page's video element has decoded."""
    png = page.evaluate("""() => {
        const video = document.querySelector("video");
        const canvas = document.createElement("canvas");
        [canvas.width, canvas.height] = [video?.videoWidth || 1, video?.videoHeight || 1];
        if (video) canvas.getContext("2d").drawImage(video, 0, 0);
        return canvas.toDataURL().split(",")[1];
    }""")
    return Image.open(io.BytesIO(base64.b64decode(png)))
