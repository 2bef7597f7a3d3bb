"""aiortc at either end of a WebRTC connection, and the HTTP of WHIP and WHEP."""

import asyncio
import contextlib
import json
import threading
from fractions import Fraction
from pathlib import Path
from urllib.parse import urljoin, urlsplit

import av
import numpy as np
from aiortc import (
    MediaStreamError,
    MediaStreamTrack,
    RTCConfiguration,
    RTCPeerConnection,
    RTCRtpSender,
    RTCSessionDescription,
)
from aiortc.codecs import depayload
from PIL import Image, ImageDraw

from .hearthcast import request
from .machines import on_machine
from .processes import wait_for

# Neither side is a whole number of macroblocks.
SMALL = (328, 180)
RATE = 48000
TONE = 1000
CODECS = ["H264", "VP8"]


def slide(paper="#e0c080", size=SMALL):
    """Lines of text."""
    picture = Image.new("RGB", size, paper)
    for line in range(0, size[1], 30):
        ImageDraw.Draw(picture).text((4 + line, line + 4), f"Line {line} on {paper}", fill="#101010", font_size=16)
    return picture


def pitch(samples):
    """Of the last tenth of a second, to 10 Hz. Near silence has none."""
    last = np.asarray(samples[-RATE // 10 :], float)
    return int(np.abs(np.fft.rfft(last, RATE // 10)).argmax() * 10) if len(last) and last.std() > 300 else None


def call(method, url, body=None, token=None, host=1, **headers):
    """A request from a machine. A text goes as SDP, and a dict as JSON."""
    headers = {name.replace("_", "-"): value for name, value in headers.items()}
    if token:
        headers["Authorization"] = f"Bearer {token}"
    if body is not None:
        headers.setdefault("Content-Type", "application/json" if isinstance(body, dict) else "application/sdp")
    body = json.dumps(body) if isinstance(body, dict) else body
    parts = urlsplit(url)
    target = parts.path + (f"?{parts.query}" if parts.query else "")
    return on_machine(host, lambda: request(parts.hostname, parts.port, method, target, body, headers))


def coded_picture(codec, frame):
    """What the encoder made of a picture, without the parameter sets that a relay may repeat."""
    if codec == "VP8":
        return frame
    return b"".join(unit for unit in frame.split(b"\0\0\0\1") if unit and unit[0] & 31 in (1, 5))


class PacedTrack(MediaStreamTrack):
    """Gives `make(number)` so many times a second."""

    def __init__(self, kind, rate, make):
        super().__init__()
        self.kind, self.rate, self.make = kind, rate, make
        self.count, self.start = 0, None

    async def recv(self):
        now = asyncio.get_running_loop().time()
        self.start = self.start or now
        await asyncio.sleep(self.start + self.count / self.rate - now)
        self.count += 1
        return self.make(self.count)


class Peer:
    """One connection, on a thread that lives on another machine. It takes only the codecs that it is given."""

    def __init__(self, home, host, codecs, sound):
        self.host = host
        self.coded = []
        self.loop = on_machine(host, self.start_loop)
        home.undo.append(self.close)
        self.offer = self.run(self.make_offer(codecs, sound))

    @staticmethod
    def start_loop():
        loop = asyncio.new_event_loop()
        threading.Thread(target=loop.run_forever, daemon=True).start()
        return loop

    def run(self, work):
        return asyncio.run_coroutine_threadsafe(work, self.loop).result(20)

    async def make_offer(self, codecs, sound):
        self.connection = RTCPeerConnection(RTCConfiguration(iceServers=[]))
        known = RTCRtpSender.getCapabilities("video").codecs
        wanted = [codec for name in [*codecs, "rtx"] for codec in known if codec.mimeType == f"video/{name}"]
        self.add_video().setCodecPreferences(wanted)
        if sound:
            self.add_sound()
        await self.connection.setLocalDescription(await self.connection.createOffer())
        return self.connection.localDescription.sdp

    def accept(self, answer):
        self.answer = answer
        self.run(self.connection.setRemoteDescription(RTCSessionDescription(answer, "answer")))
        return self

    def post(self, url, token=None):
        """Connects by WHIP or WHEP."""
        self.reply = call("POST", url, self.offer, token, self.host)
        assert self.reply.status == 201, self.reply
        self.token, self.session = token, urljoin(url, self.reply.headers["Location"])
        return self.accept(self.reply.body.decode())

    def hang_up(self):
        assert call("DELETE", self.session, token=self.token, host=self.host).status == 200

    @property
    def is_connected(self):
        return self.connection.connectionState == "connected"

    def close(self):
        async def end():
            await self.connection.close()
            others = asyncio.all_tasks() - {asyncio.current_task()}
            for task in others:
                task.cancel()
            await asyncio.gather(*others, return_exceptions=True)

        self.run(end())
        self.loop.call_soon_threadsafe(self.loop.stop)


class Sender(Peer):
    """Sends `pictures` in turn, and a tone. `coded` has each picture as it was encoded."""

    def __init__(self, home, codec="H264", sound=False, host=2, frame_rate=15):
        self.codec, self.frame_rate, self.pictures = codec, frame_rate, [slide()]
        super().__init__(home, host, [codec], sound)

    def picture(self):
        return self.pictures[0]

    def paint(self, paper, size=SMALL):
        self.pictures = [slide(paper, size)]
        return self

    def share(self, hub, name="Laptop", approve="all", token=None):
        """Sends to a hub, and notes the screen's `id`, its `api` and its `whep` endpoint."""
        self.post(f"{hub.url}/api/v1/whip?name={name}&approve={approve}", token or hub.token)
        [screen] = [screen for screen in hub.api("GET", "/screens") if screen["name"] == name]
        self.id, self.whep = screen["id"], screen["page"] + "/whep"
        self.api = f"{hub.url}/api/v1/screens/{self.id}"
        return self

    def viewers(self):
        return call("GET", self.api + "/viewers", token=self.token).json

    def decide(self, code, allowed=True):
        """Answers for the viewer who shows that code."""
        viewer = wait_for(lambda: next((v for v in self.viewers() if v["code"] == code), None), f"a viewer with {code}")
        reply = call("PUT", f"{self.api}/viewers/{viewer['id']}", {"allowed": allowed}, self.token)
        assert reply.status == 200, reply

    def add_video(self):
        def frame(number):
            pictures = self.pictures
            frame = av.VideoFrame.from_image(pictures[number % len(pictures)])
            frame.pts, frame.time_base = number, Fraction(1, self.frame_rate)
            return frame

        video = self.connection.addTransceiver(PacedTrack("video", self.frame_rate, frame), "sendonly")
        encode = video.sender._next_encoded_frame

        async def noting(codec, track):
            if encoded := await encode(codec, track):
                self.coded.append(coded_picture(codec.name, b"".join(depayload(codec, p) for p in encoded.payloads)))
            return encoded

        video.sender._next_encoded_frame = noting
        return video

    def add_sound(self):
        # Each frame holds whole periods.
        wave = (8000 * np.sin(2 * np.pi * TONE * np.arange(RATE // 50) / RATE)).astype("<i2").repeat(2)[None]

        def frame(number):
            frame = av.AudioFrame.from_ndarray(wave, "s16", "stereo")
            frame.sample_rate, frame.pts, frame.time_base = RATE, number * RATE // 50, Fraction(1, RATE)
            return frame

        self.connection.addTransceiver(PacedTrack("audio", 50, frame), "sendonly")


class Viewer(Peer):
    """Decodes what it is sent. `coded` has each picture as it arrived, and `codec` names their kind."""

    def __init__(self, home, *codecs, sound=False, host=3):
        self.codec, self.frame, self.samples, self.readers = None, None, [], []
        super().__init__(home, host, codecs or CODECS, sound)

    def picture(self):
        return self.frame.to_image() if self.frame else Image.new("RGB", (1, 1))

    def wait_for_tone(self):
        wait_for(lambda: pitch(self.samples) == TONE, "the tone", timeout=10)

    def add_video(self):
        video = self.connection.addTransceiver("video", "recvonly")
        queue = video.receiver._RTCRtpReceiver__decoder_queue
        put = queue.put

        def noting(task):
            if task:
                self.codec = task[0].name
                self.coded.append(coded_picture(self.codec, task[1].data))
            put(task)

        queue.put = noting
        self.connection.on("track", lambda track: self.readers.append(asyncio.ensure_future(self.read(track))))
        return video

    def add_sound(self):
        self.connection.addTransceiver("audio", "recvonly")

    async def read(self, track):
        with contextlib.suppress(MediaStreamError):
            while frame := await track.recv():
                if track.kind == "video":
                    self.frame = frame
                else:
                    self.samples = self.samples[-RATE // 10 :] + frame.to_ndarray()[0, ::2].tolist()


def webrtcbin(home, url, token, picture, codec, host=2):
    """GStreamer sends a picture and a tone by WHIP."""
    picture.save(path := home.folder / f"picture-{len(home.processes)}.png")
    script = Path(__file__).parents[1] / "peers/whip_by_gstreamer.py"
    return home.start("/usr/bin/python3", "-u", script, url, token, path, codec, host=host)


def decoded(home, url, *options, sound=True, host=1):
    """What ffmpeg makes of a stream's first moments: a picture and, with `sound`, a pitch."""
    picture, samples = home.folder / "decoded.png", home.folder / "decoded.raw"
    outputs = ["-map", "0:v", "-frames:v", 3, "-update", 1, picture]
    outputs += ["-map", "0:a", "-t", 0.4, "-ac", 1, "-ar", RATE, "-f", "s16le", samples] * sound
    source = [*options, "-analyzeduration", 200_000, "-fpsprobesize", 0, "-i", url]
    home.run("ffmpeg", "-v", "error", "-y", *source, *outputs, host=host, timeout=20)
    return Image.open(picture).copy(), pitch(np.fromfile(samples, "<i2")) if sound else None
