"""The hub's own certificate authority before three verifiers, and the API over TLS."""

import asyncio
import hashlib
import http.client
import ipaddress
import json
import plistlib
import socket
import ssl
import stat
from datetime import UTC, datetime, timedelta
from urllib.parse import urlsplit

import aiohttp
import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from harness.clock import serve_with_clock
from harness.hearthcast import Reply, request
from harness.peers import gmediarender
from harness.processes import address, is_listening, wait_for
from harness.scripted_tab import BROWSERS

HUB = address(1)
PEM = serialization.Encoding.PEM
SERVER = x509.ExtendedKeyUsageOID.SERVER_AUTH


def plain(path):
    return request(HUB, 8720, "GET", "/api/v1" + path)


def wait_for_https(port=8743):
    wait_for(lambda: plain("/https").json.get("port") == port, "HTTPS")


def presented(host=HUB):
    """The certificate that the secure port shows, unverified."""
    return x509.load_pem_x509_certificate(ssl.get_server_certificate((host, 8743), timeout=10).encode())


class Client:
    """Trusts the hub's authority and no other, by Python's strictest rules."""

    def __init__(self, port=8743):
        wait_for_https(port)
        self.port, self.pem = port, plain("/https/hearthcast.pem").body
        self.authority = x509.load_pem_x509_certificate(self.pem)
        self.context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        self.context.load_verify_locations(cadata=self.pem.decode())
        self.context.verify_flags |= ssl.VERIFY_X509_STRICT
        self.context.hostname_checks_common_name = False

    def connect(self, host=HUB, name=None):
        return self.context.wrap_socket(socket.create_connection((host, self.port), 10), server_hostname=name or host)

    def open(self, method, path, body=None, token=None, **headers):
        connection = http.client.HTTPSConnection(HUB, self.port, timeout=20, context=self.context)
        headers |= {"Authorization": f"Bearer {token}"} if token else {}
        if isinstance(body, dict):
            body, headers = json.dumps(body), headers | {"Content-Type": "application/json"}
        connection.request(method, "/api/v1" + path, body, headers)
        return connection.getresponse()

    def __call__(self, *arguments, **headers):
        with self.open(*arguments, **headers) as reply:
            return Reply(reply.status, reply.headers, reply.read())


@pytest.fixture
def secure(hearthcast):
    hearthcast.serve("--no-player", "--name", "Ann & Bo's <hub>")
    return Client()


def verdicts(home, authority, certificate, name):
    """Whether OpenSSL and GnuTLS accept a server's certificate for a name or an address."""
    root, leaf = home.folder / "root.pem", home.folder / "leaf.pem"
    root.write_bytes(authority.public_bytes(PEM))
    leaf.write_bytes(certificate.public_bytes(PEM))
    openssl = ["openssl", "verify", "-x509_strict", "-auth_level", 2, "-purpose", "sslserver", "-trusted", root]
    openssl += ["-verify_ip" if name[0].isdigit() else "-verify_hostname", name, leaf]
    gnutls = ["certtool", "--verify", "--load-ca-certificate", root, "--infile", leaf, "--verify-hostname", name]
    gnutls += ["--verify-purpose", SERVER.dotted_string]
    return [home.run(*command, check=False).returncode == 0 for command in (openssl, gnutls)]


def problems(hearthcast):
    # In an empty home, it would search for longer.
    gmediarender(hearthcast.home)
    findings = json.loads(hearthcast("doctor", "--json", check=False).stdout)
    return " ".join(f"{f['message']} {f.get('advice', '')}" for f in findings if f["verdict"] == "problem")


def test_the_hubs_certificate_is_verified_and_meets_apples_rules(home, secure):
    certificate = presented()
    for name in (HUB, "hearthcast.local"):
        secure.connect(name=name).close()
        assert verdicts(home, secure.authority, certificate, name) == [True, True]
    for name in (address(9), "other.local"):
        with pytest.raises(ssl.SSLCertVerificationError):
            secure.connect(name=name)
        assert verdicts(home, secure.authority, certificate, name) == [False, False]

    extension = certificate.extensions.get_extension_for_class
    assert "hearthcast.local" in extension(x509.SubjectAlternativeName).value.get_values_for_type(x509.DNSName)
    assert list(extension(x509.ExtendedKeyUsage).value) == [SERVER]
    assert certificate.not_valid_after_utc - certificate.not_valid_before_utc <= timedelta(days=825)
    for each in (certificate, secure.authority):
        assert (each.signature_hash_algorithm.name, each.public_key().curve.name) == ("sha256", "secp256r1")
        assert each.serial_number > 0


def test_the_authority_cannot_vouch_for_a_public_name_or_address(home, hearthcast, secure):
    key = serialization.load_pem_private_key((hearthcast.state / "https/authority.pem").read_bytes(), None)
    own_key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)

    def accepted(name):
        named = x509.IPAddress(ipaddress.ip_address(name)) if name[0].isdigit() else x509.DNSName(name)
        subject, day = x509.Name.from_rfc4514_string("O=A test"), timedelta(days=1)
        draft = x509.CertificateBuilder(
            secure.authority.subject, subject, own_key.public_key(), 1, now - day, now + day
        )
        identifier = secure.authority.extensions.get_extension_for_class(x509.SubjectKeyIdentifier).value
        for extension in [
            x509.SubjectAlternativeName([named]),
            x509.ExtendedKeyUsage([SERVER]),
            x509.AuthorityKeyIdentifier.from_issuer_subject_key_identifier(identifier),
        ]:
            draft = draft.add_extension(extension, critical=False)
        return verdicts(home, secure.authority, draft.sign(key, hashes.SHA256()), name)

    wanted = {name: [True, True] for name in ("printer.local", "10.1.2.3")}
    public = ("bank.example.com", "local.example.com", "notlocal", "203.0.113.7", "172.32.0.1", "2001:db8::1")
    wanted |= {name: [False, False] for name in public}
    assert {name: accepted(name) for name in wanted} == wanted
    assert secure.authority.extensions.get_extension_for_class(x509.NameConstraints).critical


def test_every_form_holds_the_same_certificate_and_a_restart_keeps_it(hearthcast, secure):
    der = secure.authority.public_bytes(serialization.Encoding.DER)
    assert plain("/https/hearthcast.crt").body == der and b"PRIVATE" not in secure.pem
    reply = plain("/https/hearthcast.mobileconfig")
    profile = plistlib.loads(reply.body)
    [payload] = profile["PayloadContent"]
    assert reply.headers["Content-Type"] == "application/x-apple-aspen-config"
    assert (profile["PayloadType"], profile["PayloadDisplayName"]) == ("Configuration", "Ann & Bo's <hub>")
    assert (payload["PayloadType"], payload["PayloadContent"]) == ("com.apple.security.root", der)

    fingerprint = hashlib.sha256(der).digest().hex(":").upper()
    described = {"port": 8743, "fingerprint": fingerprint, "page": f"{hearthcast.url}/trust/"}
    assert plain("/https").json == secure("GET", "/https").json == hearthcast.json("trust") == described
    assert all(text in hearthcast("trust").stdout for text in (fingerprint, described["page"]))
    modes = {path.name: stat.S_IMODE(path.stat().st_mode) for path in (hearthcast.state / "https").iterdir()}
    assert modes == {"authority.pem": 0o600, "hub.pem": 0o600}

    certificate = presented()
    hearthcast.hub.stop()
    assert hearthcast.json("trust")["fingerprint"] == fingerprint
    hearthcast.serve("--no-player")
    assert (Client().authority, presented()) == (secure.authority, certificate)


def test_the_port_is_chosen_or_follows_the_plain_one(home, hearthcast):
    hearthcast.serve("--no-player", "--https-port", 9443)
    assert Client(9443)("GET", "/https").status == 200 and not is_listening(1, 8743)
    home.hearthcast(2).start("serve", "--no-player", "--port", 9000).wait_for_port(2, 9023)


def test_the_certificate_follows_a_new_address_and_is_renewed_near_its_end(home, hearthcast):
    clock = serve_with_clock(hearthcast, "--no-player")
    secure, new = Client(), "10.9.0.1"
    home.run("ip", "link", "add", "lan1", "type", "veth", "peer", "name", "eth1", "netns", "h3")
    home.undo.append(lambda: home.run("ip", "link", "del", "lan1"))
    home.run("ip", "link", "set", "eth1", "up", host=3)
    home.run("ip", "link", "set", "lan1", "up")
    home.run("ip", "addr", "add", f"{new}/24", "broadcast", "+", "dev", "lan1")

    def attempt(action):
        try:
            return action()
        except OSError:
            return None

    wait_for(lambda: attempt(lambda: secure.connect(new)), "the new address to be covered", timeout=10).close()
    secure.connect().close()

    # The hub looks at the dates each minute, and at any change of the network. This one needs no other certificate.
    end = presented().not_valid_after_utc
    clock.set((end - timedelta(days=10)).isoformat())
    home.run("ip", "addr", "del", f"{new}/24", "dev", "lan1")
    wait_for(lambda: attempt(lambda: presented().not_valid_after_utc > end + timedelta(days=300)), timeout=10)
    presented().verify_directly_issued_by(secure.authority)

    # A clock that was wrong leaves no certificate that is not valid yet.
    clock.shift("+0")
    home.run("ip", "addr", "add", f"{new}/24", "broadcast", "+", "dev", "lan1")
    wait_for(lambda: attempt(secure.connect), "a certificate for today", timeout=10).close()


def test_a_damaged_authority_is_reported_and_left_alone(hearthcast, secure):
    hearthcast.hub.stop()
    folder = hearthcast.state / "https"
    whole = (folder / "authority.pem").read_bytes()
    (folder / "authority.pem").write_bytes(whole[:300])
    files = {path: path.read_bytes() for path in folder.iterdir()}
    hearthcast.serve("--no-player")
    wait_for(lambda: "authority.pem" in hearthcast.hub.output, "the complaint")
    assert "authority.pem" in problems(hearthcast) and "authority.pem" in hearthcast.fails("trust")
    assert hearthcast.api("GET", "/hub") and not is_listening(1, 8743)
    assert {path: path.read_bytes() for path in folder.iterdir()} == files

    (folder / "authority.pem").write_bytes(whole)
    wait_for_https()
    secure.connect().close()


def test_a_taken_port_is_reported_and_leaves_http_alone(hearthcast):
    with socket.create_server(("", 8743)):
        hearthcast.serve("--no-player")
        wait_for(lambda: "8743" in hearthcast.hub.output, "the complaint")
        said = problems(hearthcast)
        assert "8743" in said and "--https-port" in said
        assert hearthcast.api("GET", "/hub") and plain("/https").json.get("port") is None


def test_pairing_carries_over_and_other_origins_stay_out(hearthcast, secure):
    def pairing():
        return {"code": hearthcast.json("pair")["code"]}

    assert secure("GET", "/devices").status == 401
    first = request(HUB, 8720, "POST", "/api/v1/pair", json.dumps(pairing())).headers["Set-Cookie"]
    second = secure("POST", "/pair", pairing()).headers["Set-Cookie"]
    assert "Secure" not in first.split("; ") and {"Secure", "HttpOnly", "SameSite=Strict"} <= set(second.split("; "))
    # Under one name, the secure cookie would take the place of the plain one.
    assert first.split("=")[0] != second.split("=")[0]
    for cookie in (first.split(";")[0], second.split(";")[0]):
        assert secure("GET", "/devices", Cookie=cookie, Origin=f"https://{HUB}:8743").status == 200
        for origin in (f"http://{HUB}:8743", hearthcast.url, f"https://{HUB}:8722", "https://rebound.example", "null"):
            assert secure("GET", "/devices", Cookie=cookie, Origin=origin).status == 403, origin
        assert secure("GET", "/devices", Cookie=cookie, Host="rebound.example:8743").status == 403
        assert secure("GET", "/devices", Cookie=cookie, **{"Sec-Fetch-Site": "same-site"}).status == 401


def test_events_uploads_and_ranges_work_over_tls(home, hearthcast, secure):
    token = hearthcast.token
    events = secure.open("GET", "/events", token=token)
    gmediarender(home)
    assert any(b"Kitchen" in line for line in events)
    hearthcast.wait_for_device("Kitchen")

    song = home.tone("long.wav", 120).read_bytes()
    assert secure("POST", "/devices/kitchen/upload?name=Long.wav", song, token).json["title"] == "Long"
    path = "/media-port" + urlsplit(hearthcast.json("status", "-d", "kitchen")["uri"]).path
    assert secure("GET", path).status == plain(path).status == 401
    assert secure("GET", path, token=token).body == song
    assert secure("HEAD", path, token=token).headers["Content-Length"] == str(len(song))
    for wanted, part in [("0-1", song[:2]), ("5000001-9000000", song[5000001:9000001]), ("-70000", song[-70000:])]:
        reply = secure("GET", path, token=token, Range=f"bytes={wanted}")
        assert reply.status == 206 and reply.body == part
    assert secure("GET", path, token=token, Range=f"bytes={len(song)}-").status == 416

    # Neither a reader that has stalled nor a caller who speaks no TLS holds up the next.
    with secure.open("GET", path, token=token), socket.create_connection((HUB, 8743), 10) as confused:
        confused.sendall(b"GET / HTTP/1.1\r\n\r\n")
        assert secure("GET", "/hub", token=token).status == 200


def test_a_tabs_websocket_works_over_tls(hearthcast, secure):
    formats = [{"codec": "pcm", "channels": 2, "sample_rate": 48000, "bit_depth": 16}]
    support = {"supported_formats": formats, "buffer_capacity": 1_000_000, "supported_commands": ["volume", "mute"]}
    hello = {"client_id": "secure01", "name": "Tab", "version": 1, "supported_roles": ["player@v1"]}

    async def converse():
        async with aiohttp.ClientSession(headers={"Authorization": f"Bearer {hearthcast.token}"}) as session:
            url = f"wss://{HUB}:8743/api/v1/tabs/secure01/sync"
            async with session.ws_connect(url, ssl=secure.context) as connection:
                await connection.send_json({"type": "client/hello", "payload": hello | {"player@v1_support": support}})
                return await connection.receive_json(timeout=10)

    with secure.open("POST", "/tabs/secure01", {"name": "Tab"} | BROWSERS["chrome"], hearthcast.token) as commands:
        assert any(b"hello" in line for line in commands)
        assert asyncio.run(converse())["type"] == "server/hello"
