"""Fixtures for tests that run the real executable against programs that others wrote, on a sealed network."""

import os

import pytest
from harness.browser import Browsers
from harness.home import Home


def pytest_sessionstart(session):
    if os.environ.get("SEALED_LAN") != "1":
        pytest.exit("these tests multicast and scan: run them with `make test` or inside scripts/lan", returncode=2)


@pytest.fixture
def home(tmp_path):
    """The network's machines. Whatever a test starts on them ends with it."""
    home = Home(tmp_path)
    yield home
    home.close()


@pytest.fixture
def hearthcast(home):
    """The product on the first machine, with a fresh state folder and no hub running yet."""
    return home.hearthcast()


@pytest.fixture
def browsers(home):
    with Browsers(home) as browsers:
        yield browsers
