"""The Screens page: a BeamRoom host relayed by the hub, and the way to a Hearthcast host's own page."""

from harness.beamroom import StockHost, datagrams_of
from harness.browser import TABLET, at_size
from harness.screens import Desktop, Share, video_picture, wait_for_picture
from harness.web_app import App
from playwright.sync_api import expect


@at_size(TABLET)
def test_shared_screens_are_listed_and_watched(home, browsers, size):
    screen = Desktop(home).paint("#e0c080")
    hub = home.hearthcast(2)
    hub.serve("--no-player")
    app = App(browsers, hub, size)
    app.tab("Screens")
    expect(app.main).to_contain_text("hearthcast share")

    Share(home.hearthcast(3), screen.env, "--name", "Desk")
    expect(app.main.get_by_role("link", name="Desk")).to_have_attribute("href", "http://192.168.77.3:8722")

    with StockHost("Pocket", datagrams_of(screen.picture())) as host:
        app.main.get_by_role("link", name="Pocket").click()
        code = app.main.locator("output").inner_text()
        assert host.accept()["code"] == code
        expect(app.main.locator("video")).to_be_visible()
        wait_for_picture(screen.picture, lambda: video_picture(app.page))
        app.page.go_back()
        assert host.control.receive() is None
