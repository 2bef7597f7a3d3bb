"""async-upnp-client in strict mode, as Home Assistant uses it, behind calls that block."""

import asyncio
import threading
from collections import defaultdict

from async_upnp_client.aiohttp import AiohttpNotifyServer, AiohttpRequester
from async_upnp_client.client_factory import UpnpFactory
from async_upnp_client.exceptions import UpnpActionError
from async_upnp_client.profiles.dlna import dlna_handle_notify_last_change

from .processes import address, wait_for

# What nearly every call to these services repeats.
USUAL = {
    "InstanceID": 0,
    "Channel": "Master",
    "Speed": "1",
    "CurrentURIMetaData": "",
    "NextURIMetaData": "",
    "Metadata": "",
}


class ControlPoint:
    """Calling it invokes an action, named as in `Playlist.Insert`."""

    def __init__(self, home, *urls):
        self.loop = asyncio.new_event_loop()
        threading.Thread(target=self.loop.run_forever, daemon=True).start()
        home.undo.append(self.close)
        self.requester = AiohttpRequester(timeout=30)
        factory = UpnpFactory(self.requester, non_strict=False)
        self.devices = [self.run(factory.async_create_device(url)) for url in urls]
        self.services = {s.service_id.split(":")[-1]: s for d in self.devices for s in d.services.values()}
        self.events = defaultdict(list)
        self.listener = None

    def run(self, coroutine):
        return asyncio.run_coroutine_threadsafe(coroutine, self.loop).result(120)

    async def call(self, name, **arguments):
        service, action = name.split(".")
        action = self.services[service].action(action)
        usual = {argument.name: USUAL[argument.name] for argument in action.in_arguments() if argument.name in USUAL}
        return await action.async_call(**usual | arguments)

    def __call__(self, name, **arguments):
        """The action's outputs, or the only one."""
        outputs = self.run(self.call(name, **arguments))
        return next(iter(outputs.values())) if len(outputs) == 1 else outputs

    def fault(self, name, **arguments):
        """The error code of an action that must be refused."""
        try:
            self(name, **arguments)
        except UpnpActionError as error:
            return error.error_code
        raise AssertionError(f"{name} was not refused")

    def subscribe(self, *services):
        """From now on, `events["Volume.Mute"]` gathers the values that a variable is evented with."""

        def heard(service, variables):
            for variable in variables:
                if variable.name == "LastChange":
                    dlna_handle_notify_last_change(variable)
                else:
                    self.events[f"{service.service_id.split(':')[-1]}.{variable.name}"].append(variable.value)

        async def start():
            self.listener = AiohttpNotifyServer(self.requester, source=(address(1), 0))
            await self.listener.async_start_server()
            for name in services or self.services:
                self.services[name].on_event = heard
                await self.listener.event_handler.async_subscribe(self.services[name])

        self.run(start())

    def expect(self, values):
        """Waits until the latest events have given these variables these values."""
        for name, value in values.items():
            wait_for(lambda name=name, value=value: self.events[name][-1:] == [value], (name, value, self.events[name]))

    def close(self):
        if self.listener:
            self.run(self.listener.async_stop_server())
        self.loop.call_soon_threadsafe(self.loop.stop)
