import HearthBase
import HearthNet
import Synchronization
import TestSupport
import Testing

@Suite(.sealedNetwork) struct HTTPServerTests {
    @Test func aRequestArrivesAsItWasSent() async throws {
        try await serving({ request in
            let seen = [request.method, "\(request.segments)", request.query["q"], request.headers["soapaction"]]
            return HTTPResponse(
                201, headers: ["EXT": "", "X-Seen": seen.compactMap(\.self).joined(separator: "|")],
                body: .bytes(request.body))
        }) { url in
            let call = HTTPCall(
                "NOTIFY", url + "/a%2Fb/c d?q=1+%26", headers: ["SOAPACTION": "\"x\""], body: [0, 1, 255])
            let reply = try await call.send()
            #expect(reply.status == 201)
            #expect(reply.headers["x-seen"] == #"NOTIFY|["a/b", "c d"]|1 &|"x""#)
            #expect(reply.headers["EXT"] == "")
            #expect(reply.body == [0, 1, 255])
        }
    }

    @Test func aFileIsServedWholeInPartsAndByHead() async throws {
        let folder = try TemporaryFolder()
        let path = try folder.write("digits", "0123456789".utf8)
        try await serving({ HTTPResponse(file: try OpenFile(path: path), type: "audio/flac", for: $0) }) { url in
            func get(_ headers: HTTPHeaders) async throws -> String {
                let reply = try await HTTPCall("GET", url, headers: headers).send()
                return "\(reply.status) " + String(decoding: reply.body, as: UTF8.self)
            }
            #expect(try await get([:]) == "200 0123456789")
            #expect(try await get(["Range": "bytes=-3"]) == "206 789")
            #expect(try await get(["Range": "bytes=10-"]) == "416 ")
            #expect(try await get(["Range": "bytes=2-", "If-Range": "\"old\""]) == "200 0123456789")
            let lines = try await get(["Range": "bytes=0-1,8-"]).split(separator: "\r\n").dropFirst()
            #expect(
                lines.filter { !$0.hasPrefix("--") && !$0.hasPrefix("Content-Type") } == [
                    "Content-Range: bytes 0-1/10", "01", "Content-Range: bytes 8-9/10", "89",
                ])
            #expect(try await HTTPCall("HEAD", url).send().headers["Content-Length"] == "10")
        }
    }

    @Test(arguments: [true, false]) func aStreamWaitsForItsReaderAndEndsWhenItLeaves(isChunked: Bool) async throws {
        let written = Counter()
        let ended = Promise<Void>()
        let body = HTTPResponse.Body.stream { write in
            defer { ended.succeed(()) }
            while true {
                try await write([UInt8](repeating: 7, count: 1 << 16))
                written.add(1 << 16)
            }
        }
        try await serving({ _ in HTTPResponse(headers: isChunked ? [:] : ["Connection": "close"], body: body) }) {
            url in
            do {
                let stream = try await HTTPCall("GET", url).stream()
                #expect((stream.head.headers["Transfer-Encoding"] == "chunked") == isChunked)
                var count = 0
                while count < 2 << 20 { count += try #require(try await stream.read()).count }
                try await Task.sleep(for: .milliseconds(300))
                #expect(written.value < 32 << 20)
                #expect(try await stream.read() != nil)
            }
            try await withDeadline(.seconds(20), waitingFor: "The producer") { try await ended.value }
        }
    }

    @Test func limitsAreNamed() async throws {
        try await serving({ _ in HTTPResponse(type: "a/b", bytes: .init(repeating: 0, count: 2048)) }) { url in
            func answer(_ call: HTTPCall) async throws -> String {
                let reply = try await call.send()
                return reply.isSuccess
                    ? "fine" : "\(reply.status) \(String(decoding: reply.body, as: UTF8.self).trimmed)"
            }
            func padded(_ count: Int) -> HTTPCall {
                HTTPCall("GET", url, headers: ["X": String(repeating: "x", count: count)])
            }
            func posting(_ count: Int) -> HTTPCall {
                HTTPCall(
                    "POST", url, headers: ["Transfer-Encoding": "chunked"], body: .init(repeating: 0, count: count))
            }
            let padded31 = try await answer(padded(31 << 10))
            #expect(padded31 == "fine")
            let padded40 = try await answer(padded(40 << 10))
            #expect(padded40 == "431 A request's headers may be at most 32 KB.")
            let posting128 = try await answer(posting(128 << 10))
            #expect(posting128 == "fine")
            let posting129 = try await answer(posting(129 << 10))
            #expect(posting129 == "413 This request's body may be at most 128 KB.")
            var small = HTTPCall("GET", url)
            small.sizeLimit = 1024
            let failure = await #expect(throws: Failure.self) { try await small.send() }
            #expect(failure?.message.hasSuffix("more than the limit of 1 KB.") == true)
        }
    }

    @Test func stoppingEndsRequestsInFlightAndFreesThePort() async throws {
        let server = try HTTPServer(address: .loopback, port: 0)
        let started = Counter()
        let url = "http://127.0.0.1:\(server.port)"
        let service = Task {
            try await server.run { request in
                started.add(1)
                return request.path == "/hang"
                    ? try await hang(request) : HTTPResponse(body: .stream { _ in await untilCancelled() })
            }
        }
        let calls = ["/hang", "/stream"].map { path in
            Task { try await HTTPCall("GET", url + path, timeout: .seconds(60)).send() }
        }
        try await eventually("both arrived") { started.value == 2 }
        service.cancel()
        try await service.value
        for call in calls { _ = await call.result }
        #expect(try SocketListener(address: .loopback, port: server.port).port == server.port)
    }

    @Test(arguments: [
        "GET /a HTTP/1.1\r\n", "GET /a HTTP/1.1\r\nHost: x\r\nSID : 1\r\n", "GET /a b HTTP/1.1\r\nHost: x\r\n",
    ])
    func aDevicesSloppyRequestIsServed(head: String) async throws {
        try await serving({ _ in HTTPResponse(200) }) { url in
            let stream = try await SocketStream.connect(
                to: Endpoint(.loopback, port: try #require(WebAddress(url)).port))
            try await stream.write(Array((head + "\r\n").utf8))
            #expect(try await stream.read(until: [13, 10], limit: 100)?.starts(with: "HTTP/1.1 200".utf8) == true)
        }
    }

    @Test func anUpgradedConnectionIsAPlainStream() async throws {
        let echo = HTTPResponse.Body.upgrade { stream in
            // A failure shows as a missing echo.
            if let line = try? await stream.read(until: [10], limit: 100) { try? await stream.write(line.reversed()) }
        }
        try await serving({ _ in HTTPResponse(101, headers: ["Upgrade": "echo"], body: echo) }) { url in
            let stream = try await SocketStream.connect(
                to: Endpoint(.loopback, port: try #require(WebAddress(url)).port))
            try await stream.write(
                Array("GET / HTTP/1.1\r\nHost: x\r\nConnection: Upgrade\r\nUpgrade: echo\r\n\r\n".utf8))
            #expect(
                try await stream.read(until: [13, 10, 13, 10], limit: 1000)?.starts(with: "HTTP/1.1 101".utf8) == true)
            try await stream.write([1, 2, 3, 10])
            #expect(try await stream.read() == [3, 2, 1])
            #expect(try await stream.read() == nil)
        }
    }
}

@Sendable private func hang(_ request: HTTPRequest) async throws -> HTTPResponse {
    try await Promise<HTTPResponse>().value
}

private final class Counter: Sendable {
    private let count = Atomic(0)
    var value: Int { count.load(ordering: .relaxed) }
    func add(_ amount: Int) { count.add(amount, ordering: .relaxed) }
}
