import HearthBase
import HearthNet
import MediaModel
import SimulatorSupport
import Synchronization
import UPnPKit

/// A plain DLNA renderer of some make, with the bad habits of real ones. Both are chosen by name.
package final class SimulatedTV: Simulator {
    private enum Habit: String {
        /// Answers 705 to a new URI unless it was sent Stop since the last one, as Panasonic's sets do.
        case locks
        /// Is `LG_TRANSITIONING` for a second after each new URI, and answers 701 meanwhile.
        case dawdles
        /// Accepts SetNextAVTransportURI, and stops at the end of the track all the same.
        case ignoresNext = "ignores-next"
        case refusesEvents = "refuses-events"
        /// Has no SCPDs, and refuses every query but GetTransportInfo.
        case secretive
        /// Lists FLAC, and answers 714 to it.
        case boasts
        /// Lists Matroska, and stops without a word as soon as it has begun one.
        case givesUp = "gives-up"
        /// As Kodi does, reports its former state and position for 0.3 s after each command, and seeks a little short.
        case lags
        /// Decodes nothing, so that a benchmark has the machine to itself.
        case hasty
    }

    private struct State {
        var deck: Deck
        var next: Deck.Disc?
        var isLocked = false
        var readyAt = Duration.zero
        var earlyCommands = 0
        var status = "OK"
        /// What it reports while it lags.
        var stale: (deck: Deck, until: ContinuousClock.Instant)?
        /// Every address that it has been given.
        var given: [String] = []
    }

    package let mood = MoodSwitch()
    private let make: TVMake
    private let habits: Set<Habit>
    private let address: IPv4Address
    private let server: HTTPServer
    private let state: Mutex<State>
    private let amplifier = Amplifier()
    private let reader = MediaReader()
    private let events = EventPublisher(lastChange: .transport)

    package init(habits names: [String], on interface: NetworkInterface, clock: SimulatedClock = SimulatedClock())
        throws
    {
        state = Mutex(State(deck: Deck(clock: clock)))
        habits = Set(names.compactMap(Habit.init))
        let makes = names.compactMap(TVMake.init)
        make = makes.first ?? .acme
        guard habits.count + makes.count == names.count else {
            throw Failure(.invalid, "Not all of \(names) are habits or makes.")
        }
        address = interface.address
        server = try HTTPServer(port: 9197)
    }

    /// The URL of its description.
    package var location: String { "http://\(address):\(server.port)/dmr" }

    /// How many commands it has refused while it dawdled.
    package var earlyCommands: Int { state.withLock(\.earlyCommands) }

    package var facts: PlayerFacts {
        var facts = state.withLock { state in
            var facts = state.deck.facts
            facts.nextURL = state.next?.uri
            return facts
        }
        facts.fetched = reader.head(of: facts.url)
        facts.volume = amplifier.volume
        facts.isMuted = amplifier.isMuted
        return facts
    }

    package func run() async throws {
        defer { reader.end() }
        let transport = HostedService(AVTransport.self, events: events) { [self] action, call in
            if action == .setAVTransportURI {
                try await fetch(call["CurrentURI"], metadata: call["CurrentURIMetaData"])
            }
            return try change { try perform(action, call, on: &$0) }
        }
        var device = HostedDevice(
            path: "/dmr", type: "urn:schemas-upnp-org:device:MediaRenderer:1",
            udn: HostedDevice.udn(from: "tv \(address)"),
            name: "Simulated TV", services: [transport, amplifier.service, .sink(make.listedTypes + unreliableTypes)])
        device.details.manufacturer = habits.contains(.dawdles) ? "LG Electronics" : make.manufacturer
        device.details.modelName = "TV"
        try await race(
            { [device] in
                try await device.serve(on: self.server, at: self.address, mood: self.mood, intercept: self.refuse)
            },
            // If the next track cannot be played the set stays stopped; there is no caller to tell.
            { try await keepTicking { try? self.change(self.advance) } })
    }

    package func obey(_ verb: String, _ argument: String) throws -> JSON {
        try change { state in
            switch verb {
            case "state": break
            case "remote-stop": state.deck.stop()
            default: throw Failure.unknownVerb(verb)
            }
            var summary = state.deck.summary
            summary["next"] = JSON(state.next?.uri)
            summary["given"] = .array(state.given.map(JSON.string))
            summary["verdict"] = reader.verdict(on: state.deck.disc.uri)?.summary ?? .null
            return .object(summary)
        }
    }

    private var unreliableTypes: [String] { habits.contains(.givesUp) ? ["video/x-matroska"] : [] }

    private func decoder(for disc: Deck.Disc) -> Decoder? {
        // Raw sound has no header to decode by.
        let isRaw = disc.mimeType?.hasPrefix("audio/L16") == true
        return habits.contains(.hasty) || disc.isLive || isRaw ? nil : make.decoder
    }

    private func refuse(_ request: HTTPRequest) -> HTTPResponse? {
        if habits.contains(.refusesEvents), request.method == "SUBSCRIBE" { return HTTPResponse(500) }
        return habits.contains(.secretive) && request.method == "GET" && request.path != "/dmr" ? .notFound : nil
    }

    private func change<Value: Sendable>(_ body: (inout State) throws -> Value) throws -> Value {
        try state.withLock { state in
            defer { events.publish(state.deck.variables) }
            return try body(&state)
        }
    }

    /// Like a real set, it reads the start of the media before it answers.
    private func fetch(_ uri: String, metadata: String) async throws {
        let disc = Deck.Disc(uri: uri, metadata: metadata)
        let type = disc.mimeType ?? ""
        state.withLock { $0.given = $0.given.suffix(99) + [uri] }
        let isOnlyClaimed = habits.contains(.boasts) && type == "audio/flac"
        guard make.takes(type) || unreliableTypes.contains(type), !isOnlyClaimed else { throw UPnPFault(714) }
        // Whatever keeps the media away, a set answers with the same fault.
        guard uri.hasPrefix("http:"), let reply = try? await HTTPCall("GET", uri).stream(), reply.head.isSuccess else {
            throw UPnPFault(716)
        }
        try await reader.sample(reply, from: uri, decoder: decoder(for: disc))
    }

    private func advance(_ state: inout State) throws {
        if state.deck.state == "PLAYING", let verdict = reader.verdict(on: state.deck.disc.uri) {
            if verdict.problem != nil { state.status = "ERROR_OCCURRED" }
            if verdict.problem != nil || unreliableTypes.contains(state.deck.disc.mimeType ?? "") { state.deck.stop() }
        }
        guard state.deck.hasRunOut else { return }
        guard let next = state.next.take(), !habits.contains(.ignoresNext) else { return state.deck.stop() }
        state.deck.load(next)
        reader.begin(next.uri, limit: MediaReader.sampleSize, decoder: decoder(for: next))
        try state.deck.play()
    }

    private func perform(_ action: AVTransport, _ call: ActionCall, on state: inout State) throws -> [any UPnPValue] {
        let isDawdling = state.deck.clock.now < state.readyAt
        let reported = state.stale.flatMap { $0.until > .now ? $0.deck : nil } ?? state.deck
        if action == .getTransportInfo { return [isDawdling ? "LG_TRANSITIONING" : reported.state, state.status, "1"] }
        if habits.contains(.lags), !action.name.hasPrefix("Get") { state.stale = (reported, .now + .milliseconds(300)) }
        if habits.contains(.secretive), action.name.hasPrefix("Get") { throw UPnPFault.actionFailed }
        if isDawdling, !action.name.hasPrefix("Get") {
            state.earlyCommands += 1
            throw UPnPFault(701)
        }
        switch action {
        case .setAVTransportURI:
            guard !exchange(&state.isLocked, with: habits.contains(.locks)) else { throw UPnPFault(705) }
            state.deck.load(.init(uri: call["CurrentURI"], metadata: call["CurrentURIMetaData"]))
            state.status = "OK"
            if habits.contains(.dawdles) { state.readyAt = state.deck.clock.now + .seconds(1) }
        case .setNextAVTransportURI:
            state.next = call["NextURI"].nonEmpty.map { .init(uri: $0, metadata: call["NextURIMetaData"]) }
        case .play: try state.deck.play()
        case .pause where make == .samsung && !state.deck.disc.seeksByBytes: throw UPnPFault(701)
        case .pause: try state.deck.pause()
        case .seek:
            let shortfall = habits.contains(.lags) ? 0.6 : 0
            state.deck.seek(to: max(0, (ClockTime.parse(call["Target"]) ?? 0) - shortfall))
        case .getPositionInfo: return reported.positionInfo(track: 1)
        case .stop:
            state.deck.stop()
            state.isLocked = false
        default: throw UPnPFault.invalidAction
        }
        return []
    }
}
