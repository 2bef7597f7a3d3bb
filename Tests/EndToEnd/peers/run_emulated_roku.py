"""Runs emulated_roku at ADDRESS with SERIAL, and prints a line for each command that it gets."""

import asyncio
import sys

from emulated_roku import EmulatedRokuCommandHandler, EmulatedRokuServer


class Printer(EmulatedRokuCommandHandler):
    def on_keydown(self, roku_usn, key):
        print("keydown", key)

    def on_keyup(self, roku_usn, key):
        print("keyup", key)

    def on_keypress(self, roku_usn, key):
        print("keypress", key)

    def launch(self, roku_usn, app_id):
        print("launch", app_id)


async def main(address, serial):
    await EmulatedRokuServer(asyncio.get_running_loop(), Printer(), serial, address, 8060, bind_multicast=True).start()
    print("ready")
    await asyncio.Event().wait()


asyncio.run(main(*sys.argv[1:]))
