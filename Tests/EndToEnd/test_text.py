"""A tag or a name with markup, quotes, line breaks and terminal escapes stays text wherever it goes."""

import json
import re

from harness.browser import DESKTOP
from harness.library import AUDIO, share, tracks
from harness.peers import gmediarender
from harness.players import wait_for_status
from harness.web_app import App
from playwright.sync_api import expect

MARKUP = """<img src=x onerror="document.title=1">');--]]>&amp;%s$(x)!"""
AWKWARD = MARKUP + "\r\nSet-Cookie: a=b\x1b]0;t\x07\x9b2J\u202eend"
CONTROLS = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202e]")


def test_tags_and_names_stay_text(home, hearthcast, request):
    gmediarender(home)
    tags = dict.fromkeys(["title", "artist", "album", "genre"], AWKWARD)
    folder = tracks(home, {f"{AWKWARD}/{AWKWARD}.flac": tags}, seconds=60)
    directory = share(hearthcast, folder)
    [track] = directory.search(AUDIO)
    assert track.title.startswith(MARKUP) and track.album.startswith(MARKUP)

    hearthcast("play", folder, "-d", "kitchen")
    wait_for_status(hearthcast, lambda s: s["position"] >= 1 and s["title"].startswith(MARKUP), "kitchen")
    hearthcast("playlist", "create", AWKWARD)
    hearthcast("radio", "add", AWKWARD, "http://192.168.77.4/")
    hearthcast("pair", "--token", AWKWARD)
    commands = ["status -d kitchen", "queue -d kitchen", "search onerror", "browse Music/Albums", "playlist", "radio"]
    for command in [*commands, "pair list"]:
        shown, as_json = hearthcast(*command.split(), text=False), hearthcast(*command.split(), "--json")
        text = (shown.stdout + shown.stderr).decode()
        assert MARKUP[:20] in text and "\nSet-Cookie" not in text, command
        assert not CONTROLS.search(text + as_json.stdout) and "onerror" in str(json.loads(as_json.stdout)), command
    assert not CONTROLS.search(hearthcast.fails("status", "-d", AWKWARD))

    # Only now, since Playwright runs an event loop that the UPnP client cannot share.
    app = App(request.getfixturevalue("browsers"), hearthcast, DESKTOP)
    app.use_room("Kitchen")
    for page in ["", "queue", "radio"]:
        app.open(page)
        expect(app.main).to_contain_text(MARKUP)
        assert app.page.title() != "1" and app.page.locator("img[src=x]").count() == 0
    assert not CONTROLS.search(hearthcast.hub.output)
