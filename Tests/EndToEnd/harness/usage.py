"""What a running process uses."""

import re
import time
from pathlib import Path

from .processes import wait_for


def status(process, field):
    return int(re.search(rf"{field}:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text())[1])


def peak_megabytes(process):
    return status(process, "VmHWM") / 1024


def threads(process):
    return status(process, "Threads")


def processor_ticks(process):
    fields = Path(f"/proc/{process.pid}/stat").read_text().rsplit(")", 1)[1].split()
    return int(fields[11]) + int(fields[12])


def wait_until_idle(process):
    """Waits for a second in which it uses under a tenth of a core."""

    def is_idle():
        before = processor_ticks(process)
        time.sleep(1)
        return processor_ticks(process) - before < 10

    wait_for(is_idle, "its work to end", timeout=120)
