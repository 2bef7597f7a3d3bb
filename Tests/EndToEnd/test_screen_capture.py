"""What is captured: regions, monitors, windows and the pointer on X11, and Wayland through its portal."""

import tempfile
from pathlib import Path

import pytest
from harness.processes import wait_for
from harness.screens import Desktop, Share, Watch, difference, wait_for_picture
from PIL import Image


@pytest.fixture
def screen(home):
    return Desktop(home).paint("#e0c080")


def watching(home, env, *words, size):
    share = Share(home.hearthcast(), env, "--approve", "all", *words)
    return share, Watch(home, "192.168.77.1", size=size)


def test_a_region_of_a_monitor_and_its_pointer(home, screen):
    screen("xrandr", "--setmonitor", "Right", "340/90x360/90+300+0", "none")
    _, watch = watching(home, screen.env, "--monitor", "right", "--region", "201x101+21+7", size=(200, 100))

    def region():
        return screen.picture().crop((321, 7, 521, 107))

    wait_for_picture(region, watch.picture)
    screen("xsetroot", "-cursor_name", "X_cursor")
    screen("xdotool", "mousemove", 321 + 40, 7 + 40)
    pointer = (32, 32, 48, 48)
    wait_for(lambda: difference(region().crop(pointer), watch.picture().crop(pointer)) > 30, "the pointer")
    screen("xdotool", "mousemove", 0, 0)
    wait_for_picture(region, watch.picture)


def test_a_window_is_followed_through_a_resize_and_what_covers_it_stays_private(home, screen):
    def window(colour, size):
        command = ["ffplay", "-v", "error", "-window_title", colour, "-left", 0, "-top", 0, "-f", "lavfi"]
        environment = screen.env | {"SDL_RENDER_DRIVER": "software", "SDL_FRAMEBUFFER_ACCELERATION": "0"}
        process = home.start(*command, f"color={colour}:{size}:5,format=rgb24", env=environment)
        return process, screen("xdotool", "search", "--sync", "--onlyvisible", "--name", colour).split()[0]

    process, shared = window("0x2060c0", "320x180")
    share, watch = watching(home, screen.env, "--window", shared, size=(320, 180))
    window("red", "100x100")
    wait_for(lambda: screen.picture().getpixel((50, 50))[0] > 200, "the covering window")
    screen("xdotool", "windowsize", shared, 480, 270)
    wait_for(lambda: any(second["width"] == 480 for second in watch.figures()), "the new size")
    wait_for_picture(lambda: Image.new("RGB", (320, 180), "#2060c0"), watch.picture)
    process.stop()
    assert share.process.wait(30) == 1 and "has gone" in share.process.output


def test_an_encoder_that_is_a_gstreamer_element(home, screen):
    """Hardware is reached the same way."""
    share, watch = watching(home, screen.env, "--encoder", "openh264enc", size=(640, 360))
    assert share.introduction["encoder"] == "openh264enc"
    wait_for_picture(screen.picture, watch.picture, tolerance=20)
    late = Watch(home, "192.168.77.1", host=3)
    wait_for_picture(screen.picture, late.picture, tolerance=20)


@pytest.mark.parametrize(
    ("words", "code", "message"),
    [
        (["--region", "big"], 2, "1280x720+100+50"),
        (["--region", "100x100+5000+0"], 2, "outside the screen"),
        (["--monitor", "9"], 1, "The monitors are: screen"),
        (["--window", "0x123456"], 1, "no window"),
        (["--window", "firefox"], 2, "xwininfo"),
        (["--encoder", "fakesink ! x"], 2, "The encoders are"),
        (["--approve", "some"], 2, "ask"),
    ],
)
def test_a_wrong_choice_is_explained(hearthcast, screen, words, code, message):
    done = hearthcast("share", *words, env=screen.env, check=False)
    assert done.returncode == code and message in done.stderr


@pytest.fixture
def wayland(home):
    """The environment of a headless Mutter with PipeWire and the portal. Sway's portal needs a graphics card."""
    folder = Path(tempfile.mkdtemp(dir="/run"))
    back_end = "org.freedesktop.impl.portal.desktop.test"
    env = {"XDG_RUNTIME_DIR": str(folder), "XDG_DESKTOP_PORTAL_DIR": str(folder), "XDG_CURRENT_DESKTOP": "test"}
    env |= {"DBUS_SESSION_BUS_ADDRESS": f"unix:path={folder}/bus", "GSETTINGS_BACKEND": "memory"}
    interfaces = "org.freedesktop.impl.portal.ScreenCast"
    (folder / "test.portal").write_text(f"[portal]\nDBusName={back_end}\nInterfaces={interfaces}\nUseIn=test\n")

    def start(*command, until):
        home.start(*command, env=env)
        wait_for(until, command[0])

    def owned(name):
        ask = "dbus-send --print-reply --dest=org.freedesktop.DBus / org.freedesktop.DBus.ListNames"
        return lambda: f'"{name}"' in home.run(*ask.split(), env=env).stdout

    start("dbus-daemon", "--session", "--address", env["DBUS_SESSION_BUS_ADDRESS"], until=(folder / "bus").exists)
    start("pipewire", until=(folder / "pipewire-0").exists)
    # Its other parts need logind. Version 0.4 has a file for this one, and 0.5 a profile.
    has_file = Path("/usr/share/wireplumber/policy.conf").exists()
    home.start("wireplumber", *(["-c", "policy.conf"] if has_file else ["--profile", "policy"]), env=env)
    mutter = "mutter --headless --wayland --no-x11 --sm-disable --virtual-monitor 640x360"
    start(*mutter.split(), until=owned("org.gnome.Mutter.ScreenCast"))
    start("/usr/bin/python3", Path(__file__).parent / "peers/portal_back_end.py", until=owned(back_end))
    start("/usr/libexec/xdg-desktop-portal", until=owned("org.freedesktop.portal.Desktop"))
    return env | {"WAYLAND_DISPLAY": "wayland-0"}


def test_wayland_through_the_portal(home, screen, wayland):
    def show(picture):
        picture.save(file := home.folder / "picture.png")
        player = (
            "pngdec ! imagefreeze ! videoconvert ! video/x-raw,format=BGRx,framerate=2/1 ! waylandsink fullscreen=1"
        )

        def open_window():
            window = home.start("gst-launch-1.0", "filesrc", f"location={file}", "!", *player.split(), env=wayland)
            wait_for(lambda: window.poll() is not None or "to PLAYING" in window.output, "waylandsink")
            return window.poll() is None and window

        # Version 1.26 gives up if a busy compositor is slow to size its window.
        return wait_for(open_window, "a window")

    window = show(screen.picture())
    share, watch = watching(home, wayland, size=(640, 360))
    wait_for_picture(screen.picture, watch.picture)
    window.stop()
    show(screen.paint("#80c0e0").picture())
    wait_for_picture(screen.picture, watch.picture)

    # The stream stops with its last viewer, and starts again without asking the desktop's user again.
    watch.process.stop()
    wait_for(lambda: not share.is_capturing, "capture to stop")
    wait_for_picture(screen.picture, Watch(home, "192.168.77.1").picture)

    # A portal that crashes while its dialog is open.
    share.process.stop()
    (dialog := Path(wayland["XDG_RUNTIME_DIR"], "dialog")).touch()
    asking = home.hearthcast().start("share", env=wayland)
    wait_for(dialog.read_text, "the dialog")
    next(process for process in home.processes if process.args[0].endswith("xdg-desktop-portal")).kill()
    assert asking.wait(30) == 1 and "it stopped before it answered" in asking.output
