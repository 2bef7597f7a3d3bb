import Glibc
import HearthBase
import TestSupport
import Testing

@testable import MediaEngine

/// A sender and a sound card with clocks of their own, and the network between them.
private struct Rehearsal {
    var buffer = JitterBuffer()
    var played = 0
    var concealed = 0
    var silent = 0
    var skipped = 0
    var depths: ClosedRange<Double>?
    private var lastPlayed: Int?

    /// - Parameter transit: How many packet times a packet takes to arrive; nil loses it.
    init(packets: Int, drift: Double = 0, transit: (Int) -> Double? = { _ in 0 }) {
        let arrivals = (0..<packets).compactMap { number in
            transit(number).map { (time: Double(number) * (1 + drift) + $0, number: number) }
        }
        var now = 0.0
        for arrival in arrivals.sorted(by: { $0.time < $1.time }) {
            while now < arrival.time { now += pull() }
            buffer.insert(UInt32(arrival.number).bigEndianBytes, number: arrival.number)
        }
    }

    private mutating func pull() -> Double {
        switch buffer.next() {
        case .play(let payload, let stretch):
            let number = Int(UInt32(bigEndianBytes: payload))
            if let lastPlayed {
                if number <= lastPlayed { Issue.record("\(number) came after \(lastPlayed)") }
                skipped += number - lastPlayed - 1
            }
            lastPlayed = number
            played = played + 1
            let depth = buffer.meanDepth
            depths = min(depths?.lowerBound ?? depth, depth)...max(depths?.upperBound ?? depth, depth)
            return 1 + Double(stretch) / 480
        case .conceal: concealed += 1
        case .silence: silent += lastPlayed == nil ? 0 : 1
        }
        return 1
    }
}

@Suite struct JitterBufferTests {
    /// Uncorrected, 200 parts per million come to 1.4 s in two hours.
    @Test(arguments: [200e-6, -200e-6]) func followsTheSendersClockThroughAFilm(drift: Double) throws {
        let film = Rehearsal(packets: 720_000, drift: drift)
        #expect(film.concealed == 0 && film.silent == 0 && film.skipped == 0)
        let depths = try #require(film.depths)
        #expect(depths.lowerBound > 6 && depths.upperBound < 10)
    }

    @Test func concealsOnlyWhatWasLost() {
        var random = SeededGenerator(seed: 1)
        var lost = 0
        let run = Rehearsal(packets: 6000) { number in
            guard (50..<5950).contains(number), Int.random(in: 0..<20, using: &random) == 0 else {
                return .random(in: 0..<3.5, using: &random)
            }
            lost += 1
            return nil
        }
        #expect(lost > 200 && run.concealed == lost && run.silent == 0)
    }

    @Test func deepensForANetworkThatStallsOften() {
        let stalling: (Int) -> Double? = { Double(max(0, 15 - $0 % 100)) }
        let early = Rehearsal(packets: 3000, transit: stalling)
        let whole = Rehearsal(packets: 6000, transit: stalling)
        #expect(early.concealed > 0 && whole.concealed == early.concealed)
    }

    @Test func catchesUpAfterALongStall() {
        let run = Rehearsal(packets: 1000) { (300..<600).contains($0) ? Double(600 - $0) : 0 }
        #expect(run.buffer.meanDepth < 12 && run.played > 650)
    }

    @Test(arguments: [-2, -1, 1, 2]) func stretchingKeepsAToneSmooth(extra: Int) {
        func tone(length: Int) -> [Float] {
            (0..<length * 2).map { sinf(Float($0 / 2) / Float(length - 1) * 27) * ($0.isMultiple(of: 2) ? 1 : -1) }
        }
        let stretched = Playout.stretched(tone(length: 480), by: extra)
        let ideal = tone(length: 480 + extra)
        #expect(stretched.count == ideal.count && zip(stretched, ideal).allSatisfy { abs($0 - $1) < 0.001 })
    }
}
