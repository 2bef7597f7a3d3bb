import HearthBase
import MediaModel

/// What a simulated speaker was sent. It refuses what a real one could not play.
package struct Recording: Sendable {
    package private(set) var format: SoundFormat?
    /// Those of the stream that is running, since it was last cleared.
    package private(set) var packets: [TimedPacket] = []
    /// How often a stream was started, cleared or ended. Each would be heard.
    package private(set) var breaks = 0
    private let capacity: Int

    init(capacity: Int) { self.capacity = capacity }

    /// When its last packet of PCM ends.
    package var end: Microseconds? { packets.last.map { $0.time + length(of: $0) } }

    /// The first channel's sample of 16-bit PCM that is heard at a moment.
    package func sample(at time: Microseconds) -> Int16? {
        guard let format, let packet = packets.last(where: { $0.time <= time }) else { return nil }
        let offset = (time - packet.time) * format.rate / 1_000_000 * format.frameBytes
        return packet.bytes.number(at: offset, size: 2, bigEndian: false).map { Int16(truncatingIfNeeded: $0) }
    }

    mutating func take(_ event: StreamEvent, now: Microseconds) throws {
        switch event {
        case .start(let format, let header):
            try check(format.codec != .flac || header.starts(with: "fLaC".utf8), "FLAC has a header")
            self.format = format
        case .sound(let sound):
            for packet in sound { try add(packet, now: now) }
            return
        case .clear, .end:
            try check(format != nil, "a stream is running when it is cleared or ended")
            packets = []
            if event == .end { format = nil }
        }
        breaks += 1
    }

    /// For a speaker that runs for long.
    mutating func forget(before time: Microseconds) { packets.removeAll { $0.time < time } }

    private mutating func add(_ packet: TimedPacket, now: Microseconds) throws {
        guard let format else { return try check(false, "sound comes only after stream/start") }
        try check(packet.time > packets.last?.time ?? .min, "packets come in order")
        if format.codec == .pcm {
            try check(packet.bytes.count.isMultiple(of: format.frameBytes), "PCM comes in whole frames")
            try check((15_000...150_000).contains(length(of: packet)), "a packet lasts 15 to 150 ms")
        }
        packets.append(packet)
        let unplayed = packets.reversed().prefix { $0.time >= now }.reduce(0) { $0 + $1.bytes.count }
        try check(unplayed <= capacity, "no more is sent than it can hold")
    }

    private func length(of packet: TimedPacket) -> Microseconds {
        format.map { packet.bytes.count / $0.frameBytes * 1_000_000 / $0.rate } ?? 0
    }

    private func check(_ holds: Bool, _ rule: String) throws {
        if !holds { throw Failure(.refused, "The leader broke the rule that \(rule).") }
    }
}
