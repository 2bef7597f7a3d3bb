"""Videos and photos, read back from the screen of an X server."""

import numpy as np
import pytest
from harness.player import Ears, Player, Site, didl
from harness.processes import wait_for
from PIL import Image, ImageGrab

RED, BLUE, BLACK = (255, 0, 0), (0, 0, 255), (0, 0, 0)


@pytest.fixture
def film(home):
    """Red for 20 s and then blue for 2, at 4:3, with a tone."""
    inputs = ["color=red:320x240:5:20[a];color=blue:320x240:5:2[b];[a][b]concat", "sine=d=22:r=44100"]
    home.run("ffmpeg", "-v", "error", *(w for i in inputs for w in ("-f", "lavfi", "-i", i)), home.folder / "film.mp4")
    return "film.mp4"


def screen(display):
    return np.asarray(ImageGrab.grab(xdisplay=display)).astype(int)


def wait_for_colours(display, places):
    def shown():
        pixels = screen(display)
        return all(np.abs(pixels[y, x] - colour).max() < 40 for (x, y), colour in places.items())

    wait_for(shown, places)


@pytest.mark.parametrize("cue_seconds", [1, 19])
def test_a_video_fills_the_screen_with_its_sound_and_subtitles(home, hearthcast, film, cue_seconds):
    home.sound_server()
    display, site, ears = home.display("1280x720"), Site(home), Ears(home)
    player = Player(home, hearthcast, "--fullscreen", env={"DISPLAY": display})
    assert "http-get:*:video/mp4:*" in player("ConnectionManager.GetProtocolInfo")["Sink"]
    starts = range(0, 19, cue_seconds)
    cues = (f"{n + 1}\n00:00:{n:02},000 --> 00:00:{n + cue_seconds:02},000\nWORDS ON THE SCREEN\n\n" for n in starts)
    (home.folder / "film.srt").write_text("".join(cues))
    player.cast(
        site / film, didl("Film", "videoItem", f'<res protocolInfo="http-get:*:text/srt:*">{site / "film.srt"}</res>')
    )
    wait_for_colours(display, {(170, 10): RED, (1110, 400): RED, (100, 360): BLACK})
    wait_for(lambda: (screen(display)[540:].min(axis=2) > 180).sum() > 500, "white letters low on the screen")

    player("AVTransport.Seek", Unit="REL_TIME", Target="0:00:20.5")
    wait_for_colours(display, {(640, 360): BLUE})
    player.wait_until("STOPPED")
    wait_for_colours(display, {(640, 360): BLACK})
    tone = ears.sound()[-44100:, 0]
    assert np.abs(np.fft.rfft(tone)).argmax() == 440


def test_a_video_plays_without_its_missing_subtitles(home, hearthcast, film):
    display, site = home.display(), Site(home)
    player = Player(home, hearthcast, env={"DISPLAY": display})
    player.cast(
        site / film, didl("Film", "videoItem", f'<res protocolInfo="http-get:*:text/srt:*">{site / "no.srt"}</res>')
    )
    wait_for(lambda: player("Time.Time")["Seconds"], "the video to run")
    wait_for_colours(display, {(320, 180): RED})


def test_a_photo_stands_upright_in_a_window_until_that_is_closed(home, hearthcast):
    # Stored on its side with red on the left, which belongs on top.
    photo, exif = Image.new("RGB", (400, 200), BLUE), Image.Exif()
    photo.paste(RED, (0, 0, 200, 200))
    exif[0x0112] = 6
    photo.save(home.folder / "photo.jpg", exif=exif)
    display = home.display("1280x720")
    player = Player(home, hearthcast, env={"DISPLAY": display})
    player.cast(Site(home) / "photo.jpg")
    wait_for_colours(display, {(320, 60): RED, (320, 300): BLUE, (100, 180): BLACK, (900, 500): BLACK})
    player.wait_until("PLAYING")
    home.run("xdotool", "mousemove", 320, 180, "key", "q", env={"DISPLAY": display})
    player.wait_until("STOPPED")


def test_without_a_display_a_video_is_heard(home, hearthcast, film):
    home.sound_server()
    player, ears = Player(home, hearthcast), Ears(home)
    player("AVTransport.SetAVTransportURI", CurrentURI=Site(home) / film, CurrentURIMetaData=didl("Film", "videoItem"))
    player("AVTransport.Seek", Unit="REL_TIME", Target="0:00:20.5")
    player("AVTransport.Play")
    assert np.abs(np.fft.rfft(ears.sound()[:44100, 0])).argmax() == 440
