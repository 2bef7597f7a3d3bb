"""Debian's Chromium on another machine of the network, driven by Playwright."""

import os
import shlex

import pytest
from playwright.sync_api import expect, sync_playwright

from .processes import on_host, wait_for

PHONE = {"viewport": {"width": 390, "height": 760}, "has_touch": True, "is_mobile": True}
TABLET = {"viewport": {"width": 820, "height": 1100}, "has_touch": True}
DESKTOP = {"viewport": {"width": 1360, "height": 860}}

expect.set_options(timeout=20_000)


def at_size(usual):
    """Gives a test `size`: the usual one, or each of the three when HEARTHCAST_ALL_SIZES is set."""
    sizes = {"phone": PHONE, "tablet": TABLET, "desktop": DESKTOP}
    chosen = {name: size for name, size in sizes.items() if size is usual or "HEARTHCAST_ALL_SIZES" in os.environ}
    return pytest.mark.parametrize("size", chosen.values(), ids=list(chosen))


def wait_for_https(hearthcast):
    wait_for(lambda: hearthcast.request("GET", "/https").json.get("port"), "HTTPS")


def install_authority(hearthcast, folder):
    """Makes a certificate database, of the kind that Chromium and Firefox read, which has the hub's authority alone."""
    wait_for_https(hearthcast)
    folder.mkdir(parents=True, exist_ok=True)
    (file := folder / "hearthcast.crt").write_bytes(hearthcast.request("GET", "/https/hearthcast.crt").body)
    hearthcast.home.run("certutil", "-d", f"sql:{folder}", "-N", "--empty-password")
    hearthcast.home.run("certutil", "-d", f"sql:{folder}", "-A", "-n", "Hearthcast", "-t", "C,,", "-i", file)


class Browsers:
    def __init__(self, home):
        self.home = home
        self.running = {}
        self.errors = []

    def __enter__(self):
        self.playwright = sync_playwright().start()
        return self

    def __exit__(self, *_):
        for browser in self.running.values():
            browser.close()
        self.playwright.stop()
        assert not self.errors, self.errors

    def launch(self, host, *flags, env=None):
        """Starts the browser that a machine's pages open in. `page` does that by itself, with no flags."""
        launcher = self.home.folder / f"chromium-{host}"
        launcher.write_text(f'#!/bin/sh\nexec {shlex.join(on_host(host, ["chromium"]))} "$@"\n')
        launcher.chmod(0o755)
        self.running[host] = self.playwright.chromium.launch(
            executable_path=launcher,
            env=self.home.env | (env or {}),
            args=["--autoplay-policy=no-user-gesture-required", *flags],
            ignore_default_args=["--mute-audio"],
        )

    def launch_trusting(self, hearthcast, *flags, host=4, env=None):
        """As `launch`, for a user who has installed the hub's authority."""
        user = self.home.folder / f"user-{host}"
        install_authority(hearthcast, user / ".pki/nssdb")
        self.launch(host, *flags, env={"HOME": str(user)} | (env or {}))

    def page(self, host=4, **context):
        """A blank page with cookies of its own. An uncaught error in it fails the test."""
        if host not in self.running:
            self.launch(host)
        page = self.running[host].new_context(**context).new_page()
        page.on("pageerror", lambda error: self.errors.append(error.stack))
        return page

    def paired(self, hearthcast, host=4, **context):
        """A page of the web app, paired by opening the link that `hearthcast pair` prints."""
        page = self.page(host, **context)
        with page.expect_response(lambda response: response.url.endswith("/api/v1/pair")) as paired:
            page.goto(hearthcast.json("pair")["link"])
        assert paired.value.ok
        return page
