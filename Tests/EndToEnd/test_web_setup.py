"""Setting a hub up from a browser, and the radio directory and alarms when things go wrong."""

import re

from harness.browser import DESKTOP, PHONE, at_size
from harness.hearthcast import request
from harness.peers import gmediarender
from harness.processes import wait_for
from harness.radio import MARKUP, Directory
from harness.web_app import App
from playwright.sync_api import expect


@at_size(PHONE)
def test_an_empty_hub_leads_to_a_shared_folder_beneath_an_allowed_root(home, hearthcast, browsers, size):
    music = home.tone("Shelf/Music <b>/Song.flac", 1).parent
    home.tone("Private/Diary.flac", 1)
    (music.parent / ".hidden").mkdir()
    (music.parent / "Way out").symlink_to(home.folder / "Private")
    hearthcast.serve("--no-player")
    app = App(browsers, hearthcast, size)
    app.item("Share a folder", app.region("What to do next")).click()
    expect(app.sheet).to_contain_text("hearthcast media allow")
    assert app.axe_findings() == []

    hearthcast("media", "allow", music.parent)
    app.press("Look again", within=app.sheet)
    app.press(str(music.parent), within=app.sheet)
    expect(app.sheet.locator(".title")).to_have_text(["Shelf", "Music <b>"])
    app.choose("Music <b>")
    app.press("Share Music <b>", within=app.sheet)
    expect(app.region("What to do next")).to_be_hidden()
    assert hearthcast.api("GET", "/media")["folders"] == [str(music)]

    hearthcast("media", "add", home.folder / "Private")
    app.settings()
    expect(app.region("Shared folders")).to_contain_text("2 tracks")
    expect(app.main.get_by_role("button", name="Stop sharing")).to_have_count(1)
    app.press("Stop sharing Music <b>")
    app.answer("Stop sharing")
    expect(app.region("Shared folders")).to_contain_text("1 track ")


@at_size(DESKTOP)
def test_settings_show_the_doctors_findings_and_make_a_token(home, hearthcast, browsers, size):
    hearthcast.serve("--no-player")
    findings = hearthcast.api("POST", "/diagnosis")
    app = App(browsers, hearthcast, size)
    app.settings()
    lines = app.region("Check-up").get_by_role("listitem")
    expect(lines).to_have_count(len(findings))
    # Nothing else is on this network, and that comes first with its advice.
    advice = next(finding["advice"] for finding in findings if finding["topic"] == "multicast")
    expect(lines.first).to_contain_text(advice.replace("`", ""))

    app.press("Make a token")
    app.answer("Make", "Morning")
    token = app.sheet.get_by_label("Token", exact=True).input_value()
    app.press("Copy", within=app.sheet)
    expect(app.sheet).to_contain_text("Copied.")

    def status():
        headers = {"Authorization": f"Bearer {token}"}
        return request(hearthcast.address, 8720, "GET", "/api/v1/devices", headers=headers).status

    assert status() == 200
    app.close_sheet()
    app.press("Remove Morning")
    app.answer("Remove")
    app.wait_for(lambda: status() == 401, "the token's end")


@at_size(PHONE)
def test_the_directory_is_only_text_and_saved_stations_outlast_it(home, hearthcast, browsers, size):
    directory = Directory(home)
    gmediarender(home)
    hearthcast.serve("--no-player", "--radio-directory", directory.url)
    hearthcast.wait_for_device("Kitchen")
    app = App(browsers, hearthcast, size)
    app.open("directory")
    expect(app.titles("Stations").filter(has_text="Bold")).to_have_text([MARKUP])
    app.main.get_by_label("Genre").select_option(label="Folk")
    expect(app.titles("Stations")).to_have_text(["Fjord Folk", "Onda do Fado"])
    app.item("Onda do Fado").click()
    expect(app.page.get_by_label("Now Playing", exact=True).first).to_contain_text("Onda do Fado")
    app.press("Save Fjord Folk")
    expect(app.button("Save Fjord Folk")).to_have_attribute("aria-pressed", "true")

    directory.stop()
    app.page.reload()
    expect(app.main).to_contain_text("The radio directory cannot be reached")
    app.follow(app.link("Saved stations"))
    app.item("Fjord Folk").click()
    wait_for(lambda: directory["Fjord Folk"].id in (hearthcast.json("status")["uri"] or ""), "the saved station")
    app.page.go_back()
    expect(app.button("Try again")).to_be_visible()
    directory.start()
    app.press("Try again")
    expect(app.titles("Stations")).to_have_count(2)
    expect(app.main.get_by_label("Genre")).to_have_value("folk")


@at_size(PHONE)
def test_alarms_are_changed_switched_and_deleted(home, hearthcast, browsers, size):
    gmediarender(home)
    hearthcast.serve("--no-player")
    hearthcast.wait_for_device("Kitchen")
    hearthcast("radio", "add", "Dawn", "http://192.168.77.2/dawn")
    hearthcast("alarm", "add", "6:30", "Dawn", "--days", "weekends")
    app = App(browsers, hearthcast, size)
    app.open("alarms")
    app.main.get_by_role("switch", name="Alarm at 06:30").click()
    expect(app.main).to_contain_text(re.compile("Weekends · Kitchen.*Dawn.*Off"))

    app.item("06:30").click()
    assert app.axe_findings() == []
    app.sheet.get_by_label("Time").fill("21:05")
    app.press("Sat", "Wed", "Save", within=app.sheet)
    expect(app.main).to_contain_text(re.compile("21:05.*Wed, Sun · Kitchen.*Dawn.*Rings in"))
    assert "volume" not in hearthcast.json("alarm")[0]

    app.item("21:05").click()
    app.press("Delete", within=app.sheet)
    expect(app.main).to_contain_text("No alarms yet")
    app.item("Kitchen", app.region("Sleep timers")).click()
    app.choose("30 minutes")
    expect(app.item("Kitchen")).to_contain_text("Sleeps in 30 min")
    app.item("Kitchen").click()
    app.choose("Switch off")
    expect(app.item("Kitchen")).to_contain_text("Nothing playing")
    assert hearthcast.json("sleep") == []
