"""Starting, watching and ending programs on the sealed network's machines."""

import contextlib
import os
import signal
import socket
import subprocess
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
BUILD = Path(os.environ.get("HEARTHCAST_BUILD", ROOT / ".build/debug")).resolve()
PROGRAM = Path(os.environ.get("HEARTHCAST_PROGRAM", BUILD / "hearthcast")).resolve()


def address(host):
    """The address of machine 1 (where the tests run), 2, 3 or 4."""
    return f"192.168.77.{host}"


def on_host(host, command):
    return [*([] if host == 1 else ["ip", "netns", "exec", f"h{host}"]), *map(str, command)]


def wait_for(condition, what="", timeout=30):
    """Polls until `condition` gives something true, and returns that."""
    end = time.monotonic() + timeout
    while True:
        asked = time.monotonic()
        if result := condition():
            return result
        assert time.monotonic() < end, f"still waiting after {timeout} s: {what or condition}"
        # A costly question is asked less often, since the tests share the cores with what they wait for.
        time.sleep(min(max(0.05, 3 * (time.monotonic() - asked)), 0.25))


def is_listening(host, port):
    with contextlib.suppress(OSError), socket.create_connection((address(host), port), timeout=1):
        return True
    return False


class Process(subprocess.Popen):
    """A program in a process group of its own, with its output in a file unless a pipe was asked for."""

    def __init__(self, command, log, **options):
        self.log = log
        with log.open("ab") as output:
            defaults = {"stdin": subprocess.DEVNULL, "stdout": output, "stderr": output}
            super().__init__(command, start_new_session=True, **defaults | options)

    @property
    def output(self):
        return self.log.read_text(errors="replace")

    def wait_for_port(self, host, port):
        def ready():
            assert self.poll() is None, f"{self.args} ended:\n{self.output}"
            return is_listening(host, port)

        wait_for(ready, f"port {port} of {self.args}")
        return self

    def stop(self, how=signal.SIGTERM):
        """Ends it, and then anything that it left behind. Returns its exit code."""
        if self.poll() is None:
            self.send_signal(how)
            with contextlib.suppress(subprocess.TimeoutExpired):
                self.wait(10)
            with contextlib.suppress(ProcessLookupError):
                os.killpg(self.pid, signal.SIGKILL)
        return self.wait()
