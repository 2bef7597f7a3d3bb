"""Our Roku client against servers that others wrote, and our simulator against Home Assistant's client."""

import asyncio
import sys
from pathlib import Path

import rokuecp
from harness.peers import EmulatedRoku
from harness.processes import address
from harness.roku import Roku


def test_drives_emulated_roku(home, hearthcast):
    peer = EmulatedRoku(home)
    hearthcast("key", "home", "up", "select", "-d", peer.address)
    hearthcast("type", "a é+")
    hearthcast("key", "right", "--hold", "0.1")
    assert len(hearthcast.json("apps")) == 10
    hearthcast("launch", "emulated", "app", "7")
    hearthcast("power", "on")
    assert peer.received() == ["Home", "Up", "Select", "Lit_a", "Lit_ ", "Lit_é", "Lit_+", "PowerOn"]
    assert peer.received("keydown") == peer.received("keyup") == ["Right"]
    assert peer.received("launch") == ["7"]
    # It has no answer to the query for its player.
    assert hearthcast.json("status")["state"] == "unknown"
    assert "by steps" in hearthcast.fails("volume", "25")


def test_speaks_ecp2_to_aiohttps_websocket_server(home, hearthcast):
    script = Path(__file__).parent / "peers/run_ecp2_server.py"
    peer = home.start(sys.executable, "-u", script, address(2), host=2).wait_for_port(2, 8060)
    hearthcast("key", "home", "é", "space", "select", "-d", address(2))
    assert peer.output.splitlines() == ["Home", "Lit_é", "Lit_ ", "Select"]


def test_home_assistants_client_accepts_the_simulator(home):
    roku = Roku(home)

    async def use():
        async with rokuecp.Roku(roku.address) as client:
            device = await client.update()
            assert (device.info.name, device.info.device_type, device.state.standby) == ("Lounge", "tv", False)
            assert "Kids & Family" in [app.name for app in device.apps] and len(device.channels) == 3
            await client.launch("837", {"contentId": "x"})
            await client.remote("play")
            device = await client.update()
            assert (device.app.name, device.media.paused, device.media.duration) == ("YouTube", True, 600)
            await client.tune("5.1")
            assert (await client.update()).channel.name == "Films"
            await client.remote("poweroff")
            assert (await client.update()).state.standby

    asyncio.run(use())
