"""HLS that the hub makes, fetched as a Roku fetches it."""

import contextlib
import re
import shutil
import threading
import time
from pathlib import Path
from urllib.parse import urljoin

import pytest
from harness import collection, pattern
from harness.collection import H264
from harness.library import fetch
from harness.pattern import SPAN, Played, ffmpeg, make, probe
from harness.player import Site
from harness.players import conversions, wait_for_status
from harness.processes import wait_for
from harness.roku import Roku


@pytest.fixture
def roku(home, hearthcast):
    roku = Roku(home)
    hearthcast.serve("--no-player")
    hearthcast.wait_for_device("Lounge")
    return roku


def segments(url):
    """Each segment's first second and address."""
    found, start = [], 0
    for seconds, address in re.findall(r"#EXTINF:([\d.]+),\n(.+)", fetch(url).body.decode()):
        found.append((start, urljoin(url, address)))
        start += float(seconds)
    return found


def alone(home, *addresses):
    """What some segments hold, without the rest."""
    (home.folder / "part.ts").write_bytes(b"".join(fetch(address).body for address in addresses))
    return Played.of(home.folder / "part.ts", home.folder)


def scratch_files(hub):
    links = []
    for path in Path(f"/proc/{hub.pid}/fd").iterdir():
        # A file may be closed at any moment.
        with contextlib.suppress(FileNotFoundError):
            links.append(path.readlink().name)
    return [link for link in links if link.endswith("(deleted)")]


@pytest.mark.parametrize(
    "name, codec, maps",
    [
        ("early-second-sound.ts", H264, ["0:v", "0:a", "1:a"]),
        ("late-picture.mkv", "-c:v mpeg4 -q:v 4", ["0:v", "1:a"]),
    ],
)
def test_segments_keep_their_times_where_streams_begin_apart(home, hearthcast, roku, name, codec, maps):
    level = make(home.folder / "level.mkv", f"{codec} -c:a aac", 20)
    chosen = [word for stream in maps for word in ("-map", stream)]
    ffmpeg("-itsoffset", 1.5, "-i", level, "-i", level, *chosen, "-c", "copy", home.folder / name)
    later = segments(hearthcast.json("play", home.folder / name)["uri"])[1:]
    assert later
    for start, address in reversed(later):
        assert abs(pattern.time_shown(alone(home, address).frames[0]) - (start - 1.5)) < 0.4
        [picture, *_] = probe(home.folder / "part.ts")["streams"]
        assert float(picture["start_time"]) == pytest.approx(start + 10, abs=0.1)


@pytest.mark.parametrize(
    "name, options",
    [
        ("copied.mkv", f"{H264} -g 75 -c:a libopus"),
        ("recording.ts", f"{H264} -g 75 -c:a aac -output_ts_offset 5000"),
        ("encoded.avi", "-c:v mpeg4 -bf 2 -q:v 4 -c:a libmp3lame"),
        ("joined.ts", None),
    ],
)
def test_any_segment_is_made_on_demand_and_holds_its_own_time(home, hearthcast, roku, name, options):
    film = home.folder / name
    if options:
        make(film, options, SPAN)
    else:
        halves = [make(home.folder / f"{n}.ts", f"{H264} -c:a ac3 -ss {n} -t 20", SPAN) for n in (0, 20)]
        film.write_bytes(b"".join(half.read_bytes() for half in halves))
    url = hearthcast.json("play", film)["uri"]
    assert fetch(url).body.endswith(b"#EXT-X-ENDLIST\n")
    for start, address in reversed(segments(url)):
        played = alone(home, address)
        assert abs(pattern.time_shown(played.frames[0]) - start) < 0.4
        assert pattern.second_heard(played.pitch_at(1)) == round(start) + 1
    # Now each comes from another run of ffmpeg, and they must still fit together.
    whole = alone(home, *(address for _, address in segments(url)))
    whole.check_picture(SPAN)
    whole.check_sound(SPAN)


def test_a_roku_seeks_and_resumes_to_the_second(home, hearthcast, roku):
    film = make(home.folder / "Film.mp4", f"{H264} -c:a aac", SPAN)
    assert hearthcast.json("play", film)["delivery"]["method"] == "direct"
    wait_for_status(hearthcast, lambda s: s["state"] == "playing")
    sought = hearthcast.json("seek", 17)
    assert b"#EXT-X-START:TIME-OFFSET=17.000" in fetch(sought["uri"]).body
    assert wait_for(lambda: roku["verdict"]) == "plays" and roku["position"] >= 17
    wait_for_status(hearthcast, lambda s: s["state"] == "playing")
    left = hearthcast.json("pause")["position"]
    hearthcast("stop")
    start = re.search(rb"TIME-OFFSET=([\d.]+)", fetch(hearthcast.json("play", film)["uri"]).body)
    assert abs(float(start[1]) - left) <= 1


def test_the_segments_are_bounded_and_go_when_the_player_stops(home, hearthcast, roku):
    film = home.folder / "Long.flv"
    ffmpeg("-stream_loop", 29, "-i", make(home.folder / "clip.mkv", f"{H264} -c:a aac"), "-c", "copy", film)
    listed = segments(hearthcast.json("play", film)["uri"])
    wait_for_status(hearthcast, lambda s: s["state"] == "playing")
    assert len(listed) > 60 and all(fetch(address).status == 200 for _, address in listed)
    # This test and the Roku are a viewer each.
    assert 24 <= len(scratch_files(hearthcast.hub)) < 40
    hearthcast("stop")
    wait_for(lambda: not scratch_files(hearthcast.hub) and not conversions(hearthcast.hub), "the cleaning up")


def test_subtitles_are_a_rendition_on_the_films_clock(home, hearthcast, roku):
    master = hearthcast.json("play", collection.two_languages(home.folder), "--subtitles", "fr")["uri"]
    assert wait_for(lambda: roku["verdict"]) == "plays"
    rendition = re.search(r'LANGUAGE="fr",DEFAULT=YES.*URI="(.+)"', fetch(master).body.decode())
    text = fetch(segments(urljoin(master, rendition[1]))[0][1]).body.decode()
    assert re.search(r"00:00:38.0\d\d --> 00:00:40.0\d\d\nBonjour", text)
    clock = int(re.search(r"MPEGTS:(\d+)", text)[1]) / 90_000
    picture = next(stream for stream in probe(master)["streams"] if stream["codec_type"] == "video")
    assert abs(float(picture["start_time"]) - clock) < 0.1


@pytest.mark.parametrize("codec", ["copy", "dvdsub"])
def test_picture_subtitles_are_burnt_in(home, hearthcast, roku, codec):
    lines = collection.pgs(home.folder / "lines.sup", 5, 7)
    options = f"-map 0 -map 1 -map 3 {H264} -c:a aac -c:s {codec} -metadata:s:s language=ger"
    film = make(home.folder / "Disc.mkv", options, inputs=[lines])
    status = hearthcast.json("play", film, "--subtitles", "de")
    assert status["delivery"]["summary"] == "H.264 to H.264; sound copied; subtitles burnt in"
    played = Played.of(status["uri"], home.folder)
    played.check_picture(10)
    is_shown = [played.frames[second * Played.FRAME_RATE + 2][160, 150].min() > 180 for second in range(10)]
    assert [second for second in range(10) if is_shown[second]] == [5, 6]


@pytest.mark.parametrize("name", ["master.m3u8", "list.mpd"])
def test_a_list_that_a_tv_cannot_take_plays_in_its_best_variant_that_fits(home, hearthcast, name):
    tv, site = home.simulate("tv", "lg", host=2), Site(home)
    variants = f"-map 0 -map 0 -map 0 -map 1 {H264} -r 5 -g 10 -s:0 160x90 -s:1 640x360 -s:2 2560x1440 -c:a aac"
    if name == "master.m3u8":
        streams = "v:0,agroup:a v:1,agroup:a v:2,agroup:a a:0,agroup:a"
        muxer = ["-hls_list_size", 0, "-var_stream_map", streams, "-master_pl_name", name, home.folder / "v%v.m3u8"]
    else:
        muxer = ["-adaptation_sets", "id=0,streams=v id=1,streams=a", home.folder / name]
    ffmpeg("-i", make(home.folder / "all.mp4", variants), "-map", 0, "-c", "copy", "-b:v", "1M", *muxer)
    hearthcast.serve("--no-player")
    hearthcast.wait_for_device("Simulated TV")
    status = hearthcast.json("play", site / name)
    assert status["delivery"]["summary"] == "video copied; sound copied"
    assert wait_for(lambda: tv("state")["verdict"]) == "plays"
    played = Played.of(status["uri"], home.folder)
    assert played.video["width"] == 640
    played.check_picture(10)
    played.check_sound(10)


def test_a_broadcast_without_an_end_is_a_sliding_list(home, hearthcast, roku):
    data, site = make(home.folder / "air.ts", f"{H264} -c:a mp2", SPAN).read_bytes(), Site(home)
    is_over = threading.Event()
    home.undo.append(is_over.set)

    def broadcast(handler):
        handler.begin(200, {"Content-Type": "video/mp2t"})
        handler.wfile.write(data)
        is_over.wait()

    site.routes["/channel"] = broadcast
    url = hearthcast.json("play", site / "channel")["uri"]
    assert wait_for(lambda: roku["verdict"]) == "plays"
    wait_for(lambda: b"#EXT-X-MEDIA-SEQUENCE:1" in fetch(url).body or time.sleep(0.2), "the list to slide")
    assert b"ENDLIST" not in fetch(url).body
    assert pattern.time_shown(alone(home, segments(url)[0][1]).frames[0]) >= 3.5


def test_a_rokus_app_runs_on_between_tracks_and_knows_the_next(home, hearthcast, roku):
    first = home.tone("One.mp3", 4)
    hearthcast("play", first, home.tone("Two.mp3", 60), shutil.copy(first, home.folder / "Three.mp3"))
    wait_for_status(hearthcast, lambda s: (s["title"], s["state"]) == ("Two", "playing"))
    wait_for(lambda: roku["next"], "the third track")
    hearthcast("seek", 30)
    wait_for(lambda: roku["next"], "the third track, which a new start makes it forget")
    hearthcast("next")
    assert len(roku.launches()) == 1
    given = [(fields["songName"], "enqueue" in fields) for _, fields in roku.launches("input")]
    assert given == [("Two", True), ("Three", True), ("Two", False), ("Three", True), ("Three", False)]
