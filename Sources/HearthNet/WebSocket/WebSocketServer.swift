import HearthBase

extension HTTPResponse {
    /// Answers a request for a WebSocket, which is `talk`'s until it returns.
    package static func webSocket(
        for request: HTTPRequest, subprotocol: String, talk: @escaping @Sendable (WebSocket) async -> Void
    ) -> HTTPResponse {
        let offered = request.headers["Sec-WebSocket-Protocol"]?.split(separator: ",").map(\.trimmed) ?? []
        guard request.headers["Upgrade"]?.lowercased() == "websocket", request.headers["Sec-WebSocket-Version"] == "13",
            let key = request.headers["Sec-WebSocket-Key"], offered.contains(subprotocol)
        else { return HTTPResponse(400, text: "This address takes only WebSocket version 13 with \(subprotocol).") }
        let headers: HTTPHeaders = [
            "Upgrade": "websocket", "Sec-WebSocket-Accept": WebSocket.acceptKey(for: key),
            "Sec-WebSocket-Protocol": subprotocol,
        ]
        return HTTPResponse(
            101, headers: headers,
            body: .upgrade { stream in
                guard let socket = try? WebSocket(stream, role: .server, limit: Limits.requestBodyBytes) else { return }
                await talk(socket)
                await socket.close()
            })
    }
}
