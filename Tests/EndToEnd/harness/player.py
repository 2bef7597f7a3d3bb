"""This machine's player under test: its controller, a web server for it to fetch from, and ears."""

import contextlib
import http.server
import re
import socketserver
import subprocess
import threading
import time
from xml.sax.saxutils import escape

import numpy as np

from .control_point import ControlPoint
from .hearthcast import request
from .processes import address, wait_for

RATE = 44100


def didl(title, kind="audioItem.musicTrack", extra=""):
    return (
        '<DIDL-Lite xmlns="urn:schemas-upnp-org:metadata-1-0/DIDL-Lite/" xmlns:dc="http://purl.org/dc/elements/1.1/"'
        ' xmlns:upnp="urn:schemas-upnp-org:metadata-1-0/upnp/"><item id="1" parentID="0" restricted="1">'
        f"<dc:title>{escape(title)}</dc:title><upnp:class>object.item.{kind}</upnp:class>{extra}</item></DIDL-Lite>"
    )


class Player(ControlPoint):
    """Starts a hub and controls both of its player's devices."""

    def __init__(self, home, hearthcast, *options, env=None):
        self.hub = hearthcast.serve("--name", "Study", *options, env=env)
        wait_for(lambda: request(hearthcast.address, 8721, "GET", "/openhome.xml").status == 200, "the player")
        super().__init__(home, *(f"http://{hearthcast.address}:8721/{name}.xml" for name in ("renderer", "openhome")))

    def cast(self, url, metadata=""):
        self("AVTransport.SetAVTransportURI", CurrentURI=url, CurrentURIMetaData=metadata)
        self("AVTransport.Play")

    def append(self, *urls):
        ids = [0]
        for url in urls:
            ids.append(self("Playlist.Insert", AfterId=ids[-1], Uri=url))
        return ids[1:]

    def wait_until(self, state):
        wait_for(lambda: self("AVTransport.GetTransportInfo")["CurrentTransportState"] == state, state)

    def failure(self):
        """Waits for it to stop, which must be for an error, and returns the reason."""
        self.wait_until("STOPPED")
        assert self("AVTransport.GetTransportInfo")["CurrentTransportStatus"] == "ERROR_OCCURRED"
        return self("AVTransport.X_GetErrorReason")


class Site:
    """Serves the test's folder with ranges. `routes` and `posts` map paths to functions of the request handler."""

    def __init__(self, home, host=None, tls=None):
        site = self
        self.routes, self.posts, self.requests = {}, {}, []

        class Handler(http.server.BaseHTTPRequestHandler):
            def do_GET(self):
                site.requests.append(self.path)
                path = self.path.split("?")[0]
                with contextlib.suppress(ConnectionError):
                    site.routes.get(path, lambda _: self.send_file(home.folder / path[1:]))(self)

            def do_POST(self):
                with contextlib.suppress(ConnectionError):
                    site.posts.get(self.path, lambda _: self.begin(501))(self)

            def send(self, body, content_type):
                self.begin(200, {"Content-Type": content_type, "Content-Length": len(body)})
                self.wfile.write(body)

            def send_file(self, path):
                if not path.is_file():
                    return self.begin(404)
                data, asked = path.read_bytes(), re.match(r"bytes=(\d+)-", self.headers.get("Range", ""))
                start = int(asked[1]) if asked else 0
                headers = {"Content-Range": f"bytes {start}-{len(data) - 1}/{len(data)}"} if asked else {}
                self.begin(
                    206 if asked else 200, headers | {"Accept-Ranges": "bytes", "Content-Length": len(data) - start}
                )
                self.wfile.write(data[start:])

            def begin(self, status, headers=None):
                self.send_response(status)
                for name, value in (headers or {}).items():
                    self.send_header(name, str(value))
                self.end_headers()

            def log_message(self, *_):
                pass

        server = socketserver.ThreadingTCPServer((host or address(1), 0), Handler)
        server.daemon_threads = True
        server.socket.listen(256)
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        home.undo.append(server.shutdown)
        self.url = "{}://{}:{}".format("https" if tls else "http", *server.server_address)

    def __truediv__(self, file):
        return f"{self.url}/{getattr(file, 'name', file)}"


def signal(frames):
    """A 440 Hz tone whose two sides are a quarter turn apart, so that no frame is silent."""
    phase = np.arange(frames) * 2 * np.pi * 440 / RATE
    return (16000 * np.stack([np.cos(phase), np.sin(phase)], 1)).astype("<i2")


def encode(home, name, frames, *options):
    raw = home.folder / "music.raw"
    raw.write_bytes(frames.tobytes())
    home.run("ffmpeg", "-v", "error", "-f", "s16le", "-ar", RATE, "-ac", 2, "-i", raw, *options, home.folder / name)
    return name


class Ears:
    """Records what a PulseAudio null sink is given."""

    def __init__(self, home, sink="null"):
        self.path = home.folder / f"heard-{len(home.processes)}.raw"
        command = f"parec -d {sink}.monitor --latency-msec=50 --format=s16le --rate={RATE} --channels=2".split()
        with self.path.open("wb") as output:
            home.start(*command, stdout=output, stderr=subprocess.DEVNULL)
        wait_for(lambda: self.path.stat().st_size, "the recording")

    def pitch(self):
        """Of the last tenth of a second, to 10 Hz."""
        data = self.path.read_bytes()
        last = np.frombuffer(data[: len(data) // 4 * 4], "<i2")[::2][-RATE // 10 :]
        return np.abs(np.fft.rfft(last, RATE // 10)).argmax() * 10

    def sound(self):
        """Everything from the first sound to the last, once silence has followed it."""

        def finished():
            data = self.path.read_bytes()
            frames = np.frombuffer(data[: len(data) // 4 * 4], "<i2").reshape(-1, 2)
            loud = np.flatnonzero(frames.any(axis=1))
            return (
                [frames[loud[0] : loud[-1] + 1]]
                if len(loud) and len(frames) - loud[-1] > RATE // 4
                else time.sleep(0.1)
            )

        return wait_for(finished, "sound and then silence")[0]
