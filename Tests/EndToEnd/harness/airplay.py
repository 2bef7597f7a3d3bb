"""shairport-sync as a speaker on another machine, with all that it plays and shows kept."""

import base64
import os
import re

import numpy as np

from .peers import shairport_sync
from .processes import wait_for


class AirPlaySpeaker:
    def __init__(self, home, name="Patio", host=2, password=None, waking_seconds=0):
        self.path, pipe = home.folder / f"{name}.raw", home.folder / f"{name}.metadata"
        os.mkfifo(pipe)
        self.metadata = home.start("cat", pipe)
        waking = f'run_this_before_play_begins = "/bin/sleep {waking_seconds}"; wait_for_completion = "yes";'
        settings = f"""
            metadata = {{ enabled = "yes"; include_cover_art = "yes";
                cover_art_cache_directory = ""; pipe_name = "{pipe}"; }};
            sessioncontrol = {{ allow_session_interruption = "yes"; {waking if waking_seconds else ""} }};
        """
        with self.path.open("wb") as output:
            self.process = shairport_sync(home, name, host, password=password, settings=settings, stdout=output)
        self.offset = 0

    def forget(self):
        self.offset = self.path.stat().st_size // 4 * 4

    def sound(self):
        """Stereo frames from the first that is louder than the dither with which it leads in."""
        samples = np.fromfile(self.path, "<i2", offset=self.offset)
        frames = samples[: len(samples) // 2 * 2].reshape(-1, 2)
        loud = np.flatnonzero((np.abs(frames) > 1).any(axis=1))
        return frames[loud[0] :] if len(loud) else frames[:0]

    def wait_for_sound(self, frames):
        wait_for(lambda: len(self.sound()) >= frames, f"{frames} frames of sound")
        return self.sound()[:frames]

    def told(self, code):
        """The data of each metadata item with this code, such as `minm` for a title."""
        item = rf"<code>{code.encode().hex()}</code><length>\d+</length>\s*<data[^>]*>([^<]*)</data>"
        return [base64.b64decode(data) for data in re.findall(item, self.metadata.output)]
