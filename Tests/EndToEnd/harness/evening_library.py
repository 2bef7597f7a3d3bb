"""The made-up collection with what a whole evening needs: films, series, a book, years of photos, and long names."""

import shutil
import textwrap

from mutagen.flac import FLAC
from mutagen.mp4 import MP4, MP4Cover
from PIL import Image, ImageDraw, ImageFont

from . import demo_library
from .collection import H264, srt
from .demo_library import ALBUMS, draw
from .fixtures import made_once
from .pattern import ffmpeg, make

LONG_FILM = "The Extraordinary Winter of Mrs. Abernathy and Her Seven Lighthouses"
FILMS = {
    "Gale": (2001, 7),
    LONG_FILM: (2016, 1),
    "Salt Road": (1987, 2),
    "Orbit of Small Things": (2022, 4),
    "Ember": (2009, 10),
    "Paper Kingdom": (2013, 3),
}
EPISODES = {
    (1, 1): "The Pilot Boat",
    (1, 2): "Slack Water",
    (1, 3): "What the Tide Left on the Steps of the Old Customs House",
    (2, 1): "New Moorings",
}
EPISODE_SECONDS = 40
LONG_ALBUM = "Live at the Corn Exchange: The Complete Winter Concerts (Anniversary Edition)"
BOOK, CHAPTERS = "The Keeper of Tides", ["Landfall", "The Lamp Room", "A Letter from the Mainland", "Spring Tide"]
# How many were taken in each month.
PHOTOS = {"2024:08": 7, "2024:05": 3, "2023:12": 5}


def poster(path, title, album, style=None):
    image = draw(style or ALBUMS[album][2], ALBUMS[album][3], size=(400, 600), seed=album + 20)
    lines = "\n".join(textwrap.wrap(title.upper(), 11 if len(title) < 30 else 20))
    font = ImageFont.load_default(50 if len(title) < 30 else 28)
    shade = Image.linear_gradient("L").resize(image.size).point(lambda level: max(0, level - 100) * 1.6)
    image.paste("#140c10", mask=shade)
    ImageDraw.Draw(image).multiline_text((200, 556), lines, "white", font, "md", 6, "center", stroke_width=1)
    path.parent.mkdir(parents=True, exist_ok=True)
    image.save(path, quality=88)


def chapter_marks(path, titles, seconds_each):
    marks = [
        f"[CHAPTER]\nTIMEBASE=1/1\nSTART={n * seconds_each}\nEND={(n + 1) * seconds_each}\ntitle={title}\n"
        for n, title in enumerate(titles)
    ]
    path.write_text(";FFMETADATA1\n" + "".join(marks))
    return path


def add_films(home, root):
    """Each is 1:52:00 long, with a frame every ten seconds."""
    marks = chapter_marks(home.folder / "film.txt", ["Opening", "The Crossing", "Night", "Landfall"], 1680)
    source = home.folder / "film.mkv"
    picture = ["-f", "lavfi", "-i", "color=0x1c4f7c:s=64x36:r=0.1:d=6720"]
    ffmpeg(*picture, "-i", marks, "-map", 0, "-c:v", "libx264", "-g", 1, "-pix_fmt", "yuv420p", source)
    for title, (year, album) in FILMS.items():
        name = f"{title} ({year})"
        poster(root / "Films" / name / "poster.jpg", title, album)
        shutil.copy(source, root / "Films" / name / f"{name}.mkv")
    for language in ("en", "de"):
        srt(root / f"Films/Gale (2001)/Gale (2001).{language}.srt", (1, 5, "Wind"))


def add_series(home, root):
    """Each episode is the pattern, and its subtitles in English and German name it."""
    source = make(home.folder / "episode.mkv", f"{H264} -c:a aac -metadata:s:a language=eng", EPISODE_SECONDS)
    poster(root / "Series/Harbour/poster.jpg", "Harbour", 7, "waves")
    for (season, number), title in EPISODES.items():
        stem = root / f"Series/Harbour/Season {season}/Harbour S{season:02}E{number:02}"
        srt(stem.with_suffix(".en.srt"), (0, EPISODE_SECONDS, f"Episode {number}"))
        srt(stem.with_suffix(".de.srt"), (0, EPISODE_SECONDS, f"Folge {number}"))
        stem.with_suffix(".nfo").write_text(f"<episodedetails><title>{title}</title></episodedetails>")
        draw(*ALBUMS[number + season * 3][2:], size=(480, 270), seed=number).save(f"{stem}-thumb.jpg")
        shutil.copy(source, stem.with_suffix(".mkv"))
    poster(root / "Series/The Allotment/poster.jpg", "The Allotment", 5)
    shutil.copy(source, root / "Series/The Allotment/The Allotment S01E01.mkv")


def add_book(home, root):
    path = root / "Audiobooks" / f"{BOOK}.m4b"
    path.parent.mkdir()
    marks = chapter_marks(home.folder / "book.txt", CHAPTERS, 150)
    ffmpeg("-f", "lavfi", "-i", "anullsrc=r=8000:cl=mono:d=600", "-i", marks, "-map", 0, "-f", "mp4", path)
    draw(*ALBUMS[11][2:], seed=70).save(home.folder / "book.jpg")
    tags = MP4(path)
    tags.update({"©nam": BOOK, "©alb": BOOK, "©ART": "Ilse Marrow"})
    tags["covr"] = [MP4Cover((home.folder / "book.jpg").read_bytes())]
    tags.save()


def add_albums(home, root):
    """One on two discs, and a compilation on which Marlow Quay appears."""

    def write(folder, name, **tags):
        folder.mkdir(parents=True, exist_ok=True)
        file = FLAC(shutil.copy(home.folder / "silence.flac", folder / f"{name}.flac"))
        file.update({key: str(value) for key, value in tags.items()})
        file.save()

    live, mixed = root / "Music/Marlow Quay/Live", root / "Music/Various/Coast Road"
    for index, title in enumerate(demo_library.track_titles(LONG_ALBUM)):
        place = {"discnumber": index // 3 + 1, "tracknumber": index % 3 + 1}
        names = {"title": f"{title} (Live)", "artist": "Marlow Quay", "album": LONG_ALBUM, "genre": "Folk"}
        write(live, index, date=1998, **names, **place)
    for number, artist in enumerate(["Tamsin Orrow", "Marlow Quay", "Paper Comets"], 1):
        names = {"title": f"Mile {number}", "artist": artist, "album": "Coast Road", "genre": "Folk"}
        write(mixed, number, albumartist="Various Artists", date=2020, tracknumber=number, **names)
    draw("tiles", ALBUMS[10][3], seed=31).save(live / "cover.jpg")
    draw("hills", ALBUMS[1][3], seed=32).save(mixed / "cover.jpg")


def add_photos(root):
    shutil.rmtree(root / "Photos")
    (root / "Photos").mkdir()
    days = [f"{month}:{day:02}" for month, count in PHOTOS.items() for day in range(1, count + 1)]
    for index, day in enumerate(days):
        exif = Image.Exif()
        exif.get_ifd(0x8769)[0x9003] = f"{day} 12:00:00"
        size = (600, 800) if index % 4 == 3 else (960, 640)
        image = draw(*ALBUMS[index * 5 % len(ALBUMS)][2:], size=size, seed=index)
        image.save(root / "Photos" / f"IMG_{4100 + index}.jpg", exif=exif)


def make_all(home):
    """Writes the collection, and returns its folder."""
    return made_once(home.folder / "Media", "evening library", lambda root: write_all(home, root))


def write_all(home, root):
    demo_library.write(home, root)
    add_films(home, root)
    add_series(home, root)
    add_book(home, root)
    add_albums(home, root)
    add_photos(root)
