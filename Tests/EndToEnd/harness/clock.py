"""A hub whose calendar a test can set, while its timers keep true time."""

import time
from datetime import datetime
from pathlib import Path

# faketime names a semaphore by its process id, and those repeat from one sealed network to the next.
OWN_SHARED_MEMORY = ["unshare", "--mount", "sh", "-c", 'mount -t tmpfs none /dev/shm && exec "$@"', "-"]


class Clock:
    def __init__(self, path):
        self.path = path
        self.shift("+0")

    def shift(self, offset):
        """Puts it so far from the true time, such as `-400d`."""
        new = self.path.with_suffix(".new")
        new.write_text(offset)
        new.replace(self.path)

    def set(self, moment):
        """To a time in ISO 8601, from which it runs on."""
        self.shift(f"{datetime.fromisoformat(moment).timestamp() - time.time():+.0f}")


def serve_with_clock(hearthcast, *words, env=None):
    home = hearthcast.home
    clock, timers = Clock(home.folder / "clock"), home.folder / "true_timers.so"
    home.run("cc", "-shared", "-fPIC", "-o", timers, Path(__file__).parents[1] / "peers/true_timers.c")
    # Without FAKETIME, the library that faketime loads reads the offset from the file, at every call.
    faked = [*OWN_SHARED_MEMORY, "faketime", "-m", "--exclude-monotonic", "-f", "+0", "env", "-u", "FAKETIME"]
    settings = {"FAKETIME_TIMESTAMP_FILE": str(clock.path), "FAKETIME_NO_CACHE": "1", "LD_PRELOAD": str(timers)}
    home.start(*faked, *hearthcast.command("serve", *words), env=settings | (env or {})).wait_for_port(1, 8720)
    return clock
