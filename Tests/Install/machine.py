"""A root that packaging/test has made, booted under systemd as the sealed network's first machine."""

import os
import re
import subprocess
from pathlib import Path

from harness.hearthcast import Hearthcast
from harness.processes import ROOT, wait_for

CHECKOUT = "/home/robin/hearthcast"


def root_blocks():
    """The manual's blocks of commands that need a machine of their own, by the heading above them."""
    blocks = {}
    for page in [ROOT / "README.md", *(ROOT / "docs").rglob("*.md")]:
        for heading, section in re.findall(r"^#+ ([^\n]*)(.*?)(?=^#+ |\Z)", page.read_text(), re.S | re.M):
            if found := re.findall(r"```sh root\n(.*?)```", section, re.S):
                blocks[heading] = found
    return blocks


class Machine:
    def __init__(self, home):
        self.home = home
        self.root = Path(os.environ["HEARTHCAST_ROOT"])
        self.container = home.start(ROOT / "packaging/enter", self.root, "--boot")
        self.init = wait_for(self.find_init, "systemd to start")
        state = ["systemctl", "is-system-running"]
        wait_for(lambda: self.run(*state, user="root", check=False).stdout in ("running\n", "degraded\n"), "the boot")

    def find_init(self):
        assert self.container.poll() is None, self.container.output
        found = subprocess.run(["pgrep", "--oldest", "--exact", "systemd"], capture_output=True, text=True)
        return found.stdout.strip()

    def command(self, *words, user="robin"):
        """As from a new login, in the checkout. It shares memory with the X servers outside."""
        enter = ["nsenter", "--target", self.init, "--mount", "--pid", "--uts", "--cgroup", "--root", "--wd"]
        become = ["setpriv", "--reuid", user, "--regid", user, "--init-groups"]
        environment = [
            *("env", "--unset=GST_REGISTRY", f"--chdir={CHECKOUT}", f"HOME=/home/{user}", f"USER={user}"),
            *("PATH=/opt/swift/bin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin", "XDG_RUNTIME_DIR=/run/user/1000"),
            "DEBIAN_FRONTEND=noninteractive",
        ]
        return [*enter, *become, *environment, *words]

    def run(self, *words, user="robin", timeout=1800, **options):
        return self.home.run(*self.command(*words, user=user), timeout=timeout, **options)

    def shell(self, script, user="root"):
        return self.run("bash", "-ec", script, user=user).stdout.strip()

    def follow(self, heading, block=0):
        """Types what the manual says under a heading."""
        return self.shell(root_blocks()[heading][block], user="robin")

    def __truediv__(self, path):
        return self.root / path.lstrip("/")

    @property
    def release(self):
        return re.search(r"VERSION_CODENAME=(\w+)", (self / "/usr/lib/os-release").read_text())[1]


class Installed(Hearthcast):
    """The command in the PATH of the machine's user, with no options of the tests' own."""

    def __init__(self, home, machine):
        super().__init__(home, 1, None, "hearthcast")
        self.machine = machine

    def command(self, *words):
        return self.machine.command(self.program, *words)
