"""Finding stations in the Radio Browser directory, for which a mock stands in."""

import asyncio
from types import SimpleNamespace

import aiohttp
import pytest
from harness.player import Ears
from harness.processes import wait_for
from harness.radio import Directory
from radios import Order, RadioBrowser
from yarl import URL


@pytest.fixture
def directory(home):
    return Directory(home, host=3)


def test_home_assistants_client_accepts_the_mock(directory):
    async def judge():
        async with aiohttp.ClientSession() as session:
            # The client would ask DNS for a server, and speak HTTPS to it.
            def request(method, url, **options):
                return session.request(method, URL(directory.url).join(url.relative()), **options)

            client = RadioBrowser(user_agent="judge", session=SimpleNamespace(request=request), _host="mock")
            found = await client.search(name="jazz", hide_broken=True, order=Order.CLICK_COUNT, reverse=True)
            assert [(s.name, s.country) for s in found] == [
                ("Harbour Jazz", "United Kingdom"),
                ("Jazz à Minuit", "France"),
            ]
            assert await client.station(uuid=found[1].uuid) == found[1]
            assert await client.station(uuid="0" * 8) is None
            await client.station_click(uuid=found[0].uuid)
            assert len(await client.search(name="", limit=100)) == len(directory.stations)
            assert {c.code: int(c.station_count) for c in await client.countries()}["DE"] == 3
            assert {t.name: int(t.station_count) for t in await client.tags()}["jazz"] == 2

    asyncio.run(judge())


def test_a_station_is_found_and_heard(home, hearthcast, directory):
    home.sound_server()
    ears = Ears(home)
    hearthcast.serve("--name", "Study", "--radio-directory", directory.url)
    hearthcast.wait_for_device("Study")
    found = hearthcast.json("radio", "search", "jazz")
    assert [station["name"] for station in found] == ["Harbour Jazz", "Jazz à Minuit"]
    hearthcast("radio", "play", found[1]["id"])
    wait_for(lambda: ears.pitch() == directory["Jazz à Minuit"].pitch, "the station's tone")
