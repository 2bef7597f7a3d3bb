"""aiosendspin's client as a player with a display and buttons. Its speaker is a file of 48 kHz 16-bit stereo."""

import argparse
import asyncio
import dataclasses
import json
import logging
from collections import deque

import av
from aiosendspin import noise
from aiosendspin.client import ClientListener, SendspinClient, client, connection
from aiosendspin.models.player import ClientHelloPlayerSupport, SupportedAudioFormat
from aiosendspin.models.types import AudioCodec, MediaCommand, PlayerCommand, Roles
from scripted import obey

RATE = 48000
TICK = 0.02
# The library passes packets on undecoded, yet refuses to ask for Opus. No Sendspin player on PyPI takes it.
client.DECODABLE_CODECS = connection.DECODABLE_CODECS = tuple(AudioCodec)


class Player:
    def __init__(self, options):
        self.options = options
        self.waiting, self.decoder, self.shown = deque(), None, {}
        self.identity, self.secret = noise.Identity.generate(), noise.generate_psk()

    async def start(self):
        options, store = self.options, noise.InMemoryClientPairingStore()
        terms = dataclasses.replace(await store.get_pairing_config(), unpaired_access_enabled=not options.paired_only)
        await store.store_pairing_config(terms)
        await store.set_pairing_psk(noise.PairingPsk(psk_id=noise.psk_id_for(self.secret), psk=self.secret))
        wanted = SupportedAudioFormat(codec=AudioCodec(options.codec), channels=2, sample_rate=RATE, bit_depth=16)
        commands = [PlayerCommand.VOLUME, PlayerCommand.MUTE]
        self.client = SendspinClient(
            self.identity,
            options.name,
            [Roles.PLAYER, Roles.METADATA, Roles.CONTROLLER],
            pairing_store=store,
            player_support=ClientHelloPlayerSupport([wanted], 2_000_000, supported_commands=commands),
            cipher_suite=noise.NoiseCipherSuite[options.cipher],
        )
        self.client.add_stream_start_listener(self.begin)
        self.client.add_audio_chunk_listener(self.take)
        self.client.add_stream_clear_listener(lambda _: self.waiting.clear())
        self.client.add_stream_end_listener(lambda _: self.waiting.clear())
        self.client.add_disconnect_listener(self.waiting.clear)
        self.client.add_metadata_listener(lambda state: self.show(state, "metadata"))
        self.client.add_controller_state_listener(lambda state: self.show(state, "controller"))
        self.client.add_server_command_listener(self.set_loudness)
        self.volume, self.muted = 100, False
        await ClientListener(self.identity.peer_id, self.client.attach_websocket, client_name=options.name).start()

    def begin(self, _):
        self.decoder = None

    def take(self, time, packet, form, *_):
        if form.codec != AudioCodec.PCM:
            if not self.decoder:
                self.decoder = av.CodecContext.create({"opus": "libopus", "flac": "flac"}[form.codec.value], "r")
                self.decoder.sample_rate, self.decoder.layout = RATE, "stereo"
                self.decoder.extradata = form.codec_header
            packet = b"".join(frame.to_ndarray().tobytes() for frame in self.decoder.decode(av.Packet(packet)))
        self.waiting.append((time, packet))

    def show(self, state, part):
        if state and getattr(state, part):
            self.shown[part] = json.loads(getattr(state, part).to_json())

    def set_loudness(self, order):
        self.volume = self.volume if order.player.volume is None else order.player.volume
        self.muted = self.muted if order.player.mute is None else order.player.mute
        asyncio.ensure_future(self.client.send_player_state(available=True, volume=self.volume, muted=self.muted))

    async def play(self, speaker):
        """Writes each packet once it is due, and silence while there is none."""
        while True:
            if not self.waiting:
                speaker.write(bytes(4 * int(RATE * TICK)))
            while self.waiting and self.client.compute_play_time(self.waiting[0][0]) <= self.client.now_us():
                speaker.write(self.waiting.popleft()[1])
            await asyncio.sleep(TICK)

    async def token(self):
        encode = getattr(noise, "encode_psk_token", None) or noise.encode_token
        return encode(noise.PSKPairingToken(self.identity.peer_id, self.secret))

    async def state(self):
        key = self.client.noise_psk
        return self.shown | {"volume": self.volume, "muted": self.muted, "key": key and key.category.name}

    async def press(self, button):
        """A command's name, and perhaps its values as a JSON object."""
        name, _, values = button.partition(" ")
        await self.client.send_group_command(MediaCommand(name), **json.loads(values or "{}"))

    async def leave(self):
        await self.client.send_leave()


async def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name")
    parser.add_argument("speaker")
    parser.add_argument("--codec", default="pcm")
    parser.add_argument("--cipher", default="CHACHAPOLY")
    parser.add_argument("--paired-only", action="store_true")
    player = Player(parser.parse_args())
    await player.start()
    with open(player.options.speaker, "wb", buffering=0) as speaker:
        playing = asyncio.create_task(player.play(speaker))
        await obey(player)
        playing.cancel()


logging.basicConfig(level=logging.INFO)
asyncio.run(main())
