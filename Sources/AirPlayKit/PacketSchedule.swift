import HearthBase
import MediaModel

/// Cuts timed sound into a receiver's packets, tells when each is due, and keeps those that may be asked for again.
/// It is handed the time, and does no input or output.
package struct PacketSchedule: Sendable {
    package enum Datagram: Equatable, Sendable {
        case sound([UInt8])
        case control([UInt8])
    }

    /// The sound since the last flush, which is heard without a break.
    private struct Run {
        /// When its first sound is heard, after the lead-in.
        let start: Microseconds
        let first: StreamPlace
        /// From `offset` on, what has not left.
        var pcm: [UInt8]
        var offset = 0
        var packetsPassed = 0
        var nextSync = 0
        var lastSent: Microseconds?

        var frameCount: Int { packetsPassed * AirPlay.packetFrames + (pcm.count - offset) / AirPlay.format.frameBytes }
        var hasSent: Bool { lastSent != nil }
        var hasPacket: Bool { pcm.count - offset >= PacketSchedule.packetBytes }

        func time(ofFrame number: Int) -> Microseconds {
            start + Microseconds(AirPlay.duration(ofFrames: number - PacketSchedule.leadInFrames).rounded())
        }

        /// When the next packet should leave, if there is one by then.
        var nextDeparture: Microseconds { time(ofFrame: packetsPassed * AirPlay.packetFrames - AirPlay.latencyFrames) }

        /// A receiver looks for what it lacks only when a packet comes, and cannot know that the last ones were lost.
        /// So when there are no more, the last is repeated until it is heard.
        var nextRepeat: Microseconds? {
            guard let lastSent, !hasPacket else { return nil }
            let time = max(lastSent, nextDeparture) + PacketSchedule.repeatInterval
            return time < self.time(ofFrame: packetsPassed * AirPlay.packetFrames) ? time : nil
        }

        func frame(at time: Microseconds) -> Int {
            PacketSchedule.leadInFrames + AirPlay.frames(inMicroseconds: Double(time - start))
        }
    }

    /// How long before it is heard a run's first sound must be added.
    package static let leadTime = Microseconds(
        AirPlay.duration(ofFrames: AirPlay.latencyFrames + leadInFrames).rounded())

    /// A receiver drops the first packets of a run, so they are silence.
    private static let leadInFrames = 25 * AirPlay.packetFrames
    private static let packetBytes = AirPlay.packetFrames * AirPlay.format.frameBytes
    /// Times are rounded, and a resampler starts anew at a change of rate. Half a millisecond is no reason for a click.
    private static let toleratedFrames = 22
    private static let keptPackets = 1024
    private static let repeatInterval = Microseconds(milliseconds: 40)
    /// In packets: each second, and more often until the run is heard. Nothing plays until one has arrived, and a
    /// receiver ignores them until it has learnt the time, which takes it several tries where packets are lost.
    private static let syncInterval = 125
    private static let firstSyncInterval = 12

    package let streamID = UInt32.random(in: 1 ... .max)
    package private(set) var next: StreamPlace
    /// Whether the receiver holds sound that it must be told to drop. Nothing more leaves until it has been.
    package private(set) var needsFlush = false
    private var run: Run?
    private var kept = [[UInt8]](repeating: [], count: keptPackets)

    package init(from first: StreamPlace = .random) { next = first }

    /// When the sound that it has been given is heard.
    package var span: Range<Microseconds>? { run.map { $0.start..<max($0.start, $0.time(ofFrame: $0.frameCount)) } }

    /// When the next packet should leave.
    package var due: Microseconds? {
        guard let run, !needsFlush else { return nil }
        return run.hasPacket ? run.nextDeparture : run.nextRepeat
    }

    /// The number of the frame that is heard at a moment.
    package func frame(at time: Microseconds) -> UInt32? {
        run.map { $0.first.frame &+ UInt32(truncatingIfNeeded: $0.frame(at: time)) }
    }

    /// A gap before it becomes silence, and an overlap is cut off.
    package mutating func add(_ packet: TimedPacket) {
        let frameBytes = AirPlay.format.frameBytes
        var run =
            run.take()
            ?? Run(start: packet.time, first: next, pcm: .init(repeating: 0, count: Self.leadInFrames * frameBytes))
        let measured = run.frame(at: packet.time) - run.frameCount
        let gap = abs(measured) > Self.toleratedFrames ? measured : 0
        run.pcm += repeatElement(0, count: max(0, gap) * frameBytes)
        run.pcm += packet.bytes.dropFirst(max(0, -gap) * frameBytes)
        self.run = run
    }

    /// Drops what has not been heard.
    package mutating func clear() { if run.take()?.hasSent == true { needsFlush = true } }

    package mutating func noteFlush() { needsFlush = false }

    /// The datagrams that should have left by now, up to `limit` packets of sound. What could no longer be heard is
    /// passed over, as if it had been lost.
    package mutating func take(dueBy now: Microseconds, limit: Int) -> [Datagram] {
        if run?.hasPacket == false, let due, due <= now {
            run?.lastSent = now
            return packet(next.sequence &- 1).map { [.sound($0)] } ?? []
        }
        var datagrams: [Datagram] = []
        var sounds = 0
        while sounds < limit, run?.hasPacket == true, let leaving = due, leaving <= now, var run = run.take() {
            if run.time(ofFrame: (run.packetsPassed + 1) * AirPlay.packetFrames) > now {
                if run.packetsPassed >= run.nextSync {
                    datagrams.append(
                        .control(SoundPackets.sync(frame: next.frame, leavingAt: leaving, isFirst: !run.hasSent)))
                    run.nextSync = run.packetsPassed + (now < run.start ? Self.firstSyncInterval : Self.syncInterval)
                }
                let packet = SoundPackets.sound(
                    run.pcm[run.offset..<run.offset + Self.packetBytes], at: next, streamID: streamID,
                    isFirst: !run.hasSent)
                kept[Int(next.sequence) % Self.keptPackets] = packet
                datagrams.append(.sound(packet))
                run.lastSent = now
                sounds += 1
            }
            next = next.advanced(byPackets: 1)
            run.packetsPassed += 1
            run.offset += Self.packetBytes
            if run.offset > run.pcm.count / 2 { run.pcm.removeFirst(exchange(&run.offset, with: 0)) }
            self.run = run
        }
        return datagrams
    }

    /// Those of these packets that it still has, as they are sent again.
    package func resending(_ count: Int, from first: UInt16) -> [[UInt8]] {
        (0..<min(count, Self.keptPackets)).compactMap { packet(first &+ UInt16($0)) }.map(SoundPackets.resent)
    }

    private func packet(_ sequence: UInt16) -> [UInt8]? {
        let packet = kept[Int(sequence) % Self.keptPackets]
        return packet.number(at: 2, size: 2) == Int(sequence) ? packet : nil
    }
}
