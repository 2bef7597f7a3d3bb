"""The installed product doing its main job, away from the checkout. `make test-install` prepares and runs these."""

import json
import os
import re
import shutil
from pathlib import Path

import pytest
from harness.hearthcast import request
from harness.peers import EmulatedRoku, gmediarender
from harness.processes import wait_for

ROOT = Path(os.environ["HEARTHCAST_ROOT"])
PREFIX = Path(os.environ["HEARTHCAST_PREFIX"])


def main_job(home, run, song):
    roku = EmulatedRoku(home)
    gmediarender(home)
    wait_for(lambda: {"192.168.77.2", "192.168.77.3"} <= {d["address"] for d in json.loads(run("devices", "--json"))})
    run("key", "home", "up", "select")
    assert roku.received() == ["Home", "Up", "Select"]
    run("play", song, "-d", "kitch")
    wait_for(lambda: (json.loads(run("status", "--json", "-d", "kitch"))["position"] or 0) >= 2)
    assert b"<script" in request("192.168.77.1", 8720, "GET", "/").body


@pytest.fixture
def as_user(home):
    """The start of a command line that runs a program inside the clean system as one of its users."""
    for kind, folder in [("proc", "proc"), ("tmpfs", "run")]:
        home.run("mount", "-t", kind, kind, ROOT / folder)
        home.undo.append(lambda folder=folder: home.run("umount", "--lazy", ROOT / folder))

    def as_user(name):
        become = ["setpriv", "--reuid", name, "--regid", name, "--init-groups", "--reset-env", "--no-new-privs"]
        return ["chroot", ROOT, *become]

    return as_user


def test_an_ordinary_user_casts_a_private_file_through_the_service(home, as_user):
    assert not (ROOT / "opt/swift").exists() and not list(ROOT.glob("usr/lib/**/libswift*"))
    setup = """
        useradd --create-home --groups hearthcast member && useradd --create-home stranger && chmod 700 /home/member
        install -d -o hearthcast -g hearthcast -m 700 /var/lib/hearthcast
        install -d -o hearthcast -g hearthcast -m 750 /run/hearthcast
    """
    home.run("chroot", ROOT, "sh", "-ec", setup)
    shutil.copy(home.tone("song.flac"), ROOT / "home/member/Tom & Jérry.flac")
    shutil.copy(home.folder / "song.flac", ROOT / "var/lib/hearthcast/secret.flac")
    [command] = re.findall(r"ExecStart=(.*)", (ROOT / "usr/lib/systemd/system/hearthcast.service").read_text())
    home.start(*as_user("hearthcast"), *command.split(), umask=0o077).wait_for_port(1, 8720)

    def member(*words):
        return home.run(*as_user("member"), "hearthcast", *words).stdout

    main_job(home, member, "/home/member/Tom & Jérry.flac")
    assert {f["topic"] for f in json.loads(member("doctor", "--json")) if f["verdict"] == "ok"} >= {"software"}
    assert not (ROOT / "home/member/.local/state/hearthcast").exists()
    refused = home.run(*as_user("member"), "hearthcast", "play", "/var/lib/hearthcast/secret.flac", check=False)
    assert refused.returncode != 0
    assert "join the group hearthcast" in home.run(*as_user("stranger"), "hearthcast", "pair", "list").stderr


def test_an_install_from_a_clone_runs(home):
    program = PREFIX / "bin/hearthcast"
    home.start(program, "serve", cwd="/").wait_for_port(1, 8720)
    main_job(home, lambda *words: home.run(program, *words, cwd="/").stdout, home.tone("song.flac"))
    assert (home.folder / ".local/state/hearthcast/state.db").exists()


def test_the_units_are_valid_and_the_service_is_confined(home):
    system, user = PREFIX / "lib/systemd/system/hearthcast.service", PREFIX / "share/systemd/user/hearthcast.service"
    for unit in (system, user):
        assert "hearthcast" not in home.run("systemd-analyze", "verify", "--man=no", unit).stderr
    home.run("systemd-analyze", "security", "--offline=true", "--threshold=25", system)
