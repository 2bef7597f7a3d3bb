import HearthNet

extension MoodSwitch {
    /// An HTTP handler that passes requests to `handler` only as the mood allows.
    package func applied(to handler: @escaping HTTPServer.Handler) -> HTTPServer.Handler {
        { [self] request in
            switch await treatment() {
            case .obey: try await handler(request)
            case .ramble: endlessResponse
            // libmicrohttpd refuses to send this status, and the server then closes the connection.
            case .hangUp: HTTPResponse(0)
            }
        }
    }

    private var endlessResponse: HTTPResponse {
        let piece = [UInt8](repeating: UInt8(ascii: " "), count: 4096)
        return HTTPResponse(
            headers: ["Content-Type": "text/xml"],
            body: .stream { [self] write in
                try await dribble { try await write(piece) }
                // An error breaks the body off, where a return would complete it.
                throw CancellationError()
            })
    }
}
