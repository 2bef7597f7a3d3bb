import HearthBase
import HearthNet
import RokuKit
import SimulatorSupport

/// A Roku TV on the network: `RokuModel` behind HTTP, ECP-2, SSDP, Wake-on-LAN and private listening.
package actor SimulatedRoku: Simulator {
    /// Trouble that a test has ordered.
    struct Faults {
        /// Queries that get 403, such as `query-apps`.
        var refused: Set<String> = []
        /// This many keys from now, the connection is cut after the key has taken effect.
        var cutAfterKeys: Int?
        /// How many RTCP packets to ignore.
        var deafness = 0
        /// The share of audio packets that is lost, and again the share that is overtaken.
        var loss = 0.0
        var amplitude = 0.25
    }

    private static let journalLimit = 50_000

    package nonisolated let endpoint: Endpoint
    package nonisolated let mood = MoodSwitch()
    package private(set) var model: RokuModel
    /// Every command that arrived, as its ECP-2 fields and `via`. Queries are left out, except for icons.
    package internal(set) var journal: [ECP2Message] = []
    var faults = Faults()
    var listener: Listener?
    let control: UDPSocket
    let reader: MediaReader?
    var played: [String] = []
    let notifications = Broadcast<ECP2Message>()
    /// Tells every ECP-2 connection to end.
    let hangUps = Broadcast<Void>()
    /// Fires when the model or the listener has changed.
    private let changes = Broadcast<Void>()
    private var server: HTTPServer?
    private let beacon: RokuBeacon?
    private let clock: SimulatedClock

    /// - Parameters:
    ///   - interface: Where to appear as a real device does. With nil, it stays on a free port of loopback.
    ///   - fetchesMedia: Whether it reads and decodes the addresses that it is told to play.
    package init(
        _ model: RokuModel = RokuModel(), on interface: NetworkInterface? = nil,
        clock: SimulatedClock = SimulatedClock(), fetchesMedia: Bool = false
    ) throws {
        self.clock = clock
        reader = fetchesMedia ? MediaReader() : nil
        let address = interface?.address ?? .loopback
        let server = try HTTPServer(address: address, port: interface == nil ? 0 : RokuClient.defaultPort)
        endpoint = Endpoint(address, port: server.port)
        control = try UDPSocket(address: address)
        beacon = try interface.map { try RokuBeacon(on: $0, serial: model.serial) }
        var model = model
        model.controlPort = control.port
        model.opensMedia = fetchesMedia
        self.model = model
        self.server = server
    }

    package func run() async throws {
        defer { reader?.end() }
        try await withThrowingDiscardingTaskGroup { group in
            group.addTask { try await self.serveWhileAwake() }
            group.addTask { try await self.answerControlPackets() }
            group.addTask { try await self.sendAudio() }
            if let beacon {
                group.addTask { try await beacon.answerSearches { await self.model.power != .asleep } }
                group.addTask { try await beacon.awaitWakePackets { await self.wake(by: $0) } }
            }
        }
    }

    /// Changes the model as of now, and sends the notifications that follow.
    package func change<Value>(_ edit: (inout RokuModel) -> Value) -> Value {
        let former = model.cast
        model.advance(to: clock.now)
        let result = edit(&model)
        if model.cast != former { fetch(model.cast) }
        for message in exchange(&model.outbox, with: []) { notifications.send(message) }
        changes.send(())
        return result
    }

    /// The packet brings the TV back on the network, and leaves its screen dark.
    package func wake(by packet: [UInt8]) {
        let cards = [RokuModel.wifiMAC, RokuModel.ethernetMAC]
        guard let card = cards.first(where: { MACAddress($0)?.wakePacket == packet }) else { return }
        record(ECP2Message(["request": "wake", "param-mac": card]), via: "udp")
        if model.power == .asleep, card == RokuModel.wifiMAC { change { $0.setPower(.standby) } }
    }

    /// Nil means that the connection is to be cut in place of a reply.
    func perform(_ request: ECP2Message) -> ECPReply? {
        let name = request["request"] ?? ""
        if faults.refused.contains(name) { return ECPReply(status: 403) }
        let reply = change { $0.perform(request) }
        guard name.hasPrefix("key-"), let count = faults.cutAfterKeys else { return reply }
        faults.cutAfterKeys = count > 1 ? count - 1 : nil
        return count > 1 ? reply : nil
    }

    func record(_ request: ECP2Message, via transport: String) {
        guard request["request"]?.hasPrefix("query-") != true || request["request"] == "query-icon" else { return }
        var entry = request
        entry["via"] = transport
        entry["request-id"] = nil
        if journal.count >= Self.journalLimit { journal.removeFirst(Self.journalLimit / 2) }
        journal.append(entry)
    }

    func wait(until condition: @Sendable (RokuModel) -> Bool) async throws {
        for await _ in changes.subscribe(keeping: 1, startingWith: ()) where condition(model) { return }
        throw CancellationError()
    }

    private func serveWhileAwake() async throws {
        while true {
            try await wait { $0.power != .asleep }
            let server = try exchange(&server, with: nil) ?? HTTPServer(address: endpoint.address, port: endpoint.port)
            try await race(
                { try await server.run(self.mood.applied { await self.respond(to: $0) }) },
                { try await self.wait { $0.power == .asleep } }
            )
            try Task.checkCancellation()
        }
    }
}
