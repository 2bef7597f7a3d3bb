"""A renderer on port 7000 that takes few formats and plays none. It prints each address that it is given.

Its one argument is a JSON file, which it reads at each request: `sink` (MIME types), and optionally `zones`, `delay`
(seconds before it lists its formats), `actions` (those in its SCPD) and `refuses` (the end of an address).
"""

import html
import json
import re
import sys
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

SERVICES = "".join(
    f"<service><serviceType>urn:schemas-upnp-org:service:{name}:1</serviceType>"
    "<controlURL>/control</controlURL><SCPDURL>/scpd.xml</SCPDURL></service>"
    for name in ("AVTransport", "ConnectionManager")
)
VARIABLES = "<serviceStateTable><stateVariable><name>TransportState</name></stateVariable></serviceStateTable>"
WRONG_TYPE = "<Fault><detail><UPnPError><errorCode>714</errorCode></UPnPError></detail></Fault>"
deck = {"uri": "", "state": "STOPPED"}


def settings():
    return json.loads(Path(sys.argv[1]).read_text())


def device(number, inner=""):
    names = f"<friendlyName>Zone {number}</friendlyName><UDN>uuid:zone{number}</UDN>"
    return f"<device>{names}<serviceList>{SERVICES}</serviceList>{inner}</device>"


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def reply(self, text, status=200):
        self.send_response(status)
        self.send_header("Content-Length", str(len(text)))
        self.end_headers()
        self.wfile.write(text.encode())

    def do_GET(self):
        if self.path == "/scpd.xml":
            names = settings().get("actions", ["Play", "Seek", "Stop"])
            actions = "".join(f"<action><name>{name}</name></action>" for name in names)
            self.reply(f"<scpd><actionList>{actions}</actionList>{VARIABLES}</scpd>")
        else:
            others = "".join(device(number) for number in range(2, settings().get("zones", 1) + 1))
            self.reply(f"<root>{device(1, f'<deviceList>{others}</deviceList>')}</root>")

    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"])).decode()
        action = self.headers["SOAPAction"].strip('"').partition("#")[2]
        if action == "SetAVTransportURI":
            uri = html.unescape(re.search("<CurrentURI>(.*?)</", body)[1])
            print(uri, flush=True)
            if uri.endswith(settings().get("refuses", "#")):
                return self.reply(f"<Envelope><Body>{WRONG_TYPE}</Body></Envelope>", 500)
            deck["uri"] = uri
        deck["state"] = {"Play": "PLAYING", "Stop": "STOPPED"}.get(action, deck["state"])
        if action == "GetProtocolInfo":
            time.sleep(settings().get("delay", 0))
        sink = ",".join(f"http-get:*:{mime_type}:*" for mime_type in settings()["sink"])
        outputs = {
            "GetProtocolInfo": f"<Sink>{sink}</Sink>",
            "GetTransportInfo": f"<CurrentTransportState>{deck['state']}</CurrentTransportState>",
            "GetPositionInfo": f"<TrackURI>{deck['uri']}</TrackURI>",
        }.get(action, "")
        self.reply(f"<Envelope><Body><{action}Response>{outputs}</{action}Response></Body></Envelope>")


ThreadingHTTPServer(("", 7000), Handler).serve_forever()
