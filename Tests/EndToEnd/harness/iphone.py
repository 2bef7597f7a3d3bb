"""Other people's programs in an iPhone's place."""

import json
import sys
from pathlib import Path

from .home import Simulator
from .processes import wait_for

PEERS = Path(__file__).parents[1] / "peers"


class Sender(Simulator):
    """pyatv; see peers/airplay_sender.py for its verbs."""

    def __init__(self, home, host=4):
        super().__init__(home, [sys.executable, PEERS / "airplay_sender.py"], host)

    def find(self, room):
        return wait_for(lambda: self("rooms").get(room), f"{room} among the AirPlay speakers")

    def play(self, room, file, **wish):
        self.find(room)
        return self("play", json.dumps({"room": room, "file": file} | wish, default=str))


class HomeApp(Simulator):
    """aiohomekit; see peers/homekit_controller.py for its verbs."""

    def __init__(self, home, keychain, host=4):
        super().__init__(home, [sys.executable, PEERS / "homekit_controller.py", keychain], host)

    def pair(self, accessory):
        self("pair", f"{accessory['code']} {accessory['name']}")

    def ids(self, service):
        """The instance ids of a service's characteristics, by their types."""
        [found] = [characteristics for kind, characteristics in self("layout") if kind == service]
        return {kind: iid for kind, (iid, _) in found.items()}

    def inputs(self):
        """Each input's identifier, by the name that is shown."""
        return {each["E3"][1]: each["E6"][1] for kind, each in self("layout") if kind == "D9"}

    def write(self, values):
        assert self("write", json.dumps(list(values.items()))) == []

    def wait_for_event(self, iid, value):
        def latest():
            return dict(self("events")).get(iid)

        wait_for(lambda: latest() == value, f"an event of {value} for {iid}")
