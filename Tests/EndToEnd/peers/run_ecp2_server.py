"""A minimal ECP-2 device on aiohttp's WebSocket server, at ADDRESS. It prints each key that it gets."""

import base64
import hashlib
import sys

from aiohttp import web

INFO = b"<device-info><serial-number>AIOHTTP1</serial-number></device-info>"
CHALLENGE = "q+/9Zk3xT0mB7uWc1sHdLg=="
# Other clients store this form, and derive the challenge's suffix from it.
STORED = "95E610D0-7C29-44EF-FB0F-97F1FCE4C297"
SUFFIX = "".join(digit if digit == "-" else f"{(24 - int(digit, 16)) % 16:X}" for digit in STORED)


async def device_info(request):
    return web.Response(body=INFO, content_type="text/xml")


async def session(request):
    socket = web.WebSocketResponse(protocols=["ecp-2"], autoping=False)
    await socket.prepare(request)
    await socket.send_json({"notify": "authenticate", "param-challenge": CHALLENGE})
    answer = base64.b64encode(hashlib.sha1((CHALLENGE + SUFFIX).encode()).digest()).decode()
    message = await socket.receive_json()
    assert message["param-response"] == answer
    while True:
        await socket.ping(b"there?")
        assert (await socket.receive()).data == b"there?"
        await socket.send_json({"response": message["request"], "response-id": message["request-id"], "status": "200"})
        received = await socket.receive()
        if received.type != web.WSMsgType.TEXT:
            return socket
        message = received.json()
        if "param-key" in message:
            print(message["param-key"])


app = web.Application()
app.add_routes([web.get("/query/device-info", device_info), web.get("/ecp-session", session)])
web.run_app(app, host=sys.argv[1], port=8060, print=None)
