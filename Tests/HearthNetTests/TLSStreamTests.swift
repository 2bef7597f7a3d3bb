import HearthBase
import HearthNet
import TestSupport
import Testing

/// A server made with Python's `ssl` module, which signs its own certificate.
private struct PythonServer {
    static let echo = """
        while data := peer.recv(65536):
            peer.sendall(data)
        """

    private let folder: TemporaryFolder
    private let process: ChildProcess
    private let port: UInt16

    /// - Parameter talk: Python statements, to which the one connection is `peer`.
    init(newest version: String = "TLSv1_3", talk: String) async throws {
        folder = try TemporaryFolder()
        let files = [folder.path + "/certificate.pem", folder.path + "/key.pem"]
        let request = "openssl req -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256 -subj /CN=test"
        _ = try await ChildProcess.run(
            request.split(separator: " ").map(String.init) + ["-out", files[0], "-keyout", files[1]],
            timeout: .seconds(60))
        let script = """
            import socket, ssl, sys
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.maximum_version = ssl.TLSVersion.\(version)
            context.load_cert_chain(*sys.argv[1:])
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

    func connect() async throws -> TLSStream {
        let socket = try await SocketStream.connect(to: Endpoint(.loopback, port: port))
        return try await TLSStream.connectUnverified(over: socket, timeout: .seconds(30))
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
        withExtendedLifetime(server) {}
    }

    @Test func aGoodbyeEndsTheReading() async throws {
        let server = try await PythonServer(talk: "peer.sendall(b'a\\n!'); peer.unwrap()")
        let stream = try await server.connect()
        #expect(try await stream.read(until: [10], limit: 100) == Array("a".utf8))
        #expect(try await stream.read() == Array("!".utf8))
        #expect(try await stream.read() == nil)
        withExtendedLifetime(server) {}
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
            try await TLSStream.connectUnverified(over: socket, timeout: .seconds(10))
        }
        #expect(failure?.kind == .refused)
        peer.close()
    }
}
