"""What can be shown of installing without a clean machine. `make test-install` shows the rest."""

import re
import xml.etree.ElementTree as ElementTree
from pathlib import Path

from harness.peers import gmediarender
from harness.processes import ROOT, wait_for
from harness.screens import Desktop, Share, wait_for_picture
from harness.webrtc import SMALL, Viewer


def profile(home):
    service = ElementTree.fromstring(home.run(ROOT / "packaging/firewall", "firewalld").stdout)
    return [(port.get("protocol"), port.get("port")) for port in service.iter("port")]


def test_every_port_of_a_busy_hub_is_in_the_table(home, hearthcast):
    def row(protocol, port):
        for kind, ports in table:
            if kind == protocol and int(ports.split("-")[0]) <= port <= int(ports.split("-")[-1]):
                return f"{kind} {ports}"
        return f"{protocol} {port} is in no row"

    def rows_in_use():
        sockets = re.findall(
            r"^(tcp|udp) .*? (?:0\.0\.0\.0|192\.168\.77\.1):(\d+) ", home.run("ss", "-lntu").stdout, re.M
        )
        return {row(protocol, int(port)) for protocol, port in sockets}

    table = profile(home)
    home.simulate("roku", "Den", host=2)
    gmediarender(home)
    hearthcast.serve()
    for device in ("Den", "Kitchen"):
        hearthcast.wait_for_device(device)
    for service in ("airplay", "homekit"):
        hearthcast(service, "on", "-d", "Kitchen")
    hearthcast.start("listen", "--on", "Kitchen", "-d", "Den")
    Share(hearthcast, Desktop(home, SMALL).env)
    # A lone command's, and those that are open only while AirPlay sound flows.
    idle = {"tcp 8870-8899", "udp 8731-8732", "udp 16000-16499"}
    expected = {f"{kind} {ports}" for kind, ports in table} - idle
    wait_for(lambda: expected <= rows_in_use(), "each row to be used")
    assert rows_in_use() == expected


def test_a_firewall_that_opens_only_the_profiles_ports_is_not_in_the_way(home, hearthcast):
    ports = profile(home)
    [for_ufw] = re.findall(r"ports=(.*)", home.run(ROOT / "packaging/firewall", "ufw").stdout)
    assert for_ufw.split("|") == [f"{port.replace('-', ':')}/{protocol}" for protocol, port in ports]
    gmediarender(home)
    allowed = "".join(f"{protocol} dport {port} accept; " for protocol, port in ports)
    home.firewall(f"ct state established,related accept; iif lo accept; {allowed} drop")

    # With no hub running, the command itself hears the answers to its search, and serves the file.
    assert {"multicast", "events"} <= {f["topic"] for f in hearthcast.json("doctor") if f["verdict"] == "ok"}
    hearthcast.start("play", home.tone("song.flac"), "-d", "Kitchen")
    onlooker = home.hearthcast(host=2)
    wait_for(lambda: (onlooker.json("status", "-d", "192.168.77.3")["position"] or 0) >= 1, "the song")
    screen = Desktop(home, SMALL).paint("#e0c080")
    share = Share(hearthcast, screen.env, "--approve", "all")
    wait_for_picture(screen.picture, Viewer(home, "H264").post(share.link + "whep").picture)


def test_without_apt_make_lists_what_is_missing_and_stops(home):
    programs = home.folder / "bin"
    programs.mkdir()
    for folder in reversed(home.env["PATH"].split(":")):
        for program in Path(folder).glob("*"):
            if program.name not in ("apt-get", "vips"):
                (programs / program.name).unlink(missing_ok=True)
                (programs / program.name).symlink_to(program)

    def make(prelude):
        command = ["unshare", "--mount", "sh", "-ec", f"{prelude}; make deps"]
        done = home.run(*command, cwd=ROOT, env={"PATH": str(programs)}, check=False)
        return done.returncode, re.findall(r"Missing for .*: (.*), which Debian has in (.*)", done.stderr)

    assert make("true") == (0, [("vips", "libvips-tools")])
    hidden = make("mount -t tmpfs none /usr/include/taglib; mount -t tmpfs none /usr/include/srtp2")
    assert hidden == (
        2,
        [("taglib/taglib.h", "libtag1-dev"), ("srtp2/srtp.h", "libsrtp2-dev"), ("vips", "libvips-tools")],
    )
