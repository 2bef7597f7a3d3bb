"""Media that a player cannot take as it is: converted, relayed, or found behind another address."""

import http.client
import io
import json
import ssl
import sys
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from harness.library import fetch
from harness.pattern import Played
from harness.player import Ears, Site
from harness.players import conversions, wait_for_status
from harness.processes import wait_for
from PIL import Image


def fussy_gmediarender(home, types, output):
    command = ["gmediarender", "-I", "eth0", "-p", 49494, "-f", "Fussy", f"--mime-filter={types}", *output]
    return home.start(*command, host=3).wait_for_port(3, 49494)


def film(home, name, *codecs, seconds=60):
    sources = ["-f", "lavfi", "-i", "testsrc=size=160x120:rate=10", "-f", "lavfi", "-i", "sine", "-t", seconds]
    home.run("ffmpeg", "-v", "error", *sources, "-pix_fmt", "yuv420p", "-g", 10, *codecs, home.folder / name)
    return home.folder / name


def probe(home, data):
    (home.folder / "probed").write_bytes(data)
    shown = "stream=codec_name,profile:format=format_name,duration"
    return json.loads(home.run("ffprobe", "-show_entries", shown, "-of", "json", home.folder / "probed").stdout)


def test_a_file_that_gmediarender_refuses_is_converted_played_and_sought(home, hearthcast):
    home.sound_server()
    fussy_gmediarender(home, "audio,-audio/*,-audio/x-flac,-audio/flac", ["--gstout-audiosink=pulsesink"])
    ears = Ears(home)
    song = home.folder / "Rising.flac"
    tones = "aevalsrc='0.3*sin(2*PI*t*if(lt(t,100),400,1000))':d=200"
    home.run("ffmpeg", "-v", "error", "-f", "lavfi", "-i", tones, song)
    hearthcast.serve("--no-player")
    assert hearthcast.json("play", song)["uri"].endswith(".wav")
    wait_for(lambda: ears.pitch() == 400, "the first half")
    hearthcast("seek", "2:00")
    wait_for(lambda: ears.pitch() == 1000, "the second half")
    assert wait_for_status(hearthcast, lambda s: s["position"] >= 120)["duration"] == 200


def test_stereo_speex_is_converted_at_its_own_speed(home, hearthcast):
    fussy_gmediarender(home, "audio,-audio/*,-audio/ogg,-audio/x-speex", ["--gstout-audiopipe=fakesink sync=true"])
    hearthcast.serve("--no-player")
    played = Played.of(hearthcast.json("play", home.tone("talk.spx", 5))["uri"], home.folder)
    assert played.pitch_at(1) == pytest.approx(440, abs=2)


def test_a_video_is_remuxed_sought_and_resumed_on_gmediarender(home, hearthcast):
    outputs = ["--gstout-audiopipe=fakesink sync=true", "--gstout-videopipe=fakesink sync=true"]
    fussy_gmediarender(home, "audio,video,-video/x-matroska", outputs)
    video = film(home, "Film.mkv", "-c:v", "libx264", "-c:a", "flac", seconds=200)
    hearthcast.serve("--no-player")
    assert "/stream/" in hearthcast.json("play", video)["uri"]
    wait_for_status(hearthcast, lambda s: s["position"] >= 1)
    hearthcast("seek", "100")
    assert wait_for_status(hearthcast, lambda s: 101 <= s["position"] < 140)["state"] == "playing"
    hearthcast("stop")
    assert hearthcast.json("play", video)["position"] >= 100
    assert hearthcast.json("play", video, "--at", "0")["position"] < 50


def test_only_the_stream_that_needs_it_is_converted_and_subtitles_follow(home, hearthcast):
    tv = home.simulate("tv", host=2)
    video = film(home, "Film.mkv", "-c:v", "libx264", "-profile:v", "main", "-c:a", "flac")
    cues = "1\n00:00:01,000 --> 00:00:02,000\nEarly\n\n2\n00:00:42,500 --> 00:00:44,000\nDéjà vu, très bientôt\n"
    video.with_suffix(".srt").write_bytes(cues.encode("cp1252"))
    hearthcast.serve("--no-player")
    url = hearthcast.json("play", video)["uri"]
    whole = fetch(url)
    # An encoder would have chosen the High profile.
    streams = [(stream["codec_name"], stream["profile"]) for stream in probe(home, whole.body)["streams"]]
    assert streams == [("h264", "Main"), ("aac", "LC")]
    assert "DLNA.ORG_OP=10;DLNA.ORG_CI=1" in fetch(url, method="HEAD").headers["contentFeatures.dlna.org"]
    assert whole.headers["CaptionInfo.sec"] in tv("state")["metadata"]
    assert "Déjà vu" in fetch(whole.headers["CaptionInfo.sec"]).body.decode()

    tail = fetch(url, **{"TimeSeekRange.dlna.org": "npt=50-"})
    assert tail.headers["TimeSeekRange.dlna.org"].startswith("npt=0:00:50.000-0:01:00")
    assert 9 < float(probe(home, tail.body)["format"]["duration"]) < 12
    assert fetch(url, **{"TimeSeekRange.dlna.org": "npt=500-"}).status == 416

    later = fetch(hearthcast.json("seek", "40")["uri"], method="HEAD").headers["CaptionInfo.sec"]
    assert fetch(later).body.decode() == "1\n00:00:02,500 --> 00:00:04,000\nDéjà vu, très bientôt\n\n"


def test_conversions_are_bounded_exact_by_byte_and_end_with_their_readers(home, hearthcast):
    home.simulate("tv", "boasts", host=2)
    song = home.tone("Long.flac", 600)
    hub = hearthcast.serve("--no-player")
    url = hearthcast.json("play", song)["uri"]
    assert url.endswith(".wav"), "after the set's 714, the hub must convert"
    samples = home.run("ffmpeg", "-v", "error", "-i", song, "-t", 20, "-f", "s16le", "-", text=False).stdout
    assert fetch(url, Range="bytes=1000001-1100000").body == samples[1000001 - 44 : 1100001 - 44]

    wait_for(lambda: not conversions(hub), "earlier conversions to end")
    readers = [http.client.HTTPConnection(hearthcast.address, 8721, timeout=60) for _ in range(8)]
    replies = []
    for reader in readers:
        reader.request("GET", urlsplit(url).path)
        replies.append(reader.getresponse())
        assert replies[-1].read(100).startswith(b"RIFF")
    refused = fetch(url)
    assert refused.status == 429 and b"at most 8 conversions" in refused.body
    assert len(conversions(hub)) == 8
    for reader, reply in zip(readers, replies, strict=True):
        reply.close(), reader.close()
    wait_for(lambda: not conversions(hub), "the conversions to end")


def test_a_converted_photo_keeps_its_colours(home, hearthcast):
    home.simulate("tv", host=2)
    grey, plain, wide = (home.folder / name for name in ("Grey.tiff", "Plain.tiff", "Display P3.tiff"))
    Image.new("L", (64, 48), 100).save(grey)
    Image.new("RGB", (64, 48), (200, 40, 40)).save(plain)
    home.run("vips", "icc_transform", plain, wide, "p3", "--input-profile", "srgb")
    hearthcast.serve("--no-player")
    for path, colour in (grey, (100, 100, 100)), (plain, (200, 40, 40)), (wide, (200, 40, 40)):
        shown = Image.open(io.BytesIO(fetch(hearthcast.json("play", path)["uri"]).body)).convert("RGB")
        assert shown.getpixel((9, 9)) == pytest.approx(colour, abs=3)


def test_https_is_relayed(home, hearthcast):
    tv = home.simulate("tv", host=2)
    key, certificate = home.folder / "key.pem", home.folder / "certificate.pem"
    subject = ["-subj", "/CN=test", "-addext", "subjectAltName=IP:192.168.77.1"]
    curve = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:prime256v1"]
    home.run("openssl", "req", "-x509", *curve, "-nodes", *subject, "-keyout", key, "-out", certificate)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    site, song = Site(home, tls=context), home.tone("Secure.mp3")
    assert "certificate" in hearthcast.fails("play", site / song)
    hearthcast.serve("--no-player", env={"SSL_CERT_FILE": str(certificate)})
    hearthcast("play", site / song)
    part = fetch(tv("state")["uri"], Range="bytes=1000-")
    assert (part.status, part.body) == (206, song.read_bytes()[1000:])
    hearthcast("play", site / home.tone("Converted.wv", 2))
    assert len(fetch(tv("state")["uri"]).body) == 44 + 2 * 44100 * 4


@pytest.mark.parametrize("way", ["redirect", "hls", "page", "name"])
def test_ffmpeg_and_yt_dlp_cannot_be_led_to_loopback(home, hearthcast, way):
    home.simulate("tv", host=2)
    site, private = Site(home), Site(home, "127.0.0.1")
    secret = private / home.tone("secret.mp3")

    def bait(handler):
        if way in ("redirect", "page"):
            # The hub looks first, and finds nothing amiss.
            if "Hearthcast" in handler.headers["User-Agent"]:
                return handler.begin(200, {"Content-Type": "text/html"} if way == "page" else {})
            return handler.begin(302, {"Location": secret})
        segment = secret.replace("127.0.0.1", "0x7f.1") if way == "name" else secret
        handler.begin(200)
        handler.wfile.write(f"#EXTM3U\n#EXT-X-TARGETDURATION:30\n#EXTINF:30,\n{segment}\n#EXT-X-ENDLIST\n".encode())

    name = "bait.m3u8" if way in ("hls", "name") else "bait"
    site.routes[f"/{name}"] = bait
    hearthcast.serve("--no-player", env={"PATH": f"{Path(sys.executable).parent}:{home.env['PATH']}", "no_proxy": "*"})
    hearthcast.wait_for_device("Simulated TV")
    hearthcast.request("POST", "/devices/simulated/play", {"urls": [site / name]})
    assert len(site.requests) > 1 and not private.requests


def test_a_web_page_plays_through_yt_dlp(home, hearthcast):
    tv, site = home.simulate("tv", host=2), Site(home)
    song = home.tone("episode.mp3")

    def page(handler):
        handler.begin(200, {"Content-Type": "text/html"})
        handler.wfile.write(b"<html><title>A podcast</title><audio src='episode.mp3'></audio></html>")

    site.routes["/page"] = page
    without = hearthcast("play", site / "page", env={"PATH": str(home.folder)}, check=False)
    assert without.returncode == 1 and "Install yt-dlp" in without.stderr
    path = f"{Path(sys.executable).parent}:{home.env['PATH']}"
    assert hearthcast.json("play", site / "page", env={"PATH": path})["title"].startswith("A podcast")
    assert tv("state")["uri"] == site / song
