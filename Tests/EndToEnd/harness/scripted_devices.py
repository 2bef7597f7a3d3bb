"""UPnP devices inside the test's own process, whose every answer the test can change or hold back."""

import itertools
import threading
import time
from xml.etree import ElementTree
from xml.sax.saxutils import escape

from .machines import site_on


def elements(values):
    return "".join(f"<{name}>{escape(str(value))}</{name}>" for name, value in values.items())


def service_type(name):
    return f"urn:schemas-upnp-org:service:{name}:1"


def envelope(name, service, inside):
    return (
        '<s:Envelope xmlns:s="http://schemas.xmlsoap.org/soap/envelope/"><s:Body>'
        f'<u:{name} xmlns:u="{service_type(service)}">{inside}</u:{name}></s:Body></s:Envelope>'
    ).encode()


class ScriptedDevice:
    """Added to a running hub by its address. It answers after `delay` seconds, and only while `awake` is set."""

    kind, services = "", ()

    def __init__(self, home, hearthcast, name, host=2):
        self.name, self.calls, self.delay, self.awake = name, [], 0, threading.Event()
        self.awake.set()
        home.undo.append(self.awake.set)
        site = site_on(home, host)
        site.routes["/device.xml"] = lambda request: request.send(self.description(), "text/xml")
        site.posts = {f"/{service}": self.control for service in self.services}
        hearthcast.api("POST", "/devices", {"address": site / "device.xml"})

    def description(self):
        facts = {
            "deviceType": f"urn:schemas-upnp-org:device:{self.kind}:1",
            "friendlyName": self.name,
            "UDN": f"uuid:scripted-{self.name}",
        }
        services = "".join(
            f"<service>{elements({'serviceType': service_type(name), 'controlURL': f'/{name}'})}</service>"
            for name in self.services
        )
        return f"<root><device>{elements(facts)}<serviceList>{services}</serviceList></device></root>".encode()

    def control(self, request):
        call = ElementTree.fromstring(request.rfile.read(int(request.headers["Content-Length"]))).find("{*}Body")[0]
        action = call.tag.split("}")[1]
        self.awake.wait()
        time.sleep(self.delay)
        self.calls.append(action)
        outputs = self.perform(action, {argument.tag: argument.text or "" for argument in call})
        request.send(envelope(f"{action}Response", request.path[1:], elements(outputs)), "text/xml")

    def perform(self, action, arguments):
        raise NotImplementedError


class ScriptedTV(ScriptedDevice):
    """Says that it plays whatever it is given, and fetches nothing."""

    kind, services = "MediaRenderer", ("AVTransport", "RenderingControl", "ConnectionManager")
    types = ("audio/mpeg", "audio/wav", "audio/flac", "video/mp4", "image/jpeg")
    state, uri, metadata, volume = "STOPPED", "", "", 20

    def perform(self, action, arguments):
        if action == "SetAVTransportURI":
            self.uri, self.metadata = arguments["CurrentURI"], arguments["CurrentURIMetaData"]
        self.volume = int(arguments.get("DesiredVolume", self.volume))
        self.state = {"Play": "PLAYING", "Pause": "PAUSED_PLAYBACK", "Stop": "STOPPED"}.get(action, self.state)
        track = {"TrackURI": self.uri, "TrackMetaData": self.metadata, "TrackDuration": "1:00:00"}
        return {
            "GetTransportInfo": {"CurrentTransportState": self.state, "CurrentTransportStatus": "OK"},
            "GetPositionInfo": track | {"Track": 1, "RelTime": "0:00:01"},
            "GetMediaInfo": {"NrTracks": 1, "CurrentURI": self.uri, "CurrentURIMetaData": self.metadata},
            "GetTransportSettings": {"PlayMode": "NORMAL"},
            "GetVolume": {"CurrentVolume": self.volume},
            "GetMute": {"CurrentMute": 0},
            "GetProtocolInfo": {"Source": "", "Sink": ",".join(f"http-get:*:{name}:*" for name in self.types)},
        }.get(action, {})


class EndlessLibrary(ScriptedDevice):
    """A server that gives no total, and folders that it has never named before on every page."""

    kind, services = "MediaServer", ("ContentDirectory",)
    numbers = itertools.count(1)

    def perform(self, action, arguments):
        if action != "Browse":
            return {"SearchCaps": "", "Id": 1}
        is_listing = arguments["BrowseFlag"] == "BrowseDirectChildren"
        ids = list(itertools.islice(self.numbers, 100)) if is_listing else [arguments["ObjectID"]]
        folders = "".join(
            f'<container id="{id}" parentID="0"><dc:title>{id}</dc:title>'
            "<upnp:class>object.container</upnp:class></container>"
            for id in ids
        )
        result = (
            '<DIDL-Lite xmlns="urn:schemas-upnp-org:metadata-1-0/DIDL-Lite/" xmlns:dc="http://purl.org/dc/elements/1.1/"'
            f' xmlns:upnp="urn:schemas-upnp-org:metadata-1-0/upnp/">{folders}</DIDL-Lite>'
        )
        return {"Result": result, "NumberReturned": len(ids), "TotalMatches": 0 if is_listing else 1, "UpdateID": 1}
