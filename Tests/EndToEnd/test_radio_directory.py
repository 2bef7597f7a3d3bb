"""Finding stations in the Radio Browser directory, for which a mock stands in."""

import asyncio
import io
from types import SimpleNamespace

import aiohttp
import pytest
from harness.player import Ears
from harness.processes import wait_for
from harness.radio import MARKUP, Directory
from PIL import Image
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


def serve(hearthcast, directory):
    hub = hearthcast.serve("--name", "Study", "--radio-directory", directory.url)
    hearthcast.wait_for_own_player("Study")
    return hub


def names(hearthcast, *words):
    return [station["name"] for station in hearthcast.json("radio", "search", *words)]


def logo(hearthcast, listed):
    return hearthcast.request("GET", listed["artwork"].removeprefix("/api/v1"))


def test_searching_by_name_country_and_genre(hearthcast, directory):
    serve(hearthcast, directory)
    assert names(hearthcast, "jazz") == ["Harbour Jazz", "Jazz à Minuit"]
    assert names(hearthcast, "rock", "&", "soul") == ["Northern Rock & Soul"]
    assert names(hearthcast, "みなと") == ["みなと FM"]
    assert names(hearthcast, "--genre", "Pop") == ["Radio Nordlicht", "みなと FM"]
    assert names(hearthcast, "--country", "de", "--start", 1, "--count", 1) == ["Klassik am Fluss"]
    assert names(hearthcast, "--country", "norway", "--genre", "folk") == ["Fjord Folk"]
    assert "radio countries" in hearthcast.fails("radio", "search", "--country", "Atlantis")
    assert hearthcast.json("radio", "countries")[0] == {"id": "FR", "name": "France", "stations": 2}
    assert {"id": "jazz", "name": "jazz", "stations": 2} in hearthcast.json("radio", "genres")
    assert all("limit" in call["query"] and "hearthcast" in call["agent"].lower() for call in directory.requests)


def test_a_station_is_heard_and_saved_and_plays_without_the_directory(home, hearthcast, directory):
    home.sound_server()
    ears, hub = Ears(home), serve(hearthcast, directory)
    harbour, minuit = directory["Harbour Jazz"], directory["Jazz à Minuit"]
    for route in (
        "/stations",
        "/favourites",
        "/history",
        "/alarms",
        "/continue",
        "/named?name=jazz",
        "/search?text=jazz",
    ):
        hearthcast.api("GET", route)
    hearthcast("doctor", check=False)
    assert directory.requests == []

    hearthcast("radio", "play", minuit.id)
    wait_for(lambda: ears.pitch() == minuit.pitch, "the station's tone")
    wait_for(lambda: f"/json/url/{minuit.id}" in [call["path"] for call in directory.requests], "the click")
    assert hearthcast.json("favourite", "add")["title"] == minuit.name
    saved = hearthcast.json("radio", "save", harbour.id)
    assert hearthcast.json("radio", "save", harbour.id) == saved
    hub.stop()

    directory.stop()
    directory.requests.clear()
    serve(hearthcast, directory)
    hearthcast("play", "harbour", "jazz")
    wait_for(lambda: ears.pitch() == harbour.pitch, "the saved station")
    assert hearthcast.json("favourite", "add")["station"] == saved["id"]
    for listed in hearthcast.json("radio")[0], hearthcast.json("status"), hearthcast.json("favourite")[0]:
        assert Image.open(io.BytesIO(logo(hearthcast, listed).body)).getpixel((5, 5)) == harbour.colour
    hearthcast("favourite", "play", "minuit")
    wait_for(lambda: ears.pitch() == minuit.pitch, "the favourite")
    assert directory.requests == []
    assert "Saved stations play without" in hearthcast.fails("radio", "search", "jazz")
    hearthcast("radio", "remove", "harbour")
    assert [pick["title"] for pick in hearthcast.json("favourite")] == [minuit.name]
    directory.start()
    assert names(hearthcast, "fado") == ["Onda do Fado"]


def test_badly_edited_entries_have_a_browsers_rights_even_from_the_command_line(home, hearthcast, directory):
    home.sound_server()
    home.tone("private.mp3")
    serve(hearthcast, directory)
    found = {station["name"]: station for station in hearthcast.json("radio", "search", "--genre", "odd")}
    assert [name[:8] for name in found] == ["Odd Logo", "Odd Redi", "Odd List", "Odd Line"]
    assert "\x1b" not in hearthcast("radio", "search", "odd").stdout
    assert hearthcast.json("radio", "save", directory[MARKUP].id)["name"] == MARKUP
    assert hearthcast.json("radio", "play", MARKUP)["title"] == MARKUP

    assert "artwork" not in found["Odd Logo"]
    assert hearthcast.json("radio", "play", found["Odd Logo"]["id"])["artwork"] is None
    assert logo(hearthcast, found["Odd Redirect"]).status != 200
    for name in "Odd Loopback", "Odd File":
        for verb in "play", "save":
            assert "no station with that id" in hearthcast.fails("radio", verb, directory[name].id)
    for name in "Odd Redirect", "Odd List":
        hearthcast.fails("radio", "play", directory[name].id)
        hearthcast("radio", "save", directory[name].id)
        hearthcast.fails("radio", "play", name)
    assert directory.private.requests == []
