"""Sendspin's own programs and library, which `scripts/deps sendspin` installs. A missing one fails the test."""

import json
import re
from pathlib import Path

from .home import Simulator
from .processes import ROOT, address
from .rooms import Room

TOOLS = ROOT / ".tools/sendspin"
PEERS = Path(__file__).parents[1] / "peers"
# The releases of `sendspin`, by the dialect that each speaks.
CURRENT, EARLY_NOISE, CLEAR_TEXT = "9.0.0", "8.0.0", "7.5.0"


def release(version):
    """The environment in which Python finds that player and its library. For None, it finds the newest library."""
    folder = TOOLS / "players" / version if version else TOOLS
    assert folder.is_dir(), f"{folder} is missing: run `make test-sendspin`"
    return {"PYTHONPATH": str(folder) if version else ""}


def sendspin(home, name, room, *options, version=CURRENT, host=2):
    """The `sendspin` player at full volume. It announces itself, unless `--url` has it dial."""
    settings = home.folder / f"sendspin-{name}"
    settings.mkdir(exist_ok=True)
    (settings / "settings-daemon.json").write_text(json.dumps({"player_volume": 100}))
    # Told of an underrun, which any stall of the machine causes, it would drop all the sound that it was sent ahead.
    (home.folder / ".asoundrc").write_text("pcm.lenient { type pulse handle_underrun false }\n")
    command = [TOOLS / "bin/python", TOOLS / "players" / version / "bin/sendspin", "daemon", "--name", name]
    command += [
        "--settings-dir",
        settings,
        "--audio-device",
        "lenient",
        "--disable-mpris",
        "--hardware-volume",
        "false",
    ]
    player = home.start(*command, *options, host=host, env=release(version) | room.env)
    return player if "--url" in options else player.wait_for_port(host, 8928)


class LibraryPeer(Simulator):
    """One of our scripts around aiosendspin. Whatever the library warns of fails the test."""

    def __init__(self, home, script, *arguments, version=None, host):
        super().__init__(home, [TOOLS / "bin/python", PEERS / script, *arguments], host, release(version))
        home.checks.append(self.check_log)

    def check_log(self):
        lines = re.findall(r"^(?:WARNING|ERROR|CRITICAL).*|.*non-compliant.*", self.process.output, re.M)
        assert not lines, "\n".join(dict.fromkeys(lines))


class LibraryPlayer(LibraryPeer):
    """See peers/sendspin_player.py. What it plays is in `room`."""

    def __init__(self, home, name, *options, version=None, host=2):
        self.room = Room(home.folder / f"{name}.raw")
        super().__init__(home, "sendspin_player.py", name, self.room.path, *options, version=version, host=host)


class StrictLeader(LibraryPeer):
    """See peers/sendspin_leader.py."""

    def __init__(self, home, host=2):
        super().__init__(home, "sendspin_leader.py", address(host), host=host)
