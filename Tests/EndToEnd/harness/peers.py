"""Other programs, each started on a machine of its own. A missing one fails the test."""

import hashlib
import os
import sys
from pathlib import Path

import pytest

from .processes import address, wait_for

JUDGES = os.environ.get("HEARTHCAST_JUDGES")
needs_judges = pytest.mark.skipif(not JUDGES, reason="set HEARTHCAST_JUDGES to the folder of the judges' scripts")

# Has gmediarender gather 3 s of sound before it plays any.
SLOW_SINK = (
    "queue min-threshold-time=3000000000 max-size-time=0 max-size-buffers=0 max-size-bytes=0 ! fakesink sync=true"
)


def gmediarender(home, name="Kitchen", host=3, silent=True, hides_video=False, sink="fakesink sync=true", env=None):
    """A renderer. Unless `silent`, it plays to `home.sound_server()`. Video needs a display or `hides_video`."""
    output = f"--gstout-audiopipe={sink}" if silent else "--gstout-audiosink=pulsesink"
    command = ["gmediarender", "-I", "eth0", "-p", 49494, "-f", name, "-u", f"renderer-{name}-{host}", output]
    if hides_video:
        command.append("--gstout-videopipe=fakesink sync=true")
    return home.start(*command, "--logfile=stdout", host=host, env=env).wait_for_port(host, 49494)


def gmediarender_tv(home, desktop, host=3):
    """A renderer called TV, whose picture is on that desktop."""
    sinks = "--gstout-videosink=ximagesink", "--gstout-audiopipe=fakesink sync=true"
    command = ["gmediarender", "-I", "eth0", "-p", 49494, "-f", "TV", *sinks]
    return home.start(*command, host=host, env=desktop.env).wait_for_port(host, 49494)


def shairport_sync(home, name, host, output="stdout", password=None, settings="", env=None, **options):
    """An AirPlay speaker. It wants a system bus, and zeroconf announces it in Avahi's place."""
    folder = home.folder / f"shairport-{len(home.processes)}"
    folder.mkdir()
    allow = (
        '<policy context="default"><allow own="*"/><allow send_destination="*"/><allow receive_sender="*"/></policy>'
    )
    (folder / "bus").write_text(f"<busconfig><listen>unix:abstract={folder.name}</listen>{allow}</busconfig>")
    bus = home.start("dbus-daemon", "--nofork", "--print-address", "--config-file", folder / "bus", host=host)
    wait_for(lambda: "guid=" in bus.output, "its bus")
    environment = {"DBUS_SYSTEM_BUS_ADDRESS": f"unix:abstract={folder.name}"} | (env or {})
    secret = f'password = "{password}";' if password else ""
    # The buffer that it keeps for a sound card. A pipe's is a second, which halves its time to ask for lost packets.
    buffer = "audio_backend_buffer_desired_length_in_seconds = 0.2;" if output == "stdout" else ""
    general = f'name = "{name}"; output_backend = "{output}"; ignore_volume_control = "yes"; {secret} {buffer}'
    (folder / "config").write_text(f"general = {{ {general} }};" + settings)
    speaker = home.start("shairport-sync", "-u", "-c", folder / "config", host=host, env=environment, **options)
    speaker.wait_for_port(host, 5000)
    text = "txtvers=1 am=ShairportSync sf=0x4 tp=UDP md=0,1,2 ss=16 sr=44100 ch=2 cn=0,1 et=0,1".split()
    text.append("pw=true" if password else "pw=false")
    identifier = hashlib.md5(name.encode()).hexdigest()[:12].upper()
    announce(home, host, f"{identifier}@{name}", "_raop._tcp", 5000, text)
    return speaker


def cast_model(home, name="Lounge", host=2):
    """The judges' Cast receiver, which fetches the start of what it is given and prints what senders say."""
    model = home.start(sys.executable, judge("cast_model.py"), address(host), name, host=host)
    wait_for(lambda: "ready" in model.output, "the Cast model")
    return model


def judge(name):
    return Path(JUDGES) / name


def announce(home, host, name, kind, port, text):
    """Announces a service by zeroconf, with `KEY=VALUE` texts."""
    script = Path(__file__).parents[1] / "peers/announce.py"
    return home.start(sys.executable, script, address(host), name, kind, port, *text, host=host)


def minidlna(home, folder, name="Shelf", host=4):
    state = home.folder / f"minidlna-{host}"
    state.mkdir(exist_ok=True)
    settings = {"network_interface": "eth0", "port": 8200, "friendly_name": name, "media_dir": folder}
    settings |= {"db_dir": state, "log_dir": state, "inotify": "yes"}
    (state / "config").write_text("".join(f"{key}={value}\n" for key, value in settings.items()))
    return home.start("minidlnad", "-S", "-f", state / "config", "-P", state / "pid", host=host).wait_for_port(
        host, 8200
    )


def odd_device(home, *arguments, host):
    """Our own least renderer, in numbers or with bad habits: see its options."""
    device = home.start(sys.executable, "-u", Path(__file__).parents[1] / "peers/odd_device.py", *arguments, host=host)
    wait_for(lambda: "ready" in device.output)
    return device


class EmulatedRoku:
    """PyPI's emulated_roku, with a list of what it was sent."""

    def __init__(self, home, serial="EMULATED1", host=2):
        self.address = address(host)
        script = Path(__file__).parents[1] / "peers/run_emulated_roku.py"
        self.process = home.start(sys.executable, "-u", script, self.address, serial, host=host)
        wait_for(lambda: "ready" in self.process.output, "emulated_roku")

    def received(self, kind="keypress"):
        lines = (line.split(" ", 1) for line in self.process.output.splitlines())
        return [line[1] for line in lines if line[0] == kind]
