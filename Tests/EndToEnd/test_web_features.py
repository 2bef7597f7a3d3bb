"""The web app offers only what a device can do."""

import re

import pytest
from harness import demo_library, library
from harness.browser import DESKTOP, PHONE, at_size
from harness.peers import gmediarender
from harness.players import queued
from harness.processes import wait_for
from harness.roku import Roku, known_roku
from harness.upnp_peers import sonos
from harness.web_app import App
from playwright.sync_api import expect

# A page cannot see its own lock screen, so the handlers are noted as they are set.
NOTE_HANDLERS = """{
    window.handlers = {};
    navigator.mediaSession.setActionHandler = (name, handler) => { window.handlers[name] = handler; };
}"""


@pytest.fixture
def media(home, hearthcast):
    """Serves a song, a film and a photo to two screens, Kitchen and Lounge, and two speakers."""
    song = home.tone("media/Song.mp3", 200)
    film = library.film(home, "Film.mp4", "-f", "lavfi", "-i", "sine=d=60", "-pix_fmt", "yuv420p")
    photo = song.with_name("Photo.jpg")
    demo_library.draw(*demo_library.ALBUMS[0][2:], size=(640, 480)).save(photo)
    Roku(home)
    gmediarender(home, hides_video=True)
    sonos(home, "Den", "Hall", host=4)
    hearthcast.serve("--no-player", "--name", "Study", "--media", song.parent)
    for name in ("Lounge", "Kitchen", "Den", "Hall", "Study"):
        hearthcast.wait_for_device(name)
    totals = {"tracks": 1, "videos": 1, "photos": 1}
    wait_for(lambda: totals.items() <= hearthcast.api("GET", "/media")["totals"].items(), "the scan")
    return {"song": song, "film": film, "photo": photo}


def offers(app, *labels):
    """Checks all that the open menu offers."""
    expect(app.sheet.locator(".choices .title")).to_have_text(list(labels))


def choice(app, name):
    return app.sheet.get_by_role("button", name=re.compile(f"^{name}"))


def tap_in_library(app, title):
    app.tab("Library")
    app.main.get_by_role("searchbox").fill(title)
    app.main.locator(".row-main", has_text=title).first.click()


def upload(app, *files):
    with app.page.expect_file_chooser() as chooser:
        app.item("Photos").click()
    chooser.value.set_files(files)


@at_size(DESKTOP)
def test_a_tab_takes_files_at_once_but_no_alarm(hearthcast, browsers, media, size):
    app = App(browsers, hearthcast, size)
    expect(app.room("Hall")).to_be_visible()
    upload(app, media["photo"])
    app.choose("Play here")
    stage = app.page.get_by_role("region", name="Playing here")
    expect(stage.get_by_role("img", name="Photo")).to_have_js_property("naturalWidth", 640)
    app.press("Stop", within=stage)

    app.open("alarms")
    app.press("New alarm")
    expect(app.sheet.get_by_label("Room").locator("option")).to_have_text(["Den", "Hall", "Kitchen", "Lounge"])


@at_size(DESKTOP)
def test_pickers_offer_the_rooms_that_suit_the_media(hearthcast, browsers, media, size):
    app = App(browsers, hearthcast, size)
    side = app.page.get_by_role("complementary")
    expect(app.room("Hall")).to_be_visible()
    upload(app, media["photo"])
    offers(app, "Kitchen", "Lounge", "Play here")
    app.close_sheet()

    upload(app, media["photo"], media["song"])
    offers(app, "Den", "Hall", "Kitchen", "Lounge", "Play here")
    expect(choice(app, "Den")).to_contain_text("Without the photos")
    app.choose("Den")
    expect(app.page.locator(".toast")).to_have_text("Sent 1 file to Den")
    assert queued(hearthcast, "-d", "Den") == ["Song"]

    # Den is now the room in use. It plays a film's sound, but a photo needs another room.
    tap_in_library(app, "Film")
    app.press("Play")
    expect(app.page.locator(".toast")).to_contain_text("Only the sound will play")
    tap_in_library(app, "Photo")
    app.press("Show on TV")
    offers(app, "Kitchen", "Lounge", "Play here")
    app.choose("Kitchen")
    app.wait_for(lambda: queued(hearthcast, "-d", "Kitchen") == ["Photo"], "the photo")
    app.press("Close")
    expect(side.get_by_role("heading", name="Photo")).to_be_visible()
    app.press("Move", within=side)
    offers(app, "Lounge", "Play here")
    app.close_sheet()

    tap_in_library(app, "Film")
    app.press("Play")
    expect(side.get_by_role("heading", name="Film")).to_be_visible()
    app.press("Move", within=side)
    expect(choice(app, "Hall")).to_contain_text("Only the sound will play")
    expect(choice(app, "Lounge")).to_contain_text("Nothing playing")


@at_size(PHONE)
def test_now_playing_has_the_controls_of_its_player(hearthcast, browsers, media, size):
    app = App(browsers, hearthcast, size)
    app.page.add_init_script(NOTE_HANDLERS)
    app.page.reload()
    asked = []
    app.page.on("request", lambda request: asked.append(request.url))
    for room, source, seeks, menu in [
        ("Kitchen", media["song"], True, ["Stop", "Gapless"]),
        ("Lounge", "https://youtu.be/aqz-KE-bpKQ", False, ["Stop", "Gapless"]),
        ("Den", media["song"], True, ["Stop"]),
    ]:
        hearthcast("play", "-d", room, source)
        app.open("playing")
        app.main.get_by_role("button", name="Room:").click()
        app.choose(room)
        expect(app.button(f"Room: {room}")).to_be_visible()
        expect(app.main.locator(".scrubber > span").last).to_have_text(re.compile(r"^−\d"))
        expect(app.button("Pause")).to_be_visible()
        expect(app.main.get_by_role("slider", name="Position")).to_be_enabled(enabled=seeks)
        assert app.page.evaluate("[handlers.seekto, handlers.pause].map(Boolean)") == [seeks, True]
        expect(app.button("Group rooms")).to_be_visible()
        app.press("More for this room")
        offers(app, *menu)
        app.close_sheet()
    assert [url for url in asked if url.endswith("/source")] == []


@at_size(PHONE)
def test_a_stick_has_no_channels_and_no_headphones(home, hearthcast, browsers, size):
    roku = Roku(home)
    roku("tv", "false")
    roku("listening", "false")
    hearthcast.serve("--no-player")
    app = App(browsers, hearthcast, size)
    app.tab("Remote")
    expect(app.button("Switch off")).to_be_visible()
    expect(app.button("Headphones")).to_be_hidden()
    app.press("More keys")
    offers(app, "Search on the TV", "Open an item in an app", "Keyboard shortcuts")


@at_size(DESKTOP)
def test_each_part_of_the_remote_needs_its_feature(home, hearthcast, browsers, size):
    roku = known_roku(home, hearthcast)
    hearthcast.serve("--no-player")
    tv = hearthcast.wait_for_device("Lounge")
    app = App(browsers, hearthcast, size)
    app.tab("Remote")
    parts = {"keys": "OK", "text": "Type on the TV", "apps": "HDMI 1", "power": "Switch off", "listen": "Headphones"}

    # No remote that we can run lacks these, so the page is given a list in which this one does.
    listed = dict(tv)
    app.page.route("**/api/v1/devices", lambda route: route.fulfill(json=[listed]))
    for lacking, absent in parts.items():
        listed["features"] = [feature for feature in tv["features"] if feature != lacking]
        app.page.reload()
        for name in parts.values():
            if name != absent:
                expect(app.button(name)).to_be_visible()
        expect(app.button(absent)).to_be_hidden()
        if lacking == "keys":
            app.page.keyboard.press("m")
            assert app.axe_findings() == []
        if lacking == "text":
            app.page.keyboard.press("t")
            app.page.keyboard.press("h")
            app.wait_for(roku.keys, "the key")
    assert roku.keys() == ["Home"]
