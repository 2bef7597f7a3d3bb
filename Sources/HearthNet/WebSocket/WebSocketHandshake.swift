import HearthBase

/// The HTTP exchange that opens a WebSocket (RFC 6455, section 4), which wslay leaves to its user.
extension WebSocket {
    /// Room for a picture in Base64.
    package static let largestMessage = 4 << 20

    /// Throws `.unsupported` if a server answers there but offers no WebSocket.
    ///
    /// - Parameter limit: A longer message from the peer ends the connection.
    package static func connect(
        to endpoint: Endpoint, path: String, subprotocol: String? = nil, limit: Int = largestMessage, timeout: Duration
    ) async throws -> WebSocket {
        try await withDeadline(timeout, waitingFor: "\(endpoint)") {
            let stream = try await SocketStream.connect(to: endpoint)
            return try await open(on: stream, host: "\(endpoint)", path: path, subprotocol: subprotocol, limit: limit)
        }
    }

    private static func open(
        on stream: any ByteStream, host: String, path: String, subprotocol: String?, limit: Int
    ) async throws -> WebSocket {
        let key = [UInt8].random(count: 16).base64
        var lines = [
            "GET \(path) HTTP/1.1", "Host: \(host)", "Upgrade: websocket", "Connection: Upgrade",
            "Sec-WebSocket-Version: 13", "Sec-WebSocket-Key: \(key)",
        ]
        if let subprotocol { lines.append("Sec-WebSocket-Protocol: \(subprotocol)") }
        // A path may come from a device's TXT record, and must not add lines.
        let request = lines.map { $0.printable + "\r\n" }.joined() + "\r\n"
        do {
            try await stream.write(Array(request.utf8))
            let head = try await stream.read(until: Array("\r\n\r\n".utf8), limit: Limits.requestHeaderBytes)
            guard isAcceptance(head ?? [], of: key) else {
                throw Failure(.unsupported, "\(host) offers no WebSocket at \(path).")
            }
            return try WebSocket(stream, role: .client, limit: limit)
        } catch {
            stream.close()
            throw error
        }
    }

    /// The `Sec-WebSocket-Accept` header that answers a `Sec-WebSocket-Key`.
    static func acceptKey(for key: String) -> String {
        Digest.sha1((key + "258EAFA5-E914-47DA-95CA-C5AB0DC85B11").utf8).base64
    }

    static func isAcceptance(_ head: [UInt8], of key: String) -> Bool {
        let lines = String(decoding: head, as: UTF8.self).split(whereSeparator: \.isNewline)
        let accept = lines.compactMap { $0.split(once: ":") }.first { $0.before.lowercased() == "sec-websocket-accept" }
        return lines.first?.split(separator: " ").dropFirst().first == "101"
            && accept?.after.trimmed == acceptKey(for: key)
    }
}
