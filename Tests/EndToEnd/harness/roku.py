"""The simulated Roku, as tests use it."""

import json


class Roku:
    """A simulated TV on machine 2. Calling it gives it a verb; see SimulatedRoku+Script.swift for the list."""

    def __init__(self, home, name="Lounge", host=2):
        self.simulator = home.simulate("roku", name, host=host)
        self.address = self.simulator.address
        self.journal = []

    def __call__(self, verb, argument=""):
        return self.simulator(verb, argument)

    def __getitem__(self, fact):
        return self("state")[fact]

    def requests(self, name):
        """Every request of that name so far, with its ECP-2 fields and `via`."""
        self.journal += self("journal")
        return [entry for entry in self.journal if entry["request"] == name]

    def keys(self):
        return [entry["param-key"] for entry in self.requests("key-press")]

    def launches(self, name="launch"):
        """Each launch as the app's id and its parameters."""
        return [(e["param-channel-id"], json.loads(e.get("param-params", "null"))) for e in self.requests(name)]


def known_roku(home, hearthcast):
    """A simulated TV that the product has saved as its default device."""
    roku = Roku(home)
    hearthcast("devices", "add", roku.address)
    hearthcast("devices", "default", "Lounge")
    return roku
