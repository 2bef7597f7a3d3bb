"""Both roles of the BeamRoom app, which runs only on iOS, as its protocol describes them.

They share no code with the product. Bonjour is PyPI's zeroconf, and H.264 is ffmpeg's.
"""

import contextlib
import io
import json
import socket
import struct
import subprocess
import threading
import time
import uuid
from concurrent.futures import ThreadPoolExecutor

from PIL import Image
from zeroconf import ServiceInfo, Zeroconf

from .processes import address

SERVICE = "_beamctl._tcp.local."
HEADER = struct.Struct(">4sIHHHHHH")
START = b"\0\0\0\1"
# Two frames of a grey 16x16 picture.
VECTORS = [
    bytes.fromhex(text)
    for text in (
        "424d5256 00000000 0000 0001 0003 0010 0010 0021 01 01 0016 6742c00ad91ec044000003000400000300f23c489920"
        "0005 68cb83cb20 0000000b 65888404bc98a000202f80",
        "424d5256 00000001 0000 0002 0000 0010 0010 0000 00000006 419a",
        "424d5256 00000001 0001 0002 0000 0010 0010 0000 38097a80",
    )
]


def ffmpeg(*arguments, data):
    return subprocess.run(
        ["ffmpeg", "-v", "error", *arguments, "-"], input=data, capture_output=True, check=True
    ).stdout


def units_of(data, length_size):
    while data:
        end = length_size + int.from_bytes(data[:length_size])
        assert end <= len(data)
        yield data[length_size:end]
        data = data[end:]


def datagrams_of(picture):
    """Ten frames of a picture as the app sends them: Main profile, with flags 3 and parameter sets on every one."""
    source = ("-f", "rawvideo", "-pix_fmt", "rgb24", "-s", "{}x{}".format(*picture.size), "-i", "-")
    encoding = ("-pix_fmt", "yuv420p", "-profile:v", "main", "-bf", "0", "-qp", "20", "-f", "h264")
    units = [
        unit.rstrip(b"\0") for unit in ffmpeg(*source, *encoding, data=picture.tobytes() * 10).split(b"\0\0\1")[1:]
    ]
    blob = b"\1\1" + b"".join(len(unit).to_bytes(2) + unit for unit in units if unit[0] & 31 in (7, 8))
    for number, unit in enumerate(unit for unit in units if unit[0] & 31 in (1, 5)):
        data = blob + len(unit).to_bytes(4) + unit
        parts = [data[start : start + 1180] for start in range(0, len(data), 1180)]
        for index, part in enumerate(parts):
            yield HEADER.pack(b"BMRV", number, index, len(parts), 3, *picture.size, 0 if index else len(blob)) + part


class Control:
    def __init__(self, connection):
        self.connection, self.lines = connection, connection.makefile("rb")

    def send(self, **message):
        self.connection.sendall(json.dumps(message).encode() + b"\n")

    def receive(self, heartbeats=False):
        """The next message, or None once the other side has closed."""
        while (message := json.loads(self.lines.readline() or "null")) == {"hb": 1} and not heartbeats:
            pass
        return message

    def close(self):
        self.lines.close()
        self.connection.close()


class StockViewer:
    def __init__(self, host, port=52345, code="123456"):
        self.host = address(host)
        self.control = Control(socket.create_connection((self.host, port), timeout=30))
        self.control.send(app="beamroom", ver=1, role="viewer", code=code)

    def open_media(self, port):
        self.media = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
        self.media.connect((self.host, port))
        self.media.settimeout(0.2)

    def datagrams(self, seconds):
        """Greets, and yields what comes for a while."""
        end = time.monotonic() + seconds
        while time.monotonic() < end:
            self.media.send(b"BRHI!")
            with contextlib.suppress(TimeoutError):
                yield self.media.recv(65536)

    def picture(self):
        """The next keyframe, decoded."""
        parts = []
        for datagram in self.datagrams(30):
            magic, _, index, count, flags, *size, blob_size = HEADER.unpack_from(datagram)
            assert magic == b"BMRV" and flags in (0, 3) and (blob_size > 0) == (flags == 3 and index == 0)
            assert len(datagram) == 1200 or (len(datagram) < 1200 and index == count - 1)
            if index == 0:
                blob, parts = datagram[20 : 20 + blob_size], []
            parts.append(datagram[20 + blob_size :])
            if flags and len(parts) == count:
                assert blob[:2] == b"\1\1"
                stream = b"".join(START + unit for unit in [*units_of(blob[2:], 2), *units_of(b"".join(parts), 4)])
                picture = Image.open(io.BytesIO(ffmpeg("-f", "h264", "-i", "-", "-f", "apng", data=stream)))
                assert list(picture.size) == size
                return picture
        raise AssertionError("no keyframe came")


class StockHost(contextlib.ExitStack):
    """A host on the first machine, on unusual ports, that sends `datagrams` whenever it is greeted."""

    def __init__(self, name, datagrams):
        super().__init__()
        self.datagrams = list(datagrams)
        self.listener = self.enter_context(socket.create_server((address(1), 0)))
        self.listener.settimeout(30)
        self.media = self.enter_context(socket.socket(socket.AF_INET, socket.SOCK_DGRAM))
        self.media.bind((address(1), 0))
        self.media.settimeout(0.1)
        # Made on this thread, it would join Playwright's event loop, which runs only during Playwright's calls.
        self.bonjour = self.enter_context(ThreadPoolExecutor().submit(Zeroconf, [address(1)]).result())
        port = self.listener.getsockname()[1]
        service = ServiceInfo(SERVICE, f"{name}.{SERVICE}", port, server="phone.local.", parsed_addresses=[address(1)])
        self.bonjour.register_service(service, cooperating_responders=True)
        threading.Thread(target=self.answer_greetings, daemon=True).start()

    def accept(self):
        """Accepts the next viewer, and returns its request."""
        self.control = Control(self.listener.accept()[0])
        self.callback(self.control.close)
        request = self.control.receive()
        port = self.media.getsockname()[1]
        self.control.send(ok=True, sessionID=str(uuid.uuid4()).upper(), udpPort=port)
        self.control.send(udpPort=port)
        self.control.send(on=True)
        return request

    def answer_greetings(self):
        while self.media.fileno() >= 0:
            with contextlib.suppress(OSError):
                _, viewer = self.media.recvfrom(64)
                for datagram in self.datagrams:
                    self.media.sendto(datagram, viewer)
