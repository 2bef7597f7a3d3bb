"""Unruly machines and clients around a hub. Their connections stay open until the test ends."""

import contextlib
import json
import re
import socket
import threading
from urllib.parse import urlsplit

from .hearthcast import request
from .library import window
from .machines import connect, on_machine, site_on
from .scripted_devices import elements, envelope, service_type

OTHERS = (2, 3, 4)
MB = 1 << 20


def send(home, method, url, body=b"", headers=None, host=1):
    """Sends a request, for as long as the hub takes it, and returns the connection with the reply unread."""
    parts = urlsplit(url)
    connection = connect(home, host, (parts.hostname, parts.port))
    headers = {"Host": parts.netloc, "Content-Length": len(body)} | (headers or {})
    target = parts._replace(scheme="", netloc="").geturl()
    lines = [f"{method} {target} HTTP/1.1", *(f"{name}: {value}" for name, value in headers.items()), "", ""]
    with contextlib.suppress(ConnectionError, TimeoutError):
        connection.sendall("\r\n".join(lines).encode() + body)
    return connection


def send_command(hearthcast, path, body=None):
    """Posts to the API as `send` does. The body is JSON's text or a dict."""
    headers = {"Authorization": f"Bearer {hearthcast.token}", "Content-Type": "application/json"}
    text = json.dumps(body) if isinstance(body, dict) else body or ""
    return send(hearthcast.home, "POST", f"{hearthcast.url}/api/v1{path}", text.encode(), headers)


def soap_call(hearthcast, document, service, action, inside):
    """The address, body and headers of a call to one of the hub's own services."""
    described = request(hearthcast.address, 8721, "GET", f"/{document}.xml").body.decode()
    path = re.search(rf":{service}:\d</serviceType>.*?<controlURL>(.*?)<", described, re.S)[1]
    headers = {"SOAPACTION": f'"{service_type(service)}#{action}"', "Content-Type": "text/xml"}
    return f"http://{hearthcast.address}:8721{path}", envelope(action, service, inside), headers


def browse_call(hearthcast, id="tracks", padding=""):
    """A call for all that a container holds."""
    arguments = elements({"ObjectID": id, "BrowseFlag": "BrowseDirectChildren"} | window())
    return soap_call(hearthcast, "server", "ContentDirectory", "Browse", arguments + padding)


def leave_listings_unread(hearthcast, count):
    call = browse_call(hearthcast)
    return [send(hearthcast.home, "POST", *call, host=OTHERS[n % len(OTHERS)]) for n in range(count)]


def leave_streams_unread(home, url, count):
    return [send(home, "GET", url, host=OTHERS[n % len(OTHERS)]) for n in range(count)]


def send_big_soap(hearthcast, size, count):
    """Calls of about `size` bytes, made of the smallest elements, which cost a parser the most."""
    call = browse_call(hearthcast, "0", padding="<a/>" * (size // 4 - 256))
    return [send(hearthcast.home, "POST", *call, host=OTHERS[n % len(OTHERS)]) for n in range(count)]


def announce_endless_descriptions(home, count):
    """Each other machine announces `count` devices whose descriptions never end. Returns the machines' sites.

    Half of them pour out bytes. The others stall just short of a megabyte, so that their part stays in memory.
    """
    over = threading.Event()
    home.undo.append(over.set)

    def pour(request):
        request.begin(200)
        request.wfile.write(b"<root>")
        while not over.is_set():
            request.wfile.write(b" " * MB)

    def stall(request):
        request.begin(200)
        request.wfile.write(b"<root>".ljust(MB - 1024))
        over.wait()

    kind, sites = "urn:schemas-upnp-org:device:MediaRenderer:1", []
    for host in OTHERS:
        sites.append(site := site_on(home, host))
        with on_machine(host, lambda: socket.socket(type=socket.SOCK_DGRAM)) as announcer:
            for number in range(count):
                site.routes[f"/{number}.xml"] = stall if number % 2 else pour
                message = (
                    "NOTIFY * HTTP/1.1\r\nHOST: 239.255.255.250:1900\r\nCACHE-CONTROL: max-age=60\r\n"
                    f"LOCATION: {site.url}/{number}.xml\r\nNT: {kind}\r\nNTS: ssdp:alive\r\n"
                    f"USN: uuid:endless-{host}-{number}::{kind}\r\n\r\n"
                )
                announcer.sendto(message.encode(), ("239.255.255.250", 1900))
    return sites


def many_indexes(count):
    """A body for `queue/remove`, of two bytes an index."""
    return '{"indexes":[' + "0," * (count - 1) + "0]}"


def unusable_playlist(home, song, count):
    """A playlist of one song and `count` entries that the hub cannot play."""
    path = home.folder / "channels.m3u"
    path.write_text(f"{song}\n" + "".join(f"rtsp://192.168.77.2/channel{n}\n" for n in range(count)))
    return path


def surround_sound(site, samples):
    """Serves frames of six big-endian samples as 5.1 LPCM, and returns the address."""
    site.routes["/surround"] = lambda request: request.send(samples, "audio/L16;rate=48000;channels=6")
    return site / "surround"
