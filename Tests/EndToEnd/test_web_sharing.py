"""Sharing a screen or a camera from the app and watching it, judged by the pixels and the sound that arrive."""

import re
from functools import partial

import pytest
from harness.browser import DESKTOP, PHONE
from harness.firefox import Firefox
from harness.peers import gmediarender_tv
from harness.player import Ears
from harness.processes import wait_for
from harness.screens import Desktop, Share, Watch, video_picture, wait_for_announced_screen, wait_for_picture
from harness.web_app import App
from harness.webrtc import TONE, Sender, Viewer, slide
from playwright.sync_api import expect

NOTHING = (1, 1)
NOTE_PEER = """window.RTCPeerConnection = class extends RTCPeerConnection {
    constructor(options) { super(options); window.peer = this; }
}"""
# How long the frames of the next half second wait to be shown, in milliseconds.
HOLD = """async () => {
    const own = window.peer;
    const read = async () => [...((await own?.getStats())?.values() ?? [])].find((s) => s.framesDecoded > 0) ?? {};
    const before = await read();
    await new Promise((resolve) => setTimeout(resolve, 500));
    const after = await read();
    const gain = (name) => after[name] - before[name];
    return (1000 * gain("jitterBufferDelay")) / gain("jitterBufferEmittedCount");
}"""


@pytest.fixture
def hub(hearthcast):
    hearthcast.serve("--no-player", "--verbose")
    return hearthcast


def request_with(app, code):
    """The request that shows this code in the sharer's page."""
    assert re.fullmatch(r"\d{6}", code)
    request = app.page.get_by_role("region", name="Requests to watch").get_by_role("group").filter(has_text=code)
    expect(request).to_be_visible()
    return request


def shown_code(firefox, xpath):
    firefox.find(xpath)
    return firefox.run("return document.evaluate(arguments[0], document, null, 2).stringValue", xpath)


def test_chromium_shares_its_screen_with_those_whom_its_user_allows(home, hub, browsers):
    screen, tv = Desktop(home).paint("#e0c080"), Desktop(home)
    gmediarender_tv(home, tv, host=2)
    browsers.launch_trusting(hub, "--auto-select-screen-capture-source", env=screen.env)
    app = App(browsers, hub, DESKTOP)
    app.go_secure()
    app.press("Share this screen")
    expect(app.main).to_contain_text("You are sharing your screen")

    wait_for_announced_screen()
    watch = Watch(home)
    watch_code = wait_for(lambda: re.search(r"code (\d{6})", watch.process.output), "watch to ask")[1]
    firefox = Firefox(home)
    firefox.open(hub.json("pair")["link"])
    firefox.click("Screens", within="nav")
    firefox.run(NOTE_PEER)
    firefox.click("Watch")
    firefox_code = shown_code(firefox, "//output")
    hub.wait_for_device("TV")
    firefox.click("Show on…")
    firefox.click("TV", within="dialog")
    tv_code = shown_code(firefox, "//*[@class='detail'][contains(., 'to approve')]")[-6:]

    # Requests show on every page.
    app.tab("Radio")
    in_firefox = partial(video_picture, firefox)
    viewers = {
        firefox_code: ("Firefox on Linux", in_firefox, lambda: in_firefox().size == NOTHING),
        watch_code: ("192.168.77.2", watch.picture, watch.desktop.is_dark),
        tv_code: ("TV", tv.picture, tv.is_dark),
    }
    for code, (words, picture, _) in list(viewers.items()):
        expect(request_with(app, code)).to_contain_text(words)
        expect(app.page).to_have_title(re.compile("^Someone asks to watch"))
        assert all(has_nothing() for _, _, has_nothing in viewers.values())
        app.press("Allow", within=request_with(app, code))
        wait_for_picture(screen.picture, picture, tolerance=16)
        del viewers[code]
    screen.paint("#80c0e0")
    for picture in (in_firefox, watch.picture, tv.picture):
        wait_for_picture(screen.picture, picture, tolerance=16)
    assert re.findall("H264|VP8", firefox.run("return peer.remoteDescription.sdp")) == ["VP8"]

    app.tab("Screens")
    expect(app.region("From this device")).to_contain_text("Expect a delay of")
    assert app.axe_findings() == []
    app.press("Stop showing on TV")
    wait_for(tv.is_dark, "the TV to stop")
    screen.paint("#c0e080")
    app.press("Show on…")
    app.choose("TV")
    wait_for_picture(screen.picture, tv.picture, tolerance=16)

    app.page.close()
    wait_for(lambda: hub.api("GET", "/screens") == [], "the screen to end", timeout=5)
    firefox.see("no longer being shared")
    wait_for(tv.is_dark, "the TV to stop")


def test_firefox_sends_its_camera_and_watches_share(home, hub):
    fake_camera = {"media.navigator.streams.fake": True, "media.navigator.permission.disabled": True}
    firefox = Firefox(home, fake_camera, trusts=hub)
    firefox.open(hub.json("pair")["link"])
    firefox.click("Screens", within="nav")
    firefox.click("Open the secure page")
    firefox.click("Ask before anyone watches")
    firefox.click("Send the camera")
    firefox.see("You are sharing your camera")
    [sent] = hub.api("GET", "/screens")
    viewer = Viewer(home, host=2).post(sent["page"] + "/whep")
    # That camera shows one colour, which keeps changing.
    wait_for_picture(lambda: video_picture(firefox), viewer.picture)
    firefox.see("Watching")
    firefox.click("Stop sharing")
    wait_for(lambda: hub.api("GET", "/screens") == [] and not viewer.is_connected, "the screen to end", timeout=5)

    home.sound_server(48000)
    screen = Desktop(home).paint("#e0c080")
    share = Share(home.hearthcast(2), screen.env)
    firefox.open(share.link)
    code = shown_code(firefox, "//*[@id='code']")
    assert video_picture(firefox).size == NOTHING
    share.type(f"y {code}")
    wait_for_picture(screen.picture, lambda: video_picture(firefox))
    wait_for_picture(screen.paint("#80c0e0").picture, lambda: video_picture(firefox))


def test_a_phone_sends_its_camera_to_a_tab_and_refuses_a_guest(home, hub, browsers):
    scene, film = slide(size=(1280, 720)), home.folder / "camera.y4m"
    scene.save(home.folder / "scene.png")
    home.run("ffmpeg", "-v", "error", "-i", home.folder / "scene.png", "-pix_fmt", "yuv420p", film)
    browsers.launch_trusting(hub, "--use-fake-device-for-media-stream", f"--use-file-for-fake-video-capture={film}")
    phone, wall = App(browsers, hub, PHONE, permissions=["camera"]), App(browsers, hub, DESKTOP)
    wall.go_secure()
    wall.tab("Home")
    wall.item("Play here").click()

    phone.page.add_init_script("delete MediaDevices.prototype.getDisplayMedia")
    phone.go_secure()
    expect(phone.main).to_contain_text("cannot capture its screen")
    expect(phone.button("Share this screen")).to_have_count(0)
    phone.press("Send the camera", "Show on…")
    phone.choose("Chrome on Linux")
    wait_for_picture(lambda: scene, lambda: video_picture(wall.page))
    expect(phone.main).to_contain_text("Expect a delay of")

    guest = browsers.page()
    guest.goto(phone.link("http:").get_attribute("href"))
    expect(guest.locator("#code")).to_be_visible()
    request = request_with(phone, guest.locator("#code").inner_text())
    assert phone.axe_findings() == []
    phone.press("Refuse", within=request)
    expect(guest.get_by_role("status")).to_contain_text("has not let you in")
    assert video_picture(guest).size == NOTHING

    phone.press("Stop sharing")
    expect(wall.page.get_by_role("region", name="Playing here")).to_be_hidden()
    expect(phone.button("Send the camera")).to_be_visible()


def is_at_once(hold):
    return hold < 1


def is_held_back(hold):
    return hold > 2


def test_both_viewers_switch_between_lip_sync_and_low_delay(home, hub, browsers):
    home.sound_server()
    ears = Ears(home)
    sender = Sender(home, sound=True).share(hub, approve="ask")

    def switch(page, to_low_delay, to_lip_sync):
        """One approval lasts through it all."""
        for control, paper, fits in [(to_low_delay, "#80c0e0", is_at_once), (to_lip_sync, "#c0e080", is_held_back)]:
            page.evaluate("delete window.peer")
            control.click()
            wait_for(lambda fits=fits: fits(page.evaluate(HOLD)), fits.__name__)
            wait_for_picture(sender.paint(paper).picture, lambda: video_picture(page))
            wait_for(lambda: ears.pitch() == TONE, "the tone")

    app = App(browsers, hub, PHONE)
    app.page.evaluate(f"() => {{ {NOTE_PEER} }}")
    app.tab("Screens")
    app.link("Laptop").click()
    sender.decide(app.main.locator("output").inner_text(), allowed=False)
    app.press("Try again")
    sender.decide(app.main.locator("output").inner_text())
    low_delay = app.main.get_by_role("switch", name="Low delay")
    switch(app.page, low_delay, low_delay)
    assert app.axe_findings() == []
    app.tab("Home")
    wait_for(lambda: ears.pitch() == 0, "silence")

    page = browsers.page()
    page.add_init_script(NOTE_PEER)
    page.goto(sender.whep.removesuffix("whep"))
    expect(page.locator("#code")).to_be_visible()
    sender.decide(page.locator("#code").inner_text())
    expect(page.locator("#notice")).to_be_hidden()
    switch(page, *(page.get_by_role("button", name=f"Switch to {name}") for name in ("low delay", "lip sync")))
