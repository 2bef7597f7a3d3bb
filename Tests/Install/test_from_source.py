"""A clean Debian with Swift builds a clone, and runs it in each way that needs no package."""

import pytest
from harness.processes import is_listening, wait_for
from machine import CHECKOUT, root_blocks
from main_job import MEDIA, fill, main_job

pytestmark = pytest.mark.timeout(1800)


def test_every_block_that_needs_root_is_followed_by_a_test():
    assert {heading: len(blocks) for heading, blocks in root_blocks().items()} == {
        "Build a package": 1,
        "Or install without a package": 1,
        "On a desktop": 1,
        "On a server": 2,
        "Let it through a firewall": 2,
    }


def test_the_run_command_is_all_the_set_up(home, machine, hearthcast):
    fill(home, machine)
    hub = home.start(*machine.command("make", "run", f"ARGS=--demo --media {MEDIA}"))
    wait_for(lambda: hub.poll() is not None or is_listening(1, 8720), "the build", timeout=1700)
    hub.wait_for_port(1, 8720)
    hearthcast.program = f"{CHECKOUT}/.build/release/hearthcast"
    assert hearthcast.wait_for_device("Simulated TV")["simulated"]
    machine.shell("pkill --exact hearthcast")
    hub.wait(30)


def test_an_install_under_usr_local_runs_as_a_service(home, machine, hearthcast, ears):
    machine.follow("Or install without a package")
    for unit in ("lib/systemd/system", "share/systemd/user"):
        checked = machine.run("systemd-analyze", "verify", "--man=no", f"/usr/local/{unit}/hearthcast.service")
        assert "hearthcast" not in checked.stderr
    machine.follow("On a server", 0)
    machine.follow("On a server", 1)
    main_job(home, hearthcast, ears)

    machine.shell("systemctl disable --now hearthcast; make uninstall")
    assert machine.shell("find /usr/local -type f -name '*hearthcast*'") == ""
    assert (machine / "/var/lib/hearthcast/state.db").exists()


def test_the_package_is_built(machine):
    build, _ = root_blocks()["Build a package"][0].splitlines()
    machine.shell(build, user="robin")
    assert len(list((machine / CHECKOUT).glob(".build/hearthcast_*.deb"))) == 1
