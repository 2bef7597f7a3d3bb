"""This machine's player, driven by controllers that others wrote."""

import asyncio
import base64
import random
import signal
import struct
import xml.etree.ElementTree as ET

import pytest
from async_upnp_client.exceptions import UpnpActionError
from async_upnp_client.profiles.dlna import DmrDevice, TransportState
from async_upnp_client.search import async_search
from harness.control_point import ControlPoint
from harness.player import Player, Site, didl
from harness.processes import wait_for
from openhomedevice.device import Device


@pytest.fixture
def player(home, hearthcast):
    home.sound_server()
    return Player(home, hearthcast)


@pytest.fixture
def song(home):
    return Site(home) / home.tone("song.flac", 60)


def ids_of(array):
    return [number for (number,) in struct.iter_unpack(">I", base64.b64decode(array))]


def test_it_answers_searches_and_starts_gstreamer_only_when_asked(home, hearthcast):
    # GStreamer makes its log as it starts. It is given no plugins.
    log = home.folder / "gstreamer.log"
    env = {
        "GST_DEBUG_FILE": str(log),
        "GST_REGISTRY": f"{log}.bin",
        "GST_PLUGIN_SYSTEM_PATH": str(home.folder / "none"),
    }
    player = Player(home, hearthcast, env=env)
    found = set()

    async def heard(reply):
        found.add((reply["ST"], reply["LOCATION"]))

    player.run(async_search(heard, timeout=1))
    base = f"http://{hearthcast.address}:8721"
    assert ("urn:av-openhome-org:service:Product:1", f"{base}/openhome.xml") in found
    assert ("urn:schemas-upnp-org:device:MediaRenderer:1", f"{base}/renderer.xml") in found

    assert "player" in hearthcast.wait_for_device("Study")["roles"]
    assert not log.exists()
    assert "audio/flac" not in player("Playlist.ProtocolInfo"), "no plugin is installed"
    assert log.exists()


def test_without_a_display_it_offers_only_sound(player):
    sink = player("ConnectionManager.GetProtocolInfo")["Sink"].split(",")
    assert "http-get:*:audio/flac:*" in sink
    assert not [entry for entry in sink if "video/" in entry or "image/" in entry]


def test_every_getter_answers_and_every_variable_is_evented(player):
    player.subscribe()
    for name, service in player.services.items():
        for action in service.actions.values():
            inputs = {argument.name for argument in action.in_arguments()}
            if action.out_arguments() and inputs <= {"InstanceID", "Channel"}:
                assert len(player.run(player.call(f"{name}.{action.name}"))) == len(action.out_arguments())
        for variable in service.state_variables.values():
            if variable.send_events and variable.name != "LastChange":
                wait_for(lambda key=f"{name}.{variable.name}": player.events[key], variable.name)
    player.expect({"AVTransport.TransportState": "NO_MEDIA_PRESENT", "RenderingControl.Volume": 100})


def test_refusals_have_their_codes(player):
    for code, action, arguments in [
        (701, "AVTransport.Play", {}),
        (701, "AVTransport.Pause", {}),
        (711, "AVTransport.Next", {}),
        (711, "AVTransport.Seek", {"Unit": "REL_TIME", "Target": "soon"}),
        (718, "AVTransport.Stop", {"InstanceID": 1}),
        (702, "RenderingControl.GetVolume", {"InstanceID": 1}),
        (706, "ConnectionManager.GetCurrentConnectionInfo", {"ConnectionID": 1}),
        (801, "Product.SetSourceIndex", {"Value": 3}),
        (801, "Product.SetSourceIndexByName", {"Value": "Tape"}),
        (800, "Playlist.Insert", {"AfterId": 9, "Uri": "http://h/"}),
        (801, "Playlist.Insert", {"AfterId": 0, "Uri": "http://h/", "Metadata": "x" * 70_000}),
        (800, "Playlist.DeleteId", {"Value": 9}),
        (800, "Playlist.Read", {"Id": 9}),
        (800, "Playlist.SeekId", {"Value": 9}),
        (802, "Playlist.SeekIndex", {"Value": 0}),
        (803, "Playlist.SeekSecondAbsolute", {"Value": 1}),
        (811, "Volume.SetVolume", {"Value": 101}),
        (812, "Volume.SetBalance", {"Value": -11}),
        (813, "Volume.SetFade", {"Value": 1}),
        (800, "Radio.Read", {"Id": 9}),
        (803, "Radio.SetId", {"Value": 9, "Uri": ""}),
        (801, "Transport.PlayAs", {"Mode": "Tape", "Command": ""}),
        (804, "Transport.SeekSecondAbsolute", {"StreamId": 99, "SecondAbsolute": 1}),
    ]:
        assert player.fault(action, **arguments) == code, action


def test_a_change_through_one_face_shows_in_the_others(player, song):
    player.subscribe()
    first, second = player.append(song + "?1", song + "?2")
    player("Transport.PlayAs", Mode="Playlist", Command="index=0")
    player.expect({"AVTransport.TransportState": "PLAYING", "AVTransport.NumberOfTracks": 2, "Time.Duration": 60})
    player.expect({"Info.SampleRate": 44100, "Info.BitDepth": 16, "Info.Lossless": True})
    player("AVTransport.Next")
    player("AVTransport.SetPlayMode", NewPlayMode="REPEAT_ALL")
    player.expect({"Playlist.Id": second, "Playlist.Repeat": True, "Transport.Repeat": True, "Info.Uri": song + "?2"})
    player("Playlist.Next")
    player("Playlist.SeekSecondAbsolute", Value=30)
    player("AVTransport.Pause")
    player.expect({"Playlist.Id": first, "Playlist.TransportState": "Paused", "Time.Seconds": 30})

    player("RenderingControl.SetMute", DesiredMute=True)
    player.expect({"Volume.Mute": True})
    player("Volume.VolumeDec")
    player.expect({"RenderingControl.Volume": 99, "RenderingControl.Mute": False})

    player.cast(song, "<DIDL-Lite><item><dc:title>Ill & formed")
    player.expect(
        {"Product.SourceIndex": 2, "Playlist.TransportState": "Stopped", "Transport.TransportState": "Playing"}
    )
    player("Product.SetStandby", Value=True)
    player.expect({"AVTransport.TransportState": "STOPPED"})
    player("Playlist.Play")
    player.expect({"Product.SourceIndex": 0, "Product.Standby": False, "AVTransport.CurrentTrackURI": song + "?1"})


def test_home_assistants_dlna_profile(player, song):
    player.subscribe("ConnectionManager")
    dmr = DmrDevice(player.devices[0], player.listener.event_handler)
    player.run(dmr.async_subscribe_services())
    player.run(dmr.async_set_transport_uri(song, "Song", didl("R&B <live>")))
    player.run(dmr.async_wait_for_can_play())
    player.run(dmr.async_play())
    wait_for(
        lambda: (dmr.transport_state, dmr.media_title, dmr.media_duration) == (TransportState.PLAYING, "R&B <live>", 60)
    )
    player.run(dmr.async_set_volume_level(0.25))
    player.run(dmr.async_pause())
    wait_for(lambda: (dmr.transport_state, dmr.volume_level) == (TransportState.PAUSED_PLAYBACK, 0.25))
    player.run(dmr.async_unsubscribe_services())


def test_openhomedevice(player, song):
    device, seen = Device(player.devices[1].device_url), {}
    player.run(device.init())
    player.run(device.subscribe(seen.update))
    assert player.run(device.room()) == "Study"
    assert [source["type"] for source in player.run(device.sources())] == ["Playlist", "Radio"]
    # It does not escape the ampersands, so its metadata is ill-formed.
    player.run(device.play_media({"title": "Salt & Pepper", "uri": song + "?a=1&b=2"}))
    player.run(device.set_volume(40))
    wait_for(lambda: (seen.get("transport_state"), seen.get("volume")) == ("Playing", 40), seen)
    assert seen["source"]["type"] == "Radio"
    player.run(device.pause())
    wait_for(lambda: seen["transport_state"] == "Paused", seen)
    player.run(device.set_standby(True))
    wait_for(lambda: (seen["transport_state"], seen["is_in_standby"]) == ("Stopped", True), seen)
    player.run(device.unsubscribe())


def test_eight_controllers_edit_at_once_and_the_list_survives_a_kill(home, hearthcast, player):
    start = player.append(*(f"http://192.168.77.3/{n}" for n in range(1000)))
    controllers = [ControlPoint(home, player.devices[1].device_url) for _ in range(8)]
    added, deleted = {}, set()

    async def edit(controller, number):
        chance = random.Random(number)
        for step in range(40):
            target = chance.choice(start[:100])
            try:
                if step % 2:
                    await controller.call("Playlist.DeleteId", Value=target)
                    deleted.add(target)
                else:
                    title = didl(f"{number} & {step}")
                    reply = await controller.call("Playlist.Insert", AfterId=target, Uri="http://h/", Metadata=title)
                    added[reply["NewId"]] = title
            except UpnpActionError as error:
                assert error.error_code == 800, "only a track that another has deleted may be refused"

    for controller in controllers:
        controller.subscribe("Playlist")
    for job in [asyncio.run_coroutine_threadsafe(edit(c, n), c.loop) for n, c in enumerate(controllers)]:
        job.result()
    array = player("Playlist.IdArray")["Array"]
    assert sorted(ids_of(array)) == sorted(set(start) - deleted | set(added))
    assert [n for n in ids_of(array) if n not in added] == [n for n in start if n not in deleted]
    for controller in controllers:
        controller.expect({"Playlist.IdArray": array})

    player.hub.stop(signal.SIGKILL)
    player = Player(home, hearthcast)
    assert player("Playlist.IdArray")["Array"] == array
    entries = ET.fromstring(player("Playlist.ReadList", IdList=" ".join(map(str, [-1, *added]))))
    assert {int(entry.findtext("Id")): entry.findtext("Metadata") for entry in entries} == added
    assert player.append("http://h/") == [max(added) + 1]


def test_playerctl(home, hearthcast, song):
    home.sound_server()
    home.env["DBUS_SESSION_BUS_ADDRESS"] = bus = f"unix:path={home.folder}/bus"
    home.start("dbus-daemon", "--session", "--nofork", f"--address={bus}")
    wait_for((home.folder / "bus").exists)
    player = Player(home, hearthcast)

    def playerctl(*words):
        return home.run("playerctl", "--player=hearthcast", *words, check=False).stdout.strip()

    last = player("Playlist.Insert", AfterId=0, Uri=song, Metadata=didl("Two"))
    player("Playlist.SeekId", Value=player("Playlist.Insert", AfterId=0, Uri=song, Metadata=didl("Één")))
    wait_for(
        lambda: playerctl("metadata", "-f", "{{status}} {{title}} {{duration(mpris:length)}}") == "Playing Één 1:00"
    )
    follower = home.start("playerctl", "--follow", "metadata", "title")
    wait_for(lambda: "Één" in follower.output)
    player.subscribe()
    for words in (["next"], ["play-pause"], ["position", 20], ["volume", 0.3], ["loop", "Playlist"], ["shuffle", "On"]):
        playerctl(*words)
    player.expect({"Playlist.Id": last, "Playlist.TransportState": "Paused", "Time.Seconds": 20, "Volume.Volume": 30})
    player.expect({"Playlist.Repeat": True, "Playlist.Shuffle": True})
    wait_for(lambda: "Two" in follower.output)
