import HearthBase
import HearthNet
import TestSupport
import Testing

@Suite(.sealedNetwork) struct HTTPCallTests {
    @Test func redirectsAreFollowedOnlyOnRequestAndOnlyToAllowedAddresses() async throws {
        try await serving({ request in
            let elsewhere = request.query["to"].map { "http://\($0):\(request.local.port)/end" }
            return elsewhere.map { HTTPResponse(302, headers: ["Location": $0]) } ?? HTTPResponse(200, text: "end")
        }) { url throws in
            var call = HTTPCall("GET", url + "/?to=127.0.0.1")
            #expect(try await call.send().status == 302)
            call.followsRedirects = true
            #expect(try await call.stream().head.url == url + "/end")
            call.url = url + "/?to=127.0.0.2"
            call.allowsAddress = { @Sendable in $0 == .loopback }
            #expect(await #expect(throws: Failure.self) { try await call.send() }?.kind == .forbidden)
        }
    }

    @Test func aCallComesFromTheAddressThatItNames() async throws {
        try await serving({ HTTPResponse(200, headers: ["Caller": "\($0.remote.address)"]) }) { url throws in
            var call = HTTPCall("GET", url)
            #expect(try await call.send().headers["Caller"] == "127.0.0.1")
            call.source = IPv4Address("127.0.0.2")
            #expect(try await call.send().headers["Caller"] == "127.0.0.2")
        }
    }

    @Test func failuresTellWhetherAnythingWasSent() async throws {
        let closed = try SocketListener(address: .loopback, port: 0).port
        #expect(
            await #expect(throws: Failure.self) { try await HTTPCall("GET", "http://127.0.0.1:\(closed)").send() }?.kind
                == .unreachable)
        try await serving({ _ in try await Promise<HTTPResponse>().value }) { url in
            let call = HTTPCall("GET", url, timeout: .seconds(1))
            #expect(await #expect(throws: Failure.self) { try await call.send() }?.kind == .timeout)
        }
    }

    @Test func thousandsOfCancelledCallsAllEndAndLeaveTheClientWorking() async throws {
        try await serving({ request in
            try await Task.sleep(for: .microseconds(.random(in: 0...2000)))
            return HTTPResponse(200, text: request.path)
        }) { url in
            for round in 0..<40 {
                await withTaskGroup(of: Void.self) { group in
                    for index in 0..<50 {
                        group.addTask {
                            let call = HTTPCall("GET", url)
                            if index.isMultiple(of: 2) {
                                _ = try? await call.send()  // Cancelled, or not.
                            } else {
                                _ = try? await call.stream().read()  // Cancelled, or not.
                            }
                        }
                    }
                    // Cancellation only shortens the round.
                    try? await Task.sleep(for: .microseconds(round * 200))
                    group.cancelAll()
                }
            }
            let last = try await HTTPCall("GET", url + "/last").send()
            #expect(last.body == Array("/last\n".utf8))
        }
    }
}
