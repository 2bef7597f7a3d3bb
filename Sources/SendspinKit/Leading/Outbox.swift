import MediaModel

/// What waits to be sent to one player. Messages go first, and sound only as the player has room for it. It is given
/// the time, and does no input or output.
struct Outbox {
    /// No packet of the hub's lasts longer.
    private static let packetTime = Microseconds(milliseconds: 40)
    private static let headerBytes = 13
    /// So that an answer about the time never waits long behind sound.
    private static let batchBytes = 128 << 10
    /// A player that lets this many wait is not reading.
    private static let mostMessages = 512

    private let capacity: Int
    private var messages: [Message] = []
    private var packets: [TimedPacket] = []
    /// What the player holds, and when it will have played each.
    private var held: [(until: Microseconds, size: Int)] = []

    init(capacity: Int) { self.capacity = capacity }

    var isOverflowing: Bool { messages.count > Self.mostMessages }

    /// When the player will have room for the packet that is waiting. Nil if none is.
    var due: Microseconds? { packets.isEmpty ? nil : held.first?.until }

    mutating func add(_ message: Message) { if !isOverflowing { messages.append(message) } }

    mutating func add(_ sound: [TimedPacket], now: Microseconds) { packets = packets.drop { $0.time < now } + sound }

    mutating func dropSound() {
        packets = []
        held = []
    }

    /// What may be sent now.
    mutating func take(now: Microseconds) -> [Frame] {
        var frames = exchange(&messages, with: []).map(Frame.message)
        held.removeAll { $0.until <= now }
        packets.removeAll { $0.time + Self.packetTime <= now }
        var room = min(capacity - held.reduce(0) { $0 + $1.size }, Self.batchBytes)
        var count = 0
        for packet in packets {
            let size = packet.bytes.count + Self.headerBytes
            guard size <= room || held.isEmpty else { break }
            room -= size
            held.append((packet.time + Self.packetTime, size))
            frames.append(.sound(packet))
            count += 1
        }
        packets.removeFirst(count)
        return frames
    }
}
