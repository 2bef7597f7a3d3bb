import HearthBase

/// News of one device, from its replies and announcements.
package struct SSDPSighting: Equatable, Sendable {
    package enum Change: Sendable {
        case appeared
        /// It has a new address or has rebooted: its description may differ, and subscriptions to it are lost.
        case restarted
        /// Nothing is new, but it is a good moment to retry a device that could not be read.
        case repeated
        /// It said goodbye, or its announcement expired.
        case gone
    }

    package let change: Change
    package let udn: String
    /// The description's address. Its host is always `address`.
    package let location: String
    package let address: IPv4Address
    /// The latest message, for its target and vendor headers.
    package let message: SSDPMessage
}

/// Keeps track of who is on the network. It is told the time and does no input or output.
struct SSDPPresence {
    private struct Entry {
        var sighting: SSDPSighting
        var boot: String?
        var expiry: Duration
        var reported: Duration
    }

    private static let quietTime = Duration.seconds(2)
    /// A physical device may announce several UDNs.
    private static let capacity = Limits.devices * 4

    /// By UDN, then by interface: a device that is heard on two must not look like one that keeps moving.
    private var devices: [String: [UInt32: Entry]] = [:]

    /// Whether an announcement runs out within `margin`, so that asking again is worthwhile.
    func expires(within margin: Duration, of now: Duration) -> Bool {
        devices.values.contains { $0.values.contains { $0.expiry <= now + margin } }
    }

    mutating func heard(_ message: SSDPMessage, from source: IPv4Address, on link: UInt32, at now: Duration)
        -> SSDPSighting?
    {
        guard message.kind != .search, let udn = message.udn else { return nil }
        let known = devices[udn]?[link]
        if message.notice == .byebye {
            return known?.sighting.address == source ? remove(udn, on: link) : nil
        }
        // Otherwise any machine could make the hub call on another.
        guard let location = message.location, WebAddress(location)?.address == source else { return nil }
        let hasRoom = devices[udn] != nil || devices.count < Self.capacity
        guard hasRoom else { return nil }

        // Devices built on libupnp have no boot number, but a token that serves as one.
        let boot = message.bootID.map { String($0) } ?? message["01-NLS"]
        let change = known.map { Self.change(from: $0, location: location, boot: boot, message) } ?? .appeared
        let sighting = SSDPSighting(change: change, udn: udn, location: location, address: source, message: message)
        let isEcho = change == .repeated && known.map { now - $0.reported < Self.quietTime } ?? false
        devices[udn, default: [:]][link] = Entry(
            sighting: sighting, boot: message.nextBootID.map { String($0) } ?? boot ?? known?.boot,
            expiry: now + .seconds(min(max(message.maxAge ?? 1800, 1), 86_400)),
            reported: isEcho ? known?.reported ?? now : now)
        return isEcho ? nil : sighting
    }

    /// Forgets what has expired, and what was heard on interfaces other than `links`.
    mutating func expire(at now: Duration, links: Set<UInt32>) -> [SSDPSighting] {
        let stale = devices.flatMap { udn, entries in
            entries.filter { $0.value.expiry <= now || !links.contains($0.key) }.keys.map { (udn, $0) }
        }
        return stale.compactMap { remove($0, on: $1) }
    }

    private mutating func remove(_ udn: String, on link: UInt32) -> SSDPSighting? {
        guard let removed = devices[udn]?.removeValue(forKey: link) else { return nil }
        let other = devices[udn]?.values.first
        if other == nil { devices[udn] = nil }
        let last = (other ?? removed).sighting
        return SSDPSighting(
            change: other == nil ? .gone : .restarted, udn: udn, location: last.location, address: last.address,
            message: last.message)
    }

    private static func change(from known: Entry, location: String, boot: String?, _ message: SSDPMessage)
        -> SSDPSighting.Change
    {
        let hasNewBoot = boot != nil && known.boot != nil && boot != known.boot
        let hasRebooted = message.notice != .update && hasNewBoot
        return hasRebooted || location != known.sighting.location ? .restarted : .repeated
    }
}
