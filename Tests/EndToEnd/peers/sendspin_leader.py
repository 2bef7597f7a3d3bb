"""aiosendspin's server in its strict mode, as the leader of the one player that it finds.

sendspin_leader.py ADDRESS
"""

import asyncio
import logging
import sys

from aiosendspin import noise
from aiosendspin.clock import LoopClock
from aiosendspin.models.types import AudioCodec, PairMethod
from aiosendspin.noise.pairing import PairingAttempt
from aiosendspin.server import AudioFormat, SendspinServer
from scripted import obey

SOURCE = AudioFormat(sample_rate=48000, bit_depth=16, channels=2)


class Leader:
    def __init__(self):
        self.feeder = None
        self.server = SendspinServer(
            asyncio.get_running_loop(),
            noise.Identity.generate(),
            "Strict",
            pairing_store=noise.InMemoryServerPairingStore(),
            allow_noncompliant_clients=False,
            # The sound server keeps this clock too. The raw one drifts from it, so samples could not stay untouched.
            clock=LoopClock(asyncio.get_running_loop()),
        )

    @property
    def player(self):
        [player] = self.server.clients
        return player

    async def state(self):
        """Null until it has met the player."""
        if not self.server.clients or not self.player.info_or_none:
            return None
        player, role = self.player, self.player.role("player@v1")
        return {
            "name": player.name,
            "connected": player.is_connected,
            "paired": player.is_paired,
            "ready": bool(player.is_connected and role and player.available),
            "playing": player.group.has_active_stream,
            "volume": role and role.volume,
            "muted": role and role.muted,
        }

    async def dial(self, url):
        self.server.connect_to_client(url)

    async def approve(self):
        """Its owner's consent to play to a player that is not paired."""
        await self.server.trust_unpaired(self.player.client_id)

    async def pair(self, text):
        token = noise.decode_psk_token(text)
        attempt = PairingAttempt(PairMethod.PAIRING_PSK, pairing_psk=token.pairing_psk, client_id=token.client_id)
        await self.server.initiate_pairing(token.client_id, attempt)

    async def unpair(self):
        await self.server.unpair(self.player.client_id)

    async def format(self, words):
        codec, bits = words.split()
        wanted = AudioFormat(sample_rate=48000, bit_depth=int(bits), channels=2)
        return self.player.role("player@v1").set_preferred_format(wanted, AudioCodec(codec))

    async def play(self, path):
        """Plays a file of raw samples."""
        self.feeder = asyncio.create_task(self.feed(self.player.group.start_stream(), path))

    async def feed(self, stream, path):
        with open(path, "rb") as file:
            while not stream.is_stopped and (sound := file.read(4 * 4800)):
                stream.prepare_audio(sound, SOURCE)
                await stream.commit_audio()
                await stream.sleep_to_limit_buffer(max_buffer_us=3_000_000)

    async def stop(self):
        self.feeder.cancel()
        await self.player.group.stop()

    async def volume(self, level):
        self.player.role("player@v1").set_volume(int(level))

    async def mute(self, word):
        self.player.role("player@v1").set_mute(word == "on")


async def main():
    leader = Leader()
    await leader.server.start_server(host=sys.argv[1], advertise_addresses=[sys.argv[1]])
    await obey(leader)


logging.basicConfig(level=logging.INFO)
asyncio.run(main())
