import HearthBase
import HearthNet

extension HTTPResponse {
    /// The body of every error from the API.
    struct Problem: Message {
        let error: Failure
    }

    static func json(_ bytes: [UInt8], status: Int = 200) -> HTTPResponse {
        HTTPResponse(
            status, headers: ["Content-Type": "application/json", "Cache-Control": "no-store"], body: .bytes(bytes))
    }

    static func problem(_ error: any Error, status: Int? = nil) -> HTTPResponse {
        let failure = Failure(error)
        var response = json(
            attempt("Encoding an error") { try JSON.encode(Problem(error: failure)) } ?? [],
            status: status ?? failure.kind.httpStatus)
        if failure.kind == .unpaired { response.headers["WWW-Authenticate"] = "Bearer" }
        return response
    }

    static func wrongMethod(allowing methods: [String]) -> HTTPResponse {
        let allowed = methods.joined(separator: ", ")
        var response = problem(Failure(.invalid, "This route takes \(allowed)."), status: 405)
        response.headers["Allow"] = allowed
        return response
    }

    static func reportingErrors(_ make: () async throws -> HTTPResponse) async -> HTTPResponse {
        do { return try await make() } catch { return problem(error) }
    }

    /// Server-sent events, until `produce` returns, the reader leaves or its token is revoked.
    static func eventStream(
        for call: Call,
        _ produce:
            @escaping @Sendable (_ send: @escaping @Sendable (_ name: String, _ json: [UInt8]) async throws -> Void)
            async throws -> Void
    ) -> HTTPResponse {
        let revocations = call.pairing.revocations.subscribe()
        let body = Body.stream { write in
            let send: @Sendable (String, [UInt8]) async throws -> Void = { name, json in
                try await write(Array("event: \(name)\ndata: ".utf8) + json + [10, 10])
            }
            try await race(
                {
                    do { try await produce(send) } catch { try await send("failure", JSON.encode(Failure(error))) }
                },
                {
                    // A reader that has gone is noticed only on writing, and a page can tell a dead link by the silence.
                    while true {
                        try await send(Events.heartbeat.name, Array("{}".utf8))
                        try await Task.sleep(for: .seconds(5))
                    }
                },
                {
                    for await id in revocations { if case .web(_, id) = call.caller { return } }
                })
        }
        return HTTPResponse(headers: ["Content-Type": "text/event-stream", "Cache-Control": "no-store"], body: body)
    }
}
