"""What can be shown of installing without a clean machine. `make test-install` shows the rest."""

import re
import xml.etree.ElementTree as ElementTree
from pathlib import Path

from harness.peers import gmediarender
from harness.processes import ROOT, wait_for
from harness.screens import Desktop, Share, wait_for_picture
from harness.webrtc import SMALL, Viewer


def test_a_firewall_that_opens_only_the_profiles_ports_is_not_in_the_way(home, hearthcast):
    service = ElementTree.fromstring(home.run(ROOT / "packaging/firewall", "firewalld").stdout)
    ports = [(port.get("protocol"), port.get("port")) for port in service.iter("port")]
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
