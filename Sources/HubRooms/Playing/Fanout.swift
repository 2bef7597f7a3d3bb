import HearthBase
import HubCore
import MediaModel
import SoundEngine

/// Sends a reel to a group's rooms. Each format is encoded once, however many rooms take it.
final class Fanout {
    /// One room's part in it.
    struct Listener {
        let sink: any TimedSink
        let terms: OutputTerms
        let side: Side
        let delay: Microseconds

        fileprivate var variant: Variant { Variant(format: terms.format, side: side) }
        /// How long before the group hears a sound this room must be sent it.
        fileprivate var leadTime: Microseconds { min(terms.leadTime - delay, Fanout.longestLeadTime) }
    }

    fileprivate struct Variant: Hashable {
        let format: SoundFormat
        let side: Side
    }

    private struct Encoding {
        let rendition: Rendition
        /// How far along the reel it has come.
        var place: Double
        var isFlushed = false
        /// Those that have not been heard, for a room that joins.
        var packets: [TimedPacket] = []
    }

    /// It must be less than the reel holds.
    static let longestLeadTime = Microseconds(seconds: 8)
    /// Silence that pushes the last sound out of the resampler and the encoder, in seconds.
    private static let flushTime = 0.15

    private var listeners: [String: Listener] = [:]
    /// The rooms that have been told that a stream has started, and of those the ones that have its packets so far.
    private var started: Set<String> = []
    private var caughtUp: Set<String> = []
    private var encodings: [Variant: Encoding] = [:]

    var isEmpty: Bool { listeners.isEmpty }
    var encodingCount: Int { encodings.count }
    var leadTime: Microseconds { max(0, listeners.values.map(\.leadTime).max() ?? 0) }
    /// With less than this in hand, a room would fall silent.
    var latency: Microseconds {
        min(max(0, listeners.values.map { $0.terms.latency - $0.delay }.max() ?? 0), Self.longestLeadTime)
    }
    var longestDelay: Microseconds { max(0, listeners.values.map(\.delay).max() ?? 0) }

    /// Adds, changes or removes a room. The others hear nothing of it.
    func set(_ listener: Listener?, for room: String) {
        let former = exchange(&listeners[room], with: listener)
        guard let former else { return }
        let isSameSink = former.sink === listener?.sink
        if isSameSink, former.variant == listener?.variant, former.delay == listener?.delay { return }
        if started.remove(room) != nil { former.sink.send(.end) }
        caughtUp.remove(room)
        encodings = encodings.filter { variant, _ in listeners.values.contains { $0.variant == variant } }
    }

    /// Takes back all that was sent.
    ///
    /// - Parameter isOver: False if more sound follows at once.
    func withdraw(isOver: Bool) {
        for room in isOver ? started : caughtUp { listeners[room]?.sink.send(isOver ? .end : .clear) }
        if isOver { started = [] }
        caughtUp = []
        encodings = [:]
    }

    /// Sends one more block in each format, and returns whether there may be more to send.
    ///
    /// - Parameters:
    ///   - origin: When the reel's beginning is heard.
    ///   - earliest: The place from which a format is encoded that no room was taking.
    ///   - isComplete: Whether nothing will be added to the reel.
    func send(from reel: Reel, origin: Double, earliest: Double, now: Microseconds, isComplete: Bool) throws -> Bool {
        for (room, listener) in listeners where !caughtUp.contains(room) {
            try catchUp(listener, as: room, earliest: earliest, now: now)
        }
        var hasSent = false
        for (variant, var encoding) in encodings {
            var block = reel.block(from: encoding.place)
            if block == nil, isComplete, !exchange(&encoding.isFlushed, with: true) {
                let silence = [Float](silentFrames: Int(Self.flushTime * Double(variant.format.rate)))
                block = Reel.Block(start: reel.end, samples: silence, rate: variant.format.rate)
            }
            guard let block else { continue }
            let packets = try encoding.rendition.add(block.samples, rate: block.rate, at: origin + block.start)
            encoding.place = block.end
            encoding.packets = Array(encoding.packets.drop { $0.time < now }) + packets
            encodings[variant] = encoding
            for listener in listeners.values where listener.variant == variant { Self.send(packets, to: listener) }
            hasSent = true
        }
        return hasSent
    }

    private func catchUp(_ listener: Listener, as room: String, earliest: Double, now: Microseconds) throws {
        let variant = listener.variant
        let encoding =
            try encodings[variant]
            ?? Encoding(rendition: Rendition(variant.format, side: variant.side), place: earliest)
        encodings[variant] = encoding
        if started.insert(room).inserted {
            listener.sink.send(.start(variant.format, header: encoding.rendition.header))
        }
        caughtUp.insert(room)
        Self.send(encoding.packets.filter { $0.time >= now + listener.leadTime }, to: listener)
    }

    private static func send(_ packets: [TimedPacket], to listener: Listener) {
        guard !packets.isEmpty else { return }
        listener.sink.send(.sound(packets.map { TimedPacket(time: $0.time + listener.delay, bytes: $0.bytes) }))
    }
}
