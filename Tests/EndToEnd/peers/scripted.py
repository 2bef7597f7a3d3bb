"""What our scripts around other people's libraries share: they take orders as the simulators do."""

import asyncio
import json
import logging
import sys


async def obey(peer):
    """Reads lines of a verb and an argument, calls the peer's method of that name, and prints its answer as JSON."""
    print('"ready"', flush=True)
    while line := await asyncio.to_thread(sys.stdin.readline):
        verb, _, argument = line.strip().partition(" ")
        try:
            answer = await getattr(peer, verb)(*filter(None, [argument]))
        except Exception as error:
            logging.info("%s failed", verb, exc_info=True)
            answer = {"error": repr(error)}
        print(json.dumps(answer), flush=True)
