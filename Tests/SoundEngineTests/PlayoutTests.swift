import Glibc
import MediaModel
import Testing

@testable import SoundEngine

/// A card that plays what is written to it, and takes back what it has not played.
private struct Bench {
    static let rate = 48_000
    /// When its first frame is heard, by this machine's clock, which is 7 s behind the leader's.
    static let origin = 1e9
    static let leadersOrigin = Int(origin) + 7_000_000

    var playout = TimedPlayout(rate: rate)
    /// The left channel.
    private(set) var heard: [Float] = []
    private var frame = 0
    private let drift: Double

    init(drift: Double = 0) {
        self.drift = drift
        playout.leader = ClockEstimate(offset: 7e6)
        play(for: 1)
    }

    /// Sends sound in packets of 40 ms, to be heard from so many frames after the card's first.
    mutating func send(_ samples: [Float], at start: Int) {
        for first in stride(from: 0, to: samples.count, by: 1920) {
            let stereo = samples[first...].prefix(1920).flatMap { [$0, -$0] }
            let time = Self.leadersOrigin + (start + first) * 1_000_000 / Self.rate
            playout.append(TimedPacket(time: time, bytes: stereo.pcm(bits: 24))) { [Float](pcm: $0, bits: 24) }
        }
    }

    mutating func play(for seconds: Double) {
        for _ in 0..<Int(seconds * 50) {
            let time = Self.origin + Double(frame) * 1e6 / Double(Self.rate) / (1 + drift)
            let (start, samples) = playout.fill(from: frame, heardAt: time, reserve: 9600)
            #expect(start >= frame && start <= heard.count)
            let left = stride(from: 0, to: samples.count, by: 2).map { samples[$0] }
            heard.replaceSubrange(start..<min(start + left.count, heard.count), with: left)
            frame += 960
        }
    }
}

struct PlayoutTests {
    private let ramp = (1...48_000).map { Float($0) / 65_536 }

    @Test func soundIsPlayedAtItsFrameSampleForSample() {
        var bench = Bench()
        bench.send(ramp, at: 48_517)
        bench.play(for: 1.5)
        #expect(bench.heard.firstIndex { $0 != 0 } == 48_517)
        #expect(Array(bench.heard[48_517...].prefix(48_001)) == ramp + [0])
    }

    @Test func whatComesLateIsLeftOutAndAGapIsSilent() {
        var bench = Bench()
        bench.send(Array(ramp[..<9600]), at: 45_000)
        bench.send(Array(ramp[19_200..<28_800]), at: 45_000 + 19_200)
        bench.play(for: 1)
        let silence = [Float](repeating: 0, count: 9600)
        let expected: [Float] = Array([ramp[3000..<9600], silence[...], ramp[19_200..<28_800]].joined())
        #expect(Array(bench.heard[48_000..<73_800]) == expected)
    }

    @Test func clearingSilencesWhatWasWrittenAheadAndNewSoundTakesItsPlace() {
        var bench = Bench()
        bench.send(ramp, at: 48_000)
        bench.play(for: 0.2)
        bench.playout.clear()
        bench.send(ramp, at: 60_000)
        bench.play(for: 0.2)
        let expected: [Float] = Array([ramp[..<9600], ArraySlice(repeating: 0, count: 2400), ramp[..<2000]].joined())
        #expect(Array(bench.heard[48_000..<62_000]) == expected)
    }

    @Test func aChangeOfVolumeIsAFade() {
        var bench = Bench()
        bench.send([Float](repeating: 0.5, count: 48_000), at: 48_000)
        bench.play(for: 0.2)
        bench.playout.gains = SyncedSpeaker.Gains(left: 0.25, right: 1)
        bench.play(for: 0.4)
        let heard = bench.heard[48_000..<80_000]
        #expect(heard.first == 0.5)
        #expect(heard.last == 0.125)
        #expect(zip(heard, heard.dropFirst()).allSatisfy { abs($0 - $1) < 0.002 })
    }

    /// A sine fulfils a recurrence, which any step, skipped frame or noise breaks.
    @Test(arguments: [1000.0, 15_000]) func onAFastCardAToneStaysPureAndInPlace(pitch: Double) {
        let turn = 2 * Double.pi * pitch / 48_000
        var bench = Bench(drift: 100e-6)
        bench.send((0..<192_000).map { Float(0.5 * sin(turn * Double($0))) }, at: 50_000)
        bench.play(for: 3.5)
        let heard = bench.heard.map(Double.init)
        let breaks = (51_000..<210_000).map { abs(heard[$0 + 1] + heard[$0 - 1] - 2 * cos(turn) * heard[$0]) }
        #expect((breaks.max() ?? 1) < 4e-4 * turn + 1e-5)
        // By then the card is 21 frames ahead.
        let errors = (209_000..<210_000).map { abs(heard[$0] - 0.5 * sin(turn * (Double($0) / (1 + 100e-6) - 50_000))) }
        #expect((errors.max() ?? 1) < 0.5 * turn * 0.1)
    }

    @Test func aFetchingPlayersStreamHoldsWhatIsHeardAtEachMoment() {
        var sound = PacedSound()
        let levels = (1...1920).flatMap { [Int16($0), Int16($0)] }
        #expect(sound.read(480, heardAt: 1_000_000).allSatisfy { $0 == 0 })
        sound.append(TimedPacket(time: 1_015_000, bytes: levels.withUnsafeBytes(Array.init)))
        let first: [Int16] = [Int16](repeating: 0, count: 480) + levels[..<480]
        #expect(sound.read(480, heardAt: 1_010_000) == first)
        #expect(sound.read(480, heardAt: 1_020_100) == Array(levels[480..<1440]))
        #expect(sound.read(480, heardAt: 1_040_000) == Array(levels[2400..<3360]))
    }
}
