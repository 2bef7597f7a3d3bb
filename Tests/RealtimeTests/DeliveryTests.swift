import MediaModel
import Synchronization
import TestSupport
import Testing

@testable import Realtime

/// A sender's outbox and a receiver's assembler, joined by a link that drops and delays, in simulated time.
private struct SimulatedLink {
    let start = ContinuousClock.now
    var loss = 0.0
    var bitsPerSecond = 1e9
    private(set) var outbox: VideoOutbox
    private(set) var sent: [VideoFrame] = []
    private(set) var shown: [(frame: VideoFrame, time: Int)] = []
    private(set) var largestBurst = 0
    private var assembler: FrameAssembler
    private var track: IncomingTrack?
    private var seen: Set<UInt16> = []
    private var underway: [(arrival: Double, bytes: [UInt8])] = []
    private var random = SeededGenerator(seed: 7)
    private var wantsKeyframe = true
    private var millisecond = 0

    init() {
        outbox = VideoOutbox(firstSequence: 65_000, now: start)
        assembler = FrameAssembler(codec: .h264, now: start)
    }

    /// Sends a frame every 16 ms, of `frameBytes` or what the estimate allows.
    mutating func run(milliseconds: Int, frameBytes: Int) throws {
        for _ in 0..<milliseconds {
            millisecond += 1
            let now = start + .milliseconds(millisecond)
            if millisecond % 16 == 1, frameBytes > 0 {
                addFrame(size: min(frameBytes, outbox.estimate.bitsPerSecond / 480))
            }
            transmit(outbox.due(now: now))
            while let first = underway.first, first.arrival <= Double(millisecond) {
                underway.removeFirst()
                let packet = try MediaPacket.parse(first.bytes)
                // SRTP drops a packet that it has seen before.
                guard seen.insert(packet.sequence).inserted else { continue }
                track = track ?? IncomingTrack(startingWith: packet, clockRate: 90_000)
                track?.note(packet, now: now)
                shown += assembler.add(packet, now: now).map { ($0.frame, millisecond) }
            }
            for request in assembler.requests(source: 1, now: now) {
                if case .missing(_, let lost) = request {
                    transmit(outbox.repairs(for: lost, now: now))
                } else {
                    wantsKeyframe = true
                }
            }
            if millisecond % 250 == 0, loss < 1, let report = track?.report(now: now) {
                outbox.acknowledge(
                    upTo: UInt16(truncatingIfNeeded: report.highestSequence), less: report.lost, now: now)
            }
        }
    }

    private mutating func addFrame(size: Int) {
        let body = [UInt8](repeating: UInt8(sent.count % 256), count: size)
        let frame = VideoFrame(
            units: exchange(&wantsKeyframe, with: false) ? [[0x67], [0x68], [0x65] + body] : [[0x41] + body])
        sent.append(frame)
        let payloads = VideoPayload.split(frame)
        for (index, payload) in payloads.enumerated() {
            let isLast = index == payloads.count - 1
            let packet = MediaPacket(
                payloadType: 96, sequence: outbox.nextSequence, timestamp: UInt32(millisecond * 90), source: 1,
                marker: isLast,
                payload: payload)
            outbox.add(packet.bytes, endsFrame: isLast)
        }
    }

    private mutating func transmit(_ packets: [[UInt8]]) {
        largestBurst = max(largestBurst, packets.reduce(0) { $0 + $1.count })
        for bytes in packets where Double.random(in: 0..<1, using: &random) >= loss {
            let free = max(Double(millisecond), underway.last?.arrival ?? 0)
            if free < Double(millisecond + 300) {
                underway.append((free + Double(bytes.count) * 8_000 / bitsPerSecond, bytes))
            }
        }
    }
}

@Suite struct WebRTCDeliveryTests {
    @Test func scatteredLossIsRepairedWithoutLoweringTheRate() throws {
        var link = SimulatedLink()
        try link.run(milliseconds: 10, frameBytes: 8_000)
        link.loss = 0.05
        try link.run(milliseconds: 5_000, frameBytes: 8_000)
        try link.run(milliseconds: 200, frameBytes: 0)
        #expect(link.shown.map(\.frame) == link.sent)
        #expect(zip(link.shown, link.shown.dropFirst()).allSatisfy { $1.time - $0.time < 50 })
        #expect(link.outbox.estimate.bitsPerSecond == LinkEstimate.range.upperBound)
    }

    @Test func aLostLastPacketOfAStillScreenIsMadeGood() throws {
        var link = SimulatedLink()
        try link.run(milliseconds: 16, frameBytes: 3_000)
        link.loss = 1
        try link.run(milliseconds: 16, frameBytes: 3_000)
        link.loss = 0
        try link.run(milliseconds: 200, frameBytes: 0)
        #expect(link.shown.map(\.frame) == link.sent)
    }

    @Test func afterAnOutageThePictureResumesAtAKeyframe() throws {
        var link = SimulatedLink()
        try link.run(milliseconds: 500, frameBytes: 4_000)
        let before = link.shown.count
        link.loss = 1
        try link.run(milliseconds: 10_000, frameBytes: 4_000)
        link.loss = 0
        try link.run(milliseconds: 1_000, frameBytes: 4_000)
        let resumed = try #require(link.shown.dropFirst(before).first)
        #expect(resumed.frame.isKeyframe && resumed.time < 10_600)
        #expect(link.outbox.estimate.bitsPerSecond == LinkEstimate.range.upperBound)
    }

    @Test func theEstimateFollowsTheLinkDownAndUp() throws {
        var link = SimulatedLink()
        link.bitsPerSecond = 1.5e6
        try link.run(milliseconds: 8_000, frameBytes: 8_000)
        #expect((700_000...1_800_000).contains(link.outbox.estimate.bitsPerSecond))
        link.bitsPerSecond = 1e9
        try link.run(milliseconds: 25_000, frameBytes: 1_000)
        #expect(link.outbox.estimate.bitsPerSecond > 5_000_000)
    }

    @Test func aLargeFrameIsPaced() throws {
        var link = SimulatedLink()
        try link.run(milliseconds: 15, frameBytes: 80_000)
        #expect(link.shown.count == 1)
        #expect(link.largestBurst < 50_000)
    }
}
