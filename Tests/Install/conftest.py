import pytest
from harness.home import Home
from machine import Installed, Machine


@pytest.fixture(scope="module")
def machine(tmp_path_factory):
    """It stays up for a file's tests, each of which goes on from where the one before left it."""
    home = Home(tmp_path_factory.mktemp("machine"))
    machine = Machine(home)
    yield machine
    print(machine.shell("journalctl --no-pager --lines 30 _COMM=hearthcast"))
    home.close()


@pytest.fixture
def hearthcast(home, machine):
    return Installed(home, machine)
