"""aiohomekit as a phone's Home app. It keeps its pairings in the file that it is given."""

import asyncio
import json
import sys
from pathlib import Path

from aiohomekit import Controller
from aiohomekit.zeroconf import ZeroconfServiceListener
from scripted import obey
from zeroconf.asyncio import AsyncServiceBrowser, AsyncZeroconf

KIND = "_hap._tcp.local."


def short(uuid):
    return uuid.split("-")[0].lstrip("0").upper()


class HomeApp:
    def __init__(self, controller, keychain):
        self.controller, self.keychain = controller, keychain
        self.pairing, self.heard = None, []

    async def announcement(self, name):
        """Asked afresh, since zeroconf tells nobody of a record that it has held before."""
        async with AsyncZeroconf() as fresh:
            info = await fresh.async_get_service_info(KIND, f"{name}.{KIND}", 1000)
            return info and info.decoded_properties | {"port": info.port}

    async def pair(self, argument):
        code, _, name = argument.partition(" ")
        while True:
            async for found in self.controller.async_discover():
                if found.description.name == name:
                    self.use(await (await found.async_start_pairing(name))(code))
                    self.keychain.write_text(json.dumps(self.pairing.pairing_data))
                    return
            await asyncio.sleep(0.1)

    async def connect(self):
        """With the saved pairing, on a new connection."""
        if self.pairing:
            await self.pairing.shutdown()
        saved = json.loads(self.keychain.read_text())
        await self.controller.async_find(saved["AccessoryPairingID"].lower())
        self.use(self.controller.load_pairing("saved", saved))
        await self.layout()

    def use(self, pairing):
        self.pairing = pairing
        pairing.dispatcher_connect(
            lambda event: self.heard.extend([iid, it["value"]] for (_, iid), it in event.items())
        )

    async def layout(self):
        """Each service's type, with the instance id and value of each of its characteristics by their types."""
        [accessory] = await self.pairing.list_accessories_and_characteristics()
        return [
            [short(service["type"]), {short(c["type"]): [c["iid"], c.get("value")] for c in service["characteristics"]}]
            for service in accessory["services"]
        ]

    async def read(self, iid):
        return (await self.pairing.get_characteristics([(1, int(iid))]))[1, int(iid)]["value"]

    async def write(self, argument):
        """Returns the statuses of those that were refused."""
        refused = await self.pairing.put_characteristics([(1, iid, value) for iid, value in json.loads(argument)])
        return [each["status"] for each in refused.values() if each["status"]]

    async def subscribe(self, argument):
        await self.pairing.subscribe([(1, iid) for iid in json.loads(argument)])

    async def events(self):
        return self.heard


async def main():
    async with AsyncZeroconf() as zeroconf:
        AsyncServiceBrowser(zeroconf.zeroconf, [KIND, "_hap._udp.local."], listener=ZeroconfServiceListener())
        async with Controller(async_zeroconf_instance=zeroconf) as controller:
            await obey(HomeApp(controller, Path(sys.argv[1])))


asyncio.run(main())
