import HearthBase
import HearthNet
import HubCore
import HubTestSupport
import MediaModel
import Synchronization
import TestSupport
import Testing

@testable import HubRooms
@testable import MediaEngine

/// Tracks of 8 kHz whose samples count up from the number in their address, at one step in 10 ms.
private final class CountingTracks: TrackOpener {
    private final class Reader: TrackReader {
        let tracks: CountingTracks
        let first: Int
        let frames: Int
        let frame: Mutex<Int>

        init(_ track: Track, from position: Double, of tracks: CountingTracks) {
            self.tracks = tracks
            first = Int(track.url) ?? 0
            frames = Int((track.duration ?? 300) * 8000)
            frame = Mutex(Int(position * 8000))
        }

        func next() async throws -> TrackDecoder.Piece? {
            guard first != 0 else { throw Failure(.unsupported, "It is damaged.") }
            let start = frame.withLock { exchange(&$0, with: $0 + 800) }
            guard start < frames else { return nil }
            try await eventually("the server sends more") { start < tracks.available.load(ordering: .relaxed) }
            var details = StreamDetails()
            details.canSeek = true
            let samples = (start..<min(start + 800, frames)).flatMap {
                [Float](repeating: Float(first + $0 / 80) / 32_768, count: 2)
            }
            return TrackDecoder.Piece(samples: samples, rate: 8000, position: Double(start) / 8000, details: details)
        }
    }

    /// How many frames of a track its server has sent.
    let available = Atomic(Int.max)

    func profile() -> PlayerProfile { PlayerProfile("Counting", mimeTypes: []) }

    func open(_ track: Track, from position: Double, namedBy: Provenance) -> any TrackReader {
        Reader(track, from: position, of: self)
    }
}

private final class Ear: TimedSink {
    private let state = Mutex((packets: [TimedPacket](), breaks: [StreamEvent]()))

    var packets: [TimedPacket] { state.withLock(\.packets) }
    var breaks: [StreamEvent] { state.withLock(\.breaks) }

    func hold(seizing: Bool, report: @escaping @Sendable (OutputTerms?) async -> Void) async { await untilCancelled() }

    func send(_ event: StreamEvent) {
        state.withLock { state in
            if case .sound(let packets) = event { return state.packets += packets }
            state.breaks.append(event)
            state.packets = []
        }
    }

    func sample(at time: Microseconds) async throws -> Int? {
        try await eventually("the sound for \(time) has come") { (packets.last?.time ?? 0) + 40_000 > time }
        return packets.last { $0.time <= time }.flatMap {
            $0.bytes.number(at: (time - $0.time) / 125 * 2, size: 2, bigEndian: false)
        }
    }
}

struct StreamPlayerTests {
    private let clock = StillClock()
    private let tracks = CountingTracks()
    private let ear = Ear()
    private let player: StreamPlayer
    private let format: SoundFormat
    /// When a track that is started at once is first heard.
    private let start: Microseconds

    init() throws {
        player = StreamPlayer(id: "test", clock: clock, opener: tracks) { .loopback }
        format = try #require(SoundFormat(.pcm, rate: 8000, channels: 1, bits: 16))
        start = clock.now + 50_000
    }

    private func listen(_ ear: Ear, as room: String, lead: Microseconds = 50_000, side: Side = .both) async {
        let terms = OutputTerms(format: format, leadTime: lead, latency: 0)
        await player.set(Fanout.Listener(sink: ear, terms: terms, side: side, delay: 0), for: room)
    }

    private func track(_ first: Int, seconds: Double?) -> Track {
        var track = Track(url: "\(first)", kind: seconds == nil ? .radio : .audio)
        track.duration = seconds
        return track
    }

    private func playing(_ body: () async throws -> Void) async throws {
        await listen(ear, as: "a")
        try await running({ [player] in await player.run() }, during: body)
    }

    private func reach(_ state: PlaybackState) async throws {
        try await eventually("it is \(state)") { await player.report().state == state }
    }

    /// The clock must not run on past what has been read, or the player runs dry.
    private func readAll() async throws {
        try await eventually("all has been read") { await player.ending == .trackOver }
    }

    @Test func aTrackFollowsAnotherToTheSampleAndTheLastIsHeardToItsEnd() async throws {
        try await playing {
            try await player.play(track(1000, seconds: 1.01))
            await player.preload(track(5000, seconds: 0.5))
            #expect(try await ear.sample(at: start) == 1000)
            #expect(try await ear.sample(at: start + 1_009_900) == 1100)
            #expect(try await ear.sample(at: start + 1_010_000) == 5000)
            try await readAll()
            clock.advance(by: 1_500_000)
            #expect(try await ear.sample(at: start + 1_509_900) == 5049)
            #expect(await player.report().track?.url == "5000")
            #expect(await player.report().position == 0.44)
            #expect(ear.breaks == [.start(format, header: [])])
            clock.advance(by: 60_000)
            try await reach(.stopped)
            #expect(await player.report().reachedEnd == true)
        }
    }

    @Test func aNextTrackThatIsTakenBackAfterItWasSentIsNotHeard() async throws {
        try await playing {
            try await player.play(track(1000, seconds: 2))
            await player.preload(track(5000, seconds: 60))
            #expect(try await ear.sample(at: start + 2_000_000) == 5000)
            clock.advance(by: 1_050_000)
            await player.preload(track(9000, seconds: 60))
            #expect(try await ear.sample(at: start + 1_050_000) == 1100)
            #expect(try await ear.sample(at: start + 2_050_000) == 9000)
        }
    }

    @Test func aDamagedNextTrackLeavesTheCurrentOneAloneAndFailsInItsTurn() async throws {
        try await playing {
            try await player.play(track(1000, seconds: 1))
            await player.preload(track(0, seconds: 60))
            try await eventually("it is given up") { await player.report().next == nil }
            try await reach(.playing)
            clock.advance(by: 1_050_000)
            try await reach(.stopped)
            #expect(await player.report().problem == nil)
            try await player.play(track(0, seconds: 60))
            try await eventually("it fails") { await player.report().problem == "It is damaged." }
        }
    }

    @Test func afterAPauseItGoesOnWithTheNextSample() async throws {
        try await playing {
            try await player.play(track(1000, seconds: 60))
            _ = try await ear.sample(at: start + 1_000_000)
            clock.advance(by: 50_000 + 150_000)
            await player.pause()
            #expect(ear.breaks.last == .end)
            clock.advance(by: 5_000_000)
            #expect(await player.report().position == 0.15)
            try await player.resume()
            #expect(try await ear.sample(at: clock.now + 50_000) == 1015)
            #expect(ear.packets.first?.time == clock.now + 50_000)
        }
    }

    @Test func aSourceThatStallsIsWaitedForAndNothingOfItIsLost() async throws {
        tracks.available.store(16_000, ordering: .relaxed)
        try await playing {
            try await player.play(track(1000, seconds: nil))
            #expect(try await ear.sample(at: start + 1_900_000) == 1190)
            clock.advance(by: 1_950_000)
            try await reach(.buffering)
            clock.advance(by: 20_000_000)
            tracks.available.store(.max, ordering: .relaxed)
            #expect(try await ear.sample(at: clock.now + 50_000) == 1190)
        }
    }

    @Test func aRoomThatWishesForMoreTimeStopsNobodyAndGetsAtMostEightSeconds() async throws {
        tracks.available.store(16_000, ordering: .relaxed)
        try await playing {
            try await player.play(track(1000, seconds: nil))
            _ = try await ear.sample(at: start + 1_900_000)
            await listen(Ear(), as: "slow", lead: 60_000_000)
            clock.advance(by: 1_000_000)
            tracks.available.store(.max, ordering: .relaxed)
            #expect(try await ear.sample(at: start + 5_000_000) == 1500)
            #expect(ear.breaks == [.start(format, header: [])])

            try await player.play(track(5000, seconds: 60))
            #expect(try await ear.sample(at: clock.now + 8_000_000) == 5000)
        }
    }

    @Test func roomsThatTakeOneFormatShareOneEncodingAndALateOneGetsOnlyWhatItCanPlay() async throws {
        try await playing {
            try await player.play(track(1000, seconds: 60))
            _ = try await ear.sample(at: start + 9_000_000)
            clock.advance(by: 500_000)
            let others = (0..<15).map { _ in Ear() }
            for (number, other) in others.enumerated() {
                await listen(other, as: "\(number)", lead: 250_000, side: number == 0 ? .left : .both)
            }
            for other in others {
                #expect(try await other.sample(at: start + 5_000_000) == 1500)
                #expect((250_000..<290_000).contains(try #require(other.packets.first).time - clock.now))
            }
            #expect(await player.encodingCount == 2)
            await player.set(nil, for: "0")
            #expect(await player.encodingCount == 1)
            #expect(others[0].breaks.last == .end)
            #expect(ear.breaks == [.start(format, header: [])])
        }
    }

    @Test func aSongThatIsTakenOverIsWhereTheOtherPlayerHasComeTo() async throws {
        try await playing {
            await player.takeOver(at: clock.now - 300_000)
            try await player.play(track(1000, seconds: 60), from: 20)
            #expect(try await ear.sample(at: start) == 1000 + 2035)
            #expect(ear.packets.first?.time == start)
        }
    }
}

extension StreamPlayer {
    fileprivate var encodingCount: Int { fanout.encodingCount }
}
