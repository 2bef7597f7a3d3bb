import FoundationEssentials
import HearthBase
import HearthNet

/// A viewer as a host knows it. A stock viewer keeps its code when it reconnects.
package struct BeamIdentity: Hashable, Sendable {
    package let address: IPv4Address
    package let code: String
}

/// The viewers that a host has accepted, and where each one's video goes. It is handed the time.
///
/// A greeting carries no token, so it is believed only from the address of a pairing, and each pairing gets one stream.
struct BeamPairings {
    typealias Instant = ContinuousClock.Instant

    private struct Pairing {
        let session = UUID().uuidString
        var lastSign: Instant
        var recipient: BeamRecipient?
    }

    private var pairings: [BeamIdentity: Pairing] = [:]

    var recipients: [BeamRecipient] { pairings.values.compactMap(\.recipient) }

    /// Returns the pairing's session id.
    mutating func accept(_ viewer: BeamIdentity, now: Instant) -> String {
        if pairings.count >= Limits.connections, let idle = pairings.min(by: { $0.value.lastSign < $1.value.lastSign })
        {
            remove(idle.key)
        }
        let pairing = pairings[viewer] ?? Pairing(lastSign: now)
        pairings[viewer] = pairing
        touch(viewer, now: now)
        return pairing.session
    }

    mutating func touch(_ viewer: BeamIdentity, now: Instant) { pairings[viewer]?.lastSign = now }

    mutating func remove(_ viewer: BeamIdentity) { pairings.removeValue(forKey: viewer)?.recipient?.end() }

    /// The recipient that a greeting keeps alive or begins, or nil for a stranger.
    mutating func greeted(from source: Endpoint, now: Instant) -> (recipient: BeamRecipient, isNew: Bool)? {
        let candidates = pairings.filter { $0.key.address == source.address }
        if let (viewer, pairing) = candidates.first(where: { $0.value.recipient?.endpoint == source }),
            let recipient = pairing.recipient, !recipient.hasEnded
        {
            touch(viewer, now: now)
            recipient.lastGreeting = now
            return (recipient, false)
        }
        // A viewer that has stalled greets from a new port, so with no pairing free the stalest stream makes way.
        let free = candidates.filter { $0.value.recipient?.hasEnded ?? true }.max {
            $0.value.lastSign < $1.value.lastSign
        }
        guard let (viewer, pairing) = free ?? candidates.min(by: { $0.value.lastSign < $1.value.lastSign }) else {
            return nil
        }
        pairing.recipient?.end()
        let recipient = BeamRecipient(viewer: viewer, endpoint: source, now: now)
        pairings[viewer]?.recipient = recipient
        touch(viewer, now: now)
        return (recipient, true)
    }

    mutating func expire(now: Instant, timing: BeamTiming) {
        for recipient in recipients where now - recipient.lastGreeting > timing.recipientExpiry { recipient.end() }
        for (viewer, pairing) in pairings where now - pairing.lastSign > timing.pairingExpiry { remove(viewer) }
    }
}
