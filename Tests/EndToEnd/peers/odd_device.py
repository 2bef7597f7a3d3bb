"""The least that passes for a UPnP renderer, as many as asked for, with a choice of bad habits."""

import argparse
import contextlib
import http.server
import socket
import threading
import time
from xml.sax.saxutils import escape

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--name", default="Odd")
parser.add_argument("--port", type=int, default=7000)
parser.add_argument("--count", type=int, default=1)
parser.add_argument("--max-age", type=int, default=1800)
parser.add_argument("--fault", choices=["hang", "rubbish", "endless"], help="what it does halfway through a reply")
parser.add_argument("--location", help="announce this address instead of its own")
parser.add_argument("--redirect", help="send every request on to this address")
parser.add_argument("--quiet", action="store_true", help="neither announce nor answer searches")
options = parser.parse_args()

GROUP = ("239.255.255.250", 1900)
SERVICE = "urn:schemas-upnp-org:service:AVTransport:1"
with socket.socket(type=socket.SOCK_DGRAM) as probe:
    probe.connect(GROUP)
    OWN = probe.getsockname()[0]


def udn(number):
    return f"uuid:odd-{OWN}-{options.port}-{number}"


class Handler(http.server.BaseHTTPRequestHandler):
    def reply(self, text):
        self.send_response(302 if options.redirect else 200)
        self.send_header("Location", options.redirect or "")
        self.end_headers()
        with contextlib.suppress(ConnectionError):
            self.wfile.write(text[: 20 if options.fault else None].encode())
            if options.fault == "hang":
                threading.Event().wait()
            while options.fault == "endless":
                self.wfile.write(b"x" * 65536)

    def do_GET(self):
        number = self.path.strip("/").split(".")[0]
        name = escape(options.name) + (f" {number}" if options.count > 1 else "")
        self.reply(
            f"<root><device><friendlyName>{name}</friendlyName><UDN>{udn(number)}</UDN><serviceList><service>"
            f"<serviceType>{SERVICE}</serviceType><controlURL>/control</controlURL>"
            "</service></serviceList></device></root>"
        )

    def do_POST(self):
        self.rfile.read(int(self.headers["Content-Length"]))
        action = self.headers["SOAPAction"].strip('"').split("#")[1]
        state = "<CurrentTransportState>STOPPED</CurrentTransportState>"
        self.reply(f"<Envelope><Body><{action}Response>{state}</{action}Response></Body></Envelope>")


def tell(sender, first_lines, target):
    for number in range(options.count):
        location = options.location or f"http://{OWN}:{options.port}/{number}.xml"
        lines = f"CACHE-CONTROL: max-age={options.max_age}\r\nLOCATION: {location}\r\nUSN: {udn(number)}::{SERVICE}"
        sender.sendto(f"{first_lines}: {SERVICE}\r\n{lines}\r\n\r\n".encode(), target)
        time.sleep(0.001)


http.server.ThreadingHTTPServer.request_queue_size = 1024
threading.Thread(target=http.server.ThreadingHTTPServer(("", options.port), Handler).serve_forever).start()
ssdp = socket.socket(type=socket.SOCK_DGRAM)
ssdp.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
ssdp.bind(("", GROUP[1]))
ssdp.setsockopt(socket.IPPROTO_IP, socket.IP_ADD_MEMBERSHIP, socket.inet_aton(GROUP[0]) + socket.inet_aton(OWN))
print("ready")
if not options.quiet:
    tell(ssdp, "NOTIFY * HTTP/1.1\r\nNTS: ssdp:alive\r\nNT", GROUP)
    while True:
        message, source = ssdp.recvfrom(2048)
        if message.startswith(b"M-SEARCH") and b"ssdp:all" in message:
            tell(ssdp, "HTTP/1.1 200 OK\r\nST", source)
