"""Media files, and a strict client for the server that shares them."""

import asyncio
import io
import shutil
from urllib.parse import urlsplit

import mutagen
import pytest
from async_upnp_client.aiohttp import AiohttpRequester
from async_upnp_client.client_factory import UpnpFactory
from async_upnp_client.exceptions import UpnpActionError
from didl_lite import didl_lite
from PIL import Image

from .hearthcast import request
from .processes import wait_for

AUDIO = 'upnp:class derivedfrom "object.item.audioItem"'
VIDEO = 'upnp:class derivedfrom "object.item.videoItem"'


def tracks(home, files, seconds=1):
    """Writes tagged FLAC files under the folder `media`, from a dict of names and tags. Returns the folder."""
    blank = home.folder / "blank.flac"
    if not blank.exists():
        home.tone(blank.name, seconds)
    (home.folder / "media").mkdir(exist_ok=True)
    for name, tags in files.items():
        path = home.folder / "media" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        file = mutagen.File(shutil.copy(blank, home.folder / "next.flac"))
        file.update(tags)
        file.save()
        (home.folder / "next.flac").rename(path)
    return home.folder / "media"


def film(home, name, *options):
    path = home.folder / "media" / name
    path.parent.mkdir(parents=True, exist_ok=True)
    home.run("ffmpeg", "-v", "error", "-f", "lavfi", "-i", "testsrc=s=320x240:d=2:r=5", *options, f"file:{path}")
    return path


def fetch(url, method="GET", **headers):
    parts = urlsplit(url)
    return request(parts.hostname, parts.port, method, parts.path, headers=headers)


def picture(colour, size=(600, 600), kind="JPEG", **options):
    output = io.BytesIO()
    Image.new("RGB", size, colour).save(output, kind, **options)
    return output.getvalue()


def thumbnail(url):
    """Its size, and which of red, green and blue is strongest."""
    image = Image.open(io.BytesIO(fetch(url).body), formats=["JPEG"])
    pixel = image.getpixel((5, 5))
    return image.size, "RGB"[pixel.index(max(pixel))]


class Service:
    """A UPnP service, called through async-upnp-client in strict mode."""

    def __init__(self, url, name, headers=None):
        self.requester = AiohttpRequester(timeout=60, http_headers=headers)
        wait_for(lambda: fetch(url).status == 200, url)
        self.device = asyncio.run(UpnpFactory(self.requester, non_strict=False).async_create_device(url))
        self.service = next(s for s in self.device.all_services if f":{name}:" in s.service_type)

    def __call__(self, action, **arguments):
        return asyncio.run(self.service.action(action).async_call(**arguments))

    def fault(self, action, **arguments):
        with pytest.raises(UpnpActionError) as raised:
            self(action, **arguments)
        return raised.value.error_code


def window(start=0, count=0, sort=""):
    return {"Filter": "*", "StartingIndex": start, "RequestedCount": count, "SortCriteria": sort}


class Page(list):
    def __init__(self, reply):
        super().__init__(didl_lite.from_xml_string(reply["Result"], strict=True))
        assert len(self) == reply["NumberReturned"]
        self.total, self.text = reply["TotalMatches"], reply["Result"]
        self.titles = [entry.title for entry in self]


class Directory(Service):
    def __init__(self, hearthcast, headers=None):
        super().__init__(f"http://{hearthcast.address}:8721/server.xml", "ContentDirectory", headers)

    def browse(self, id, flag="BrowseDirectChildren", **options):
        return Page(self("Browse", ObjectID=id, BrowseFlag=flag, **window(**options)))

    def search(self, criteria, id="0", **options):
        return Page(self("Search", ContainerID=id, SearchCriteria=criteria, **window(**options)))


def share(hearthcast, folder):
    """Starts the hub on a folder, waits for the scan, and returns its ContentDirectory."""
    hearthcast.serve("--media", folder)
    wait_for(lambda: not hearthcast.api("GET", "/media")["scan"]["isScanning"], "the scan")
    return Directory(hearthcast)
