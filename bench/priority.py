"""Programs that stand for other machines give way to the hub, whose cores they would not share in a home."""

import contextlib
import os
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from harness.home import Home

NICENESS = 19


def give_way() -> None:
    """For a new process in a session of its own.

    Where Linux groups processes by session, nice ranks a process only within its group, so the group is ranked too.
    """
    os.nice(NICENESS)
    while True:
        try:
            with contextlib.suppress(FileNotFoundError):
                Path("/proc/self/autogroup").write_text(str(NICENESS))
            return
        except BlockingIOError:
            # Without root, the whole machine may make ten such changes a second.
            time.sleep(0.05)


class NiceHome(Home):
    """Runs every program under nice while `is_nice`."""

    def __init__(self, folder: Path, is_nice: bool) -> None:
        super().__init__(folder)
        self.is_nice = is_nice

    @contextlib.contextmanager
    def full_priority(self) -> Iterator[None]:
        was_nice, self.is_nice = self.is_nice, False
        try:
            yield
        finally:
            self.is_nice = was_nice

    def start(self, *command: Any, **options: Any) -> Any:
        return super().start(*command, preexec_fn=give_way if self.is_nice else None, **options)

    def run(self, *command: Any, **options: Any) -> Any:
        if self.is_nice:
            options |= {"preexec_fn": give_way, "start_new_session": True}
        return super().run(*command, **options)
