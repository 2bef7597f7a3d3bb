import HearthBase

/// Keeps a program that fetches for itself, such as ffmpeg, away from this machine's loopback interface, wherever
/// redirects and playlists send it. The program is given a proxy that looks up each name and connects for it.
/// A playlist can name protocols that use no proxy, so `ChildProcess` lets the program connect to nothing else.
package struct GuardProxy: Sendable {
    /// For a program that is not to reach anything just now.
    package static let closed = GuardProxy(port: 0)

    let port: UInt16

    package var url: String { "http://127.0.0.1:\(port)" }

    /// Runs `work` with the proxy for a program that reads `url`. If that address names loopback outright, its
    /// one port may be reached.
    package static func guarding<Value>(
        _ url: String, _ work: (GuardProxy) async throws -> Value
    ) async throws -> Value {
        let listener = try SocketListener(address: .loopback, port: 0)
        let leave = WebAddress(url).flatMap { $0.isLoopback ? $0.port : nil }

        return try await withThrowingTaskGroup(of: Void.self) { group in
            group.addTask { await listener.serve { try await forward($0, loopbackPort: leave) } }
            defer { group.cancelAll() }
            return try await work(GuardProxy(port: listener.port))
        }
    }

    private static func forward(_ client: SocketStream, loopbackPort: UInt16?) async throws {
        guard let head = try await client.read(until: [13, 10, 13, 10], limit: Limits.requestHeaderBytes) else {
            return
        }
        let lines = String(decoding: head, as: UTF8.self).split(separator: "\r\n")
        let words = lines.first?.split(separator: " ") ?? []
        let isTunnel = words.first == "CONNECT"
        guard words.count == 3, let target = WebAddress((isTunnel ? "https://" : "") + words[1]) else { return }

        let address = try await IPv4Address.resolve(target.host)
        guard !address.isLoopback || target.port == loopbackPort else {
            return try await client.write(Array("HTTP/1.1 403 Forbidden\r\nContent-Length: 0\r\n\r\n".utf8))
        }
        let server = try await SocketStream.connect(to: Endpoint(address, port: target.port), timeout: .seconds(20))
        defer { server.close() }
        if isTunnel {
            try await client.write(Array("HTTP/1.1 200 OK\r\n\r\n".utf8))
        } else {
            // One request a connection, since the next may be for another host.
            let fields = lines.dropFirst().filter { !$0.prefix { $0 != ":" }.lowercased().hasSuffix("connection") }
            let request = ["\(words[0]) \(target.pathAndQuery) \(words[2])"] + fields + ["Connection: close", "", ""]
            try await server.write(Array(request.joined(separator: "\r\n").utf8))
        }
        try await race({ try await copy(client, to: server) }, { try await copy(server, to: client) })
    }

    private static func copy(_ source: SocketStream, to target: SocketStream) async throws {
        while let bytes = try await source.read() { try await target.write(bytes) }
    }
}
