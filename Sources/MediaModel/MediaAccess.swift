import HearthBase
import HearthNet
import Synchronization

/// What the player may open. Anyone on the network can give it an address, and must not reach this machine's files
/// or its private services that way.
package enum MediaAccess {
    private static let offeredStreams = Mutex<[String]>([])

    /// While `work` runs, the player may open these streams on loopback. The hub names them to it over the network, like
    /// any other controller.
    package static func offering(_ urls: [String], while work: () async throws -> Void) async rethrows {
        offeredStreams.withLock { $0 += urls }
        defer { offeredStreams.withLock { $0.removeAll(where: urls.contains) } }
        try await work()
    }

    /// With whose rights the player opens an address that a controller gives it.
    package static func namer(of url: String, givenBy caller: IPv4Address?) -> Provenance {
        offeredStreams.withLock { $0.contains(url) } ? .thisMachine : Provenance(caller)
    }

    /// Why an address is refused on sight, if it is. Names and redirects are checked when they are connected to.
    package static func refusal(of url: String, namedBy: Provenance) -> Failure? {
        guard let address = WebAddress(url) else {
            return Failure(.forbidden, "The player opens only http and https addresses.")
        }
        guard !namedBy.mayName(address) else { return nil }
        return Failure(.forbidden, "The player opens no loopback address for another machine.")
    }

    /// A GET that keeps to the rule wherever it is sent.
    package static func call(to url: String, namedBy: Provenance) throws -> HTTPCall {
        if let refusal = refusal(of: url, namedBy: namedBy) { throw refusal }
        return .media(url, timeout: .seconds(10))
    }
}
