"""Playing from the web app: the queue, Now Playing, rooms, radio, a phone's files, and the tab as a player."""

import re
import shutil

import pytest
from harness import demo_library, library
from harness.browser import DESKTOP, PHONE, TABLET, at_size
from harness.peers import gmediarender
from harness.player import Site
from harness.players import queued
from harness.processes import wait_for
from harness.upnp_peers import sonos
from harness.web_app import App, drag, serve_demo_library
from playwright.sync_api import expect

SONGS = demo_library.track_titles("Blue Ferry")


def wait_for_status(hearthcast, device, **wanted):
    wait_for(lambda: wanted.items() <= hearthcast.api("GET", f"/devices/{device}/status").items(), wanted)


def wait_for_queue(app, device, order):
    """The page shows an edit before the hub has it."""
    titles = [SONGS[index] for index in order]
    app.wait_for(lambda: queued(app.hearthcast, "-d", device) == titles, titles)


@pytest.fixture
def albums(home, hearthcast):
    gmediarender(home)
    albums = serve_demo_library(home, hearthcast, "--no-player")
    hearthcast.wait_for_device("Kitchen")
    return albums


def test_from_an_album_to_the_queue_at_each_size(hearthcast, browsers, albums):
    for size in (PHONE, TABLET, DESKTOP):
        app = App(browsers, hearthcast, size)
        app.tab("Library")
        app.main.get_by_role("link", name="Albums", exact=True).click()
        app.main.get_by_role("link", name="Blue Ferry").click()
        app.main.get_by_role("button", name=f"2 {SONGS[1]}").click()
        wait_for_status(hearthcast, "Kitchen", title=SONGS[1], state="playing", queueLength=6)
        app.press(f"More for {SONGS[5]}")
        app.choose("Play next")
        wait_for_status(hearthcast, "Kitchen", queueLength=7)
        app.press(f"More for {SONGS[0]}")
        app.choose("Play last")

        if size is PHONE:
            app.follow(app.page.get_by_role("region", name="Now Playing").get_by_role("link"))
        app.page.locator(".now-playing").get_by_role("link", name="Queue").click()
        order = [0, 1, 5, 2, 3, 4, 5, 0]
        expect(app.titles("Queue")).to_have_text([SONGS[index] for index in order])
        drag(app.page, app.button(f"Move {SONGS[4]}"), 0, -180)
        expect(app.titles("Queue")).to_have_text([SONGS[index] for index in [0, 1, 4, 5, 2, 3, 5, 0]])
        app.button(f"Move {SONGS[2]}").press("ArrowDown")
        expect(app.titles("Queue")).to_have_text([SONGS[index] for index in [0, 1, 4, 5, 3, 2, 5, 0]])
        expect(app.button(f"Move {SONGS[2]}")).to_be_focused()
        app.press(f"Remove {SONGS[3]}")
        expect(app.titles("Queue")).to_have_count(7)
        wait_for_queue(app, "Kitchen", [0, 1, 4, 5, 2, 5, 0])
        app.titles("Queue").nth(2).click()
        expect(app.main.locator("[aria-current=true]")).to_contain_text(SONGS[4])

        app.press("More for the queue")
        app.choose("Stop and clear")
        expect(app.main).to_contain_text("The queue is empty")
        app.page.close()


@at_size(DESKTOP)
def test_arrow_keys_pressed_while_a_move_is_on_its_way_all_count(hearthcast, browsers, albums, size):
    hearthcast.api("POST", "/devices/Kitchen/play", {"ids": [albums["Blue Ferry"]]})
    app = App(browsers, hearthcast, size)
    app.use_room("Kitchen")
    app.page.locator(".now-playing").get_by_role("link", name="Queue").click()
    expect(app.titles("Queue")).to_have_text(SONGS)
    held = []
    app.page.route(re.compile("queue/move"), lambda route: held.append((route, route.fetch())), times=1)

    # The answer to the drag is held back.
    drag(app.page, app.button(f"Move {SONGS[1]}"), 0, 60)
    expect(app.titles("Queue")).to_have_text([SONGS[index] for index in [0, 2, 1, 3, 4, 5]])
    app.button(f"Move {SONGS[3]}").focus()
    app.page.keyboard.press("ArrowDown")
    app.page.keyboard.press("ArrowDown")
    app.wait_for(lambda: held, "the answer to the drag")
    route, response = held[0]
    route.fulfill(response=response)

    wait_for_queue(app, "Kitchen", [0, 2, 1, 4, 5, 3])
    expect(app.titles("Queue")).to_have_text([SONGS[index] for index in [0, 2, 1, 4, 5, 3]])
    expect(app.button(f"Move {SONGS[3]}")).to_be_focused()


# A page cannot press its own lock screen, so the handlers are noted as they are set.
NOTE_HANDLERS = """{
    window.handlers = {};
    const set = navigator.mediaSession.setActionHandler.bind(navigator.mediaSession);
    navigator.mediaSession.setActionHandler = (name, handler) => set(name, window.handlers[name] = handler);
    const play = HTMLMediaElement.prototype.play;
    HTMLMediaElement.prototype.play = function () { window.sound = this; return play.call(this); };
}"""


@at_size(PHONE)
def test_now_playing_is_live_everywhere_and_moves_rooms(home, hearthcast, browsers, albums, size):
    gmediarender(home, "Attic", host=2)
    hearthcast.api("POST", "/devices/Kitchen/play", {"ids": [albums["Blue Ferry"]]})
    app, other = App(browsers, hearthcast, size), App(browsers, hearthcast, DESKTOP)
    app.page.add_init_script(NOTE_HANDLERS)
    app.page.reload()
    app.use_room("Kitchen")
    expect(app.main.get_by_role("heading", name=SONGS[0])).to_be_visible()
    wait_for(lambda: app.main.locator(".cover img").evaluate("(img) => img.naturalWidth && img.width > 200"))

    app.press("Pause")
    expect(app.button("Play", other.room("Kitchen"))).to_be_visible()
    other.press("Play", "Next", within=other.room("Kitchen"))
    expect(app.main.get_by_role("heading", name=SONGS[1])).to_be_visible()
    app.main.get_by_role("slider", name="Volume").fill("37")
    expect(other.room("Kitchen").get_by_role("slider")).to_have_value("37")
    app.press("Mute", "Repeat: off", "More for this room")
    app.choose("Gapless")
    wait_for_status(hearthcast, "Kitchen", muted=True, repeats="all", gapless=False, state="playing")

    assert app.page.evaluate("navigator.mediaSession.metadata.title") == SONGS[1]
    wait_for(lambda: app.page.evaluate("!sound.paused && sound.duration > 5"), "the silence that earns the controls")
    app.page.evaluate("handlers.nexttrack({})")
    wait_for_status(hearthcast, "Kitchen", title=SONGS[2], state="playing")
    expect(app.main.get_by_role("heading", name=SONGS[2])).to_be_visible()

    app.main.get_by_role("slider", name="Position").fill("120")
    wait_for(lambda: hearthcast.api("GET", "/devices/Kitchen/status")["position"] >= 120)
    hearthcast.wait_for_device("Attic")
    app.press("Move")
    app.choose("Attic")
    expect(app.button("Room: Attic")).to_be_visible()
    expect(app.main.locator(".scrubber > span").first).to_have_text(re.compile(r"^2:\d\d"))
    expect(other.room("Attic")).to_contain_text(SONGS[2])
    wait_for_status(hearthcast, "Kitchen", state="stopped")


@at_size(TABLET)
def test_rooms_are_grouped_and_play_a_station_and_a_link(home, hearthcast, browsers, size):
    sonos(home, "Den", "Hall")
    site = Site(home)
    hearthcast.serve("--no-player")
    hearthcast.wait_for_device("Hall")
    app = App(browsers, hearthcast, size)
    app.use_room("Den")
    app.press("Group rooms")
    expect(app.sheet.get_by_role("group", name="Hall").locator(".caption .detail")).to_have_text("Exact")
    app.sheet.get_by_role("checkbox", name="Hall").check()
    app.sheet.get_by_role("slider", name="Group volume").fill("44")
    wait_for(lambda: hearthcast.api("POST", "/devices/Hall/group/volume")["volume"] == 44)
    app.press("Close", within=app.sheet)
    expect(app.button("Room: Den + 1")).to_be_visible()

    app.tab("Radio")
    app.press("Add by address")
    app.answer("Add", "Night Jazz", site / home.tone("jazz.mp3", 100))
    app.main.get_by_role("button", name=re.compile("^Night Jazz")).click()
    wait_for_status(hearthcast, "Hall", state="playing", title="Night Jazz")
    app.press("More for Night Jazz")
    app.choose("Remove")
    app.answer("Remove")
    expect(app.main).to_contain_text("No stations yet")

    app.tab("Home")
    app.main.get_by_role("button", name="A link").click()
    app.answer("Choose a room", site / home.tone("Linked.mp3", 100))
    app.choose("Den")
    expect(app.room("Den")).to_contain_text("Linked")
    expect(app.room("Den")).to_contain_text("Den + Hall")
    expect(app.room("Hall")).to_be_hidden()


@at_size(DESKTOP)
def test_an_openhome_players_source_and_standby(home, hearthcast, browsers, size):
    home.sound_server()
    hearthcast.serve("--name", "Study")
    hearthcast.wait_for_device("Study")
    wait_for(lambda: hearthcast.request("GET", "/devices/Study/source").status == 200, "its OpenHome face")
    app = App(browsers, hearthcast, size)
    app.use_room("Study")
    app.press("More for this room")
    app.choose("Source", "Radio")
    wait_for(lambda: hearthcast.api("GET", "/devices/Study/source")["current"] == "Radio")
    app.press("More for this room")
    app.choose("Standby")
    wait_for(lambda: hearthcast.api("GET", "/devices/Study/source")["standby"])


@at_size(PHONE)
def test_a_phones_files_show_in_a_tab_that_plays_here(home, hearthcast, browsers, size):
    hearthcast.serve("--no-player")
    tv, phone = App(browsers, hearthcast, DESKTOP), App(browsers, hearthcast, size)
    tv.tab("Settings")
    tv.main.get_by_role("button", name="Name as a player").click()
    tv.answer("Save", "Wall")
    tv.tab("Home")
    tv.main.get_by_role("button", name="Play here").click()
    expect(phone.room("Wall")).to_be_visible()

    phone.settings()
    phone.main.get_by_role("button", name="Slide length").click()
    phone.choose("3 seconds")
    phone.tab("Home")

    photo, notes = home.folder / "Été & co.jpg", home.folder / "notes.txt"
    demo_library.draw(*demo_library.ALBUMS[0][2:], size=(640, 480)).save(photo)
    notes.write_text("not a picture")
    files = [photo, notes, shutil.copy(photo, home.folder / "Second.jpg")]
    held = []
    phone.page.route(re.compile("name=Second"), lambda route: held.append(route))
    with phone.page.expect_file_chooser() as chooser:
        phone.item("Photos").click()
    chooser.value.set_files(files)
    phone.choose("Wall")

    # The first shows while the last is still on its way, and the one that is refused costs only itself.
    stage = tv.page.get_by_role("region", name="Playing here")
    expect(stage.get_by_role("img", name="Été & co")).to_have_js_property("naturalWidth", 640)
    expect(phone.page.get_by_role("progressbar", name="Sending 3 of 3 to Wall")).to_be_visible()
    expect(phone.page.locator(".toast[data-error]")).to_contain_text("notes.txt")
    # It arrives only after the first slide's 3 s are over, and must still be shown.
    phone.page.wait_for_timeout(4000)
    held[0].continue_()
    expect(stage.get_by_role("img", name="Second")).to_be_visible()
    expect(phone.page.get_by_role("progressbar")).to_be_hidden()
    assert queued(hearthcast, "-d", "Wall") == ["Été & co", "Second"]

    film = library.film(home, "Clip.mp4", "-vf", "loop=30:10", "-pix_fmt", "yuv420p")
    with phone.page.expect_file_chooser() as chooser:
        phone.item("Photos").click()
    chooser.value.set_files(film)
    phone.choose("Wall")
    expect(stage.locator("video")).to_have_js_property("videoWidth", 320)

    tv.press("Stop", within=stage)
    expect(stage).to_be_hidden()
    tv.main.get_by_role("button", name="Play here").click()
    expect(phone.room("Wall")).to_be_hidden()
