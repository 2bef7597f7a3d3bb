"""Debian's WebKitGTK, which has Safari's engine, on another machine of the network."""

import json
from pathlib import Path

from .driven import Driven, Refused
from .hearthcast import request
from .processes import address

HOST, PORT = 3, 4444


class WebKit(Driven):
    def __init__(self, home):
        env = {"DISPLAY": home.display("1280x900"), "NO_AT_BRIDGE": "1", "WEBKIT_DISABLE_COMPOSITING_MODE": "1"}
        listening = f"--host={address(HOST)}", f"--port={PORT}"
        home.start("WebKitWebDriver", *listening, host=HOST, env=env).wait_for_port(HOST, PORT)
        browser = next(Path("/usr/lib").glob("*/webkit2gtk-4.*/MiniBrowser"))
        options = {"binary": str(browser), "args": ["--automation", "--autoplay-policy=allow"]}
        self.session = "/session"
        started = self("", capabilities={"alwaysMatch": {"webkitgtk:browserOptions": options}})
        self.session += f"/{started['sessionId']}"

    def __call__(self, command, **parameters):
        reply = request(address(HOST), PORT, "POST", self.session + command, json.dumps(parameters))
        if reply.status != 200:
            raise Refused(reply.body)
        return reply.json["value"]

    def open(self, url):
        self("/url", url=url)

    def run(self, script, *arguments):
        return self("/execute/sync", script=script, args=arguments)

    def click_element(self, element):
        self(f"/element/{element}/click")

    def type_in_element(self, element, text):
        self(f"/element/{element}/value", text=text)
