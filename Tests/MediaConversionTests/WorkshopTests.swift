import HearthBase
import HearthNet
import Testing

@testable import MediaConversion

@Suite struct WorkshopTests {
    private let workshop = Workshop(encoders: Encoders())
    private let hoarder = IPv4Address(bits: 2)

    /// Fills every place with a stream that is never read, and returns how many of them `action` ended.
    private func ended(by action: () async throws -> Void) async throws -> Int {
        var streams: [Task<Void, any Error>] = []
        // A response keeps its slot after its work has ended.
        var slots: [Workshop.Slot] = []
        defer { withExtendedLifetime(slots) {} }
        for _ in 0..<Workshop.streamLimit {
            let slot = try await workshop.slot(encodesVideo: false, for: hoarder)
            slots.append(slot)
            streams.append(Task { try await slot.occupy { await untilCancelled() } })
        }
        try await action()
        var count = 0
        for stream in streams {
            stream.cancel()
            if case .failure(is Failure) = await stream.result { count += 1 }
        }
        return count
    }

    @Test func aMachineThatHoldsEveryPlaceGivesUpOneForAnother() async throws {
        #expect(try await ended { _ = try await workshop.slot(encodesVideo: false, for: IPv4Address(bits: 3)) } == 1)
    }

    @Test func theStreamsOfAMachineThatHasGoneFreeTheirPlaces() async throws {
        let count = try await ended {
            workshop.recallAll(from: hoarder)
            var slots: [Workshop.Slot] = []
            for _ in 0..<Workshop.streamLimit { slots.append(try await workshop.slot(encodesVideo: false)) }
        }
        #expect(count == Workshop.streamLimit)
    }
}
