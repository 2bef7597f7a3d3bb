"""A small made-up record collection with drawn covers, for the web app's tests and its pictures in the docs."""

import math
import random
import shutil

from mutagen.flac import FLAC
from PIL import Image, ImageDraw

from .fixtures import made_once

# Title, artist, the drawing, and its colours from the ground up.
ALBUMS = [
    ("Amber Hours", "The Slow Lanterns", "sun", "2b1a3d 8c2f4f e2583e f6a23c ffe3a3"),
    ("Blue Ferry", "Marlow Quay", "waves", "dff0ea 8fd0cf 3f9bb8 1f5f96 14284f"),
    ("Cedar & Smoke", "Tamsin Orrow", "hills", "f3dfbd e39a52 7d9a6b 3c6654 1c3833"),
    ("Daylight Saving", "Paper Comets", "tiles", "fbf0dc f2b632 e4572e 22577a 17252e"),
    ("Evening Orbit", "Nocturne Club", "rings", "10142e 2d2f7a 6a4bc4 d66fb0 ffd0b0"),
    ("Field Notes", "Tamsin Orrow", "waves", "f6ecd0 d9d381 97b25c 4f8250 23452f"),
    ("Glasshouse", "Juniper Vale Trio", "rings", "0e3b3a 1d7468 5db89a c6e6b8 fff8de"),
    ("Harbour Lights", "Marlow Quay", "sun", "0d2240 1c4f7c 4a90a4 f0b67f fff1d6"),
    ("Indigo Pass", "The Slow Lanterns", "hills", "ffd9c9 f28f8f 9a68a8 54448a 251f4d"),
    ("Jam Jar Summer", "Paper Comets", "tiles", "ffe9e3 ff9f9f e8436b 7a1f4d 2e8b7a"),
    ("Kiln", "Nocturne Club", "rings", "1d1210 6b2113 c7431c f58a34 ffe0a0"),
    ("Low Tide", "Juniper Vale Trio", "waves", "fde8cf f7bd8f e9806e a4506f 3f3054"),
]
WORDS = "Golden Open Quiet Late Paper Northern Small Winter".split(), "Window Road Hour Rain Kites Garden Fire".split()
TRACKS_EACH = 6


def draw(style, palette, size=(500, 500), seed=0):
    colours, chance = [f"#{colour}" for colour in palette.split()], random.Random(seed)
    width, height = size[0] * 2, size[1] * 2
    image = Image.new("RGB", (width, height), colours[0])
    pen = ImageDraw.Draw(image)

    def disc(x, y, radius, colour):
        pen.ellipse((x - radius, y - radius, x + radius, y + radius), colour)

    if style in ("sun", "rings"):
        x, y = (width / 2, height * 0.68) if style == "sun" else (width * 0.42, height * 0.46)
        for index, colour in enumerate(colours[1:]):
            drift = index * height * 0.045 * (style == "rings")
            disc(x + drift, y + drift, height * (0.56 - 0.125 * index) * (1 if style == "sun" else 0.85), colour)
        for index in range(7 * (style == "sun")):
            top = y + index * height * 0.047
            pen.rectangle((0, top, width, top + height * (0.012 + 0.006 * index)), colours[0])
    elif style == "tiles":
        side = width / 3
        for left, top in ((column * side, row * side) for row in range(3) for column in range(3)):
            ground, figure = chance.sample(colours, 2)
            pen.rectangle((left, top, left + side, top + side), ground)
            start = chance.choice((0, 90, 180, 270))
            pen.pieslice((left, top, left + side, top + side), start, start + chance.choice((180, 270, 360)), figure)
    else:
        disc(width * 0.7, height * 0.27, height * 0.12, colours[1] if style == "hills" else "#ffffff")
        for index, colour in enumerate(colours[2:] if style == "hills" else colours[1:]):
            phase, (turns, rise) = chance.random() * 6, (5, 0.1) if style == "hills" else (11, 0.035)
            level = 0.46 + index * 0.15
            ridge = [(x, height * (level + rise * math.sin(phase + turns * x / width))) for x in range(0, width + 9, 8)]
            pen.polygon([*ridge, (width, height), (0, height)], colour)
    return image.resize(size, Image.Resampling.LANCZOS)


def track_titles(album):
    """The same for an album every time, and all different within it."""
    chance = random.Random(album)
    return [" ".join(pair) for pair in zip(*(chance.sample(words, TRACKS_EACH) for words in WORDS), strict=True)]


def make(home):
    """Writes the collection and some photos, and returns their folder."""
    return made_once(home.folder / "Media", "demo library", lambda root: write(home, root))


def write(home, root):
    silence = home.tone("silence.flac", 214, 440, "-af", "volume=0", "-metadata_header_padding", 0)
    for seed, (album, artist, style, palette) in enumerate(ALBUMS):
        folder = root / "Music" / artist / album
        folder.mkdir(parents=True)
        draw(style, palette, seed=seed).save(folder / "cover.jpg", quality=90)
        for number, title in enumerate(track_titles(album), 1):
            tags = FLAC(shutil.copy(silence, folder / f"{number} {title}.flac"))
            tags.update(title=title, artist=artist, album=album, tracknumber=str(number), date=str(2023 - seed * 2))
            tags.save()
    (root / "Photos").mkdir()
    for name, index in {"Dunes": 11, "Ridge": 8, "Sea": 1, "Valley": 2}.items():
        draw(*ALBUMS[index][2:], size=(640, 480), seed=index + 50).save(root / "Photos" / f"{name}.jpg")
