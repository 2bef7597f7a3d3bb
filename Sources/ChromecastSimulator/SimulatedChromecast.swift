import ChromecastKit
import HearthBase
import HearthNet
import SimulatorSupport

/// A Cast receiver or group. It fetches and decodes what it is given, and refuses what a real one refuses.
///
/// This file has its connections and its apps, `SimulatedChromecast+Media.swift` the Default Media Receiver, and
/// `SimulatedChromecast+Script.swift` what a test can ask of it.
package actor SimulatedChromecast: Simulator {
    struct App {
        let id: String
        let name: String
        let speaksMedia: Bool
        let sessionID = [UInt8].random(count: 16).hex
    }

    /// One sender on one connection.
    struct Sender: Hashable {
        let connection: Int
        let name: String
    }

    /// Where an answer goes.
    struct Request {
        let sender: Sender
        let id: JSON
    }

    private static let apps: [String: (name: String, speaksMedia: Bool)] = [
        ReceiverState.App.defaultMediaReceiver: ("Default Media Receiver", true),
        "233637DE": ("YouTube", true), "0F5096E8": ("Chrome Mirroring", false),
    ]

    package nonisolated let mood = MoodSwitch()
    nonisolated let options: Options
    nonisolated let address: IPv4Address
    let clock: SimulatedClock
    private let listener: SocketListener
    private let certificate: Certificate

    private var outboxes: [Int: AsyncStream<CastMessage>.Continuation] = [:]
    private var lastConnection = 0
    /// The destinations to which each sender has said `CONNECT`.
    private var greetings: [Sender: Set<String>] = [:]
    private(set) var app: App?
    private(set) var level = 0.25
    private(set) var isMuted = false

    var session: Session?
    var lastID = 0
    var loader: Loader
    var history = History()
    /// Ticks when a track's end may have moved.
    let replans = Broadcast<Void>()

    package init(_ options: Options, at address: IPv4Address, clock: SimulatedClock = SimulatedClock()) throws {
        self.options = options
        self.address = address
        self.clock = clock
        listener = try SocketListener(address: address, port: options.port)
        certificate = try Certificate(.init(name: options.id, validity: 0...Int(Int32.max), extensions: [:]))
        loader = Loader(options: options, source: address)
    }

    /// What it announces.
    package nonisolated var sighting: MDNSSighting {
        let text = [
            "id": options.id, "ve": "05", "md": options.model, "fn": options.name, "ca": String(options.abilities),
            "st": "0", "rs": "",
        ]
        let name = options.model.replacing(" ", with: "-") + "-" + options.id
        return MDNSSighting(
            service: MDNSService(name: name, type: CastDevice.serviceType, port: listener.port, text: text),
            address: address)
    }

    package func run() async throws {
        defer { session?.fetching?.cancel() }
        try await race({ await self.listener.serve(self.serve) }, keepTime, announce)
    }

    @Sendable private nonisolated func announce() async throws {
        guard options.isAnnounced else { return await untilCancelled() }
        let mdns = MulticastDNS(network: Network(), host: "\(options.id.prefix(8))-\(address.bits)")
        _ = mdns.announce(sighting.service)
        try await mdns.run()
    }

    // MARK: Connections

    @Sendable private func serve(_ socket: SocketStream) async throws {
        let stream = try await TLSStream.accept(over: socket, showing: certificate)
        let (outbox, posting) = AsyncStream<CastMessage>.makeStream()
        lastConnection += 1
        let connection = lastConnection
        outboxes[connection] = posting
        defer {
            outboxes[connection] = nil
            greetings = greetings.filter { $0.key.connection != connection }
        }
        try await race(
            { for await message in outbox { try await stream.write(message) } },
            {
                while let message = try await stream.readCastMessage(), try await self.heedsMood(on: stream) {
                    try await self.take(message, from: Sender(connection: connection, name: message.source))
                }
            })
    }

    private nonisolated func heedsMood(on stream: TLSStream) async throws -> Bool {
        try await mood.allows(ramblingWith: UInt32(CastMessage.mostBytes).bigEndianBytes) { try await stream.write($0) }
    }

    package func hangUp() { for outbox in outboxes.values { outbox.finish() } }

    private func take(_ message: CastMessage, from sender: Sender) throws {
        guard message.namespace != .deviceAuth else {
            // An empty proof, which does for a sender that does not check it.
            let proof = CastMessage.Payload.binary([0x12, 4, 0x0A, 0, 0x12, 0])
            outboxes[sender.connection]?.yield(
                CastMessage(from: message.destination, to: sender.name, .deviceAuth, payload: proof))
            return
        }
        guard let body = message.body, let type = body["type"]?.string else {
            return history.faults.append("A message has no type.")
        }
        let request = Request(sender: sender, id: body["requestId"] ?? JSON(0))
        switch (message.namespace, type) {
        case (.connection, "CONNECT"): greetings[sender, default: []].insert(message.destination)
        case (.connection, _): greetings[sender]?.remove(message.destination)
        case (.heartbeat, "PING"): post(["type": "PONG"], from: message.destination, .heartbeat, to: sender)
        case (.heartbeat, _): break
        case _ where greetings[sender]?.contains(message.destination) != true:
            if [CastMessage.platform, app?.sessionID].contains(message.destination) {
                history.faults.append("\(type) came before CONNECT.")
            }
        case (.receiver, _): obey(platform: type, body, request)
        case (.media, _) where message.destination == app?.sessionID && app?.speaksMedia == true:
            obey(media: type, body, request)
        default: break
        }
    }

    func post(_ body: JSON, from source: String, _ namespace: CastMessage.Namespace, to sender: Sender) {
        attempt("Answering") {
            outboxes[sender.connection]?.yield(try CastMessage(from: source, to: sender.name, namespace, body))
        }
    }

    func answer(_ request: Request, _ members: [String: JSON?], from source: String, _ space: CastMessage.Namespace) {
        post(JSON(members: members.merging(["requestId": request.id]) { $1 }), from: source, space, to: request.sender)
    }

    /// Tells everyone who has greeted `source`. Only the one who asked gets its request's id back.
    func broadcast(
        _ members: [String: JSON?], from source: String, _ namespace: CastMessage.Namespace, answering request: Request?
    ) {
        for (sender, destinations) in greetings where destinations.contains(source) {
            let id = sender == request?.sender ? request?.id : nil
            answer(Request(sender: sender, id: id ?? JSON(0)), members, from: source, namespace)
        }
    }

    // MARK: Apps and volume

    private func obey(platform type: String, _ body: JSON, _ request: Request) {
        func reply(_ members: [String: JSON?]) { answer(request, members, from: CastMessage.platform, .receiver) }
        switch type {
        case "GET_STATUS": return reply(receiverStatus)
        case "GET_APP_AVAILABILITY":
            let known = (body["appId"]?.items ?? []).compactMap(\.string).map {
                ($0, JSON.string(Self.apps[$0] == nil ? "APP_UNAVAILABLE" : "APP_AVAILABLE"))
            }
            return reply(["responseType": .string(type), "availability": .object(Dictionary(known) { $1 })])
        case "LAUNCH":
            guard let id = body["appId"]?.string, let known = Self.apps[id] else {
                return reply(["type": "LAUNCH_ERROR", "reason": "NOT_FOUND"])
            }
            let progress: JSON = ["type": "LAUNCH_STATUS", "launchRequestId": request.id, "status": "USER_ALLOWED"]
            post(progress, from: CastMessage.platform, .receiver, to: request.sender)
            if app?.id != id { open(App(id: id, name: known.name, speaksMedia: known.speaksMedia)) }
        case "STOP" where [nil, app?.sessionID].contains(body["sessionId"]?.string): open(nil)
        case "SET_VOLUME" where (0...1).contains(body["volume"]?["level"]?.number ?? 0):
            level = body["volume"]?["level"]?.number ?? level
            isMuted = body["volume"]?["muted"]?.bool ?? isMuted
        default: return reply(["type": "INVALID_REQUEST", "reason": "INVALID_COMMAND"])
        }
        broadcast(receiverStatus, from: CastMessage.platform, .receiver, answering: request)
    }

    private func open(_ other: App?) {
        session.take()?.fetching?.cancel()
        if let app { broadcast(["type": "CLOSE"], from: app.sessionID, .connection, answering: nil) }
        app = other
    }

    private var receiverStatus: [String: JSON?] {
        let running = app.map { app -> JSON in
            [
                "appId": .string(app.id), "displayName": .string(app.name), "isIdleScreen": false, "statusText": "",
                "sessionId": .string(app.sessionID), "transportId": .string(app.sessionID),
                "namespaces": app.speaksMedia ? [["name": .string(CastMessage.Namespace.media.name)]] : [],
            ]
        }
        let volume: JSON = [
            "level": .number(level), "muted": .bool(isMuted), "controlType": "attenuation",
            "stepInterval": .number(0.05),
        ]
        return [
            "type": "RECEIVER_STATUS",
            "status": JSON(members: ["volume": volume, "applications": running.map { [$0] }]),
        ]
    }
}
