import HearthBase

extension MDNSSighting {
    private static let askingPause = Duration.milliseconds(150)
    private static let tries = 3

    /// Asks one host for its services of a type, without multicast (RFC 6762, section 5.5). Empty if it does not answer,
    /// as a host on another subnet may not.
    package static func all(of type: String, at host: IPv4Address) async throws -> [MDNSSighting] {
        let socket = try listening(preferring: SparePorts.udp) { try UDPSocket(port: $0) }
        defer { socket.close() }
        let target = Endpoint(host, port: DNSMessage.group.port)
        let found = Promise<[MDNSSighting]>()
        try await race(
            {
                for _ in 1...tries {
                    try socket.send(MDNSCache(type: type).query.bytes, to: target)
                    try await Task.sleep(for: askingPause)
                }
            }, { found.succeed(try await answers(of: type, from: target, on: socket)) })
        found.succeed([])
        return try await found.value
    }

    private static func answers(of type: String, from target: Endpoint, on socket: UDPSocket) async throws
        -> [MDNSSighting]
    {
        var cache = MDNSCache(type: type)
        while true {
            let datagram = try await socket.receive()
            // Malformed messages are dropped: anyone can send them.
            guard datagram.source.address == target.address, let answer = try? DNSMessage.parse(datagram.bytes) else {
                continue
            }
            let open = cache.add(answer, from: target.address, now: .now)
            guard !open.isEmpty else { return cache.sightings }
            try socket.send(DNSMessage(questions: Array(open.prefix(16))).bytes, to: target)
        }
    }
}
