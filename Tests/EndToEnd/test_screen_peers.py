"""aiortc and GStreamer send screens to the hub, and aiortc, `watch` and a BeamRoom viewer watch them."""

import signal
import time

import pytest
from harness.beamroom import StockViewer
from harness.processes import wait_for
from harness.screens import Desktop, Share, Watch, wait_for_announced_screen, wait_for_picture
from harness.webrtc import CODECS, SMALL, TONE, Sender, Viewer, call, slide, webrtcbin


@pytest.fixture
def hub(hearthcast):
    hearthcast.serve("--no-player", "--verbose")
    return hearthcast


def recodings(hub):
    """How many have started, and how many have stopped."""
    return hub.hub.output.count("Recoding has started."), hub.hub.output.count("Recoding has stopped.")


def names(hub):
    return [screen["name"] for screen in hub.api("GET", "/screens")]


def screen_devices(hub):
    return [device["name"] for device in hub.json("devices") if "screen" in device["roles"]]


def wait_for_frames(peer, count):
    goal = len(peer.coded) + count
    wait_for(lambda: len(peer.coded) >= goal, f"{count} more frames", timeout=20)


def test_aiortc_sees_and_hears_share_in_both_codecs(home, hearthcast):
    home.sound_server(48000)
    home.start("paplay", home.tone("tone.wav", 30, TONE))
    screen = Desktop(home, SMALL).paint("#e0c080")
    share = Share(hearthcast, screen.env, "--approve", "all")
    offers = [["H264"], ["VP8"], ["VP8", "H264"]]
    viewers = [Viewer(home, *codecs, sound=True).post(share.link + "whep") for codecs in offers]
    for paper in ("#80c0e0", "#c0e080"):
        screen.paint(paper)
        for viewer in viewers:
            wait_for_picture(screen.picture, viewer.picture)
            viewer.wait_for_tone()
    assert [viewer.codec for viewer in viewers] == ["H264", "VP8", "H264"]
    for viewer in viewers:
        viewer.hang_up()
    wait_for(lambda: not share.is_capturing, "capture to stop", timeout=10)


@pytest.mark.parametrize("codec, other", [CODECS, CODECS[::-1]])
def test_frames_pass_untouched_and_are_recoded_only_while_a_viewer_needs_it(home, hub, codec, other):
    sender = Sender(home, codec, sound=True).share(hub)
    direct = Viewer(home, other, codec, sound=True).post(sender.whep)
    wait_for_picture(sender.picture, direct.picture)
    direct.wait_for_tone()
    assert direct.codec == codec and recodings(hub) == (0, 0)

    recoded = Viewer(home, other, sound=True, host=4).post(sender.whep)
    wait_for_picture(sender.picture, recoded.picture)
    recoded.wait_for_tone()
    # A shared window changes its size.
    sender.paint("#80c0e0", (240, 200))
    for viewer in (direct, recoded):
        wait_for_picture(sender.picture, viewer.picture)
    assert recoded.codec == other and recodings(hub) == (1, 0)

    recoded.hang_up()
    wait_for(lambda: recodings(hub) == (1, 1), "recoding to stop", timeout=10)
    wait_for_picture(sender.paint("#c0e080").picture, direct.picture)
    assert set(direct.coded) <= set(sender.coded) and recodings(hub) == (1, 1)


def test_a_paired_client_gets_nothing_until_the_sharer_approves(home, hub):
    guest = hub("pair", "--token", "Guest").stdout.strip()
    sender = Sender(home, sound=True).share(hub, approve="ask")
    assert call("POST", sender.whep, Viewer(home).offer).status == 401

    def ask():
        viewer = Viewer(home, sound=True)
        relayed = call("POST", sender.api + "/watch", {"offer": viewer.offer}, guest, viewer.host).json
        viewer.accept(relayed["answer"])
        wait_for(lambda: viewer.is_connected, "the connection", timeout=10)
        return viewer, relayed["code"]

    viewer, code = ask()
    [asked] = sender.viewers()
    assert asked.items() >= {"name": "Guest", "address": "192.168.77.3", "code": code, "state": "waiting"}.items()
    assert call("GET", sender.api + "/viewers", token=guest).status == 403
    assert call("PUT", f"{sender.api}/viewers/{asked['id']}", {"allowed": True}, guest).status == 403
    wait_for_frames(sender, 10)
    assert not viewer.coded and not viewer.samples

    # Nor is it given what was on the screen before the approval.
    sender.paint("#80c0e0")
    wait_for_frames(sender, 3)
    before = set(sender.coded[:-3])
    sender.decide(code)
    wait_for_picture(sender.picture, viewer.picture)
    viewer.wait_for_tone()
    assert viewer.coded[0] not in before

    sender.decide(code, allowed=False)
    wait_for(lambda: not viewer.is_connected, "the viewer to be turned out", timeout=10)
    refused, code = ask()
    sender.decide(code, allowed=False)
    wait_for(lambda: not refused.is_connected, "the refusal", timeout=10)
    assert not refused.coded and not refused.samples


@pytest.mark.parametrize("codec", CODECS)
def test_watch_and_a_beamroom_viewer_see_a_received_screen_once_approved(home, codec):
    hub = home.hearthcast(4)
    hub.serve("--no-player")
    sender = Sender(home, codec).share(hub, approve="ask")
    wait_for_announced_screen()
    watch = Watch(home, "laptop", host=3, size=SMALL)
    [asked] = wait_for(sender.viewers, "watch to ask")
    watch.wait_for_output(f"code {asked['code']}")
    phone = StockViewer(4)
    phone.open_media(52346)
    wait_for(lambda: len(sender.viewers()) == 2, "the phone to ask")
    assert not list(phone.datagrams(0.2)) and watch.desktop.is_dark()

    sender.decide(asked["code"])
    wait_for_picture(sender.picture, watch.picture)
    sender.decide("123456")
    assert phone.control.receive()["ok"]
    wait_for_picture(sender.picture, phone.picture)
    wait_for(lambda: any((f["width"], f["height"]) == SMALL for f in watch.figures()), "the size")

    # By now the hub has heard its own announcements of the screen.
    assert names(hub) == screen_devices(hub) == ["Laptop"]
    sender.hang_up()
    wait_for(lambda: names(hub) == [] and screen_devices(hub) == [], "the screen to go", timeout=5)


def test_webrtcbin_sends_until_it_is_killed_or_its_token_is_revoked(home, hub):
    senders, viewers = {}, {}
    for codec in CODECS:
        token = hub("pair", "--token", codec).stdout.strip()
        senders[codec] = webrtcbin(home, f"{hub.url}/api/v1/whip?approve=all", token, slide(), codec)
    # A screen is named after its token, unless it has a name of its own.
    wait_for(lambda: sorted(names(hub)) == CODECS, "both screens")
    for screen in hub.api("GET", "/screens"):
        viewers[screen["name"]] = Viewer(home, sound=True).post(screen["page"] + "/whep")
    for codec, viewer in viewers.items():
        wait_for_picture(slide, viewer.picture)
        viewer.wait_for_tone()
        assert viewer.codec == codec and "PATCH 204" in senders[codec].output

    senders["H264"].stop(signal.SIGKILL)
    killed = time.monotonic()
    hub("pair", "revoke", "VP8")
    wait_for(lambda: names(hub) == ["H264"] and not viewers["VP8"].is_connected, "the revoked screen to go", timeout=5)
    wait_for(lambda: names(hub) == [] and not viewers["H264"].is_connected, "the silent screen to go", timeout=15)
    assert time.monotonic() - killed > 8 and screen_devices(hub) == []


def test_loss_from_the_sender_is_repaired(home, hub):
    home.firewall("ip saddr 192.168.77.2 meta l4proto udp numgen inc mod 20 == 19 drop")
    sender = Sender(home, frame_rate=30)
    sender.pictures = [slide().rotate(angle, fillcolor="#e0c080") for angle in range(0, 360, 10)]
    viewer = Viewer(home).post(sender.share(hub).whep)
    wait_for_frames(viewer, 90)
    # Each frame is whole, and only a keyframe may follow a gap.
    numbers = []
    for frame in list(viewer.coded):
        numbers.append(sender.coded.index(frame, numbers[-1] + 1 if numbers else 0))
        assert frame[0] & 31 == 5 or numbers[-1] == numbers[-2] + 1
    assert len(numbers) >= 0.9 * (numbers[-1] - numbers[0])
    wait_for_picture(sender.paint("#80c0e0").picture, viewer.picture)
