"""Debian's Firefox on another machine of the network, driven by its own Marionette protocol."""

import base64
import io
import json
import subprocess
import sys

from PIL import Image

from .browser import install_authority
from .driven import Driven, Refused

HOST = 3
PREFERENCES = {
    "app.normandy.enabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "services.settings.server": "data:,#remote-settings-dummy/v1",
}
# Marionette listens on its machine's loopback alone, so this joins it to a pipe there.
BRIDGE = """
import os, socket, threading, time
while (link := socket.socket()).connect_ex(("127.0.0.1", 2828)):
    time.sleep(0.1)
threading.Thread(target=lambda: [link.sendall(b) for b in iter(lambda: os.read(0, 65536), b"")], daemon=True).start()
for data in iter(lambda: link.recv(4096), b""):
    os.write(1, data)
"""


class Firefox(Driven):
    def __init__(self, home, preferences=None, trusts=None):
        """`trusts` is a hub whose authority its user has installed."""
        profile = home.folder / "firefox"
        profile.mkdir()
        if trusts:
            install_authority(trusts, profile)
        preferences = PREFERENCES | (preferences or {})
        lines = [f"user_pref({json.dumps(name)}, {json.dumps(value)});" for name, value in preferences.items()]
        (profile / "user.js").write_text("\n".join(lines))
        home.start("firefox-esr", "--headless", "--marionette", "--no-remote", "--profile", profile, host=HOST)
        self.link = home.start(sys.executable, "-c", BRIDGE, host=HOST, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.read()
        self("NewSession")

    def __call__(self, command, **parameters):
        message = json.dumps([0, 1, f"WebDriver:{command}", parameters]).encode()
        self.link.stdin.write(b"%d:%s" % (len(message), message))
        self.link.stdin.flush()
        _, _, error, result = self.read()
        if error:
            raise Refused(error)
        return result.get("value")

    def read(self):
        length = int(b"".join(iter(lambda: self.link.stdout.read(1), b":")))
        return json.loads(self.link.stdout.read(length))

    def open(self, url):
        self("Navigate", url=url)

    def run(self, script, *arguments):
        return self("ExecuteScript", script=script, args=arguments)

    def evaluate(self, function):
        """Calls a function in the page, as Playwright does."""
        return self.run(f"return ({function})()")

    def click_element(self, element):
        self("ElementClick", id=element)

    def type_in_element(self, element, text):
        self("ElementSendKeys", id=element, text=text)

    def screenshot(self, xpath):
        return Image.open(io.BytesIO(base64.b64decode(self("TakeScreenshot", id=self.find(xpath)))))
