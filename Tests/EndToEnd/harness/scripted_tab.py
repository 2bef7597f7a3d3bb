"""A tab that names a browser's formats, takes the hub's commands, and plays nothing itself."""

import contextlib
import http.client
import json
import socket
import threading

from .library import fetch
from .pattern import is_hdr, probe

PHOTOS = ["image/jpeg", "image/png", "image/webp", "image/gif"]
SOUND = ["audio/mpeg", "audio/mp4", "audio/aac", "audio/flac", "audio/wav"]
BROWSERS = {
    "safari": {
        "types": [*SOUND, *PHOTOS, "video/mp4", "video/quicktime", "application/vnd.apple.mpegurl"],
        "codecs": ["h264", "hevc", "hevc-10", "aac", "ac3", "eac3", "alac", "flac", "mp3", "pcm"],
        "showsHDR": True,
    },
    "chrome": {
        "types": [*SOUND, *PHOTOS, "audio/ogg", "video/mp4", "video/webm", "application/sdp"],
        "codecs": ["h264", "vp8", "vp9", "av1", "aac", "opus", "vorbis", "flac", "mp3", "pcm"],
        "hasMediaSource": True,
    },
}


class ScriptedTab:
    def __init__(self, hearthcast, browser):
        self.hearthcast, self.formats, self.track = hearthcast, BROWSERS[browser], None
        connection = http.client.HTTPConnection(hearthcast.address, 8720)
        headers = {"Authorization": f"Bearer {hearthcast.token}", "Content-Type": "application/json"}
        connection.request("POST", "/api/v1/tabs/scripted1", json.dumps({"name": browser} | self.formats), headers)
        self.socket = connection.sock
        threading.Thread(target=self.obey, args=[connection.getresponse()], daemon=True).start()
        hearthcast.wait_for_device(browser)

    def vanish(self):
        self.socket.shutdown(socket.SHUT_RDWR)

    def obey(self, events):
        # The hub is ended with the test.
        with contextlib.suppress(OSError, http.client.HTTPException):
            for line in events:
                command = json.loads(line[5:]) if line.startswith(b"data:") else {}
                if "serial" not in command:
                    continue
                self.track = command.get("track", self.track) if command["action"] != "stop" else None
                state = {"state": "playing" if self.track else "stopped", "track": self.track, "position": 0}
                state |= {"serial": command["serial"], "volume": 100, "muted": False, "ended": False}
                self.hearthcast.request("PUT", "/tabs/scripted1/state", state)

    def __call__(self, *_):
        """Answers as a simulator's `state` does."""
        return {"uri": self.track["url"], "verdict": self.refusal() or "plays"}

    def refusal(self):
        url, is_playlist = self.track["url"], self.track["url"].endswith(".m3u8")
        if self.track["mimeType"] not in self.formats["types"] and not is_playlist:
            return f"It does not take {self.track['mimeType']}."
        if self.track["kind"] == "image":
            return None
        status = fetch(url, Range="bytes=0-1").status
        if status != 206 and "hasMediaSource" not in self.formats:
            return f"Its first range was answered with {status}."
        for stream in probe(url)["streams"]:
            codec = stream["codec_name"].split("_")[0] + "-10" * stream.get("pix_fmt", "").endswith("10le")
            is_odd = "422" in stream.get("pix_fmt", "") or stream.get("field_order") in ("tt", "bb", "tb", "bt")
            if codec not in self.formats["codecs"] or is_odd or (is_hdr(stream) and "showsHDR" not in self.formats):
                return f"It cannot show {stream}."
        return None
