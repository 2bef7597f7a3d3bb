"""A stand-in for the Radio Browser directory, with made-up stations that play.

    directory = Directory(home)
    hearthcast.serve("--radio-directory", directory.url)
    directory["Harbour Jazz"].pitch

The directory and its stations are separate servers, so either can die alone.
"""

import io
import itertools
import json
import time
import uuid
from collections import Counter
from dataclasses import dataclass, field
from functools import partial
from urllib.parse import parse_qsl, urlsplit

from PIL import Image, ImageDraw, ImageFont

from .machines import site_on
from .player import Site

COUNTRIES = {
    "DE": "Germany",
    "FR": "France",
    "GB": "The United Kingdom",
    "JP": "Japan",
    "NO": "Norway",
    "PT": "Portugal",
}
MARKUP = "<img src=x onerror=alert(1)> & <b>Bold</b> FM"
# 128 kbit/s.
BYTES_PER_SECOND = 16_000


@dataclass
class Station:
    name: str
    country: str
    tags: str
    # Of its tone, in Hz.
    pitch: int = 440
    # Of its logo.
    colour: tuple = (90, 90, 90)
    # Members of its entry that somebody has edited.
    edits: dict = field(default_factory=dict)
    is_on_air: bool = True

    @property
    def id(self):
        return str(uuid.uuid5(uuid.NAMESPACE_URL, self.name))


def good_stations():
    """The most listened to first."""
    return [
        Station("Harbour Jazz", "GB", "jazz,swing", 500, (20, 70, 140)),
        Station("Radio Nordlicht", "DE", "pop,news", 600, (20, 130, 110)),
        Station("Klassik am Fluss", "DE", "classical", 700, (130, 30, 50)),
        Station("Jazz à Minuit", "FR", "jazz,smooth jazz", 800, (60, 30, 110)),
        Station("Fjord Folk", "NO", "folk", 900, (40, 110, 50)),
        Station("Lantern Talk", "GB", "news,talk", 1000, (190, 100, 20)),
        Station("Onda do Fado", "PT", "folk,fado", 1100, (170, 40, 30)),
        Station("みなと FM", "JP", "pop,j-pop", 1200, (200, 70, 130)),
        Station(
            "Les Matins Baroques de la Vallée, en direct toute la journée", "FR", "classical", 1300, (140, 110, 30)
        ),
        Station("Kellerfunk", "DE", "rock,indie", 1400, (40, 40, 50)),
        Station("Slow Tide Ambient", "NO", "ambient", 1500, (30, 120, 160)),
        Station("Northern Rock & Soul", "GB", "rock,soul", 1600, (110, 60, 30)),
    ]


class Directory:
    """`requests` holds each call's path, query and User-Agent. `private` is a server on the hub's own loopback, which
    the badly edited entries name and which nothing may call."""

    def __init__(self, home, host=1):
        self.home, self.requests, self.sounds = home, [], {}
        self.site, self.streams, self.private = site_on(home, host), site_on(home, host), Site(home, "127.0.0.1")
        self.url = self.site.url
        self.stations = good_stations() + self.bad_stations()
        answers = {
            "/json/stations/search": self.search,
            "/json/countries": self.countries,
            "/json/countrycodes": lambda query: self.headings(query, lambda entry: [entry["countrycode"]]),
            "/json/tags": lambda query: self.headings(query, lambda entry: entry["tags"].split(",")),
        }
        for station in self.stations:
            answers[f"/json/stations/byuuid/{station.id}"] = lambda _, station=station: [self.entry(station)]
            answers[f"/json/url/{station.id}"] = partial(self.click, station)
            self.streams.routes[f"/{station.id}"] = partial(self.broadcast, station)
            self.streams.routes[f"/{station.id}.png"] = lambda h, station=station: h.send(logo(station), "image/png")
        self.site.routes = Routes(self, answers)

    def bad_stations(self):
        stream, picture = self.private / "stream", self.private / "logo.png"
        self.streams.routes |= {
            "/moved": lambda h: h.begin(302, {"Location": stream, "Content-Length": 0}),
            "/moved.png": lambda h: h.begin(302, {"Location": picture, "Content-Length": 0}),
            "/list.m3u": lambda h: h.send(f"#EXTM3U\n{stream}\n".encode(), "audio/x-mpegurl"),
        }

        def at(url):
            return {"url": url, "url_resolved": url}

        edits = {
            MARKUP: {"tags": "<i>odd</i>"},
            "Odd Loopback": at(stream),
            "Odd File": at(f"file://{self.home.folder}/private.mp3"),
            "Odd Logo": {"favicon": picture},
            "Odd Redirect": at(self.streams / "moved") | {"favicon": self.streams / "moved.png"},
            "Odd List": at(self.streams / "list.m3u"),
            "Odd\tLines\n\x1b[31mFM": {"favicon": "", "url_resolved": "", "bitrate": 0, "codec": "UNKNOWN"},
            "Odd Broken": {"lastcheckok": 0},
        }
        return [Station(name, "GB", "odd", edits=edit) for name, edit in edits.items()]

    def __getitem__(self, name):
        return next(station for station in self.stations if station.name == name)

    def stop(self):
        """From now on the directory drops each connection. Its stations play on."""
        self.site.routes.is_up = False

    def start(self):
        self.site.routes.is_up = True

    def kill(self, name):
        """Ends a station's streams, and has it refuse new listeners."""
        self[name].is_on_air = False

    def entry(self, station):
        url, checked = self.streams / station.id, "2026-01-05T10:00:00Z"
        times = ("lastchangetime", "lastchecktime", "lastcheckoktime", "lastlocalchecktime", "clicktimestamp")
        return {
            **{f"{name}_iso8601": checked for name in times},
            **{"stationuuid": station.id, "changeuuid": station.id, "name": station.name, "tags": station.tags},
            **{"url": url, "url_resolved": url, "favicon": f"{url}.png", "homepage": ""},
            **{"country": COUNTRIES[station.country], "countrycode": station.country, "state": "", "iso_3166_2": None},
            **{"language": "", "languagecodes": "", "geo_lat": None, "geo_long": None, "has_extended_info": False},
            **{"codec": "MP3", "bitrate": 128, "hls": 0, "lastcheckok": 1, "ssl_error": 0},
            **{"votes": 3, "clickcount": 900 - 10 * self.stations.index(station), "clicktrend": 0},
            **station.edits,
        }

    def entries(self, query):
        entries = map(self.entry, self.stations)
        return [entry for entry in entries if entry["lastcheckok"] or query.get("hidebroken") != "true"]

    def search(self, query):
        def fits(entry):
            tag, tags = query.get("tag", ""), entry["tags"].split(",")
            return (
                query.get("name", "").lower() in entry["name"].lower()
                and query.get("country", "") in entry["country"]
                and query.get("countrycode", entry["countrycode"]).upper() == entry["countrycode"]
                and (tag in tags if tag and query.get("tagExact") == "true" else any(tag in each for each in tags))
            )

        return page(filter(fits, self.entries(query)), query)

    def headings(self, query, names_of):
        counts = Counter(name for entry in self.entries(query) for name in names_of(entry))
        return page(({"name": name, "stationcount": count} for name, count in counts.items()), query)

    def countries(self, query):
        codes = {name: code for code, name in COUNTRIES.items()}
        headings = self.headings(query, lambda entry: [entry["country"]])
        return [heading | {"iso_3166_1": codes[heading["name"]]} for heading in headings]

    def click(self, station, _):
        told = {key: self.entry(station)[key] for key in ("stationuuid", "name", "url")}
        return told | {"ok": True, "message": "retrieved station url"}

    def broadcast(self, station, handler):
        if not station.is_on_air:
            return handler.begin(404)
        if station.pitch not in self.sounds:
            bare = ("-b:a", "128k", "-write_xing", 0, "-id3v2_version", 0, "-reservoir", 0)
            self.sounds[station.pitch] = self.home.tone(f"radio/{uuid.uuid4()}.mp3", 20, station.pitch, *bare)
        sound, piece = self.sounds[station.pitch].read_bytes(), BYTES_PER_SECOND // 4
        handler.begin(200, {"Content-Type": "audio/mpeg", "icy-br": 128, "icy-genre": station.tags})
        # Like Icecast, it begins with a burst of four seconds.
        due = time.monotonic() - 4
        for start in itertools.cycle(range(0, len(sound), piece)):
            if not station.is_on_air:
                return
            handler.wfile.write(sound[start : start + piece])
            due += len(sound[start : start + piece]) / BYTES_PER_SECOND
            time.sleep(max(0, due - time.monotonic()))


@dataclass
class Routes:
    """Stands for a `Site`'s table, so that every call is recorded and judged."""

    directory: Directory
    answers: dict
    is_up: bool = True

    def get(self, path, _):
        return partial(self.respond, path)

    def respond(self, path, handler):
        query, agent = dict(parse_qsl(urlsplit(handler.path).query)), handler.headers["User-Agent"]
        self.directory.requests.append({"path": path, "query": query, "agent": agent})
        if not self.is_up:
            return
        if not agent:
            return handler.begin(403)
        answer = self.answers.get(path, (lambda _: []) if path.startswith("/json/stations/byuuid/") else None)
        if not answer:
            return handler.begin(404)
        try:
            handler.send(json.dumps(answer(query)).encode(), "application/json")
        except (KeyError, ValueError):
            handler.begin(400)


def page(rows, query):
    ordered = sorted(rows, key=lambda row: row[query.get("order", "name")], reverse=query.get("reverse") == "true")
    return ordered[int(query.get("offset", 0)) :][: int(query.get("limit", 100_000))]


def logo(station):
    picture = Image.new("RGB", (256, 256), station.colour)
    pen = ImageDraw.Draw(picture)
    pen.ellipse((28, 28, 228, 228), outline="white", width=8)
    letters = "".join(word[0] for word in station.name.split() if word.isascii() and word[0].isupper())[:2]
    pen.text((128, 128), letters, fill="white", anchor="mm", font=ImageFont.load_default(96))
    data = io.BytesIO()
    picture.save(data, "PNG")
    return data.getvalue()
