"""A small household's media: albums whose songs can be told by their pitch, a series, a film and books."""

import shutil

from .collection import srt
from .processes import wait_for

# Artist, album, year, genre, and each song's title and pitch.
ALBUMS = [
    ("Åse Lund", "Blue Hour", 1999, "Folk", {"Dusk": 300, "River": 400}),
    ("Åse Lund", "Hits", 2005, "Folk", {"Ember": 500}),
    ("The Tides", "Hits", 1987, "Jazz", {"Slack Water": 600}),
    ("The Tides", "Cold Front", 2011, "Jazz", {"Squall": 700, "Anchor": 800}),
]
CHAPTERS = [("Opening", 0, 40), ("The Quay", 40, 90), ("Home", 90, 150)]
EPISODE_SECONDS = 300


def music(home, folder="media"):
    for artist, album, year, genre, songs in ALBUMS:
        for number, (title, pitch) in enumerate(songs.items(), 1):
            tags = {"artist": artist, "album": album, "date": year, "genre": genre, "title": title, "track": number}
            options = [word for name, value in tags.items() for word in ("-metadata", f"{name}={value}")]
            home.tone(f"{folder}/{artist}/{album}/{number}.flac", 90, pitch, *options)
    return home.folder / folder


def videos(home):
    """Three episodes of Harbour, whose subtitles name their language and episode, and the film Night Ferry."""
    folder = home.folder / "media"
    film = folder / "Night Ferry (1999)/Night Ferry (1999).mp4"
    film.parent.mkdir(parents=True)
    picture = f"color=size=64x48:rate=1:duration={EPISODE_SECONDS}"
    home.run("ffmpeg", "-v", "error", "-f", "lavfi", "-i", picture, "-g", 1, "-pix_fmt", "yuv420p", film)
    for number in 1, 2, 3:
        stem = folder / f"Harbour/Season 1/Harbour S01E0{number}"
        # The second episode has a further language, so its tracks are numbered otherwise.
        for language in ["de", "en"] + ["da"] * (number == 2):
            srt(stem.with_suffix(f".{language}.srt"), (1, 2, f"{language} {number}"))
        shutil.copy(film, stem.with_suffix(".mp4"))
    return folder


def book(home):
    """Ferry Tales: one file, whose chapters sound at 300, 500 and 700 Hz."""
    text = "".join(f"[CHAPTER]\nTIMEBASE=1/1\nSTART={a}\nEND={b}\ntitle={name}\n" for name, a, b in CHAPTERS)
    marks, path = home.folder / "chapters.txt", home.folder / "media/tales.m4b"
    marks.write_text(f";FFMETADATA1\ntitle=Ferry Tales\nartist=Ana\n{text}")
    path.parent.mkdir(exist_ok=True)
    sound = "aevalsrc=sin(2*PI*t*(300+200*gte(t\\,40)+200*gte(t\\,90))):d=150:s=8000"
    home.run("ffmpeg", "-v", "error", "-i", marks, "-f", "lavfi", "-i", sound, path)
    return path.parent


def serve_library(hearthcast, *words):
    """Starts a hub called Hall on the folder `media`, and waits until its library is whole."""
    hub = hearthcast.serve("--name", "Hall", "--media", hearthcast.home.folder / "media", *words)
    wait_for(lambda: not hearthcast.api("GET", "/media")["scan"]["isScanning"], "the scan")
    wait_for(lambda: "library" in hearthcast.wait_for_device("Hall")["roles"], "the hub's own library")
    return hub


def titles(entries):
    return [entry["title"] for entry in entries]
