import HearthBase
import MediaEngine
import MediaModel
import TestSupport
import Testing

@testable import HubLive

@Suite struct TakeTests {
    private let take = Take(titles: LiveTitles())
    private static let second = [Int16](repeating: 0x0101, count: 2 * LiveMusic.sampleRate)

    /// Runs `body` with a reader, and with the samples that it was given at once.
    private func reading(_ body: (_ opening: [UInt8]) async throws -> Void) async throws {
        let writer = try SoundWriter(.l16, rate: LiveMusic.sampleRate)
        try await running { [take] in
            await take.feed(writer)
        } during: {
            try await body(await writer.bytes.first { _ in true } ?? [])
        }
    }

    @Test(arguments: [(1, false, 1), (5, false, 0), (1, true, 0)])
    func aReaderGetsTheBeginningUnlessThatIsStale(seconds: Int, isFlushed: Bool, heard: Int) async throws {
        for _ in 0..<seconds { take.take(.samples(Self.second)) }
        if isFlushed { take.take(.flush) }
        try await reading { opening in #expect(opening.count { $0 != 0 } == heard * 4 * LiveMusic.sampleRate) }
        #expect(take.hasEnded == isFlushed)
    }

    @Test func itEndsOnceThePlayerIsPastItsLastSample() async throws {
        take.take(.samples(Self.second))
        try await reading { _ in
            try await eventually("it is read") { take.isRead }
            take.note(position: 99)
            take.take(.end)
            // The sound and the news of its end come through different pipes.
            take.take(.samples([1, 1]))
            take.note(position: 1.5)
            #expect(!take.hasEnded)
            take.note(position: 2.1)
            #expect(take.hasEnded)
        }
    }
}
