"""Sharing a screen by WebRTC, with `watch` and with Chromium: real pixels, consent and recovery."""

import json
import os
import re
import shlex
import signal
import time
from pathlib import Path

import numpy as np
import pytest
from axe_playwright_python.sync_playwright import Axe
from harness.hearthcast import request
from harness.processes import wait_for
from harness.screens import (
    OFFER,
    Desktop,
    Share,
    Watch,
    difference,
    video_picture,
    wait_for_announced_screen,
    wait_for_picture,
)
from playwright.sync_api import expect


@pytest.fixture
def screen(home):
    return Desktop(home).paint("#e0c080")


def call(method, path, body=None, **headers):
    return request("192.168.77.1", 8722, method, path, body, {"Content-Type": "application/sdp"} | headers)


def test_watch_finds_the_screen_and_sees_it_only_while_the_owner_allows(home, hearthcast, screen):
    share = Share(hearthcast, screen.env)
    wait_for_announced_screen()
    watch = Watch(home)
    viewer = share.wait_for_viewer(state="waiting", address="192.168.77.2", transport="webrtc")
    watch.wait_for_output(f"code {viewer['code']}")
    assert watch.desktop.is_dark() and not share.is_capturing

    share.type(f"y {viewer['code']}")
    wait_for_picture(screen.picture, watch.picture)
    wait_for_picture(screen.paint("#80c0e0").picture, watch.picture)
    share.wait_for_viewer(state="watching")
    wait_for(lambda: any(second["width"] == 640 for second in watch.figures()), "live figures")

    share.type(f"remove {viewer['id']}")
    assert watch.process.wait(30) == 1 and "owner said no" in watch.process.output
    wait_for(lambda: not share.is_capturing, "capture to stop")
    assert share.process.stop() == 0


@pytest.mark.parametrize("size", [(1280, 720), (1920, 1080)])
def test_frames_of_several_slices_arrive_whole_and_need_no_keyframes(home, hearthcast, size):
    screen = Desktop(home, size).paint("#e0c080")
    Share(hearthcast, screen.env, "--approve", "all")
    watch = Watch(home, "192.168.77.1", size=size)
    for paper in ("#80c0e0", "#c0e080"):
        wait_for_picture(screen.paint(paper).picture, watch.picture)
    # A frame of a still screen is tiny, unless the viewer has failed to decode the last.
    seen = len(watch.figures())

    def is_quiet(second):
        return second["framesPerSecond"] > 0 and second["kilobitsPerSecond"] < 20

    wait_for(lambda: any(map(is_quiet, watch.figures()[seen:])), "a quiet second")


def test_the_owner_reads_plain_words_and_the_window_takes_keys(home, hearthcast, screen):
    keyboard, terminal = os.openpty()
    hearthcast.start("share", env=screen.env, stdin=terminal, stdout=terminal)
    shown = bytearray()

    def read_until(text):
        while text.encode() not in shown:
            shown.extend(os.read(keyboard, 4096))

    read_until("open http://192.168.77.1:8722/")
    assert "█▀▀▀▀▀█".encode() in shown
    desktop = Desktop(home, (800, 600))
    watch = home.hearthcast(2).start("watch", "http://192.168.77.1:8722/", env=desktop.env)
    read_until("type y 1")
    os.write(keyboard, b"y 1\n")
    read_until("at 192.168.77.2, is watching.")

    def window():
        return desktop.picture().crop((0, 0, 640, 360))

    wait_for_picture(screen.picture, window)
    desktop("xdotool", "mousemove", 50, 50, "key", "s")
    wait_for(lambda: difference(screen.picture(), window()) > 50, "the figures")
    desktop("xdotool", "key", "q")
    assert watch.wait(30) == 0
    read_until("has left.")


def test_an_unapproved_viewer_gets_nothing(home, hearthcast, screen):
    share = Share(hearthcast, screen.env)
    assert call("POST", "/whep", OFFER).status == 401
    assert call("POST", "/whep", OFFER, Authorization="Bearer " + "0" * 32).status == 401
    assert call("POST", "/admission", Origin="http://example.com").status == 403
    assert call("GET", "/", Host="example.com").status == 403

    admission = call("POST", "/admission", json.dumps({"name": "Eve\x1b[2J"})).json
    bearer = "Bearer " + admission["token"]
    assert share.wait_for_viewer(code=admission["code"])["name"] == "Eve [2J"
    assert call("POST", "/whep", OFFER, Authorization=bearer).status == 403
    assert call("GET", "/live/" + admission["token"]).status == 403
    share.type("n")
    share.wait_for_viewer(state="refused")
    assert call("POST", "/whep", OFFER, Authorization=bearer).status == 403

    # An approved token is worth nothing at another address.
    admission = call("POST", "/admission").json
    bearer = "Bearer " + admission["token"]
    share.type("y")
    share.wait_for_viewer(state="approved")
    elsewhere = home.run("curl", "-si", "-H", f"Authorization: {bearer}", share.link + "admission", host=2)
    assert elsewhere.stdout.startswith("HTTP/1.1 401")
    assert call("POST", "/whep", OFFER, Authorization=bearer).status == 201
    assert "Capture has started" not in share.process.output


def test_plain_whep_players_are_limited_to_sixteen(hearthcast, screen):
    Share(hearthcast, screen.env, "--approve", "all")
    assert call("POST", "/whep", "nonsense").status == 400
    sessions = [call("POST", "/whep", OFFER) for _ in range(17)]
    assert [reply.status for reply in sessions] == [201] * 16 + [413]
    assert "16 viewers" in sessions[-1].json["error"]["message"]
    assert call("DELETE", sessions[0].headers["Location"]).status == 200
    wait_for(lambda: call("POST", "/whep", OFFER).status == 201, "a free place")


def test_chromium_on_another_machine_sees_and_hears(home, hearthcast, screen, browsers):
    home.sound_server(48000)
    home.start("paplay", home.tone("tone.wav", 120, 1000))
    share = Share(hearthcast, screen.env, "--name", "<b>Desk</b>")
    page = browsers.page()
    page.goto(share.link)
    expect(page.get_by_role("heading")).to_have_text("<b>Desk</b>")
    expect(page.locator("#code")).to_have_text(share.wait_for_viewer(state="waiting", address="192.168.77.4")["code"])
    assert video_picture(page).size == (1, 1)
    assert Axe().run(page).response["violations"] == []

    share.type("y")
    wait_for_picture(screen.picture, lambda: video_picture(page))
    expect(page.locator("#notice")).to_be_hidden()
    page.get_by_role("button", name="Turn sound off").click()
    expect(page.get_by_role("button", name="Turn sound on")).to_be_visible()
    # Safari on a Mac has the iPhone's way as well, which would take the video from the page.
    page.evaluate("document.querySelector('video').webkitEnterFullscreen = () => { window.tookVideo = true; }; 0")
    page.locator("#fullscreen").click()
    wait_for(lambda: page.evaluate("document.fullscreenElement === document.documentElement"), "full screen")
    assert not page.evaluate("window.tookVideo")
    page.evaluate("""() => {
        const context = new AudioContext({sampleRate: 48000});
        window.analyser = new AnalyserNode(context);
        context.createMediaStreamSource(document.querySelector("video").srcObject).connect(analyser);
    }""")
    spectrum = "() => { const bins = new Uint8Array(1024); analyser.getByteFrequencyData(bins); return [...bins] }"
    wait_for(lambda: abs(np.argmax(page.evaluate(spectrum)) * 48000 / 2048 - 1000) < 50, "the tone")

    # After a restart of the host the page asks again by itself, and then follows the screen through loss.
    share.process.stop()
    expect(page.get_by_role("status")).to_contain_text("stopped")
    share = Share(hearthcast, screen.paint("#c0e080").env, "--approve", "all")
    wait_for_picture(screen.picture, lambda: video_picture(page))
    home.firewall("meta l4proto udp numgen random mod 20 == 0 drop", host=4)
    wait_for_picture(screen.paint("#e080c0").picture, lambda: video_picture(page))
    share.type("remove")
    expect(page.get_by_role("status")).to_contain_text("not let you in")


def test_watch_plays_the_sound(home, hearthcast, screen):
    home.sound_server(48000)
    home.start("paplay", home.tone("tone.wav", 120, 1000))
    Share(hearthcast, screen.env, "--approve", "all")
    home.sound_server(48000)
    Watch(home, "192.168.77.1")

    def pitch():
        command = "parec -d null.monitor --format=s16le --channels=1 --rate=8000 --latency-msec=50 | head -c 8000"
        samples = np.frombuffer(home.run("sh", "-c", command, text=False).stdout, "<i2")
        return np.argmax(np.abs(np.fft.rfft(samples))) * 2

    wait_for(lambda: abs(pitch() - 1000) < 20, "the tone")


def test_watch_outlasts_loss_outages_and_restarts(home, hearthcast, screen):
    share = Share(hearthcast, screen.env, "--approve", "all")
    home.firewall("meta l4proto udp numgen random mod 20 == 0 drop", host=2)
    watch = Watch(home, "192.168.77.1")
    wait_for_picture(screen.picture, watch.picture)

    # Video needs no control connection.
    restore = home.firewall("meta l4proto tcp drop", host=2)
    wait_for_picture(screen.paint("#80e0c0").picture, watch.picture)
    restore()

    restore = home.firewall("drop", host=2)
    screen.paint("#c080e0")
    wait_for(watch.desktop.is_dark, "the stale picture to go")
    restore()
    wait_for_picture(screen.picture, watch.picture)

    share.process.kill()
    share.process.wait()
    Share(hearthcast, screen.paint("#e0e080").env, "--approve", "all")
    wait_for_picture(screen.picture, watch.picture)


def test_a_slow_viewer_moves_to_the_light_encoding_and_the_other_stays(home, hearthcast, screen):
    home.run(*"tc qdisc add dev port3 root tbf rate 600kbit burst 10k latency 200ms".split())
    home.undo.append(lambda: home.run(*"tc qdisc del dev port3 root".split()))
    share = Share(hearthcast, screen.env, "--approve", "all")
    fast, slow = Watch(home, "192.168.77.1"), Watch(home, "192.168.77.1", host=3)
    noise = "videotestsrc pattern=snow is-live=true ! video/x-raw,width=128,height=96 ! ximagesink"
    film = home.start("gst-launch-1.0", *noise.split(), env=screen.env)
    share.wait_for_viewer(address="192.168.77.3", isLight=True)
    assert not share.wait_for_viewer(address="192.168.77.2", state="watching")["isLight"]

    # Once the screen is still, even the slow viewer's text becomes sharp.
    film.stop()
    screen.paint("#a0e0e0")
    for watch in (fast, slow):
        wait_for_picture(screen.picture, watch.picture)


def test_a_missing_screen_is_explained(home, hearthcast, screen):
    assert "hearthcast share" in hearthcast.fails("watch", "192.168.77.3")
    assert "no display" in hearthcast.fails("share")
    Share(hearthcast, screen.env, "--name", "Desk")
    assert "--port" in hearthcast.fails("share")
    Share(hearthcast, screen.env, "--name", "Laptop", "--port", 8723)
    wait_for(lambda: re.search("Desk.*Laptop", home.hearthcast(2).fails("watch")), "both screens to be named")


def test_the_console_works_after_a_time_in_the_background_of_a_shell(home, hearthcast, screen):
    keyboard, tty = os.openpty()
    home.undo.append(lambda: (os.close(keyboard), os.close(tty)))
    job = f"{shlex.join(map(str, hearthcast.command('share')))} 2>&3 & echo $! > pid; read -r; fg"
    # A shell controls jobs only on a terminal of its own, which it takes by opening it.
    script = f"exec <{os.ttyname(tty)} 3>&2 2>/dev/tty; set -m; {job}"
    shell = home.start("bash", "-c", script, env=screen.env, cwd=home.folder)
    wait_for(lambda: "Ctrl-C stops" in shell.output, "the introduction")
    share = Path("/proc", (home.folder / "pid").read_text().strip())
    home.undo.append(lambda: share.exists() and os.kill(int(share.name), signal.SIGKILL))
    time.sleep(1)
    os.write(keyboard, b"\nlist\n")
    wait_for(lambda: "Nobody has asked" in shell.output, "the list")
    os.write(keyboard, b"\x03")
    wait_for(lambda: not share.exists(), "share to end")
