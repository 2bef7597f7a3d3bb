"""What this machine's player sounds like, and how it meets trouble."""

import base64
import time
from pathlib import Path

import numpy as np
import pytest
from harness.player import RATE, Ears, Player, Site, encode, signal
from harness.processes import wait_for
from mutagen.mp4 import MP4

CUT = RATE + 37
MUSIC = signal(2 * CUT)
LISTS = {
    ".m3u": "#EXTM3U\n{}\n",
    ".pls": "[playlist]\nFile1={}\n",
    ".m3u8": "#EXTM3U\n#EXT-X-TARGETDURATION:20\n#EXTINF:20,\n{}\n#EXT-X-ENDLIST\n",
    ".mpd": '<?xml version="1.0"?><MPD xmlns="urn:mpeg:dash:schema:mpd:2011" mediaPresentationDuration="PT20S"><Period>'
    '<AdaptationSet mimeType="audio/mp4"><Representation id="1" bandwidth="1"><BaseURL>{}</BaseURL>'
    "</Representation></AdaptationSet></Period></MPD>" + "\n" * 2048,
    "-variants.m3u8": "#EXTM3U\n#EXT-X-STREAM-INF:BANDWIDTH=1\n{}\n",
}


@pytest.fixture
def site(home):
    return Site(home)


@pytest.fixture
def player(home, hearthcast):
    home.sound_server()
    return Player(home, hearthcast)


def halves(home, site, extension, *options):
    return [site / encode(home, f"{n}.{extension}", MUSIC[n * CUT :][:CUT], *options) for n in (0, 1)]


def test_the_next_uri_joins_bit_exactly(home, site, player):
    first, second = halves(home, site, "flac")
    ears = Ears(home)
    player("AVTransport.SetAVTransportURI", CurrentURI=first)
    player("AVTransport.SetNextAVTransportURI", NextURI=second)
    player("AVTransport.Play")
    player.wait_until("STOPPED")
    assert np.array_equal(ears.sound(), MUSIC)
    assert player("AVTransport.GetPositionInfo")["TrackURI"] == second


def tag_as_itunes_does(path):
    file = MP4(path)
    delay, padding = 1024, -CUT % 1024
    file["----:com.apple.iTunes:iTunSMPB"] = [b" 00000000 %08X %08X %016X 00000000" % (delay, padding, CUT)]
    file.save()


@pytest.mark.parametrize("extension", ["mp3", "m4a", "itunes.m4a"])
def test_lossy_tracks_join_without_their_padding(home, site, player, extension):
    is_tagged = extension == "itunes.m4a"
    tracks = halves(home, site, extension, "-b:a", "256k", *["-use_editlist", 0] * is_tagged)
    for path in home.folder.glob("*.itunes.m4a"):
        tag_as_itunes_does(path)
    player.append(*tracks)
    ears = Ears(home)
    player("Playlist.Play")
    player.wait_until("STOPPED")
    heard = ears.sound()
    assert len(heard) == len(MUSIC)
    # One frame too many or too few at the join would make this 700 in the second half.
    assert np.std(heard[CUT:].astype(float) - MUSIC[CUT:]) < 500


def test_the_chosen_device_limit_balance_and_replay_gain_shape_the_sound(home, hearthcast, site):
    home.sound_server()
    home.run("pactl", "load-module", "module-null-sink", "sink_name=den", "norewinds=1", f"rate={RATE}")
    player = Player(home, hearthcast, "--audio-device", "den", "--volume-limit", 88, "--replay-gain", "track")
    track = encode(home, "loud.flac", MUSIC[:CUT], "-metadata", "REPLAYGAIN_TRACK_GAIN=-6.00 dB")
    ears = Ears(home, "den")
    player("RenderingControl.SetVolume", DesiredVolume=100)
    player("Volume.SetBalance", Value=5)
    assert player("Volume.Volume") == player("Volume.VolumeLimit") == 88
    player.cast(site / track)
    # Twelve steps and the tag each halve it, and the balance halves the left once more.
    assert list(ears.sound().max(axis=0)) == pytest.approx([2000, 4000], rel=0.02)


def test_seeking_lands_on_the_frame(home, site, player):
    music = signal(20 * RATE)
    player.cast(site / encode(home, "long.flac", music))
    player.wait_until("PLAYING")
    assert player.fault("AVTransport.Seek", Unit="REL_TIME", Target="0:01:00") == 711
    player("AVTransport.Pause")
    player("AVTransport.Seek", Unit="REL_TIME", Target="0:00:19.020")
    info = player("AVTransport.GetPositionInfo")
    assert (info["RelTime"], info["TrackDuration"]) == ("0:00:19", "0:00:20")
    ears = Ears(home)
    player("AVTransport.Play")
    player.wait_until("STOPPED")
    rest = music[round(19.02 * RATE) :]
    assert np.array_equal(ears.sound()[-len(rest) :], rest)


def test_a_slow_or_broken_connection_loses_nothing(home, site, player):
    data = (home.folder / encode(home, "a.wav", MUSIC)).read_bytes()

    def falter(request):
        if "Range" in request.headers:
            time.sleep(1.5)
            return request.send_file(home.folder / "a.wav")
        request.begin(200, {"Content-Length": len(data)})
        request.wfile.write(data[: len(data) // 2])

    site.routes["/falters"] = falter
    ears = Ears(home)
    player.cast(site / "falters")
    player.wait_until("STOPPED")
    heard = ears.sound()
    assert np.array_equal(heard[heard.any(axis=1)], MUSIC)


def test_each_kind_of_bad_track_gives_its_reason(home, site, player):
    (home.folder / "alien.mka").write_bytes(home.tone("a.mka", 1).read_bytes().replace(b"A_VORBIS", b"A_ALIENS"))
    (home.folder / "page").write_text("<!doctype html><title>Radio</title>\n<p>Listen live")
    site.routes["/stalls"] = lambda request: (request.begin(200, {"Content-Length": 9999}), time.sleep(30))
    for url, reason in [
        (site / "gone.flac", "404"),
        ("http://192.168.77.3:9/", "Nothing answers"),
        (site / "alien.mka", "decoder"),
        (site / "page", "web page"),
        (site / "stalls", "did not answer"),
    ]:
        player.cast(url)
        assert reason in player.failure()
        assert reason in player("Info.Metatext") and reason in player.hub.output


def test_a_playlist_skips_bad_entries_and_stops_if_all_are(home, site, player):
    player.append(site / "gone1", site / encode(home, "a.flac", MUSIC[:CUT]), site / "gone2")
    ears = Ears(home)
    player("Playlist.Play")
    assert np.array_equal(ears.sound(), MUSIC[:CUT])
    player.wait_until("STOPPED")

    player("Playlist.DeleteAll")
    player.append(*(site / f"bad{n}" for n in range(4)))
    player("Playlist.SetRepeat", Value=True)
    player("Playlist.Play")
    assert "404" in player.failure()
    assert [path for path in site.requests if "bad" in path] == [f"/bad{n}" for n in range(4)]


def test_no_address_leads_to_a_file_or_to_loopback(home, site, player):
    private = Site(home, "127.0.0.1")
    secret = home.tone("secret.m4a", 20, 440, "-movflags", "empty_moov", "-frag_duration", 1000000)
    targets = [private / secret, (private / secret).replace("127.0.0.1", "localhost"), secret.as_uri()]
    for url in (targets[0], targets[2]):
        assert player.fault("AVTransport.SetAVTransportURI", CurrentURI=url) == 716
    for n, target in enumerate(targets):
        site.routes[f"/moved{n}"] = lambda request, target=target: request.begin(302, {"Location": target})
        for name, text in LISTS.items():
            (home.folder / f"{n}{name}").write_text(text.format(target))
        for url in [target, site / f"moved{n}", *(site / f"{n}{name}" for name in LISTS)]:
            player("Radio.SetChannel", Uri=url)
            player("Radio.Play")
            assert player.failure(), url
            assert player("Info.Details")["SampleRate"] == 0, url
    assert private.requests == []

    # The same lists do play when they name something public.
    for name in ("0.m3u", "0.pls", "0.m3u8", "0.mpd"):
        path = home.folder / name
        path.write_text(path.read_text().replace(private.url, site.url))
        player.cast(site / name)
        player.wait_until("PLAYING")


def test_radio_shows_titles_and_reconnects(home, hearthcast, site, player):
    audio, interval = home.tone("radio.mp3", 2, 440, "-id3v2_version", 0, "-write_xing", 0).read_bytes(), 4000

    def station(request):
        title = f"StreamTitle='Café & Co - Song {len(site.requests)}';".encode().ljust(48, b"\0")
        request.wfile.write(f"ICY 200 OK\r\nicy-name: Test\r\nicy-metaint: {interval}\r\n\r\n".encode())
        for start in range(0, len(audio) - interval, interval):
            request.wfile.write(audio[start : start + interval] + b"\3" + title)

    site.routes["/live"] = station
    player.subscribe("Radio", "Info")
    hearthcast("radio", "add", "Test FM", site / "live")
    preset = wait_for(lambda: int.from_bytes(base64.b64decode(player("Radio.IdArray")["Array"])[:4]))
    assert "Test FM" in player("Radio.Read", Id=preset) and site / "live" in player("Radio.Read", Id=preset)
    site.requests.clear()
    player("Radio.SetId", Value=preset, Uri="")
    player("Radio.Play")
    for song in (1, 2):
        wait_for(
            lambda song=song: any(f"Café &amp; Co - Song {song}" in text for text in player.events["Info.Metatext"])
        )
    assert player("Transport.StreamInfo")["CanPause"] is False
    player("Radio.Pause")
    player.expect({"Radio.TransportState": "Stopped", "Radio.Id": preset})


def test_without_a_sound_device_it_says_so_and_the_hub_goes_on(home, hearthcast, site):
    player = Player(home, hearthcast, "--audio-device", "nowhere", env={"PULSE_SERVER": f"unix:{home.folder}/none"})
    player.cast(site / home.tone("a.flac", 1))
    assert "no sound device" in player.failure()
    hearthcast.wait_for_device("Study")


def test_common_music_does_not_load_libav(home, site, player):
    """It would take the hub past 60 MB."""
    bare = ("-id3v2_version", 0, "-write_xing", 0)
    for name, *options in [
        ("a.mp3",),
        ("bare.mp3", *bare),
        ("a.m4a",),
        ("a.aac",),
        ("a.ogg",),
        ("a.opus",),
        ("a.wav",),
    ]:
        player.cast(site / home.tone(name, 20, 440, *options))
        player.wait_until("PLAYING")
        assert "libgstlibav" not in Path(f"/proc/{player.hub.pid}/maps").read_text(), name
