"""A script written against a release's commands, flags and `--json` output still works."""

import re

from harness.library import tracks
from harness.processes import wait_for
from harness.released import assert_kept, shape
from harness.screens import Desktop, Share, Watch

FLAG = re.compile(r"^  (?:(-\w), )?(--[\w-]+)( \S)?", re.MULTILINE)


def usage(hearthcast, *words):
    """A command with its flags, and then those beneath it, as their help gives them."""
    text = hearthcast(*words, "--help").stdout.partition("\nExamples:")[0]
    command = " ".join(["hearthcast", *words])
    yield command
    for letter, flag, value in FLAG.findall(text):
        yield f"{command} {flag} VALUE" if value else f"{command} {flag}"
        if letter:
            yield f"{command} {letter} is {flag}"
    prefix = "".join(f"{word} " for word in words)
    for name in re.findall(rf"^  {prefix}([a-z][\w-]*)", text, re.MULTILINE):
        yield from usage(hearthcast, *words, name)


def shapes(outputs):
    return {fact for command, output in outputs.items() for fact in shape(output, f"{command} >")}


def test_commands_and_flags_are_kept(hearthcast):
    assert_kept("commands.txt", set(usage(hearthcast)))


def test_output_that_no_public_route_describes_is_kept(home, hearthcast):
    music = tracks(home, {"Blue/1.flac": {"title": "River", "artist": "Joni", "album": "Blue"}}, seconds=100)
    home.run("ffmpeg", "-v", "error", "-f", "lavfi", "-i", "testsrc", "-frames:v", 1, music / "Blue/cover.jpg")
    home.simulate("tv", host=2)
    hearthcast.serve("--no-player", "--name", "Hall", "--media", music)
    wait_for(lambda: hearthcast.api("GET", "/media")["totals"]["tracks"] == 1, "the scan")
    hearthcast.wait_for_device("Hall")
    hearthcast.wait_for_device("Simulated TV")
    (home.folder / "more").mkdir()
    arguments = {
        "version": [],
        "keys": [],
        "pair": ["--token", "script"],
        "browse": ["Music/Albums", "-d", "Hall"],
        "search": ["River"],
        "inspect": ["-d", "Simulated TV"],
        "call": ["AVTransport", "GetTransportInfo", "-d", "Simulated TV"],
        "play": [music / "Blue/1.flac", "-d", "Simulated TV"],
        "playlist allow-edits": ["on"],
        "media add": [home.folder / "more"],
        "media remove": [home.folder / "more"],
    }
    outputs = {command: hearthcast.json(*command.split(), *words) for command, words in arguments.items()}
    assert_kept("output.txt", shapes(outputs))


def test_output_of_share_and_watch_is_kept(home, hearthcast):
    share = Share(hearthcast, Desktop(home).env, "--approve", "all")
    watch = Watch(home, hearthcast.address, "--stats")
    outputs = {
        "share (first line)": share.introduction,
        "share (viewer)": share.wait_for_viewer(state="watching"),
        "watch --stats": wait_for(lambda: [line for line in watch.figures() if "lostPackets" in line], "figures")[0],
    }
    assert_kept("screen-output.txt", shapes(outputs))
