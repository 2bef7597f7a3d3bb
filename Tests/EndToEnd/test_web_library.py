"""Libraries in the web app: browsing, search, playlists, and a list of 100,000 tracks."""

import os
import re
import shutil

from harness import demo_library
from harness.browser import DESKTOP, PHONE, TABLET, at_size
from harness.library import film
from harness.peers import gmediarender, minidlna
from harness.web_app import App, drag, serve_demo_library
from playwright.sync_api import expect

SONGS = demo_library.track_titles("Kiln")


def test_browsing_and_searching_one_library_or_all(home, hearthcast, browsers):
    minidlna(home, home.tone("shelf/Ferry Song.mp3", 1).parent)
    serve_demo_library(home, hearthcast, "--no-player")
    hearthcast.wait_for_device("Shelf")
    for size in (PHONE, TABLET, DESKTOP):
        app = App(browsers, hearthcast, size)
        app.page.keyboard.press("/")
        expect(app.main.get_by_role("searchbox")).to_be_focused()
        app.page.keyboard.type("FERRY")
        expect(app.region("Songs")).to_contain_text(re.compile("Shelf.*Ferry Song"))
        app.follow(app.link("Blue Ferry", app.region("Albums")))
        crumbs = app.main.get_by_role("navigation", name="Breadcrumbs")
        expect(crumbs.get_by_role("listitem")).to_have_text(["Study", "Music", "Albums"])
        app.page.go_back()
        expect(app.main.get_by_role("searchbox")).to_have_value("FERRY")
        app.page.go_forward()
        crumbs.get_by_role("link", name="Albums").click()
        expect(app.titles("Contents").first).to_have_text("Amber Hours")

    app.tab("Library")
    app.press("Library: Study")
    app.choose("Shelf")
    app.main.get_by_role("link", name="All Music").click()
    expect(app.titles("Contents")).to_have_text(["Ferry Song"])

    # A file that appears on disk appears in the open page.
    app.open(f"library?library={hearthcast.wait_for_device('Study')['id']}&id=all-photos")
    expect(app.titles("Contents")).to_have_count(4)
    shutil.copy(home.folder / "Media/Photos/Sea.jpg", home.folder / "Media/Photos/Another.jpg")
    expect(app.titles("Contents")).to_have_count(5)


@at_size(PHONE)
def test_a_playlist_is_made_edited_played_and_deleted(home, hearthcast, browsers, size):
    gmediarender(home)
    serve_demo_library(home, hearthcast, "--no-player")
    hearthcast.wait_for_device("Kitchen")
    app = App(browsers, hearthcast, size)
    app.tab("Library")
    app.main.get_by_role("searchbox").fill("kiln")
    app.press("More for Kiln", within=app.region("Albums"))
    app.choose("Add to a playlist", "New playlist")
    app.answer("Create", "Sunday")
    expect(app.sheet).to_be_hidden()
    app.tab("Library")
    app.main.get_by_role("link", name="Playlists", exact=True).click()
    app.main.get_by_role("link", name="Sunday 6 items").click()

    drag(app.page, app.button(f"Move {SONGS[0]}"), 0, 120)
    expect(app.titles("Playlist").first).to_have_text(SONGS[1])
    held = []
    app.page.route(re.compile("/entries$"), lambda route: held.append(route), times=1)
    app.press(f"Remove {SONGS[5]}")
    expect(app.titles("Playlist")).to_have_text([SONGS[index] for index in [1, 2, 0, 3, 4]])
    # The tap comes before the hub has heard of the removal, and plays the list as it is shown all the same.
    app.titles("Playlist").nth(2).click()
    app.wait_for(lambda: held, "the removal")
    held.pop().continue_()
    expect(app.page.get_by_label("Now Playing", exact=True).first).to_contain_text(SONGS[0])
    status = hearthcast.api("GET", "/devices/Kitchen/status")
    assert (status["queueIndex"], status["queueLength"]) == (2, 5)

    app.press("More for this playlist")
    app.choose("Delete")
    app.answer("Delete")
    expect(app.main).to_contain_text("No playlists yet")
    app.open("queue")
    app.press("More for the queue")
    app.choose("Save as a playlist")
    app.answer("Save", "Kept")
    expect(app.toast).to_have_text("Saved 5 items as Kept")
    assert [(p["name"], p["count"]) for p in hearthcast.api("GET", "/playlists")] == [("Kept", 5)]


SCROLL = """async (page) => {
    const [gaps, rows] = [[], []];
    let last = await new Promise(requestAnimationFrame);
    for (let frame = 0; frame < 300; frame++) {
        page.scrollTop += 60;
        const now = await new Promise(requestAnimationFrame);
        gaps.push(now - last);
        rows.push(page.querySelectorAll(".long-list > li").length);
        last = now;
    }
    gaps.sort((a, b) => a - b);
    return {median: gaps[150], percentile99: gaps[296], mostRows: Math.max(...rows)};
}"""


@at_size(PHONE)
def test_a_hundred_thousand_tracks(home, hearthcast, browsers, size):
    root = home.folder / "Many"
    short = home.tone("short.wav", 0.01)
    # A copy for each folder, since one file may have only so many names.
    for folder in range(100):
        (root / str(folder)).mkdir(parents=True)
        source = shutil.copy(short, root / f"{folder}/Song {folder * 1000:05}.wav")
        for number in range(folder * 1000 + 1, folder * 1000 + 1000):
            os.link(source, root / f"{folder}/Song {number:05}.wav")
    hearthcast.serve("--name", "Study", "--no-player")
    app = App(browsers, hearthcast, size)
    app.open("settings")
    hearthcast("media", "add", root)
    expect(app.main.get_by_role("progressbar", name="Scanning")).to_be_visible()
    expect(app.main).to_contain_text("100,000 tracks", timeout=150_000)
    expect(app.main.get_by_role("progressbar")).to_be_hidden()

    app.tab("Library")
    app.main.get_by_role("link", name="All Tracks").click()
    expect(app.titles("Contents").first).to_have_text("Song 00000")
    fetched = []
    app.page.on("request", lambda request: "/browse" in request.url and fetched.append(request.url))
    scroller = app.main.locator(".scroller")
    meter = app.page.context.new_cdp_session(app.page)
    meter.send("Performance.enable", {"timeDomain": "threadTicks"})
    frames = scroller.evaluate(SCROLL)
    busy = next(m["value"] for m in meter.send("Performance.getMetrics")["metrics"] if m["name"] == "TaskDuration")
    print(f"frames in ms while scrolling: {frames}; CPU of the page's thread for each: {busy / 0.3:.1f}")
    assert frames["mostRows"] < 40

    scroller.evaluate("(page) => page.scrollTop = 60 * 54321")
    middle = app.main.get_by_role("button", name=re.compile("^Song 54323"))
    expect(middle).to_be_in_viewport()
    assert len(fetched) < 12
    app.tab("Home")
    app.page.go_back()
    expect(middle).to_be_in_viewport()

    middle.press("End")
    expect(app.main.get_by_role("button", name=re.compile("^Song 99999"))).to_be_focused()
    app.page.keyboard.press("ArrowUp")
    expect(app.main.get_by_role("button", name=re.compile("^Song 99998"))).to_be_focused()


@at_size(PHONE)
def test_series_are_browsed_and_a_folders_old_tags_are_mended(home, hearthcast, browsers, size):
    for name in ["Harbour/Season 1/Harbour S01E01.mkv", "Harbour/Season 1/1x02.mkv", "Gale (2001).mkv"]:
        film(home, name)
    song = home.tone("media/a.mp3", 1, 440, "-id3v2_version", 0)
    song.write_bytes(song.read_bytes() + "TAGТихий вечер".encode("cp1251").ljust(128, b"\0"))
    song.with_name("rip.log").touch()
    hearthcast.serve("--name", "Study", "--media", song.parent, "--no-player")
    library = hearthcast.wait_for_device("Study")["id"]
    app = App(browsers, hearthcast, size)
    app.tab("Library")
    expect(app.main.get_by_role("region", name="Films")).to_contain_text(re.compile("Gale.*2001"))
    expect(app.main.get_by_role("region", name="Audiobooks")).to_be_hidden()
    app.main.get_by_role("region", name="Series").get_by_role("link", name="Harbour 1 season").click()
    expect(app.main).to_contain_text("1 season · 2 episodes")
    expect(app.titles("Episodes")).to_have_text(["Harbour S01E01", "Harbour S01E02"])

    app.open("settings")
    app.press("1 left out")
    expect(app.sheet).to_contain_text("Not named as a kind of media (1 .log).")
    app.press("Close", within=app.sheet)
    app.main.get_by_role("button", name="Old tags: Western European").click()
    app.choose("Cyrillic")
    expect(app.main.get_by_role("button", name="Old tags: Cyrillic")).to_be_visible()
    app.open(f"library?library={library}&id=tracks")
    expect(app.titles("Contents")).to_have_text(["Тихий вечер"])
    refused = hearthcast.request("PUT", "/media/tag-encodings", {"path": str(home.folder), "tagEncoding": "gbk"})
    assert refused.status == 404 and hearthcast.api("GET", "/media")["folders"] == [str(song.parent)]
