"""The product's main job, against emulated_roku, gmediarender and Chromium, each on a machine of its own."""

import json

import pytest
from harness.peers import EmulatedRoku, gmediarender
from harness.processes import wait_for
from playwright.sync_api import expect

SONG = "Tom & Jérry #1.flac"


def test_keys_arrive_in_order(home, hearthcast):
    roku = EmulatedRoku(home)
    hearthcast("key", "home", "up", "select")
    assert roku.received() == ["Home", "Up", "Select"]


@pytest.mark.parametrize("with_hub", [False, True])
def test_a_file_with_an_awkward_name_plays(home, hearthcast, with_hub):
    gmediarender(home)
    home.tone(SONG, 8)
    if with_hub:
        hearthcast.serve()
    command = hearthcast.start("play", SONG, "-d", "kitch", cwd=home.folder)
    onlooker = home.hearthcast(host=2)
    status = wait_for(
        lambda: (s := onlooker.json("status", "-d", "192.168.77.3"))["position"] and s["position"] >= 2 and s
    )
    assert (status["state"], status["title"]) == ("playing", "Tom & Jérry #1")
    # Without a hub, the command is what serves the file, so it stays until the end.
    assert command.poll() == (0 if with_hub else None)
    assert command.wait(60) == 0


def test_a_browser_pairs_presses_a_key_and_pauses_the_music(home, hearthcast, browsers):
    roku = EmulatedRoku(home)
    gmediarender(home)
    hearthcast.serve("--no-player")
    hearthcast("play", home.tone(SONG, 120), "-d", "kitch")

    stranger = browsers.page()
    assert stranger.goto(f"{hearthcast.url}/api/v1/devices").status == 401

    page = browsers.paired(hearthcast)
    kitchen = page.get_by_role("article", name="Kitchen")
    expect(kitchen).to_contain_text("Tom & Jérry #1")
    kitchen.get_by_role("button", name="Pause").click()
    wait_for(lambda: hearthcast.json("status", "-d", "kitch")["state"] == "paused")
    page.get_by_role("link", name="Remote").first.click()
    page.get_by_role("button", name="Up", exact=True).click()
    wait_for(lambda: roku.received() == ["Up"])

    # A page of another origin, in the same paired browser.
    page.goto(f"http://{hearthcast.address}:8721/")
    with page.expect_response(lambda response: "/keys" in response.url) as pressed:
        url = json.dumps(f"{hearthcast.url}/api/v1/devices/default/keys?keys=down")
        page.evaluate(f"fetch({url}, {{method: 'POST', mode: 'no-cors', credentials: 'include'}}).catch(() => {{}})")
    assert (pressed.value.status, roku.received()) == (403, ["Up"])


def test_the_demo_tv_is_labelled_usable_and_never_saved(hearthcast):
    hub = hearthcast.serve("--demo")
    tv = hearthcast.wait_for_device("Simulated TV")
    assert tv["simulated"]
    assert tv["address"] == "127.0.0.1" and "simulated" in hearthcast("devices").stdout
    hearthcast("launch", "netflix")
    assert "Netflix" in hearthcast("power").stdout
    hub.stop()
    assert tv["id"] not in [device["id"] for device in hearthcast.json("devices")]
