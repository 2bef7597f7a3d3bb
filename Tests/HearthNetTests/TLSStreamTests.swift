import HearthBase
import HearthNet
import TestSupport
import Testing

/// A server made with Python's `ssl` module, whose own certificate is for `tv.local` and 127.0.0.1.
private struct PythonServer {
    static let echo = """
        while data := peer.recv(65536):
            peer.sendall(data)
        """

    private let folder: TemporaryFolder
    private let process: ChildProcess
    private let port: UInt16

    var certificate: String { folder.path + "/certificate.pem" }

    /// - Parameter talk: Python statements, to which the one connection is `peer`.
    init(newest version: String = "TLSv1_3", talk: String) async throws {
        folder = try TemporaryFolder()
        let files = [folder.path + "/certificate.pem", folder.path + "/key.pem"]
        let request = "openssl req -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256 -subj /CN=test -addext"
        let names = "subjectAltName=DNS:tv.local,IP:127.0.0.1"
        _ = try await ChildProcess.run(
            request.split(separator: " ").map(String.init) + [names, "-out", files[0], "-keyout", files[1]],
            timeout: .seconds(60))
        let script = """
            import socket, ssl, sys
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.maximum_version = ssl.TLSVersion.\(version)
            context.load_cert_chain(*sys.argv[1:])
            names = []
            context.sni_callback = lambda _, name, __: names.append(name)
            listener = socket.create_server(("127.0.0.1", 0))
            sys.stdout.write(str(listener.getsockname()[1]))
            sys.stdout.flush()
            peer = context.wrap_socket(listener.accept()[0], server_side=True, suppress_ragged_eofs=False)
            \(talk)
            """
        process = try ChildProcess(["python3", "-c", script] + files)
        let printed = try await process.output.read() ?? []
        port = try #require(UInt16(String(decoding: printed, as: UTF8.self)))
    }

    func connect(_ trust: TLSStream.Trust = .anyCertificate) async throws -> TLSStream {
        let socket = try await SocketStream.connect(to: Endpoint(.loopback, port: port))
        return try await TLSStream.connect(over: socket, trust: trust, timeout: .seconds(30))
    }

    /// Waits for the script's end, and returns its complaint if it failed.
    func complaint() async throws -> String? { try await process.status == 0 ? nil : process.errorText }
}

@Suite(.sealedNetwork, .timeLimit(.minutes(2))) struct TLSStreamTests {
    @Test(arguments: ["TLSv1_2", "TLSv1_3"]) func oneTaskReadsWhileAnotherWrites(version: String) async throws {
        let server = try await PythonServer(newest: version, talk: PythonServer.echo)
        let stream = try await server.connect()
        // More than the sockets hold, so that the write can end only if the reading goes on beside it.
        let bytes = Array(repeatElement([UInt8].random(count: 65_537), count: 256).joined())
        async let echoed = stream.read(exactly: bytes.count, limit: bytes.count)
        try await stream.write([])
        try await stream.write(bytes)
        let isIntact = try await echoed == bytes
        #expect(isIntact)
        try await stream.finish()
        #expect(try await server.complaint() == nil)
    }

    @Test(arguments: [("tv.local", "tv.local"), ("127.0.0.1", "None")])
    func aCertificateForTheHostIsAccepted(host: String, serverName: String) async throws {
        let server = try await PythonServer(talk: "peer.sendall(f'{names[0]}\\n!'.encode()); peer.unwrap()")
        let stream = try await server.connect(.verified(host: host, authorityFile: server.certificate))
        #expect(try await stream.read(until: [10], limit: 100) == Array(serverName.utf8))
        #expect(try await stream.read() == Array("!".utf8))
        #expect(try await stream.read() == nil)
        try await stream.finish()
        #expect(try await server.complaint() == nil)
    }

    @Test(arguments: [
        ("tv.local", false, Failure.Kind.forbidden, "self-signed certificate."),
        ("other.local", true, .forbidden, "hostname mismatch."),
        ("127.0.0.2", true, .forbidden, "IP address mismatch."),
        ("", true, .invalid, "is not a host name."),
        (".local", true, .invalid, "is not a host name."),
    ])
    func anyOtherIsRefused(host: String, knowsAuthority: Bool, kind: Failure.Kind, reason: String) async throws {
        let server = try await PythonServer(talk: "pass")
        let failure = await #expect(throws: Failure.self) {
            try await server.connect(.verified(host: host, authorityFile: knowsAuthority ? server.certificate : nil))
        }
        #expect(failure?.kind == kind)
        #expect(failure?.message.hasSuffix(reason) == true, "\(failure?.message ?? "")")
        #expect(try await server.complaint() != nil)
    }

    @Test func anEndWithoutAGoodbyeIsAFailure() async throws {
        let server = try await PythonServer(talk: "peer.sendall(b'a'); peer.close()")
        let stream = try await server.connect()
        #expect(try await stream.read() == [0x61])
        #expect(await #expect(throws: Failure.self) { try await stream.read() }?.kind == .disconnected)
        #expect(try await server.complaint() == nil)
    }

    @Test func aPeerThatSpeaksNoTLSIsRefused() async throws {
        let listener = try SocketListener(address: .loopback, port: 0)
        let socket = try await SocketStream.connect(to: Endpoint(.loopback, port: listener.port))
        let peer = try await listener.accept()
        try await peer.write(Array("HTTP/1.1 400 Bad Request\r\n\r\n".utf8))
        let failure = await #expect(throws: Failure.self) {
            try await TLSStream.connect(over: socket, trust: .anyCertificate)
        }
        #expect(failure?.kind == .refused)
        peer.close()
    }

    @Test func aWebSocketCarriesBinaryOverIt() async throws {
        let server = try await PythonServer(
            talk: #"""
                import base64, hashlib
                reader = peer.makefile("rb")
                headers = dict(line.split(b" ", 1) for line in iter(reader.readline, b"\r\n"))
                assert headers[b"Host:"] == b"tv.local\r\n" and b"Sec-WebSocket-Protocol:" not in headers
                key = headers[b"Sec-WebSocket-Key:"].strip() + b"258EAFA5-E914-47DA-95CA-C5AB0DC85B11"
                accept = base64.b64encode(hashlib.sha1(key).digest())
                peer.sendall(b"HTTP/1.1 101 OK\r\nSec-WebSocket-Accept: " + accept + b"\r\n\r\n\x82\x02\xff\x00")
                assert reader.read(2) == b"\x82\x83"
                mask = reader.read(4)
                assert [byte ^ bits for byte, bits in zip(reader.read(3), mask)] == [1, 2, 0xFE]
                """#)
        let socket = try await WebSocket.connect(
            over: try await server.connect(), host: "tv.local", path: "/", timeout: .seconds(30))
        #expect(try await socket.receiveMessage() == .binary([0xFF, 0]))
        try await socket.send(binary: [1, 2, 0xFE])
        #expect(try await server.complaint() == nil)
    }
}
