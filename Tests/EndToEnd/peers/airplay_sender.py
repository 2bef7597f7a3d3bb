"""pyatv as a phone that plays by AirPlay. It finds rooms by their announcements."""

import asyncio
import json
import time
from pathlib import Path

import pyatv
from pyatv.interface import MediaMetadata
from pyatv.protocols.dmap import tags
from pyatv.protocols.raop.stream_client import StreamClient
from pyatv.support import rtsp
from scripted import obey
from zeroconf.asyncio import AsyncServiceBrowser, AsyncZeroconf

KIND = "_raop._tcp.local."
# pyatv sends PCM under a line that describes ALAC, which shairport-sync would then decode as that.
rtsp.ANNOUNCE_PAYLOAD = rtsp.ANNOUNCE_PAYLOAD.split("a=fmtp")[0]
# It also gives a title's length in characters, not in bytes, on which shairport-sync crashes.
tags.string_tag = lambda name, text: tags.raw_tag(name, text.encode())


class Phone:
    def __init__(self, zeroconf):
        self.zeroconf, self.names = zeroconf, set()
        self.browser = AsyncServiceBrowser(zeroconf.zeroconf, KIND, handlers=[self.note])
        self.device = self.playing = None

    def note(self, name, state_change, **_):
        (self.names.discard if state_change.name == "Removed" else self.names.add)(name)

    async def rooms(self):
        rooms = {}
        for name in list(self.names):
            if info := await self.zeroconf.async_get_service_info(KIND, name):
                identifier, _, room = name.removesuffix("." + KIND).partition("@")
                text = info.decoded_properties
                rooms[room] = {"id": identifier, "address": info.parsed_addresses()[0], "port": info.port, "text": text}
        return rooms

    async def play(self, argument):
        """Starts a file, and returns when it did so by the machine's clock."""
        wish = json.loads(argument)
        room = (await self.rooms())[wish["room"]]
        # pyatv's own scan takes all rooms at one address for one device.
        found = pyatv.conf.AppleTV(room["address"], wish["room"])
        service = pyatv.conf.ManualService(room["id"], pyatv.Protocol.RAOP, room["port"], room["text"])
        service.password = wish.get("password")
        found.add_service(service)
        started = time.monotonic()
        self.device = await pyatv.connect(found, asyncio.get_running_loop())
        await self.device.audio.set_volume(wish.get("volume", 100))
        cover = Path(wish["cover"]).read_bytes() if "cover" in wish else None
        names = MediaMetadata(wish.get("title"), wish.get("artist"), wish.get("album"), cover)
        self.playing = asyncio.create_task(self.device.stream.stream_file(wish["file"], metadata=names))
        return started

    async def volume(self, level):
        await self.device.audio.set_volume(float(level))

    async def retitle(self, title):
        """As at the start of the next song."""
        client: StreamClient = self.device.stream.main_instance.playback_manager.stream_client
        place = client.context.rtsp_session, client.context.rtpseq, client.context.rtptime
        await client.rtsp.set_metadata(*place, MediaMetadata(title, "Another"))

    async def pause(self):
        """As an iPhone does: it flushes, and then goes on with silence."""
        client: StreamClient = self.device.stream.main_instance.playback_manager.stream_client
        send = client._protocol.send_audio_packet
        client._protocol.send_audio_packet = lambda transport, header, sound: send(transport, header, bytes(len(sound)))
        self.resuming = lambda: setattr(client._protocol, "send_audio_packet", send)
        place = f"seq={client.context.rtpseq};rtptime={client.context.rtptime}"
        await client.rtsp.flush(headers={"RTP-Info": place})

    async def resume(self):
        self.resuming()

    async def outcome(self):
        """Waits for the end: "played", or the kind of error."""
        try:
            await self.playing
            return "played"
        except Exception as error:
            return type(error).__name__
        finally:
            await asyncio.gather(*self.device.close())

    async def stop(self):
        await self.device.remote_control.stop()
        return await self.outcome()


async def main():
    async with AsyncZeroconf() as zeroconf:
        await obey(Phone(zeroconf))


asyncio.run(main())
