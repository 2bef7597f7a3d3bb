"""Which kinds of file are tried on which kinds of player.

Each player gets a few of the files, and each file one player. `make soak` sets HEARTHCAST_MATRIX, for them all.
"""

import os

from . import collection
from .collection import NAMES, PHOTOS
from .scripted_tab import BROWSERS

SIMULATORS = {
    "roku": ["roku", "Roku"],
    "roku-4k": ["roku", "Roku", "4k"],
    "sonos": ["sonos", "Kitchen=192.168.77.2"],
    "sonos-s1": ["sonos", "Kitchen=192.168.77.2", "s1"],
    "chromecast": ["chromecast", "Lounge"],
    "chromecast-ultra": ["chromecast", "Lounge", "Chromecast Ultra"],
    "nest-hub": ["chromecast", "Lounge", "Google Nest Hub"],
    "nest-mini": ["chromecast", "Lounge", "Google Nest Mini"],
} | {make: ["tv", make] for make in ("samsung", "lg", "sony", "panasonic", "kodi", "linn", "acme")}
PLAYERS = [*SIMULATORS, *BROWSERS, "airplay"]
SOUNDLESS = [*PHOTOS, "silent.mp4"]


def names_for(player):
    if "HEARTHCAST_MATRIX" in os.environ:
        return [name for name in NAMES if {"all", name} & set(os.environ["HEARTHCAST_MATRIX"].split())]
    return [name for place, name in enumerate(NAMES) if (place - PLAYERS.index(player)) % len(PLAYERS) == 0]


def check_each_file(player, folder, check):
    """Goes on after a fault, and reports them all."""
    faults = {}
    for name in names_for(player):
        try:
            check(collection.file(folder, name))
        except AssertionError as fault:
            faults[name] = str(fault).partition("\n")[0][:400]
    assert not faults, "\n".join(f"{name}: {fault}" for name, fault in faults.items())
