import HearthBase
import HubCore
import HubTestSupport
import SimulatorSupport
import Synchronization

/// A device of a protocol that exists only here. Its wire is a table in this process, by port.
final class Lantern: Sendable {
    /// One of its ways of being used, which becomes a facet.
    struct Part {
        let name: String
        let features: Set<Feature>
        var rank = 0
        var needsPairing = false
        let deck = FakeDeck()

        static var remote: Part { Part(name: "remote", features: [.keys]) }
        static var speaker: Part { Part(name: "speaker", features: [.play, .audio], rank: 20) }
        static var screen: Part { Part(name: "screen", features: [.play, .audio, .video, .photos], rank: 10) }
    }

    static let serviceType = "_lantern._tcp"
    private static let switchedOn = Mutex<[UInt16: Lantern]>([:])
    private static let lastPort = Atomic<UInt16>(7000)

    let name = "Porch Lantern"
    let port = Lantern.lastPort.add(1, ordering: .relaxed).newValue
    let parts: [Part]
    let mood = MoodSwitch()
    /// The keys that were pressed.
    let keys = Mutex<[String]>([])
    /// The titles of tracks for whose source it waits in vain.
    let hangingTitles: Set<String>

    /// It answers from now on.
    init(_ parts: Part..., hangingOn titles: Set<String> = []) {
        self.parts = parts
        hangingTitles = titles
        Self.switchedOn.withLock { $0[port] = self }
    }

    static func at(port: UInt16) -> Lantern? { switchedOn.withLock { $0[port] } }

    /// On another machine of the sealed network.
    var address: String { "192.168.77.2:\(port)" }

    /// Stands for a request's way to it and back. It throws unless the request is to be carried out.
    func reach() async throws {
        let treatment = await mood.treatment()
        guard treatment != .obey else { return }
        if treatment == .ramble { try await mood.dribble {} }
        try Task.checkCancellation()
        throw Failure(.disconnected, "It closed the connection.")
    }

    func facetID(of part: Part) -> String { "lantern:\(port):\(part.name)" }
}
