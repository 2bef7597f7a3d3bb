"""The app on the secure port: trusting the hub, installing the app, the hub being off, and playing there."""

import hashlib
import shutil
from pathlib import Path

from axe_playwright_python.sync_playwright import Axe
from harness.browser import DESKTOP, PHONE, wait_for_https
from harness.player import Ears
from harness.processes import wait_for
from harness.screens import video_picture, wait_for_picture
from harness.web_app import App
from harness.webrtc import slide
from playwright.sync_api import expect

SYSTEMS = {
    "(iPhone; CPU iPhone OS 18_0 like Mac OS X) FxiOS/130": "iPhone and iPad",
    "(Macintosh; Intel Mac OS X 10_15_7) Safari/605": "Mac",
    "(Windows NT 10.0) Chrome/140 Edg/140": "Windows",
    "(Android 15; Mobile) Firefox/140": "Android",
    "(X11; CrOS x86_64) Chrome/140": "Linux and ChromeOS",
    "(X11; Linux x86_64) Firefox/140": "Firefox on a computer",
}


def test_the_trust_page_and_the_way_past_the_warning(hearthcast, browsers):
    hearthcast.serve("--no-player")
    wait_for_https(hearthcast)
    told = hearthcast.json("trust")
    page = browsers.page(**PHONE)
    devtools = page.context.new_cdp_session(page)
    for agent, system in SYSTEMS.items():
        devtools.send("Emulation.setUserAgentOverride", {"userAgent": f"Mozilla/5.0 {agent}"})
        page.goto(told["page"])
        expect(page.locator("details[open]:first-child summary")).to_have_text(system)
    expect(page.get_by_label("SHA-256 fingerprint")).to_have_text(told["fingerprint"])
    assert Axe().run(page).response["violations"] == []
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["viewport"]["width"]
    files = page.locator("a[href^='/api']").evaluate_all("(links) => [...new Set(links.map((link) => link.href))]")
    assert [page.request.get(file).status for file in files] == [200] * 3
    with page.expect_download() as download:
        page.get_by_role("link", name="DER", exact=True).click()
    digest = hashlib.sha256(Path(download.value.path()).read_bytes()).digest()
    assert (download.value.suggested_filename, digest.hex(":").upper()) == ("hearthcast.crt", told["fingerprint"])

    app = App(browsers, hearthcast, DESKTOP)
    app.settings()
    app.link("Secure page").click()
    app.link("Open the secure page").click()
    expect(app.page.locator("body")).to_contain_text("ERR_CERT_AUTHORITY_INVALID")
    app.page.get_by_role("button", name="Advanced").click()
    app.page.get_by_role("link", name="Proceed to").click()
    app.tab("Screens")
    expect(app.button("Share this screen")).to_be_visible()
    assert app.page.url == f"https://{hearthcast.address}:8743/#/screens"


def test_a_trusted_page_can_be_installed_and_opens_while_the_hub_is_off(home, hearthcast, browsers):
    hub = hearthcast.serve("--no-player")
    browsers.launch_trusting(hearthcast)
    app = App(browsers, hearthcast, PHONE)

    def obstacles():
        found = app.page.context.new_cdp_session(app.page).send("Page.getInstallabilityErrors")
        # Every page of Playwright's is a private one.
        return {error["errorId"] for error in found["installabilityErrors"]} - {"in-incognito"}

    assert obstacles() == {"not-from-secure-origin"}
    app.go_secure()
    assert obstacles() == set()
    app.page.evaluate("navigator.serviceWorker.ready.then(() => {})")

    hub.stop()
    app.page.reload()
    expect(app.page.get_by_role("heading", name="The hub is away")).to_be_visible()
    assert app.page.locator("img").evaluate("(img) => img.naturalWidth") and app.axe_findings() == []
    hearthcast.serve("--no-player")
    expect(app.button("Share this screen")).to_be_visible()

    # A hub with a new authority seems to be away too, so that page has a way to the browser's warning.
    hearthcast.hub.stop()
    shutil.rmtree(hearthcast.state / "https")
    hearthcast.serve("--no-player")
    wait_for_https(hearthcast)
    app.page.reload()
    app.link("a new certificate").click()
    expect(app.page.locator("body")).to_contain_text("ERR_CERT_AUTHORITY_INVALID")


def test_a_tab_on_the_secure_page_plays_alone_and_in_a_group(home, hearthcast, browsers):
    home.sound_server()
    ears, picture = Ears(home), slide()
    picture.save(still := home.folder / "still.png")
    song = home.tone("Media/Bell.flac", 60, 880)
    # The hub has to convert this one, and the tab fetches it in pieces.
    sources = "-loop", 1, "-framerate", 5, "-i", still, "-f", "lavfi", "-i", "sine=frequency=1200"
    home.run("ffmpeg", "-v", "error", *sources, "-t", 30, "-c:v", "mpeg4", "-q:v", 2, song.with_name("Slides.avi"))
    hearthcast.serve("--name", "Study", "--media", song.parent)
    browsers.launch_trusting(hearthcast)
    app = App(browsers, hearthcast, DESKTOP)
    app.go_secure()
    app.page.on("console", lambda line: "Mixed Content" in line.text and browsers.errors.append(line.text))
    app.tab("Home")
    app.item("Play here").click()
    tab = hearthcast.wait_for_device("Chrome on Linux")["id"]
    wait_for(lambda: not hearthcast.api("GET", "/media")["scan"]["isScanning"], "the scan's end")

    hearthcast("play", "Bell", "-d", tab)
    wait_for(lambda: ears.pitch() == 880, "the song")
    hearthcast("play", "Slides", "-d", tab)
    wait_for_picture(lambda: picture, lambda: video_picture(app.page))
    wait_for(lambda: ears.pitch() == 1200, "the film's sound")

    hearthcast("stop", "-d", tab)
    hearthcast("mute", "on", "-d", "Study")
    wait_for(lambda: ears.pitch() == 0, "silence")
    hearthcast("group", "join", tab, "-d", "Study")
    hearthcast("play", "Bell", "-d", tab)
    wait_for(lambda: ears.pitch() == 880, "the group's song in the tab")
