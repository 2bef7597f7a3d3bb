"""A whole evening on a phone: an episode, a station, a slip of the thumb, bedtime and the morning."""

import re
import time
from datetime import datetime, timedelta, timezone

import pytest
from harness import demo_library, evening_library, pattern
from harness.browser import PHONE
from harness.pattern import Played
from harness.peers import gmediarender
from harness.player import Ears
from harness.players import queued, subtitles_on, wait_for_status
from harness.processes import wait_for
from harness.radio import Directory
from harness.web_app import App, serve_demo_library
from playwright.sync_api import expect

TV = "Simulated TV"
# The hub's, which is neither the browser's nor a whole number of hours from it.
ZONE, OFFSET = "NPT-5:45", timezone(timedelta(hours=5, minutes=45))


@pytest.mark.timeout(300)
def test_an_evening(home, hearthcast, browsers):
    home.sound_server()
    ears, directory = Ears(home), Directory(home)
    tv = home.simulate("tv", "lg", host=2)
    gmediarender(home, "Bedroom", silent=False)
    options = "--no-player", "--radio-directory", directory.url
    serve_demo_library(home, hearthcast, *options, make=evening_library.make_all, env={"TZ": ZONE})
    hearthcast("tracks", "prefer", "--subtitles", "en")
    for room in (TV, "Bedroom"):
        hearthcast.wait_for_device(room)
    app = App(browsers, hearthcast, PHONE)

    begin_an_episode(app, hearthcast, tv)
    hearthcast.hub.stop()
    hearthcast.serve("--name", "Study", *options, env={"TZ": ZONE})
    for device in (TV, "Bedroom", "Study"):
        hearthcast.wait_for_device(device)
    app.page.reload()
    resume_it_and_roll_on(app, home, hearthcast, tv)
    find_a_station(app, directory, ears)
    replace_the_queue_by_mistake(app, hearthcast, ears, directory)
    fall_asleep(app, hearthcast, ears)
    wake_up(app, hearthcast, ears, directory)


def begin_an_episode(app, hearthcast, tv):
    app.tab("Library")
    app.follow(app.link("Harbour", app.region("Series")))
    app.follow(app.link("Slack Water"))
    app.item("Subtitles").click()
    app.choose("German")
    app.press("Play")
    app.choose(TV)
    wait_for(lambda: "Folge 2" in (subtitles_on(tv) or ""), "German subtitles")
    app.follow(app.page.get_by_role("region", name="Now Playing").get_by_role("link"))
    app.main.get_by_role("slider", name="Position").fill("14")
    wait_for_status(hearthcast, lambda status: status["position"] >= 14, TV)
    app.press("Pause")
    wait_for(lambda: hearthcast.api("GET", "/continue")["unfinished"], "the resume point")
    hearthcast("queue", "clear", "-d", TV)


def resume_it_and_roll_on(app, home, hearthcast, tv):
    app.tab("Home")
    left = hearthcast.api("GET", "/continue")["unfinished"][0]["position"]
    app.item("Harbour S1 E2", app.region("Continue")).click()
    status = wait_for_status(hearthcast, lambda status: status["state"] == "playing" and status["position"] > 1, TV)
    assert status["title"] == "Slack Water" and status["position"] >= left - 1 >= 13
    assert "Folge 2" in subtitles_on(tv)

    following = evening_library.EPISODES[1, 3]
    expect(app.page.get_by_role("region", name=f"Next on {TV}")).to_contain_text(following)
    status = wait_for_status(hearthcast, lambda s: (s["title"], s["state"]) == (following, "playing"), TV, 60)
    assert "Folge 3" in subtitles_on(tv)
    assert pattern.colour_error(Played.of(status["uri"], home.folder, seconds=2).frames[0]) < 45

    # One is enough for tonight.
    app.use_room(TV)
    app.press("Cancel", within=app.page.get_by_role("region", name=f"Next on {TV}"))
    expect(app.toast).to_contain_text("Nothing follows")
    app.main.get_by_role("slider", name="Position").fill("36")
    assert wait_for_status(hearthcast, lambda status: status["state"] == "stopped", TV)["queueLength"] == 2
    app.tab("Home")
    expect(app.region("Next up")).to_contain_text("S2 E1")
    expect(app.region("Continue")).to_be_hidden()


def find_a_station(app, directory, ears):
    app.tab("Radio")
    expect(app.main).to_contain_text("No stations yet")
    assert directory.requests == []
    app.follow(app.link("Find stations"))
    app.main.get_by_role("searchbox").fill("jazz")
    expect(app.titles("Stations")).to_have_text(["Harbour Jazz", "Jazz à Minuit"])
    app.main.get_by_label("Country").select_option(label="France")
    expect(app.titles("Stations")).to_have_text(["Jazz à Minuit"])
    expect(app.main.locator(".art img")).to_have_js_property("naturalWidth", 256)
    app.press("Save Jazz à Minuit")
    app.press("Add to favourites", within=app.toast)

    app.use_room("Bedroom")
    app.tab("Home")
    app.item("Jazz à Minuit", app.region("Favourites")).click()
    wait_for(lambda: ears.pitch() == directory["Jazz à Minuit"].pitch, "the station")


def replace_the_queue_by_mistake(app, hearthcast, ears, directory):
    app.follow(app.link("Blue Ferry", app.region("Albums")))
    app.press("Play")
    songs = demo_library.track_titles("Blue Ferry")
    wait_for(lambda: queued(hearthcast, "-d", "Bedroom") == songs and ears.pitch() == 0, "the album's silence")
    app.open("queue")
    app.press("Undo replacing the queue")
    expect(app.titles("Queue")).to_have_text(["Jazz à Minuit"])
    wait_for(lambda: ears.pitch() == directory["Jazz à Minuit"].pitch, "the station again")


def fall_asleep(app, hearthcast, ears):
    app.use_room("Bedroom")
    app.main.get_by_role("slider", name="Volume").fill("90")
    wait_for_status(hearthcast, lambda status: status["volume"] == 90, "Bedroom")
    app.press("Sleep")
    app.choose("Another time")
    app.answer("Start", "0.15")
    expect(app.item("Sleeps in")).to_be_visible()
    wait_for_status(hearthcast, lambda status: status["state"] != "playing" and status["volume"] == 90, "Bedroom")
    expect(app.button("Sleep")).to_be_visible()
    wait_for(lambda: ears.pitch() == 0, "silence")


def wake_up(app, hearthcast, ears, directory):
    app.tab("Home")
    app.follow(app.link("Alarms"))
    app.press("New alarm")
    app.press("Sat", "Sun", within=app.sheet)
    app.sheet.get_by_label("Room", exact=True).select_option(label="Bedroom")
    app.sheet.get_by_label("Sound", exact=True).select_option(label="Jazz à Minuit")
    app.sheet.get_by_role("slider", name="Volume").fill("70")
    due = datetime.fromtimestamp((time.time() + 75) // 60 * 60, OFFSET)
    app.sheet.get_by_label("Time").fill(f"{due:%H:%M}")
    app.press("Save", within=app.sheet)
    expect(app.main).to_contain_text(re.compile(f"{due:%H:%M} NPT.*Every day · Bedroom.*Jazz à Minuit · volume 70"))

    wait_for(lambda: ears.pitch() == directory["Jazz à Minuit"].pitch, "the alarm", timeout=120)
    assert time.time() >= due.timestamp()
    assert hearthcast.json("status", "-d", "Bedroom")["volume"] == 70
    app.tab("Home")
    app.press("Pause all")
    wait_for(lambda: ears.pitch() == 0, "silence")
