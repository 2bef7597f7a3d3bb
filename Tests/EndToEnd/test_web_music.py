"""Finding music in the web app, keeping it at hand, and taking back a slip."""

import re

import pytest
from harness import demo_library, evening_library
from harness.browser import DESKTOP, PHONE, at_size
from harness.evening_library import LONG_ALBUM
from harness.peers import gmediarender
from harness.players import queued, wait_for_status
from harness.processes import wait_for
from harness.web_app import App, drag, ids_in, serve_demo_library
from playwright.sync_api import expect

SONGS = demo_library.track_titles("Blue Ferry")


@pytest.fixture
def albums(home, hearthcast):
    gmediarender(home)
    albums = serve_demo_library(home, hearthcast, "--no-player", make=evening_library.make_all)
    hearthcast.wait_for_device("Kitchen")
    return albums


def heading(app):
    return app.main.get_by_role("heading", level=1)


@at_size(PHONE)
def test_names_lead_to_the_pages_of_artists_and_albums(hearthcast, browsers, albums, size):
    hearthcast("play", "Blue Ferry", "-d", "Kitchen")
    app = App(browsers, hearthcast, size)
    app.use_room("Kitchen")
    app.follow(app.link("Marlow Quay"))
    expect(heading(app)).to_have_text("Marlow Quay")
    expect(app.titles("Albums")).to_have_text([LONG_ALBUM, "Harbour Lights", "Blue Ferry"])
    expect(app.titles("Appearances")).to_have_text(["Mile 2"])
    # The step that looked the name up is not in the history.
    app.page.go_back()
    expect(app.page).to_have_title(re.compile("Now Playing"))
    app.page.go_forward()

    app.follow(app.link(LONG_ALBUM))
    expect(app.main).to_contain_text("1998 · 2 discs · 6 tracks · 21 min")
    live = [f"{title} (Live)" for title in demo_library.track_titles(LONG_ALBUM)]
    expect(app.titles("Disc 2")).to_have_text(live[3:])
    app.follow(app.link("Marlow Quay", app.main.get_by_role("paragraph")))
    app.follow(app.link("Coast Road"))
    app.follow(app.link("Tamsin Orrow"))
    expect(heading(app)).to_have_text("Tamsin Orrow")
    app.press("Shuffle")
    theirs = [*demo_library.track_titles("Cedar & Smoke"), *demo_library.track_titles("Field Notes"), "Mile 1"]
    wait_for(lambda: sorted(queued(hearthcast, "-d", "Kitchen")) == sorted(theirs), "their songs")
    wait_for_status(hearthcast, lambda status: status["shuffle"], "Kitchen")

    app.open("queue")
    app.follow(app.link("Cedar & Smoke").first)
    expect(heading(app)).to_have_text("Cedar & Smoke")
    app.open("named?group=artists&name=Nobody")
    expect(app.main.get_by_role("searchbox")).to_have_value("Nobody")


@at_size(PHONE)
def test_lists_are_sorted_filtered_and_jumped_in_and_results_are_grouped(hearthcast, browsers, albums, size):
    hearthcast("radio", "add", "Harbour Jazz", "http://192.168.77.2/jazz")
    app = App(browsers, hearthcast, size)
    app.tab("Library")
    app.main.get_by_role("searchbox").fill("harbour")
    wanted = {"Albums": "Harbour Lights", "Films and series": "Harbour", "Stations": "Harbour Jazz"}
    for group, title in wanted.items():
        expect(app.region(group).locator(".title").first).to_have_text(title)
    expect(app.region("Artists")).to_be_hidden()
    app.follow(app.link("All 6 results", app.region("Songs")))
    expect(app.titles("Results")).to_have_text(sorted(demo_library.track_titles("Harbour Lights")))

    app.tab("Library")
    app.follow(app.link("Albums"))
    app.press("Sort")
    app.choose("Oldest first")
    expect(app.titles("Contents").first).to_have_text(LONG_ALBUM)
    app.main.get_by_label("Filter").fill("comets")
    expect(app.titles("Contents")).to_have_text(["Jam Jar Summer", "Daylight Saving"])
    app.page.reload()
    expect(app.titles("Contents")).to_have_text(["Jam Jar Summer", "Daylight Saving"])
    app.press("Play")
    listed = [*demo_library.track_titles("Jam Jar Summer"), *demo_library.track_titles("Daylight Saving")]
    app.wait_for(lambda: queued(hearthcast, "-d", "Kitchen") == listed, "what is listed")

    app.tab("Library")
    app.follow(app.link("All Tracks"))
    # The jump has to sort it by title first.
    app.press("Sort")
    app.choose("Newest first")
    for letter, word in [("P", "Paper"), ("L", "Late")]:
        app.press("Jump to a letter")
        app.press(letter, within=app.sheet)
        expect(app.item(word).first).to_be_focused()
        assert 60 < app.item(word).first.bounding_box()["y"] < 120
    app.main.get_by_label("Filter").fill("mile")
    expect(app.titles("Contents")).to_have_count(3)
    app.item("Mile 2").click()
    miles = ["Mile 1", "Mile 2", "Mile 3"]
    app.wait_for(lambda: queued(hearthcast, "-d", "Kitchen") == miles, "what is listed")
    wait_for_status(hearthcast, lambda status: status["title"] == "Mile 2", "Kitchen")


@at_size(PHONE)
def test_favourites_and_what_was_played_are_on_home(home, hearthcast, browsers, albums, size):
    app = App(browsers, hearthcast, size)
    app.follow(app.link("Kiln", app.region("Albums")))
    app.press("Favourite")
    expect(app.button("Favourite")).to_have_attribute("aria-pressed", "true")
    app.tab("Home")
    app.press("Shuffle everything")
    wait_for(lambda: hearthcast.json("status", "-d", "Kitchen")["queueLength"] == 81, "all the music")

    app.item("Kiln", app.region("Favourites")).dblclick()
    wait_for(lambda: queued(hearthcast, "-d", "Kitchen") == demo_library.track_titles("Kiln"), "the favourite")
    app.press("Undo", within=app.toast)
    wait_for(lambda: hearthcast.json("status", "-d", "Kitchen")["queueLength"] == 81, "the queue from before")

    expect(app.region("Recently played").locator(".title")).to_have_text(["Kiln", "All Tracks"])
    app.press("More for All Tracks")
    app.choose("Add to favourites")
    app.press("More for Kiln", within=app.region("Favourites"))
    app.choose("Remove from favourites")
    expect(app.region("Favourites").locator(".title")).to_have_text(["All Tracks"])
    app.follow(app.link("Recently played"))
    app.press("Clear")
    app.answer("Forget")
    expect(app.main).to_contain_text("Nothing has been played")

    # A song from elsewhere that is named like a favourite is not that favourite.
    hearthcast("play", home.tone("All Tracks.mp3", 100), "-d", "Kitchen")
    app.use_room("Kitchen")
    expect(app.main.get_by_role("heading", name="All Tracks")).to_be_visible()
    expect(app.button("Favourite")).to_have_attribute("aria-pressed", "false")


def open_queue(hearthcast, browsers, albums, size):
    hearthcast.api("POST", "/devices/Kitchen/play", {"ids": [albums["Blue Ferry"]]})
    app = App(browsers, hearthcast, size)
    app.open("queue")
    expect(app.titles("Queue")).to_have_text(SONGS)
    return app


def in_order(*places):
    return [SONGS[place] for place in places]


@at_size(PHONE)
def test_two_drags_before_the_hub_answers_both_count_or_both_go_back(hearthcast, browsers, albums, size):
    app, held = open_queue(hearthcast, browsers, albums, size), []

    def drag_twice(first, second):
        app.page.route(re.compile("queue/move"), lambda route: held.append(route), times=1)
        drag(app.page, app.button(f"Move {SONGS[first]}"), 0, 120)
        drag(app.page, app.button(f"Move {SONGS[second]}"), 0, -60)
        app.wait_for(lambda: held, "the first move")

    drag_twice(1, 4)
    expect(app.titles("Queue")).to_have_text(in_order(0, 2, 3, 4, 1, 5))
    assert queued(hearthcast, "-d", "Kitchen") == SONGS
    with app.page.expect_response(re.compile("/queue\\?")):
        held.pop().continue_()
    assert queued(hearthcast, "-d", "Kitchen") == in_order(0, 2, 3, 4, 1, 5)
    expect(app.titles("Queue")).to_have_text(in_order(0, 2, 3, 4, 1, 5))

    # Somebody else changes the queue first.
    drag_twice(2, 5)
    expect(app.titles("Queue")).to_have_text(in_order(0, 3, 4, 2, 5, 1))
    hearthcast.api("POST", "/devices/Kitchen/queue/remove", {"indexes": [5]})
    held.pop().continue_()
    expect(app.toast).to_contain_text("changed")
    expect(app.titles("Queue")).to_have_text(in_order(0, 2, 3, 4, 1))
    assert queued(hearthcast, "-d", "Kitchen") == in_order(0, 2, 3, 4, 1)


@at_size(DESKTOP)
def test_removing_and_clearing_are_undone(hearthcast, browsers, albums, size):
    app = open_queue(hearthcast, browsers, albums, size)
    app.press(f"Remove {SONGS[2]}", f"Remove {SONGS[4]}")
    app.wait_for(lambda: queued(hearthcast, "-d", "Kitchen") == in_order(0, 1, 3, 5), "both")
    app.press("More for the queue")
    app.choose("Stop and clear")
    expect(app.toast).to_contain_text("The queue is cleared")
    app.press("Undo", within=app.toast)
    expect(app.titles("Queue")).to_have_text(in_order(0, 1, 3, 5))
    app.press("Undo the removal")
    expect(app.titles("Queue")).to_have_text(in_order(0, 1, 3, 4, 5))


@at_size(PHONE)
def test_what_fails_says_why_and_leaves_the_page_true(hearthcast, browsers, albums, size):
    app = open_queue(hearthcast, browsers, albums, size)
    app.page.route(re.compile("/queue|/favourites$|/alarms/page.js"), lambda route: route.abort())
    app.press(f"Remove {SONGS[2]}")
    expect(app.toast).to_contain_text("The hub did not answer")
    expect(app.titles("Queue")).to_have_text(SONGS)

    app.open(f"library?library={hearthcast.wait_for_device('Study')['id']}&id={ids_in(hearthcast, 'albums')['Kiln']}")
    app.toast.click()
    app.press("Favourite")
    expect(app.toast).to_contain_text("The hub did not answer")
    expect(app.button("Favourite")).to_have_attribute("aria-pressed", "false")

    app.open("alarms")
    expect(app.main).to_contain_text("The hub did not send this page")
    app.page.unroute_all()
    app.press("Try again")
    expect(app.main).to_contain_text("No alarms yet")
