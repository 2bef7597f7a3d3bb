import HearthBase
import HearthNet

/// What an accessory knows of one connection.
struct Connection {
    let link: Link
    var lastRequest = ContinuousClock.now
    var verifying: PairVerify?
    /// The id of the controller that has proved to be at the other end.
    var controller: String?
    var subscriptions: Set<Int> = []
    /// What it has yet to be told of.
    var news: Set<Int> = []
    let newsArrivals = Broadcast<Void>()
    /// True from a request until its answer has been sent.
    var isBeingAnswered = false

    mutating func tell(of changed: Set<Int>) {
        news.formUnion(changed.intersection(subscriptions))
        if !news.isEmpty { newsArrivals.send(()) }
    }
}

extension Accessory {
    static let mostConnections = 32
    private static let gatheringTime = Duration.milliseconds(250)

    func serve(_ stream: any ByteStream) async throws {
        makeRoom()
        lastConnection += 1
        let number = lastConnection
        let connection = Connection(link: Link(stream))
        connections[number] = connection
        defer { close(number) }
        let arrivals = connection.newsArrivals.subscribe(keeping: 1)
        try await race(
            {
                while let request = try await connection.link.nextRequest() {
                    try await self.respond(to: request, on: number)
                }
            },
            {
                for await _ in arrivals {
                    try await Task.sleep(for: Self.gatheringTime)
                    if let event = try await self.takeEvent(for: number) {
                        try await connection.link.send(event.eventBytes)
                    }
                }
            })
    }

    private func respond(to request: HTTPRequest, on number: Int) async throws {
        guard let link = connections[number]?.link else { throw CancellationError() }
        connections[number]?.lastRequest = .now
        connections[number]?.isBeingAnswered = true
        let reply = try answer(request, on: number)
        try closeUnpaired()
        try await link.send(reply.bytes)
        if let secret = reply.sessionSecret { try link.encrypt(by: secret) }
        connections[number]?.isBeingAnswered = false
        setup.noteAnswerSent(to: number)
        try closeUnpaired()
        try refresh()
    }

    private func answer(_ request: HTTPRequest, on number: Int) throws -> Reply {
        let controller = connections[number]?.controller
        switch (request.method, request.path, controller) {
        case ("POST", "/pair-setup", _): return try setUpPairing(request, on: number)
        case ("POST", "/pair-verify", nil): return try verifyPairing(request, on: number)
        case ("POST", "/identify", _):
            return try store.accessory(id).controllers.isEmpty ? Reply(.noContent) : Reply(.badRequest, .unverified)
        case (_, _, nil): return try Reply(.unverified, .unverified)
        case ("POST", "/pairings", let controller?): return try editPairings(request, for: controller)
        case ("GET", "/accessories", _): return try Reply(json: layout.json)
        case ("GET", "/characteristics", _): return try read(request.query, on: number)
        case ("PUT", "/characteristics", _): return try write(request.body, on: number)
        // None of its characteristics needs a timed write, so there is nothing to hold ready.
        case ("PUT", "/prepare", _): return try Reply(.ok, .success)
        default: return try Reply(.notFound, .unknown)
        }
    }

    private func takeEvent(for number: Int) throws -> Reply? {
        guard let connection = connections[number] else { return nil }
        connections[number]?.news = []
        let items = connection.news.intersection(connection.subscriptions).sorted().compactMap { iid -> JSON? in
            layout.characteristics[iid]?.value.map { ["aid": JSON(Layout.accessoryID), "iid": JSON(iid), "value": $0] }
        }
        return items.isEmpty ? nil : try Reply(json: ["characteristics": .array(items)])
    }

    /// Phones leave without closing. A connection that has proved nothing goes before any that has.
    private func makeRoom() {
        guard connections.count >= Self.mostConnections else { return }
        let unverified = connections.filter { $0.value.controller == nil }
        let idlest = (unverified.isEmpty ? connections : unverified).min { $0.value.lastRequest < $1.value.lastRequest }
        if let idlest { close(idlest.key) }
    }

    /// One that has removed itself still gets its answer.
    private func closeUnpaired() throws {
        let paired = try store.accessory(id).controllers.map(\.id)
        for (number, connection) in connections where !connection.isBeingAnswered {
            if let controller = connection.controller, !paired.contains(controller) { close(number) }
        }
    }

    private func close(_ number: Int) {
        connections.removeValue(forKey: number)?.link.close()
        setup.endTurn(of: number)
    }
}
