import pytest
from harness.home import Home
from harness.player import Ears
from machine import Installed, Machine


@pytest.fixture(scope="module")
def machine(tmp_path_factory):
    """It stays up for a file's tests, each of which goes on from where the one before left it."""
    home = Home(tmp_path_factory.mktemp("machine"))
    machine = Machine(home)
    yield machine
    print(machine.shell("journalctl --no-pager --lines 30 _COMM=hearthcast"))
    home.close()


@pytest.fixture(scope="module")
def ears(tmp_path_factory):
    """What is heard from the Kitchen, a gmediarender that takes no FLAC. It is started only once, since it can crash
    if a hub that knows it calls while it starts."""
    home = Home(tmp_path_factory.mktemp("kitchen"))
    home.sound_server()
    options = ["--mime-filter=audio,-audio/*,-audio/x-flac,-audio/flac", "--gstout-audiosink=pulsesink"]
    home.start("gmediarender", "-I", "eth0", "-p", 49494, "-f", "Kitchen", *options, host=3).wait_for_port(3, 49494)
    yield Ears(home)
    home.close()


@pytest.fixture
def hearthcast(home, machine):
    return Installed(home, machine)
