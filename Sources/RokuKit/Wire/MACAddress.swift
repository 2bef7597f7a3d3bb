/// A network card's address, as Wake-on-LAN needs it.
package struct MACAddress: Hashable, Sendable, CustomStringConvertible {
    /// The UDP port to which wake packets are broadcast.
    package static let wakePort: UInt16 = 9

    package let description: String
    private let octets: [UInt8]

    /// Nil unless it is six pairs of hex digits. The all-zero address that emulators report names no card.
    package init?(_ text: String) {
        let pairs = text.split(omittingEmptySubsequences: false) { $0 == ":" || $0 == "-" }
        octets = pairs.compactMap { $0.count == 2 && $0.allSatisfy(\.isHexDigit) ? UInt8($0, radix: 16) : nil }
        let isWellFormed = pairs.count == 6 && octets.count == 6
        guard isWellFormed, octets.contains(where: { $0 != 0 }) else { return nil }
        description = pairs.joined(separator: ":").lowercased()
    }

    /// The "magic packet" that wakes this card.
    package var wakePacket: [UInt8] {
        [UInt8](repeating: 0xFF, count: 6) + repeatElement(octets, count: 16).joined()
    }
}
