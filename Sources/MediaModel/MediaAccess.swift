import HearthBase
import HearthNet

/// What the player may open. Anyone on the network can give it an address, and must not reach this machine's files
/// or its private services that way.
package enum MediaAccess {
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
