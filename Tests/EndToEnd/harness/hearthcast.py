"""The product, as a user meets it: its commands and its API."""

import http.client
import json
from dataclasses import dataclass
from functools import cached_property

from .processes import address, wait_for


@dataclass
class Reply:
    status: int
    headers: http.client.HTTPMessage
    body: bytes

    @property
    def json(self):
        return json.loads(self.body)


def request(host, port, method, path, body=None, headers=None):
    connection = http.client.HTTPConnection(host, port, timeout=60)
    try:
        connection.request(method, path, body, headers or {})
        reply = connection.getresponse()
        return Reply(reply.status, reply.headers, reply.read())
    finally:
        connection.close()


class Hearthcast:
    def __init__(self, home, host, state, program):
        self.home, self.host, self.state, self.program = home, host, state, program
        self.address = address(host)
        self.url = f"http://{self.address}:8720"
        self.hub = None

    def command(self, *words):
        return [self.program, "--state-dir", self.state, *words]

    def __call__(self, *words, **options):
        """Runs a command to its end. Unless `check=False`, it must succeed."""
        return self.home.run(*self.command(*words), host=self.host, **options)

    def json(self, *words, **options):
        return json.loads(self(*words, "--json", **options).stdout)

    def fails(self, *words, code=1):
        """Runs a command that must fail, and returns what it said."""
        done = self(*words, check=False)
        assert (done.returncode, done.stdout) == (code, ""), done
        return done.stderr

    def start(self, *words, **options):
        """Starts a command that stays in the foreground."""
        return self.home.start(*self.command(*words), host=self.host, **options)

    def serve(self, *words, **options):
        self.hub = self.start("serve", *words, **options).wait_for_port(self.host, 8720)
        return self.hub

    @cached_property
    def token(self):
        return self("pair", "--token", "tests").stdout.strip()

    def request(self, method, path, body=None, headers=None):
        """Calls a route under /api/v1 with a token. A dict is sent as JSON."""
        headers = {"Authorization": f"Bearer {self.token}"} | (headers or {})
        if isinstance(body, dict):
            body, headers = json.dumps(body), headers | {"Content-Type": "application/json"}
        return request(self.address, 8720, method, "/api/v1" + path, body, headers)

    def api(self, method, path, body=None):
        """Calls a route that must succeed, and returns its JSON."""
        reply = self.request(method, path, body)
        assert reply.status == 200, (method, path, reply.status, reply.body)
        return reply.json

    def wait_for_own_player(self, name):
        """A hub offers its player only after it has opened its ports."""
        wait_for(lambda: "queue" in self.wait_for_device(name)["features"], f"the player of {name}")

    def wait_for_device(self, name, online=True):
        """Waits until the running hub lists a device so, and returns its entry."""

        def listed():
            return next((d for d in self.api("GET", "/devices") if (d["name"], d["online"]) == (name, online)), None)

        return wait_for(listed, f"{name} {'online' if online else 'away'}", timeout=60)
