"""WHIP (RFC 9725) and WHEP by their texts, STUN as aioice reads it, and what bad offers and datagrams cost."""

import random
import re
import socket
from collections.abc import Callable
from dataclasses import dataclass
from urllib.parse import urljoin

import pytest
from aioice import stun
from harness.machines import on_machine
from harness.processes import wait_for
from harness.screens import Desktop, Share, wait_for_picture
from harness.webrtc import SMALL, Sender, Viewer, call

FRAGMENT = "application/trickle-ice-sdpfrag"
ELSEWHERE = "http://studio.example"


@dataclass
class Endpoint:
    """Where offers go, a good one, and a viewer who must see `source` whatever happens to other sessions."""

    url: str
    token: str | None
    offer: str
    source: Desktop | Sender
    bystander: Viewer
    new_peer: Callable

    def __call__(self, method, url=None, body=None, **headers):
        return call(method, url or self.url, body, self.token, **headers)

    def open(self):
        """A session that nobody connects to."""
        reply = self("POST", body=self.offer)
        assert reply.status == 201, reply
        return urljoin(self.url, reply.headers["Location"]), reply

    def check_bystander(self):
        wait_for_picture(self.source.paint("#80c0e0").picture, self.bystander.picture)


@pytest.fixture(params=["whip", "share", "received"])
def endpoint(request, home, hearthcast):
    if request.param == "share":
        source = Desktop(home, SMALL).paint("#e0c080")
        whep = Share(hearthcast, source.env, "--approve", "all").link + "whep"
    else:
        hearthcast.serve("--no-player")
        source = Sender(home).share(hearthcast)
        whep = source.whep
    is_whip = request.param == "whip"
    url, token = (f"{hearthcast.url}/api/v1/whip", hearthcast.token) if is_whip else (whep, None)

    def new_peer():
        return (Sender if is_whip else Viewer)(home, "H264", sound=True, host=4)

    return Endpoint(url, token, new_peer().offer, source, Viewer(home).post(whep), new_peer)


def attribute(sdp, name):
    return re.search(f"^a={name}:(.*?)\r$", sdp, re.M)[1]


def media_address(sdp):
    address, port = attribute(sdp, "candidate").split()[4:6]
    return address, int(port)


def fragment(user, password):
    lines = ["a=ice-options:trickle ice2", "a=group:BUNDLE 0 1", "m=video 9 UDP/TLS/RTP/SAVPF 96", "a=mid:0"]
    lines += [f"a=ice-ufrag:{user}", f"a=ice-pwd:{password}"]
    lines += ["a=candidate:1 1 udp 2122260223 192.168.77.1 61764 typ host generation 0", "a=end-of-candidates", ""]
    return "\r\n".join(lines)


def binding_request(answer, user, password=None, role="ICE-CONTROLLING"):
    attributes = {"USERNAME": f"{attribute(answer, 'ice-ufrag')}:{user}", "PRIORITY": 1, role: 7}
    request = stun.Message(stun.Method.BINDING, stun.Class.REQUEST, attributes=attributes)
    request.add_message_integrity((password or attribute(answer, "ice-pwd")).encode())
    return request


def check_path(answer, user, **options):
    """Makes a connectivity check, and returns the error code of its response, if any."""
    request = binding_request(answer, user, **options)
    with socket.socket(type=socket.SOCK_DGRAM) as udp:
        udp.settimeout(5)
        udp.connect(media_address(answer))
        udp.send(bytes(request))
        # The parser checks the fingerprint.
        response = stun.parse_message(udp.recv(2000))
        assert response.transaction_id == request.transaction_id and "FINGERPRINT" in response.attributes
        assert response.message_class == (stun.Class.ERROR if response.error_code else stun.Class.RESPONSE)
        assert response.error_code or response.attributes["XOR-MAPPED-ADDRESS"] == udp.getsockname()
    assert response.check_message_integrity(attribute(answer, "ice-pwd").encode()) == (response.error_code != 401)
    return response.error_code


def words(header):
    return {word.strip().lower() for word in header.split(",")}


def test_an_endpoint_keeps_to_the_text(endpoint):
    for method in ("GET", "HEAD"):
        reply = endpoint(method)
        assert (reply.status, reply.body, reply.headers["Content-Type"]) == (200, b"", "application/sdp")
    for method in ("PUT", "PATCH", "DELETE"):
        reply = endpoint(method)
        assert reply.status == 405 and {"post", "options"} <= words(reply.headers["Allow"])
    reply = endpoint("POST", body=endpoint.offer, Content_Type="text/plain")
    assert (reply.status, reply.headers["Accept-Post"]) == (415, "application/sdp")
    assert endpoint("POST", body="nonsense").status == 400
    assert endpoint("POST", body=endpoint.offer.replace("H264", "H266")).status == 422
    assert endpoint("POST", body=re.sub("a=(send|recv)only", "a=inactive", endpoint.offer)).status == 422
    reply = call("POST", endpoint.url, endpoint.offer, "0" * 32)
    assert reply.status == 401 and reply.headers["WWW-Authenticate"].startswith("Bearer")

    session, reply = endpoint.open()
    answer = reply.body.decode()
    assert reply.headers["Content-Type"] == "application/sdp" and re.fullmatch('"[^"]+"', reply.headers["ETag"])
    assert all(f"a={line}\r\n" in answer for line in ("ice-lite", "rtcp-mux", "end-of-candidates"))
    assert ("a=recvonly" if endpoint.token else "a=sendonly") in answer
    for method in ("GET", "HEAD"):
        assert endpoint(method, session).status == 204
    for method in ("POST", "PUT"):
        reply = endpoint(method, session, endpoint.offer)
        assert reply.status == 405 and {"patch", "delete"} <= words(reply.headers["Allow"])
    assert endpoint("DELETE", session).status == 200
    assert [endpoint(method, session).status for method in ("GET", "DELETE")] == [404, 404]
    assert endpoint("PATCH", session, fragment("a", "b"), Content_Type=FRAGMENT, If_Match="*").status == 404

    # A page of another origin may ask, but only with a bearer token.
    session, _ = endpoint.open()
    for url, method in [(endpoint.url, "POST"), (session, "PATCH"), (session, "DELETE")]:
        reply = call("OPTIONS", url, Origin=ELSEWHERE, Access_Control_Request_Method=method)
        assert (reply.status, reply.headers["Access-Control-Allow-Origin"]) == (200, "*")
        assert method.lower() in words(reply.headers["Access-Control-Allow-Methods"])
        assert words(reply.headers["Access-Control-Allow-Headers"]) == {"authorization", "content-type", "if-match"}
    assert call("OPTIONS", endpoint.url).headers["Accept-Post"] == "application/sdp"
    cookie = f"hearthcast-8720={endpoint.token}"
    assert call("POST", endpoint.url, endpoint.offer, Origin=ELSEWHERE, Cookie=cookie).status == 403
    token = endpoint.token or call("POST", urljoin(endpoint.url, "/admission")).json["token"]
    reply = call("POST", endpoint.url, endpoint.offer, token, Origin=ELSEWHERE)
    assert (reply.status, reply.headers["Access-Control-Allow-Origin"]) == (201, "*")
    assert {"location", "etag"} <= words(reply.headers["Access-Control-Expose-Headers"])
    assert "Access-Control-Allow-Credentials" not in reply.headers


def test_ice_is_checked_trickled_and_restarted(endpoint):
    session, reply = endpoint.open()
    answer, tag = reply.body.decode(), reply.headers["ETag"]
    user, password = attribute(endpoint.offer, "ice-ufrag"), attribute(endpoint.offer, "ice-pwd")
    assert check_path(answer, user) is None
    assert check_path(answer, user, password="x" * 22) == check_path(answer, "stranger") == 401
    assert check_path(answer, user, role="ICE-CONTROLLED") == 487

    def patch(body, **headers):
        return endpoint("PATCH", session, body, **{"Content_Type": FRAGMENT} | headers)

    candidates = fragment(user, password)
    reply = patch(candidates, If_Match=tag)
    assert (reply.status, reply.body, reply.headers["ETag"]) == (204, b"", None)
    assert patch(candidates).status == 428
    assert patch(candidates, If_Match='"another"').status == 412
    assert patch(candidates, If_Match=tag, Content_Type="application/sdp").status == 415
    assert patch("nonsense", If_Match=tag).status == 400
    # A restart that is refused leaves the session as it was.
    assert patch(fragment("anew", password), If_Match="*").status == 400
    assert check_path(answer, user) is None

    reply = patch(fragment("anew", "n" * 22), If_Match='"*"')
    restarted = reply.body.decode()
    assert (reply.status, reply.headers["Content-Type"]) == (200, FRAGMENT) and "a=ice-lite" in restarted
    assert all(attribute(restarted, name) != attribute(answer, name) for name in ("ice-ufrag", "ice-pwd"))
    assert (check_path(restarted, "anew"), check_path(answer, user)) == (None, 401)
    statuses = [patch(fragment("anew", "n" * 22), If_Match=given).status for given in (tag, reply.headers["ETag"])]
    assert statuses == [412, 204]


def test_a_session_is_its_makers_alone(home, hearthcast):
    hearthcast.serve("--no-player")
    guest = hearthcast("pair", "--token", "Guest").stdout.strip()
    sender = Sender(home).share(hearthcast)
    viewer = Viewer(home).post(sender.whep)
    assert call("POST", f"{hearthcast.url}/api/v1/whip", sender.offer).status == 401
    restart = {"body": fragment("anew", "n" * 22), "Content_Type": FRAGMENT, "If_Match": "*"}
    for method, more in [("GET", {}), ("PATCH", restart), ("DELETE", {})]:
        assert [call(method, sender.session, token=token, **more).status for token in (None, guest)] == [401, 403]
        assert call(method, viewer.session, host=4, **more).status == 404
    wait_for_picture(sender.paint("#80c0e0").picture, viewer.picture)


def test_malformed_offers_cost_nobody_else(endpoint):
    offer, lines = endpoint.offer, endpoint.offer.splitlines(keepends=True)
    offers = [offer[:end] for end in range(0, len(offer), 61)]
    offers += ["".join(lines[:n] + lines[n + 1 :]) for n in range(len(lines))]
    offers += [
        "".join([*lines[:n], re.split("[ :]", line)[0].strip() + "\r\n", *lines[n + 1 :]])
        for n, line in enumerate(lines)
    ]
    offers += [re.sub(r"\b\d+\b", number, offer) for number in ("0", "-1", "255", "256", "9" * 30, "")]
    offers += [offer + offer[offer.index("m=") :] * 20, offer.replace("\r\n", "\r"), offer.replace(" ", "\0")]
    for body in [*(text.encode() for text in offers), random.Random(1).randbytes(3000)]:
        reply = endpoint("POST", body=body)
        assert reply.status in (201, 400, 413, 422), (body, reply)
        if reply.status == 201:
            session = urljoin(endpoint.url, reply.headers["Location"])
            assert endpoint("DELETE", session).status == 200
    endpoint.check_bystander()


def test_bad_datagrams_cost_at_most_their_session(endpoint):
    peer = endpoint.new_peer().post(endpoint.url, endpoint.token)
    wait_for(lambda: peer.is_connected and peer.coded, "the session to run", timeout=10)
    transport = peer.connection.getTransceivers()[0].sender.transport
    chance = random.Random(1)

    # First RTP and RTCP that are rightly encrypted.
    video = int(attribute(peer.offer if endpoint.token else peer.answer, "ssrc").split()[0])
    payload_type = int(re.search(r"m=video \S+ \S+ (\d+)", peer.answer)[1])

    async def send_encrypted():
        for number in range(200):
            kind, count = chance.choice([200, 201, 202, 205, 206, 207]), chance.choice([0, 1, 4, 15, 31])
            size = chance.randrange(12)
            header = bytes([128 | count, kind]) + chance.choice([size + 2, 0, 65535]).to_bytes(2)
            await transport._send_rtp(header + bytes(4) + video.to_bytes(4) + chance.randbytes(4 * size))
            header = bytes([chance.choice([128, 160]), chance.choice([0, 128]) | payload_type]) + number.to_bytes(2)
            unit = bytes([chance.choice([1, 5, 7, 8, 24, 28, 31])]) + chance.randbytes(chance.randrange(30))
            await transport._send_rtp(header + chance.randbytes(4) + b"junk" + unit)

    peer.run(send_encrypted())

    # Then each kind of datagram, cut at every length and filled with noise, from the peer's own path and another.
    check = bytes(binding_request(peer.answer, attribute(peer.offer, "ice-ufrag")))
    junk = [check[:end] for end in range(len(check))] + [check[:20] + chance.randbytes(len(check) - 20)]
    junk += [
        bytes([first]) + chance.randbytes(size) for first in (0, 1, 22, 23, 128, 191) for size in (0, 11, 40, 9000)
    ]

    async def send_plain():
        for datagram in junk:
            await transport.transport._send(datagram)

    with on_machine(4, lambda: socket.socket(type=socket.SOCK_DGRAM)) as udp:
        for datagram in junk:
            udp.sendto(datagram, media_address(peer.answer))
    peer.run(send_plain())
    endpoint.check_bystander()
    endpoint.open()
