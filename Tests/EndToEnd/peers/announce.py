"""Announces one service by zeroconf until it is ended.  announce.py ADDRESS NAME TYPE PORT [KEY=VALUE]..."""

import signal
import sys

from zeroconf import ServiceInfo, Zeroconf

address, name, kind, port, *text = sys.argv[1:]
service = ServiceInfo(
    f"{kind}.local.",
    f"{name}.{kind}.local.",
    int(port),
    server=f"peer-{address.replace('.', '-')}.local.",
    parsed_addresses=[address],
    properties=dict(pair.split("=", 1) for pair in text),
)
signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGTERM])
with Zeroconf(interfaces=[address]) as zeroconf:
    zeroconf.register_service(service, cooperating_responders=True)
    signal.sigwait([signal.SIGTERM])
