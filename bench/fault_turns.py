"""Runs the faults of faults.py against a crowd's hub, one after another and round again."""

import contextlib
import itertools
import subprocess
import sys

import faults
from crowd import Crowd
from harness.processes import Process

# The longest that one turn may take, in seconds.
PATIENCE = 180


class FaultTurns:
    def __init__(self, busy: Crowd) -> None:
        self.busy, self.names = busy, itertools.cycle(faults.FAULTS)
        self.process: Process | None = None
        self.latest, self.turns = "", 0
        self.failures: dict[str, str] = {}

    def is_between_turns(self) -> bool:
        return self.process is None or self.process.poll() is not None

    def advance(self) -> None:
        """Starts the next fault, unless one is running. One that takes the hub's own player is waited for."""
        if not self.is_between_turns():
            return
        self.finish()
        self.latest, self.turns = next(self.names), self.turns + 1
        hearthcast = self.busy.hearthcast
        arguments = self.latest, hearthcast.program, hearthcast.state, hearthcast.token
        self.process = self.busy.home.start(sys.executable, faults.__file__, *arguments)
        if self.latest == faults.surround_lpcm.__name__:
            self.finish()

    def finish(self) -> None:
        if self.process is None:
            return
        with contextlib.suppress(subprocess.TimeoutExpired):
            self.process.wait(PATIENCE)
        if self.process.stop():
            self.failures[self.latest] = self.process.output[-1500:]
        self.process = None
