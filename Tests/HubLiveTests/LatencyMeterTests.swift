import HearthBase
import Testing

@testable import HubLive

@Suite struct LatencyMeterTests {
    /// Asks a player as the meter wants, and returns each latency that it settles on.
    private func follow(_ meter: inout LatencyMeter, from start: Double, to end: Double, position: (Double) -> Double?)
        -> [Double]
    {
        var found: [Double] = []
        var edge = start
        while edge < end {
            meter.add(position: position(edge), liveEdge: edge)
            if let latency = meter.latency, latency != found.last { found.append(latency) }
            edge += meter.pause.inSeconds + 0.013
        }
        return found
    }

    @Test(arguments: [0.12, 0.5, 0.99, 1.7, 3.25, 6.0])
    func wholeSecondsGiveTheLatencyToWithinOneQuestion(truth: Double) throws {
        var meter = LatencyMeter()
        // Like some real players, it says that it plays while it is still buffering.
        let found = follow(&meter, from: 0.05, to: 300) { max($0 - truth, 0).rounded(.down) }
        #expect(found.count == 1)
        #expect((truth...truth + 0.06).contains(try #require(found.first)))
    }

    @Test func aPlayerThatStallsIsMeasuredAnew() throws {
        var meter = LatencyMeter()
        let found = follow(&meter, from: 0.5, to: 120) { ($0 - ($0 < 50 ? 0.4 : 1.6)).rounded(.down) }
        #expect(found.map { ($0 * 5).rounded() / 5 } == [0.4, 1.6])
    }

    @Test(arguments: [nil, 0.0])
    func withoutAPositionTheTimeThatItTookToStartCounts(position: Double?) {
        var meter = LatencyMeter()
        #expect(follow(&meter, from: 1.5, to: 60) { _ in position } == [1.5])
    }

    @Test func aStreamThatIsOpenedAnewIsMeasuredAtOnce() {
        var meter = LatencyMeter()
        _ = follow(&meter, from: 0.5, to: 10) { ($0 - 0.4).rounded(.down) }
        let found = follow(&meter, from: 1.3, to: 5) { ($0 - 1.2).rounded(.down) }
        #expect(found.map { ($0 * 5).rounded() / 5 } == [0.4, 1.2])
    }
}
