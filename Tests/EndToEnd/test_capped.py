"""scripts/capped, which keeps `make fuzz` from exhausting the machine."""

import re
import signal
import sys
from pathlib import Path

import pytest
from harness.processes import ROOT, wait_for

CAPPED = ROOT / "scripts/capped"


@pytest.mark.parametrize("script, status", [("true", 0), ("exit 3", 3), ("kill -TERM $$", 128 + signal.SIGTERM)])
def test_it_gives_the_commands_status_and_the_peak(home, script, status):
    done = home.run(CAPPED, "sh", "-c", script, check=False)
    assert done.returncode == status and re.search(r"peak memory \d+ MB", done.stderr)


def test_it_ends_descendants_that_are_over_the_cap_only_together(home):
    hold = "import os, time; os.write(1, b'%d ' % os.getpid()); held = b'x' * (100 << 20); time.sleep(600)"
    # Each leaves the process group, and is an orphan.
    script = 'for n in 1 2 3; do setsid --fork "$0" -c "$1"; done; sleep 600'
    done = home.run(CAPPED, "sh", "-c", script, sys.executable, hold, env={"MEMORY_CAP_MB": "280"}, check=False)
    assert done.returncode == 137 and "past the cap of 280 MB" in done.stderr
    assert [Path("/proc", pid).exists() for pid in done.stdout.split()] == [False] * 3


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_it_forwards_signals(home, number):
    wait = f"import signal, time; signal.signal({number:d}, lambda *_: exit(7)); print('ready'); time.sleep(600)"
    capped = home.start(CAPPED, sys.executable, "-uc", wait)
    wait_for(lambda: "ready" in capped.output)
    assert capped.stop(number) == 7
