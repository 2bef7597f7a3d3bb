/// The fixed facts of BeamRoom, a protocol that shares one screen on a local network, unencrypted.
public enum BeamRoom {
    /// The Bonjour type under which hosts announce their control port.
    package static let serviceType = "_beamctl._tcp"
    /// The usual TCP port for pairing.
    public static let controlPort: UInt16 = 52345

    package static let mediaPort: UInt16 = 52346
    static let maximumLineBytes = 64 << 10
    /// A viewer's keep-alive, which also tells the host where to send.
    static let greeting = Array("BRHI!".utf8)
    /// An extension: asks for a keyframe. A stock host takes it for a greeting.
    static let keyframeRequest = Array("BRKF!".utf8)

    /// Six digits for two people to compare.
    static func randomCode() -> String { String(String(Int.random(in: 1_000_000..<2_000_000)).dropFirst()) }
}

/// The protocol's intervals. Tests shorten them.
package struct BeamTiming: Sendable {
    var firstHeartbeat = Duration.seconds(2)
    var heartbeat = Duration.seconds(5)
    var reply = Duration.seconds(8)
    var retry = Duration.milliseconds(500)
    var greeting = Duration.seconds(1)
    /// How long a viewer waits for the first datagram, and for any later one, before it starts afresh.
    var firstDatagram = Duration.seconds(6)
    var stall = Duration.seconds(4)
    /// How long a host goes on sending without a greeting.
    var recipientExpiry = Duration.seconds(6)
    /// How long a host remembers a pairing that has neither a connection nor greetings.
    var pairingExpiry = Duration.seconds(600)

    package init() {}
}
