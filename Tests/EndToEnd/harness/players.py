"""Watching players through the product's own commands."""

import contextlib
import re
from pathlib import Path

from .library import fetch
from .processes import wait_for


def wait_for_status(hearthcast, condition, device=None, timeout=30):
    """Polls `status` until `condition` holds of it, and returns that status."""
    seen = [None]

    def check():
        seen[0] = hearthcast.json("status", *(["-d", device] if device else []))
        return condition(seen[0] | {"position": seen[0]["position"] or 0}) and seen[0]

    return wait_for(check, seen, timeout)


def conversions(hub):
    """The ids of the hub's ffmpegs."""
    return children(hub, "ffmpeg")


def children(hub, program):
    """The ids of the processes of that name which the hub has started."""

    def read(path):
        # A thread or a child may end at any moment.
        with contextlib.suppress(OSError):
            return path.read_text()
        return ""

    started = [child for task in Path(f"/proc/{hub.pid}/task").iterdir() for child in read(task / "children").split()]
    return [child for child in started if read(Path(f"/proc/{child}/comm")) == f"{program}\n"]


def queued(hearthcast, *words):
    """The titles in a player's queue."""
    return [entry["title"] for entry in hearthcast.json("queue", *words)["entries"]]


def subtitles_on(tv):
    """The text of the subtitles that our simulated TV was given."""
    named = re.search(r"CaptionInfoEx[^>]*>([^<]+)", tv("state")["metadata"])
    return named and fetch(named[1]).body.decode()
