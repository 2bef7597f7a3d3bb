"""Each event that a release sent on GET /events still comes, under its name and with its members."""

import json
import shutil

from harness.beamroom import Control, StockHost
from harness.library import film, tracks
from harness.processes import wait_for
from harness.released import assert_kept, shape
from harness.screens import OFFER
from harness.upnp_peers import sonos


class Events:
    """Follows the stream, and gathers the shapes of the events that the test picks from it."""

    def __init__(self, home, hearthcast):
        bearer = f"Authorization: Bearer {hearthcast.token}"
        self.reader = home.start("curl", "-sN", "-H", bearer, f"{hearthcast.url}/api/v1/events")
        self.facts = set()

    def payloads(self, name):
        blocks = self.reader.output.split("\n\n")[:-1]
        messages = [dict(line.split(": ", 1) for line in block.splitlines()) for block in blocks]
        return [json.loads(message["data"]) for message in messages if message["event"] == name]

    def pick(self, name, case="", where=lambda payload: True):
        """Waits for an event. `where` must leave no doubt as to which members have values."""
        label = f"{name} ({case})" if case else name
        found = wait_for(lambda: [payload for payload in self.payloads(name) if where(payload)], f"the event {label}")
        self.facts.update(shape(found[0], f"{label} >"))


def provoke_settings(hearthcast, events):
    hearthcast("radio", "add", "Jazz", "http://192.168.77.4:8000/radio.mp3")
    events.pick("stations", where=lambda stations: stations)
    hearthcast("pair", "--token", "script")
    events.pick("tokens")


def provoke_library(hearthcast, events, music):
    # The hub follows a library once it has been browsed.
    hearthcast.wait_for_device("Hall")
    hearthcast("browse", "-d", "Hall")
    hearthcast("playlist", "create", "Dinner", music / "Blue/1.flac")
    events.pick("playlists")
    shutil.copy(music / "Blue/1.flac", music / "copy.flac")
    hearthcast("media", "rescan")
    events.pick("scan")
    events.pick("library")

    # A change is no news if it came before the hub's subscription, so there may have to be more.
    def change_again():
        hearthcast("playlist", "add", "Dinner", music / "Blue/1.flac")
        return events.payloads("library-changed")

    wait_for(change_again, "the event library-changed")
    events.pick("library-changed")


def provoke_playback(hearthcast, events, music):
    player = hearthcast.wait_for_device("Simulated TV")["id"]

    def status_with(*members):
        return lambda event: event["device"] == player and all(event["status"][name] is not None for name in members)

    hearthcast("status", "-d", player)
    events.pick("playback", "idle", status_with("volume"))
    hearthcast("play", music / "Blue/1.flac", music / "Blue/2.flac", "-d", player)
    events.pick("playback", "playing", status_with("title", "position", "duration", "next", "volume"))
    events.pick("queue")


def provoke_household(hearthcast, events):
    for name, words in {
        "favourites": ["favourite", "add", "Jazz"],
        "history": ["history", "clear"],
        "sleep-timers": ["sleep", "30m", "-d", "Simulated TV"],
        "alarms": ["alarm", "add", "7:00", "-d", "Simulated TV"],
        "progress": ["watched", "Gale"],
    }.items():
        hearthcast(*words)
        events.pick(name)


def provoke_rooms(hearthcast, events):
    hearthcast.wait_for_device("Den")
    hearthcast.wait_for_device("Loft")
    hearthcast("group", "join", "Den", "-d", "Loft")
    events.pick("rooms", "all groups", lambda payload: isinstance(payload, list))
    events.pick("rooms", "one room", lambda payload: isinstance(payload, dict))


def provoke_remote(hearthcast, events):
    def state_with(*members):
        return lambda event: all(event["state"].get(name) for name in members)

    hearthcast.wait_for_device("Lounge")
    events.pick("remote", "home", lambda event: event["state"]["power"] == "on")
    hearthcast("tune", "5.1", "-d", "Lounge")
    events.pick("remote", "channel", state_with("app", "channel"))
    hearthcast("play", "https://www.youtube.com/watch?v=aaaaaaaaaaa", "-d", "Lounge")
    hearthcast("key", "volume-up", "search", "-d", "Lounge")
    events.pick("remote", "in an app", state_with("app", "playback", "volume", "textField"))
    listener = hearthcast.start("listen", "-d", "Lounge")
    events.pick("listening")
    listener.stop()


def provoke_screen(hearthcast, events):
    with StockHost("Phone", []) as host:
        phone = hearthcast.wait_for_device("Phone")["id"]
        hearthcast.api("POST", f"/screens/{phone}/watch", {"offer": OFFER})
        control = Control(host.listener.accept()[0])
        host.callback(control.close)
        control.receive()
        control.send(ok=False, message="Declined")
        events.pick("screen")


def provoke_devices(hearthcast, events):
    hearthcast("devices", "rename", "Lounge", "Parlour")
    events.pick("device", where=lambda device: device["name"] == "Parlour")
    hearthcast("devices", "forget", "Parlour")
    events.pick("device-removed")


def test_events_and_their_members_are_kept(home):
    tags = {"artist": "Joni", "album": "Blue"}
    music = tracks(home, {"Blue/1.flac": tags, "Blue/2.flac": tags}, seconds=100)
    home.run("ffmpeg", "-v", "error", "-f", "lavfi", "-i", "testsrc", "-frames:v", 1, music / "Blue/cover.jpg")
    film(home, "Gale.mp4")
    home.sound_server()
    home.simulate("tv", host=3)
    sonos(home, "Den", "Loft", host=3)
    home.simulate("roku", "Lounge", host=4)
    # The phone is on the first machine.
    hearthcast = home.hearthcast(host=2)
    hearthcast.serve("--no-player", "--name", "Hall", "--media", music)
    events = Events(home, hearthcast)
    events.pick("heartbeat")

    provoke_settings(hearthcast, events)
    provoke_library(hearthcast, events, music)
    provoke_playback(hearthcast, events, music)
    provoke_household(hearthcast, events)
    provoke_rooms(hearthcast, events)
    provoke_remote(hearthcast, events)
    provoke_screen(hearthcast, events)
    provoke_devices(hearthcast, events)
    assert_kept("events.txt", events.facts)
