"""A home in the middle of an evening, in which every page of the web app has something to show."""

from . import evening_library
from .evening_library import BOOK, EPISODES, LONG_ALBUM, LONG_FILM
from .peers import gmediarender
from .players import wait_for_status
from .radio import Directory
from .roku import Roku
from .web_app import ids_in, serve_demo_library

TV = "Simulated TV"


def lived_in_home(home, hearthcast):
    """Starts it. Returns for each page its address, and some text that shows once it has loaded."""
    Roku(home)
    gmediarender(home)
    home.simulate("tv", "lg", host=4)
    directory = Directory(home)
    options = "--no-player", "--radio-directory", directory.url
    albums = serve_demo_library(home, hearthcast, *options, make=evening_library.make_all)
    for room in ("Lounge", "Kitchen", TV):
        hearthcast.wait_for_device(room)

    for name, second, room in [(BOOK, 200, "Kitchen"), (LONG_FILM, 5000, TV), ("Gale", 2500, TV)]:
        hearthcast("play", name, "--at", second, "-d", room)
        wait_for_status(hearthcast, lambda status, second=second: status["position"] >= second, room)
        hearthcast("pause", "-d", room)
    hearthcast("watched", EPISODES[1, 1])
    hearthcast("watched", "Salt Road")
    for station in directory.stations[:9:2]:
        hearthcast.api("POST", f"/radio-directory/stations/{station.id}/save")
    for name in ("Kiln", "Marlow Quay", "Ember", "Harbour Jazz"):
        hearthcast("favourite", "add", name)
    hearthcast("play", "Amber Hours", "--at", 72, "-d", "Kitchen")
    hearthcast("volume", 34, "-d", "Kitchen")
    hearthcast("sleep", "45m", "-d", "Kitchen")
    hearthcast("alarm", "add", "6:45", "Harbour Jazz", "--days", "weekdays", "--volume", 22, "-d", "Kitchen")
    hearthcast("alarm", "off", hearthcast.json("alarm", "add", "9:00", "-d", "Kitchen")["id"])

    library = hearthcast.wait_for_device("Study")["id"]
    series = ids_in(hearthcast, "series")["Harbour"]
    episodes = ids_in(hearthcast, ids_in(hearthcast, series)["Season 1"])
    entries = {
        "films": ("films", "Paper Kingdom"),
        "film": (ids_in(hearthcast, "films")[f"{LONG_FILM} (2016)"], "min left"),
        "series": (series, EPISODES[1, 3]),
        "episode": (episodes[EPISODES[1, 3]], "German"),
        "book": (ids_in(hearthcast, "audiobooks")[BOOK], "Spring Tide"),
        "albums": ("albums", "Blue Ferry"),
        "album": (albums[LONG_ALBUM], "Disc 2"),
        "artist": (ids_in(hearthcast, "artists")["Marlow Quay"], "Mile 2"),
        "tracks": ("tracks", "3:34"),
        "photos": ("photos", "IMG_4106"),
    }
    return {
        "home": ("home", "Recently played"),
        "favourites": ("favourites", "Harbour Jazz"),
        "history": ("history", BOOK),
        "remote": ("remote", "HDMI 1"),
        "library": ("library", "Blue Ferry"),
        "search": ("library?q=harbour", "All 6 results"),
        **{name: (f"library?library={library}&id={id}", text) for name, (id, text) in entries.items()},
        "photo": (f"photo?library={library}&id=all-photos&sort=newest&at=2", "3 of 15"),
        "playlists": ("playlists", "No playlists yet"),
        "playing": ("playing", "The Slow Lanterns"),
        "queue": ("queue", "The Slow Lanterns"),
        "radio": ("radio", "Fjord Folk"),
        "directory": ("directory", "Kellerfunk"),
        "alarms": ("alarms", "Weekdays"),
        "screens": ("screens", "No screen is being shared"),
        "settings": ("settings", "81 tracks"),
    }
