"""A collection as people own one: every format, tags that other programs wrote, CD images, books and photos."""

import base64
import io
import shutil
import sqlite3
import struct
import wave
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest
from harness.library import Directory, fetch, film, picture, share, thumbnail
from harness.player import RATE, Ears, Player, encode, signal
from harness.players import queued
from harness.processes import wait_for
from harness.scripted_devices import ScriptedTV
from mutagen import File, apev2, asf, flac, id3, mp4
from PIL import Image

# Vorbis comments and APE, ID3v2, MP4 and ASF each have their own name for one property.
FREE = "----:com.apple.iTunes:"
TAGS = [
    (["Duet"], "TITLE", "TIT2", "©nam", "Title"),
    (["Ana Vale", "Bo Reed"], "ARTIST", "TPE1", "©ART", "Author"),
    (["The Pair"], "ALBUMARTIST", "TPE2", "aART", "WM/AlbumArtist"),
    (["Cy Moor", "Di Fen"], "COMPOSER", "TCOM", "©wrt", "WM/Composer"),
    (["Jazz", "Soul"], "GENRE", "TCON", "©gen", "WM/Genre"),
    (["2008"], "DATE", "TDRC", "©day", "WM/Year"),
    (["1971"], "ORIGINALDATE", "TDOR", FREE + "ORIGINALDATE", "WM/OriginalReleaseYear"),
    (
        ["0000-1111"],
        "MUSICBRAINZ_ALBUMID",
        "MusicBrainz Album Id",
        FREE + "MusicBrainz Album Id",
        "MusicBrainz/Album Id",
    ),
]
READ = {
    "title": "Duet",
    "artists": ["Ana Vale", "Bo Reed"],
    "albumArtists": ["The Pair"],
    "composers": ["Cy Moor", "Di Fen"],
    "genres": ["Jazz", "Soul"],
    "year": 2008,
    "originalYear": 1971,
    "musicBrainz": {"album": ["0000-1111"]},
}
# One sector of a CD has 588 frames.
CUTS = [0, 76 * 588, 233 * 588, 4 * RATE + 11]


def entries(hearthcast, id):
    wait_for(lambda: hearthcast.api("GET", "/media").get("library"), "the hub's own library")
    return hearthcast.api("GET", f"/devices/{hearthcast.api('GET', '/media')['library']}/browse?id={id}")["entries"]


def dsd(home, name):
    """A second of DSD's silence, which ffmpeg cannot write."""
    sound = b"\x69" * 4096 * 2 * 87
    if name.endswith("dsf"):
        head = b"fmt " + struct.pack("<QIIIIIIQII", 52, 1, 0, 2, 2, 2822400, 1, len(sound) * 4, 4096, 0)
        data = (
            b"DSD "
            + struct.pack("<QQQ", 28, 92 + len(sound), 0)
            + head
            + b"data"
            + struct.pack("<Q", 12 + len(sound))
            + sound
        )
    else:

        def chunk(name, body):
            return name + struct.pack(">Q", len(body)) + body

        facts = (
            chunk(b"FS  ", struct.pack(">I", 2822400)) + chunk(b"CHNL", b"\0\2SLFTSRGT") + chunk(b"CMPR", b"DSD \1-")
        )
        data = chunk(
            b"FRM8", b"DSD " + chunk(b"FVER", b"\1\5\0\0") + chunk(b"PROP", b"SND " + facts) + chunk(b"DSD ", sound)
        )
    (home.folder / name).write_bytes(data)
    return home.folder / name


def tag(path):
    """Gives a file all of `TAGS`, and a red back cover before its green front cover."""
    file = File(path)
    if file.tags is None:
        file.add_tags()
    covers = {4: picture("red"), 3: picture("lime")}
    if isinstance(file.tags, id3.ID3):
        for values, _, name, _, _ in TAGS:
            frame = id3.Frames[name](text=values) if name in id3.Frames else id3.TXXX(desc=name, text=values)
            file.tags.add(frame)
        for kind, data in covers.items():
            file.tags.add(id3.APIC(mime="image/jpeg", type=kind, desc=str(kind), data=data))
    elif isinstance(file, mp4.MP4):
        file.update({row[3]: [v.encode() for v in row[0]] if row[3].startswith(FREE) else row[0] for row in TAGS})
        file["covr"] = [mp4.MP4Cover(b""), mp4.MP4Cover(covers[3])]
    elif isinstance(file, asf.ASF):
        file.update({row[4]: row[0] for row in TAGS})
        head = "image/jpeg\0\0".encode("utf-16-le")
        file["WM/Picture"] = [struct.pack("<BI", kind, len(data)) + head + data for kind, data in covers.items()]
    elif isinstance(file.tags, apev2.APEv2):
        file.update({row[1]: row[0] for row in TAGS})
        file.update({"Cover Art (Back)": b"b.jpg\0" + covers[4], "Cover Art (Front)": b"f.jpg\0" + covers[3]})
    else:
        file.update({row[1]: row[0] for row in TAGS})
        blocks = [flac.Picture() for _ in covers]
        for block, (kind, data) in zip(blocks, covers.items(), strict=True):
            block.type, block.mime, block.data = kind, "image/jpeg", data
            if isinstance(file, flac.FLAC):
                file.add_picture(block)
        if not isinstance(file, flac.FLAC):
            file["metadata_block_picture"] = [base64.b64encode(block.write()).decode() for block in blocks]
    file.save(**({"v2_version": 3} if path.stem == "old" else {}))


def test_tags_read_the_same_in_every_format(home, hearthcast):
    names = ["a.mp3", "old.mp3", "a.flac", "a.ogg", "a.m4a", "a.wav", "a.aiff", "a.wv", "a.wma", "a.tta"]
    paths = [home.tone(f"media/{name}", 1) for name in names] + [home.tone("media/a.opus", 1, 440, "-ar", 48000)]
    paths += [home.tone("media/flac.m4a", 1, 440, "-c:a", "flac", "-strict", -2, "-f", "mp4")]
    paths += [dsd(home, "media/a.dsf"), dsd(home, "media/a.dff")]
    for path in paths:
        if path.suffix == ".tta":
            apev2.delete(path)
        tag(path)
    directory = share(hearthcast, home.folder / "media")
    page = directory.browse("tracks")
    assert len(page) == len(paths)
    for entry, item in zip(entries(hearthcast, "tracks"), page, strict=True):
        address = item.res[0].uri
        if address.endswith(".wma"):  # It keeps a first value apart from the others, so their order is lost.
            entry |= {key: sorted(entry[key]) for key in ("composers", "genres")}
        assert {key: entry.get(key) for key in READ} == READ, address
        assert entry["duration"] == pytest.approx(1, abs=0.1), address
        assert sorted(genre.text for genre in item.xml_el.iterfind("{*}genre")) == READ["genres"]
        cover = item.xml_el.findtext("{*}albumArtURI")
        assert cover is None if address.endswith(".dff") else thumbnail(cover)[1] == "G", address


def test_whatever_ffmpeg_plays_is_listed_and_can_be_heard(home, hearthcast):
    sounds = {name: [] for name in ["a.mka", "a.mp2", "a.ac3", "a.eac3", "a.caf", "a.w64", "a.au", "a.spx", "a.voc"]}
    sounds |= {"eac3.m4a": ["-c:a", "eac3", "-f", "mp4"], "rf64.wav": ["-rf64", "always"], "a.dts": ["-strict", -2]}
    sounds |= {"really-mp4.mp3": ["-f", "mp4"], "no-picture.mp4": [], "no-picture.webm": ["-ar", 48000]}
    for name, options in sounds.items():
        home.tone(f"media/{name}", 1, 440, *options)
    films = {"a.wmv": [], "a.vob": [], "a.flv": [], "a.3gp": ["-c:v", "libx264"], "a.rm": [], "a.m2v": [], "a.asf": []}
    for name, options in films.items():
        film(home, name, *options)
    directory = share(hearthcast, home.folder / "media")
    wanted = {"tracks": len(sounds), "videos": len(films), "leftOut": []}
    wait_for(lambda: wanted.items() <= hearthcast.api("GET", "/media")["totals"].items(), "every file")
    wait_for(lambda: {video.res[0].resolution for video in directory.browse("videos")} == {"320x240"}, "every size")
    for item in directory.browse("tracks"):
        # ffmpeg 7's own decoder of Speex is faulty.
        source = [*["-c:a", "libspeex"] * item.res[-1].uri.endswith(".spx"), "-i", item.res[-1].uri]
        home.run("ffmpeg", "-v", "error", "-y", *source, "-ac", 1, "-ar", 8000, home.folder / "heard.wav")
        with wave.open(str(home.folder / "heard.wav")) as heard:
            samples = np.frombuffer(heard.readframes(8000), "<i2")
        assert np.abs(np.fft.rfft(samples, 8000)).argmax() == 440, item.res[0].uri


def test_photos_are_dated_and_thumbnails_have_the_shape_that_is_shown(home, hearthcast):
    exif = Image.Exif()
    exif[0x0112], exif[0x0132] = 6, "2011:03:04 05:06:07"
    wide = film(home, "wide.mkv", "-aspect", "16:9")
    for name in ["a.jpg", "a.png", "a.webp", "a.tiff", "a.avif"]:
        Image.new("RGB", (400, 200), "red").save(wide.with_name(name), exif=exif)
    home.run("vips", "autorot", wide.with_name("a.jpg"), wide.with_name("a.heic"))
    for name in ["plain.bmp", "plain.gif"]:
        Image.new("RGB", (200, 400), "red").save(wide.with_name(name))
    directory = share(hearthcast, wide.parent)
    photos = directory.browse("all-photos")
    assert len(photos) == 8
    for photo in photos:
        assert thumbnail(photo.res[-1].uri) == ((80, 160), "R"), photo.res[0].uri
        assert sorted(photo.res[0].resolution.split("x")) == ["200", "400"], photo.res[0].uri
        assert (photo.date == "2011-03-04") == (photo.title == "a"), photo.res[0].uri
    assert thumbnail(directory.browse("videos")[0].res[-1].uri)[0] == (160, 90)


def cue_sheet(image):
    times = [f"00:{cut // RATE:02}:{cut % RATE // 588:02}" for cut in CUTS[:-1]]
    tracks = "".join(f'TRACK 0{n} AUDIO\r\nTITLE "Part {n}"\r\nINDEX 01 {time}\r\n' for n, time in enumerate(times, 1))
    return f'TITLE "Ferry"\r\nFILE "{image}" WAVE\r\n{tracks}'


def rip(home, name, *options):
    """A CD image with its cue sheet beside it. Returns its path."""
    path = home.folder / "media" / name
    path.parent.mkdir(parents=True, exist_ok=True)
    encode(home, path, signal(CUTS[-1]), *options)
    path.with_suffix(".cue").write_text(cue_sheet("CDImage.wav"))
    return path


def samples(reply):
    with wave.open(io.BytesIO(reply.body)) as file:
        return file.readframes(file.getnframes())


def test_the_tracks_of_an_image_hold_its_very_samples(home, hearthcast):
    images = [rip(home, f"{kind}/a.{kind}") for kind in ["flac", "wv", "wav", "tta", "mp3"]]
    images += [rip(home, "deep/a.flac", "-sample_fmt", "s32"), rip(home, "alac/a.m4a", "-c:a", "alac")]
    images += [rip(home, "mka/a.mka", "-c:a", "flac")]
    for name, option in {"block": "--import-cuesheet-from=", "comment": "--set-tag-from-file=CUESHEET="}.items():
        images.append(rip(home, f"{name}/a.flac"))
        home.run("metaflac", f"{option}{images[-1].with_suffix('.cue')}", images[-1])
        images[-1].with_suffix(".cue").unlink()
    directory = share(hearthcast, home.folder / "media")
    folders = {folder.title: folder.id for folder in directory.browse(directory.browse("folders")[0].id)}
    for image in images:
        name = image.parent.name
        tracks = directory.browse(folders[name])
        assert tracks.titles == [f"{'Track' if name == 'block' else 'Part'} {n}" for n in (1, 2, 3)], name
        width = 6 if name == "deep" else 4
        home.run("ffmpeg", "-v", "error", "-y", "-i", image, "-f", f"s{width * 4}le", home.folder / "whole.raw")
        whole = (home.folder / "whole.raw").read_bytes()
        replies = [fetch(track.res[0].uri) for track in tracks]
        assert [len(reply.body) for reply in replies] == [int(track.res[0].size) for track in tracks]
        assert [len(samples(reply)) // width for reply in replies[:2]] == [CUTS[1], CUTS[2] - CUTS[1]]
        joined = b"".join(map(samples, replies))
        # MP3, MP4 and Matroska state their length less exactly, so the last track may end a little early or late.
        length = CUTS[-1] * width - (100 * width if name in ("mp3", "alac", "mka") else 0)
        assert joined[:length] == whole[:length] and (len(joined) == length or name in ("mp3", "alac", "mka")), name
        assert fetch(tracks[1].res[0].uri, Range="bytes=200001-200100").body == replies[1].body[200001:200101]


@pytest.mark.parametrize("way", ["library", "cue sheet", "saved playlist"])
def test_an_image_plays_without_a_gap(home, hearthcast, way):
    image = rip(home, "rip/a.flac")
    home.sound_server()
    Player(home, hearthcast, "--media", image.parent)
    wait_for(lambda: len(entries(hearthcast, "tracks")) == 3, "the tracks")
    hearthcast("playlist", "create", "Mine", entries(hearthcast, "albums")[0]["id"])
    what = {"library": ["--from", "Study", "Music/Albums/Ferry"], "cue sheet": [image.with_suffix(".cue")]}
    ears = Ears(home)
    hearthcast("play", *what.get(way, ["Mine"]), "-d", "Study")
    assert queued(hearthcast, "-d", "Study") == ["Part 1", "Part 2", "Part 3"]
    assert np.array_equal(ears.sound(), signal(CUTS[-1]))


class MP3Player(ScriptedTV):
    types = ("audio/mpeg",)


def test_each_player_gets_the_best_form_that_it_takes(home, hearthcast):
    tags = ["-metadata", "title=Ebb", "-metadata", "album=Tides", "-metadata", "artist=Ana", "-metadata", "track=1"]
    files = [home.tone(f"media/{kind}/1.{kind}", 1, 440, *tags) for kind in ("flac", "mp3")]
    rip(home, "rip/a.flac")
    share(hearthcast, home.folder / "media")
    library = entries(hearthcast, "0")[0]["library"]
    players = [ScriptedTV(home, hearthcast, "Den"), MP3Player(home, hearthcast, "Shed", host=3)]
    for player, file in zip(players, files, strict=True):
        hearthcast("play", "--from", library, "Folders/media", "-d", player.name)
        assert queued(hearthcast, "-d", player.name) == ["Ebb", "Part 1", "Part 2", "Part 3"]
        assert fetch(player.uri).body == file.read_bytes()
    hearthcast("next", "-d", "Shed")
    (home.folder / "part.mp3").write_bytes(fetch(players[1].uri).body)
    assert File(home.folder / "part.mp3").info.length == pytest.approx(CUTS[1] / RATE, abs=0.1)


def test_a_book_lists_its_chapters_and_plays_from_one(home, hearthcast):
    marks = [("Opening", 0, 20), ("The Quay", 20, 45), ("Home", 45, 60)]
    text = "".join(f"[CHAPTER]\nTIMEBASE=1/1\nSTART={start}\nEND={end}\ntitle={name}\n" for name, start, end in marks)
    (home.folder / "chapters.txt").write_text(f";FFMETADATA1\ntitle=Ferry Tales\nartist=Ana\n{text}")
    book = home.folder / "media/tales.m4b"
    book.parent.mkdir()
    sound = "aevalsrc=sin(2*PI*t*(300+200*gte(t\\,20)+200*gte(t\\,45))):d=60"
    home.run("ffmpeg", "-v", "error", "-i", home.folder / "chapters.txt", "-f", "lavfi", "-i", sound, book)
    home.sound_server()
    Player(home, hearthcast, "--media", book.parent)
    [shelved] = wait_for(lambda: entries(hearthcast, "audiobooks"), "the book")
    chapters = entries(hearthcast, shelved["id"])
    assert (shelved["title"], shelved["artist"], shelved["category"]) == ("Ferry Tales", "Ana", "book")
    assert [(chapter["title"], round(chapter["duration"])) for chapter in chapters] == [
        (name, end - start) for name, start, end in marks
    ]
    assert entries(hearthcast, "tracks") == entries(hearthcast, "artists") == []

    ears = Ears(home)
    play = {"library": shelved["library"], "ids": [shelved["id"]], "startID": chapters[2]["id"]}
    hearthcast.api("POST", "/devices/Study/play", play)
    assert queued(hearthcast, "-d", "Study") == ["Ferry Tales"]
    wait_for(lambda: ears.pitch() == 700, "the third chapter", 10)
    hearthcast("play", "--from", "Study", chapters[1]["id"], "--now", "-d", "Study")
    wait_for(lambda: ears.pitch() == 500, "the second chapter", 10)

    # A TV gets each chapter as a file of its own.
    served = Directory(hearthcast).browse(shelved["id"])[1].res[0]
    heard = np.frombuffer(samples(fetch(served.uri)), "<i2")[:: int(served.nr_audio_channels)]
    assert [np.abs(np.fft.rfft(part)).argmax() for part in (heard[:RATE], heard[-RATE:])] == [500, 500]


def test_play_reads_old_tags_as_their_shared_folder_says(home, hearthcast):
    song = home.tone("media/a.mp3", 1, 440, "-id3v2_version", 0)
    song.write_bytes(song.read_bytes() + ("TAG" + "Тихий вечер").encode("cp1251").ljust(128, b"\0"))
    assert "is not an encoding" in hearthcast.fails("media", "add", song.parent, "--tag-encoding", "klingon", code=2)
    hearthcast("media", "add", song.parent, "--tag-encoding", "windows-1251")
    hearthcast.serve()
    ScriptedTV(home, hearthcast, "Den")
    assert hearthcast.json("play", song, "-d", "Den")["title"] == "Тихий вечер"
    assert f"{song.parent} (old tags in windows-1251)" in hearthcast("media").stdout


def test_the_index_of_the_first_release_is_browsed_while_it_is_upgraded(home, hearthcast):
    """6ee1c3c wrote `states/index-1.sql` for these files, under a path that is the same on every machine."""
    media = Path("/run/media")
    home.undo.append(lambda: shutil.rmtree(media))
    for name, artists in {"one": ["Ana"], "two": ["Ana", "Bo"]}.items():
        file = File(home.tone(media / f"Tides/{name}.flac", 1))
        file.update({"title": name, "artist": artists, "album": "Tides", "genre": "Jazz"})
        file.save()
    shutil.copy(film(home, "a.mkv"), media / "Harbour S01E01.mkv")
    exif = Image.Exif()
    exif[0x0132] = "2011:03:04 05:06:07"
    (media / "a.jpg").write_bytes(picture("red", exif=exif))
    (hearthcast.state / "cache").mkdir(parents=True)
    with closing(sqlite3.connect(hearthcast.state / "cache/index.db")) as index:
        index.executescript((Path(__file__).parent / "states/index-1.sql").read_text())
        ids = [
            f"{letter}{id:x}"
            for letter, id in index.execute("SELECT 'f', id FROM file UNION SELECT 'c', id FROM collection")
        ]

    # Without a hub nothing is scanned, so this is what browsers see until the scan commits.
    hearthcast("media", "add", media)
    assert "2 tracks, 1 video and 1 photo" in hearthcast("media").stdout
    hearthcast("playlist", "create", "Meanwhile", "artists")
    assert [entry["artist"] for entry in hearthcast.json("playlist", "show", "Meanwhile")["entries"]] == [
        "Ana",
        "Ana, Bo",
        "Ana, Bo",
    ]

    directory = share(hearthcast, media)
    assert (directory.browse("artists").titles, directory.browse("series").titles) == (["Ana", "Bo"], ["Harbour"])
    assert len(ids) == 11 and all(len(directory.browse(id, "BrowseMetadata")) == 1 for id in ids)
