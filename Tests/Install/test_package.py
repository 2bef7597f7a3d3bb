"""The package on a clean Debian without Swift, by the manual's own commands."""

import json
import shutil
import ssl

import pytest
from harness.hearthcast import request
from harness.iphone import HomeApp, Sender
from harness.peers import EmulatedRoku
from harness.processes import is_listening, wait_for
from machine import root_blocks
from main_job import MEDIA, fill, main_job

pytestmark = pytest.mark.timeout(900)


def install(machine):
    _, command = root_blocks()["Build a package"][0].splitlines()
    machine.shell(command, user="robin")


def service(machine, name, *manager):
    user = "robin" if manager else "root"
    return machine.run("systemctl", *manager, "show", "--value", "-p", name, "hearthcast", user=user).stdout.strip()


def software(hearthcast):
    findings = json.loads(hearthcast("doctor", "--json", check=False).stdout)
    return [(f["verdict"], f["message"]) for f in findings if f["topic"] in ("software", "services")]


def test_it_installs_and_an_upgrade_keeps_the_state_the_pairings_and_the_service(home, machine, hearthcast):
    """The first release cannot be built for Debian 13, so there the package replaces itself."""
    assert not (machine / "/opt/swift").exists()
    fill(home, machine)
    is_upgrade = machine.release == "bookworm"
    machine.shell("apt-get install /srv/released.deb") if is_upgrade else install(machine)
    machine.follow("On a server", 0)
    # The first release's service counts as started before it listens.
    wait_for(lambda: is_listening(1, 8720), "the service")
    machine.follow("On a server", 1)
    roku = EmulatedRoku(home)
    hearthcast("devices", "add", "192.168.77.2")
    hearthcast("devices", "rename", "192.168.77.2", "Den")
    hearthcast("playlist", "create", "Dîner")
    former = hearthcast.api("GET", "/hub")["version"], service(machine, "MainPID")

    install(machine) if is_upgrade else machine.shell("dpkg --install .build/hearthcast_*.deb")
    assert (service(machine, "ActiveState"), service(machine, "UnitFileState")) == ("active", "enabled")
    assert service(machine, "MainPID") != former[1]
    assert [playlist["name"] for playlist in hearthcast.json("playlist")] == ["Dîner"]
    # By the token that the former version gave out.
    assert (hearthcast.api("GET", "/hub")["version"] != former[0]) == is_upgrade
    assert hearthcast.api("GET", "/media")["folders"] == [MEDIA]
    hearthcast.api("POST", "/devices/Den/keys", {"keys": ["home"]})
    assert roku.received() == ["Home"]


def test_the_service_does_the_main_job_with_only_what_the_package_depends_on(home, machine, hearthcast, ears):
    main_job(home, hearthcast, ears)
    [needed, *optional] = software(hearthcast)
    assert needed[0] == "ok" and [verdict for verdict, _ in optional] == ["note", "note"]
    recommended = machine.shell("dpkg-query --show --showformat '${Recommends}' hearthcast").split(", ")
    for program in ("shairport-sync", "yt-dlp"):
        assert program in recommended and program in str(optional)
    machine.run("apt-get", "install", *recommended, user="root")
    assert software(hearthcast) == [needed]


def test_the_service_is_confined_and_closed_to_strangers(home, machine, hearthcast, ears):
    machine.shell("systemd-analyze security --threshold=25 hearthcast")
    assert "priority" not in machine.shell(f"journalctl _PID={service(machine, 'MainPID')}")
    machine.shell("useradd --create-home stranger; chmod 700 /home/robin")
    shutil.copy(home.tone("song.mp3", 60, 700), machine / "/home/robin/Private.mp3")
    shutil.copy(home.folder / "song.mp3", machine / "/var/lib/hearthcast/secret.mp3")
    hearthcast.wait_for_device("Kitchen")
    hearthcast("play", "/home/robin/Private.mp3", "-d", "Kitchen")
    wait_for(lambda: ears.pitch() == 700, "a file that only the command can read")
    assert "denied" in hearthcast.fails("play", "/var/lib/hearthcast/secret.mp3", "-d", "Kitchen")
    hearthcast("stop", "-d", "Kitchen")
    machine.shell("chmod 755 /home/robin")
    assert not (machine / "/home/robin/.local/state/hearthcast").exists()
    assert "join the group hearthcast" in machine.run("hearthcast", "pair", "list", user="stranger").stderr


def test_the_service_runs_its_children_and_opens_its_ports_behind_ufw(home, machine, hearthcast, ears):
    # This machine is also the sealed network's switch, which must go on passing the others' packets.
    machine.shell("apt-get install ufw; sed -i '/FORWARD_POLICY/s/DROP/ACCEPT/' /etc/default/ufw")
    machine.shell("ufw --force enable")
    assert not is_reached(home)
    machine.follow("Let it through a firewall", 0)
    machine.shell("systemctl restart hearthcast")
    main_job(home, hearthcast, ears)

    hearthcast.wait_for_device("Kitchen")
    hearthcast("airplay", "on", "-d", "Kitchen")
    Sender(home).play("Kitchen", home.tone("phone.wav", 30, 600))
    wait_for(lambda: ears.pitch() == 600, "AirPlay, through shairport-sync")
    hearthcast("airplay", "off", "-d", "Kitchen")

    phone = HomeApp(home, home.folder / "keychain.json")
    phone.pair(hearthcast.json("homekit", "on", "-d", "Kitchen"))
    assert phone("layout")

    home.tone("episode.mp3", 30, 800)
    (home.folder / "page.html").write_text("<html><title>A podcast</title><audio src='episode.mp3'></audio></html>")
    site = home.start("python3", "-m", "http.server", "-d", home.folder, 8000, host=4).wait_for_port(4, 8000)
    hearthcast("play", "http://192.168.77.4:8000/page.html", "-d", "Kitchen")
    wait_for(lambda: ears.pitch() == 800, f"a page's sound, through yt-dlp: {site.output}")
    hearthcast("stop", "-d", "Kitchen")
    assert "BEGIN CERTIFICATE" in ssl.get_server_certificate(("192.168.77.1", 8743), timeout=10)
    machine.shell("ufw disable")


def is_reached(home):
    return home.run("curl", "--max-time", 3, "http://192.168.77.1:8720", host=4, check=False).returncode == 0


def test_the_profile_for_firewalld(home, machine, hearthcast, ears):
    machine.shell("apt-get install firewalld; systemctl start firewalld; firewall-cmd --state")
    assert not is_reached(home)
    machine.follow("Let it through a firewall", 1)
    assert is_reached(home)
    main_job(home, hearthcast, ears)
    machine.shell("systemctl disable --now firewalld")


def test_a_backup_moves_the_home_from_the_service_to_a_desktop(machine, hearthcast):
    hearthcast("backup", "/home/robin/home.backup")
    hearthcast("playlist", "delete", "Dîner")
    hearthcast("restore", "/home/robin/home.backup")
    assert service(machine, "NRestarts") == "0"
    assert [playlist["name"] for playlist in hearthcast.json("playlist")] == ["Dîner"]
    token = {"Authorization": f"Bearer {hearthcast.token}"}
    hearthcast("backup", "/home/robin/home.backup")

    machine.shell("systemctl disable --now hearthcast; systemctl start user@1000")
    as_root = ["hearthcast", "--state-dir", "/var/lib/hearthcast", "restore", "/home/robin/home.backup"]
    assert "sudo -u hearthcast" in machine.run(*as_root, user="root", check=False).stderr
    machine.shell("mkdir ~/Music", user="robin")
    machine.follow("On a desktop")
    assert hearthcast.json("media")["folders"] == ["/home/robin/Music"]
    hearthcast("restore", "/home/robin/home.backup")
    assert request("192.168.77.1", 8720, "GET", "/api/v1/media", headers=token).json["folders"] == [MEDIA]


def test_an_upgrade_restarts_a_desktops_hub_and_removal_keeps_the_state(machine):
    former = service(machine, "MainPID", "--user")
    machine.shell("dpkg --install .build/hearthcast_*.deb")
    assert service(machine, "MainPID", "--user") not in (former, "0")
    machine.shell("apt-get remove hearthcast")
    assert (machine / "/var/lib/hearthcast/state.db").exists()
