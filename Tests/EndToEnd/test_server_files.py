"""The files that the media server reads and delivers, and what it does when they or its disks misbehave."""

import base64
import os
import signal

from harness.library import AUDIO, VIDEO, Directory, fetch, film, picture, share, thumbnail, tracks
from harness.processes import wait_for
from mutagen import File, flac, id3, mp4
from PIL import Image

SOUNDS = {"a.mp3": [], "a.flac": [], "aac.m4a": [], "alac.m4a": ["-c:a", "alac"], "a.ogg": [], "a.opus": ["-ar", 48000]}
SOUNDS |= {"a.wav": [], "a.aiff": ["-write_id3v2", 1], "a.aac": ["-write_id3v2", 1], "opus.ogg": ["-c:a", "libopus"]}


def art(page, index):
    """The address of the small cover, which DIDL lists first."""
    return page[index].xml_el.findtext("{*}albumArtURI")


def test_every_format_is_read(home, hearthcast):
    for name, options in SOUNDS.items():
        home.tone(f"media/{name}", 2, 440, *options, "-metadata", f"title=É {name}", "-metadata", "artist=Ann")
    for suffix in ("mp4", "mkv", "webm", "avi", "ts"):
        film(home, f"{suffix}.{suffix}")
    exif = Image.Exif()
    exif.get_ifd(0x8769)[0x9003], exif[0x0112] = "2019:07:01 08:00:00", 6
    media = home.folder / "media"
    (media / "turned.JPG").write_bytes(picture("red", (400, 200), exif=exif))
    for name, options in {"a.png": {}, "lossy.webp": {}, "lossless.webp": {"lossless": True}}.items():
        (media / name).write_bytes(picture("blue", (400, 200), name.split(".")[1], **options))
    (media / "cut.mp4").write_bytes((media / "mp4.mp4").read_bytes()[:100])
    before = {path: (path.stat().st_mtime_ns, path.stat().st_ctime_ns) for path in [media, *media.iterdir()]}

    directory = share(hearthcast, media)
    wait_for(lambda: all(item.res[0].duration for item in directory.search(f"{AUDIO} or {VIDEO}")), "every duration")
    sounds = directory.search(AUDIO)
    assert sorted(sounds.titles) == sorted(f"É {name}" for name in SOUNDS)
    for sound in sounds:
        assert sound.creator == "Ann" and "0:00:01.9" <= sound.res[0].duration <= "0:00:02.2", sound.title
        assert fetch(sound.res[0].uri).body == (media / sound.title[2:]).read_bytes()
    videos = directory.browse("videos")
    assert videos.titles == ["avi", "mkv", "mp4", "ts", "webm"] and "cut.mp4: It is damaged" in hearthcast.hub.output
    assert {video.res[0].resolution for video in videos} == {"320x240"}
    assert {thumbnail(video.res[2].uri)[0] for video in videos} == {(160, 120)}
    photos = directory.browse("all-photos")
    assert {photo.res[0].resolution for photo in photos} == {"400x200"} and photos[-1].date == "2019-07-01"
    assert [thumbnail(photo.res[2].uri) for photo in photos] == [((160, 80), "B")] * 3 + [((80, 160), "R")]
    assert before == {path: (path.stat().st_mtime_ns, path.stat().st_ctime_ns) for path in [media, *media.iterdir()]}


def test_covers_embedded_and_beside(home, hearthcast):
    front = flac.Picture()
    front.type, front.mime, front.data = 3, "image/png", picture("lime", kind="PNG")
    embed = {
        "mp3": lambda file: file.tags.add(id3.APIC(mime=front.mime, type=3, data=front.data)),
        "flac": lambda file: file.add_picture(front),
        "m4a": lambda file: file.update({"covr": [mp4.MP4Cover(front.data, mp4.MP4Cover.FORMAT_PNG)]}),
        "ogg": lambda file: file.update({"metadata_block_picture": base64.b64encode(front.write()).decode()}),
    }
    for suffix, add in embed.items():
        file = File(home.tone(f"media/a.{suffix}", 1))
        add(file)
        file.save()
    media = tracks(home, {"z.flac": {"album": "Plain"}})
    (media / "Folder.jpg").write_bytes(picture("red"))
    directory = share(hearthcast, media)
    page = directory.browse("tracks")
    assert [thumbnail(art(page, n)) for n in range(5)] == [((160, 160), "G")] * 4 + [((160, 160), "R")]
    assert thumbnail(art(directory.browse("albums"), 0))[1] == "R"
    assert len(list((hearthcast.state / "cache/thumbnails").iterdir())) == 5


def test_ranges_head_subtitles_and_a_file_over_4_gb(home, hearthcast):
    path = film(home, "Big.mkv")
    with path.open("r+b") as file:
        file.seek(5 << 30)
        file.write(b"the end")
    path.with_suffix(".srt").write_bytes("1\r\n00:00:00,000 --> 00:00:01,000\r\nDéjà vu\r\n".encode("cp1252"))
    path.with_suffix(".ru.srt").write_bytes("1\n00:00:00,000 --> 00:00:01,000\nДа\n".encode("cp1251"))
    path.with_suffix(".fr.srt").write_bytes("1\r\n00:00:00,000 --> 00:00:01,000\r\nDéjà vu, señor\r\n".encode("cp1252"))
    page = share(hearthcast, path.parent).browse("videos")
    url, size = page[0].res[0].uri, (5 << 30) + 7
    assert int(page[0].res[0].size) == size and url.endswith(".mkv") and "Big" not in url
    head = fetch(url, "HEAD", **{"getCaptionInfo.sec": "1", "getcontentFeatures.dlna.org": "1"})
    assert (head.status, head.body, int(head.headers["Content-Length"])) == (200, b"", size)
    assert page[0].res[0].protocol_info.endswith(head.headers["contentFeatures.dlna.org"])
    for wanted, body in [("-3", b"end"), (f"{5 << 30}-", b"the end"), ("0-3", b"\x1aE\xdf\xa3")]:
        reply = fetch(url, Range=f"bytes={wanted}")
        assert (reply.status, reply.body) == (206, body)
    assert b"end" in fetch(url, Range="bytes=0-0,-3").body
    assert fetch(url, Range=f"bytes={size}-").status == 416
    assert fetch(url, "HEAD", **{"transferMode.dlna.org": "Interactive"}).status == 406
    assert fetch(url, "HEAD", **{"TimeSeekRange.dlna.org": "npt=1-"}).status == 406
    assert fetch(url, "PUT").status == 405

    main = head.headers["CaptionInfo.sec"]
    assert f'pv:subtitleFileUri="{main}"' in page.text and f">{main}</sec:CaptionInfoEx>" in page.text
    subtitles = [res.uri for res in page[0].res if "text/srt" in res.protocol_info]
    assert "1\n00:00:00,000 --> 00:00:01,000\nDéjà vu, señor\n" in {fetch(uri).body.decode() for uri in subtitles * 2}
    # Two words are too few for ICU's detector. The owner is told once which encoding it took.
    for name in ["Big.srt", "Big.ru.srt"]:
        assert hearthcast.hub.output.count(f"{name} was read as UTF-16BE. If that is wrong, save it as UTF-8.") == 1


def test_nothing_outside_the_shared_folders_is_reached(home, hearthcast):
    media = tracks(home, {"a/song.flac": {}})
    secret = home.tone("private/song.flac", 1, 880)
    (media / "link.flac").symlink_to(secret)
    (media / "list.m3u").write_text(f"{secret}\n../private/song.flac\nfile://{secret}\na/song.flac\n")
    directory = share(hearthcast, media)
    [song] = directory.browse(directory.browse("playlists")[0].id)
    assert directory.search(AUDIO).total == 1 and "link out of the shared folders" in hearthcast.hub.output
    for path in (f"/library/media/..{secret}", "/library/media/%2e%2e%2fprivate%2fsong.flac", "/library/small/0.jpg"):
        assert fetch(f"http://{hearthcast.address}:8721{path}").status == 404
    assert hearthcast.request("POST", "/media/folders", {"path": str(secret.parent)}).status in (403, 404)
    (media / "a").rename(home.folder / "away")
    (media / "a").symlink_to(secret.parent)
    assert fetch(song.res[0].uri).status == 404


def test_folders_and_ids_outlive_kills_and_unmounting(home, hearthcast):
    disk = tracks(home, {f"{n // 20}/{n}.flac": {"title": str(n)} for n in range(600)})
    mount = home.folder / "shared/disk"
    mount.mkdir(parents=True)
    home.run("mount", "--bind", disk, mount)
    home.undo.append(lambda: home.run("umount", mount, check=False))
    assert "No such file" in hearthcast.fails("serve", "--media", home.folder / "typo")
    hearthcast.serve("--media", mount.parent).stop(signal.SIGKILL)
    hearthcast.serve()
    directory = Directory(hearthcast)

    def ids(count):
        wait_for(lambda: directory.browse("tracks", count=1).total == count, f"{count} tracks")
        return [track.id for track in directory.browse("tracks", count=20)]

    before = ids(600)
    hearthcast("playlist", "create", "Kept", before[0])
    home.run("umount", "--lazy", mount)
    assert ids(0) == [] and "not in the library" in hearthcast("playlist", "show", "kept").stdout
    home.run("mount", "--bind", disk, mount)
    assert ids(600) == before and hearthcast.json("playlist", "show", "kept")["entries"][0]["id"] == before[0]
    hearthcast("media", "remove", mount.parent)
    assert ids(0) == [] and hearthcast.json("media")["folders"] == []


def test_it_scans_periodically_without_watches_and_skips_what_it_may_not_read(home, hearthcast):
    media = tracks(home, {"a/1.flac": {}, "b/2.flac": {}, "locked/3.flac": {}})
    (media / "locked").chmod(0)
    home.undo.append(lambda: (media / "locked").chmod(0o700))
    # A user namespace has a limit on watches of its own, and without capabilities even root obeys permissions.
    script = 'echo 1 > /proc/sys/user/max_inotify_watches && exec setpriv --bounding-set -all "$@"'
    command = hearthcast.command("serve", "--media", media)
    hub = home.start("unshare", "--user", "--map-root-user", "sh", "-c", script, "sh", *command).wait_for_port(1, 8720)
    wait_for(lambda: "periodic scans" in hub.output, "the notice")
    assert "locked: Cannot read the folder: Permission denied" in hub.output
    assert "inotify" in hearthcast.json("media")["scan"]["notice"]
    tracks(home, {"b/4.flac": {}})
    wait_for(lambda: Directory(hearthcast).browse("tracks").titles == ["1", "2", "4"], "the next scan", timeout=90)


def test_a_full_disk_is_an_error_and_streams_go_on(home, hearthcast):
    home.run("mount", "-t", "tmpfs", "-o", "size=8m", "tmpfs", hearthcast.state)
    home.undo.append(lambda: home.run("umount", "--lazy", hearthcast.state))
    [song] = share(hearthcast, tracks(home, {"a.flac": {}})).browse("tracks")
    filler = hearthcast.state / "filler"
    space = os.statvfs(hearthcast.state)
    filler.write_bytes(bytes(space.f_bavail * space.f_frsize))
    assert "disk is full" in hearthcast.fails("playlist", "create", "Lost", song.id)
    tracks(home, {"b.flac": {}})
    wait_for(lambda: "disk is full" in hearthcast.hub.output, "the scan's complaint")
    assert fetch(song.res[0].uri).status == 200
    filler.unlink()
    hearthcast("media", "rescan")
    wait_for(lambda: hearthcast.json("media")["totals"]["tracks"] == 2, "the rescan")
    assert hearthcast.json("playlist") == []
