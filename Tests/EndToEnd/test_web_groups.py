"""Grouping rooms in the web app, and a tab as one of them, judged by what each room's sound card is given."""

import re

from harness.browser import DESKTOP, PHONE, at_size
from harness.hearthcast import request
from harness.peers import gmediarender
from harness.player import Ears
from harness.processes import wait_for
from harness.web_app import App
from playwright.sync_api import expect

PITCH = 660
NOTE_OUTPUT = """() => {
    window.AudioContext = class extends AudioContext {
        constructor(options) { window.output = super(options); }
    };
}"""


def card_for_next(home, name):
    """Gives the programs that start from now on a sound card of their own, and listens to it."""
    options = f"sink_name={name} norewinds=1 format=s16le rate=44100 channels=2".split()
    home.run("pactl", "load-module", "module-null-sink", *options)
    home.env["PULSE_SINK"] = name
    return Ears(home, name)


def hub_with_card(home, hub, name):
    ears = card_for_next(home, name)
    hub.serve("--name", name)
    return ears


def hears(*ears, pitch=PITCH):
    wait_for(lambda: all(ear.pitch() == pitch for ear in ears), f"{pitch} Hz in {len(ears)} rooms")


def falls_silent(*ears):
    hears(*ears, pitch=0)


def members(hearthcast, field="name"):
    return [member[field] for group in hearthcast.api("GET", "/rooms") for member in group["members"]]


def open_grouping(browsers, hearthcast, size, room):
    app = App(browsers, hearthcast, size)
    app.use_room(room)
    app.press("Group rooms")
    return app


def row(app, name):
    return app.sheet.get_by_role("group", name=name, exact=True)


def tick(app, name):
    return app.sheet.get_by_role("checkbox", name=name, exact=True)


def says(app, name, words):
    expect(row(app, name).locator(".caption .detail")).to_have_text(words)


@at_size(PHONE)
def test_two_hubs_and_a_renderer_are_ticked_and_all_heard(home, hearthcast, browsers, size):
    home.sound_server()
    study, den = hub_with_card(home, hearthcast, "Study"), hub_with_card(home, home.hearthcast(2), "Den")
    kitchen = card_for_next(home, "Kitchen")
    gmediarender(home, silent=False)
    # The page's own silence must not be taken for a room's.
    del home.env["PULSE_SINK"]
    app = open_grouping(browsers, hearthcast, size, "Study")
    for name, words in {"Study": "Exact", "Den": "Exact", "Kitchen": "Near"}.items():
        says(app, name, words)
    expect(app.sheet).to_contain_text("A near room can be a little early or late")
    hearthcast("play", home.tone("Tone.flac", 200, PITCH), "-d", "Study")
    hears(study)

    tick(app, "Den").check()
    hears(study, den)
    tick(app, "Kitchen").check()
    hears(study, den, kitchen)
    wait_for(lambda: members(hearthcast) == ["Study", "Den", "Kitchen"], "the group")

    def volumes():
        return [hearthcast.api("GET", f"/devices/{name}/status")["volume"] for name in ("Study", "Den", "Kitchen")]

    for name, level in {"Study": 80, "Den": 60, "Kitchen": 70}.items():
        app.sheet.get_by_role("slider", name=f"Volume of {name}").fill(str(level))
    wait_for(lambda: volumes() == [80, 60, 70], "each room's volume")
    expect(app.sheet).to_contain_text("Group volume: 70")
    app.sheet.get_by_role("slider", name="Group volume").fill("80")
    wait_for(lambda: volumes() == [90, 70, 80], "the group's volume")

    app.press("Adjust Kitchen", within=app.sheet)
    app.sheet.get_by_role("slider", name="Delay of Kitchen").fill("-120")
    app.press("10 ms earlier", "1 ms later", "1 ms later", within=app.sheet)
    says(app, "Kitchen", "Near · 128 ms earlier")
    assert members(hearthcast, "delay") == [0, 0, -128]
    assert app.axe_findings() == []
    app.press("Reset", within=app.sheet)
    says(app, "Kitchen", "Near")

    # The leader leaves, and the app stays with the music.
    tick(app, "Study").uncheck()
    falls_silent(study)
    hears(den, kitchen)
    expect(tick(app, "Den")).to_be_checked()
    app.close_sheet()
    expect(app.button("Room: Den + 1")).to_be_visible()


@at_size(DESKTOP)
def test_a_stereo_pair_a_refused_tick_and_a_leader_that_is_away(home, hearthcast, browsers, size):
    kitchen = gmediarender(home)
    gmediarender(home, "Hall", host=2)
    hearthcast.serve("--no-player")
    app = open_grouping(browsers, hearthcast, size, "Kitchen")
    expect(tick(app, "Kitchen")).to_be_disabled()

    refusal = {"error": {"kind": "conflict", "message": "It is playing <b>something</b> else."}}
    app.page.route("**/group/join", lambda route: route.fulfill(status=409, json=refusal), times=1)
    tick(app, "Hall").click()
    expect(app.toast).to_have_text(refusal["error"]["message"])
    expect(tick(app, "Hall")).not_to_be_checked()
    tick(app, "Hall").check()

    app.press("Make a stereo pair", within=app.sheet)
    says(app, "Kitchen", "Near · Left side")
    says(app, "Hall", "Near · Right side")
    app.press("Swap sides", within=app.sheet)
    says(app, "Kitchen", "Near · Right side")
    assert members(hearthcast, "side") == ["right", "left"]
    app.press("End the stereo pair", within=app.sheet)
    says(app, "Hall", "Near")
    app.press("Adjust Hall", within=app.sheet)
    app.sheet.get_by_role("combobox", name="Hall plays").select_option("Right side")
    says(app, "Hall", "Near · Right side")
    assert members(hearthcast, "side") == ["both", "right"]

    hearthcast("play", home.tone("Tone.flac", 200), "-d", "Kitchen")
    kitchen.stop()
    expect(row(app, "Kitchen")).to_contain_text("It is not on the network.")
    app.close_sheet()
    expect(app.button("Room: Hall + 1")).to_be_visible()
    expect(app.main.get_by_role("heading", name="Tone")).to_be_visible()
    app.tab("Home")
    expect(app.main.get_by_role("article")).to_have_text([re.compile(r"Kitchen \+ Hall.*Tone")])

    app.use_room("Hall")
    app.press("Group rooms")
    tick(app, "Kitchen").click()
    expect(row(app, "Kitchen")).to_be_hidden()
    expect(tick(app, "Hall")).to_be_disabled()


@at_size(PHONE)
def test_a_tab_plays_along(home, hearthcast, browsers, size):
    home.sound_server()
    study, tab = hub_with_card(home, hearthcast, "Study"), card_for_next(home, "Tab")
    app, sockets = App(browsers, hearthcast, size), []
    home.env["PULSE_SINK"] = "Study"
    app.page.on("websocket", lambda socket: sockets.append(socket.url))
    app.page.evaluate(NOTE_OUTPUT)
    app.item("Play here").click()

    def synced_tab():
        return next((d for d in hearthcast.api("GET", "/devices") if d.get("model") == "Browser"), {"features": []})

    app.wait_for(lambda: "sync" in synced_tab()["features"], "the tab's socket")
    name = synced_tab()["name"]
    app.wait_for(lambda: app.page.evaluate("output.state") == "suspended", "an idle tab's rest")
    app.use_room("Study")
    app.press("Group rooms")
    says(app, name, "Near")
    tone = home.tone("Tone.flac", 200, PITCH)
    hearthcast("play", tone, "-d", "Study")
    tick(app, name).check()
    hears(study, tab)
    own_player = app.page.locator(".stage video[src]")
    expect(own_player).to_have_count(0)

    app.press("Mute", within=row(app, name))
    falls_silent(tab)
    hears(study)
    row(app, name).get_by_role("button", name="Mute", pressed=True).click()
    hears(tab)
    hearthcast("pause", "-d", "Study")
    falls_silent(study, tab)
    hearthcast("resume", "-d", name)
    hears(study, tab)

    route = sockets[0].removeprefix(f"ws://{hearthcast.address}:8720")
    upgrade = {"Connection": "Upgrade", "Upgrade": "websocket", "Sec-WebSocket-Version": "13"}
    upgrade["Sec-WebSocket-Key"] = "dGhlIHNhbXBsZSBub25jZQ=="
    assert request(hearthcast.address, 8720, "GET", route, headers=upgrade).status == 401

    hearthcast.hub.stop()
    falls_silent(study, tab)
    hearthcast.serve("--name", "Study")
    app.wait_for(lambda: "sync" in synced_tab()["features"], "the tab's return")
    hearthcast("play", tone, "-d", "Study")
    hears(study, tab)

    # It can lead, too, and then hands what it was playing by itself to the group.
    hearthcast("group", "leave", "-d", name)
    falls_silent(tab)
    hearthcast("play", home.tone("Other.flac", 200, 880), "-d", name)
    hears(tab, pitch=880)
    expect(own_player).to_have_count(1)
    hearthcast("group", "join", name, "-d", "Study")
    expect(own_player).to_have_count(0)
    hears(study, tab, pitch=880)


SLIPS = """async () => {
    const { sidesOf, slipFor } = await import("/lib/slip.js");
    const [rate, frames] = [48000, 1920];
    const samples = Int16Array.from({ length: 2 * frames }, (_, at) => 16384 * Math.sin((at >> 1) * Math.PI / 48));
    const steps = (sound) => sound.slice(1).map((value, at) => value - sound[at]);
    const sharpest = (slip) => Math.max(...steps(steps(sidesOf(samples, slip)[0])).map(Math.abs));
    let [early, slip, furthest] = [0, 0, 0];
    for (let chunk = 0; chunk < 90000; chunk++) {
        slip = slipFor(Math.round(early), { frames, rate, before: slip });
        early += frames * 200e-6 - slip;
        furthest = Math.max(furthest, Math.abs(early) / rate);
    }
    return {
        lengths: [-5, 0, 5].map((slip) => sidesOf(samples, slip)[1].length - frames),
        untouched: sidesOf(samples, 0)[0].every((value, at) => value === samples[2 * at] / 32768),
        bend: Math.max(sharpest(-5), sharpest(5)) / sharpest(0),
        furthest,
    };
}"""

CLOCK = """async () => {
    const { HubClock } = await import("/lib/hub-clock.js");
    const clock = new HubClock();
    let [seed, leap, worst] = [1, 0, 0];
    const random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
    const way = () => 1 - 2 * Math.log(random()) + (random() < 0.1 ? 200 : 0);
    const hub = (time) => 5e8 + time * 1.0001 + leap;
    for (let now = 0; now < 3600e3; now += 2000) {
        if (now === 1800e3) leap = 60e3;
        clock.note(Array.from({ length: 8 }, () => {
            const there = now + way();
            return { sent: now, received: hub(there), answered: hub(there), back: there + way() };
        }));
        if (clock.bursts >= 3) worst = Math.max(worst, Math.abs(clock.local(hub(now + 1500)) - now - 1500));
    }
    return worst;
}"""


def test_a_tab_steers_through_an_hour_of_drift_jitter_and_a_sleep(hearthcast, browsers):
    hearthcast.serve("--no-player")
    page = browsers.paired(hearthcast)
    slips = page.evaluate(SLIPS)
    assert (slips["lengths"], slips["untouched"]) == ([-5, 0, 5], True)
    # A frame that slipped on the tone's slope would bend it 15 times as sharply as the tone does.
    assert slips["bend"] < 2.1
    assert slips["furthest"] < 0.001
    assert page.evaluate(CLOCK) < 1


@at_size(PHONE)
def test_a_speaker_is_paired_by_its_token(home, hearthcast, browsers, size):
    home.sound_server()
    den = home.hearthcast(2)
    den.serve("--name", "Den")
    hearthcast.serve("--no-player")
    hearthcast.wait_for_device("Den")
    app = App(browsers, hearthcast, size)
    app.settings()
    app.press("Pair a speaker")
    app.answer("Pair", "SP:0NOTATOKEN")
    expect(app.sheet.locator(".toast")).to_contain_text("token")
    app.answer("Pair", den.json("player")["token"])
    expect(app.toast).to_have_text("Paired with Den")
