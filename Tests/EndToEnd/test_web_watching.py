"""Films, books and photos in the web app."""

import io
import re

import numpy as np
import pytest
from harness import evening_library
from harness.browser import PHONE, at_size
from harness.evening_library import BOOK, CHAPTERS
from harness.library import fetch
from harness.peers import gmediarender
from harness.players import wait_for_status
from harness.web_app import App, drag, serve_demo_library
from PIL import Image
from playwright.sync_api import expect

TV = "Simulated TV"


@pytest.fixture
def tv(home, hearthcast):
    tv = home.simulate("tv", "lg", host=2)
    gmediarender(home)
    serve_demo_library(home, hearthcast, "--no-player", make=evening_library.make_all)
    for room in (TV, "Kitchen"):
        hearthcast.wait_for_device(room)
    return tv


def plays_near(hearthcast, room, second):
    return wait_for_status(
        hearthcast, lambda s: s["state"] == "playing" and second <= s["position"] < second + 20, room
    )


@at_size(PHONE)
def test_a_film_is_resumed_with_one_tap_and_marked_by_hand(hearthcast, browsers, tv, size):
    hearthcast("play", "Gale", "--at", 2000, "-d", TV)
    plays_near(hearthcast, TV, 2000)
    hearthcast("queue", "clear", "-d", TV)
    left = hearthcast.api("GET", "/continue")["unfinished"][0]["position"]
    assert left >= 2000
    # The room in use is another.
    hearthcast("play", "Kiln", "-d", "Kitchen")
    app = App(browsers, hearthcast, size)
    expect(app.region("Continue")).to_contain_text(re.compile("1 h 1[89] min left"))
    app.item("Gale", app.region("Continue")).click()
    plays_near(hearthcast, TV, int(left))

    app.use_room(TV)
    expect(app.main.locator(".scrubber")).to_contain_text("The Crossing")
    app.press("Chapters")
    app.choose("Night")
    plays_near(hearthcast, TV, 3360)
    app.press("30 seconds forward")
    plays_near(hearthcast, TV, 3390)
    app.press("Pause")
    paused = wait_for_status(hearthcast, lambda status: status["state"] == "paused", TV)["position"]
    app.press("10 seconds back")
    wait_for_status(hearthcast, lambda status: abs(status["position"] - (paused - 10)) <= 1, TV)

    app.tab("Library")
    app.follow(app.link("Films"))
    app.follow(app.link("Gale"))
    expect(app.main).to_contain_text("2001 · 1 h 52 min")
    expect(app.button("Resume")).to_be_visible()
    app.press("Watched")
    expect(app.button("Play")).to_be_visible()
    app.page.go_back()
    expect(app.main.get_by_role("link").filter(has=app.page.get_by_label("Watched"))).to_have_text(["Gale2001"])
    app.tab("Home")
    expect(app.room(TV)).to_be_visible()
    expect(app.region("Continue")).to_be_hidden()


@at_size(PHONE)
def test_a_series_and_a_book_go_on_where_they_were_left(hearthcast, browsers, tv, size):
    app = App(browsers, hearthcast, size)
    app.tab("Library")
    app.follow(app.link("Harbour", app.region("Series")))
    app.press("Watched: The Pilot Boat")
    expect(app.button("Play S1 E2")).to_be_visible()
    app.press("More for Season 1")
    app.choose("Mark as watched")
    expect(app.titles("Episodes")).to_have_text(["New Moorings"])
    app.press("Play S2 E1")
    app.choose(TV)
    wait_for_status(hearthcast, lambda status: status["title"] == "New Moorings", TV)
    app.press("Season 1")
    expect(app.main.get_by_role("button", name="Watched:", pressed=True)).to_have_count(3)

    app.use_room("Kitchen")
    app.tab("Library")
    app.follow(app.link(BOOK).first)
    app.item(f"3 {CHAPTERS[2]}").click()
    plays_near(hearthcast, "Kitchen", 299)
    app.use_room("Kitchen")
    expect(app.main.locator(".scrubber")).to_contain_text(CHAPTERS[2])
    app.press("30 seconds forward")
    plays_near(hearthcast, "Kitchen", 329)
    app.press("Pause")
    app.tab("Home")
    expect(app.region("Continue")).to_contain_text(BOOK)

    # On its page, it goes on in the room that is in use.
    app.use_room(TV)
    app.tab("Library")
    app.follow(app.link(BOOK).first)
    app.press("Resume")
    plays_near(hearthcast, TV, 329)


def difference(one, other):
    """Between two pictures, from 0 to 255."""
    pixels = [np.asarray(image.convert("RGB").resize((32, 32)), float) for image in (one, other)]
    return np.abs(pixels[0] - pixels[1]).mean()


@at_size(PHONE)
def test_photos_lie_by_month_and_the_tv_follows_the_swipes(home, hearthcast, browsers, tv, size):
    def shows(name):
        expect(app.main.get_by_role("img")).to_have_attribute("alt", name)
        status = wait_for_status(hearthcast, lambda status: status["title"] == name, TV)
        assert tv("state")["given"][-1] == status["uri"]
        shown = Image.open(io.BytesIO(fetch(status["uri"]).body))
        assert difference(shown, Image.open(home.folder / f"Media/Photos/{name}.jpg")) < 5

    app = App(browsers, hearthcast, size)
    app.tab("Library")
    app.follow(app.link("Photos"))
    months = app.main.get_by_role("heading", level=2)
    expect(months).to_have_text(["August 2024", "May 2024", "December 2023"])
    top = {name: app.link(name).bounding_box()["y"] for name in ("IMG_4100", "May 2024", "IMG_4109")}
    assert top["IMG_4100"] < top["May 2024"] < top["IMG_4109"]

    # The oldest of August, and then across the month's end.
    app.follow(app.link("IMG_4100"))
    expect(app.main.get_by_role("img")).to_have_js_property("naturalWidth", 960)
    app.press("Show on TV")
    app.choose(TV)
    shows("IMG_4100")
    drag(app.page, app.main.get_by_role("img"), -120, 0)
    shows("IMG_4109")
    for _ in range(3):
        app.page.keyboard.press("ArrowRight")
    shows("IMG_4114")
    drag(app.page, app.main.get_by_role("img"), 120, 0)
    shows("IMG_4107")

    app.press("Close")
    app.follow(app.link("IMG_4105"))
    shows("IMG_4105")
    hearthcast("play", "Gale", "-d", TV)
    app.press("Show on TV")
    app.choose(TV)
    shows("IMG_4105")
    app.press(f"On {TV}")
    wait_for_status(hearthcast, lambda status: status["state"] == "stopped", TV)

    # A photo that is added costs nobody their place.
    app.press("Close")
    scroller = app.main.locator(".scroller")
    expect(months).to_have_count(3)
    months.last.scroll_into_view_if_needed()
    place = scroller.evaluate("(page) => page.scrollTop")
    Image.new("RGB", (60, 40)).save(home.folder / "Media/Photos/Today.jpg")
    expect(months).to_have_count(4)
    expect(app.main).to_contain_text("16 photos")
    assert scroller.evaluate("(page) => page.scrollTop") >= place > 0
