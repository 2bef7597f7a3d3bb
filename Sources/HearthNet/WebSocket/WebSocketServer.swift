import HearthBase

extension HTTPResponse {
    /// Answers a request for a WebSocket, which is `talk`'s until it returns.
    ///
    /// - Parameter subprotocol: One that the client must offer, if the protocol has one.
    package static func webSocket(
        for request: HTTPRequest, subprotocol: String? = nil, limit: Int = WebSocket.largestMessage,
        talk: @escaping @Sendable (WebSocket) async -> Void
    ) -> HTTPResponse {
        let offered = request.headers["Sec-WebSocket-Protocol"]?.split(separator: ",").map(\.trimmed) ?? []
        let isVersion13 =
            request.headers["Upgrade"]?.lowercased() == "websocket" && request.headers["Sec-WebSocket-Version"] == "13"
        let isSpoken = isVersion13 && (subprotocol.map(offered.contains) ?? true)
        guard isSpoken, let key = request.headers["Sec-WebSocket-Key"] else {
            let condition = subprotocol.map { " with \($0)" } ?? ""
            return HTTPResponse(400, text: "This address takes only WebSocket version 13\(condition).")
        }
        var headers: HTTPHeaders = ["Upgrade": "websocket", "Sec-WebSocket-Accept": WebSocket.acceptKey(for: key)]
        if let subprotocol { headers.add("Sec-WebSocket-Protocol", subprotocol) }
        return HTTPResponse(
            101, headers: headers,
            body: .upgrade { stream in
                do {
                    let socket = try WebSocket(stream, role: .server, limit: limit)
                    await talk(socket)
                    await socket.close()
                } catch {
                    Log.detail("Cannot start a WebSocket: \(Failure(error))")
                }
            })
    }
}
